//! Which commands the user lets run in a project. It is kept in the state folder, and nothing in
//! the project has a say in it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sextant_index::{Root, folders};
use sextant_syntax::printable;
use ts_rs::TS;

/// A command is listed with this many of its folders.
const NAMED_FOLDERS: usize = 3;

/// A command, and where it runs.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
pub struct Invocation {
    /// As a person would type it.
    pub command: String,
    /// From the root.
    pub folder: String,
}

impl Invocation {
    /// One line for each command, with its folders as they are reached from the working folder.
    pub fn list(all: &[Self], root: &Root) -> Vec<String> {
        let line = |command: &String| {
            let folders = all.iter().filter(|it| it.command == *command);
            let folders = folders.map(|it| root.display(&it.folder)).collect_vec();
            let named =
                folders.iter().take(NAMED_FOLDERS).map(|it| if it.is_empty() { "." } else { it });
            let place = match folders.len().saturating_sub(NAMED_FOLDERS) {
                0 if folders == [""] => String::new(),
                0 => format!("  (in {})", named.format(", ")),
                more => format!("  (in {} and {more} more)", named.format(", ")),
            };
            printable(&format!("{command}{place}")).into_owned()
        };
        all.iter().map(|it| &it.command).unique().map(line).collect()
    }
}

/// The user's answers for one project. Every later version must read them.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Consent {
    root: PathBuf,
    allowed: BTreeSet<Invocation>,
    refused: BTreeSet<Invocation>,
}

impl Consent {
    fn file(state: &Path, root: &Path) -> PathBuf {
        state.join("checkers").join(folders::name_for(root) + ".json")
    }

    /// What the folder `state` holds. Answers that cannot be read were never given. A worktree inside
    /// the project's folder, as Claude Code makes for a task, starts with the project's.
    pub fn read(state: Option<&Path>, root: &Root) -> Self {
        let stored = |folder: &Path| {
            let answers: Self =
                serde_json::from_slice(&fs::read(Self::file(state?, folder)).ok()?).ok()?;
            (answers.root == folder && Root::find(folder).ok()?.shares_repository(root))
                .then_some(answers)
        };
        let answers = root.path().ancestors().find_map(stored).unwrap_or_default();
        Self { root: root.path().to_owned(), ..answers }
    }

    /// Whether it may run; none if the user has not been asked.
    pub fn answer(&self, invocation: &Invocation) -> Option<bool> {
        let is_allowed = self.allowed.contains(invocation);
        (is_allowed || self.refused.contains(invocation)).then_some(is_allowed)
    }

    /// Whether anything may run.
    pub fn allows_any(&self) -> bool {
        !self.allowed.is_empty()
    }

    /// Records one answer for all of `asked`.
    pub fn record(&mut self, asked: &[Invocation], is_allowed: bool) {
        let (to, from) = match is_allowed {
            true => (&mut self.allowed, &mut self.refused),
            false => (&mut self.refused, &mut self.allowed),
        };
        from.retain(|it| !asked.contains(it));
        to.extend(asked.iter().cloned());
    }

    /// Keeps the answers in the folder `state`.
    pub fn save(&self, state: Option<&Path>) -> io::Result<()> {
        let file = Self::file(state.ok_or(io::ErrorKind::NotFound)?, &self.root);
        folders::write_private(&file, &serde_json::to_vec_pretty(self)?)
    }
}
