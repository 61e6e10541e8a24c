//! Edits to lists of items and to lines, which the languages' moves share.

use sextant_facts::{Facts, MarkKind, Span};
use sextant_index::File;
use sextant_refactor::language::Draft;

/// Takes the `doomed` items out of a list with commas, of which at least one stays.
pub(crate) fn remove_items<'s>(
    draft: &mut Draft<'_, 's>,
    file: &'s File,
    items: &[Span],
    doomed: impl Fn(usize) -> bool,
) {
    let text = draft.text(file);
    let last_kept = (0..items.len()).rfind(|&at| !doomed(at)).unwrap_or(0);
    // No comment stands between the item and the next.
    let is_plain = |at: usize| Span::new(items[at].end, items[at + 1].start).of(text).trim() == ",";
    let has_plain_end = (last_kept..items.len() - 1).all(is_plain);
    for (at, &item) in items.iter().enumerate().filter(|&(at, _)| doomed(at)) {
        let line = line_around(text, item.start);
        let has_own_line = line.of(text).trim().strip_suffix(',') == Some(item.of(text));
        let rest = text[item.end as usize..].trim_start_matches([',', ' ']);
        let span = match at < last_kept {
            true if is_plain(at) && !has_own_line => Span::new(item.start, items[at + 1].start),
            false if has_plain_end => Span::new(items[at - 1].end, item.end),
            _ => (item.start as usize..text.len() - rest.len()).into(),
        };
        draft.remove(file, span);
    }
}

/// The line that holds an offset, without its end.
pub(crate) fn line_around(text: &str, at: u32) -> Span {
    let (before, after) = text.split_at(at as usize);
    let start = before.rfind('\n').map_or(0, |it| it + 1);
    (start..before.len() + after.find('\n').unwrap_or(after.len())).into()
}

/// The white space before a statement, if it is the first on its line.
pub(crate) fn indent_of(text: &str, at: u32) -> Option<&str> {
    Some(Span::new(line_around(text, at).start, at).of(text)).filter(|it| it.trim().is_empty())
}

/// Where a file spells the name of its own package.
pub(crate) fn package_clause(facts: &Facts, text: &str) -> Option<Span> {
    let name = &facts[facts.package?];
    let is_comment = |at: usize| facts.marked(MarkKind::Comment).any(|it| it.contains(at as u32));
    text.match_indices("package").filter(|&(at, _)| !is_comment(at)).find_map(|(at, word)| {
        let start = text.len() - text[at + word.len()..].trim_start().len();
        let is_named =
            !name.is_empty() && start > at + word.len() && text[start..].starts_with(name);
        is_named.then(|| (start..start + name.len()).into())
    })
}
