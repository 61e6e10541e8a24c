//! `file_search`: the paths and lines that match.

mod pattern;
mod scan;
mod scope;
mod sieve;

use itertools::Itertools;
use rayon::prelude::*;
use serde_json::json;
use sextant_syntax::printable;

use self::pattern::Pattern;
use self::scan::{Row, Scanner};
use self::scope::{Candidate, Scope};
pub(crate) use self::sieve::Sieves;
use crate::args::Args;
use crate::embedded::{Context, Output};
use crate::failure::Result;
use crate::markdown::{Page, counted};
use crate::protocol::Caller;

const MAX_CONTEXT_LINES: u32 = 200;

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
    let counts = if mode == "path" { Vec::new() } else { count_lines(cx, &pattern, &candidates)? };
    let lines: usize = counts.iter().map(|&(_, count)| count).sum();

    // Paths get half of the results at most, unless lines leave them more.
    let shown_paths = &paths[..paths.len().min(max.saturating_sub(lines).max(max.div_ceil(2)))];
    let mut room = max - shown_paths.len();
    let mut scanner = Scanner::new(&pattern, Some(context));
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
        page.field("Matches", format_args!("{} in {files}", counted(lines, "line")));
    }
    if mode == "path" || !paths.is_empty() {
        page.field("Matching paths", paths.len());
    }
    let left_out = paths.len() + lines - (max - room);
    if max > 0 && left_out > 0 {
        page.field("Left out", format_args!("{left_out}; narrow the search, or raise --max"));
    }
    for place in scope.ignored_folders() {
        page.field("Not searched", format_args!("`{place}` is ignored; name its files outright"));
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
            "total_paths": paths.len(),
            "paths": shown_paths,
            "files": files.collect_vec(),
        })
    }))
}

/// The files that match, in order of name, each with its number of matching lines.
fn count_lines<'c>(
    cx: &Context<'_>,
    pattern: &Pattern,
    candidates: &'c [Candidate<'c>],
) -> Result<Vec<(&'c Candidate<'c>, usize)>> {
    let manner = cx.manner;
    let mut sieves = cx.site.sieves.lock(candidates);
    // A process that runs one line would never use the sieves it made.
    let makes_sieves = manner.caller != Caller::CommandLine && sieves.has_room();
    let likely = candidates.iter().filter(|it| it.may_be_text()).filter_map(|candidate| {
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
                manner.check_deadline()?;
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
