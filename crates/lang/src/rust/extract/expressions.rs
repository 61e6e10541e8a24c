//! Expressions and statements: the names they use, and what they evaluate to.

use ra_ap_parser::SyntaxKind::*;
use sextant_facts::{
    Call, Demand, Expr, Flags, Kind, LiteralForm, MarkKind, Node, ReceiverForm, Role, ScopeKind,
};
use smallvec::SmallVec;

use super::Walker;
use super::macros::Position;
use super::parse::{Ast, is_assignment, parts};
use super::patterns::Binding;
use super::types::{is_type, written_type};

impl Walker<'_> {
    pub(super) fn expression(&mut self, node: Ast<'_>) -> Expr {
        match node.kind() {
            PATH_EXPR | FIELD_EXPR => self.place(node, Role::Read),
            LITERAL => Expr::Builtin,
            CALL_EXPR | METHOD_CALL_EXPR => self.call(node),
            STMT_LIST => self.block(node),
            LET_STMT | LET_EXPR => self.binding(node),
            BIN_EXPR => self.binary(node),
            RECORD_EXPR => self.record(node),
            TUPLE_EXPR => self.tuple(node),
            ARRAY_EXPR => self.array(node),
            TRY_EXPR => self.derived(node, Node::Unwrapped),
            AWAIT_EXPR => self.derived(node, Node::Awaited),
            INDEX_EXPR => {
                let base = parts(node).next().map_or(Expr::Unknown, |base| self.walk(base));
                self.out.demand(Demand::Consumed, base);
                parts(node).nth(1).map(|index| self.walk(index));
                let is_slice = parts(node).nth(1).is_some_and(|index| index.kind() == RANGE_EXPR);
                if is_slice { base } else { self.out.derive(base, Node::Index) }
            }
            CAST_EXPR => {
                let ty = self.walk_parts(node);
                self.instance(ty)
            }
            CLOSURE_EXPR => {
                let word = self.out.word("", node.start());
                let symbol = self.out.define(word, Kind::Function, node.span(), Flags::IMPLICIT);
                self.nested(|this| this.function(node, symbol));
                Expr::Symbol(symbol)
            }
            IF_EXPR | WHILE_EXPR => self.conditional(node),
            FOR_EXPR => self.for_loop(node),
            MATCH_EXPR => self.match_arms(node),
            MACRO_EXPR => self.macro_in(node, Position::Expression),
            EXPR_STMT => {
                let value = match node.child(MACRO_EXPR) {
                    Some(call) => self.macro_in(call, Position::Statement),
                    None => self.walk_parts(node),
                };
                if node.has(CALL_EXPR) || node.has(METHOD_CALL_EXPR) {
                    self.out.demand(Demand::Dropped, value);
                }
                Expr::Nothing
            }
            RETURN_EXPR | BREAK_EXPR | CONTINUE_EXPR => self.walked(node, Expr::Nothing),
            RANGE_EXPR => self.walked(node, Expr::Builtin),
            LOOP_EXPR => self.walked(node, Expr::Unknown),
            VISIBILITY | NAME | NAME_REF | PATH | LIFETIME => Expr::Unknown,
            ERROR => {
                self.words(self.tokens_in(node.span()));
                Expr::Unknown
            }
            _ if is_type(node) => self.type_as(node, Role::Type),
            _ => self.walk_parts(node),
        }
    }

    fn walked(&mut self, node: Ast<'_>, value: Expr) -> Expr {
        self.walk_parts(node);
        value
    }

    fn derived(&mut self, node: Ast<'_>, derive: fn(Expr) -> Node) -> Expr {
        let operand = self.walk_parts(node);
        let demand = if node.kind() == AWAIT_EXPR { Demand::Awaited } else { Demand::Consumed };
        self.out.demand(demand, operand);
        self.out.derive(operand, derive)
    }

    fn macro_in(&mut self, node: Ast<'_>, position: Position) -> Expr {
        let Some(call) = node.child(MACRO_CALL) else { return Expr::Unknown };
        self.with_attributes(call, |this, _| this.macro_call(call, position))
    }

    /// An expression whose last name, if it ends in one, is used in this role.
    fn place(&mut self, node: Ast<'_>, role: Role) -> Expr {
        match node.kind() {
            PATH_EXPR => self.path_in(node, role),
            FIELD_EXPR => {
                let base = parts(node).next().map_or(Expr::Unknown, |base| self.walk(base));
                self.out.demand(Demand::Consumed, base);
                let field =
                    node.child(NAME_REF).map_or(Expr::Unknown, |name| self.field(base, name, role));
                self.note_receiver(node, field)
            }
            _ => self.walk(node),
        }
    }

    /// Notes it if `member`, which `access` ends in, is taken from `self`.
    fn note_receiver(&mut self, access: Ast<'_>, member: Expr) -> Expr {
        if let Expr::Reference(id) = member
            && access.first().is_some_and(|receiver| self.text(receiver) == "self")
            && !self.around.is_receiver_wrapped
        {
            self.out.facts[id].receiver = ReceiverForm::Own;
        }
        member
    }

    pub(super) fn field(&mut self, base: Expr, name: Ast<'_>, role: Role) -> Expr {
        if let Ok(position) = self.text(name).parse() {
            return self.out.derive(base, |base| Node::Nth(base, position));
        }
        let word = self.word(name.span());
        self.out.member(base, word, role)
    }

    fn call(&mut self, node: Ast<'_>) -> Expr {
        let Some(first) = parts(node).next() else { return Expr::Unknown };
        let callee = match node.child(NAME_REF) {
            Some(method) => {
                let receiver = self.walk(first);
                let method = self.field(receiver, method, Role::Call);
                self.note_receiver(node, method);
                self.applied(method, node)
            }
            None => self.place(first, Role::Call),
        };
        let written = || node.all(ARG_LIST).flat_map(parts);
        let values: SmallVec<[_; 4]> = written().map(|argument| self.walk(argument)).collect();
        let arguments = self.out.list(&values);
        if let Some(path) =
            first.child(PATH).filter(|_| node.kind() == CALL_EXPR && first.kind() == PATH_EXPR)
        {
            self.note_tuple(path, callee, LiteralForm::Value, written());
        }
        // An attribute may remove its argument.
        let optional = written().filter(|argument| has_attribute(*argument)).count();
        let positional = arguments.len.saturating_sub(u16::try_from(optional).unwrap_or(u16::MAX));
        let (has_spread, keywords) = (optional > 0, [].into());
        let result = self.out.call(Call { callee, positional, arguments, keywords, has_spread });
        match self.text(first) {
            "Vec::new" | "Vec::with_capacity" | "VecDeque::new" => {
                self.out.sequence_of(Expr::Nothing)
            }
            _ => result,
        }
    }

    fn block(&mut self, node: Ast<'_>) -> Expr {
        let may_declare = |part: Ast<'_>| match part.kind() {
            EXPR_STMT => part.has(MACRO_EXPR),
            CALL_EXPR | METHOD_CALL_EXPR | PATH_EXPR | FIELD_EXPR | LITERAL | BIN_EXPR => false,
            RECORD_EXPR | IF_EXPR | MATCH_EXPR | REF_EXPR | TUPLE_EXPR => false,
            _ => true,
        };
        if !parts(node).any(may_declare) {
            return self.walk_parts(node);
        }
        self.out.enter(ScopeKind::Block, None);
        let value = self.walk_parts(node);
        self.out.leave();
        value
    }

    fn binding(&mut self, node: Ast<'_>) -> Expr {
        let annotation = written_type(node).map(|ty| self.walk(ty)).map(|ty| self.instance(ty));
        let mut initial = Expr::Nothing;
        for part in parts(node).skip(1).filter(|part| !is_type(*part)) {
            let value = self.walk(part);
            if part.kind() != LET_ELSE {
                initial = value;
            }
        }
        let mut binding = if node.kind() == LET_EXPR || node.has(LET_ELSE) {
            Binding::refutable(node.span())
        } else {
            Binding::irrefutable(node.span())
        };
        let annotation = annotation.filter(|ty| *ty != Expr::Unknown);
        binding.flags.set(Flags::ANNOTATED, annotation.is_some());
        if let Some(pattern) = parts(node).next() {
            // `Vec<_>` leaves the rest to the initialiser.
            let is_partial = written_type(node)
                .is_some_and(|ty| ty.descendants().any(|it| it.kind() == INFER_TYPE));
            let value = match annotation {
                Some(ty) if is_partial => self.out.node(Node::Either(initial, ty)),
                _ => annotation.unwrap_or(initial),
            };
            self.pattern(pattern, value, binding);
        }
        Expr::Builtin
    }

    fn binary(&mut self, node: Ast<'_>) -> Expr {
        let operator = node.children().find(|child| child.kind() < ABI);
        let is_write = operator.is_some_and(|operator| is_assignment(operator.kind()));
        let role = if is_write { Role::Write } else { Role::Read };
        let left = parts(node).next().map_or(Expr::Unknown, |left| self.place(left, role));
        let right = parts(node).nth(1).map_or(Expr::Unknown, |right| self.walk(right));
        if is_write {
            self.out.assign(left, right);
        }
        match operator.map(|operator| (operator.kind(), operator.span())) {
            Some((AMP2 | PIPE2, span)) => self.out.mark(MarkKind::Branch, span),
            Some((STAR, _)) | None if left != Expr::Builtin => return Expr::Unknown,
            _ => {}
        }
        Expr::Builtin
    }

    fn record(&mut self, node: Ast<'_>) -> Expr {
        // Not as a type alone: it may be an imported variant.
        let ty = self.path_in(node, Role::Read);
        let value = self.instance(ty);
        for field in node.all(RECORD_EXPR_FIELD_LIST).flat_map(parts) {
            if field.kind() == RECORD_EXPR_FIELD {
                let name = field.child(NAME_REF).or_else(|| field.child(PATH_EXPR));
                name.map(|name| self.field(value, name, Role::Write));
                if let Some(name) = name.filter(|it| it.kind() == PATH_EXPR) {
                    self.out.mark(MarkKind::Shorthand, name.span());
                }
            }
            self.walk(field);
        }
        self.note_record(node, ty, LiteralForm::Value);
        value
    }

    pub(super) fn array(&mut self, node: Ast<'_>) -> Expr {
        let first = parts(node).fold(None, |first, item| first.or(Some(self.walk(item))));
        self.out.sequence_of(first.unwrap_or(Expr::Nothing))
    }

    /// What `if let` binds is seen by the first block alone.
    fn conditional(&mut self, node: Ast<'_>) -> Expr {
        self.out.mark(MarkKind::Branch, node.span());
        let mut rest = parts(node).filter(|part| part.kind() != LABEL);
        let (condition, body, otherwise) = (rest.next(), rest.next(), rest.next());
        let binds = condition.is_some_and(|test| matches!(test.kind(), LET_EXPR | BIN_EXPR));
        if binds {
            self.out.enter(ScopeKind::Block, None);
        }
        let tested = condition.map_or(Expr::Unknown, |test| self.walk(test));
        self.out.demand(Demand::Consumed, tested);
        let value = body.map_or(Expr::Unknown, |body| self.walk(body));
        if binds {
            self.out.leave();
        }
        otherwise.map_or(value, |otherwise| better(value, self.walk(otherwise)))
    }

    fn for_loop(&mut self, node: Ast<'_>) -> Expr {
        self.out.mark(MarkKind::Branch, node.span());
        let mut rest = parts(node).filter(|part| part.kind() != LABEL);
        let Some(pattern) = rest.next() else { return Expr::Unknown };
        let source = rest.next().map_or(Expr::Unknown, |source| self.walk(source));
        self.out.demand(Demand::Consumed, source);
        let element = self.out.derive(source, Node::Element);
        self.out.enter(ScopeKind::Block, None);
        self.pattern(pattern, element, Binding::irrefutable(pattern.span()));
        rest.next().map(|body| self.walk(body));
        self.out.leave();
        Expr::Nothing
    }

    fn match_arms(&mut self, node: Ast<'_>) -> Expr {
        let subject = parts(node).next().filter(|first| first.kind() != MATCH_ARM_LIST);
        let subject = subject.map_or(Expr::Unknown, |subject| self.walk(subject));
        let (mut value, first_reference) = (Expr::Nothing, self.out.facts.references.len());
        for (index, arm) in node.all(MATCH_ARM_LIST).flat_map(parts).enumerate() {
            let Some(pattern) = parts(arm).next() else { continue };
            if index > 0 {
                self.out.mark(MarkKind::Branch, arm.span());
            }
            if matches!(self.text(arm).trim_end_matches(','), "Err(_) => {}" | "Err(_) => ()") {
                self.out.mark(MarkKind::SwallowedError, arm.span());
            }
            self.out.enter(ScopeKind::Block, None);
            let result = self.with_attributes(arm, |this, _| {
                this.pattern(pattern, subject, Binding::refutable(pattern.span()));
                parts(arm).skip(1).fold(Expr::Unknown, |_, part| this.walk(part))
            });
            value = better(value, result);
            self.out.leave();
        }
        self.note_match(node, first_reference);
        value
    }
}

/// The parser hangs an attribute on the leftmost part of an expression.
pub(super) fn has_attribute(expression: Ast<'_>) -> bool {
    std::iter::successors(Some(expression), |it| it.first()).any(|it| it.kind() == ATTR)
}

/// All branches have one type, so the first that tells anything will do.
fn better(first: Expr, second: Expr) -> Expr {
    match (first, second) {
        (Expr::Nothing, _) => second,
        (Expr::Unknown, _) if second != Expr::Nothing => second,
        _ => first,
    }
}
