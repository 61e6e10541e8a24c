//! The uses that lead nowhere now, and did not before the change.

use std::fs;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sextant_facts::{
    Dialect, Expr, Facts, Kind, Language, NameId, Origin, Reference, ReferenceId, Role, ScopeId,
    Span,
};
use sextant_index::File;
use sextant_index::resolve::{Definition, Module, Resolution};

use super::reach::{Reach, Site};
use super::{MAX_FINDINGS_PER_FILE, globals, rust, use_span};
use crate::change::{Change, Edit, Source};
use crate::diff::near_miss;

const PYTHON_2_BUILTINS: &str =
    "unicode basestring xrange long raw_input unichr execfile reload cmp";
/// Each missing name costs a search of the project.
const MAX_NAMES_PER_FILE: usize = 200;
/// How many of a name's earlier uses in a file are consulted.
const MAX_EARLIER_USES: usize = 24;
/// How many other files that use a missing name are consulted.
const MAX_WITNESSES: usize = 8;

pub(crate) struct Dangling<'c, 's> {
    pub(crate) source: Source<'s>,
    pub(crate) edit: Option<&'c Edit<'s>>,
    pub(crate) id: ReferenceId,
    /// The lookup ended in `Missing`. Otherwise only what it `was` speaks against the use.
    pub(crate) is_proven: bool,
    pub(crate) was: Was<'s>,
}

/// What the name meant there before the change.
#[derive(Clone, Copy)]
pub(crate) enum Was<'s> {
    /// The use is new, or meant nothing of the project's.
    Nothing,
    /// An import, parameter or variable of the file itself, which was declared at this offset.
    Binding(Source<'s>, u32),
    Definition(Definition<'s>),
    Module(Module<'s>),
}

impl<'s> Dangling<'_, 's> {
    pub(crate) fn reference(&self) -> &'s Reference {
        &self.source.facts[self.id]
    }

    pub(crate) fn name(&self) -> &'s str {
        &self.source.facts[self.reference().name]
    }

    pub(crate) fn span(&self) -> Span {
        use_span(self.source.facts, self.reference())
    }

    pub(crate) fn is_member(&self) -> bool {
        is_member(self.reference())
    }

    pub(crate) fn is_written(&self) -> bool {
        self.edit.is_some_and(|edit| edit.wrote(self.reference().at))
    }

    /// A name that does exist where the use looks, and is spelled much like it.
    pub(crate) fn similar_name(&self, change: &Change<'s>) -> Option<&'s str> {
        near_miss(self.name(), change.now.resolver.names_near(self.source.file, self.id))
    }

    /// Whether a bare name may come from an import of every name.
    pub(crate) fn sees_glob(&self) -> bool {
        let Origin::Free(scope) = self.reference().origin else { return false };
        let facts = self.source.facts;
        facts.scope_chain(scope).any(|around| facts.globs.iter().any(|glob| glob.scope == around))
    }

    /// Whether the code may test for the name first: `hasattr(x, "name")`, `"name" in x`.
    pub(crate) fn is_probed(&self) -> bool {
        let (name, text) = (self.name(), self.source.text);
        let is_dynamic =
            matches!(self.source.file.language(), Some(Language::Python | Language::TypeScript));
        is_dynamic
            && self.reference().role != Role::Import
            && text.match_indices(name).any(|(at, _)| {
                let (lead, tail) = (&text[..at], &text[at + name.len()..]);
                let line = &lead[lead.rfind('\n').map_or(0, |end| end + 1)..];
                lead.ends_with(['"', '\''])
                    && tail.starts_with(['"', '\''])
                    && (line.contains("attr(")
                        || line.contains("hasOwn")
                        || tail[1..].starts_with(" in "))
            })
    }

    /// Whether the import that it is part of is one that the code can do without.
    pub(crate) fn is_optional_import(&self) -> bool {
        let is_rust = self.source.file.language() == Some(Language::Rust);
        matches!(self.reference().origin, Origin::Member(Expr::Module(import)) if self.source.facts[import].is_optional && !is_rust)
    }
}

pub(super) fn find<'c, 's>(change: &'c Change<'s>, reach: &Reach<'c, 's>) -> Vec<Dangling<'c, 's>> {
    let mut found: Vec<_> =
        reach.sites.par_iter().flat_map_iter(|site| in_site(change, site)).collect();
    drop_moved_faults(change, &mut found);
    found
}

fn in_site<'c, 's>(change: &'c Change<'s>, site: &Site<'c, 's>) -> Vec<Dangling<'c, 's>> {
    let facts = site.facts;
    let language = site.file.language().filter(|_| !change.now.snapshot.is_partial());
    let is_script = language == Some(Language::TypeScript);
    let mut earlier_uses = None;
    let mut names = FxHashSet::default();
    let mut found = Vec::new();
    for (id, used) in facts.references().filter(|(_, used)| is_at_risk(site, used)) {
        let is_proven = match (change.now.resolver.reference(site.file, id), used.origin) {
            (Resolution::Missing, _) => true,
            (Resolution::Unknown, Origin::Free(scope))
                if is_script && globals::may_be_undefined(site.file, facts, scope) =>
            {
                true
            }
            (Resolution::Unknown, Origin::Free(scope))
                if language == Some(Language::Python) && is_open_to_members_only(facts, scope) =>
            {
                true
            }
            (Resolution::Unknown, Origin::Free(scope))
                if rust::is_slip_of_local(site, scope, used) =>
            {
                true
            }
            (Resolution::Unknown, _) if site.affected.contains(&used.name) => false,
            // A Rust getter shares its field's name, but the field cannot answer a method call.
            (Resolution::Found(field), _)
                if site.file.dialect() == Dialect::Rust
                    && used.role == Role::Call
                    && field.kind() == Kind::Field
                    && site.affected.contains(&used.name) =>
            {
                false
            }
            _ => continue,
        };
        names.insert(used.name);
        if names.len() > MAX_NAMES_PER_FILE || found.len() == MAX_FINDINGS_PER_FILE {
            break;
        }
        let was = match site.edit {
            None => unchanged_use(change, site, id),
            Some(edit) => {
                let uses = earlier_uses.get_or_insert_with(|| uses_by_name(edit.old));
                edited_use(change, edit, id, uses)
            }
        };
        let Some(was) =
            was.filter(|was| is_proven || matches!(was, Was::Definition(_) | Was::Binding(..)))
        else {
            continue;
        };
        let Some(source) = change.now.source(site.file) else { break };
        let dangling = Dangling { source, edit: site.edit, id, is_proven, was };
        // Python may test the version first, or expect the error.
        let is_guarded = site.file.language() == Some(Language::Python)
            && (dangling.is_written() || matches!(was, Was::Nothing))
            && source.expects_failure(used.at);
        if !is_guarded && !is_generated(change, &dangling) {
            found.push(dangling);
        }
    }
    found
}

/// Whether the name comes from somewhere out of sight, such as generated code: untouched files use
/// it though it was already missing or, in Go, the package has ignored files.
fn is_generated<'s>(change: &Change<'s>, used: &Dangling<'_, 's>) -> bool {
    let (file, snapshot) = (used.source.file, change.now.snapshot);
    let is_go = file.language() == Some(Language::Go);
    let is_python_2 = PYTHON_2_BUILTINS.split(' ').any(|name| name == used.name());
    if !matches!(used.was, Was::Nothing) || !(is_go || is_python_2 || used.is_member()) {
        return false;
    }
    let is_witness = |other: &&File| {
        other.language() == file.language()
            && change.edit(other.path()).is_none()
            && (used.is_member() || !is_go || other.folder() == file.folder())
    };
    let base = base_name(used.source.facts, used.reference()).map(|name| &used.source.facts[name]);
    let lacks_it_too = |other: &'s File| {
        let facts = snapshot.facts(other);
        let namesakes = facts.references().filter(|(_, it)| {
            facts[it.name] == *used.name() && base_name(facts, it).map(|name| &facts[name]) == base
        });
        namesakes
            .take(1)
            .any(|(id, _)| change.before.resolver.reference(other, id) == Resolution::Missing)
    };
    let has_ignored_go = |folder: &str| {
        let entries =
            fs::read_dir(snapshot.root().path().join(folder)).into_iter().flatten().flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        let listed = snapshot.folder(folder);
        names.filter(|name| name.ends_with(".go")).any(|name| {
            listed.and_then(|listed| listed.file(&name)).is_none_or(|file| file.skip().is_some())
        })
    };
    let package = || match used.reference().origin {
        Origin::Member(Expr::Reference(base))
            if let Resolution::Module(module) = change.now.resolver.reference(file, base) =>
        {
            Some(module.path())
        }
        Origin::Member(_) => {
            change.now.resolver.receiver(file, used.id).map(|owner| owner.file.folder())
        }
        _ => Some(file.folder()),
    };
    snapshot
        .files_using(used.name())
        .into_iter()
        .filter(is_witness)
        .take(MAX_WITNESSES)
        .any(lacks_it_too)
        || (is_go && package().is_some_and(has_ignored_go))
}

/// Python's `__getattr__` and `setattr` add attributes to a module or class, but no bare names.
fn is_open_to_members_only(facts: &Facts, scope: ScopeId) -> bool {
    let reflects = || {
        ["globals", "locals", "vars", "exec", "setattr", "modules"]
            .iter()
            .any(|name| facts.names.find(name).is_some())
    };
    let has_hook =
        || facts.symbols_named("__getattr__").any(|(_, hook)| hook.scope == ScopeId::FILE);
    facts.globs.is_empty()
        && (scope == ScopeId::FILE || !facts[scope].is_open)
        && (!facts[ScopeId::FILE].is_open || (has_hook() && !reflects()))
}

fn is_at_risk(site: &Site<'_, '_>, used: &Reference) -> bool {
    let facts = site.facts;
    let is_imported = |base| match base {
        Expr::Module(_) => true,
        Expr::Reference(base) => {
            matches!(facts[base].origin, Origin::Bound(symbol) if facts[symbol].kind == Kind::Import)
        }
        _ => false,
    };
    match (used.origin, site.edit) {
        (Origin::Bound(_), _) => false,
        // With a query or a loader, a bundler makes another module of the file.
        (Origin::Member(Expr::Module(import)), _)
            if facts[facts[import].specifier].contains(['?', '!']) =>
        {
            false
        }
        _ if used.role == Role::Tentative => false,
        _ if site.affected.contains(&used.name) => true,
        (_, None) => false,
        (Origin::Free(_), Some(_)) => true,
        (Origin::Member(base), Some(edit)) => {
            is_imported(base) || used.role == Role::Import || edit.wrote(used.at)
        }
    }
}

fn is_member(used: &Reference) -> bool {
    matches!(used.origin, Origin::Member(_))
}

/// None unless the use led somewhere before.
fn unchanged_use<'s>(change: &Change<'s>, site: &Site<'_, 's>, id: ReferenceId) -> Option<Was<'s>> {
    match change.before.resolver.reference(site.file, id) {
        Resolution::Found(_) if has_new_receiver(change, (site.file, id), (site.file, id)) => {
            Some(Was::Nothing)
        }
        Resolution::Found(definition) => Some(Was::Definition(definition)),
        Resolution::Module(module) => Some(Was::Module(module)),
        _ => None,
    }
}

/// Whether a member is now looked up on another type, so that what it was says nothing.
fn has_new_receiver<'s>(
    change: &Change<'s>,
    before: (&'s File, ReferenceId),
    now: (&'s File, ReferenceId),
) -> bool {
    let before = change.before.resolver.receiver(before.0, before.1);
    let now = change.now.resolver.receiver(now.0, now.1);
    before.zip(now).is_some_and(|(before, now)| before.name() != now.name())
}

type UsesByName<'s> = FxHashMap<&'s str, Vec<ReferenceId>>;

fn uses_by_name(source: Option<Source<'_>>) -> UsesByName<'_> {
    let mut uses = UsesByName::default();
    if let Some(Source { facts, .. }) = source {
        facts
            .references()
            .for_each(|(id, used)| uses.entry(&facts[used.name]).or_default().push(id));
    }
    uses
}

/// None if the fault was there already.
fn edited_use<'s>(
    change: &Change<'s>,
    edit: &Edit<'s>,
    id: ReferenceId,
    uses: &UsesByName<'s>,
) -> Option<Was<'s>> {
    let used = &edit.new.facts[id];
    let Some(old) = edit.old else { return Some(Was::Nothing) };
    let line = edit.new.line_of(used.at);
    let old_line = edit.old_line(line);
    if old.facts.has_syntax_errors {
        return old_line.is_none().then_some(Was::Nothing);
    }
    let namesakes = uses.get(&edit.new.facts[used.name]).into_iter().flatten().copied();
    let mut namesakes: Vec<_> =
        namesakes.filter(|&id| is_member(&old.facts[id]) == is_member(used)).collect();
    namesakes
        .sort_by_cached_key(|&id| old.line_of(old.facts[id].at).abs_diff(old_line.unwrap_or(line)));
    namesakes.truncate(MAX_EARLIER_USES);
    let &[nearest, ..] = namesakes.as_slice() else { return Some(Was::Nothing) };
    // A new use of a name that was already missing shows that we cannot see where it comes from.
    if namesakes.iter().any(|&id| was_missing(change, old, id)) {
        return None;
    }
    let has_same_base = base_name(old.facts, &old.facts[nearest]).map(|name| &old.facts[name])
        == base_name(edit.new.facts, used).map(|name| &edit.new.facts[name]);
    if let Origin::Bound(id) = old.facts[nearest].origin
        && !old.facts[id].is_definition()
    {
        return Some(Was::Binding(old, old.facts[id].at));
    }
    if has_new_receiver(change, (old.file, nearest), (edit.new.file, id)) {
        return Some(Was::Nothing);
    }
    match change.before.resolver.reference(old.file, nearest) {
        Resolution::Found(definition) if has_same_base || old_line.is_some() => {
            Some(Was::Definition(definition))
        }
        Resolution::Module(module) if has_same_base => Some(Was::Module(module)),
        // We know more of an untouched use now, but nothing says that it was sound before.
        Resolution::Unknown
            if old_line.is_some() && is_member(used) && used.role != Role::Import =>
        {
            None
        }
        _ => Some(Was::Nothing),
    }
}

fn base_name(facts: &Facts, used: &Reference) -> Option<NameId> {
    match used.origin {
        Origin::Member(Expr::Reference(base)) => Some(facts[base].name),
        Origin::Member(Expr::Module(import)) => Some(facts[import].specifier),
        _ => None,
    }
}

fn was_missing<'s>(change: &Change<'s>, old: Source<'s>, id: ReferenceId) -> bool {
    let used = &old.facts[id];
    match (used.origin, change.before.resolver.reference(old.file, id)) {
        _ if used.role == Role::Tentative => false,
        (Origin::Free(_), Resolution::Unknown)
            if old.file.language() == Some(Language::TypeScript) =>
        {
            true
        }
        (_, resolution) => matches!(resolution, Resolution::Missing),
    }
}

/// A faulty line that the change only carried from one file to another is not a new fault.
fn drop_moved_faults<'s>(change: &Change<'s>, found: &mut Vec<Dangling<'_, 's>>) {
    let names: FxHashSet<_> =
        found.iter().filter(|use_| use_.is_written()).map(Dangling::name).collect();
    if names.is_empty() {
        return;
    }
    let mut faults = FxHashSet::default();
    for old in change.edits.iter().filter_map(|edit| edit.old).chain(change.deleted.iter().copied())
    {
        for (id, used) in
            old.facts.references().filter(|(_, used)| names.contains(&old.facts[used.name]))
        {
            if was_missing(change, old, id) {
                faults.insert((&old.facts[used.name], old.line_at(used.at).trim()));
            }
        }
    }
    found.retain(|use_| {
        !(use_.is_written()
            && faults.contains(&(use_.name(), use_.source.line_at(use_.reference().at).trim())))
    });
}
