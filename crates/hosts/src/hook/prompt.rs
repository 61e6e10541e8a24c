//! A prompt: its context, a baseline in each tree, and a word on what earlier turns left broken.

use std::path::PathBuf;
use std::thread;

use sextant_engine::{BeginTurn, Client, CompileResponse, Error, Prompt, Request, Response};

use super::Hook;
use super::reply::{BETWEEN_MESSAGES, LIMIT};
use super::session::{Agent, MAIN};

/// How Claude Code tells its model that work in the background is over. No user said it.
const NOTIFICATION: &str = "<task-notification>";

impl Hook<'_> {
    pub(super) fn prompt(&mut self, prompt: &str) -> Result<(), Error> {
        if prompt.trim_start().starts_with(NOTIFICATION) {
            return Ok(());
        }
        let turn_id = self.event.turn_id().cloned();
        let agent = self.agent();
        let is_queued = turn_id.is_some() && agent.turn_id == turn_id;
        (agent.turn_id, agent.requests) = (turn_id, 0);
        let transcript = self.event.transcript_path.as_deref().filter(|_| !is_queued);
        self.agent().conversation.settle_last_context(transcript);
        // The last run may have been cut short, at a permission dialog or in the middle of a command.
        if !is_queued {
            self.drop_calls(|call| call.is_edit)?;
            let calls = std::mem::take(&mut self.agent().calls);
            for (id, call) in calls {
                self.tell_turns(&call.roots, |it| it.handle(Request::ToolLost(id.clone())))?;
            }
        }
        let Some(root) = self.trees.home().map(|it| it.path().to_owned()) else { return Ok(()) };
        let Some(client) = self.aside(|trees, session| trees.client(&root, session))? else {
            return Ok(());
        };

        let (reply, timeout_ms) = (self.reply, self.timeout.as_millis() as u32);
        let request = self.agent().conversation.request(prompt, LIMIT);
        let wants_context = self.settings.inject_context;
        let compile = |budget| {
            let mut request = request.clone();
            request.budget = Some(budget);
            let context = wants_context.then(|| context(&client, Prompt { request, timeout_ms }));
            let context = context.transpose()?.flatten();
            // It goes out even if the baseline misses the deadline.
            reply.lock().for_model = context.iter().map(|it| it.text.clone()).collect();
            Ok::<_, Error>(context)
        };
        let (context, reminders) = thread::scope(|scope| {
            let context = scope.spawn(|| compile(LIMIT));
            let reminders = self.begin_turns(root, is_queued);
            (context.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), reminders)
        });
        let taken = reminders.iter().flatten().map(|it| it.len() + BETWEEN_MESSAGES.len()).sum();
        let context = match context? {
            Some(long) if long.text.len() + taken > LIMIT => compile(LIMIT.saturating_sub(taken))?,
            fitting => fitting,
        };
        self.agent().conversation.was_given(context.map(|it| it.keys).unwrap_or_default());
        reply.lock().for_model.extend(reminders?);
        Ok(())
    }

    /// Returns what the model is to be reminded of.
    fn begin_turns(&mut self, home: PathBuf, is_queued: bool) -> Result<Vec<String>, Error> {
        let mut reminders = Vec::new();
        if !self.settings.verify {
            return Ok(reminders);
        }
        let id = self.id;
        let others = self.agent().roots.clone().into_keys().filter(|it| *it != home);
        let mut busy = Vec::new();
        for root in [home.clone()].into_iter().chain(others) {
            let remind = !is_queued && !self.awaits_subagent(&root, Agent::seems_at_work);
            busy.extend((!remind).then(|| root.clone()));
            let begin = BeginTurn { session: None, is_queued, remind, has_shell: id == MAIN };
            let reminder = self.in_turn(id, &root, |client| {
                let Response::Turn(Some(verdict)) = client.handle(Request::BeginTurn(begin))?
                else {
                    return Ok(None);
                };
                Ok(verdict.outcome.reaction().message.clone().zip(Some(client.root().clone())))
            })?;
            reminders
                .extend(reminder.flatten().map(|(text, root)| self.trees.placed(&root, &text)));
        }
        if let (Ok(folder), Some(agent)) = (&self.folder, self.memory.agents.get_mut(id)) {
            folder.end_turns(id, agent, |root, is_open| {
                root != home && !busy.iter().any(|it| it == root) && !(is_open && root.exists())
            });
        }
        Ok(reminders)
    }
}

fn context(client: &Client, prompt: Prompt) -> Result<Option<CompileResponse>, Error> {
    Ok(match client.handle(Request::Context(prompt))? {
        Response::Compile(compiled) if compiled.inject => Some(compiled),
        _ => None,
    })
}
