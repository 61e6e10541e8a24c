//! Paths from the root, and where programs and manifests are.

use std::path::{Component, Path, PathBuf};
use std::{env, fs};

use serde_json::Value;
use sextant_index::tree::split;
use sextant_index::{MAX_FILE_BYTES, disk};
use sextant_syntax::decode;

use crate::platform;

/// Whether `path` is `folder` or lies in it.
pub(crate) fn is_within(path: &str, folder: &str) -> bool {
    folder.is_empty()
        || path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

pub(crate) fn extension(path: &str) -> &str {
    split(path).1.rsplit_once('.').map_or("", |(_, extension)| extension)
}

/// Where `relative` leads from `folder`; none if that is outside the root.
pub(crate) fn follow(folder: &str, relative: &str) -> Option<String> {
    let mut parts: Vec<_> = folder.split_terminator('/').collect();
    for part in relative.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            part => parts.push(part),
        }
    }
    (!Path::new(relative).has_root()).then(|| parts.join("/"))
}

/// `path` without `.` and `..`.
pub(crate) fn normal(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => _ = normal.pop(),
            Component::CurDir => {}
            part => normal.push(part),
        }
    }
    normal
}

/// The way to `path` from `top`, if it lies there.
pub(crate) fn below(top: &Path, path: &Path) -> Option<String> {
    path.strip_prefix(top).ok().map(disk::with_slashes)
}

pub(crate) fn on_path(name: &str) -> Option<PathBuf> {
    let folders = env::var_os("PATH")?;
    let mut folders = env::split_paths(&folders).filter(|it| it.is_absolute());
    folders.find_map(|folder| platform::program_in(&folder, name))
}

/// The program that a package in `folder` has installed under `name`.
pub(crate) fn in_node_modules(folder: &Path, name: &str) -> Option<PathBuf> {
    folder.ancestors().find_map(|it| platform::program_in(&it.join("node_modules/.bin"), name))
}

/// The text of a manifest.
pub(crate) fn text(path: &Path) -> Option<String> {
    fs::metadata(path).ok().filter(|it| it.is_file() && it.len() <= MAX_FILE_BYTES)?;
    Some(decode(&fs::read(path).ok()?)?.into_owned())
}

/// A JSON file, which may have comments; null if it cannot be read.
pub(crate) fn json(path: &Path) -> Value {
    let parse = |text: String| {
        let ast = jsonc_parser::parse_to_ast(&text, &Default::default(), &Default::default());
        Some(ast.ok()?.value?.into())
    };
    text(path).and_then(parse).unwrap_or_default()
}

/// A TOML file as JSON; null if it cannot be read.
pub(crate) fn toml(path: &Path) -> Value {
    text(path).and_then(|text| toml::from_str(&text).ok()).unwrap_or_default()
}

/// A string, or the strings of a list.
pub(crate) fn strings(value: &Value) -> impl Iterator<Item = &str> {
    value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice)
        .iter()
        .flat_map(Value::as_str)
}

/// The entries of an object.
pub(crate) fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}
