//! `sextant setup`, what `doctor` says of it, and the plugin that does the same.

use std::fs;

use serde_json::{Value, json};
use sextant_fixture::Project;

use crate::{SHOP, ask, run, write_home};

const FILES: [(&str, [&str; 2]); 2] = [
    ("claude-code", [".claude/settings.json", ".claude.json"]),
    ("codex", [".codex/hooks.json", ".codex/config.toml"]),
];

fn read(project: &Project, file: &str) -> Option<Vec<u8>> {
    fs::read(project.beside("home").join(file)).ok()
}

fn read_json(project: &Project, file: &str) -> Value {
    serde_json::from_slice(&read(project, file).unwrap()).unwrap()
}

fn diagnosis(project: &Project, host: &str) -> (String, bool) {
    let checks = ask(project, &["doctor"])["checks"].take();
    let check = checks.as_array().unwrap().iter().find(|it| it["name"] == host).unwrap();
    (check["detail"].as_str().unwrap().to_owned(), check["remedy"].is_null())
}

#[test]
fn in_a_new_home_removal_leaves_no_file() {
    let project = Project::new(SHOP);
    for (host, files) in FILES {
        let changed = |args: &[&str]| ask(&project, args)["files"].as_array().unwrap().len();
        assert_eq!([changed(&["setup", host]), changed(&["setup", host])], [2, 0]);
        assert_eq!([(); 2].map(|()| changed(&["setup", host, "--remove"])), [2, 0]);
        assert_eq!(files.map(|it| read(&project, it)), [None, None]);
    }
}

#[test]
fn files_as_people_save_them_come_back_byte_for_byte() {
    let json = &b"\xef\xbb\xbf{\r\n\t// caf\xe9\r\n\t\"model\": \"big\",\r\n\t\"z\": 1.50\r\n}"[..];
    let toml = &b"\xef\xbb\xbf# caf\xc3\xa9\r\nmodel = \"big\"\r\n\r\n[tui]\r\na = 1\r\n"[..];
    let project = Project::new(SHOP);
    for (host, files) in FILES {
        let before = files.map(|it| if it.ends_with("toml") { toml } else { json });
        files.iter().zip(before).for_each(|(file, bytes)| write_home(&project, file, bytes));
        ask(&project, &["setup", host]);
        for text in
            files.map(|it| String::from_utf8_lossy(&read(&project, it).unwrap()).into_owned())
        {
            assert!(text.contains("sextant") && !text.replace("\r\n", "").contains('\n'), "{text}");
        }
        ask(&project, &["setup", host, "--remove"]);
        assert_eq!(files.map(|it| read(&project, it).unwrap()), before);
    }
}

#[test]
fn one_file_that_cannot_be_parsed_keeps_both_as_they_were() {
    let project = Project::new(SHOP);
    for (host, [hooks, servers]) in FILES {
        write_home(&project, servers, "{ oops");
        let (status, _, error) = run(&project, &["setup", host]);
        assert!(
            status == 2 && error.contains("line 1") && error.contains("nothing was changed"),
            "{error}"
        );
        assert_eq!([read(&project, hooks), read(&project, servers)], [None, Some("{ oops".into())]);
    }
}

#[cfg(unix)]
#[test]
fn a_link_and_a_private_mode_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let project = Project::new(SHOP);
    let (real, link) =
        (project.beside("home/dotfiles/c.json"), project.beside("home/.claude.json"));
    write_home(&project, "dotfiles/c.json", "{}\n");
    fs::set_permissions(&real, fs::Permissions::from_mode(0o600)).unwrap();
    symlink(&real, &link).unwrap();
    ask(&project, &["setup", "claude-code"]);
    assert_eq!(
        read_json(&project, "dotfiles/c.json")["mcpServers"]["sextant"]["args"],
        json!(["mcp"])
    );
    ask(&project, &["setup", "claude-code", "--remove"]);
    assert!(link.is_symlink() && real.metadata().unwrap().permissions().mode() & 0o777 == 0o600);
}

#[test]
fn doctor_follows_the_setup() {
    let project = Project::new(SHOP);
    let [(claude, [settings, _]), (codex, _)] = FILES;
    write_home(&project, settings, "{}");
    assert!(
        matches!(diagnosis(&project, claude), (detail, true) if detail.starts_with("not set up"))
    );
    ask(&project, &["setup", claude]);
    assert!(
        matches!(diagnosis(&project, claude), (detail, true) if detail.starts_with("hooks and"))
    );
    let whole = read_json(&project, settings);
    let gone = json!([{ "hooks": [{ "command": "/gone/sextant hook claude-code" }] }]);
    for (keys, value, fault) in [
        (&["hooks", "Stop"][..], json!([]), "no hook for Stop"),
        (&["hooks", "Stop"], gone, "/gone/sextant, which is not there"),
        (&["disableAllHooks"], json!(true), "switch all hooks off"),
        (&["enabledPlugins", "sextant@x"], json!(true), "runs twice"),
    ] {
        let mut damaged = whole.clone();
        *keys.iter().fold(&mut damaged, |it, key| &mut it[key]) = value;
        write_home(&project, settings, damaged.to_string());
        assert!(
            matches!(diagnosis(&project, claude), (detail, false) if detail.contains(fault)),
            "{fault}"
        );
    }
    ask(&project, &["setup", codex]);
    assert!(matches!(diagnosis(&project, codex), (detail, false) if detail.contains("trusted")));
}

#[test]
fn the_plugin_has_the_hooks_that_setup_writes() {
    let project = Project::new(SHOP);
    ask(&project, &["setup", "claude-code"]);
    let mut written = read_json(&project, ".claude/settings.json");
    for groups in written["hooks"].as_object_mut().unwrap().values_mut() {
        // An engine from before hooks would exit 2, which blocks the prompt.
        let command = "sextant hook claude-code || exit 1";
        groups[0]["hooks"][0] = json!({ "type": "command", "command": command });
    }
    let plugin = include_str!("../../../../plugins/claude-code/hooks/hooks.json");
    assert_eq!(serde_json::from_str::<Value>(plugin).unwrap(), written);
}
