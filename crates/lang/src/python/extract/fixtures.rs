//! What pytest's tests ask for by name, and the names under which fixtures are offered.

use ruff_python_ast as ast;
use sextant_facts::{Expr, Flags, Kind, MentionKind, Node, Role, ScopeKind, Span, SymbolId};

use super::strings::{contents, is_identifier};
use super::{Extractor, last_name, span};
use crate::python::directives::{PLUGINS, is_fixture_decorator, parametrized};

impl Extractor<'_> {
    /// Records what a test or a fixture asks for, and the name that a fixture is given.
    pub(super) fn note_fixtures(&mut self, function: &ast::StmtFunctionDef, symbol: SymbolId) {
        let mut decorators = function.decorator_list.iter().map(|it| &it.expression);
        let fixture = decorators.find(|it| is_fixture_decorator(&self.original(it).name));
        let flags = self.b.facts[symbol].flags;
        if flags.contains(Flags::LOCAL) || (fixture.is_none() && !flags.contains(Flags::TEST)) {
            return;
        }
        let has_receiver =
            self.b.facts[symbol].kind == Kind::Method && !flags.contains(Flags::STATIC);
        let parameters = function.parameters.args.iter().chain(&function.parameters.kwonlyargs);
        for parameter in parameters.skip(has_receiver.into()).filter(|it| it.default.is_none()) {
            self.request(span(parameter.name()));
        }
        let name = fixture.and_then(|it| it.as_call_expr()?.arguments.find_keyword("name"));
        if let Some(name) = name.and_then(|it| contents(&it.value)) {
            // No code can use the name, so it has a scope to itself.
            self.b.enter(ScopeKind::Block, None);
            let (word, flags) = (self.word_at(name), Flags::IMPLICIT | Flags::FINDABLE);
            let alias = self.b.define(word, Kind::Import, name, flags);
            (self.b.facts[alias].value, self.b.facts[alias].parent) = (Expr::Symbol(symbol), None);
            self.b.leave();
        }
    }

    /// Records the strings of a call that ask for fixtures, or that stand in their place.
    pub(super) fn note_requests(&mut self, call: &ast::ExprCall) {
        let arguments = &call.arguments;
        match last_name(&call.func) {
            "usefixtures" | "getfixturevalue" | "lazy_fixture" => {
                arguments.args.iter().filter_map(contents).for_each(|name| self.request(name));
            }
            "parametrize" if let Some(names) = arguments.find_argument_value("argnames", 0) => {
                let indirect = arguments.find_argument_value("indirect", 2);
                let is_all =
                    indirect.and_then(|it| it.as_boolean_literal_expr()).is_some_and(|it| it.value);
                let listed = indirect.map(|it| self.listed_names(it)).unwrap_or_default();
                for name in self.listed_names(names) {
                    let text = name.of(self.text);
                    if is_all || listed.iter().any(|it| it.of(self.text) == text) {
                        self.request(name);
                    } else {
                        self.b.mention(MentionKind::Directive, &parametrized(text), name.start);
                    }
                }
            }
            _ => {}
        }
    }

    /// The modules that `pytest_plugins` lists, if that is what is assigned.
    pub(super) fn plugins(&mut self, target: &ast::Expr, value: &ast::Expr) -> Option<Expr> {
        target.as_name_expr().filter(|it| it.id == PLUGINS)?;
        let module = |item| match contents(item) {
            Some(path) => {
                let name = self.word_at(path).name;
                self.b.node(Node::Named(name))
            }
            None => Expr::Unknown,
        };
        let modules: Vec<_> = items(value).iter().map(module).collect();
        let modules = self.b.list(&modules);
        Some(self.b.node(Node::Tuple(modules)))
    }

    fn request(&mut self, name: Span) {
        if is_identifier(name.of(self.text)) {
            let word = self.word_at(name);
            self.b.free(word, Role::Injected);
        }
    }

    /// The names in `"a, b"` or `["a", "b"]`.
    fn listed_names(&self, list: &ast::Expr) -> Vec<Span> {
        let mut names = Vec::new();
        for string in items(list).iter().filter_map(contents) {
            let mut start = string.start;
            for part in string.of(self.text).split(',') {
                let at = start + (part.len() - part.trim_start().len()) as u32;
                names.push(Span::new(at, at + part.trim().len() as u32));
                start += part.len() as u32 + 1;
            }
        }
        names
    }
}

/// The items of a list or a tuple. Anything else is its own only item.
fn items(value: &ast::Expr) -> &[ast::Expr] {
    match value {
        ast::Expr::List(ast::ExprList { elts, .. })
        | ast::Expr::Tuple(ast::ExprTuple { elts, .. }) => elts,
        other => std::slice::from_ref(other),
    }
}
