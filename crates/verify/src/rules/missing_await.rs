//! `missing-await`: code takes the call of an asynchronous function for its result.
//!
//! ```text
//! async def load_user(): ...
//! load_user().name            # a coroutine has no `name`
//! ```
//!
//! It is an error where the use proves it: a member is read, or the value is tested, indexed or
//! computed with, or it is dropped in a language where the function then never runs. Where the
//! change made the function asynchronous, a call that is only dropped or returned is a warning.
//! A call that is stored or passed on passes, as something else may await it.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sextant_facts::{CallId, Demand, Expr, Flags, Kind, Origin, Reference, Role, Symbol, SymbolId};
use sextant_resolve::Definition;
use sextant_resolve::language::{Family, Value};

use super::{Evidence, FactsReview, Found, Rule, log_dropped};
use crate::analysis::{MAX_FINDINGS_PER_FILE, use_span};
use crate::checks::{self, AwaitChecks};
use crate::view::{ChangeFacts, EditFacts, FileFacts, TreeFacts};

pub(super) fn check<'s>(review: FactsReview<'_, '_, 's>, found: &mut Found<'s>) {
    let change = review.change();
    let sites = review.reach().sites.par_iter().filter_map(|site| {
        let (source, edit) =
            (FileFacts { file: site.file, facts: site.facts }, change.edit(site.file.path()));
        let checks = checks::of(site.file).awaits()?;
        let is_written = |offset| edit.is_some_and(|edit| edit.wrote(offset));
        let symbols = site.facts.symbols.iter();
        let rebound: FxHashSet<_> =
            symbols.filter(|it| is_written(it.at)).map(|it| it.name).collect();
        let is_at_risk = |name: &Reference| {
            site.affected.contains(&name.name)
                || rebound.contains(&name.name)
                || is_written(name.at)
        };
        let mut calls = Unawaited::all_in(change.now(), source, checks, is_at_risk);
        let old = edit.map_or(Some(source), EditFacts::before).filter(|_| !calls.is_empty());
        if let Some(old) = old {
            let earlier = Unawaited::all_in(change.before(), old, checks, |_| true);
            calls.retain(|call| {
                let is_old = earlier.iter().any(|it| it.is_like(call))
                    || (old.facts.has_syntax_errors
                        && edit.is_none_or(|it| !it.wrote(call.name.at)));
                if is_old {
                    log_dropped(Rule::MissingAwait, source, call.name.at, "it was so before");
                }
                !is_old
            });
        }
        Some((source, checks, calls))
    });
    for (source, checks, calls) in sites.collect::<Vec<_>>() {
        for call in calls {
            let (function, span) = (call.function, use_span(source.facts, call.name));
            let (is_changed, name) = (call.became_pending(change), function.qualified_name());
            let message = format!("the call of `{name}` is not awaited, {}", call.outcome(checks));
            let finding = match call.proof(checks) {
                Some(proof) => found.proven(&proof, source, span, message),
                None if is_changed => found.warning(source, span, message),
                None => continue,
            };
            let verb = if is_changed { "the change made it" } else { "it is" };
            let path = change.shown(function.file.path());
            finding.help = Some(format!("{verb} `async`, at {path}:{}", function.line()));
        }
    }
}

/// What is done with the value of a call.
#[derive(Clone, Copy, PartialEq)]
enum Usage<'s> {
    Member(&'s str),
    Other(Demand),
}

/// A call that surely reaches an asynchronous function, and whose value is used as it is.
struct Unawaited<'s> {
    name: &'s Reference,
    function: Definition<'s>,
    usage: Usage<'s>,
}

/// Shows that only the awaited result could serve.
struct Misuse(());

impl Evidence for Misuse {}

impl<'s> Unawaited<'s> {
    fn all_in(
        tree: TreeFacts<'_, 's>,
        source: FileFacts<'s>,
        checks: &dyn AwaitChecks,
        is_at_risk: impl Fn(&Reference) -> bool,
    ) -> Vec<Self> {
        let facts = source.facts;
        let unawaited = |(id, usage): (CallId, Usage<'s>)| {
            let name = &facts[facts.called(&facts[id])?];
            if !is_at_risk(name) || name.role != Role::Call {
                return None;
            }
            let function = tree.callee(source.file, id)?.function;
            let is_pending = |it: Definition<'s>| {
                it.has(Flags::ASYNC)
                    && !it.has(Flags::GENERATOR | Flags::OVERLOAD)
                    && !checks.may_replace_result(it)
            };
            let holds = is_pending(function)
                && !facts.is_guarded(name.at)
                && !matches!(usage, Usage::Member(it) if checks.pending_result_has(tree, it))
                && (function.kind() != Kind::Method
                    || tree.overrides(function).into_iter().all(is_pending));
            holds.then_some((id, Self { name, function, usage }))
        };
        let calls = usages(source).into_iter().filter_map(unawaited).unique_by(|it| it.0);
        calls.map(|it| it.1).take(MAX_FINDINGS_PER_FILE).collect()
    }

    /// Whether the function gave its result outright before the change. One that was not `async`
    /// may still have passed on what another gave.
    fn became_pending(&self, change: ChangeFacts<'_, 's>) -> bool {
        let edit = change.edit(self.function.file.path());
        let Some(old) = edit.and_then(EditFacts::before) else { return false };
        let gave_result = |was: &Symbol| match change.before().evaluate(old.file, was.value) {
            Value::Library(Family::Future, ..) => false,
            Value::Unknown => !matches!(was.value, Expr::Call(_)),
            _ => true,
        };
        old.facts.symbols_named(self.function.name()).any(|(id, was)| {
            was.kind.is_callable()
                && !was.flags.contains(Flags::ASYNC)
                && old.facts.qualified_name(id) == self.function.qualified_name()
                && gave_result(was)
        })
    }

    fn is_like(&self, other: &Self) -> bool {
        self.usage == other.usage && self.function.name() == other.function.name()
    }

    fn proof(&self, checks: &dyn AwaitChecks) -> Option<Misuse> {
        let is_proven = match self.usage {
            Usage::Member(_) | Usage::Other(Demand::Tested | Demand::Consumed) => true,
            Usage::Other(Demand::Dropped) => checks.refuses_dropped_call(),
            Usage::Other(Demand::Returned | Demand::Awaited) => false,
        };
        is_proven.then_some(Misuse(()))
    }

    fn outcome(&self, checks: &dyn AwaitChecks) -> String {
        let pending = checks.pending_result();
        match self.usage {
            Usage::Member(name) => format!("and a {pending} has no `{name}`"),
            Usage::Other(Demand::Tested) => format!("and a {pending} is always true"),
            Usage::Other(Demand::Dropped) if checks.runs_unawaited() => {
                "so the code goes on before it ends".to_owned()
            }
            Usage::Other(Demand::Dropped) => "so it never runs".to_owned(),
            Usage::Other(Demand::Returned) => format!("so a {pending} is returned"),
            Usage::Other(_) => format!("so a {pending} is used in place of its result"),
        }
    }
}

/// What a file does with the value of each call, at once or through a variable that has no other.
fn usages(source: FileFacts<'_>) -> Vec<(CallId, Usage<'_>)> {
    let facts = source.facts;
    let variable = |value| match value {
        Expr::Reference(id) if let Origin::Bound(symbol) = facts[id].origin => Some(symbol),
        _ => None,
    };
    let assigned = facts.references().filter(|(_, it)| it.role == Role::Write);
    let awaited = facts.demands.iter().filter(|it| it.0 == Demand::Awaited);
    let unsettled: FxHashSet<SymbolId> = (assigned.map(|(id, _)| Expr::Reference(id)))
        .chain(awaited.map(|it| it.1))
        .filter_map(variable)
        .chain(facts.symbols().flat_map(|(id, it)| it.previous.map(|was| [id, was])).flatten())
        .collect();
    let call_behind = |value| {
        let is_settled =
            |&id: &SymbolId| facts[id].kind != Kind::Parameter && !unsettled.contains(&id);
        match variable(value).filter(is_settled).map_or(value, |id| facts[id].value) {
            Expr::Call(call) => Some(call),
            _ => None,
        }
    };
    let members = facts.references.iter().filter_map(|it| match (it.origin, it.role) {
        (Origin::Member(base), Role::Read | Role::Call) => {
            Some((call_behind(base)?, Usage::Member(&facts[it.name])))
        }
        _ => None,
    });
    let others = facts
        .demands
        .iter()
        .filter_map(|&(demand, value)| Some((call_behind(value)?, Usage::Other(demand))));
    members.chain(others).collect()
}

#[cfg(test)]
mod tests {
    use sextant_fixture::check_change;

    #[test]
    fn callers_of_a_function_that_became_asynchronous_are_reported() {
        check_change(
            r#"
=== store.py (before)
def load(): ...
=== store.py (after)
async def load(): ...
=== use.py
from store import load
def run():
    load()
#^ error missing-await: so it never runs the change made it `async`
    user = load()
#^ error missing-await: a coroutine has no `name`
    print(user.name)
    if not load(): pass
#^ error missing-await: always true
    for row in load(): pass
#^ error missing-await
    return load()
#^ warning missing-await
=== store.ts (before)
export function fetchAll() { return [1]; }
export function ping() { return Promise.resolve(1); }
=== store.ts (after)
export async function fetchAll() { return [1]; }
export async function ping() { return 1; }
=== use.ts
import { fetchAll, ping } from "./store";
ping();
fetchAll().map(String);
//^ error missing-await: a promise has no `map`
const [first] = fetchAll();
//^ error missing-await
fetchAll();
//^ warning missing-await
"#,
        );
    }

    #[test]
    fn a_call_that_something_else_may_await_passes() {
        check_change(
            r#"
=== a.py (after)
import asyncio
from library import task
async def load(): ...
async def rows(): yield 1
@task
async def job(): ...
class Base:
    async def get(self): ...
class Sync(Base):
    def get(self): ...
class Step:
    async def undo(self): ...
async def run(base: Base, step: Step, other):
    asyncio.create_task(load()), load().close(), job().delay(), base.get().name
    await (other or load())
    if isinstance(step, Step):
        await step.undo()
    else:
        step.undo()
    result = load()
    result = await result
    async for row in rows(): print(result.name)
    return load()
=== a.js (after)
export async function load() {}
export async function run(maybe) {
    load(); load().then(String);
    const pending = load();
    if (pending) await pending;
    let later = load();
    later = await later;
    return [later.name, load() === maybe];
}
"#,
        );
    }
}
