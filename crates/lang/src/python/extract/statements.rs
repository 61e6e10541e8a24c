//! Statements and control flow.

use ruff_python_ast::{self as ast, Stmt};
use sextant_facts::{Demand, Flags, Kind, MarkKind, Node, Role, ScopeId, ScopeKind, Span};

use super::guards::expects_error;
use super::{Extractor, last_name, span};

impl Extractor<'_> {
    /// The body of a module, class or function.
    pub(super) fn body(&mut self, statements: &[Stmt]) {
        match statements {
            [Stmt::Expr(first), rest @ ..] if first.value.is_string_literal_expr() => {
                self.b.mark(MarkKind::Docstring, span(first));
                self.block(rest);
            }
            _ => self.block(statements),
        }
    }

    fn block(&mut self, statements: &[Stmt]) {
        let depth = self.narrowings.depth();
        statements.iter().for_each(|statement| self.statement(statement));
        self.narrowings.unwind(depth);
    }

    fn conditionally(&mut self, walk: impl FnOnce(&mut Self)) {
        let saved = (self.frame.is_conditional, self.is_optional, self.is_type_checking);
        let depth = self.narrowings.depth();
        self.frame.is_conditional = true;
        walk(self);
        self.narrowings.unwind(depth);
        (self.frame.is_conditional, self.is_optional, self.is_type_checking) = saved;
    }

    fn statement(&mut self, statement: &Stmt) {
        match statement {
            Stmt::FunctionDef(function) => self.function(function),
            Stmt::ClassDef(class) => self.class(class),
            Stmt::TypeAlias(alias) => self.type_alias(alias),
            Stmt::Import(import) => self.import(import),
            Stmt::ImportFrom(import) => self.import_from(import),
            Stmt::Assign(assign) => self.assignment(assign),
            Stmt::AnnAssign(assign) => self.annotated_assignment(assign),
            Stmt::AugAssign(assign) => {
                self.exported_names(&assign.target, &assign.value);
                self.visit(&assign.value);
                self.used_as(&assign.target, Role::Write);
            }
            Stmt::Expr(expr) => _ = self.demanded(Demand::Dropped, &expr.value, false),
            Stmt::Return(ast::StmtReturn { value: Some(value), .. }) => {
                let result = self.demanded(Demand::Returned, value, self.frame.infers_result);
                if self.frame.infers_result {
                    self.frame.returned = self.join(self.frame.returned, result);
                } else {
                    self.dictionary(value, |this| this.frame.declared_result);
                }
            }
            Stmt::Delete(delete) => delete.targets.iter().for_each(|target| self.visit(target)),
            Stmt::Raise(raise) => raise.exc.iter().chain(&raise.cause).for_each(|e| self.visit(e)),
            Stmt::Assert(assert) => {
                self.b.mark(MarkKind::Assertion, span(assert));
                let known = self.condition(&assert.test).if_true;
                assert.msg.iter().for_each(|message| self.visit(message));
                self.narrowings.assume(&known);
            }
            Stmt::If(choice) => self.choice(choice),
            Stmt::Try(attempt) => self.attempt(attempt),
            Stmt::With(with) => self.with(with),
            Stmt::For(each) => {
                self.branch(each);
                let items = self.iterated(&each.iter, each.is_async);
                let item = self.element_of(items);
                self.conditionally(|this| {
                    this.bind(&each.target, item, span(&*each.target), Flags::empty());
                    this.block(&each.body);
                    this.block(&each.orelse);
                });
            }
            Stmt::While(repeat) => {
                self.branch(repeat);
                self.condition(&repeat.test);
                self.conditionally(|this| {
                    this.block(&repeat.body);
                    this.block(&repeat.orelse);
                });
            }
            Stmt::Match(matching) => {
                let subject = self.value(&matching.subject);
                for case in &matching.cases {
                    self.branch(case);
                    self.conditionally(|this| {
                        this.pattern(&case.pattern, subject);
                        case.guard.iter().for_each(|guard| this.visit(guard));
                        this.block(&case.body);
                    });
                }
            }
            Stmt::Global(global) => self.declare_outer(&global.names, ScopeId::FILE),
            Stmt::Nonlocal(nonlocal) => {
                let facts = &self.b.facts;
                let is_function = |&scope: &ScopeId| facts[scope].kind == ScopeKind::Function;
                let around = facts.scope_chain(self.frame.scope).skip(1).find(is_function);
                if let Some(scope) = around {
                    self.declare_outer(&nonlocal.names, scope);
                }
            }
            _ => {}
        }
    }

    fn declare_outer(&mut self, names: &[ast::Identifier], scope: ScopeId) {
        for name in names {
            let word = self.word(name);
            self.b.bare(word, Role::Tentative);
            if scope != self.frame.scope {
                self.frame.outer_names.push((word.name, scope));
            }
        }
    }

    fn choice(&mut self, choice: &ast::StmtIf) {
        let later = choice.elif_else_clauses.iter().map(|arm| (arm.test.as_ref(), &arm.body));
        let is_build_test = depends_on_system(span(&*choice.test).of(self.text));
        if is_build_test {
            self.b.mark(MarkKind::Guarded, span(choice));
        }
        let depth = self.narrowings.depth();
        for (test, body) in [(Some(&*choice.test), &choice.body)].into_iter().chain(later) {
            test.inspect(|test| self.branch(*test));
            let outcomes = test.map(|test| self.condition(test)).unwrap_or_default();
            if let (Some(test), Some(last)) = (test.filter(|it| tests_type(it)), body.last())
                && exits(last)
            {
                self.b.mark(MarkKind::TypeExit, Span::new(span(test).start, span(last).end));
            }
            self.conditionally(|this| {
                this.is_optional |=
                    is_build_test || test.is_some_and(|it| this.tests_presence(it, body));
                this.is_type_checking |= test.is_some_and(|t| last_name(t) == "TYPE_CHECKING");
                this.narrowings.assume(&outcomes.if_true);
                this.block(body);
            });
            self.narrowings.assume(&outcomes.if_false);
        }
        // After `if not isinstance(x, T): return`, the rest of the block knows better.
        let leaves = matches!(
            choice.body.last(),
            Some(Stmt::Return(_) | Stmt::Raise(_) | Stmt::Continue(_) | Stmt::Break(_))
        );
        if !leaves || !choice.elif_else_clauses.is_empty() {
            self.narrowings.unwind(depth);
        }
    }

    fn attempt(&mut self, attempt: &ast::StmtTry) {
        let handlers = || attempt.handlers.iter().map(|ast::ExceptHandler::ExceptHandler(h)| h);
        let caught: Vec<&str> = handlers()
            .flat_map(|handler| match handler.type_.as_deref() {
                // A broad handler that raises again does not cope with anything.
                _ if catches_everything(handler) && ends_by_raising(handler) => Vec::new(),
                Some(ast::Expr::Tuple(types)) => types.iter().map(last_name).collect(),
                Some(single) => vec![last_name(single)],
                None => vec!["BaseException"],
            })
            .collect();
        self.conditionally(|this| {
            this.expecting(&caught, &attempt.body);
            this.is_optional |= caught.iter().copied().any(is_import_error);
            this.block(&attempt.orelse);
            for handler in handlers() {
                this.handler(handler);
            }
        });
        self.block(&attempt.finalbody);
    }

    /// Walks code whose author expects the errors named.
    fn expecting(&mut self, errors: &[&str], body: &[Stmt]) {
        let saved = (self.is_optional, self.may_be_unbound);
        let is_probe = body.len() == 1 && errors.iter().copied().any(is_broad);
        self.is_optional |= errors.iter().any(|&name| is_import_error(name) || is_broad(name));
        self.may_be_unbound |= errors.contains(&"NameError")
            || (is_probe && body[0].as_expr_stmt().is_some_and(|e| e.value.is_name_expr()));
        let is_expected =
            |name: &&str| matches!(*name, "AttributeError" | "TypeError" | "NameError");
        if let (true, [first, ..], [.., last]) = (errors.iter().any(is_expected), body, body) {
            let covered = Span::new(span(first).start, span(last).end);
            self.b.mark(MarkKind::Guarded, covered);
        }
        self.block(body);
        (self.is_optional, self.may_be_unbound) = saved;
    }

    fn handler(&mut self, handler: &ast::ExceptHandlerExceptHandler) {
        self.branch(handler);
        let does_nothing = |statement: &Stmt| match statement {
            Stmt::Expr(expr) => expr.value.is_ellipsis_literal_expr(),
            _ => statement.is_pass_stmt(),
        };
        if catches_everything(handler) && handler.body.iter().all(does_nothing) {
            self.b.mark(MarkKind::SwallowedError, span(handler));
        }
        let mut caught = None;
        match handler.type_.as_deref() {
            Some(ast::Expr::Tuple(types)) => {
                for one in types {
                    let one = self.value(one);
                    caught = self.join(caught, one);
                }
            }
            Some(single) => caught = Some(self.value(single)),
            None => {}
        }
        if let Some(name) = &handler.name {
            let value = self.instance(caught.unwrap_or_default());
            let word = self.word(name);
            let symbol = self.declare(word, Kind::Variable, span(name), Flags::empty());
            self.b.facts[symbol].value = value;
        }
        self.block(&handler.body);
    }

    fn with(&mut self, with: &ast::StmtWith) {
        let mut expected = Vec::new();
        for item in &with.items {
            if let ast::Expr::Call(call) = &item.context_expr {
                let name = last_name(&call.func);
                if expects_error(name) && !self.fails_on_mistakes(with, call) {
                    self.b.mark(MarkKind::Guarded, span(with));
                }
                if name == "suppress" || expects_error(name) {
                    for errors in call.arguments.args.iter() {
                        match errors {
                            ast::Expr::Tuple(several) => {
                                expected.extend(several.iter().map(last_name))
                            }
                            one => expected.push(last_name(one)),
                        }
                    }
                }
            }
            let manager = self.demanded(Demand::Consumed, &item.context_expr, true);
            if let Some(target) = &item.optional_vars {
                let value = self.b.derive(manager, Node::Entered);
                self.bind(target, value, span(item), Flags::empty());
            }
        }
        self.expecting(&expected, &with.body);
    }
}

/// Whether a condition starts with `isinstance(...)`.
fn tests_type(test: &ast::Expr) -> bool {
    match test {
        ast::Expr::BoolOp(chain) => chain.values.first().is_some_and(tests_type),
        _ => test.is_call_expr() && last_name(test) == "isinstance",
    }
}

/// Whether the code after a statement may never run. A test's `skip` raises, as `exit` does.
fn exits(statement: &Stmt) -> bool {
    match statement {
        Stmt::Return(_) | Stmt::Raise(_) | Stmt::Continue(_) | Stmt::Break(_) => true,
        Stmt::Expr(it) => matches!(last_name(&it.value), "skip" | "skipTest" | "exit"),
        Stmt::If(it) => {
            let arms = it.elif_else_clauses.iter().map(|arm| &arm.body);
            arms.chain([&it.body]).any(|body| body.last().is_some_and(exits))
        }
        Stmt::With(it) => it.body.last().is_some_and(exits),
        Stmt::Try(_) => true,
        _ => false,
    }
}

fn is_broad(error: &str) -> bool {
    matches!(error, "Exception" | "BaseException")
}

fn is_import_error(error: &str) -> bool {
    matches!(error, "ImportError" | "ModuleNotFoundError")
}

fn catches_everything(handler: &ast::ExceptHandlerExceptHandler) -> bool {
    handler.type_.as_deref().is_none_or(|caught| is_broad(last_name(caught)))
}

fn ends_by_raising(handler: &ast::ExceptHandlerExceptHandler) -> bool {
    handler.body.last().is_some_and(Stmt::is_raise_stmt)
}

/// Whether a condition asks which Python or which system this is, or is never true.
fn depends_on_system(condition: &str) -> bool {
    matches!(condition, "False" | "0")
        || condition.split(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '.').any(
            |word| {
                let word = word.strip_prefix("six.").unwrap_or(word);
                [
                    "sys.version",
                    "sys.platform",
                    "sys.hexversion",
                    "os.name",
                    "PY2",
                    "PY3",
                    "hasattr",
                ]
                .iter()
                .any(|start| word.starts_with(start))
            },
        )
}
