//! Tool calls: what each claims, in which trees, and the uses that a round of them left behind.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use itertools::Itertools;
use sextant_engine::{Client, Error, Request, Response, ToolCall};

use super::Hook;
use super::event::Call;
use super::session::{Agent, MAIN, Running};
use super::trees::begin_if_new;

/// Calls that start within this time of one another are of one round.
const ROUND: Duration = Duration::from_secs(1);

impl Hook<'_> {
    pub(super) fn call_started(&mut self, call: &Call) -> Result<(), Error> {
        // That shell call does nothing but hand its patch on.
        if let Some(parent) = &call.parent_tool_use_id {
            self.finish(parent, false, None)?;
        }
        let Some((call, roots)) = self.follow(call) else { return Ok(()) };
        self.tell_turns(&roots, |client| {
            begin_if_new(client)?;
            client.handle(Request::ToolStarted(call.clone()))
        })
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
        let Some((call, _)) = self.follow(call) else { return Ok(()) };
        let ran = !has_failed || edited.is_empty();
        let Some(since) = self.finish(id, ran, Some(&call))? else { return Ok(()) };
        if self.memory.reports_rounds {
            return Ok(());
        }
        // Codex reports no end of a patch that failed, and a command may run on in the background.
        if self.agent().calls.values().all(|other| other.since + ROUND < since) {
            self.drop_calls(|call| call.is_edit)?;
            let roots = self.agent().calls.values().flat_map(|it| it.roots.clone());
            let roots = roots.unique().collect_vec();
            self.tell_turns(&roots, |client| client.handle(Request::LookBetweenCalls))?;
            self.note_stranded_uses()?;
        }
        Ok(())
    }

    pub(super) fn round_ended(&mut self) -> Result<(), Error> {
        self.memory.reports_rounds = true;
        self.drop_calls(|_| true)?;
        self.note_stranded_uses()
    }

    /// Ends those calls with no reported end that `were_refused`, so that they account for nothing.
    pub(super) fn drop_calls(&mut self, were_refused: fn(&Running) -> bool) -> Result<(), Error> {
        let over = self.agent().calls.iter().filter(|(_, it)| it.has_run || were_refused(it));
        for (id, ran) in over.map(|(id, it)| (id.clone(), it.has_run)).collect_vec() {
            self.finish(&id, ran, None)?;
        }
        Ok(())
    }

    /// Notes a call that can change files, and gives it in the engine's terms, with its trees.
    fn follow(&mut self, call: &Call) -> Option<(ToolCall, Vec<PathBuf>)> {
        let mut for_turn = call.for_turn().filter(|_| self.settings.verify)?;
        let named = call.own_tool().and_then(|_| call.tool_input["folder"].as_str());
        let cwd = self.event.cwd.join(named.unwrap_or_default());
        let edited = for_turn.edited_paths().into_iter().map(|it| cwd.join(it)).collect_vec();
        for_turn.folder = Some(cwd.clone());
        if let Some(known) = self.agent().calls.get(&for_turn.id) {
            return Some((for_turn, known.roots.clone()));
        }
        let roots = match &edited[..] {
            // A shell can reach the agent's tree from anywhere.
            [] => self.trees.around(&cwd).into_iter().chain(self.trees.home()).collect_vec(),
            _ => edited.iter().filter_map(|it| self.trees.around(it)).collect(),
        };
        roots.iter().find(|root| for_turn.may_change_files(root))?;
        let roots = roots.iter().map(|it| it.path().to_owned()).unique().collect_vec();
        let (since, is_edit) = (SystemTime::now(), !edited.is_empty());
        let running = Running { roots: roots.clone(), since, is_edit, has_run: false };
        self.agent().calls.insert(for_turn.id.clone(), running);
        Some((for_turn, roots))
    }

    /// Returns when the call began, if it was being followed. It is told `anew` to a turn that missed
    /// its start, or that a stop or a prompt of the main agent's has closed since.
    fn finish(
        &mut self,
        id: &str,
        ran: bool,
        anew: Option<&ToolCall>,
    ) -> Result<Option<SystemTime>, Error> {
        let Some(call) = self.agent().calls.get_mut(id) else { return Ok(None) };
        call.has_run = ran;
        let (roots, since) = (call.roots.clone(), call.since);
        self.tell_turns(&roots, |client| {
            begin_if_new(client)?;
            anew.map(|it| client.handle(Request::ToolRunning(it.clone()))).transpose()?;
            client.handle(Request::ToolFinished { id: id.to_owned(), ran, shell: None })
        })?;
        self.agent().calls.remove(id);
        self.agent().just_changed.extend(roots);
        Ok(Some(since))
    }

    /// A subagent answers for its own calls, and the main agent for all.
    pub(super) fn tell_turns(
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
        for root in std::mem::take(&mut self.agent().just_changed) {
            if self.agent().roots.get(&root) == Some(&true)
                && !self.awaits_subagent(&root, Agent::seems_at_work)
            {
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
