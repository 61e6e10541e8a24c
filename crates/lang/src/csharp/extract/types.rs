//! Written types, and type parameters.

use sextant_facts::{Expr, Flags, ImportKind, Kind, Node, Primitive, Role, Span};
use smallvec::SmallVec;

use super::Walker;
use super::kinds::{Ast, Cs};

impl Walker<'_> {
    pub(super) fn ty(&mut self, node: Ast<'_>) -> Expr {
        self.type_as(node, Role::Type)
    }

    /// A value of the `type` of `parent`; none if that is left out, or is `var`.
    pub(super) fn declared(&mut self, parent: Ast<'_>) -> Option<Expr> {
        let ty = self.ty(parent.field("type").filter(|&ty| self.text(ty) != "var")?);
        Some(self.out.instance(ty))
    }

    pub(super) fn type_as(&mut self, node: Ast<'_>, role: Role) -> Expr {
        let mut parts = node.children();
        match (node.kind(), parts.next()) {
            (Cs::Predefined, _) => predefined(self.text(node)),
            (Cs::Name, _) if matches!(self.text(node), "dynamic" | "var") => Expr::Unknown,
            (Cs::Name, _) => {
                let word = self.word(node);
                self.out.bare(word, role)
            }
            (Cs::Member | Cs::Rooted, Some(before)) => {
                let base = if node.kind() == Cs::Rooted {
                    self.root(before)
                } else {
                    self.type_as(before, Role::Qualifier)
                };
                let Some(name) = parts.next() else { return Expr::Unknown };
                let word = self.word(name);
                self.out.member(base, word, role)
            }
            (Cs::Generic, Some(head)) => {
                let generic = self.type_as(head, role);
                self.applied(generic, node)
            }
            (Cs::ArrayType, Some(element)) => {
                let element = self.ty(element);
                parts.for_each(|size| _ = self.expression(size));
                self.out.node(Node::Sequence(element))
            }
            (Cs::Nullable, Some(inner)) => {
                let inner = self.ty(inner);
                self.out.derive(inner, Node::Nullable)
            }
            (Cs::TupleType, _) => {
                let parts = node.children().filter_map(|part| part.field("type"));
                let types: SmallVec<[_; 4]> = parts.map(|ty| self.ty(ty)).collect();
                let list = self.out.list(&types);
                self.out.node(Node::Tuple(list))
            }
            _ => {
                node.children().for_each(|inner| _ = self.ty(inner));
                Expr::Unknown
            }
        }
    }

    /// What stands before `::`.
    pub(super) fn root(&mut self, alias: Ast<'_>) -> Expr {
        if self.text(alias) != "global" {
            return self.type_as(alias, Role::Qualifier);
        }
        self.out.import("", ImportKind::Static, Span::new(alias.start(), alias.start()), true)
    }

    /// `generic` with the type arguments that `node` gives it.
    pub(super) fn applied(&mut self, generic: Expr, node: Ast<'_>) -> Expr {
        let types: SmallVec<[_; 4]> = node.children().skip(1).map(|ty| self.ty(ty)).collect();
        let arguments = self.out.list(&types);
        self.out.node(Node::Apply(generic, arguments))
    }

    /// Declares the type parameters of `owner` in the current scope, with their bounds.
    pub(super) fn type_parameters(&mut self, owner: Ast<'_>) {
        for parameter in owner.all(Cs::TypeParameter) {
            if let Some(name) = parameter.field("name") {
                let word = self.word(name);
                self.define(word, Kind::TypeParameter, parameter.span(), Flags::empty());
            }
        }
        for parameter in owner.all(Cs::TypeParameter) {
            self.attributes(parameter);
        }
        for constraint in owner.all(Cs::Constraint) {
            let Some(name) = constraint.field("name") else { continue };
            let word = self.word(name);
            self.out.bare(word, Role::Type);
            let bounds = constraint.children().skip(1);
            let bounds: SmallVec<[_; 2]> = bounds.map(|bound| self.ty(bound)).collect();
            if let Some(parameter) = self.out.bound_in(self.out.scope(), word.name) {
                self.out.facts[parameter].bases = self.out.list(&bounds);
            }
        }
    }
}

fn predefined(keyword: &str) -> Expr {
    let primitive = match keyword {
        "bool" => Some(Primitive::Bool),
        "string" => Some(Primitive::String),
        "object" => Some(Primitive::Object),
        _ => Primitive::named(keyword),
    };
    primitive.map_or(Expr::Nothing, Expr::Primitive)
}
