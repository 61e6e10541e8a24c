//! C, C++ and Objective-C, read from their tokens.
//!
//! Without running the preprocessor, no grammar fits real C: macros stand where types, attributes
//! and whole statements should. So we pair the brackets, and tell declarations by their shape.

mod declarations;
mod directives;
mod lexer;
mod namespaces;
mod objc;
mod records;
mod source;
#[cfg(test)]
mod tests;
mod tokens;
mod types;
mod uses;
mod values;

use sextant_facts::{Dialect, Expr, Facts, MarkKind};

use self::source::{Flavour, Source};
use self::tokens::{Tok, Token};
use crate::by_name::unbound_builder;
use crate::locals::{Checkpoint, Locals};
use sextant_syntax::SyntaxError;
use sextant_syntax::builder::{Builder, Word};

pub(super) fn extract(dialect: Dialect, text: &str) -> Facts {
    let source = Source::read(dialect, text);
    let mut reader = Reader {
        out: if source.flavour.is_typed() { unbound_builder(text) } else { Builder::new(text) },
        flavour: source.flavour,
        text,
        tokens: source.directive_tokens,
        locals: Locals::default(),
        floor: Checkpoint::default(),
        blocks: Vec::new(),
        is_in_body: false,
        is_private: false,
        this: Expr::Unknown,
    };
    reader.out.facts.has_syntax_errors = !source.errors.is_empty();
    reader.out.facts.marks = source.marks;
    reader.directives(&source.directives);
    reader.tokens = source.tokens;
    reader.declarations(0..reader.tokens.len());
    reader.out.finish()
}

/// Only what is wrong whatever the macros mean: an unpaired bracket, quote, comment or `#if`.
pub(super) fn syntax_errors(dialect: Dialect, text: &str) -> Vec<SyntaxError> {
    let mut errors = Source::read(dialect, text).errors;
    errors.sort_by_key(|error| error.span);
    errors
}

struct Reader<'t> {
    out: Builder<'t>,
    text: &'t str,
    tokens: Vec<Token>,
    /// The parameters and variables of the current function. Their uses are not recorded.
    locals: Locals<'t>,
    /// The locals that outlast a declaration: the template parameters of its class.
    floor: Checkpoint,
    /// Where each open block of the function began.
    blocks: Vec<Checkpoint>,
    is_in_body: bool,
    /// We are in a namespace that has no name.
    is_private: bool,
    flavour: Flavour,
    /// The class whose member we are in.
    this: Expr,
}

impl<'t> Reader<'t> {
    /// The kind of the token at `at`, which may lie before the first or past the last.
    #[inline]
    fn kind(&self, at: usize) -> Tok {
        self.tokens.get(at).map_or(Tok::End, |token| token.kind)
    }

    #[inline]
    fn kind_before(&self, at: usize) -> Tok {
        self.kind(at.wrapping_sub(1))
    }

    #[inline]
    fn text(&self, at: usize) -> &'t str {
        self.tokens.get(at).map_or("", |token| token.span.of(self.text))
    }

    fn word(&mut self, at: usize) -> Word {
        self.out.word(self.text(at), self.tokens[at].span.start)
    }

    /// The position after this token, or after the whole group that it opens.
    #[inline]
    fn after(&self, at: usize) -> usize {
        self.tokens.get(at).map_or(at, |token| at.max(token.closer as usize)) + 1
    }

    /// The positions from `start` on, stepping over groups.
    fn level(&self, start: usize) -> impl Iterator<Item = usize> + use<'_, 't> {
        std::iter::successors(Some(start), |&at| Some(self.after(at)))
            .take_while(|&at| at < self.tokens.len())
    }

    /// The position after the template arguments that start at `at`, if that is what they are.
    fn after_angles(&self, at: usize) -> Option<usize> {
        let mut depth = 0;
        for at in self.level(at).take(tokens::LOOKAHEAD) {
            match self.kind(at) {
                Tok::Less => depth += 1,
                _ if depth == 0 => return None,
                Tok::Greater => depth -= 1,
                Tok::Semicolon | Tok::OpenBrace | Tok::Close | Tok::CloseBrace => return None,
                _ => {}
            }
            if depth <= 0 {
                return (self.kind(at) == Tok::Greater).then_some(at + 1);
            }
        }
        None
    }

    fn forget_locals(&mut self) {
        self.locals.restore(self.floor);
    }

    fn branch(&mut self, at: usize) {
        self.out.mark(MarkKind::Branch, self.tokens[at].span);
    }
}

/// Whether a name is spelled as macros and attributes are: `API_EXPORT`, `__init`.
fn is_macro_like(name: &str) -> bool {
    name.starts_with("__")
        || (name.len() > 1 && !name.bytes().any(|byte| byte.is_ascii_lowercase()))
}
