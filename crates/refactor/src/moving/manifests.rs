//! Mends the paths that manifests give from their own folders.

use sextant_facts::{Language, Span};
use sextant_index::File;
use sextant_index::tree::{relative, split};
use sextant_resolve::language::normalise;

use crate::language::{self, Draft, Refactors, quoted_strings};

pub(super) fn mend(draft: &mut Draft<'_, '_>) {
    let languages: Vec<_> = Language::ALL.iter().filter_map(|&it| language::of(Some(it))).collect();
    for file in draft.snapshot().files().filter(|it| !it.dialect().is_source()) {
        if let Some(language) = languages.iter().find(|it| (it.is_manifest)(file.name())) {
            mend_file(draft, language, file);
        }
    }
}

fn mend_file<'s>(draft: &mut Draft<'_, 's>, language: &Refactors, file: &'s File) {
    let (text, snapshot) = (draft.text(file), draft.snapshot());
    let new_folder = split(&draft.moves.after(file.path())).0.to_owned();
    for span in quoted_strings(text) {
        let (before, after) = (&text[..span.start as usize - 1], &text[span.end as usize + 1..]);
        if after.trim_start().starts_with([':', '=']) {
            continue;
        }
        // What follows a wildcard stays, and so does a protocol before the path.
        let written = span.of(text);
        let start =
            written.strip_prefix("file:").or(written.strip_prefix("link:")).unwrap_or(written);
        let path =
            start.split_once('*').map_or(start, |(fixed, _)| split(fixed).0).trim_end_matches('/');
        let is_path =
            start.contains(['/', '.']) || language.path_keys.contains(&key_before(before));
        let target = normalise(file.folder(), path).filter(|it| {
            is_path
                && !path.is_empty()
                && (snapshot.file(it).is_some() || snapshot.folder(it).is_some())
        });
        let Some(target) = target.filter(|_| !path.starts_with('/')) else { continue };
        let new = relative(&new_folder, &draft.moves.after(&target));
        if new != relative(file.folder(), &target) {
            let dot = if path.starts_with('.') && !new.starts_with('.') { "./" } else { "" };
            let at = span.end - start.len() as u32;
            draft.replace(file, Span::new(at, at + path.len() as u32), [dot, &new].concat());
        }
    }
}

/// The key whose value, or list of values, is being written at the end of `text`.
fn key_before(text: &str) -> &str {
    let key = text[..text.rfind([':', '=']).unwrap_or(0)].trim_end().trim_end_matches('"');
    key.rsplit(|c: char| !c.is_alphanumeric() && c != '-').next().unwrap_or_default()
}
