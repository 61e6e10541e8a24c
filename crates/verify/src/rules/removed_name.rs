//! `removed-name`: the change removes, renames or moves a definition that other code still uses.
//!
//! The error is at each use that is left behind, and names what the change did. Only uses that
//! resolved to that very definition count: a guess must not send the agent to fix working code.
//! Where a base from a library may have a method of the same name, the finding is a warning.

use rustc_hash::FxHashMap;
use sextant_resolve::{Definition, Module};

use super::Found;
use crate::names::review::{NameReview, report};
use crate::names::{Dangling, Doubt, Evidence, Outcome, Removal, Was, stranded};
use crate::view::ChangeFacts;

pub(super) fn check<'s>(review: NameReview<'_, '_, 's>, found: &mut Found<'s>) {
    let mut removals = FxHashMap::default();
    for used in review.dangling() {
        let result = match used.was {
            Was::Definition(was) => {
                let removal = removals
                    .entry(was)
                    .or_insert_with(|| Removal::of(used.change, used.checks, was));
                lost_definition(review, used, removal, found)
            }
            Was::Module(module) => lost_module(used, module, found),
            Was::Nothing | Was::Binding(_) => Ok(()),
        };
        result.unwrap_or_else(|doubt| used.log_dropped(doubt));
    }
}

fn lost_definition<'s>(
    review: NameReview<'_, '_, 's>,
    used: &Dangling<'_, 's>,
    removal: &Removal<'s>,
    found: &mut Found<'s>,
) -> Result<(), Doubt> {
    let evidence = stranded::judge(used, removal)?;
    let (message, mut help) = describe(review, used.change, removal);
    if let Evidence::Suspicion(_) = evidence {
        help = Some("this works only if a base from a library has it too".into());
    }
    report(found, used, evidence, message, help);
    Ok(())
}

fn lost_module<'s>(
    used: &Dangling<'_, 's>,
    module: Module<'s>,
    found: &mut Found<'s>,
) -> Result<(), Doubt> {
    let proof = used.proof().ok_or(Doubt("its lookup has no answer"))?;
    let message = format!("the module `{}` can no longer be reached by that name", used.name());
    let moved = used.change.moved_to(module.path()).map(|edit| {
        format!("the change moved it to {}", used.change.shown(edit.now().file.path()))
    });
    report(found, used, proof.into(), message, moved);
    Ok(())
}

impl Outcome<'_> {
    /// Says where the definition is now, if it was renamed or moved.
    pub(super) fn describe(self, change: ChangeFacts<'_, '_>) -> Option<String> {
        let place = |it: Definition<'_>| format!("{}:{}", change.shown(it.file.path()), it.line());
        match self {
            Self::Renamed(to) => {
                Some(format!("the change renamed it to `{}`, at {}", to.name(), place(to)))
            }
            Self::Moved(to) => Some(format!("the change moved it to {}", place(to))),
            Self::Kept { .. } | Self::Deleted => None,
        }
    }
}

fn describe<'s>(
    review: NameReview<'_, '_, 's>,
    change: ChangeFacts<'_, 's>,
    &Removal { was, outcome }: &Removal<'s>,
) -> (String, Option<String>) {
    let (name, home) = (was.qualified_name(), change.shown(was.file.path()));
    let name = name.trim_start_matches('.');
    let help = match outcome {
        Outcome::Kept { is_now_private: true } => {
            return (format!("`{name}` is no longer exported from {home}"), None);
        }
        Outcome::Kept { .. } => {
            let help = format!("it is defined in {home}");
            return (format!("`{name}` can no longer be reached this way"), Some(help));
        }
        Outcome::Renamed(_) | Outcome::Moved(_) => outcome.describe(change).unwrap_or_default(),
        Outcome::Deleted if change.now().file(was.file.path()).is_none() => {
            "the change deleted that file".into()
        }
        Outcome::Deleted => format!("the change removed {}", review.quote_earlier(was)),
    };
    (format!("`{name}` is no longer defined in {home}"), Some(help))
}

#[cfg(test)]
mod tests {
    use sextant_fixture::check_change;

    #[test]
    fn uses_of_a_renamed_or_removed_definition_are_errors() {
        check_change(
            r#"
=== tax.py (before)
def rate(): ...
class Rate:
    def apply(self): ...
=== tax.py (after)
def vat_rate(): ...
class Rate: ...
=== bill.py
from tax import Rate, rate
#^ error removed-name: renamed it to `vat_rate`, at tax.py:1
def bill(r: Rate): r.apply()
#^ error removed-name: removed `def apply(self): ...`
=== tax.ts (before)
export function rate() {}
=== tax.ts (after)
function rate() {}
rate();
=== bill.ts
import { rate } from "./tax";
//^ error removed-name: no longer exported
=== go.mod
module example.com/shop
=== path.go (before)
package shop
func clean() {}
=== internal/path.go (after)
package shop
func clean() {}
=== bill.go
package shop
func Bill() { clean() }
//^ error removed-name: moved it to internal/path.go:2
=== Cargo.toml
[package]
name = 'shop'
=== src/tax.rs (before)
#[derive(Clone)]
pub struct Rate { apply: u8 }
impl Rate { pub fn apply(&self) {} }
=== src/tax.rs (after)
#[derive(Clone)]
pub struct Rate { apply: u8 }
impl Rate { pub fn charge(&self) {} }
=== src/lib.rs
mod tax;
pub fn bill(rate: &tax::Rate) { rate.apply() }
//^ error removed-name: renamed it to `charge`
"#,
        );
    }

    #[test]
    fn a_definition_that_can_still_be_reached_passes() {
        check_change(
            "
=== tax.py (before)
import unittest
def rate(): ...
class Check(unittest.TestCase):
    def run(self): super().run()
=== tax.py (after)
import unittest
from rates import rate
class Check(unittest.TestCase): ...
=== rates.py (after)
def rate(): ...
=== bill.py
from tax import Check, rate
Check().run()
def other(unknown): unknown.rate()
=== go.mod
module shop
=== a.go (before)
package shop
func clean() {}
=== b.go (after)
package shop
func clean() {}
=== c.go
package shop
func C() { clean() }
",
        );
    }

    #[test]
    fn a_renamed_method_is_missed_even_where_a_subclass_overrides_it() {
        check_change(
            "
=== a.py (before)
class Query:
    def filter(self): ...
    def get(self): self.filter()
=== a.py (after)
class Query:
    def where(self): ...
    def get(self): self.filter()
#^ error removed-name: renamed it to `where`
=== b.py
from a import Query
class Recent(Query):
    def filter(self): ...
",
        );
    }

    #[test]
    fn a_mixin_may_count_on_the_classes_that_it_joins() {
        check_change(
            "
=== a.py (before)
class Base:
    def log(self): ...
class Audit(Base):
    def run(self): self.log()
class Job(Audit): ...
=== a.py (after)
class Base:
    def log(self): ...
class Audit:
    def run(self): self.log()
class Job(Audit, Base): ...
",
        );
    }

    #[test]
    fn a_method_is_missed_unless_a_built_in_base_or_an_assignment_supplies_it() {
        check_change(
            "
=== a.py (before)
class Config(dict):
    def load(self): ...
    def copy(self): ...
    def save(self): ...
=== a.py (after)
class Config(dict): ...
=== b.py (before)
class Cart:
    def total(self): ...
=== b.py (after)
class Cart: ...
Cart.total = lambda self: 0
=== use.py
from a import Config
from b import Cart
Config().load()
#^ error removed-name
Config().copy()
Cart().total()
",
        );
    }

    #[test]
    fn a_base_from_a_library_may_supply_only_what_is_public() {
        check_change(
            r#"
=== a.ts (before)
import { Base } from "library";
export class Input extends Base {
    private busy = false;
    private check() {}
    render() {}
    run() {
        this.check(this.busy);
        this.render();
    }
}
=== a.ts (after)
import { Base } from "library";
export class Input extends Base {
    run() {
        this.check(this.busy);
//^ error removed-name
//^ error removed-name
        this.render();
//^ warning removed-name: only if a base from a library
    }
}
=== go.mod
module shop
=== a.go (before)
package shop
import "io"
type Log struct{ io.Writer }
type Lines []string
func (l Log) reset() {}
func (l Log) Write(p []byte) { l.Writer.Write(p) }
func (l Lines) Last() {}
=== a.go (after)
package shop
import "io"
type Log struct{ io.Writer }
type Lines []string
=== b.go
package shop
func Use(log Log, lines Lines) {
    log.Write(nil)
    log.reset()
//^ error removed-name
    lines.Last()
//^ error removed-name
}
"#,
        );
    }

    #[test]
    fn a_rust_item_made_private_is_missed_outside_its_module() {
        check_change(
            "
=== Cargo.toml
[package]
name = 'shop'
=== src/tax.rs (before)
mod vat;
pub fn rate() {}
=== src/tax.rs (after)
mod vat;
fn rate() {}
=== src/tax/vat.rs
pub fn vat() { super::rate() }
=== src/lib.rs
mod tax;
pub fn bill() { tax::rate() }
//^ error removed-name: no longer exported
",
        );
    }

    #[test]
    fn a_renamed_method_may_have_overridden_one_of_a_library() {
        check_change(
            r#"
=== a.py (before)
import threading
class Job(threading.Thread):
    def start(self): print(1)
    def go(self): self.start()
=== a.py (after)
import threading
class Job(threading.Thread):
    def run(self): print(1)
    def go(self): self.start()
#^ warning removed-name
"#,
        );
    }
}
