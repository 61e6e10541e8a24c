//! What a prompt names, found in the repository.

mod changed_word;
mod conversation;
mod owners;
pub(crate) mod spelling;
mod symbols;
mod words;

use itertools::Itertools;
use sextant_facts::{Facts, SymbolId};
use sextant_index::{File, Folder, Snapshot};
use sextant_resolve::{Definition, Resolver};

pub(crate) use conversation::committed;

use crate::paths::{Finder, MAX_FITTING, Part, is_within};
use crate::prompt::{Answer, Cue, LOOKUP_CUES, PathMention, Prompt};

const MAX_FILES: usize = 6;
/// A name that fits more files than this means none of them yet.
const MAX_NAMESAKES: usize = 3;
const MAX_FRAMES: usize = 12;

/// A name from the prompt, and what it means.
#[derive(Debug)]
pub(crate) struct Subject<'s> {
    /// What it most likely means, best first. Never empty.
    pub(crate) definitions: Vec<Definition<'s>>,
    /// Others of that name.
    pub(crate) rivals: Vec<Definition<'s>>,
}

impl<'s> Subject<'s> {
    pub(crate) fn only(definition: Definition<'s>) -> Self {
        Self { definitions: vec![definition], rivals: Vec::new() }
    }

    pub(crate) fn best(&self) -> Definition<'s> {
        self.definitions[0]
    }
}

/// A line that the prompt points at.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spot<'s> {
    pub(crate) file: &'s File,
    pub(crate) line: u32,
    pub(crate) column: Option<u32>,
    /// The definition that holds the line.
    pub(crate) holder: Option<SymbolId>,
    /// The line is not in the function that the trace names, so the file has changed since.
    pub(crate) has_drifted: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Anchors<'s> {
    pub(crate) subjects: Vec<Subject<'s>>,
    /// Those named for their own sake, not just to say where a subject is.
    pub(crate) files: Vec<&'s File>,
    pub(crate) folders: Vec<&'s Folder>,
    /// The files that one written name fits equally well.
    pub(crate) namesakes: Vec<&'s File>,
    /// Innermost first.
    pub(crate) frames: Vec<Spot<'s>>,
    /// Lines named outside a trace.
    pub(crate) spots: Vec<Spot<'s>>,
    /// Text to look for, which names nothing that is defined.
    pub(crate) literals: Vec<String>,
    /// Each name or path that does not exist, with the one taken for it.
    pub(crate) corrections: Vec<(String, String)>,
    /// Names written as code that nothing in the repository resembles.
    pub(crate) unknown: Vec<String>,
    /// The prompt named nothing, and these are what the session was working on.
    pub(crate) is_from_conversation: bool,
}

/// What anchors are looked up in.
#[derive(Clone, Copy)]
pub(crate) struct World<'a, 's> {
    pub(crate) snapshot: &'s Snapshot<'s>,
    pub(crate) resolver: &'a Resolver<'s>,
    pub(crate) prompt: &'a Prompt,
    /// The files just read or edited, newest first.
    pub(crate) recent: &'a [&'s File],
    /// What the model last said.
    pub(crate) answer: Option<&'a Answer>,
    /// Something has been said or opened before this prompt.
    pub(crate) is_follow_up: bool,
    /// The model asks, and waits for the answer.
    pub(crate) is_exploring: bool,
}

impl<'s> Anchors<'s> {
    /// `last_subject` is the name and path of what an earlier prompt was about.
    pub(crate) fn find(world: World<'_, 's>, last_subject: Option<&(String, String)>) -> Self {
        let mut anchors = Self::default();
        let paths = anchors.add_places(world);
        anchors.add_symbols(world, &paths);
        let is_taken = |text: &String| {
            let is_subject = |subject: &Subject<'_>| {
                text.trim_end_matches("()").ends_with(subject.best().name()) && !text.contains(' ')
            };
            paths.iter().any(|path| text.starts_with(path))
                || anchors.subjects.iter().any(is_subject)
        };
        let quoted =
            world.prompt.literals.iter().filter(|text| !is_taken(text)).cloned().collect_vec();
        anchors.literals = quoted.into_iter().chain(anchors.literals).unique().collect();
        if anchors.is_empty() {
            anchors.add_conversation(world, last_subject);
        }
        anchors
    }

    /// Whether the prompt itself names a definition or a file.
    pub(crate) fn names_code(&self) -> bool {
        !(self.is_from_conversation || (self.subjects.is_empty() && self.files.is_empty()))
    }

    fn is_empty(&self) -> bool {
        self.subjects.is_empty()
            && self.files.is_empty()
            && self.folders.is_empty()
            && self.namesakes.is_empty()
            && self.frames.is_empty()
            && self.spots.is_empty()
            && self.literals.is_empty()
            && self.unknown.is_empty()
    }

    /// Returns the paths, as written, that turned out to be files or folders.
    fn add_places<'a>(&mut self, world: World<'a, 's>) -> Vec<&'a str> {
        let finder = Finder::new(world.snapshot);
        let mut found = Vec::new();
        for place in &world.prompt.places {
            let is_asked = !place.is_frame && world.prompt.is_short;
            let mut files = finder.files(place, if is_asked { usize::MAX } else { MAX_FITTING });
            // A bare name means the file just worked on, before the one that it opens.
            let is_meant = |file: &&&File| file.name() == place.path;
            files = world.recent.iter().take(3).find(is_meant).map_or(files, |file| vec![*file]);
            // `a/b` is a folder before it is a module, and "and/or" is neither.
            let folder = (is_asked && finder.exact(&place.path).is_none())
                .then(|| finder.folder(&place.path))
                .flatten();
            if let Some(folder) = folder {
                self.folders.push(folder);
                found.push(place.path.as_str());
                continue;
            }
            if files.is_empty()
                && is_asked
                && !world.prompt.wording.says("^ create|new file|^ add a file")
            {
                files = finder.misspelled(&place.path);
                self.corrections
                    .extend(files.first().map(|file| (place.path.clone(), file.path().to_owned())));
            }
            found.extend((!files.is_empty()).then_some(place.path.as_str()));
            // A package or a setting: "what depends on left-pad?"
            let wording = &world.prompt.wording;
            let is_sought = wording.is_lookup
                && [Cue::Importers, Cue::Callers, Cue::Setting]
                    .into_iter()
                    .any(|cue| wording.has(cue));
            if files.is_empty()
                && is_asked
                && is_sought
                && !place.path.contains('.')
                && wording.topic(LOOKUP_CUES).len() <= 3
            {
                self.literals.push(place.path.clone());
            }
            let holds = |file: &File| {
                place.function.as_ref().is_some_and(|name| {
                    world.snapshot.facts(file).symbols_named(name).next().is_some()
                })
            };
            let standing = |file: &&File| {
                (!holds(file), place.line > Some(file.line_count()), world.distance(file))
            };
            let best = files.into_iter().min_set_by_key(standing);
            match (best.first(), place.line.is_some() || place.function.is_some()) {
                (Some(file), true) if place.is_frame && self.frames.len() < MAX_FRAMES => {
                    self.frames.extend(spot(world.snapshot, file, place))
                }
                _ if place.is_frame => {}
                (Some(file), true) => match spot(world.snapshot, file, place) {
                    Some(spot) => self.spots.push(spot),
                    None => self.files.push(file),
                },
                _ if best.len() > MAX_NAMESAKES => self.namesakes = best,
                _ => self.files.extend(best),
            }
        }
        self.files = self.files.iter().copied().unique().take(MAX_FILES).collect();
        self.spots.truncate(MAX_FILES);
        found
    }
}

impl World<'_, '_> {
    /// How far a file is from what the user is at; least for the likeliest to be meant.
    fn distance(&self, file: &File) -> impl Ord + use<> {
        let hints = file
            .folder()
            .split('/')
            .filter(|name| self.prompt.names.iter().any(|word| word.text == *name))
            .count();
        let age = self.recent.iter().position(|&other| other == file).unwrap_or(usize::MAX);
        let is_outside = !is_within(file, self.snapshot.root().working_folder());
        let part = match Part::of(file) {
            Part::Test if self.prompt.wording.has(Cue::Tests) => Part::Aside,
            part => part,
        };
        (
            part != Part::Product && age == usize::MAX,
            std::cmp::Reverse(hints),
            age,
            is_outside,
            part,
        )
    }
}

fn spot<'s>(snapshot: &Snapshot<'_>, file: &'s File, place: &PathMention) -> Option<Spot<'s>> {
    let facts = snapshot.facts(file);
    let line = place.line.filter(|&line| facts.lines.span(line).is_some());
    let holder = line.and_then(|line| holder_of_line(facts, line));
    let named = place
        .function
        .iter()
        .flat_map(|name| facts.symbols_named(name))
        .filter(|(_, symbol)| symbol.kind.is_callable())
        .collect_vec();
    let is_in_place = line.and_then(|line| facts.lines.span(line)).is_some_and(|span| {
        named.is_empty()
            || named
                .iter()
                .any(|(_, symbol)| symbol.span.start <= span.end && span.start <= symbol.span.end)
    });
    if is_in_place {
        return Some(Spot { file, line: line?, column: place.column, holder, has_drifted: false });
    }
    let nearest = named.into_iter().map(|(id, symbol)| (facts.lines.line_of(symbol.at), id));
    let (line, id) = nearest.min_by_key(|&(line, _)| line.abs_diff(place.line.unwrap_or(0)))?;
    Some(Spot { file, line, column: None, holder: Some(id), has_drifted: true })
}

/// The innermost definition that a line belongs to, taking a field for part of its type.
pub(crate) fn holder_of_line(facts: &Facts, line: u32) -> Option<SymbolId> {
    let span = facts.lines.span(line)?;
    let inner = facts
        .enclosing(span.end.saturating_sub(1).max(span.start))
        .or_else(|| facts.enclosing(span.start))?;
    let is_whole = |&id: &SymbolId| {
        facts[id].is_definition()
            && (facts[id].kind.is_callable()
                || facts[id].kind.is_type()
                || facts[id].parent.is_none())
    };
    std::iter::once(inner).chain(facts.ancestors(inner)).find(is_whole)
}
