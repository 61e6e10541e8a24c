//! What each language adds to the shared planning.

use std::sync::OnceLock;

use sextant_facts::Language;
use sextant_index::{File, Snapshot};
use sextant_resolve::Definition;

pub use crate::draft::{Draft, Moves};
pub use crate::rename::rename_with_file;
pub use crate::words::{is_identifier, quoted_strings, span_of};

use crate::Refusal;

/// How one language is renamed and moved.
pub struct Refactors {
    /// Why a definition cannot have this name, as a clause.
    pub refuses_name: fn(Definition<'_>, &str) -> Option<&'static str>,
    /// Whether the language or its standard library uses a definition by this very name. It is
    /// given the definition's header.
    pub fixes_name: fn(Definition<'_>, &str) -> bool,
    /// Whether an import of everything in its module brings a definition.
    pub comes_with_glob: fn(Definition<'_>) -> bool,
    /// A caller may pass an argument by its name, so an override must keep its parameters' names.
    pub shares_parameter_names: bool,
    /// The long form of a [shorthand](sextant_facts::MarkKind::Shorthand), from what stands before
    /// and after its name, the key and the value.
    pub write_out: fn([&str; 2], &str, &str) -> String,
    /// The words that may stand between a key and the variable that takes its value.
    pub binding_modifiers: &'static [&'static str],
    /// Whether a definition's file must be called after it.
    pub names_its_file: fn(Definition<'_>) -> bool,
    /// The endings of files that declare the same things, if their stems are the same.
    pub twin_endings: &'static [&'static [&'static str]],

    /// All that must move when this file or folder does, itself included, each with its new path.
    pub moves_with: fn(&Snapshot<'_>, &str, &str) -> Vec<(String, String)>,
    /// Drafts what the moves call for in its files. It is given those that may import a moved one,
    /// and those that move.
    pub mend_imports: for<'s> fn(&mut Draft<'_, 's>, &[&'s File]) -> Result<(), Refusal>,
    /// Whether a file of this name is a manifest, whose paths start at its folder.
    pub is_manifest: fn(&str) -> bool,
    /// The keys of those under which even a bare word is a path.
    pub path_keys: &'static [&'static str],
    /// The names by which code finds its own file.
    pub own_location: &'static [&'static str],
}

impl Refactors {
    /// The paths at which a file's twins would be.
    pub(crate) fn twins(&self, path: &str) -> Vec<String> {
        let of_set = |endings: &&[&str]| {
            let stem =
                endings.iter().filter_map(|end| path.strip_suffix(end)).min_by_key(|it| it.len());
            let all = stem
                .into_iter()
                .flat_map(|stem| endings.iter().map(move |end| [stem, end].concat()));
            all.filter(|it| it != path).collect::<Vec<_>>()
        };
        self.twin_endings.iter().flat_map(of_set).collect()
    }
}

type Lookup = fn(Language) -> Option<&'static Refactors>;

static REGISTERED: OnceLock<Lookup> = OnceLock::new();

/// Sets each language's part for this process. One that is only matched by name has none.
pub fn register(of: Lookup) {
    REGISTERED.get_or_init(|| of);
}

pub(crate) fn of(language: Option<Language>) -> Option<&'static Refactors> {
    REGISTERED.get().expect("the languages are registered before anything is planned")(language?)
}
