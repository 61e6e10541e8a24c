//! The bridge to the RepoPrompt app, through `rp-cli`.

mod binding;
mod command;
mod guards;
mod output;
mod result;
mod selection;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::time::Instant;

use itertools::Itertools;
use serde_json::Value;
use sextant_index::disk::with_slashes;

use crate::contents::MAX_BYTES;
use crate::embedded::{NO_PIPES, Outcome, SEPARATOR};
use crate::failure::{Cannot, Result, fail};
use crate::gates;
use crate::guard::{Guard, whole};
use crate::language::{Disk, Line};
use crate::pi::auto_select::Snapshot;
use crate::pi::host::Host;
use crate::pi::session::TabKey;
use crate::protocol::{Binding, Blocked, ProgramExit, RpExecParams};
use crate::selection::Selection;

const OTHER_BACKEND: &str = "To work without the app, set `workspaceBackend` to \"embedded\".";
/// For the calls that we make ourselves, which nobody should wait long for.
const UPKEEP_TIMEOUT_MS: f64 = 10_000.0;

/// What a session knows of the app.
pub(super) struct Link {
    pub(super) binding: Option<Binding>,
    /// When the app last confirmed the binding.
    pub(super) checked: Option<Instant>,
    /// What reads have put in each tab's selection.
    pub(super) managed: BTreeMap<TabKey, Snapshot>,
    /// What the branch wants there instead, for each tab that has not been brought in line yet.
    pub(super) wanted: BTreeMap<TabKey, Selection>,
}

pub(super) struct Bridge<'a> {
    pub(super) host: &'a Host<'a>,
    pub(super) program: Option<&'a str>,
    pub(super) link: &'a mut Link,
}

/// Where a call goes, and how `rp-cli` is to behave.
#[derive(Clone, Copy)]
struct Route<'a> {
    window: Option<u32>,
    tab: Option<&'a str>,
    quiet: bool,
    raw_json: bool,
    fail_fast: bool,
    timeout_ms: f64,
}

impl<'a> Route<'a> {
    fn upkeep(binding: &'a Binding) -> Self {
        Self {
            window: Some(binding.window_id),
            tab: Some(binding.selector()),
            quiet: true,
            raw_json: true,
            fail_fast: true,
            timeout_ms: UPKEEP_TIMEOUT_MS,
        }
    }

    fn argv(&self, command: String) -> Vec<String> {
        let window = self.window.into_iter().flat_map(|id| ["-w".to_owned(), id.to_string()]);
        let tab = self.tab.into_iter().flat_map(|tab| ["-t", tab]);
        let switches =
            [(self.quiet, "-q"), (self.raw_json, "--raw-json"), (self.fail_fast, "--fail-fast")];
        let switches = switches.into_iter().filter_map(|(is_on, switch)| is_on.then_some(switch));
        // Left to itself, `rp-cli` gives up on a call after 300 seconds.
        let timeout = ["--tool-timeout".to_owned(), (self.timeout_ms / 1000.0).ceil().to_string()];
        window
            .chain(tab.chain(switches).map(str::to_owned))
            .chain(timeout)
            .chain(["-e".to_owned(), command])
            .collect()
    }
}

impl Bridge<'_> {
    /// Runs `rp-cli`. Failing to reach the app, or the tab, is an error; a command that fails is not.
    fn run(&self, argv: Vec<String>, timeout_ms: f64) -> Result<ProgramExit> {
        let Some(program) = self.program else {
            fail!(
                "neither rp-cli nor rpce-cli is on PATH; install it from RepoPrompt's settings. {OTHER_BACKEND}"
            );
        };
        let exit = self.host.run(program, argv, timeout_ms)?;
        match (&exit.stopped, exit.code) {
            (Some(why), _) => fail!("{program} {why}. The app may have done part of the work."),
            // Under `-e` every failure to connect is 73, and only the text tells them apart.
            (_, 73 | 74) => {
                let text = exit.stderr.lines().chain(exit.stdout.lines());
                let first = text.map(str::trim).find(|line| !line.is_empty());
                let why = first.unwrap_or("no reason given").trim_start_matches("Error: ");
                fail!(
                    "{program} did not reach RepoPrompt: {}. The app must be running, with its MCP \
                     server enabled and this client approved. {OTHER_BACKEND}",
                    why.trim_end_matches('.'),
                )
            }
            _ => Ok(exit),
        }
    }

    /// The JSON that answers one of our own calls.
    fn ask(&self, argv: Vec<String>) -> Result<Value> {
        let exit = self.run(argv, UPKEEP_TIMEOUT_MS)?;
        if exit.code != 0 || result::missed_tab(&exit) {
            fail!("RepoPrompt answered: {}", result::text_of(&exit));
        }
        let first = serde_json::Deserializer::from_str(&exit.stdout).into_iter().next();
        Ok(first.and_then(std::result::Result::ok).unwrap_or_default())
    }

    /// The absolute path that the app means by `path`.
    fn absolute(&self, path: &str) -> String {
        let bound = self.link.binding.iter().flat_map(|it| &it.workspace_roots).map(Path::new);
        let roots = bound.pad_using(1, |_| &*self.host.site.folder);
        let by_name = roots.clone().filter_map(|root| {
            Some(root.join(Path::new(path).strip_prefix(root.file_name()?).ok()?))
        });
        let guesses = roots.map(|root| root.join(path)).chain(by_name).collect_vec();
        let best = guesses.iter().find(|it| it.symlink_metadata().is_ok());
        let best = best.or_else(|| guesses.iter().find(|it| it.parent().is_some_and(Path::is_dir)));
        with_slashes(&best.unwrap_or(&guesses[0]).components().collect::<std::path::PathBuf>())
    }

    pub(super) fn exec(&mut self, line: &Line, params: &RpExecParams) -> Result<Outcome> {
        let is_overridden = params.window_id.is_some() || params.tab.is_some();
        let roots_before = self.link.binding.as_ref().map(|it| it.workspace_roots.clone());
        let mut warnings = Vec::from_iter(self.catch_up());
        let binding = self.link.binding.clone();
        let window = params.window_id.or(binding.as_ref().map(|it| it.window_id));
        let tab = self.tab_selector(window, params.tab.as_deref())?;
        let route = Route {
            window,
            tab: tab.as_deref(),
            quiet: params.quiet,
            raw_json: params.raw_json,
            fail_fast: params.fail_fast,
            timeout_ms: params.timeout_ms,
        };
        let mut outcome = if route.window.is_some() && route.tab.is_some() {
            if gates::writes(line) {
                self.check_writable(roots_before.filter(|_| params.window_id.is_none()))?;
            }
            self.run_line(line, params, route)?
        } else if gates::runs_unbound(line) {
            warnings
                .push("no window and tab are bound; most commands need rp_bind first.".to_owned());
            self.run_line(line, params, route)?
        } else {
            Outcome::blocked(Blocked::Unbound)
        };

        if outcome.blocked.is_none() {
            if !is_overridden {
                self.release_named_paths(line);
            }
            self.follow_workspace_changes(line);
        }
        let preface: String =
            warnings.iter().map(|warning| format!("Warning: {warning}\n\n")).collect();
        if let Some(read) = outcome.read.as_mut().filter(|read| read.body_line > 0) {
            read.body_line += preface.lines().count() as u32;
        }
        outcome.text.insert_str(0, &preface);
        Ok(outcome)
    }

    /// A write must be one that the user allows, and go to the folders that were bound.
    fn check_writable(&self, bound_roots: Option<Vec<String>>) -> Result<()> {
        if !self.host.has_tool("edit") && !self.host.has_tool("write") {
            fail!("this line writes, and Pi's `edit` and `write` tools are both switched off");
        }
        let (Some(before), Some(binding)) = (bound_roots, &self.link.binding) else {
            return Ok(());
        };
        if let Some(lost) = before.iter().find(|root| !binding.workspace_roots.contains(root)) {
            fail!(
                "the bound workspace no longer has {lost}, and now has {}. Nothing ran; send the \
                 line again if it is meant for those folders.",
                binding.workspace_roots.join(", "),
            );
        }
        Ok(())
    }

    /// Sends each run of segments to the app, but for those that the engine answers.
    fn run_line(
        &mut self,
        line: &Line,
        params: &RpExecParams,
        route: Route<'_>,
    ) -> Result<Outcome> {
        let site = self.host.site;
        let roots = self.roots()?;
        let guard = &Guard::new(site, &roots, Some(self.host));
        let to = line.redirect.as_ref();
        let target = to.map(|to| self.output_place(&to.path)).transpose()?;
        if let Some(place) = &target {
            crate::output::check(site, self.host, place)?;
        }
        let app_outputs = self.check_app_outputs(line)?;
        let runs = line.segments.chunk_by(|a, b| !a.call.stays_here() && !b.call.stays_here());
        let spell = |run| command::spell(line, run, &params.line.cmd, &|path| self.absolute(path));
        let runs: Vec<_> =
            runs.map(|run| spell(run).map(|command| (run, command))).try_collect()?;

        let mut total = Outcome { ok: true, exit_code: Some(0), ..Outcome::default() };
        let (mut texts, mut printed) = (Vec::new(), Vec::new());
        for (run, command) in runs {
            let (outcome, stdout) = match run {
                [only] if only.call.stays_here() => (self.answer_here(guard, only, params), None),
                _ if let Some(own) = self.vet(guard, run, params, route)? => (own, None),
                _ => {
                    let exit = self.run(route.argv(command), route.timeout_ms)?;
                    self.vet_answer(guard, run, &exit.stdout)?;
                    (result::judge(run, &exit, params), Some(exit.stdout))
                }
            };
            printed.push(stdout.as_ref().unwrap_or(&outcome.text).trim_end().to_owned());
            texts.push(outcome.text);
            total.edit_noop |= outcome.edit_noop;
            total.read = outcome
                .read
                .map(|read| crate::DeliveredRead { path: self.absolute(&read.path), ..read });
            if !outcome.ok {
                (total.ok, total.exit_code) = (false, outcome.exit_code);
                if params.fail_fast || run.iter().any(|segment| segment.guards_next) {
                    break;
                }
            }
        }
        total.text = texts.join(SEPARATOR);
        if total.ok {
            self.record_app_outputs(&app_outputs);
        }
        if let Some((to, place)) = to.zip(target) {
            let text = if total.ok { printed.join(SEPARATOR) } else { total.text };
            total.text = crate::output::redirect(site, self.host, to, &place, (total.ok, &text))?;
        }
        if line.segments.iter().any(|segment| segment.has_pipe) && !params.raw_json {
            total.text += &format!("\n\nNote: {NO_PIPES}");
        }
        Ok(total)
    }
}

impl Disk for Bridge<'_> {
    fn exists(&self, path: &str) -> bool {
        Path::new(&self.absolute(path)).exists()
    }

    fn payload(&self, path: &str) -> Result<String> {
        let (site, roots) = (self.host.site, self.roots()?);
        let file = site.folder.join(path);
        let found = file.metadata().cannot("read", path)?;
        if !found.is_file() || found.len() > MAX_BYTES {
            fail!("`{path}` is not a regular file of at most {} MiB", MAX_BYTES >> 20);
        }
        Guard::new(site, &roots, Some(self.host)).admit(&roots.anywhere(&file), &whole())?;
        fs::read_to_string(file).cannot("read", path)
    }
}
