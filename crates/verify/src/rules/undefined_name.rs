//! `undefined-name`: a bare name that no scope, import or built-in defines.
//!
//! ```text
//! def total(items):
//!     return summ(items)      # did you mean `sum`?
//! ```
//!
//! A star import of a library, a macro, or code that writes to `globals()` could define any name,
//! and silences the rule. In JavaScript and TypeScript, so does any sign that the name is a global.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use sextant_facts::{
    Dialect, Expr, Flags, Kind, Language, MarkKind, Origin, Role, ScopeId, ScopeKind, Symbol,
};
use sextant_index::File;

use super::Found;
use crate::Severity;
use crate::analysis::dangling::Dangling;
use crate::analysis::earlier::{Was, base_name};
use crate::analysis::fate::quote_line;
use crate::analysis::{Review, globals, python};
use crate::change::Change;
use crate::diff::mentions;

pub(super) fn check<'s>(review: &Review<'_, 's>, found: &mut Found<'s>) {
    let change = review.change;
    let mut verdicts = FxHashMap::default();
    for used in review.dangling().iter().filter(|used| !used.is_member()) {
        if !matches!(used.was, Was::Nothing | Was::Binding(..)) || is_in_class_annotation(used) {
            continue;
        }
        let verdict = verdicts.entry((used.source.file, used.name())).or_insert_with(|| {
            let severity = severity(change, used)?;
            Some((severity, help(change, used)))
        });
        if let Some((severity, help)) = verdict {
            let message = format!(
                "`{}` is not defined in {}",
                used.name(),
                change.shown(used.source.file.path())
            );
            found.add(*severity, used.source, used.span(), message).help.clone_from(help);
        }
    }
}

fn severity<'s>(change: &Change<'s>, used: &Dangling<'_, 's>) -> Option<Severity> {
    match used.source.file.language()? {
        Language::Rust if !used.is_proven => {
            lost_its_use_declaration(used).then_some(Severity::Error)
        }
        _ if !used.is_proven => None,
        Language::Rust if may_be_tool_crate(used) => None,
        Language::TypeScript => script_severity(change, used),
        Language::Python if is_injected(change, used) || is_for_python_2(used) => None,
        _ => Some(Severity::Error),
    }
}

/// A macro nearby could define any name, but not one that a `use` supplied until now.
fn lost_its_use_declaration(used: &Dangling<'_, '_>) -> bool {
    let (Was::Binding(old, at), Some(edit)) = (used.was, used.edit) else { return false };
    let is_path = |symbol: &Symbol| match symbol.value {
        Expr::Reference(id) => matches!(old.facts[id].origin, Origin::Member(_)),
        _ => false,
    };
    let was_imported = old.facts.symbols.iter().any(|it| {
        it.at == at && it.kind == Kind::Import && is_path(it) && !old.line_at(at).contains("self")
    });
    was_imported
        && !used.sees_glob()
        && !matches!(used.reference().role, Role::Macro | Role::Decorator)
        && !edit.writes_word(used.name())
}

/// Under a `cfg`, a tool such as a verifier may supply a crate that no manifest lists.
fn may_be_tool_crate(used: &Dangling<'_, '_>) -> bool {
    matches!((used.was, used.reference().role), (Was::Nothing, Role::Qualifier))
        && used.source.facts.marked(MarkKind::ConditionalCode).any(|span| {
            span.contains(used.reference().at)
                && mentions(used.source.line_at(span.start), used.name())
        })
}

fn script_severity<'s>(change: &Change<'s>, used: &Dangling<'_, 's>) -> Option<Severity> {
    let (name, role, source) = (used.name(), used.reference().role, used.source);
    if globals::is_vouched_for(change, used) {
        return None;
    }
    let was_bound = matches!(used.was, Was::Binding(..));
    let is_type = matches!(role, Role::Type | Role::Qualifier | Role::Inherit);
    if is_type && source.file.dialect() != Dialect::JavaScript {
        // No list has every type that the platform and packages declare, so an error needs a sign
        // that the name is the project's.
        let is_ours = || {
            exporter(change, used).is_some()
                || used.similar_name(change).is_some_and(|it| it.starts_with(char::is_uppercase))
        };
        return match used.was {
            Was::Binding(old, at) if role == Role::Qualifier => {
                let is_relative = old.line_at(at).contains("\".") || old.line_at(at).contains("'.");
                is_relative.then_some(Severity::Error)
            }
            Was::Binding(..) => Some(Severity::Error),
            _ if role == Role::Qualifier => None,
            _ if globals::resembles_platform_type(name) => {
                exporter(change, used).map(|_| Severity::Warning)
            }
            _ => Some(if is_ours() { Severity::Error } else { Severity::Warning }),
        };
    }
    // A page may load any library before a script, and libraries go by one word or a capital.
    let is_page_script =
        source.file.dialect() == Dialect::JavaScript && !globals::is_module(source.facts);
    let reads_like_ours = name.starts_with(char::is_lowercase)
        && name.contains(|c: char| c.is_uppercase() || c == '_');
    let is_slip = || {
        used.edit.is_some_and(|edit| edit.old.is_some())
            && (reads_like_ours || used.similar_name(change).is_some())
    };
    // A runtime offers its own interface as one capitalised object, such as `Deno`.
    let may_be_host = || {
        let has_user = |file: &&File| {
            *file != source.file
                && change.now.snapshot.facts(file).symbols_named(name).next().is_some()
        };
        source.file.dialect() == Dialect::JavaScript
            && name.starts_with(char::is_uppercase)
            && name.contains(char::is_lowercase)
            && source.text[used.span().end as usize..].starts_with('.')
            && used.edit.is_some_and(|edit| edit.old.is_none())
            && used.similar_name(change).is_none()
            && !change.now.snapshot.files_defining(name).iter().any(has_user)
            && !change.now.snapshot.files_using(name).iter().any(has_user)
    };
    Some(if (!is_page_script && !may_be_host()) || was_bound || is_slip() {
        Severity::Error
    } else {
        Severity::Warning
    })
}

/// Whether the project puts the name among Python's built-ins, or other files already count on it.
fn is_injected<'s>(change: &Change<'s>, used: &Dangling<'_, 's>) -> bool {
    let (name, snapshot) = (used.name(), change.now.snapshot);
    // Sphinx gives this to its settings file.
    if name == "tags" && used.source.file.name() == "conf.py" {
        return true;
    }
    if name == "_"
        && matches!(used.was, Was::Nothing)
        && snapshot
            .files_using("gettext")
            .iter()
            .any(|file| snapshot.facts(file).names.find("install").is_some())
    {
        return true;
    }
    let users = snapshot.files_using("builtins").into_iter();
    users.filter(|file| file.language() == Some(Language::Python)).any(|file| {
        let facts = snapshot.facts(file);
        facts.references.iter().any(|write| {
            write.role == Role::Write
                && facts[write.name] == *name
                && base_name(facts, write).is_some_and(|base| &facts[base] == "builtins")
        })
    })
}

/// Whether the name is a built-in of Python 2, in a file that provides for several versions.
fn is_for_python_2(used: &Dangling<'_, '_>) -> bool {
    let signs = ["version_info", "PY2", "PY3", "except ImportError"];
    matches!(used.was, Was::Nothing)
        && python::is_former_builtin(used.name())
        && signs.iter().any(|sign| mentions(used.source.text, sign))
}

/// A Python annotation is read late, so it can name whatever its class goes on to define.
fn is_in_class_annotation(used: &Dangling<'_, '_>) -> bool {
    let facts = used.source.facts;
    let Origin::Free(scope) = used.reference().origin else { return false };
    let class = facts.scope_chain(scope).find(|&around| facts[around].kind != ScopeKind::Block);
    let class = class.filter(|&class| facts[class].kind == ScopeKind::Class);
    (used.reference().role == Role::Type || class != Some(scope))
        && facts
            .symbols_named(used.name())
            .any(|(_, symbol)| Some(symbol.scope) == class && symbol.kind.is_type())
}

fn help<'s>(change: &Change<'s>, used: &Dangling<'_, 's>) -> Option<String> {
    if let Was::Binding(old, at) = used.was {
        let is_kept = used.source.text.contains(old.line_at(at));
        if !is_kept {
            return Some(format!("the change removed or rewrote {}", quote_line(old, at)));
        }
    }
    let elsewhere = exporter(change, used)
        .map(|path| format!("{} defines it; is an import missing?", change.shown(path)));
    elsewhere.or_else(|| used.similar_name(change).map(|name| format!("did you mean `{name}`?")))
}

/// The one other file that exports the name.
fn exporter<'s>(change: &Change<'s>, used: &Dangling<'_, 's>) -> Option<&'s str> {
    let definitions = change.now.resolver.named(used.name()).into_iter().filter(|definition| {
        let symbol = definition.symbol();
        definition.file != used.source.file
            && definition.file.language() == used.source.file.language()
            && symbol.scope == ScopeId::FILE
            && symbol.flags.contains(Flags::EXPORTED)
    });
    definitions.map(|definition| definition.file.path()).dedup().exactly_one().ok()
}

#[cfg(test)]
mod tests {
    use crate::testing::check_change;

    #[test]
    fn a_name_that_nothing_defines_is_an_error() {
        check_change(
            "
=== a.py (before)
import json
json.dumps(1)
=== a.py (after)
json.dumps(1)
#^ error undefined-name: removed or rewrote `import json`
def total(items): return len(itmes)
#^ error undefined-name: did you mean `items`?
class Proxy:
    def __getattr__(self, name): return target
#^ error undefined-name
=== ring.ts
export class Ring {}
=== a.ts (after)
export const ring = new Ring();
//^ error undefined-name: ring.ts defines it
export let other: Rinng;
//^ warning undefined-name
=== go.mod
module shop
=== a.go (after)
package shop
func A() { println(strings.ToUpper(\"a\")) }
//^ error undefined-name
=== Cargo.toml
[package]
name = 'shop'
=== src/lib.rs (after)
pub fn a() -> Option<u8> { Some(count) }
//^ error undefined-name
",
        );
    }

    #[test]
    fn a_name_that_may_exist_passes() {
        check_change(
            "
=== a.py (after)
from numpy import *
zeros(3)
=== b.py (after)
import sys
try: text = unicode
except NameError: text = str
if sys.version_info < (3,): long(1)
print(__file__, injected)  # noqa: F821
=== c.py (before)
old(1)
=== c.py (after)
old(1)
old(2)
=== env.d.ts
declare const BUILD: string;
=== setup.ts
export {};
globalThis.helper = 1;
=== a.ts (after)
/* global extra */
export const all: Partial<RequestInit>[] = [BUILD, helper, extra, process, document, describe];
if (typeof optional !== 'undefined') optional();
",
        );
    }

    #[test]
    fn go_code_that_is_generated_and_ignored_still_counts() {
        check_change(
            "
=== .gitignore
*_gen.go
=== go.mod
module shop
=== wire_gen.go
package shop
func inject() {}
=== a.go (after)
package shop
func A() { inject() }
",
        );
    }

    #[test]
    fn a_new_script_may_use_the_object_of_an_unknown_runtime() {
        check_change(
            "
=== ring.js
export class Ring {}
=== a.js (after)
export const read = () => Javy.IO.readSync(0);
//^ warning undefined-name
export const ring = Ring.of(1);
//^ error undefined-name
",
        );
    }

    #[test]
    fn a_built_in_of_python_2_passes_where_versions_are_told_apart() {
        check_change(
            "
=== compat.py (after)
import sys
PY3 = sys.version_info[0] == 3
ask = input if PY3 else raw_input
=== a.py (after)
text = unicode(1)
#^ error undefined-name
",
        );
    }
}
