//! From a text that the application shows to the code that shows it, by way of its key if it is
//! translated.

use itertools::Itertools;
use rayon::prelude::*;
use sextant_facts::Dialect;
use sextant_index::Snapshot;
use sextant_syntax::terms;

use super::{Lead, Way};
use crate::anchors::World;
use crate::formats::Format;
use crate::occurrences::{Hit, exact, exact_among, partial};
use crate::paths::Part;
use crate::prompt::is_filler;
use crate::source::is_in_comment;

const MAX_TEXTS: usize = 3;
/// A report quotes much in passing, so each of its texts is worth opening only this many files.
const FILES_FOR_A_REPORT: usize = 12;
/// A text that more files hold leads to none of them.
const MAX_HOLDERS: usize = 12;
const MAX_KEYS: usize = 3;
const MAX_LABEL_FILES: usize = 4;
const MAX_CATALOG_BYTES: u64 = 16 << 20;
/// A label that is not in quotes, or a message that only partly matches, may be a coincidence.
const INEXACT: f32 = 0.6;

pub(super) fn find<'s>(World { snapshot, prompt, .. }: World<'_, 's>) -> Vec<Lead<'s>> {
    let mut leads = Vec::new();
    // A name in backticks is found as a name.
    let is_text =
        |text: &&String| text.contains(' ') || !prompt.text.contains(&format!("`{text}`"));
    for text in prompt.literals.iter().filter(is_text).take(MAX_TEXTS) {
        let (mut hits, unopened) = match prompt.is_short {
            true => exact(snapshot, text),
            false => exact_among(snapshot, text, FILES_FOR_A_REPORT),
        };
        if hits.is_empty() && prompt.is_short {
            hits = in_catalogs(snapshot, text);
        }
        // The code may fill in part of a message.
        if hits.is_empty() && text.split(' ').nth(3).is_some() {
            let hits = partial(snapshot, text);
            leads.extend(weighed(snapshot, hits, INEXACT));
        }
        let (labels, others): (Vec<_>, Vec<_>) =
            hits.into_iter().partition(|hit| Format::of(hit.file).holds_labels());
        // A text in a comment or a document only speaks of the one that is shown.
        let others = others.into_iter().filter(|hit| Part::of(hit.file) != Part::Test);
        let others = others
            .min_set_by_key(|hit| (!is_in_code(snapshot, hit), !stands_alone(snapshot, hit, text)));
        leads.extend(weighed(snapshot, others, 1.0).filter(|_| unopened == 0));
        leads.extend(through_keys(snapshot, labels, text, 1.0));
    }
    if prompt.is_short && leads.is_empty() {
        for (label, hits) in spelled_out(snapshot, &prompt.text) {
            leads.extend(through_keys(snapshot, hits, &label, INEXACT));
        }
    }
    leads
}

fn is_in_code(snapshot: &Snapshot<'_>, hit: &Hit<'_>) -> bool {
    matches!(Format::of(hit.file), Format::Source | Format::Markup)
        && !is_in_comment(snapshot.facts(hit.file), hit.at)
}

/// Whether `text` is the whole of the value at `hit`, rather than some words of a longer one.
fn stands_alone(snapshot: &Snapshot<'_>, hit: &Hit<'_>, text: &str) -> bool {
    let (before, rest) = snapshot.text(hit.file).unwrap_or_default().split_at(hit.at as usize);
    let after = rest.get(text.len()..).unwrap_or_default();
    !before.trim_end_matches(' ').ends_with(char::is_alphanumeric)
        && !after.trim_start_matches(' ').starts_with(char::is_alphanumeric)
}

/// Shares `weight` out among the files of `hits`, tests aside.
fn weighed<'s>(
    snapshot: &'s Snapshot<'s>,
    mut hits: Vec<Hit<'s>>,
    weight: f32,
) -> impl Iterator<Item = Lead<'s>> {
    hits.retain(|hit| Part::of(hit.file) != Part::Test);
    let files = hits.iter().map(|hit| hit.file).unique().count();
    hits.into_iter().filter(move |_| files <= MAX_HOLDERS).map(move |Hit { file, at }| Lead {
        file,
        line: snapshot.facts(file).lines.line_of(at),
        weight: weight / (files as f32).sqrt(),
        way: Way::Text,
    })
}

/// The places that ask for the labels at `hits`, and the labels themselves.
fn through_keys<'s>(
    snapshot: &'s Snapshot<'s>,
    mut hits: Vec<Hit<'s>>,
    label: &str,
    weight: f32,
) -> Vec<Lead<'s>> {
    let text_of = |hit: &Hit<'s>| snapshot.text(hit.file).unwrap_or_default();
    hits = hits.into_iter().min_set_by_key(|hit| {
        (!stands_alone(snapshot, hit, label), Format::of(hit.file) == Format::Translation)
    });
    let keys = hits.iter().map(|hit| keys_at(text_of(hit), hit.at as usize));
    let keys = keys.filter(|spellings| !spellings.is_empty()).unique().take(MAX_KEYS).collect_vec();
    let users = keys.iter().flat_map(|spellings| {
        let found = spellings.iter().map(|key| users_of(snapshot, key));
        found.into_iter().find(|hits| !hits.is_empty()).unwrap_or_default()
    });
    let mut leads = weighed(snapshot, users.collect(), weight).collect_vec();
    hits.retain(|hit| hit.file.line_count() > 0);
    leads.extend(weighed(snapshot, hits, weight / 2.0));
    leads
}

/// Where code asks for a key: in quotes, or as a member.
fn users_of<'s>(snapshot: &'s Snapshot<'s>, key: &str) -> Vec<Hit<'s>> {
    let (mut hits, _) = exact(snapshot, key);
    hits.retain(|hit| {
        let (before, rest) = snapshot.text(hit.file).unwrap_or_default().split_at(hit.at as usize);
        matches!(Format::of(hit.file), Format::Source | Format::Markup)
            && before.ends_with(['"', '\'', '`', '.', ':', '%', '/', '{'])
            && !rest[key.len()..].starts_with(['.', '-', ' '])
    });
    hits
}

/// The ways in which code may spell the key of the value at `at`, the fullest first.
fn keys_at(text: &str, at: usize) -> Vec<String> {
    let mut lines = text[..at].split('\n').rev();
    let own = lines.next().unwrap_or_default();
    // Gettext and some XML give the key on the line above.
    let is_bare = matches!(key_on(own), None | Some("msgstr" | "value" | "target"));
    let keyed = if is_bare { lines.next().unwrap_or_default() } else { own };
    let Some(key) = key_on(keyed.trim_start().strip_prefix("msgid").unwrap_or(keyed)) else {
        return Vec::new();
    };
    let indent = |line: &str| line.len() - line.trim_start().len();
    let (mut keys, mut depth) = (vec![key.to_owned()], indent(keyed));
    for line in lines.filter(|line| !line.trim().is_empty()) {
        if depth == 0 {
            break;
        } else if indent(line) < depth {
            depth = indent(line);
            keys.extend(key_on(line).map(|outer| format!("{outer}.{}", keys[keys.len() - 1])));
        }
    }
    keys.reverse();
    keys
}

/// What opens `"key": `, `key = `, `'key' => `, `msgstr ` or `<string name="key">`.
fn key_on(line: &str) -> Option<&str> {
    let line = line.split_once("name=").map_or(line, |(_, rest)| rest).trim_start();
    let key = match line.chars().next()? {
        quote @ ('"' | '\'') => line[1..].split_once(quote)?.0,
        _ => line.trim_start_matches('<').split([':', '=', ' ', '>', '[']).next()?,
    };
    key.contains(char::is_alphabetic).then_some(key)
}

/// Where `text` stands in the gettext catalogs, whose words are not indexed.
fn in_catalogs<'s>(snapshot: &'s Snapshot<'s>, text: &str) -> Vec<Hit<'s>> {
    let mut left = MAX_CATALOG_BYTES;
    let catalogs = snapshot.files().filter(|it| it.dialect() == Dialect::Data);
    // A text in the words of the code is no translation, and those are many.
    let is_known = |word| !snapshot.postings(word).is_empty();
    let is_foreign = !terms::words_of(text).into_iter().all(is_known) || !text.is_ascii();
    let catalogs = catalogs.filter(|it| match Format::of(it) {
        Format::Translation => is_foreign,
        format => format == Format::Labels,
    });
    let affordable = catalogs
        .take_while(|it| left.checked_sub(it.size()).inspect(|&rest| left = rest).is_some());
    let quoted = format!("\"{text}\"");
    let hit = |file| {
        let at = memchr::memmem::find(snapshot.text(file)?.as_bytes(), quoted.as_bytes())?;
        Some(Hit { file, at: at as u32 + 1 })
    };
    affordable.collect_vec().into_par_iter().find_map_first(hit).into_iter().collect()
}

/// The longest labels whose words the prompt holds in a row, each with where it is defined.
fn spelled_out<'s>(snapshot: &'s Snapshot<'s>, prompt: &str) -> Vec<(String, Vec<Hit<'s>>)> {
    struct LabelFiles(Vec<String>);
    let files = snapshot.layout(|| {
        let files =
            snapshot.files().filter(|it| it.line_count() > 0 && Format::of(it) == Format::Labels);
        let largest = files.k_largest_by_key(MAX_LABEL_FILES, |file| (file.size(), *file));
        LabelFiles(largest.map(|file| file.path().to_owned()).collect())
    });
    let lower = prompt.to_lowercase();
    let is_said = |value: &str| {
        let value = value.to_lowercase();
        let is_whole = |(at, _)| !lower[..at].ends_with(char::is_alphanumeric);
        let topical = || terms::identifiers(&value).filter(|word| !is_filler(&value[word.clone()]));
        lower.match_indices(&value).any(is_whole) && topical().count() >= 2
    };
    let found = files.0.iter().filter_map(|path| snapshot.file(path)).flat_map(|file| {
        let text = snapshot.text(file).unwrap_or_default();
        let values =
            text.lines().filter_map(value_on).filter(|it| it.len() <= lower.len() && is_said(it));
        values.map(move |value| {
            (
                value.to_owned(),
                Hit { file, at: (value.as_ptr().addr() - text.as_ptr().addr()) as u32 },
            )
        })
    });
    let by_label = found.into_group_map().into_iter();
    by_label.sorted_by(|a, b| (b.0.len(), &a.0).cmp(&(a.0.len(), &b.0))).take(2).collect()
}

/// What follows the key on a line, without its quotes or closing tag.
fn value_on(line: &str) -> Option<&str> {
    let at = ["=>", "\">", "e>", ":", "="]
        .iter()
        .find_map(|joint| Some(line.find(joint)? + joint.len()))?;
    let value = line[at..].split("</").next()?;
    Some(value.trim_matches(|c: char| !c.is_alphanumeric())).filter(|value| value.contains(' '))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_read_in_each_format() {
        for (text, keys) in [
            (
                "{\n  \"cart\": {\n    \"a\": \"b\",\n    \"add\": \"LABEL\"",
                &["cart.add", "add"][..],
            ),
            ("en:\n  cart:\n\n    add: LABEL", &["en.cart.add", "cart.add", "add"]),
            ("cart.add=LABEL", &["cart.add"]),
            ("'cart_add' => 'LABEL',", &["cart_add"]),
            ("<string name=\"cart_add\">LABEL</string>", &["cart_add"]),
            ("<data name=\"CartAdd\">\n  <value>LABEL</value>", &["CartAdd"]),
            ("msgid \"Add to cart\"\nmsgstr \"LABEL\"", &["Add to cart"]),
        ] {
            assert_eq!(keys_at(text, text.find("LABEL").unwrap()), keys, "{text}");
        }
    }
}
