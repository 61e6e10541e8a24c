//! The blocks of a file, and the addresses that its expressions use.

use std::ops::Range;

use rustc_hash::FxHashMap;
use sextant_facts::{
    Expr, Facts, Flags, ImportKind, Kind, Role, ScopeId, ScopeKind, Span, SymbolId,
};
use sextant_syntax::builder::Builder;

use crate::locals::Locals;
use crate::skim::{Tok, Tokens};

/// The arguments of a `module` block that are no variables of the module.
const META_ARGUMENTS: [&str; 6] =
    ["source", "version", "count", "for_each", "providers", "depends_on"];

pub(super) fn extract(mut tokens: Tokens<'_>) -> Facts {
    let (out, whole) = (tokens.builder(), tokens.whole());
    let mut reader = Reader { out, tokens, locals: Locals::default(), used: FxHashMap::default() };
    for item in reader.items(whole) {
        reader.top_level(item);
    }
    reader.out.finish()
}

struct Reader<'t> {
    out: Builder<'t>,
    tokens: Tokens<'t>,
    /// The variables of `for`, and the iterators of dynamic blocks.
    locals: Locals<'t>,
    /// The namespaces in which the file looks names up, by the prefix of their type and that type.
    used: FxHashMap<(Option<&'t str>, &'t str), SymbolId>,
}

impl<'t> Reader<'t> {
    /// The attributes and blocks of a body. Each starts a line.
    fn items(&self, body: Range<usize>) -> Vec<Range<usize>> {
        let starts_item = |&at: &usize| {
            self.tokens.kind(at) == Tok::Word && (at == body.start || self.tokens.starts_line(at))
        };
        let starts: Vec<_> = self.tokens.level(body.clone()).filter(starts_item).collect();
        let ends = starts.iter().skip(1).chain([&body.end]);
        starts.iter().zip(ends).map(|(&start, &end)| start..end).collect()
    }

    fn top_level(&mut self, item: Range<usize>) {
        let (first, keyword) = (item.start, self.tokens.text(item.start));
        if self.tokens.kind(first + 1) == Tok::Assign {
            // Only a file of values has attributes here.
            let (variables, word) =
                (self.namespace(None, "var"), self.tokens.word(&mut self.out, first));
            self.out.member(variables, word, Role::Write);
            return;
        }
        let brace = self.tokens.find(item.clone(), &[Tok::OpenBrace]);
        let (body, label) = (self.tokens.inside(brace), self.tokens.name(first + 1));
        let (prefixes, kind): (&[_], _) = match (keyword, brace - first) {
            ("variable", 2) => (&["var"], Kind::Variable),
            ("output", 2) => (&["output"], Kind::Constant),
            ("module", 2) => (&["module"], Kind::Resource),
            ("resource", 3) => (&[label], Kind::Resource),
            ("data" | "ephemeral", 3) => (&[keyword, label], Kind::Resource),
            ("locals", 1) => {
                for local in self.items(body) {
                    self.define(&["local"], local.start, Kind::Constant, local.clone());
                    self.uses(local);
                }
                return;
            }
            _ => return self.uses(body),
        };
        let symbol = self.define(prefixes, brace - 1, kind, first..self.tokens.after(brace));
        self.out.facts[symbol].header_end = self.tokens.span_at(brace).start;
        if keyword == "module" {
            self.module_call(symbol, body.clone());
        }
        self.uses(body);
    }

    fn define(
        &mut self,
        prefixes: &[&'t str],
        name: usize,
        kind: Kind,
        run: Range<usize>,
    ) -> SymbolId {
        let span = self.tokens.span(run);
        for prefix in prefixes {
            let word = self.out.word(*prefix, span.start);
            let namespace = self.out.define(word, Kind::Module, span, Flags::IMPLICIT);
            self.out.enter(ScopeKind::Block, Some(namespace));
        }
        let word = self.tokens.word(&mut self.out, name);
        let symbol = self.out.define(word, kind, span, Flags::EXPORTED | Flags::ANNOTATED);
        prefixes.iter().for_each(|_| self.out.leave());
        symbol
    }

    /// The import leads to the module's variables, and its twin for types to the outputs.
    fn module_call(&mut self, symbol: SymbolId, body: Range<usize>) {
        let mut arguments: Vec<_> = self.items(body).into_iter().map(|it| it.start).collect();
        arguments.retain(|&at| self.tokens.kind(at + 1) == Tok::Assign);
        let Some(source) = arguments.iter().find(|&&at| self.tokens.text(at) == "source") else {
            return;
        };
        let (path, span) = (self.tokens.name(source + 2), self.tokens.contents(source + 2));
        let variables = self.out.import(path, ImportKind::Static, span, false);
        self.out.facts[symbol].value = self.out.import(path, ImportKind::TypeOnly, span, false);
        for at in arguments {
            if !META_ARGUMENTS.contains(&self.tokens.text(at)) {
                let word = self.tokens.word(&mut self.out, at);
                self.out.member(variables, word, Role::Write);
            }
        }
    }

    fn namespace(&mut self, outer: Option<&'t str>, name: &'t str) -> Expr {
        if let Some(&known) = self.used.get(&(outer, name)) {
            return Expr::Symbol(known);
        }
        let mut symbol = SymbolId::new(0);
        for prefix in outer.into_iter().chain([name]) {
            let word = self.out.word(prefix, 0);
            symbol = self.out.define(word, Kind::Module, Span::default(), Flags::IMPLICIT);
            self.out.enter(ScopeKind::Block, Some(symbol));
        }
        while self.out.scope() != ScopeId::FILE {
            self.out.leave();
        }
        self.used.insert((outer, name), symbol);
        Expr::Symbol(symbol)
    }

    fn uses(&mut self, run: Range<usize>) {
        let outside = self.locals.checkpoint();
        for at in run {
            if self.tokens.kind(at) != Tok::Word || self.tokens.kind_before(at) == Tok::Dot {
                continue;
            }
            match (self.tokens.text(at), self.tokens.kind(at + 1)) {
                ("for", _) if self.tokens.kind(at + 2) == Tok::Comma => {
                    self.declare(at + 1);
                    self.declare(at + 3);
                }
                ("for" | "dynamic", _) => self.declare(at + 1),
                ("iterator", Tok::Assign) => self.declare(at + 2),
                ("each" | "count" | "self" | "path" | "terraform", _) => {}
                (root, Tok::Dot) if self.locals.get(root).is_none() => self.address(at),
                _ => {}
            }
        }
        self.locals.restore(outside);
    }

    fn declare(&mut self, at: usize) {
        self.locals.set(self.tokens.name(at), Expr::Unknown);
    }

    /// `var.name`, `type.name`, `data.type.name` or `module.name[0].output`.
    fn address(&mut self, first: usize) {
        let root = self.tokens.text(first);
        let (outer, name) = match root {
            "data" | "ephemeral" => (Some(root), first + 4),
            _ => (None, first + 2),
        };
        if self.tokens.kind(name) != Tok::Word || self.tokens.kind_before(name) != Tok::Dot {
            return;
        }
        let namespace = self.namespace(outer, self.tokens.text(name - 2));
        let word = self.tokens.word(&mut self.out, name);
        let value = self.out.member(namespace, word, Role::Read);
        let dot = match self.tokens.kind(name + 1) {
            Tok::OpenSquare => self.tokens.after(name + 1),
            _ if self.tokens.text(name + 2) == "*" => name + 3,
            _ => name + 1,
        };
        if root == "module"
            && self.tokens.kind(dot) == Tok::Dot
            && self.tokens.kind(dot + 1) == Tok::Word
        {
            let word = self.tokens.word(&mut self.out, dot + 1);
            self.out.member(value, word, Role::Read);
        }
    }
}
