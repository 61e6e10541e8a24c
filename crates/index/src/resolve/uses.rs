//! Finds the uses of a definition, under its own name and under every alias of it.

use std::cmp::Ordering;

use rayon::prelude::*;
use sextant_facts::{Dialect, Expr, Facts, Flags, Kind, Origin, ReferenceId, Role};

use super::definition::Source;
use super::meaning::{Meaning, Space};
use super::value::Value;
use super::walk::Walk;
use super::{Definition, Resolver, is_test_path};
use crate::File;

/// How sure it is that a use belongs to a definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Confidence {
    /// It was resolved through scopes, imports or types.
    Exact,
    /// The name fits, the receiver is unknown, and nothing rules it out.
    Likely,
}

impl Confidence {
    /// The word for it in output.
    pub fn label(self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::Likely => "likely",
        }
    }
}

/// A place where a definition is used.
#[derive(Clone, Copy)]
pub struct Use<'s> {
    /// The file that holds the use.
    pub file: &'s File,
    /// That file's facts.
    pub facts: &'s Facts,
    /// Which reference it is.
    pub reference: ReferenceId,
    /// How sure that is.
    pub confidence: Confidence,
}

impl<'s> Use<'s> {
    /// The offset of the name.
    pub fn at(self) -> u32 {
        self.facts[self.reference].at
    }

    /// The line of the name.
    pub fn line(self) -> u32 {
        self.facts.lines.line_of(self.at())
    }

    /// The name as written here, which may be an alias.
    pub fn name(self) -> &'s str {
        &self.facts[self.facts[self.reference].name]
    }

    /// How it is used.
    pub fn role(self) -> Role {
        self.facts[self.reference].role
    }

    /// Whether it was resolved.
    pub fn is_exact(self) -> bool {
        self.confidence == Confidence::Exact
    }

    /// The innermost named function, type or module variable around it.
    pub fn enclosing(self) -> Option<Definition<'s>> {
        self.facts.enclosing(self.at()).map(|id| self.source().definition(id))
    }

    /// Whether it is in a test, or in a file of tests.
    pub fn is_test(self) -> bool {
        is_test_path(self.file.path()) || self.test_case().is_some()
    }

    /// The innermost test, or module of tests, around it.
    pub(super) fn test_case(self) -> Option<Definition<'s>> {
        let around = self
            .source()
            .symbols()
            .filter(|it| it.symbol().span.contains(self.at()) && it.is_test_case());
        around.min_by_key(|it| it.symbol().span.len())
    }

    pub(super) fn source(self) -> Source<'s> {
        Source { file: self.file, facts: self.facts }
    }

    fn order(&self, other: &Self) -> Ordering {
        (self.file, self.at(), self.confidence).cmp(&(other.file, other.at(), other.confidence))
    }
}

impl std::fmt::Debug for Use<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{} ({})", self.file.path(), self.line(), self.confidence.label())
    }
}

/// The definitions of one name whose uses are wanted.
struct Wanted<'s> {
    /// Sorted by file, so that membership is quick however many there are.
    all: Vec<Definition<'s>>,
}

impl<'s> Wanted<'s> {
    fn contains(&self, found: Definition<'s>) -> bool {
        let place = |it: &Definition<'s>| {
            if it.rules().folder_is_module { it.file.folder() } else { it.file.path() }
        };
        let start = if found.rules().folder_is_module {
            0
        } else {
            self.all.partition_point(|it| it.file < found.file)
        };
        let near = self.all[start..]
            .iter()
            .take_while(|it| found.rules().folder_is_module || it.file == found.file);
        near.filter(|it| place(it) == place(&found)).any(|it| it.is_same(found))
    }
}

/// What one file has of the wanted definitions.
#[derive(Default)]
struct Sighting<'s> {
    uses: Vec<Use<'s>>,
    /// Other names under which the file passes them on.
    aliases: Vec<&'s str>,
}

impl<'s> Resolver<'s> {
    /// The uses of a definition, in order of path and position. The definition itself is not one.
    pub fn uses(&self, definition: Definition<'s>) -> Vec<Use<'s>> {
        self.uses_of_any(&[definition])
    }

    /// The uses of any of several definitions, each once.
    pub fn uses_of_any(&self, definitions: &[Definition<'s>]) -> Vec<Use<'s>> {
        let mut definitions = definitions.to_vec();
        let group = |it: &Definition<'s>| (it.name(), it.file.language());
        definitions.sort_by_key(|it| (group(it), *it));
        let groups = definitions.chunk_by(|a, b| group(a) == group(b));
        let mut uses: Vec<_> =
            groups.flat_map(|all| self.uses_of_name(&Wanted { all: all.to_vec() })).collect();
        if !uses.is_sorted_by(|a, b| a.order(b).is_le()) {
            uses.sort_by(Use::order);
        }
        uses.dedup_by(|a, b| a.at() == b.at() && a.file == b.file);
        uses
    }

    fn uses_of_name(&self, wanted: &Wanted<'s>) -> Vec<Use<'s>> {
        let first = wanted.all[0];
        let is_private =
            wanted.all.iter().all(|it| !it.symbol().is_definition() && it.owner().is_none());
        let (mut names, mut uses) = (vec![first.name()], Vec::new());
        let mut searched = 0;
        while let Some(&name) = names.get(searched).filter(|name| !name.is_empty()) {
            let mut files = if is_private { Vec::new() } else { self.snapshot.files_using(name) };
            files.retain(|file| file.language() == first.file.language());
            if searched == 0 {
                files.extend(wanted.all.iter().map(|it| it.file));
                files.sort();
                files.dedup();
            }
            let sightings: Vec<_> = files
                .into_par_iter()
                .map(|file| Walk::new(self).sight(self.source(file), name, wanted))
                .collect();
            for sighting in sightings {
                uses.extend(sighting.uses);
                for alias in sighting.aliases {
                    if !names.contains(&alias) {
                        names.push(alias);
                    }
                }
            }
            searched += 1;
        }
        uses
    }
}

impl<'s> Walk<'_, 's> {
    fn sight(&mut self, source: Source<'s>, name: &'s str, wanted: &Wanted<'s>) -> Sighting<'s> {
        let facts = source.facts;
        let mut sighting = Sighting::default();
        let Some(id) = facts.names.find(name) else { return sighting };
        let mut spellings = vec![id];
        let mut searched = 0;
        while let Some(&spelling) = spellings.get(searched) {
            searched += 1;
            let is_own_name = facts[spelling] == *wanted.all[0].name();
            let mut is_imported = wanted.all.iter().any(|it| it.file == source.file);
            for (reference, used) in facts.references().filter(|(_, used)| used.name == spelling) {
                let meaning = self.reference(source, reference);
                let confidence = if meaning.definitions().iter().any(|&it| wanted.contains(it)) {
                    is_imported |= used.role != Role::Call;
                    Confidence::Exact
                } else if is_own_name && self.may_mean_any(source, reference, &meaning, &wanted.all)
                {
                    Confidence::Likely
                } else {
                    continue;
                };
                sighting.uses.push(Use { file: source.file, facts, reference, confidence });
            }
            for alias in
                source.symbols().take_while(|_| is_imported).filter(|it| it.kind() == Kind::Import)
            {
                let renames = match alias.symbol().value {
                    Expr::Reference(id) => facts[id].name == spelling,
                    Expr::Symbol(id) => facts[id].name == spelling,
                    _ => false,
                };
                if renames
                    && !spellings.contains(&alias.symbol().name)
                    && self
                        .follow(alias, Space::Any)
                        .definitions()
                        .iter()
                        .any(|&it| wanted.contains(it))
                {
                    spellings.push(alias.symbol().name);
                    let is_passed_on =
                        !alias.has(Flags::LOCAL) && (source.rules().is_offered)(alias);
                    sighting
                        .aliases
                        .extend((is_passed_on && !alias.name().is_empty()).then(|| alias.name()));
                }
            }
        }
        sighting.uses.sort_by_key(|it| it.at());
        sighting
    }

    fn may_mean_any(
        &mut self,
        source: Source<'s>,
        id: ReferenceId,
        meaning: &Meaning<'s>,
        among: &[Definition<'s>],
    ) -> bool {
        is_undecided(meaning)
            && among.iter().any(|&candidate| self.may_mean(source, id, meaning, candidate))
    }

    /// The definitions that an unresolved use may refer to.
    pub(super) fn possible(
        &mut self,
        source: Source<'s>,
        id: ReferenceId,
        meaning: &Meaning<'s>,
    ) -> impl Iterator<Item = Definition<'s>> {
        let name = &source.facts[source.facts[id].name];
        let all = if is_undecided(meaning) {
            self.resolver.all_named(source.file.language(), name)
        } else {
            [].into()
        };
        (0..all.len())
            .map(move |index| all[index])
            .filter(move |&it| self.may_mean(source, id, meaning, it))
    }

    /// Whether nothing rules out that an unresolved use refers to `candidate`.
    fn may_mean(
        &mut self,
        source: Source<'s>,
        id: ReferenceId,
        meaning: &Meaning<'s>,
        candidate: Definition<'s>,
    ) -> bool {
        let (used, rules) = (&source.facts[id], source.rules());
        if !source.file.language().is_some_and(|it| it.is_deep()) {
            return !candidate.has(Flags::LOCAL) || candidate.file == source.file;
        }
        let Some(owner) = candidate.owner() else {
            // Only a name that came through something unseen may be any top-level one.
            let is_unseen = match used.origin {
                Origin::Member(Expr::Reference(base)) => match source.facts[base].origin {
                    Origin::Bound(symbol) => {
                        source.facts[symbol].kind == Kind::Import
                            && used.role != Role::Write
                            && self.evaluate(source, Expr::Reference(base)) == Value::Unknown
                    }
                    _ => source.facts[base].role == Role::Qualifier,
                },
                Origin::Member(base) => matches!(base, Expr::Module(_)),
                Origin::Bound(_) | Origin::Free(_) => true,
            };
            return matches!(meaning, Meaning::Unknown)
                && is_unseen
                && !candidate.has(Flags::LOCAL)
                && (!rules.has_separate_types || Space::of(used.role).admits(candidate.kind()))
                && (rules.can_reach)(self.resolver, source, candidate);
        };
        if !matches!(used.origin, Origin::Member(_))
            || (owner.has(Flags::LOCAL) && candidate.file != source.file)
        {
            return false;
        }
        let fits = match meaning {
            Meaning::OneOf(options) => return options.contains(&candidate),
            Meaning::External(_) => owner.kind() == Kind::Trait || self.extended(owner).is_none(),
            Meaning::Absent(receiver) => self.may_supply(*receiver, owner),
            _ => true,
        };
        fits && (!matches!(meaning, Meaning::External(_)) || self.extends_library(owner))
            && fits_use(source, id, candidate)
            && (rules.can_reach)(self.resolver, source, candidate)
    }
}

fn is_undecided(meaning: &Meaning<'_>) -> bool {
    matches!(
        meaning,
        Meaning::Unknown | Meaning::Absent(_) | Meaning::OneOf(_) | Meaning::External(_)
    )
}

/// Whether a member can be used the way it is: called or not, and with that many arguments.
fn fits_use(source: Source<'_>, id: ReferenceId, member: Definition<'_>) -> bool {
    let (role, rules) = (source.facts[id].role, source.rules());
    if rules.fields_are_apart
        && role != Role::Tentative
        && member.kind().is_callable() != (role == Role::Call)
    {
        return member.kind() != Kind::Field && role != Role::Write && !member.kind().is_callable();
    }
    let is_plain_method = member.kind().is_callable()
        && !member.has(Flags::PROPERTY | Flags::DECORATED | Flags::OVERLOAD);
    let call = (role == Role::Call && is_plain_method).then(|| source.facts.call_of(id)).flatten();
    let Some(call) = call.filter(|call| !call.has_spread && member.symbol().previous.is_none())
    else {
        return true;
    };
    let (mut least, mut most) = (0, 0_usize);
    for parameter in member.children_of_kind(Kind::Parameter).filter(|it| !it.has(Flags::RECEIVER))
    {
        least += usize::from(!parameter.has(Flags::OPTIONAL | Flags::VARIADIC));
        most = most.saturating_add(if parameter.has(Flags::VARIADIC) { usize::MAX } else { 1 });
    }
    // JavaScript lets any call through.
    let is_checked = source.file.dialect() != Dialect::JavaScript
        && member.file.dialect() != Dialect::JavaScript;
    !is_checked || (least..=most).contains(&(usize::from(call.positional) + call.keywords.len()))
}
