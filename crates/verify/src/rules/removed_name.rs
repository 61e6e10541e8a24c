//! `removed-name`: the change removes, renames or moves a definition that other code still uses.
//!
//! The error is at each use that is left behind, and names what the change did. Only uses that
//! resolved to that very definition count: a guess must not send the agent to fix working code.

use rustc_hash::FxHashMap;
use sextant_facts::{Dialect, Expr, Flags, Kind, Language, Node, Origin, Reference, Role, ScopeId};
use sextant_index::resolve::Definition;

use super::Found;
use crate::Severity;
use crate::analysis::dangling::{Dangling, Was};
use crate::analysis::fate::{self, Fate, quote_line};
use crate::analysis::reach::spelling;
use crate::analysis::{Review, globals, python, rust};
use crate::change::{Change, Edit};

const MAX_ANCESTORS: usize = 8;

/// Methods that a Rust type may have from the standard library's traits.
const RUST_TRAIT_METHODS: &str = "clone clone_from to_owned to_string into from try_into try_from as_ref as_mut \
    borrow borrow_mut eq ne cmp partial_cmp lt le gt ge min max clamp hash fmt default drop type_id into_iter parse";

pub(super) fn check<'s>(review: &Review<'_, 's>, found: &mut Found<'s>) {
    let change = review.change;
    let mut fates = FxHashMap::default();
    for used in review.dangling() {
        let (message, help) = match used.was {
            Was::Definition(was) => {
                let fate = fates.entry(was).or_insert_with(|| fate::of(change, was));
                if !is_left_behind(change, used, was, fate) {
                    continue;
                }
                describe(change, was, fate)
            }
            Was::Module(module) => {
                let moved = change.moved_to(module.path()).map(|edit| {
                    format!("the change moved it to {}", change.shown(edit.new.file.path()))
                });
                (
                    format!("the module `{}` can no longer be reached by that name", used.name()),
                    moved,
                )
            }
            Was::Nothing | Was::Binding(..) => continue,
        };
        let severity = if used.is_optional_import() { Severity::Warning } else { Severity::Error };
        found.add(severity, used.source, used.span(), message).help = help;
    }
}

fn is_left_behind<'s>(
    change: &Change<'s>,
    used: &Dangling<'_, 's>,
    was: Definition<'s>,
    fate: &Fate<'s>,
) -> bool {
    let language = used.source.file.language();
    if !used.is_member() {
        let is_global =
            || language == Some(Language::TypeScript) && globals::is_vouched_for(change, used);
        let may_be_globbed = used.sees_glob() && !matches!(fate, Fate::Renamed(..));
        return (used.is_proven || (!may_be_globbed && left_no_trace(change, was, fate)))
            && !is_global();
    }
    let is_checked = matches!(
        used.source.file.dialect(),
        Dialect::Go | Dialect::Rust | Dialect::TypeScript | Dialect::Tsx
    );
    if used.is_probed() || (!is_checked && used.reference().role == Role::Write) {
        return false;
    }
    let Some(owner) = was.parent().filter(|owner| owner.kind() != Kind::Module) else {
        // A file that lost its last export reads as a script, whose names are anyone's guess.
        let is_emptied = |home: &Edit<'s>| {
            let facts = home.new.facts;
            home.parses() && !globals::is_module(facts) && !facts.is_commonjs
        };
        let is_imported =
            language == Some(Language::TypeScript) && used.reference().role == Role::Import;
        let is_closed = |home: &Edit<'s>| {
            language == Some(Language::Python)
                && !home.new.facts[ScopeId::FILE].is_open
                && home.new.facts.globs.is_empty()
        };
        let is_gone = (matches!(fate, Fate::Renamed(..))
            || change.edit(was.file.path()).is_some_and(is_closed))
            && left_no_trace(change, was, fate)
            && !used.is_written();
        return used.is_proven
            || (is_gone && was.facts.globs.is_empty())
            || (is_imported && change.edit(was.file.path()).is_some_and(is_emptied));
    };
    let has_twin = || {
        change.now.resolver.named(&was.qualified_name()).iter().any(|twin| {
            twin.kind() == was.kind()
                && twin.file.folder() == was.file.folder()
                && !matches!(fate, Fate::Kept { .. })
        })
    };
    if language == Some(Language::Rust)
        && (rust::may_be_wrappers(used.source, used.reference().at, used.name()) || has_twin())
    {
        return false;
    }
    if used.is_proven && matches!(language, Some(Language::Go | Language::Rust)) {
        return true;
    }
    let receiver = change.now.resolver.receiver(used.source.file, used.id);
    let Some(receiver) = receiver else { return false };
    let is_renamed = matches!(fate, Fate::Renamed(..));
    if !is_checked && may_be_mixed(change, receiver, was.name(), is_renamed) {
        return false;
    }
    let earlier = change.before.resolver.named(&receiver.qualified_name());
    let old_bases = earlier.iter().find(|old| old.file == receiver.file).map(|old| bases(*old));
    if matches!(fate, Fate::Kept { .. }) {
        // The type lost a base, unless the value is of another type now.
        let lost_a_base = old_bases.is_some_and(|old| old.len() > bases(receiver).len());
        return used.is_proven && !used.is_written() && lost_a_base;
    }
    if is_supplied_elsewhere(change, used, was, is_checked, is_renamed) {
        return false;
    }
    used.is_proven
        || (old_bases == Some(bases(receiver))
            && cannot_be_inherited(change, was, fate)
            && (receiver.name() == owner.name() || is_renamed))
}

fn bases(of: Definition<'_>) -> Vec<&str> {
    of.facts[of.symbol().bases].iter().map(|&base| spelling(of.facts, base)).collect()
}

/// Whether the class may be only part of its instances, whose other parts have the member.
fn may_be_mixed<'s>(
    change: &Change<'s>,
    class: Definition<'s>,
    name: &str,
    is_renamed: bool,
) -> bool {
    let supplies = |below: &Definition<'s>| {
        below.symbol().bases.len > 1
            || below.facts.children(below.id).any(|(_, member)| below.facts[member.name] == *name)
    };
    !is_renamed
        && (class.name().contains("Mixin")
            || change.now.resolver.subtypes(class).iter().any(supplies))
}

/// Whether a subclass, an extension or an assignment may still give the value such a member.
fn is_supplied_elsewhere<'s>(
    change: &Change<'s>,
    used: &Dangling<'_, 's>,
    was: Definition<'s>,
    is_checked: bool,
    is_renamed: bool,
) -> bool {
    let is_newcomer = change.edits.iter().any(|edit| {
        let facts = edit.new.facts;
        let is_member = |(_, symbol): (_, &sextant_facts::Symbol)| {
            matches!(symbol.kind, Kind::Method | Kind::Field) && edit.wrote(symbol.at)
        };
        let is_attached = |it: &Reference| {
            it.role == Role::Write
                && facts[it.name] == *was.name()
                && matches!(it.origin, Origin::Member(_))
                && edit.wrote(it.at)
        };
        // A type checker does not look in other types, so there only doubt makes this count.
        ((!used.is_proven || !is_checked) && facts.symbols_named(was.name()).any(is_member))
            || (!is_checked && facts.references.iter().any(is_attached))
    });
    let facts = used.source.facts;
    let is_on_self = match used.reference().origin {
        Origin::Member(Expr::Node(this)) => matches!(facts[this], Node::Instance(Expr::Symbol(_))),
        Origin::Member(Expr::Reference(base)) => {
            matches!(facts[base].origin, Origin::Bound(it) if facts[it].flags.contains(Flags::RECEIVER))
        }
        _ => false,
    };
    let survives = |below: &Definition<'s>| matches!(fate::of(change, *below), Fate::Kept { .. });
    let is_overridden = || {
        !(is_on_self && (is_checked || is_renamed))
            && change.before.resolver.overrides(was).iter().any(survives)
    };
    let is_assigned = || {
        let snapshot = change.now.snapshot;
        !is_checked
            && was.kind() == Kind::Field
            && snapshot.files_using(was.name()).into_iter().any(|file| {
                let facts = snapshot.facts(file);
                facts
                    .references
                    .iter()
                    .any(|other| other.role == Role::Write && facts[other.name] == *was.name())
            })
    };
    is_newcomer || is_overridden() || is_assigned()
}

/// For a type with bases or traits that we cannot see: whether the member was surely its own.
fn cannot_be_inherited<'s>(change: &Change<'s>, was: Definition<'s>, fate: &Fate<'s>) -> bool {
    let Some(old) = change.before.source(was.file) else { return false };
    let body = was.symbol().span.of(old.text);
    let home = change.edit(was.file.path()).map_or("", |edit| edit.new.text);
    let is_renamed = matches!(fate, Fate::Renamed(..));
    match was.file.language() {
        Some(Language::Rust) => {
            let is_inherent = was
                .parent()
                .is_some_and(|block| block.kind() != Kind::Impl || block.symbol().bases.len == 0);
            let may_forward = ["Deref", "#[derive", "#[pin", "macro_rules", "! {"]
                .iter()
                .any(|word| home.matches(word).count() > old.text.matches(word).count())
                || home.contains("Deref for");
            let owner = was.parent().map(|owner| owner.name()).unwrap_or_default();
            let has_traits = || {
                !is_renamed
                    && home.contains(&format!(" for {owner}"))
                    && is_library_method(was.name())
            };
            let is_in_macro =
                || change.edits.iter().any(|edit| edit.writes_word(&format!("fn {}", was.name())));
            is_inherent
                && !is_in_macro()
                && !may_forward
                && !has_traits()
                && !RUST_TRAIT_METHODS.split_whitespace().any(|name| name == was.name())
        }
        Some(Language::Go) => is_renamed,
        _ => {
            let overrides = body.contains("super")
                || body.contains("override")
                || was.symbol().flags.contains(Flags::ASSIGNED_MEMBER);
            let is_private = was.name().starts_with(['_', '#']) && !was.name().ends_with("__");
            let is_own = || {
                was.parent().is_some_and(|class| has_known_ancestry(change, class, was.name(), 0))
                    && left_no_trace(change, was, fate)
            };
            !overrides && was.kind() == Kind::Method && (is_renamed || is_private || is_own())
        }
    }
}

/// Whether nothing in the change could have brought the name back by a macro or by reflection.
fn left_no_trace<'s>(change: &Change<'s>, was: Definition<'s>, fate: &Fate<'s>) -> bool {
    let adds_magic = |edit: &Edit<'s>| {
        let mut written = edit
            .hunks
            .iter()
            .flat_map(|hunk| hunk.after.clone())
            .map(|index| edit.new.line(index + 1));
        written.any(|line| {
            ["__getattr__", "setattr", "globals()", "include!", "macro_rules", "paste!"]
                .iter()
                .any(|sign| line.contains(sign))
        })
    };
    matches!(fate, Fate::Renamed(..) | Fate::Removed)
        && change
            .edit(was.file.path())
            .is_some_and(|home| home.parses() && !home.new.quotes(was.name()) && !adds_magic(home))
        && !change.edits.iter().any(|edit| {
            edit.new.file.language() == was.file.language() && edit.writes_word(was.name())
        })
}

/// Whether no library, decorator or `__getattr__` can have given the class this member.
fn has_known_ancestry<'s>(
    change: &Change<'s>,
    class: Definition<'s>,
    member: &str,
    depth: usize,
) -> bool {
    let is_known = |&base: &Expr| match class.facts.without_arguments(base) {
        Expr::Reference(id) => match change.before.definition(class.file, id) {
            Some(base) => has_known_ancestry(change, base, member, depth + 1),
            None => python::builtin_lacks(class, &class.facts[id], member),
        },
        _ => false,
    };
    depth < MAX_ANCESTORS
        && class.kind() == Kind::Class
        && !class.symbol().flags.contains(Flags::DECORATED)
        && !class
            .facts
            .children(class.id)
            .any(|(_, member)| class.facts[member.name].starts_with("__getattr"))
        && class.facts[class.symbol().bases].iter().all(is_known)
}

/// Whether one of the traits that types most often implement has a method of this name.
fn is_library_method(name: &str) -> bool {
    "next count last nth map filter find any all len size_hint collect read write write_all flush seek source \
     description cause deref index add sub mul not neg extend from_iter from_str poll serialize deserialize"
        .split_whitespace()
        .any(|method| method == name)
}

fn describe<'s>(
    change: &Change<'s>,
    was: Definition<'s>,
    fate: &Fate<'s>,
) -> (String, Option<String>) {
    let (name, home) = (was.qualified_name(), change.shown(was.file.path()));
    let gone = format!("`{name}` is no longer defined in {home}");
    let place = |source: &crate::change::Source<'_>, at| {
        format!("{}:{}", change.shown(source.file.path()), source.line_of(at))
    };
    match fate {
        Fate::Kept { is_now_private: true } => {
            (format!("`{name}` is no longer exported from {home}"), None)
        }
        Fate::Kept { .. } => (
            format!("`{name}` can no longer be reached this way"),
            Some(format!("it is defined in {home}")),
        ),
        Fate::Renamed(source, symbol) => (
            gone,
            Some(format!(
                "the change renamed it to `{}`, at {}",
                &source.facts[symbol.name],
                place(source, symbol.at)
            )),
        ),
        Fate::Moved(source, symbol) => {
            (gone, Some(format!("the change moved it to {}", place(source, symbol.at))))
        }
        Fate::Removed if change.now.snapshot.file(was.file.path()).is_none() => {
            (gone, Some("the change deleted that file".into()))
        }
        Fate::Removed => {
            let old = change.before.source(was.file);
            (
                gone,
                old.map(|old| format!("the change removed {}", quote_line(old, was.symbol().at))),
            )
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::check_change;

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
}
