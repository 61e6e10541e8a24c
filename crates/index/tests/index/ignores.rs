//! The tree holds the files that git would list, and no others.

#[cfg(target_os = "linux")]
use proptest::prelude::*;
#[cfg(target_os = "linux")]
use proptest::sample::select;
#[cfg(target_os = "linux")]
use proptest::test_runner::RngSeed;
use sextant_fixture::Project;

use crate::{cached, let_stamps_settle, paths, watching};

/// What git shows of the repository at `folder`, with paths from the root.
fn shown_by_git(project: &Project, folder: &str) -> Vec<String> {
    let top = format!("./{folder}");
    let listing = project.git(&["-C", &top, "ls-files", "-z", "--others", "--exclude-standard"]);
    let files = listing.split_terminator('\0').filter(|path| !path.ends_with('/'));
    files.map(|path| format!("{folder}{path}")).collect()
}

fn sorted(mut paths: Vec<String>) -> Vec<String> {
    paths.sort();
    paths
}

fn repository(fixture: &str) -> Project {
    let mut project = Project::new(fixture);
    project.git(&["init", "--quiet", "--initial-branch=main"]);
    project.work_in("");
    project
}

#[cfg(target_os = "linux")]
const NAMES: [&str; 14] =
    ["a", "b.x", "B.y", "1", "a b", "a ", "{a,b}", "{{a}}", "[a", "[a]", "!a", "#a", "é", "$a"];
#[cfg(target_os = "linux")]
const PIECES: [&str; 34] = [
    "a",
    "A",
    "b",
    ".x",
    ".Y",
    "*",
    "*",
    "*",
    "?",
    "??",
    "{a,b}",
    "{{a}}",
    ".{x,y}",
    "[ab]",
    "[!a]",
    "[^b]",
    "[a-c]",
    "[",
    "]",
    "[]a]",
    "[[:digit:]]",
    "[[:upper:]]",
    "[[:nope:]]",
    "\\[",
    "\\!",
    "\\#",
    "\\ ",
    "\\",
    " ",
    "#",
    "é",
    "$",
    "d",
    "D",
];

#[cfg(target_os = "linux")]
fn ignore_file() -> impl Strategy<Value = String> {
    // Git versions differ on a `**` that is only part of a name. And where git ignores case, an
    // escaped capital fits nothing, not even itself: a slip that is not worth copying.
    let name = prop::collection::vec(select(&PIECES[..]), 1..3).prop_map(|pieces| {
        pieces.concat().replace("**", "*").replace("\\A", "a").replace("\\D", "d")
    });
    let parts = prop_oneof![6 => name, 1 => select(&["**", "d", "e"][..]).prop_map(str::to_owned)];
    let line = (
        select(&["", "", "", "!", "/", "!/"][..]),
        prop_oneof![3 => prop::collection::vec(parts.clone(), 1), 1 => prop::collection::vec(parts, 2..4)],
        select(&["", "", "", "/", "  "][..]),
        select(&["\n", "\r\n"][..]),
    );
    let line =
        line.prop_map(|(lead, parts, tail, end)| [lead, &parts.join("/"), tail, end].concat());
    (select(&["", "\u{feff}"][..]), prop::collection::vec(line, 0..5), any::<bool>()).prop_map(
        |(mark, lines, is_ended)| {
            let text = [mark, &lines.concat()].concat();
            if is_ended { text } else { text.trim_end_matches('\n').to_owned() }
        },
    )
}

#[cfg(target_os = "linux")]
#[test]
fn any_patterns_leave_out_what_git_does() {
    let project = repository("");
    for folder in ["", "d/", "d/e/", "D/"] {
        NAMES.iter().for_each(|name| project.write(&format!("{folder}{name}"), ""));
    }
    project.git(&["config", "core.excludesFile", "../excludes"]);
    let (server, files) =
        (watching(&project), ["../excludes", ".git/info/exclude", ".gitignore", "d/.gitignore"]);
    let config = ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    let texts = prop::collection::vec(ignore_file(), files.len());
    proptest!(config, |(texts in texts, ignores_case: bool)| {
        files.iter().zip(&texts).for_each(|(path, text)| project.write(path, text));
        project.git(&["config", "core.ignoreCase", &ignores_case.to_string()]);
        prop_assert_eq!(paths(&server), sorted(shown_by_git(&project, "")));
    });
}

#[test]
fn included_settings_count_as_they_do_for_git() {
    let project = repository("=== app.py\n=== mine.py\n");
    project.write(".git/mine", "mine.py\n");
    project.write(".git/first", "[include]\npath = second\n");
    project.write(".git/second", "[core]\nexcludesFile = .git/mine\n");
    project.git(&["remote", "add", "origin", "https://example.com/team/shop.git"]);
    let server = watching(&project);
    for (key, applies) in [
        ("include", true),
        ("includeIf.gitdir:project/", true),
        ("includeIf.gitdir:PROJECT/", false),
        ("includeIf.gitdir/i:PROJECT/.git", true),
        ("includeIf.gitdir:/project/", false),
        ("includeIf.onbranch:ma*", true),
        ("includeIf.onbranch:main/", false),
        ("includeIf.hasconfig:remote.*.url:https://example.com/team/**", true),
        ("includeIf.hasconfig:remote.*.url:https://example.com/*", false),
    ] {
        let key = format!("{key}.path");
        project.git(&["config", &key, "first"]);
        assert_eq!(paths(&server), shown_by_git(&project, ""), "{key}");
        assert_eq!(paths(&server) == ["app.py"], applies, "{key}");
        project.git(&["config", "--unset", &key]);
    }
}

#[test]
fn a_nested_repository_has_its_own_settings_and_a_server_follows_them() {
    let project = repository("=== .gitignore\n*.y\n=== deep/lib/a.x\n=== deep/lib/B.y\n=== b.x\n");
    project.git(&["-C", "deep/lib", "init", "--quiet"]);
    let_stamps_settle();
    let (server, command) = (watching(&project), cached(&project));
    let check = |count: usize| {
        let shown = [shown_by_git(&project, ""), shown_by_git(&project, "deep/lib/")].concat();
        assert_eq!(shown.len(), count);
        assert_eq!(paths(&server), sorted(shown.clone()));
        assert_eq!(paths(&command), sorted(shown));
    };
    check(4);
    project.write("deep/lib/.git/info/exclude", "*.x\nb.y\n");
    project.git(&["-C", "deep/lib", "config", "core.ignoreCase", "false"]);
    check(3);
    project.git(&["-C", "deep/lib", "config", "core.ignoreCase", "true"]);
    check(2);
}

#[test]
fn a_worktree_may_have_settings_of_its_own() {
    let mut project = Project::committed("");
    project.git(&["worktree", "add", "--quiet", "--detach", "second"]);
    project.git(&["config", "extensions.worktreeConfig", "true"]);
    project.git(&["-C", "second", "config", "--worktree", "core.excludesFile", "../.git/own"]);
    project.write(".git/own", "own.py\n");
    project.write(".git/info/exclude", "shared.py\n");
    for name in ["own.py", "shared.py", "app.py"] {
        project.write(&format!("second/{name}"), "");
    }
    project.work_in("second");
    assert_eq!(paths(&project.index), ["app.py"]);
}

#[test]
fn in_a_repository_an_allow_list_always_counts() {
    let project = repository("=== app.py\n=== keys/.gitignore\n# All\n/*\n!/keep\n=== keys/a.py\n");
    assert_eq!(paths(&project.index), ["app.py"]);
}
