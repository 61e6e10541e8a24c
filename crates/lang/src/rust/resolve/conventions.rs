//! How Rust projects are laid out, and the programs that they declare.

use sextant_facts::{Kind, Span};
use sextant_index::File;
use sextant_resolve::language::{Words, ancestors};
use sextant_resolve::{
    Conventions, Definition, EntryCode, EntryPoint, FrameForm, Frameworks, Manifest,
};
use toml::{Table, Value as Toml};

use crate::test_paths;

pub(super) static CONVENTIONS: Conventions = Conventions {
    is_test_path: test_paths::is_usual,
    has_inline_tests: true,
    is_tooling: |name| name == "build.rs",
    folder_stems: &["mod"],
    overview_stems: &["lib"],
    is_parent_module,
    built_endings: &[],
    frames: FrameForm::Usual,
    library_paths: &["/rustc/"],
    relative_qualifiers: &["crate", "self", "super", "Self"],
    ignores_case: false,
    is_called_implicitly: |name| name.starts_with("__") || name == "_",
    main_functions: &["main"],
    main_module: None,
    manifests: &[Manifest { name: "Cargo.toml", entry_points }],
    frameworks: &FRAMEWORKS,
};

static FRAMEWORKS: Frameworks = Frameworks {
    has_wrappers: true,
    is_inert: |name| INERT_ATTRIBUTES.contains(name),
    caller,
    ..Frameworks::NONE
};

static INERT_ATTRIBUTES: Words = Words::new(
    "allow expect warn deny forbid cfg derive doc deprecated inline cold must_use non_exhaustive \
    repr track_caller skip async_trait instrument",
);

/// They read or make a value as a whole, and need none of its parts.
static STANDARD_DERIVES: Words = Words::new("Clone Copy Debug Hash Eq PartialEq Ord PartialOrd");

fn caller(definition: Definition<'_>) -> Option<&'static str> {
    let facts = definition.facts;
    let has_derive = |item: Definition<'_>| {
        let head = Span::new(item.symbol().span.start, item.symbol().at);
        let mut names = facts.references.iter().filter(|it| head.contains(it.at));
        names.any(|it| {
            let name = &facts[it.name];
            name.starts_with(char::is_uppercase) && !STANDARD_DERIVES.contains(name)
        })
    };
    match (definition.kind(), definition.name()) {
        (Kind::Function, "serialize" | "deserialize") => {
            Some("serde calls it in a module that `with` names")
        }
        (Kind::Field | Kind::Variant, _) => {
            let mut owners = std::iter::successors(definition.owner(), |it| it.owner());
            owners.any(has_derive).then_some("a derive on its type may read or fill it")
        }
        _ => None,
    }
}

fn is_parent_module(parent: &File, child: &File) -> bool {
    let is_index = matches!(parent.name(), "lib.rs" | "main.rs" | "mod.rs");
    let home = if is_index { Some(parent.folder()) } else { parent.path().strip_suffix(".rs") };
    home.is_some_and(|home| ancestors(child.folder()).any(|it| it == home))
}

fn entry_points(text: &str) -> Option<Vec<EntryPoint>> {
    let manifest: Table = text.parse().ok()?;
    let entry = |target: Option<&Toml>, path: &str| EntryPoint {
        command: target.and_then(|it| it.get("name")?.as_str()).map(str::to_owned),
        code: EntryCode::Source(path.to_owned()),
    };
    let binaries = manifest.get("bin").and_then(Toml::as_array).into_iter().flatten();
    let named = binaries.filter_map(|it| Some(entry(Some(it), it.get("path")?.as_str()?)));
    let usual = [entry(manifest.get("package"), "src/main.rs"), entry(None, "src/lib.rs")];
    Some(named.chain(usual).collect())
}
