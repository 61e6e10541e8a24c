//! Statements, and the scopes and variables that they make.

use sextant_facts::{Expr, Kind, MarkKind, Node, Role, ScopeKind, Taker};
use smallvec::{SmallVec, smallvec};

use super::Walker;
use super::handovers::has_comma_ok;
use super::kinds::{Ast, Go};

pub(super) type Values = SmallVec<[Expr; 4]>;

impl Walker<'_> {
    pub(super) fn statements(&mut self, parent: Ast<'_>) {
        parent.children().for_each(|node| self.statement(node));
    }

    fn statement(&mut self, node: Ast<'_>) {
        match node.kind() {
            Go::Package => self.out.facts.package = node.first().map(|name| self.word(name).name),
            Go::Imports => node.children().for_each(|spec| self.import(spec)),
            Go::Function => self.function(node),
            Go::Method => self.method(node),
            Go::Types => self.type_declaration(node),
            Go::Constants => self.value_declaration(node, Kind::Constant),
            Go::Variables => self.value_declaration(node, Kind::Variable),
            Go::Assignment => {
                let count = node.field("left").map_or(0, |left| left.children().count());
                let values = self.values(node.field("right"), count);
                self.assign(node, values);
            }
            Go::Range => self.range(node),
            Go::Step => {
                self.note_update(node.first());
                node.first().map(|target| self.expression_as(target, Role::Write));
            }
            Go::Return => self.return_statement(node),
            Go::Jump => {}
            Go::If | Go::For | Go::Case => {
                self.out.mark(MarkKind::Branch, node.span());
                if self.ignores_error(node) {
                    self.out.mark(MarkKind::SwallowedError, node.span());
                }
                self.scoped(node);
            }
            Go::Block | Go::Switch | Go::DefaultCase => self.scoped(node),
            Go::TypeSwitch => self.type_switch(node),
            Go::Other | Go::ExpressionStatement => self.statements(node),
            _ if matches!(node.place(), "condition" | "test") => _ = self.expression(node),
            _ => _ = self.any_values(node),
        }
    }

    fn note_update(&mut self, target: Option<Ast<'_>>) {
        if let Some(variable) = target.filter(|it| it.kind() == Go::Name) {
            self.out.mark(MarkKind::Updated, variable.span());
        }
    }

    /// Walks a statement that is a scope, which is recorded only if it declares something.
    fn scoped(&mut self, node: Ast<'_>) {
        let declares = |child: Ast<'_>| {
            matches!(child.kind(), Go::Types | Go::Constants | Go::Variables)
                || child.has(Go::Declare)
        };
        // A label, or the clause of a `for`, wraps its statements.
        let wraps = |child: Ast<'_>| child.kind() == Go::Other && child.children().any(declares);
        if !node.children().any(|child| declares(child) || wraps(child)) {
            return self.statements(node);
        }
        self.out.enter(ScopeKind::Block, None);
        self.statements(node);
        self.out.leave();
    }

    /// Whether it is `if err != nil {}`, with not even a comment inside.
    fn ignores_error(&self, node: Ast<'_>) -> bool {
        let text = |field| node.field(field).map_or("", |part| self.text(part));
        text("condition") == "err != nil"
            && text("consequence").trim_matches(['{', '}']).trim().is_empty()
            && node.field("alternative").is_none()
    }

    /// What `count` names receive from the right of an `=`.
    pub(super) fn values(&mut self, right: Option<Ast<'_>>, count: usize) -> Values {
        let written: SmallVec<[Ast<'_>; 4]> = match right {
            Some(list) if list.kind() == Go::Other => list.children().collect(),
            single => single.into_iter().collect(),
        };
        let mut values: Values = self.handed_over(&written, count, Taker::Targets);
        if let ([only], 2..) = (&written[..], count) {
            if has_comma_ok(*only) {
                values.push(Expr::Builtin);
            } else {
                let all = values[0];
                let nth = |n| self.out.derive(all, |all| Node::Nth(all, n));
                values = (0..=u8::MAX).take(count).map(nth).collect();
            }
        }
        values.resize(count, Expr::Unknown);
        values
    }

    fn assign(&mut self, node: Ast<'_>, values: Values) {
        let declares = node.has(Go::Declare);
        let targets = node.field("left").into_iter().flat_map(Ast::children);
        for (target, value) in targets.zip(values) {
            // `:=` merely assigns to the names that this scope already has.
            let is_new = declares && target.kind() == Go::Name && self.text(target) != "_" && {
                let name = self.word(target).name;
                self.out.bound_in(self.out.scope(), name).is_none()
            };
            if is_new {
                let symbol = self.declare(target, Kind::Variable, node.span());
                self.out.facts[symbol].value = value;
            } else {
                let place = self.expression_as(target, Role::Write);
                if node.has(Go::Update) {
                    self.note_update(Some(target));
                } else if node.kind() == Go::Assignment {
                    self.put(place, value, target);
                }
            }
        }
    }

    fn range(&mut self, node: Ast<'_>) {
        let source = self.expression_in(node, "right");
        let element = self.out.derive(source, Node::Element);
        let key = self.out.derive(source, Node::Key);
        self.assign(node, smallvec![key, element]);
    }

    fn type_switch(&mut self, node: Ast<'_>) {
        self.out.enter(ScopeKind::Block, None);
        node.fields("initializer").for_each(|initializer| self.statement(initializer));
        let subject = self.expression_in(node, "value");
        let alias = node.field("alias").and_then(Ast::first);
        for case in node.children().filter(|n| matches!(n.kind(), Go::Case | Go::DefaultCase)) {
            if case.kind() == Go::Case {
                self.out.mark(MarkKind::Branch, case.span());
            }
            let types: Values = case.fields("type").map(|ty| self.ty(ty)).collect();
            self.out.enter(ScopeKind::Block, None);
            if let Some(alias) = alias {
                let symbol = self.declare(alias, Kind::Variable, alias.span());
                self.out.facts[symbol].value =
                    if let [only] = types[..] { self.instance(only) } else { subject };
            }
            case.fields("").for_each(|statement| self.statement(statement));
            self.out.leave();
        }
        self.out.leave();
    }
}
