//! Written types, and type parameters.

use sextant_facts::{Expr, Flags, Kind, Node, Role};
use smallvec::SmallVec;

use super::Walker;
use super::kinds::{Ast, Kt};

impl Walker<'_> {
    pub(super) fn type_in(&mut self, parent: Ast<'_>, field: &str) -> Expr {
        parent.field(field).map_or(Expr::Unknown, |node| self.ty(node, Role::Type))
    }

    /// A value of the type that is written for `node`, if one is.
    pub(super) fn declared_value(&mut self, node: Ast<'_>) -> Option<Expr> {
        let written = self.ty(node.field("type")?, Role::Type);
        Some(self.out.instance(written))
    }

    pub(super) fn ty(&mut self, node: Ast<'_>, role: Role) -> Expr {
        match node.kind() {
            Kt::Type if self.text(node) == "_" => Expr::Unknown,
            Kt::Type if self.text(node) == "Nothing" => Expr::Nothing,
            Kt::Type => self.named_type(node, role),
            Kt::Nullable => {
                let inner = node.first().map_or(Expr::Unknown, |inner| self.ty(inner, role));
                self.out.derive(inner, Node::Nullable)
            }
            Kt::FunctionType => {
                let receiver = node.field("receiver").map(|it| self.ty(it, Role::Type));
                let written = node.child(Kt::Parameters).into_iter().flat_map(Ast::children);
                let parameters: SmallVec<[_; 4]> =
                    written.map(|it| self.type_in(it, "type")).collect();
                let (parameters, result) = (self.out.list(&parameters), self.type_in(node, "type"));
                let signature = self.out.node(Node::Signature(parameters, result));
                receiver.map_or(signature, |it| self.out.node(Node::Receiving(it, signature)))
            }
            Kt::Annotation => {
                self.annotation(node);
                Expr::Unknown
            }
            // An annotated type, `T & Any`, a context, a star.
            _ => {
                let mut whole = None;
                for part in node.children() {
                    let ty = self.ty(part, role);
                    let is_type = !matches!(part.kind(), Kt::Annotation | Kt::Context);
                    whole = whole.or(is_type.then_some(ty));
                }
                whole.unwrap_or_default()
            }
        }
    }

    fn named_type(&mut self, node: Ast<'_>, role: Role) -> Expr {
        let (mut left, mut named) = (node.all(Kt::Name).count(), None);
        for part in node.children() {
            if part.kind() != Kt::Name {
                named = named.map(|generic| self.applied(generic, part));
                continue;
            }
            left -= 1;
            let (word, role) = (self.word(part), if left == 0 { role } else { Role::Qualifier });
            named = Some(match named {
                Some(outer) => self.out.member(outer, word, role),
                None => self.out.bare(word, role),
            });
        }
        named.unwrap_or_default()
    }

    /// A type or a function, with its type arguments.
    pub(super) fn applied(&mut self, generic: Expr, arguments: Ast<'_>) -> Expr {
        let types: SmallVec<[_; 4]> =
            arguments.children().map(|it| self.ty(it, Role::Type)).collect();
        let types = self.out.list(&types);
        self.out.node(Node::Apply(generic, types))
    }

    /// All are declared before any bound is read, since a bound may name a later one.
    pub(super) fn type_parameters(&mut self, owner: Ast<'_>) {
        let mut declared = SmallVec::<[_; 4]>::new();
        for node in owner.all(Kt::TypeParameter) {
            let Some(name) = node.field("name") else { continue };
            let word = self.word(name);
            declared.push((
                node,
                self.out.define(word, Kind::TypeParameter, node.span(), Flags::empty()),
            ));
        }
        for (node, symbol) in declared {
            self.annotations(node);
            let bound = node.field("type").map(|bound| self.ty(bound, Role::Type));
            self.out.facts[symbol].bases = self.out.list(bound.as_slice());
        }
        for constraint in owner.all(Kt::Constraint) {
            let Some(name) = constraint.field("name") else { continue };
            let word = self.word(name);
            self.out.bare(word, Role::Type);
            let bound = self.type_in(constraint, "type");
            if let Some(symbol) = self.out.bound_in(self.out.scope(), word.name) {
                let earlier = self.out.facts[self.out.facts[symbol].bases].iter().copied();
                let bounds: SmallVec<[_; 4]> = earlier.take(MAX_BOUNDS).chain([bound]).collect();
                self.out.facts[symbol].bases = self.out.list(&bounds);
            }
        }
    }
}

/// Each further bound of a parameter copies those before it.
const MAX_BOUNDS: usize = 16;
