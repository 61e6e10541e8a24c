//! Hostile repositories, dying processes and full disks.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use serde_json::json;
use sextant_fixture::Project;

use crate::{SEXTANT, SHOP, Server, ask, command, outcome, places, run, sextant};

const EVERY_READER: [&[&str]; 7] = [
    &["index"],
    &["def", "vat_rate"],
    &["refs", "vat_rate"],
    &["compile", "what changed recently in shop/tax.py?"],
    &["verify"],
    &["exec", "git status; git diff; git log; git show; git blame --path shop/tax.py"],
    &["doctor"],
];

fn many_modules() -> Project {
    let project = Project::new("");
    for n in 0..300 {
        let functions: String =
            (0..20).map(|i| format!("def step_{n}_{i}():\n    return 1\n")).collect();
        project.write(&format!("pkg/mod_{n}.py"), functions);
    }
    project
}

/// When each entry at or beneath `path` last changed.
fn change_times(path: &Path) -> BTreeMap<PathBuf, (i64, i64)> {
    let metadata = path.symlink_metadata().unwrap();
    let children = fs::read_dir(path)
        .into_iter()
        .flatten()
        .flat_map(|entry| change_times(&entry.unwrap().path()));
    children.chain([(path.to_owned(), (metadata.ctime(), metadata.ctime_nsec()))]).collect()
}

#[test]
fn nothing_of_the_repository_runs_and_nothing_in_it_is_written() {
    let project = Project::committed(&format!("{SHOP}=== .gitattributes\n* diff=odd filter=odd\n"));
    let (script, evidence) = (project.beside("script"), project.beside("script.ran"));
    fs::write(&script, "#!/bin/sh\n: > \"$0.ran\"\n").unwrap();
    fs::set_permissions(&script, fs::Permissions::from_mode(0o755)).unwrap();
    for setting in
        ["core.fsmonitor", "core.pager", "diff.external", "diff.odd.textconv", "filter.odd.clean"]
    {
        project.git(&["config", setting, script.to_str().unwrap()]);
    }
    project.write("shop/tax.py", "def vat_rate(zone):\n    return 21\n");
    let before = change_times(project.path());
    for args in EVERY_READER {
        assert_eq!(run(&project, args).0, 0, "{args:?}");
        assert!(!evidence.exists(), "{args:?} ran a program of the repository's");
    }
    assert_eq!(change_times(project.path()), before);
}

#[test]
fn a_syntax_error_is_found_whatever_state_git_is_in() {
    let states: [&[&str]; 5] = [
        &["switch", "--quiet", "--detach"],
        &["sparse-checkout", "set", "shop"],
        &["update-index", "--index-version", "4"],
        &["update-index", "--assume-unchanged", "shop/tax.py"],
        &["switch", "--quiet", "--orphan", "unborn"],
    ];
    for state in states {
        let project = Project::committed(&format!("{SHOP}=== docs/conf.py\nx = 1\n"));
        project.git(state);
        project.write(".git/index.lock", "");
        project.write("shop/tax.py", "def vat_rate(zone:\n    return 20\n");
        let findings = &ask(&project, &["verify"])["findings"];
        assert!(
            findings[0]["path"] == "shop/tax.py" && findings[0]["severity"] == "error",
            "{state:?}: {findings}"
        );
    }
}

#[test]
fn escapes_in_names_and_contents_never_reach_a_terminal() {
    let project = Project::committed("");
    project.write(
        "evil\x1b[2J.py",
        "def vat_rate(): return '\x1b]0;title\x07'\nvat_rate('\x1b[31m', missing)\n",
    );
    for args in [
        &["def", "vat_rate"][..],
        &["refs", "vat_rate"],
        &["compile", "show vat_rate"],
        &["verify"],
    ] {
        let text = run(&project, args).1;
        assert!(text.contains("evil") && !text.contains(['\x1b', '\x07']), "{args:?}: {text:?}");
    }
    assert!(!run(&project, &["-C", "no\x1b[2Jwhere", "index"]).2.contains('\x1b'));
}

#[test]
fn a_killed_index_is_completed_by_the_next_run() {
    let project = many_modules();
    for delay in [2, 8, 16, 32, 64] {
        let _ = fs::remove_dir_all(project.beside("cache"));
        let mut child = sextant(&project, &["index"]).spawn().unwrap();
        std::thread::sleep(Duration::from_millis(delay));
        child.kill().unwrap();
        child.wait().unwrap();
        assert_eq!(ask(&project, &["index"])["symbols"], 6000);
    }
}

#[test]
fn a_full_disk_costs_a_warning_and_nothing_later() {
    let project = many_modules();
    // An emulator writes a file of its own to start a program, so it cannot at the lowest limit.
    let starts = |blocks: &u32| {
        let script = format!("ulimit -f {blocks}; exec \"$0\" --version");
        command(&project, "sh", &["-c", &script, SEXTANT]).output().unwrap().status.success()
    };
    for blocks in [0].into_iter().filter(starts).chain([64, 400]) {
        let _ = fs::remove_dir_all(project.beside("cache"));
        let script = format!("ulimit -f {blocks}; exec \"$0\" def step_299_19");
        let (status, stdout, stderr) =
            outcome(command(&project, "sh", &["-c", &script, SEXTANT]).output().unwrap());
        assert!(status == 0 && stdout.starts_with("pkg/mod_299.py:39:"), "{stdout}{stderr}");
        assert!(stderr.contains("indexing in memory"), "{blocks}: {stderr}");
        assert_eq!(ask(&project, &["index"])["symbols"], 6000);
    }
}

#[test]
fn an_edit_that_cannot_be_written_leaves_the_old_file_and_no_other() {
    let text = format!("old\n{}", "filler\n".repeat(20_000));
    let project = Project::new(&format!("=== notes.txt\n{text}"));
    let script = "ulimit -f 16; exec \"$0\" exec 'edit notes.txt old new'";
    assert_eq!(outcome(command(&project, "sh", &["-c", script, SEXTANT]).output().unwrap()).0, 1);
    assert_eq!(fs::read_to_string(project.path().join("notes.txt")).unwrap(), text);
    assert_eq!(fs::read_dir(project.path()).unwrap().count(), 1);
}

#[test]
fn a_read_only_tree_works_and_an_unreadable_file_costs_only_itself() {
    let project = Project::new(&format!("{SHOP}=== locked.py\n=== vault/key.py\n"));
    // Root reads everything, so another user runs a copy of the binary that it can reach.
    let program = project.beside("sextant");
    assert!(command(&project, "cp", &[SEXTANT, "../sextant"]).status().unwrap().success());
    let set_mode = |path, mode| {
        fs::set_permissions(project.path().join(path), fs::Permissions::from_mode(mode)).unwrap()
    };
    for (path, mode) in [("..", 0o777), ("locked.py", 0), ("vault", 0), (".", 0o555)] {
        set_mode(path, mode);
    }
    let mut index = command(&project, program.to_str().unwrap(), &["index"]);
    if project.path().metadata().unwrap().uid() == 0 {
        index.uid(65534);
    }
    let (status, report, stderr) = outcome(index.output().unwrap());
    [".", "vault"].into_iter().for_each(|path| set_mode(path, 0o755));
    let skipped = "skipped locked.py: cannot be read\nskipped vault: cannot be read\n";
    assert!(
        status == 0 && report.starts_with(&format!("{skipped}3 files, 2 symbols")),
        "{report}{stderr}"
    );
}

#[test]
fn a_syntax_error_is_found_in_a_shallow_clone_and_during_a_merge() {
    let project = Project::committed(SHOP);
    project.git(&["switch", "--quiet", "--create", "topic"]);
    project.write("shop/new.py", "x = 1\n");
    project.commit("Topic");
    project.git(&["switch", "--quiet", "main"]);
    let source = format!("file://{}", project.path().display());
    project.git(&["clone", "--quiet", "--depth=1", &source, "../shallow"]);
    project.git(&["merge", "--quiet", "--no-ff", "--no-commit", "topic"]);
    for root in [".", "../shallow"] {
        project.write(&format!("{root}/shop/tax.py"), "def vat_rate(zone:\n    return 20\n");
        assert_eq!(
            ask(&project, &["-C", root, "verify"])["findings"][0]["rule"],
            "syntax",
            "{root}"
        );
    }
}

#[test]
fn processes_share_a_root_from_a_cold_start() {
    let project = many_modules();
    let mut server = Server::mcp(&project);
    let children: Vec<_> =
        (0..5).map(|_| sextant(&project, &["def", "step_7_0"]).spawn().unwrap()).collect();
    let result = &server.tool("def", json!({ "target": "step_7_0" }))["result"];
    assert_eq!(places(&result["structuredContent"]["definitions"]), ["pkg/mod_7.py:1"]);
    for child in children {
        let (status, stdout, stderr) = outcome(child.wait_with_output().unwrap());
        assert!(
            status == 0 && stdout.starts_with("pkg/mod_7.py:1:") && stderr.is_empty(),
            "{stderr}"
        );
    }
}

#[test]
fn a_server_follows_its_parent_though_the_pipe_stays_open() {
    let project = Project::new(SHOP);
    let script = "exec 3<&0; \"$0\" serve <&3 & wait";
    let mut parent = Server::start(command(&project, "sh", &["-c", script, SEXTANT]));
    parent.request("status", json!({}));
    let (_held_open, mut stderr) = (parent.child.stdin.take(), parent.child.stderr.take().unwrap());
    parent.child.kill().unwrap();
    let (closed, on_close) = mpsc::channel();
    std::thread::spawn(move || closed.send(stderr.read_to_end(&mut Vec::new())));
    on_close.recv_timeout(Duration::from_secs(30)).expect("the server is still running").unwrap();
}

#[test]
fn a_reader_that_quits_early_is_no_error() {
    let project = many_modules();
    let mut child = sextant(&project, &["index"]).spawn().unwrap();
    drop(child.stdout.take());
    assert_eq!(outcome(child.wait_with_output().unwrap()), (0, String::new(), String::new()));
}
