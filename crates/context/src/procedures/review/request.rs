//! Whether a prompt asks for a review, and of what.
//!
//! It does if a sentence opens with a verb of looking whose object is the change itself. The words
//! alone prove nothing: "review the login code", "check the diff viewer", "address the review".

use itertools::Itertools;
use sextant_index::Snapshot;

use crate::paths::Finder;
use crate::prompt::review::{Tag, Verb, Word, tagged};
use crate::prompt::{Cue, Prompt};

/// A request that comes later than this is one step of a longer brief.
const MAX_CLAUSES: usize = 8;
const MAX_CLAUSE_BYTES: usize = 300;
/// "My new *rate limit* changes".
const MAX_MODIFIERS: usize = 2;
/// Git is asked about no more words of a clause than this.
const MAX_LOOKED_UP: usize = 4;
/// A shorter word may start a commit's id by chance.
const MIN_ID_DIGITS: usize = 7;

/// What is to be reviewed.
#[derive(Debug, PartialEq)]
pub(super) enum Scope {
    /// "My changes": whichever there are.
    Latest,
    Uncommitted,
    Staged,
    /// What `tip` adds to `base`. By default, the work in hand and the default branch.
    Branch {
        tip: Option<String>,
        base: Option<String>,
    },
    /// The `count` commits that end with `tip`.
    Commits {
        tip: String,
        count: usize,
    },
}

#[derive(Debug)]
pub(super) struct Request {
    pub(super) scope: Scope,
    /// The files and folders that it singles out, as written.
    pub(super) paths: Vec<String>,
}

impl Request {
    pub(super) fn read(snapshot: &Snapshot<'_>, prompt: &str) -> Option<Self> {
        // A pasted diff is its own subject.
        if prompt.lines().any(|line| line.starts_with("diff --git ") || line.starts_with("@@ -")) {
            return None;
        }
        let mut read = 0;
        for clause in clauses(prompt).take(MAX_CLAUSES) {
            let words = tagged(&clause[..clause.floor_char_boundary(MAX_CLAUSE_BYTES)]);
            if words.first().is_some_and(|word| word.tag == Tag::Later) {
                return None;
            }
            // "Review: the button is off" and "review, rating and comment" use a noun.
            let is_label = words.len() == 1 && !prompt[read + clause.len()..].trim().is_empty();
            let parsed = Clause::parse(words).filter(|_| !is_label);
            if let Some(request) = parsed.and_then(|it| it.request(snapshot)) {
                // After an order to change something, the review is of changes yet to be made.
                let is_sequel = read > 0 && Prompt::new(&prompt[..read]).wording.has(Cue::Edit);
                return (!is_sequel).then_some(request);
            }
            read += clause.len();
        }
        None
    }
}

/// Sentences, and their parts between commas. Together they are the whole text.
fn clauses(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = text.char_indices().find_map(|(at, c)| {
            let next = at + c.len_utf8();
            let is_spaced = text[next..].chars().next().is_none_or(char::is_whitespace);
            ("\n。？！，；：".contains(c) || (".?!,;:".contains(c) && is_spaced)).then_some(next)
        });
        let clause;
        (clause, text) = text.split_at(end.unwrap_or(text.len()));
        (!clause.is_empty()).then_some(clause)
    })
}

/// A verb of looking, and what it is aimed at.
struct Clause<'p> {
    verb: Verb,
    /// Without fillers.
    object: Vec<Word<'p>>,
    /// More follows the object: "and commit them".
    goes_on: bool,
}

impl<'p> Clause<'p> {
    fn parse(mut words: Vec<Word<'p>>) -> Option<Self> {
        // "Review this" points at something that was said.
        let points_back = words.last().is_some_and(|it| {
            ["this", "these", "those", "files"].contains(&&*it.text.to_lowercase())
        });
        words.retain(|word| word.tag != Tag::Filler);
        let is_lead_in = |word: &&Word<'_>| matches!(word.tag, Tag::Link | Tag::Stop);
        words.drain(..words.iter().take_while(is_lead_in).count());
        let (verb, at) = match (words.first()?.tag, words.last()?.tag) {
            (Tag::Verb(verb), _) => (verb, 0),
            (_, Tag::FinalVerb(verb)) => (verb, words.len() - 1),
            _ => return None,
        };
        words.remove(at);
        // "Check what is staged" has one verb that counts.
        words.retain(|word| word.tag != Tag::Verb(Verb::Ask));
        reword_between(&mut words);
        let end = words.iter().position(|word| matches!(word.tag, Tag::Stop | Tag::Later));
        words.truncate(end.unwrap_or(words.len()));
        Some(Self { verb, object: words, goes_on: end.is_some() || points_back })
    }

    fn has(&self, tag: Tag) -> bool {
        self.object.iter().any(|word| word.tag == tag)
    }

    fn request(mut self, snapshot: &Snapshot<'_>) -> Option<Request> {
        if self.object.is_empty() {
            let is_bare = self.verb == Verb::Review && !self.goes_on;
            return is_bare.then_some(Request { scope: Scope::Latest, paths: Vec::new() });
        }
        if self.verb != Verb::Review && !self.object.iter().any(|word| is_noun(word.tag)) {
            return None;
        }
        // "Explain git diff" asks about the command, where "check git diff" asks to run it.
        let is_command =
            matches!(&self.object[..], [word] if word.text.eq_ignore_ascii_case("git"));
        if is_command && self.verb == Verb::Explain {
            return None;
        }
        self.look_up(snapshot);
        let paths = self.object.iter().filter(|word| word.tag == Tag::Path);
        let paths = paths.map(|word| word.text.to_owned()).collect();
        (self.is_about_change() && !self.is_about_another_request())
            .then(|| Request { scope: self.scope(), paths })
    }

    /// Tells which unknown words are paths, and which are revisions in a place that takes one.
    fn look_up(&mut self, snapshot: &Snapshot<'_>) {
        let finder = Finder::new(snapshot);
        let is_revision = |text: &str| {
            let is_chance =
                text.len() < MIN_ID_DIGITS && text.bytes().all(|b| b.is_ascii_hexdigit());
            let names_commit = |name: &str| {
                snapshot.root().git().is_some_and(|git| matches!(git.commit(name), Ok(Some(_))))
            };
            !is_chance
                && range(text)
                    .map_or_else(|| names_commit(text), |it| it.into_iter().all(names_commit))
        };
        let tags = self.object.iter().map(|word| word.tag).collect_vec();
        for at in tags.iter().positions(|&tag| tag == Tag::Unknown).take(MAX_LOOKED_UP) {
            let text = self.object[at].text;
            let (before, after) = (at.checked_sub(1).map(|it| tags[it]), tags.get(at + 1).copied());
            let is_labelled = matches!(before, Some(Tag::Branch | Tag::Commit | Tag::Against))
                || after == Some(Tag::Branch);
            let is_path = || {
                let stem = text.rsplit_once('.').map(|(stem, _)| stem);
                finder.exact(text).is_some()
                    || (text.contains('/') && finder.folder(text).is_some())
                    || stem.is_some_and(|stem| {
                        finder.with_stem(stem).iter().any(|it| it.name() == text)
                    })
            };
            // A bare word means a definition or a folder before it means a branch.
            let stands_alone = || {
                matches!(before, None | Some(Tag::Within))
                    && matches!(after, None | Some(Tag::Against | Tag::Link))
                    && (before.is_some()
                        || (snapshot.files_defining(text).is_empty()
                            && finder.folder(text).is_none()))
            };
            if !is_labelled && is_path() {
                self.object[at].tag = Tag::Path;
            } else if (is_labelled || stands_alone()) && is_revision(text) {
                self.object[at].tag = Tag::Revision;
            }
        }
    }

    /// Whether the object is the change, and plainly enough for the verb.
    fn is_about_change(&self) -> bool {
        let is_preposition =
            |word: &Word<'_>| matches!(word.tag, Tag::Within | Tag::Link | Tag::Against);
        // "A review of" and "what is wrong with" lead to the object, and "check for" does not.
        let leads_on = |word: &&Word<'_>| {
            is_preposition(word) && (word.tag == Tag::Within || self.verb == Verb::Ask)
        };
        let start = self.object.iter().take_while(leads_on).count();
        let head = self.object[start..].split(is_preposition).next().unwrap_or_default();
        let holds = |tag| head.iter().any(|word| word.tag == tag);
        let is_own = holds(Tag::Own) || holds(Tag::OwnChanges);
        let is_local = holds(Tag::Uncommitted) || holds(Tag::Staged);
        let is_work_alone = holds(Tag::Work) && !head.iter().any(|word| is_noun(word.tag));
        let is_in_git = [Tag::Branch, Tag::Commit, Tag::Commits, Tag::Revision, Tag::Staged]
            .into_iter()
            .any(|tag| self.has(tag));
        let modifiers = head.iter().filter(|word| word.tag == Tag::Unknown).count();
        // In "the commit message" and "the changes tab", the last word is the thing meant.
        let ends_in_noun = head
            .iter()
            .rfind(|word| !matches!(word.tag, Tag::Last | Tag::Count(_) | Tag::Own | Tag::Path))
            .is_some_and(|word| is_noun(word.tag) || word.tag == Tag::Work);
        let may_be_modified = holds(Tag::Changes)
            && !head.last().is_some_and(|word| word.text.eq_ignore_ascii_case("change"))
            && (is_own || self.verb == Verb::Review);
        if !ends_in_noun
            || modifiers > if may_be_modified { MAX_MODIFIERS } else { 0 }
            || (is_work_alone
                && !(is_in_git || (is_own && self.object.len() == head.len() + start)))
            || head.iter().any(|word| matches!(word.tag, Tag::Verb(_)))
        {
            return false;
        }
        let is_plain = !self.has(Tag::Unknown);
        let is_anchored = is_own || is_local || is_in_git;
        // "The recent changes" asks for the history.
        let is_whole = is_plain && !self.goes_on && !self.has(Tag::Last) && !self.has(Tag::Path);
        // "Which branch is this?" asks for its name.
        let is_contents = holds(Tag::Changes) || holds(Tag::OwnChanges) || is_local || start > 0;
        match self.verb {
            Verb::Review => true,
            Verb::Look | Verb::Explain => is_anchored || is_whole,
            Verb::Show => is_plain && is_contents && (is_anchored || is_whole),
            Verb::Ask => is_plain && is_contents && is_anchored && !is_work_alone,
        }
    }

    /// A pull request that is named by number or address is not known to be checked out.
    fn is_about_another_request(&self) -> bool {
        let is_number = |word: &Word<'_>| word.text.trim_start_matches('#').parse::<u64>().is_ok();
        self.object.iter().any(|word| word.text.starts_with('#') || word.text.contains("/pull/"))
            || self.object.iter().tuple_windows().any(|(a, b)| a.tag == Tag::Branch && is_number(b))
    }

    fn scope(&self) -> Scope {
        let against = self.object.iter().position(|word| word.tag == Tag::Against);
        let (subject, basis) = self.object.split_at(against.unwrap_or(self.object.len()));
        let revision = |words: &[Word<'_>]| {
            words.iter().find(|word| word.tag == Tag::Revision).map(|word| word.text.to_owned())
        };
        let (tip, base) = (revision(subject), revision(basis));
        let has = |tag| subject.iter().any(|word| word.tag == tag);
        let count = subject.iter().find_map(|word| match word.tag {
            Tag::Count(count) => Some(count.max(1)),
            _ => None,
        });
        if let Some([base, tip]) = tip.as_deref().and_then(range) {
            Scope::Branch { tip: Some(tip.to_owned()), base: Some(base.to_owned()) }
        } else if has(Tag::Uncommitted) {
            Scope::Uncommitted
        } else if has(Tag::Staged) {
            Scope::Staged
        } else if base.is_some() {
            Scope::Branch { tip, base }
        } else if has(Tag::Commit) || (has(Tag::Commits) && count.is_some()) {
            Scope::Commits { tip: tip.unwrap_or_else(|| "HEAD".into()), count: count.unwrap_or(1) }
        } else if has(Tag::Branch) || has(Tag::Commits) || tip.is_some() {
            Scope::Branch { tip, base }
        } else {
            Scope::Latest
        }
    }
}

/// "Between main and topic" is "in topic against main". "This branch" is never the base.
fn reword_between(words: &mut [Word<'_>]) {
    let Some(start) = words.iter().position(|word| word.tag == Tag::Between) else { return };
    let pair = &mut words[start..];
    let Some(and) = pair.iter().position(|word| word.tag == Tag::Stop) else { return };
    (pair[0].tag, pair[and].tag) = (Tag::Within, Tag::Against);
    if pair[1..and].iter().any(|word| word.tag == Tag::Unknown) {
        let is_name = |word: &&Word<'_>| matches!(word.tag, Tag::Unknown | Tag::Branch);
        let end = and + pair[and + 1..].iter().take_while(is_name).count();
        pair[1..=end].reverse();
    }
}

/// Whether a word can stand for a change.
fn is_noun(tag: Tag) -> bool {
    matches!(
        tag,
        Tag::Changes
            | Tag::OwnChanges
            | Tag::Uncommitted
            | Tag::Staged
            | Tag::Branch
            | Tag::Commit
            | Tag::Commits
            | Tag::Revision
    )
}

/// The ends of `main..topic`, or of `main...topic`.
fn range(text: &str) -> Option<[&str; 2]> {
    text.split_once("..").map(|(base, tip)| [base, tip.trim_start_matches('.')])
}
