use std::fs;
use std::path::PathBuf;

use sextant_fixture::Project;
use sextant_index::{Index, Options, Root};

use crate::{NOWHERE, cached, function, homes, watching, write_modules};

fn modules(count: usize) -> Project {
    let project = Project::new("");
    write_modules(&project, 0..count);
    project
}

/// Indexes as one command would, and gives the store's file and the number of files parsed.
fn run_command(index: Index) -> (PathBuf, usize) {
    index.query(|_| ()).unwrap();
    index.save();
    let status = index.status();
    (status.store.unwrap(), status.parsed)
}

#[test]
fn nothing_is_parsed_twice() {
    let project = Project::committed("=== a.py\ndef a(): ...\n=== b.py\ndef b(): ...\n");
    let parsed = || run_command(cached(&project)).1;
    assert_eq!([parsed(), parsed()], [2, 0]);

    project.git(&["switch", "--quiet", "--create", "topic"]);
    project.write("a.py", function("on_topic"));
    project.git(&["mv", "b.py", "renamed.py"]);
    project.commit("Topic");
    assert_eq!(parsed(), 1);
    project.git(&["switch", "--quiet", "main"]);
    assert_eq!(parsed(), 0);

    let worktree = project.beside("second");
    project.git(&[
        "-c",
        "core.autocrlf=true",
        "worktree",
        "add",
        "--quiet",
        worktree.to_str().unwrap(),
        "topic",
    ]);
    let options = Options { cache: Some(project.beside("cache")), ..Options::default() };
    let second = Index::new(Root::find(&worktree).unwrap(), options);
    assert_eq!(homes(&second, "on_topic"), ["a.py"]);
    assert_eq!(second.status().parsed, 0);
}

#[test]
fn damage_anywhere_is_mended_within_the_request() {
    let project = modules(50);
    let (store, _) = run_command(cached(&project));
    let whole = fs::read(&store).unwrap();
    let mut damages =
        vec![b"not a database ".repeat(500), whole[..whole.len() / 2].to_vec(), Vec::new()];
    // Cells fill a page from its end, so this hits data in every table, and no page header.
    for page_end in (16384..=whole.len()).step_by(16384) {
        let mut bytes = whole.clone();
        bytes[page_end - 40..page_end - 30].fill(0x55);
        damages.push(bytes);
    }
    for bytes in damages {
        fs::write(&store, bytes).unwrap();
        let index = cached(&project);
        for n in 0..50 {
            assert_eq!(homes(&index, &format!("step_{n}")), [format!("pkg/mod_{n}.py")]);
        }
        assert_eq!(index.take_warnings(), NOWHERE);
    }
}

#[test]
fn another_versions_store_is_not_read_and_old_ones_do_not_pile_up() {
    let project = modules(3);
    let (store, _) = run_command(cached(&project));
    for version in ["0-a", "0-b", "0-c"] {
        fs::rename(&store, store.with_file_name(version).with_extension("sqlite")).unwrap();
        assert_eq!(run_command(cached(&project)).1, 3);
    }
    let names = fs::read_dir(store.parent().unwrap()).unwrap().map(|entry| entry.unwrap().path());
    assert_eq!(names.filter(|path| path.extension().is_some_and(|end| end == "sqlite")).count(), 2);
}

#[test]
fn the_log_stays_small_under_a_busy_server() {
    let project = modules(1);
    let server = watching(&project);
    for n in 0..400 {
        project.write("app.py", function(&format!("edit_{n}")));
        assert_eq!(homes(&server, &format!("edit_{n}")), ["app.py"]);
    }
    // Which kind of log there is depends on the disk, so the store is weighed whole.
    let stored = sextant_index::stored_indexes(&project.beside("cache")).next().unwrap();
    assert!(stored.bytes() < 20 << 20);
}

#[test]
#[cfg_attr(windows, ignore = "Windows does not let an open store be deleted")]
fn a_server_outlives_its_cache() {
    let project = modules(50);
    let server = watching(&project);
    assert_eq!(homes(&server, "step_7"), ["pkg/mod_7.py"]);
    fs::remove_dir_all(project.beside("cache")).unwrap();
    project.write("app.py", function("later"));
    assert_eq!(homes(&server, "later"), ["app.py"]);
    assert_eq!(homes(&server, "step_8"), ["pkg/mod_8.py"]);
    assert!(server.status().store.unwrap().exists());
}

#[test]
fn without_a_cache_folder_it_answers_from_memory_and_warns_once() {
    let project = modules(2);
    fs::write(project.beside("cache"), "a file is in the way").unwrap();
    let index = cached(&project);
    assert_eq!(homes(&index, "step_0"), ["pkg/mod_0.py"]);
    assert_eq!(homes(&index, "step_1"), ["pkg/mod_1.py"]);
    let warnings = index.take_warnings();
    assert!(matches!(&warnings[..], [only] if only.contains("in memory")), "{warnings:?}");
}

#[test]
fn many_indexes_share_a_cold_cache() {
    let project = modules(200);
    std::thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| {
                let index = cached(&project);
                assert_eq!(homes(&index, "step_199"), ["pkg/mod_199.py"]);
                assert_eq!(index.take_warnings(), NOWHERE);
            });
        }
    });
}

#[test]
fn the_store_levels_off_and_an_idle_server_survives_the_trimming() {
    let project = modules(1);
    project.write("old.py", function("kept_by_nobody"));
    let server = watching(&project);
    assert_eq!(homes(&server, "kept_by_nobody"), ["old.py"]);
    project.remove("old.py");
    let mut sizes = Vec::new();
    for round in 0..24 {
        for n in 0..400 {
            project.write(&format!("churn/{n}.py"), function(&format!("churn_{round}_{n}")));
        }
        sizes.push(fs::metadata(run_command(cached(&project)).0).unwrap().len());
    }
    assert!(sizes[23] <= sizes[11] * 5 / 4, "{sizes:?}");
    project.write("old.py", function("kept_by_nobody"));
    assert_eq!(homes(&server, "kept_by_nobody"), ["old.py"]);
    assert_eq!(homes(&server, "churn_23_5"), ["churn/5.py"]);
    assert_eq!(homes(&server, "step_0"), ["pkg/mod_0.py"]);
}

#[test]
fn the_index_of_a_vanished_root_is_removed() {
    let (project, doomed) = (modules(1), modules(1));
    let options = Options { cache: Some(project.beside("cache")), ..Options::default() };
    let (store, _) = run_command(Index::new(Root::find(doomed.path()).unwrap(), options));
    drop(doomed);
    run_command(cached(&project));
    assert!(!store.parent().unwrap().exists());
}

#[cfg(unix)]
#[test]
fn only_its_owner_can_enter_the_cache() {
    use std::os::unix::fs::PermissionsExt;
    let project = modules(1);
    let (store, _) = run_command(cached(&project));
    assert_eq!(fs::metadata(store.parent().unwrap()).unwrap().permissions().mode() & 0o077, 0);
}
