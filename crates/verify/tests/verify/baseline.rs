use std::fs;

use sextant_fixture::Project;
use sextant_verify::{Error, Report, verify};

const SHOP: &str = "
=== tax.py
def rate():
    return 7


def zone():
    return 1
=== bill.py
from tax import rate
=== labels.py
x = 1
";
const BROKEN: &str = "def f(:\n";

fn errors(report: &Report) -> Vec<String> {
    report.errors().map(|error| format!("{} {}", error.path, error.rule)).collect()
}

fn since_head(project: &Project) -> Vec<String> {
    errors(&verify(&project.index, None, &[]).unwrap())
}

#[test]
fn a_revision_is_compared_with_the_disk() {
    let project = Project::committed(SHOP);
    assert_eq!(verify(&project.index, None, &[]).unwrap().changed_files, 0);
    project.write("tax.py", "def vat(): ...\n");
    // Windows allows no double quote in a name.
    let new = if cfg!(windows) { "-new 'file'.py" } else { "-new \"file\".py" };
    project.write(new, BROKEN);
    let expected = [format!("{new} syntax"), "bill.py removed-name".into()];
    assert_eq!(since_head(&project), expected);
    project.commit("Break");
    assert!(since_head(&project).is_empty());
    assert_eq!(errors(&verify(&project.index, Some("HEAD~"), &[]).unwrap()), expected);
    assert_eq!(
        errors(&verify(&project.index, Some("HEAD~"), &["syntax".into()]).unwrap()),
        expected[1..]
    );
}

#[test]
fn each_check_sees_old_changes_and_new() {
    let project = Project::committed(SHOP);
    project.write("draft.py", BROKEN);
    assert_eq!(since_head(&project), ["draft.py syntax"]);
    for (path, text, expected) in [
        ("labels.py", BROKEN, &["draft.py syntax", "labels.py syntax"][..]),
        ("draft.py", "", &["labels.py syntax"]),
        ("tax.py", "", &["bill.py removed-name", "labels.py syntax"]),
        ("labels.py", "x = 1\n", &["bill.py removed-name"]),
        ("labels.py", BROKEN, &["bill.py removed-name", "labels.py syntax"]),
    ] {
        project.write(path, text);
        assert_eq!(since_head(&project), expected, "after writing {path}");
    }
}

#[test]
fn bad_requests_are_refused_with_a_remedy() {
    let project = Project::committed(SHOP);
    let refusal = |base, rules: &[String]| verify(&project.index, base, rules).unwrap_err();
    assert!(refusal(Some("mian"), &[]).hint().unwrap().contains("did you mean `main`?"));
    for base in ["--output=x", "", "HEAD:tax.py", "a..b"] {
        assert!(matches!(refusal(Some(base), &[]), Error::NoSuchRevision { .. }), "{base}");
    }
    assert!(matches!(refusal(None, &["sintax".into()]), Error::NoSuchRule(_)));
    assert!(matches!(verify(&Project::new(SHOP).index, None, &[]), Err(Error::NoRepository(_))));
}

#[test]
fn with_no_commit_every_file_is_new() {
    let mut project = Project::new(SHOP);
    project.git(&["init", "--quiet"]);
    project.work_in("");
    project.write("labels.py", BROKEN);
    assert_eq!(since_head(&project), ["labels.py syntax"]);
}

#[test]
fn files_that_git_calls_clean_or_ignores_are_checked() {
    let project = Project::committed(SHOP);
    project.git(&["update-index", "--assume-unchanged", "labels.py"]);
    project.write(".gitignore", "bill.py\n");
    assert_eq!(verify(&project.index, None, &[]).unwrap().changed_files, 1);
    project.write("labels.py", BROKEN);
    project.write("bill.py", BROKEN);
    assert_eq!(since_head(&project), ["bill.py syntax", "labels.py syntax"]);
}

#[test]
fn tracked_files_that_are_ignored_count_as_any_other() {
    let project = Project::committed(SHOP);
    project.write(".gitignore", "bill.py\nlabels.py\nforced.py\n");
    project.write("tax.py", "def vat(): ...\n");
    project.write("new.py", "from labels import y\n");
    project.write("forced.py", BROKEN);
    assert_eq!(since_head(&project), ["bill.py removed-name", "new.py missing-name"]);
    project.git(&["add", "--force", "forced.py"]);
    assert!(since_head(&project).contains(&"forced.py syntax".to_owned()));
}

#[test]
fn line_ends_alone_are_no_change() {
    let project = Project::committed("=== unix.py\nx = 1\n=== dos.py\nx = 1\r\n");
    project.write("unix.py", "x = 1\r\n");
    assert_eq!(verify(&project.index, None, &[]).unwrap().changed_files, 0);
}

#[test]
fn what_a_sparse_checkout_leaves_out_is_not_deleted() {
    let project = Project::committed("=== app/main.ts\nimport '../lib/a';\n=== lib/a.ts\n");
    project.git(&["sparse-checkout", "set", "app"]);
    project.write("app/new.ts", "import '../lib/a';\n");
    project.write("app/new.py", BROKEN);
    assert_eq!(since_head(&project), ["app/new.py syntax"]);
}

#[test]
fn a_nested_repository_is_compared_with_its_own_commit() {
    let project = Project::committed(SHOP);
    project.write("lib/old.py", BROKEN);
    project.write("lib/good.py", "x = 1\n");
    for command in [&["init", "--quiet"][..], &["add", "."], &["commit", "--quiet", "-m", "Start"]]
    {
        project.git(&[&["-C", "lib"], command].concat());
    }
    assert!(since_head(&project).is_empty());
    project.commit("Record it as a submodule");
    project.write("lib/good.py", BROKEN);
    assert_eq!(since_head(&project), ["lib/good.py syntax"]);
}

#[test]
fn a_changed_file_that_cannot_be_checked_is_named() {
    let project = Project::committed(SHOP);
    project.write("labels.py", "x = 1\n".repeat(400_000));
    project.write("deep.py", format!("x = {}", "[".repeat(600)));
    let report = verify(&project.index, None, &[]).unwrap();
    assert_eq!(
        report.skipped.iter().map(|skipped| &skipped.path).collect::<Vec<_>>(),
        ["deep.py", "labels.py"]
    );
}

#[test]
fn diagnostics_read_like_a_compilers() {
    let project = Project::committed(SHOP);
    project.write("labels.py", "width = 1\nprint('\x1b[2J', widht)\n");
    insta::assert_snapshot!(verify(&project.index, None, &[]).unwrap().text);
}

#[test]
fn what_was_skipped_is_not_said_to_be_sound() {
    let project = Project::committed(SHOP);
    let summary = || {
        let text = verify(&project.index, None, &[]).unwrap().text;
        text.lines().last().unwrap().to_owned()
    };
    project.write("labels.py", "x = 1\n".repeat(400_000));
    assert_eq!(summary(), "no file was checked in full; 1 skipped");
    project.write("new.py", "x = 1\n");
    assert_eq!(summary(), "1 changed file passed; 1 skipped");
}

#[test]
fn a_lost_object_is_no_pass() {
    let project = Project::committed(SHOP);
    let id = project.git(&["rev-parse", "HEAD:tax.py"]);
    project.remove(&format!(".git/objects/{}/{}", &id[..2], id[2..].trim()));
    project.write("tax.py", "");
    let refusal = verify(&project.index, None, &[]).unwrap_err();
    assert_eq!(refusal.to_string(), "cannot verify: git's copy of tax.py is missing");
}

#[test]
fn an_lfs_file_is_its_contents_and_a_pointer_is_not_source() {
    let project = Project::committed("=== bill.py\nfrom tax import rate\n");
    project.git(&["lfs", "install", "--local"]);
    project.git(&["lfs", "track", "tax.py", "*.json"]);
    project.write("tax.py", "def rate(): ...\n");
    project.write("large.json", format!("[{}0]", "0,".repeat(1 << 20)));
    project.commit("Add files to LFS");
    let report = || verify(&project.index, None, &[]).unwrap();
    assert_eq!(report().text, "no changes to check");
    project.write("tax.py", "def vat(): ...\n");
    assert_eq!(errors(&report()), ["bill.py removed-name"]);

    fs::remove_dir_all(project.path().join(".git/lfs/objects")).unwrap();
    assert!(report().text.starts_with("skipped tax.py: its earlier text is not available"));
    let pointer = project.git(&["show", "HEAD:tax.py"]);
    project.write("tax.py", &pointer);
    project.write("new.json", &pointer);
    project.write("new.py", "from tax import anything\n");
    assert!(report().text.starts_with("skipped new.json: a Git LFS pointer"), "{}", report().text);
}

#[test]
fn a_sha_256_repository_shows_only_what_changed() {
    let mut project = Project::new(SHOP);
    project.write("large.py", "x = 1\n".repeat(400_000));
    project.write("dos.py", "x = 1\r\n");
    project.git(&["init", "--quiet", "--object-format=sha256"]);
    project.commit("Start");
    project.work_in("");
    assert_eq!(verify(&project.index, None, &[]).unwrap().text, "no changes to check");
    project.write("tax.py", "");
    assert_eq!(since_head(&project), ["bill.py removed-name"]);
}

#[test]
fn the_sides_of_a_jj_conflict_are_not_deleted_files() {
    let project = Project::committed("=== .jjconflict-side-0/a.py\n=== JJ-CONFLICT-README\n");
    project.remove(".jjconflict-side-0/a.py");
    project.remove("JJ-CONFLICT-README");
    assert_eq!(verify(&project.index, None, &[]).unwrap().text, "no changes to check");
}

#[test]
fn a_name_from_outside_a_sparse_checkout_is_unknown() {
    let project = Project::committed("=== shop/__init__.py\n=== shop/a/b.py\n=== shop/tax/c.py\n");
    project.git(&["sparse-checkout", "set", "shop/a"]);
    project.write("shop/a/b.py", "from shop import tax\nfrom shop.tax.c import rate\n");
    assert_eq!(verify(&project.index, None, &[]).unwrap().findings.len(), 0);
}

#[test]
fn a_submodule_that_only_git_knows_of_is_unknown_and_its_removal_is_named() {
    let project = Project::committed("=== app.ts\n");
    let gitlink = format!("160000,{},lib", "1".repeat(40));
    project.git(&["update-index", "--add", "--cacheinfo", &gitlink]);
    project.git(&["commit", "--quiet", "-m", "Record it"]);
    for folder in ["lib", "plain"] {
        fs::create_dir(project.path().join(folder)).unwrap();
        project.write(&format!("{folder}_user.ts"), format!("import './{folder}/a';\n"));
    }
    assert_eq!(since_head(&project), ["plain_user.ts missing-module"]);
    project.git(&["rm", "--quiet", "lib"]);
    for check in [verify, sextant_verify::verify_staged] {
        let text = check(&project.index, None, &[]).unwrap().text;
        assert!(text.contains("skipped lib: a removed submodule"), "{text}");
    }
}

#[test]
fn each_changed_file_says_how_deeply_it_was_checked() {
    let mut project = Project::committed(
        "
=== old.py
=== Cart.scala
class Cart { def total() = 1 }
=== chart/values.yaml
{{- if .a }}: [
=== yarn.lock
a
",
    );
    project.write("Cart.scala", "class Cart { def sum() = 1 }\n");
    let summary = verify(&project.index, None, &[]).unwrap().text;
    assert_eq!(
        summary,
        "syntax only: Cart.scala\nno problems found in 1 changed file (syntax only)"
    );

    project.remove("old.py");
    project.write("shop/tax.py", "rate = 7\n");
    project.write("shop/page.html", "<p>\n");
    project.write("chart/values.yaml", "{{- if .b }}: [\n");
    project.write("app.json", "{}\n");
    project.write("yarn.lock", "b\n");
    project.work_in("shop");
    let report = verify(&project.index, None, &[]).unwrap();
    insta::assert_snapshot!(report.text);
    let entry = serde_json::to_value(&report.coverage[5]).unwrap();
    assert_eq!(entry, serde_json::json!({ "path": "shop/tax.py", "level": "names" }));

    let without_names = ["removed-name", "missing-name", "undefined-name"].map(String::from);
    let coverage = verify(&project.index, None, &without_names).unwrap().coverage;
    assert_eq!(coverage[5].level, sextant_verify::Level::Syntax);
}

#[test]
fn a_notebook_that_is_not_json_is_an_error_and_its_code_is_skipped() {
    let project = Project::committed("=== study.ipynb\n{\"cells\": []}\n");
    project.write("study.ipynb", "{\"cells\": [}\n");
    let report = verify(&project.index, None, &[]).unwrap();
    assert_eq!(errors(&report), ["study.ipynb broken-config"]);
    assert!(report.text.ends_with("1 error from 1 changed file; 1 skipped"));
}
