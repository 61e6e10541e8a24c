//! How TypeScript and JavaScript projects are laid out, and the commands that they declare.

use sextant_resolve::{Conventions, EntryCode, EntryPoint, FrameForm, Manifest};

use super::settings::Package;
use crate::test_paths;

pub(super) static CONVENTIONS: Conventions = Conventions {
    is_test_path: |path| {
        test_paths::is_usual(path) || test_paths::has_infix(path, &["cy", "test-d"])
    },
    has_inline_tests: true,
    is_tooling: |_| false,
    folder_stems: &["index"],
    overview_stems: &[],
    is_parent_module: |_, _| false,
    built_endings: &[".js", ".mjs", ".cjs"],
    frames: FrameForm::Usual,
    library_paths: &["node_modules/"],
    relative_qualifiers: &["this", "super"],
    ignores_case: false,
    is_called_implicitly: |name| {
        name.starts_with("__") || matches!(name, "default" | "constructor" | "_")
    },
    main_functions: &["main"],
    main_module: None,
    manifests: &[Manifest { name: "package.json", entry_points }],
    frameworks: &super::frameworks::FRAMEWORKS,
};

fn entry_points(text: &str) -> Option<Vec<EntryPoint>> {
    let package = Package::parse("", text)?;
    let field = |key| package.manifest.get(key);
    let entry = |command: Option<&str>, paths| EntryPoint {
        command: command.map(str::to_owned),
        code: EntryCode::Built(paths),
    };
    let table = field("bin").entries().iter();
    let commands = table
        .filter_map(|(name, path)| Some((name.as_str(), path.text()?)))
        .chain(field("name").text().zip(field("bin").text()));
    let mut entries: Vec<_> =
        commands.map(|(name, path)| entry(Some(name), vec![path.to_owned()])).collect();
    let started = field("scripts").get("start").text().unwrap_or_default().split(' ');
    let scripts = started.filter(|word| word.contains('.')).map(str::to_owned);
    entries.push(entry(Some("npm start"), scripts.collect()));
    let exported = package
        .exported(".")
        .into_iter()
        .flat_map(|it| it.all())
        .filter(|path| !path.ends_with(".d.ts"));
    let main = field("main").text().map(str::to_owned);
    entries.push(entry(None, main.into_iter().chain(exported).collect()));
    Some(entries)
}
