//! What is wrong with a literal that fits no case of its type.

use itertools::Itertools;
use sextant_facts::{Key, Span};
use sextant_resolve::{Field, Fields};

use crate::checks::{LiteralChecks, WrittenLiteral};

/// Shows that a literal cannot be of the type that is wanted.
pub(crate) struct Misfit<'s> {
    /// The case of that type which it comes nearest to.
    pub(crate) case: Fields<'s>,
    pub(crate) flaw: Flaw<'s>,
    pub(crate) span: Span,
    _proven: (),
}

pub(crate) enum Flaw<'s> {
    /// No case has this key.
    Unknown(&'s str),
    /// Every case requires something that is left out.
    Missing(Vec<Field<'s>>),
    /// The string that it gives for this field is none of those that any case allows.
    Choice(Field<'s>, Vec<&'s str>),
    /// It gives this many values by position, and not one for each field.
    Count(usize),
}

impl<'s> Misfit<'s> {
    pub(crate) fn all_of(checks: &dyn LiteralChecks, written: WrittenLiteral<'_, 's>) -> Vec<Self> {
        let (facts, literal) = (written.source.facts, written.literal);
        let cases = checks.fields_wanted(written);
        let left_out = |case: &Fields<'s>| {
            let is_given = |name: &str| literal.keys.iter().any(|key| facts[key.name] == *name);
            case.known
                .iter()
                .filter(|it| it.is_required && !is_given(it.name))
                .copied()
                .collect_vec()
        };
        let strays = |case: &Fields<'s>| {
            literal.keys.iter().filter(|key| case.get(&facts[key.name]).is_none()).count()
        };
        let Some(nearest) = cases.iter().min_by_key(|it| strays(it) + left_out(it).len()) else {
            return Vec::new();
        };
        let misfit = |flaw, span| Self { case: nearest.clone(), flaw, span, _proven: () };
        let given = usize::from(literal.positional);
        if given > 0 {
            let fits = cases.iter().any(|it| it.is_open || it.known.len() == given);
            return Vec::from_iter((!fits).then(|| misfit(Flaw::Count(given), literal.head)));
        }
        let is_unknown = |key: &&Key| {
            let name = &facts[key.name];
            cases.iter().all(|it| it.lacks(name))
                && !cases.iter().any(|it| checks.allows_key(written, it, name))
        };
        let place = |key: &Key| Span::new(key.at, key.at + facts[key.name].len() as u32);
        let unknown = |key: &Key| misfit(Flaw::Unknown(&facts[key.name]), place(key));
        let ill_chosen = |key: &Key| {
            let field = *nearest.get(&facts[key.name])?;
            let of_case =
                |case: &Fields<'s>| written.tree.choices(case.get(field.name)?.definition?);
            let choices: Vec<_> = cases.iter().map(of_case).collect::<Option<_>>()?;
            let choices = choices.into_iter().flatten().unique().collect_vec();
            (!key.may_be_among(&choices)).then(|| misfit(Flaw::Choice(field, choices), place(key)))
        };
        let mut misfits = literal.keys.iter().filter(is_unknown).map(unknown).collect_vec();
        // A spread may take the place of any value.
        let strings =
            literal.keys.iter().filter(|it| it.text.is_some() && literal.spreads.len == 0);
        misfits.extend(strings.filter_map(ill_chosen));
        if cases.iter().all(|it| !left_out(it).is_empty()) {
            misfits.push(misfit(Flaw::Missing(left_out(nearest)), literal.head));
        }
        misfits
    }
}
