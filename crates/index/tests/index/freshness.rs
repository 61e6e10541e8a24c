use std::fs;
use std::time::{Duration, SystemTime};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sextant_fixture::Project;
use sextant_index::{Index, Options, Root};

use crate::{
    NOWHERE, cached, function, homes, index_with, let_stamps_settle, paths, watching, write_modules,
};

/// Runs a scenario with a watcher, and again with the scan that stands in for one.
fn both_ways(fixture: &str, scenario: impl Fn(&Project, &Index)) {
    for open in [watching, cached] {
        let project = Project::committed(fixture);
        let_stamps_settle();
        let index = open(&project);
        index.query(|_| ()).unwrap();
        scenario(&project, &index);
    }
}

#[test]
fn writes_moves_and_deletes_show_at_once() {
    both_ways("=== app.py\n", |project, index| {
        project.write("new/deep/extra.py", function("extra"));
        assert_eq!(homes(index, "extra"), ["new/deep/extra.py"]);
        fs::rename(project.path().join("new"), project.path().join("moved")).unwrap();
        assert_eq!(homes(index, "extra"), ["moved/deep/extra.py"]);
        project.write("moved/deep/extra.py", function("other"));
        assert_eq!(homes(index, "extra"), NOWHERE);
        project.remove("moved/deep/extra.py");
        assert_eq!(homes(index, "other"), NOWHERE);
    });
}

#[test]
#[cfg_attr(windows, ignore = "a stamp has no change time on Windows")]
fn an_edit_that_keeps_size_and_mtime_is_seen() {
    both_ways("=== app.py\n", |project, index| {
        let long_ago = SystemTime::now() - Duration::from_secs(3600);
        for name in ["alpha", "omega", "sigma"] {
            project.write("app.py", function(name));
            let file = fs::File::options().write(true).open(project.path().join("app.py"));
            file.unwrap().set_modified(long_ago).unwrap();
            let_stamps_settle();
            assert_eq!(homes(index, name), ["app.py"]);
        }
    });
}

#[test]
fn a_write_through_another_name_shows_at_once() {
    let project = Project::new("=== pkg/app.py\n=== pkg/tax.py\n");
    fs::hard_link(project.path().join("pkg/app.py"), project.beside("link.py")).unwrap();
    let_stamps_settle();
    let index = watching(&project);
    for name in ["first", "second", "third"] {
        fs::write(project.beside("link.py"), function(name)).unwrap();
        assert_eq!(homes(&index, name), ["pkg/app.py"]);
    }
    fs::hard_link(project.path().join("pkg/tax.py"), project.path().join("vat.py")).unwrap();
    project.write("vat.py", function("rate"));
    assert_eq!(homes(&index, "rate"), ["pkg/tax.py", "vat.py"]);
}

#[test]
fn a_write_that_raises_no_event_is_seen_once_the_file_is_quoted() {
    let project = Project::new("=== pkg/app.py\ndef old(): ...\n");
    let index = watching(&project);
    assert_eq!(homes(&index, "old"), ["pkg/app.py"]);
    fs::hard_link(project.path().join("pkg/app.py"), project.beside("link.py")).unwrap();
    fs::write(project.beside("link.py"), "def new(): ...\n").unwrap();
    let text =
        index.query(|snapshot| snapshot.text(snapshot.file("pkg/app.py")?).map(str::to_owned));
    assert_eq!(text.unwrap().as_deref(), Some("def new(): ...\n"));
    assert_eq!(homes(&index, "new"), ["pkg/app.py"]);
}

#[test]
fn a_file_that_is_written_during_every_attempt_is_read_once_and_held() {
    let project = Project::new("=== app.py\n");
    let mut writes = 0;
    let (name, text) = project.query(|snapshot| {
        writes += 1;
        project.write("app.py", function(&format!("version_{writes}")));
        let file = snapshot.file("app.py").unwrap();
        let facts = snapshot.facts(file);
        let name = facts.symbols.first().map(|symbol| facts[symbol.name].to_owned());
        (name, snapshot.text(file).map(str::to_owned))
    });
    assert_eq!(name, Some(format!("version_{}", writes - 1)));
    assert_eq!(text, name.as_deref().map(function));
}

#[test]
fn an_answer_that_every_attempt_spoils_is_an_error() {
    let project = Project::new("");
    write_modules(&project, 0..20);
    let mut attempts = 0;
    let answer = project.index.query(|snapshot| {
        attempts += 1;
        let path = format!("pkg/mod_{attempts}.py");
        project.write(&path, "changed = True\n");
        snapshot.text(snapshot.file(&path)?).map(str::to_owned)
    });
    assert!(matches!(answer, Err(sextant_index::Error::Restless(_))), "{answer:?}");
}

#[test]
fn ignore_files_take_effect_with_the_next_answer() {
    both_ways("=== gen/deep/a.py\n=== b.py\n=== .gitignore\n", |project, index| {
        project.write(".gitignore", "\u{feff}deep/\r\n");
        assert_eq!(paths(index), [".gitignore", "b.py"]);
        project.write("gen/.gitignore", "!deep/");
        assert_eq!(paths(index), [".gitignore", "b.py", "gen/.gitignore", "gen/deep/a.py"]);
        project.write("gen/deep/a.py", function("watched_again"));
        assert_eq!(homes(index, "watched_again"), ["gen/deep/a.py"]);
        project.write(".git/info/exclude", "/b.py\n.gitignore\n");
        assert_eq!(paths(index), ["gen/deep/a.py"]);
        project.remove("gen/.gitignore");
        assert_eq!(paths(index), NOWHERE);
    });
}

#[test]
fn lost_events_bring_a_scan() {
    let project = Project::new("=== a.txt\n=== b.txt\n=== quiet/app.py\n");
    let index = watching(&project);
    index.query(|_| ()).unwrap();
    let limit = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events").unwrap_or_default();
    // Two files in turn, as the kernel merges an event with the one before it.
    for n in 0..limit.trim().parse().unwrap_or(0).min(100_000) {
        project.write(["a.txt", "b.txt"][n % 2], "");
    }
    project.write("quiet/app.py", function("after_the_flood"));
    assert_eq!(homes(&index, "after_the_flood"), ["quiet/app.py"]);
}

#[test]
fn a_root_that_is_swapped_for_another_is_followed() {
    both_ways("=== pkg/app.py\ndef old(): ...\n", |project, index| {
        fs::rename(project.path(), project.beside("aside")).unwrap();
        assert!(index.query(|_| ()).is_err());
        project.write("pkg/app.py", function("new"));
        assert_eq!(homes(index, "new"), ["pkg/app.py"]);
        project.write("pkg/app.py", function("newer"));
        assert_eq!(homes(index, "newer"), ["pkg/app.py"]);
    });
}

#[test]
fn a_large_tree_is_answered_in_part_and_finished_in_the_background() {
    let project = Project::new("");
    write_modules(&project, 0..1200);
    let index =
        index_with(&project, Options { patience: Some(Duration::ZERO), ..Options::default() });
    let baseline = index.query(|snapshot| snapshot.is_partial().then(|| snapshot.tree().clone()));
    let baseline = baseline.unwrap().expect("a partial answer");
    std::thread::scope(|scope| {
        scope.spawn(|| while index.work_off_batch() {});
        project.write("pkg/mod_7.py", function("edited_meanwhile"));
        assert_eq!(homes(&index, "edited_meanwhile"), ["pkg/mod_7.py"]);
    });
    assert_eq!(index.status().pending, 0);
    assert_eq!(homes(&index, "step_1199"), ["pkg/mod_1199.py"]);
    assert_eq!(homes(&index, "step_7"), NOWHERE);
    let changes = index.listing().unwrap().changes_since(&baseline);
    assert_eq!(changes.iter().map(|change| change.path()).collect::<Vec<_>>(), ["pkg/mod_7.py"]);
}

#[test]
fn a_baseline_view_hides_the_present() {
    let project = Project::new("=== a.py\ndef new(): ...\n=== added.py\ndef added(): ...\n");
    project.query(|now| {
        let before = now.with_texts(vec![
            ("a.py".into(), Some(function("old"))),
            ("added.py".into(), None),
            ("gone/b.py".into(), Some(function("gone"))),
        ]);
        let names = ["old", "new", "added", "gone"];
        assert_eq!(names.map(|name| before.files_defining(name).len()), [1, 0, 0, 1]);
        assert_eq!(names.map(|name| now.files_defining(name).len()), [0, 1, 1, 0]);
        assert_eq!(before.text(before.file("gone/b.py").unwrap()).unwrap(), function("gone"));
        assert!(!before.exists_unindexed("added.py"));
    });
}

#[derive(Clone, Debug)]
enum Step {
    Write(String, usize),
    Ignore(String, &'static str),
    Move(String, String),
    Delete(String),
    Ask,
}

const NAMES: [&str; 3] = ["alpha", "beta", "gamma"];

/// So few names that steps collide: files become folders, and folders replace each other.
fn step() -> impl Strategy<Value = Step> {
    let path = || "(a|b|x\\.py)(/(a|b|x\\.py)){0,2}";
    let patterns = prop::sample::select(&["", "a/", "*.py", "!x.py", "/b", "*"][..]);
    prop_oneof![
        4 => ("((a|b)/){0,3}(x|y)\\.py", 0..NAMES.len()).prop_map(|(path, name)| Step::Write(path, name)),
        1 => ("((a|b)/){0,2}\\.gitignore", patterns).prop_map(|(path, pattern)| Step::Ignore(path, pattern)),
        3 => (path(), path()).prop_map(|(from, to)| Step::Move(from, to)),
        1 => path().prop_map(Step::Delete),
        3 => Just(Step::Ask),
    ]
}

fn everything(index: &Index) -> impl PartialEq + std::fmt::Debug + use<> {
    let files = index.query(|snapshot| {
        let files: Vec<_> =
            snapshot.files().map(|file| (file.path().to_owned(), file.hash())).collect();
        (files, snapshot.totals())
    });
    (files.unwrap(), NAMES.map(|name| homes(index, name)))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn an_updated_index_is_a_new_one(steps in prop::collection::vec(step(), 1..60)) {
        let project = Project::new("");
        let at = |path: &str| project.path().join(path);
        let write = |path: &str, text: &str| {
            fs::create_dir_all(at(path).parent().unwrap()).and_then(|()| fs::write(at(path), text))
        };
        let server = watching(&project);
        for step in steps.into_iter().chain([Step::Ask]) {
            // A step that the file system refuses is one that did not happen.
            let _ = match step {
                Step::Write(path, name) => write(&path, &function(NAMES[name])),
                Step::Ignore(path, pattern) => write(&path, pattern),
                Step::Move(from, to) => fs::rename(at(&from), at(&to)),
                Step::Delete(path) => fs::remove_file(at(&path)).or_else(|_| fs::remove_dir_all(at(&path))),
                Step::Ask => {
                    let root = Root::find(project.path()).unwrap();
                    let new = everything(&Index::new(root, Options { cache: None, ..Options::default() }));
                    let command = cached(&project);
                    prop_assert_eq!(&everything(&server), &new);
                    prop_assert_eq!(&everything(&command), &new);
                    command.save();
                    Ok(())
                }
            };
        }
    }
}
