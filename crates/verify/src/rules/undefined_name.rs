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
use sextant_facts::{Dialect, Expr, Flags, Kind, Language, Origin, Role, ScopeId, ScopeKind};

use super::Found;
use crate::Severity;
use crate::analysis::dangling::{Dangling, Was};
use crate::analysis::fate::quote_line;
use crate::analysis::{Review, globals};
use crate::change::Change;
use crate::diff::near_miss;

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
        Language::TypeScript => script_severity(change, used),
        Language::Python if is_injected(change, used) => None,
        _ => Some(Severity::Error),
    }
}

fn script_severity<'s>(change: &Change<'s>, used: &Dangling<'_, 's>) -> Option<Severity> {
    let (name, role, source) = (used.name(), used.reference().role, used.source);
    if globals::is_vouched_for(change, source, name)
        || globals::is_installed(change.now.snapshot, source.file, name)
    {
        return None;
    }
    let was_bound = matches!(used.was, Was::Binding(..));
    let is_type = matches!(role, Role::Type | Role::Qualifier | Role::Inherit);
    let is_ours = || was_bound || exporter(change, used).is_some();
    if is_type && source.file.dialect() != Dialect::JavaScript {
        // A type whose import was dropped may be the platform's own, if it is spelled like one.
        let is_doubtful = match used.was {
            Was::Binding(old, at) => {
                role == Role::Qualifier
                    && !old.line_at(at).contains("\".")
                    && !old.line_at(at).contains("'.")
            }
            _ => role == Role::Qualifier || globals::resembles_platform_type(name),
        };
        return if !is_doubtful {
            Some(Severity::Error)
        } else {
            is_ours().then_some(Severity::Warning)
        };
    }
    // A page may load any library before a script, and libraries go by one word or a capital.
    let is_page_script =
        source.file.dialect() == Dialect::JavaScript && !globals::is_module(source.facts);
    let reads_like_ours = name.starts_with(char::is_lowercase)
        && name.contains(|c: char| c.is_uppercase() || c == '_');
    let is_slip = || {
        used.edit.is_some_and(|edit| edit.old.is_some())
            && (reads_like_ours || similar_name(change, used).is_some())
    };
    Some(if !is_page_script || was_bound || is_slip() {
        Severity::Error
    } else {
        Severity::Warning
    })
}

/// Whether the project puts the name among Python's built-ins, or other files already count on it.
fn is_injected<'s>(change: &Change<'s>, used: &Dangling<'_, 's>) -> bool {
    let (name, snapshot) = (used.name(), change.now.snapshot);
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
            write.role == Role::Write && facts[write.name] == *name && matches!(write.origin, Origin::Member(Expr::Reference(base)) if &facts[facts[base].name] == "builtins")
        })
    })
}

/// The scope of a generic method's type parameters can see its class's names.
fn is_in_class_annotation(used: &Dangling<'_, '_>) -> bool {
    let facts = used.source.facts;
    let Origin::Free(scope) = used.reference().origin else { return false };
    let class = facts[scope].parent.filter(|&parent| facts[parent].kind == ScopeKind::Class);
    let is_generic = || {
        facts
            .symbols
            .iter()
            .any(|symbol| symbol.scope == scope && symbol.kind == Kind::TypeParameter)
    };
    class.is_some_and(|class| {
        facts.symbols_named(used.name()).any(|(_, symbol)| symbol.scope == class) && is_generic()
    })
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
    elsewhere.or_else(|| similar_name(change, used).map(|name| format!("did you mean `{name}`?")))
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

fn similar_name<'s>(change: &Change<'s>, used: &Dangling<'_, 's>) -> Option<String> {
    near_miss(used.name(), change.now.resolver.names_near(used.source.file, used.id))
        .map(str::to_owned)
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
=== ring.ts
export class Ring {}
=== a.ts (after)
export const ring = new Ring();
//^ error undefined-name: ring.ts defines it
export let cart: Trolley;
//^ error undefined-name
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
}
