//! Files of markup that are modules too: their scripts, the component that they export, and what
//! their compilers give to both.

use oxc::ast::ast::*;
use oxc::ast_visit::Visit;
use oxc::span::SourceType;
use sextant_facts::{
    Dialect, Expr, Flags, Kind, Node, Origin, Role, ScopeId, ScopeKind, Span, Symbol, SymbolId,
};
use sextant_syntax::builder::Word;

use super::markup::InMarkup;
use super::vue::options_of;
use super::{Extractor, span};
use crate::typescript::markup::{Markup, Script};

const RUNES: [&str; 7] = ["state", "derived", "effect", "props", "bindable", "inspect", "host"];

/// `text` with all but the scripts blanked, so that offsets stay true, and how to parse it.
pub(super) fn isolate(text: &str, scripts: &[Script]) -> (String, SourceType) {
    let mut source = String::new();
    for script in scripts {
        let gap = (script.code.start as usize).saturating_sub(source.len());
        source.extend(std::iter::repeat_n('\n', gap));
        source.push_str(script.code.of(text));
    }
    let has_jsx = scripts.iter().all(|script| script.has_jsx);
    (source, SourceType::ts().with_module(true).with_jsx(has_jsx))
}

impl<'a> Extractor<'a> {
    pub(super) fn component_file(&mut self, body: &[Statement<'a>], markup: Markup<'a>) {
        let is_vue = self.dialect == Dialect::Vue;
        let export = body.iter().find_map(|it| match it {
            Statement::ExportDefaultDeclaration(export) => Some(&**export),
            _ => None,
        });
        let options = export.and_then(|it| options_of(&it.declaration)).filter(|_| is_vue);
        if export.is_none() || options.is_some() {
            let body = options.map_or(0, |(options, _)| options.span.start);
            self.define_component(export.map(span).unwrap_or_default(), body);
        }
        let mut registered = Vec::new();
        for statement in body {
            match (statement, options) {
                (Statement::ExportDefaultDeclaration(_), Some(options)) => {
                    registered.extend(self.options(options));
                }
                _ => self.visit_statement(statement),
            }
        }
        match self.dialect {
            Dialect::Svelte => {
                body.iter().for_each(|it| self.reactive_declaration(it));
                self.exports_as_members();
            }
            Dialect::Astro => self.astro_props(),
            _ => {}
        }
        // Its compiler adds names and exports of its own.
        self.open(ScopeId::FILE);
        self.markup = Some(InMarkup::default());
        if !is_vue {
            return self.steps(markup.steps);
        }
        // An open scope of its own tells the resolver that a name is in the template.
        let scope = self.b.enter(ScopeKind::Function, None);
        self.open(scope);
        for (word, value) in registered {
            let alias =
                self.b.define(word, Kind::Import, Span::new(word.at, word.at), Flags::empty());
            self.b.facts[alias].value = value;
        }
        if markup.scripts.iter().any(|it| it.is_setup) || markup.scripts.is_empty() {
            self.steps(markup.steps);
        } else {
            let name = self.b.name("default");
            let exported = export.and_then(|_| self.b.bound_in(ScopeId::FILE, name));
            let host = self.instance(exported.map_or(Expr::Unknown, Expr::Symbol));
            self.template(host, markup.steps);
        }
        self.b.leave();
    }

    fn define_component(&mut self, whole: Span, body: u32) {
        let word = self.b.word("default", whole.start);
        let flags = Flags::UNSCOPED | Flags::EXPORTED;
        let component = self.b.define(word, Kind::Component, whole, flags);
        self.b.facts[component].header_end = body;
        // Its framework and any plugin give it more members.
        self.within(Some(component), |this| this.open(this.b.scope()));
        self.component = Some(component);
    }

    /// Gives the component the members of a type. An unknown one stands for members out of sight.
    pub(super) fn inherit(&mut self, base: Expr) {
        if let Some(component) = self.component {
            let bases = [&self.b.facts[self.b.facts[component].bases], &[base]].concat();
            self.b.facts[component].bases = self.b.list(&bases);
        }
    }

    /// In Svelte, `export let title` is a prop, and `export function focus` a method.
    fn exports_as_members(&mut self) {
        let is_member = |it: &Symbol| {
            it.scope == ScopeId::FILE && it.flags.contains(Flags::EXPORTED) && !it.kind.is_type()
        };
        let exports = self.b.facts.symbols().filter(|(_, it)| is_member(it));
        let exports: Vec<_> = exports.map(|(id, it)| (id, *it)).collect();
        self.within(self.component, |this| {
            for (id, Symbol { name, at, span, .. }) in exports {
                let member = this.b.define(Word { name, at }, Kind::Import, span, Flags::UNSCOPED);
                this.b.facts[member].value = Expr::Symbol(id);
            }
        });
    }

    fn astro_props(&mut self) {
        let name = self.b.name("Props");
        if let Some(props) = self.b.bound_in(ScopeId::FILE, name) {
            self.inherit(Expr::Symbol(props));
        }
    }

    /// In Svelte, `$: total = a + b` declares `total` unless something else has.
    fn reactive_declaration(&mut self, statement: &Statement<'a>) {
        let Statement::LabeledStatement(labelled) = statement else { return };
        let Statement::ExpressionStatement(it) = &labelled.body else { return };
        let Expression::AssignmentExpression(assignment) = &it.expression else { return };
        if labelled.label.name != "$" || assignment.left.is_member_expression() {
            return;
        }
        let mut targets = Targets(Vec::new());
        targets.visit_assignment_target(&assignment.left);
        for (name, at) in targets.0.into_iter().filter(|(name, _)| !name.starts_with('$')) {
            let word = self.b.word(name, at);
            if self.b.bound_in(ScopeId::FILE, word.name).is_none() {
                self.b.define(word, Kind::Variable, span(statement), Flags::empty());
            }
        }
    }

    /// The store `cart`, for a use of Svelte's `$cart`.
    pub(super) fn store(&mut self, word: Word) -> Option<Word> {
        let facts = &self.b.facts;
        let name = facts[word.name].strip_prefix('$')?;
        let is_bound =
            || facts.scope_chain(self.b.scope()).any(|it| self.b.bound_in(it, word.name).is_some());
        if name.is_empty() || name.starts_with('$') || RUNES.contains(&name) || is_bound() {
            return None;
        }
        let name = Span::new(word.at + 1, word.at + 1 + name.len() as u32);
        Some(self.b.word(name.of(self.text), name.start))
    }

    /// Walks a call that a framework's compiler or library gives a meaning that we know, and gives
    /// its result. They are known by name, so nothing need be installed.
    pub(super) fn framework_call(
        &mut self,
        it: &CallExpression<'a>,
        callee: Expr,
        types: &[Expr],
    ) -> Option<Expr> {
        let name = span(&it.callee).of(self.text);
        let is_known = match self.dialect {
            Dialect::Vue if name == "defineProps" => return Some(self.define_props(it, types)),
            Dialect::Vue if name == "defineModel" => {
                self.define_model(it);
                false
            }
            Dialect::Vue => {
                matches!(name, "withDefaults" | "reactive" | "ref" | "shallowRef" | "computed")
            }
            Dialect::Svelte => {
                matches!(name, "$state" | "$state.raw" | "$derived" | "$derived.by" | "$props")
            }
            Dialect::TypeScript => {
                matches!(
                    name,
                    "inject"
                        | "signal"
                        | "computed"
                        | "input"
                        | "input.required"
                        | "model"
                        | "model.required"
                ) && self.is_angulars(name)
            }
            _ => false,
        };
        if !is_known {
            return None;
        }
        let result @ Expr::Call(call) = self.arguments(callee, &it.arguments, None) else {
            return None;
        };
        let first = self.b.facts[self.b.facts[call].arguments].first().copied().unwrap_or_default();
        let value = match (name, types) {
            (_, &[declared]) => self.instance(declared),
            ("inject", _) => self.instance(first),
            ("computed" | "$derived.by", _) => self.b.derive(first, Node::Returned),
            _ => first,
        };
        // It is like that value, but no check may rest on that.
        let value = self.loosely(value);
        Some(match (self.dialect, name) {
            (Dialect::Vue, "ref" | "shallowRef" | "computed") => {
                self.references.push((call, value));
                result
            }
            (Dialect::TypeScript, _) if name != "inject" => {
                let of = self.b.derive(value, Node::TypeOf);
                let getter = self.b.node(Node::Signature(Default::default(), of));
                let getter = self.instance(getter);
                self.loosely(getter)
            }
            _ => value,
        })
    }

    /// Takes the type in `let { title }: Props = $props()` for that of Svelte's component.
    pub(super) fn note_props(&mut self, it: &VariableDeclarator<'a>, declared: Expr) {
        if self.dialect == Dialect::Svelte
            && matches!(&it.init, Some(Expression::CallExpression(it)) if it.callee.is_specific_id("$props"))
        {
            let props = self.b.derive(declared, Node::TypeOf);
            self.inherit(props);
        }
    }

    /// What a Vue template sees in a variable that holds a `ref`.
    pub(super) fn unwrapped(&self, variable: SymbolId) -> Option<Expr> {
        let Expr::Call(call) = self.b.facts[variable].value else { return None };
        self.references.iter().rfind(|(it, _)| *it == call).map(|&(_, value)| value)
    }

    /// Whether the first name of `a.b` is imported from Angular's core.
    pub(super) fn is_angulars(&mut self, name: &'a str) -> bool {
        let (name, facts) = (self.b.name(name.split('.').next().unwrap_or(name)), &self.b.facts);
        let imported = self.b.bound_in(ScopeId::FILE, name).map(|it| facts[it].value);
        matches!(imported, Some(Expr::Reference(id))
            if matches!(facts[id].origin, Origin::Member(Expr::Module(from))
                if facts[id].role == Role::Import && facts[facts[from].specifier] == *"@angular/core"))
    }
}

/// The variables that an assignment's target names.
struct Targets<'a>(Vec<(&'a str, u32)>);

impl<'a> Visit<'a> for Targets<'a> {
    fn visit_expression(&mut self, _: &Expression<'a>) {}

    fn visit_identifier_reference(&mut self, it: &IdentifierReference<'a>) {
        self.0.push((it.name.as_str(), it.span.start));
    }
}
