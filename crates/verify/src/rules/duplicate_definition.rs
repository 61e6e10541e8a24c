//! `duplicate-definition`: a second definition of a name in one scope, or in one Go package.
//!
//! Overloads, accessors, merging declarations, definitions under `if`, `cfg` or a build tag, and a
//! Python definition that was put to use before it is replaced, all pass.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use sextant_facts::{Symbol, SymbolId};
use sextant_resolve::Definition;

use super::{Evidence, FactsReview, Found, Rule, log_dropped};
use crate::analysis::{MAX_FINDINGS_PER_FILE, name_span};
use crate::checks::{self, is_declaration};
use crate::view::{FileFacts, TreeFacts};

/// How far back a chain of bindings of one name is searched.
const MAX_NAMESAKES: usize = 32;

/// Two definitions that their language does not let stand together.
struct Clash<'s> {
    second: Definition<'s>,
    first: Definition<'s>,
}

impl Evidence for Clash<'_> {}

pub(super) fn check<'s>(review: FactsReview<'_, '_, 's>, found: &mut Found<'s>) {
    let change = review.change();
    for edit in review.parsed_edits() {
        let (new, old) = (edit.now(), edit.before());
        let is_new =
            |symbol: &Symbol| edit.wrote(symbol.at) || old.is_none_or(|old| old.file != new.file);
        let now = clashes(change.now(), new, &is_new);
        if now.is_empty() {
            continue;
        }
        let before = old.into_iter().flat_map(|old| clashes(change.before(), old, &|_| true));
        let mut before = before.map(|clash| clash.second.qualified_name()).counts();
        for clash @ Clash { second, first } in &now {
            let (name, at) = (second.qualified_name(), second.symbol().at);
            let is_in_one_file = first.file == new.file;
            let is_written = edit.wrote(at) || (is_in_one_file && edit.wrote(first.symbol().at));
            if let Some(known @ 1..) = before.get_mut(&name) {
                *known -= 1;
                log_dropped(Rule::DuplicateDefinition, new, at, "it was defined twice before");
            } else if is_written || old.is_some_and(|old| !old.facts.has_syntax_errors) {
                let are_apart = !is_in_one_file
                    && checks::of(new.file).may_be_built_apart(new, (*first).into());
                let place = format!("{}:{}", change.shown(first.file.path()), first.line());
                let span = name_span(new.facts, second.symbol());
                let remark = found.proven(clash, new, span, format!("`{name}` is defined twice"));
                remark.soften_if(are_apart, "each file may be a program of its own");
                remark.help = Some(format!("the other definition is at {place}"));
            }
        }
    }
}

/// `is_new` picks the symbols that are worth looking up in other files.
fn clashes<'s>(
    tree: TreeFacts<'_, 's>,
    file: FileFacts<'s>,
    is_new: &dyn Fn(&Symbol) -> bool,
) -> Vec<Clash<'s>> {
    let (facts, language) = (file.facts, checks::of(file.file));
    let is_unique = |&id: &SymbolId| {
        is_declaration(file, &facts[id]) && language.must_be_unique(file, &facts[id])
    };
    let candidates = facts.symbols().map(|(id, _)| id).filter(is_unique).collect_vec();
    let across: FxHashMap<_, _> =
        language.clashes_across_scopes(tree, file, &candidates, is_new).into_iter().collect();
    let clash = |id: SymbolId| {
        let second = file.definition(id);
        let earlier = std::iter::successors(facts[id].previous, |&other| facts[other].previous);
        let first = (earlier.take(MAX_NAMESAKES).filter(is_unique).map(|it| file.definition(it)))
            .find(|&first| language.clash(tree, first, second))
            .or_else(|| across.get(&id).copied())?;
        Some(Clash { second, first })
    };
    candidates.into_iter().filter_map(clash).take(MAX_FINDINGS_PER_FILE).collect()
}

#[cfg(test)]
mod tests {
    use sextant_fixture::check_change;

    #[test]
    fn a_second_definition_is_an_error() {
        check_change(
            "
=== a.py (after)
class Cart:
    def total(self): ...
    def total(self): ...
#^ error duplicate-definition: `Cart.total` is defined twice
=== a.ts (after)
export function f() {}
export function f() {}
//^ error duplicate-definition
type T = 1;
type T = 2;
//^ error duplicate-definition
=== a.go
package shop
type Cart struct{}
func (c *Cart) Total() {}
=== b.go (after)
package shop
func (c Cart) Total() {}
//^ error duplicate-definition: a.go:3
=== lib.rs (after)
pub struct Cart;
impl Cart { pub fn total() {} }
impl Cart { pub fn total() {} }
//^ error duplicate-definition
#[cfg(test)]
mod tests {
    fn helper() {}
    fn helper() {}
//^ error duplicate-definition
}
",
        );
    }

    #[test]
    fn what_the_language_allows_passes() {
        check_change(
            r#"
=== a.py (after)
import sys
from typing import overload
@overload
def f(a: int): ...
def f(a): ...
old_f = f
def f(a, b): ...
if sys.platform == "win32":
    def g(): ...
else:
    def g(): ...
class A:
    @property
    def x(self): ...
    @x.setter
    def x(self, value): ...
=== a.ts (after)
export function f(a: string): void;
export function f(a: unknown) {}
export interface P { a: 1 }
export interface P { b: 1 }
export const P = 1;
export class A { get x() { return 1; } set x(v) {} static y() {} y() {} }
=== a.js (after)
var total = 1;
var total = 2;
export const options = { key: 0, size: 1, key: 1 };
export class Box { size = 1; size = 2; }
export const load = function cache() { let cache = 1; return cache; };
=== a_linux.go (after)
package shop
func Open() {}
func init() {}
func init() {}
=== a_windows.go (after)
package shop
func Open() {}
=== lib.rs (after)
#[cfg(unix)]
pub fn sep() {}
#[cfg(not(unix))]
pub fn sep() {}
pub mod sep {}
pub struct W<T>(T);
impl W<u8> { pub fn f() {} }
impl W<u16> { pub fn f() {} }
"#,
        );
    }

    #[test]
    fn an_import_clashes_with_a_definition_or_with_itself() {
        check_change(
            r#"
=== tax.ts
export function rate() {}
export interface Zone {}
export class Cart {}
=== bill.ts (after)
import { rate, Zone } from "./tax";
export { Cart } from "./tax";
export function rate() {}
//^ error duplicate-definition
export const Zone = 1;
class Cart {}
=== Cargo.toml
[package]
name = 'shop'
=== src/tax.rs
pub fn rate() {}
pub fn zone() {}
=== src/lib.rs (after)
mod tax;
use std::{fmt, time::Duration};
use std::time::Duration;
//^ error duplicate-definition
use tax::{rate, zone};
pub fn rate() {}
//^ error duplicate-definition
pub mod zone {}
"#,
        );
    }

    #[test]
    fn a_decorator_is_known_by_its_whole_name() {
        let twice = |import: &str, decorator: &str, expected: &str| {
            check_change(&format!(
                "=== a.py (after)\nfrom lib import {import}\n\
                 @{decorator}\ndef f(a): ...\n@{decorator}\ndef f(a, b): ...\n{expected}"
            ));
        };
        for name in ["cached", "multiply", "unregistered", "dispatched", "overloads_cpu"] {
            twice(name, name, "#^ error duplicate-definition\n");
        }
        twice("cached", "cached('register')", "#^ error duplicate-definition\n");
        twice("multimethod", "multimethod", "");
        twice("dispatch as when", "when", "");
        twice("shapes", "shapes.register", "");
    }

    #[test]
    fn an_attribute_that_rewrites_nothing_hides_nothing() {
        check_change(
            "
=== lib.rs (after)
#[derive(Parser)]
#[allow(unused)]
pub struct Options;
pub struct Options;
//^ error duplicate-definition
#[rename(Other)]
pub struct Cart;
pub struct Cart;
pub struct Grid<T>(T);
impl Grid<u8> { pub fn f() {} }
impl Grid< u8 > { pub fn f() {} }
//^ error duplicate-definition
",
        );
    }
}
