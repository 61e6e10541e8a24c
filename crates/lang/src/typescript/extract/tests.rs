use sextant_facts::{Dialect, Facts, Flags, ImportKind, Kind, Origin};

use crate::testing::{facts, survives_damage};

const SAMPLE: &str = r#"import base, { a as b, type C } from "./base.js";
export * from "./all.js";
export { b as c };
export interface Shape<T> extends C { size: T; area(scale?: number): number }
export type Keys<T> = { [K in keyof T]: T[K] extends Array<infer U> ? U : Missing };
export enum Side { Left, Right = Left }
export default class Cart extends base implements Shape<number> {
    #items: C[] = [];
    constructor(private owner: C) { super(); }
    get size() { return this.#items.length + size; }
    area = (scale = 1) => { { var late = scale; let inner; } return late + inner; };
}
export const view = ({ id }: { id: string }, ...rest) => <Panel.Row key={id}>{rest}</Panel.Row>;
const { load } = await import("./lazy.js");
"#;

fn definitions(facts: &Facts) -> String {
    let shown = facts.outline().into_iter();
    let rows: Vec<_> = shown
        .map(|(id, _)| format!("{} {}", facts[id].kind.label(), facts.qualified_name(id)))
        .collect();
    rows.join(", ")
}

fn exports(facts: &Facts) -> String {
    let exported = facts.symbols.iter().filter(|symbol| symbol.flags.contains(Flags::EXPORTED));
    exported.map(|symbol| &facts[symbol.name]).collect::<Vec<_>>().join(" ")
}

#[test]
fn definitions_have_their_kinds_and_owners() {
    let facts = facts(Dialect::Tsx, SAMPLE);
    assert_eq!(
        definitions(&facts),
        "interface Shape, field Shape.size, method Shape.area, type Keys, enum Side, \
         variant Side.Left, variant Side.Right, class Cart, field Cart.#items, \
         method Cart.constructor, field Cart.owner, method Cart.size, method Cart.area, \
         function view"
    );
    assert_eq!(exports(&facts), "c Shape Keys Side default view");
}

#[test]
fn names_are_free_only_where_no_scope_binds_them() {
    let facts = facts(Dialect::Tsx, SAMPLE);
    let free = facts.references.iter().filter(|used| matches!(used.origin, Origin::Free(_)));
    let free: Vec<_> = free.map(|used| &facts[used.name]).collect();
    assert_eq!(free.join(" "), "Array Missing size inner Panel");
}

#[test]
fn a_template_that_a_condition_compares_with_has_its_uses() {
    let facts = facts(Dialect::TypeScript, "if (page.path === `${base}/a`) {}");
    assert_eq!(crate::testing::free_names(&facts), "base page");
}

#[test]
fn commonjs_imports_and_exports() {
    let text = "const { a } = require('./a');\nfunction T() {}\nT.prototype.m = function () {};\n\
                module.exports = { a, T, b() {} };\nexports.c = 1;\n";
    let facts = facts(Dialect::JavaScript, text);
    assert_eq!(exports(&facts), "a T b c");
    assert_eq!(definitions(&facts), "function T, method T.m, function b, variable c");
    assert_eq!((facts.imports[0].kind, facts.symbols[0].kind), (ImportKind::Dynamic, Kind::Import));
    assert!(!facts.scopes[0].is_open);
    assert!(super::extract(Dialect::JavaScript, "Object.assign(exports, x)").scopes[0].is_open);
}

#[test]
fn a_component_is_read_through_its_scripts() {
    let text = "<template>é {{ x }}</template>\n<!--\n<script>?</script> -->\n\
                <script setup lang=\"ts\" generic=\"T extends A<B>\">\nfunction save(): void {}\n</script>\n";
    let facts = facts(Dialect::Vue, text);
    assert_eq!(definitions(&facts), "function save");
    assert_eq!(facts.lines.line_of(facts.symbols[1].at), 5);
    assert_eq!(crate::testing::syntax_errors(Dialect::Vue, text), []);
}

#[test]
fn only_what_a_compiler_rejects_is_a_syntax_error() {
    let is_rejected = |dialect, text| !crate::testing::syntax_errors(dialect, text).is_empty();
    for broken in ["f(", "let a; let a;", "break;", "class A { #a; m() { this.#b } }"] {
        assert!(is_rejected(Dialect::TypeScript, broken), "{broken}");
    }
    assert!(!is_rejected(Dialect::Tsx, SAMPLE));
    for valid in
        ["if (done) return;", "with (a) { b = 010 }", "await go(<a />);", "// @flow\nlet a: ?T;"]
    {
        assert!(!is_rejected(Dialect::JavaScript, valid), "{valid}");
    }
}

#[test]
fn damaged_source_never_panics() {
    survives_damage(Dialect::Tsx, SAMPLE);
    survives_damage(Dialect::Svelte, &format!("<script lang=\"tsx\" module>{SAMPLE}</script>"));
}
