//! Which chat a message joins, and `oracle_utils`, which lists the chats and the models.

use itertools::Itertools;
use serde_json::json;
use sextant_syntax::{counted, printable};

use super::{Question, models, oracle};
use crate::app_state::Window;
use crate::args::Args;
use crate::embedded::{Context, Output};
use crate::failure::{Result, failure};
use crate::markdown::Page;
use crate::oracle::Exchange;
use crate::protocol::ModelInfo;

const DEFAULT_LISTED: u32 = 20;

/// The number of the chat that is named, else of a new one, else of the tab's latest.
pub(super) fn choose(exchanges: &[Exchange], window: &Window, question: &Question) -> Result<u32> {
    if let Some(id) = &question.chat {
        let by_number = exchanges.iter().find(|it| it.chat.to_string() == *id);
        let found = by_number.or_else(|| exchanges.iter().rfind(|it| it.name.as_ref() == Some(id)));
        return found.map(|it| it.chat).ok_or_else(|| {
            failure!("there is no chat `{}` on this branch; `chats` lists them", printable(id))
        });
    }
    let is_here = |it: &&Exchange| it.workspace == window.workspace && it.tab == window.tab;
    let latest = exchanges.iter().rfind(is_here).filter(|_| !question.is_new);
    let next = || exchanges.iter().map(|it| it.chat).max().unwrap_or(0).saturating_add(1);
    Ok(latest.map_or_else(next, |it| it.chat))
}

pub(in crate::commands) fn utils(cx: &Context<'_>, args: Args<'_>) -> Result<Output> {
    let oracle = oracle(cx, "A list of chats or models")?;
    let op = args.keyword("op", &["models", "sessions"])?;
    let (offer, exchanges) = oracle.survey()?;
    Ok(match op {
        "models" => list_models(cx, &models::allowed(&offer, oracle.preferred_model())?),
        _ => list_chats(cx, &exchanges, args.count("limit")?.unwrap_or(DEFAULT_LISTED)),
    })
}

fn list_models(cx: &Context<'_>, models: &[&ModelInfo]) -> Output {
    let mut page = Page::new("Models");
    page.field("Models", counted(models.len(), "model")).line("");
    for (at, model) in models.iter().enumerate() {
        let (name, mark) = (printable(&model.name), if at == 0 { " (default)" } else { "" });
        page.line(format_args!("- `{name}`{mark}: a window of {} tokens", model.context_window));
    }
    let names = || models.iter().map(|it| &it.name).collect_vec();
    cx.output(page.finish(), || json!({ "models": names() }))
}

fn list_chats(cx: &Context<'_>, exchanges: &[Exchange], limit: u32) -> Output {
    let latest = exchanges.iter().rev().unique_by(|it| it.chat).collect_vec();
    let (mut page, mut data) = (Page::new("Chats"), Vec::new());
    page.field("Chats", counted(latest.len(), "chat")).line("");
    for last in latest.into_iter().take(limit as usize) {
        let all = exchanges.iter().filter(|it| it.chat == last.chat).collect_vec();
        let first = all.first().unwrap_or(&last);
        let name = last.name.as_ref().unwrap_or(&first.message).split_whitespace().join(" ");
        let (name, length) = (format!("{:.80}", printable(&name)), counted(all.len(), "message"));
        page.line(format_args!("- {}: {name} ({}, {length})", last.chat, printable(&first.mode)));
        data.push(json!({
            "chat_id": last.chat, "name": name, "mode": first.mode, "messages": all.len(),
        }));
    }
    cx.output(page.finish().trim_end().to_owned(), || json!({ "chats": data }))
}
