//! Where the programs start: what the manifests declare, and the `main` functions.

use itertools::Itertools;
use serde_json::Value;
use sextant_facts::Language;
use sextant_index::File;

use super::{Job, definition};
use crate::draft::{Draft, Excerpt, Row};
use crate::paths::{Finder, Part, is_aside_folder, is_within};
use crate::prompt::Place;

const MAX_MANIFESTS: usize = 60;

/// Something that a manifest says can be run or imported.
struct Entry<'s> {
    /// None for a library.
    command: Option<String>,
    file: &'s File,
    function: Option<String>,
    manifest: &'s File,
}

pub(super) fn write<'s>(job: &Job<'_, 's>, draft: &mut Draft<'s>, room: usize) {
    let entries = declared(job);
    list(draft, &entries, room / 2);
    let scope = |file: &File| {
        job.anchors.folders.is_empty()
            || job.anchors.folders.iter().any(|folder| is_within(file, folder.path()))
    };
    let mains = ["main", "Main"].into_iter().flat_map(|name| job.resolver.named(name));
    let mains =
        mains.filter(|main| main.kind().is_callable() && !main.is_test() && scope(main.file));
    let mains = mains.sorted_by_cached_key(|main| Part::of(main.file)).collect_vec();
    let modules = Finder::new(job.snapshot)
        .with_stem("__main__")
        .into_iter()
        .filter(|file| Part::of(file) <= Part::Aside && scope(file));
    let rows = modules
        .map(|file| Row::new(file, file.line_count().max(1)))
        .chain(mains.iter().map(|&main| definition::row(main)))
        .collect_vec();
    draft.rows("main functions and __main__ modules", &rows, "`def main`", room / 3);
    let command = entries.iter().find(|entry| entry.command.is_some());
    let function = command.and_then(|entry| {
        let (id, _) = job
            .snapshot
            .facts(entry.file)
            .symbols_named(entry.function.as_deref().unwrap_or("main"))
            .find(|(_, symbol)| symbol.is_definition())?;
        Some(job.resolver.definition(entry.file, id))
    });
    match (function, command, mains.first()) {
        (Some(function), ..) | (None, None, Some(&function)) => definition::quote(job, draft, function, 800),
        (None, Some(entry), _) => draft.code("", &Excerpt::lines(entry.file, 1..=entry.file.line_count().max(1)), 800),
        (None, None, None) if entries.is_empty() => draft.note("No manifest declares a command, and there is no main function: this looks like a library"),
        _ => {}
    }
}

/// What the manifests declare, commands that the prompt names first.
fn declared<'s>(job: &Job<'_, 's>) -> Vec<Entry<'s>> {
    let is_manifest = |file: &&File| {
        matches!(
            file.name(),
            "package.json" | "pyproject.toml" | "Cargo.toml" | "setup.cfg" | "setup.py"
        )
    };
    let manifests = job
        .snapshot
        .files()
        .filter(is_manifest)
        .filter(|file| !is_aside_folder(file.folder()) && Part::of(file) != Part::Test);
    let mut entries = manifests
        .take(MAX_MANIFESTS)
        .flat_map(|manifest| read(job, manifest).unwrap_or_default())
        .collect_vec();
    let is_named = |entry: &Entry<'_>| {
        entry.command.as_ref().is_some_and(|command| {
            job.prompt.text.split([' ', '`', '?', '"']).contains(command.as_str())
        })
    };
    entries.sort_by_key(|entry| (!is_named(entry), entry.command.is_none()));
    entries
}

/// The commands alone, for an overview.
pub(super) fn commands<'s>(job: &Job<'_, 's>, draft: &mut Draft<'s>) {
    let mut entries = declared(job);
    entries.retain(|entry| entry.command.is_some());
    list(draft, &entries, 600);
}

fn list<'s>(draft: &mut Draft<'s>, entries: &[Entry<'s>], room: usize) {
    let mut line = |entry: &Entry<'s>| {
        let what =
            entry.command.as_ref().map_or("library".to_owned(), |command| format!("`{command}`"));
        let function =
            entry.function.as_ref().map(|name| format!(", function {name}")).unwrap_or_default();
        format!(
            "{what}: {}{function} (from {})",
            draft.name(entry.file),
            draft.path(entry.manifest.path())
        )
    };
    let lines = entries.iter().map(&mut line).collect_vec();
    if !lines.is_empty() {
        draft.lines("Entry points that the manifests declare", &lines, "", room);
    }
}

fn read<'s>(job: &Job<'_, 's>, manifest: &'s File) -> Option<Vec<Entry<'s>>> {
    let (text, finder) = (job.snapshot.text(manifest)?, Finder::new(job.snapshot));
    let entry = |command: Option<&str>, file: Option<&'s File>, function: Option<&str>| {
        Some(Entry {
            command: command.map(str::to_owned),
            file: file?,
            function: function.map(str::to_owned),
            manifest,
        })
    };
    // A manifest names what is built; the finder leads back to the source.
    let source = |path: &str| {
        let path = path.trim_start_matches("./");
        let inside = |path: String| {
            let mut files = finder.files(&Place { path, ..Place::default() }, usize::MAX);
            files.retain(|file| is_within(file, manifest.folder()));
            files.into_iter().min_by_key(|file| (Part::of(file), file.path().len()))
        };
        let whole = format!("{}/{path}", manifest.folder()).trim_start_matches('/').to_owned();
        // The folder that it is built into may have any name.
        inside(whole).or_else(|| inside(path.rsplit('/').next()?.to_owned()))
    };
    let script = |name: &str, target: &str| {
        let (module, function) = target.trim().split_once(':')?;
        let file = finder
            .module(module)
            .into_iter()
            .find(|file| file.language() == Some(Language::Python));
        entry(Some(name.trim()), file, function.split([' ', '.']).next())
    };
    let settings: Value = match manifest.name() {
        "package.json" => serde_json::from_str(text).ok()?,
        "pyproject.toml" | "Cargo.toml" => toml::from_str(text).ok()?,
        _ => {
            let lines = text.lines().skip_while(|line| !line.contains("console_scripts")).take(20);
            let pairs = lines
                .flat_map(|line| line.split(['"', '\'']))
                .filter_map(|piece| piece.split_once('='));
            return Some(pairs.filter_map(|(name, target)| script(name, target)).collect());
        }
    };
    let table = |pointer: &str| {
        let pairs = settings.pointer(pointer).and_then(Value::as_object).into_iter().flatten();
        pairs.filter_map(|(key, value)| Some((key.as_str(), value.as_str()?))).collect_vec()
    };
    let string = |pointer: &str| settings.pointer(pointer).and_then(Value::as_str);
    let mut entries = Vec::new();
    match manifest.name() {
        "package.json" => {
            let commands = table("/bin").into_iter().chain(string("/name").zip(string("/bin")));
            entries.extend(commands.map(|(name, path)| entry(Some(name), source(path), None)));
            let exported = || {
                let exports = settings.get("exports")?;
                targets(exports.get(".").unwrap_or(exports)).into_iter().find_map(source)
            };
            let started = string("/scripts/start").and_then(|script| {
                script.split(' ').filter(|word| word.contains('.')).find_map(source)
            });
            entries.extend([
                entry(Some("npm start"), started, None),
                entry(None, string("/main").and_then(source).or_else(exported), None),
            ]);
        }
        "pyproject.toml" => {
            let scripts = ["/project/scripts", "/project/gui-scripts", "/tool/poetry/scripts"]
                .into_iter()
                .flat_map(table);
            entries.extend(scripts.map(|(name, target)| script(name, target)));
        }
        _ => {
            let inside = |path: &str| {
                job.snapshot.file(format!("{}/{path}", manifest.folder()).trim_start_matches('/'))
            };
            let binaries = settings.get("bin").and_then(Value::as_array).into_iter().flatten();
            entries.extend(binaries.map(|binary| {
                entry(binary.get("name")?.as_str(), inside(binary.get("path")?.as_str()?), None)
            }));
            entries.extend([
                entry(string("/package/name"), inside("src/main.rs"), None),
                entry(None, inside("src/lib.rs"), None),
            ]);
        }
    }
    Some(
        entries
            .into_iter()
            .flatten()
            .unique_by(|entry| (entry.file, entry.function.clone()))
            .collect(),
    )
}

/// The paths in a package's `exports`, under whatever conditions.
fn targets(exports: &Value) -> Vec<&str> {
    match exports {
        Value::Object(conditions) => conditions.values().flat_map(targets).collect(),
        path => path.as_str().filter(|path| !path.ends_with(".d.ts")).into_iter().collect(),
    }
}
