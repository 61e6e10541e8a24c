//! How Python projects are laid out, and the commands that they declare.

use serde_json::Value as Json;
use sextant_index::tree::split;
use sextant_resolve::{Conventions, EntryCode, EntryPoint, FrameForm, Manifest};

use crate::test_paths;

pub(super) static CONVENTIONS: Conventions = Conventions {
    is_test_path: |path| {
        // A package called `test` inside another is a library for writing tests.
        test_paths::is_unmistakable(path)
            || path.starts_with("test/")
            || split(path).1.starts_with("conftest.")
    },
    has_inline_tests: false,
    is_tooling: |name| {
        matches!(name, "setup.py" | "noxfile.py" | "runtests.py" | "versioneer.py" | "ez_setup.py")
            || name.contains("_pb2.")
    },
    folder_stems: &["__init__"],
    overview_stems: &[],
    is_parent_module: |_, _| false,
    built_endings: &[],
    frames: FrameForm::Suffixed,
    library_paths: &["/lib/python"],
    relative_qualifiers: &["self"],
    ignores_case: false,
    is_called_implicitly: |name| name.starts_with("__") || name == "_",
    main_functions: &["main"],
    main_module: Some("__main__"),
    manifests: &[
        Manifest { name: "pyproject.toml", entry_points: scripts },
        Manifest { name: "setup.cfg", entry_points: console_scripts },
        Manifest { name: "setup.py", entry_points: console_scripts },
    ],
    frameworks: &super::frameworks::FRAMEWORKS,
};

/// How far past the word `console_scripts` its entries are looked for.
const MAX_SCRIPT_LINES: usize = 20;

fn scripts(text: &str) -> Option<Vec<EntryPoint>> {
    let settings: Json = toml::from_str(text).ok()?;
    let tables = ["/project/scripts", "/project/gui-scripts", "/tool/poetry/scripts"];
    let entries = tables.into_iter().filter_map(|it| settings.pointer(it)?.as_object()).flatten();
    Some(entries.filter_map(|(command, target)| script(command, target.as_str()?)).collect())
}

fn console_scripts(text: &str) -> Option<Vec<EntryPoint>> {
    let lines = text.lines().skip_while(|line| !line.contains("console_scripts"));
    let pieces = lines.take(MAX_SCRIPT_LINES).flat_map(|line| line.split(['"', '\'']));
    let pairs = pieces.filter_map(|piece| piece.split_once('='));
    Some(pairs.filter_map(|(command, target)| script(command, target)).collect())
}

/// From `shop = "shop.cli:main"`.
fn script(command: &str, target: &str) -> Option<EntryPoint> {
    let (module, function) = target.trim().split_once(':')?;
    let name = function.split([' ', '.']).next()?.to_owned();
    let code = EntryCode::Function { module: module.to_owned(), name };
    Some(EntryPoint { command: Some(command.trim().to_owned()), code })
}
