//! `neverQuote`, through every command that can quote a file.

use super::*;

const SECRET: &str = "918273";
const PAY: &str = "from shop.tax import vat_rate\n\n\ndef salary(base=918273):\n    return vat_rate(918273)\nclass Bonus(Pay): least = 918273\n";

/// For each command that `help` lists, lines that would show the secret if nothing stopped them.
const LEAKS: [(&str, &[&str]); 17] = [
    ("read", &["read private/pay.py", "call prompt @private/job.json"]),
    ("search", &["search vat_rate", "search salary private/pay.py"]),
    ("tree", &[]),
    ("structure", &["structure .", "structure shop/tax.py --expand used_by"]),
    ("def", &["def salary"]),
    ("impls", &["impls Pay"]),
    ("refs", &["refs vat_rate"]),
    ("verify", &["edit private/pay.py 'return vat_rate' 'return fee' && verify"]),
    (
        "edit",
        &[
            "edit private/pay.py 'def salary(bose' x",
            "edit private/pay.py import import_ --verbose",
        ],
    ),
    ("file", &["file move private/pay.py open.py && read open.py"]),
    ("select", &["select set . --content"]),
    ("context", &["select set . && context --files", "select set . --codemap && context"]),
    ("prompt", &["select set . && prompt export out.md && read out.md"]),
    ("builder", &["builder salary && context --files"]),
    ("git", &["git show HEAD", "git blame private/pay.py", "git diff --staged"]),
    ("rename", &["rename vat_rate levy --dry-run"]),
    ("move", &["move private/pay.py pay.py && read pay.py"]),
];

fn project(settings: &str) -> Project {
    let project = Project::committed(SHOP);
    project.write("private/pay.py", PAY);
    project.write("private/job.json", format!(r#"{{"op": "set", "text": "{SECRET}"}}"#));
    project.write("private/old.txt", format!("{SECRET}\n{}", "the same\n".repeat(9)));
    project.commit("Pay");
    project.git(&["mv", "private/old.txt", "renamed.txt"]);
    project.write("renamed.txt", "the same\n".repeat(9));
    project.git(&["add", "renamed.txt"]);
    configure(&project, settings);
    project
}

fn configure(project: &Project, settings: &str) {
    project.write("../home/.pi/agent/extensions/sextant/config.json", settings);
}

const LISTED: &str = "\u{feff}{ // pay\r\n\"neverQuote\": [\"/private\",] }\r\n";

#[test]
fn no_workspace_command_quotes_a_listed_file() {
    let help = run(&project("{}"), &["exec", "help"]).1;
    let rows = help.lines().filter(|row| row.starts_with("- ") && !row.starts_with("- Also"));
    for usage in rows.filter_map(|row| row.split_once(": `")) {
        let command = usage.1.split([' ', '`']).next().unwrap();
        assert!(LEAKS.iter().any(|(it, _)| *it == command), "`{command}` needs a row in LEAKS");
    }
    for line in LEAKS.iter().flat_map(|(_, lines)| *lines) {
        let [open, guarded] =
            ["{}", LISTED].map(|settings| run(&project(settings), &["exec", line]).1);
        assert!(open.contains(SECRET), "{line} proves nothing: {open}");
        assert!(!guarded.contains(SECRET), "{line}: {guarded}");
    }
}

#[test]
fn an_answer_does_not_depend_on_what_a_listed_file_holds() {
    let project = project(LISTED);
    let answer = |line: &str| run(&project, &["exec", line]).1;
    assert_eq!(answer("search 918273 --count"), answer("search 918274 --count"));
    assert!(answer("search vat_rate").contains("**Withheld**: 2 files"));
    assert_eq!(answer("def salary").replace("salary", "wage"), answer("def wage"));
}

#[test]
fn the_other_commands_keep_to_the_list_from_any_folder() {
    let project = project(LISTED);
    project.write("private/pay.py", format!("{PAY}x = ({SECRET}\n"));
    let questions: [&[&str]; 4] = [
        &["compile", "who calls vat_rate?"],
        &["def", "salary"],
        &["refs", "vat_rate"],
        &["verify"],
    ];
    for question in questions {
        let (_, answer, _) = run(&project, &[&["-C", "shop", "--json"], question].concat());
        assert!(answer.contains("withh") || answer.contains("Withh"), "{question:?}: {answer}");
        assert!(!answer.contains(SECRET), "{question:?}: {answer}");
    }
}

#[test]
fn a_server_follows_the_file_and_fails_closed() {
    let project = project("{}");
    let mut server = Server::mcp(&project);
    let mut answer = |settings: &str| {
        configure(&project, settings);
        server.tool("refs", json!({ "target": "vat_rate" })).to_string()
    };
    assert!(answer("{}").contains(SECRET));
    let listed = answer(LISTED);
    assert!(listed.contains("bill.py") && !listed.contains(SECRET), "{listed}");
    assert!(answer(r#"{"neverQuote": ["private/""#).contains("no file can be shown"));
    assert!(answer("{}").contains(SECRET));
}
