//! `undefined-name`: a bare name that no scope, import or built-in defines.
//!
//! ```text
//! def total(items):
//!     return summ(items)      # did you mean `sum`?
//! ```
//!
//! A star import of a library, a macro, or code that writes to `globals()` could define any name,
//! and silences the rule. Where a page's script could define it, or the file shows signs of a host
//! that supplies globals, the finding is a warning, unless the name is evidently a mistake.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use sextant_facts::{Role, ScopeKind};
use sextant_resolve::Definition;

use super::Found;
use crate::names::review::{NameReview, report};
use crate::names::{Dangling, Doubt, Was};

pub(super) fn check<'s>(review: NameReview<'_, '_, 's>, found: &mut Found<'s>) {
    let mut verdicts = FxHashMap::default();
    for used in review.dangling().iter().filter(|used| !used.is_member()) {
        if !matches!(used.was, Was::Nothing | Was::Binding(_)) {
            continue;
        }
        if is_in_class_annotation(used) {
            used.log_dropped(Doubt("its class goes on to define it"));
            continue;
        }
        let verdict = verdicts.entry((used.source.file, used.name())).or_insert_with(|| {
            used.checks.judge_undefined(used).map(|it| (it, help(review, used)))
        });
        match verdict {
            Ok((evidence, help)) => {
                let path = used.change.shown(used.source.file.path());
                let message = format!("`{}` is not defined in {path}", used.name());
                report(found, used, *evidence, message, help.clone());
            }
            Err(doubt) => used.log_dropped(*doubt),
        }
    }
}

/// An annotation in a class's body is read late, so it can name whatever the class goes on to define.
fn is_in_class_annotation(used: &Dangling<'_, '_>) -> bool {
    let facts = used.source.facts;
    let Some(scope) = used.free_scope() else { return false };
    let class = facts.scope_chain(scope).find(|&around| facts[around].kind != ScopeKind::Block);
    let class = class.filter(|&class| facts[class].kind == ScopeKind::Class);
    (used.role() == Role::Type || class != Some(scope))
        && facts
            .symbols_named(used.name())
            .any(|(_, symbol)| Some(symbol.scope) == class && symbol.kind.is_type())
}

fn help<'s>(review: NameReview<'_, '_, 's>, used: &Dangling<'_, 's>) -> Option<String> {
    if let Was::Binding(binding) = used.was
        && !is_line_kept(used, binding)
    {
        return Some(format!("the change removed or rewrote {}", review.quote_earlier(binding)));
    }
    let homes = used.exporters().into_iter().map(|it| it.file.path()).dedup();
    let import = (homes.exactly_one().ok())
        .map(|path| format!("{} defines it; is an import missing?", used.change.shown(path)));
    let similar = || used.similar_name().map(|name| format!("did you mean `{name}`?"));
    import.or_else(similar)
}

/// Whether the line that bound the name is still in the file, though out of the use's reach.
fn is_line_kept<'s>(used: &Dangling<'_, 's>, binding: Definition<'s>) -> bool {
    let (file, facts) = (used.source.file, used.source.facts);
    let line = used.change.before().line_fingerprint(binding.file, binding.line());
    let mut lines = facts.symbols_named(used.name()).map(|(_, it)| facts.lines.line_of(it.at));
    lines.any(|number| used.tree.line_fingerprint(file, number) == line)
}

#[cfg(test)]
mod tests {
    use sextant_fixture::check_change;

    #[test]
    fn a_name_that_nothing_defines_is_an_error() {
        check_change(
            "
=== main.py
import a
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
    fn a_name_that_is_put_among_the_built_ins_passes() {
        check_change(
            r#"
=== boot.py
import builtins, gettext
setattr(builtins, "tr", str)
vars(builtins).update(debug=print)
gettext.install("shop", names=["ngettext"])
=== main.py
import a
=== a.py (after)
print(tr, debug, _, ngettext)
print(pgettext)
#^ error undefined-name
"#,
        );
    }

    #[test]
    fn a_path_of_2015_and_code_in_no_build_pass() {
        check_change(
            r#"
=== Cargo.toml
[package]
name = 'shop'
=== src/lib.rs (after)
mod tax { pub fn rate() {} }
mod bill { use tax::rate; pub fn total() { rate() } }
#[cfg(any())]
fn never() { nothing() }
#[cfg(any(unix))]
fn sometimes() { absent() }
//^ error undefined-name
"#,
        );
    }
}
