//! `apply_edits`: search and replace, or a whole rewrite. All or nothing.

mod nearest;
mod replace;

use imara_diff::{Algorithm, BasicLineDiffPrinter, Diff, InternedInput, UnifiedDiffConfig};
use itertools::Itertools;
use serde_json::json;
use sextant_edit::{EditPlan, charset};
use sextant_syntax::Utf16;

use self::replace::{Edit, Replaced};
use super::file_actions::COPY;
use crate::args::Args;
use crate::embedded::{Context, Output};
use crate::failure::{Result, fail};
use crate::guard::whole;
use crate::markdown::Page;
use crate::roots::Place;
use crate::{contents, gates};

enum Wanted {
    Rewrite(String),
    Edits(Vec<Edit>),
}

fn edit(args: Args<'_>) -> Result<Edit> {
    let search = args.required("search")?;
    if search.trim().is_empty() {
        fail!("`search` is blank; give text that is in the file, or use `rewrite`");
    }
    let Some(replace) = args.any_text(&["replace", "with", "content"])? else {
        fail!("`replace` is missing; an empty one removes the match");
    };
    Ok(Edit { search, replace, all: args.is_on("all")? || args.is_on("replace_all")? })
}

fn wanted(args: Args<'_>) -> Result<Wanted> {
    match [args.has("search"), args.has("edits"), args.has("rewrite")] {
        [true, false, false] => Ok(Wanted::Edits(vec![edit(args)?])),
        [false, true, false] => match args.objects("edits")?.as_slice() {
            [] => fail!("`edits` is empty"),
            edits => edits.iter().copied().map(edit).try_collect().map(Wanted::Edits),
        },
        [false, false, true] => args.required("rewrite").map(Wanted::Rewrite),
        _ => fail!("give exactly one of `search` with `replace`, `edits`, or `rewrite`"),
    }
}

pub(super) fn run(cx: &mut Context<'_>, args: Args<'_>) -> Result<Output> {
    let wanted = wanted(args)?;
    let is_verbose = args.is_on("verbose")?;
    let creates = args.keyword("on_missing", &["error", "create"])? == "create";
    let place = cx.roots.writable(&args.required("path")?)?;
    // Asked first, while the lines that the diff will remove are still there to be judged.
    let may_show = (is_verbose && place.exists()).then(|| cx.guard.admit(&place, &whole()));
    let withheld = may_show.and_then(Result::err);
    let mut claim = cx.claim(&[&place])?;
    let before = contents::bytes_if_present(&place)?;
    let is_rewrite = matches!(wanted, Wanted::Rewrite(_));
    let requested = if let Wanted::Edits(edits) = &wanted { edits.len() } else { 1 };
    let after = match (wanted, &before) {
        (Wanted::Rewrite(text), _) if creates || before.is_some() => {
            charset::whole(&place, before.as_deref(), text)?
        }
        (Wanted::Edits(edits), Some(before)) => {
            match replace::apply(cx.guard, &place, before, &edits)? {
                Replaced::All(after) => after,
                Replaced::NoneFound(why) => return no_op(cx, &place, requested, &why),
            }
        }
        _ => fail!("`{place}` does not exist; `file create` makes a file"),
    };
    if before.as_ref() == Some(&after) {
        return no_op(cx, &place, requested, "the result is the same as the original.");
    }
    let write = if is_rewrite { EditPlan::overwrite } else { EditPlan::write };
    let copy = claim.apply(&write(EditPlan::new(), &place, before.as_deref(), &after))?.pop();
    drop(claim);

    let [before, after] = [before.as_deref().unwrap_or_default(), &after].map(|bytes| {
        Utf16::of(bytes)
            .map_or_else(|| String::from_utf8_lossy(bytes), |it| it.decode(bytes).into())
    });
    let input = InternedInput::new(&*before, &*after);
    let mut diff = Diff::compute(Algorithm::Histogram, &input);
    diff.postprocess_lines(&input);
    let changed: usize = diff.hunks().map(|hunk| hunk.before.len().max(hunk.after.len())).sum();
    let mut page = report(&place, requested, requested);
    page.field("Lines changed", changed);
    if let Some(copy) = &copy {
        page.path(COPY, copy.display());
    }
    if let Some(why) = &withheld {
        page.field("No diff", why);
    }
    let patch = (is_verbose && withheld.is_none()).then(|| {
        let printer = BasicLineDiffPrinter(&input.interner);
        let hunks = diff.unified_diff(&printer, UnifiedDiffConfig::default(), &input).to_string();
        format!("--- a/{place}\n+++ b/{place}\n{}", hunks.replace("\r\n", "\n"))
    });
    if let Some(patch) = &patch {
        page.line("").code("diff", patch);
    }
    Ok(cx.output(page.finish(), || {
        json!({ "path": place.name, "applied": requested, "lines_changed": changed, "diff": patch })
    }))
}

fn report(place: &Place, requested: usize, applied: usize) -> Page {
    let mut page = Page::new("Apply Edits");
    page.path("Path", place).field("Requested", requested).field("Applied", applied);
    page
}

fn no_op(cx: &mut Context<'_>, place: &Place, requested: usize, why: &str) -> Result<Output> {
    cx.outcome.edit_noop = true;
    let verdict = gates::noop_verdict(cx.options.request, cx.options.caller);
    if cx.options.request.fail_on_noop_edits {
        fail!("{why}\n\n{verdict}");
    }
    let mut page = report(place, requested, 0);
    page.field("Lines changed", 0).line(format_args!("\n{verdict} The cause: {why}"));
    Ok(cx.output(page.finish(), || json!({ "path": place.name, "applied": 0, "message": why })))
}
