//! The properties of declared types, and what a class owes to them.

use sextant_fixture::check_change;

#[test]
fn a_property_that_the_declared_type_lacks_is_an_error() {
    check_change(
        r#"
=== a.tsx (after)
import { Component } from "@angular/core";
import { useState, type FC } from "react";
interface Team { name: string; title: string }
interface User { id: string; email: string; teams: Team[] }
const PATHS = { app: { root: "/" } } as const;
export const a = (user: User) => user.name;
//^ error missing-name: `User` has no `name`
export const b = ({ title = "" }: User) => title;
//^ error missing-name: `title`
export const c = (user: Pick<User, "id">) => user.email;
//^ error missing-name: `email`
export const d = (user: User) => user.teams.map((it) => it.id);
//^ error missing-name: `Team` has no `id`
export const e = (it: User | Team) => it.emial;
//^ error missing-name: did you mean `email`?
export const f: FC<Team> = (props) => [props.children, props.id];
//^ error missing-name: `id`
export const g = () => useState<Team | null>(null)[0] && PATHS.app.index;
//^ error missing-name: the type of `app` has no `index`
@Component({})
export class Page { show() { return this.title; } }
//^ error missing-name: `Page` has no `title`
"#,
    );
}

#[test]
fn a_value_that_may_be_of_another_type_passes() {
    check_change(
        r#"
=== more.ts
export {};
declare module "./a" { interface Open { added: 1 } }
=== a.ts (after)
import { check } from "library";
interface Pet { name: string }
interface Cat { purr(): void }
export interface Open { own: 1 }
class Dog { bark = 1 }
function isCat(it: unknown): it is Cat { return true; }
function assertCat(it: unknown): asserts it is Cat {}
export const a = (pet: Pet) => isCat(pet) && [pet.purr, pet.name];
export const b = (pet: Pet) => pet instanceof Dog && [pet.bark, pet.name];
export const c = (pet: Pet) => "wings" in pet && pet.wings;
export function d(pet: Pet) { assertCat(pet); const same = pet; return same.purr; }
export function e(pet: Pet) { const ok = check(pet); return ok && pet.purr; }
export const f = (pets: Pet[]) => pets.filter(isCat).map((it) => it.purr);
export const g = (open: Open) => open.added;
export const h = [{ a: 1 }, { a: 1, b: 2 }].map((it) => it.b);
export const i = (pets: Pet[]) => Array.from(pets, () => new Dog()).map((it) => it.bark);
export const j = (it: { (): void; own: 1 }) => it.length;
const make: () => { a: 1; b?: 1 } = () => ({ a: 1 });
export const k = make().b;
interface Owner<T extends { pet: Pet }> { pet: T["pet"] }
export const l = (it: Owner<{ pet: Pet & Cat }>) => it.pet.purr;
export const m = (it: import("./legacy").Op) => it.lines;
=== legacy.ts
// @ts-nocheck
export class Op { constructor() { this.lines = 0; } }
"#,
    );
}

#[test]
fn uses_of_a_renamed_property_are_errors() {
    check_change(
        r#"
=== types.ts (before)
type Entity<T> = T & { id: string };
export type User = Entity<{ name: string }>;
export const PATHS = { app: { root: "/" }, api: { root: "/api" } };
=== types.ts (after)
type Entity<T> = T & { id: string };
export type User = Entity<{ title: string }>;
export const PATHS = { app: { index: "/" }, api: { root: "/api" } };
=== use.ts
import { PATHS, type User } from "./types";
export const greet = (user: User) => user.name;
//^ error removed-name: renamed it to `title`
export const home = PATHS.app.root;
//^ error removed-name: renamed it to `index`
export const api = PATHS.api.root;
"#,
    );
}

#[test]
fn a_class_must_have_what_it_implements() {
    check_change(
        r#"
=== store.ts (before)
export interface Store { get(key: string, fresh: boolean): void }
export abstract class Job {}
=== store.ts (after)
export interface Store { get(key: string): void; drop(): void; size?: number }
export abstract class Job { abstract run(): void }
=== disk.ts
import { Base } from "library";
import { Job, type Store } from "./store";
export class Disk implements Store { get() {} }
//^ error unmet-interface: `drop`
export class Cache implements Store { get(key: string, fresh: boolean) {} drop = () => {} }
//^ error unmet-interface: requires 2 arguments
export class Nightly extends Job {}
//^ error unmet-interface: `run`
export abstract class Later extends Job {}
export class Remote extends Base implements Store {}
class Dropper { drop() {} }
export class Heir extends Dropper implements Store { get() {} }
"#,
    );
}

#[test]
fn the_globals_of_a_test_runner_need_that_runner() {
    check_change(
        r#"
=== app/package.json
{ "devDependencies": { "jest": "29" } }
=== app/timer.ts (after)
export const took = Date.now() - start;
//^ error undefined-name: `start`
export const user = context.user;
//^ error undefined-name: `context`
=== app/timer.test.ts (after)
export {};
describe("timer", () => { assert(true); });
//^ error undefined-name: `assert`
=== web/package.json
{ "devDependencies": { "vitest": "3" } }
=== web/page.test.ts (after)
export {};
describe("page", () => { assert(true); });
"#,
    );
}

#[test]
fn types_that_declare_no_global_need_not_be_installed() {
    check_change(
        r#"
=== app/package.json
{ "devDependencies": { "vite": "7", "@types/hast": "3" } }
=== app/tsconfig.json
{}
=== app/env.d.ts
/// <reference types="vite/client" />
=== app/tree.ts (after)
import type { Root } from "hast";
export const show = (root: Root) => render(root);
//^ error undefined-name: `render`
=== web/package.json
{ "devDependencies": { "@types/facebook-pixel": "1" } }
=== web/track.ts (after)
export const track = () => fbq("track");
//^ warning undefined-name: `fbq`
"#,
    );
}

#[test]
fn the_type_of_the_receiver_decides_a_call_and_a_read() {
    check_change(
        r#"
=== a.ts (before)
export class Base { run(fast: boolean) {} }
export class Sub extends Base { run() {} }
export function label(it: { title: string }) {
    return it.title;
}
=== a.ts (after)
export class Base { run(fast: boolean) {} }
export class Sub extends Base { run() {} }
export function label(it: Base) {
    return it.title;
//^ error missing-name: `Base` has no `title`
}
export const plain = (it: Base) => it.run();
//^ error call-mismatch
export function narrowed(all: Base[]) { all.filter((it) => it instanceof Sub)[0].run(); }
"#,
    );
}
