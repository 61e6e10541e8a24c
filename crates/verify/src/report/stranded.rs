//! The uses that a change left behind, which the model is told of while it still works.
//!
//! A fault in what it has just written is left for the stop: the definition or the import that the
//! line needs may be its very next edit.

use bitcode::{Decode, Encode};
use itertools::Itertools;
use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Serialize;
use sextant_facts::{Kind, Origin};
use sextant_index::Root;
use sextant_syntax::terms::identifiers;
use ts_rs::TS;

use super::fix_request::{NOTE_BUDGET, list};
use super::{Finding, Report, Severity};
use crate::Rule;
use crate::change::Change;
use crate::rules::Issue;

/// What is known of a finding that is such a use.
#[derive(Clone, Debug)]
pub(super) struct Stranded {
    /// The name that it uses.
    name: String,
    /// The change wrote its line too, so it may never have worked.
    is_written: bool,
    /// Where it is an import, the other lines that use what it binds.
    pub(super) further_lines: Vec<u32>,
}

/// A note for the model, to go with the result of its edit.
#[derive(Clone, Debug, Serialize, JsonSchema, TS)]
pub struct StrandedUses {
    /// What the model reads.
    pub message: String,
    /// How many lines are to be brought up to date.
    pub lines: usize,
    /// Their files, by paths that open from the working folder.
    pub files: Vec<String>,
}

impl Rule {
    /// Whether it can fault a line that nobody touched, for a change to what that line uses.
    pub(crate) fn finds_stranded_uses(self) -> bool {
        matches!(
            self,
            Self::LeftoverName
                | Self::LiteralMismatch
                | Self::MissingAwait
                | Self::ResultCount
                | Self::UnmetInterface
                | Self::MissingCase
                | Self::MissingModule
                | Self::RemovedName
                | Self::MissingName
                | Self::UndefinedName
                | Self::CallMismatch
        )
    }
}

impl Stranded {
    pub(super) fn of<'s>(change: &Change<'s>, issue: &Issue<'s>) -> Option<Self> {
        let Issue { rule, source, span, .. } = *issue;
        let is_written = change.edit(source.file.path()).is_some_and(|it| it.wrote(span.start));
        if !rule.finds_stranded_uses() {
            return None;
        }
        let text = source.text.get(span.start as usize..span.end as usize).unwrap_or_default();
        let name = identifiers(text).last().map_or(text, |word| &text[word]);
        let facts = source.facts;
        let mut namesakes = facts.symbols_named(name);
        let import = namesakes.find(|(_, it)| it.kind == Kind::Import && span.contains(it.at));
        let users = import.into_iter().flat_map(|(id, _)| {
            facts.references.iter().filter(move |it| it.origin == Origin::Bound(id))
        });
        let lines = users.map(|it| source.line_of(it.at)).sorted().dedup();
        let further_lines = lines.filter(|&line| line != source.line_of(span.start)).collect();
        let is_written = is_written && rule != Rule::RemovedName;
        Some(Self { name: name.to_owned(), is_written, further_lines })
    }
}

impl Finding {
    /// The same for all of a file's uses of one name, since mending its import only moves the fault.
    fn stranded_key(&self) -> Option<String> {
        self.stranded.as_ref().map(|it| format!("{}\0{}", self.path, it.name))
    }

    pub(super) fn further_lines(&self) -> &[u32] {
        self.stranded.as_ref().map_or(&[], |it| &it.further_lines)
    }
}

/// What the model knows of the uses that it left behind, each by its key.
#[derive(Default, Encode, Decode)]
pub(crate) struct Told {
    heard: FxHashSet<String>,
    /// The faults in its own lines that the last look found, and kept for the stop.
    deferred: FxHashSet<String>,
}

impl Told {
    /// Notes that the model has read all of `report`.
    pub(crate) fn add(&mut self, report: &Report) {
        self.heard.extend(report.findings.iter().filter_map(Finding::stranded_key));
    }

    /// Lists the uses that it has not heard of, if there are any. One that it wrote counts only if
    /// that was sound, and the files `just_changed` are others.
    pub(crate) fn news(
        &mut self,
        report: &Report,
        root: &Root,
        just_changed: &FxHashSet<String>,
    ) -> Option<StrandedUses> {
        let keyed = report.findings.iter().filter_map(|it| Some((it.stranded_key()?, it)));
        let (deferred, news): (Vec<_>, Vec<_>) =
            keyed.filter(|(key, _)| !self.heard.contains(key)).partition(|(key, it)| {
                it.stranded.as_ref().is_some_and(|it| it.is_written)
                    && (just_changed.contains(&it.path) || self.deferred.contains(key))
            });
        self.deferred = deferred.into_iter().map(|(key, _)| key).collect();
        let (keys, news): (Vec<_>, Vec<_>) = news.into_iter().unzip();
        self.heard.extend(keys);
        let places = news.iter().flat_map(|it| {
            it.further_lines().iter().chain([&it.line]).map(|line| (&it.path, line))
        });
        let lines = places.unique().count();
        let doubt = match news.iter().any(|it| it.severity == Severity::Warning) {
            true => " A warning may be a false one.",
            false => "",
        };
        (lines > 0).then(|| StrandedUses {
            message: format!(
                "[sextant] Your edits so far leave these uses behind, and perhaps others on values \
                 of unknown type.{doubt} Lines after `|` are quoted source.\n{}",
                list(&news, root, NOTE_BUDGET).trim_end()
            ),
            lines,
            files: news.iter().map(|it| root.display(&it.path)).unique().collect(),
        })
    }
}
