//! `missing-case`: a `match` that must be exhaustive has no arm for a variant.
//!
//! ```text
//! enum Size { Small, Large, Huge }
//! match size { Size::Small => 1, Size::Large => 2 }    // `Size::Huge` is missing
//! ```
//!
//! The enumeration is the one that the patterns name, so no type is inferred. A variant is also
//! missed inside a tuple or another variant. Literals, ranges, slices and named fields are taken
//! to match everything.

use itertools::Itertools;
use sextant_facts::{Expr, Kind, Node, ReferenceId, Span};
use sextant_resolve::{Definition, Resolution};

use super::{Evidence, FactsReview, Found, Rule};
use crate::analysis::faults::{Extent, Fault, Wanted, new_faults};
use crate::checks::{self, MatchChecks};
use crate::view::{FileFacts, TreeFacts};

/// Nested patterns can take exponential time. Real ones need a few steps for each arm.
const MAX_STEPS: usize = 20_000;

/// Variants that a value can hold, and still match no arm.
struct Uncovered<'s> {
    span: Span,
    variants: Vec<Definition<'s>>,
}

impl Evidence for Uncovered<'_> {}

impl<'s> Fault<'s> for Uncovered<'s> {
    fn span(&self) -> Span {
        self.span
    }

    fn message(&self) -> String {
        let mut names = self.variants.iter().map(|it| format!("`{}`", it.qualified_name()));
        format!("this match does not cover {}", names.join(", "))
    }

    fn cause(&self) -> Option<Definition<'s>> {
        self.variants.first().copied()
    }
}

pub(super) fn check<'s>(review: FactsReview<'_, '_, 's>, found: &mut Found<'s>) {
    let change = review.change();
    let sites = review.reach().sites.iter().filter(|it| !it.facts.matches.is_empty());
    let files = sites.map(|it| (FileFacts { file: it.file, facts: it.facts }, Extent::All));
    for (file, fault) in new_faults(Rule::MissingCase, change, files.collect(), search) {
        found.proven(&fault, file, fault.span, fault.message()).help =
            fault.cause().map(|it| review.declaration(it));
    }
}

fn search<'s>(
    tree: TreeFacts<'_, 's>,
    file: FileFacts<'s>,
    is_wanted: Wanted<'_>,
) -> Vec<Uncovered<'s>> {
    let Some(language) = checks::of(file.file).matches() else { return Vec::new() };
    let wanted = file.facts.matches.iter().filter(|it| is_wanted(it.span));
    let live = wanted.filter(|it| !file.facts.is_guarded(it.span.start));
    live.filter_map(|it| {
        let mut coverage = Coverage { tree, file, language, steps: 0 };
        let rows = file.facts[it.arms].iter().map(|&arm| vec![arm]).collect();
        let variants = coverage.gap(rows).filter(|it| !it.is_empty())?;
        Some(Uncovered { span: it.span, variants })
    })
    .collect()
}

/// The patterns that one arm has left to match, the next one last.
type Row = Vec<Expr>;

/// What a pattern tests for first.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Head<'s> {
    Variant(Definition<'s>),
    /// A tuple, a struct or a library's variant. We cannot tell what else the value could be.
    Other(&'s str),
}

/// Searches for a value that no arm matches, one column of patterns at a time.
struct Coverage<'c, 's> {
    tree: TreeFacts<'c, 's>,
    file: FileFacts<'s>,
    language: &'static dyn MatchChecks,
    steps: usize,
}

impl<'s> Coverage<'_, 's> {
    /// The variants that lead to such a value, if there certainly is one.
    fn gap(&mut self, mut rows: Vec<Row>) -> Option<Vec<Definition<'s>>> {
        if rows.is_empty() {
            return Some(Vec::new());
        }
        let mut split = Vec::new();
        while let Some(mut row) = rows.pop() {
            self.steps += 1;
            if self.steps > MAX_STEPS || row.iter().all(|&it| it == Expr::Unknown) {
                return None;
            }
            match row.pop()? {
                Expr::Node(id) if let Node::Either(one, other) = self.file.facts[id] => {
                    rows.extend([one, other].map(|it| [&row[..], &[it]].concat()));
                }
                pattern => split.push((self.take_apart(pattern), row)),
            }
        }
        let heads = split.iter().filter_map(|(it, _)| Some(it.as_ref()?.0)).unique().collect_vec();
        // The rows that a value with this head may match, with its parts in its place.
        let rows_for = |head: Option<Head<'s>>| {
            let alike = split.iter().filter_map(|(it, _)| it.filter(|it| Some(it.0) == head));
            let width = alike.map(|(_, parts)| parts.len()).max().unwrap_or(0);
            let specialise = |(first, rest): &(Option<(Head<'s>, &[Expr])>, Row)| {
                let parts = match *first {
                    Some((own, _)) if Some(own) != head => return None,
                    Some((_, parts)) if parts.len() == width => parts.to_vec(),
                    _ => vec![Expr::Unknown; width],
                };
                Some(rest.iter().copied().chain(parts.into_iter().rev()).collect())
            };
            split.iter().filter_map(specialise).collect_vec()
        };
        let unnamed = self.unnamed_variants(&heads)?;
        if (heads.is_empty() || !unnamed.is_empty())
            && let Some(further) = self.gap(rows_for(None))
        {
            return Some(if further.is_empty() { unnamed } else { further });
        }
        heads.iter().find_map(|&head| {
            let can_occur = match head {
                Head::Variant(it) => self.language.needs_arm(self.tree, it),
                Head::Other(_) => true,
            };
            can_occur.then(|| self.gap(rows_for(Some(head))))?
        })
    }

    /// The variants that need an arm, and are not among `heads`. None if those are not all of one type.
    fn unnamed_variants(&self, heads: &[Head<'s>]) -> Option<Vec<Definition<'s>>> {
        let owner = |head: &Head<'s>| if let Head::Variant(it) = head { it.parent() } else { None };
        if !heads.iter().map(owner).all_equal() {
            return None;
        }
        let is_named = |variant: &Definition<'s>| {
            heads.iter().any(|it| matches!(it, Head::Variant(it) if it.name() == variant.name()))
        };
        let all = heads.first().and_then(owner).into_iter();
        let unnamed =
            all.flat_map(|it| it.children_of_kind(Kind::Variant)).filter(|it| !is_named(it));
        Some(unnamed.filter(|&it| self.language.needs_arm(self.tree, it)).collect())
    }

    /// A pattern's head and the patterns inside it. None for one that may match anything.
    fn take_apart(&self, pattern: Expr) -> Option<(Head<'s>, &'s [Expr])> {
        let facts = self.file.facts;
        match pattern {
            Expr::Reference(name) => Some((self.head(name)?, &[])),
            Expr::Node(id) => match facts[id] {
                Node::Tuple(parts) => Some((Head::Other(""), &facts[parts])),
                Node::Apply(Expr::Reference(name), parts) => {
                    Some((self.head(name)?, &facts[parts]))
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn head(&self, name: ReferenceId) -> Option<Head<'s>> {
        let (tree, file) = (self.tree, self.file);
        match tree.reference(file.file, name) {
            Resolution::Found(it) if it.kind() == Kind::Variant => {
                let is_settled = it.source().is_whole()
                    && self.language.is_settled(tree, file, &file.facts[name], it);
                is_settled.then_some(Head::Variant(it))
            }
            Resolution::Found(it) if it.kind() == Kind::Struct => Some(Head::Other(it.name())),
            Resolution::External => Some(Head::Other(&file.facts[file.facts[name].name])),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use sextant_fixture::check_change;

    #[test]
    fn a_new_variant_needs_an_arm_in_each_match() {
        check_change(
            r#"
=== Cargo.toml
[package]
name = "shop"
edition = "2021"
=== src/lib.rs (before)
mod price;
pub enum Size { Small, Large(u8) }
=== src/lib.rs (after)
mod price;
pub enum Size {
    Small,
    Large(u8),
    Huge { by: u8 },
    Impossible(std::convert::Infallible),
    #[cfg(windows)]
    Other,
}
=== src/price.rs
use crate::Size::{self, *};
pub fn plain(size: Size) -> u8 {
    match size { Size::Small => 1, Size::Large(n) => n }
//^ error missing-case: this match does not cover `Size.Huge`
}
pub fn open(size: &Size, other: Option<Size>) {
    match size { Small => {} rest => drop(rest) }
    match (size, other) { (Small, None) | (_, Some(_)) => {} (_, None) => {} }
    assert!(matches!(size, Small));
}
"#,
        );
    }

    #[test]
    fn nested_and_guarded_arms_are_followed() {
        check_change(
            r#"
=== Cargo.toml
[package]
name = "shop"
edition = "2021"
=== src/lib.rs (after)
#[derive(PartialEq)]
pub enum Side { Left, Right, Up }
const FIRST: Side = Side::Left;
pub fn nested(side: Option<Side>) {
    match side { Some(Side::Left | Side::Right) | None => {} }
//^ error missing-case: `Side.Up`
}
impl Side {
    pub fn guarded(self, n: u8) {
        match self { Self::Left | Self::Up => {} Self::Right if n > 1 => {} }
//^ error missing-case: `Side.Right`
    }
    pub fn sound(self, other: Self, flag: bool) {
        match (&self, other) {
            (Self::Left, _) | (_, Self::Left) => {}
            (Self::Right | Self::Up, Self::Right) => {}
            (_, last @ Self::Up) => drop(last),
        }
        match (flag, &self) { (true, _) | (false, Self::Left | Self::Right | Self::Up) => {} }
        match self { FIRST | Self::Right | Self::Up => {} }
    }
}
"#,
        );
    }
}
