//! When two definitions of one name cannot both stand.

use sextant_facts::{Expr, Facts, Flags, Kind, List, Node, Origin, ScopeKind, Symbol, SymbolId};
use sextant_resolve::Definition;
use sextant_verify::checks::DuplicateChecks;
use sextant_verify::view::{FileFacts, TreeFacts};

use crate::nominal::Profile;
use crate::nominal::rules::is_top_level;

/// Types that nest deeper than this are taken to differ.
const MAX_DEPTH: usize = 16;

impl DuplicateChecks for Profile {
    fn must_be_unique(&self, _: FileFacts<'_>, symbol: &Symbol) -> bool {
        !symbol
            .flags
            .intersects(Flags::CONDITIONAL | Flags::PARTIAL | Flags::UNSCOPED | Flags::EXTENSION)
            && !matches!(symbol.kind, Kind::Import | Kind::Module)
    }

    fn clash<'s>(
        &self,
        tree: TreeFacts<'_, 's>,
        first: Definition<'s>,
        second: Definition<'s>,
    ) -> bool {
        let sort = |it: Definition<'s>| {
            let is_initialiser = it.has(Flags::CONSTRUCTOR).then(|| it.has(Flags::STATIC));
            (
                it.kind().is_type(),
                it.kind().is_callable(),
                is_initialiser,
                it.children_of_kind(Kind::TypeParameter).count(),
            )
        };
        let parameters = |it: Definition<'s>| {
            it.children_of_kind(Kind::Parameter).filter(move |_| it.kind().is_callable())
        };
        let are_alike = |(ours, theirs): (Definition<'s>, Definition<'s>)| {
            ours.has(Flags::BY_REFERENCE) == theirs.has(Flags::BY_REFERENCE)
                && is_spelled_alike(
                    first.facts,
                    ours.symbol().value,
                    theirs.symbol().value,
                    MAX_DEPTH,
                )
        };
        // Bounds may tell the parameters of generic methods apart.
        let is_bounded = |it: Definition<'s>| {
            it.kind().is_callable()
                && it.children_of_kind(Kind::TypeParameter).any(|it| it.symbol().bases.len > 0)
        };
        sort(first) == sort(second)
            && parameters(first).count() == parameters(second).count()
            && parameters(first).zip(parameters(second)).all(are_alike)
            && !is_bounded(first)
            && !is_bounded(second)
            && (self.names.is_compiled)(tree, second.file)
    }

    fn clashes_across_scopes<'s>(
        &self,
        tree: TreeFacts<'_, 's>,
        file: FileFacts<'s>,
        candidates: &[SymbolId],
        is_new: &dyn Fn(&Symbol) -> bool,
    ) -> Vec<(SymbolId, Definition<'s>)> {
        let is_shared = |it: &Definition<'s>| {
            it.kind().is_type() && is_top_level(*it) && !it.has(Flags::PRIVATE)
        };
        let twin = |own: Definition<'s>| {
            let is_twin = |other: &Definition<'s>| {
                other.file != own.file
                    && other.file.folder() == own.file.folder()
                    && other.file.language() == own.file.language()
                    && is_shared(other)
                    && self.must_be_unique((*other).into(), other.symbol())
                    && other.facts.package_parts(Some(other.id))
                        == own.facts.package_parts(Some(own.id))
                    && self.clash(tree, *other, own)
            };
            Some((own.id, tree.named(own.name()).into_iter().find(is_twin)?))
        };
        let types = candidates.iter().map(|&id| file.definition(id));
        let twins = types.filter(|it| is_shared(it) && is_new(it.symbol())).filter_map(twin);
        let forbids_shadows =
            self.names.forbids_shadows && (self.names.is_compiled)(tree, file.file);
        let locals = candidates.iter().filter(|_| forbids_shadows);
        twins.chain(locals.filter_map(|&id| Some((id, shadowed(file.definition(id))?)))).collect()
    }

    /// Files in no package are often programs of their own, which are compiled one at a time.
    fn may_be_built_apart(&self, one: FileFacts<'_>, _: FileFacts<'_>) -> bool {
        one.facts.package.is_none_or(|it| one.facts[it].is_empty())
    }
}

/// The parameter, or the local of an outer block, that a local hides within one function.
fn shadowed(local: Definition<'_>) -> Option<Definition<'_>> {
    let (facts, own) = (local.facts, local.symbol().scope);
    if local.kind() != Kind::Variable {
        return None;
    }
    let function = facts.scope_chain(own).position(|it| facts[it].kind == ScopeKind::Function)?;
    local.source().named(local.name()).find(|other| {
        let scope = other.symbol().scope;
        (other.kind() == Kind::Parameter || (other.kind() == Kind::Variable && scope != own))
            && !other.has(Flags::CONDITIONAL | Flags::SEQUENTIAL | Flags::IMPLICIT)
            && facts.scope_chain(own).take(function + 1).any(|it| it == scope)
    })
}

/// Whether two types in one file are written the same.
fn is_spelled_alike(facts: &Facts, one: Expr, other: Expr, depth: usize) -> bool {
    let alike = |one, other| depth > 0 && is_spelled_alike(facts, one, other, depth - 1);
    let all_alike = |one: List, other: List| {
        one.len == other.len && facts[one].iter().zip(&facts[other]).all(|(&a, &b)| alike(a, b))
    };
    match (one, other) {
        (Expr::Primitive(one), Expr::Primitive(other)) => one == other,
        (Expr::Reference(one), Expr::Reference(other)) => {
            facts[one].name == facts[other].name
                && match (facts[one].origin, facts[other].origin) {
                    (Origin::Member(one), Origin::Member(other)) => alike(one, other),
                    (Origin::Free(_), Origin::Free(_)) | (Origin::Bound(_), Origin::Bound(_)) => {
                        true
                    }
                    _ => false,
                }
        }
        (Expr::Node(one), Expr::Node(other)) => match (facts[one], facts[other]) {
            (Node::Instance(one), Node::Instance(other))
            | (Node::Sequence(one), Node::Sequence(other))
            | (Node::Nullable(one), Node::Nullable(other)) => alike(one, other),
            (Node::Apply(one, ours), Node::Apply(other, theirs)) => {
                alike(one, other) && all_alike(ours, theirs)
            }
            _ => false,
        },
        _ => false,
    }
}
