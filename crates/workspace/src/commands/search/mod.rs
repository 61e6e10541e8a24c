//! `file_search`: the paths and lines that match.

mod pattern;
mod scan;
mod scope;
mod sieve;

use std::ops::RangeInclusive;

use itertools::Itertools;
use rayon::prelude::*;
use serde_json::json;
use sextant_syntax::{counted, printable};

use self::pattern::Pattern;
use self::scan::{Row, Scanner};
use self::scope::{Candidate, Origin, Scope};
pub(crate) use self::sieve::Sieves;
use crate::args::Args;
use crate::embedded::{Context, Output};
use crate::failure::Result;
use crate::guard::Lines;
use crate::markdown::Page;
use crate::protocol::Caller;

const MAX_CONTEXT_LINES: u32 = 200;
/// A count tells of a file's text too, so the files counted are put to Pi's `read`. This many are,
/// unless more results are asked for, or nothing but the count where a hook is known.
const MAX_FILES_ASKED: usize = 100;
const MAX_FILES_ASKED_TO_COUNT: usize = 2000;

/// Files, each with its number of matching lines.
type Counts<'c> = Vec<(&'c Candidate<'c>, usize)>;

pub(super) fn run(cx: &mut Context<'_>, args: Args<'_>) -> Result<Output> {
    let mode = args.keyword("mode", &["auto", "path", "content", "both"])?;
    let text = args.required("pattern")?;
    let pattern = Pattern::new(&text, args.boolean("regex")?, args.is_on("whole_word")?, mode)?;
    let context = args.count("context_lines")?.unwrap_or(0).min(MAX_CONTEXT_LINES) as usize;
    let max = if args.is_on("count_only")? {
        0
    } else {
        args.count("max_results")?.unwrap_or(50) as usize
    };
    let scope = Scope::new(cx, args)?;
    let candidates = scope.candidates();

    let mut paths = Vec::new();
    if mode != "content" {
        paths.extend(
            candidates.iter().map(|it| &*it.name).filter(|name| pattern.matches_path(name)),
        );
        paths.sort_unstable();
    }
    let mut scanner = Scanner::new(&pattern, Some(context));
    let (counts, is_cut) = if mode == "path" {
        (Vec::new(), false)
    } else {
        guarded_counts(cx, &pattern, &candidates, &mut scanner, max)?
    };
    let lines: usize = counts.iter().map(|&(_, count)| count).sum();

    // Paths get half of the results at most, unless lines leave them more.
    let shown_paths = &paths[..paths.len().min(max.saturating_sub(lines).max(max.div_ceil(2)))];
    let mut room = max - shown_paths.len();
    let mut files: Vec<(&str, Vec<Row>)> = Vec::new();
    for &(candidate, count) in &counts {
        if room == 0 {
            break;
        }
        files.push((&candidate.name, scanner.rows(&candidate.real(), room)));
        room -= count.min(room);
    }

    let mut page = Page::new("Search Results");
    if mode != "path" {
        let files = counted(counts.len(), "file");
        let bound = if is_cut { "at least " } else { "" };
        page.field("Matches", format_args!("{bound}{} in {files}", counted(lines, "line")));
    }
    if mode == "path" || !paths.is_empty() {
        page.field("Matching paths", paths.len());
    }
    let left_out = paths.len() + lines - (max - room);
    if max > 0 && left_out > 0 {
        page.field("Left out", format_args!("{left_out}; narrow the search, or raise --max"));
    }
    if !shown_paths.is_empty() {
        page.section("Paths").line(shown_paths.iter().map(|name| printable(name)).format("\n"));
    }
    for (name, rows) in &files {
        page.section(name).line(rows.iter().format("\n"));
    }
    Ok(cx.output(page.finish(), || {
        let files = files.iter().map(|(name, rows)| json!({ "path": name, "lines": rows }));
        json!({
            "total_lines": lines,
            "total_is_exact": !is_cut,
            "total_paths": paths.len(),
            "paths": shown_paths,
            "files": files.collect_vec(),
        })
    }))
}

/// The files that match and may be shown, and whether there are more that were not asked about.
fn guarded_counts<'c>(
    cx: &Context<'_>,
    pattern: &Pattern,
    candidates: &'c [Candidate<'c>],
    scanner: &mut Scanner<'_>,
    max: usize,
) -> Result<(Counts<'c>, bool)> {
    let mut lines_of = |candidate: &Candidate<'_>| -> Lines {
        let rows = scanner.rows(&candidate.real(), max.max(MAX_FILES_ASKED_TO_COUNT));
        let lines = rows.iter().map(|row| u32::try_from(row.line).unwrap_or(u32::MAX));
        let join = |a: RangeInclusive<u32>, b: RangeInclusive<u32>| {
            if *a.end() == b.start() - 1 { Ok(*a.start()..=*b.end()) } else { Err((a, b)) }
        };
        lines.map(|line| line..=line).coalesce(join).pad_using(1, |_| 1..=1).collect()
    };
    let texts = candidates.iter().filter(|it| it.may_be_text());
    let (mut listed, named): (Vec<_>, Vec<_>) =
        texts.partition(|it| !matches!(it.source, Origin::Named(_)));
    for file in &named {
        cx.guard.admit(&file.place(cx.roots), &lines_of(file))?;
    }
    let mut counts = count_lines(cx, pattern, candidates, &named)?;
    if listed.is_empty() {
        return Ok((counts, false));
    }
    cx.guard.screen(&mut listed, |it| it.place(cx.roots))?;
    let mut found = count_lines(cx, pattern, candidates, &listed)?;
    let mut is_cut = false;
    if cx.guard.asks() {
        let places = found.iter().map(|(it, _)| it.place(cx.roots)).collect_vec();
        let is_thorough = max == 0 && cx.guard.has_met_a_hook();
        let enough = if is_thorough { MAX_FILES_ASKED_TO_COUNT } else { max.max(MAX_FILES_ASKED) };
        let sifted = cx.guard.sift(&places, enough, |at| lines_of(found[at].0))?;
        let passed = found.into_iter().zip(sifted.is_counted);
        (found, is_cut) = (
            passed.filter_map(|(it, is_counted)| is_counted.then_some(it)).collect(),
            sifted.is_cut,
        );
    }
    counts.extend(found);
    counts.sort_by_key(|(candidate, _)| &candidate.name);
    Ok((counts, is_cut))
}

/// Those of `texts` that match, in order of name.
fn count_lines<'c>(
    cx: &Context<'_>,
    pattern: &Pattern,
    candidates: &[Candidate<'_>],
    texts: &[&'c Candidate<'c>],
) -> Result<Counts<'c>> {
    let options = cx.options;
    let mut sieves = cx.site.sieves.lock(candidates);
    // A process that runs one line would never use the sieves it made.
    let makes_sieves = options.caller != Caller::CommandLine && sieves.has_room();
    let likely = texts.iter().filter_map(|&candidate| {
        let sieve = sieves.get(candidate);
        let may_match = sieve.is_none_or(|sieve| pattern.needs.are_met_by(sieve));
        may_match.then_some((candidate, makes_sieves && sieve.is_none()))
    });
    let scanned: Vec<_> = likely
        .collect_vec()
        .into_par_iter()
        .map_init(
            || Scanner::new(pattern, None),
            |scanner, (candidate, wants_sieve)| {
                options.check_deadline()?;
                let (count, bytes) = scanner.count(&candidate.real());
                let sieve = bytes.filter(|_| wants_sieve).and_then(|it| sieve::make(candidate, it));
                Ok((candidate, count, sieve))
            },
        )
        .collect::<Result<_>>()?;

    let mut counts = Vec::new();
    for (candidate, count, sieve) in scanned {
        if let Some(sieve) = sieve {
            sieves.insert(candidate, sieve);
        }
        counts.extend((count > 0).then_some((candidate, count)));
    }
    counts.sort_unstable_by_key(|(candidate, _)| &candidate.name);
    Ok(counts)
}
