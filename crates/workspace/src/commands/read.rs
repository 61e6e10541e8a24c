//! `read_file`: lines of a file.

use serde_json::json;
use sextant_syntax::counted;

use crate::args::Args;
use crate::contents::LineReader;
use crate::embedded::{Context, Output};
use crate::failure::{Result, fail};
use crate::markdown::{Page, language_of};
use crate::protocol::DeliveredRead;

/// The heading, two fields, a blank line and the fence.
const LINES_BEFORE_BODY: u32 = 5;

pub(super) fn run(cx: &mut Context<'_>, args: Args<'_>) -> Result<Output> {
    let place = cx.roots.existing(&args.required("path")?)?;
    let limit = args.count("limit")?;
    cx.guard.check(&place)?;
    let mut reader = LineReader::open(&place)?;
    let total = reader.total;
    let first = match (args.integer("start_line")?.unwrap_or(1), limit) {
        (0, _) => fail!("lines count from 1; a negative `start_line` counts from the end"),
        (..0, Some(_)) => fail!("a negative `start_line` reads to the end, so it takes no `limit`"),
        (from_end @ ..0, None) => (i64::from(total) + 1 + from_end).max(1) as u32,
        (start, _) => u32::try_from(start).unwrap_or(u32::MAX),
    };
    let count = total.saturating_sub(first - 1).min(limit.unwrap_or(u32::MAX));
    let last = first.saturating_add(count) - 1;
    let lines = if count == 0 { 1..=1 } else { first..=last };
    let file = cx.guard.admit(&place, &vec![lines])?;

    let mut page = Page::new("File Read");
    page.path("Path", &place);
    if count == 0 {
        page.field("Lines", format_args!("0–0 of {total}"));
        let size = counted(total as usize, "line");
        page.field("Note", format_args!("no lines to show; the file has {size}"));
        let data = || json!({ "path": place.name, "total_lines": total, "content": "" });
        return Ok(cx.output(page.finish(), data));
    }
    let (text, is_utf8) = reader.lines(&file, first, count)?;
    page.field("Lines", format_args!("{first}–{last} of {total}"));
    page.line("").code(language_of(&place.name), &text);
    if !is_utf8 {
        page.line("\nBytes that are not UTF-8 show as �. Edit around them, and they are kept.");
    }
    cx.outcome.read = Some(DeliveredRead {
        path: place.real.to_string_lossy().into_owned(),
        first_line: first,
        last_line: last,
        total_lines: total,
        body_line: if cx.options.raw_json { 0 } else { LINES_BEFORE_BODY },
        cacheable: is_utf8 && !reader.is_converted,
    });
    Ok(cx.output(page.finish(), || {
        json!({
            "path": place.name,
            "first_line": first,
            "last_line": last,
            "total_lines": total,
            "content": text,
        })
    }))
}
