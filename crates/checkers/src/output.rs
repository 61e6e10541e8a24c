//! Reads the usual forms in which compilers and linters name a place and say what is wrong there.

use crate::diagnostic::{Diagnostic, Level};

/// The explanation under a message is kept up to this many lines.
const MAX_CONTINUATIONS: usize = 3;

/// The diagnostics in `text`. `locate` gives the path of the file that a word names, if it does.
pub(crate) fn read(text: &str, locate: &dyn Fn(&str) -> Option<String>) -> Vec<Diagnostic> {
    let text = without_escapes(text);
    let mut found: Vec<Diagnostic> = Vec::new();
    let (mut previous, mut heading) = ("", None);
    // The indent of the last diagnostic's line, and how many lines it may still take.
    let mut open = (0, 0);
    for line in text.lines() {
        let body = line.trim();
        let indent = line.chars().take_while(|c| c.is_whitespace()).count();
        let diagnostic = under_arrow(previous, body, locate)
            .or_else(|| under_heading(heading.as_deref()?, body))
            .or_else(|| annotation(body, locate))
            .or_else(|| quoted(body, locate))
            .or_else(|| on_one_line(body, locate));
        if let Some(diagnostic) = diagnostic {
            let is_under_arrow = body.starts_with("-->");
            open = (indent, if is_under_arrow { 0 } else { MAX_CONTINUATIONS });
            found.push(diagnostic);
        } else if let Some(last) = found.last_mut().filter(|_| indent > open.0 && open.1 > 0) {
            open.1 -= 1;
            explain(last, body);
        } else {
            open.1 = 0;
            if indent == 0 && !body.is_empty() {
                heading = locate(body);
            }
        }
        previous = body;
    }
    found
}

/// Adds a line that goes on with a message. A picture of the source is no part of it.
fn explain(diagnostic: &mut Diagnostic, line: &str) {
    let is_prose = line.contains(' ')
        && line.starts_with(|c: char| c.is_alphabetic() || c == '"')
        && !line.ends_with([';', '{', ':']);
    if is_prose || line.starts_with("have (") || line.starts_with("want (") {
        let (line, code) = code_after(line);
        let stop = if diagnostic.message.ends_with(['.', ':']) { "" } else { ";" };
        diagnostic.message += &format!("{stop} {line}");
        if diagnostic.code.is_empty() {
            diagnostic.code = code.to_owned();
        }
    }
}

/// `PATH:LINE[:COLUMN]: MESSAGE`, `PATH(LINE,COLUMN): MESSAGE` or `PATH:[LINE,COLUMN] MESSAGE`.
fn on_one_line(line: &str, locate: &dyn Fn(&str) -> Option<String>) -> Option<Diagnostic> {
    let (label, rest) = line.split_once(' ').unwrap_or_default();
    let label = level_of(label.trim_matches(['[', ']', ':']));
    let labelled = label.and_then(|_| place(rest.trim_start(), locate));
    let level = label.filter(|_| labelled.is_some());
    let (diagnostic, rest) = labelled.or_else(|| place(line, locate))?;
    let rest = rest.trim_start_matches([':', ' ']);
    described(diagnostic, level, rest.strip_prefix("- ").unwrap_or(rest))
}

/// A message with `--> PATH:LINE:COLUMN` on the next line.
fn under_arrow(
    message: &str,
    line: &str,
    locate: &dyn Fn(&str) -> Option<String>,
) -> Option<Diagnostic> {
    described(place(line.strip_prefix("--> ")?, locate)?.0, None, message)
}

/// `LINE:COLUMN  LEVEL  MESSAGE  CODE`, under a file's name.
fn under_heading(path: &str, line: &str) -> Option<Diagnostic> {
    let (number, rest) = leading_number(line)?;
    let (column, rest) = leading_number(rest.strip_prefix(':')?)?;
    let mut cells = rest.split("  ").map(str::trim).filter(|it| !it.is_empty());
    let (level, message) = (level_of(cells.next()?)?, cells.next()?.to_owned());
    let code = cells.last().unwrap_or_default().to_owned();
    Some(Diagnostic { level, message, code, ..at(path.to_owned(), number, column) })
}

/// GitHub's `::LEVEL file=PATH,line=LINE,col=COLUMN::MESSAGE`.
fn annotation(line: &str, locate: &dyn Fn(&str) -> Option<String>) -> Option<Diagnostic> {
    let (level, rest) = line.strip_prefix("::")?.split_once(' ')?;
    let (fields, message) = rest.split_once("::")?;
    let field = |name| fields.split(',').find_map(|it| it.strip_prefix(name));
    let number = |name| field(name).and_then(|it| it.parse().ok());
    let place = at(locate(field("file=")?)?, number("line=")?, number("col=").unwrap_or(0));
    described(place, level_of(level), message)
}

/// `TIME LEVEL "PATH" LINE:COLUMN "MESSAGE"`.
fn quoted(line: &str, locate: &dyn Fn(&str) -> Option<String>) -> Option<Diagnostic> {
    let (level, rest) = line.split_once(' ')?.1.split_once(" \"")?;
    let (level, (path, rest)) = (level_of(level)?, rest.split_once("\" ")?);
    let (number, rest) = leading_number(rest)?;
    let (column, rest) = leading_number(rest.strip_prefix(':')?)?;
    let message = serde_json::from_str::<String>(rest).ok()?;
    let message = message.split_whitespace().collect::<Vec<_>>().join(" ");
    Some(Diagnostic { level, message, ..at(locate(&path.replace("\\\\", "\\"))?, number, column) })
}

fn at(path: String, line: u32, column: u32) -> Diagnostic {
    Diagnostic { path, line: line.max(1), column, ..Diagnostic::default() }
}

/// The place with which `line` starts, and the rest. A path may itself hold `:` and `(`.
fn place<'l>(
    line: &'l str,
    locate: &dyn Fn(&str) -> Option<String>,
) -> Option<(Diagnostic, &'l str)> {
    let line = line.strip_prefix("file://").unwrap_or(line);
    line.match_indices([':', '(']).take(16).find_map(|(end, _)| {
        let (number, column, rest) = position(&line[end..])?;
        Some((at(locate(&line[..end])?, number, column), rest))
    })
}

fn position(text: &str) -> Option<(u32, u32, &str)> {
    for (opening, closing) in [("(", ')'), (":[", ']')] {
        if let Some((inside, rest)) =
            text.strip_prefix(opening).and_then(|it| it.split_once(closing))
        {
            let mut numbers = inside.split(',').map(|it| it.trim().parse().ok());
            return Some((numbers.next()??, numbers.next().unwrap_or(Some(0))?, rest));
        }
    }
    let (line, rest) = leading_number(text.strip_prefix(':')?)?;
    let (column, mut rest) = rest.strip_prefix(':').and_then(leading_number).unwrap_or((0, rest));
    // Where it ends may follow.
    while let Some((_, further)) = rest.strip_prefix([':', '-']).and_then(leading_number) {
        rest = further;
    }
    (rest.is_empty() || rest.starts_with([':', ' '])).then_some((line, column, rest))
}

fn leading_number(text: &str) -> Option<(u32, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    Some((digits.parse().ok()?, rest))
}

fn level_of(word: &str) -> Option<Level> {
    Some(match &*word.to_ascii_lowercase() {
        "error" | "fatal error" | "fatal" | "e" => Level::Error,
        "warning" | "warn" | "w" | "note" | "notice" | "info" | "information" | "hint" | "help" => {
            Level::Lesser
        }
        _ => return None,
    })
}

/// Fills in what `text` says: `error[CODE]: ..`, `error CODE: ..`, `CODE ..` or `.. [CODE]`.
fn described(place: Diagnostic, label: Option<Level>, text: &str) -> Option<Diagnostic> {
    let bracketed = || {
        let (word, rest) = text.split_once('[')?;
        let (code, rest) = rest.split_once(']')?;
        Some((Some(level_of(word)?), code, rest.trim_start_matches(':')))
    };
    let before_colon = || {
        let (head, rest) = text.split_once(':')?;
        let (word, code) = head.split_once(' ').filter(|it| is_code(it.1)).unwrap_or((head, ""));
        Some((Some(level_of(word)?), code, rest))
    };
    let coded = || {
        let (code, rest) = text.split_once(' ')?;
        let code = code.trim_end_matches(':');
        is_code(code).then(|| (None, code, rest.trim_start_matches("[*]")))
    };
    let (level, code, message) =
        bracketed().or_else(before_colon).or_else(coded).unwrap_or((None, "", text));
    let (message, later_code) = code_after(message.trim());
    (!message.is_empty()).then(|| Diagnostic {
        level: level.or(label).unwrap_or_default(),
        code: if code.is_empty() { later_code } else { code }.to_owned(),
        message: message.to_owned(),
        ..place
    })
}

/// Capitals and then digits, as in `TS2345`.
fn is_code(word: &str) -> bool {
    let digits = word.trim_start_matches(|c: char| c.is_ascii_uppercase());
    digits.len() < word.len() && digits.len() > 2 && digits.bytes().all(|it| it.is_ascii_digit())
}

/// A message, and the code at its end. A build names its project there instead.
fn code_after(text: &str) -> (&str, &str) {
    let last = |opening, closing| text.strip_suffix(closing)?.rsplit_once(opening);
    let is_word = |it: &str| it.chars().all(|c| c.is_ascii_alphanumeric() || "-_=+".contains(c));
    let code = last(" [", ']').or_else(|| last(" (", ')').filter(|it| it.1.starts_with("report")));
    match code {
        Some((message, code)) if is_word(code) => (message.trim_end(), code),
        Some((message, project)) if project.split("::").any(|it| it.ends_with("proj")) => {
            (message, "")
        }
        _ => (text, ""),
    }
}

/// `text` without a terminal's colours and links.
pub(crate) fn without_escapes(text: &str) -> String {
    let mut parts = text.split('\x1b');
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        plain += match part.split_at_checked(1) {
            Some(("[", rest)) => rest.split_once(|c| matches!(c, '@'..='~')).map_or("", |it| it.1),
            Some(("]", rest)) => rest.split_once('\x07').map_or("", |it| it.1),
            Some((_, rest)) => rest,
            None => part,
        };
    }
    plain
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn shown(text: &str) -> Vec<String> {
        let known = ["a.x", "/p/a.x", "C:\\p\\a.x", "app/(shop)/é 1.x"];
        let show = |Diagnostic { path, line, column, level, code, message, .. }| {
            format!("{path}|{line}|{column}|{level:?}|{code}|{message}")
        };
        let locate = |word: &str| known.contains(&word).then(|| word.to_owned());
        read(text, &locate).into_iter().map(show).collect()
    }

    #[test]
    fn each_usual_form_is_read() {
        for (text, expected) in [
            ("a.x:3: bad", "a.x|3|0|Unstated||bad"),
            ("a.x:3:4: fatal error: bad: very", "a.x|3|4|Error||bad: very"),
            ("a.x:3:4: warning: bad [-Wall]", "a.x|3|4|Lesser|-Wall|bad"),
            ("a.x:3:4:3:9: error: bad  [arg-type]", "a.x|3|4|Error|arg-type|bad"),
            ("a.x:3:4: error[no-name] bad", "a.x|3|4|Error|no-name|bad"),
            ("a.x:3:4: F401 [*] bad", "a.x|3|4|Unstated|F401|bad"),
            ("ERROR a.x:3:4-9: bad [no-name]", "a.x|3|4|Error|no-name|bad"),
            ("a.x(3,4): error TS2345: Bad.\r\n  It is so.", "a.x|3|4|Error|TS2345|Bad. It is so."),
            ("app/(shop)/é 1.x(3,4): error TS2345: bad", "app/(shop)/é 1.x|3|4|Error|TS2345|bad"),
            (
                "\x1b[96ma.x\x1b[0m:\x1b[93m3\x1b[0m:4 - error\x1b[90m TS2345: \x1b[0mbad\n\n3 f()",
                "a.x|3|4|Error|TS2345|bad",
            ),
            (
                "/p/a.x\n  /p/a.x:3:4 - error: bad\n  \u{a0}\u{a0}it is so (reportIt)",
                "/p/a.x|3|4|Error|reportIt|bad; it is so",
            ),
            (
                "C:\\p\\a.x(3,4): error CS0103: bad [C:\\p\\a.csproj]",
                "C:\\p\\a.x|3|4|Error|CS0103|bad",
            ),
            ("[ERROR] /p/a.x:[3,4] bad", "/p/a.x|3|4|Error||bad"),
            ("e: file:///p/a.x:3:4 bad", "/p/a.x|3|4|Error||bad"),
            ("/p/a.x:3: error: bad\n    f(a, b);\n    ^", "/p/a.x|3|0|Error||bad"),
            ("error[E0308]: bad\n --> a.x:3:4\n  |\n3 | f()", "a.x|3|4|Error|E0308|bad"),
            ("\n/p/a.x\n  3:4  error  It is bad  no-bad\n", "/p/a.x|3|4|Error|no-bad|It is bad"),
            ("::error title=t,file=a.x,line=3,col=4::bad", "a.x|3|4|Error||bad"),
            ("17 ERROR \"a.x\" 3:4 \"\\\"It\\\"\\n  is bad\"", "a.x|3|4|Error||\"It\" is bad"),
        ] {
            assert_eq!(shown(text), [expected], "{text}");
        }
    }

    #[test]
    fn a_time_a_stack_frame_or_a_bare_place_is_no_diagnostic() {
        let text = "12:30:45: started\n    at run (a.x:3:4)\nb.x:3: gone\na.x:3:4\na.x:3rd try\n";
        assert_eq!(shown(text), [""; 0]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_output_is_read(text in "([é: ()\\[\\],\n\"\x1b-]|a\\.x|[0-9]{1,11}|error|--> |::){0,40}") {
            prop_assert!(shown(&text).len() <= text.lines().count());
        }

        #[test]
        fn a_place_and_its_message_come_back(line in 1..9999u32, column in 1..999u32, message in "[a-c][a-cé:'( ]{0,20}[a-c]") {
            let expected = [format!("a.x|{line}|{column}|Error||{message}")];
            prop_assert_eq!(shown(&format!("a.x:{line}:{column}: error: {message}")), expected.clone());
            prop_assert_eq!(shown(&format!("a.x({line},{column}): error: {message}")), expected);
        }
    }
}
