//! Astro: a script between two lines of dashes, and then HTML with expressions as in JSX.

use sextant_facts::Span;

use super::reader::{Braces, Reader};
use super::{Script, Step};

pub(super) fn read(reader: &mut Reader<'_>) {
    if let Some(code) = front_matter(reader) {
        reader.out.scripts.push(Script { code, has_jsx: false, is_setup: false });
    }
    while next(reader) {}
}

/// Moves past the lines of dashes that open a file, and gives what is between them.
pub(super) fn front_matter(reader: &mut Reader<'_>) -> Option<Span> {
    let inside = reader.text.trim_start().strip_prefix("---")?;
    let end = inside
        .match_indices("\n---")
        .map(|(at, _)| at)
        .find(|&at| inside[at + 4..].split('\n').next().is_some_and(|rest| rest.trim().is_empty()));
    let code = reader.span_of(&inside[..end.map_or(inside.len(), |it| it + 1)]);
    reader.at = (code.end as usize + 3).min(reader.text.len());
    Some(code)
}

/// Reads from a tag to its end.
pub(super) fn element(reader: &mut Reader<'_>) {
    while next(reader) && !reader.open.is_empty() {}
}

/// Reads the next tag or expression, if there is one.
pub(super) fn next(reader: &mut Reader<'_>) -> bool {
    match reader.seek(b"<{") {
        Some(b'{') => {
            let code = reader.braces(true);
            reader.out.steps.extend(code.map(Step::Evaluate));
        }
        Some(_) => {
            let Some(mut tag) = reader.tag(Braces::AsInJsx) else { return true };
            reader.component_and_code(&mut tag);
            if tag.name == "script" {
                let script = reader.script(&tag);
                reader.out.steps.extend(script.map(|it| Step::PageScript(it.code)));
            } else if tag.name == "style" || tag.attribute("is:raw").is_some() {
                reader.raw(&tag);
            } else {
                reader.start(tag.name, tag.is_closed);
            }
        }
        None => return false,
    }
    true
}
