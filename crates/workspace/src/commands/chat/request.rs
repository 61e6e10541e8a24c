//! Assembles what a model is sent, within its window.

use itertools::Itertools;
use sextant_secrets::redact;
use sextant_syntax::{counted, printable};

use super::fit::fit;
use super::links::Links;
use super::material::{self, Material};
use super::wording;
use crate::embedded::Context;
use crate::failure::{Result, fail};
use crate::guard::Readable;
use crate::oracle::Exchange;
use crate::protocol::{ModelInfo, ModelMessage, Speaker};

/// Fewer than most tokenizers give, since a request that is too long fails whole.
const BYTES_PER_TOKEN: usize = 3;
/// Pi takes this much off the window before it works out how long a reply may be.
const HOST_MARGIN_TOKENS: usize = 4096;
const MAX_REPLY_TOKENS: usize = 32_000;
/// For a model that does not give its window.
const USUAL_WINDOW_TOKENS: usize = 128_000;
/// For the headings, and the list of what was left out.
const FRAME_BYTES: usize = 1200;
const MAX_NAMED: usize = 10;

/// A request, and an account of it.
pub(super) struct Draft {
    pub(super) system: String,
    pub(super) messages: Vec<ModelMessage>,
    pub(super) sent: String,
    pub(super) tokens: usize,
    pub(super) reply_tokens: usize,
    pub(super) left_out: Vec<String>,
    /// It holds no file and no change.
    pub(super) is_bare: bool,
}

/// How many bytes may be sent, and how many tokens that keeps for the reply.
fn room_in(model: &ModelInfo) -> (usize, usize) {
    let known = |tokens: f64, usual| if tokens >= 1.0 { tokens as usize } else { usual };
    let window = known(model.context_window, USUAL_WINDOW_TOKENS);
    let reply = known(model.max_tokens, usize::MAX).min(window / 4).min(MAX_REPLY_TOKENS);
    (window.saturating_sub(reply + HOST_MARGIN_TOKENS).saturating_mul(BYTES_PER_TOKEN), reply)
}

impl Draft {
    pub(super) fn new(
        cx: &mut Context<'_>,
        model: &ModelInfo,
        mode: &str,
        message: &str,
        earlier: &[&Exchange],
        links: &Links,
        changes: Option<Material>,
    ) -> Result<Self> {
        let tab = cx.tab().clone();
        let (system, prompt) = (wording::system(mode), redact("", &tab.prompt));
        let task = if prompt == message { "" } else { prompt.trim() };
        let needed = system.len() + task.len() + message.len() + FRAME_BYTES;
        let (room, reply_tokens) = room_in(model);
        let Some(mut room) = room.checked_sub(needed) else {
            fail!(
                "the message and the prompt leave no room for a reply in the {} tokens of {}; \
                 shorten them, or ask a model with a larger window",
                model.context_window,
                printable(&model.name)
            );
        };
        let files = Material::of_selection(cx, links, &tab.selection)?;
        let (has_diff, changes) = (changes.is_some(), changes.unwrap_or_default());

        // Each part leaves the later ones what they need, or else a share of the room.
        let share = |room: usize, later: usize, most: usize| room - later.min(most);
        let allowed = share(room, files.bytes() + changes.bytes(), room / 3 * 2);
        let (kept, bytes) = latest_within(earlier, allowed);
        room -= bytes;
        let outline = |file: &Readable| material::outline(cx, links, file);
        let diff = fit(&changes.pieces, share(room, files.bytes(), room / 4), message, outline)?;
        let selected = fit(&files.pieces, room.saturating_sub(diff.text.len()), message, outline)?;

        let mut left_out = Vec::new();
        if kept.len() < earlier.len() {
            let count = counted(earlier.len() - kept.len(), "message");
            left_out.push(format!("the chat's first {count}, to fit the window"));
        }
        for (fitted, part) in [(&diff, "the diff"), (&selected, "the selection")] {
            let note = |(loss, names)| format!("{loss} {names} in {part}, to fit the window");
            left_out.extend(grouped(&fitted.losses).map(note));
        }
        let missing = [changes.missing, files.missing].concat();
        left_out.extend(grouped(&missing).map(|(why, names)| format!("{names} ({why})")));

        let gaps = left_out.iter().map(|note| format!("- {note}")).join("\n");
        let sections = [
            ("Selected files", selected.text.as_str()),
            ("Changes", &diff.text),
            ("Left out", &gaps[..gaps.floor_char_boundary(FRAME_BYTES - 100)]),
            ("The task at large", task),
            ("Message", message),
        ];
        let sections = sections.iter().filter(|(_, text)| !text.is_empty());
        let last = sections.map(|(title, text)| format!("## {title}\n\n{}", text.trim_end()));
        let said = |speaker, text: &str| ModelMessage { speaker, text: text.to_owned() };
        let messages = (kept.iter())
            .flat_map(|it| [said(Speaker::User, &it.message), said(Speaker::Assistant, &it.reply)])
            .chain([said(Speaker::User, &{ last }.join("\n\n"))])
            .collect_vec();

        let sent = match (selected.count, has_diff) {
            (0, false) if tab.selection.0.is_empty() => "no file, as none is selected".to_owned(),
            (count, false) => counted(count, "file"),
            (count, true) => {
                format!(
                    "{} and the diff of {}",
                    counted(count, "file"),
                    counted(diff.count, "file")
                )
            }
        };
        let bytes = system.len() + messages.iter().map(|it| it.text.len()).sum::<usize>();
        let is_bare = selected.count + diff.count == 0;
        Ok(Self {
            system,
            messages,
            sent,
            tokens: bytes / BYTES_PER_TOKEN,
            reply_tokens,
            left_out,
            is_bare,
        })
    }
}

/// The last exchanges that fit `room`, and their size.
fn latest_within<'e>(earlier: &'e [&'e Exchange], room: usize) -> (&'e [&'e Exchange], usize) {
    let (mut first, mut bytes) = (earlier.len(), 0);
    for exchange in earlier.iter().rev() {
        let size = exchange.message.len() + exchange.reply.len();
        if bytes + size > room {
            break;
        }
        (first, bytes) = (first - 1, bytes + size);
    }
    (&earlier[first..], bytes)
}

/// Each reason, with a list of the files that it covers.
fn grouped(files: &[(String, String)]) -> impl Iterator<Item = (&str, String)> {
    files.iter().map(|(why, _)| why.as_str()).unique().map(|why| {
        let names = files.iter().filter(|it| it.0 == why).map(|it| &it.1).unique().collect_vec();
        let mut list =
            names.iter().take(MAX_NAMED).map(|it| format!("`{}`", printable(it))).join(", ");
        if names.len() > MAX_NAMED {
            list += &format!(" and {}", counted(names.len() - MAX_NAMED, "more file"));
        }
        (why, list)
    })
}
