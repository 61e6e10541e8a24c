//! `missing-name`: the change imports or uses a name that a project module or type does not have.
//!
//! ```text
//! from shop.tax import vat_rte    # did you mean `vat_rate`?
//! ```
//!
//! The resolver proves that the module, or the type and all its ancestors, lack the name. The rule
//! is silent where the value may have it anyway: from a subclass, an assignment or another build.

use itertools::Itertools;
use sextant_facts::{Expr, Flags, Kind, Origin};
use sextant_resolve::Resolution;

use super::Found;
use crate::names::review::{NameReview, report};
use crate::names::{Dangling, Doubt, doubt_if};

pub(super) fn check<'s>(review: NameReview<'_, '_, 's>, found: &mut Found<'s>) {
    for used in review.dangling().iter().filter(|used| used.is_member() && used.is_new()) {
        judge(used, found).unwrap_or_else(|doubt| used.log_dropped(doubt));
    }
}

fn judge<'s>(used: &Dangling<'_, 's>, found: &mut Found<'s>) -> Result<(), Doubt> {
    let proof = used.proof().ok_or(Doubt("its lookup has no answer"))?;
    doubt_if(used.is_optional_import(), "the code can do without the import")?;
    doubt_if(used.is_probed(), "the file tests whether the member exists")?;
    doubt_if(has_rival_base(used), "the name before it is bound in several ways")?;
    doubt_if(used.is_missing_elsewhere(|_| true), "untouched files already count on it")?;
    used.checks.rule_out_other_builds(used)?;
    let message = match used.tree.definition(used.source.file, used.id) {
        _ if proof.settles_receiver() => {
            format!("{} has no `{}`", declared_type(used), used.name())
        }
        Some(private) => {
            let file = || used.change.shown(private.file.path());
            let home = private.parent().filter(|it| it.kind() == Kind::Module);
            let home = home.map_or_else(file, |module| format!("`{}`", module.name()));
            format!("{home} does not export `{}`", used.name())
        }
        None => format!("{} has no `{}`", owner(used)?, used.name()),
    };
    let similar = used.similar_name().map(|name| format!("did you mean `{name}`?"));
    let help = similar.or_else(|| defined_elsewhere(used));
    report(found, used, proof.into(), message, help);
    Ok(())
}

/// How to name the type of a receiver whose fields are all known.
fn declared_type(used: &Dangling<'_, '_>) -> String {
    let cases = match used.reference().origin {
        Origin::Member(receiver) => used.tree.fields(used.source.file, receiver),
        _ => Vec::new(),
    };
    let names = cases.iter().filter_map(|it| it.named_by()).unique().map(|it| match it.name() {
        name if it.kind().is_type() => format!("`{name}`"),
        name if it.kind().is_callable() => format!("this type in `{name}`"),
        name => format!("the type of `{name}`"),
    });
    let names = used
        .receiver()
        .filter(|it| !it.name().is_empty())
        .map_or(names.collect(), |it| vec![format!("`{}`", it.name())]);
    match names.as_slice() {
        [] => "this type".to_owned(),
        [one] => one.clone(),
        [first, ..] => format!("the union of {first} and its other cases"),
    }
}

/// How to name the module or type that the use looks in, unless that may have the name after all.
fn owner(used: &Dangling<'_, '_>) -> Result<String, Doubt> {
    if let Some(owner) = used.receiver().filter(|it| it.kind() != Kind::Module) {
        used.checks.rule_out_type_member(used, owner)?;
        return Ok(if owner.name().is_empty() {
            "this type".into()
        } else {
            format!("`{}`", owner.name())
        });
    }
    match used.base() {
        Some(Resolution::Module(module)) => {
            used.checks.rule_out_module_member(used, module.path())?;
            let is_root = module.path().is_empty();
            Ok(if is_root { "the root package".into() } else { used.change.shown(module.path()) })
        }
        Some(Resolution::Found(module)) => {
            used.checks.rule_out_inline_member(used, module)?;
            Ok(format!("`{}`", module.name()))
        }
        _ => Err(Doubt("no name says which module it is looked up in")),
    }
}

/// Whether the name before the dot is bound in several ways, of which we followed one.
fn has_rival_base(used: &Dangling<'_, '_>) -> bool {
    let facts = used.source.facts;
    let Origin::Member(Expr::Reference(base)) = used.reference().origin else { return false };
    let Origin::Bound(id) = facts[base].origin else { return false };
    facts[id].previous.is_some() && facts[id].flags.contains(Flags::CONDITIONAL)
}

fn defined_elsewhere(used: &Dangling<'_, '_>) -> Option<String> {
    let mut namesakes = used.tree.named(used.name()).into_iter();
    let best = namesakes.find(|it| it.file.language() == used.source.file.language())?;
    let path = used.change.shown(best.file.path());
    Some(format!("`{}` is defined at {path}:{}", best.qualified_name(), best.line()))
}

#[cfg(test)]
mod tests {
    use sextant_fixture::check_change;

    #[test]
    fn a_name_that_a_module_or_type_lacks_is_an_error() {
        check_change(
            r#"
=== tax.py
def vat_rate(): ...
class Rate:
    def apply(self): ...
=== bill.py (after)
from tax import vat_rte, Rate
#^ error missing-name: did you mean `vat_rate`?
Rate().aply()
#^ error missing-name: `Rate` has no `aply`
=== tax.ts
const hidden = 1;
export const rate = hidden;
=== bill.ts (after)
import { hidden } from "./tax.js";
//^ error missing-name: tax.ts has no `hidden`
=== go.mod
module example.com/shop
=== tax/tax.go
package tax
type Rate struct{ Percent int }
=== bill.go (after)
package shop
import "example.com/shop/tax"
func Bill(r tax.Rate) int { return r.Fraction }
//^ error missing-name: `Rate` has no `Fraction`
func Total() { tax.Apply() }
//^ error missing-name
=== Cargo.toml
[package]
name = 'shop'
=== src/tax.rs
pub fn rate() {}
=== src/lib.rs (before)
mod tax;
=== src/lib.rs (after)
mod tax;
pub use crate::tax::vat;
//^ error missing-name
"#,
        );
    }

    #[test]
    fn a_name_that_may_be_there_passes() {
        check_change(
            "
=== lazy.py
def __getattr__(name): ...
=== shapes.py
class Shape: ...
class Circle(Shape):
    def radius(self): ...
=== use.py (after)
import shapes
from lazy import anything
from requests import whatever
try:
    from shapes import Square
except ImportError:
    Square = None
def size(shape: shapes.Shape):
    if hasattr(shape, 'side'): return shape.side()
    return shape.radius()
",
        );
    }

    #[test]
    fn another_class_having_the_method_is_no_excuse_on_self() {
        check_change(
            "
=== a.py (after)
class Timer:
    def reset(self): ...
class Cart:
    def empty(self): self.reset()
#^ error missing-name: `Cart` has no `reset`
class Job:
    def __init__(self): self.reset()
class Nightly(Job):
    def reset(self): ...
class Checked:
    def __init__(self, run): super().__setattr__('run', run)
    def call(self): self.run()
class Task:
    def run(self): ...
Cart(), Job(), Checked(print)
=== a.ts (after)
export class Timer { reset() {} }
export class Cart { empty() { this.reset(); } }
//^ error missing-name: `Cart` has no `reset`
new Cart();
",
        );
    }

    #[test]
    fn a_slip_made_in_two_files_is_an_error_in_both() {
        check_change(
            "
=== cart.py
class Cart:
    def total(self): ...
=== a.py (before)
from cart import Cart
=== a.py (after)
from cart import Cart
Cart().totl()
#^ error missing-name
=== b.py (before)
import cart
=== b.py (after)
import cart
cart.Cart().totl()
#^ error missing-name
",
        );
    }

    #[test]
    fn a_base_or_trait_from_outside_does_not_supply_everything() {
        check_change(
            r#"
=== a.py (before)
=== a.py (after)
import enum
from library import Base
class Colour(str, enum.Enum):
    RED = "red"
class Config(dict):
    def load(self): self.update(), Colour.RED.value, Colour.mro()
    def reload(self): self.lode()
#^ error missing-name: `Config` has no `lode`
Colour.GREEN
#^ error missing-name
class Loader(Base):
    def _read_source(self): self._read_sources(), self._inherited()
    def load(self): self._read_suorce()
=== Cargo.toml
[package]
name = 'shop'
=== src/lib.rs (after)
pub struct Lines { count: u8 }
impl Iterator for Lines {}
impl Lines { pub fn new(&self) -> Self { self.last(); Self::sum; Lines { total: self.cnt } } }
//^ error literal-mismatch
//^ error missing-name
//^ error missing-name
pub struct Part(std::ops::Range<u8>);
impl std::ops::Deref for Part { type Target = std::ops::Range<u8>; }
impl Part { pub fn first(&self) -> u8 { self.start } }
pub struct Stats;
impl std::ops::AddAssign for Stats {}
pub fn tally(stats: &mut Stats) { stats.add_skipped() }
//^ error missing-name
"#,
        );
    }

    #[test]
    fn a_name_that_another_module_keeps_to_itself_is_an_error() {
        check_change(
            r#"
=== go.mod
module example.com/shop
=== tax/tax.go
package tax
func rate() {}
=== bill.go (after)
package shop
import "example.com/shop/tax"
func Bill() { tax.rate() }
//^ error missing-name
=== Cargo.toml
[package]
name = 'shop'
=== src/tax.rs
fn rate() {}
=== src/lib.rs (after)
mod tax;
pub fn bill() { tax::rate() }
//^ error missing-name: src/tax.rs does not export `rate`
"#,
        );
    }

    #[test]
    fn a_generator_may_write_to_another_folder_but_supplies_no_import() {
        check_change(
            r#"
=== go.mod
module shop
=== .gitignore
*.sql.go
*_mock.go
=== sql/users.sql
select 1;
=== db/db.go
package db
type Queries struct{}
func (q Queries) Close() {}
=== store/store.go
package store
//go:generate mockgen -destination ../mocks/store_mock.go . Store
type Store interface{}
=== store/use.go (after)
package store
import "shop/db"
import "shop/mocks"
import "shop/nowhere"
//^ error missing-module
func Use(q *db.Queries) {
    q.GetUser(mocks.NewStore, nowhere.A, generated.Field)
    q.Closee()
//^ error missing-name
    fmt.Println()
//^ error undefined-name
}
"#,
        );
    }

    #[test]
    fn what_new_returns_may_be_of_any_class() {
        check_change(
            r#"
=== a.py (after)
class Text:
    def __new__(cls, *parts): return str(*parts)
    def __init__(self): ...
class Title(Text):
    def show(self): ...
Text(1).upper()
Title(1).upper()
"#,
        );
    }

    #[test]
    fn a_trait_from_a_library_may_extend_any_type() {
        check_change(
            r#"
=== Cargo.toml
[package]
name = 'shop'
edition = '2021'
[dependencies]
tap = '1'
=== src/lib.rs
mod a;
mod b;
mod c;
=== src/a.rs (after)
use tap::Tap;
pub struct A;
impl A { pub fn go(self) -> Self { self.tap(|_| ()) } }
=== src/b.rs (after)
use tap::prelude::*;
impl crate::a::A { pub fn run(self) { self.pipe(drop) } }
=== src/c.rs (after)
use std::fmt::Write;
pub struct C;
impl C { pub fn go(self) -> Self { self.tap(|_| ()) } }
//^ error missing-name
"#,
        );
    }
}
