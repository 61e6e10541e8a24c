//! `missing-name`: the change imports or uses a name that a project module or type does not have.
//!
//! ```text
//! from shop.tax import vat_rte    # did you mean `vat_rate`?
//! ```
//!
//! In Python, JavaScript and TypeScript a value may be of a subclass, or have been given more
//! members. There, a member is reported only if no file defines or assigns that name at all.

use sextant_facts::{Dialect, Expr, Kind, Language, Origin, Role};
use sextant_index::resolve::{Definition, Resolution};

use super::Found;
use crate::analysis::Review;
use crate::analysis::dangling::{Dangling, Was};
use crate::change::Change;
use crate::diff::near_miss;

pub(super) fn check<'s>(review: &Review<'_, 's>, found: &mut Found<'s>) {
    let change = review.change;
    for used in
        review.dangling().iter().filter(|used| used.is_member() && matches!(used.was, Was::Nothing))
    {
        if used.is_optional_import() || used.is_probed() {
            continue;
        }
        let holder = match change.now.resolver.receiver(used.source.file, used.id) {
            Some(owner) if owner.kind() != Kind::Module && type_lacks(change, used, owner) => {
                format!("`{}`", owner.name())
            }
            Some(owner) if owner.kind() != Kind::Module => continue,
            _ => match module_of(change, used) {
                Some(module) if module_lacks(change, used) => module,
                _ => continue,
            },
        };
        let similar =
            near_miss(used.name(), change.now.resolver.names_near(used.source.file, used.id));
        let issue =
            found.error(used.source, used.span(), format!("{holder} has no `{}`", used.name()));
        issue.help = similar
            .map(|name| format!("did you mean `{name}`?"))
            .or_else(|| whereabouts(change, used));
    }
}

/// How to name the module that the use looks in; none if it looks in something else.
fn module_of<'s>(change: &Change<'s>, used: &Dangling<'_, 's>) -> Option<String> {
    let (file, resolver) = (used.source.file, &change.now.resolver);
    let base = match used.reference().origin {
        Origin::Member(Expr::Module(import)) => resolver.import(file, import),
        Origin::Member(Expr::Reference(base)) => resolver.reference(file, base),
        _ => return None,
    };
    match base {
        Resolution::Module(module) if module.path().is_empty() => Some("the root package".into()),
        Resolution::Module(module) => Some(change.shown(module.path())),
        Resolution::Found(module)
            if module.kind() == Kind::Module || used.reference().role == Role::Import =>
        {
            Some(format!("`{}`", module.name()))
        }
        _ => None,
    }
}

fn module_lacks<'s>(change: &Change<'s>, used: &Dangling<'_, 's>) -> bool {
    let role = used.reference().role;
    match used.source.file.dialect() {
        Dialect::Go | Dialect::Rust => true,
        _ if role == Role::Write => false,
        // Reading an absent property is how JavaScript asks whether it is there.
        Dialect::JavaScript if role == Role::Read => false,
        _ => !is_assigned_anywhere(change, used),
    }
}

fn type_lacks<'s>(change: &Change<'s>, used: &Dangling<'_, 's>, owner: Definition<'s>) -> bool {
    let role = used.reference().role;
    let snapshot = change.now.snapshot;
    let language = used.source.file.language();
    match language {
        // The keys of a literal may be those of a map.
        Some(Language::Go) => role != Role::Write || owner.kind() == Kind::Struct,
        Some(Language::Rust) => true,
        _ => {
            let is_checked =
                matches!(used.source.file.dialect(), Dialect::TypeScript | Dialect::Tsx);
            let is_known_elsewhere = || {
                snapshot.files_defining(used.name()).iter().any(|file| {
                    file.language() == language && has_member(change, file, used.name())
                }) || is_assigned_anywhere(change, used)
            };
            let may_be_mixed_in = || {
                owner.name().contains("Mixin")
                    || owner.name().contains("Base")
                    || change.now.resolver.uses(owner).iter().any(|other| {
                        other.role() != Role::Call
                            && (other.role() == Role::Inherit
                                || language == Some(Language::TypeScript)
                                    && other.role() == Role::Read)
                    })
            };
            let is_abstract = owner.kind() != Kind::Class && owner.kind() != Kind::Enum;
            (role == Role::Call
                || (role == Role::Read && (is_checked || language == Some(Language::Python))))
                && !used.name().starts_with("__")
                && !is_known_elsewhere()
                && if is_checked {
                    !is_abstract || role == Role::Call
                } else {
                    !is_abstract && !may_be_mixed_in()
                }
        }
    }
}

fn has_member(change: &Change<'_>, file: &sextant_index::File, name: &str) -> bool {
    change.now.snapshot.facts(file).symbols_named(name).any(|(_, symbol)| symbol.parent.is_some())
}

fn is_assigned_anywhere<'s>(change: &Change<'s>, used: &Dangling<'_, 's>) -> bool {
    let snapshot = change.now.snapshot;
    snapshot.files_using(used.name()).into_iter().any(|file| {
        let facts = snapshot.facts(file);
        let name = facts.names.find(used.name());
        facts.references.iter().any(|other| {
            Some(other.name) == name
                && other.role == Role::Write
                && matches!(other.origin, Origin::Member(_))
        })
    })
}

fn whereabouts<'s>(change: &Change<'s>, used: &Dangling<'_, 's>) -> Option<String> {
    let mut namesakes = change.now.resolver.named(used.name()).into_iter();
    let best =
        namesakes.find(|definition| definition.file.language() == used.source.file.language())?;
    Some(format!(
        "`{}` is defined at {}:{}",
        best.qualified_name(),
        change.shown(best.file.path()),
        best.line()
    ))
}

#[cfg(test)]
mod tests {
    use crate::testing::check_change;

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
}
