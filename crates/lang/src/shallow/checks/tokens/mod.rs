//! Faults that no version of a language could accept: a bracket without its partner, or a string
//! or comment without its end.
//!
//! Grammars change with each release, but tokens hardly do. Where a text cannot be split into
//! tokens for certain, the scan gives up and nothing is proved.

mod braces;
mod elixir;
mod lua;
mod php;
mod ruby;
mod scanner;
#[cfg(test)]
mod tests;

use sextant_facts::Language;
use sextant_syntax::SyntaxError;

use self::scanner::{Lexer, Scanner};

/// The first such fault in `text`, if there certainly is one.
pub(super) fn fault(language: Language, text: &str) -> Option<SyntaxError> {
    let lexer: Lexer = match language {
        Language::Scala => braces::scala,
        Language::Swift => braces::swift,
        Language::Elixir => elixir::token,
        Language::Lua => lua::token,
        Language::Php => php::token,
        Language::Ruby => ruby::token,
        // A shell's brackets need not pair: `case $a in b) ...`.
        _ => return None,
    };
    Scanner::new(text, lexer).fault()
}
