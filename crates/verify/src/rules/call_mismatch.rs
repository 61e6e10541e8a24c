//! `call-mismatch`: a call that cannot fit its function's parameters, by their number or names.
//!
//! ```text
//! def fee(weight, zone): ...
//! fee(10)                     # `zone` is missing
//! ```
//!
//! Types are not checked. Plain JavaScript allows any call, and a decorator may change a
//! signature, so neither is checked at all.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sextant_facts::{
    Call, CallId, Dialect, Expr, Facts, Flags, Kind, Language, MarkKind, Node, Reference, Span,
    Symbol,
};
use sextant_index::File;
use sextant_index::resolve::Definition;

use super::Found;
use crate::analysis::fate::quote;
use crate::analysis::reach::Site;
use crate::analysis::{Review, use_span};
use crate::change::{Change, View};
use crate::report::counted;

/// How far below a Rust call a `cfg` may still be on one of its arguments.
const MAX_ARGUMENT_BYTES: u32 = 1000;

struct Mismatch<'s> {
    function: Definition<'s>,
    complaint: String,
}

pub(super) fn check<'s>(review: &Review<'_, 's>, found: &mut Found<'s>) {
    let change = review.change;
    let mismatches: Vec<_> =
        review.reach().sites.par_iter().flat_map_iter(|site| in_site(change, site)).collect();
    for (file, span, Mismatch { function, complaint }) in mismatches {
        let (Some(source), Some(home)) =
            (change.now.source(file), change.now.source(function.file))
        else {
            continue;
        };
        let symbol = function.symbol();
        let header = Span::new(symbol.at, symbol.header_end);
        let is_changed = change
            .edit(function.file.path())
            .is_some_and(|edit| edit.old.is_some() && edit.touches(header));
        let issue = found.error(
            source,
            span,
            format!("the call of `{}` {complaint}", function.qualified_name()),
        );
        let lead = if is_changed { "the change made it" } else { "it is" };
        issue.help = Some(format!(
            "{lead} {}, at {}:{}",
            quote(home, header),
            change.shown(function.file.path()),
            function.line()
        ));
    }
}

fn in_site<'s>(change: &Change<'s>, site: &Site<'_, 's>) -> Vec<(&'s File, Span, Mismatch<'s>)> {
    if !checks_calls(site.file) {
        return Vec::new();
    }
    let old = site.edit.and_then(|edit| edit.old);
    let old_shapes = old
        .iter()
        .flat_map(|old| calls(old.facts).map(|(id, name)| shape(old.facts, id, name)))
        .counts();
    let new_shapes = if old.is_some() {
        calls(site.facts).map(|(id, name)| shape(site.facts, id, name)).counts()
    } else {
        Default::default()
    };
    // A new import can give an untouched call another function.
    let rebound: FxHashSet<_> = site
        .facts
        .symbols
        .iter()
        .filter(|s| site.edit.is_some_and(|edit| edit.wrote(s.at)))
        .map(|s| s.name)
        .collect();
    let check = |(id, name): (CallId, &'s Reference)| {
        let is_edited = site.edit.is_some_and(|edit| {
            let shape = shape(site.facts, id, name);
            edit.wrote(name.at)
                || rebound.contains(&name.name)
                || (old_shapes.get(&shape) < new_shapes.get(&shape)
                    && old.is_some_and(|old| !old.facts.has_syntax_errors))
        });
        if !is_edited && !site.affected.contains(&name.name) {
            return None;
        }
        let now = mismatch(&change.now, site.file, id, name)?;
        let was_wrong = |file, id, name| {
            mismatch(&change.before, file, id, name)
                .is_some_and(|before| before.complaint == now.complaint)
        };
        let is_old = match (site.edit, old) {
            (None, _) => {
                change
                    .edit(now.function.file.path())
                    .is_none_or(|home| home.old.is_some_and(|old| old.facts.has_syntax_errors))
                    || was_wrong(site.file, id, name)
            }
            (_, Some(old)) => calls(old.facts).any(|(id, other)| {
                old.facts[other.name] == site.facts[name.name] && was_wrong(old.file, id, other)
            }),
            (_, None) => false,
        };
        (!is_old).then(|| (site.file, use_span(site.facts, name), now))
    };
    calls(site.facts).filter_map(check).collect()
}

fn checks_calls(file: &File) -> bool {
    !matches!(file.dialect(), Dialect::JavaScript | Dialect::Vue | Dialect::Svelte)
}

/// Each call of something that has a name, with that name.
fn calls(facts: &Facts) -> impl Iterator<Item = (CallId, &Reference)> {
    facts.calls.iter().enumerate().filter_map(|(index, call)| {
        let callee = match call.callee {
            Expr::Node(node) if let Node::Apply(generic, _) = facts[node] => generic,
            callee => callee,
        };
        let Expr::Reference(name) = callee else { return None };
        Some((CallId::new(index), &facts[name]))
    })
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

fn mismatch<'s>(
    view: &View<'s>,
    file: &'s File,
    id: CallId,
    name: &Reference,
) -> Option<Mismatch<'s>> {
    let facts = view.snapshot.facts(file);
    let callee = view.resolver.callee(file, id)?;
    let (function, call) = (callee.function, &facts[id]);
    let complaint_of = |function| complaint(view, function, callee.is_bound, facts, call);
    let complaint = complaint_of(function)?;

    let unsure = Flags::DECORATED | Flags::PROPERTY | Flags::IMPLICIT;
    let language = function.file.language()?;
    if !function.kind().is_callable()
        || !checks_calls(function.file)
        || function.facts.has_syntax_errors
        || function.symbol().flags.intersects(unsure)
    {
        return None;
    }
    let header = Span::new(function.symbol().at, function.symbol().header_end);
    let is_conditional = match language {
        Language::Python => {
            facts.marked(MarkKind::ConditionalCode).any(|span| span.contains(name.at))
        }
        Language::Rust => {
            let is_item = |span: Span| {
                facts
                    .symbols
                    .iter()
                    .any(|symbol| symbol.span.end == span.end && symbol.kind != Kind::Field)
            };
            function.facts.marked(MarkKind::ConditionalCode).any(|span| header.contains(span.start))
                || facts.marked(MarkKind::ConditionalCode).any(|span| {
                    (name.at..name.at + MAX_ARGUMENT_BYTES).contains(&span.start) && !is_item(span)
                })
        }
        _ => false,
    };
    let may_fit = |other: &Definition<'s>| {
        !other.kind().is_callable()
            || other.symbol().flags.intersects(unsure)
            || complaint_of(*other).is_none()
    };
    (!is_conditional && !alternatives(view, function).iter().any(may_fit))
        .then_some(Mismatch { function, complaint })
}

/// What else the call may reach: overloads, twins for other builds and, in Python, overrides.
fn alternatives<'s>(view: &View<'s>, function: Definition<'s>) -> Vec<Definition<'s>> {
    let language = function.file.language();
    let qualified = function.qualified_name();
    let is_twin = |other: &Definition<'s>| {
        let is_near = match language {
            Some(Language::Go) => other.file.folder() == function.file.folder(),
            Some(Language::Rust) => {
                other.file == function.file
                    || function.kind() == Kind::Method
                    || other.symbol().flags.contains(Flags::CONDITIONAL)
            }
            Some(Language::TypeScript) => {
                other.file == function.file || function.symbol().flags.contains(Flags::OVERLOAD)
            }
            _ => other.file == function.file,
        };
        is_near
            && *other != function
            && other.qualified_name() == qualified
            && (other.kind().is_callable() || language == Some(Language::Python))
    };
    let local = function
        .facts
        .symbols_named(function.name())
        .filter(|(_, other)| other.scope == function.symbol().scope);
    let local = local.map(|(id, _)| view.resolver.definition(function.file, id));
    let mut others = view
        .resolver
        .named(function.name())
        .into_iter()
        .filter(|other| !other.symbol().flags.contains(Flags::LOCAL))
        .chain(local)
        .filter(is_twin)
        .collect_vec();
    if function.kind() == Kind::Method
        && matches!(language, Some(Language::Python | Language::TypeScript))
        && !matches!(function.name(), "__init__" | "constructor")
    {
        others.extend(view.resolver.overrides(function));
    }
    others
}

/// Why the call does not fit, if it does not.
fn complaint<'s>(
    view: &View<'s>,
    function: Definition<'s>,
    is_bound: bool,
    facts: &Facts,
    call: &Call,
) -> Option<String> {
    let home = function.facts;
    let is_taken = |parameter: &Symbol| {
        parameter.kind == Kind::Parameter
            && !(is_bound && parameter.flags.contains(Flags::RECEIVER))
    };
    let parameters = home
        .children(function.id)
        .map(|(_, child)| child)
        .filter(|child| is_taken(child))
        .collect_vec();
    let is = |parameter: &Symbol, flags| parameter.flags.intersects(flags);
    let rest = |named| {
        parameters.iter().any(|p| is(p, Flags::VARIADIC) && is(p, Flags::KEYWORD_ONLY) == named)
    };
    let places =
        parameters.iter().filter(|p| !is(p, Flags::VARIADIC | Flags::KEYWORD_ONLY)).count();
    let given = usize::from(call.positional);
    if given > places && !rest(false) {
        return Some(format!("passes {}, but it takes {places}", counted(given, "argument")));
    }
    let single = || parameters.iter().filter(|p| !is(p, Flags::VARIADIC)).enumerate();
    let keywords = call.keywords.iter().map(|&keyword| &facts[keyword]).collect_vec();
    for keyword in &keywords {
        match single().find(|(_, p)| home[p.name] == **keyword && !is(p, Flags::POSITIONAL_ONLY)) {
            Some((place, _)) if place < given.min(places) => {
                return Some(format!("passes `{keyword}` twice"));
            }
            None if !rest(true) => {
                return Some(format!("passes `{keyword}`, which it does not take"));
            }
            _ => {}
        }
    }
    let is_missing = |(place, p): &(usize, &&Symbol)| {
        *place >= given.min(places)
            && !is(p, Flags::OPTIONAL)
            && !keywords.contains(&&home[p.name])
            && !may_be_void(view, function, p)
    };
    let name = |(place, p): (usize, &&Symbol)| match &home[p.name] {
        "" | "_" => format!("argument {}", place + 1),
        name => format!("`{name}`"),
    };
    let missing = single().filter(is_missing).map(name).join(", ");
    (!call.has_spread && !missing.is_empty()).then(|| format!("leaves out {missing}"))
}

/// TypeScript lets a caller leave out an argument whose type turns out to be `void`.
fn may_be_void<'s>(view: &View<'s>, function: Definition<'s>, parameter: &Symbol) -> bool {
    if function.file.language() == Some(Language::TypeScript)
        && let Expr::Node(node) = parameter.value
        && let Node::Instance(Expr::Reference(written)) = function.facts[node]
        && let Some(named) = view.definition(function.file, written)
    {
        let text = || view.source(named.file).map_or("", |home| named.symbol().span.of(home.text));
        return (named.kind() == Kind::TypeParameter && named.parent() != Some(function))
            || (named.kind() == Kind::Type
                && text().contains("void")
                && !text().contains(['(', '{']));
    }
    false
}

#[cfg(test)]
mod tests {
    use crate::testing::check_change;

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
}
