//! The end of an agent's work, and of the session.

use sextant_engine::{Error, Request, Response};

use super::Hook;
use super::event::Stop;
use super::session::MAIN;

impl Hook<'_> {
    pub(super) fn stop(&mut self, stop: &Stop) -> Result<(), Error> {
        let id = self.id;
        self.agent().conversation.answered(stop.last_assistant_message.as_deref().unwrap_or(""));
        self.drop_calls(|call| call.is_edit)?;
        self.agent().calls.clear();
        // Only Claude Code lists its subagents. It wakes the agent when they are done, so a stop follows.
        let tasks = stop.background_tasks.as_deref().filter(|_| id == MAIN);
        if let Some(tasks) = tasks {
            self.end_subagents(|id| !tasks.iter().any(|it| it["id"] == id));
        }
        let is_sent_back = self.settings.verify && self.check(tasks.is_some())?;
        if is_sent_back {
            self.agent().requests += 1;
        } else if id != MAIN {
            self.end_subagents(|other| other == id);
        }
        Ok(())
    }

    /// Keeps only what a resumed session needs.
    pub(super) fn session_ended(&mut self) {
        self.end_subagents(|_| true);
        if let (Ok(folder), Some(agent)) = (&self.folder, self.memory.agents.get_mut(MAIN))
            && agent.calls.is_empty()
        {
            folder.end_turns(MAIN, agent, |_, is_open| !is_open);
        }
    }

    /// Returns whether it asked for a fix.
    fn check(&mut self, can_wait: bool) -> Result<bool, Error> {
        let (id, timeout_ms) = (self.id, self.timeout.as_millis() as u32);
        for root in self.agent().roots.clone().into_keys() {
            if self.awaits_subagent(&root, |_| can_wait) {
                continue;
            }
            // Checkers would hold up every other agent's calls, and meet their unfinished work.
            let stop = sextant_engine::Stop { may_ask: true, has_shell: id == MAIN, timeout_ms };
            let checked = self.in_turn(id, &root, |client| {
                let response = client.handle(Request::VerifyTurn(stop))?;
                client.save_index();
                Ok((client.root().clone(), response))
            })?;
            let Some((root, Response::Turn(Some(verdict)))) = checked else { continue };
            let reaction = verdict.outcome.reaction();
            let may_ask = self.agent().requests < reaction.max_rounds;
            let mut reply = self.reply.lock();
            match reaction.message.as_ref().filter(|_| may_ask) {
                Some(request) => reply.for_model.push(self.trees.placed(&root, request)),
                None if reaction.is_shown && id == MAIN => {
                    let findings = self.trees.placed(&root, verdict.outcome.text());
                    reply
                        .for_user
                        .push(format!("Sextant: this turn ends with these findings.\n{findings}"));
                }
                None => {}
            }
        }
        Ok(!self.reply.lock().for_model.is_empty())
    }

    fn end_subagents(&mut self, is_over: impl Fn(&str) -> bool) {
        let over = self.memory.agents.extract_if(.., |id, _| id != MAIN && is_over(id));
        for (id, mut agent) in over {
            self.folder.iter().for_each(|folder| folder.end_turns(&id, &mut agent, |_, _| true));
        }
    }
}
