//! `call-mismatch`: a call that cannot fit its function's parameters, by their number or names.
//!
//! ```text
//! def fee(weight, zone): ...
//! fee(10)                     # `zone` is missing
//! ```
//!
//! Types are not checked. Plain JavaScript allows any call, and a decorator may change a
//! signature, so calls of either pass.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sextant_facts::{
    Call, CallId, Dialect, Expr, Facts, Flags, Kind, Language, MarkKind, Node, Origin, Reference,
    Span, Symbol,
};
use sextant_index::File;
use sextant_index::resolve::{Callee, Definition};

use super::Found;
use crate::analysis::fate::quote;
use crate::analysis::reach::Site;
use crate::analysis::{MAX_FINDINGS_PER_FILE, Review, rust, use_span};
use crate::change::{Change, Source, View};
use crate::diff::mentions;
use crate::report::counted;

/// How far below a Rust call a `cfg` may still be on one of its arguments.
const MAX_ARGUMENT_BYTES: u32 = 1000;

/// Python decorators that are known to pass their arguments on.
const TRANSPARENT_DECORATORS: [&str; 8] = [
    "cache",
    "lru_cache",
    "contextmanager",
    "asynccontextmanager",
    "deprecated",
    "staticmethod",
    "classmethod",
    "abstractmethod",
];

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
    calls(site.facts).filter_map(check).take(MAX_FINDINGS_PER_FILE).collect()
}

fn checks_calls(file: &File) -> bool {
    !matches!(
        file.dialect(),
        Dialect::JavaScript | Dialect::Vue | Dialect::Svelte | Dialect::PythonStub
    )
}

/// Each call of something that has a name, with that name.
fn calls(facts: &Facts) -> impl Iterator<Item = (CallId, &Reference)> {
    facts.calls.iter().enumerate().filter_map(|(index, call)| {
        let Expr::Reference(name) = facts.without_arguments(call.callee) else { return None };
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
    let is_bound = binding(view, file, name, &callee)?;
    let complaint_of = |function| complaint(view, function, is_bound, facts, call);
    let complaint = complaint_of(function)?;

    let language = function.file.language()?;
    if !has_plain_signature(view, function) {
        return None;
    }
    let header = Span::new(function.symbol().at, function.symbol().header_end);
    let is_conditional = match language {
        Language::Python => {
            let source = view.source(file)?;
            source.expects_failure(name.at) || is_ruled_out(source, name, function)
        }
        Language::Rust => {
            let is_item = |span: Span| {
                facts
                    .symbols
                    .iter()
                    .any(|symbol| symbol.span.end == span.end && symbol.kind != Kind::Field)
            };
            rust::is_macro_argument(view.source(file)?, name.at)
                || rust::is_declared_by_macro(view.source(file)?, name)
                || function
                    .facts
                    .marked(MarkKind::ConditionalCode)
                    .any(|span| header.contains(span.start))
                || facts.marked(MarkKind::ConditionalCode).any(|span| {
                    (name.at..name.at + MAX_ARGUMENT_BYTES).contains(&span.start) && !is_item(span)
                })
        }
        _ => false,
    };
    let may_fit = |other: &Definition<'s>| {
        !has_plain_signature(view, *other) || complaint_of(*other).is_none()
    };
    (!is_conditional && !alternatives(view, function).iter().any(may_fit))
        .then_some(Mismatch { function, complaint })
}

/// Whether the call comes after `if isinstance(receiver, Class): return`, so that it never runs
/// on the class whose method we took it for.
fn is_ruled_out(source: Source<'_>, name: &Reference, method: Definition<'_>) -> bool {
    let (Origin::Member(Expr::Reference(base)), Some(class)) = (name.origin, method.parent())
    else {
        return false;
    };
    let test = format!("if isinstance({},", &source.facts[source.facts[base].name]);
    let indent = |line: &str| line.len() - line.trim_start().len();
    let mut lines = source.body_before(name.at).lines().filter(|line| !line.trim().is_empty());
    while let Some(line) = lines.find(|line| line.contains(&test) && mentions(line, class.name())) {
        let last = lines.clone().take_while(|inner| indent(inner) > indent(line)).last();
        let leaves = |last: &str| {
            ["return", "raise", "continue", "skip"].iter().any(|it| mentions(last, it))
        };
        let has_ended = lines.clone().any(|later| indent(later) <= indent(line));
        if has_ended && last.is_some_and(leaves) {
            return true;
        }
    }
    false
}

/// Whether the parameters as written are those that a caller meets.
fn has_plain_signature<'s>(view: &View<'s>, function: Definition<'s>) -> bool {
    let symbol = function.symbol();
    let is_transparent = |home: Source<'s>| {
        let decorators = Span::new(symbol.span.start, symbol.at).of(home.text).split('@').skip(1);
        let mut names =
            decorators.filter_map(|text| text.split(['(', '\n']).next()?.trim().rsplit('.').next());
        home.file.language() == Some(Language::Python)
            && names.all(|name| TRANSPARENT_DECORATORS.contains(&name))
    };
    function.kind().is_callable()
        && checks_calls(function.file)
        && !function.facts.has_syntax_errors
        && !symbol.flags.intersects(Flags::PROPERTY | Flags::IMPLICIT)
        && (!symbol.flags.contains(Flags::DECORATED)
            || view.source(function.file).is_some_and(is_transparent))
}

/// Whether the call supplies the function's receiver; none if it may not reach this function.
fn binding<'s>(
    view: &View<'s>,
    file: &'s File,
    name: &Reference,
    callee: &Callee<'s>,
) -> Option<bool> {
    let function = callee.function;
    let receiver = |function: Definition<'s>| {
        let mut children = function.facts.children(function.id);
        children
            .find(|(_, child)| child.flags.contains(Flags::RECEIVER))
            .map(|(_, child)| &function.facts[child.name])
    };
    if function.kind() != Kind::Method {
        return Some(callee.is_bound);
    }
    match (file.language()?, name.origin) {
        (Language::Rust, _) => {
            let source = view.source(file)?;
            let is_dotted = rust::before_dot(source, name.at).is_some();
            let is_ours = !rust::may_be_wrappers(source, name.at, function.name());
            (!is_dotted || (is_ours && receiver(function).is_some())).then_some(is_dotted)
        }
        (Language::Python, _) if function.name() == "__new__" => None,
        (Language::Go, _) => {
            (callee.is_bound || receiver(function).is_some()).then_some(callee.is_bound)
        }
        // An instance has no static members: this one hides a member of a base that we cannot see.
        (Language::TypeScript, Origin::Member(base))
            if function.symbol().flags.contains(Flags::STATIC) =>
        {
            match base {
                Expr::Reference(class) => {
                    (view.definition(file, class)?.kind() == Kind::Class).then_some(true)
                }
                _ => matches!(base, Expr::Symbol(_)).then_some(true),
            }
        }
        // Some libraries write interfaces as classes whose methods leave `self` out.
        (Language::Python, _)
            if callee.is_bound && !function.symbol().flags.contains(Flags::STATIC) =>
        {
            let takes_self = |method: Definition<'s>| receiver(method) == Some("self");
            let siblings = function.facts.children(function.symbol().parent?);
            let mut siblings = siblings.map(|(id, _)| view.resolver.definition(function.file, id));
            let is_usual = takes_self(function)
                || siblings.any(|it| !it.name().starts_with("__") && takes_self(it));
            is_usual.then_some(true)
        }
        _ => Some(callee.is_bound),
    }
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

    #[test]
    fn a_call_that_only_seems_to_reach_the_function_passes() {
        check_change(
            r#"
=== a.py (after)
from zope.interface import Interface
class IWorker(Interface):
    def do(task): "Runs it."
def run(worker: IWorker): worker.do(1)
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
}
