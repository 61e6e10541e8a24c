//! MDX: Markdown with imports and exports as paragraphs, and tags and expressions as in JSX.

use super::code::characters;
use super::reader::{Braces, Reader};
use super::{Script, Step, astro};

const EXPORTED: [&str; 9] =
    ["const ", "let ", "var ", "function", "async ", "class ", "default ", "{", "*"];

pub(super) fn read(reader: &mut Reader<'_>) {
    astro::front_matter(reader);
    line_start(reader, true);
    while let Some(byte) = reader.seek(b"\n<{`\\") {
        match byte {
            b'\n' => {
                let before = reader.text[..reader.at].trim_end_matches([' ', '\t']);
                let is_apart =
                    before.is_empty() || ["\n", "---"].iter().any(|it| before.ends_with(it));
                reader.at += 1;
                line_start(reader, is_apart);
            }
            b'\\' => reader.at += 1 + usize::from(reader.rest()[1..].starts_with(['<', '{', '`'])),
            b'`' => {
                let ticks = reader.take_while(|c| c == '`');
                let line = reader.rest().split('\n').next().unwrap_or_default();
                match line.find(ticks) {
                    Some(length) => reader.at += length + ticks.len(),
                    None => reader.waste(line.len()),
                }
            }
            b'<' => {
                if let Some(mut tag) = reader.tag(Braces::AsInJsx) {
                    reader.component_and_code(&mut tag);
                }
            }
            _ => {
                let code = reader.braces(true);
                reader.out.steps.extend(code.map(Step::Evaluate));
            }
        }
    }
}

/// Moves past a fence of code, or a paragraph of the module, if one starts on this line.
fn line_start(reader: &mut Reader<'_>, is_apart: bool) {
    let rest = reader.rest();
    let line = rest.split('\n').next().unwrap_or_default();
    if let Some((fence, info)) = fence_of(line) {
        reader.at += line.len();
        let closes = |it: &&str| {
            fence_of(it).is_some_and(|(f, info)| f.starts_with(fence) && info.is_empty())
        };
        let end = reader.rest().split('\n').find(closes);
        reader.at = end.map_or(reader.text.len(), |it| reader.span_of(it).end as usize);
        // Docusaurus runs what this fence holds.
        if info == "mdx-code-block" {
            let inside = &rest[line.len()..rest.len() - reader.rest().len()];
            reader.step(Step::Words(reader.span_of(inside)));
        }
    } else if is_apart && is_module_code(rest) {
        let is_end = |&(at, c, depth): &(usize, char, usize)| {
            c == '\n'
                && depth == 0
                && rest[at + 1..].trim_start_matches([' ', '\t']).starts_with('\n')
        };
        let length = characters(rest).find(is_end).map_or(rest.len(), |(at, ..)| at);
        // Brackets in the text of JSX may never close, and prose starts in the first column.
        let prose = rest[..length].match_indices("\n\n").map(|(at, _)| at).find(|&at| {
            let next = &rest[at + 2..];
            !next.starts_with(|c: char| c.is_whitespace() || matches!(c, '}' | ')' | ']'))
                && rest[..at].ends_with([';', '}', ')'])
        });
        let code = reader.span_of(&rest[..prose.unwrap_or(length)]);
        reader.waste(length - code.len() as usize);
        reader.out.scripts.push(Script { code, has_jsx: true, is_setup: false });
        reader.at = code.end as usize;
    }
}

fn fence_of(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start_matches(|c: char| c.is_ascii_digit() || " \t>-*.".contains(c));
    let mark = line.chars().next().filter(|it| matches!(it, '`' | '~'))?;
    let info = line.trim_start_matches(mark);
    let fence = &line[..line.len() - info.len()];
    (fence.len() >= 3 && !(mark == '`' && info.contains(fence))).then_some((fence, info.trim()))
}

/// A sentence may start with either word too.
fn is_module_code(rest: &str) -> bool {
    let line = rest.split('\n').next().unwrap_or_default();
    let is_import = line.strip_prefix("import ").is_some_and(|it| {
        it.starts_with(['"', '\'', '{', '*'])
            || it.ends_with(['{', ','])
            || it.split(" from ").nth(1).is_some_and(|it| it.trim_start().starts_with(['"', '\'']))
    });
    is_import
        || line.strip_prefix("export ").is_some_and(|it| EXPORTED.iter().any(|w| it.starts_with(w)))
}
