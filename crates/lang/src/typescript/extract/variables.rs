//! `var`, `let` and `const`, and the patterns that they bind.

use oxc::ast::ast::*;
use oxc::ast_visit::Visit;
use sextant_facts::{Demand, Expr, Flags, Kind, MarkKind, Node, Origin, Role, ScopeId, Span};

use super::functions::Callable;
use super::{Extractor, span};

/// What the names of one pattern have in common.
#[derive(Clone, Copy)]
struct Binder {
    scope: ScopeId,
    kind: Kind,
    span: Span,
    flags: Flags,
}

impl<'a> Extractor<'a> {
    pub(super) fn variables(&mut self, it: &VariableDeclaration<'a>, whole: Span, flags: Flags) {
        for declarator in &it.declarations {
            let whole = if it.declarations.len() == 1 { whole } else { span(declarator) };
            let binder = self.binder(it, whole, flags);
            self.variable(declarator, binder);
        }
    }

    pub(super) fn loop_variables(&mut self, it: &VariableDeclaration<'a>, item: Expr) {
        let binder = self.binder(it, span(it), Flags::empty());
        it.declarations.iter().for_each(|declarator| self.bind(&declarator.id, item, binder));
    }

    /// Binds the names of a destructured parameter or a caught error.
    pub(super) fn bind_local(&mut self, pattern: &BindingPattern<'a>, value: Expr) {
        let binder = Binder {
            scope: self.b.scope(),
            kind: Kind::Variable,
            span: span(pattern),
            flags: Flags::LOCAL,
        };
        self.bind(pattern, value, binder);
    }

    fn binder(&self, it: &VariableDeclaration<'a>, span: Span, mut flags: Flags) -> Binder {
        let scope = if it.kind.is_var() { self.frame.scope } else { self.b.scope() };
        // A variable of a top-level block is no more a definition than a function's is.
        flags.set(Flags::LOCAL, scope != self.frame.scope);
        flags.set(Flags::CONDITIONAL, self.frame.is_conditional);
        let kind = if it.kind.is_const() { Kind::Constant } else { Kind::Variable };
        Binder { scope, kind, span, flags }
    }

    fn variable(&mut self, it: &VariableDeclarator<'a>, mut binder: Binder) {
        let declared = it.type_annotation.as_deref().map(|written| self.annotation(written));
        if let (BindingPattern::BindingIdentifier(id), Some(init)) = (&it.id, &it.init) {
            let Binder { scope, span, mut flags, .. } = binder;
            // A written type, not the function's own parameters, says how it may be called.
            flags.set(Flags::DECORATED, declared.is_some());
            if let Some(callable) = Callable::of(init) {
                let word = self.binding(id);
                let symbol = self.b.define_in(scope, word, Kind::Function, span, flags);
                let wanted = declared.unwrap_or_default();
                self.function(symbol, &Callable { wanted, ..callable }, None);
                return declared.into_iter().for_each(|it| self.declare_as(symbol, it));
            }
            if let Expression::ClassExpression(class) = init {
                let word = self.binding(id);
                let symbol = self.b.define_in(scope, word, Kind::Class, span, flags);
                return self.class(symbol, class);
            }
            let is_local = self.frame.scope != ScopeId::FILE;
            binder.flags.set(Flags::FINDABLE, is_local && is_wrapped_function(init));
        }
        let initial = it
            .init
            .as_ref()
            .map(|init| self.evaluate_for(init, declared.unwrap_or_default(), declared.is_none()));
        if let (BindingPattern::ArrayPattern(_), Some(init), Some(value)) =
            (&it.id, &it.init, initial)
        {
            self.demand(Demand::Consumed, init, value);
        }
        declared.into_iter().for_each(|declared| self.note_props(it, declared));
        binder.flags.set(Flags::ANNOTATED, declared.is_some());
        // One that starts empty has the values that are assigned to it.
        let value = declared.or(initial).unwrap_or(Expr::Nothing);
        if binder.kind == Kind::Constant || self.is_javascript {
            let origin =
                if let Expr::Reference(id) = value { Some(self.b.facts[id].origin) } else { None };
            if matches!(value, Expr::Module(_))
                || matches!(origin, Some(Origin::Member(Expr::Module(_))))
            {
                binder.kind = Kind::Import;
            }
        }
        self.bind(&it.id, value, binder);
    }

    fn bind(&mut self, pattern: &BindingPattern<'a>, value: Expr, binder: Binder) {
        let rest = match pattern {
            BindingPattern::BindingIdentifier(id) => {
                self.narrowings.shadow(id.name.as_str());
                let word = self.binding(id);
                let symbol =
                    self.b.define_in(binder.scope, word, binder.kind, binder.span, binder.flags);
                self.b.facts[symbol].value = value;
                return;
            }
            BindingPattern::AssignmentPattern(defaulted) => {
                self.visit_expression(&defaulted.right);
                // An empty or partial default may stand in for the whole of a nested pattern.
                let is_nested = !defaulted.left.is_binding_identifier();
                let value = if is_nested { self.loosely(value) } else { value };
                return self.bind(&defaulted.left, value, binder);
            }
            BindingPattern::ObjectPattern(object) => {
                for property in &object.properties {
                    if property.shorthand {
                        self.b.mark(MarkKind::Shorthand, span(&property.key));
                    }
                    let has_default = property.value.is_assignment_pattern();
                    let role = match value {
                        Expr::Module(_) if !has_default => Role::Import,
                        Expr::Module(_) => Role::Tentative,
                        _ if has_default && !self.is_typed => Role::Tentative,
                        _ => Role::Read,
                    };
                    let part = self.key(&property.key).map(|word| self.b.member(value, word, role));
                    self.bind(&property.value, part.unwrap_or_default(), binder);
                }
                object.rest.as_deref()
            }
            BindingPattern::ArrayPattern(array) => {
                for (index, element) in array.elements.iter().enumerate() {
                    let Some(element) = element else { continue };
                    let part =
                        u8::try_from(index).map(|nth| self.b.derive(value, |v| Node::Nth(v, nth)));
                    self.bind(element, part.unwrap_or_default(), binder);
                }
                array.rest.as_deref()
            }
        };
        if let Some(rest) = rest {
            self.bind(&rest.argument, Expr::Unknown, binder);
        }
    }
}

/// Whether a call gives back the function that it is passed, or one that runs it.
fn is_wrapped_function(value: &Expression<'_>) -> bool {
    let Expression::CallExpression(call) = value.get_inner_expression() else { return false };
    let name = call.callee_name().unwrap_or_default().to_ascii_lowercase();
    let wraps = ["callback", "debounce", "throttle", "memoize"].iter().any(|it| name.contains(it))
        || matches!(&*name, "useevent" | "useeffectevent" | "handlesubmit" | "once");
    wraps
        && call
            .arguments
            .first()
            .and_then(Argument::as_expression)
            .is_some_and(Expression::is_function)
}
