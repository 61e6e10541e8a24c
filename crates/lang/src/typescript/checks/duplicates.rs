//! When a name may be defined twice.

use sextant_facts::{Dialect, Flags, Kind, Symbol, SymbolId};
use sextant_resolve::Definition;
use sextant_verify::checks::{DuplicateChecks, kind_meant};
use sextant_verify::view::{FileFacts, TreeFacts};

use crate::typescript::TypeScript;

impl DuplicateChecks for TypeScript {
    fn must_be_unique(&self, file: FileFacts<'_>, symbol: &Symbol) -> bool {
        // `exports.a = ...` may be assigned again.
        file.file.dialect() != Dialect::TypeScriptDeclaration
            && !file.file.is_minified()
            && !symbol.flags.contains(Flags::UNSCOPED | Flags::EXPORTED)
            && !symbol.flags.intersects(Flags::CONDITIONAL | Flags::OVERLOAD)
    }

    fn clash<'s>(
        &self,
        tree: TreeFacts<'_, 's>,
        first: Definition<'s>,
        second: Definition<'s>,
    ) -> bool {
        if (first.symbol().flags ^ second.symbol().flags)
            .intersects(Flags::STATIC | Flags::UNSCOPED)
        {
            return false;
        }
        let is_value =
            |kind| matches!(kind, Kind::Function | Kind::Class | Kind::Constant | Kind::Variant);
        // A component may have two scripts, each with names of its own.
        let is_component = matches!(first.file.dialect(), Dialect::Vue | Dialect::Svelte);
        match (kind_meant(tree, first), kind_meant(tree, second)) {
            (Kind::Type, other) | (other, Kind::Type) => other.is_type(),
            (Kind::Method, Kind::Method) => true,
            // JavaScript lets the later key win, and compiled templates count on that.
            (Kind::Field, Kind::Field) => {
                matches!(first.file.dialect(), Dialect::TypeScript | Dialect::Tsx)
            }
            (a, b) => is_value(a) && is_value(b) && !is_component,
        }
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
