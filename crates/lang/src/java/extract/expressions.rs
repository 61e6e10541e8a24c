//! Expressions: the names they use, and what they evaluate to.

use sextant_facts::{
    Call, Expr, Flags, Kind, MarkKind, Node, Primitive, ReceiverForm, Role, Span, SymbolId,
};

use smallvec::SmallVec;

use super::kinds::{Ast, Syntax};
use super::patterns::is_pattern;
use super::{Exits, Walker};

const INT: Expr = Expr::Primitive(Primitive::Int);
const BOOL: Expr = Expr::Primitive(Primitive::Bool);

impl Walker<'_> {
    #[inline]
    pub(super) fn expression(&mut self, node: Ast<'_>) -> Expr {
        self.expression_as(node, Role::Read)
    }

    pub(super) fn expression_in(&mut self, parent: Ast<'_>, field: &str) -> Expr {
        parent.field(field).map_or(Expr::Unknown, |node| self.expression(node))
    }

    /// An expression in a place that declares its type, from which a lambda takes its own.
    pub(super) fn given(&mut self, node: Ast<'_>, wanted: Expr) -> Expr {
        let value = self.expression(node);
        self.out.expect(value, wanted);
        value
    }

    fn expression_as(&mut self, node: Ast<'_>, role: Role) -> Expr {
        match node.kind() {
            Syntax::Name => {
                let word = self.word(node);
                // A variable never hides a method.
                if role == Role::Call {
                    self.out.free(word, role)
                } else {
                    self.out.bare(word, role)
                }
            }
            Syntax::Select => self.selection(node, role),
            Syntax::This | Syntax::Super if role == Role::Call => {
                let (callee, keyword) = (self.own(node.kind(), self.class, role), self.word(node));
                self.out.chained(callee, keyword)
            }
            Syntax::This | Syntax::Super => self.own(node.kind(), self.class, role),
            Syntax::Call => {
                let Some((callee, arguments)) = node.first().zip(node.child(Syntax::Arguments))
                else {
                    return Expr::Unknown;
                };
                let callee = self.expression_as(callee, Role::Call);
                self.names_in_call(callee, arguments);
                self.call(callee, arguments)
            }
            Syntax::String => self.string(node),
            Syntax::Number => Expr::Primitive(number(self.text(node))),
            Syntax::Char => Expr::Primitive(Primitive::Char),
            Syntax::Boolean => BOOL,
            Syntax::Null => Expr::Nothing,
            Syntax::New => self.creation(node),
            Syntax::Lambda => self.lambda(node),
            Syntax::MethodReference => self.method_reference(node),
            Syntax::Switch => self.switch(node),
            Syntax::And | Syntax::Or | Syntax::Not | Syntax::InstanceOf => {
                self.scoped(self.binds(node), |this| this.condition(node));
                BOOL
            }
            Syntax::Conditional => self.scoped(self.binds(node), |this| this.conditional(node)),
            _ => self.operation(node),
        }
    }

    fn operation(&mut self, node: Ast<'_>) -> Expr {
        match node.kind() {
            Syntax::Parenthesized => self.operands(node, Role::Read).0,
            Syntax::Step | Syntax::Update => self.operands(node, Role::Write).0,
            Syntax::Assignment => {
                let (target, value) = self.operands(node, Role::Write);
                self.out.expect(value, target);
                target
            }
            Syntax::Comparison => {
                self.operands(node, Role::Read);
                BOOL
            }
            Syntax::Arithmetic => {
                let (left, right) = self.operands(node, Role::Read);
                self.out.computed(left, right)
            }
            Syntax::Sign | Syntax::Shift => {
                let operand = self.operands(node, Role::Read).0;
                self.out.computed(operand, INT)
            }
            Syntax::Index => {
                let array = self.operands(node, Role::Read).0;
                self.out.derive(array, Node::Index)
            }
            Syntax::Cast => {
                let ty = self.type_in(node);
                let wanted = self.out.instance(ty);
                node.field("value").map(|operand| self.given(operand, wanted));
                wanted
            }
            Syntax::NewArray => {
                let element = self.type_in(node);
                let array = self.instance_with_dimensions(element, node);
                node.child(Syntax::Elements).map(|elements| self.expression(elements));
                array
            }
            Syntax::ClassLiteral => {
                let ty = node.first().map_or(Expr::Unknown, |ty| self.ty(ty));
                self.out.node(Node::ClassOf(ty))
            }
            Syntax::Annotation => {
                self.annotation(node);
                Expr::Unknown
            }
            Syntax::TypeName
            | Syntax::Qualified
            | Syntax::Generic
            | Syntax::Array
            | Syntax::Annotated => self.ty(node),
            _ => {
                node.children().for_each(|part| _ = self.expression(part));
                Expr::Unknown
            }
        }
    }

    /// The values of the first two children. The first is in this role.
    fn operands(&mut self, node: Ast<'_>, role: Role) -> (Expr, Expr) {
        let mut parts = node.children();
        let first = parts.next().map_or(Expr::Unknown, |it| self.expression_as(it, role));
        (first, parts.next().map_or(Expr::Unknown, |it| self.expression(it)))
    }

    /// Walks a test. The variables of its patterns go into the current scope.
    pub(super) fn condition(&mut self, node: Ast<'_>) {
        match node.kind() {
            Syntax::And | Syntax::Or | Syntax::Not | Syntax::Parenthesized | Syntax::InstanceOf => {
                if matches!(node.kind(), Syntax::And | Syntax::Or) {
                    let left_end = node.first().map_or(node.start(), |left| left.span().end);
                    self.out.mark(MarkKind::Branch, Span::new(left_end, node.span().end));
                }
                let first = self.out.facts.symbols.len();
                node.children().for_each(|part| self.condition(part));
                if node.kind() == Syntax::Not {
                    let declared = self.out.facts.symbols.iter_mut().skip(first);
                    let variables = declared.filter(|it| it.kind == Kind::Variable);
                    variables.for_each(|it| it.flags |= Flags::CONDITIONAL);
                }
            }
            _ if is_pattern(node) => self.pattern(node),
            _ => _ = self.expression(node),
        }
    }

    fn conditional(&mut self, node: Ast<'_>) -> Expr {
        self.out.mark(MarkKind::Branch, node.span());
        let mut parts = node.children();
        parts.next().inspect(|&test| self.condition(test));
        parts.fold(Expr::Nothing, |other, branch| {
            let value = self.expression(branch);
            self.out.either(other, value)
        })
    }

    fn string(&mut self, node: Ast<'_>) -> Expr {
        let text = self.text(node);
        if text.starts_with("\"\"\"") {
            self.out.mark(MarkKind::MultilineString, node.span());
        } else {
            self.out.quoted(text.trim_matches('"'), node.start() + 1);
        }
        Expr::Primitive(Primitive::String)
    }

    /// `this` or `super` in a class. Either is called to run a constructor.
    fn own(&mut self, keyword: Syntax, class: Option<SymbolId>, role: Role) -> Expr {
        match class {
            None => Expr::Unknown,
            Some(class) if keyword == Syntax::Super => self.out.node(Node::Super(class)),
            Some(class) if role == Role::Call => Expr::Symbol(class),
            Some(class) => self.out.instance(Expr::Symbol(class)),
        }
    }

    fn selection(&mut self, node: Ast<'_>, role: Role) -> Expr {
        let mut parts = node.children();
        let Some(operand) = parts.next() else { return Expr::Unknown };
        match parts.last().map(|last| (last, last.kind())) {
            Some((name, Syntax::Name)) => {
                let base = self.expression(operand);
                let is_own = operand.kind() == Syntax::This;
                let form = if is_own { ReceiverForm::Own } else { ReceiverForm::Dot };
                let word = self.word(name);
                let member = self.out.member_after(form, base, word, role);
                node.child(Syntax::TypeArguments).map_or(member, |it| self.applied(member, it))
            }
            // `outer.super(..)` gives the superclass its enclosing instance.
            Some((_, Syntax::Super)) if role == Role::Call => {
                self.expression(operand);
                self.own(Syntax::Super, self.class, role)
            }
            Some((_, keyword @ (Syntax::This | Syntax::Super))) => {
                let ty = self.ty(operand);
                match self.enclosing_class(self.text(operand)) {
                    None => self.out.instance(ty),
                    class => self.own(keyword, class, role),
                }
            }
            _ => {
                self.expression(operand);
                Expr::Unknown
            }
        }
    }

    fn enclosing_class(&self, name: &str) -> Option<SymbolId> {
        let facts = &self.out.facts;
        let mut around = std::iter::successors(self.class, |&it| facts[it].parent);
        around.find(|&it| facts[it].kind.is_type() && facts[facts[it].name] == *name)
    }

    pub(super) fn call(&mut self, callee: Expr, arguments: Ast<'_>) -> Expr {
        let values: SmallVec<[_; 6]> = arguments.children().map(|it| self.expression(it)).collect();
        let arguments = self.out.list(&values);
        let (positional, keywords) = (arguments.len, [].into());
        self.out.call(Call { callee, positional, arguments, keywords, has_spread: false })
    }

    fn creation(&mut self, node: Ast<'_>) -> Expr {
        let has_body = node.has(Syntax::Body);
        let role = if has_body { Role::Inherit } else { Role::Type };
        let outer = node.first().filter(|it| it.place() != "type");
        let outer =
            outer.filter(|it| it.kind() != Syntax::TypeArguments).map(|it| self.expression(it));
        let own_arguments = node.child(Syntax::TypeArguments).into_iter().flat_map(Ast::children);
        own_arguments.for_each(|it| _ = self.ty(it));
        let Some(written) = node.field("type") else { return Expr::Unknown };
        let ty = match outer {
            Some(outer) => self.inner_type(outer, written, role),
            None => self.type_as(written, role),
        };
        let callee = if has_body { ty } else { self.out.constructed(ty) };
        let value = node.child(Syntax::Arguments).map(|arguments| self.call(callee, arguments));
        match self.anonymous_class(node, ty) {
            Some(class) => self.out.instance(Expr::Symbol(class)),
            None => value.unwrap_or_default(),
        }
    }

    /// The type in `outer.new Inner<T>()`.
    fn inner_type(&mut self, outer: Expr, written: Ast<'_>, role: Role) -> Expr {
        let Some(name) = written.descendants().find(|it| it.kind() == Syntax::TypeName) else {
            return Expr::Unknown;
        };
        if written.kind() == Syntax::Annotated {
            return Expr::Unknown;
        }
        let word = self.word(name);
        let inner = self.out.member(outer, word, role);
        written.child(Syntax::TypeArguments).map_or(inner, |it| self.applied(inner, it))
    }

    fn method_reference(&mut self, node: Ast<'_>) -> Expr {
        let mut parts = node.children();
        let Some(operand) = parts.next() else { return Expr::Unknown };
        let name = parts.last();
        let is_new = name.is_some_and(|it| it.kind() == Syntax::New);
        let base = if is_new { self.ty(operand) } else { self.expression(operand) };
        let arguments = node.child(Syntax::TypeArguments).into_iter().flat_map(Ast::children);
        arguments.for_each(|it| _ = self.ty(it));
        match name {
            Some(name) if name.kind() == Syntax::Name => {
                let word = self.word(name);
                self.out.function_reference(Some(base), word)
            }
            _ if is_new && operand.kind() != Syntax::Array => self.out.constructed(base),
            _ => Expr::Unknown,
        }
    }

    fn lambda(&mut self, node: Ast<'_>) -> Expr {
        let symbol = self.anonymous(node.span(), Kind::Function);
        let exits = Exits { returned: Some(Expr::Nothing), ..Exits::default() };
        self.function(Some(symbol), exits, |this| {
            this.parameters(node);
            this.body_of(node);
            let value = node.field("value").map(|body| this.expression(body));
            this.out.facts[symbol].value = value.or(this.exits.returned).unwrap_or_default();
        });
        Expr::Symbol(symbol)
    }
}

fn number(text: &str) -> Primitive {
    let is_hex = matches!(text.as_bytes(), [b'0', b'x' | b'X', ..]);
    let is_whole = !text.contains(if is_hex { ['.', 'p', 'P'] } else { ['.', 'e', 'E'] });
    match text.bytes().next_back().map(|last| last.to_ascii_lowercase()) {
        Some(b'l') => Primitive::Long,
        _ if is_hex && is_whole => Primitive::Int,
        Some(b'f') => Primitive::Float,
        Some(b'd') => Primitive::Double,
        _ if is_whole => Primitive::Int,
        _ => Primitive::Double,
    }
}
