//! The binary beside git: as a hook, in a partial clone, and under the user's settings.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use serde_json::json;
use sextant_fixture::Project;

use crate::{SEXTANT, SHOP, Server, command, outcome, places, run, sextant};

const RENAMED: &str = "def rate(zone):\n    return 20\n";
const MENDED: &str = "from shop.tax import rate\n";

/// The manual's hook, under both of its names.
fn hooked() -> Project {
    let project = Project::committed(SHOP);
    for name in ["pre-commit", "pre-merge-commit"] {
        let path = format!(".git/hooks/{name}");
        project.write(&path, "#!/bin/sh\nexec sextant verify --staged\n");
        fs::set_permissions(project.path().join(path), Permissions::from_mode(0o755)).unwrap();
    }
    project
}

/// Whether git, with `sextant` on its path, does as it is asked. If not, the hook found an error.
fn lets_through(project: &Project, args: &[&str]) -> bool {
    let folder = Path::new(SEXTANT).parent().unwrap().display();
    let user = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
    let mut git = command(project, "git", &[&user, args].concat());
    git.env("PATH", format!("{folder}:{}", std::env::var("PATH").unwrap()));
    let (status, _, stderr) = outcome(git.output().unwrap());
    assert!(status == 0 || stderr.contains("error["), "{args:?}: {stderr}");
    status == 0
}

fn commit_unchecked(project: &Project) {
    project.git(&["add", "--all"]);
    project.git(&["commit", "--quiet", "--no-verify", "-m", "Work"]);
}

#[test]
fn the_hook_judges_what_each_kind_of_commit_holds() {
    let project = hooked();
    let commit =
        |args: &[&str]| lets_through(&project, &[&["commit", "-m", "Work"], args].concat());
    project.write("scratch.py", "def (\n");
    project.write("shop/tax.py", RENAMED);
    assert!(!commit(&["--all"]));
    project.write("shop/bill.py", MENDED);
    assert!(!commit(&["shop/tax.py"]));
    project.git(&["add", "shop/tax.py"]);
    assert!(!commit(&[]));
    project.git(&["add", "scratch.py"]);
    assert!(!commit(&["--all"]));
    assert!(commit(&["shop"]));
    assert!(!commit(&["--amend"]));
}

#[test]
fn the_hook_lets_a_merge_bring_old_faults_but_not_make_new_ones() {
    let project = hooked();
    for (branch, text) in [("old", "def (\n"), ("new", "from shop.tax import vat_rate\n")] {
        project.git(&["switch", "--quiet", "--create", branch, "main"]);
        project.write(&format!("{branch}.py"), text);
        commit_unchecked(&project);
    }
    project.git(&["switch", "--quiet", "main"]);
    project.write("shop/tax.py", RENAMED);
    project.write("shop/bill.py", MENDED);
    commit_unchecked(&project);
    assert!(lets_through(&project, &["merge", "--no-edit", "old"]));
    assert!(!lets_through(&project, &["merge", "--no-edit", "new"]));
    assert!(!lets_through(&project, &["commit", "--no-edit"]));
    project.write("new.py", MENDED);
    assert!(lets_through(&project, &["commit", "--all", "--no-edit"]));
}

#[test]
fn another_repositorys_staging_area_is_not_taken_for_ours() {
    let (project, other) = (Project::committed(SHOP), Project::committed("=== a.py\ndef (\n"));
    let mut verify = sextant(&project, &["verify", "--staged"]);
    verify.env("GIT_INDEX_FILE", other.path().join(".git/index"));
    assert_eq!(outcome(verify.output().unwrap()).1, "no changes to check\n");
}

#[test]
fn mcp_checks_what_is_staged_when_asked() {
    let project = Project::committed(SHOP);
    let mut server = Server::mcp(&project);
    let mut text = |staged: bool| {
        server.tool("verify", json!({ "staged": staged }))["result"]["content"][0]["text"]
            .to_string()
    };
    project.write("shop/tax.py", RENAMED);
    assert!(text(true).contains("no changes to check"));
    project.git(&["add", "shop/tax.py"]);
    project.write("shop/bill.py", MENDED);
    assert!(text(true).contains("removed-name") && text(false).contains("no problems found"));
}

#[test]
fn a_partial_clone_is_refused_until_the_remedy_is_run() {
    let project = Project::committed(SHOP);
    project.write("shop/tax.py", RENAMED);
    project.commit("Rename");
    project.git(&["config", "uploadpack.allowFilter", "true"]);
    let origin = format!("file://{}", project.path().display());
    for (filter, flags) in
        [("blob:none", &[][..]), ("tree:0", &[]), ("blob:limit=1", &["--staged"])]
    {
        let clone = project.beside(&filter.replace([':', '='], "-"));
        let folder = clone.to_str().unwrap();
        project.git(&["clone", "--quiet", &format!("--filter={filter}"), &origin, folder]);
        let args = [&["-C", folder, "verify", "--base", "HEAD~"], flags].concat();
        let (status, stdout, stderr) = run(&project, &args);
        assert_eq!((status, stdout.as_str()), (2, ""), "{filter}");
        let remedy = stderr.split('`').nth(1).unwrap();
        let fetched = command(&project, "sh", &["-c", remedy]).current_dir(&clone).output();
        assert!(fetched.unwrap().status.success(), "{stderr}");
        assert_eq!(run(&project, &args).0, 1, "{filter}");
    }
}

#[test]
fn without_git_nothing_passes() {
    let project = Project::committed(SHOP);
    // Under an emulator, a program that is not there seems to start and then to fail.
    let is_told = command(&project, "no-such-program", &[]).output().is_err();
    let reason = if is_told { "install git" } else { "git failed" };
    for args in [&["verify"][..], &["verify", "--staged"]] {
        let (status, _, stderr) =
            outcome(sextant(&project, args).env("PATH", "").output().unwrap());
        assert!(status == 2 && stderr.contains(reason), "{stderr}");
    }
}

#[test]
fn each_level_of_gits_settings_overrides_the_one_before() {
    let project = Project::committed("");
    let levels = ["default", "system", "xdg", "home", "local", "environment"];
    let home = project.beside("home");
    for level in levels {
        project.write(&format!("{level}.py"), "def twin(): ...\n");
        project.write(&format!("../home/{level}"), format!("{level}.py\n"));
    }
    let setting = |level| format!("[core]\nexcludesFile = ~/{level}\n");
    for level in levels {
        let mut def = sextant(&project, &["--json", "def", "twin"]);
        def.env("GIT_CONFIG_SYSTEM", home.join("system-config"));
        for variable in ["XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_NOSYSTEM"] {
            def.env_remove(variable);
        }
        match level {
            "default" => project.write("../home/.config/git/ignore", "default.py\n"),
            "system" => project.write("../home/system-config", setting(level)),
            "xdg" => project.write("../home/.config/git/config", setting(level)),
            "home" => project.write("../home/.gitconfig", setting(level)),
            "local" => _ = project.git(&["config", "core.excludesFile", "~/local"]),
            _ => _ = def.env("GIT_CONFIG_PARAMETERS", "'core.excludesFile'='~/environment'"),
        }
        let answer: serde_json::Value =
            serde_json::from_slice(&def.output().unwrap().stdout).unwrap();
        let found = places(&answer["definitions"]);
        assert!(
            found.len() == 5 && !found.contains(&format!("{level}.py:1")),
            "{level}: {found:?}"
        );
    }
}
