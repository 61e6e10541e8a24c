//! What an action can ask of Pi.

use std::cell::{Cell, OnceCell, RefCell};
use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::sync::mpsc::{Receiver, Sender};
use std::time::SystemTime;

use itertools::Itertools;
use serde_json::{Value, json};
use sextant_edit::{Permit, Step, Writer};
use sextant_index::disk::with_slashes;

use super::elsewhere::is_untouched_since;
use super::shell::Shell;
use super::{Progress, checksum};
use crate::contents;
use crate::failure::{Cannot, Failure, Result, fail, failure};
use crate::protocol::{
    HostAnswer, PlannedFile, ProgramExit, ReadOutcome, SessionEntry, SessionHistory, ToolRead,
    WorkspaceSetup, WorkspaceStep,
};
use crate::roots::{Place, Roots};
use crate::site::Site;
use crate::state::sweep::STAGED;

/// The most entries that are named in one command to a `bash` that is not Pi's own.
const MAX_NAMED: usize = 200;

pub(crate) struct Host<'a> {
    pub(crate) site: &'a Site,
    pub(crate) setup: WorkspaceSetup,
    pub(super) is_elsewhere: Cell<bool>,
    pub(super) reads_this_disk: OnceCell<bool>,
    pub(super) dialogs: Cell<u32>,
    /// The most bytes of one file that can reach the model through this line.
    pub(super) deliverable: Cell<usize>,
    /// The exchanges of this line, which the session does not hold yet.
    pub(super) unsaved: RefCell<Vec<SessionEntry>>,
    steps: Sender<Progress>,
    answers: Receiver<HostAnswer>,
}

pub(super) fn unanswered() -> Failure {
    failure!("the extension did not answer")
}

/// A name as the `path` of one of Pi's tools, which give some beginnings a meaning of their own.
fn tool_path(name: &str) -> String {
    let is_special = name.starts_with(['~', '@']) || name.starts_with("file:");
    if is_special { format!("./{name}") } else { name.to_owned() }
}

impl<'a> Host<'a> {
    pub(super) fn new(
        site: &'a Site,
        setup: WorkspaceSetup,
        steps: Sender<Progress>,
        answers: Receiver<HostAnswer>,
    ) -> Self {
        let (is_elsewhere, deliverable) = (Cell::new(setup.is_elsewhere), Cell::new(usize::MAX));
        let (reads_this_disk, dialogs, unsaved) = Default::default();
        Self {
            site,
            setup,
            is_elsewhere,
            reads_this_disk,
            dialogs,
            deliverable,
            unsaved,
            steps,
            answers,
        }
    }

    pub(super) fn ask(&self, step: WorkspaceStep) -> Option<HostAnswer> {
        self.steps.send((step, None)).ok()?;
        self.answers.recv().ok()
    }

    pub(crate) fn has_tool(&self, name: &str) -> bool {
        self.setup.tools.iter().any(|tool| tool == name)
    }

    /// Whether the tool is Pi's own, and so sure to act on this disk.
    pub(super) fn is_built_in(&self, name: &str) -> bool {
        !self.setup.replaced.iter().any(|tool| tool == name)
    }

    /// The tool that moves and deletes go through. It may be switched off.
    pub(super) fn shell(&self) -> Shell {
        let mut shells = [Shell::Bash, Shell::PowerShell].into_iter();
        shells.find(|shell| self.has_tool(shell.tool())).unwrap_or(Shell::Bash)
    }

    fn has_own_shell(&self) -> bool {
        self.is_built_in(self.shell().tool())
    }

    pub(super) fn read(
        &self,
        name: &str,
        offset: Option<u32>,
        limit: Option<u32>,
    ) -> Result<ToolRead> {
        if !self.has_tool("read") {
            fail!("reads go through Pi's `read` tool, which is switched off");
        }
        match self.ask(WorkspaceStep::Read { path: tool_path(name), offset, limit }) {
            Some(HostAnswer::Read(read)) if read.outcome == ReadOutcome::Aborted => {
                fail!("aborted")
            }
            Some(HostAnswer::Read(read)) => {
                self.dialogs.update(|count| count + read.dialogs);
                Ok(read)
            }
            _ => Err(unanswered()),
        }
    }

    /// Fails unless the hooks would let this call through, in each of its `forms`. The call itself is not made.
    pub(super) fn rehearse(&self, name: &str, forms: Vec<Value>) -> Result<()> {
        self.require(name)?;
        // Only Pi's own tools are sure to stop when told, and to guard the disk that the app writes.
        if !self.is_built_in(name) {
            fail!("RepoPrompt would go round the extension that provides `{name}`; use that tool");
        }
        for args in forms {
            match self.ask(WorkspaceStep::Rehearse { name: name.to_owned(), args }) {
                Some(HostAnswer::Passed) => {}
                Some(HostAnswer::Tool { error: None, .. }) => break,
                Some(HostAnswer::Tool { error: Some(why), .. }) => {
                    fail!("Pi's `{name}` tool would not make the change: {why}")
                }
                _ => return Err(unanswered()),
            }
        }
        Ok(())
    }

    /// A call of `write` in each spelling of its path, since a hook may know only one. A replaced
    /// tool gets one, as it may not stop when told.
    pub(super) fn write_forms(&self, place: &Place, content: &Value) -> Vec<Value> {
        let below = place.real.strip_prefix(&self.site.folder).ok();
        let relative = below.filter(|_| self.is_built_in("write"));
        let relative = relative.map(|below| tool_path(&with_slashes(below)));
        let absolute = place.real.to_string_lossy().into_owned();
        let paths = relative.into_iter().chain([absolute]);
        paths.map(|path| json!({ "path": path, "content": content })).collect()
    }

    fn require(&self, name: &str) -> Result<()> {
        if !self.has_tool(name) {
            fail!("this change goes through Pi's `{name}` tool, which is switched off");
        }
        Ok(())
    }

    pub(super) fn history(&self) -> Result<SessionHistory> {
        match self.ask(WorkspaceStep::History) {
            Some(HostAnswer::History(history)) => Ok(history),
            _ => Err(unanswered()),
        }
    }

    pub(crate) fn run(
        &self,
        program: &str,
        args: Vec<String>,
        timeout_ms: f64,
    ) -> Result<ProgramExit> {
        match self.ask(WorkspaceStep::Run { program: program.to_owned(), args, timeout_ms }) {
            Some(HostAnswer::Run(exit)) => Ok(exit),
            _ => Err(unanswered()),
        }
    }

    /// Calls one of Pi's tools. If it fails, `recover` has the last word. Each of the call's `forms`
    /// is put to the hooks, and the last is made, or the first that the user was asked about.
    fn tool(
        &self,
        name: &str,
        forms: Vec<Value>,
        unchanged: Option<PlannedFile>,
        doomed: Option<&Place>,
        permit: &Permit,
        recover: impl FnOnce(Failure) -> Result<()>,
    ) -> Result<()> {
        self.require(name)?;
        let doomed = doomed.map(|place| with_slashes(&place.real));
        let ticket = permit.ticket().map(with_slashes);
        let last = forms.len() - 1;
        let mut answers = forms.into_iter().enumerate().map(|(at, args)| {
            self.ask(WorkspaceStep::Tool {
                name: name.to_owned(),
                args,
                unchanged: unchanged.clone(),
                doomed: doomed.clone(),
                ticket: ticket.clone(),
                tentative: at < last,
            })
        });
        match answers.find(|answer| !matches!(answer, Some(HostAnswer::Passed))).flatten() {
            Some(HostAnswer::Tool { error: None, .. }) => Ok(()),
            Some(HostAnswer::Tool { error: Some(why), .. }) => {
                recover(failure!("Pi's `{name}` tool did not make the change: {why}"))
            }
            Some(HostAnswer::Stale) => Err(permit.stand_down()),
            _ => recover(unanswered()),
        }
    }

    fn write(
        &self,
        place: &Place,
        before: Option<&[u8]>,
        after: &[u8],
        permit: &Permit,
    ) -> Result<()> {
        if before.is_some() {
            permit.allow_in_place(place)?;
        }
        let path = place.real.to_string_lossy().into_owned();
        let text = before.map(|bytes| String::from_utf8_lossy(bytes).into_owned());
        let planned = String::from_utf8_lossy(after).into_owned();
        let unchanged = Some(PlannedFile { path, text, planned });
        // A failure can come after the last byte. One before it is for the journal to undo.
        let recover =
            |why| contents::bytes(place).ok().filter(|now| now == after).map(drop).ok_or(why);
        if let Ok(content) = str::from_utf8(after) {
            self.require("write")?;
            let is_built_in = self.is_built_in("write");
            if !is_built_in {
                self.confirm_by_reading(place)?;
            }
            let started = SystemTime::now();
            self.tool(
                "write",
                self.write_forms(place, &content.into()),
                unchanged,
                None,
                permit,
                recover,
            )?;
            if !is_built_in && before != Some(after) {
                self.notice_if_untouched(place, started);
            }
            return Ok(());
        }
        self.confirm_by_checksum(std::slice::from_ref(place))?;
        // `write` takes only text. Copying over the file keeps its mode, as `write` does.
        let staging = self.site.state.folder(STAGED)?;
        // Windows would copy a temporary file's attribute too, and not while the file is open.
        let fill = |path: &Path| File::create_new(path)?.write_all(after);
        let staged = tempfile::Builder::new().make_in(staging, fill).cannot("stage", place)?;
        let shell = self.shell();
        let command = shell.copy(&shell.quoted(staged.path()), &self.word(&place.real));
        let forms = vec![json!({ "command": command })];
        self.tool(shell.tool(), forms, unchanged, None, permit, recover)
    }

    /// Runs a command after which nothing may be left at `place`.
    fn take_away(
        &self,
        place: &Place,
        command: &str,
        doomed: Option<&Place>,
        permit: &Permit,
    ) -> Result<()> {
        let forms = vec![json!({ "command": command })];
        self.tool(self.shell().tool(), forms, None, doomed, permit, Err)?;
        if place.exists() {
            let doubt =
                if self.has_own_shell() { "" } else { ", which may have run on another disk" };
            fail!("`{place}` is still there after `{command}`{doubt}");
        }
        Ok(())
    }

    fn notice_if_untouched(&self, place: &Place, since: SystemTime) {
        if is_untouched_since(&place.real, since) {
            self.is_elsewhere.set(true);
        }
    }

    /// A path as a word for the shell. One that runs elsewhere has its own name for the working folder.
    fn word(&self, path: &Path) -> String {
        let below = path.strip_prefix(&self.site.folder).ok().filter(|_| !self.has_own_shell());
        self.shell().quoted(&below.map_or_else(|| path.to_owned(), |it| Path::new(".").join(it)))
    }

    fn words<'p>(&self, places: impl IntoIterator<Item = &'p Place>) -> String {
        places.into_iter().map(|place| self.word(&place.real)).join(" ")
    }

    /// Fails unless the shell finds the same bytes in these files as this disk holds. It is asked
    /// itself, since a sandbox may replace `bash` and leave `read` here.
    fn confirm_by_checksum(&self, files: &[Place]) -> Result<()> {
        if self.has_own_shell() {
            return Ok(());
        }
        if self.shell() == Shell::PowerShell {
            fail!("`powershell` may act on another disk, so nothing was changed; use that tool");
        }
        if files.is_empty() {
            return Ok(());
        }
        self.require("bash")?;
        let started = SystemTime::now();
        let args = json!({ "command": format!("cksum -- {}", self.words(files)) });
        let output = match self.ask(WorkspaceStep::Tool {
            name: "bash".to_owned(),
            args,
            unchanged: None,
            doomed: None,
            ticket: None,
            tentative: false,
        }) {
            Some(HostAnswer::Tool { error: None, output }) => output,
            Some(HostAnswer::Tool { error: Some(why), .. }) => {
                fail!(
                    "`bash` may act on another disk, and did not compare the files, so nothing was changed: {why}"
                )
            }
            _ => return Err(unanswered()),
        };
        let is_number = |word: &str| word.parse::<u64>().is_ok();
        let mut sums = output.lines().filter_map(|line| {
            let (sum, size) = line.split_whitespace().next_tuple()?;
            (is_number(sum) && is_number(size)).then(|| format!("{sum} {size}"))
        });
        for file in files {
            let theirs = sums.next();
            if theirs != Some(checksum::of(&file.real).cannot("read", file)?) {
                if theirs.is_some() {
                    self.notice_if_untouched(file, started);
                }
                fail!(
                    "Pi's `bash` does not find the same `{file}` as this disk holds, so nothing was changed; use `bash` itself"
                );
            }
        }
        Ok(())
    }

    /// The command that deletes `place`. Where the shell may see more in a folder than we kept a
    /// copy of, each entry is named, so that the rest stays.
    fn removal(&self, place: &Place) -> Result<String> {
        let (shell, roots) = (self.shell(), Roots::new(&self.site.folder, &[])?);
        if self.has_own_shell() {
            return Ok(shell.delete(&roots, place));
        }
        let entries = roots.entries_at(place);
        if entries.len() > MAX_NAMED {
            fail!(
                "`{shell}` may act on another disk, and `{place}` holds too much to compare; use `{shell}` itself"
            );
        }
        self.confirm_by_checksum(&roots.files_at(place))?;
        let commands =
            [("rm -f", false), ("rmdir", true)].into_iter().filter_map(|(program, folders)| {
                let chosen = entries.iter().filter(|(_, kind)| kind.is_dir() == folders);
                let words = self.words(chosen.map(|(place, _)| place));
                (!words.is_empty()).then(|| format!("{program} -- {words}"))
            });
        Ok(shell.chain(commands))
    }
}

/// Changes go through Pi's own tools, where other extensions' permission hooks see them.
impl Writer<Place> for Host<'_> {
    fn apply(&self, step: &Step<Place>, permit: &Permit) -> Result<()> {
        let place = step.subject();
        if place.real.to_str().is_none() {
            fail!("the name of `{place}` is not UTF-8, which Pi's tools cannot express");
        }
        match step {
            Step::Write { before, after, .. } => {
                self.write(place, before.as_deref(), after, permit)
            }
            Step::Move { to, .. } => {
                if !self.has_own_shell() {
                    let files = Roots::new(&self.site.folder, &[])?.files_at(place);
                    self.confirm_by_checksum(&files[..files.len().min(MAX_NAMED)])?;
                }
                let missing_folder = to.real.parent().filter(|parent| !parent.is_dir());
                let shell = self.shell();
                let mkdir = missing_folder.map(|it| shell.make_folder(&self.word(it)));
                let rename = shell.rename(&self.word(&place.real), &self.word(&to.real));
                self.take_away(place, &shell.chain(mkdir.into_iter().chain([rename])), None, permit)
            }
            Step::Delete(_) => self.take_away(place, &self.removal(place)?, Some(place), permit),
        }
    }
}
