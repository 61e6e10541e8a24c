//! What the compiler asks of an object literal, and of the attributes of a JSX element.

use sextant_facts::{Expr, LiteralForm, Node};
use sextant_resolve::Fields;
use sextant_resolve::language::Words;
use sextant_verify::checks::{LiteralChecks, WrittenLiteral};
use sextant_verify::names::spelling;

use super::properties::{
    is_member_of, is_on_every_object, is_typed, may_gain_members, requires_own_modules,
};
use crate::typescript::TypeScript;

/// What React, Vue and the common styling libraries let any element have.
static ON_EVERY_ELEMENT: Words = Words::new("key ref children class css sx tw");

impl LiteralChecks for TypeScript {
    fn takes_type_from_context(&self) -> bool {
        true
    }

    fn fields_wanted<'s>(&self, written: WrittenLiteral<'_, 's>) -> Vec<Fields<'s>> {
        let WrittenLiteral { tree, source, literal } = written;
        if !is_typed(source.file) || requires_own_modules(source.facts) {
            return Vec::new();
        }
        let mut cases = tree.wanted_fields(source.file, literal);
        if cases.iter().all(|it| it.is_open && it.known.is_empty()) {
            return Vec::new();
        }
        let spreads = source.facts[literal.spreads].iter();
        let spread: Vec<_> = spreads.flat_map(|&it| tree.fields(source.file, it)).collect();
        // To spread `any` makes the whole literal `any`.
        if spread.iter().any(|it| it.is_open || may_gain_members(tree, it)) {
            return Vec::new();
        }
        let is_element = literal.form == LiteralForm::Element;
        for case in &mut cases {
            // Anything goes where `{}` is wanted.
            case.is_open |= case.known.is_empty() && !is_element;
            let is_given =
                |name: &str| literal.keys.iter().any(|it| source.facts[it.name] == *name);
            let mut due = case.known.iter().filter(|it| it.is_required && !is_given(it.name));
            if due.next().is_none() {
                continue;
            }
            let has_defaults = is_element && may_have_default_props(written, case);
            for field in case.known.iter_mut().filter(|it| it.is_required && !is_given(it.name)) {
                field.is_required = !has_defaults
                    && spread.iter().all(|it| it.lacks(field.name))
                    && !is_on_every_object(tree, field.name);
            }
        }
        cases
    }

    fn allows_key<'s>(
        &self,
        written: WrittenLiteral<'_, 's>,
        fields: &Fields<'s>,
        key: &str,
    ) -> bool {
        let is_on_every_element = || {
            key.contains(['-', ':'])
                || ON_EVERY_ELEMENT.contains(key)
                || is_member_of(written.tree, key, &["IntrinsicAttributes", "Attributes"])
        };
        // A spread may take the key's place, and what it brings is not checked.
        let mut spreads = written.source.facts[written.literal.spreads].iter();
        (written.literal.form == LiteralForm::Element && is_on_every_element())
            || spreads.any(|&it| {
                written.tree.fields(written.source.file, it).iter().any(|it| !it.lacks(key))
            })
            || may_gain_members(written.tree, fields)
    }

    fn doubt_about_literal(&self, written: WrittenLiteral<'_, '_>) -> Option<&'static str> {
        (!written.tree.is_type_checked(written.source.file))
            .then_some("no project compiles its file")
    }
}

/// Whether a file that declares the props, or names the component, sets `defaultProps`.
fn may_have_default_props<'s>(written: WrittenLiteral<'_, 's>, props: &Fields<'s>) -> bool {
    let (tree, facts) = (written.tree, written.source.facts);
    let tag = match written.literal.wanted {
        Expr::Node(id) if let Node::Props(component, _) = facts[id] => spelling(facts, component),
        _ => "",
    };
    let mut setters =
        tree.files_using("defaultProps").into_iter().chain(tree.files_defining("defaultProps"));
    setters.any(|file| {
        props.holders.iter().any(|it| it.file == file)
            || tree.facts(file).symbols_named(tag).next().is_some()
    })
}
