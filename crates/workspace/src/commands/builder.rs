//! `context_builder`: selects the files that the ranker finds for a task, and may ask a model about them.

use super::chat::{self, Question};
use super::refusal;
use super::selected::{Selected, Showing};
use crate::args::Args;
use crate::embedded::{Context, Output};
use crate::failure::{Failure, Result, fail, failure};
use crate::language::tools::BUILDER;
use crate::markdown::Page;
use crate::selection::{Mode, Selection};
use crate::{codemap, contents};

/// About 40,000 tokens of whole files. Source ranked past that is selected as codemaps.
const FULL_TEXT_BYTES: u64 = 150_000;

pub(super) fn run(cx: &mut Context<'_>, args: Args<'_>, ignored: &[String]) -> Result<Output> {
    let response = args.keyword("response_type", &["clarify", "plan", "question", "review"])?;
    if response != "clarify" {
        chat::oracle(cx, &format!("A `{response}` response"))?;
        chat::check_all_used(&BUILDER, args, ignored)?;
    }
    if args.is_on("export_response")? || args.is_on("export")? {
        let alternative = "End the line with `> FILE`, or with `&& prompt export PATH`";
        return Err(refusal::needs_app("Exporting a response", alternative));
    }
    let names = ["instructions", "task", "prompt", "query", "text", "message"];
    let Some(task) = args.any_text(&names)?.filter(|task| !task.trim().is_empty()) else {
        fail!("`instructions` is missing; usage: {}", BUILDER.usage);
    };

    let index = cx.site.analysis.index();
    let ranked = cx.site.analysis.rank(&task).map_err(Failure)?;
    let mut selection = Selection::default();
    let mut room = FULL_TEXT_BYTES;
    let places = ranked.iter().filter_map(|path| cx.roots.confine(index.root().path().join(path)));
    // That a file fits the task says something of what it holds.
    for place in cx.guard.keep(&places.collect::<Vec<_>>())? {
        let size = place.real.metadata().map_or(contents::MAX_BYTES, |found| found.len());
        if size <= room || selection.0.is_empty() {
            room = room.saturating_sub(size);
            selection.add(&place.name, Mode::Full);
        } else if codemap::is_possible(&place) {
            selection.add(&place.name, Mode::CodemapOnly);
        }
    }

    let mut page = Page::new("Context Builder");
    if selection.0.is_empty() && response != "clarify" {
        fail!("no file matches the task, so no model was asked; name the code that it is about");
    } else if selection.0.is_empty() {
        page.line("No file matches the task, so the selection is unchanged.");
    } else {
        let tab = cx.tab();
        (tab.selection, tab.managed) = (selection, Selection::default());
    }
    cx.tab().prompt.clone_from(&task);
    let selection = cx.tab().selection.clone();
    let selected = Selected::new(cx, &selection, Showing::Sizes, false)?;
    selected.totals(&mut page);
    selected.list(page.line(""));
    page.section("Prompt").line(&task);
    let mut output = cx.output(page.finish(), || selected.data(false));
    if response != "clarify" {
        let mode = if response == "question" { "chat" } else { response };
        let model = args.text("model")?;
        let question = Question { message: task, mode, is_new: true, model, ..Question::default() };
        let reply = chat::ask(cx, question)
            .map_err(|why| failure!("the files are selected, but there is no reply: {why}"))?;
        output.text = format!("{}\n\n{}", reply.text, output.text);
        output.data.iter_mut().for_each(|data| data["reply"] = reply.data.clone().into());
    }
    Ok(output)
}
