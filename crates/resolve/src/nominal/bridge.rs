//! How two languages that are built together know each other's declarations.

use itertools::Itertools;
use sextant_facts::{Flags, Kind, Language, Role};
use sextant_index::File;

use super::{Query, Reached};
use crate::definition::SourceFile;
use crate::meaning::{Meaning, Space};
use crate::members::Definitions;
use crate::value::Value;
use crate::walk::Walk;
use crate::{Definition, Module, rules};

/// What the younger of two such languages says of them both.
pub struct Bridge {
    /// The names under which the other language calls one of its declarations: `getTotal`.
    pub names_for_kin: fn(Definition<'_>) -> Vec<String>,
    /// The property as which it sees one of the other language's methods.
    pub as_property: fn(Definition<'_>) -> Option<String>,
    /// The class in which the other language finds a file's top-level functions.
    pub file_class: fn(SourceFile<'_>) -> Option<String>,
}

fn bridge_of(language: Option<Language>) -> Option<&'static Bridge> {
    rules::of(language).semantics().nominal?.bridge
}

fn kin_bridges(file: &File) -> impl Iterator<Item = &'static Bridge> {
    let kin = Language::ALL.iter().filter(|it| Some(it.family()) == file.family());
    kin.filter_map(|&it| bridge_of(Some(it)))
}

impl Definition<'_> {
    /// The other names that it has in files of the other languages of its family.
    pub fn kin_spellings(self) -> Vec<String> {
        if let Some(own) = bridge_of(self.file.language()) {
            return (own.names_for_kin)(self);
        }
        kin_bridges(self.file).filter_map(|it| (it.as_property)(self)).collect()
    }
}

impl<'s> Walk<'_, 's> {
    /// The member of a type in another language that the query's own knows by the query's name.
    pub(super) fn across_bridge(
        &mut self,
        query: Query<'s>,
        of: Definition<'s>,
        receiver: &Value<'s>,
    ) -> Option<Reached<'s>> {
        if of.file.language() == query.source.file.language() {
            return None;
        }
        let Some(own) = query.language.bridge else {
            let found = of.children().filter(|it| is_called_as(*it, query)).collect_vec();
            return self.pick_across(query, &found, Some(receiver));
        };
        let is_property = |it: &Definition<'s>| {
            query.space == Space::Value && (own.as_property)(*it).as_deref() == Some(query.name)
        };
        let is_setter = |it: &Definition<'s>| it.children_of_kind(Kind::Parameter).count() == 1;
        let accessor = (of.children().filter(is_property))
            .min_by_key(|it| is_setter(it) != (query.used.role == Role::Write))?;
        Some(Reached::on(receiver, Meaning::Found(accessor)))
    }

    /// The file of a package whose top-level functions make up the class that the query names.
    pub(super) fn file_class(&self, query: Query<'s>, package: &'s str) -> Option<Meaning<'s>> {
        let files = self.files_of_class(query, package, query.name);
        files.first().map(|it| Meaning::Module(Module::File(it.file)))
    }

    /// A member of such a class, which may be made of several files.
    pub(super) fn on_file_class(&mut self, query: Query<'s>, home: SourceFile<'s>) -> Reached<'s> {
        let found = self.in_file_class(query, home);
        self.pick_across(query, &found, None).unwrap_or_default()
    }

    pub(super) fn in_file_class(&self, query: Query<'s>, home: SourceFile<'s>) -> Definitions<'s> {
        let class = bridge_of(home.file.language()).and_then(|it| (it.file_class)(home));
        let files = class
            .map(|it| self.files_of_class(query, home.package().unwrap_or_default(), &it))
            .unwrap_or_default();
        let is_meant = |it: &Definition<'s>| {
            it.parent().is_none()
                && it.symbol().is_definition()
                && !it.has(Flags::LOCAL | Flags::PRIVATE)
                && (it.name() == query.name || is_called_as(*it, query))
        };
        files.into_iter().flat_map(SourceFile::symbols).filter(is_meant).collect()
    }

    fn files_of_class(
        &self,
        query: Query<'s>,
        package: &'s str,
        class: &str,
    ) -> Vec<SourceFile<'s>> {
        if query.language.bridge.is_some() || kin_bridges(query.source.file).next().is_none() {
            return Vec::new();
        }
        let resolver = self.resolver;
        let key = (query.source.file.family(), package);
        let classes = resolver.packages.file_classes.get_or(key, || {
            let files = resolver.package_files(key.0, package);
            let named = files.iter().sorted().filter_map(|&file| {
                Some(((bridge_of(file.language())?.file_class)(resolver.source(file))?, file))
            });
            named.collect()
        });
        classes.iter().filter(|it| it.0 == class).map(|it| resolver.source(it.1)).collect()
    }

    /// As `pick`. But across the bridge a call may mean a property, by way of its accessor, and no
    /// function is ruled out by types, which each language names in its own way.
    pub(super) fn pick_across(
        &mut self,
        query: Query<'s>,
        found: &[Definition<'s>],
        receiver: Option<&Value<'s>>,
    ) -> Option<Reached<'s>> {
        let picked = self.pick(query, found, receiver);
        let is_across = found.iter().any(|it| is_of_kin(query, *it));
        if !is_across || picked.as_ref().is_some_and(Reached::is_settled) {
            return picked;
        }
        let is_accessed =
            |it: &&Definition<'s>| it.has(Flags::PROPERTY) && is_called_as(**it, query);
        let meaning = match found.iter().find(is_accessed) {
            Some(&property) => Meaning::Found(property),
            None => Meaning::OneOf(picked?.candidates().into()),
        };
        Some(Reached { receiver: receiver.cloned(), ..meaning.into() })
    }
}

/// Whether the elder language asks for a definition of the younger. It takes an extension for a
/// plain function.
pub(super) fn is_of_kin(query: Query<'_>, definition: Definition<'_>) -> bool {
    query.language.bridge.is_none() && definition.file.language() != query.source.file.language()
}

/// Whether a query calls a definition by a name that it has only for its kin.
fn is_called_as(definition: Definition<'_>, query: Query<'_>) -> bool {
    (query.space != Space::Value || query.is_function_reference())
        && bridge_of(definition.file.language())
            .is_some_and(|own| (own.names_for_kin)(definition).iter().any(|it| it == query.name))
}
