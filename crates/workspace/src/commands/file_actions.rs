//! `file_actions`: create, move and delete.

use sextant_edit::{EditPlan, charset};

use super::refactor;
use crate::args::Args;
use crate::contents;
use crate::embedded::{Context, Output};
use crate::failure::{Result, fail};
use crate::markdown::Page;
use crate::moves;
use crate::roots::Place;
use crate::selection::Mode;

pub(super) const COPY: &str = "Copy, kept for seven days";

pub(super) fn run(cx: &mut Context<'_>, args: Args<'_>) -> Result<Output> {
    let Some(action) = args.choice("action", &["create", "move", "rename", "delete"])? else {
        fail!("`action` is missing; it takes create, move or delete");
    };
    let path = args.required("path")?;
    let mut page = Page::new("File Action");
    page.field("Action", action);
    match action {
        "create" => create(cx, &path, args, &mut page)?,
        "delete" => delete(cx, &path, &mut page)?,
        _ => rename(cx, &path, &args.required("new_path")?, &mut page)?,
    }
    Ok(page.finish().into())
}

fn create(cx: &mut Context<'_>, path: &str, args: Args<'_>, page: &mut Page) -> Result<()> {
    let place = cx.roots.writable(path)?;
    let content = args.text("content")?.unwrap_or_default();
    let overwrites = args.keyword("if_exists", &["error", "overwrite"])? == "overwrite";
    let mut claim = cx.claim(&[&place])?;
    if place.exists() && !overwrites {
        fail!("`{place}` already exists; `edit` it, or call file_actions with if_exists=overwrite");
    }
    let before = if overwrites { contents::bytes_if_present(&place)? } else { None };
    let after = charset::whole(&place, before.as_deref(), content)?;
    let copy = claim.apply(&EditPlan::new().overwrite(&place, before.as_deref(), &after))?.pop();
    let tab = cx.tab();
    tab.selection.add(&place.name, Mode::Full);
    tab.managed.remove_under(&place.name);
    page.path("Path", place);
    if let Some(copy) = copy {
        page.path(COPY, copy.display());
    }
    Ok(())
}

fn existing_entry(cx: &Context<'_>, path: &str) -> Result<Place> {
    let place = cx.roots.entry(path)?;
    if !place.exists() {
        fail!("`{place}` does not exist");
    }
    Ok(place)
}

/// What is to move, and where to.
pub(super) fn ends_of_move(cx: &Context<'_>, path: &str, new_path: &str) -> Result<(Place, Place)> {
    let from = existing_entry(cx, path)?;
    let to = moves::destination(cx.roots, &from, new_path)?;
    if to.exists() && !moves::is_respelling(cx.roots, &from, &to) {
        fail!("`{to}` already exists, and a move never overwrites; give the full new path");
    }
    if to.real.starts_with(&from.real) {
        fail!("`{from}` cannot be moved into itself");
    }
    Ok((from, to))
}

pub(super) fn follow_in_tabs(cx: &mut Context<'_>, from: &Place, to: &Place) {
    for tab in cx.app_state.all_tabs_mut() {
        tab.selection.rename(&from.name, &to.name);
        tab.managed.rename(&from.name, &to.name);
    }
}

fn rename(cx: &mut Context<'_>, path: &str, new_path: &str, page: &mut Page) -> Result<()> {
    let (from, to) = ends_of_move(cx, path, new_path)?;
    cx.guard.check_move(&from)?;
    let breakage = refactor::breakage(cx, &from, &to);
    let plan = moves::add(cx.roots, EditPlan::new(), &from, &to);
    cx.claim(&plan.targets())?.apply(&plan)?;
    follow_in_tabs(cx, &from, &to);
    let index = cx.site.index(cx.roots, from.root).ok();
    let advice = index.and_then(|index| moves::advice(index.root(), &from, &to));
    page.path("Path", from).path("New path", to);
    for note in breakage.into_iter().chain(advice) {
        page.line("").line(note);
    }
    Ok(())
}

fn delete(cx: &mut Context<'_>, path: &str, page: &mut Page) -> Result<()> {
    let place = existing_entry(cx, path)?;
    let copies = cx.claim(&[&place])?.apply(&EditPlan::new().delete(&place))?;
    for tab in cx.app_state.all_tabs_mut() {
        tab.selection.remove_under(&place.name);
        tab.managed.remove_under(&place.name);
    }
    page.path("Path", place);
    for copy in copies {
        page.path(COPY, copy.display());
    }
    Ok(())
}
