//! The parameters that a caller meets, and what is wrong with a call that does not fit them.

use itertools::Itertools;
use sextant_facts::{Call, Facts, Flags, Kind, Symbol};
use sextant_resolve::Definition;
use sextant_syntax::counted;

use crate::checks::{self, Parameter};
use crate::view::TreeFacts;

pub(super) struct Signature<'s>(Vec<Parameter<'s>>);

impl<'s> Signature<'s> {
    /// That of a function, or of a class with no written constructor; none if it is not certain.
    pub(super) fn of(
        tree: TreeFacts<'_, 's>,
        callee: Definition<'s>,
        is_bound: bool,
    ) -> Option<Self> {
        let (language, flags) = (checks::of(callee.file), callee.symbol().flags);
        if !language.checks_calls(callee.file) || callee.facts.has_syntax_errors {
            return None;
        }
        if callee.kind() == Kind::Class {
            return language.implicit_constructor(tree, callee).map(Self);
        }
        let is_as_written = callee.kind().is_callable()
            && (flags.contains(Flags::CONSTRUCTOR)
                || !flags.intersects(Flags::PROPERTY | Flags::IMPLICIT))
            && (!flags.contains(Flags::DECORATED) || language.keeps_signature(callee));
        let is_passed = |it: &&Symbol| {
            it.kind == Kind::Parameter && !(is_bound && it.flags.contains(Flags::RECEIVER))
        };
        let parameter = |it: &Symbol| {
            let mut flags = it.flags;
            if language.is_optional_by_type(tree, callee, it) {
                flags |= Flags::OPTIONAL;
            }
            Parameter { name: &callee.facts[it.name], flags }
        };
        let children = callee.facts.children(callee.id).map(|(_, child)| child);
        is_as_written.then(|| Self(children.filter(is_passed).map(parameter).collect()))
    }

    /// Why the call does not fit, if it does not.
    pub(super) fn complaint(&self, facts: &Facts, call: &Call) -> Option<String> {
        let parameters = || self.0.iter();
        let is = |parameter: &Parameter<'_>, flags| parameter.flags.intersects(flags);
        let rest = |named| {
            parameters().any(|p| is(p, Flags::VARIADIC) && is(p, Flags::KEYWORD_ONLY) == named)
        };
        let places = parameters().filter(|p| !is(p, Flags::VARIADIC | Flags::KEYWORD_ONLY)).count();
        let given = usize::from(call.positional);
        if given > places && !rest(false) {
            return Some(format!("passes {}, but it takes {places}", counted(given, "argument")));
        }
        let single = || parameters().filter(|p| !is(p, Flags::VARIADIC)).enumerate();
        let keywords = call.keywords.iter().map(|&keyword| &facts[keyword]).collect_vec();
        for &keyword in &keywords {
            match single().find(|(_, p)| p.name == keyword && !is(p, Flags::POSITIONAL_ONLY)) {
                Some((place, _)) if place < given.min(places) => {
                    return Some(format!("passes `{keyword}` twice"));
                }
                None if !rest(true) => {
                    return Some(format!("passes `{keyword}`, which it does not take"));
                }
                _ => {}
            }
        }
        let is_missing = |(place, p): &(usize, &Parameter<'_>)| {
            *place >= given.min(places) && !is(p, Flags::OPTIONAL) && !keywords.contains(&p.name)
        };
        let name = |(place, p): (usize, &Parameter<'_>)| match p.name {
            "" | "_" => format!("argument {}", place + 1),
            name => format!("`{name}`"),
        };
        let missing = single().filter(is_missing).map(name).join(", ");
        (!call.has_spread && !missing.is_empty()).then(|| format!("leaves out {missing}"))
    }
}
