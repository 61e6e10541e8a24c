//! Finds what a person means by `name`, `Owner.name`, `module::name` or `PATH:LINE[:COLUMN]`.

use std::path::Path;

use itertools::Itertools;
use rayon::prelude::*;
use sextant_facts::{Expr, Flags, Kind, NameId, Origin, ReferenceId, Role, Span, SymbolId};

use super::definition::SourceFile;
use super::meaning::{Meaning, Space};
use super::walk::Walk;
use super::{Conventions, Definition, Resolver, keys};
use sextant_index::File;

/// How many files, and how many uses in each, are followed to find a name in a library.
const MAX_USERS: usize = 12;
const MAX_USES: usize = 4;
/// How many files are searched for a name that nothing defines.
const MAX_SPELLERS: usize = 200;
/// How many of the names around a definition a target may spell.
const MAX_OWNERS: usize = 32;

/// A position that names no place in the project.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TargetError {
    /// There is no such file, or it is ignored.
    #[error("`{0}` is not a file of this project, or it is ignored")]
    NoFile(String),
    /// The file is not that long.
    #[error("{path} has {count} lines, so it has no line {line}")]
    NoLine {
        /// The file.
        path: String,
        /// The line asked for.
        line: u32,
        /// How many it has.
        count: u32,
    },
}

impl<'s> Resolver<'s> {
    /// The definitions that a target stands for, best first. An unknown name gives none.
    ///
    /// # Errors
    /// If the target is a position, and there is no such file or line.
    pub fn find(&self, target: &str) -> Result<Vec<Definition<'s>>, TargetError> {
        let Some((path, line, column)) = position(target.trim()) else {
            return Ok(self.named(target));
        };
        let file = self.file_at(path).ok_or_else(|| TargetError::NoFile(path.to_owned()))?;
        let source = self.source(file);
        let lines = &source.facts.lines;
        let Some(span) = lines.span(line) else {
            let error =
                TargetError::NoLine { path: file.path().to_owned(), line, count: lines.count() };
            return if file.skip().is_some() { Ok(Vec::new()) } else { Err(error) };
        };
        let offset =
            column.and_then(|column| lines.offset_of(line, column, self.snapshot.text(file)?));
        Ok(offset
            .and_then(|offset| self.at_offset(source, offset))
            .unwrap_or_else(|| self.on_line(source, span)))
    }

    /// The name that is written at a target's position, or with which it ends. It is empty if no
    /// name stands at the column, and none if the target gives only a line.
    pub fn spelling<'t>(&self, target: &'t str) -> Option<&'t str>
    where
        's: 't,
    {
        let Some((path, line, column)) = position(target.trim()) else {
            let name = target.trim().trim_end_matches("()").trim_end_matches('!');
            return name.rsplit(['.', ':', '\\', '/']).next();
        };
        let SourceFile { file, facts } = self.source(self.file_at(path)?);
        let text = self.snapshot.text(file)?;
        let offset = facts.lines.offset_of(line, column?, text).unwrap_or(u32::MAX);
        let symbols = facts.symbols.iter().map(|it| (it.at, &facts[it.name]));
        let used = facts.references.iter().map(|it| (it.at, it.name)).chain(keys::written(facts));
        let mut names = symbols.chain(used.map(|(at, name)| (at, &facts[name])));
        let is_there = |&(at, name): &(u32, &str)| {
            let span = Span::new(at, at + name.len() as u32);
            span.contains(offset) && span.of(text) == name
        };
        Some(names.find(is_there).map_or("", |(_, name)| name))
    }

    /// The same as [`Self::find`], in installed libraries too. A name is looked for where the project uses it.
    ///
    /// # Errors
    /// As [`Self::find`].
    pub fn find_anywhere(&self, target: &str) -> Result<Vec<Definition<'s>>, TargetError> {
        let (own, deeper) = (self.find(target)?, Resolver::with_libraries(self.snapshot));
        let found = match position(target.trim()) {
            // What the project offers for a library's name is only a guess from its spelling.
            Some((.., column)) if column.is_some() || own.is_empty() => deeper.find(target)?,
            None if own.is_empty() => deeper.in_libraries(target),
            _ => Vec::new(),
        };
        Ok(if found.iter().any(|it| it.file.is_library()) { found } else { own })
    }

    /// What a name stands for although nothing defines it: the data members of object literals
    /// that bear it, locals that are made from a closure, and what is imported under it.
    pub fn undeclared(&self, target: &str) -> Vec<Definition<'s>> {
        let mut parts = target.trim().trim_end_matches("()").split('.').collect_vec();
        let Some(name) = parts.pop().filter(|_| position(target).is_none()) else {
            return Vec::new();
        };
        let files =
            self.snapshot.files_spelling(name).into_iter().filter(|it| it.dialect().is_source());
        let meant = |it: Definition<'s>| match it.kind() {
            Kind::Field => it.owner().is_some_and(Definition::is_literal_type).then_some(it),
            // It may have been made from the closure: `useMemo(() => () => save())`.
            Kind::Variable | Kind::Constant if let Expr::Call(call) = it.symbol().value => {
                let arguments = &it.facts[it.facts[call].arguments];
                matches!(arguments, [Expr::Symbol(_), ..]).then_some(it)
            }
            Kind::Import => Walk::new(self).follow(it, Space::Any).definitions().first().copied(),
            _ => None,
        };
        let files = files.k_smallest(MAX_SPELLERS).collect_vec().into_par_iter();
        let named = files.flat_map_iter(|file| self.source(file).named(name));
        let found: Vec<_> = named.filter(|&it| is_within(it, &parts)).filter_map(meant).collect();
        found
            .into_iter()
            .unique()
            .sorted_by_cached_key(|it| (it.is_test(), it.has(Flags::LOCAL)))
            .collect()
    }

    /// The libraries' definitions that the project's uses of a plain or qualified name refer to.
    pub fn in_libraries(&self, name: &str) -> Vec<Definition<'s>> {
        let mut parts =
            name.trim().trim_end_matches("()").rsplit(['.', ':']).filter(|it| !it.is_empty());
        let (Some(last), owner) = (parts.next(), parts.next()) else { return Vec::new() };
        let used_as = |name: &str| {
            let users = self.snapshot.files_using(name).into_par_iter().take(MAX_USERS);
            let found = users.flat_map_iter(|file| {
                let (source, mut walk) = (self.source(file), Walk::new(self));
                let uses =
                    source.facts.references().filter(|(_, it)| source.facts[it.name] == *name);
                uses.take(MAX_USES)
                    .map(|(id, _)| (source, walk.reference(source, id)))
                    .collect_vec()
            });
            found.collect::<Vec<_>>()
        };
        let meanings = match owner.map(used_as).filter(|it| !it.is_empty()) {
            // The member need not be used yet.
            Some(owners) => Vec::from_iter(owners.into_iter().map(|(source, owner)| {
                let (mut walk, last) = (Walk::new(self), self.snapshot.libraries().keep(last));
                let value = walk.value_of_meaning(&owner);
                walk.member(source, value.as_instance(), last, Space::Any)
            })),
            None => used_as(last).into_iter().map(|(_, meaning)| meaning).collect(),
        };
        let found = meanings.iter().flat_map(Meaning::definitions).copied();
        found.filter(|it| it.file.is_library()).unique().collect()
    }

    /// The definitions of a plain or qualified name, best first.
    pub fn named(&self, name: &str) -> Vec<Definition<'s>> {
        let name = name.trim().trim_end_matches("()");
        // The mark of a macro's call is part of the name in other languages.
        let last = name.rsplit(['.', ':']).next().unwrap_or(name);
        let is_its_own = last.ends_with('!') && !self.spelt(last).is_empty();
        let name = if is_its_own { name } else { name.trim_end_matches('!') };
        let mut found = self.spelt(name);
        found.extend(self.components_called(name));
        let mut parts: Vec<_> =
            name.split(['.', ':', '\\', '/']).filter(|it| !it.is_empty()).collect();
        if let (true, Some(last)) = (found.is_empty() && parts.len() > 1, parts.pop()) {
            parts.retain(|part| {
                !Conventions::all().any(|(_, it)| it.relative_qualifiers.contains(part))
            });
            found = self.qualified(&parts, last);
        }
        found.sort_by_cached_key(|&it| (it.is_test(), it.has(Flags::LOCAL), weakness(it), it));
        found
    }

    fn spelt(&self, name: &str) -> Vec<Definition<'s>> {
        let is_listed = |it: &Definition<'_>| {
            let is_variable = matches!(it.kind(), Kind::Variable | Kind::Field);
            (it.symbol().is_definition() || it.has(Flags::FINDABLE))
                && !(is_variable && it.history().skip(1).any(|it| it.symbol().is_definition()))
        };
        let files = self.snapshot.files_defining(name);
        files
            .into_par_iter()
            .flat_map_iter(|file| self.source(file).named(name).filter(is_listed))
            .filter_map(|it| Walk::new(self).follow(it, Space::Any).definitions().first().copied())
            .collect()
    }

    fn qualified(&self, qualifiers: &[&str], name: &str) -> Vec<Definition<'s>> {
        let all = self.spelt(name);
        let Some((owner, outer)) = qualifiers.split_last() else { return all };
        let is_owned =
            |it: &Definition<'s>| it.parent().is_some_and(|parent| parent.name() == *owner);
        let (mut owned, others): (Vec<_>, Vec<_>) =
            all.iter().filter(|&&it| is_within(it, qualifiers)).partition(|it| is_owned(it));
        if let (true, Some(any)) = (owned.is_empty(), all.first()) {
            let mut walk = Walk::new(self);
            for of in self
                .spelt(owner)
                .into_iter()
                .chain(self.components_called(owner))
                .filter(|&it| it.kind().is_type() && is_within(it, outer))
            {
                owned.extend(walk.in_type(of, any.name(), Space::Any).definitions());
            }
        }
        if owned.is_empty() {
            let (top_level, nested): (Vec<_>, Vec<_>) =
                others.into_iter().partition(|it: &Definition<'_>| it.owner().is_none());
            owned = if top_level.is_empty() { nested } else { top_level };
        }
        owned.into_iter().unique().collect()
    }

    /// A path from the working folder, from the root, or the unique end of one.
    fn file_at(&self, path: &str) -> Option<&'s File> {
        let located = self.snapshot.locate(Path::new(path));
        located.and_then(|it| self.snapshot.file(&it)).or_else(|| self.snapshot.file(path)).or_else(
            || {
                let ends_so = |it: &&File| {
                    it.path().strip_suffix(path).is_some_and(|start| start.ends_with('/'))
                };
                self.snapshot.files().filter(ends_so).exactly_one().ok()
            },
        )
    }

    fn at_offset(&self, source: SourceFile<'s>, offset: u32) -> Option<Vec<Definition<'s>>> {
        let facts = source.facts;
        let covers = |at: u32, name: NameId| (at..at + facts[name].len() as u32).contains(&offset);
        let symbol = source.symbols().filter(|it| covers(it.symbol().at, it.symbol().name));
        let symbol = symbol
            .filter(|it| it.kind() != Kind::Impl)
            .min_by_key(|it| !it.symbol().is_definition());
        let used = facts.references().find(|(_, used)| covers(used.at, used.name));
        match (symbol, used) {
            (Some(symbol), None) => {
                Some(Walk::new(self).follow(symbol, Space::Any).definitions().to_vec())
            }
            (Some(symbol), _)
                if symbol.symbol().is_definition() && symbol.symbol().previous.is_none() =>
            {
                Some(vec![symbol])
            }
            (Some(symbol), _) if symbol.kind() == Kind::Import => {
                Some(Walk::new(self).follow(symbol, Space::Any).definitions().to_vec())
            }
            (Some(symbol), Some((id, used))) if used.role == Role::Injected => {
                Some(self.candidates(source, id)).filter(|it| !it.is_empty()).or(Some(vec![symbol]))
            }
            (_, Some((id, _))) => Some(self.candidates(source, id)),
            (None, None) => {
                let (at, name) = keys::written(facts).find(|&(at, name)| covers(at, name))?;
                let key = self.keys(source.file, &facts[name]).into_iter().find(|it| it.at == at);
                Some(key.and_then(|it| it.meant).unwrap_or_default())
            }
        }
    }

    /// What a line defines or, failing that, the first thing of the project that it calls or uses.
    fn on_line(&self, source: SourceFile<'s>, line: Span) -> Vec<Definition<'s>> {
        let defined = source
            .symbols()
            .filter(|it| line.contains(it.symbol().at))
            .filter(|it| it.symbol().is_definition() || it.holds_function());
        if let Some(first) = defined.min() {
            return vec![first];
        }
        let used = source.facts.references().filter(|(_, used)| line.contains(used.at));
        let found = used.sorted_by_key(|(_, used)| {
            (used.role != Role::Call, used.role == Role::Qualifier, used.at)
        });
        let mut found = found.map(|(id, _)| self.candidates(source, id));
        found.find(|it| it.iter().any(|it| it.symbol().is_definition())).unwrap_or_default()
    }

    /// What a use refers to or, where that is unknown, all that it might.
    fn candidates(&self, source: SourceFile<'s>, id: ReferenceId) -> Vec<Definition<'s>> {
        let mut walk = Walk::new(self);
        match walk.reference(source, id) {
            meaning @ (Meaning::Found(_) | Meaning::All(_)) => meaning.definitions().to_vec(),
            _ if self.reads_libraries || matches!(source.facts[id].origin, Origin::Bound(_)) => {
                Vec::new()
            }
            meaning => walk.possible(source, id, &meaning).collect(),
        }
    }
}

/// The path, line and column of `PATH:LINE[:COLUMN]`.
pub(crate) fn position(target: &str) -> Option<(&str, u32, Option<u32>)> {
    let number_off = |text| -> Option<(&str, u32)> {
        let (rest, number) = str::rsplit_once(text, ':')?;
        Some((rest, number.parse().ok()?))
    };
    let (rest, last) = number_off(target.trim_end_matches(':'))?;
    Some(number_off(rest).map_or((rest, last, None), |(path, line)| (path, line, Some(last))))
}

impl Definition<'_> {
    /// `Owner.name`, in which an object literal goes by the variable or function that holds it.
    pub fn title(self) -> String {
        let holder = || holder(self).map(Self::name);
        match self.owner().filter(|it| it.name().is_empty()) {
            Some(_) => holder().into_iter().chain([self.name()]).join("."),
            None if self.name().is_empty() => holder().unwrap_or_default().to_owned(),
            None => self.qualified_name(),
        }
    }
}

/// Its parent or, if that or the definition itself has no name, the named symbol around it.
fn holder(inner: Definition<'_>) -> Option<Definition<'_>> {
    let (facts, span) = (inner.facts, inner.symbol().span);
    if !inner.name().is_empty() && inner.parent().is_none_or(|it| !it.name().is_empty()) {
        return inner.parent();
    }
    let is_around =
        |id: SymbolId| facts[id].span.len() > span.len() && !facts[facts[id].name].is_empty();
    facts.innermost(span.start, is_around).map(|id| inner.source().definition(id))
}

/// Whether the names around a definition include these, in this order.
fn is_within(definition: Definition<'_>, qualifiers: &[&str]) -> bool {
    let mut places = places(definition);
    qualifiers.iter().rev().all(|wanted| places.any(|place| is_spelt(place, wanted)))
}

/// The names around a definition, innermost first: its owners, its file, then its folders.
fn places<'s>(definition: Definition<'s>) -> impl Iterator<Item = &'s str> {
    let owners = std::iter::successors(holder(definition), |&it| holder(it))
        .map(Definition::name)
        .take(MAX_OWNERS);
    let package = definition.source().package().into_iter().flat_map(|it| it.rsplit(['.', '\\']));
    owners.chain(definition.file.path().rsplit(['/', '.'])).chain(package)
}

/// A package in the folder `a-b` is called `a_b`.
fn is_spelt(place: &str, wanted: &str) -> bool {
    place.bytes().map(|byte| if byte == b'-' { b'_' } else { byte }).eq(wanted.bytes())
}

/// Types and functions are what a bare name most often means.
fn weakness(definition: Definition<'_>) -> u8 {
    match definition.kind() {
        Kind::Field => 4,
        _ if definition.has(Flags::OVERLOAD) => 3,
        kind if kind.is_type() || matches!(kind, Kind::Function | Kind::Macro) => 0,
        Kind::Method => 1,
        Kind::Constant | Kind::Variable | Kind::Variant => 2,
        _ => 4,
    }
}
