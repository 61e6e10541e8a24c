//! Renames and moves in TypeScript and JavaScript.

mod specifiers;

use sextant_facts::Kind;
use sextant_refactor::language::Refactors;
use sextant_resolve::Definition;
use sextant_resolve::language::Words;

use crate::naming::{self, PLAIN};

static KEYWORDS: Words = Words::new(
    "arguments await break case catch class const continue debugger default delete do else enum \
     eval export extends false finally for function if implements import in instanceof interface \
     let new null package private protected public return static super switch this throw true try \
     typeof undefined var void while with yield",
);
/// No type may be called so.
static PRIMITIVES: Words =
    Words::new("any bigint boolean never number object string symbol unknown");
static NO_KEYWORDS: Words = Words::new("");

pub(crate) static REFACTORS: Refactors = Refactors {
    refuses_name,
    fixes_name: |it, _| match it.owner() {
        Some(_) => matches!(it.name(), "constructor" | "toString" | "toJSON" | "valueOf"),
        None => it.name() == "default",
    },
    write_out,
    binding_modifiers: &[""],
    twin_endings: &[&[".js", ".d.ts"], &[".mjs", ".d.mts"], &[".cjs", ".d.cts"]],
    mend_imports: specifiers::mend,
    is_manifest: |name| {
        let is_config = name.starts_with("tsconfig") || name.starts_with("jsconfig");
        name == "package.json" || (is_config && name.ends_with(".json"))
    },
    path_keys: &[
        "baseUrl",
        "rootDir",
        "rootDirs",
        "include",
        "exclude",
        "path",
        "workspaces",
        "files",
    ],
    own_location: &["__dirname", "import.meta.url", "import.meta.dirname"],
    ..PLAIN
};

fn refuses_name(definition: Definition<'_>, name: &str) -> Option<&'static str> {
    if name.starts_with('#') != definition.name().starts_with('#') {
        return Some("would change whether it is private");
    }
    let keywords = match definition.kind() {
        kind if kind.is_type() && PRIMITIVES.contains(name) => &PRIMITIVES,
        // After a dot, any word is a name.
        Kind::Method | Kind::Field | Kind::Variant => &NO_KEYWORDS,
        _ => &KEYWORDS,
    };
    naming::refusal(&name.strip_prefix('#').unwrap_or(name).replace('$', "S"), keywords)
}

/// `{ total }` in code, and in markup `{total}`, Svelte's `bind:total` and Vue's `:total`.
fn write_out([before, after]: [&str; 2], key: &str, value: &str) -> String {
    match before {
        "" => format!("{key}: {value}"),
        _ if before.starts_with('{') => format!("{key}={before}{value}{after}"),
        _ if before.starts_with([':', '.']) || before.starts_with("v-") => {
            format!("{before}{key}{after}=\"{value}\"")
        }
        _ => format!("{before}{key}{after}={{{value}}}"),
    }
}
