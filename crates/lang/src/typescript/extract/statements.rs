//! The walk over statements, and the hooks that route other nodes to their handlers.

use oxc::ast::ast::*;
use oxc::ast_visit::{Visit, walk};
use sextant_facts::{Demand, Expr, Flags, MarkKind, Node, Role};

use super::conditions::leaves;
use super::{Extractor, span};
use sextant_syntax::builder::Narrows;

impl<'a> Visit<'a> for Extractor<'a> {
    fn visit_expression(&mut self, it: &Expression<'a>) {
        self.evaluate(it, false);
    }

    fn visit_ts_type(&mut self, it: &TSType<'a>) {
        self.written_type(it);
    }

    fn visit_identifier_reference(&mut self, it: &IdentifierReference<'a>) {
        self.used(it, Role::Read);
    }

    fn visit_declaration(&mut self, it: &Declaration<'a>) {
        self.declaration(it, span(it), Flags::empty());
    }

    fn visit_variable_declaration(&mut self, it: &VariableDeclaration<'a>) {
        self.variables(it, span(it), Flags::empty());
    }

    fn visit_module_declaration(&mut self, it: &ModuleDeclaration<'a>) {
        self.module_declaration(it);
    }

    fn visit_simple_assignment_target(&mut self, it: &SimpleAssignmentTarget<'a>) {
        match (it, it.as_member_expression()) {
            (SimpleAssignmentTarget::AssignmentTargetIdentifier(id), _) => {
                _ = self.used(id, Role::Write)
            }
            (_, Some(member)) => _ = self.member(member, Role::Write),
            _ => walk::walk_simple_assignment_target(self, it),
        }
    }

    fn visit_assignment_target_property_identifier(
        &mut self,
        it: &AssignmentTargetPropertyIdentifier<'a>,
    ) {
        self.b.mark(MarkKind::Shorthand, span(&it.binding));
        walk::walk_assignment_target_property_identifier(self, it);
    }

    fn visit_decorator(&mut self, it: &Decorator<'a>) {
        let (value, named) = match &it.expression {
            Expression::CallExpression(call) => (self.call(call, Role::Decorator), &call.callee),
            other => (self.used_as(other, Role::Decorator), other),
        };
        let name = match named {
            Expression::Identifier(id) => id.name.as_str(),
            Expression::StaticMemberExpression(member) => member.property.name.as_str(),
            _ => "",
        };
        self.b.decorator(name, span(it).of(self.text), span(it), value, true);
    }

    fn visit_jsx_element(&mut self, it: &JSXElement<'a>) {
        self.element(it);
    }

    fn visit_expression_statement(&mut self, it: &ExpressionStatement<'a>) {
        self.demanded(Demand::Dropped, &it.expression, false);
    }

    fn visit_string_literal(&mut self, it: &StringLiteral<'a>) {
        self.b.quoted(it.value.as_str(), it.span.start);
    }

    fn visit_binary_expression(&mut self, it: &BinaryExpression<'a>) {
        self.note_type_test(it);
        for (operand, other) in [(&it.left, &it.right), (&it.right, &it.left)] {
            // Two promises may well be compared, or one with `null`.
            let is_consumed = if it.operator.is_equality() {
                other.is_literal() && !other.is_null()
            } else {
                !it.operator.is_relational()
            };
            if is_consumed {
                self.demanded(Demand::Consumed, operand, false);
            } else {
                self.visit_expression(operand);
            }
        }
    }

    fn visit_jsx_text(&mut self, it: &JSXText<'a>) {
        if it.value.trim().contains('\n') {
            self.b.mark(MarkKind::MultilineString, span(it));
        }
    }

    fn visit_template_literal(&mut self, it: &TemplateLiteral<'a>) {
        if it.quasis.iter().any(|part| part.value.raw.contains('\n')) {
            self.b.mark(MarkKind::MultilineString, span(it));
        }
        self.visit_expressions(&it.expressions);
    }

    fn visit_block_statement(&mut self, it: &BlockStatement<'a>) {
        let depth = self.narrowings.depth();
        if it.body.iter().any(Statement::is_declaration) {
            self.within(None, |this| this.visit_statements(&it.body));
        } else {
            self.visit_statements(&it.body);
        }
        self.narrowings.unwind(depth);
    }

    fn visit_return_statement(&mut self, it: &ReturnStatement<'a>) {
        if let Some(argument) = &it.argument {
            self.returns(argument);
        }
    }

    fn visit_if_statement(&mut self, it: &IfStatement<'a>) {
        self.branch(it);
        let test = self.condition(&it.test);
        self.conditionally(|this| {
            this.assuming(&test.if_true, |this| this.visit_statement(&it.consequent));
            this.assuming(&test.if_false, |this| {
                it.alternate.iter().for_each(|it| this.visit_statement(it))
            });
        });
        if leaves(&it.consequent) {
            self.narrowings.assume(&test.if_false);
        }
    }

    fn visit_while_statement(&mut self, it: &WhileStatement<'a>) {
        self.branch(it);
        self.condition(&it.test);
        self.visit_statement(&it.body);
    }

    fn visit_do_while_statement(&mut self, it: &DoWhileStatement<'a>) {
        self.branch(it);
        walk::walk_do_while_statement(self, it);
    }

    fn visit_for_statement(&mut self, it: &ForStatement<'a>) {
        self.branch(it);
        self.within(None, |this| walk::walk_for_statement(this, it));
    }

    fn visit_for_in_statement(&mut self, it: &ForInStatement<'a>) {
        self.branch(it);
        self.visit_expression(&it.right);
        self.each(&it.left, Expr::Builtin, &it.body);
    }

    fn visit_for_of_statement(&mut self, it: &ForOfStatement<'a>) {
        self.branch(it);
        let items = self.demanded(Demand::Consumed, &it.right, true);
        let item = self.b.derive(items, Node::Element);
        self.each(&it.left, item, &it.body);
    }

    fn visit_switch_statement(&mut self, it: &SwitchStatement<'a>) {
        let tag = self.used_as(&it.discriminant, Role::Read);
        it.cases.iter().filter(|case| case.test.is_some()).for_each(|case| self.branch(case));
        let cases = |this: &mut Self| {
            let mut is_entered_from_above = false;
            for case in &it.cases {
                let text = case.test.as_ref().filter(|_| !is_entered_from_above);
                let known = text.map(|text| this.tagged(&it.discriminant, tag, text, true));
                match &case.test {
                    // After `switch (true)`, each case is a condition.
                    Some(test) if it.discriminant.is_literal() => _ = this.condition(test),
                    test => test.iter().for_each(|test| this.visit_expression(test)),
                }
                this.assuming(&known.unwrap_or_default(), |this| {
                    this.visit_statements(&case.consequent)
                });
                is_entered_from_above = !case.consequent.last().is_some_and(leaves);
            }
        };
        self.within(None, |this| this.conditionally(cases));
    }

    fn visit_try_statement(&mut self, it: &TryStatement<'a>) {
        let was_optional = self.is_optional;
        self.is_optional |= it.handler.is_some();
        self.conditionally(|this| {
            this.visit_block_statement(&it.block);
            it.handler.iter().for_each(|handler| this.visit_catch_clause(handler));
        });
        self.is_optional = was_optional;
        it.finalizer.iter().for_each(|block| self.visit_block_statement(block));
    }

    fn visit_catch_clause(&mut self, it: &CatchClause<'a>) {
        self.branch(it);
        if it.body.body.is_empty() {
            self.b.mark(MarkKind::SwallowedError, span(it));
        }
        self.within(None, |this| {
            if let Some(caught) = &it.param {
                this.bind_local(&caught.pattern, Expr::Unknown);
            }
            this.visit_block_statement(&it.body);
        });
    }

    fn visit_with_statement(&mut self, it: &WithStatement<'a>) {
        self.visit_expression(&it.object);
        self.within(None, |this| {
            this.open(this.b.scope());
            this.visit_statement(&it.body);
        });
    }
}

impl<'a> Extractor<'a> {
    /// `whole` and `flags` take in a leading `export`.
    pub(super) fn declaration(
        &mut self,
        it: &Declaration<'a>,
        whole: sextant_facts::Span,
        mut flags: Flags,
    ) {
        if self.exports_all {
            flags |= Flags::EXPORTED;
        }
        match it {
            Declaration::VariableDeclaration(variables) => self.variables(variables, whole, flags),
            Declaration::FunctionDeclaration(function) => {
                _ = self.function_declaration(function, whole, flags)
            }
            Declaration::ClassDeclaration(class) => _ = self.class_declaration(class, whole, flags),
            Declaration::TSTypeAliasDeclaration(alias) => self.type_alias(alias, whole, flags),
            Declaration::TSInterfaceDeclaration(interface) => {
                _ = self.interface(interface, whole, flags)
            }
            Declaration::TSEnumDeclaration(cases) => self.enumeration(cases, whole, flags),
            Declaration::TSNamespaceDeclaration(namespace) => {
                self.namespace(namespace, whole, flags)
            }
            Declaration::TSImportEqualsDeclaration(import) => {
                self.import_equals(import, whole, flags)
            }
            Declaration::TSExternalModuleDeclaration(module) => {
                let word = self.b.word(module.id.value.as_str(), module.id.span.start + 1);
                self.ambient_module(word, whole, module.body.as_deref());
            }
            Declaration::TSGlobalDeclaration(global) => {
                let word = self.b.word("global", global.global_span.start);
                self.ambient_module(word, whole, Some(&global.body));
            }
        }
    }

    fn conditionally(&mut self, walk: impl FnOnce(&mut Self)) {
        let was_conditional = std::mem::replace(&mut self.frame.is_conditional, true);
        walk(self);
        self.frame.is_conditional = was_conditional;
    }

    fn each(&mut self, target: &ForStatementLeft<'a>, item: Expr, body: &Statement<'a>) {
        self.within(None, |this| {
            match target {
                ForStatementLeft::VariableDeclaration(variables) => {
                    this.loop_variables(variables, item)
                }
                _ => this.visit_for_statement_left(target),
            }
            this.visit_statement(body);
        });
    }
}
