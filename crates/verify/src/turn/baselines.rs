//! What each file would hold if the agent had not changed it.
//!
//! What anyone else does to such a file is merged into its baseline, so the difference that remains
//! is the agent's own.

use std::collections::BTreeMap;

use bitcode::{Decode, Encode};
use itertools::Itertools;
use sextant_index::{BlobId, Root};
use sextant_syntax::{STACK_BYTES, dialect_in, dialect_of, syntax_errors};

use super::blame::Author;
use super::ledger::{Content, Ledger, Sources, Step, is_same};
use super::spelling::words;
use crate::baseline::{Baseline, is_code, is_read};
use crate::diff;

/// Which changes a baseline lacks.
#[derive(Clone, Copy)]
pub(super) enum Without {
    /// Those that are shown to be the agent's.
    Own,
    /// Those, and the ones that may be.
    Possible,
}

#[derive(Clone, Encode, Decode)]
struct Versions {
    without_own: Option<Content>,
    without_possible: Option<Content>,
    /// Who has the best claim to have changed it. For a file that is not read, that is all we know.
    author: Author,
}

#[derive(Encode, Decode)]
struct Touched {
    versions: Versions,
    /// What it held earlier, each with its versions then. A file that comes back, as after
    /// `git stash pop`, takes those again.
    history: Vec<(BlobId, Versions)>,
}

/// The baselines of the files that the agent has, or may have, changed.
#[derive(Default, Encode, Decode)]
pub(super) struct Baselines(BTreeMap<String, Touched>);

impl Baselines {
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether some change may or may not be the agent's.
    pub(super) fn has_doubt(&self) -> bool {
        let mut all = self.0.values().map(|touched| &touched.versions);
        all.any(|it| !is_same(it.without_own.as_ref(), it.without_possible.as_ref()))
    }

    /// Puts every such change down to someone else.
    pub(super) fn drop_doubt(&mut self) {
        for Touched { versions, history } in self.0.values_mut() {
            for versions in history.iter_mut().map(|(_, then)| then).chain([versions]) {
                versions.without_possible.clone_from(&versions.without_own);
                if versions.author == Author::Unknown {
                    versions.author = Author::Other;
                }
            }
        }
    }

    /// Each file that differs by the agent's own changes, as a step from its baseline.
    pub(super) fn own_steps(&self, ledger: &Ledger) -> Vec<Step> {
        let step = |(path, touched): (&String, &Touched)| Step {
            path: path.clone(),
            before: touched.versions.without_own.clone(),
            after: ledger.content(path),
        };
        self.0
            .iter()
            .map(step)
            .filter(|it| !is_same(it.before.as_ref(), it.after.as_ref()))
            .collect()
    }

    /// Every content that it holds, with its path.
    pub(super) fn contents(&mut self) -> impl Iterator<Item = (&String, &mut Content)> {
        self.0.iter_mut().flat_map(|(path, Touched { versions, history })| {
            let all = history.iter_mut().map(|(_, then)| then).chain([versions]);
            let both = all.flat_map(|it| [&mut it.without_own, &mut it.without_possible]);
            both.flatten().map(move |content| (path, content))
        })
    }

    pub(super) fn has(&self, path: &str) -> bool {
        self.0.contains_key(path)
    }

    /// Returns whether the step may have brought in work of the agent's.
    pub(super) fn record(&mut self, sources: Sources<'_>, author: Author, step: Step) -> bool {
        let start = || Versions {
            without_own: step.before.clone(),
            without_possible: step.before.clone(),
            author: Author::Other,
        };
        let Touched { versions, history } = (self.0.entry(step.path.clone()))
            .or_insert_with(|| Touched { versions: start(), history: Vec::new() });
        let id = |content: &Option<Content>| match content {
            Some(content) => content.id(),
            None => Some(BlobId::of(b"\0")),
        };
        history.extend(id(&step.before).map(|id| (id, versions.clone())));
        let earlier = history.iter().rfind(|(held, _)| Some(*held) == id(&step.after));
        versions.author = versions.author.min(author);
        let Versions { without_own, without_possible, .. } = versions;
        match (author, earlier) {
            (_, Some((_, then))) => versions.clone_from(then),
            (Author::Agent, None) => {}
            (Author::Unknown, None) => rebase(sources, without_own, &step, Without::Own),
            (Author::Other, None) => {
                rebase(sources, without_own, &step, Without::Own);
                rebase(sources, without_possible, &step, Without::Possible);
            }
        }
        author != Author::Other || earlier.is_some()
    }

    /// The input of a check.
    pub(super) fn baseline(&self, root: &Root, ledger: &Ledger, without: Without) -> Baseline {
        let mut baseline = Baseline::default();
        let mut existing = Vec::new();
        for (path, Touched { versions, .. }) in &self.0 {
            let now = ledger.content(path);
            let (old, author) = match without {
                Without::Own => (&versions.without_own, Author::Agent),
                Without::Possible => (&versions.without_possible, Author::Unknown),
            };
            match old {
                old if is_same(old.as_ref(), now.as_ref()) => {}
                None => baseline.old_texts.push((path.clone(), None)),
                Some(Content::Opaque) if now.is_none() && !is_read(dialect_of(path)) => {
                    baseline.old_texts.push((path.clone(), Some(String::new())));
                }
                Some(Content::Opaque) if !is_code(dialect_of(path)) => {
                    baseline.opaque.extend((versions.author <= author).then(|| path.clone()));
                }
                Some(old) => existing.push((path, old)),
            }
        }
        let old_texts =
            ledger.sources(root).texts(&existing.iter().map(|(_, old)| *old).collect_vec());
        for ((path, _), text) in existing.into_iter().zip(old_texts) {
            match text {
                Some(_) => baseline.old_texts.push((path.clone(), text)),
                None => baseline.add_unknown(path),
            }
        }
        baseline
    }
}

/// Makes someone else's `step` in `baseline` too. A line that both changed is only possibly the
/// agent's.
fn rebase(sources: Sources<'_>, baseline: &mut Option<Content>, step: &Step, without: Without) {
    let merged = || {
        let (ours, ancestor, theirs) =
            (baseline.as_ref(), step.before.as_ref()?, step.after.as_ref()?);
        if is_same(ours, Some(ancestor)) {
            return None;
        }
        let empty = Content::of("");
        let [Some(ancestor), Some(our_text), Some(theirs)] =
            &sources.texts(&[ancestor, ours.unwrap_or(&empty), theirs])[..]
        else {
            return None;
        };
        let merged = match without {
            Without::Own => {
                let theirs = without_reformatting(&step.path, ancestor, our_text, theirs);
                diff::merge(ancestor, our_text, &theirs)
            }
            Without::Possible => diff::merge(ancestor, theirs, our_text),
        };
        Some((ours.is_some() || !merged.is_empty()).then(|| Content::of(&merged)))
    };
    *baseline = merged().unwrap_or_else(|| step.after.clone());
}

/// `theirs`, less the changes that only lay out the agent's lines anew: a formatter does not take
/// those over.
fn without_reformatting(path: &str, ancestor: &str, ours: &str, theirs: &str) -> String {
    let own = diff::hunks(ancestor, ours);
    let is_reformatting = |it: &diff::Replacement| {
        let next = own.partition_point(|hunk| hunk.before.end < it.lines.start);
        own.get(next).is_some_and(|hunk| hunk.before.start <= it.lines.end)
            && words(&it.removed).eq(words(&it.added))
    };
    let (layout, rest): (Vec<_>, Vec<_>) =
        diff::replacements(ancestor, theirs).into_iter().partition(is_reformatting);
    if layout.is_empty() || !parses(path, theirs) {
        return theirs.to_owned();
    }
    diff::apply(ancestor, &rest)
}

fn parses(path: &str, text: &str) -> bool {
    let dialect = dialect_in(path, text.as_bytes());
    let check = || syntax_errors(dialect, text).is_empty();
    let with_deep_stack = std::thread::Builder::new().stack_size(STACK_BYTES);
    dialect.is_source()
        && std::thread::scope(|scope| with_deep_stack.spawn_scoped(scope, check).ok()?.join().ok())
            .unwrap_or(false)
}
