//! Runs a parsed line on the embedded backend.

use std::ops::Range;
use std::time::{Duration, Instant};

use itertools::Itertools;
use serde_json::{Value, json};
use sextant_edit::{Transaction, Writer};
use sextant_syntax::printable;

use crate::app_state::{AppState, Tab, Window};
use crate::args::Args;
use crate::failure::{Result, fail};
use crate::guard::Guard;
use crate::language::{Line, Redirect, Segment};
use crate::oracle::Oracle;
use crate::protocol::{Blocked, Caller, DeliveredRead, ExecRequest, Refactored, RpExecParams};
use crate::roots::{Place, Roots};
use crate::site::Site;
use crate::{commands, output};

pub(crate) const SEPARATOR: &str = "\n\n---\n\n";

/// How a line is to be run.
#[derive(Clone, Copy)]
pub(crate) struct RunOptions<'a> {
    pub(crate) request: &'a ExecRequest,
    pub(crate) caller: Caller,
    pub(crate) raw_json: bool,
    pub(crate) fail_fast: bool,
    pub(crate) deadline: Option<Instant>,
}

impl<'a> RunOptions<'a> {
    pub(crate) fn of(params: &'a RpExecParams) -> Self {
        let timeout = Duration::try_from_secs_f64(params.timeout_ms / 1000.0).ok();
        Self {
            request: &params.line,
            caller: Caller::Tool,
            raw_json: params.raw_json,
            fail_fast: params.fail_fast,
            deadline: timeout.and_then(|timeout| Instant::now().checked_add(timeout)),
        }
    }

    pub(crate) fn check_deadline(&self) -> Result<()> {
        if self.deadline.is_some_and(|deadline| Instant::now() > deadline) {
            fail!("timed out; narrow the command, or raise timeoutMs");
        }
        Ok(())
    }
}

/// What a line came to, on either backend.
#[derive(Debug, Default)]
pub(crate) struct Outcome {
    pub(crate) ok: bool,
    pub(crate) text: String,
    /// `rp-cli`'s, if it ran.
    pub(crate) exit_code: Option<i32>,
    pub(crate) edit_noop: bool,
    /// The last read. Its `body_line` is 0 where the text does not hold the lines as they are.
    pub(crate) read: Option<DeliveredRead>,
    pub(crate) blocked: Option<Blocked>,
    pub(crate) model_calls: usize,
    /// Where the text has the output of a command that called a model. No limit cuts what was paid for.
    pub(crate) paid: Vec<Range<usize>>,
    /// The last `rename` or `move`.
    pub(crate) refactored: Refactored,
}

impl Outcome {
    pub(crate) fn blocked(gate: Blocked) -> Self {
        Self { text: gate.message(Caller::Tool), blocked: Some(gate), ..Self::default() }
    }
}

/// What one command prints.
pub(crate) struct Output {
    pub(crate) text: String,
    /// The same as data, where `rawJson` asked for it and the command has more than a message.
    pub(crate) data: Option<Value>,
}

impl From<String> for Output {
    fn from(text: String) -> Self {
        Self { text, data: None }
    }
}

/// Everything that a command may use.
pub(crate) struct Context<'a> {
    pub(crate) site: &'a Site,
    pub(crate) roots: &'a Roots,
    pub(crate) guard: &'a Guard<'a>,
    pub(crate) writer: &'a dyn Writer<Place>,
    /// None outside Pi.
    pub(crate) oracle: Option<&'a dyn Oracle>,
    pub(crate) options: RunOptions<'a>,
    pub(crate) app_state: &'a mut AppState,
    /// Where commands act. A call may override it, so the app state's own window can differ.
    pub(crate) window: Window,
    pub(crate) outcome: Outcome,
}

impl<'a> Context<'a> {
    /// The way to change `places`, once no other process is changing them.
    pub(crate) fn claim(&self, places: &[&Place]) -> Result<Transaction<'a, Place>> {
        self.site.claim(self.writer, places)
    }

    pub(crate) fn tab(&mut self) -> &mut Tab {
        self.app_state.tab_mut(&self.window.workspace, &self.window.tab)
    }

    pub(crate) fn output(&self, text: String, data: impl FnOnce() -> Value) -> Output {
        Output { text, data: self.options.raw_json.then(data) }
    }

    pub(crate) fn run(mut self, line: &Line) -> Outcome {
        let result = match &line.redirect {
            Some(redirect) => self.run_redirected(&line.segments, redirect),
            None => Ok(self.run_segments(&line.segments)),
        };
        let (ok, text) = result.unwrap_or_else(|failure| (false, format!("Error: {failure}")));
        Outcome { ok, text, ..self.outcome }
    }

    fn run_redirected(&mut self, segments: &[Segment], to: &Redirect) -> Result<(bool, String)> {
        output::check(self.site, self.writer, &self.roots.writable(&to.path)?)?;
        let (ok, text) = self.run_segments(segments);
        // Asked again, since the line may have moved a link there.
        let saved = (self.roots.writable(&to.path))
            .and_then(|place| output::redirect(self.site, self.writer, to, &place, (ok, &text)));
        match saved {
            Err(why) if !self.outcome.paid.is_empty() => {
                Ok((false, format!("{text}{SEPARATOR}Error: {why}")))
            }
            // Only a line that failed keeps its text.
            saved => {
                self.outcome.paid.retain(|_| !ok);
                Ok((ok, saved?))
            }
        }
    }

    pub(crate) fn run_segments(&mut self, segments: &[Segment]) -> (bool, String) {
        let (mut all_ok, mut text) = (true, String::new());
        let separator = if self.options.raw_json { "\n" } else { SEPARATOR };
        for (at, segment) in segments.iter().enumerate() {
            let (start, model_calls) = (text.len(), self.outcome.model_calls);
            let result = self.options.check_deadline().and_then(|()| {
                let (values, spelled) = segment.call.innermost();
                commands::run(self, &segment.call, Args::new(&values, Some(&spelled)))
            });
            let ok = result.is_ok();
            text += if at > 0 { separator } else { "" };
            text += &self.present(segment, result);
            if self.outcome.model_calls > model_calls {
                self.outcome.paid.push(start..text.len());
            }
            all_ok &= ok;
            if !ok && (self.options.fail_fast || segment.guards_next) {
                break;
            }
        }
        (all_ok, text)
    }

    fn present(&self, segment: &Segment, result: Result<Output>) -> String {
        let note = note(segment);
        if !self.options.raw_json {
            let text = result.map_or_else(|failure| format!("Error: {failure}"), |it| it.text);
            return text + &note.map(|note| format!("\n\nNote: {note}")).unwrap_or_default();
        }
        let mut object = match &result {
            Ok(output) => output.data.clone().unwrap_or_else(|| json!({ "message": output.text })),
            Err(failure) => json!({ "error": failure.0 }),
        };
        object["tool"] = segment.call.tool.trim_start_matches(':').into();
        object["ok"] = result.is_ok().into();
        if let Some(note) = note {
            object["note"] = note.into();
        }
        object.to_string()
    }
}

pub(crate) const NO_PIPES: &str = "there are no pipes here; `|` is an ordinary word";

fn note(segment: &Segment) -> Option<String> {
    if segment.has_pipe {
        return Some(NO_PIPES.to_owned());
    }
    let ignored = segment.call.ignored_words.iter().take(8).join(" ");
    let ignored: String = printable(&ignored).chars().take(200).collect();
    let command = segment.source.split_whitespace().next().unwrap_or_default();
    (!ignored.is_empty()).then(|| format!("ignored `{ignored}`; see `describe {command}`"))
}
