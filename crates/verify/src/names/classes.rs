//! Where no compiler checks members, what an instance can have beyond those that its class and
//! that class's ancestors declare. Whether they declare one is for the resolver to say.

use sextant_facts::{Flags, Kind, MentionKind, ReceiverForm, Role};
use sextant_resolve::{Definition, constructor_name};

use super::members::{rule_out_assignment, rule_out_earlier_uses, rule_out_other_types};
use super::{Dangling, Doubt, Removal, doubt_if, spelling};
use crate::view::TreeFacts;

/// Each costs a search for its own heirs, and bases can form a cycle.
const MAX_HEIRS: usize = 64;

/// A subclass, a mixin or an assignment may give an instance of `class` the member.
pub fn rule_out_additions<'s>(used: &Dangling<'_, 's>, class: Definition<'s>) -> Result<(), Doubt> {
    rule_out_partial_class(used, class)?;
    if is_call_on_lone_class(used, class) {
        return rule_out_assignment(used);
    }
    rule_out_earlier_uses(used)?;
    rule_out_other_types(used)
}

/// A base that is out of sight may have a method like the one removed.
pub fn rule_out_inherited_method<'s>(
    used: &Dangling<'_, 's>,
    removal: &Removal<'s>,
) -> Result<(), Doubt> {
    doubt_if(removal.was.kind() != Kind::Method, "a base or reflection may set the attribute")?;
    doubt_if(removal.was_override(), "the method overrode one of a base")?;
    if removal.is_rename() {
        let may_inherit = |class| used.tree.may_inherit_unseen(class, used.name());
        return doubt_if(used.receiver().is_some_and(may_inherit), "a base may have the old name");
    }
    let may_inherit = |class: Definition<'s>| {
        class.has(Flags::DECORATED) || used.tree.may_inherit_unseen(class, used.name())
    };
    doubt_if(
        used.receiver().is_none_or(may_inherit),
        "a base or a decorator may supply the method",
    )?;
    doubt_if(!removal.is_final(used.change, used.checks), "the change may define it anew")
}

/// The class may not say all that its instances have.
fn rule_out_partial_class<'s>(used: &Dangling<'_, 's>, class: Definition<'s>) -> Result<(), Doubt> {
    let symbol = class.symbol();
    let members = || class.facts.children(class.id).map(|(_, member)| member);
    doubt_if(
        class.kind() != Kind::Class || symbol.flags.intersects(Flags::LOCAL | Flags::CONDITIONAL),
        "its type is not a class that is declared once",
    )?;
    doubt_if(
        !members().any(|it| it.kind == Kind::Method),
        "its class is a mere bag of attributes",
    )?;
    doubt_if(
        is_named_as_mixin(class.name()) || base_names(class).into_iter().any(is_named_as_mixin),
        "its class is a mixin",
    )?;
    let subtypes = used.tree.subtypes(class);
    let mixes = |below: &Definition<'s>| {
        below.symbol().bases.len != 1 || below.symbol().flags.contains(Flags::DECORATED)
    };
    doubt_if(subtypes.iter().any(mixes), "a subclass mixes its class with others")?;
    let has_constructor =
        || members().any(|it| constructor_name(class.file) == Some(&class.facts[it.name]));
    doubt_if(
        !subtypes.is_empty() && symbol.bases.len == 0 && !has_constructor(),
        "its class only lends methods to its subclasses",
    )?;
    doubt_if(
        subtypes.is_empty() && has_word(class.name(), "Base") && !is_instantiated(used, class),
        "its class is a base for subclasses outside the project",
    )
}

/// Whether a class that is instantiated, and that nothing extends, calls the name on itself.
/// What other classes have cannot help it then.
fn is_call_on_lone_class<'s>(used: &Dangling<'_, 's>, class: Definition<'s>) -> bool {
    let facts = used.source.facts;
    let is_in_own_method = || {
        let function = facts.innermost(used.reference().at, |id| facts[id].kind.is_callable());
        function.is_some_and(|id| facts[id].parent == Some(class.id))
    };
    used.role() == Role::Call
        && used.reference().receiver == ReceiverForm::Own
        && class.file == used.source.file
        && !used.name().starts_with("__")
        && !facts.has_mention(MentionKind::Quoted, used.name())
        && is_in_own_method()
        && used.tree.subtypes(class).is_empty()
        && is_instantiated(used, class)
}

fn is_instantiated<'s>(used: &Dangling<'_, 's>, class: Definition<'s>) -> bool {
    used.tree.uses(class).iter().any(|it| it.role() == Role::Call)
}

/// Whether a type that extends `of`, at any remove, declares this member.
pub fn has_heir_with<'s>(tree: TreeFacts<'_, 's>, of: Definition<'s>, name: &str) -> bool {
    let mut heirs = vec![of];
    for next in 0..MAX_HEIRS {
        let Some(&heir) = heirs.get(next).filter(|it| !it.name().is_empty()) else { return false };
        for below in tree.subtypes(heir) {
            // Its other bases may have it.
            if below.members(name).next().is_some() || below.symbol().bases.len > 1 {
                return true;
            }
            heirs.push(below);
        }
    }
    true
}

/// The last name of each of a type's bases.
pub fn base_names(of: Definition<'_>) -> Vec<&str> {
    of.facts[of.symbol().bases].iter().map(|&base| spelling(of.facts, base)).collect()
}

/// Nothing but its name says that a class is meant to be joined with others.
pub(super) fn is_named_as_mixin(name: &str) -> bool {
    has_word(name, "Mixin") || has_word(name, "MixIn")
}

/// Whether a name in camel case has this word: `Base` is in `ViewBase`, but not in `Baseball`.
fn has_word(name: &str, word: &str) -> bool {
    name.match_indices(word).any(|(at, _)| !name[at + word.len()..].starts_with(char::is_lowercase))
}
