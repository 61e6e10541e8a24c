//! The tokens of the languages whose comments and blocks are C's.

use super::scanner::{Quoting, Scanner, Step, Stop, is_word_character, run_of};

const TRIPLE: &str = "\"\"\"";

pub(super) fn scala(s: &mut Scanner<'_>) -> Step {
    let has_holes = s.before().ends_with(is_word_character);
    let quoting = |plain: Quoting| match has_holes {
        true => Quoting { doubled: &["$$", "$\""], ..plain.with_hole("${") },
        false => plain,
    };
    match s.rest().as_bytes() {
        [b'"', b'"', b'"', ..] => raw_triple(s, quoting(Quoting::RAW)),
        [b'"', ..] => s.string(1, "\"", quoting(Quoting::LINE)),
        // A lone quote starts a symbol or quoted code.
        [b'\'', b'\\', ..] => s.string(1, "'", Quoting::LINE),
        [b'\'', ..] if s.rest().chars().nth(2) == Some('\'') => {
            s.skip(3);
            Ok(())
        }
        [b'`', ..] => s.string(1, "`", Quoting::RAW),
        // An XML literal.
        [b'<', b'a'..=b'z' | b'A'..=b'Z' | b'!' | b'?', ..] if !has_holes => Err(Stop::Unsure),
        _ => shared(s, true),
    }
}

pub(super) fn swift(s: &mut Scanner<'_>) -> Step {
    let hashes = run_of('#', s.rest());
    match s.rest().as_bytes()[hashes..] {
        [b'"', ..] if hashes > 0 => {
            let is_multiline = s.rest()[hashes..].starts_with("\"\"\"\n");
            let quote = if is_multiline { TRIPLE } else { "\"" };
            s.string(hashes + quote.len(), &format!("{quote}{}", "#".repeat(hashes)), Quoting::RAW)
        }
        [b'"', b'"', b'"', ..] => s.string(3, TRIPLE, Quoting::LINES.with_hole("\\(")),
        [b'"', ..] => s.string(1, "\"", Quoting::LINE.with_hole("\\(")),
        [b'`', ..] if hashes == 0 => s.string(1, "`", Quoting::RAW),
        // It may start a regular expression.
        [b'/', ..] if hashes > 0 => Err(Stop::Unsure),
        [b'/', next, ..] if !b"/* \n".contains(&next) && !s.before().ends_with(ends_operand) => {
            Err(Stop::Unsure)
        }
        _ => shared(s, true),
    }
}

fn ends_operand(c: char) -> bool {
    is_word_character(c) || c == ')' || c == ']'
}

/// Quotes beyond the last three belong to the string.
fn raw_triple(s: &mut Scanner<'_>, quoting: Quoting) -> Step {
    s.string(3, TRIPLE, quoting)?;
    s.at += run_of('"', s.rest());
    Ok(())
}

fn shared(s: &mut Scanner<'_>, comments_nest: bool) -> Step {
    if s.sees("//") {
        s.skip_line();
        Ok(())
    } else if s.sees("/*") {
        s.block_comment(comments_nest)
    } else {
        s.plain()
    }
}
