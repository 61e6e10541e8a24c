//! The files that go with a file: what it uses, what uses it, and the other half of its feature.
//!
//! Links are found by name, so that templates, settings and documents have them as code does.

use std::cmp::Reverse;

use itertools::Itertools;
use sextant_facts::{Kind, Origin, Span, Term};
use sextant_index::{File, History, Snapshot};
use sextant_syntax::{dialect_of, terms};

use super::features::Feature;
use crate::paths::{Finder, Part, stem};
use crate::prompt::PathMention;
use crate::rank::Passage;

/// In a longer file, only the passages that fit the prompt are followed.
const MAX_WHOLE_BYTES: u64 = 12_000;
const MAX_PASSAGES: usize = 3;
const MAX_NAMES: usize = 40;
const MAX_PATHS: usize = 12;
/// A name that more files define, or use, links to none of them.
const MAX_HOMES: usize = 3;
const MAX_USERS: usize = 16;
const MAX_COMPANIONS: usize = 8;
const MAX_TWINS: usize = 6;

/// Another file, how it is linked, and how strongly.
pub(super) type Link<'s> = (&'s File, Feature, f32);

pub(super) fn of<'s>(
    snapshot: &'s Snapshot<'s>,
    history: &History,
    file: &'s File,
    passages: &[Passage],
    is_named: bool,
) -> Vec<Link<'s>> {
    let passages = &passages[..passages.len().min(MAX_PASSAGES)];
    let spans = match is_named || file.size() <= MAX_WHOLE_BYTES {
        true => vec![Span::new(0, snapshot.text(file).unwrap_or_default().len() as u32)],
        false => passages.iter().map(|passage| passage.span).collect(),
    };
    let used =
        used_names(snapshot, file, &spans).into_iter().chain(used_paths(snapshot, file, &spans));
    let kind = if is_named { Feature::UsedByNamed } else { Feature::Used };
    let mut links = used.map(|(other, strength)| (other, kind, strength)).collect_vec();
    links.extend(users(snapshot, file, passages));
    links.extend(twins(snapshot, file));
    let (commits, companions) = history.companions(file.path());
    links.extend(companions.into_iter().take(MAX_COMPANIONS).filter_map(|(path, shared)| {
        Some((snapshot.file(path)?, Feature::Companion, 3.0 * shared as f32 / (commits + 2) as f32))
    }));
    links.retain(|(other, ..)| *other != file);
    links
}

/// The files that define the names in `spans`.
fn used_names<'s>(snapshot: &'s Snapshot<'s>, file: &File, spans: &[Span]) -> Vec<(&'s File, f32)> {
    let (facts, text) = (snapshot.facts(file), snapshot.text(file).unwrap_or_default());
    let names = if file.dialect().is_source() {
        let used = facts.references.iter().filter(|used| {
            !matches!(used.origin, Origin::Bound(symbol) if facts[symbol].kind != Kind::Import)
                && spans.iter().any(|span| span.contains(used.at))
        });
        used.map(|used| &facts[used.name]).counts()
    } else {
        let pieces = spans.iter().map(|span| span.of(text));
        let words = pieces.flat_map(|text| terms::identifiers(text).map(|word| &text[word]));
        words.filter(|word| terms::parts(word).nth(1).is_some()).counts()
    };
    // A long name is less likely to be a library's.
    let names = names
        .into_iter()
        .k_smallest_by_key(MAX_NAMES, |&(name, count)| (Reverse(count.min(3) * name.len()), name));
    let links = names.flat_map(|(name, count)| {
        let mut homes = snapshot.postings(Term::defined(name));
        homes.truncate(if homes.len() > MAX_HOMES { 0 } else { MAX_HOMES });
        let share = (count as f32).sqrt() / homes.len() as f32;
        let is_kin = |home: &File| file.language().is_none_or(|it| Some(it) == home.language());
        homes.retain(|(home, _)| is_kin(home) && Part::of(home) != Part::Test);
        homes
            .into_iter()
            .map(move |(home, counts)| (home, share * if counts.names > 0 { 0.4 } else { 0.15 }))
    });
    links.collect()
}

/// The files that `spans` name by path: a template, a style sheet, the source that a plan is about.
fn used_paths<'s>(snapshot: &'s Snapshot<'s>, file: &File, spans: &[Span]) -> Vec<(&'s File, f32)> {
    let text = snapshot.text(file).unwrap_or_default();
    let quoted = spans.iter().flat_map(|span| span.of(text).split(['"', '\'', '`']));
    let is_path = |token: &&str| {
        token.len() < 120
            && token.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"./-_".contains(&byte))
            && token
                .rsplit_once('.')
                .is_some_and(|(name, end)| name.len() > 2 && (2..=6).contains(&end.len()))
            && !(file.dialect().is_source() && dialect_of(token).is_source())
    };
    let finder = Finder::new(snapshot);
    let found = quoted.filter(is_path).unique().take(MAX_PATHS).flat_map(|path| {
        let files = finder
            .files(&PathMention { path: path.to_owned(), ..PathMention::default() }, MAX_HOMES);
        let share = 1.0 / files.len() as f32;
        files.into_iter().map(move |other| (other, share))
    });
    found.collect()
}

/// The files that use the file's leading definitions, or hold its name.
fn users<'s>(snapshot: &'s Snapshot<'s>, file: &File, passages: &[Passage]) -> Vec<Link<'s>> {
    let facts = snapshot.facts(file);
    let names =
        passages.iter().filter_map(|passage| Some(Term::used(&facts[facts[passage.symbol?].name])));
    let own = core(file.name()).replace('-', "_");
    let own = terms::words_of(&own).pop().filter(|_| terms::parts(&own).nth(1).is_some());
    let links = names.chain(own).chain([Term::used(core(file.name()))]).unique().flat_map(|term| {
        let mut users = snapshot.postings(term);
        users.truncate(if users.len() > MAX_USERS { 0 } else { MAX_USERS });
        let share = 1.0 / (users.len() as f32).sqrt();
        users.into_iter().map(move |(user, _)| (user, Feature::User, share))
    });
    links.collect()
}

/// A file's name up to its first dot, less what marks a test.
fn core(name: &str) -> &str {
    let name = stem(name).split('.').find(|part| !part.is_empty()).unwrap_or(name);
    let ends = ["_test", "_spec", "Tests", "Test"];
    name.strip_prefix("test_")
        .or(ends.iter().find_map(|end| name.strip_suffix(end)))
        .unwrap_or(name)
}

/// The files of the same name in another role: its test, its styles, its template, its model.
fn twins<'s>(snapshot: &'s Snapshot<'s>, file: &File) -> Vec<Link<'s>> {
    let (finder, name) = (Finder::new(snapshot), core(file.name()));
    let spellings =
        ["{}", "test_{}", "{}_test", "{}.test", "{}.spec", "{}_spec", "{}Test", "{}Tests"];
    let elsewhere = spellings.iter().flat_map(|it| finder.with_stem(&it.replace("{}", name)));
    let beside =
        snapshot.folder(file.folder()).into_iter().flat_map(|it| it.files_starting_with(name));
    let mut twins = elsewhere.collect_vec();
    twins.truncate(if twins.len() > MAX_TWINS { 0 } else { MAX_TWINS });
    twins.extend(beside.filter(|other| core(other.name()) == name).take(MAX_TWINS));
    twins.into_iter().unique().map(|twin| (twin, Feature::Twin, 1.0)).collect()
}
