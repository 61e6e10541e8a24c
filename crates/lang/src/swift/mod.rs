//! Swift. Names are resolved through the types around them and their extensions, and members where
//! the receiver's type is written or constructed.

mod extract;
mod resolve;

use sextant_facts::{Dialect, Facts, Language, Unparsed};
use sextant_syntax::{Extractor, SyntaxError};

use crate::by_name::unbound_builder;

const MAX_OPEN_ANGLES: usize = 500;

pub(crate) struct Swift;

impl Extractor for Swift {
    fn extract(&self, _: Dialect, text: &str) -> Result<Facts, Unparsed> {
        if has_too_many_angles(text) {
            return Err(Unparsed::TooDeep);
        }
        extract::SYNTAX.facts(unbound_builder(text), text, text)
    }

    fn syntax_errors(&self, _: Dialect, text: &str) -> Vec<SyntaxError> {
        if has_too_many_angles(text) { Vec::new() } else { extract::SYNTAX.errors(text) }
    }

    fn line_comment(&self, _: Language) -> &'static str {
        "//"
    }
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
