//! The sources of the standard library, which a toolchain has as its `rust-src` component.

use std::env;
use std::path::PathBuf;

use sextant_index::Libraries;
use sextant_index::tree::{join, split};
use sextant_resolve::language::{Release, ancestors};
use toml::Table;

const CRATES: [&str; 4] = ["std", "core", "alloc", "proc_macro"];
/// Where they are in a toolchain.
const SOURCES: &str = "lib/rustlib/src/rust/library";

/// The folder of the toolchain that builds the project, found without running it.
struct Toolchain(Option<String>);

/// The folder of the standard crate `name`, for the file at `path`.
pub(super) fn package_named(libraries: &Libraries<'_>, path: &str, name: &str) -> Option<String> {
    CRATES.contains(&name).then_some(())?;
    if let Some(sibling) = package_around(path) {
        return Some(join(split(sibling).0, name));
    }
    let folder = split(path).0;
    let toolchain = libraries.remember(folder, || Toolchain(find(libraries, folder)));
    Some(join(&join(toolchain.0.as_ref()?, SOURCES), name))
}

/// The folder of the standard crate that holds `path`.
pub(super) fn package_around(path: &str) -> Option<&str> {
    ancestors(path).find(|it| split(it).0.ends_with(SOURCES))
}

/// The sources do not say which release they are.
pub(super) fn release(path: &str) -> Option<Release> {
    package_around(path).map(|_| Release { name: "Rust".into(), version: "toolchain".into() })
}

fn find(libraries: &Libraries<'_>, folder: &str) -> Option<String> {
    let program =
        |folder: &PathBuf, name| folder.join(name).with_extension(env::consts::EXE_EXTENSION);
    let paths = env::var_os("PATH")?;
    let bin = env::split_paths(&paths).find(|it| program(it, "rustc").is_file())?;
    if program(&bin, "rustup").is_file() {
        return chosen_by_rustup(libraries, folder);
    }
    let compiler = libraries.real_path(program(&bin, "rustc"))?;
    Some(split(split(&compiler).0).0.to_owned())
}

/// Rustup's order: its variable, the nearest override or toolchain file, and then its default.
fn chosen_by_rustup(libraries: &Libraries<'_>, folder: &str) -> Option<String> {
    let home = env::var_os("RUSTUP_HOME").map(PathBuf::from);
    let home = libraries.real_path(home.or_else(|| Some(env::home_dir()?.join(".rustup")))?)?;
    let settings: Table = libraries.read(&join(&home, "settings.toml"))?.parse().ok()?;
    let overrides = settings.get("overrides").and_then(|it| it.as_table());
    let overridden = |folder: &str| {
        let is_here = |path: &String| libraries.real_path(path).as_deref() == Some(folder);
        Some(overrides?.iter().find(|(path, _)| is_here(path))?.1.as_str()?.to_owned())
    };
    let pinned = |folder: &str| {
        let files = ["rust-toolchain", "rust-toolchain.toml"];
        let text = files.iter().find_map(|it| libraries.read(&join(folder, it)))?;
        // The older form is a name alone.
        let Ok(file) = text.parse::<Table>() else { return Some(text.trim().to_owned()) };
        Some(file.get("toolchain")?.get("channel")?.as_str()?.to_owned())
    };
    let name = env::var("RUSTUP_TOOLCHAIN")
        .ok()
        .or_else(|| ancestors(folder).find_map(|it| overridden(it).or_else(|| pinned(it))))
        .or_else(|| Some(settings.get("default_toolchain")?.as_str()?.to_owned()))?;
    // A name may lack its host. What follows `nightly-` may also be a date, which is another release.
    let is_meant = |installed: &str| match installed.strip_prefix(&name) {
        Some(host) => host.is_empty() || host.starts_with(&format!("-{}-", env::consts::ARCH)),
        None => false,
    };
    let installed = libraries.folder(&join(&home, "toolchains"))?;
    installed.folders().find(|it| is_meant(it.name())).map(|it| it.path().to_owned())
}
