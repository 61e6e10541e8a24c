//! The patterns of a `match`, as far as telling whether they cover every variant needs.

use ra_ap_parser::SyntaxKind::*;
use sextant_facts::{Expr, Match, Node, ReferenceId, Span};
use smallvec::SmallVec;

use super::Walker;
use super::parse::{Ast, parts};

impl Walker<'_> {
    /// Records a `match` that has been walked, and whose references start at the index `first`.
    pub(super) fn note_match(&mut self, node: Ast<'_>, first: usize) {
        let Some(list) = node.child(MATCH_ARM_LIST) else { return };
        let unguarded = || parts(list).filter(|arm| !arm.has(MATCH_GUARD));
        let patterns = || unguarded().filter_map(|arm| parts(arm).next());
        let names_own_variant = |it: Ast<'_>| {
            matches!(it.kind(), PATH | NAME)
                && self.text(it).starts_with(char::is_alphabetic)
                && self.text(it).contains(char::is_uppercase)
                && !matches!(self.text(it), "Some" | "None" | "Ok" | "Err")
        };
        // A macro may add arms to a `match` in its arguments.
        if self.around.macro_depth > 0
            || patterns().any(|it| it.kind() == WILDCARD_PAT)
            || !patterns().flat_map(Ast::descendants).any(names_own_variant)
        {
            return;
        }
        let mut next = first;
        let arms: SmallVec<[_; 8]> = patterns().map(|it| self.outline(it, &mut next)).collect();
        if !arms.contains(&Expr::Unknown) {
            let end = parts(node).next().map_or(list.start(), |subject| subject.span().end);
            let (span, arms) = (Span::new(node.start(), end), self.out.list(&arms));
            self.out.facts.matches.push(Match { span, arms });
        }
    }

    /// The outline of a pattern. Patterns are outlined in the order in which they were walked, so
    /// the search for each name goes on from the `next` reference.
    fn outline(&mut self, pattern: Ast<'_>, next: &mut usize) -> Expr {
        let inner = || parts(pattern).filter(|it| !matches!(it.kind(), PATH | NAME));
        match pattern.kind() {
            IDENT_PAT | REF_PAT | PAREN_PAT if let Some(only) = inner().next() => {
                self.outline(only, next)
            }
            IDENT_PAT if !self.text(pattern).starts_with(char::is_uppercase) => Expr::Unknown,
            IDENT_PAT | PATH_PAT | RECORD_PAT => self.name_in(pattern, next),
            OR_PAT => {
                let all: SmallVec<[_; 4]> = inner().map(|it| self.outline(it, next)).collect();
                let either = |one, other| self.out.node(Node::Either(one, other));
                all.into_iter().reduce(either).unwrap_or_default()
            }
            TUPLE_PAT | TUPLE_STRUCT_PAT => {
                let name = (pattern.kind() != TUPLE_PAT).then(|| self.name_in(pattern, next));
                if inner().any(|it| it.kind() == REST_PAT) {
                    return name.unwrap_or_default();
                }
                let all: SmallVec<[_; 4]> = inner().map(|it| self.outline(it, next)).collect();
                if all.iter().all(|&it| it == Expr::Unknown) {
                    return name.unwrap_or_default();
                }
                let all = self.out.list(&all);
                self.out.node(name.map_or(Node::Tuple(all), |name| Node::Apply(name, all)))
            }
            _ => Expr::Unknown,
        }
    }

    /// The reference that was recorded for the last name of a pattern's path.
    fn name_in(&mut self, pattern: Ast<'_>, next: &mut usize) -> Expr {
        let last = || pattern.child(PATH)?.child(PATH_SEGMENT)?.child(NAME_REF);
        let Some(name) = pattern.child(NAME).or_else(last) else { return Expr::Unknown };
        let later = &self.out.facts.references[*next..];
        let Some(offset) = later.iter().position(|it| name.span().contains(it.at)) else {
            return Expr::Unknown;
        };
        *next += offset;
        Expr::Reference(ReferenceId::new(*next))
    }
}
