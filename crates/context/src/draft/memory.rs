//! What the model has been given, in this answer and in earlier ones that it can still see.
//!
//! Keys are stored in sessions, so their forms must stay readable. One that is not understood is
//! ignored, which only costs a repeat.
//!
//! - `lines:HASH:FIRST-LAST`: lines of one version of one file.
//! - `section:HASH`: a section, word for word.
//! - `subject:NAME:PATH`: the definition that a prompt was about.
//!
//! A host adds keys for the model's own calls. Their paths are absolute, or from the working folder.
//!
//! - `read:BLOB:FIRST-LAST:PATH`: lines that it read or wrote, of the text with that git blob id.
//! - `edit:PATH`, a zero byte and a unified diff: a change that it made.

mod patch;
mod replay;

use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use sextant_index::{BlobId, File, Snapshot};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use replay::Step;

enum Key<'k> {
    Lines(u64, RangeInclusive<u32>),
    Section(u64),
    Subject(&'k str, &'k str),
    Step(&'k str, Step<'k>),
}

impl<'k> Key<'k> {
    fn parse(key: &'k str) -> Option<Self> {
        let hash = |hex| u64::from_str_radix(hex, 16).ok();
        let lines = |range: &str| {
            let (first, last) = range.split_once('-')?;
            Some(first.parse().ok()?..=last.parse().ok()?)
        };
        match key.split_once(':')? {
            ("section", hex) => hash(hex).map(Self::Section),
            ("lines", rest) => {
                let (hex, range) = rest.split_once(':')?;
                Some(Self::Lines(hash(hex)?, lines(range)?))
            }
            ("subject", rest) => rest.split_once(':').map(|(name, path)| Self::Subject(name, path)),
            ("read", rest) => {
                let (blob, range, path) = rest.splitn(3, ':').collect_tuple()?;
                Some(Self::Step(path, Step::Saw(BlobId::from_hex(blob)?, lines(range)?)))
            }
            ("edit", rest) => {
                rest.split_once('\0').map(|(path, diff)| Self::Step(path, Step::Edited(diff)))
            }
            _ => None,
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Memory {
    lines: FxHashMap<u64, Vec<RangeInclusive<u32>>>,
    sections: FxHashSet<u64>,
    /// The qualified name and the path of the latest subject.
    pub(crate) subject: Option<(String, String)>,
    /// The keys of what this answer adds.
    pub(crate) keys: Vec<String>,
}

impl Memory {
    /// `seen` runs from oldest to newest.
    pub(crate) fn new(snapshot: &Snapshot<'_>, seen: &[String]) -> Self {
        let mut memory = Self::default();
        let (mut quoted, mut steps) = (FxHashMap::<_, Vec<_>>::default(), Vec::new());
        for (place, key) in seen.iter().enumerate() {
            match Key::parse(key) {
                Some(Key::Lines(of, lines)) => quoted.entry(of).or_default().push((place, lines)),
                Some(Key::Section(hash)) => drop(memory.sections.insert(hash)),
                Some(Key::Subject(name, path)) => memory.subject = Some((name.into(), path.into())),
                Some(Key::Step(path, step)) => {
                    steps.extend(snapshot.locate(path.as_ref()).zip(Some((place, step))));
                }
                None => {}
            }
        }
        let quoted_since = |version, since| {
            let all = quoted.get(&version).into_iter().flatten();
            all.filter(|(place, _)| *place >= since).map(|(_, lines)| lines.clone()).collect()
        };
        memory.lines = quoted.keys().map(|&version| (version, quoted_since(version, 0))).collect();
        for (path, steps) in steps.into_iter().into_group_map() {
            let Some(file) = snapshot.file(&path) else { continue };
            let quoted = |hash, since| quoted_since(version_of(&path, Some(hash)), since);
            let known = replay::known_lines(snapshot, file, &steps, quoted);
            memory.lines.insert(version(file), known.unwrap_or_default());
        }
        memory
    }

    pub(super) fn has_news(&self) -> bool {
        self.keys.iter().any(|key| !key.starts_with("subject:"))
    }

    /// The lines of `file`, as it is now, that the model holds.
    pub(crate) fn known_lines(&self, file: &File) -> &[RangeInclusive<u32>] {
        self.lines.get(&version(file)).map_or(&[], Vec::as_slice)
    }

    pub(super) fn learn_lines(&mut self, file: &File, lines: RangeInclusive<u32>) {
        let version = version(file);
        self.keys.push(format!("lines:{version:x}:{}-{}", lines.start(), lines.end()));
        self.lines.entry(version).or_default().push(lines);
    }

    /// Whether the section is new.
    pub(super) fn learn_section(&mut self, text: &str) -> bool {
        let hash = xxh3_64(text.as_bytes());
        let is_new = self.sections.insert(hash);
        self.keys.extend(is_new.then(|| format!("section:{hash:x}")));
        is_new
    }

    pub(crate) fn learn_subject(&mut self, name: &str, path: &str) {
        self.keys.push(format!("subject:{name}:{path}"));
    }
}

fn version(file: &File) -> u64 {
    version_of(file.path(), file.hash())
}

fn version_of(path: &str, text: Option<BlobId>) -> u64 {
    let mut hasher = Xxh3::new();
    (path, text).hash(&mut hasher);
    hasher.finish()
}
