//! A throwaway project, for tests here and in the crates above.
//!
//! ```
//! let project = sextant_index::fixture::Project::new("
//! === tax.py
//! def rate(): ...
//! === shop/bill.py
//! from tax import rate
//! ");
//! assert_eq!(project.query(|snapshot| snapshot.files_using("rate").len()), 1);
//! ```

#![allow(clippy::unwrap_used, reason = "a broken fixture should fail its test")]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::{Index, Options, Root, Snapshot};

/// Each header and text of a fixture, in which a line `=== HEADER` starts each file.
pub fn sections(fixture: &str) -> Vec<(&str, String)> {
    let mut sections: Vec<(&str, String)> = Vec::new();
    for line in fixture.split_inclusive('\n') {
        match (line.strip_prefix("=== "), sections.last_mut()) {
            (Some(header), _) => sections.push((header.trim(), String::new())),
            (None, Some((_, text))) => text.push_str(line),
            (None, None) => assert!(line.trim().is_empty(), "text before the first `=== ` line"),
        }
    }
    sections
}

/// A folder of files, and its index in memory.
pub struct Project {
    /// The index of [`Self::path`].
    pub index: Index,
    path: PathBuf,
    scratch: TempDir,
}

impl Project {
    /// Writes the files of `fixture`; see [`sections`].
    pub fn new(fixture: &str) -> Self {
        let scratch = TempDir::new().unwrap();
        let path = dunce::canonicalize(scratch.path()).unwrap().join("project");
        fs::create_dir(&path).unwrap();
        let project = Self { index: in_memory(&path), path, scratch };
        sections(fixture).iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    /// Like [`Self::new`], with the files committed to a new git repository.
    pub fn committed(fixture: &str) -> Self {
        let mut project = Self::new(fixture);
        project.git(&["init", "--quiet", "--initial-branch=main"]);
        project.commit("Start");
        project.work_in("");
        project
    }

    /// The project's folder.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A folder outside the project that goes when the project does.
    pub fn beside(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// Starts a new index, as a process started in `folder` would.
    pub fn work_in(&mut self, folder: &str) {
        self.index = in_memory(&self.path.join(folder));
    }

    /// Writes a file, and the folders above it.
    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.path.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// Deletes a file.
    pub fn remove(&self, path: &str) {
        fs::remove_file(self.path.join(path)).unwrap();
    }

    /// Runs git, free of the user's settings, and returns what it printed.
    pub fn git(&self, args: &[&str]) -> String {
        let output = Command::new("git")
            .args(["-c", "user.name=test", "-c", "user.email=test@example.com"])
            .args(args)
            .current_dir(&self.path)
            .env("GIT_CONFIG_GLOBAL", self.beside("no-config"))
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "git {args:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }

    /// Commits every change.
    pub fn commit(&self, message: &str) {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--quiet", "--allow-empty", "--message", message]);
    }

    /// [`Index::query`], which must succeed.
    pub fn query<T: Send>(&self, question: impl FnMut(&Snapshot<'_>) -> T + Send) -> T {
        self.index.query(question).unwrap()
    }
}

fn in_memory(folder: &Path) -> Index {
    Index::new(Root::find(folder).unwrap(), Options { cache: None, ..Options::default() })
}
