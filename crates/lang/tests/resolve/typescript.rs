use super::check;

#[test]
fn paths_workspaces_and_reexports_lead_to_sources() {
    check(
        r#"
=== packages/tax/package.json
{"name": "@shop/tax", "exports": {".": {"types": "./dist/index.d.ts"}, "./*": "./dist/*.js"}}
=== packages/tax/src/index.ts
export * from "./rate.js";
export { default as Table } from "./table"; // -> Rates
=== packages/tax/src/rate.ts
export function rate() {}
function hidden() {}
=== packages/tax/src/table.ts
export default class Rates {}
=== app/base.json
{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}, /* comments are allowed */ }
=== app/tsconfig.json
{"extends": "./base.json"}
=== app/src/View.tsx
export const View = () => null;
=== app/src/main.tsx
import { rate as vat, Table, hidden } from "@shop/tax"; // -> rate Rates !hidden
import * as direct from "@shop/tax/rate";
import { View } from "@/View"; // -> View
import "@/gone"; // -> !@/gone
import "./absent.js"; // -> !./absent.js
import "./dist/built.js";
import { rate } from "elsewhere";
vat(new Table()); // -> rate Rates
direct.rate(<View />); // -> rate View
rate(document, process, undeclared); // -> !undeclared
"#,
    );
}

#[test]
fn commonjs() {
    check(
        r#"
=== tax.js
function rate() {}
module.exports = { rate }; // -> rate
=== cart.js
function Cart() {}
Cart.prototype.total = function () {};
module.exports = Cart;
=== main.js
const { rate: vat } = require("./tax"); // -> rate
const Basket = require("./cart");
vat(); // -> rate
require("./tax").rate(); // -> rate
new Basket().total(); // -> Cart.total
(function (require) { require("./bundled"); })();
"#,
    );
}

#[test]
fn types_flow_through_generics_callbacks_and_guards() {
    check(
        r#"
=== shop.ts
export class Cart { kind = "cart" as const; total() {} static total() {} }
export interface Bill { kind: "bill"; total(): void }
interface Note { kind: "note"; total(): void }
interface Events {
  on(name: "bill", handler: (bill: Bill) => void): void;
  on(name: "note", handler: (note: Note) => void): void;
  add(options: { each(bill: Bill): void }): void;
}
declare function first<T>(items: T[]): T;
declare function isNote(it: unknown): it is Note;
export async function run(bills: Map<string, Bill>, later: Promise<Note[]>, events: Events, one: Bill | Note, any: any) {
  bills.get("a")?.total(); // -> Bill.total
  [...bills.values()].filter((bill) => bill.total()); // -> Bill.total
  first(await later).total(); // -> Note.total
  events.on("note", (it) => it.total()); // -> Note.total
  events.add({ each: (it) => it.total() }); // -> Bill.total
  one.total(); // -> Bill.total Note.total
  if (one.kind === "bill") one.total(); // -> Bill.total
  if (isNote(any)) any.total(); // -> Note.total
  if (any instanceof Cart) any.total();
  any.total(); // -> Bill.total? Note.total?
  let late;
  late = first(await later);
  late.total(); // -> Note.total
}
"#,
    );
}

#[test]
fn a_type_and_a_value_may_share_a_name() {
    check(
        r#"
=== a.ts
export const Shape = {};
export type Shape = { sides: number };
=== b.ts
import { Shape } from "./a"; // -> a.ts:1 a.ts:2
const square: Shape = // -> a.ts:2
  { sides: 4 }; // -> Shape.sides
console.log(Shape); // -> a.ts:1
"#,
    );
}

#[test]
fn a_bundlers_entry_is_the_source_of_its_output() {
    check(
        r#"
=== package.json
{"workspaces": ["api"]}
=== api/package.json
{"name": "api", "main": "dist/index.js"}
=== api/vite.config.ts
export default { entry: ["./entry/index.ts"] };
=== api/entry/index.ts
export const client = 1;
=== api/src/index.ts
export const raw = 1;
=== main.ts
import { client } from "api"; // -> client
"#,
    );
}
