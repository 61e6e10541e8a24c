//! What most languages agree on when a name or a path changes.

use sextant_refactor::language::{Refactors, is_identifier};
use sextant_resolve::language::Words;

/// Those of a language with no shorthand, whose imports do not depend on where its files lie.
pub(crate) const PLAIN: Refactors = Refactors {
    refuses_name: |_, _| None,
    fixes_name: |_, _| false,
    comes_with_glob: |_| true,
    shares_parameter_names: false,
    write_out: |[before, after], key, value| format!("{key}: {before}{value}{after}"),
    binding_modifiers: &[],
    names_its_file: |_| false,
    twin_endings: &[],
    moves_with: |_, _, _| Vec::new(),
    mend_imports: |_, _| Ok(()),
    is_manifest: |_| false,
    path_keys: &[],
    own_location: &[],
};

/// Why `name` cannot be one in a language with these keywords.
pub(crate) fn refusal(name: &str, keywords: &Words) -> Option<&'static str> {
    if keywords.contains(name) {
        Some("is a keyword")
    } else {
        (!is_identifier(name)).then_some("is not a name; give the new name alone")
    }
}
