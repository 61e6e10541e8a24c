//! The place and the limits of one run: the user's tree, or a copy of it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use itertools::Itertools;
use sextant_index::process::{self, End, Limits};
use sextant_index::{Tree, disk};

use crate::checker::Checker;
use crate::diagnostic::{Diagnostic, Reading};
use crate::{output, paths};

const MAX_OUTPUT_BYTES: usize = 128 << 20;
/// How much of a refusal's explanation is kept.
const MAX_REFUSAL_LINES: usize = 8;
/// What a build tool says when the compiler under it dies.
const CRASHES: [&str; 4] = ["signal: ", "internal compiler error", "OutOfMemory", "No space left"];

/// Why a run has no result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Failure {
    Missing,
    /// With what it said, if anything.
    Crashed(String),
    /// It works, but would not take the project, and said why with no line to show for it.
    Refused(String),
    /// Its package had another folder at the baseline.
    Moved,
    TimedOut,
    Interrupted,
}

/// When to give up.
#[derive(Clone, Copy)]
pub(crate) struct Patience<'p> {
    pub(crate) deadline: Instant,
    pub(crate) is_interrupted: &'p (dyn Fn() -> bool + Sync),
}

impl Patience<'_> {
    pub(crate) fn check(&self) -> Result<(), Failure> {
        if (self.is_interrupted)() {
            return Err(Failure::Interrupted);
        }
        if Instant::now() < self.deadline { Ok(()) } else { Err(Failure::TimedOut) }
    }
}

/// What a program printed.
pub(crate) struct Printed {
    pub(crate) status: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Printed {
    pub(crate) fn both(&self) -> String {
        format!("{}\n{}", self.stdout, self.stderr)
    }

    /// A run that failed and named no error has checked nothing.
    pub(crate) fn vouches_for(&self, reading: Reading) -> Result<Reading, Failure> {
        if self.status == 0 || reading.errors().next().is_some() {
            return Ok(reading);
        }
        let text = output::without_escapes(&format!("{}\n{}", self.stderr, self.stdout));
        // Output that is meant for programs explains nothing.
        let lines = text.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with('{'));
        let error = lines.clone().find(|it| it.to_lowercase().contains("error"));
        let said = error.or(lines.clone().next_back()).map(str::to_owned);
        Err(Failure::Crashed(said.unwrap_or_else(|| format!("exit status {}", self.status))))
    }

    /// The same for a tool that starts to explain a refusal on a line that holds `sign`.
    pub(crate) fn vouches_or_refuses(
        &self,
        reading: Reading,
        sign: &str,
    ) -> Result<Reading, Failure> {
        self.vouches_for(reading).map_err(|crash| {
            let text = output::without_escapes(&format!("{}\n{}", self.stderr, self.stdout));
            let lines = text.lines().map(str::trim).filter(|it| !it.starts_with('{'));
            let explanation = lines.skip_while(|it| !it.contains(sign)).filter(|it| !it.is_empty());
            let said = explanation.take(MAX_REFUSAL_LINES).join("\n");
            let has_crashed = said.is_empty() || CRASHES.iter().any(|it| text.contains(it));
            if has_crashed { crash } else { Failure::Refused(said) }
        })
    }
}

pub(crate) struct Site<'s> {
    pub(crate) checker: &'s Checker,
    /// The user's tree.
    pub(crate) root: &'s Path,
    pub(crate) tree: &'s Tree,
    /// The root, or its copy.
    pub(crate) top: &'s Path,
    /// For what the checker keeps between its runs here.
    pub(crate) scratch: PathBuf,
    pub(crate) patience: Patience<'s>,
}

impl Site<'_> {
    pub(crate) fn is_copy(&self) -> bool {
        self.top != self.root
    }

    pub(crate) fn folder(&self) -> PathBuf {
        paths::normal(&self.top.join(&self.checker.folder))
    }

    /// The checker's program. One that is in the tree, such as `gradlew`, works where it lies.
    pub(crate) fn command(&self) -> Result<Command, Failure> {
        let program = self.checker.program.as_ref().ok_or(Failure::Missing)?;
        let own = paths::below(self.root, program).filter(|it| self.tree.file(it).is_some());
        Ok(Command::new(own.map_or_else(|| program.clone(), |it| self.top.join(it))))
    }

    pub(crate) fn run(&self, command: &mut Command) -> Result<Printed, Failure> {
        self.patience.check()?;
        command.current_dir(self.folder()).env("PWD", self.folder());
        command.env("NO_COLOR", "1").env_remove("FORCE_COLOR");
        if self.is_copy() {
            // A hook is told where the user's repository is.
            for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"] {
                command.env_remove(variable);
            }
            command.env("GIT_CEILING_DIRECTORIES", self.top.parent().unwrap_or(self.top));
        }
        let limits = Limits { deadline: self.patience.deadline, max_bytes: MAX_OUTPUT_BYTES };
        let output = process::run_unless(command, &[], limits, self.patience.is_interrupted)
            .map_err(|error| Failure::Crashed(error.to_string()))?;
        let status = match output.end {
            End::Exited(it) => it.code().ok_or_else(|| Failure::Crashed(it.to_string()))?,
            End::TimedOut => return Err(self.patience.check().err().unwrap_or(Failure::TimedOut)),
            End::Overflowed => return Err(Failure::Crashed("it printed without end".into())),
        };
        // Messages must read the same wherever the run was.
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| {
            let text = String::from_utf8_lossy(&bytes);
            text.replace(&*self.top.to_string_lossy(), &self.root.to_string_lossy())
        });
        Ok(Printed { status, stdout, stderr })
    }

    /// The path of the file that `word` names in `folder`, which starts at the root.
    pub(crate) fn locate(&self, folder: &str, word: &str) -> Option<String> {
        let named = paths::normal(&self.top.join(folder).join(word));
        let inside = |it: &Path| paths::below(self.top, it).or_else(|| paths::below(self.root, it));
        let path = inside(&named).or_else(|| inside(&dunce::canonicalize(&named).ok()?));
        let path = path.unwrap_or_else(|| disk::with_slashes(&named));
        self.top.join(&path).is_file().then_some(path)
    }

    /// The diagnostics in `text`, whose paths start at the checker's folder.
    pub(crate) fn read(&self, text: &str) -> Vec<Diagnostic> {
        self.read_with(text, &|word| self.locate(&self.checker.folder, word))
    }

    /// The same for other paths. What is said twice, as for two targets, counts once.
    pub(crate) fn read_with(
        &self,
        text: &str,
        locate: &dyn Fn(&str) -> Option<String>,
    ) -> Vec<Diagnostic> {
        let known = RefCell::new(HashMap::new());
        let locate = |word: &str| {
            known.borrow_mut().entry(word.to_owned()).or_insert_with(|| locate(word)).clone()
        };
        distinct(output::read(text, &locate))
    }
}

pub(crate) fn distinct(diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let key = |it: &Diagnostic| (it.path.clone(), it.line, it.column, it.message.clone());
    diagnostics.into_iter().unique_by(key).collect()
}
