//! Ways of telling apart the definitions of one name, which several languages share.

use sextant_facts::{Call, Flags, Kind};
use sextant_resolve::Definition;
use sextant_resolve::language::{Fit, SourceFile};

/// Whether the same kind of use would find both, where a name may be a type, a value and a macro.
pub(crate) fn share_a_space(one: Definition<'_>, other: Definition<'_>) -> bool {
    let space = |it: Definition<'_>| {
        let is_value = !matches!(it.kind(), Kind::Interface | Kind::Type | Kind::Module);
        (is_value, it.kind() == Kind::Macro, it.has(Flags::STATIC))
    };
    space(one) == space(other)
}

/// Whether a call starts with the string that an overload wants, if it wants one: `on("click")`.
pub(crate) fn fit_by_first_literal(
    from: SourceFile<'_>,
    call: &Call,
    overload: Definition<'_>,
) -> Fit {
    let parameter = overload.children_of_kind(Kind::Parameter).next();
    let wanted = parameter.and_then(|it| it.facts.text_of(it.symbol().value));
    let given = || from.facts[call.arguments].first().and_then(|&it| from.facts.text_of(it));
    match wanted {
        None => Fit::Maybe,
        _ if wanted == given() => Fit::Surely,
        _ => Fit::No,
    }
}
