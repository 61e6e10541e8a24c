//! Where a name is written although no use of it was resolved there.

use std::borrow::Cow;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sextant_facts::{Dialect, Lines, MarkKind, NameId, Span};
use sextant_index::File;

use super::meaning::Meaning;
use super::walk::Walk;
use super::{Conventions, Definition, Resolver, is_deep, is_record, is_test_path};

/// How many files are opened for one name.
const MAX_FILES: usize = 200;
/// Data has no postings, so only so many files of it, the smallest, are searched.
const MAX_DATA_FILES: usize = 64;
const MAX_DATA_BYTES: u64 = 64 << 10;

/// A line that holds a name, and is neither a definition nor a use of something else.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mention<'s> {
    /// What kind of text it is.
    pub medium: Medium,
    /// Its file.
    pub file: &'s File,
    /// Its number.
    pub line: u32,
    /// Where the line is. A file of data has no facts to tell that.
    pub span: Span,
}

/// The kinds of text that may hold a name, those most likely to use it first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Medium {
    /// A template, or any other text in no format that we know.
    Template,
    /// A setting.
    Setting,
    /// A string, or code that was not resolved.
    Code,
    /// A file of data.
    Data,
    /// A comment or a document.
    Prose,
}

impl Mention<'_> {
    /// What it is, in a few words.
    pub fn note(self) -> &'static str {
        match self.medium {
            Medium::Prose => "name only, in a comment or document",
            _ => "name only",
        }
    }
}

impl Medium {
    /// That of a file's text, outside its comments.
    pub fn of(file: &File) -> Self {
        match file.dialect() {
            Dialect::Text => Self::Template,
            Dialect::Json | Dialect::Toml | Dialect::Yaml => Self::Setting,
            Dialect::Data => Self::Data,
            dialect if dialect.is_prose() => Self::Prose,
            dialect if dialect.is_template() => Self::Template,
            _ => Self::Code,
        }
    }
}

/// The lines that mention a name.
#[derive(Debug, Default)]
pub struct Mentions<'s> {
    /// In order.
    pub lines: Vec<Mention<'s>>,
    /// Not every file that may hold the name was searched.
    pub is_cut: bool,
}

impl<'s> Resolver<'s> {
    /// Where the name of some definitions, or of none, is written as a whole word, in the files of
    /// every medium up to `last`.
    pub fn mentions(&self, name: &str, of: &[Definition<'s>], last: Medium) -> Mentions<'s> {
        let mut files = self.snapshot.files_spelling(name);
        files.retain(|file| Medium::of(file) <= last);
        files.sort_by_cached_key(|&file| (is_aside(file), Medium::of(file), file));
        let is_cut = files.len() > MAX_FILES;
        files.truncate(MAX_FILES);
        let search = |files: Vec<&'s File>| -> Vec<_> {
            files.into_par_iter().flat_map_iter(|file| self.mentions_in(file, name, of)).collect()
        };
        let mut lines = search(files);
        if lines.is_empty() && last >= Medium::Data {
            let data = self.snapshot.files().filter(|it| Medium::of(it) == Medium::Data);
            let small = data.filter(|it| it.size() <= MAX_DATA_BYTES);
            lines =
                search(small.k_smallest_by_key(MAX_DATA_FILES, |&it| (it.size(), it)).collect());
        }
        lines.retain(|it| it.medium <= last);
        lines.sort_by_cached_key(|&it| (it.medium == Medium::Prose, is_aside(it.file), it));
        Mentions { lines: lines.into_iter().unique_by(|it| (it.file, it.line)).collect(), is_cut }
    }

    fn mentions_in(&self, file: &'s File, name: &str, of: &[Definition<'s>]) -> Vec<Mention<'s>> {
        let text = self.snapshot.text(file).unwrap_or_default();
        let ignores_case = Conventions::of(file.language()).ignores_case
            && of.iter().any(|it| it.file.language() == file.language());
        let [searched, sought] = [text, name].map(|it| match ignores_case {
            true => Cow::Owned(it.to_ascii_lowercase()),
            false => Cow::Borrowed(it),
        });
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let stands_alone = |&at: &usize| {
            !text[..at].ends_with(is_word) && !text[at + name.len()..].starts_with(is_word)
        };
        let places =
            searched.match_indices(&*sought).map(|(at, _)| at).filter(stands_alone).collect_vec();
        if places.is_empty() {
            return Vec::new();
        }
        let (source, mut walk) = (self.source(file), Walk::new(self));
        let facts = source.facts;
        let is_it = |it: NameId, at: u32| {
            places.binary_search(&(at as usize)).is_ok() && facts[it].eq_ignore_ascii_case(name)
        };
        let bound = facts.symbols.iter().filter(|it| is_it(it.name, it.at));
        let bound: FxHashSet<_> = bound.map(|it| it.at).collect();
        let used = facts.references().filter(|(_, it)| is_it(it.name, it.at));
        let used: FxHashMap<_, _> = used.map(|(id, it)| (it.at, id)).collect();
        let is_other = |found: &Definition<'s>| match of {
            [] => found.name() == name,
            _ => !of.iter().any(|&it| may_be_confused(it, *found)),
        };
        let mut is_explained = |at: u32| match used.get(&at) {
            None => bound.contains(&at),
            Some(&id) => match walk.reference(source, id) {
                meaning @ (Meaning::Found(_) | Meaning::All(_)) => {
                    meaning.definitions().iter().all(is_other)
                }
                Meaning::Module(_) => true,
                // What seems a member of a library's value may be one that it was given or wraps.
                Meaning::External(foreign) => foreign.is_some(),
                _ => bound.contains(&at),
            },
        };
        let is_prose = |kind| matches!(kind, MarkKind::Comment | MarkKind::Docstring);
        let mut prose = facts.marks.iter().filter(|mark| is_prose(mark.kind)).peekable();
        let lines = Lines::new(text);
        let mention = |at: usize| {
            let line = lines.line_of(at as u32);
            while prose.next_if(|mark| mark.span.end as usize <= at).is_some() {}
            let is_comment = prose.peek().is_some_and(|mark| mark.span.start as usize <= at);
            Mention {
                medium: if is_comment { Medium::Prose } else { Medium::of(file) },
                file,
                line,
                span: lines.span(line).unwrap_or_default(),
            }
        };
        places.iter().copied().filter(|&at| !is_explained(at as u32)).map(mention).collect()
    }
}

/// Whether they are members of twin types, between which a language that is matched by name may
/// have chosen wrongly.
fn may_be_confused<'s>(one: Definition<'s>, other: Definition<'s>) -> bool {
    let package = |it: Definition<'s>| it.facts.package_parts(Some(it.id));
    !is_deep(one.file)
        && !one.is_same(other)
        && one.file.language() == other.file.language()
        && one.owner().is_some_and(|it| it.kind().is_type())
        && one.qualified_name() == other.qualified_name()
        && package(one) == package(other)
}

fn is_aside(file: &File) -> bool {
    is_record(file) || is_test_path(file.path())
}
