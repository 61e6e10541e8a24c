//! Patterns: the variables that they bind, and the part of a value that each receives.

use ra_ap_parser::SyntaxKind::*;
use sextant_facts::{Demand, Expr, Flags, Kind, LiteralForm, MarkKind, Node, Role, Span};

use super::Walker;
use super::macros::Position;
use super::parse::{Ast, parts};

/// What is true of every variable in one pattern.
#[derive(Clone, Copy)]
pub(super) struct Binding {
    declaration: Span,
    /// The pattern may fail to match, so a name in it may be a constant or a variant.
    is_refutable: bool,
    pub(super) flags: Flags,
}

impl Binding {
    pub(super) fn irrefutable(declaration: Span) -> Self {
        Self { declaration, is_refutable: false, flags: Flags::LOCAL | Flags::SEQUENTIAL }
    }

    pub(super) fn refutable(declaration: Span) -> Self {
        Self { is_refutable: true, ..Self::irrefutable(declaration) }
    }
}

impl Walker<'_> {
    pub(super) fn pattern(&mut self, node: Ast<'_>, value: Expr, binding: Binding) {
        if matches!(node.kind(), TUPLE_PAT | TUPLE_STRUCT_PAT | RECORD_PAT | LITERAL_PAT) {
            self.out.demand(Demand::Consumed, value);
        }
        match node.kind() {
            IDENT_PAT => self.name_pattern(node, value, binding),
            PATH_PAT => _ = self.tuple_name(node),
            TUPLE_PAT => self.positions(node, value, binding),
            TUPLE_STRUCT_PAT => {
                let variant = self.tuple_name(node);
                if matches!(node.child(PATH).map(|path| self.text(path)), Some("Some" | "Ok")) {
                    let inner = self.out.derive(value, Node::Unwrapped);
                    parts(node).skip(1).for_each(|part| self.pattern(part, inner, binding));
                } else {
                    let whole = self.out.derive(variant, |variant| Node::Matched(variant, value));
                    self.positions(node, whole, binding);
                }
            }
            RECORD_PAT => {
                let ty = self.path_in(node, Role::Read);
                self.note_record(node, ty, LiteralForm::Pattern);
                let whole = self.out.derive(ty, |ty| Node::Matched(ty, value));
                for field in node.all(RECORD_PAT_FIELD_LIST).flat_map(|l| l.all(RECORD_PAT_FIELD)) {
                    let Some(inner) = parts(field).last() else { continue };
                    let name = field.child(NAME_REF).or_else(|| inner.child(NAME));
                    if !field.has(NAME_REF) {
                        self.out.mark(MarkKind::Shorthand, inner.span());
                    }
                    self.with_attributes(field, |this, _| {
                        let part = name.map(|name| this.field(whole, name, Role::Read));
                        this.pattern(inner, part.unwrap_or_default(), binding);
                    });
                }
            }
            SLICE_PAT => {
                let element = self.out.derive(value, Node::Element);
                for part in parts(node) {
                    self.pattern(part, if part.has(REST_PAT) { value } else { element }, binding);
                }
            }
            MACRO_PAT => {
                // It may bind the names that it is given.
                self.open_scope();
                node.first().map(|call| self.macro_call(call, Position::Other));
            }
            CONST_BLOCK_PAT => _ = self.walk_parts(node),
            _ => parts(node).for_each(|part| self.pattern(part, value, binding)),
        }
    }

    /// Reads the path of `Name` or `Name(..)`.
    fn tuple_name(&mut self, node: Ast<'_>) -> Expr {
        let Some(path) = node.child(PATH) else { return Expr::Unknown };
        let name = self.path(path, Role::Read);
        self.note_tuple(path, name, LiteralForm::Pattern, parts(node).skip(1));
        name
    }

    fn name_pattern(&mut self, node: Ast<'_>, value: Expr, binding: Binding) {
        let Some(name) = node.child(NAME) else { return };
        let word = self.word(name.span());
        let is_bare = node.span() == name.span();
        if binding.is_refutable && is_bare && self.text(name).starts_with(char::is_uppercase) {
            // Were there no such constant, it would be a variable, and no error.
            self.out.bare(word, Role::Tentative);
            return;
        }
        let symbol = self.out.define(word, Kind::Variable, binding.declaration, binding.flags);
        self.out.facts[symbol].value = value;
        parts(node).skip(1).for_each(|inner| self.pattern(inner, value, binding));
    }

    fn positions(&mut self, node: Ast<'_>, mut whole: Expr, binding: Binding) {
        for (index, part) in parts(node).filter(|part| part.kind() != PATH).enumerate() {
            match (part.kind(), u8::try_from(index)) {
                (WILDCARD_PAT, _) => {}
                (REST_PAT, _) => whole = Expr::Unknown,
                (_, Err(_)) => self.pattern(part, Expr::Unknown, binding),
                (_, Ok(index)) => {
                    let value = self.out.derive(whole, |whole| Node::Nth(whole, index));
                    self.pattern(part, value, binding);
                }
            }
        }
    }
}
