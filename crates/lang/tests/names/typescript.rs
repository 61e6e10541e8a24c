//! TypeScript and JavaScript.

use sextant_fixture::check_change;

#[test]
fn a_query_makes_another_module_of_a_file() {
    check_change(
        r#"
=== worker.js
export const busy = 1;
=== a.js (after)
import Worker from "./worker.js?worker";
"#,
    );
}

#[test]
fn a_class_declares_every_member() {
    check_change(
        "
=== a.ts (after)
export class Stack { clear() {} }
export class Ring {}
export class Input {
    ring = new Ring();
    undo() { this.ring.clear(); }
//^ error missing-name: `Ring` has no `clear`
    redo() { if (this.ring instanceof Stack) this.ring.clear(); }
    touch() { this.changed = 1; }
//^ error missing-name: `Input` has no `changed`
}
",
    );
}

#[test]
fn a_test_set_up_adds_globals_through_any_name() {
    check_change(
        "
=== setupTests.ts
const everywhere = global as any;
everywhere.fetchMock = 1;
export {};
=== cart.test.ts (after)
export const mock = fetchMock.reset();
",
    );
}

#[test]
fn aliases_conditions_and_loaded_globals_are_followed() {
    check_change(
        r#"
=== package.json
{ "name": "shop" }
=== tsconfig.json
{ "compilerOptions": { "paths": { "@/*": ["./*"] } } }
=== index.ts
export const version = 1;
=== types.ts
export enum Zone { Near = "near" }
export class Cart {}
=== kit/package.json
{ "name": "kit", "exports": { ".": { "types": "./all.d.ts" }, "./ui": { "browser": "./stub.ts", "types": "./ui.ts", "default": "./stub.ts" } } }
=== kit/all.d.ts
declare module "kit" { import "other"; export const json: 1; }
=== kit/stub.ts
export const nothing = 0;
=== kit/ui.ts
export type Panel = 1;
=== build.ts (after)
import "zx/globals";
import { json } from "kit";
import type { Panel } from "kit/ui";
import { Cart } from "./types";
fs.remove(new Cart().should);
=== cart.test.ts (after)
import { Zone } from "@/types";
export const isNear = (zone: Zone) => zone.startsWith("n");
expectTypeOf(Zone.Far);
//^ error missing-name: `Zone` has no `Far`
"#,
    );
}

#[test]
fn what_builds_and_declarations_add_passes() {
    check_change(
        r#"
=== package.json
{ "name": "shop", "main": "build/index.js" }
=== lib/index.ts
export const rate = 1;
=== ui/package.json
{ "main": "bundle.js" }
=== test/cart.ts (after)
import { rate, type Extra, tax } from "..";
//^ error missing-name: lib/index.ts has no `tax`
import "../ui";
declare module "shop" { export interface Extra {} }
"#,
    );
}

#[test]
fn a_new_script_may_use_the_object_of_an_unknown_runtime() {
    check_change(
        "
=== ring.js
export class Ring {}
=== a.js (after)
export const read = () => Javy.IO.readSync(0);
//^ warning undefined-name
export const ring = Ring.of(1);
//^ error undefined-name
",
    );
}

#[test]
fn a_page_may_load_any_global() {
    check_change(
        r#"
=== a.js (before)
export function show() {}
=== a.js (after)
export function show(html, tag, marker, dataLoader) {
    const stripe = Stripe(tag, html, marker, dataLoader);
//^ warning undefined-name
    gtag(stripe);
//^ warning undefined-name
    htmx.process(marked.parse(dataLayer));
//^ warning undefined-name
//^ warning undefined-name
//^ warning undefined-name
}
=== docs.js
import { marked } from "marked";
=== package.json
{ "devDependencies": { "@types/google.maps": "3" } }
=== map.ts (after)
export const map = new google.maps.Map();
"#,
    );
}

#[test]
fn javascript_must_import_what_is_the_projects_own() {
    check_change(
        r#"
=== header.js
function Header() {}
export default Header;
=== menu.js
import { useState } from "react";
export const menu = useState();
=== a.js (before)
import dayjs from "dayjs";
export const now = dayjs();
=== a.js (after)
import { useId } from "react";
export const now = dayjs();
//^ error undefined-name: removed or rewrote
export const page = () => <Header />;
//^ error undefined-name: header.js defines it
export const state = useState();
//^ error undefined-name
export const count = (items) => items && itmes.length;
//^ error undefined-name: did you mean `items`?
export const twice = (total) => total + totl;
//^ error undefined-name
"#,
    );
}

#[test]
fn javascript_may_test_for_a_member_first() {
    check_change(
        r#"
=== a.js (after)
export class Dialog {
    close() {
        if (this.onClose) this.onClose();
        this.onHide?.();
        if ("onExit" in this) this.onExit();
        this.hdie();
//^ error missing-name
    }
}
"#,
    );
}

#[test]
fn only_a_test_of_the_receiver_narrows_it() {
    check_change(
        "
=== a.ts (after)
export class Stack { clear() {} }
export class Ring {}
declare function assertStack(it: unknown): asserts it is Stack;
export class Input {
    ring = new Ring();
    undo(error: unknown) { if (error instanceof Error) this.ring.clear(); }
//^ error missing-name
    redo() { assertStack(this.ring); this.ring.clear(); }
}
export type Item<T> = T extends (1 extends 1 ? (infer Each)[] : never) ? Each : never;
",
    );
}

#[test]
fn an_installed_declaration_counts_only_if_it_is_global() {
    check_change(
        "
=== node_modules/@types/analytics/index.d.ts
declare function track(): void;
=== node_modules/@types/ids/index.d.ts
export function makeId(): string;
=== a.ts (after)
export const sent = track();
export const id = makeId();
//^ error undefined-name
",
    );
}

#[test]
fn no_call_through_require_is_checked() {
    check_change(
        r#"
=== pad.ts
export function pad(text: string) {}
export class Pad { fill(text: string) {} }
=== a.ts (after)
import typed = require("./pad");
const loose = require("./pad");
const { pad, Pad } = require("./pad");
loose.pad(); pad(1, 2); new Pad().fill(); require("./pad").pad();
typed.pad();
//^ error call-mismatch
(await import("./pad")).pad();
//^ error call-mismatch
"#,
    );
}

#[test]
fn packages_that_the_settings_name_declare_globals() {
    check_change(
        r#"
=== tsconfig.json
{ "compilerOptions": { "types": ["@host/typings", "deep", "node"], "typeRoots": ["node_modules/@own"] } }
=== node_modules/@host/typings/index.d.ts
declare global { const host: 1 }
export {};
=== node_modules/@types/deep/lib/all.d.ts
declare const nested: 1;
=== node_modules/@own/kit/index.d.ts
declare const rooted: 1;
=== a.ts (after)
export const all = [host, nested, rooted];
export const other = nowhere;
//^ error undefined-name
"#,
    );
}

#[test]
fn a_package_that_is_not_installed_may_declare_any_global() {
    check_change(
        r#"
=== named/tsconfig.json
{ "compilerOptions": { "types": ["runner"] } }
=== named/ring.ts
export class Ring {}
=== named/a.ts (before)
import { gone } from "library";
export const kept = gone;
=== named/a.ts (after)
export const kept = gone;
//^ error undefined-name
export const phone = device;
//^ warning undefined-name
export const ring = new Ring();
//^ error undefined-name
export const count = (items: 1[]) => items && itmes.length;
//^ error undefined-name
=== referred/package.json
{ "devDependencies": { "@kit/plugin": "1" } }
=== referred/env.d.ts
/// <reference types="@kit/plugin/env" />
=== referred/a.ts (after)
export const address = SERVER_ADDRESS;
//^ warning undefined-name
=== limited/package.json
{ "devDependencies": { "@types/office-host": "1" } }
=== limited/tsconfig.json
{ "compilerOptions": { "types": ["node"] } }
=== limited/a.ts (after)
export const sheet = Sheets.open();
//^ error undefined-name
=== listed/package.json
{ "devDependencies": { "@types/office-host": "1" } }
=== listed/a.ts (after)
export const sheet = Sheets.open();
//^ warning undefined-name
"#,
    );
}

#[test]
fn a_library_in_the_page_may_resemble_a_name_of_the_project() {
    check_change(
        r#"
=== templates/base.html
<script src="vendor.min.js"></script>
=== chart.js
export class Chart {}
=== static/a.js (after)
export function show(dates, swals) {
    const moments = dates.map((it) => moment(it));
//^ warning undefined-name
    swal(swals);
//^ warning undefined-name
    return [moments, dtaes];
//^ error undefined-name
}
export const chart = new Chart();
//^ warning undefined-name
"#,
    );
}

#[test]
fn a_constructor_or_a_prototype_may_give_an_instance_more() {
    check_change(
        r#"
=== cart.js
export class Cart { add() {} }
=== mix.js
import { Cart } from "./cart.js";
for (const name of Object.keys(globalThis)) Cart.prototype[name] = () => 1;
=== a.js (after)
import { Cart } from "./cart.js";
class Remote { constructor() { return new Proxy(this, {}); } }
class Plain { constructor() { [].map(() => { return 1; }); } }
new Cart().zap(); new Remote().zip();
new Plain().zop();
//^ error missing-name
"#,
    );
}

#[test]
fn what_a_build_rewrites_passes() {
    check_change(
        r#"
=== flow/.flowconfig
[options]
=== flow/a.js (after)
export function f(text: ?string) { return text; }
=== flow/cast.js (after)
export const a = (1: any);
=== flow/broken.js (after)
export const a = 1 +;
//^ error syntax
=== adobe.jsx (after)
#target photoshop
alert(1);
=== site.js (after)
---
layout: null
---
var posts = {{ site.posts | jsonify }};
=== qml.js (after)
.pragma library
function f() {}
=== logo@2x.png
x
=== app.js (after)
require("./logo.png");
require("./icon.png");
//^ error missing-module
"#,
    );
}

#[test]
fn a_call_has_the_type_of_any_overload_that_may_fit() {
    check_change(
        "
=== a.ts
export class Raw { body() {} }
export class Parsed { json() {} }
export function send(to: string, as: { raw: true }): Promise<Raw>;
export function send(to: string, as: object): Promise<Parsed>;
export function send(to: string, as: object): any {}
export function open(as: 'raw'): Raw;
export function open(as: string): Parsed;
export function open(as: string): any {}
export function each(as: { raw: true }, visit: (it: Raw) => void): void;
export function each(as: object, visit: (it: Parsed) => void): void;
export function each(as: object, visit: any) {}
=== b.ts (after)
import { each, open, send } from './a';
export async function run() {
    const reply = await send('a', {});
    reply.json();
    each({}, (it) => it.json());
    open('raw').bdoy();
//^ error missing-name
}
",
    );
}

#[test]
fn a_library_may_be_loaded_by_a_page_that_is_not_in_the_project() {
    check_change(
        "
=== script.js (after)
function show(moments, axis) {
    axios.get(axis);
//^ warning undefined-name
    return moments.map((it) => moment(it));
//^ warning undefined-name
}
=== module.js (after)
export function show(moments, item) {
    console.log(items, item);
//^ error undefined-name
    return moment.max(moments);
//^ warning undefined-name
}
",
    );
}

#[test]
fn a_namespace_in_a_module_has_only_what_its_blocks_declare() {
    check_change(
        r#"
=== log.ts
export function log() {}
export namespace log { export function warn() {} }
export namespace log { export const level = 1; }
export namespace text { export function pad() {} export import loud = log.warn; }
export enum Colour { Red }
export namespace Colour { export function parse() {} }
=== more.ts
export {};
declare module "./log" { namespace text { function trim(): void } }
=== script.ts
namespace Shared { export const one = 1; }
=== a.ts (after)
import { log, text, Colour } from "./log";
log.warn(); log.call(null); text.trim(); text.loud(); text.toString(); Colour.parse();
console.log(log.level, log.name, Colour.Red, Shared.two);
log.wran();
//^ error missing-name: `log` has no `wran`
text.pda();
//^ error missing-name: `text` has no `pda`
"#,
    );
}

#[test]
fn a_call_must_fit_an_overload_and_not_their_implementation() {
    check_change(
        "
=== a.ts (after)
export function pad(a: string): void;
export function pad(a: string, b: number, c: number): void;
export function pad(a: string, b?: number, c?: number) {}
export class Cart {
    constructor();
    constructor(a: number, b: number);
    constructor(...all: number[]) {}
    add(a: string): void;
    add(a: string, b: number, c: number): void;
    add(...all: unknown[]) {}
}
pad('a'); pad('a', 1, 2); new Cart(1, 2).add('a', 1, 2);
pad('a', 1);
//^ error call-mismatch: fits no other overload
new Cart().add('a', 1);
//^ error call-mismatch
new Cart(1);
//^ error call-mismatch
",
    );
}

#[test]
fn a_bundle_may_repeat_a_method() {
    let filler = "x:1,".repeat(100);
    check_change(&format!(
        "=== app.js (after)\nexport default {{{filler}init(){{}},init(){{}}}};\n"
    ));
    check_change(
        "
=== app.js (after)
export default { init() {}, init() {} };
//^ error duplicate-definition
",
    );
}
