//! Written types.

use sextant_facts::{Expr, Flags, Kind, Node, Primitive, Role};
use smallvec::SmallVec;

use super::Walker;
use super::kinds::{Ast, Syntax};

impl Walker<'_> {
    pub(super) fn ty(&mut self, node: Ast<'_>) -> Expr {
        self.type_as(node, Role::Type)
    }

    pub(super) fn type_in(&mut self, parent: Ast<'_>) -> Expr {
        parent.field("type").map_or(Expr::Unknown, |node| self.ty(node))
    }

    /// Before `.class` or `::new`, the parser has taken a type for an expression.
    pub(super) fn type_as(&mut self, node: Ast<'_>, role: Role) -> Expr {
        let (Some(first), Some(last)) = (node.first(), node.children().last()) else {
            return match node.kind() {
                Syntax::Primitive => primitive(self.text(node)),
                Syntax::TypeName | Syntax::Name => {
                    let word = self.word(node);
                    self.out.bare(word, role)
                }
                _ => Expr::Unknown,
            };
        };
        match node.kind() {
            Syntax::Qualified | Syntax::Select => {
                let base = self.type_as(first, Role::Qualifier);
                self.type_annotations(node);
                if !matches!(last.kind(), Syntax::TypeName | Syntax::Name) {
                    return Expr::Unknown;
                }
                let word = self.word(last);
                self.out.member(base, word, role)
            }
            Syntax::Generic => {
                let base = self.type_as(first, role);
                self.applied(base, last)
            }
            Syntax::Array => {
                let element = self.ty(first);
                self.type_annotations(node);
                self.out.node(Node::Sequence(element))
            }
            Syntax::Annotated | Syntax::Wildcard | Syntax::LowerBound => {
                self.type_annotations(node);
                if last.kind() == Syntax::Annotation {
                    Expr::Unknown
                } else {
                    self.type_as(last, role)
                }
            }
            Syntax::Union | Syntax::Intersection => {
                let mut all = self.ty(first);
                for part in node.children().skip(1) {
                    let part = self.ty(part);
                    all = self.out.node(Node::Either(all, part));
                }
                if node.kind() == Syntax::Union { all } else { Expr::Unknown }
            }
            _ => {
                self.expression(node);
                Expr::Unknown
            }
        }
    }

    /// A generic type or method with its arguments.
    pub(super) fn applied(&mut self, generic: Expr, arguments: Ast<'_>) -> Expr {
        let arguments: SmallVec<[_; 4]> = arguments.children().map(|it| self.ty(it)).collect();
        let arguments = self.out.list(&arguments);
        self.out.node(Node::Apply(generic, arguments))
    }

    /// An instance of `ty`, within an array for each `[]` or `...` of a declaration.
    pub(super) fn instance_with_dimensions(&mut self, mut ty: Expr, declaration: Ast<'_>) -> Expr {
        for part in declaration.children() {
            if matches!(part.kind(), Syntax::Dimension | Syntax::Ellipsis) {
                part.children().for_each(|inside| _ = self.expression(inside));
                ty = self.out.node(Node::Sequence(ty));
            }
        }
        self.out.instance(ty)
    }

    /// Whether a local variable's type is left to the compiler.
    pub(super) fn is_inferred(&self, written: Ast<'_>) -> bool {
        match self.text(written) {
            "var" | "lombok.var" | "lombok.val" => true,
            text => self.has_val && text == "val",
        }
    }

    /// A bound may name any parameter of the list.
    pub(super) fn type_parameters(&mut self, owner: Ast<'_>) {
        for parameter in owner.child(Syntax::TypeParameters).into_iter().flat_map(Ast::children) {
            let Some(symbol) = self.declare(parameter, Kind::TypeParameter, Flags::empty()) else {
                continue;
            };
            self.type_annotations(parameter);
            let bounds: SmallVec<[_; 2]> = parameter.fields("type").map(|it| self.ty(it)).collect();
            self.out.facts[symbol].bases = self.out.list(&bounds);
        }
    }
}

fn primitive(keyword: &str) -> Expr {
    Expr::Primitive(match keyword {
        "boolean" => Primitive::Bool,
        "byte" => Primitive::Byte,
        "char" => Primitive::Char,
        "short" => Primitive::Short,
        "int" => Primitive::Int,
        "long" => Primitive::Long,
        "float" => Primitive::Float,
        "double" => Primitive::Double,
        _ => return Expr::Nothing,
    })
}
