//! A plan in the making: changes in terms of the tree as it is.

mod lines;
mod moves;
mod sorting;
mod view;

use std::collections::BTreeMap;

use itertools::Itertools;
use rayon::prelude::*;
use sextant_facts::Span;
use sextant_index::{File, Skip, Snapshot};
use sextant_resolve::Resolver;
use sextant_syntax::{Splice, counted, printable};

pub use self::moves::Moves;
pub(crate) use self::view::Shift;
use crate::{Edit, MAX_QUOTED, Plan, Refusal};

/// How many of the files that could not be searched are named.
const MAX_UNREAD: usize = 5;

/// How likely a place that is left alone is to need the change, the likeliest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Weight {
    Use,
    /// A string or a template near the code that changes, or with a name too odd to be there by chance.
    Near,
    Far,
    /// A comment or a document, which nothing runs.
    Prose,
}

/// A place that is left alone, and listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Doubt<'s> {
    pub(crate) weight: Weight,
    pub(crate) file: &'s File,
    pub(crate) at: u32,
    pub(crate) note: &'static str,
}

/// A plan in the making.
pub struct Draft<'r, 's> {
    /// Answers about the tree as it is.
    pub resolver: &'r Resolver<'s>,
    /// What goes where.
    pub moves: Moves,
    /// Each new file's text.
    pub created: BTreeMap<String, String>,
    /// Sentences for the reader.
    pub notes: Vec<String>,
    pub(crate) subject: String,
    pub(crate) doubts: Vec<Doubt<'s>>,
    /// Names, other than paths, by which text may know what is moved.
    pub(crate) watched: Vec<String>,
    splices: BTreeMap<&'s File, Vec<Splice>>,
}

impl<'r, 's> Draft<'r, 's> {
    pub(crate) fn new(resolver: &'r Resolver<'s>) -> Self {
        let (moves, created, notes, subject, doubts, watched, splices) = Default::default();
        Self { resolver, moves, created, notes, subject, doubts, watched, splices }
    }

    /// The tree as it is.
    pub fn snapshot(&self) -> &'s Snapshot<'s> {
        self.resolver.snapshot
    }

    /// A file's text as it is.
    pub fn text(&self, file: &File) -> &'s str {
        self.snapshot().whole_text(file).unwrap_or_default()
    }

    /// Puts `text` in the place of a span. Insertions at one place keep their order.
    pub fn replace(&mut self, file: &'s File, span: Span, text: impl Into<String>) {
        let splice = Splice { span, text: text.into() };
        if span.of(self.text(file)) == splice.text {
            return;
        }
        let all = self.splices.entry(file).or_default();
        let at = all.partition_point(|it| it.span <= span);
        if !all[..at].iter().rev().take_while(|it| it.span == span).contains(&splice) {
            all.insert(at, splice);
        }
    }

    /// Adds `text` at an offset.
    pub fn insert(&mut self, file: &'s File, at: u32, text: impl Into<String>) {
        self.replace(file, Span::new(at, at), text);
    }

    /// Takes a span away, with its lines if nothing else is on them.
    pub fn remove(&mut self, file: &'s File, span: Span) {
        self.take(file, span);
        let text = self.text(file);
        let start = text[..span.start as usize].trim_end_matches([' ', '\t']);
        let rest = text[span.end as usize..].trim_start_matches([' ', '\t']);
        let is_alone = (start.is_empty() || start.ends_with('\n'))
            && (rest.is_empty() || rest.starts_with('\n'));
        let end = text.len() - rest.strip_prefix('\n').unwrap_or(rest).len();
        // Two blank lines would meet, or one would end a block.
        let lines = match text[end..].chars().next().filter(|_| start.ends_with("\n\n")) {
            Some('\n') => start.len()..end + 1,
            Some(')' | '}') => start.len() - 1..end,
            _ => start.len()..end,
        };
        self.replace(file, if is_alone { lines.into() } else { span }, "");
    }

    /// The text of a span with what was drafted inside it, which is then forgotten.
    pub fn take(&mut self, file: &'s File, span: Span) -> String {
        let is_inside = |it: &mut Splice| span.start <= it.span.start && it.span.end <= span.end;
        let all = self.splices.get_mut(file);
        let inside = all.map(|all| all.extract_if(.., is_inside).collect_vec()).unwrap_or_default();
        Splice::apply(&inside, self.text(file), span)
    }

    /// Whether something was drafted over this offset.
    pub fn covers(&self, file: &File, at: u32) -> bool {
        let all = self.splices_of(file);
        all[..all.partition_point(|it| it.span.start <= at)]
            .last()
            .is_some_and(|it| it.span.contains(at))
    }

    /// Lists a place that may need a change which cannot be worked out.
    pub fn doubt(&mut self, file: &'s File, at: u32, note: &'static str) {
        self.doubts.push(Doubt { weight: Weight::Use, file, at, note });
    }

    /// Lists each place that still spells `name` once the plan is made.
    pub fn watch(&mut self, name: String) {
        self.watched.push(name);
    }

    /// A refusal that points at some places, each with a note.
    pub fn refusal(
        &self,
        reason: impl std::fmt::Display,
        places: impl IntoIterator<Item = (&'s File, u32, String)>,
    ) -> Refusal {
        Refusal { lines: self.lines(places, MAX_QUOTED, false), ..Refusal::new(reason) }
    }

    pub(crate) fn splices_of(&self, file: &File) -> &[Splice] {
        self.splices.get(file).map_or(&[], Vec::as_slice)
    }

    /// The files in which something has been drafted.
    pub fn edited(&self) -> impl Iterator<Item = &'s File> + use<'_, 's> {
        self.splices.iter().filter(|(_, all)| !all.is_empty()).map(|(&file, _)| file)
    }

    /// Says which source files of a language's family could not be searched.
    pub(crate) fn note_unread(&mut self, of: &File) {
        let is_unread = |it: &&File| {
            it.skip()
                .is_some_and(|it| matches!(it, Skip::TooLarge | Skip::Unreadable | Skip::Binary))
                && it.family() == of.family()
        };
        let root = self.snapshot().root();
        let unread = self.snapshot().files().filter(is_unread).map(File::path).collect_vec();
        if !unread.is_empty() {
            let named = unread.iter().filter(|it| !root.withholds(it)).take(MAX_UNREAD);
            self.notes.push(format!(
                "Not searched: {}, withheld or unreadable or too large.{}",
                counted(unread.len(), "source file"),
                named.map(|it| format!(" `{}`", printable(&root.display(it)))).join(",")
            ));
        }
    }

    pub(crate) fn into_plan(mut self, quotes_changes: bool) -> Result<Plan, Refusal> {
        self.doubts.sort_unstable();
        let is_unsure = |it: &&Doubt<'s>| it.weight != Weight::Prose;
        let (unsure, prose): (Vec<&Doubt<'s>>, Vec<_>) = self.doubts.iter().partition(is_unsure);
        let [unsure, prose] = [(unsure, MAX_QUOTED), (prose, 0)].map(|(all, quoted)| {
            self.lines(all.into_iter().map(|it| (it.file, it.at, it.note.to_owned())), quoted, true)
        });
        let edit = |file: &'s File| {
            let before = self.snapshot().bytes(file);
            Ok(Edit {
                path: file.path().to_owned(),
                before: before.ok_or_else(|| Refusal::new("the files keep changing; try again"))?,
                splices: self.splices_of(file).to_vec(),
                lines: self.changed_lines(file, quotes_changes),
            })
        };
        let edits =
            self.edited().collect_vec().into_par_iter().map(edit).collect::<Result<_, _>>()?;
        Ok(Plan {
            edits,
            unsure,
            prose,
            subject: self.subject,
            moves: self.moves.into_list(),
            created: self.created.into_iter().collect(),
            notes: self.notes.into_iter().unique().collect(),
        })
    }
}
