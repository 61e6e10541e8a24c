//! Where a file writes a name, and what it means there.

use std::collections::BTreeMap;

use sextant_facts::{Flags, Kind, MarkKind, Origin, ReceiverForm, ReferenceId, Role, Span};
use sextant_index::File;
use sextant_resolve::{Definition, Resolution, Resolver};

use crate::words::span_of;

/// One writing of a name. It may be several things at once, as the `total` of `{ total }` is.
pub(super) struct Spot<'s> {
    pub(super) file: &'s File,
    pub(super) at: u32,
    pub(super) readings: Vec<Reading<'s>>,
    /// The shorthand that it is, whose key and value can be given different names.
    pub(super) shorthand: Option<Span>,
}

/// One of the things that a [`Spot`] is.
pub(super) struct Reading<'s> {
    pub(super) form: Form<'s>,
    /// In a shorthand it is the key, and not the value.
    pub(super) is_key: bool,
    /// What it declares or certainly refers to.
    pub(super) meant: Vec<Definition<'s>>,
    /// Nothing is known of what it means.
    pub(super) is_unknown: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form<'s> {
    Binding(Definition<'s>),
    Use(ReferenceId, Role),
    /// The keyword of an argument, or a key that has no reference.
    Keyword,
}

/// The spots of `name` in a file, in order. `has_keywords` says whether those may matter.
pub(super) fn find<'s>(
    resolver: &Resolver<'s>,
    file: &'s File,
    name: &str,
    has_keywords: bool,
) -> Vec<Spot<'s>> {
    let source = resolver.source(file);
    let facts = source.facts;
    let Some(id) = facts.names.find(name) else { return Vec::new() };
    let mut found = BTreeMap::<u32, Vec<Reading<'s>>>::new();
    // A name that a path implies, as a package's does, is not written as a name.
    let is_implied = |it: &Definition<'s>| it.kind() == Kind::Import && it.has(Flags::IMPLICIT);
    for binding in source.named(name).filter(|it| it.kind() != Kind::Impl && !is_implied(it)) {
        found.entry(binding.symbol().at).or_default().push(Reading {
            form: Form::Binding(binding),
            is_key: binding.owner().is_some() && binding.kind() != Kind::Import,
            meant: resolver.followed(binding),
            is_unknown: false,
        });
    }
    for (reference, used) in facts.references().filter(|(_, it)| it.name == id) {
        let meant = resolver.referents(file, reference);
        let is_unknown =
            meant.is_empty() && resolver.reference(file, reference) == Resolution::Unknown;
        let readings = found.entry(used.at).or_default();
        // In a template a bare name may be a member of its component, and is a value all the same.
        let is_key = matches!(used.origin, Origin::Member(_)) && used.receiver != ReceiverForm::Own;
        readings.push(Reading { form: Form::Use(reference, used.role), is_key, meant, is_unknown });
    }
    for key in if has_keywords { resolver.keys(file, name) } else { Vec::new() } {
        found.entry(key.at).or_default().push(Reading {
            form: Form::Keyword,
            is_key: true,
            is_unknown: key.meant.is_none(),
            meant: key.meant.unwrap_or_default(),
        });
    }
    let shorthands: Vec<_> = facts.marked(MarkKind::Shorthand).collect();
    let spot = |(at, readings)| {
        let started = &shorthands[..shorthands.partition_point(|it| it.start <= at)];
        Spot { file, at, readings, shorthand: started.last().copied().filter(|it| it.contains(at)) }
    };
    found.into_iter().map(spot).collect()
}

impl Spot<'_> {
    /// Whether the text there is the name itself. Markup may write `totalCost` as `total-cost`.
    pub(super) fn spells(&self, text: &str, name: &str) -> bool {
        span_of(self.at, name).of(text) == name
    }
}
