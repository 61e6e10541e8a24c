//! How far a resolved use in Rust can be trusted.

use sextant_facts::{Dialect, Import, ImportKind, Kind, Reference, Role, ScopeId, ScopeKind, Span};
use sextant_index::{File, Snapshot};

use super::reach::Site;
use crate::change::Source;
use crate::diff::{is_word_character, mentions, near_miss};

/// Parts of the names of macros that take plain expressions.
const PLAIN_MACROS: &str = "assert print write format vec panic matches dbg bail debug";

/// Methods of the standard library's containers, pointers and guards. Inference looks through
/// those, and may take such a method for one of the type inside.
const WRAPPER_METHODS: &str = "get get_mut insert remove push pop len is_empty clear contains iter iter_mut \
    into_iter keys values key value entry take replace map and_then filter unwrap lock read write set add sub \
    offset cast load store swap send recv next peek first last extend as_ref as_mut into_inner into_mut";

/// Whether no `mod` declares the file, so that it is never compiled.
pub(crate) fn is_orphan(snapshot: &Snapshot<'_>, file: &File) -> bool {
    let Some(stem) = file.name().strip_suffix(".rs") else { return false };
    let is_module = file.folder().split('/').any(|folder| folder == "src")
        && !file.folder().contains("bin")
        && !matches!(stem, "lib" | "main" | "mod");
    let declares = |parent: &File| {
        let facts = snapshot.facts(parent);
        let names_file = |import: &Import| {
            import.kind == ImportKind::File && facts[import.specifier].ends_with(file.name())
        };
        facts.imports.iter().any(names_file)
            || (file.folder().starts_with(parent.folder())
                && facts.symbols_named(stem).any(|(_, it)| it.kind == Kind::Module))
    };
    is_module
        && !snapshot.files_defining(stem).into_iter().any(declares)
        && !snapshot.files_using(stem).into_iter().any(declares)
}

/// Whether a newly written name is a slip for a local variable. Macros among a module's items may
/// define any name, but they would hardly define that one without spelling it.
pub(crate) fn is_slip_of_local(site: &Site<'_, '_>, scope: ScopeId, used: &Reference) -> bool {
    let (facts, name) = (site.facts, &site.facts[used.name]);
    let is_candidate = site.file.dialect() == Dialect::Rust
        && used.role == Role::Read
        && name.starts_with(char::is_lowercase)
        && facts.globs.is_empty()
        && site.edit.is_some_and(|edit| {
            edit.wrote(used.at) && edit.old.is_some_and(|old| !mentions(old.text, name))
        });
    let around: Vec<_> = facts
        .scope_chain(scope)
        .take_while(|&id| is_candidate && facts[id].kind != ScopeKind::Module)
        .collect();
    let locals = facts.symbols.iter().filter(|it| {
        around.contains(&it.scope) && matches!(it.kind, Kind::Variable | Kind::Parameter)
    });
    is_candidate
        && around.iter().all(|&id| !facts[id].is_open)
        && near_miss(name, locals.map(|it| &facts[it.name])).is_some()
        && facts
            .references
            .iter()
            .all(|other| other.name != used.name || other.role != Role::Tentative)
}

/// What stands before the dot, if the name at `at` follows one.
pub(crate) fn before_dot<'s>(source: Source<'s>, at: u32) -> Option<&'s str> {
    let lead = Span::new(0, at).of(source.text).trim_end_matches("r#").trim_end();
    lead.strip_suffix('.').map(str::trim_end)
}

/// Whether the receiver's type is written out, or is `self`'s, so that no inference is involved.
pub(crate) fn has_plain_receiver(source: Source<'_>, at: u32) -> bool {
    match before_dot(source, at) {
        Some(receiver) => {
            receiver.strip_suffix("self").is_some_and(|lead| !lead.ends_with(is_word_character))
        }
        None => !Span::new(0, at).of(source.text).ends_with(">::"),
    }
}

/// Whether the method at `at` may belong to a wrapper around the type that it was resolved on.
pub(crate) fn may_be_wrappers(source: Source<'_>, at: u32, name: &str) -> bool {
    !has_plain_receiver(source, at) && WRAPPER_METHODS.split(' ').any(|method| method == name)
}

/// Whether the call at `at` is itself an argument of a macro that may rewrite it.
pub(crate) fn is_macro_argument(source: Source<'_>, at: u32) -> bool {
    let lead = Span::new(0, at).of(source.text);
    let mut depth = 0;
    let opener = lead.rfind(|c| {
        depth += i32::from(matches!(c, ')' | ']' | '}')) - i32::from(matches!(c, '(' | '[' | '{'));
        depth < 0
    });
    let Some(path) = opener.and_then(|opener| lead[..opener].trim_end().strip_suffix('!')) else {
        return false;
    };
    let name = path.rsplit(|c| !is_word_character(c)).next().unwrap_or_default();
    !name.is_empty() && !PLAIN_MACROS.split(' ').any(|plain| name.contains(plain))
}
