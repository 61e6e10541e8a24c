//! Tells the errors that a change brought from those that it found.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use sextant_verify::checkers::{ChangedText, Difference};

use crate::diagnostic::{Diagnostic, Level, Pass, Reading};

/// Compilers that give up after some number of errors mostly do so here.
const USUAL_ERROR_LIMIT: usize = 100;

/// The errors that the baseline is not known to have had.
#[derive(Default)]
pub(crate) struct Unmatched<'d> {
    pub(crate) new: Vec<&'d Diagnostic>,
    /// The checker did not get this far at the baseline, or said the like of other names.
    pub(crate) maybe_old: Vec<&'d Diagnostic>,
}

/// Where a line stands, in terms that the two sides share.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Anchor {
    /// It was left alone, and had this number.
    Line(u32),
    /// It was removed or written by this hunk.
    Hunk(usize),
}

struct Placed<'d> {
    diagnostic: &'d Diagnostic,
    /// Where its file is now.
    path: &'d str,
    anchor: Anchor,
    /// Its line, if the change removed or wrote that.
    text: Option<&'d str>,
}

/// The lines of a change.
pub(crate) struct Lines<'d> {
    by_new_path: HashMap<&'d str, (&'d ChangedText, Vec<&'d str>)>,
    by_old_path: HashMap<&'d str, (&'d ChangedText, Vec<&'d str>)>,
    earlier: HashSet<&'d str>,
}

impl<'d> Lines<'d> {
    pub(crate) fn of(difference: &'d Difference) -> Self {
        let lines = |text: &'d str| text.lines().map(str::trim).collect::<Vec<_>>();
        let files = || difference.files.iter().filter(|it| it.diff.hunks.is_some());
        let old = |it: &'d ChangedText| {
            Some((it.diff.old_path.as_deref()?, (it, lines(&it.diff.old_text))))
        };
        let by_old_path: HashMap<_, _> = files().filter_map(old).collect();
        Self {
            by_new_path: files().map(|it| (&*it.diff.path, (it, lines(&it.new_text)))).collect(),
            earlier: by_old_path.values().flat_map(|it| &it.1).copied().collect(),
            by_old_path,
        }
    }

    fn place(&self, diagnostic: &'d Diagnostic, is_old: bool) -> Placed<'d> {
        let (files, line) =
            (if is_old { &self.by_old_path } else { &self.by_new_path }, diagnostic.line);
        let Some((file, lines)) = files.get(&*diagnostic.path) else {
            let (path, anchor) = (&*diagnostic.path, Anchor::Line(line));
            return Placed { diagnostic, path, anchor, text: None };
        };
        let hunks = file.diff.hunks.as_deref().unwrap_or_default();
        let side = |at: usize| if is_old { &hunks[at].before } else { &hunks[at].after };
        let last = (0..hunks.len()).take_while(|&at| side(at).start < line).last();
        let anchor = match last {
            Some(at) if line <= side(at).end => Anchor::Hunk(at),
            Some(at) => Anchor::Line(line - side(at).end + hunks[at].before.end),
            None => Anchor::Line(line),
        };
        let text = lines.get(line as usize - 1).copied();
        let text = text.filter(|_| matches!(anchor, Anchor::Hunk(_)));
        Placed { diagnostic, path: &file.diff.path, anchor, text }
    }

    /// Whether the change wrote the line of a present error, and did not just move it.
    pub(crate) fn wrote(&self, error: &'d Diagnostic) -> bool {
        self.place(error, false).text.is_some_and(|text| !self.earlier.contains(text))
    }

    /// The same, where the line took no other's place, whose error it might have kept.
    fn added(&self, error: &'d Diagnostic) -> bool {
        let Anchor::Hunk(at) = self.place(error, false).anchor else { return false };
        let hunks = self.by_new_path.get(&*error.path).and_then(|it| it.0.diff.hunks.as_ref());
        self.wrote(error) && hunks.is_some_and(|hunks| hunks[at].before.is_empty())
    }

    /// Whether a line is new, and has a word that stands nowhere else in the changed files.
    fn has_word_of_its_own(&self, line: &str) -> bool {
        let others = || self.by_new_path.values().flat_map(|it| &it.1).filter(|it| **it != line);
        let is_shared = |word| {
            line.matches(word).nth(1).is_some()
                || others().chain(&self.earlier).any(|it| it.contains(word))
        };
        !self.earlier.contains(line) && !line.split(is_gap).all(is_shared)
    }

    /// The errors of `now` less those of `before`, which is none if it could not be had.
    pub(crate) fn compare(&self, before: Option<&'d Reading>, now: &'d Reading) -> Unmatched<'d> {
        let Some(before) = before else {
            let (new, maybe_old) = now.errors().partition(|it| self.added(it));
            return Unmatched { new, maybe_old };
        };
        let mut old: Vec<_> = before.diagnostics.iter().map(|it| self.place(it, true)).collect();
        let mut new: Vec<_> = now.diagnostics.iter().map(|it| self.place(it, false)).collect();
        let said = |it: &Placed<'d>| (&*it.diagnostic.code, &*it.diagnostic.message);
        let is_left_alone = |it: &Placed<'d>| matches!(it.anchor, Anchor::Line(_));
        let (old, new) = (&mut old, &mut new);
        // The surest signs come first, so that of two like errors the new one is left over.
        cancel(old, new, |it| Some((it.path, it.anchor, said(it), it.text, it.diagnostic.column)));
        cancel(old, new, |it| Some((it.text?, said(it))));
        cancel(old, new, |it| Some((it.path, it.anchor, said(it))));
        // A message may spell out a type that has changed, or a line's number.
        cancel(old, new, |it| {
            let Diagnostic { code, column, level, .. } = it.diagnostic;
            let is_error = *level == Level::Error;
            is_left_alone(it).then_some((it.path, it.anchor, code, column, is_error))
        });
        // A rename on its line changes a message. So does a second wrong guess at a name, but
        // that brings a word which stands nowhere else.
        let reworded = cancel(old, new, |it| {
            let text = it.text.filter(|text| !self.has_word_of_its_own(text))?;
            let Diagnostic { code, message, .. } = it.diagnostic;
            Some((
                it.path,
                it.anchor,
                code,
                without_words(text, text),
                without_words(message, text),
            ))
        });
        // What is said once for a file moves to the next use when the first goes.
        let (mut left_alone, written): (Vec<_>, _) = new.drain(..).partition(is_left_alone);
        cancel(old, &mut left_alone, |it| Some((it.path, said(it))));

        let is_error = |it: &&Diagnostic| it.level == Level::Error;
        let gone: Vec<_> = old.iter().map(|it| it.diagnostic).filter(is_error).collect();
        let unmatched = written.iter().chain(&left_alone).map(|it| it.diagnostic).filter(is_error);
        let (new, mut maybe_old): (_, Vec<_>) =
            unmatched.partition(|it| self.wrote(it) || !may_have_hidden(before, &gone, it));
        maybe_old.extend(reworded.iter().map(|it| it.diagnostic).filter(is_error));
        Unmatched { new, maybe_old }
    }
}

fn is_gap(c: char) -> bool {
    !c.is_alphanumeric() && c != '_'
}

/// `text`, with a blank for each word that `line` has.
fn without_words(text: &str, line: &str) -> String {
    let words: HashSet<_> = line.split(is_gap).collect();
    let pieces = text.split_inclusive(is_gap).map(|piece| {
        let word = piece.trim_end_matches(is_gap);
        if words.contains(word) { &piece[word.len()..] } else { piece }
    });
    pieces.collect()
}

/// Takes out each pair of an old and a new diagnostic that have the same key, and gives the new ones.
fn cancel<'d, K: Eq + Hash>(
    old: &mut Vec<Placed<'d>>,
    new: &mut Vec<Placed<'d>>,
    key: impl Fn(&Placed<'d>) -> Option<K>,
) -> Vec<Placed<'d>> {
    let mut waiting: HashMap<K, Vec<usize>> = HashMap::new();
    for (at, placed) in old.iter().enumerate().rev() {
        if let Some(key) = key(placed) {
            waiting.entry(key).or_default().push(at);
        }
    }
    let mut is_paired = vec![false; old.len()];
    let paired = new.extract_if(.., |placed| {
        let partner = key(placed).and_then(|key| waiting.get_mut(&key)?.pop());
        partner.inspect(|&at| is_paired[at] = true).is_some()
    });
    let paired = paired.collect();
    let mut is_paired = is_paired.into_iter();
    old.retain(|_| is_paired.next() != Some(true));
    paired
}

/// Whether one of the errors that are `gone` may have stopped the checker short of `error`. An
/// error that is still there stops nothing that is now reported.
fn may_have_hidden(before: &Reading, gone: &[&Diagnostic], error: &Diagnostic) -> bool {
    if gone.is_empty() {
        return false;
    }
    if before.is_opaque {
        let count = before.errors().count();
        return gone.len() == count || count == USUAL_ERROR_LIMIT;
    }
    let in_unit = || before.errors().filter(|it| it.unit == error.unit);
    // A compiler that goes on after an error still gives up on the function that has it.
    let is_earlier = |it: &&&Diagnostic| it.unit == error.unit && it.pass < error.pass;
    if gone.iter().filter(is_earlier).any(|it| it.path == error.path) {
        return true;
    }
    // That it compiled does not show that it was linted, which may wait for other units.
    let has_passed = before.passed.contains(&error.unit) && error.pass < Pass::Lints;
    if has_passed || in_unit().any(|it| it.pass >= error.pass) {
        return false;
    }
    match in_unit().next() {
        Some(_) => gone.iter().any(|it| is_earlier(&it)),
        None => gone.iter().any(|it| it.stops_dependents),
    }
}
