//! `rename` and `move`: a checked plan from the engine, written all or nothing.

mod reply;

use itertools::Itertools;
use serde_json::json;
use sextant_edit::{EditPlan, Step, spliced};
use sextant_index::Index;
use sextant_refactor::{Plan, Refactoring};
use sextant_syntax::counted;

use self::reply::Reply;
use super::file_actions::{ends_of_move, follow_in_tabs};
use crate::args::Args;
use crate::embedded::{Context, Output};
use crate::failure::{Failure, Result, fail, failure};
use crate::moves;
use crate::protocol::{Refactored, Unsure};
use crate::roots::Place;
use crate::site::indexed_path;

pub(super) fn rename(cx: &mut Context<'_>, args: Args<'_>) -> Result<Output> {
    let (target, name) = (args.required("target")?, args.required("new_name")?);
    cx.guard.check_target(&target)?;
    let refactoring = Refactoring::Rename { target, name, takes_likely: args.is_on("likely")? };
    run(cx, &cx.site.analysis.index(), &refactoring, args.is_on("dry_run")?)
}

pub(super) fn move_path(cx: &mut Context<'_>, args: Args<'_>) -> Result<Output> {
    let (path, mut new_path) = (args.required("path")?, args.required("new_path")?);
    let entry = cx.roots.entry(&path)?;
    // A folder cannot go into itself, so that is a new spelling of its name.
    let is_itself = cx.roots.entry(&new_path).is_ok_and(|it| it.real == entry.real);
    if !is_itself && (new_path.ends_with('/') || cx.roots.resolve(&new_path)?.real.is_dir()) {
        let name = entry.real.file_name().unwrap_or_default();
        new_path = format!("{}/{}", new_path.trim_end_matches('/'), name.display());
    }
    let (from, to) = ends_of_move(cx, &path, &new_path)?;
    let index = cx.site.index(cx.roots, from.root)?;
    if !to.real.starts_with(index.root().path()) {
        fail!("`{to}` is in another project, so no import can lead there; `file move` only moves");
    }
    let (from, to) = (indexed_path(&index, &from), indexed_path(&index, &to));
    run(cx, &index, &Refactoring::Move { from, to }, args.is_on("dry_run")?)
}

/// What a plain move is about to break, and the remedy. None if it is nothing.
pub(super) fn breakage(cx: &Context<'_>, from: &Place, to: &Place) -> Option<String> {
    let index = cx.site.index(cx.roots, from.root).ok()?;
    let paths = [from, to].map(|it| indexed_path(&index, it));
    let [from, to] = [from, to].map(|it| crate::language::quoted(&it.name));
    let plan = match sextant_refactor::plan_unchecked_move(&index, &paths[0], &paths[1]) {
        Ok(plan) if plan.edits.is_empty() => return None,
        Ok(plan) => plan,
        Err(refusal) => return Some(format!("Imports of it may be broken: {}.", refusal.reason)),
    };
    let lines = plan.edits.iter().flat_map(|it| &it.lines).unique_by(|it| (&it.path, it.number));
    let lines = lines.collect_vec();
    let reply = Reply::new(cx, &index, true);
    Some(format!(
        "This left {} of {} with the old path:\n{}\n\
         To mend them, run `file move {to} {from} && move {from} {to}`.",
        counted(lines.len(), "line"),
        counted(plan.edits.len(), "file"),
        reply.by_file(lines.into_iter().map(|it| (&*it.new_path, it.number))).join("\n"),
    ))
}

fn run(
    cx: &mut Context<'_>,
    index: &Index,
    refactoring: &Refactoring,
    is_dry_run: bool,
) -> Result<Output> {
    cx.guard.check_disk()?;
    let disabled = cx.site.analysis.disabled_rules();
    let reply = Reply::new(cx, index, !is_dry_run);
    let plan = match sextant_refactor::plan(index, refactoring, disabled, is_dry_run) {
        Ok(plan) => plan,
        Err(refusal) => return Err(Failure(reply.refused(&refusal)?)),
    };
    let steps = steps(cx, index, &plan)?;
    // Written first, while the hooks can still see the lines that it quotes.
    let mut text = reply.planned(&plan)?;
    if !is_dry_run {
        cx.claim(&steps.targets())?.apply(&steps)?;
        for (from, to) in &plan.moves {
            let [from, to] = [from, to].map(|it| cx.roots.as_it_is(index.root().path().join(it)));
            text.extend(moves::advice(index.root(), &from, &to).map(|it| format!("\n\n{it}")));
        }
        for step in &steps.steps {
            if let Step::Move { from, to } = step {
                follow_in_tabs(cx, from, to);
            }
        }
    }
    let refactored = summary(&plan, is_dry_run);
    let data =
        || json!({ "message": text, "files": refactored.files, "unsure": refactored.unsure });
    let output = cx.output(text.clone(), data);
    cx.outcome.refactored = refactored;
    Ok(output)
}

fn steps(cx: &Context<'_>, index: &Index, plan: &Plan) -> Result<EditPlan<Place>> {
    let absolute = |path: &str| {
        let real = index.root().path().join(path);
        if cx.roots.confine(real.clone()).is_none() {
            fail!(
                "`{}` would change too, and is outside the workspace, so nothing was changed; \
                 work from a folder that holds both",
                index.root().display(path)
            );
        }
        real.into_os_string().into_string().map_err(|_| failure!("a path is not UTF-8"))
    };
    let place = |path: &str| cx.roots.entry(&absolute(path)?);
    let mut steps = EditPlan::new();
    for edit in &plan.edits {
        let file = place(&edit.path)?;
        steps =
            steps.write(&file, Some(&edit.before), &spliced(&file, &edit.before, &edit.splices)?);
    }
    for (from, to) in &plan.moves {
        let from = place(from)?;
        cx.guard.check_move(&from)?;
        let to = moves::destination(cx.roots, &from, &absolute(to)?)?;
        steps = moves::add(cx.roots, steps, &from, &to);
    }
    for (path, text) in &plan.created {
        steps = steps.write(&place(path)?, None, text.as_bytes());
    }
    Ok(steps)
}

fn summary(plan: &Plan, is_dry_run: bool) -> Refactored {
    let edited = plan.edits.iter().filter_map(|it| it.lines.first());
    let edited = edited.map(|it| if is_dry_run { &it.path } else { &it.new_path });
    let moved = plan.moves.iter().flat_map(|(from, to)| [from, to]);
    let files = edited.chain(moved).chain(plan.created.iter().map(|(path, _)| path));
    let unsure = plan.unsure.iter().map(|it| match is_dry_run {
        true => Unsure { path: it.path.clone(), line: it.number },
        false => Unsure { path: it.new_path.clone(), line: it.new_number },
    });
    Refactored { files: files.sorted().dedup().cloned().collect(), unsure: unsure.collect() }
}
