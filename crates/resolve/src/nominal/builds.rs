//! What a language's project files say about which code sees which.

use sextant_index::File;

use super::Nominal;
use crate::Resolver;

/// For a language whose project files are read.
pub trait Builds: Sync {
    /// Whether two files are compiled as one unit.
    fn are_together(&self, resolver: &Resolver<'_>, one: &File, other: &File) -> bool;

    /// Whether code in `from` may use what `to` declares.
    fn sees(&self, resolver: &Resolver<'_>, from: &File, to: &File) -> bool;

    /// What a file's project imports into it.
    fn imports<'s>(&self, resolver: &Resolver<'s>, file: &File) -> Vec<SetImport<'s>>;

    /// Whether a library that a file is built with may have a type of this name in a package, be
    /// that one of the project's or not.
    fn may_declare(&self, resolver: &Resolver<'_>, file: &File, package: &str, name: &str) -> bool;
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

impl Nominal {
    pub(super) fn are_together<'s>(
        &self,
        resolver: &Resolver<'s>,
        one: &'s File,
        other: &'s File,
    ) -> bool {
        match self.builds {
            Some(builds) => builds.are_together(resolver, one, other),
            None => (self.project_of)(resolver, one) == (self.project_of)(resolver, other),
        }
    }

    pub(super) fn sees(&self, resolver: &Resolver<'_>, from: &File, to: &File) -> bool {
        from == to || self.builds.is_none_or(|it| it.sees(resolver, from, to))
    }
}
