//! The files that a change can have broken: those it edited, and those that use what it removed
//! or reshaped. They are found by name, so the cost follows the change and not the project.

use std::hash::{Hash, Hasher};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use sextant_facts::{Expr, Facts, Flags, Kind, NameId, Node, Origin, Symbol, SymbolId};
use sextant_index::File;
use sextant_resolve::{
    Definition, Module, Resolution, constructor_name, has_namespaces, is_nominal,
};

use crate::change::Change;
use crate::checks::{self, Audience, NameChecks};
use crate::names::spelling;
use crate::view::{ChangeFacts, FileFacts};

pub(crate) struct Reach<'s> {
    /// In order of path.
    pub(crate) sites: Vec<Site<'s>>,
}

/// A file to look at.
pub(crate) struct Site<'s> {
    pub(crate) file: &'s File,
    pub(crate) facts: &'s Facts,
    /// Its names for what the change removed or reshaped.
    pub(crate) affected: FxHashSet<NameId>,
}

impl<'s> Reach<'s> {
    pub(crate) fn new(change: &Change<'s>) -> Self {
        let Search { names, files, .. } = Search::run(change.into());
        let site = |file: &'s File| {
            let (facts, edit) = (change.now.snapshot.facts(file), change.edit(file.path()));
            let checks = checks::of(file).names().filter(|_| !facts.has_syntax_errors)?;
            let is_live = edit.is_some() || checks.is_compiled((&change.now).into(), file);
            let affected = || local_names(FileFacts { file, facts }, &names);
            is_live.then(|| Site { file, facts, affected: affected() })
        };
        let mut sites: Vec<_> = files.into_par_iter().filter_map(site).collect();
        sites.sort_unstable_by_key(|site| site.file);
        Self { sites }
    }
}

struct Search<'c, 's> {
    change: ChangeFacts<'c, 's>,
    names: FxHashSet<&'s str>,
    files: FxHashSet<&'s File>,
}

impl<'c, 's> Search<'c, 's> {
    fn run(change: ChangeFacts<'c, 's>) -> Self {
        let mut search = Self { change, names: FxHashSet::default(), files: FxHashSet::default() };
        if let Some(names) = change.only_names() {
            search.names.extend(names);
            search.files.extend(names.iter().flat_map(|it| change.now().files_using(it)));
            search.files.extend(change.edits().map(|it| it.now().file));
            return search;
        }
        for edit in change.edits().filter(|edit| !edit.now().facts.has_syntax_errors) {
            let new = edit.now();
            let Some(checks) = checks::of(new.file).names() else { continue };
            search.files.insert(new.file);
            if let Some(old) = edit.before().filter(|old| old.file == new.file) {
                search.compare(checks, old, Some(new));
            }
        }
        for old in change.deleted() {
            search.add_importers(old.file);
            let name = match checks::of(old.file).names() {
                Some(checks) => {
                    search.compare(checks, old, None);
                    checks.module_name(old.file)
                }
                // Data, or an extension in another language, may be imported too.
                None => old.file.name().split('.').next().unwrap_or_default(),
            };
            search.names.insert(name);
            search.files.extend(change.now().files_using(name));
        }
        search
    }

    fn compare(&mut self, checks: &dyn NameChecks, old: FileFacts<'s>, new: Option<FileFacts<'s>>) {
        let before = shapes(checks, old);
        let now = new.map(|new| shapes(checks, new)).unwrap_or_default();
        let kept_names: FxHashSet<_> = now.values().map(|it| it.name()).collect();
        for (_, &lost) in before.iter().filter(|(shape, _)| !now.contains_key(shape)) {
            // The users of a type that is gone are told so, and need not hear of each member.
            let went_with_owner = lost
                .parent()
                .map(Definition::name)
                .filter(|owner| !owner.is_empty())
                .is_some_and(|owner| !kept_names.contains(owner) && defines(old.facts, owner));
            if !lost.is_constructor() && (!went_with_owner || checks.types_belong_to_folder()) {
                self.add_audience(checks, lost);
            }
            self.add_constructed_class(checks, lost);
            // What a class inherited may have gone with a base.
            if new.is_some() {
                old.facts[lost.symbol().bases].iter().for_each(|&base| self.add_members(old, base));
            }
            // Others know `export default function rate` by its alias.
            for (id, alias) in old.facts.symbols().filter(|_| lost.kind().is_callable()) {
                if alias.kind == Kind::Import && alias.value == Expr::Symbol(lost.id) {
                    self.add_audience(checks, old.definition(id));
                }
            }
        }
        for (_, &gained) in now.iter().filter(|(shape, _)| !before.contains_key(shape)) {
            self.add_constructed_class(checks, gained);
            if gained.kind() == Kind::Variant && checks::of(gained.file).matches().is_some() {
                self.add_matches(gained);
            }
        }
        let Some(new) = new else { return };
        let kept: Vec<_> =
            new.facts.globs.iter().map(|it| spelling(new.facts, it.source)).collect();
        for glob in &old.facts.globs {
            if !kept.contains(&spelling(old.facts, glob.source)) {
                self.add_members(old, glob.source);
            }
        }
    }

    fn add_audience(&mut self, checks: &dyn NameChecks, binding: Definition<'s>) {
        let audience = checks.audience(binding);
        if matches!(audience, Audience::Importers | Audience::ImportersAndUsers) {
            self.names.insert(binding.name());
            self.add_importers(binding.file);
        }
        if matches!(audience, Audience::Users | Audience::ImportersAndUsers) {
            self.add_users(binding);
        }
    }

    fn add_users(&mut self, of: Definition<'s>) {
        let now = self.change.now();
        for name in of.spellings().iter().map(|it| now.keep(it)).chain([of.name()]) {
            self.names.insert(name);
            let users = now.files_using(name).into_iter();
            self.files.extend(users.filter(|file| file.family() == of.file.family()));
        }
        for name in of.kin_spellings().iter().map(|it| now.keep(it)) {
            let is_kin =
                |it: &&File| it.family() == of.file.family() && it.language() != of.file.language();
            for user in now.files_using(name).into_iter().filter(is_kin) {
                self.names.insert(name);
                self.files.insert(user);
            }
        }
    }

    /// A class is called by its own name, with what its constructor or its fields ask for.
    fn add_constructed_class(&mut self, checks: &dyn NameChecks, member: Definition<'s>) {
        let Some(class) = member.parent() else { return };
        let is_parameter = member.kind() == Kind::Field && checks.fields_are_parameters(class);
        if member.is_constructor() || (is_parameter && !self.names.contains(class.name())) {
            self.add_users(class);
        }
    }

    /// A match that lacks a new variant names the others, though it need not name their enumeration.
    fn add_matches(&mut self, variant: Definition<'s>) {
        let Some(owner) = variant.parent() else { return };
        let others = owner.children_of_kind(Kind::Variant).filter(|&it| it != variant);
        let users = others.take(2).flat_map(|it| self.change.now().files_using(it.name()));
        self.files.extend(users.filter(|file| file.language() == owner.file.language()));
    }

    fn add_importers(&mut self, file: &'s File) {
        let (importers, now) = (self.change.before().importers(file), self.change.now());
        self.files.extend(importers.into_iter().filter_map(|import| now.file(import.from.path())));
    }

    /// Adds the names that a module or type held before the change.
    fn add_members(&mut self, old: FileFacts<'s>, holder: Expr) {
        let before = self.change.before();
        let resolution = match old.facts.without_arguments(holder) {
            Expr::Module(import) => before.import(old.file, import),
            Expr::Reference(used) => before.reference(old.file, used),
            _ => return,
        };
        let (home, parent) = match resolution {
            Resolution::Module(Module::File(file)) => (before.source(file), None),
            Resolution::Found(definition) => (definition.into(), Some(definition.id)),
            _ => return,
        };
        for (id, member) in home.facts.symbols().filter(|(_, it)| it.parent == parent) {
            if is_visible(home.facts, member) && !home.definition(id).is_constructor() {
                self.add_users(home.definition(id));
            }
        }
    }
}

fn defines(facts: &Facts, name: &str) -> bool {
    facts
        .symbols_named(name)
        .any(|(_, symbol)| symbol.kind.is_type() || symbol.kind == Kind::Module)
}

fn is_visible(facts: &Facts, symbol: &Symbol) -> bool {
    // The type of a parameter or a result may be written out in a function's own scope.
    let is_in_written_type = symbol.parent.is_some_and(|it| facts[it].kind == Kind::Interface);
    (!symbol.flags.contains(Flags::LOCAL) || is_in_written_type)
        && !matches!(symbol.kind, Kind::Parameter | Kind::TypeParameter | Kind::Impl)
        && !facts[symbol.name].is_empty()
}

/// Each symbol that other files can see, by a hash of what they see of it.
fn shapes<'s>(checks: &dyn NameChecks, source: FileFacts<'s>) -> FxHashMap<u64, Definition<'s>> {
    let facts = source.facts;
    let is_shared = |&(id, symbol): &(SymbolId, &Symbol)| {
        is_visible(facts, symbol) && checks.audience(source.definition(id)) != Audience::Nobody
    };
    let shape = |(id, symbol): (SymbolId, &Symbol)| {
        let (name, owner) =
            (&facts[symbol.name], symbol.parent.map(|parent| &facts[facts[parent].name]));
        let mut hasher = FxHasher::default();
        (
            name,
            owner,
            symbol.kind,
            (symbol.flags & (Flags::EXPORTED | Flags::STATIC | Flags::DECORATED | Flags::ASYNC))
                .bits(),
        )
            .hash(&mut hasher);
        facts[symbol.bases].iter().for_each(|&base| spelling(facts, base).hash(&mut hasher));
        facts.result_count(symbol).hash(&mut hasher);
        if has_namespaces(source.file) {
            let parameters = source.definition(id).children_of_kind(Kind::TypeParameter).count();
            let package = symbol.kind.is_type().then(|| facts.package_parts(Some(id)));
            (package, parameters, symbol.flags.contains(Flags::PRIVATE)).hash(&mut hasher);
        }
        if symbol.kind.is_callable() {
            for (child, parameter) in
                facts.children(id).filter(|(_, child)| child.kind == Kind::Parameter)
            {
                (&facts[parameter.name], (parameter.flags - Flags::ANNOTATED).bits())
                    .hash(&mut hasher);
                is_nominal(source.file)
                    .then(|| type_name(source.definition(child)))
                    .hash(&mut hasher);
            }
        }
        (hasher.finish(), source.definition(id))
    };
    // Anonymous types may have fields of one name, so each repeat counts as another shape.
    let mut repeats = FxHashMap::<u64, u64>::default();
    let numbered = |(hash, it): (u64, Definition<'s>)| {
        let count = repeats.entry(hash).or_default();
        *count += u64::from(it.parent().is_some_and(|it| it.name().is_empty()));
        (hash.wrapping_add(*count), it)
    };
    facts.symbols().filter(is_shared).map(shape).map(numbered).collect()
}

/// The last name of the type that a parameter is declared with.
pub(super) fn type_name(parameter: Definition<'_>) -> &str {
    let facts = parameter.facts;
    match parameter.symbol().value {
        Expr::Primitive(primitive) => primitive.name(),
        Expr::Node(id) if let Node::Instance(of) = facts[id] => spelling(facts, of),
        _ => "",
    }
}

/// The ids of `names` in one file, and of the aliases under which it imports them. The
/// constructor's name is always among them, since a subclass may call it outright.
fn local_names(
    FileFacts { file, facts }: FileFacts<'_>,
    names: &FxHashSet<&str>,
) -> FxHashSet<NameId> {
    let all = (0..facts.names.count()).map(NameId::new);
    let mut ids: FxHashSet<_> = all.filter(|&id| names.contains(&facts[id])).collect();
    ids.extend(constructor_name(file).and_then(|name| facts.names.find(name)));
    for alias in facts.symbols.iter().filter(|symbol| symbol.kind == Kind::Import) {
        if let Expr::Reference(id) = alias.value
            && ids.contains(&facts[id].name)
            && matches!(facts[id].origin, Origin::Member(_))
        {
            ids.insert(alias.name);
        }
    }
    ids
}
