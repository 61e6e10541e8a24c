//! What a move leaves alone although it names a moved file: scripts, settings, strings, documents.

use itertools::Itertools;
use rayon::prelude::*;
use sextant_facts::Span;
use sextant_index::File;
use sextant_index::tree::{beneath, split};
use sextant_resolve::language::normalise;
use sextant_resolve::{Medium, is_record};

use crate::draft::{Doubt, Weight};
use crate::language::{self, Draft};
use crate::words::{Comments, places, quoted_strings};

/// The last part of a path, up to its first dot.
pub(super) fn stem(path: &str) -> &str {
    split(path).1.split('.').find(|it| !it.is_empty()).unwrap_or_default()
}

pub(super) fn list<'s>(draft: &mut Draft<'_, 's>, moved: &[&'s File]) {
    let paths = draft.moves.iter().map(|(from, _)| (split(from).1, Some(from)));
    let sought = paths.chain(draft.watched.iter().map(|it| (&**it, None))).unique();
    let mut found = Vec::new();
    for (word, path) in sought {
        let key = if path.is_some() { stem(word) } else { word };
        let files = draft.snapshot().files_spelling(key).into_par_iter();
        found.par_extend(files.flat_map_iter(|file| in_file(draft, file, word, path)));
    }
    for &file in moved {
        found.extend(stale_paths(draft, file));
        let stays_with_its_own = draft.moves.moved(file.folder()).is_some();
        if stays_with_its_own || split(&draft.moves.after(file.path())).0 == file.folder() {
            continue;
        }
        let words = language::of(file.language()).map_or(&[][..], |it| it.own_location);
        let places = words.iter().flat_map(|word| places(draft.text(file), word));
        found.extend(places.map(|at| Doubt {
            weight: Weight::Use,
            file,
            at,
            note: "its own location",
        }));
    }
    draft.doubts.extend(found);
}

/// The strings of a moved file that lead from its old folder to something, and not from its new one.
fn stale_paths<'s>(draft: &Draft<'_, 's>, file: &'s File) -> Vec<Doubt<'s>> {
    let snapshot = draft.snapshot();
    let text = snapshot.text(file).filter(|_| Medium::of(file) < Medium::Data).unwrap_or_default();
    let new_path = draft.moves.after(file.path());
    let is_stale = |it: &Span| {
        let target = normalise(file.folder(), it.of(text)).filter(|_| it.of(text).starts_with('.'));
        let target =
            target.filter(|it| snapshot.file(it).is_some() || snapshot.folder(it).is_some());
        target.is_some_and(|old| {
            normalise(split(&new_path).0, it.of(text)) != Some(draft.moves.after(&old))
        })
    };
    let paths = quoted_strings(text)
        .filter(|it| it.of(text).contains('/') && !draft.covers(file, it.start));
    let doubt = |it: Span| Doubt { weight: Weight::Use, file, at: it.start, note: "relative path" };
    paths.filter(is_stale).map(doubt).collect()
}

/// Where a file spells `word`, as the end of `path` if there is one.
fn in_file<'s>(
    draft: &Draft<'_, 's>,
    file: &'s File,
    word: &str,
    path: Option<&str>,
) -> Vec<Doubt<'s>> {
    let text = draft.snapshot().text(file).unwrap_or_default();
    let is_path_part = |c: char| c.is_alphanumeric() || "/._-".contains(c);
    let is_meant = |&at: &u32| {
        let (before, after) = (&text[..at as usize], &text[at as usize + word.len()..]);
        let start = before.trim_end_matches(is_path_part).len();
        let written = &text[start..at as usize + word.len()];
        let Some(path) = path else {
            // One plain word is a module's name only at the start of a string.
            let is_quoted =
                before.ends_with(['"', '\'']) && after.starts_with(['"', '\'', '.', ':']);
            let is_in_tag =
                Medium::of(file) == Medium::Template && before.rfind("{%") > before.rfind("%}");
            let is_odd = word.contains(['.', '/', ':'])
                || (word.contains('_') && Medium::of(file) != Medium::Code);
            return !before.ends_with('.') && (is_quoted || is_in_tag || is_odd);
        };
        let is_longer =
            after.strip_prefix(['.', '-']).is_some_and(|it| it.starts_with(char::is_alphanumeric));
        let is_path = written.contains(['/', '.']) || after.starts_with('/');
        // Between files that move together, a relative path stays right.
        let from_here = normalise(file.folder(), written).is_some_and(|it| it == path);
        // A slash and one plain word are likelier to be a route.
        let is_route = written.strip_prefix('/').is_some_and(|it| !it.contains(['/', '.']));
        let from_above =
            path.strip_suffix(written.trim_start_matches(['.', '/'])).is_some_and(|start| {
                start.is_empty() || (start.ends_with('/') && written.contains('/') && !is_route)
            });
        let moves_along = beneath(file.path(), path).is_some() && from_here;
        is_path && !is_longer && (from_here || from_above) && !moves_along
    };
    let open =
        places(text, word).filter(is_meant).filter(|&at| !draft.covers(file, at)).collect_vec();
    if open.is_empty() {
        return Vec::new();
    }
    let facts = draft.snapshot().facts(file);
    let comments = Comments::of(facts);
    // What code resolves has been mended, or needs no mending.
    let is_code = |at: u32| {
        let end = at + word.len() as u32;
        facts.imports.iter().any(|it| it.span.contains(at))
            || facts
                .references
                .iter()
                .any(|it| (at..end).contains(&it.at) && !it.role.is_tentative())
    };
    let doubt = |at| {
        let (weight, note) = match Medium::of(file) {
            medium if medium == Medium::Prose || comments.hold(at) => (Weight::Prose, "comment"),
            _ if is_record(file) => (Weight::Far, "names it"),
            _ if word.contains(['.', ':']) => (Weight::Use, "names it"),
            _ => (Weight::Near, "names it"),
        };
        Doubt { weight, file, at, note }
    };
    open.into_iter().filter(|&at| !is_code(at)).map(doubt).collect()
}
