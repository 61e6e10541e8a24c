//! What the model has been given, in this answer and in earlier ones that it can still see.
//!
//! Keys are stored in sessions, so their forms must stay readable. One that is not understood is
//! ignored, which only costs a repeat.
//!
//! - `lines:HASH:FIRST-LAST`: lines of one version of one file.
//! - `section:HASH`: a section, word for word.
//! - `subject:NAME:PATH`: the definition that a prompt was about.

use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;

use rustc_hash::{FxHashMap, FxHashSet};
use sextant_index::File;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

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
    pub(crate) fn new(seen: &[String]) -> Self {
        let mut memory = Self::default();
        for key in seen {
            memory.recall(key);
        }
        memory
    }

    fn recall(&mut self, key: &str) -> Option<()> {
        let hash = |hex| u64::from_str_radix(hex, 16).ok();
        match key.split_once(':')? {
            ("section", hex) => drop(self.sections.insert(hash(hex)?)),
            ("lines", rest) => {
                let (hex, range) = rest.split_once(':')?;
                let (first, last) = range.split_once('-')?;
                self.lines
                    .entry(hash(hex)?)
                    .or_default()
                    .push(first.parse().ok()?..=last.parse().ok()?);
            }
            ("subject", rest) => {
                self.subject = rest.split_once(':').map(|(name, path)| (name.into(), path.into()))
            }
            _ => {}
        }
        Some(())
    }

    pub(super) fn has_news(&self) -> bool {
        self.keys.iter().any(|key| !key.starts_with("subject:"))
    }

    /// The lines of `file`, as it is now, that have been given.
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
    let mut hasher = Xxh3::new();
    (file.path(), file.hash()).hash(&mut hasher);
    hasher.finish()
}
