//! Languages whose names are matched by spelling. Each is a table that says what the nodes of its
//! tree-sitter grammar mean, and one walker reads them all.

mod bash;
mod definitions;
mod elixir;
mod grammar;
mod imports;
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

use std::borrow::Cow;

use sextant_facts::{Facts, Language, Unparsed};

use self::rules::Syntax;
use self::walker::Walker;
use sextant_syntax::SyntaxError;

const MAX_OPEN_ANGLES: usize = 500;

fn syntax_for(language: Language, text: &str) -> Result<&'static Syntax, Unparsed> {
    Ok(match language {
        Language::Swift if has_too_many_angles(text) => {
            return Err(Unparsed::TooDeep);
        }
        Language::Bash => &bash::SYNTAX,
        Language::Elixir => &elixir::SYNTAX,
        Language::Lua => &lua::SYNTAX,
        Language::Php => &php::SYNTAX,
        Language::Ruby => &ruby::SYNTAX,
        Language::Scala => &scala::SYNTAX,
        Language::Swift => &swift::SYNTAX,
        _ => return Err(Unparsed::Failed),
    })
}

/// Where `<` may compare or start type arguments, the parser keeps both readings of each, and
/// unwinds them in one step of quadratic size that no deadline can interrupt.
fn has_too_many_angles(text: &str) -> bool {
    let mut open = 0_usize;
    text.as_bytes().windows(3).any(|around| {
        match around {
            [b'<', b'<', _] | [_, b'<', b'<' | b'='] => {}
            [_, b'<', _] => open += 1,
            [_, b'>', _] => open = open.saturating_sub(1),
            [_, b';' | b'{' | b'}', _] => open = 0,
            _ => {}
        }
        open > MAX_OPEN_ANGLES
    })
}

pub(super) fn extract(language: Language, text: &str) -> Result<Facts, Unparsed> {
    let syntax = syntax_for(language, text)?;
    Ok(Walker::new(syntax, text).read(&syntax.parse(&readable(language, text))?))
}

pub(super) fn syntax_errors(language: Language, text: &str) -> Result<Vec<SyntaxError>, Unparsed> {
    Ok(syntax_for(language, text)?.parse(&readable(language, text))?.errors)
}

/// The text as its grammar can read it, with every offset kept.
fn readable(language: Language, text: &str) -> Cow<'_, str> {
    // PHP's grammar takes an XML declaration for a short opening tag, which servers turn off.
    match language {
        Language::Php if text.contains("<?xml") => text.replace("<?xml", "<!xml").into(),
        _ => text.into(),
    }
}
