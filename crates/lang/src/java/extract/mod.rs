//! Reads a Java file. Only locals are bound here: every other name is the resolver's to find.

mod annotations;
mod declarations;
mod expressions;
mod kinds;
mod parser;
mod patterns;
mod statements;
mod strings;
#[cfg(test)]
mod tests;
mod types;

use sextant_facts::{Expr, Facts, MarkKind, SymbolId, Unparsed};
use sextant_syntax::SyntaxError;
use sextant_syntax::builder::{Builder, Word};

use self::kinds::Ast;
use self::parser::Reading;

pub(super) fn extract(text: &str) -> Result<Facts, Unparsed> {
    let Reading { parsed, is_doubtful } = parser::parse(text)?;
    let root = parsed.tree.root().ok_or(Unparsed::Failed)?;
    let mut walker = Walker {
        out: Builder::nominal(text),
        text,
        class: None,
        exits: Exits::default(),
        bindings: patterns::bindings(root),
        has_val: false,
    };
    walker.out.facts.has_syntax_errors = is_doubtful || !parsed.errors.is_empty();
    for &comment in &parsed.comments {
        walker.out.mark(MarkKind::Comment, comment);
    }
    root.children().for_each(|node| walker.top_level(node));
    Ok(walker.out.finish())
}

pub(super) fn syntax_errors(text: &str) -> Vec<SyntaxError> {
    let reading = parser::parse(text).ok().filter(|it| !it.is_doubtful);
    reading.map(|it| it.parsed.errors).unwrap_or_default()
}

struct Walker<'t> {
    out: Builder<'t>,
    text: &'t str,
    /// The type whose body we are in.
    class: Option<SymbolId>,
    exits: Exits,
    /// Where patterns declare variables, in order.
    bindings: Vec<u32>,
    /// Lombok's `val` is imported, which means `final var`.
    has_val: bool,
}

/// The values that leave the innermost function, and the innermost `switch`.
#[derive(Clone, Copy, Default)]
struct Exits {
    /// An instance of what the function declares that it returns.
    wanted: Expr,
    /// What a lambda has returned so far. None in a method.
    returned: Option<Expr>,
    yielded: Expr,
}

impl<'t> Walker<'t> {
    fn text(&self, node: Ast<'_>) -> &'t str {
        node.span().of(self.text)
    }

    fn word(&mut self, node: Ast<'_>) -> Word {
        self.out.word(self.text(node), node.start())
    }
}
