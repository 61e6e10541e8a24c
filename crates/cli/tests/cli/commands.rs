use std::io::Write;

use serde_json::json;
use sextant_fixture::Project;

use crate::{SHOP, ask, outcome, places, run, sextant};

#[test]
fn index_counts_what_it_holds_and_what_it_parsed() {
    let project = Project::committed(SHOP);
    assert_eq!(
        ask(&project, &["index"]),
        json!({ "files": 3, "parsed": 3, "symbols": 2, "skipped": [] })
    );
    assert_eq!(run(&project, &["index"]).1, "3 files, 2 symbols (0 files parsed)\n");
}

#[test]
fn json_paths_start_at_the_root_and_text_paths_at_the_working_folder() {
    let project = Project::committed(SHOP);
    assert_eq!(
        places(&ask(&project, &["def", "vat_rate", "-C", "shop"])["definitions"]),
        ["shop/tax.py:1"]
    );
    assert_eq!(
        run(&project, &["-C", "shop", "refs", "vat_rate"]).1,
        "bill.py:1: from shop.tax import vat_rate\nbill.py:5: return price + vat_rate('eu')  [in total]\n"
    );
    let references = &ask(&project, &["refs", "shop/tax.py:1"])["references"];
    assert_eq!(
        references[1],
        json!({ "path": "shop/bill.py", "line": 5, "kind": "call", "confidence": "exact",
            "enclosing": "total" })
    );
}

#[test]
fn an_unknown_name_is_an_empty_answer() {
    let project = Project::new(SHOP);
    assert_eq!(ask(&project, &["refs", "nowhere"])["references"], json!([]));
    assert_eq!(
        run(&project, &["def", "nowhere"]),
        (0, "No definition of `nowhere` was found.\n".into(), "".into())
    );
}

#[test]
fn verify_exits_1_on_an_error_and_2_when_it_cannot_run() {
    let project = Project::committed(SHOP);
    assert_eq!(run(&project, &["verify"]).0, 0);
    project.write("shop/tax.py", "def rate(zone):\n    return 20\n");
    let (status, report, _) = run(&project, &["verify"]);
    assert!(
        status == 1 && report.contains("shop/bill.py:1") && !report.contains('\x1b'),
        "{report}"
    );
    for base in ["--base=mian", "--base=--output=x"] {
        let (status, stdout, stderr) = run(&project, &["verify", base]);
        assert!(status == 2 && stdout.is_empty() && stderr.starts_with("error: "), "{stderr}");
    }
}

#[test]
fn any_bytes_are_a_prompt() {
    let project = Project::new(SHOP);
    let mut child = sextant(&project, &["compile", "-"]).spawn().unwrap();
    let prompt =
        [&b"who calls vat_rate? \0 \xff \"NEAR( * ' --\n"[..], &b"log line\n".repeat(100_000)]
            .concat();
    child.stdin.take().unwrap().write_all(&prompt).unwrap();
    let (status, text, _) = outcome(child.wait_with_output().unwrap());
    assert!(status == 0 && text.contains("shop/bill.py") && text.chars().count() <= 6001, "{text}");
    assert_eq!(run(&project, &["compile", "- thanks!"]), (0, String::new(), String::new()));
}

#[test]
fn the_home_folder_is_indexed_only_when_named() {
    let project = Project::new(SHOP);
    let home = crate::HOME_VARIABLES.map(|name| (name, project.path()));
    let at_home = |args| outcome(sextant(&project, args).envs(home).output().unwrap());
    let (status, _, stderr) = at_home(&["def", "total"]);
    assert!(status == 2 && stderr.contains("hint: start in a project's folder"), "{stderr}");
    assert!(!project.beside("cache").exists());
    assert_eq!(at_home(&["-C", ".", "def", "total"]).0, 0);
}

#[test]
fn doctor_gives_a_remedy_for_each_fault() {
    let project = Project::new(SHOP);
    std::fs::write(project.beside("cache"), "a file is in the way").unwrap();
    let (_, report, stderr) = run(&project, &["doctor"]);
    assert!(
        report.contains("✓ index") && report.contains("✗ cache") && report.contains("✗ git"),
        "{report}"
    );
    assert_eq!(report.matches('✗').count(), report.matches("remedy: ").count());
    assert!(stderr.starts_with("warning: cannot use the cache"), "{stderr}");
}

#[test]
fn clearing_the_cache_deletes_indexes_and_nothing_else() {
    let project = Project::committed(SHOP);
    ask(&project, &["exec", "def total && git status"]);
    assert!(project.beside("cache/git-indexes").exists());
    let stranger = project.beside("cache/indexes/notes/keep.txt");
    std::fs::create_dir(stranger.parent().unwrap()).unwrap();
    std::fs::write(&stranger, "").unwrap();
    assert_eq!(
        ask(&project, &["cache", "--clear"])["indexes"][0]["origin"],
        project.path().join(".git").to_str().unwrap()
    );
    assert_eq!(ask(&project, &["cache"])["indexes"], json!([]));
    assert!(stranger.exists() && !project.beside("cache/git-indexes").exists());
}

#[cfg(unix)]
#[test]
fn a_relative_entry_on_the_path_supplies_no_program() {
    let project = Project::new(SHOP);
    std::os::unix::fs::symlink(crate::SEXTANT, project.path().join("shop/roam")).unwrap();
    let is_found = |path: std::path::PathBuf| {
        let output = sextant(&project, &["doctor"]).env("PATH", path).output().unwrap();
        outcome(output).1.contains("shop/roam")
    };
    assert!(is_found(project.path().join("shop")));
    assert!(!is_found("shop".into()));
}

#[test]
fn completions_name_the_commands() {
    assert!(run(&Project::new(""), &["completions", "bash"]).1.contains("compile"));
}
