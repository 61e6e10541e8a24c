//! Cuts text into the words that rank it, and lists the names that find it.
//!
//! An identifier gives its parts (`HTTPServer_v2`: `http`, `server`, `v2`), less stop words and
//! single letters, stemmed; then, if it had several, all of them joined. A script without spaces
//! gives each pair of characters in a row, as nothing marks where its words end.

use std::cell::RefCell;
use std::ops::Range;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;
use sextant_facts::{
    Counts, Facts, Flags, ImportKind, Kind, MarkKind, NameId, Origin, Symbol, Term, Terms,
};
use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_64;

/// Longer runs are hashes and encoded data.
const MAX_IDENTIFIER_BYTES: usize = 80;
/// Bounds what a thread remembers, at a few megabytes.
const MAX_REMEMBERED: usize = 50_000;

/// The terms of one identifier.
#[derive(Clone, Debug, Default)]
pub struct Words {
    /// Its parts, in order.
    pub parts: SmallVec<[Term; 4]>,
    /// All of its parts joined, if it had several.
    pub whole: Option<Term>,
}

impl Words {
    /// The parts, then the whole.
    #[inline]
    pub fn terms(&self) -> impl Iterator<Item = Term> {
        self.parts.iter().copied().chain(self.whole)
    }
}

/// Stemming is the costly step, and most identifiers recur. The keys are 64-bit hashes, which
/// spares each lookup a visit to the text.
#[derive(Default)]
struct Vocabulary {
    identifiers: FxHashMap<u64, Words>,
    stems: FxHashMap<u64, Term>,
}

impl Vocabulary {
    /// Lends this thread's vocabulary.
    #[inline]
    fn with(work: impl FnOnce(&mut Self)) {
        let mut vocabulary = VOCABULARY.take();
        work(&mut vocabulary);
        if vocabulary.identifiers.len() > MAX_REMEMBERED {
            vocabulary.identifiers.clear();
        }
        if vocabulary.stems.len() > MAX_REMEMBERED {
            vocabulary.stems.clear();
        }
        VOCABULARY.set(vocabulary);
    }

    #[inline]
    fn words(&mut self, identifier: &str) -> &Words {
        let known = self.identifiers.entry(xxh3_64(identifier.as_bytes()));
        known.or_insert_with(|| words(identifier, &mut self.stems))
    }
}

thread_local! {
    static VOCABULARY: RefCell<Vocabulary> = RefCell::default();
}

/// Calls `visit` with the range and the words of each identifier in `text`.
#[inline]
pub fn scan(text: &str, mut visit: impl FnMut(Range<usize>, &Words)) {
    Vocabulary::with(|vocabulary| {
        for range in identifiers(text) {
            visit(range.clone(), vocabulary.words(&text[range]));
        }
    });
}

/// The terms of `text`, in order and with repeats.
pub fn words_of(text: &str) -> Vec<Term> {
    let mut terms = Vec::new();
    scan(text, |_, words| terms.extend(words.terms()));
    terms
}

/// The ranges of the identifiers in `text`. Any non-ASCII letter counts as a lower-case one.
#[inline]
pub fn identifiers(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut edges =
        Edges { bytes: text.as_bytes(), next_block: 0, in_block: 0, ends_inside: false };
    // What is left of the current run, which may hold digits first, or characters of any kind.
    let mut rest = 0..0;
    std::iter::from_fn(move || {
        loop {
            let found = if rest.is_empty() {
                rest = edges.next()?..edges.next()?;
                let bytes = &text.as_bytes()[rest.clone()];
                if bytes[0].is_ascii_digit() || !bytes.is_ascii() {
                    continue;
                }
                std::mem::take(&mut rest)
            } else {
                let start =
                    rest.start + run(&text[rest.clone()], |c| !c.is_alphabetic() && c != '_');
                rest.start =
                    start + run(&text[start..rest.end], |c| c.is_alphanumeric() || c == '_');
                start..rest.start
            };
            if (2..=MAX_IDENTIFIER_BYTES).contains(&found.len()) {
                return Some(found);
            }
        }
    })
}

/// The offsets at which runs of letters, digits, underscores and non-ASCII bytes start and end, in
/// turn. Judging 64 bytes at a time avoids two mispredicted branches for every word.
struct Edges<'t> {
    bytes: &'t [u8],
    next_block: usize,
    /// One bit for each edge of the current block that is still to be given.
    in_block: u64,
    ends_inside: bool,
}

const IS_WORD_BYTE: [bool; 256] = {
    let (mut table, mut byte) = ([true; 256], 0_u8);
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

impl Iterator for Edges<'_> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        while self.in_block == 0 {
            let block = self.bytes.get(self.next_block..)?.iter().take(64);
            let inside = block
                .rfold(0, |bits, &byte| bits << 1 | u64::from(IS_WORD_BYTE[usize::from(byte)]));
            self.in_block = inside ^ (inside << 1 | u64::from(self.ends_inside));
            self.ends_inside = inside >> 63 == 1;
            self.next_block += 64;
        }
        let edge = self.next_block - 64 + self.in_block.trailing_zeros() as usize;
        self.in_block &= self.in_block - 1;
        Some(edge)
    }
}

/// The length of the longest prefix of `text` whose characters all pass.
#[inline(always)]
fn run(text: &str, passes: impl Fn(char) -> bool) -> usize {
    let ascii =
        text.bytes().take_while(|&byte| byte.is_ascii() && passes(char::from(byte))).count();
    match text.as_bytes().get(ascii) {
        Some(byte) if !byte.is_ascii() => {
            text[ascii..].find(|c| !passes(c)).map_or(text.len(), |more| ascii + more)
        }
        _ => ascii,
    }
}

/// The parts of an identifier, cut at underscores and changes of case.
pub fn parts(identifier: &str) -> impl Iterator<Item = &str> {
    let mut rest = identifier;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| !c.is_alphabetic());
        let capitals = run(rest, |c| c.is_ascii_uppercase());
        let lower = run(&rest[capitals..], |c| c.is_alphabetic() && !c.is_ascii_uppercase());
        // In `HTTPServer` the last capital starts the next part.
        let letters = if capitals > 1 && lower > 0 { capitals - 1 } else { capitals + lower };
        let (part, after) = rest.split_at(letters + run(&rest[letters..], |c| c.is_ascii_digit()));
        rest = after;
        (!part.is_empty()).then_some(part)
    })
}

/// Thai, Chinese, Japanese and Korean run one word into the next.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{e7f}' | '\u{2e80}'..='\u{d7af}' | '\u{ff00}'..='\u{ffef}')
}

fn words(identifier: &str, stems: &mut FxHashMap<u64, Term>) -> Words {
    if identifier.is_ascii() || !identifier.contains(is_unspaced) {
        return spaced_words(identifier, stems);
    }
    let (characters, mut parts) = (identifier.chars().collect::<Vec<_>>(), SmallVec::new());
    for run in characters.chunk_by(|a, b| is_unspaced(*a) == is_unspaced(*b)) {
        if is_unspaced(run[0]) {
            let pairs = run.windows(run.len().min(2));
            parts.extend(pairs.map(|pair| Term::word(&String::from_iter(pair))));
        } else {
            parts.extend(spaced_words(&String::from_iter(run), stems).terms());
        }
    }
    Words { parts, whole: None }
}

fn spaced_words(identifier: &str, stems: &mut FxHashMap<u64, Term>) -> Words {
    let (mut words, mut joined, mut count) =
        (Words::default(), String::with_capacity(identifier.len()), 0);
    for part in parts(identifier) {
        let start = joined.len();
        joined.push_str(part);
        joined[start..].make_ascii_lowercase();
        count += 1;
        let part = &joined[start..];
        if part.len() > 1 && !is_stop_word(part) {
            words.parts.push(*stems.entry(xxh3_64(part.as_bytes())).or_insert_with(|| stem(part)));
        }
    }
    words.whole = (count > 1).then(|| stem(&joined));
    words
}

fn stem(word: &str) -> Term {
    Term::word(&Stemmer::create(Algorithm::English).stem(word))
}

#[rustfmt::skip]
fn is_stop_word(word: &str) -> bool {
    matches!(
        word,
        "an" | "and" | "are" | "as" | "at" | "be" | "been" | "but" | "by" | "can" | "could" | "do"
        | "does" | "for" | "from" | "had" | "has" | "have" | "how" | "if" | "in" | "into" | "is"
        | "it" | "its" | "me" | "my" | "no" | "not" | "of" | "on" | "or" | "our" | "should" | "so"
        | "than" | "that" | "the" | "their" | "them" | "then" | "there" | "these" | "they" | "this"
        | "to" | "was" | "we" | "were" | "what" | "when" | "which" | "while" | "will" | "with"
        | "would" | "you" | "your"
    )
}

/// The keys under which a module specifier is filed: its segments, or `.` if it has none.
pub fn specifier_segments(specifier: &str) -> impl Iterator<Item = &str> {
    let segments = specifier.split(['/', '.', ':', '\\']).filter(|segment| !segment.is_empty());
    let has_none = segments.clone().next().is_none();
    segments.chain(has_none.then_some("."))
}

/// Everything by which a file is found.
pub(crate) fn collect(text: &str, facts: &Facts) -> Terms {
    let mut tally = Tally::default();
    tally.counts.reserve(text.len() / 32);
    tally.add_words(text, facts);
    tally.add_definitions(facts);
    tally.add_uses(facts);
    tally.add_packages(facts);
    let mut counts: Vec<_> = tally.counts.into_iter().collect();
    counts.sort_unstable_by_key(|&(term, _)| term);
    Terms { counts, lengths: tally.lengths }
}

#[derive(Default)]
struct Tally {
    counts: FxHashMap<Term, Counts>,
    lengths: sextant_facts::Lengths,
}

impl Tally {
    #[inline]
    fn add(&mut self, term: Term, body: u8, docs: u8, names: u8) {
        let counts = self.counts.entry(term).or_default();
        counts.body = counts.body.saturating_add(body);
        counts.docs = counts.docs.saturating_add(docs);
        counts.names = counts.names.saturating_add(names);
    }

    fn add_words(&mut self, text: &str, facts: &Facts) {
        let is_prose = |kind| matches!(kind, MarkKind::Comment | MarkKind::Docstring);
        let mut prose = facts.marks.iter().filter(|mark| is_prose(mark.kind)).peekable();
        // A file repeats its identifiers, so each is counted first and then cut once.
        let mut found: FxHashMap<u64, (&str, u32, u32)> = FxHashMap::default();
        found.reserve(text.len() / 48);
        for range in identifiers(text) {
            let at = range.start as u32;
            while prose.next_if(|mark| mark.span.end <= at).is_some() {}
            let key = xxh3_64(&text.as_bytes()[range.clone()]);
            let (_, body, docs) = found.entry(key).or_insert_with(|| (&text[range], 0, 0));
            *body += 1;
            *docs += u32::from(prose.peek().is_some_and(|mark| mark.span.start <= at));
        }
        let capped = |count| u8::try_from(count).unwrap_or(u8::MAX);
        Vocabulary::with(|vocabulary| {
            for (identifier, body, docs) in found.into_values() {
                for term in vocabulary.words(identifier).terms() {
                    self.add(term, capped(body), capped(docs), 0);
                    self.lengths.body += body;
                    self.lengths.docs += docs;
                }
            }
        });
    }

    fn add_definitions(&mut self, facts: &Facts) {
        for symbol in facts
            .symbols
            .iter()
            .filter(|it| it.is_definition() || it.flags.contains(Flags::FINDABLE))
        {
            let name = &facts[symbol.name];
            let is_top =
                symbol.parent.is_none() && (symbol.kind.is_callable() || symbol.kind.is_type());
            self.add(Term::defined(name), 1, 0, is_top.into());
            if symbol.kind != Kind::Field && !symbol.flags.contains(Flags::LOCAL) {
                scan(name, |_, words| {
                    for term in words.terms() {
                        self.add(term, 0, 0, 1);
                        self.lengths.names += 1;
                    }
                });
            }
        }
    }

    fn add_packages(&mut self, facts: &Facts) {
        let modules = facts.symbols().filter(|(_, it)| it.kind == Kind::Module);
        let is_outside_them =
            |it: &Symbol| it.parent.is_none() && !matches!(it.kind, Kind::Module | Kind::Import);
        let own = facts.package.filter(|_| facts.symbols.iter().any(is_outside_them));
        for inside in modules.map(|(id, _)| Some(id)).chain(own.map(|_| None)) {
            self.add(Term::package(&facts.package_parts(inside).join(".")), 1, 0, 0);
        }
        if facts.imports.iter().any(|it| it.kind == ImportKind::Global) {
            self.add(Term::global_imports(), 1, 0, 0);
        }
    }

    fn add_uses(&mut self, facts: &Facts) {
        let mut uses = vec![0_u8; facts.names.count()];
        for used in &facts.references {
            let is_local_variable = matches!(used.origin, Origin::Bound(symbol)
                if !facts[symbol].is_definition() && facts[symbol].kind != Kind::Import);
            let count = &mut uses[used.name.index()];
            *count = count.saturating_add(u8::from(!is_local_variable));
        }
        for (index, count) in uses.into_iter().enumerate().filter(|&(_, count)| count > 0) {
            self.add(Term::used(&facts[NameId::new(index)]), count, 0, 0);
        }
        for segment in
            facts.imports.iter().flat_map(|import| specifier_segments(&facts[import.specifier]))
        {
            self.add(Term::used(segment), 1, 0, 0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identifiers_split_at_case_and_underscores() {
        for (identifier, expected) in [
            ("HTTPServer_v2", &["HTTP", "Server", "v2"][..]),
            ("__toJSON", &["to", "JSON"]),
            ("größeInBytes", &["größe", "In", "Bytes"]),
            ("sha256sum", &["sha256", "sum"]),
        ] {
            assert_eq!(parts(identifier).collect::<Vec<_>>(), expected);
        }
    }

    #[test]
    fn identifiers_are_found_wherever_they_fall_in_a_block() {
        for padding in 0..130 {
            let text = format!("{}3rd a größe—_x9 42 end", " ".repeat(padding));
            let found: Vec<_> = identifiers(&text).map(|range| &text[range]).collect();
            assert_eq!(found, ["rd", "größe", "_x9", "end"]);
        }
    }

    #[test]
    fn spellings_of_a_word_meet() {
        assert_eq!(words_of("the Shipped orders"), words_of("shipping — order"));
        assert_eq!(words_of("getUserName"), words_of("get_user_name"));
        assert_eq!(words_of("调用saveOrder失败了"), words_of("调用 save_order 失败 败了"));
        assert!(words_of("QuerySet").contains(&words_of("querysets")[0]));
    }
}
