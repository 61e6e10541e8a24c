//! What a hook says, and each host's JSON for it. No reply can block a prompt or decide a permission.

use serde_json::{Value, json};

use super::event::Moment;
use crate::Host;

/// The most bytes of a message. Past 10,000, one host shows a preview and the other cuts the middle.
pub(super) const LIMIT: usize = 9800;
pub(super) const BETWEEN_MESSAGES: &str = "\n\n";

#[derive(Default)]
pub(super) struct Reply {
    /// At a stop, these send the turn back.
    pub(super) for_model: Vec<String>,
    pub(super) for_user: Vec<String>,
    /// Arguments in place of the call's own.
    pub(super) input: Option<Value>,
}

impl Reply {
    /// None if there is nothing to say.
    pub(super) fn to_json(&self, host: Host, moment: &Moment) -> Option<String> {
        let (name, mut json) = (moment.name()?, Value::Null);
        if let Some(message) = joined(&self.for_user) {
            json["systemMessage"] = message.into();
        }
        match joined(&self.for_model) {
            // Claude Code takes this too, but shows it as an error and sends it twice.
            Some(reason) if moment.is_stop() && host == Host::Codex => {
                (json["decision"], json["reason"]) = ("block".into(), reason.into());
            }
            Some(context) => {
                json["hookSpecificOutput"] =
                    json!({ "hookEventName": name, "additionalContext": context });
            }
            None => {}
        }
        if let Some(input) = &self.input {
            json["hookSpecificOutput"] = json!({ "hookEventName": name, "updatedInput": input });
        }
        (!json.is_null()).then(|| json.to_string())
    }
}

fn joined(messages: &[String]) -> Option<String> {
    let mut text = messages.join(BETWEEN_MESSAGES);
    if text.len() > LIMIT {
        let end = text.floor_char_boundary(LIMIT);
        text.truncate(text[..end].rfind('\n').unwrap_or(end));
        text += "\n[The rest is cut.]";
    }
    (!text.is_empty()).then_some(text)
}
