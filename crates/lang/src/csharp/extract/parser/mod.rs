//! A parser of C# up to version 14. It accepts all that Roslyn does, and somewhat more.

mod declarations;
mod directives;
mod expressions;
mod lexer;
mod members;
mod operands;
mod patterns;
mod queries;
mod statements;
mod strings;
mod tokens;
mod types;

use sextant_facts::Unparsed;
use sextant_syntax::SyntaxError;

use self::directives::{Branches, Build};
use self::tokens::Tok;
use super::kinds::Cs;
use crate::descent;
use crate::tree::Parsed;

type Parser<'p> = descent::Parser<'p, Tok, Cs, State>;

#[derive(Default)]
struct State {
    /// Words such as `where` and `select` are keywords here.
    is_in_query: bool,
    /// A `:` is wanted by a conditional further out, so `?[` can only index.
    owes_colon: bool,
}

/// Reads as many branches of each `#if` as make sense one after another.
pub(super) fn parse(text: &str) -> Result<(Parsed<Cs>, Branches<'_>), Unparsed> {
    let mut best = parse_build(text, Build::EVERY_BRANCH)?;
    if best.0.errors.is_empty() || best.1.conditional.is_empty() {
        return Ok(best);
    }
    let (symbols, fragments) = (best.1.symbols.clone(), best.1.fragments.clone());
    for decides in [Some(fragments.as_slice()), None] {
        for defined in [symbols.as_slice(), &[]] {
            let other = parse_build(text, Build { defined, decides })?;
            if other.0.errors.is_empty() {
                return Ok(other);
            } else if other.0.errors.len() < best.0.errors.len() {
                best = other;
            }
        }
    }
    Ok(best)
}

/// The errors of the build that has fewest. A branch that is off need not even be code.
pub(in crate::csharp) fn syntax_errors(text: &str) -> Vec<SyntaxError> {
    let Ok((parsed, branches)) = parse_build(text, Build::EVERY_BRANCH) else { return vec![] };
    if parsed.errors.is_empty() || branches.conditional.is_empty() {
        return parsed.errors;
    }
    let errors = |defined: &Vec<_>| {
        parse_build(text, Build { defined, decides: None }).map_or(vec![], |it| it.0.errors)
    };
    directives::builds(&branches.symbols)
        .iter()
        .map(errors)
        .min_by_key(Vec::len)
        .unwrap_or_default()
}

fn parse_build<'t>(
    text: &'t str,
    build: Build<'_>,
) -> Result<(Parsed<Cs>, Branches<'t>), Unparsed> {
    let (lexed, mut branches) = lexer::lex(text, build);
    branches.symbols.sort_unstable();
    branches.symbols.dedup();
    branches.fragments.sort_unstable();
    let mut parser = Parser::new(text, lexed, State::default());
    parser.node(Cs::File, |p| p.items_to_end(Parser::top_level));
    Ok((parser.into_parsed()?, branches))
}

impl Parser<'_> {
    fn name(&mut self) {
        if self.peek() == Tok::Name { self.leaf(Cs::Name) } else { self.expected("a name") }
    }

    fn named(&mut self) {
        self.field("name", Self::name);
    }

    fn semicolon(&mut self) {
        self.expect(Tok::Semicolon, "`;`");
    }

    /// The kind of the token after the brackets that open at `at`.
    fn after(&self, at: usize) -> Tok {
        self.after_brackets(at).map_or(Tok::End, |after| self.kind_at(after))
    }

    /// One or more, parted by commas.
    fn commas(&mut self, mut item: impl FnMut(&mut Self)) {
        item(self);
        while self.eat(Tok::Comma) {
            item(self);
        }
    }

    fn parenthesized(&mut self, inside: impl FnOnce(&mut Self)) {
        self.expect(Tok::OpenParen, "`(`");
        inside(self);
        self.expect(Tok::CloseParen, "`)`");
    }
}
