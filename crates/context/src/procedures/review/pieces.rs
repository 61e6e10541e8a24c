//! Cuts a file's diff along its definitions, so that each can be shown whole.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use sextant_facts::{Facts, Kind, Span, SymbolId};
use sextant_index::comparison::Hunk;

use crate::draft::DiffLine;
use crate::source::{documented_start, lines_of};

/// The lines on each side of a change, where its whole definition is not shown.
const CONTEXT: u32 = 3;

/// One version of a file.
#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    pub(super) text: &'a str,
    pub(super) facts: &'a Facts,
}

/// What happened to a piece, from most to least likely to break something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fate {
    NewSignature,
    Edited,
    Deleted,
    Added,
    /// Only its white space differs.
    Respaced,
}

/// A part of a diff that is shown under one heading.
pub(super) struct Piece {
    pub(super) fate: Fate,
    /// "function total"; empty for what lies outside the definitions.
    pub(super) title: String,
    /// The definition, if it still exists.
    pub(super) symbol: Option<SymbolId>,
    /// Where it is now; none if it is gone.
    pub(super) line: Option<u32>,
    pub(super) whole: Vec<DiffLine>,
    /// The least of `whole` that makes sense.
    pub(super) brief: Vec<DiffLine>,
}

/// A definition that holds no function, other than local ones.
struct Unit<'a> {
    id: SymbolId,
    name: String,
    title: String,
    signature: &'a str,
    line: u32,
    lines: RangeInclusive<u32>,
}

/// In order, and without overlap.
fn units<'a>(Side { text, facts }: Side<'a>) -> Vec<Unit<'a>> {
    let outline = facts.outline().into_iter().map(|(id, _)| id).collect_vec();
    let functions = outline.iter().filter(|&&id| facts[id].kind.is_callable());
    let holders: FxHashSet<_> = functions.flat_map(|&id| facts.ancestors(id)).collect();
    let mut units: Vec<Unit<'a>> = Vec::new();
    for id in outline {
        let (symbol, name) = (&facts[id], facts.qualified_name(id));
        let end = units.last().map_or(0, |last| *last.lines.end());
        let lines = lines_of(facts, symbol.span);
        let is_holder = holders.contains(&id) && !symbol.kind.is_callable();
        if !is_holder && symbol.kind != Kind::Impl && *lines.start() > end {
            let start = facts.lines.line_of(documented_start(facts, text, id)).max(end + 1);
            units.push(Unit {
                id,
                title: format!("{} {}", symbol.kind.label(), name.trim_start_matches('.')),
                name,
                signature: Span::new(symbol.span.start, symbol.header_end).of(text),
                line: facts.lines.line_of(symbol.at),
                lines: start..=*lines.end(),
            });
        }
    }
    units
}

fn unit_at(units: &[Unit<'_>], line: u32) -> Option<usize> {
    let next = units.partition_point(|unit| *unit.lines.end() < line);
    units.get(next).filter(|unit| unit.lines.contains(&line)).map(|_| next)
}

/// The changed lines of one piece.
#[derive(Default)]
struct Edits {
    written: Vec<u32>,
    /// Each with the present line before which it stood.
    removed: Vec<(u32, u32)>,
}

/// A file that is all new, or all gone. Its brief form is its outline.
pub(super) fn of_whole_file(side: Side<'_>, fate: Fate) -> Piece {
    let line = if fate == Fate::Added { DiffLine::Written } else { DiffLine::Removed };
    let all = (1..=side.facts.lines.count()).map(line).collect_vec();
    let outline = units(side).iter().map(|unit| line(unit.line)).collect_vec();
    let brief = if outline.is_empty() { all.clone() } else { outline };
    Piece {
        fate,
        title: String::new(),
        symbol: None,
        line: (fate == Fate::Added).then_some(1),
        whole: if fate == Fate::Added { all } else { brief.clone() },
        brief,
    }
}

/// The pieces of a file that was edited.
pub(super) fn of_edit(old: Side<'_>, new: Side<'_>, hunks: &[Hunk]) -> Vec<Piece> {
    let (old_units, new_units) = (units(old), units(new));
    let names: FxHashSet<_> = new_units.iter().map(|unit| &unit.name).collect();
    let removed: FxHashSet<_> = hunks.iter().flat_map(|it| numbers(&it.before)).collect();
    // One that keeps most of its lines under another name was renamed.
    let is_deleted = |unit: &Unit<'_>| {
        let lost = unit.lines.clone().filter(|line| removed.contains(line)).count();
        !names.contains(&unit.name) && lost * 2 > unit.lines.clone().count()
    };
    let deleted = old_units.iter().map(is_deleted).collect_vec();

    let mut edits: BTreeMap<Option<usize>, Edits> = BTreeMap::new();
    for Hunk { before, after } in hunks {
        numbers(after)
            .for_each(|it| edits.entry(unit_at(&new_units, it)).or_default().written.push(it));
        let place = after.start + 1;
        let first = new_units.partition_point(|unit| *unit.lines.end() < after.start);
        let near = (first..new_units.len())
            .take_while(|&it| *new_units[it].lines.start() <= after.end + 1);
        let near: FxHashMap<_, _> = near.map(|it| (&new_units[it].name, it)).collect();
        let around = unit_at(&new_units, place)
            .filter(|&it| !after.is_empty() || *new_units[it].lines.start() < place);
        for line in numbers(before) {
            let former = unit_at(&old_units, line);
            if former.is_none_or(|it| !deleted[it]) {
                let holder =
                    former.and_then(|it| near.get(&old_units[it].name).copied()).or(around);
                let place = holder.map_or(place, |it| place.max(*new_units[it].lines.start()));
                edits.entry(holder).or_default().removed.push((place, line));
            }
        }
    }

    let earlier = old_units.iter().into_group_map_by(|unit| &unit.name);
    let edited =
        edits.into_iter().filter_map(|(unit, edits)| match unit.map(|it| &new_units[it]) {
            Some(unit) => {
                let namesakes = earlier.get(&unit.name).map_or(&[][..], Vec::as_slice);
                Some(edits.of_unit(unit, namesakes, old, new))
            }
            None => edits.loose(&new_units, old, new),
        });
    let gone = old_units.iter().zip(deleted).filter(|&(_, is_deleted)| is_deleted);
    let gone = gone.map(|(unit, _)| Piece {
        fate: Fate::Deleted,
        title: unit.title.clone(),
        symbol: None,
        line: None,
        whole: unit.lines.clone().map(DiffLine::Removed).collect(),
        brief: vec![DiffLine::Removed(unit.line)],
    });
    edited.chain(gone).collect()
}

/// Lines as people count them.
fn numbers(lines: &std::ops::Range<u32>) -> RangeInclusive<u32> {
    lines.start + 1..=lines.end
}

impl Edits {
    fn of_unit(
        self,
        unit: &Unit<'_>,
        namesakes: &[&Unit<'_>],
        old: Side<'_>,
        new: Side<'_>,
    ) -> Piece {
        let keeps_signature = |it: &&Unit<'_>| unspaced(it.signature).eq(unspaced(unit.signature));
        let fate = if namesakes.is_empty() && self.written.len() * 2 > unit.lines.clone().count() {
            Fate::Added
        } else if self.is_respaced(old, new) {
            Fate::Respaced
        } else if new.facts[unit.id].kind.is_callable() && !namesakes.iter().any(keeps_signature) {
            Fate::NewSignature
        } else {
            Fate::Edited
        };
        let near = self.surroundings().filter(|line| unit.lines.contains(line));
        Piece {
            fate,
            title: unit.title.clone(),
            symbol: Some(unit.id),
            line: Some(unit.line),
            whole: self.among(unit.lines.clone()),
            brief: self.among(near.chain([unit.line])),
        }
    }

    /// What lies between the definitions: imports, a class's heading, a whole document.
    fn loose(mut self, units: &[Unit<'_>], old: Side<'_>, new: Side<'_>) -> Option<Piece> {
        // The gaps between definitions come and go with them.
        if !units.is_empty() {
            self.written.retain(|&line| !new.line(line).trim().is_empty());
            self.removed.retain(|&(_, line)| !old.line(line).trim().is_empty());
        }
        let first = self.written.iter().chain(self.removed.iter().map(|(place, _)| place)).min();
        let line = *first?.min(&new.facts.lines.count().max(1));
        let near = self.surroundings().filter(|&line| new.facts.lines.span(line).is_some());
        let whole = self.among(near.filter(|&line| unit_at(units, line).is_none()));
        Some(Piece {
            fate: if self.is_respaced(old, new) { Fate::Respaced } else { Fate::Edited },
            title: String::new(),
            symbol: None,
            line: Some(line),
            brief: self.among(self.written.iter().copied()),
            whole,
        })
    }

    fn is_respaced(&self, old: Side<'_>, new: Side<'_>) -> bool {
        let removed = self.removed.iter().flat_map(|&(_, line)| unspaced(old.line(line)));
        removed.eq(self.written.iter().flat_map(|&line| unspaced(new.line(line))))
    }

    fn surroundings(&self) -> impl Iterator<Item = u32> {
        let written = self.written.iter().map(|&line| (line, line + 1));
        let changed = written.chain(self.removed.iter().map(|&(place, _)| (place, place)).dedup());
        changed.flat_map(|(start, end)| start.saturating_sub(CONTEXT)..end + CONTEXT)
    }

    /// These present lines in order, with the removed ones where they stood.
    fn among(&self, lines: impl Iterator<Item = u32>) -> Vec<DiffLine> {
        let present = lines.sorted_unstable().dedup().map(|line| {
            let is_written = self.written.binary_search(&line).is_ok();
            (line, if is_written { DiffLine::Written(line) } else { DiffLine::Kept(line) })
        });
        let removed = self.removed.iter().map(|&(place, line)| (place, DiffLine::Removed(line)));
        removed.merge_by(present, |a, b| a.0 <= b.0).map(|(_, line)| line).collect()
    }
}

impl<'a> Side<'a> {
    fn line(&self, line: u32) -> &'a str {
        self.facts.lines.text(line, self.text)
    }
}

fn unspaced(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|c| !c.is_whitespace())
}
