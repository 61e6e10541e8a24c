//! The words under which the extractor records what a comment or a path says of a whole file.

/// The first line of a notebook that Databricks saved as source.
pub(super) const DATABRICKS_HEADER: &str = "Databricks notebook source";
/// Another notebook is run in this one's globals.
pub(super) const RUNS_NOTEBOOK: &str = "%run";
/// A linter or type checker is told to allow undefined names.
pub(super) const ALLOWS_UNDEFINED: &str = "F821";
/// Stands for a file's name in a path that is a pattern, or is computed.
pub(super) const ANY_FILE: &str = "*.py";

/// The variable that lists pytest's plugins.
pub(super) const PLUGINS: &str = "pytest_plugins";

/// Stands for a name whose values a test is given by `parametrize`, and not by a fixture.
pub(super) fn parametrized(name: &str) -> String {
    format!("parametrize {name}")
}

/// Whether a decorator of this name makes a fixture: `fixture`, `async_fixture`.
pub(super) fn is_fixture_decorator(name: &str) -> bool {
    name.ends_with("fixture")
}

/// Whether a code of Ruff or flake8, or the start of one, takes in the rule on undefined names.
pub(super) fn covers_undefined(code: &str) -> bool {
    code == "ALL" || (!code.is_empty() && ALLOWS_UNDEFINED.starts_with(code))
}
