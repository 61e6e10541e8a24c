//! The part of a monorepo in which the work began, which settles what a shared name means.

use std::collections::HashSet;

use sextant_index::{File, Snapshot};
use sextant_resolve::{Conventions, Definition, Resolver, Use};

/// Each costs a search for its uses.
const MAX_TRIED: usize = 12;

/// A folder's path from the root. It is empty at the root, where nothing is foreign.
pub(crate) struct Home<'s>(&'s str);

impl<'s> Home<'s> {
    /// The package that holds the working folder or, if that is the whole tree, the folder itself.
    pub(crate) fn of(snapshot: &'s Snapshot<'_>) -> Self {
        let working = snapshot.root().working_folder();
        let above = working.rmatch_indices('/').map(|(slash, _)| &working[..slash]);
        let is_package = |folder: &&str| {
            let mut manifests = Conventions::all().flat_map(|(_, it)| it.manifests);
            manifests.any(|it| snapshot.file(&format!("{folder}/{}", it.name)).is_some())
        };
        Self(std::iter::once(working).chain(above).find(is_package).unwrap_or(working))
    }

    pub(crate) fn holds(&self, file: &File) -> bool {
        let rest = file.path().strip_prefix(self.0);
        self.0.is_empty() || rest.is_some_and(|rest| rest.starts_with('/'))
    }

    /// The definitions that code here means, and their namesakes. They are those made here or,
    /// failing that, those used here. With neither, none is set apart.
    pub(crate) fn split<'d>(
        &self,
        resolver: &Resolver<'d>,
        found: Vec<Definition<'d>>,
    ) -> (Vec<Definition<'d>>, Vec<Definition<'d>>) {
        let is_defined_here = found.iter().any(|it| self.holds(it.file));
        let may_try = (2..=MAX_TRIED).contains(&found.len());
        let is_used_here = |definition: &Definition<'d>| {
            let uses = resolver.uses_of_any(&[*definition]);
            uses.iter().any(|site| site.is_exact() && self.holds(site.file))
        };
        let (own, others): (Vec<_>, _) = found.into_iter().partition(|it| match is_defined_here {
            true => self.holds(it.file),
            false => may_try && is_used_here(it),
        });
        if own.is_empty() { (others, own) } else { (own, others) }
    }

    /// The path and line of each use, less the guesses in other packages, which have namesakes nearer.
    pub(crate) fn places_of<'u>(&self, uses: &[Use<'u>]) -> HashSet<(&'u str, u32)> {
        let kept = uses.iter().filter(|site| site.is_exact() || self.holds(site.file));
        kept.map(|site| (site.file.path(), site.line())).collect()
    }

    pub(crate) fn namesake_note(&self) -> String {
        format!("namesake, not {}'s", self.0)
    }
}
