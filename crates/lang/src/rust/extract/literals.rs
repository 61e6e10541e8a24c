//! Structs and variants that are written out, as values or as patterns.

use ra_ap_parser::SyntaxKind::*;
use sextant_facts::{Expr, Flags, Key, Literal, LiteralForm};

use super::Walker;
use super::expressions::has_attribute;
use super::parse::{Ast, parts};

impl Walker<'_> {
    /// Records `Name { .. }`, unless it leaves the rest of its fields to `..`.
    pub(super) fn note_record(&mut self, node: Ast<'_>, name: Expr, form: LiteralForm) {
        let (Some(path), Some(list)) = (node.child(PATH), parts(node).nth(1)) else { return };
        let inside = self.tokens_in(list.span());
        let is_field = |it: Ast<'_>| matches!(it.kind(), RECORD_EXPR_FIELD | RECORD_PAT_FIELD);
        let after_fields =
            parts(list).filter(|it| is_field(*it)).last().map_or(0, |it| it.span().end);
        if inside.iter().any(|it| it.kind == DOT && it.span.start >= after_fields) {
            return;
        }
        let key = |field: Ast<'_>| {
            let name = field.child(NAME_REF).or_else(|| {
                parts(field).last()?.descendants().find(|it| matches!(it.kind(), NAME | NAME_REF))
            });
            let word = self.word(name?.span());
            Some(Key { name: word.name, at: word.at, text: None })
        };
        if let Some(keys) = parts(list).map(key).collect() {
            self.note_literal(path, name, form, keys, 0);
        }
    }

    /// Records `Name(..)`, or as a pattern `Path::Name`, if it may be a type of the project's.
    pub(super) fn note_tuple<'a>(
        &mut self,
        path: Ast<'_>,
        name: Expr,
        form: LiteralForm,
        mut values: impl Iterator<Item = Ast<'a>>,
    ) {
        let last = path.child(PATH_SEGMENT).map_or("", |it| self.text(it));
        if !last.starts_with(char::is_uppercase) || matches!(last, "Some" | "Ok" | "Err") {
            return;
        }
        let is_one = |it: Ast<'_>| {
            !has_attribute(it)
                && !matches!(it.kind(), REST_PAT | MACRO_PAT)
                && self.text(it) != ".."
        };
        match values.try_fold(0_u16, |count, it| count.checked_add(1).filter(|_| is_one(it))) {
            Some(0) if form == LiteralForm::Value => {}
            Some(count) => self.note_literal(path, name, form, [].into(), count),
            None => {}
        }
    }

    fn note_literal(
        &mut self,
        path: Ast<'_>,
        wanted: Expr,
        form: LiteralForm,
        keys: Box<[Key]>,
        positional: u16,
    ) {
        // A macro may fill in the rest.
        if wanted != Expr::Unknown && !self.around.flags.contains(Flags::DECORATED) {
            let (head, spreads) = (path.span(), self.out.list(&[]));
            self.out.facts.literals.push(Literal { form, head, wanted, keys, positional, spreads });
        }
    }
}
