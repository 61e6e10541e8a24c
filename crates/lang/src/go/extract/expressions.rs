//! Expressions: the names they use, and what they evaluate to.

use itertools::Itertools;
use sextant_facts::{
    Call, Expr, Given, Kind, Literal, LiteralForm, MarkKind, Node, Role, Span, Taker,
};
use smallvec::SmallVec;

use super::Walker;
use super::handovers::unparenthesized;
use super::kinds::{Ast, Go};

impl Walker<'_> {
    pub(super) fn expression(&mut self, node: Ast<'_>) -> Expr {
        self.expression_as(node, Role::Read)
    }

    pub(super) fn expression_in(&mut self, parent: Ast<'_>, field: &str) -> Expr {
        parent.field(field).map_or(Expr::Unknown, |node| self.expression(node))
    }

    pub(super) fn name(&mut self, node: Ast<'_>, role: Role) -> Expr {
        if self.text(node) == "_" {
            return Expr::Unknown;
        }
        let word = self.word(node);
        self.out.bare(word, role)
    }

    pub(super) fn expression_as(&mut self, node: Ast<'_>, role: Role) -> Expr {
        match node.kind() {
            Go::Name => self.name(node, role),
            Go::Literal => Expr::Builtin,
            Go::RawString => {
                if self.text(node).contains('\n') {
                    self.out.mark(MarkKind::MultilineString, node.span());
                }
                Expr::Builtin
            }
            Go::Nil => Expr::Nothing,
            Go::Selector => {
                let base = self.expression_in(node, "operand");
                let Some(field) = node.field("field") else { return Expr::Unknown };
                let word = self.word(field);
                self.out.member(base, word, role)
            }
            Go::Index => {
                // What is called with brackets after it is most often a generic function.
                let is_called = role == Role::Call;
                let role = if is_called { role } else { Role::Read };
                let base =
                    node.first().map_or(Expr::Unknown, |base| self.expression_as(base, role));
                self.expression_in(node, "index");
                if is_called { base } else { self.out.derive(base, Node::Index) }
            }
            Go::Slice | Go::Parenthesized | Go::Spread => {
                let mut parts = node.children();
                let value = parts.next().map_or(Expr::Unknown, |first| self.expression(first));
                for bound in parts {
                    self.expression(bound);
                }
                value
            }
            Go::Unary => {
                let operand = self.expression_in(node, "operand");
                if node.has(Go::Receive) {
                    self.out.derive(operand, Node::Element)
                } else {
                    operand
                }
            }
            Go::Binary => self.binary(node),
            Go::Call => {
                let value = self.call(node);
                if let Expr::Call(call) = value {
                    self.hand_over(node.span(), Given::Results(call), Taker::Operand);
                }
                value
            }
            Go::Conversion => {
                let ty =
                    node.field("type").map_or(Expr::Unknown, |ty| self.type_as(ty, Role::Call));
                let operand = self.expression_in(node, "operand");
                // It may be a generic function after all, and its argument a call with two results.
                self.called(ty, &[operand], true)
            }
            Go::Assertion => {
                self.expression_in(node, "operand");
                let ty = self.type_in(node, "type");
                self.instance(ty)
            }
            Go::Composite => {
                let ty = self.type_in(node, "type");
                let value = self.instance(ty);
                node.field("body").inspect(|&body| self.elements(body, value));
                value
            }
            Go::Closure => {
                let symbol = self.anonymous(node, Kind::Function);
                self.signature_and_body(node, symbol, None);
                Expr::Symbol(symbol)
            }
            _ => self.type_as(node, role),
        }
    }

    fn binary(&mut self, node: Ast<'_>) -> Expr {
        let (left, right) = (self.expression_in(node, "left"), self.expression_in(node, "right"));
        if let Some(operator) = node.child(Go::Logical) {
            self.out.mark(MarkKind::Branch, operator.span());
        }
        // Both sides have one type, which a literal takes from the other side.
        if left == Expr::Builtin { right } else { left }
    }

    pub(super) fn call(&mut self, node: Ast<'_>) -> Expr {
        let (Some(function), Some(arguments)) = (node.field("function"), node.field("arguments"))
        else {
            self.statements(node);
            return Expr::Unknown;
        };
        let callee = self.expression_as(function, Role::Call);
        for argument in node.field("type_arguments").into_iter().flat_map(Ast::children) {
            self.type_as(argument, Role::Read);
        }
        // A lone call may give several values, in however many parentheses.
        let lone = arguments.children().exactly_one().ok().map(unparenthesized);
        let Some(inner) = lone.filter(|it| it.kind() == Go::Call) else {
            let values: SmallVec<[_; 4]> =
                arguments.children().map(|a| self.expression(a)).collect();
            return self.called(callee, &values, arguments.has(Go::Spread));
        };
        let results = self.call(inner);
        let value = self.called(callee, &[results], true);
        if let (Expr::Call(inner), Expr::Call(outer)) = (results, value) {
            self.hand_over(node.span(), Given::Results(inner), Taker::Parameters(outer));
        }
        value
    }

    fn called(&mut self, callee: Expr, values: &[Expr], has_spread: bool) -> Expr {
        let arguments = self.out.list(values);
        let (positional, keywords) = (arguments.len, [].into());
        self.out.call(Call { callee, positional, arguments, keywords, has_spread })
    }

    /// The braces of a composite literal that makes `value`.
    fn elements(&mut self, body: Ast<'_>, value: Expr) {
        let collection = self.node_of(value).and_then(|node| match node {
            Node::Instance(ty) => self.node_of(ty),
            _ => None,
        });
        let (key_type, element_type) = match collection {
            Some(Node::Sequence(element)) => (None, Some(element)),
            Some(Node::Map(key, element)) => (Some(key), Some(element)),
            _ => (None, None),
        };
        if element_type.is_none() {
            self.note_unkeyed(body, value);
        }
        let mut width = None;
        let wanted = element_type.map_or(Expr::Unknown, |ty| self.instance(ty));
        for element in body.children() {
            let (is_keyed, mut place) = (element.kind() == Go::Keyed, wanted);
            match element.first().filter(|_| is_keyed) {
                Some(key) if key.kind() == Go::Name && element_type.is_none() => {
                    let word = self.word(key);
                    place = self.out.member(value, word, Role::Write);
                }
                Some(key) => _ = self.element(key, key_type, Expr::Unknown),
                None => {}
            }
            if let Some(item) = if is_keyed { element.children().nth(1) } else { Some(element) } {
                // Tables of numbers are long and hold no names, so a row is read only for its width.
                if item.kind() == Go::Elements
                    && item.descendants().all(|n| matches!(n.kind(), Go::Literal | Go::Elements))
                    && width.replace(item.children().count()) == Some(item.children().count())
                {
                    continue;
                }
                let given = self.element(item, element_type, value);
                self.put(place, given, item);
            }
        }
    }

    /// Records a literal that may be a struct's, and gives its values by position.
    fn note_unkeyed(&mut self, body: Ast<'_>, wanted: Expr) {
        let Ok(positional @ 1..) = u16::try_from(body.children().count()) else { return };
        if !matches!(wanted, Expr::Unknown | Expr::Builtin) && !body.has(Go::Keyed) {
            let (form, head) = (LiteralForm::Value, Span::new(body.start(), body.start() + 1));
            let (keys, spreads) = ([].into(), self.out.list(&[]));
            self.out.facts.literals.push(Literal { form, head, wanted, keys, positional, spreads });
        }
    }

    /// An element may leave out its type, which then follows from the collection's.
    /// Its value is given only if it is an expression.
    fn element(&mut self, node: Ast<'_>, ty: Option<Expr>, collection: Expr) -> Expr {
        if node.kind() != Go::Elements {
            return self.expression(node);
        }
        let value = match ty {
            Some(ty) => self.instance(ty),
            None => self.out.derive(collection, Node::Index),
        };
        self.elements(node, value);
        Expr::Unknown
    }

    fn node_of(&self, expr: Expr) -> Option<Node> {
        if let Expr::Node(id) = expr { Some(self.out.facts[id]) } else { None }
    }
}
