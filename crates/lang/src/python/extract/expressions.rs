//! Expressions: the names they use, and what they evaluate to.

use ruff_python_ast as ast;
use ruff_python_ast::visitor::{Visitor, walk_expr};
use sextant_facts::{Call, Demand, Expr, Flags, MarkKind, Node, Role, ScopeId, ScopeKind};
use smallvec::SmallVec;

use super::directives::note_path;
use super::{Extractor, last_name, span};
use sextant_syntax::builder::Narrows;

/// Tuples longer than this are data, and nobody unpacks them.
const MAX_TUPLE_PARTS: usize = 8;

impl Visitor<'_> for Extractor<'_> {
    fn visit_expr(&mut self, expr: &ast::Expr) {
        self.visit(expr);
    }
}

impl Extractor<'_> {
    /// Records the uses in an expression whose value nobody needs.
    pub(super) fn visit(&mut self, expr: &ast::Expr) {
        self.evaluate(expr, false);
    }

    pub(super) fn value(&mut self, expr: &ast::Expr) -> Expr {
        self.evaluate(expr, true)
    }

    /// The value of an expression whose last name, if it ends in one, plays `role`.
    pub(super) fn used_as(&mut self, expr: &ast::Expr, role: Role) -> Expr {
        match expr {
            ast::Expr::Name(name) if !name.id.is_empty() => {
                let word = self.word(name);
                self.b.bare(word, if self.may_be_unbound { Role::Tentative } else { role })
            }
            ast::Expr::Attribute(attribute) => {
                let base = self.value(&attribute.value);
                if attribute.attr.as_str() == "__dict__" {
                    self.open_object(&attribute.value);
                }
                let word = self.word(&attribute.attr);
                self.b.member(base, word, role)
            }
            ast::Expr::Name(_) => Expr::Unknown,
            _ => self.value(expr),
        }
    }

    /// Like [`Self::evaluate`], and notes what is done with the value.
    pub(super) fn demanded(&mut self, demand: Demand, expr: &ast::Expr, is_needed: bool) -> Expr {
        let value = self.evaluate(expr, is_needed);
        self.demand(demand, expr, value);
        value
    }

    /// Records the uses in an expression. Unless `is_needed`, the value given may be unknown.
    pub(super) fn evaluate(&mut self, expr: &ast::Expr, is_needed: bool) -> Expr {
        match expr {
            // Whoever is handed the module can add names to it.
            ast::Expr::Subscript(_) if span(expr).of(self.text) == "sys.modules[__name__]" => {
                self.open(ScopeId::FILE);
                walk_expr(self, expr);
                Expr::Unknown
            }
            ast::Expr::Name(_) | ast::Expr::Attribute(_) => {
                let declared = self.used_as(expr, Role::Read);
                self.narrowings.apply(span(expr).of(self.text), declared)
            }
            ast::Expr::Call(call) => self.call(call, Role::Call),
            ast::Expr::Lambda(lambda) => self.lambda(lambda),
            ast::Expr::NoneLiteral(_) => Expr::Nothing,
            ast::Expr::NumberLiteral(_) | ast::Expr::BooleanLiteral(_) => Expr::Builtin,
            ast::Expr::StringLiteral(_)
            | ast::Expr::BytesLiteral(_)
            | ast::Expr::FString(_)
            | ast::Expr::TString(_) => {
                if memchr::memchr(b'\n', span(expr).of(self.text).as_bytes()).is_some() {
                    self.b.mark(MarkKind::MultilineString, span(expr));
                } else if let Some(string) = expr.as_string_literal_expr() {
                    self.b.quoted(string.value.to_str(), span(expr).start);
                    self.note_dotted(expr);
                    note_path(&mut self.b, string.value.to_str(), span(expr).start);
                } else if expr.is_f_string_expr() {
                    let written = span(expr).of(self.text).trim_end_matches(['"', '\'']);
                    let path = written.rsplit(['"', '\'']).next().unwrap_or_default();
                    note_path(&mut self.b, path, span(expr).start);
                }
                walk_expr(self, expr);
                Expr::Builtin
            }
            ast::Expr::Compare(comparison) => {
                self.note_membership_test(comparison);
                match (&*comparison.ops, &*comparison.comparators) {
                    ([ast::CmpOp::In | ast::CmpOp::NotIn], [items]) => {
                        self.visit(&comparison.left);
                        self.demanded(Demand::Consumed, items, false);
                    }
                    ([_], [other]) if other.is_literal_expr() && !other.is_none_literal_expr() => {
                        self.demanded(Demand::Consumed, &comparison.left, false);
                        self.visit(other);
                    }
                    _ => walk_expr(self, expr),
                }
                Expr::Unknown
            }
            ast::Expr::UnaryOp(unary) if unary.op.is_not() => {
                self.demanded(Demand::Tested, &unary.operand, false);
                Expr::Unknown
            }
            // A library may give any operator a meaning for its own values, but not beside a number.
            ast::Expr::BinOp(operation) if operation.right.is_number_literal_expr() => {
                self.demanded(Demand::Consumed, &operation.left, false);
                if operation.left.is_string_literal_expr() { Expr::Builtin } else { Expr::Unknown }
            }
            ast::Expr::Named(named) => {
                let value = self.value(&named.value);
                self.bind(&named.target, value, span(named), Flags::CONDITIONAL);
                value
            }
            ast::Expr::If(choice) => {
                self.branch(choice);
                let test = self.condition(&choice.test);
                let first =
                    self.assuming(&test.if_true, |this| this.evaluate(&choice.body, is_needed));
                let second =
                    self.assuming(&test.if_false, |this| this.evaluate(&choice.orelse, is_needed));
                if is_needed { self.b.either(first, second) } else { Expr::Unknown }
            }
            ast::Expr::BoolOp(operation)
                if !is_needed || operation.values[0].is_call_expr() && operation.op.is_and() =>
            {
                self.outcomes(expr, false);
                Expr::Unknown
            }
            ast::Expr::List(ast::ExprList { elts, .. })
            | ast::Expr::Set(ast::ExprSet { elts, .. })
                if is_needed && (1..=MAX_TUPLE_PARTS).contains(&elts.len()) =>
            {
                let item = self.any_of(elts, true);
                self.sequence_of(item)
            }
            ast::Expr::List(list) if is_needed && list.is_empty() => {
                self.sequence_of(Expr::Nothing)
            }
            ast::Expr::Yield(yielded) => {
                let value = yielded
                    .value
                    .as_ref()
                    .map_or(Expr::Nothing, |it| self.evaluate(it, self.frame.infers_result));
                self.frame.yielded = self.join(self.frame.yielded, value);
                Expr::Unknown
            }
            ast::Expr::YieldFrom(inner) => {
                let items = self.evaluate(&inner.value, self.frame.infers_result);
                let value = self.b.derive(items, Node::Element);
                self.frame.yielded = self.join(self.frame.yielded, value);
                Expr::Unknown
            }
            ast::Expr::BoolOp(operation) => {
                operation.values.iter().skip(1).for_each(|operand| self.branch(operand));
                self.any_of(&operation.values, is_needed)
            }
            ast::Expr::Await(awaited) => {
                let value = self.demanded(Demand::Awaited, &awaited.value, is_needed);
                if is_needed { self.b.derive(value, Node::Awaited) } else { Expr::Unknown }
            }
            ast::Expr::Subscript(item) => {
                let container = self.demanded(Demand::Consumed, &item.value, is_needed);
                self.visit(&item.slice);
                self.subscript(item);
                if !is_needed {
                    Expr::Unknown
                } else if item.slice.is_slice_expr() {
                    container
                } else {
                    self.b.derive(container, Node::Index)
                }
            }
            ast::Expr::Tuple(tuple)
                if is_needed && (1..=MAX_TUPLE_PARTS).contains(&tuple.len()) =>
            {
                let parts: SmallVec<[Expr; MAX_TUPLE_PARTS]> =
                    tuple.iter().map(|p| self.value(p)).collect();
                if tuple.iter().any(ast::Expr::is_starred_expr) {
                    return Expr::Builtin;
                }
                let parts = self.b.list(&parts);
                self.b.node(Node::Tuple(parts))
            }
            ast::Expr::ListComp(ast::ExprListComp { elt, generators, .. })
            | ast::Expr::SetComp(ast::ExprSetComp { elt, generators, .. })
            | ast::Expr::Generator(ast::ExprGenerator { elt, generators, .. }) => {
                self.comprehension(generators, None, elt)
            }
            ast::Expr::DictComp(dict) => {
                self.comprehension(&dict.generators, dict.key.as_deref(), &dict.value)
            }
            _ => {
                walk_expr(self, expr);
                match expr {
                    ast::Expr::List(_)
                    | ast::Expr::Set(_)
                    | ast::Expr::Dict(_)
                    | ast::Expr::Tuple(_) => Expr::Builtin,
                    ast::Expr::BinOp(operation) if operation.left.is_string_literal_expr() => {
                        Expr::Builtin
                    }

                    _ => Expr::Unknown,
                }
            }
        }
    }

    fn any_of<'e>(
        &mut self,
        options: impl IntoIterator<Item = &'e ast::Expr>,
        is_needed: bool,
    ) -> Expr {
        let mut joined = None;
        for option in options {
            let value = self.evaluate(option, is_needed);
            if is_needed {
                joined = self.join(joined, value);
            }
        }
        joined.unwrap_or_default()
    }

    /// The value that a loop runs over.
    pub(super) fn iterated(&mut self, items: &ast::Expr, is_async: bool) -> Expr {
        if is_async { self.value(items) } else { self.demanded(Demand::Consumed, items, true) }
    }

    fn comprehension(
        &mut self,
        loops: &[ast::Comprehension],
        key: Option<&ast::Expr>,
        item: &ast::Expr,
    ) -> Expr {
        // The first iterable is evaluated outside, where a class's names are still visible.
        let mut outermost = loops.first().map(|first| self.iterated(&first.iter, first.is_async));
        let (scope, depth) = (self.b.enter(ScopeKind::Block, None), self.narrowings.depth());
        for each in loops {
            self.branch(each);
            let items =
                outermost.take().unwrap_or_else(|| self.iterated(&each.iter, each.is_async));
            let element = self.element_of(items);
            let outer = std::mem::replace(&mut self.frame.scope, scope);
            self.bind(&each.target, element, span(&each.target), Flags::LOCAL);
            self.frame.scope = outer;
            for test in &each.ifs {
                let known = self.condition(test).if_true;
                self.narrowings.assume(&known);
            }
        }
        key.inspect(|key| self.visit(key));
        let item = self.value(item);
        self.narrowings.unwind(depth);
        self.b.leave();
        if key.is_some() { self.map_to(item) } else { self.sequence_of(item) }
    }

    pub(super) fn call(&mut self, call: &ast::ExprCall, role: Role) -> Expr {
        let callee = self.used_as(&call.func, role);
        let ast::Arguments { args, keywords, .. } = &call.arguments;
        let name = last_name(&call.func);
        if let ("cast", [target, value]) = (name, &**args)
            && keywords.is_empty()
            && is_from_typing(&call.func)
        {
            let target = self.annotation(target, Role::Type);
            self.visit(value);
            return self.instance(target);
        }
        self.note_reflection(name, call);
        self.note_guarding_call(name, call);
        let values: SmallVec<[Expr; 4]> =
            args.iter().map(|argument| self.value(argument)).collect();
        self.note_lookups(call, role, values.first().copied().unwrap_or_default());
        self.note_requests(call);
        for keyword in keywords {
            match &keyword.value {
                // `sorted(items, key=lambda item: ...)`
                ast::Expr::Lambda(lambda)
                    if keyword.arg.as_deref() == Some("key")
                        && matches!(name, "sorted" | "min" | "max") =>
                {
                    let closure = self.lambda(lambda);
                    let item =
                        self.b.derive(values.first().copied().unwrap_or_default(), Node::Element);
                    let item = self.b.derive(item, Node::TypeOf);
                    let parameters = self.b.list(&[item]);
                    let signature = self.b.node(Node::Signature(parameters, Expr::Unknown));
                    let wanted = self.instance(signature);
                    self.b.expect(closure, wanted);
                }
                value => self.visit(value),
            }
        }
        if let ("super", Some((class, _))) = (name, self.frame.class)
            && call.func.is_name_expr()
        {
            let is_own = args
                .first()
                .is_none_or(|a| *last_name(a) == self.b.facts[self.b.facts[class].name]);
            return if is_own { self.b.node(Node::Super(class)) } else { Expr::Unknown };
        }
        let spread = args.iter().filter(|argument| argument.is_starred_expr()).count();
        let named: SmallVec<[_; 4]> =
            keywords.iter().flat_map(|k| &k.arg).map(|k| self.word(k)).collect();
        let known = values.iter().rposition(|&v| v != Expr::Unknown).map_or(0, |last| last + 1);
        let arguments = self.b.list(&values[..known]);
        let result = self.b.call(Call {
            arguments,
            callee,
            positional: u16::try_from(args.len() - spread).unwrap_or(u16::MAX),
            has_spread: spread > 0 || named.len() < keywords.len(),
            keywords: named.iter().map(|it| it.name).collect(),
        });
        self.b.keywords(result, &named);
        if let (Expr::Call(id), Role::Call) = (result, role) {
            self.construction(call, callee);
            for (position, argument) in (0..u8::MAX).zip(args) {
                self.dictionary(argument, |this| this.b.node(Node::Expected(id, position)));
            }
        }
        self.query(call, result)
    }

    /// Opens the scopes that a call may add names to behind our back.
    fn note_reflection(&mut self, name: &str, call: &ast::ExprCall) {
        match (name, call.arguments.args.first()) {
            ("globals" | "_convert_", _) => self.open(ScopeId::FILE),
            // Such as `current_module()`, whose result may be given more names.
            (_, None) if self.frame.scope == ScopeId::FILE && name.ends_with("_module") => {
                self.open(ScopeId::FILE)
            }
            ("locals" | "vars", None) | ("exec" | "execfile", _)
                if self.b.facts[self.frame.scope].kind != ScopeKind::Function =>
            {
                self.open(self.frame.scope);
            }
            // Unpickling only puts back what the instance had.
            ("setattr", _) if self.is_in_function("__setstate__") => {}
            ("setattr" | "__setattr__" | "vars" | "update_wrapper", Some(object)) => {
                self.open_object(object)
            }
            _ => {}
        }
    }

    fn is_in_function(&self, name: &str) -> bool {
        let facts = &self.b.facts;
        facts[self.frame.scope].owner.is_some_and(|it| facts[facts[it].name] == *name)
    }

    fn open_object(&mut self, object: &ast::Expr) {
        if let Some(scope) = self.scope_of_receiver(object) {
            self.open(scope);
        } else if self.frame.scope == ScopeId::FILE || object.is_subscript_expr() {
            // Possibly this module, or one of its classes.
            let name = self.b.name(span(object).of(self.text));
            let class =
                self.b.bound_in(ScopeId::FILE, name).filter(|&s| self.b.facts[s].kind.is_type());
            let body =
                class.and_then(|c| self.b.facts.scopes.iter().position(|s| s.owner == Some(c)));
            self.open(body.map_or(ScopeId::FILE, ScopeId::new));
        }
    }
}

fn is_from_typing(function: &ast::Expr) -> bool {
    function
        .as_attribute_expr()
        .is_none_or(|of| matches!(last_name(&of.value), "t" | "typing" | "typing_extensions"))
}
