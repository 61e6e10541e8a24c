//! Ruby's tokens. What `/`, `%`, `?` and `if` mean depends on whether a value stands before them.

use sextant_facts::Span;

use super::scanner::{Quoting, Scanner, Step, Stop, closer_of, is_word_character, leading_word};

const WITH_HOLES: Quoting = Quoting::LINES.with_hole("#{");

pub(super) fn token(s: &mut Scanner<'_>) -> Step {
    let is_at_margin = s.before().is_empty() || s.before().ends_with('\n');
    match s.rest().as_bytes() {
        [b'#', ..] => s.skip_line(),
        [b'\n', ..] => line_end(s)?,
        [b'\\', b'\n', ..] if s.heredocs.is_empty() => s.skip(2),
        _ if is_at_margin && s.sees("=begin") => s.string(6, "\n=end", Quoting::RAW)?,
        _ if is_at_margin && s.word() == "__END__" => s.at += s.rest().len(),
        [b'"' | b'`', ..] => s.string(1, &s.rest()[..1], WITH_HOLES)?,
        [b'\'', ..] => s.string(1, "'", Quoting::LINES)?,
        // `$'`, and the symbols and methods that are operators: `:/`, `a.%(b)`.
        [b'$', next, ..] if next.is_ascii_punctuation() && *next != b'_' => value(s, 2),
        [b':' | b'.', b'/' | b'%' | b'`', ..]
            if !s.before().ends_with(is_word_character) || s.sees(".") =>
        {
            value(s, 2)
        }
        [b'/', ..] if starts_value(s)? => s.string(1, "/", WITH_HOLES)?,
        [b'%', ..] if starts_value(s)? => percent_literal(s)?,
        [b'?', b'\\', ..] if starts_value(s)? => value(s, 3),
        [b'?', next, ..] if next.is_ascii_punctuation() && !s.is_after_value => value(s, 2),
        [b'<', b'<', ..] => heredoc_opener(s)?,
        [b';', ..] => {
            s.is_in_loop_header = false;
            s.plain()?;
        }
        _ if s.word().is_empty() => s.plain()?,
        _ => word(s)?,
    }
    Ok(())
}

fn value(s: &mut Scanner<'_>, characters: usize) {
    s.skip(characters);
    s.is_after_value = true;
}

/// Whether the sign here is no operator. After a method's name, spacing decides: `split /,/`, but
/// `a / b`. After a local variable it is always an operator.
fn starts_value(s: &Scanner<'_>) -> Result<bool, Stop> {
    if !s.is_after_value {
        return Ok(true);
    }
    let before = s.before().trim_end_matches([' ', '\t']);
    if before.len() == s.before().len() || s.rest()[1..].starts_with([' ', '=', '\n']) {
        return Ok(false);
    }
    let earlier = before.trim_end_matches(is_word_character);
    let name = &before[earlier.len()..];
    let is_member = earlier.ends_with("::") || (earlier.ends_with('.') && !earlier.ends_with(".."));
    match name {
        "" => Ok(before.ends_with(['?', '!'])),
        _ if name.starts_with(char::is_numeric) || earlier.ends_with(['@', '$']) => Ok(false),
        _ if is_member => Ok(true),
        // A symbol, or the value of a key.
        _ if earlier.ends_with(':') => Err(Stop::Unsure),
        "self" | "nil" | "true" | "false" | "end" | "__FILE__" | "__LINE__" => Ok(false),
        "return" | "break" | "next" | "yield" | "super" => Ok(true),
        _ if may_be_local(name, earlier) => Err(Stop::Unsure),
        _ => Ok(true),
    }
}

/// A local is bound before it is used, unless it is a block's implicit parameter.
fn may_be_local(name: &str, earlier: &str) -> bool {
    let may_bind = |(at, _): (usize, &str)| {
        let after = earlier[at + name.len()..].trim_start_matches(' ');
        leading_word(&earlier[at..]) == name
            && !earlier[..at].ends_with(is_word_character)
            && !after.starts_with(['(', '"', '.'])
            && !after.starts_with("<<~")
    };
    matches!(name.as_bytes(), b"it" | [b'_', b'1'..=b'9'])
        || (!name.starts_with(char::is_uppercase) && earlier.match_indices(name).any(may_bind))
}

fn line_end(s: &mut Scanner<'_>) -> Step {
    for (opener, marker) in std::mem::take(&mut s.heredocs) {
        let start = s.at;
        s.heredoc(opener, |line| (line.trim_end() == marker).then_some(line.len()))?;
        // The marker may have ended another here document, in a hole of this one.
        let code = s.before()[start..].split_once("#{").map_or("", |(_, rest)| rest);
        if code
            .split("<<")
            .skip(1)
            .any(|it| it.trim_start_matches(['~', '-', '"', '\'']).starts_with(marker))
        {
            return Err(Stop::Unsure);
        }
    }
    s.is_in_loop_header = false;
    s.plain()
}

/// `%w[a b]`, `%(text)`.
fn percent_literal(s: &mut Scanner<'_>) -> Step {
    let letter = s.rest()[1..].chars().next().filter(|&it| "qQwWiIrsx".contains(it));
    let prefix = 1 + usize::from(letter.is_some());
    let body = &s.rest()[prefix..];
    let opener = body.chars().next().filter(char::is_ascii_punctuation).ok_or(Stop::Unsure)?;
    let closer = Some(closer_of(opener)).filter(|it| !it.is_empty()).unwrap_or(&body[..1]);
    let is_plain = letter.is_some_and(|it| "qwis".contains(it));
    s.string(prefix + 1, closer, if is_plain { Quoting::LINES } else { WITH_HOLES })
}

/// Reads `<<~TEXT`, or else a shift.
fn heredoc_opener(s: &mut Scanner<'_>) -> Step {
    let after = &s.rest()[2..];
    let name = after.strip_prefix(['~', '-']).unwrap_or(after);
    let (marker, quotes) = match name.chars().next() {
        Some(quote @ ('"' | '\'' | '`')) => {
            (name[1..].split([quote, '\n']).next().unwrap_or_default(), 2)
        }
        _ => (leading_word(name), 0),
    };
    let is_singleton_class = s
        .before()
        .trim_end()
        .strip_suffix("class")
        .is_some_and(|rest| !rest.ends_with(|c| is_word_character(c) || c == '.'));
    let is_heredoc = !marker.is_empty() && !is_singleton_class && starts_value(s)?;
    // `a.<<b` calls the operator, and `<<1` is seldom meant as a marker.
    if is_heredoc && (s.before().ends_with('.') || marker.starts_with(char::is_numeric)) {
        return Err(Stop::Unsure);
    }
    let length = s.rest().len() - name.len() + marker.len() + quotes;
    s.is_after_value = is_heredoc;
    if is_heredoc {
        s.heredocs.push((Span::from(s.at..s.at + 2), marker));
        s.at += length.min(s.rest().len());
    } else {
        s.skip(2);
    }
    Ok(())
}

fn word(s: &mut Scanner<'_>) -> Step {
    let (before, word) = (s.before(), s.word());
    let after = &s.rest()[word.len()..];
    let has_suffix = after.starts_with(['?', '!']) && !after[1..].starts_with('=');
    // Not `:if`, `if:`, `a.class` or `@end`.
    let is_member =
        before.trim_end_matches(' ').ends_with('.') && !before.trim_end().ends_with("..");
    let is_key = after.starts_with(':') && !after.starts_with("::");
    let is_keyword = !has_suffix && !is_member && !is_key && !before.ends_with([':', '@', '$']);
    // `1.. if a` may end a range or go on with it, and in `a ? 1:if b` the colon may start no symbol.
    let is_after_range = is_keyword && before.trim_end_matches(' ').ends_with("..");
    let is_after_colon = before.strip_suffix(':').is_some_and(|it| it.ends_with(is_word_character));
    if (is_after_range || is_after_colon)
        && matches!(word, "if" | "unless" | "while" | "until" | "case" | "begin")
    {
        return Err(Stop::Unsure);
    }
    let was_after_value = std::mem::replace(&mut s.is_after_value, false);
    match if is_keyword { word } else { "" } {
        "def" => return definition(s),
        "do" if s.is_in_loop_header => {
            s.is_in_loop_header = false;
            s.skip(2);
        }
        "class" | "module" | "begin" | "case" | "do" => s.open(word.len(), "end"),
        "if" | "unless" if !was_after_value => s.open(word.len(), "end"),
        "while" | "until" | "for" if !was_after_value => {
            s.is_in_loop_header = true;
            s.open(word.len(), "end");
        }
        "if" | "unless" | "while" | "until" | "and" | "or" | "not" | "then" | "else" | "elsif"
        | "when" | "in" | "rescue" | "ensure" => s.at += word.len(),
        // What follows are names, though they may look like keywords or operators.
        "alias" | "undef" => s.at += s.rest().find(['\n', ';', '}']).unwrap_or(s.rest().len()),
        "end" => {
            s.close(word.len())?;
            s.is_after_value = true;
        }
        _ => {
            s.at += word.len() + usize::from(has_suffix);
            s.is_after_value = true;
        }
    }
    Ok(())
}

/// Reads the head of a method. `def total = 1` has no `end`.
fn definition(s: &mut Scanner<'_>) -> Step {
    s.open("def".len(), "end");
    let skip_spaces =
        |s: &mut Scanner<'_>| s.at += s.rest().len() - s.rest().trim_start_matches(' ').len();
    skip_spaces(s);
    s.at += s.rest().find([' ', '(', ';', '\n', '#']).unwrap_or(s.rest().len());
    skip_spaces(s);
    if s.sees("(") {
        s.group()?;
        skip_spaces(s);
    }
    if s.sees("=") {
        s.retract();
    }
    s.is_after_value = false;
    Ok(())
}
