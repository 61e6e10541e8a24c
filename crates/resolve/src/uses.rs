//! Finds the uses of a definition, under its own name and under every alias of it.

use std::cmp::Ordering;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sextant_facts::{Expr, Facts, Flags, Kind, Node, Origin, ReferenceId, Role};
use smallvec::SmallVec;

use super::calls::{arity, takes};
use super::definition::SourceFile;
use super::meaning::{Meaning, Space};
use super::value::Value;
use super::walk::Walk;
use super::{Definition, Resolver, Via};
use sextant_index::File;

/// How sure it is that a use belongs to a definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Confidence {
    /// It was resolved through scopes, imports or types.
    Exact,
    /// Nothing rules it out: the name fits and the receiver is unknown, or it is of a base type.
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
    /// What it uses. If only the name fits, that may be any of the namesakes that were asked for.
    pub target: Definition<'s>,
    /// How it gets there, if its name leads elsewhere.
    pub via: Option<Via<'s>>,
    at: u32,
}

impl<'s> Use<'s> {
    pub(crate) fn new(
        SourceFile { file, facts }: SourceFile<'s>,
        reference: ReferenceId,
        target: Definition<'s>,
        confidence: Confidence,
    ) -> Self {
        Self { file, facts, reference, confidence, target, via: None, at: facts[reference].at }
    }

    pub(crate) fn leading_to(
        self,
        target: Definition<'s>,
        via: Via<'s>,
        confidence: Confidence,
    ) -> Self {
        Self { target, via: Some(via), confidence, ..self }
    }

    pub(crate) fn moved_to(self, at: u32) -> Self {
        Self { at, ..self }
    }

    /// In order of path and position, with the surest of those at one place.
    pub(crate) fn tidy(mut uses: Vec<Self>) -> Vec<Self> {
        if !uses.is_sorted_by(|a, b| a.order(b).is_le()) {
            uses.sort_by(Self::order);
        }
        uses.dedup_by(|a, b| a.at == b.at && a.file == b.file);
        uses
    }

    /// The offset of the name, or of the word that makes an instance in its name.
    pub fn at(self) -> u32 {
        self.at
    }

    /// The word in output for what it does with its target.
    pub fn kind(self) -> &'static str {
        let is_construction = matches!(self.via, Some(Via::Construction(_)));
        if is_construction { Role::Call } else { self.role() }.label()
    }

    /// The word in output for how it reaches its target, unless that is by a name in code.
    pub fn route(self) -> Option<&'static str> {
        self.via.map(Via::label).or(match self.role() {
            Role::Quoted => Some("string"),
            Role::Injected => Some("injection"),
            _ => None,
        })
    }

    /// What sets it apart from a plain use that was resolved, in a few words.
    pub fn note(self) -> Option<String> {
        let likely = (!self.is_exact()).then(|| "likely".to_owned());
        let via = self.via.map(|via| match via {
            Via::Construction(class) => format!("constructs {}", class.title()),
            Via::Accessor(_) => "through an accessor".to_owned(),
            _ => format!("through {}", via.named().title()),
        });
        likely.into_iter().chain(via).reduce(|a, b| format!("{a}, {b}"))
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
        self.source().is_test() || self.test_case().is_some()
    }

    /// The innermost test, or module of tests, around it.
    pub fn test_case(self) -> Option<Definition<'s>> {
        let definition = |id| self.source().definition(id);
        self.facts.innermost(self.at(), |id| definition(id).is_test_case()).map(definition)
    }

    /// Its file, with the facts.
    pub fn source(self) -> SourceFile<'s> {
        SourceFile { file: self.file, facts: self.facts }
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
    /// In order.
    all: Vec<Definition<'s>>,
    /// By the file or package, and the owner, within which two declarations may be of one thing.
    by_home: FxHashMap<(&'s str, Option<&'s str>), SmallVec<[Definition<'s>; 2]>>,
    /// One of each set that no use on an unknown receiver can tell apart.
    distinct: Vec<Definition<'s>>,
    /// Those that a library's value may have: members of a trait that the project gives it.
    on_library: Vec<Definition<'s>>,
    /// The other names under which a compiler lets them be used.
    spellings: Vec<&'s str>,
    /// The names that they have only in the other languages of their family.
    kin_spellings: Vec<&'s str>,
    /// The uses of namesakes that may lead on to one of them are wanted too.
    keeps_rivals: bool,
}

impl<'s> Wanted<'s> {
    fn new(resolver: &Resolver<'s>, all: &[Definition<'s>], keeps_rivals: bool) -> Self {
        let mut by_home = FxHashMap::<_, SmallVec<_>>::default();
        all.iter().for_each(|&it| by_home.entry(Self::home(it)).or_default().push(it));
        let mut walk = Walk::new(resolver);
        let is_on_library =
            |it: &Definition<'s>| it.owner().is_some_and(|owner| walk.extends_library(owner));
        let outward = |it: &Definition<'s>| {
            let (flags, owner) = (it.symbol().flags, it.owner().map(|it| it.has(Flags::LOCAL)));
            let place = (it.file, it.parent().is_some(), owner, it.symbol().previous.is_some());
            (place, it.kind(), flags.bits(), it.kind().is_callable().then(|| arity(*it)))
        };
        Self {
            all: all.to_vec(),
            distinct: all.iter().copied().unique_by(outward).collect(),
            by_home,
            spellings: all
                .iter()
                .flat_map(|&it| it.spellings().into_iter().chain(resolver.other_names(it)))
                .unique()
                .map(|it| resolver.keep(&it))
                .collect(),
            kin_spellings: (all.iter().flat_map(|it| it.kin_spellings()).unique())
                .filter(|it| it != all[0].name())
                .map(|it| resolver.keep(&it))
                .collect(),
            keeps_rivals,
            on_library: all.iter().copied().filter(is_on_library).collect(),
        }
    }

    fn home(definition: Definition<'s>) -> (&'s str, Option<&'s str>) {
        let own = if definition.is_reopened() { "" } else { definition.file.path() };
        let place = definition.rules().shared_module(definition.source()).unwrap_or(own);
        (place, definition.parent().map(Definition::name))
    }

    /// The wanted one that a name with this meaning refers to.
    fn among(&self, meaning: &Meaning<'s>) -> Option<Definition<'s>> {
        meaning.definitions().iter().find_map(|&found| {
            self.by_home.get(&Self::home(found))?.iter().copied().find(|it| it.is_same(found))
        })
    }

    /// Whether a use of a plain field is of a method that a generator writes for it.
    fn is_accessor(&self, used: Use<'s>) -> bool {
        let cannot_call_fields =
            used.source().semantics().nominal.is_some_and(|it| !it.calls_values);
        used.target.kind() == Kind::Field
            && !used.target.has(Flags::PROPERTY)
            && (self.spellings.contains(&used.name())
                || (used.role() == Role::Call && cannot_call_fields))
    }

    /// Those that an unresolved use is worth comparing with.
    fn candidates(&self, source: SourceFile<'s>, meaning: &Meaning<'s>) -> &[Definition<'s>] {
        let is_deep = source.semantics().is_deep;
        match meaning {
            Meaning::External(_) if is_deep => &self.on_library,
            Meaning::Unknown if is_deep && source.semantics().nominal.is_none() => &self.distinct,
            _ if is_undecided(meaning) => &self.all,
            _ => &[],
        }
    }
}

/// What one file has of the wanted definitions.
#[derive(Default)]
struct FileUses<'s> {
    uses: Vec<Use<'s>>,
    rivals: Vec<Use<'s>>,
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
        self.search(definitions, false).0
    }

    /// Those uses and, if it `keeps_rivals`, the uses of other members of that name.
    pub(crate) fn search(
        &self,
        definitions: &[Definition<'s>],
        keeps_rivals: bool,
    ) -> (Vec<Use<'s>>, Vec<Use<'s>>) {
        let mut definitions = definitions.to_vec();
        let group = |it: &Definition<'s>| (it.name(), it.file.language());
        definitions.sort_by_key(|it| (group(it), *it));
        let mut found = FileUses::default();
        for all in definitions.chunk_by(|a, b| group(a) == group(b)) {
            self.uses_of_name(&Wanted::new(self, all, keeps_rivals), &mut found);
        }
        (Use::tidy(found.uses), found.rivals)
    }

    fn uses_of_name(&self, wanted: &Wanted<'s>, all: &mut FileUses<'s>) {
        let first = wanted.all[0];
        let is_private =
            wanted.all.iter().all(|it| !it.symbol().is_definition() && it.owner().is_none());
        let mut names = vec![first.name()];
        names.extend(wanted.spellings.iter().chain(&wanted.kin_spellings));
        let mut searched = 0;
        while let Some(&name) = names.get(searched).filter(|name| !name.is_empty()) {
            let mut files = if is_private { Vec::new() } else { self.snapshot.files_using(name) };
            let is_for_kin = wanted.kin_spellings.contains(&name);
            files.retain(|file| {
                file.family() == first.file.family()
                    && !(is_for_kin && file.language() == first.file.language())
            });
            if searched == 0 {
                files.extend(wanted.all.iter().map(|it| it.file));
                files.sort();
                files.dedup();
            }
            let by_file: Vec<_> = files
                .into_par_iter()
                .map(|file| Walk::new(self).uses_in(self.source(file), name, wanted))
                .collect();
            for found in by_file {
                all.uses.extend(found.uses);
                all.rivals.extend(found.rivals);
                for alias in found.aliases {
                    if !names.contains(&alias) {
                        names.push(alias);
                    }
                }
            }
            searched += 1;
        }
    }
}

impl<'s> Walk<'_, 's> {
    fn uses_in(
        &mut self,
        source: SourceFile<'s>,
        name: &'s str,
        wanted: &Wanted<'s>,
    ) -> FileUses<'s> {
        let facts = source.facts;
        let mut found = FileUses::default();
        let Some(id) = facts.names.find(name) else { return found };
        let mut spellings = vec![id];
        let mut searched = 0;
        while let Some(&spelling) = spellings.get(searched) {
            searched += 1;
            let is_own_name = facts[spelling] == *wanted.all[0].name()
                || (wanted.spellings.iter().chain(&wanted.kin_spellings))
                    .any(|it| **it == facts[spelling]);
            let mut is_imported =
                wanted.all.binary_search_by_key(&source.file, |it| it.file).is_ok();
            for (reference, used) in facts.references().filter(|(_, used)| used.name == spelling) {
                let meaning = self.reference(source, reference);
                let found_as = |target, confidence| Use::new(source, reference, target, confidence);
                if let Some(target) = wanted.among(&meaning) {
                    is_imported |= used.role != Role::Call;
                    let exact = found_as(target, Confidence::Exact);
                    found.uses.push(match wanted.is_accessor(exact) {
                        true => exact.leading_to(target, Via::Accessor(target), Confidence::Likely),
                        false => exact,
                    });
                } else if is_own_name {
                    let mut candidates = wanted.candidates(source, &meaning).iter().copied();
                    let guess =
                        candidates.find(|&it| self.may_mean(source, reference, &meaning, it));
                    found.uses.extend(guess.map(|it| found_as(it, Confidence::Likely)));
                    let meant = if let Meaning::OneOf(options) = &meaning {
                        options
                    } else {
                        meaning.definitions()
                    };
                    let rivals = meant.iter().filter(|it| {
                        wanted.keeps_rivals && guess.is_none() && it.owner().is_some()
                    });
                    found.rivals.extend(rivals.map(|&it| found_as(it, Confidence::Exact)));
                }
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
                    && wanted.among(&self.follow(alias, Space::Any)).is_some()
                {
                    spellings.push(alias.symbol().name);
                    let is_passed_on = !alias.has(Flags::LOCAL) && source.rules().is_offered(alias);
                    found
                        .aliases
                        .extend((is_passed_on && !alias.name().is_empty()).then(|| alias.name()));
                }
            }
        }
        found.uses.sort_by_key(|it| it.at());
        found
    }

    /// The definitions that an unresolved use may refer to.
    pub(crate) fn possible(
        &mut self,
        source: SourceFile<'s>,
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
        source: SourceFile<'s>,
        id: ReferenceId,
        meaning: &Meaning<'s>,
        candidate: Definition<'s>,
    ) -> bool {
        if let Some(language) = source.semantics().nominal {
            return self.nominal_may_mean(source, language, id, meaning, candidate);
        }
        let (used, rules) = (&source.facts[id], source.rules());
        if let Some(may_mean) = rules.may_mean(self.resolver, source, used, meaning, candidate) {
            return may_mean;
        }
        if matches!(used.role, Role::Key | Role::Injected) || self.is_stray_path(source, id) {
            return false;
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
                Origin::Bound(_) => true,
                Origin::Free(_) => used.role != Role::Tentative,
            };
            return matches!(meaning, Meaning::Unknown)
                && is_unseen
                && !candidate.has(Flags::LOCAL)
                && (!rules.semantics().has_separate_types
                    || Space::of(used.role).admits(candidate.kind()))
                && rules.can_reach(self.resolver, source, candidate);
        };
        // An object literal leaves its function as a value, as a store's actions do.
        let stays_home = owner.has(Flags::LOCAL) && (!owner.is_literal_type() || owner.is_test());
        if !matches!(used.origin, Origin::Member(_))
            || (stays_home && candidate.file != source.file)
        {
            return false;
        }
        let fits = match meaning {
            Meaning::OneOf(options) => return options.contains(&candidate),
            Meaning::External(_) => self.extends_library(owner),
            Meaning::Absent(receiver) => self.may_supply(*receiver, owner),
            _ => true,
        };
        fits && fits_use(source, id, candidate) && rules.can_reach(self.resolver, source, candidate)
    }

    /// Whether a name follows a part of a quoted path that led to no definition.
    fn is_stray_path(&mut self, source: SourceFile<'s>, id: ReferenceId) -> bool {
        match source.facts[id].origin {
            Origin::Member(Expr::Node(start)) => matches!(source.facts[start], Node::Named(_)),
            Origin::Member(Expr::Reference(base)) if source.facts[base].role == Role::Quoted => {
                self.reference(source, base).definitions().is_empty()
            }
            _ => false,
        }
    }
}

/// Whether a member can be used the way it is: called or not, and with that many arguments.
fn fits_use<'s>(source: SourceFile<'s>, id: ReferenceId, member: Definition<'s>) -> bool {
    let (role, is_method) = (source.facts[id].role, member.kind().is_callable());
    if source.semantics().fields_and_methods_are_apart
        && !role.is_tentative()
        && is_method != (role == Role::Call)
    {
        return !is_method && member.kind() != Kind::Field && role != Role::Write;
    }
    let is_checked =
        [source, member.source()].iter().all(|it| it.rules().checks_arity(it.file.dialect()));
    let has_one_signature = is_method
        && member.symbol().previous.is_none()
        && !member.has(Flags::PROPERTY | Flags::DECORATED | Flags::OVERLOAD);
    !(role == Role::Call && is_checked && has_one_signature)
        || source.facts.call_of(id).is_none_or(|call| takes(member, &source.facts[call]))
}

fn is_undecided(meaning: &Meaning<'_>) -> bool {
    matches!(
        meaning,
        Meaning::Unknown | Meaning::Absent(_) | Meaning::OneOf(_) | Meaning::External(_)
    )
}
