//! Names that nothing uses.

use sextant_facts::{Expr, Flags, Kind, Origin, Reference, Role};
use sextant_resolve::{Definition, Resolution};
use sextant_verify::checks::UnusedChecks;
use sextant_verify::view::TreeFacts;

use crate::go::Go;
use crate::go::resolve::BUILTINS;

impl UnusedChecks for Go {
    fn refuses_unused_imports(&self) -> bool {
        true
    }

    /// A package's name is only guessed from its path, so any qualifier that nothing else accounts
    /// for may be that name.
    fn may_use_import<'s>(&self, tree: TreeFacts<'_, 's>, binding: Definition<'s>) -> bool {
        let (file, facts) = (binding.file, binding.facts);
        let Expr::Module(import) = binding.symbol().value else { return true };
        let is_standard = !facts[facts[import].specifier].contains(['.', '-'])
            && !matches!(tree.import(file, import), Resolution::Module(_));
        let is_guessed = binding.symbol().flags.contains(Flags::IMPLICIT) && !is_standard;
        let has_unknown_qualifier = || {
            facts.references.iter().any(|used| {
                matches!(used.origin, Origin::Member(Expr::Reference(base))
                    if matches!(facts[base].origin, Origin::Free(_))
                        && !matches!(tree.reference(file, base), Resolution::Found(_) | Resolution::Missing(_)))
            })
        };
        matches!(binding.name(), "" | "_" | "." | "C") || (is_guessed && has_unknown_qualifier())
    }

    fn refuses_unused_variables(&self) -> bool {
        true
    }

    /// A predeclared name may be read as what it usually means, and a literal's key as a field.
    fn may_use_variable<'s>(&self, tree: TreeFacts<'_, 's>, variable: Definition<'s>) -> bool {
        let (symbol, function) = (variable.symbol(), variable.parent());
        let may_be_key = |(id, used): (_, &Reference)| {
            used.name == symbol.name
                && used.role == Role::Write
                && matches!(used.origin, Origin::Member(Expr::Node(_)))
                && function.is_none_or(|it| it.symbol().span.contains(used.at))
                && tree.definition(variable.file, id).is_none_or(|it| it.kind() != Kind::Field)
        };
        BUILTINS.contains(variable.name()) || variable.facts.references().any(may_be_key)
    }

    fn is_called_implicitly(&self, name: &str) -> bool {
        matches!(name, "main" | "init")
    }

    fn is_private_function(&self, _: &str, flags: Flags) -> bool {
        !flags.contains(Flags::EXPORTED)
    }
}
