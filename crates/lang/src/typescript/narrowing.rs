//! Whether a value may be of a narrower type where it is used than where it is declared.
//!
//! The resolver follows only the commonest tests. So a value is traced back through its file, and
//! any test of a name on the way counts as narrowing it.

use sextant_facts::{
    CallId, Demand, Expr, Facts, Flags, Kind, MentionKind, Node, Origin, Reference, ReferenceId,
    Role, SymbolId,
};
use sextant_resolve::Definition;

/// A value with more sources than this is not traced.
const MAX_STEPS: usize = 100;
/// How the names of guards and assertions start, for those whose declaration is out of sight.
const GUARD_PREFIXES: [&str; 5] = ["is", "has", "assert", "invariant", "instanceOf"];

/// The use of a member.
pub(super) struct Member<'c, 's> {
    pub(super) facts: &'s Facts,
    pub(super) name: &'c Reference,
    /// What another use in the file refers to.
    pub(super) definition: &'c dyn Fn(ReferenceId) -> Option<Definition<'s>>,
}

/// Where the type of a value comes from.
#[derive(PartialEq, Eq)]
pub(super) enum Provenance {
    /// From annotations and literals.
    Declared,
    /// From calls too, inside which it may have been narrowed.
    Inferred,
    /// A test may have narrowed it.
    Narrowed,
}

/// That of the value on which a member is looked up.
pub(super) fn provenance(used: &Member<'_, '_>) -> Provenance {
    let facts = used.facts;
    let (mut waiting, mut found) = (Vec::from_iter(receiver(used.name)), Provenance::Declared);
    let value_of =
        |id: SymbolId| (!facts[id].flags.contains(Flags::ANNOTATED)).then(|| facts[id].value);
    for _ in 0..MAX_STEPS {
        let Some(value) = waiting.pop() else { return found };
        if subject(facts, value).is_some_and(|name| is_tested(used, name)) {
            break;
        }
        match value {
            Expr::Reference(id) => waiting.extend(match facts[id].origin {
                Origin::Member(base) => Some(base),
                Origin::Bound(id) if !facts[id].kind.is_callable() => value_of(id),
                _ => None,
            }),
            Expr::Symbol(id) if facts[id].kind == Kind::Parameter => waiting.extend(value_of(id)),
            Expr::Call(id) if filters_by_guard(used, id) => break,
            Expr::Call(id) => {
                found = Provenance::Inferred;
                waiting.push(facts[id].callee);
                waiting.extend(&facts[facts[id].arguments]);
            }
            Expr::Node(id) => match facts[id] {
                // `instanceof` names a class as a value, where an annotation names it as a type.
                Node::Instance(Expr::Reference(class)) if facts[class].role == Role::Read => break,
                Node::Guarded(call) if may_be_guard(used, call) => break,
                Node::Guarded(call) => waiting.extend(facts[facts[call].arguments].first()),
                Node::Tagged { tag, .. } => waiting.extend(receiver(&facts[tag])),
                Node::Expected(call, _) => waiting.push(Expr::Call(call)),
                Node::Either(one, other) => waiting.extend([one, other]),
                Node::Apply(of, _)
                | Node::Awaited(of)
                | Node::Element(of)
                | Node::Index(of)
                | Node::Instance(of)
                | Node::Nth(of, _)
                | Node::Passed(of, _)
                | Node::Sequence(of)
                | Node::TypeOf(of) => waiting.push(of),
                _ => {}
            },
            _ => {}
        }
    }
    Provenance::Narrowed
}

fn receiver(member: &Reference) -> Option<Expr> {
    if let Origin::Member(base) = member.origin { Some(base) } else { None }
}

/// The last name by which a value is written.
fn subject(facts: &Facts, mut value: Expr) -> Option<&str> {
    for _ in 0..MAX_STEPS {
        value = match value {
            Expr::Reference(id) if facts[id].role == Role::Read => {
                return Some(&facts[facts[id].name]);
            }
            Expr::Node(id) => match facts[id] {
                Node::Instance(Expr::Symbol(of)) if facts[of].kind == Kind::Class => {
                    return Some("this");
                }
                Node::Guarded(call) => *facts[facts[call].arguments].first()?,
                Node::Tagged { tag, .. } => receiver(&facts[tag])?,
                Node::Index(of) | Node::Nth(of, _) => of,
                _ => return None,
            },
            _ => return None,
        };
    }
    None
}

/// Whether code that runs before the use tests the type of something of this name.
fn is_tested(used: &Member<'_, '_>, name: &str) -> bool {
    let (facts, at) = (used.facts, used.name.at);
    let function_at = |offset| {
        let around = facts.symbols_around(offset).filter(|(_, it)| it.kind.is_callable());
        around.map(|(id, _)| id).min()
    };
    let comes_first =
        |offset| offset <= at && function_at(offset).is_none_or(|it| Some(it) == function_at(at));
    let is_named = |&value: &Expr| subject(facts, value) == Some(name);
    let guards_it = |id: CallId| {
        let Some(callee) = facts.called(&facts[id]).map(|it| &facts[it]) else { return false };
        if facts[facts[id].arguments].iter().any(is_named) {
            comes_first(callee.at) && may_be_guard(used, id)
        } else {
            receiver(callee).iter().any(is_named)
                && comes_first(callee.at)
                && function_of(used, id)
                    .map_or_else(|| sounds_like_guard(&facts[callee.name]), is_guard)
        }
    };
    facts.mentions_of(name).any(|it| it.kind == MentionKind::Narrowed && comes_first(it.at))
        || (0..facts.calls.len()).map(CallId::new).any(guards_it)
}

fn function_of<'s>(used: &Member<'_, 's>, call: CallId) -> Option<Definition<'s>> {
    let facts = used.facts;
    let called = (used.definition)(facts.called(&facts[call])?);
    called.filter(|it| it.kind().is_callable())
}

fn sounds_like_guard(name: &str) -> bool {
    name == "every" || GUARD_PREFIXES.iter().any(|it| name.starts_with(it))
}

fn is_guard(function: Definition<'_>) -> bool {
    function.bindings().any(|it| it.has(Flags::GUARD))
}

/// The compiler infers a guard where no result is declared.
fn is_surely_no_guard(function: Definition<'_>) -> bool {
    function.has(Flags::ANNOTATED) && !function.has(Flags::DECORATED) && !is_guard(function)
}

fn may_be_guard(used: &Member<'_, '_>, call: CallId) -> bool {
    let facts = used.facts;
    let is_result = |value| match value {
        Expr::Reference(id) if let Origin::Bound(it) = facts[id].origin => {
            facts[it].value == Expr::Call(call)
        }
        _ => value == Expr::Call(call),
    };
    let name = facts.called(&facts[call]).map_or("", |it| &facts[facts[it].name]);
    match function_of(used, call) {
        Some(function) if is_guard(function) => true,
        Some(function) if is_surely_no_guard(function) => false,
        _ => {
            sounds_like_guard(name)
                || facts
                    .demands
                    .iter()
                    .any(|&(demand, it)| demand == Demand::Tested && is_result(it))
        }
    }
}

/// `items.filter(isGift)`.
fn filters_by_guard(used: &Member<'_, '_>, call: CallId) -> bool {
    let facts = used.facts;
    let may_guard = |test: &Expr| match *test {
        Expr::Symbol(closure) => facts[closure].flags.contains(Flags::GUARD),
        Expr::Reference(id) if &facts[facts[id].name] == "Boolean" => false,
        Expr::Reference(id) => !(used.definition)(id).is_some_and(is_surely_no_guard),
        _ => true,
    };
    let name = facts.called(&facts[call]).map_or("", |it| &facts[facts[it].name]);
    matches!(name, "filter" | "find" | "findLast")
        && (matches!(facts[call].callee, Expr::Node(_))
            || facts[facts[call].arguments].first().is_none_or(may_guard))
}
