//! `oracle_send`: asks a second model about the selection, as a chat, a plan or a review.

mod chats;
mod diff;
mod fit;
mod links;
mod material;
mod models;
mod request;
mod wording;

use std::time::Instant;

use serde_json::json;
use sextant_secrets::redact;
use sextant_syntax::{counted, printable};

pub(super) use self::chats::utils;
use self::links::Links;
use self::material::Material;
use self::request::Draft;
use crate::args::Args;
use crate::embedded::{Context, Output};
use crate::failure::{Result, fail, failure};
use crate::language::tools::{CHAT, Tool};
use crate::markdown::Page;
use crate::oracle::{Exchange, Oracle};
use crate::protocol::{Ending, ModelReply, ModelRequest};

const UNCOMMITTED: &str = "uncommitted";

/// What is asked, and of which chat.
#[derive(Default)]
pub(super) struct Question {
    pub(super) message: String,
    /// `chat`, `plan` or `review`.
    pub(super) mode: &'static str,
    pub(super) is_new: bool,
    pub(super) chat: Option<String>,
    pub(super) name: Option<String>,
    pub(super) model: Option<String>,
    pub(super) compare: Option<String>,
}

/// The host's models, or a refusal of `what` where there is no host.
pub(super) fn oracle<'a>(cx: &Context<'a>, what: &str) -> Result<&'a dyn Oracle> {
    cx.oracle.ok_or_else(|| {
        failure!(
            "{what} needs a model, which only Pi or the RepoPrompt app can lend. Gather the code \
             with `builder TASK && context --files`, or the changes with `git diff`, and work from that."
        )
    })
}

/// Refuses a call with words or parameters that would have no effect. Other commands only note
/// them, but here the wrong question would be paid for.
pub(super) fn check_all_used(tool: &Tool, args: Args<'_>, ignored: &[String]) -> Result<()> {
    // The app's own parameters start with `_`, and an export is refused where it is asked for.
    let is_known = |key: &str| {
        key.starts_with('_')
            || key.starts_with("export")
            || tool.parameters.iter().any(|it| it.0 == key)
    };
    let unknown = args.keys().filter(|key| !is_known(key));
    let Some(unused) = ignored.iter().map(String::as_str).chain(unknown).next() else {
        return Ok(());
    };
    fail!(
        "`{:.80}` would be ignored, so no model was asked. If it is part of the text, put all the \
         text in double quotes; usage: {}",
        printable(unused),
        tool.usage
    )
}

pub(super) fn run(cx: &mut Context<'_>, args: Args<'_>, ignored: &[String]) -> Result<Output> {
    oracle(cx, "A chat, plan or review")?;
    if args.is_on("export_response")? {
        fail!("`export_response` needs the RepoPrompt app; end the line with `> FILE` instead");
    }
    check_all_used(&CHAT, args, ignored)?;
    let Some(message) = args.text("message")?.filter(|it| !it.trim().is_empty()) else {
        fail!("`message` is missing; usage: {}", CHAT.usage);
    };
    let question = Question {
        message,
        mode: args.keyword("mode", &["chat", "plan", "review"])?,
        is_new: args.is_on("new_chat")?,
        chat: args.text("chat_id")?,
        name: args.text("chat_name")?,
        model: args.text("model")?,
        compare: args.text("compare")?,
    };
    ask(cx, question)
}

pub(super) fn ask(cx: &mut Context<'_>, question: Question) -> Result<Output> {
    let oracle = oracle(cx, "A reply")?;
    let (offer, exchanges) = oracle.survey()?;
    let model = models::choose(&offer, oracle.preferred_model(), question.model.as_deref())?;
    let chat = chats::choose(&exchanges, &cx.window, &question)?;
    let earlier: Vec<_> = exchanges.iter().filter(|it| it.chat == chat).collect();
    let last = earlier.last();
    // A question about a review needs the diff as much as the review did.
    let inherited = last.and_then(|it| it.compare.clone()).filter(|_| question.compare.is_none());
    let compare = (question.compare.or_else(|| inherited.clone()))
        .or_else(|| (question.mode == "review").then(|| UNCOMMITTED.to_owned()));

    let message = redact("", &question.message).into_owned();
    let links = Links::find(cx)?;
    let changes = compare.as_deref().map(|it| Material::of_changes(cx, &links, it)).transpose();
    let changes = changes.map_err(|why| match &inherited {
        Some(compare) => failure!(
            "{why}. Chat {chat} inherits `--compare {}` from an earlier message; give another, or \
             start afresh with `newchat`",
            printable(compare)
        ),
        None => why,
    })?;
    let draft = Draft::new(cx, model, question.mode, &message, &earlier, &links, changes)?;
    if question.mode == "review" && draft.is_bare && earlier.is_empty() {
        fail!(
            "there is nothing to review: {}. Select files, or name a commit with `--compare REV`",
            draft.left_out.iter().fold("no change or file can be sent".to_owned(), |all, it| {
                format!("{all}; {it}")
            })
        );
    }
    if draft.is_bare && earlier.is_empty() && !draft.left_out.is_empty() {
        fail!(
            "no file can be sent, so no model was asked. Left out: {}. Select other files, or \
             `select clear` to ask without any",
            draft.left_out.join("; ")
        );
    }
    cx.options.check_deadline()?;
    let left = cx.options.deadline.map(|it| it.saturating_duration_since(Instant::now()));
    let reply = oracle.ask(ModelRequest {
        model: model.name.clone(),
        system: draft.system,
        messages: draft.messages,
        max_tokens: draft.reply_tokens as f64,
        timeout_ms: left.map_or(f64::MAX, |left| left.as_secs_f64() * 1000.0),
    })?;
    cx.outcome.model_calls += 1;
    let is_cut = reply.ending == Ending::Length;
    let reply = text_of(reply, &model.name)?;

    let mut page = Page::new(wording::title(question.mode));
    page.field("Chat", format_args!("{chat}, reply {}", earlier.len() + 1));
    page.field("Model", printable(&model.name));
    page.field("Sent", format_args!("{}; about {}", draft.sent, counted(draft.tokens, "token")));
    for note in &draft.left_out {
        page.field("Left out", note);
    }
    if is_cut {
        page.field("Cut short", "at the model's limit; `chat \"go on\"` asks for the rest");
    }
    page.line("").line(&reply);
    let output = cx.output(page.finish(), || {
        json!({
            "chat_id": chat, "mode": question.mode, "model": model.name, "response": reply,
            "left_out": draft.left_out, "cut_short": is_cut,
        })
    });
    oracle.record(Exchange {
        chat,
        name: question.name.or_else(|| last?.name.clone()),
        workspace: cx.window.workspace.clone(),
        tab: cx.window.tab.clone(),
        mode: question.mode.to_owned(),
        model: model.name.clone(),
        compare,
        message,
        reply,
    });
    Ok(output)
}

/// The text of a reply that came to an end. Any other is an error, which keeps what did arrive.
fn text_of(reply: ModelReply, model: &str) -> Result<String> {
    let (model, text) = (printable(model), reply.text.trim());
    let why = match reply.ending {
        Ending::Done | Ending::Length if !text.is_empty() => return Ok(text.to_owned()),
        Ending::Done => format!("{model} gave an empty reply"),
        Ending::Length => format!("{model} reached its limit before it wrote any reply"),
        Ending::Aborted => format!("stopped before {model} had finished"),
        Ending::TimedOut => format!("timed out waiting for {model}; raise timeoutMs"),
        Ending::Failed => {
            let error = reply.error.as_deref().unwrap_or("it gave no reason");
            format!("{model} failed: {:.1000}", printable(&redact("", error)).trim_end_matches('.'))
        }
    };
    let so_far = if text.is_empty() { String::new() } else { format!("\n\nSo far:\n\n{text}") };
    fail!("{why}. The chat is as it was.{so_far}")
}
