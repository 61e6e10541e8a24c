//! Expressions: the names they use, and what they evaluate to.

use sextant_facts::{Expr, Flags, Kind, MarkKind, Node, Primitive, ReceiverForm, Role, SymbolId};

use super::kinds::{Ast, Kt};
use super::{Frame, Walker};

const BOOLEAN: Expr = Expr::Primitive(Primitive::Bool);

impl<'t> Walker<'t> {
    pub(super) fn expression(&mut self, node: Ast<'_>) -> Expr {
        self.expression_as(node, Role::Read)
    }

    pub(super) fn expression_in(&mut self, parent: Ast<'_>, field: &str) -> Expr {
        parent.field(field).map_or(Expr::Unknown, |node| self.expression(node))
    }

    pub(super) fn expression_as(&mut self, node: Ast<'_>, role: Role) -> Expr {
        match node.kind() {
            Kt::Name | Kt::Member | Kt::This => {
                let declared = self.path(node, role);
                let may_be_cast = role == Role::Read;
                if may_be_cast {
                    self.narrowings.apply(self.text(node), declared)
                } else {
                    declared
                }
            }
            Kt::Literal => Expr::Primitive(literal_type(self.text(node))),
            Kt::Null => Expr::Nothing,
            Kt::Text => self.string(node),
            Kt::Super => self.super_expression(node),
            Kt::Call => self.call(node),
            Kt::Infix => self.infix_call(node),
            Kt::Lambda | Kt::Labelled | Kt::Annotated => self.argument(node, ""),
            Kt::Callable => self.callable(node),
            Kt::Generic => {
                let generic = self.operand(node, role);
                node.child(Kt::TypeArguments).map_or(generic, |it| self.applied(generic, it))
            }
            Kt::ClassLiteral => {
                let class = self.operand(node, Role::Read);
                self.out.derive(class, Node::ClassOf)
            }
            Kt::Parenthesized => self.operand(node, Role::Read),
            Kt::NotNull | Kt::Spread => {
                let operand = self.operand(node, Role::Read);
                self.out.derive(
                    operand,
                    if node.kind() == Kt::Spread { Node::Element } else { Node::Unwrapped },
                )
            }
            Kt::Step => self.operand(node, Role::Write),
            Kt::Sign => {
                let operand = self.operand(node, Role::Read);
                self.out.computed(operand, Expr::Primitive(Primitive::Int))
            }
            Kt::Cast | Kt::SafeCast => {
                let (value, ty) = (self.operand(node, Role::Read), self.type_in(node, "type"));
                if let Some(operand) = node.first().filter(|_| node.kind() == Kt::Cast) {
                    let known = self.cast(operand, value, ty);
                    self.assume(&known, node);
                }
                self.out.instance(ty)
            }
            Kt::Is | Kt::IsNot => {
                self.condition(node, None);
                BOOLEAN
            }
            Kt::And | Kt::Or if node.children().nth(1).is_some() => {
                self.condition(node, None);
                BOOLEAN
            }
            Kt::Not | Kt::Test => {
                self.operands(node);
                BOOLEAN
            }
            Kt::Index => {
                let (base, _) = self.operands(node);
                self.out.derive(base, Node::Index)
            }
            Kt::Arithmetic => {
                let (left, right) = self.operands(node);
                self.out.computed(left, right)
            }
            Kt::Range => match self.operands(node) {
                (Expr::Primitive(_), _) => Expr::Builtin,
                _ => Expr::Unknown,
            },
            Kt::Elvis => self.elvis(node),
            Kt::Assignment | Kt::Update => self.assignment(node),
            Kt::If => self.if_expression(node),
            Kt::When => self.when_expression(node),
            Kt::Try => self.try_expression(node),
            Kt::For | Kt::While | Kt::DoWhile => {
                self.repetition(node);
                Expr::Builtin
            }
            Kt::Return => {
                self.return_expression(node);
                Expr::Nothing
            }
            Kt::Jump => {
                self.expression_in(node, "value");
                Expr::Nothing
            }
            Kt::Object => self.class(node),
            Kt::Function => self.function(node),
            Kt::Annotation => {
                self.annotation(node);
                Expr::Unknown
            }
            _ => {
                self.operands(node);
                Expr::Unknown
            }
        }
    }

    fn operand(&mut self, node: Ast<'_>, role: Role) -> Expr {
        node.field("").map_or(Expr::Unknown, |operand| self.expression_as(operand, role))
    }

    /// Walks them all, and gives the first two.
    fn operands(&mut self, node: Ast<'_>) -> (Expr, Expr) {
        let mut values = node.children().map(|operand| self.expression(operand));
        let first_two = (values.next().unwrap_or_default(), values.next().unwrap_or_default());
        values.for_each(drop);
        first_two
    }

    fn path(&mut self, node: Ast<'_>, role: Role) -> Expr {
        if node.kind() == Kt::This {
            return self.this(node);
        } else if node.kind() == Kt::Name {
            let word = self.word(node);
            return self.name(word, role);
        }
        let base = self.operand(node, Role::Read);
        let Some(name) = node.field("name") else { return Expr::Unknown };
        let word = self.word(name);
        let local = self.locals.named(word.name).find(|&it| role == Role::Call && self.extends(it));
        if local.is_some() {
            return self.bound_to(local, word, role);
        }
        let is_own = node.first().is_some_and(|it| it.kind() == Kt::This);
        let form = if is_own { ReceiverForm::Own } else { ReceiverForm::Dot };
        self.out.member_after(form, base, word, role)
    }

    /// Whether a variable's type is written `T.() -> R`, so that it is called like a member.
    fn extends(&self, local: SymbolId) -> bool {
        let node = |expr| if let Expr::Node(id) = expr { Some(self.out.facts[id]) } else { None };
        let Some(Node::Instance(written)) = node(self.out.facts[local].value) else { return false };
        let written = if let Some(Node::Nullable(inner)) = node(written) { inner } else { written };
        self.out.facts[local].kind != Kind::Function
            && matches!(node(written), Some(Node::Receiving(..)))
    }

    fn frame_named(&self, label: Ast<'_>) -> Option<&Frame<'t>> {
        let label = self.spelling(label);
        let may_have_receiver = |frame: &&Frame<'_>| {
            let symbol = &self.out.facts[frame.symbol];
            symbol.kind.is_type() || symbol.flags.intersects(Flags::EXTENSION | Flags::IMPLICIT)
        };
        self.frames.iter().rev().filter(may_have_receiver).find(|frame| frame.label == label)
    }

    fn this(&mut self, node: Ast<'_>) -> Expr {
        let Some(label) = node.child(Kt::Label) else {
            return self.out.node(Node::This(self.out.scope()));
        };
        match self.frame_named(label).map(|frame| (frame.symbol, frame.scope)) {
            Some((class, _)) if self.out.facts[class].kind.is_type() => {
                self.out.instance(Expr::Symbol(class))
            }
            Some((_, scope)) => self.out.node(Node::This(scope)),
            None => Expr::Unknown,
        }
    }

    fn super_expression(&mut self, node: Ast<'_>) -> Expr {
        if let Some(written) = node.child(Kt::TypeArguments).and_then(Ast::first) {
            let ty = self.ty(written, Role::Type);
            return self.out.instance(ty);
        }
        let frame = match node.child(Kt::Label) {
            Some(label) => self.frame_named(label),
            None => self.frames.iter().rev().find(|it| self.out.facts[it.symbol].kind.is_type()),
        };
        frame.map(|it| it.symbol).map_or(Expr::Unknown, |class| self.out.node(Node::Super(class)))
    }

    fn callable(&mut self, node: Ast<'_>) -> Expr {
        let base = node.field("").map(|base| self.expression(base));
        let Some(name) = node.field("name") else { return Expr::Unknown };
        let word = self.word(name);
        if base.is_some() {
            return self.out.function_reference(base, word);
        }
        // `::name` is never a local variable.
        let is_declared =
            |&it: &SymbolId| !matches!(self.out.facts[it].kind, Kind::Variable | Kind::Parameter);
        let local = self.locals.named(word.name).find(is_declared);
        let used = self.bound_to(local, word, Role::Read);
        if let Expr::Reference(id) = used {
            self.out.facts[id].receiver = ReceiverForm::Path;
        }
        used
    }

    fn string(&mut self, node: Ast<'_>) -> Expr {
        let text = self.text(node);
        if node.first().is_none() {
            let contents = text.trim_start_matches('"');
            let at = node.span().end - contents.len() as u32;
            self.out.quoted(contents.trim_end_matches('"'), at);
        }
        if text.ends_with("\"\"\"") && text.contains('\n') {
            self.out.mark(MarkKind::MultilineString, node.span());
        }
        self.operands(node);
        Expr::Primitive(Primitive::String)
    }

    fn elvis(&mut self, node: Ast<'_>) -> Expr {
        let mut parts = node.children();
        let (Some(left), Some(right)) = (parts.next(), parts.next()) else {
            return self.operand(node, Role::Read);
        };
        self.out.mark(MarkKind::Branch, right.span());
        let first = self.expression(left);
        let first = self.out.derive(first, Node::Unwrapped);
        let second = self.scoped(|walker| walker.expression(right));
        self.expect(second, first);
        self.out.either(first, second)
    }

    fn assignment(&mut self, node: Ast<'_>) -> Expr {
        let mut parts = node.children();
        let Some(left) = parts.next() else { return Expr::Unknown };
        let target = self.expression_as(left, Role::Write);
        let value = parts.next().map_or(Expr::Unknown, |right| self.expression(right));
        if node.kind() == Kt::Assignment {
            self.expect(value, target);
            self.narrowings.forget(self.text(left));
        }
        Expr::Builtin
    }
}

fn literal_type(text: &str) -> Primitive {
    let is_decimal = !matches!(text.as_bytes(), [b'0', b'x' | b'X', ..]);
    match text.as_bytes() {
        [b'\'', ..] => Primitive::Char,
        b"true" | b"false" => Primitive::Bool,
        [.., b'u' | b'U', b'L'] => Primitive::ULong,
        [.., b'u' | b'U'] => Primitive::UInt,
        [.., b'L'] => Primitive::Long,
        [.., b'f' | b'F'] if is_decimal => Primitive::Float,
        _ if is_decimal && text.contains(['.', 'e', 'E']) => Primitive::Double,
        _ => Primitive::Int,
    }
}
