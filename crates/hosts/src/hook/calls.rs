//! Tool calls: what each claims, in which trees, and the uses that a round of them left behind.

use std::env;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use itertools::Itertools;
use sextant_engine::{Client, Error, Request, Response, Root, ToolCall};

use super::Hook;
use super::event::Call;
use super::session::{MAIN, Running};
use super::trees::begin_if_new;
use crate::Host;

/// Calls that start within this time of one another are of one round.
const ROUND: Duration = Duration::from_secs(1);

impl Hook<'_> {
    pub(super) fn call_started(&mut self, call: &Call) -> Result<(), Error> {
        self.aim_own_tool(call);
        // That shell call does nothing but hand its patch on.
        if let Some(parent) = &call.parent_tool_use_id {
            self.finish(parent, false)?;
        }
        self.start(call, Request::ToolStarted)
    }

    pub(super) fn call_ended(&mut self, call: &Call, has_failed: bool) -> Result<(), Error> {
        let (id, cwd) = (&call.tool_use_id, &self.event.cwd);
        let for_turn = call.for_turn();
        let edited = for_turn.iter().flat_map(ToolCall::edited_paths).collect_vec();
        if !has_failed {
            let conversation = &mut self.agent().conversation;
            edited.iter().for_each(|it| conversation.touched(cwd.join(it).display().to_string()));
            conversation.called(call);
        }
        if !self.agent().calls.contains_key(id) {
            self.start(call, Request::ToolRunning)?;
        }
        let Some(since) = self.finish(id, !has_failed || edited.is_empty())? else { return Ok(()) };
        if self.memory.reports_rounds {
            return Ok(());
        }
        // Codex reports no end of a patch that failed, nor of a command that it left running.
        if self.agent().calls.values().all(|other| other.since + ROUND < since) {
            let earlier = std::mem::take(&mut self.agent().calls);
            let roots = earlier.values().flat_map(|it| it.roots.clone()).unique().collect_vec();
            let ids = earlier.into_keys().collect_vec();
            self.tell_turns(&roots, |client| client.handle(Request::StopWaiting(ids.clone())))?;
            self.note_stranded_uses()?;
        }
        Ok(())
    }

    pub(super) fn round_ended(&mut self) -> Result<(), Error> {
        self.memory.reports_rounds = true;
        // The user or a rule refused these.
        for id in self.agent().calls.keys().cloned().collect_vec() {
            self.finish(&id, false)?;
        }
        self.note_stranded_uses()
    }

    /// Our MCP server stays where the session began, so a call from a worktree must name that.
    fn aim_own_tool(&self, call: &Call) {
        let names_none = call.tool_input["folder"].as_str().is_none_or(str::is_empty);
        // Codex takes new arguments only from a hook that also approves the call.
        if self.host == Host::ClaudeCode
            && call.own_tool().is_some()
            && call.tool_input.is_object()
            && names_none
            && let Some(first) = env::var_os("CLAUDE_PROJECT_DIR")
            && let Some((first, now)) = Root::find(first.as_ref()).ok().zip(self.trees.home())
            && first.path() != now.path()
            && first.shares_repository(&now)
        {
            let mut input = call.tool_input.clone();
            input["folder"] = now.working_path().to_string_lossy().into();
            self.reply.lock().input = Some(input);
        }
    }

    fn start(&mut self, call: &Call, request: fn(ToolCall) -> Request) -> Result<(), Error> {
        let Some(mut for_turn) = call.for_turn().filter(|_| self.settings.verify) else {
            return Ok(());
        };
        let named = call.own_tool().and_then(|_| call.tool_input["folder"].as_str());
        let cwd = self.event.cwd.join(named.unwrap_or_default());
        let edited = for_turn.edited_paths().into_iter().map(|it| cwd.join(it)).collect_vec();
        let roots = match &edited[..] {
            // A shell can reach the agent's tree from anywhere.
            [] => self.trees.around(&cwd).into_iter().chain(self.trees.home()).collect_vec(),
            _ => edited.iter().filter_map(|it| self.trees.around(it)).collect(),
        };
        for_turn.folder = Some(cwd);
        if !roots.iter().any(|root| for_turn.may_change_files(root)) {
            return Ok(());
        }
        let roots = roots.iter().map(|it| it.path().to_owned()).unique().collect_vec();
        self.tell_turns(&roots, |client| {
            begin_if_new(client)?;
            client.handle(request(for_turn.clone()))
        })?;
        self.agent().calls.insert(for_turn.id, Running { roots, since: SystemTime::now() });
        Ok(())
    }

    /// Returns when the call began, if it was being followed.
    fn finish(&mut self, id: &str, ran: bool) -> Result<Option<SystemTime>, Error> {
        let Some(Running { roots, since }) = self.agent().calls.remove(id) else { return Ok(None) };
        let request = || Request::ToolFinished { id: id.to_owned(), ran, shell: None };
        self.tell_turns(&roots, |client| client.handle(request()))?;
        self.agent().just_changed.extend(roots);
        Ok(Some(since))
    }

    /// A subagent answers for its own calls, and the main agent for all.
    fn tell_turns(
        &mut self,
        roots: &[PathBuf],
        tell: impl Fn(&Client) -> Result<Response, Error>,
    ) -> Result<(), Error> {
        for (root, agent) in roots.iter().cartesian_product([self.id, MAIN].into_iter().dedup()) {
            self.in_turn(agent, root, &tell)?;
        }
        Ok(())
    }

    fn note_stranded_uses(&mut self) -> Result<(), Error> {
        if self.awaits_subagents() {
            return Ok(());
        }
        for root in std::mem::take(&mut self.agent().just_changed) {
            if self.agent().roots.get(&root) == Some(&true) {
                self.note_stranded_uses_in(&root)?;
            }
        }
        Ok(())
    }

    fn note_stranded_uses_in(&mut self, root: &Path) -> Result<(), Error> {
        let note = self.in_turn(self.id, root, |client| {
            Ok(match client.handle(Request::StrandedUses {})? {
                Response::StrandedUses(Some(uses)) => Some((client.root().clone(), uses.message)),
                _ => None,
            })
        })?;
        let note = note.flatten().map(|(root, message)| self.trees.placed(&root, &message));
        self.reply.lock().for_model.extend(note);
        Ok(())
    }
}
