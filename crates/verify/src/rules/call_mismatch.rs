//! `call-mismatch`: a call that cannot fit its function's parameters, by their number or names.
//!
//! ```text
//! def fee(weight, zone): ...
//! fee(10)                     # `zone` is missing
//! ```
//!
//! Types are checked only in languages that declare them all, where both are written. Plain
//! JavaScript allows any call, and a decorator may change a signature, so calls of either pass.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sextant_facts::{CallId, Facts, Kind, MarkKind, NameId, Reference, Role, Span};

use super::{FactsReview, Found, Rule, log_dropped};
use crate::analysis::calls::Mismatch;
use crate::analysis::{MAX_FINDINGS_PER_FILE, use_span};
use crate::checks;
use crate::view::{ChangeFacts, FileFacts};

pub(super) fn check<'s>(review: FactsReview<'_, '_, 's>, found: &mut Found<'s>) {
    let change = review.change();
    let sites = review.reach().sites.par_iter();
    let mismatches: Vec<_> = sites
        .filter(|site| checks::of(site.file).checks_calls(site.file))
        .flat_map_iter(|site| {
            let caller = FileFacts { file: site.file, facts: site.facts };
            new_mismatches(change, caller, &site.affected).into_iter().map(move |it| (caller, it))
        })
        .collect();
    for (caller, (name, mismatch)) in mismatches {
        let function = mismatch.function();
        let symbol = function.symbol();
        let end = if symbol.kind == Kind::Class { symbol.span.end } else { symbol.header_end };
        let header = Span::new(symbol.at, end);
        let is_changed = change
            .edit(function.file.path())
            .is_some_and(|edit| edit.before().is_some() && edit.touches(header));
        let message =
            format!("the call of `{}` {}", function.qualified_name(), mismatch.complaint());
        found.proven(&mismatch, caller, place(caller.facts, name), message).help = Some(format!(
            "{} {}, at {}:{}",
            if is_changed { "the change made it" } else { "it is" },
            review.quote(function.file, header),
            change.shown(function.file.path()),
            function.line()
        ));
    }
}

/// `affected` are the file's names for what the change reshaped elsewhere.
fn new_mismatches<'s>(
    change: ChangeFacts<'_, 's>,
    caller: FileFacts<'s>,
    affected: &FxHashSet<NameId>,
) -> Vec<(&'s Reference, Mismatch<'s>)> {
    let (facts, edit) = (caller.facts, change.edit(caller.file.path()));
    let old = edit.and_then(|edit| edit.before()).filter(|old| !old.facts.has_syntax_errors);
    let shapes = |facts| calls(facts).map(|(id, name)| shape(facts, id, name)).counts();
    let counts = old.map(|old| (shapes(old.facts), shapes(facts)));
    let is_written = |offset| edit.is_some_and(|edit| edit.wrote(offset));
    // A new import can give an untouched call another function.
    let rebound: FxHashSet<_> =
        facts.symbols.iter().filter(|it| is_written(it.at)).map(|it| it.name).collect();
    let may_have_changed = |&(id, name): &(CallId, &Reference)| {
        affected.contains(&name.name)
            || is_written(name.at)
            || rebound.contains(&name.name)
            || counts.as_ref().is_some_and(|(before, now)| {
                let shape = shape(facts, id, name);
                before.get(&shape) < now.get(&shape)
            })
    };
    let new_mismatch = |(id, name): (CallId, &'s Reference)| {
        let mismatch = Mismatch::of(change.now(), caller, id, name)?;
        if is_old(change, caller, id, name, &mismatch) {
            log_dropped(Rule::CallMismatch, caller, name.at, "it did not fit before either");
            return None;
        }
        Some((name, mismatch))
    };
    calls(facts)
        .filter(may_have_changed)
        .filter_map(new_mismatch)
        .take(MAX_FINDINGS_PER_FILE)
        .collect()
}

/// Whether the file had a call of this name with the same fault, or may have had.
fn is_old<'s>(
    change: ChangeFacts<'_, 's>,
    caller: FileFacts<'s>,
    id: CallId,
    name: &'s Reference,
    now: &Mismatch<'s>,
) -> bool {
    let was_wrong = |file, id, name| {
        Mismatch::of(change.before(), file, id, name)
            .is_some_and(|before| before.complaint() == now.complaint())
    };
    let Some(edit) = change.edit(caller.file.path()) else {
        let home = change.edit(now.function().file.path());
        return home
            .is_none_or(|home| home.before().is_some_and(|old| old.facts.has_syntax_errors))
            || was_wrong(caller, id, name);
    };
    edit.before().is_some_and(|old| {
        calls(old.facts).any(|(id, other)| {
            old.facts[other.name] == caller.facts[name.name] && was_wrong(old, id, other)
        })
    })
}

/// Where a call is written. `super(...)` goes by its base's name, but stands in the constructor.
fn place(facts: &Facts, name: &Reference) -> Span {
    let class_at = |offset| facts.innermost(offset, |id| facts[id].kind == Kind::Class);
    let heir = (name.role == Role::Inherit).then(|| class_at(name.at)).flatten();
    heir.and_then(|heir| {
        facts.marked(MarkKind::SuperCall).find(|it| class_at(it.start) == Some(heir))
    })
    .unwrap_or_else(|| use_span(facts, name))
}

/// Each call of something that has a name, with that name.
fn calls(facts: &Facts) -> impl Iterator<Item = (CallId, &Reference)> {
    facts
        .calls
        .iter()
        .enumerate()
        .filter_map(|(index, call)| Some((CallId::new(index), &facts[facts.called(call)?])))
}

fn shape<'f>(facts: &'f Facts, id: CallId, name: &Reference) -> (&'f str, u16, bool, Vec<&'f str>) {
    let call = &facts[id];
    (
        &facts[name.name],
        call.positional,
        call.has_spread,
        call.keywords.iter().map(|&keyword| &facts[keyword]).collect(),
    )
}

#[cfg(test)]
mod tests {
    use sextant_fixture::check_change;

    #[test]
    fn a_call_that_cannot_fit_is_an_error() {
        check_change(
            r#"
=== fees.py (before)
def fee(weight): ...
=== fees.py (after)
def fee(weight, zone, *, express=False): ...
class Parcel:
    def __init__(self, weight): ...
fee(1, 2, 3)
#^ error call-mismatch: passes 3 arguments, but it takes 2
fee(1, 2, fast=True)
#^ error call-mismatch: `fast`
fee(1, 2, zone=2)
#^ error call-mismatch: `zone` twice
Parcel()
#^ error call-mismatch: leaves out `weight`
=== bill.py
from fees import fee as charge
charge(1)
#^ error call-mismatch: the change made it `fee(weight, zone, *, express=False):`
=== a.ts (after)
export function pad(text: string, width = 2) {}
pad();
//^ error call-mismatch
=== go.mod
module shop
=== a.go (after)
package shop
type Cart struct{}
func (c *Cart) Add(item string) { c.Add(item, 1) }
//^ error call-mismatch
=== Cargo.toml
[package]
name = 'shop'
=== src/lib.rs (after)
pub struct Cart;
impl Cart { pub fn add(&self, item: u8) { Self::add(self) } }
//^ error call-mismatch: leaves out `item`
"#,
        );
    }

    #[test]
    fn a_call_that_may_fit_passes() {
        check_change(
            "
=== a.py (after)
import pytest
from lib import inject
def fee(weight, /, zone, *rest, **more): ...
@inject
def wired(service): ...
fee(*[1, 2]); fee(1, 2, 3, weight=4); wired()
with pytest.raises(TypeError):
    fee()
=== a.ts (after)
export function pad(a: string): void;
export function pad(a: number, b: number): void;
export function pad(a: unknown, b?: number) {}
export class Signal<T> { emit(value: T) {} }
pad('a'); pad(1, 2); pad(...[1, 2] as const); new Signal<void>().emit();
=== a.js (after)
export function loose(a) {}
loose(1, 2);
=== go.mod
module shop
=== a.go (after)
package shop
func Pair() (int, int) { return 1, 2 }
func Add(a, b int, more ...int) { Add(Pair()); Add(1, 2, 3, 4) }
",
        );
    }

    #[test]
    fn an_overload_may_be_declared_apart() {
        check_change(
            "
=== a.ts
export class Cart { add(name: string) {} }
export interface Named { find(name: string): void; drop(name: string): void }
export interface Placed { find(x: number, y: number): void }
=== tax.d.ts
export function rate(zone: string): void;
declare global { function track(name: string): void }
=== tax.js
export function rate(zone) {}
=== more.ts
export {};
declare module './a' { interface Cart { add(id: number, count: number): void } }
declare module './tax' { function rate(zone: string, year: number): void }
=== globals.d.ts
declare function track(id: number, count: number): void;
=== b.ts (after)
import type { Store } from 'lib';
import { Cart, Named, Placed } from './a';
import { rate } from './tax';
export function run(cart: Cart, both: Named & Placed, stored: Named & Store) {
    cart.add(1, 2); rate('eu', 2020); track('a'); track(1, 2);
    both.find('a'); both.find(1, 2); stored.find(1, 2);
    cart.add(1, 2, 3);
//^ error call-mismatch
    both.drop();
//^ error call-mismatch
}
",
        );
    }

    #[test]
    fn a_call_that_only_seems_to_reach_the_function_passes() {
        check_change(
            r#"
=== a.py (after)
from zope.interface import Interface
class IWorker(Interface):
    def do(task): "Runs it."
def run(worker: IWorker): worker.do(1)
class Case:
    from checks import warns
    def test(self): self.warns("text")
=== checks.py
def warns(case, text): ...
=== a.ts (after)
import { Base } from "library";
export class Dialog extends Base { static open(title: string) { new Dialog().open(); } }
=== Cargo.toml
[package]
name = 'shop'
=== src/lib.rs (after)
pub struct Unit;
impl Unit { pub fn r#type(&self) {} }
pub fn poll(timeout: u8) { Unit.r#type(); syscall!(poll(1, 2)); }
"#,
        );
    }

    #[test]
    fn a_call_that_never_runs_or_is_meant_to_fail_passes() {
        check_change(
            r#"
=== a.py (after)
import pytest
class Range:
    def copy(self): ...
def same(index: Range):
    if isinstance(index, Range):
        index.copy(1)
#^ error call-mismatch
        return
    index.copy(dtype=object)
@pytest.mark.xfail(reason="no dtype yet")
def test_copy():
    Range().copy(dtype=object)
def test_other():
    Range().copy(dtype=object)
#^ error call-mismatch
=== Cargo.toml
[package]
name = 'shop'
=== src/lib.rs (after)
pub fn random(buffer: &mut [u8]) {
    syscall! { fn random(start: *mut u8, length: usize) via SYS_random -> isize }
    random(buffer.as_mut_ptr(), buffer.len());
}
pub fn other() { random(); }
//^ error call-mismatch
"#,
        );
    }

    #[test]
    fn a_constructor_that_is_implied_or_reached_through_super_is_checked() {
        check_change(
            r#"
=== item.py (before)
from dataclasses import dataclass
@dataclass
class Item:
    name: str
=== item.py (after)
from dataclasses import dataclass, field
from typing import ClassVar
import pydantic
@dataclass
class Item:
    count: ClassVar[int]
    name: str
    price: int
    tags: list = field(default_factory=list)
@dataclass(init=False)
class Loose:
    name: str
@pydantic.dataclasses.dataclass
class Aliased:
    name: str
Item("a", 1), Item(name="a", price=1, tags=[]), Loose(), Aliased(alias=1)
Item("a", 1, colour=2)
#^ error call-mismatch: `colour`
=== cart.py
from item import Item
Item("a")
#^ error call-mismatch: leaves out `price`
=== base.ts (before)
export class Base { constructor() {} }
=== base.ts (after)
export class Base { constructor(name: string) {} }
export class Bare {}
new Bare(1);
//^ error call-mismatch: takes 0
=== heir.ts
import { Base } from "./base";
export class Heir extends Base {
    constructor() { super(); }
//^ error call-mismatch: leaves out `name`
}
"#,
        );
    }

    #[test]
    fn a_method_that_is_handed_its_class_passes() {
        check_change(
            "
=== test_shop.py (after)
class TestBase:
    def setup_class(self): ...
    def build(cls, size): ...
class TestShop(TestBase):
    def setup_class(self):
        super().setup_class(self)
        TestShop.build(1)
",
        );
    }

    #[test]
    fn strings_and_comments_are_not_taken_for_code() {
        check_change(
            r#"
=== a.py (after)
from dataclasses import dataclass
from functools import lru_cache
@lru_cache(maxsize=1)  # ask @ann
def fee(weight): ...
fee()
#^ error call-mismatch: `weight`
@dataclass
class Cart:
    """Made at init, by **anyone**."""
    total: int  # total = the sum
    owner: str = "a@b"
Cart()
#^ error call-mismatch: `total`
=== lib.rs (after)
pub fn fee(_: &str, _: u8) {}
pub fn bill() {
    let _ = "rewrite!(";
    fee("a");
//^ error call-mismatch
    fee(" #[cfg");
//^ error call-mismatch
    rewrite!(")", fee("a"));
    fee("a", #[cfg(unix)] 1, #[cfg(not(unix))] 2);
}
"#,
        );
    }

    #[test]
    fn a_type_test_that_leaves_rules_its_class_out_however_it_is_laid_out() {
        check_change(
            "
=== a.py (after)
class Cart:
    def total(self): ...
def one_line(it: Cart):
    if isinstance(it, Cart): return 0
    it.total(1)
def stays(it: Cart):
    if isinstance(it, Cart):
        print('return')
    it.total(1)
#^ error call-mismatch
",
        );
    }

    #[test]
    fn a_decorator_or_class_variable_is_known_by_its_module() {
        check_change(
            r#"
=== util.py
def cache(function): ...
=== a.py (after)
from dataclasses import dataclass
from functools import lru_cache as remember
from typing import ClassVar as Shared
from util import cache
@cache
def own(x): ...
@remember(1)
def standard(x): ...
@dataclass
class User:
    name: str
    count: Shared[int]
own(1, refresh=True)
standard(1, refresh=True)
#^ error call-mismatch
User("a")
User()
#^ error call-mismatch
"#,
        );
    }

    #[test]
    fn a_call_in_parentheses_may_give_several_values() {
        check_change(
            r#"
=== go.mod
module shop
=== a.go (after)
package shop
func two() (int, int) { return 1, 2 }
func add(a, b int) {}
func Run() {
    add(((two())))
    add((1))
//^ error call-mismatch
}
"#,
        );
    }
}
