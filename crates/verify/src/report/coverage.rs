//! How deeply each changed file was checked, so that a shallow pass is not taken for a full one.

use itertools::Itertools;
use schemars::JsonSchema;
use serde::Serialize;
use sextant_index::Root;
use ts_rs::TS;

use super::shown;
use crate::change::{Change, Edit, Source};
use crate::{Rule, checks};

/// How many files of one depth are named. The JSON has them all.
const MAX_NAMED: usize = 8;

/// The depth of a check. Each takes in those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema, TS)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// Nothing that needs a parser: conflict markers, secrets and the like.
    Text,
    /// It parses.
    Syntax,
    /// Its imports, names and calls, and the uses of what it defines.
    Names,
    /// One of the project's own checkers read it.
    Types,
}

/// One changed file, and the deepest check that it got.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct Coverage {
    /// Its path from the root.
    pub path: String,
    /// The deepest check.
    pub level: Level,
    /// The change deleted it, or moved it away.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>", optional)]
    pub is_deleted: bool,
    /// No rule read it, as with an image, a lock file or a file past the limits. Its level is `text`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>", optional)]
    pub is_unread: bool,
}

impl Coverage {
    pub(super) fn unread(path: &str) -> Self {
        Self { path: path.to_owned(), level: Level::Text, is_deleted: false, is_unread: true }
    }

    /// Whether its names were checked, if not more.
    pub(super) fn is_deep(&self) -> bool {
        self.level >= Level::Names
    }

    pub(super) fn label(&self) -> &'static str {
        match self.level {
            _ if self.is_unread => "not checked",
            Level::Text => "text only",
            Level::Syntax => "syntax only",
            Level::Names => "names checked",
            Level::Types => "types checked",
        }
    }
}

/// One entry for each file of `change`, as `rules` check it.
pub(super) fn of(change: &Change<'_>, rules: &[Rule]) -> Vec<Coverage> {
    let runs = |wanted: &[Rule]| wanted.iter().any(|rule| rules.contains(rule));
    let is_resolved = |source: Source<'_>| {
        checks::of(source.file).names().is_some()
            && !source.facts.has_syntax_errors
            && !change.now.snapshot.is_partial()
            && runs(&[Rule::RemovedName, Rule::MissingName, Rule::UndefinedName])
    };
    let is_parsed = |edit: &Edit<'_>| match edit.new.file.dialect().is_source() {
        true => runs(&[Rule::Syntax]) && edit.why_unparsed().is_none(),
        false => runs(&[Rule::BrokenConfig]) && edit.is_checked_as_config(),
    };
    let entry = |source: Source<'_>, is_parsed: bool, is_deleted| {
        let shallow = if is_parsed { Level::Syntax } else { Level::Text };
        Coverage {
            path: source.file.path().to_owned(),
            level: if is_resolved(source) { Level::Names } else { shallow },
            is_deleted,
            is_unread: !crate::baseline::is_read(source.file.dialect()),
        }
    };
    let written = change.edits.iter().map(|edit| entry(edit.new, is_parsed(edit), false));
    let deleted = change.deleted.iter().map(|&old| entry(old, false, true));
    let unread = change.unchecked.iter().map(|file| Coverage::unread(file.path()));
    written.chain(deleted).chain(unread).collect()
}

/// The files of each depth, deepest first.
pub(super) fn by_depth(coverage: &[Coverage]) -> Vec<Vec<&Coverage>> {
    let depth = |it: &&Coverage| (std::cmp::Reverse(it.level), it.is_unread);
    let groups = coverage.iter().sorted_by_key(depth).chunk_by(depth);
    groups.into_iter().map(|(_, files)| files.collect()).collect()
}

/// A line for each depth, which names its files.
pub(super) fn lines(coverage: &[Coverage], root: &Root) -> Vec<String> {
    let name =
        |it: &&Coverage| shown(root, &it.path) + if it.is_deleted { " (deleted)" } else { "" };
    let line = |files: Vec<&Coverage>| {
        let named =
            format!("{}: {}", files[0].label(), files.iter().take(MAX_NAMED).map(name).join(", "));
        match files.len().saturating_sub(MAX_NAMED) {
            0 => named,
            more => format!("{named} and {more} more"),
        }
    };
    by_depth(coverage).into_iter().map(line).collect()
}
