//! Languages whose names are matched by spelling. Each is a table that says what the nodes of its
//! tree-sitter grammar mean, and one walker reads them all.

mod bash;
mod csharp;
mod definitions;
mod elixir;
mod imports;
mod java;
mod kotlin;
mod lua;
mod php;
mod ruby;
mod rules;
mod salvage;
mod scala;
mod swift;
#[cfg(test)]
mod tests;
mod walker;

use sextant_facts::{Facts, Language, Unparsed};

use self::rules::Syntax;
use self::walker::Walker;
use crate::SyntaxError;

fn syntax_of(language: Language) -> Result<&'static Syntax, Unparsed> {
    Ok(match language {
        Language::Bash => &bash::SYNTAX,
        Language::CSharp => &csharp::SYNTAX,
        Language::Elixir => &elixir::SYNTAX,
        Language::Java => &java::SYNTAX,
        Language::Kotlin => &kotlin::SYNTAX,
        Language::Lua => &lua::SYNTAX,
        Language::Php => &php::SYNTAX,
        Language::Ruby => &ruby::SYNTAX,
        Language::Scala => &scala::SYNTAX,
        Language::Swift => &swift::SYNTAX,
        _ => return Err(Unparsed::Failed),
    })
}

pub(super) fn extract(language: Language, text: &str) -> Result<Facts, Unparsed> {
    let syntax = syntax_of(language)?;
    Ok(Walker::new(syntax, text).read(&syntax.parse(text)?))
}

pub(super) fn syntax_errors(language: Language, text: &str) -> Result<Vec<SyntaxError>, Unparsed> {
    Ok(syntax_of(language)?.parse(text)?.errors)
}
