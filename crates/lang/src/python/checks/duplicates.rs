//! When a name may be defined twice.

use sextant_facts::{Decorator, Dialect, Expr, Facts, Flags, Kind, Origin, Symbol, SymbolId};
use sextant_resolve::Definition;
use sextant_resolve::language::Words;
use sextant_verify::checks::DuplicateChecks;
use sextant_verify::view::{FileFacts, TreeFacts};

use crate::python::Python;

/// Words in the names of decorators that gather several functions under one name.
static DISPATCH_WORDS: Words = Words::new(
    "dispatch dispatcher multidispatch singledispatch typedispatch multimethod overload register",
);

impl DuplicateChecks for Python {
    fn must_be_unique(&self, source: FileFacts<'_>, symbol: &Symbol) -> bool {
        // A later cell often tries a function again.
        source.file.dialect() != Dialect::Notebook
            && !symbol.flags.intersects(Flags::CONDITIONAL | Flags::OVERLOAD)
    }

    /// Python allows it, so it is a fault only if the first definition is lost unused.
    fn clash<'s>(
        &self,
        _: TreeFacts<'_, 's>,
        first: Definition<'s>,
        second: Definition<'s>,
    ) -> bool {
        let (facts, a, b) = (first.facts, first.symbol(), second.symbol());
        let is_def = |symbol: &Symbol| symbol.kind.is_callable() || symbol.kind == Kind::Class;
        let is_used = || facts.references.iter().any(|used| used.origin == Origin::Bound(first.id));
        is_def(a) && is_def(b) && !may_be_registered(facts, a, b) && !is_used()
    }

    fn clashes_across_scopes<'s>(
        &self,
        _: TreeFacts<'_, 's>,
        _: FileFacts<'s>,
        _: &[SymbolId],
        _: &dyn Fn(&Symbol) -> bool,
    ) -> Vec<(SymbolId, Definition<'s>)> {
        Vec::new()
    }

    fn may_be_built_apart(&self, _: FileFacts<'_>, _: FileFacts<'_>) -> bool {
        true
    }
}

/// Whether a decorator or a base class may have kept the first definition somewhere.
fn may_be_registered(facts: &Facts, first: &Symbol, second: &Symbol) -> bool {
    let spellings = |symbol| facts.decorators_of(symbol).iter().map(|it| it.spelling);
    let is_decorated = (first.flags | second.flags).contains(Flags::DECORATED);
    let is_in_function = facts[first.scope].owner.is_some_and(|it| facts[it].kind.is_callable());
    // A second test of one name hides the first, whatever marks it has.
    let are_unlike = !first.flags.contains(Flags::TEST) && !spellings(first).eq(spellings(second));
    (is_decorated && (is_in_function || are_unlike))
        || (first.kind == Kind::Class && first.bases.len > 0 && first.flags.contains(Flags::LOCAL))
        || facts.decorators_of(second).iter().any(|it| dispatches(facts, it))
}

fn dispatches(facts: &Facts, decorator: &Decorator) -> bool {
    let written = &facts[decorator.name];
    let imported = facts.symbols_named(written).filter_map(|(_, it)| match it.value {
        Expr::Reference(source) if it.kind == Kind::Import => Some(&facts[facts[source].name]),
        _ => None,
    });
    let mut names = imported.chain([written]);
    names.any(|name| name.split('_').any(|word| DISPATCH_WORDS.contains(word)))
}
