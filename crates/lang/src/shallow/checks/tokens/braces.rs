//! The tokens of the languages whose comments and blocks are C's.

use super::scanner::{
    MAX_NESTING, Quoting, Scanner, Step, Stop, is_word_character, leading_word, run_of,
};

const TRIPLE: &str = "\"\"\"";

pub(super) fn csharp(s: &mut Scanner<'_>) -> Step {
    let body = s.rest().trim_start_matches(['$', '@']);
    let prefix = &s.rest()[..s.rest().len() - body.len()];
    match s.rest().as_bytes() {
        _ if body.starts_with('"') => csharp_string(s, prefix, run_of('"', body)),
        [b'\'', ..] => s.string(1, "'", Quoting::LINE),
        [b'#', ..] if directive(s.rest()) == "if" => csharp_conditional(s),
        [b'#', ..] => {
            s.skip_line();
            Ok(())
        }
        [b':', b':', ..] => {
            s.skip(2);
            Ok(())
        }
        // A format: `{time:hh\:mm}`.
        [b':', ..] if s.is_in_hole() => {
            s.at += s.rest().find('}').ok_or(Stop::Unsure)?;
            Ok(())
        }
        _ => shared(s, false),
    }
}

/// The `if` of `#if`; empty if the text starts with no directive.
fn directive(text: &str) -> &str {
    text.trim_start().strip_prefix('#').map_or("", |rest| leading_word(rest.trim_start()))
}

/// Passes over `#if ... #endif` if each branch is sound by itself, so that all builds pair the other
/// brackets alike. Else nothing is certain: a branch that is off need not even be code.
fn csharp_conditional(s: &mut Scanner<'_>) -> Step {
    let (text, mut depth, mut branch, mut at) = (s.rest(), 0, 0, 0);
    for line in text.split_inclusive('\n') {
        let word = directive(line);
        let ends_branch = depth == 1 && matches!(word, "elif" | "else" | "endif");
        depth += usize::from(word == "if");
        if depth > MAX_NESTING
            || (ends_branch && !Scanner::new(&text[branch..at], csharp).is_sound())
        {
            break;
        }
        if at == 0 || ends_branch {
            branch = at + line.len();
        }
        depth = depth.saturating_sub(usize::from(word == "endif"));
        if depth == 0 && at > 0 {
            s.at += at;
            s.skip_line();
            return Ok(());
        }
        at += line.len();
    }
    Err(Stop::Unsure)
}

fn csharp_string(s: &mut Scanner<'_>, prefix: &str, quotes: usize) -> Step {
    let (is_verbatim, has_holes) = (prefix.contains('@'), prefix.contains('$'));
    if quotes >= 3 && !is_verbatim {
        return s.string(prefix.len() + quotes, &"\"".repeat(quotes), Quoting::RAW);
    }
    let quoting = Quoting {
        escapes: !is_verbatim,
        is_multiline: is_verbatim,
        hole: has_holes.then_some("{"),
        doubled: if is_verbatim { &["\"\"", "{{"] } else { &["{{"] },
    };
    s.string(prefix.len() + 1, "\"", quoting)
}

pub(super) fn kotlin(s: &mut Scanner<'_>) -> Step {
    match s.rest().as_bytes() {
        // More dollars in front change what starts a hole.
        [b'$', b'$', b'"', ..] => Err(Stop::Unsure),
        [b'"', b'"', b'"', ..] => raw_triple(s, Quoting::RAW.with_hole("${")),
        [b'"', ..] => s.string(1, "\"", Quoting::LINE.with_hole("${")),
        [b'\'', ..] => s.string(1, "'", Quoting::LINE),
        [b'`', ..] => s.string(1, "`", Quoting::RAW),
        _ => shared(s, true),
    }
}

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
