//! What the changed files held before.

pub(crate) mod revision;

use sextant_facts::Dialect;
use sextant_index::Skipped;

/// Unchanged files that are ignored, or outside a sparse checkout, are parsed anew for each check.
/// Past this many, they stay unknown.
pub(crate) const MAX_UNINDEXED_FILES: usize = 2000;

/// The input of a check.
#[derive(Clone, Default)]
pub(crate) struct Baseline {
    /// Each changed path with its earlier text; none if the file is new.
    pub(crate) old_texts: Vec<(String, Option<String>)>,
    /// The present texts of tracked files that the index leaves out.
    pub(crate) unindexed: Vec<(String, Option<String>)>,
    pub(crate) skipped: Vec<Skipped>,
    /// The files that no rule reads, and that seem to have been edited.
    pub(crate) opaque: Vec<String>,
    /// The source files that may have changed, and that the system would not let us read.
    pub(crate) unreadable: Vec<String>,
}

impl Baseline {
    /// Records a changed file whose earlier text is not to be had.
    pub(crate) fn add_unknown(&mut self, path: &str) {
        if is_code(sextant_syntax::dialect_of(path)) {
            self.skipped.push(Skipped::new(path, "its earlier text is not available"));
        }
    }
}

/// Whether some rule reads files of this kind. Of the others, only the path matters.
pub(crate) fn is_read(dialect: Dialect) -> bool {
    !matches!(dialect, Dialect::Binary | Dialect::Data)
}

/// Whether users are told when a file of this kind goes unchecked.
pub(crate) fn is_code(dialect: Dialect) -> bool {
    dialect.is_source() || matches!(dialect, Dialect::Json | Dialect::Toml | Dialect::Yaml)
}

pub(crate) fn is_dependency(path: &str) -> bool {
    path.split('/').any(|folder| folder == "node_modules")
}

/// The folders above `path`, innermost first, short of the root.
pub(crate) fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(move |(slash, _)| &path[..slash])
}
