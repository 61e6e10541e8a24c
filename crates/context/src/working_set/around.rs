//! What the central code leans on in other files, and where else it is used.

use std::ops::RangeInclusive;

use itertools::Itertools;
use rayon::prelude::*;
use sextant_facts::{Kind, Role};
use sextant_index::File;
use sextant_resolve::{Definition, Resolution, Resolver};
use sextant_syntax::terms;

use super::choice::Offer;
use crate::draft::{Draft, Excerpt, Row};
use crate::occurrences::exact_among;
use crate::paths::Part;
use crate::procedures::{Job, definition, uses};

/// A file that is worth less than this is too uncertain to build on.
const MIN_WORTH: f32 = 0.25;
/// So is a piece that is less likely than this.
const MIN_CHANCE: f32 = 0.2;
const MAX_FILES: usize = 2;
const MAX_PIECES: usize = 2;
const MAX_REFERENCES: usize = 300;
const MAX_QUOTED: usize = 4;
const MAX_QUOTED_BYTES: usize = 800;
/// A definition that bears less on the task is listed by its signature.
const MIN_BEARING: f32 = 1.2;
const MAX_LISTED: usize = 6;
const MAX_CHANGED: usize = 3;

/// `scale` is 1 for a task.
pub(super) fn write<'s>(
    job: &Job<'_, 's>,
    draft: &mut Draft<'s>,
    offers: &[Offer<'s>],
    scale: f32,
) {
    let central = offers.iter().filter(|offer| offer.worth.chance() >= MIN_WORTH).take(MAX_FILES);
    let pieces = central.flat_map(|offer| {
        offer.best_pieces().take(MAX_PIECES).filter_map(|piece| {
            let own = job.resolver.definition(offer.file, piece.symbol?);
            (piece.chance >= MIN_CHANCE && draft.holds(own.file, own.line()))
                .then(|| (own, piece.lines.clone()))
        })
    });
    let pieces = pieces.collect_vec();
    let named = job.anchors.subjects.iter().map(|subject| subject.best());
    let named =
        named.filter(|it| job.prompt.is_short && draft.holds(it.file, it.line())).collect_vec();
    let guessed = pieces
        .iter()
        .map(|(own, _)| *own)
        .filter(|it| !it.kind().is_type() && it.kind() != Kind::Impl);
    let changed = named.into_iter().chain(guessed.take(2)).unique().take(MAX_CHANGED).collect_vec();
    let resolver = job.resolver;
    let (uses, used): (Vec<_>, Vec<_>) = rayon::join(
        || changed.par_iter().map(|&it| uses_of(resolver, it)).collect(),
        || {
            pieces
                .par_iter()
                .flat_map_iter(|(own, lines)| used_in(resolver, own.file, lines))
                .collect()
        },
    );
    for (changed, rows) in changed.into_iter().zip(uses) {
        other_uses(draft, changed, rows, (900.0 * scale.sqrt()) as usize);
    }
    let is_wanted = |it: &Definition<'s>| {
        it.symbol().is_definition()
            && !matches!(it.kind(), Kind::Field | Kind::Variant | Kind::Module)
            && !draft.holds(it.file, it.line())
    };
    let used = used.into_iter().unique().filter(is_wanted).map(|it| (it, bearing(job, it)));
    let used = used.sorted_by(|a, b| b.1.total_cmp(&a.1)).collect_vec();
    let (mut left, mut rows) = ((MAX_QUOTED as f32 * scale).ceil() as usize, Vec::new());
    for (one, bearing) in used.into_iter().take(left + (MAX_LISTED as f32 * scale) as usize) {
        let size =
            Excerpt::definition(job.snapshot, one.file, one.id).size(job.snapshot.facts(one.file));
        if left > 0
            && bearing >= MIN_BEARING
            && size <= MAX_QUOTED_BYTES
            && size + 1500 <= draft.room(usize::MAX)
        {
            definition::quote(job, draft, one, MAX_QUOTED_BYTES + 300);
            left -= 1;
        } else {
            rows.push(definition::row(one));
        }
    }
    draft.rows(
        "Other definitions that this code uses",
        &rows,
        "",
        draft.room(900).min(draft.room(usize::MAX) / 2),
    );
}

/// How likely a definition is to bear on the task. What all the project uses is only plumbing.
fn bearing(job: &Job<'_, '_>, definition: Definition<'_>) -> f32 {
    let words =
        terms::words_of(definition.name()).into_iter().map(|term| job.ranking().worth(term));
    let need = job
        .needs()
        .iter()
        .find(|need| need.file == definition.file)
        .map_or(0.0, |need| need.chance);
    let users = job.snapshot.files_using(definition.name()).len().max(1);
    words.sum::<f32>() / 4.0 + 2.0 * need + 1.0 / (users as f32).sqrt()
}

/// The definitions that some lines refer to.
fn used_in<'s>(
    resolver: &Resolver<'s>,
    file: &'s File,
    lines: &RangeInclusive<u32>,
) -> Vec<Definition<'s>> {
    let facts = resolver.snapshot.facts(file);
    let inside = facts.references().filter(|(_, used)| {
        !matches!(used.role, Role::Import | Role::Qualifier | Role::Decorator)
            && lines.contains(&facts.lines.line_of(used.at))
    });
    let found =
        inside.take(MAX_REFERENCES).filter_map(|(id, _)| match resolver.reference(file, id) {
            Resolution::Found(found) => Some(found),
            _ => None,
        });
    found.collect()
}

/// A name of several words is also looked for in any text, as a template or a setting may hold it.
fn uses_of<'s>(resolver: &Resolver<'s>, changed: Definition<'s>) -> Vec<Row<'s>> {
    let (snapshot, name) = (resolver.snapshot, changed.name());
    if uses::is_run_by_others(changed) || snapshot.files_using(name).len() > uses::MAX_FILES_UNASKED
    {
        return Vec::new();
    }
    let found =
        resolver.uses_reaching(&[changed]).into_iter().filter(|used| used.role() != Role::Import);
    let mut rows = found.map(|used| uses::row(&used)).collect_vec();
    if terms::parts(name).nth(1).is_some() {
        let (hits, _) = exact_among(snapshot, name, uses::MAX_FILES_UNASKED);
        let unparsed = hits.into_iter().filter(|hit| !hit.file.dialect().is_source());
        rows.extend(
            unparsed.map(|hit| Row::new(hit.file, snapshot.facts(hit.file).lines.line_of(hit.at))),
        );
    }
    rows
}

/// Lists the uses that are not quoted.
fn other_uses<'s>(
    draft: &mut Draft<'s>,
    changed: Definition<'s>,
    mut rows: Vec<Row<'s>>,
    room: usize,
) {
    rows.retain(|row| !draft.holds(row.file, row.line));
    let rows = rows
        .into_iter()
        .unique_by(|row| (row.file, row.line))
        .sorted_by_cached_key(|row| Part::of(row.file));
    let rest = format!("`refs {}`", definition::target(draft, changed));
    let room = draft.room(room).min(draft.room(usize::MAX) / 3);
    draft.rows(
        &format!("Other uses of {}", changed.qualified_name()),
        &rows.collect_vec(),
        &rest,
        room,
    );
}
