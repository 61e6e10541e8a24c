//! Names that differ only in case or Unicode form. Each test holds on any disk, and shows the most
//! on one that ignores both, as a Mac's does.

use std::fs;

use sextant_fixture::Project;

use crate::{SHOP, ask, places, run};

const COMPOSED: &str = "caf\u{e9}";
const DECOMPOSED: &str = "cafe\u{301}";

fn listing(project: &Project, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(project.path().join(folder)).unwrap();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.retain(|name| name != ".git");
    names.sort();
    names
}

fn exec(project: &Project, cmd: &str) -> (bool, String) {
    let (status, stdout, stderr) = run(project, &["exec", cmd]);
    (status == 0, stdout + &stderr)
}

#[track_caller]
fn ok(project: &Project, cmd: &str) -> String {
    let (is_ok, text) = exec(project, cmd);
    assert!(is_ok, "{cmd}: {text}");
    text
}

fn rename(project: &Project, from: &str, to: &str) {
    fs::rename(project.path().join(from), project.path().join("between")).unwrap();
    fs::rename(project.path().join("between"), project.path().join(to)).unwrap();
}

fn text(project: &Project, path: &str) -> String {
    fs::read_to_string(project.path().join(path)).unwrap()
}

#[test]
fn a_move_may_change_only_the_spelling() {
    let project = Project::committed(
        "
=== ui/button.js
export const button = 1;
=== main.js
import { button } from './ui/button.js';
=== order.txt
=== Order.java
public class Order {}
",
    );
    project.git(&["config", "core.ignoreCase", "true"]);
    assert!(ok(&project, "move ui/button.js ui/Button.js").contains("Git ignores case here"));
    ok(&project, "move ui UI");
    ok(&project, "rename Order ORDER");
    ok(&project, "file move order.txt Order.txt");
    assert_eq!(listing(&project, ""), ["ORDER.java", "Order.txt", "UI", "main.js"]);
    assert_eq!(listing(&project, "UI"), ["Button.js"]);
    assert_eq!(text(&project, "main.js"), "import { button } from './UI/Button.js';\n");

    project.write(&format!("menu/{DECOMPOSED}"), "");
    assert!(!ok(&project, &format!("file move menu/{DECOMPOSED} menu/{COMPOSED}")).contains("Git"));
    assert_eq!(listing(&project, "menu"), [COMPOSED]);
}

#[test]
fn a_move_never_replaces_a_file_of_another_spelling() {
    let project = Project::new("=== a.txt\napple\n=== b.txt\nberry\n");
    let is_taken = project.path().join("B.txt").exists();
    assert_eq!(exec(&project, "file move a.txt B.txt").0, !is_taken);
    assert_eq!(text(&project, "b.txt"), "berry\n");
    assert!(!exec(&project, "file move b.txt b.txt").0);
}

#[test]
fn a_typed_path_means_what_the_disk_takes_it_for() {
    let project = Project::committed(SHOP);
    let ignores_case = project.path().join("SHOP").exists();
    for cmd in ["read SHOP/Tax.py", "structure Shop/TAX.py", "edit Shop/TAX.py 20 21"] {
        let (is_ok, text) = exec(&project, cmd);
        assert_eq!(is_ok && text.contains("shop/tax.py"), ignores_case, "{cmd}: {text}");
    }
    let (_, found, _) = run(&project, &["def", "SHOP/Bill.py:5:20"]);
    assert_eq!(found.contains("shop/tax.py:1"), ignores_case, "{found}");
    assert_eq!(listing(&project, "shop"), ["__init__.py", "bill.py", "tax.py"]);

    let (is_ok, _) = exec(&project, "move SHOP/TAX.py Shop/vat.py");
    assert_eq!(is_ok, ignores_case);
    assert_eq!(text(&project, "shop/bill.py").starts_with("from shop.vat "), ignores_case);
}

#[test]
fn no_spelling_gets_round_never_quote() {
    let project = Project::committed("=== private/pay.py\nSALARY = 918273\n");
    project.write(&format!("{COMPOSED}.txt"), "918273\n");
    let list = format!(r#"{{"neverQuote": ["private/", "{COMPOSED}.txt"]}}"#);
    project.write("../home/.pi/agent/extensions/sextant/config.json", list);
    assert!(exec(&project, "read private/pay.py").1.contains("neverQuote"));
    for path in ["PRIVATE/pay.py", "Private/PAY.py", "CAF\u{c9}.txt", &format!("{DECOMPOSED}.txt")]
    {
        for cmd in [
            format!("read {path}"),
            format!("search 918 {path}"),
            format!("def {path}:1"),
            format!("file move {path} open.txt && read open.txt"),
        ] {
            let (_, text) = exec(&project, &cmd);
            assert!(!text.contains("918273"), "{cmd}: {text}");
        }
    }
}

#[test]
fn a_file_is_not_new_for_a_spelling_that_git_overlooks() {
    const OLD_FAULT: &str = "def one():\n    return missing\n";
    let project =
        Project::committed(&format!("=== lib/util.py\n{OLD_FAULT}=== {COMPOSED}.py\n{OLD_FAULT}"));
    project.git(&["config", "core.ignoreCase", "true"]);
    project.git(&["config", "core.precomposeUnicode", "true"]);
    rename(&project, "lib/util.py", "lib/Util.py");
    rename(&project, "lib", "Lib");
    rename(&project, &format!("{COMPOSED}.py"), &format!("{DECOMPOSED}.py"));
    assert_eq!(ask(&project, &["verify"])["changedFiles"], 0);

    project.write("Lib/Util.py", format!("{OLD_FAULT}print(absent)\n"));
    let report = ask(&project, &["verify"]);
    assert_eq!(places(&report["findings"]), ["Lib/Util.py:3"]);
    assert_eq!(report["changedFiles"], 1);
}

#[test]
fn a_staged_change_of_case_is_a_move() {
    let project = Project::committed(
        "=== app/__init__.py\n=== app/util.py\none = 1\n=== app/main.py\nfrom app.util import one\n",
    );
    project.git(&["config", "core.ignoreCase", "true"]);
    project.git(&["mv", "app/util.py", "app/Util.py"]);
    assert_eq!(places(&ask(&project, &["verify"])["findings"]), ["app/main.py:1"]);
}

#[test]
fn an_import_finds_a_file_in_another_form_where_the_disk_would() {
    let project = Project::committed("=== main.js\n");
    project.write(&format!("{DECOMPOSED}.js"), "export function brew() {}\n");
    project.write("main.js", format!("import {{ brew }} from './{COMPOSED}.js';\nbrew();\n"));
    let is_found = || ask(&project, &["verify"])["findings"].as_array().unwrap().is_empty();
    assert_eq!(is_found(), project.path().join(format!("{COMPOSED}.js")).exists());

    project.git(&["config", "core.precomposeUnicode", "true"]);
    assert!(is_found());
    ok(&project, "rename brew steep");
    assert!(text(&project, "main.js").ends_with("\nsteep();\n"));
    ok(&project, &format!("move {DECOMPOSED}.js tea.js"));
    assert!(text(&project, "main.js").contains("'./tea.js'"));
}
