//! Which code sees which, as a language's projects are built.

use sextant_facts::Flags;
use sextant_index::File;

use super::Nominal;
use crate::members::Definitions;
use crate::walk::Walk;
use crate::{Definition, Resolver};

/// What a language's project files say, or failing that its customs.
pub trait Builds: Sync {
    /// Whether two files are compiled as one unit.
    fn are_together(&self, resolver: &Resolver<'_>, one: &File, other: &File) -> bool;

    /// Whether code in `from` may use what `to` declares.
    fn sees(&self, resolver: &Resolver<'_>, from: &File, to: &File) -> bool;

    /// Whether, of two types of one name that a file sees, it is built with the one whose path is
    /// more like its own.
    fn prefers_nearest(&self) -> bool;

    /// Whether a generator may add to these parts of a partial type.
    fn may_add_part(&self, resolver: &Resolver<'_>, parts: &[Definition<'_>]) -> bool;

    /// What a file's project imports into it.
    fn imports<'s>(&self, resolver: &Resolver<'s>, file: &File) -> Vec<SetImport<'s>>;

    /// Whether a library that a file is built with may have a type of this name in a package.
    /// If that `is_ours`, files of the project declare it too.
    fn may_declare(
        &self,
        resolver: &Resolver<'_>,
        file: &File,
        package: &str,
        is_ours: bool,
        name: &str,
    ) -> bool;
}

/// An import that is a setting of a project.
#[derive(Clone, Copy)]
pub enum SetImport<'s> {
    /// All of a package.
    Package(&'s str),
    /// The static members of the type of this qualified name.
    Members(&'s str),
    /// A name, and the qualified name that it stands for.
    Alias(&'s str, &'s str),
}

impl<'s> Walk<'_, 's> {
    /// Whether a type may have a member of this name that none of its parts shows.
    pub(super) fn may_gain(&mut self, of: Definition<'s>, name: &str) -> bool {
        let Some(own) = of.semantics().nominal else { return true };
        let parts: Definitions<'s> = self.parts(of).collect();
        parts.iter().any(|&it| !it.source().is_whole() || (own.may_gain)(it, name))
            || (of.has(Flags::PARTIAL) && own.builds.may_add_part(self.resolver, &parts))
    }
}

impl Nominal {
    pub(super) fn sees(&self, resolver: &Resolver<'_>, from: &File, to: &File) -> bool {
        from == to || self.builds.sees(resolver, from, to)
    }
}
