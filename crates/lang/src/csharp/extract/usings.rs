//! `using` directives.

use itertools::Itertools;
use sextant_facts::{Expr, Flags, ImportKind, Kind};
use sextant_syntax::builder::Word;
use smallvec::SmallVec;

use super::Walker;
use super::kinds::{Ast, Cs};

impl Walker<'_> {
    pub(super) fn using(&mut self, node: Ast<'_>) {
        let Some(target) = node.field("target") else { return };
        let is_global = self.has_modifier(node, "global");
        let kind = if is_global { ImportKind::Global } else { ImportKind::Static };
        let alias = node.field("alias").map(|alias| self.word(alias));
        match (alias, self.path(target)) {
            (Some(alias), Some(path)) => {
                self.out.import_name(&path, Some(alias), node.span(), kind);
            }
            (Some(alias), None) => {
                let flags = if is_global { Flags::EXPORTED } else { Flags::PRIVATE };
                let symbol = self.define(alias, Kind::Type, node.span(), flags);
                self.out.facts[symbol].value = self.ty(target);
            }
            (None, Some(path)) if self.has_modifier(node, "static") => {
                self.out.import_members(&path, kind);
            }
            (None, Some(path)) => {
                let specifier = path.iter().map(|word| &self.out.facts[word.name]).join(".");
                let is_optional = self.is_conditional(node.start());
                let namespace = self.out.import(specifier, kind, target.span(), is_optional);
                self.out.glob(namespace, true, false);
            }
            (None, None) => {
                let source =
                    if self.has_modifier(node, "static") { self.ty(target) } else { Expr::Unknown };
                self.out.glob(source, true, false);
            }
        }
    }

    /// The names of `A.B.C` or `global::A.B`; none for any other type.
    fn path(&mut self, node: Ast<'_>) -> Option<SmallVec<[Word; 6]>> {
        let mut parts = node.children();
        let (mut path, last) = match node.kind() {
            Cs::Name => (SmallVec::new(), node),
            Cs::Member => (self.path(parts.next()?)?, parts.next()?),
            Cs::Rooted if self.text(parts.next()?) == "global" => (SmallVec::new(), parts.next()?),
            _ => return None,
        };
        path.push(self.word(last));
        Some(path)
    }
}
