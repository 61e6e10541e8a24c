//! Keeps unfinished work on disk, so that a session that is reloaded or resumed still hears of it.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use serde::{Deserialize, Serialize};
use sextant_index::folders;
use sextant_secrets::is_secret_file;

use super::ledger::{Content, Sources, Step};

const KEPT_FOR: Duration = Duration::from_secs(7 * 24 * 60 * 60);

/// The agent's changes that are unchecked or left errors. It is a cache: one that cannot be read
/// is dropped.
#[derive(Serialize, Deserialize)]
pub(super) struct Saved {
    /// Each path with its texts before and after; none stands for no file.
    files: Vec<(String, Option<String>, Option<String>)>,
    pub(super) standing: BTreeSet<String>,
}

impl Saved {
    pub(super) fn new(
        sources: Sources<'_>,
        mut steps: Vec<Step>,
        standing: BTreeSet<String>,
    ) -> Self {
        steps.retain(|step| !is_secret_file(&step.path));
        sources.keep_texts(&mut steps);
        let file = |step: &Step| {
            let (before, after) = step.texts()?;
            let text =
                |content: &Option<Content>, text: &str| content.as_ref().map(|_| text.into());
            Some((step.path.clone(), text(&step.before, before), text(&step.after, after)))
        };
        Self { files: steps.iter().filter_map(file).collect(), standing }
    }

    pub(super) fn steps(&self) -> impl Iterator<Item = Step> {
        let content = |text: &Option<String>| text.as_deref().map(Content::of);
        self.files.iter().map(move |(path, before, after)| Step {
            path: path.clone(),
            before: content(before),
            after: content(after),
        })
    }

    pub(super) fn write(&self, file: &Path) -> io::Result<()> {
        folders::write_private(file, &serde_json::to_vec(self)?)
    }

    /// Also removes what other sessions left long ago.
    pub(super) fn read(file: &Path) -> Option<Self> {
        for entry in fs::read_dir(file.parent()?).ok()?.flatten() {
            let age = entry.metadata().ok().and_then(|it| it.modified().ok()?.elapsed().ok());
            if age > Some(KEPT_FOR) {
                _ = fs::remove_file(entry.path());
            }
        }
        serde_json::from_slice(&fs::read(file).ok()?).ok()
    }
}
