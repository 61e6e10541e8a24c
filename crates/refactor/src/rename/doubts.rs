//! What a rename leaves alone although it may mean the family.

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sextant_facts::{Flags, Kind, Role, Span};
use sextant_index::File;
use sextant_resolve::{Definition, Medium, Resolver, is_record};
use sextant_syntax::terms;

use super::family::Family;
use super::spots::{Form, Reading, Spot};
use crate::draft::{Doubt, Weight};
use crate::language::Draft;
use crate::words::{Comments, places};

pub(super) fn list<'s>(draft: &mut Draft<'_, 's>, family: &Family<'s>) {
    let search = Search::new(draft, family);
    let mut found = search.unresolved();
    found.extend(
        search.files().into_par_iter().flat_map_iter(|it| search.in_text(it)).collect::<Vec<_>>(),
    );
    let others = [
        (&family.lookalikes, "may stand in for it, by its shape"),
        (&family.rival_imports(), "binds the same name"),
    ];
    for (definitions, note) in others {
        let doubt = |it: &Definition<'s>| Doubt {
            weight: Weight::Use,
            file: it.file,
            at: it.symbol().at,
            note,
        };
        found.extend(definitions.iter().map(doubt));
    }
    found.retain(|it| !draft.covers(it.file, it.at));
    draft.doubts.extend(found);
}

struct Search<'a, 's> {
    resolver: &'a Resolver<'s>,
    family: &'a Family<'s>,
    /// The files that change, or that name the type or function which the members belong to.
    near: FxHashSet<&'s File>,
    /// The name has several words, and so is seldom written by chance.
    is_distinctive: bool,
    /// Data may be given to a member under its name.
    takes_keys: bool,
}

impl<'a, 's> Search<'a, 's> {
    fn new(draft: &'a Draft<'_, 's>, family: &'a Family<'s>) -> Self {
        let resolver = draft.resolver;
        let owners = family.members.iter().filter_map(|it| it.parent()).map(Definition::name);
        let owners = owners.filter(|it| !it.is_empty()).unique();
        let near = owners.flat_map(|it| resolver.snapshot.files_using(it));
        Self {
            resolver,
            family,
            near: near.chain(draft.edited()).collect(),
            is_distinctive: terms::parts(family.name).nth(1).is_some(),
            takes_keys: family
                .members
                .iter()
                .any(|it| it.owner().is_some() || it.kind() == Kind::Parameter),
        }
    }

    fn weight(&self, file: &File) -> Weight {
        let is_near = self.is_distinctive || self.near.contains(file);
        if is_near && !is_record(file) { Weight::Near } else { Weight::Far }
    }

    /// The spots that the resolver could not settle.
    fn unresolved(&self) -> Vec<Doubt<'s>> {
        let doubt = |spot: &Spot<'s>, reading: &Reading<'s>| {
            let (weight, note) = match reading.form {
                _ if self.family.likely_use(spot, reading).is_some() => (Weight::Use, "likely use"),
                Form::Binding(field) if self.takes_keys && self.may_fill(spot, field) => {
                    (self.weight(spot.file), "key")
                }
                Form::Use(_, Role::Key) if self.may_pass_through(spot, reading) => {
                    (self.weight(spot.file), "key")
                }
                _ if !reading.is_unknown => return None,
                Form::Keyword if self.is_keyword_in_doubt(spot) => {
                    (self.weight(spot.file), "keyword")
                }
                Form::Use(_, Role::Key) if self.takes_keys => (self.weight(spot.file), "key"),
                Form::Use(_, Role::Tentative | Role::Quoted) if !self.family.is_local() => {
                    (self.weight(spot.file), "name only")
                }
                _ => return None,
            };
            Some(Doubt { weight, file: spot.file, at: spot.at, note })
        };
        let spots = self.family.spots.values().flatten();
        let mut found = Vec::new();
        for spot in spots {
            found.extend(spot.readings.iter().filter_map(|it| doubt(spot, it)));
            // The key of a shorthand has no fact unless its type is wanted.
            if self.takes_keys
                && spot.shorthand.is_some()
                && spot.readings.iter().all(|it| !it.is_key)
            {
                found.push(Doubt {
                    weight: self.weight(spot.file),
                    file: spot.file,
                    at: spot.at,
                    note: "key",
                });
            }
        }
        found
    }

    /// Whether an object's key is given to a library, whose generic code may want our type.
    fn may_pass_through(&self, spot: &Spot<'s>, reading: &Reading<'s>) -> bool {
        let text = self.resolver.snapshot.text(spot.file).unwrap_or_default();
        let rest = text.get(spot.at as usize + self.family.name.len()..).unwrap_or_default();
        (self.takes_keys && reading.meant.is_empty())
            && (rest.starts_with(':') || spot.shorthand.is_some())
    }

    /// A parameter's keyword is in doubt only where its function may be called.
    fn is_keyword_in_doubt(&self, spot: &Spot<'s>) -> bool {
        let is_member = self.family.members.iter().any(|it| it.owner().is_some());
        self.takes_keys && (is_member || self.is_distinctive || self.near.contains(spot.file))
    }

    /// Whether a member of an object literal, of no declared type, may be handed to what wants ours.
    fn may_fill(&self, spot: &Spot<'s>, field: Definition<'s>) -> bool {
        let is_typed =
            |it: &Reading<'s>| matches!(it.form, Form::Use(_, Role::Key)) && !it.meant.is_empty();
        field.owner().is_some_and(Definition::is_literal_type)
            && (field.has(Flags::IMPLICIT) || field.kind() == Kind::Method)
            && !self.family.members.contains(&field)
            && self.family.members.iter().any(|it| it.owner().is_some())
            && !spot.readings.iter().any(is_typed)
    }

    fn files(&self) -> Vec<&'s File> {
        let homes = self.family.members.iter().map(|it| it.file);
        let is_local = self.family.members.iter().all(|it| scope_of(*it).is_some());
        let others = (!is_local).then(|| self.resolver.snapshot.files_spelling(self.family.name));
        homes.chain(others.into_iter().flatten()).unique().collect()
    }

    /// The places in a file that write the name, and of which the facts say nothing.
    fn in_text(&self, file: &'s File) -> Vec<Doubt<'s>> {
        let (snapshot, name) = (self.resolver.snapshot, self.family.name);
        let text = snapshot.text(file).unwrap_or_default();
        let spots = self.family.spots.get(file).map_or(&[][..], Vec::as_slice);
        let scopes: Option<Vec<_>> =
            self.family.members.iter().map(|&it| Some((it.file, scope_of(it)?))).collect();
        let is_in_reach = |at: u32| {
            scopes
                .as_ref()
                .is_none_or(|all| all.iter().any(|(home, span)| *home == file && span.contains(at)))
        };
        let is_open =
            |&at: &u32| spots.binary_search_by_key(&at, |it| it.at).is_err() && is_in_reach(at);
        let open = places(text, name).filter(is_open).collect_vec();
        if open.is_empty() {
            return Vec::new();
        }
        let facts = snapshot.facts(file);
        let comments = Comments::of(facts);
        // Another language's code is settled by its own facts, and so is the path of an import.
        let id = facts.names.find(name);
        let bound = facts.symbols.iter().filter(|it| Some(it.name) == id).map(|it| it.at);
        let used = facts.references.iter().filter(|it| Some(it.name) == id).map(|it| it.at);
        let is_kin = self.family.members.iter().any(|it| it.file.family() == file.family());
        let is_read = is_kin || !(self.is_distinctive && self.takes_keys);
        let settled: FxHashSet<_> =
            bound.chain(used).filter(|_| is_read && !file.dialect().is_template()).collect();
        let is_settled =
            |at: &u32| settled.contains(at) || facts.imports.iter().any(|it| it.span.contains(*at));
        // The parser may have skipped real code.
        let is_broken = is_kin && facts.has_syntax_errors;
        let doubt = |at: u32| {
            let medium = if comments.hold(at) { Medium::Prose } else { Medium::of(file) };
            let (before, after) = (&text[..at as usize], &text[at as usize + name.len()..]);
            let is_meant = self.is_distinctive
                || (is_broken && medium == Medium::Code)
                || looks_like_a_name(medium, before, after);
            let (weight, note) = match medium {
                Medium::Prose => (Weight::Prose, "comment"),
                Medium::Template if before.ends_with('.') => (Weight::Near, "template"),
                Medium::Template => (self.weight(file), "template"),
                Medium::Setting | Medium::Data => (self.weight(file), "setting"),
                Medium::Code => (self.weight(file), "name only"),
            };
            is_meant.then_some(Doubt { weight, file, at, note })
        };
        open.into_iter().filter(|it| !is_settled(it)).filter_map(doubt).collect()
    }
}

/// The function outside which no text can mean a variable or a parameter.
fn scope_of(member: Definition<'_>) -> Option<Span> {
    let is_local = !member.symbol().is_definition() && member.owner().is_none();
    member.parent().filter(|_| is_local).map(|it| it.symbol().span)
}

/// Whether a plain word, with this text around it, is written as code is and not as a sentence is.
fn looks_like_a_name(medium: Medium, before: &str, after: &str) -> bool {
    let is_quoted =
        ['"', '\'', '`'].iter().any(|&it| before.ends_with(it) && after.starts_with(it));
    let is_member =
        before.strip_suffix(['.', ':', '#', '@']).is_some_and(|it| !it.ends_with([' ', '\n']));
    let is_called = after.starts_with('(');
    match medium {
        Medium::Prose => is_member || is_called || (is_quoted && before.ends_with('`')),
        Medium::Setting | Medium::Data => is_member,
        Medium::Template => is_member || is_called || before.trim_end().ends_with(['{', '|', '%']),
        Medium::Code => {
            let is_in_sentence = before.ends_with(' ')
                && after.starts_with(' ')
                && before.trim_end().ends_with(char::is_alphabetic);
            let is_in_word = before.ends_with(['-', '/']) || after.starts_with(['-', '/']);
            let is_key =
                after.trim_start().starts_with([':', '=']) || after.starts_with(['.', '_']);
            !is_in_sentence
                && !is_in_word
                && (is_quoted || is_member || is_called || is_key || before.ends_with(['_', '{']))
        }
    }
}
