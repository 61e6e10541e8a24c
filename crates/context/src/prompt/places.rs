//! Paths in a prompt, and the frames of stack traces and compiler errors.

use itertools::Itertools;
use sextant_resolve::{Conventions, FrameForm};

use super::is_unspaced;

const MAX_PLACES: usize = 200;

/// Something that looks like a path, with what is written around it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct PathMention {
    /// As written, but with `/`.
    pub(crate) path: String,
    pub(crate) line: Option<u32>,
    pub(crate) column: Option<u32>,
    /// The function that a frame says it is in.
    pub(crate) function: Option<String>,
    /// A tool wrote it, as part of a trace or an error.
    pub(crate) is_frame: bool,
}

/// The places in `text`, and the text without the lines that only give a frame.
pub(super) fn find(text: &str) -> (Vec<PathMention>, String) {
    let (mut frames, mut outermost_first, mut mentions) = (Vec::new(), Vec::new(), Vec::new());
    let mut prose: Vec<&str> = Vec::new();
    let mut previous = "";
    // The path that heads a linter's list of `LINE:COLUMN  MESSAGE`.
    let mut heading: Option<String> = None;
    for line in text.lines() {
        let places: Vec<_> =
            tokens(line).filter_map(|(start, end)| place(line, start, end)).collect();
        if let Some((path, (row, column))) = heading.clone().zip(listed_position(line)) {
            let (line, column) = (Some(row), Some(column));
            frames.push(PathMention { path, line, column, function: None, is_frame: true });
        } else {
            heading = places
                .last()
                .filter(|it| it.after.trim().is_empty())
                .map(|it| it.place.path.clone());
        }
        let frame = places.iter().find_map(|found| Some((found, style(line, found)?)));
        match frame {
            Some((found, style)) => {
                let mut place = PathMention { is_frame: true, ..found.place.clone() };
                place.function = function(style, found, previous);
                if style == Style::At
                    && let Some(package) = package(found)
                {
                    place.path = format!("{package}/{}", place.path);
                }
                match style {
                    Style::TwoLines => drop(prose.pop_if(|last| *last == previous)),
                    Style::Diagnostic => prose.extend([found.before, found.after]),
                    Style::OutermostFirst | Style::At => {}
                }
                if style == Style::OutermostFirst { &mut outermost_first } else { &mut frames }
                    .push(place);
            }
            None => {
                mentions.extend(places.into_iter().map(|found| found.place));
                prose.push(line);
            }
        }
        previous = line;
    }
    let all = outermost_first.into_iter().rev().chain(frames).chain(mentions);
    (all.unique().take(MAX_PLACES).collect(), prose.join("\n"))
}

/// The line and column that open a row such as `  302:7  warning  ..`.
fn listed_position(line: &str) -> Option<(u32, u32)> {
    let (row, rest) = number(line.trim_start())?;
    let (column, rest) = number(rest.strip_prefix(':')?)?;
    rest.starts_with(char::is_whitespace).then_some((row, column))
}

struct Found<'l> {
    place: PathMention,
    before: &'l str,
    /// What follows the path and its line number.
    after: &'l str,
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// `File "a.py", line 3, in f`, and pytest's and IPython's forms.
    OutermostFirst,
    /// `at f (a.js:3:1)`, as Node, Java, C# and Rust write it.
    At,
    /// `\t/a.go:3 +0x1f`, under the function's name.
    TwoLines,
    /// `a.ts(3,1): error`, `--> a.rs:3:1`, `panicked at a.rs:3`.
    Diagnostic,
}

/// The ranges of `line` that could be paths: its words, and what it holds in double quotes.
fn tokens(line: &str) -> impl Iterator<Item = (usize, usize)> {
    let ends = |c: char| c.is_whitespace() || "\"'`()<>{},;|*=:#?!“”«»¿，。？：（）".contains(c);
    let quoted = line.split('"').skip(1).step_by(2);
    let spaced = quoted.filter(|text| {
        text.contains(' ') && text.len() < 200 && line.contains("File \"")
            || text.contains(' ') && line.contains("@\"")
    });
    let words = line.split(ends);
    let embedded = words
        .clone()
        .filter(|word| word.contains(is_unspaced))
        .flat_map(|word| word.split(is_unspaced));
    spaced.chain(words).chain(embedded).filter(|token| token.len() > 2).map(move |token| {
        let start = token.as_ptr().addr() - line.as_ptr().addr();
        (start, start + token.len())
    })
}

fn place(line: &str, start: usize, end: usize) -> Option<Found<'_>> {
    let written = &line[start..end];
    let is_marked = written.starts_with('@');
    let path =
        written.trim_start_matches(['@', '[']).trim_end_matches(['.', ']']).replace('\\', "/");
    let has_extension =
        path.rsplit_once('.').is_some_and(|(_, end)| end.starts_with(char::is_alphabetic));
    let is_hyphenated = path.starts_with(char::is_lowercase) && path.contains('-');
    if path.is_empty() || !(has_extension || is_marked || path.contains('/') || is_hyphenated) {
        return None;
    }
    let rest = &line[end..];
    let leads = [
        ":line ",
        ": (Line: ",
        " (Line: ",
        " (line ",
        ":",
        "(",
        "#L",
        "\", line ",
        ", line ",
        " line ",
        " on line ",
        " at line ",
        "` line ",
    ];
    let numbered = leads.iter().find_map(|lead| number(rest.strip_prefix(lead)?));
    let (row, rest) = numbered.map_or((None, rest), |(row, rest)| (Some(row), rest));
    let column = rest.strip_prefix([':', ',']).and_then(number).filter(|_| row.is_some());
    let (column, after) = column.map_or((None, rest), |(column, rest)| (Some(column), rest));
    // "line 12 of a.py"
    let before = &line[..start];
    let ahead = || {
        let (_, joint, digits, word) = before.rsplit(' ').next_tuple()?;
        digits
            .parse()
            .ok()
            .filter(|_| matches!(joint, "of" | "in") && word.eq_ignore_ascii_case("line"))
    };
    Some(Found {
        place: PathMention { path, line: row.or_else(ahead), column, ..PathMention::default() },
        before,
        after,
    })
}

fn number(text: &str) -> Option<(u32, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    Some((digits.parse().ok()?, rest))
}

fn style(line: &str, Found { place, before, after }: &Found<'_>) -> Option<Style> {
    // Leave out a drive letter or `file:`, which the path was cut from.
    let lead = before
        .trim()
        .strip_suffix(':')
        .map_or(before.trim(), |lead| lead.trim_end_matches(char::is_alphabetic));
    let form = Conventions::of_path(&place.path).frames;
    let is_suffixed = form == FrameForm::Suffixed;
    if is_suffixed && lead.is_empty() && after.starts_with(" in ") && after.ends_with(')') {
        return Some(Style::OutermostFirst);
    }
    place.line?;
    if lead.ends_with("File \"") || is_suffixed && (lead == "File" || after.starts_with(": in ")) {
        Some(Style::OutermostFirst)
    } else if line.trim_start().starts_with("at ") && after.len() < 3 {
        Some(Style::At)
    } else if form == FrameForm::TwoLines
        && lead.is_empty()
        && (before.starts_with('\t') || after.starts_with(" +0x"))
    {
        Some(Style::TwoLines)
    } else {
        let is_announced = ["-->", ":::", "panicked at", "❯", "from"]
            .iter()
            .any(|end| before.trim_end().ends_with(end));
        let is_reported =
            lead.is_empty() && [":", "):", " - "].iter().any(|start| after.starts_with(start));
        (is_announced || is_reported).then_some(Style::Diagnostic)
    }
}

fn function(style: Style, found: &Found<'_>, previous: &str) -> Option<String> {
    let written = match style {
        Style::OutermostFirst => found.after.split_once(" in ")?.1.split('(').next()?,
        Style::At => {
            found.before.trim().strip_prefix("at ")?.split_once('(')?.0.split(" [as").next()?
        }
        Style::TwoLines => previous.rsplit_once('(')?.0,
        Style::Diagnostic => return None,
    };
    let is_closure =
        |part: &&str| part.trim_start_matches("func").bytes().all(|byte| byte.is_ascii_digit());
    let name = written.trim().rsplit(['.', ' ']).find(|part| !is_closure(part))?;
    name.chars().all(|c| c.is_alphanumeric() || c == '_').then(|| name.to_owned())
}

/// The folders of `at com.shop.Cart.total(Cart.java:3)`.
fn package(found: &Found<'_>) -> Option<String> {
    let method = found.before.trim().strip_prefix("at ")?.strip_suffix('(')?;
    let package =
        method.split('.').take_while(|part| part.starts_with(char::is_lowercase)).join("/");
    let is_packaged = Conventions::of_path(&found.place.path).frames == FrameForm::Packaged;
    (is_packaged && !package.is_empty()).then_some(package)
}
