//! `missing-name`: the change imports or uses a name that a project module or type does not have.
//!
//! ```text
//! from shop.tax import vat_rte    # did you mean `vat_rate`?
//! ```
//!
//! In Python, JavaScript and TypeScript a value may be of a subclass, or have been given more
//! members. There, a member is reported only if no file defines or assigns that name at all,
//! or if a class without subclasses calls it on itself.

use sextant_facts::{Dialect, Expr, Flags, Kind, Origin, Role, Span};
use sextant_index::File;
use sextant_index::resolve::{Definition, Resolution, is_test_path};

use sextant_syntax::dialect_of;

use super::Found;
use crate::analysis::dangling::{Dangling, Was};
use crate::analysis::{Review, rust};
use crate::change::{Change, Source};
use crate::diff::{is_word_character, mentions};

pub(super) fn check<'s>(review: &Review<'_, 's>, found: &mut Found<'s>) {
    let change = review.change;
    let is_new = |used: &&Dangling<'_, 's>| used.is_member() && matches!(used.was, Was::Nothing);
    for used in review.dangling().iter().filter(is_new) {
        if used.is_optional_import() || used.is_probed() || has_rival_base(used) {
            continue;
        }
        if used.source.file.dialect() == Dialect::Rust
            && rust::varies_by_build(&change.now, used.source, used.reference())
        {
            continue;
        }
        let Some(holder) = lacking_holder(change, used) else { continue };

        let issue =
            found.error(used.source, used.span(), format!("{holder} has no `{}`", used.name()));
        issue.help = used
            .similar_name(change)
            .map(|name| format!("did you mean `{name}`?"))
            .or_else(|| whereabouts(change, used));
    }
}

/// Whether the name before the dot is bound in several ways, of which we followed one.
fn has_rival_base(used: &Dangling<'_, '_>) -> bool {
    let facts = used.source.facts;
    matches!(used.reference().origin, Origin::Member(Expr::Reference(base))
        if matches!(facts[base].origin, Origin::Bound(id) if facts[id].previous.is_some() && facts[id].flags.contains(Flags::CONDITIONAL)))
}

/// How to name the module or type that the use looks in, if that surely lacks the name.
fn lacking_holder<'s>(change: &Change<'s>, used: &Dangling<'_, 's>) -> Option<String> {
    let (file, resolver) = (used.source.file, &change.now.resolver);
    if let Some(owner) = resolver.receiver(file, used.id).filter(|it| it.kind() != Kind::Module) {
        let name = if owner.name().is_empty() {
            "this type".into()
        } else {
            format!("`{}`", owner.name())
        };
        return type_lacks(change, used, owner).then_some(name);
    }
    let base = match used.reference().origin {
        Origin::Member(Expr::Module(import)) => resolver.import(file, import),
        Origin::Member(Expr::Reference(base)) => resolver.reference(file, base),
        _ => return None,
    };
    match base {
        Resolution::Module(module) if module_lacks(change, used, module.path()) => {
            Some(if module.path().is_empty() {
                "the root package".into()
            } else {
                change.shown(module.path())
            })
        }
        Resolution::Found(holder)
            if file.dialect() == Dialect::Rust
                && is_only_holder(change, holder)
                && !is_in_namesake(change, used, holder.name()) =>
        {
            Some(format!("`{}`", holder.name()))
        }
        _ => None,
    }
}

/// Whether a Rust module or enumeration is the same in every build, and alone under its name.
fn is_only_holder<'s>(change: &Change<'s>, holder: Definition<'s>) -> bool {
    let header = Span::new(holder.symbol().span.start, holder.symbol().at);
    matches!(holder.kind(), Kind::Module | Kind::Enum)
        && !holder.symbol().flags.contains(Flags::CONDITIONAL)
        && holder
            .facts
            .symbols_named(holder.name())
            .filter(|(_, it)| it.scope == holder.symbol().scope && it.kind != Kind::Impl)
            .count()
            == 1
        && change.now.source(holder.file).is_some_and(|home| !header.of(home.text).contains("path"))
}

/// Whether other builds have another definition in this one's place.
fn has_twin<'s>(change: &Change<'s>, it: Definition<'s>) -> bool {
    let is_twin = |other: &Definition<'s>| {
        *other != it
            && other.kind() == it.kind()
            && other.file.folder() == it.file.folder()
            && (other.file == it.file || it.file.dialect() == Dialect::Go)
            && !other.symbol().flags.contains(Flags::LOCAL)
    };
    change.now.resolver.named(it.name()).iter().any(is_twin)
}

fn module_lacks<'s>(change: &Change<'s>, used: &Dangling<'_, 's>, path: &str) -> bool {
    let (file, role) = (used.source.file, used.reference().role);
    match file.dialect() {
        Dialect::Go => true,
        // A procedural macro is exported under the name in its attribute.
        Dialect::Rust => {
            let text =
                change.now.snapshot.file(path).and_then(|home| change.now.snapshot.text(home));
            let is_macro = |it: &Definition<'s>| it.kind() == Kind::Macro;
            !text.is_some_and(|text| {
                text.contains("proc_macro_derive") && mentions(text, used.name())
            }) && !change.now.resolver.named(used.name()).iter().any(is_macro)
        }
        _ if role == Role::Write => false,
        // Reading an absent property is how JavaScript asks whether it is there.
        Dialect::JavaScript if role == Role::Read => false,
        Dialect::Python | Dialect::PythonStub => {
            // A stub leaves names out, and a package among the tests may be named after a library.
            let is_stand_in =
                path.ends_with(".pyi") || (is_test_path(path) && !is_test_path(file.path()));
            let has_namesake =
                || role != Role::Import && is_in_namesake(change, used, module_name(path));
            !is_stand_in && !has_namesake() && !is_assigned_anywhere(change, used)
        }
        // The types of built JavaScript are declared apart from it.
        dialect if dialect != Dialect::JavaScript && dialect_of(path) == Dialect::JavaScript => {
            false
        }
        _ => !is_assigned_anywhere(change, used),
    }
}

/// Whether another module of the same name has it, which we may have taken this one for.
fn is_in_namesake<'s>(change: &Change<'s>, used: &Dangling<'_, 's>, module: &str) -> bool {
    let homes = change.now.snapshot.files_defining(used.name());
    let is_top_level = |home: &File| {
        change
            .now
            .snapshot
            .facts(home)
            .symbols_named(used.name())
            .any(|(_, it)| it.parent.is_none())
    };
    // Rust falls back on the primitive type of that name.
    module == "str"
        || homes.into_iter().any(|home| module_name(home.path()) == module && is_top_level(home))
}

/// The name by which the Python or Rust file at `path` is imported.
fn module_name(path: &str) -> &str {
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    let stem = stem.trim_end_matches("/__init__").trim_end_matches("/mod");
    stem.rsplit('/').next().unwrap_or(stem)
}

fn type_lacks<'s>(change: &Change<'s>, used: &Dangling<'_, 's>, owner: Definition<'s>) -> bool {
    let role = used.reference().role;
    match used.source.file.dialect() {
        // The keys of a literal may be those of a map.
        Dialect::Go => {
            (role != Role::Write || owner.kind() == Kind::Struct) && !has_twin(change, owner)
        }
        // An inferred receiver may be wrong, so there the name must also look like a slip.
        Dialect::Rust => {
            let (source, at) = (used.source, used.reference().at);
            let is_slip = || {
                !rust::may_be_wrappers(source, at, used.name())
                    && used.similar_name(change).is_some()
                    && is_unheard_of(change, used)
            };
            let is_added_through_alias = || {
                let named = change.now.resolver.named(used.name());
                named.iter().filter_map(|it| it.parent()).any(|block| {
                    block.kind() == Kind::Impl
                        && source.line_at(at).contains(&format!("{}::", block.name()))
                })
            };
            matches!(owner.kind(), Kind::Struct | Kind::Enum)
                && !is_added_through_alias()
                && !owner.symbol().flags.contains(Flags::CONDITIONAL)
                && !has_twin(change, owner)
                && (rust::has_plain_receiver(source, at) || is_slip())
        }
        // An interface or alias may be narrowed, or merged with another, in ways that we don't follow.
        Dialect::TypeScript | Dialect::Tsx if owner.file.dialect() != Dialect::JavaScript => {
            (role == Role::Call
                || (role == Role::Read && matches!(owner.kind(), Kind::Class | Kind::Enum)))
                && (is_unheard_of(change, used) || is_call_on_lone_class(change, used, owner))
        }
        dialect => {
            (role == Role::Call || (role == Role::Read && dialect == Dialect::Python))
                && is_plain_class(change, owner)
                && ((is_new_everywhere(change, used) && is_unheard_of(change, used))
                    || is_call_on_lone_class(change, used, owner))
        }
    }
}

/// Whether the other files that use the name, if any, all began to with this change.
fn is_new_everywhere<'s>(change: &Change<'s>, used: &Dangling<'_, 's>) -> bool {
    change.now.snapshot.files_using(used.name()).into_iter().all(|file| {
        let old = change.edit(file.path()).and_then(|edit| edit.old);
        file == used.source.file || old.is_some_and(|old| !mentions(old.text, used.name()))
    })
}

/// Whether a class that is instantiated, and that nothing extends, calls the name on itself.
/// What other classes have cannot help it then.
fn is_call_on_lone_class<'s>(
    change: &Change<'s>,
    used: &Dangling<'_, 's>,
    class: Definition<'s>,
) -> bool {
    let (source, at) = (used.source, used.reference().at);
    let lead = Span::new(0, at).of(source.text);
    let receiver = lead
        .strip_suffix('.')
        .and_then(|lead| lead.rsplit(|c| c != '.' && !is_word_character(c)).next());
    // TypeScript merges an interface with the class of its name.
    let is_merged =
        || change.now.resolver.named(class.name()).iter().any(|it| it.kind() == Kind::Interface);
    let is_in_own_method = || {
        source
            .functions_around(at)
            .min_by_key(|it| it.span.len())
            .is_some_and(|it| it.parent == Some(class.id))
    };
    used.reference().role == Role::Call
        && matches!(receiver, Some("self" | "this"))
        && class.kind() == Kind::Class
        && class.file == source.file
        && !used.name().starts_with("__")
        && !source.quotes(used.name())
        && is_in_own_method()
        && !is_merged()
        && change.now.resolver.subtypes(class).is_empty()
        && change.now.resolver.uses(class).iter().any(|it| it.role() == Role::Call)
        && !is_assigned_anywhere(change, used)
}

/// Whether the class's own text says all that its instances have: it is no mere bag of attributes,
/// descriptor, protocol or stub, and no class mixes it with others.
fn is_plain_class<'s>(change: &Change<'s>, class: Definition<'s>) -> bool {
    let facts = class.facts;
    let members = || facts.children(class.id).map(|(_, member)| member);
    let header = |source: Source<'s>| {
        Span::new(class.symbol().at, class.symbol().header_end).of(source.text)
    };
    let is_partial =
        |header: &str| ["Protocol", "Mixin", "Base"].iter().any(|word| header.contains(word));
    class.kind() == Kind::Class
        && class.file.dialect() != Dialect::PythonStub
        && !class.symbol().flags.intersects(Flags::LOCAL | Flags::CONDITIONAL)
        && members().any(|member| member.kind == Kind::Method)
        && !members().any(|member| &facts[member.name] == "__get__")
        && !change.now.source(class.file).map(header).is_none_or(is_partial)
        && change.now.resolver.subtypes(class).iter().all(|below| {
            below.symbol().bases.len == 1 && !below.symbol().flags.contains(Flags::DECORATED)
        })
        && (class.symbol().bases.len > 0
            || members().any(|member| matches!(&facts[member.name], "__init__" | "constructor"))
            || change.now.resolver.subtypes(class).is_empty())
}

fn is_unheard_of<'s>(change: &Change<'s>, used: &Dangling<'_, 's>) -> bool {
    let (name, language) = (used.name(), used.source.file.language());
    let homes = change.now.snapshot.files_defining(name);
    !name.starts_with("__")
        && !homes.iter().any(|file| file.language() == language && has_member(change, file, name))
        && !is_assigned_anywhere(change, used)
}

fn has_member(change: &Change<'_>, file: &File, name: &str) -> bool {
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

    #[test]
    fn a_type_whose_members_are_out_of_sight_passes() {
        check_change(
            r#"
=== a.py (after)
class Style: ...
class LogMixin:
    def check(self): self.assertTrue(1)
style = Style()
setattr(style, "ERROR", print)
def fail(): style.ERROR()
=== worker.js
export const busy = 1;
=== a.js (after)
import Worker from "./worker.js?worker";
=== Cargo.toml
[package]
name = 'shop'
=== src/lib.rs (after)
pub struct Entry;
pub unsafe fn back(entry: *const Entry) { entry.sub(1); Box::<Entry>::from_raw(entry.cast_mut()); }
"#,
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
    fn a_path_that_differs_between_builds_passes() {
        check_change(
            r#"
=== Cargo.toml
[package]
name = 'shop'
edition = '2021'
=== src/lib.rs
#[cfg(docsrs)]
pub mod doc;
#[cfg(docsrs)]
pub(crate) use self::doc::os;
#[cfg(not(docsrs))]
pub(crate) use std::os;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod backend;
mod pipe;
=== src/doc.rs
pub mod os { pub mod windows {} }
=== src/unix.rs
pub mod param {}
=== src/windows.rs
pub mod param { pub fn init() {} }
=== src/pipe.rs (before)
=== src/pipe.rs (after)
pub use crate::os::windows::ffi::OsStrExt;
use crate::backend;
pub fn start() { backend::param::init() }
pub use crate::absent;
//^ error missing-name
"#,
        );
    }
}
