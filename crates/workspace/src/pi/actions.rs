//! `rp_exec`, `rp_bind` and the return to a branch, on whichever backend is in use.

use super::auto_select::add_read;
use super::bridge::{self, Bridge};
use super::explore::explore;
use super::host::Host;
use super::session::{Backend, Session};
use crate::app_state::{AppState, Window};
use crate::embedded::{Context, Outcome, RunOptions};
use crate::failure::{Result, fail, failure};
use crate::gates;
use crate::guard::Guard;
use crate::language::{self, Line};
use crate::programs::{REPOPROMPT_PROGRAMS, find_program};
use crate::protocol::{
    DeliveredRead, RpExecParams, WorkspaceAction, WorkspaceBackend, WorkspaceReply,
};
use crate::roots::Roots;
use crate::truncate::truncate_around;

const ELSEWHERE: &str = "\n\nNote: Pi's tools act on another disk, and rp_exec sees only the local one. Use those tools.";

pub(super) fn perform(
    host: &Host<'_>,
    session: &mut Option<Session>,
    action: WorkspaceAction,
) -> WorkspaceReply {
    let mut reply = WorkspaceReply::default();
    let is_exec = matches!(&action, WorkspaceAction::Exec { params } if !params.raw_json);
    let roots = Roots::new(&host.site.folder, &host.setup.extra_roots);
    let result = roots.and_then(|roots| {
        // It has no part in the binding or the selection, which may be another extension's.
        if let WorkspaceAction::Explore { params } = &action {
            return explore(host, &roots, params).map(|found| reply = found);
        }
        let program = (host.setup.backend != WorkspaceBackend::Embedded)
            .then(|| Some(find_program(REPOPROMPT_PROGRAMS)?.to_string_lossy().into_owned()))
            .flatten();
        let is_bridge = program.is_some() || host.setup.backend == WorkspaceBackend::RepoPrompt;
        let is_current = |session: &Session| {
            matches!(session.backend, Backend::Bridge(_)) == is_bridge
                && !matches!(action, WorkspaceAction::Restore)
        };
        let session = match session.take().filter(is_current) {
            Some(current) => session.insert(current),
            None if is_bridge => session.insert(Session::bridge(&host.history()?)),
            None => session.insert(Session::embedded(&host.history()?, &roots)),
        };
        let result = Action { host, roots: &roots, program: program.as_deref(), reply: &mut reply }
            .run(&mut session.backend, action);
        reply.binding = session.binding(&roots);
        reply.entries = session.new_entries(&roots);
        reply.entries.extend(host.unsaved.take());
        result
    });
    if let Err(failure) = result {
        (reply.ok, reply.text) = (false, format!("Error: {failure}"));
    }
    reply.is_elsewhere = host.is_elsewhere.get();
    if reply.is_elsewhere && is_exec {
        reply.text += ELSEWHERE;
    }
    reply
}

struct Action<'a> {
    host: &'a Host<'a>,
    roots: &'a Roots,
    program: Option<&'a str>,
    reply: &'a mut WorkspaceReply,
}

impl<'a> Action<'a> {
    fn bridge<'l>(&self, link: &'l mut bridge::Link) -> Bridge<'l>
    where
        'a: 'l,
    {
        Bridge { host: self.host, program: self.program, link }
    }

    fn run(mut self, backend: &mut Backend, action: WorkspaceAction) -> Result<()> {
        match (action, backend) {
            (WorkspaceAction::Exec { params }, backend) => return self.exec(backend, &params),
            (WorkspaceAction::Bind { tab, .. }, _) if tab.trim().is_empty() => {
                fail!("`tab` is empty")
            }
            (WorkspaceAction::Bind { window_id, tab }, Backend::Embedded { app_state, window }) => {
                let shown = Window { tab, ..app_state.window(window_id)? };
                self.reply.text = bound_message(window_id, &shown.tab, &shown.workspace);
                app_state.show(shown);
                *window = window_id;
            }
            (WorkspaceAction::Bind { window_id, tab }, Backend::Bridge(link)) => {
                let binding = self.bridge(link).bind(window_id, &tab)?;
                let workspace = binding.workspace_name.unwrap_or_default();
                self.reply.text = bound_message(window_id, &binding.tab, &workspace);
            }
            (WorkspaceAction::Restore, Backend::Embedded { .. })
            | (WorkspaceAction::Explore { .. }, _) => {}
            (WorkspaceAction::Restore, Backend::Bridge(link)) => {
                self.reply.text = self.bridge(link).catch_up().unwrap_or_default();
            }
        }
        self.reply.ok = true;
        Ok(())
    }

    fn exec(&mut self, backend: &mut Backend, params: &RpExecParams) -> Result<()> {
        let guard = &Guard::new(self.host.site, self.roots, Some(self.host));
        let line = match backend {
            Backend::Embedded { .. } => language::parse(&params.line.cmd, guard),
            Backend::Bridge(link) => language::parse(&params.line.cmd, &self.bridge(link)),
        };
        let line = line.map_err(|error| failure!("{error}"))?;
        if line.single_read().is_some() {
            // A character has four bytes at most.
            self.host.deliverable.set((4.0 * params.max_output_chars.max(1.0)) as usize);
        }
        let gate = gates::blocking(&line, &params.line);
        let outcome = match (gate, &mut *backend) {
            (Some(gate), _) => Outcome::blocked(gate),
            (None, Backend::Embedded { app_state, window }) => {
                self.on_app_state(guard, app_state, *window, &line, params)?
            }
            (None, Backend::Bridge(_)) if line.calls().all(|call| call.stays_here()) => self
                .on_app_state(
                    guard,
                    &mut AppState::default(),
                    Window::first().id,
                    &line,
                    &RpExecParams { window_id: None, ..params.clone() },
                )?,
            (None, Backend::Bridge(link)) => self.bridge(link).exec(&line, params)?,
        };
        let read = self.report(outcome, &line, params);

        let is_overridden = params.window_id.is_some() || params.tab.is_some();
        let Some(read) = read.filter(|_| self.host.setup.auto_select && !is_overridden) else {
            return Ok(());
        };
        match backend {
            Backend::Embedded { app_state, window } => {
                if let (Ok(window), Some(place)) =
                    (app_state.window(*window), self.roots.confine(read.path.clone().into()))
                {
                    let tab = app_state.tab_mut(&window.workspace, &window.tab);
                    add_read(&mut tab.selection, &mut tab.managed, &place.name, &read);
                }
            }
            // A read that succeeded stays a success.
            Backend::Bridge(link) => _ = self.bridge(link).select_read(&read),
        }
        Ok(())
    }

    fn on_app_state(
        &self,
        guard: &Guard<'_>,
        app_state: &mut AppState,
        bound: u32,
        line: &Line,
        params: &RpExecParams,
    ) -> Result<Outcome> {
        let mut window = app_state.window(params.window_id.unwrap_or(bound))?;
        if let Some(tab) = &params.tab {
            window.tab.clone_from(tab);
        }
        let options = RunOptions::of(params);
        let (site, roots, writer) = (self.host.site, guard.roots, self.host);
        let outcome = Context {
            site,
            roots,
            guard,
            writer,
            oracle: Some(self.host),
            options,
            app_state,
            window,
            outcome: Outcome::default(),
        }
        .run(line);
        Ok(Outcome { exit_code: Some(i32::from(!outcome.ok)), ..outcome })
    }

    /// Fills in the reply, and returns the lines that it delivers if the line was a single read.
    fn report(
        &mut self,
        outcome: Outcome,
        line: &Line,
        params: &RpExecParams,
    ) -> Option<DeliveredRead> {
        let limit = params.max_output_chars.max(1.0) as usize;
        let cut = truncate_around(&outcome.text, &outcome.paid, limit, !outcome.ok);
        let read = line.single_read().zip(outcome.read).filter(|_| outcome.ok).and_then(
            |(segment, mut read)| {
                read.cacheable &= !(segment.call.bypass_cache
                    || segment.has_pipe
                    || params.raw_json
                    || cut.is_some());
                if let Some(cut) = &cut {
                    let delivered = (cut.whole_lines as u32).checked_sub(read.body_line + 1)?;
                    read.last_line = read.last_line.min(read.first_line.saturating_add(delivered));
                }
                Some(read)
            },
        );
        *self.reply = WorkspaceReply {
            ok: outcome.ok,
            exit_code: outcome.exit_code,
            truncated: cut.is_some(),
            edit_noop: outcome.edit_noop,
            writes: outcome.blocked.is_none() && gates::writes(line),
            blocked: outcome.blocked,
            read: read.clone().filter(|read| read.body_line > 0),
            text: cut.map_or(outcome.text, |cut| cut.text),
            ..WorkspaceReply::default()
        };
        if self.reply.text.is_empty() {
            self.reply.text = "(no output)".to_owned();
        }
        read
    }
}

fn bound_message(window: u32, tab: &str, workspace: &str) -> String {
    format!("Bound to window {window}, tab \"{tab}\", in workspace \"{workspace}\".")
}
