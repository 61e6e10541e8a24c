//! The code behind a pasted trace or a compiler's error.

use itertools::Itertools;
use sextant_facts::{Role, Span};
use sextant_resolve::{Definition, Resolution};

use super::{Job, definition, literal};
use crate::anchors::Spot;
use crate::draft::{Draft, Excerpt, Row};

/// The room for each frame that is quoted, innermost first.
const ROOMS: [usize; 4] = [1200, 750, 550, 450];

pub(super) fn write<'s>(job: &Job<'_, 's>, draft: &mut Draft<'s>) {
    let frames =
        job.anchors.frames.iter().unique_by(|frame| (frame.file, frame.line)).collect_vec();
    let (quoted, listed) =
        frames.split_at(frames.len().min(if job.prompt.is_short || frames.len() <= ROOMS.len() {
            ROOMS.len()
        } else {
            2
        }));
    for (frame, room) in quoted.iter().zip(ROOMS) {
        quote(job, draft, frame, room);
    }
    let holder = |frame: &Spot<'s>| frame.holder.map(|id| job.resolver.definition(frame.file, id));
    let outer = listed.iter().map(|frame| {
        let place = holder(frame)
            .map(|holder| format!("{} (line {})", holder.qualified_name(), holder.line()));
        Row::within(frame.file, frame.line, place)
    });
    draft.rows("The other frames in this repository", &outer.collect_vec(), "", 1100);

    // What the failing line calls is often what it disagrees with.
    let is_diagnostic = |frame: &Spot<'_>| {
        job.prompt
            .places
            .iter()
            .any(|place| place.line == Some(frame.line) && place.function.is_none())
    };
    let failing = quoted
        .iter()
        .enumerate()
        .filter(|&(depth, frame)| depth == 0 && frames.len() == 1 || is_diagnostic(frame));
    let called = failing.flat_map(|(_, frame)| used_at(job, frame));
    let named = job.anchors.subjects.iter().map(|subject| subject.best());
    let named = named.filter(|one| is_remarked_on(&job.prompt.text, one.name()));
    let is_new = |found: &Definition<'s>| !frames.iter().any(|frame| holder(frame) == Some(*found));
    for found in called.chain(named).unique().filter(is_new).take(3).collect_vec() {
        definition::quote(job, draft, found, 700);
    }
    if quoted.len() < 2 {
        literal::write_message(job, draft);
    }
}

/// Whether `name` is written anywhere but in the source line under a frame, or as a thread's name.
fn is_remarked_on(text: &str, name: &str) -> bool {
    let is_frame = |line: &str| line.trim_start().starts_with("File \"");
    std::iter::once("").chain(text.lines()).tuple_windows().any(|(above, line)| {
        let is_source = is_frame(above) && line.starts_with(' ');
        line.contains(name) && !(is_source || is_frame(line) || line.starts_with("thread '"))
    })
}

/// The lines around a spot, under the signature of what holds it.
pub(super) fn quote<'s>(job: &Job<'_, 's>, draft: &mut Draft<'s>, spot: &Spot<'s>, room: usize) {
    let facts = job.snapshot.facts(spot.file);
    match spot.holder {
        Some(holder) if spot.has_drifted => {
            let title =
                format!("{} (it has moved since the trace was made)", facts.qualified_name(holder));
            draft.code(&title, &Excerpt::definition(job.snapshot, spot.file, holder), room);
        }
        holder => {
            let title = holder
                .map(|holder| format!("in {}", facts.qualified_name(holder)))
                .unwrap_or_default();
            draft.code(&title, &Excerpt::around(facts, spot.file, spot.line, holder), room);
        }
    }
}

/// The functions and types that a line uses, those at its column first.
fn used_at<'s>(job: &Job<'_, 's>, spot: &Spot<'s>) -> Vec<Definition<'s>> {
    let (facts, text) =
        (job.snapshot.facts(spot.file), job.snapshot.text(spot.file).unwrap_or_default());
    let Some(line) = facts.lines.span(spot.line).filter(|_| !spot.has_drifted) else {
        return Vec::new();
    };
    let at = spot
        .column
        .and_then(|column| facts.lines.offset_of(spot.line, column, text))
        .unwrap_or(line.start);
    // An argument on a line of its own belongs to a call that opened above.
    let mut depth = 0;
    let above = Span::new(at.saturating_sub(600), at);
    let opening = text
        .as_bytes()
        .get(above.start as usize..above.end as usize)
        .unwrap_or_default()
        .iter()
        .rposition(|&byte| {
            depth += i32::from(byte == b')') - i32::from(byte == b'(');
            depth < 0
        });
    let opening = opening.map(|offset| above.start + offset as u32);
    let opens =
        |used: &sextant_facts::Reference| Some(used.at + facts[used.name].len() as u32) == opening;
    let references = facts.references().filter(|(_, used)| line.contains(used.at) || opens(used));
    let nearest = references.sorted_by_key(|(_, used)| {
        (used.role != Role::Call, !(opens(used) || used.at >= at), used.at.abs_diff(at))
    });
    let found = nearest.filter_map(|(id, _)| match job.resolver.reference(spot.file, id) {
        Resolution::Found(found) if found.kind().is_callable() || found.kind().is_type() => {
            Some(found)
        }
        _ => None,
    });
    found.unique().take(2).collect()
}
