use sextant_fixture::Project;

use sextant_verify::{Error, Report, verify_staged};

const SHOP: &str = "
=== tax.py
def rate():
    return 7
=== bill.py
from tax import rate
=== labels.py
x = 1
";
const BROKEN: &str = "def f(:\n";
const RENAMED: &str = "def vat():\n    return 7\n";
const NONE: [&str; 0] = [];

fn report(project: &Project) -> Report {
    verify_staged(&project.index, None, &[]).unwrap()
}

fn listed(report: &Report) -> Vec<String> {
    report.errors().map(|error| format!("{} {}", error.path, error.rule)).collect()
}

fn errors(project: &Project) -> Vec<String> {
    listed(&report(project))
}

fn stage(project: &Project, path: &str, text: &str) {
    project.write(path, text);
    project.git(&["add", "--force", path]);
}

#[test]
fn only_what_is_staged_counts() {
    for set_up in ["--object-format=sha1", "--object-format=sha256"] {
        let mut project = Project::new(SHOP);
        project.git(&["init", "--quiet", set_up]);
        project.commit("Start");
        project.work_in("");
        project.write("scratch.py", BROKEN);
        project.write("labels.py", BROKEN);
        assert_eq!(report(&project).text, "no changes to check");

        stage(&project, "tax.py", RENAMED);
        project.write("bill.py", "from tax import vat\n");
        assert_eq!(errors(&project), ["bill.py removed-name"]);
        assert!(report(&project).text.contains("| from tax import rate"));
        project.remove("bill.py");
        assert_eq!(errors(&project), ["bill.py removed-name"]);

        stage(&project, "bill.py", "from tax import vat\n");
        project.write("tax.py", BROKEN);
        assert_eq!(
            report(&project).text.lines().last(),
            Some("no problems found in 2 changed files")
        );
    }
}

#[test]
fn a_staged_fault_is_found_though_the_disk_is_mended() {
    let project = Project::committed(&format!("{SHOP}=== .gitignore\nbuilt/\n"));
    for path in ["labels.py", "gone.py", "built/forced.py"] {
        stage(&project, path, BROKEN);
        project.write(path, "x = 1\n");
    }
    project.remove("gone.py");
    assert_eq!(errors(&project), ["built/forced.py syntax", "gone.py syntax", "labels.py syntax"]);
}

#[test]
fn deletes_and_renames_count_once_staged() {
    let project = Project::committed(&format!("{SHOP}=== old.py\n{BROKEN}"));
    project.git(&["mv", "old.py", "moved.py"]);
    assert_eq!(errors(&project), NONE);
    project.git(&["rm", "--quiet", "--cached", "tax.py"]);
    assert_eq!(errors(&project), ["bill.py missing-module"]);
}

#[test]
fn what_a_staged_file_needs_must_be_staged_too() {
    let project = Project::committed(
        "=== go.mod\nmodule shop\n=== shop/__init__.py\n=== .gitignore\nbuilt.ts\n",
    );
    for (path, text) in [
        ("helpers.py", ""),
        ("shop/tax.py", ""),
        ("util/text.ts", ""),
        ("names.d.ts", "declare const VERSION: string;\n"),
        ("built.ts", ""),
        ("tax.go", "package shop\nfunc rate() {}\n"),
        ("scratch/requests/__init__.py", ""),
    ] {
        project.write(path, text);
    }
    stage(&project, "a.py", "import helpers\nimport requests\n");
    stage(&project, "b.py", "from shop import tax\n");
    stage(&project, "c.ts", "import './util/text';\nimport './built';\n");
    stage(&project, "d.go", "package shop\nfunc Total() { rate() }\n");
    stage(&project, "e.ts", "export const version = VERSION;\n");
    let expected = [
        "a.py missing-module",
        "b.py missing-name",
        "c.ts missing-module",
        "d.go undefined-name",
        "e.ts undefined-name",
    ];
    assert_eq!(errors(&project), expected);
    assert!(report(&project).text.contains("help: util/text.ts is not staged"));
    project.git(&["add", "--intent-to-add", "."]);
    assert_eq!(errors(&project), expected);
    project.git(&["add", "."]);
    assert_eq!(errors(&project), NONE);
}

#[test]
fn the_first_commit_is_all_new() {
    let mut project = Project::new(SHOP);
    project.git(&["init", "--quiet"]);
    project.work_in("");
    assert_eq!(report(&project).text, "no changes to check");
    stage(&project, "labels.py", BROKEN);
    assert_eq!(errors(&project), ["labels.py syntax"]);
}

#[test]
fn a_base_adds_the_commits_since() {
    let project = Project::committed(SHOP);
    project.write("tax.py", RENAMED);
    project.commit("Rename");
    project.write("bill.py", "");
    assert_eq!(errors(&project), NONE);
    let since = verify_staged(&project.index, Some("HEAD~"), &[]).unwrap();
    assert_eq!(listed(&since), ["bill.py removed-name"]);
}

#[test]
fn line_ends_and_modes_are_no_change() {
    let project = Project::committed(SHOP);
    stage(&project, "labels.py", "x = 1\r\n");
    project.git(&["update-index", "--chmod=+x", "bill.py"]);
    assert_eq!(report(&project).text, "no changes to check");
    project.git(&["config", "core.autocrlf", "true"]);
    stage(&project, "tax.py", &RENAMED.replace('\n', "\r\n"));
    assert_eq!(errors(&project), ["bill.py removed-name"]);
}

#[test]
fn a_merge_answers_only_for_what_neither_parent_had() {
    let project = Project::committed(SHOP);
    project.git(&["switch", "--quiet", "--create", "topic"]);
    project.write("theirs.py", BROKEN);
    project.write("quote.py", "from tax import rate\n");
    project.write("labels.py", "x = 2\n");
    project.commit("Quote");
    project.git(&["switch", "--quiet", "main"]);
    project.write("tax.py", RENAMED);
    project.write("bill.py", "");
    project.commit("Rename");
    project.git(&["merge", "--quiet", "--no-commit", "topic"]);
    assert_eq!(errors(&project), ["quote.py missing-name"]);

    project.write("labels.py", "x = 3\n");
    project.commit("Merge");
    project.git(&["read-tree", "-m", "topic~", "HEAD", "topic"]);
    assert!(matches!(verify_staged(&project.index, None, &[]), Err(Error::Unmerged(_))));
}

#[test]
fn a_commit_holds_what_a_sparse_checkout_leaves_out() {
    let project = Project::committed(
        "=== app/a.ts\nexport const a = 1;\n=== lib/b.ts\nimport { a } from '../app/a';\n",
    );
    project.git(&["sparse-checkout", "set", "--sparse-index", "app"]);
    stage(&project, "app/new.ts", "import '../lib/b';\n");
    let objects = project.git(&["count-objects"]);
    assert_eq!(report(&project).text.lines().last(), Some("no problems found in 1 changed file"));
    assert_eq!(project.git(&["count-objects"]), objects);
    stage(&project, "app/new.ts", "import '../lib/c';\n");
    stage(&project, "app/a.ts", "export const z = 1;\n");
    assert_eq!(errors(&project), ["app/new.ts missing-module", "lib/b.ts removed-name"]);
}

#[test]
fn a_submodule_counts_at_its_staged_commit() {
    let project = Project::committed("=== .gitmodules\n[submodule \"lib\"]\npath = lib\n");
    let commit_lib = || {
        project.git(&["-C", "lib", "add", "."]);
        project.git(&["-C", "lib", "commit", "--quiet", "-m", "Work"]);
    };
    project.write("lib/a.ts", "export const a = 1;\n");
    project.git(&["-C", "lib", "init", "--quiet"]);
    commit_lib();
    project.commit("Record it");
    project.write("lib/a.ts", "export const z = 1;\n");
    project.write("lib/theirs.py", BROKEN);
    commit_lib();
    stage(&project, "app.ts", "import { a } from './lib/a';\n");
    assert_eq!(errors(&project), NONE);
    project.git(&["commit", "--quiet", "-m", "Use it"]);
    project.git(&["add", "lib"]);
    assert_eq!(errors(&project), ["app.ts removed-name"]);

    std::fs::remove_dir_all(project.path().join("lib")).unwrap();
    stage(&project, "more.ts", "import './lib/anything';\n");
    assert!(report(&project).text.starts_with("skipped lib: the submodule's commits"));
}

#[test]
fn a_worktree_has_a_staging_area_of_its_own() {
    let mut project = Project::committed(SHOP);
    project.git(&["worktree", "add", "--quiet", "--detach", "second"]);
    stage(&project, "labels.py", BROKEN);
    project.write("second/tax.py", RENAMED);
    project.git(&["-C", "second", "add", "."]);
    project.work_in("second");
    assert_eq!(errors(&project), ["bill.py removed-name"]);
}

#[test]
fn a_staged_lfs_file_is_its_contents() {
    let project = Project::committed("=== bill.py\nfrom tax import rate\n");
    project.git(&["lfs", "install", "--local"]);
    project.git(&["lfs", "track", "tax.py"]);
    stage(&project, "tax.py", "def rate(): ...\n");
    assert_eq!(report(&project).text.lines().last(), Some("no problems found in 1 changed file"));
    project.commit("Add it to LFS");
    stage(&project, "tax.py", RENAMED);
    project.write("tax.py", BROKEN);
    assert_eq!(errors(&project), ["bill.py removed-name"]);
}

#[test]
fn a_commit_holds_tracked_files_that_are_ignored() {
    let project = Project::committed(SHOP);
    project.write(".gitignore", "bill.py\n");
    stage(&project, "tax.py", RENAMED);
    assert_eq!(errors(&project), ["bill.py removed-name"]);
}
