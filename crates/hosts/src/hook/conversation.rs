//! What one agent's model holds, touched and last said, so that context adds only what is new.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sextant_engine::CompileRequest;
use sextant_index::{BlobId, MAX_FILE_BYTES};
use sextant_syntax::decode;

use super::event::Call;

const RECENT_FILES: usize = 20;
const LAST_ANSWER_BYTES: usize = 6000;
/// Older keys are dropped, which costs only a repeat.
const SEEN_BYTES: usize = 256 << 10;
const TRANSCRIPT_TAIL_BYTES: u64 = 256 << 10;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Conversation {
    /// The keys of `compile`, oldest first.
    seen: Vec<String>,
    /// Those of the last context, until the model has done something after it.
    offered: Vec<String>,
    /// Absolute, and newest first.
    recent_files: Vec<String>,
    last_answer: String,
}

impl Conversation {
    pub(super) fn request(&self, prompt: &str, budget: usize) -> CompileRequest {
        CompileRequest {
            prompt: prompt.to_owned(),
            budget: Some(budget),
            seen: Some(self.seen.clone()),
            recent_files: Some(self.recent_files.clone()),
            last_answer: Some(self.last_answer.clone()),
            ..CompileRequest::default()
        }
    }

    pub(super) fn was_given(&mut self, keys: Vec<String>) {
        self.offered = keys;
    }

    /// Esc before the first answer takes a prompt back, and its context with it.
    pub(super) fn settle_last_context(&mut self, transcript: Option<&Path>) {
        if !self.offered.is_empty() && transcript.and_then(ends_unanswered) == Some(true) {
            self.offered.clear();
        }
        self.saw(None);
    }

    fn saw(&mut self, key: Option<String>) {
        self.seen.extend(self.offered.drain(..).chain(key));
        let mut bytes = 0;
        let last_dropped = self.seen.iter().rposition(|key| {
            bytes += key.len();
            bytes > SEEN_BYTES
        });
        self.seen.drain(..last_dropped.map_or(0, |at| at + 1));
    }

    /// After a compaction, which leaves the model a summary.
    pub(super) fn lose_sight(&mut self) {
        (self.seen, self.offered) = Default::default();
    }

    pub(super) fn touched(&mut self, path: String) {
        self.recent_files.retain(|it| *it != path);
        self.recent_files.insert(0, path);
        self.recent_files.truncate(RECENT_FILES);
    }

    pub(super) fn answered(&mut self, text: &str) {
        self.saw(None);
        let start = text.ceil_char_boundary(text.len().saturating_sub(LAST_ANSWER_BYTES));
        text[start..].clone_into(&mut self.last_answer);
    }

    /// Learns from a call of Claude Code's own file tools that went well.
    pub(super) fn called(&mut self, Call { tool_name, tool_input, tool_response, .. }: &Call) {
        let Some(path) = tool_input["file_path"].as_str() else { return };
        self.saw(match &**tool_name {
            "Read" => {
                let file = &tool_response["file"];
                key_of_lines(path, file["startLine"].as_u64().unwrap_or(1), &file["content"])
            }
            "Write" => key_of_lines(path, 1, &tool_input["content"]),
            "Edit" | "MultiEdit" => key_of_edit(path, &tool_response["structuredPatch"]),
            _ => return,
        });
        self.touched(path.to_owned());
    }
}

/// Whether a transcript of Claude Code's has no answer after its last context.
fn ends_unanswered(transcript: &Path) -> Option<bool> {
    let length = fs::metadata(transcript).ok().filter(|it| it.is_file())?.len();
    let (mut file, mut tail) = (File::open(transcript).ok()?, Vec::new());
    file.seek(SeekFrom::Start(length.saturating_sub(TRANSCRIPT_TAIL_BYTES))).ok()?;
    file.read_to_end(&mut tail).ok()?;
    String::from_utf8_lossy(&tail).lines().rev().find_map(|line| {
        match serde_json::from_str::<Value>(line).ok()?["type"].as_str()? {
            "assistant" => Some(false),
            "attachment" => line.contains("<sextant-context").then_some(true),
            _ => None,
        }
    })
}

/// For as many of the `shown` lines as the file still holds there.
fn key_of_lines(path: &str, first: u64, shown: &Value) -> Option<String> {
    let shown = shown.as_str()?.trim_start_matches('\u{feff}');
    fs::metadata(path).ok().filter(|it| it.is_file() && it.len() <= MAX_FILE_BYTES)?;
    let bytes = fs::read(path).ok()?;
    let (text, before) = (decode(&bytes)?, usize::try_from(first).ok()?.checked_sub(1)?);
    let count = text.lines().skip(before).zip(shown.lines()).take_while(|(a, b)| a == b).count();
    (count > 0).then(|| format!("read:{}:{first}-{}:{path}", BlobId::of(&bytes), before + count))
}

fn key_of_edit(path: &str, hunks: &Value) -> Option<String> {
    let hunk = |it: &Value| {
        let (old, new) = ([&it["oldStart"], &it["oldLines"]], [&it["newStart"], &it["newLines"]]);
        let lines = it["lines"].as_array()?.iter().filter_map(Value::as_str).join("\n");
        Some(format!("@@ -{} +{} @@\n{lines}\n", old.iter().join(","), new.iter().join(",")))
    };
    let diff: String = hunks.as_array()?.iter().map(hunk).collect::<Option<_>>()?;
    Some(format!("edit:{path}\0{diff}"))
}
