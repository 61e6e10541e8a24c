use std::process::Command;

use super::*;

const WORKSPACE: &str = r#"
=== .gitignore
target
Cargo.lock
=== Cargo.toml
[workspace]
members = ["tax", "bill"]
resolver = "2"
=== tax/Cargo.toml
[package]
name = "tax"
edition = "2021"
=== tax/src/lib.rs
pub fn rate() -> u32 {
    20
}
=== bill/Cargo.toml
[package]
name = "bill"
edition = "2021"
[dependencies]
tax = { path = "../tax" }
=== bill/src/lib.rs
pub fn total() -> u32 {
    tax::rate()
}
"#;

#[test]
fn the_baseline_leaves_nothing_that_cargo_takes_for_the_users_crates() {
    let project = Project::committed(WORKSPACE);
    project.write("tax/src/lib.rs", "pub fn rate() -> f32 {\n    0.2\n}\n");
    let checked = check(&project);
    assert_eq!(
        (checked.findings(), checked.runs),
        (vec!["bill/src/lib.rs:2 cargo/E0308".into()], (1, 1))
    );
    assert_eq!(checked.typed(), ["tax/src/lib.rs"]);
    let users = Command::new("cargo").arg("check").current_dir(project.path()).output().unwrap();
    assert!(String::from_utf8_lossy(&users.stderr).contains("E0308"));
}

#[test]
fn errors_that_a_failing_crate_or_an_earlier_pass_hid_are_not_blamed_on_its_repair() {
    let project = Project::committed(WORKSPACE);
    replace(&project, "tax/src/lib.rs", "20", "\"20\"");
    replace(&project, "bill/src/lib.rs", "u32", "String");
    project.commit("Two errors, of which Cargo shows one");
    replace(&project, "tax/src/lib.rs", "\"20\"", "20");
    assert_eq!(check(&project).findings(), ["bill/src/lib.rs:2 cargo/E0308?"]);

    project.write(
        "bill/src/lib.rs",
        "pub fn total(a: String) -> u32 {\n    drop(a);\n    drop(a);\n    ''\n}\n",
    );
    project.commit("A slip that hides a second move");
    replace(&project, "bill/src/lib.rs", "''", "1");
    assert_eq!(check(&project).findings(), ["bill/src/lib.rs:3 cargo/E0382?"]);
}

#[test]
fn a_change_that_makes_cargo_refuse_the_project_is_an_error_once() {
    let project = Project::committed(WORKSPACE);
    replace(&project, "bill/src/lib.rs", "tax::rate()", "tax::rate() + 1");
    replace(&project, "bill/Cargo.toml", "\"../tax\"", "\"../tax\", features = [\"fast\"]");
    let checked = check(&project);
    assert_eq!(
        (checked.findings(), checked.typed()),
        (vec!["bill/Cargo.toml:5 cargo".into()], vec![])
    );
    assert!(checked.report.findings[0].message.contains("`fast`") && checked.notices.is_empty());

    project.commit("Ask for a feature that is not there");
    replace(&project, "bill/src/lib.rs", "+ 1", "+ 2");
    let checked = check(&project);
    assert_eq!((checked.findings().len(), checked.notices.len()), (0, 1));
}

#[test]
fn a_file_that_no_crate_compiles_was_not_checked() {
    let project = Project::committed(WORKSPACE);
    project.write("tax/build.rs", "fn main() {}\n");
    project
        .write("tax/src/lib.rs", "#[cfg(any())]\nmod off;\nmod on;\npub fn rate() -> u32 { 20 }\n");
    for name in ["off", "on", "orphan"] {
        project.write(&format!("tax/src/{name}.rs"), "const _: u8 = 1;\n");
    }
    assert_eq!(check(&project).typed(), ["tax/build.rs", "tax/src/lib.rs", "tax/src/on.rs"]);
}
