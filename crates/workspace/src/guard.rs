//! What may be shown. A file's text is read for the model only through a [`Readable`], and only a
//! [`Guard`] makes one: after the user's list, and inside Pi after its `read` tool and that tool's hooks.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::ops::{Deref, RangeInclusive};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use itertools::Itertools;
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use sextant_index::{Root, Withheld};
use sextant_syntax::counted;

use crate::contents;
use crate::failure::{Cannot, Failure, Result, fail, failure};
use crate::language::Disk;
use crate::roots::{Place, Roots};
use crate::site::Site;

/// How many dialogs the wide answers of one line may cost the user.
const MAX_DIALOGS: u32 = 3;
/// How many files of a folder the hooks are asked about before it is moved.
const MAX_ASKED_FOR_MOVE: usize = 500;
/// How many files the hooks are asked about for a list of findings. It has no room to quote more.
const MAX_ASKED_FOR_ROWS: usize = 100;

/// The objection to lines that a hook changes. Unlike a refusal, it says nothing of the file's others.
pub(crate) const OTHER_TEXT: &str =
    "Pi's `read` shows other text for it than this disk holds; use `read`";

/// The lines that an answer draws on.
pub(crate) type Lines = Vec<RangeInclusive<u32>>;

pub(crate) fn whole() -> Lines {
    vec![1..=u32::MAX]
}

/// A file that may be shown.
#[derive(Clone)]
pub(crate) struct Readable(Place);

impl Deref for Readable {
    type Target = Place;

    fn deref(&self) -> &Place {
        &self.0
    }
}

/// The host's own way to read files, and whatever guards it.
pub(crate) trait Hooks {
    /// Why the host would not show these lines of the file called `name` as they are here, if it
    /// would not. An error ends the command.
    fn objection(&self, place: &Place, name: &str, lines: &Lines) -> Result<Option<String>>;
    /// How many dialogs that has opened so far.
    fn dialogs(&self) -> u32;
    fn can_read(&self) -> bool;
    /// Whether the host's tools are known to act on another disk.
    fn is_elsewhere(&self) -> bool;
}

/// The files that a wide answer goes without.
#[derive(Default)]
pub(crate) struct LeftOut {
    withheld: FxHashSet<PathBuf>,
    /// Each would have cost another dialog.
    unasked: FxHashSet<PathBuf>,
}

impl LeftOut {
    pub(crate) fn count(&self) -> usize {
        self.withheld.len() + self.unasked.len()
    }

    pub(crate) fn note(&self) -> Option<String> {
        let reasons = [
            (&self.withheld, "that the user's guards keep back"),
            (&self.unasked, "that may each need the user's leave; name those that you need"),
        ];
        let parts = reasons.iter().filter(|(files, _)| !files.is_empty());
        let mut parts = parts.map(|(files, why)| format!("{} {why}", counted(files.len(), "file")));
        (self.count() > 0).then(|| parts.join(", and "))
    }
}

/// The files that were left out of a wide answer, each with the time of its last write. Until that
/// changes they are left out of every one: to be left out only on a match would give their text away.
#[derive(Default)]
pub(crate) struct Objections(Mutex<FxHashMap<PathBuf, Option<SystemTime>>>);

fn modified(place: &Place) -> Option<SystemTime> {
    place.real.metadata().and_then(|found| found.modified()).ok()
}

pub(crate) struct Sifted {
    /// One for each place.
    pub(crate) readable: Vec<Option<Readable>>,
    /// One for each place: whether it may add to a total, as every readable one may.
    pub(crate) is_counted: Vec<bool>,
    /// Some files are neither counted nor known to be withheld, since enough were found before them.
    pub(crate) is_cut: bool,
}

/// Judges the reads of one command line.
pub(crate) struct Guard<'a> {
    root: Root,
    objections: &'a Objections,
    pub(crate) roots: &'a Roots,
    /// Where the user's patterns may start.
    bases: Vec<PathBuf>,
    hooks: Option<&'a dyn Hooks>,
    /// Files that the hooks have passed, each with whether they saw all of it.
    passed: RefCell<FxHashMap<PathBuf, bool>>,
    has_objected: Cell<bool>,
    wide_dialogs: Cell<u32>,
    left_out: RefCell<LeftOut>,
}

/// Rules tend to cover a folder or an extension, so like files tend to share a verdict.
fn likeness(place: &Place) -> (Option<&Path>, Option<&std::ffi::OsStr>) {
    (place.real.parent(), place.real.extension())
}

impl<'a> Guard<'a> {
    pub(crate) fn new(site: &'a Site, roots: &'a Roots, hooks: Option<&'a dyn Hooks>) -> Self {
        let root = site.analysis.index().root().clone();
        let bases =
            root.pattern_bases().into_iter().chain(roots.paths().cloned()).unique().collect();
        let (passed, has_objected, wide_dialogs, left_out) = Default::default();
        Self {
            root,
            objections: &site.objections,
            roots,
            bases,
            hooks,
            passed,
            has_objected,
            wide_dialogs,
            left_out,
        }
    }

    /// Fails if the file is known to be withheld. Asks nobody.
    pub(crate) fn check(&self, place: &Place) -> Result<()> {
        let withheld = self.root.withheld();
        self.reason(&withheld, place).map_or(Ok(()), |why| Err(self.refusal(place, why)))
    }

    fn refusal(&self, place: &Place, why: &str) -> Failure {
        self.has_objected.set(true);
        failure!("`{place}` is withheld: {why}")
    }

    fn reason<'w>(&self, withheld: &'w Withheld, place: &Place) -> Option<&'w str> {
        let mut paths = place.link.iter().map(|link| &link.path).chain([&place.real]);
        paths.find_map(|path| withheld.reason(path, &self.bases))
    }

    /// For a caller that reports the size of a text, and none of the text. Asks nobody.
    pub(crate) fn to_measure(&self, place: Place) -> Result<Readable> {
        self.check(&place).map(|()| Readable(place))
    }

    /// A file that was named outright, or the reason for refusing it.
    pub(crate) fn admit(&self, place: &Place, lines: &Lines) -> Result<Readable> {
        self.check(place)?;
        let objection = self.objection(place, lines)?;
        objection.map_or_else(|| Ok(Readable(place.clone())), |why| Err(self.refusal(place, &why)))
    }

    fn objection(&self, place: &Place, lines: &Lines) -> Result<Option<String>> {
        let Some(hooks) = self.hooks else { return Ok(None) };
        if let Some(link) = &place.link
            && let Some(why) = hooks.objection(place, &link.name, lines)?
        {
            return Ok(Some(why));
        }
        if self.has_passed_whole(place) {
            return Ok(None);
        }
        let objection = hooks.objection(place, &place.name, lines)?;
        if objection.is_none() {
            self.passed.borrow_mut().insert(place.real.clone(), *lines == whole());
        }
        Ok(objection)
    }

    /// Drops the files that are known to be withheld, before anything looks into them. So the
    /// number that is reported says nothing of what they hold.
    pub(crate) fn screen<T>(&self, files: &mut Vec<T>, place: impl Fn(&T) -> Place) -> Result<()> {
        self.check_disk()?;
        let withheld = self.root.withheld();
        let objections = self.objections.0.lock();
        if withheld.is_empty() && objections.is_empty() {
            return Ok(());
        }
        if let Some(why) = withheld.reason_for_all() {
            self.has_objected.set(true);
            fail!("no file can be shown: {why}");
        }
        let left_out = &mut self.left_out.borrow_mut().withheld;
        files.retain(|file| {
            let place = place(file);
            let is_withheld = self.reason(&withheld, &place).is_some()
                || objections.get(&place.real).is_some_and(|then| *then == modified(&place));
            left_out.extend(is_withheld.then_some(place.real));
            !is_withheld
        });
        Ok(())
    }

    /// Fails if the host's tools act on another disk than this one.
    pub(crate) fn check_disk(&self) -> Result<()> {
        if self.hooks.is_some_and(Hooks::is_elsewhere) {
            self.has_objected.set(true);
            fail!("this would look through the local copy of the project; use Pi's own tools");
        }
        Ok(())
    }

    /// Whether each file costs a call of the host's `read`, so that a command should want few.
    pub(crate) fn asks(&self) -> bool {
        self.hooks.is_some()
    }

    /// The files of a wide answer that may be shown, up to `enough` of them. The others are counted
    /// for [`Self::take_left_out`]. `lines` is asked by a place's position.
    pub(crate) fn sift(
        &self,
        places: &[Place],
        enough: usize,
        mut lines: impl FnMut(usize) -> Lines,
    ) -> Result<Sifted> {
        self.sift_by(places, enough, |at| Ok(self.objection(&places[at], &lines(at))?.is_none()))
    }

    /// As [`Self::sift`], but where a hook changes the first of a file's `lines`, the second will
    /// do. Also returns the files that passed only so.
    pub(crate) fn sift_or_fewer(
        &self,
        places: &[Place],
        enough: usize,
        mut lines: impl FnMut(usize) -> (Lines, Lines),
    ) -> Result<(Sifted, FxHashSet<PathBuf>)> {
        let mut reduced = FxHashSet::default();
        let sifted = self.sift_by(places, enough, |at| {
            let (place, (all, fewer)) = (&places[at], lines(at));
            let Some(why) = self.objection(place, &all)? else { return Ok(true) };
            self.has_objected.set(true);
            let passes =
                why == OTHER_TEXT && fewer != all && self.objection(place, &fewer)?.is_none();
            reduced.extend(passes.then(|| place.real.clone()));
            Ok(passes)
        })?;
        Ok((sifted, reduced))
    }

    fn sift_by(
        &self,
        places: &[Place],
        enough: usize,
        mut passes: impl FnMut(usize) -> Result<bool>,
    ) -> Result<Sifted> {
        let mut queue = (0..places.len()).collect_vec();
        self.screen(&mut queue, |&at| places[at].clone())?;
        let mut readable = vec![None; places.len()];
        let Some(hooks) = self.hooks else {
            queue.into_iter().for_each(|at| readable[at] = Some(Readable(places[at].clone())));
            let is_counted = readable.iter().map(Option::is_some).collect();
            return Ok(Sifted { readable, is_counted, is_cut: false });
        };
        let (mut queue, mut found) = (VecDeque::from(queue), 0);
        let leave_unasked =
            |at: usize| _ = self.left_out.borrow_mut().unasked.insert(places[at].real.clone());
        while found < enough
            && let Some(at) = queue.pop_front()
        {
            let place = &places[at];
            if self.wide_dialogs.get() >= MAX_DIALOGS && !self.has_passed_whole(place) {
                leave_unasked(at);
                continue;
            }
            let before = hooks.dialogs();
            let is_allowed = passes(at)?;
            if is_allowed {
                (readable[at], found) = (Some(Readable(place.clone())), found + 1);
            } else {
                self.check_disk()?;
                self.has_objected.set(true);
                if place.link.is_none() {
                    self.objections.0.lock().insert(place.real.clone(), modified(place));
                }
                self.left_out.borrow_mut().withheld.insert(place.real.clone());
            }
            if hooks.dialogs() > before {
                self.wide_dialogs.update(|count| count + hooks.dialogs() - before);
                let (like, unlike): (VecDeque<_>, _) =
                    queue.iter().partition(|&&other| likeness(&places[other]) == likeness(place));
                queue = unlike;
                // After a yes they wait their turn, and after a no they are not brought up.
                if is_allowed {
                    queue.extend(like)
                } else {
                    like.into_iter().for_each(leave_unasked)
                }
            }
        }
        let mut is_counted = readable.iter().map(Option::is_some).collect_vec();
        if !self.has_met_a_hook() {
            queue.drain(..).for_each(|at| is_counted[at] = true);
        }
        Ok(Sifted { readable, is_counted, is_cut: !queue.is_empty() })
    }

    /// Whether a hook has shown itself. Pi does not say if there is one, and asking about every
    /// file of a large total would cost seconds to users who have none.
    pub(crate) fn has_met_a_hook(&self) -> bool {
        self.has_objected.get()
            || self.hooks.is_some_and(|hooks| hooks.dialogs() > 0)
            || self.root.withheld().has_refusals()
            || !self.objections.0.lock().is_empty()
    }

    /// Those of `places` that may be shown whole.
    pub(crate) fn keep(&self, places: &[Place]) -> Result<Vec<Readable>> {
        Ok(self.sift(places, usize::MAX, |_| whole())?.readable.into_iter().flatten().collect())
    }

    /// The files of which these lines may be quoted, for an answer that keeps its other rows bare.
    pub(crate) fn quotable(&self, quoted: Vec<(PathBuf, u32)>) -> Result<FxHashSet<PathBuf>> {
        let places = quoted.iter().map(|(path, _)| path).unique();
        let places = places.map(|path| self.roots.as_it_is(path.clone()));
        let places = places.filter(|place| self.check(place).is_ok()).collect_vec();
        if places.is_empty() {
            return Ok(FxHashSet::default());
        }
        let mut lines = quoted.into_iter().map(|(path, line)| (path, line..=line)).into_group_map();
        let lines_at = |at: usize| lines.remove(&places[at].real).unwrap_or_default();
        let sifted = self.sift(&places, MAX_ASKED_FOR_ROWS, lines_at)?;
        Ok(sifted.readable.into_iter().flatten().map(|it| it.real.clone()).collect())
    }

    /// A target of the form `PATH:LINE` names that line outright.
    pub(crate) fn check_target(&self, target: &str) -> Result<()> {
        let mut splits =
            target.match_indices(':').map(|(at, _)| (&target[..at], &target[at + 1..]));
        let named = splits.find_map(|(path, rest)| {
            let line: u32 = rest.split(':').next()?.parse().ok()?;
            Some((self.roots.existing(path).ok()?, line))
        });
        named.map_or(Ok(()), |(place, line)| self.admit(&place, &vec![line..=line]).map(drop))
    }

    /// Under a new name, a withheld file would be withheld no more.
    pub(crate) fn check_move(&self, from: &Place) -> Result<()> {
        if self.hooks.is_some_and(|hooks| !hooks.can_read()) {
            return Ok(());
        }
        let files = self.roots.files_at(from);
        let cannot = |why| failure!("{why}. Moving it would lift that.");
        files.iter().try_for_each(|file| self.check(file)).map_err(cannot)?;
        let Some(hooks) = self.hooks else { return Ok(()) };
        let before = hooks.dialogs();
        for file in files.iter().take(MAX_ASKED_FOR_MOVE) {
            if hooks.dialogs() >= before + MAX_DIALOGS {
                fail!("each file of `{from}` needs the user's leave; move it with Pi's shell");
            }
            self.admit(file, &vec![1..=1]).map_err(cannot)?;
        }
        Ok(())
    }

    /// What was left out since the last call.
    pub(crate) fn take_left_out(&self) -> LeftOut {
        let left_out = self.left_out.take();
        self.has_objected.update(|before| before || left_out.count() > 0);
        left_out
    }

    /// Whether anything has been refused or left out.
    pub(crate) fn has_objected(&self) -> bool {
        self.has_objected.get()
    }

    /// Whether the hooks have passed some lines of the file.
    pub(crate) fn has_passed(&self, place: &Place) -> bool {
        self.passed.borrow().contains_key(&place.real)
    }

    fn has_passed_whole(&self, place: &Place) -> bool {
        self.passed.borrow().get(&place.real) == Some(&true)
    }

    /// Whether any file is known to be withheld.
    pub(crate) fn withholds_any(&self) -> bool {
        !self.root.withheld().is_empty()
    }

    /// Whether it is worth finding out which files an answer quotes.
    pub(crate) fn may_object(&self) -> bool {
        self.asks() || self.withholds_any()
    }
}

impl Disk for Guard<'_> {
    fn exists(&self, path: &str) -> bool {
        self.roots.existing(path).is_ok()
    }

    /// What a payload holds comes back in errors, prompts and diffs.
    fn payload(&self, path: &str) -> Result<String> {
        let file = self.admit(&self.roots.existing(path)?, &whole())?;
        String::from_utf8(contents::bytes(&file)?).cannot("read", path)
    }
}
