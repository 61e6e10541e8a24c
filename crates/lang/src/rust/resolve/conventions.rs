//! How Rust projects are laid out, and the programs that they declare.

use sextant_index::File;
use sextant_resolve::language::ancestors;
use sextant_resolve::{Conventions, EntryCode, EntryPoint, FrameForm, Manifest};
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
    is_called_implicitly: |name| name.starts_with("__") || name == "_",
    main_functions: &["main"],
    main_module: None,
    manifests: &[Manifest { name: "Cargo.toml", entry_points }],
};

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
