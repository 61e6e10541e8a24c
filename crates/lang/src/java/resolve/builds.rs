//! Which files are built together on the JVM. No build file is read, for most are programs.

use sextant_facts::Expr;
use sextant_index::File;
use sextant_resolve::language::{Builds, SetImport};
use sextant_resolve::{Definition, Resolver};

use super::packages::has_type;

/// Modules as Maven and Gradle lay them out. Any may depend on any other.
pub(crate) struct Modules {
    /// The packages that the language imports into every file.
    pub(crate) implied_imports: &'static [&'static str],
}

impl Builds for Modules {
    fn are_together(&self, _: &Resolver<'_>, one: &File, other: &File) -> bool {
        module_of(one) == module_of(other)
    }

    fn sees(&self, _: &Resolver<'_>, _: &File, _: &File) -> bool {
        true
    }

    fn prefers_nearest(&self) -> bool {
        true
    }

    fn may_add_part(&self, _: &Resolver<'_>, _: &[Definition<'_>]) -> bool {
        false
    }

    fn imports<'s>(&self, _: &Resolver<'s>, _: &File) -> Vec<SetImport<'s>> {
        self.implied_imports.iter().map(|it| SetImport::Package(it)).collect()
    }

    fn may_declare(
        &self,
        resolver: &Resolver<'_>,
        file: &File,
        package: &str,
        is_ours: bool,
        name: &str,
    ) -> bool {
        // A name that two imports of whole packages brought could not be used.
        let is_standard = || {
            let facts = resolver.snapshot.facts(file);
            facts.globs.iter().any(|glob| {
                matches!(glob.source, Expr::Module(it) if has_type(&facts[facts[it].specifier], name) == Some(true))
            })
        };
        !is_ours && has_type(package, name).unwrap_or_else(|| !is_standard())
    }
}

/// A module keeps its sources under its `src`.
fn module_of(file: &File) -> &str {
    let path = file.path();
    path.find("/src/").filter(|_| !path.starts_with("src/")).map_or("", |end| &path[..end])
}
