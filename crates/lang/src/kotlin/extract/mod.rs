//! Kotlin.

mod annotations;
mod calls;
mod classes;
mod control;
mod declarations;
mod expressions;
mod kinds;
mod locals;
mod parser;
mod smart_casts;
#[cfg(test)]
mod tests;
mod types;

use sextant_facts::{Expr, Facts, Flags, ImportKind, Kind, MarkKind, ScopeId, SymbolId, Unparsed};
use sextant_syntax::SyntaxError;
use sextant_syntax::builder::{Builder, Narrowings, Word};
use smallvec::SmallVec;

use self::kinds::{Ast, Kt};
use self::locals::Locals;

pub(super) fn extract(text: &str, is_script: bool) -> Result<Facts, Unparsed> {
    let parsed = parser::parse(text, is_script)?;
    let mut out = Builder::nominal(text);
    out.facts.has_syntax_errors = !parsed.errors.is_empty();
    parsed.comments.iter().for_each(|&comment| out.mark(MarkKind::Comment, comment));
    let (locals, narrowings, frames) = Default::default();
    let mut walker = Walker { out, text, is_script, locals, narrowings, frames };
    for node in parsed.tree.root().into_iter().flat_map(Ast::children) {
        match node.kind() {
            Kt::Package => walker.package(node),
            Kt::Import => walker.import(node),
            _ => _ = walker.statement(node),
        }
    }
    Ok(walker.out.finish())
}

pub(super) fn syntax_errors(text: &str, is_script: bool) -> Vec<SyntaxError> {
    parser::parse(text, is_script).map(|parsed| parsed.errors).unwrap_or_default()
}

struct Walker<'t> {
    out: Builder<'t>,
    text: &'t str,
    is_script: bool,
    locals: Locals,
    narrowings: Narrowings<'t>,
    /// The classes, functions and lambdas around this point, outermost first.
    frames: Vec<Frame<'t>>,
}

/// What `this@label` and `return@label` can name.
struct Frame<'t> {
    label: &'t str,
    symbol: SymbolId,
    scope: ScopeId,
    /// What it has been seen to return so far.
    returned: Expr,
}

impl<'t> Walker<'t> {
    fn text(&self, node: Ast<'_>) -> &'t str {
        node.span().of(self.text)
    }

    /// A name, less any backticks.
    fn spelling(&self, name: Ast<'_>) -> &'t str {
        self.text(name).trim_matches('`')
    }

    fn word(&mut self, name: Ast<'_>) -> Word {
        let ticks = u32::from(self.text(name).starts_with('`'));
        self.out.word(self.spelling(name), name.start() + ticks)
    }

    fn anonymous(&mut self, node: Ast<'_>, kind: Kind, flags: Flags) -> SymbolId {
        let word = self.out.word("", node.start());
        self.out.define(word, kind, node.span(), flags | Flags::IMPLICIT)
    }

    fn package(&mut self, node: Ast<'_>) {
        let names: Vec<_> = node.all(Kt::Name).map(|name| self.spelling(name)).collect();
        self.out.facts.package = Some(self.out.name(names.join(".")));
    }

    fn import(&mut self, node: Ast<'_>) {
        let names = node.fields("").filter(|it| it.kind() == Kt::Name);
        let path: SmallVec<[_; 8]> = names.map(|name| self.word(name)).collect();
        if node.has(Kt::Star) {
            return self.out.import_members(&path, ImportKind::Static);
        }
        let alias = node.field("alias").map(|alias| self.word(alias));
        self.out.import_name(&path, alias, node.span(), ImportKind::Static);
    }
}
