//! `import`, `from ... import` and `__all__`.

use ruff_python_ast as ast;
use sextant_facts::{Expr, Flags, ImportKind, Kind, Role, ScopeKind, Span, Symbol};

use super::{Extractor, last_name, span};
use crate::python::imported::source_of_import;
use crate::python::resolve::is_standard_python_module;
use crate::python::resolve::library::BUILTINS;

/// What a name is called where it comes from.
pub(super) struct Original {
    pub(super) name: String,
    /// The top-level package that it comes from. Empty if that is unknown, or the file defines it.
    pub(super) package: String,
}

impl Original {
    /// Whether it is a built-in, or comes from the standard library.
    pub(super) fn is_standard(&self) -> bool {
        is_standard_python_module(&self.package)
    }
}

impl Extractor<'_> {
    /// Follows `name` or `module.name`, called or not, through the imports so far.
    pub(super) fn original(&mut self, written: &ast::Expr) -> Original {
        let (module, name) = match written {
            ast::Expr::Call(call) => return self.original(&call.func),
            ast::Expr::Name(name) => match self.binding_so_far(name) {
                None if BUILTINS.contains(&name.id) => ("builtins", name.id.as_str()),
                None => (self.globbed_module(), name.id.as_str()),
                Some(binding) => {
                    source_of_import(&self.b.facts, &binding).unwrap_or(("", name.id.as_str()))
                }
            },
            ast::Expr::Attribute(member) => {
                let base = member.value.as_name_expr().and_then(|it| self.binding_so_far(it));
                let module = base.filter(|it| it.kind == Kind::Import).map_or("", |it| {
                    let imported = source_of_import(&self.b.facts, &it);
                    imported.map_or(self.specifier(it.value), |(package, _)| package)
                });
                (module, member.attr.as_str())
            }
            _ => ("", last_name(written)),
        };
        let package = module.split('.').next().unwrap_or_default();
        Original { name: name.to_owned(), package: package.to_owned() }
    }

    /// The last module that was imported with `*`, if all such are standard.
    fn globbed_module(&self) -> &str {
        let modules = || self.b.facts.globs.iter().map(|it| self.specifier(it.source));
        modules()
            .next_back()
            .filter(|_| modules().all(is_standard_python_module))
            .unwrap_or_default()
    }

    fn specifier(&self, module: Expr) -> &str {
        let facts = &self.b.facts;
        if let Expr::Module(import) = module { &facts[facts[import].specifier] } else { "" }
    }

    pub(super) fn binding_so_far(&mut self, name: &ast::ExprName) -> Option<Symbol> {
        let (name, start) = (self.word(name).name, self.b.scope());
        let facts = &self.b.facts;
        let scopes = facts
            .scope_chain(start)
            .filter(|&it| it == start || facts[it].kind != ScopeKind::Class);
        let bindings = scopes.filter_map(|scope| self.b.bound_in(scope, name));
        bindings.map(|id| facts[id]).find(|it| !it.flags.contains(Flags::UNSCOPED))
    }

    pub(super) fn import(&mut self, import: &ast::StmtImport) {
        for alias in &import.names {
            let written = span(&alias.name);
            let mut module = self.module(alias.name.to_string(), written);
            let word = match (&alias.asname, alias.name.split_once('.')) {
                (Some(name), _) => self.word(name),
                (None, None) => self.word(&alias.name),
                (None, Some((top, _))) => {
                    let top_span = Span::new(written.start, written.start + top.len() as u32);
                    module = self.module(top.to_owned(), top_span);
                    self.b.word(top.to_owned(), written.start)
                }
            };
            let symbol = self.declare(word, Kind::Import, span(import), Flags::empty());
            self.b.facts[symbol].value = module;
        }
    }

    pub(super) fn import_from(&mut self, import: &ast::StmtImportFrom) {
        let dots = ".".repeat(import.level as usize);
        let written = import.module.as_ref().map_or_else(
            || {
                let start =
                    span(import).start + span(import).of(self.text).find('.').unwrap_or(0) as u32;
                Span::new(start, start + import.level)
            },
            |name| Span::new(span(name).start.saturating_sub(import.level), span(name).end),
        );
        let module = self.module(dots + import.module.as_deref().unwrap_or_default(), written);
        for alias in &import.names {
            if alias.name.as_str() == "*" {
                self.b.glob(module, true, true);
                continue;
            }
            let imported = self.word(&alias.name);
            let value = self.b.member(module, imported, Role::Import);
            let word = alias.asname.as_ref().map_or(imported, |name| self.word(name));
            let symbol = self.declare(word, Kind::Import, span(import), Flags::empty());
            self.b.facts[symbol].value = value;
        }
    }

    fn module(&mut self, specifier: String, written: Span) -> Expr {
        let kind = if self.is_type_checking { ImportKind::TypeOnly } else { ImportKind::Static };
        self.b.import(specifier, kind, written, self.is_optional)
    }

    /// The strings of `__all__` are uses. One may name a submodule, so none has to be bound.
    pub(super) fn exported_names(&mut self, target: &ast::Expr, value: &ast::Expr) {
        let items = match value {
            _ if target.as_name_expr().is_none_or(|name| name.id != "__all__") => return,
            ast::Expr::List(list) => &list.elts,
            ast::Expr::Tuple(tuple) => &tuple.elts,
            _ => return,
        };
        for item in items.iter().filter_map(ast::Expr::as_string_literal_expr) {
            if let Some(string) = item.as_single_part_string() {
                let word = self.word(&string.content_range());
                self.b.bare(word, Role::Tentative);
            }
        }
    }
}
