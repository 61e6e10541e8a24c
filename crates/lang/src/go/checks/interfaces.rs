//! Where a value is used as an interface, and whether its type has the methods.

use itertools::Itertools;
use sextant_facts::{CallId, Expr, Flags, Kind, Span};
use sextant_resolve::language::{Foreign, Value};
use sextant_resolve::{Definition, Resolution};
use sextant_syntax::counted;
use sextant_verify::checks::{InterfaceChecks, Obligation, Supply, Wanted};
use sextant_verify::view::{FileFacts, TreeFacts};

use super::names::rule_out_generated_files;
use crate::go::Go;

impl InterfaceChecks for Go {
    fn is_interface(&self, of: Definition<'_>) -> bool {
        of.kind() == Kind::Interface
    }

    fn is_met_by_use(&self) -> bool {
        true
    }

    fn obligations<'s>(
        &self,
        tree: TreeFacts<'_, 's>,
        file: FileFacts<'s>,
        is_wanted: Wanted<'_>,
    ) -> Vec<Obligation<'s>> {
        let facts = file.facts;
        let obligation = |wanted: Value<'s>, value: Expr, span: Span| {
            let Value::Object(interface, _) = wanted else { return None };
            let value = self.is_interface(interface).then(|| tree.evaluate(file.file, value))?;
            let Value::Object(implementer, _) = value else { return None };
            (implementer != interface).then_some(Obligation { implementer, interface, span })
        };
        let assigned = facts.assignments.iter().filter(|it| is_wanted(it.span));
        let mut found: Vec<_> = assigned
            .filter_map(|it| obligation(tree.evaluate(file.file, it.target), it.value, it.span))
            .collect();
        for (index, call) in facts.calls.iter().enumerate() {
            let Some(name) = facts.called(call).map(|id| &facts[id]) else { continue };
            let span = Span::new(name.at, name.at + facts[name.name].len() as u32);
            let values = facts[call.arguments].iter().enumerate();
            let telling = values.filter(|(_, it)| !matches!(it, Expr::Builtin | Expr::Nothing));
            for (position, &value) in telling.filter(|_| is_wanted(span)) {
                let wanted = wanted_argument(tree, file, CallId::new(index), position);
                found.extend(obligation(wanted, value, span));
            }
        }
        found
    }

    fn demands<'s>(&self, tree: TreeFacts<'_, 's>, of: Obligation<'s>) -> Vec<Definition<'s>> {
        let holders = with_embedded(tree, of.interface).filter(|it| it.source().is_whole());
        let methods = holders.flat_map(|it| it.children_of_kind(Kind::Method));
        methods.unique_by(|it| it.name()).collect()
    }

    fn supply<'s>(
        &self,
        tree: TreeFacts<'_, 's>,
        of: Obligation<'s>,
        demanded: Definition<'s>,
    ) -> Supply<'s> {
        let is_all_there = |it: Definition<'s>| {
            let folder = it.file.folder();
            !tree.has_twin(it, |twin| twin.folder() == folder)
                && rule_out_generated_files(tree, folder).is_ok()
        };
        let is_certain = || with_embedded(tree, of.implementer).all(is_all_there);
        match tree.method_of(of.implementer, demanded.name()) {
            Resolution::Found(member) if self.misfit(tree, member, demanded).is_none() => {
                Supply::Member(member)
            }
            Resolution::Found(member) if is_certain() => Supply::Member(member),
            Resolution::Missing(_) if is_certain() => Supply::Lacking,
            _ => Supply::Excused,
        }
    }

    fn misfit<'s>(
        &self,
        _: TreeFacts<'_, 's>,
        member: Definition<'s>,
        demanded: Definition<'s>,
    ) -> Option<String> {
        let parameters = |it: Definition<'_>| {
            it.children_of_kind(Kind::Parameter).filter(|it| !it.has(Flags::RECEIVER)).count()
        };
        let results = |it: Definition<'_>| it.facts.result_count(it.symbol());
        if !member.source().is_whole() {
            return None;
        }
        if member.kind() == Kind::Field {
            return Some("is a field, not a method".to_owned());
        }
        let (own, wanted) = (parameters(member), parameters(demanded));
        if own != wanted {
            return Some(format!("takes {}, not {wanted}", counted(own, "parameter")));
        }
        let (own, wanted) = (results(member)?, results(demanded)?);
        (own != wanted).then(|| format!("returns {}, not {wanted}", counted(own, "value")))
    }

    fn strays<'s>(&self, _: TreeFacts<'_, 's>, _: Obligation<'s>) -> Vec<Definition<'s>> {
        Vec::new()
    }
}

/// A type, and those of the project that it embeds or is defined from.
fn with_embedded<'s>(
    tree: TreeFacts<'_, 's>,
    of: Definition<'s>,
) -> impl Iterator<Item = Definition<'s>> {
    let ancestors = tree.ancestors_of(of).into_iter();
    let known =
        ancestors.filter_map(|it| if let Value::Object(it, _) = it { Some(it) } else { None });
    std::iter::once(of).chain(known)
}

/// The type that an argument must have, in a call, a conversion or `append`.
fn wanted_argument<'s>(
    tree: TreeFacts<'_, 's>,
    file: FileFacts<'s>,
    id: CallId,
    position: usize,
) -> Value<'s> {
    let call = &file.facts[id];
    let is_spread = call.has_spread && position + 1 == usize::from(call.positional);
    let is_variadic = |it: Definition<'_>| it.children().any(|it| it.has(Flags::VARIADIC));
    match tree.evaluate(file.file, call.callee) {
        Value::Type(converted) => (*converted).clone(),
        // An interface's own method, taken from its type, is passed a receiver that it does not declare.
        Value::Function(_, Some(receiver)) if matches!(*receiver, Value::Type(_)) => Value::Unknown,
        Value::Function(function, _) if !(is_spread && is_variadic(function)) => {
            tree.parameter_type(file.file, id, position)
        }
        Value::Foreign(Foreign { module: "", name: "append", .. })
            if position > 0 && !is_spread =>
        {
            match tree.evaluate(file.file, file.facts[call.arguments][0]) {
                slice @ Value::Library(..) => slice.item(0),
                _ => Value::Unknown,
            }
        }
        _ => Value::Unknown,
    }
}
