//! Chooses the lines to quote. Each piece must pay for its bytes with its chance of being needed,
//! and the price of a byte rises until all that is chosen fits.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use itertools::Itertools;
use sextant_facts::{Facts, Kind, Span};
use sextant_index::File;
use sextant_secrets::is_secret_file;

use super::pieces::{Feature, Piece};
use super::worth::Worth;
use crate::draft::{Draft, quoted_size};
use crate::source::lines_of;

/// What having all of a file adds to the chances of its pieces: it spares a read, which most of a
/// file does not.
const WHOLENESS: f32 = 0.5;
/// The same, for a file that the prompt asks for.
const ASKED_FOR: f32 = 100.0;
/// This many bytes of such a file are worth one piece that is certain to be needed.
const ASKED_FOR_BYTES: f32 = 12_000.0;
/// A file that is worth this much is likely to be edited, which takes its imports.
const IMPORTS_FROM: f32 = 0.25;
const MAX_IMPORT_BYTES: usize = 1500;
/// A model reads through a gap this short more easily than around it.
const MAX_GAP_BYTES: usize = 200;
/// What a heading and the mark of a gap take, beside the path.
const HEADING_BYTES: usize = 60;
const GAP_BYTES: usize = 70;
const PRICE_STEP: f32 = 1.06;
/// At this many steps a byte costs more than any piece is worth.
const MAX_STEPS: usize = 400;

/// A file that competes for room.
pub(super) struct Offer<'s> {
    pub(super) file: &'s File,
    facts: &'s Facts,
    pub(super) worth: Worth,
    pub(super) pieces: Vec<Piece>,
    /// For each line from 0, the bytes that it takes to quote what the model lacks up to there.
    sizes: Vec<usize>,
}

impl<'s> Offer<'s> {
    pub(super) fn new(
        draft: &Draft<'s>,
        file: &'s File,
        facts: &'s Facts,
        worth: Worth,
        pieces: Vec<Piece>,
    ) -> Self {
        let mut sizes = vec![0];
        for line in 1..=facts.lines.count() {
            sizes.push(
                sizes[sizes.len() - 1]
                    + if draft.holds(file, line) { 0 } else { quoted_size(facts, line) },
            );
        }
        Self { file, facts, worth, pieces, sizes }
    }

    fn size(&self, lines: &RangeInclusive<u32>) -> usize {
        let up_to = |line: u32| self.sizes[(line as usize).min(self.sizes.len() - 1)];
        up_to(*lines.end()).saturating_sub(up_to(lines.start().saturating_sub(1)))
    }

    fn value(&self, piece: &Piece) -> f32 {
        if let Worth::Likely(worth) = self.worth {
            return worth * piece.chance;
        }
        // Of a file that is asked for, any piece is worth its room, and the earlier the more.
        let earliness = 1.5 - *piece.lines.start() as f32 / self.sizes.len() as f32;
        piece.chance + earliness * (self.size(&piece.lines) + GAP_BYTES) as f32 / ASKED_FOR_BYTES
    }

    /// The runs of lines that gain most at `price` a byte, in order.
    fn runs_at(&self, price: f32, room: usize) -> Vec<RangeInclusive<u32>> {
        let gain = |piece: &Piece| {
            self.value(piece) - price * (self.size(&piece.lines) + GAP_BYTES) as f32
        };
        let lacking = self.pieces.iter().filter(|piece| self.size(&piece.lines) > 0);
        let chosen = lacking.clone().filter(|piece| gain(piece) > 0.0).collect_vec();
        let all = 1..=self.facts.lines.count();
        let heading = self.file.path().len() + HEADING_BYTES;
        let bonus = match self.worth {
            Worth::Likely(worth) => worth * WHOLENESS,
            Worth::AskedFor => ASKED_FOR,
        };
        let of_whole = lacking.map(|piece| self.value(piece)).sum::<f32>() + bonus
            - price * self.size(&all) as f32;
        // Imports are often edited, but are of no use without the code that needs them.
        let has_code = chosen.iter().any(|piece| piece.features[Feature::Imports] == 0.0);
        let of_chosen: f32 = chosen.iter().filter(|_| has_code).map(|piece| gain(piece)).sum();
        let is_whole = of_whole >= of_chosen && self.size(&all) + heading <= room;
        if is_secret_file(self.file.path())
            || price * heading as f32 > if is_whole { of_whole } else { of_chosen }
        {
            return Vec::new();
        } else if is_whole {
            return vec![all];
        }
        let holders = chosen
            .iter()
            .filter_map(|piece| piece.symbol)
            .flat_map(|id| self.facts.ancestors(id).chain([id]));
        let headers = holders.map(|id| {
            let lines =
                lines_of(self.facts, Span::new(self.facts[id].at, self.facts[id].header_end));
            *lines.start()..=(*lines.end()).min(lines.start() + 8)
        });
        let imports = self.imports().filter(|_| self.worth.chance() >= IMPORTS_FROM);
        let runs = chosen.iter().map(|piece| piece.lines.clone()).chain(headers).chain(imports);
        let merged = runs.sorted_by_key(|run| *run.start()).coalesce(|a, b| {
            let is_near = self.size(&(a.end() + 1..=b.start().saturating_sub(1))) <= MAX_GAP_BYTES;
            if is_near { Ok(*a.start()..=*a.end().max(b.end())) } else { Err((a, b)) }
        });
        merged.collect()
    }

    /// The lines of the imports that open the file, unless they are very many.
    fn imports(&self) -> Option<RangeInclusive<u32>> {
        let facts = self.facts;
        let defined = facts.symbols.iter().filter(|it| it.kind.is_callable() || it.kind.is_type());
        let start = defined.map(|it| it.span.start).min().unwrap_or(u32::MAX);
        let bindings = facts.symbols.iter().filter(|it| it.kind == Kind::Import).map(|it| it.span);
        let spans = facts
            .imports
            .iter()
            .map(|import| import.span)
            .chain(bindings)
            .filter(|span| span.start < start);
        let (first, last) = spans.flat_map(|span| lines_of(facts, span)).minmax().into_option()?;
        Some(first..=last).filter(|lines| self.size(lines) <= MAX_IMPORT_BYTES)
    }

    fn cost(&self, runs: &[RangeInclusive<u32>]) -> usize {
        let lines = runs.iter().map(|run| self.size(run) + GAP_BYTES).reduce(|a, b| a + b);
        lines.map_or(0, |bytes| bytes + self.file.path().len() + HEADING_BYTES)
    }

    pub(super) fn whole_cost(&self) -> usize {
        self.cost(&[1..=self.facts.lines.count()])
    }

    /// The likeliest pieces first.
    pub(super) fn best_pieces(&self) -> impl Iterator<Item = &Piece> {
        self.pieces.iter().sorted_by(|a, b| b.chance.total_cmp(&a.chance))
    }
}

/// For each offer, the lines that the model lacks and gets. A piece that is certain to be needed may
/// take `room` bytes, and all of them together `total`.
pub(super) fn choose(offers: &[Offer<'_>], room: usize, total: usize) -> Vec<BTreeSet<u32>> {
    let runs_at = |step: usize| {
        let price = PRICE_STEP.powi(step as i32) / room as f32;
        offers.iter().map(move |offer| (offer, offer.runs_at(price, total)))
    };
    let steps = (0..MAX_STEPS).collect_vec();
    let step = steps.partition_point(|&step| {
        runs_at(step).map(|(offer, runs)| offer.cost(&runs)).sum::<usize>() > total
    });
    // A whole file that drops out at that price leaves room, which the likeliest files may use.
    let mut chosen = runs_at(step).collect_vec();
    let mut left = total.saturating_sub(chosen.iter().map(|(offer, runs)| offer.cost(runs)).sum());
    for (offer, runs) in chosen.iter_mut().filter(|_| step > 0) {
        let room_for_it = left + offer.cost(runs);
        let prices = (0..step).step_by(3).map(|step| PRICE_STEP.powi(step as i32) / room as f32);
        if let Some(more) = prices
            .map(|price| offer.runs_at(price, room_for_it))
            .find(|more| offer.cost(more) <= room_for_it)
        {
            (left, *runs) = (room_for_it - offer.cost(&more), more);
        }
    }
    let lines = chosen.into_iter().map(|(offer, runs)| {
        runs.into_iter().flatten().filter(|&line| offer.size(&(line..=line)) > 0).collect()
    });
    lines.collect()
}
