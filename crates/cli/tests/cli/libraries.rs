//! Libraries that lie outside the project: a real Python's, Go's module cache and Cargo's sources.

use std::{env, fs};

use super::*;

fn write_beside(project: &Project, path: &str, text: &str) {
    let path = project.beside(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

/// The messages of verify's findings, with the tools' own folders at their defaults.
fn messages(project: &Project) -> Vec<String> {
    messages_of(sextant(project, &["--json", "verify"]))
}

fn messages_of(mut verify: Command) -> Vec<String> {
    for variable in ["CARGO_HOME", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN", "GOPATH", "GOMODCACHE"] {
        verify.env_remove(variable);
    }
    let report: Value = serde_json::from_str(&outcome(verify.output().unwrap()).1).unwrap();
    let findings = report["findings"].as_array().unwrap().iter();
    findings.map(|it| it["message"].as_str().unwrap().to_owned()).collect()
}

fn with_python() -> Project {
    let project = Project::committed("=== .gitignore\n.venv\n");
    let made = Command::new("python3")
        .args(["-m", "venv", "--without-pip", ".venv"])
        .current_dir(project.path())
        .status();
    assert!(made.unwrap().success());
    project
}

#[test]
fn the_standard_library_is_that_of_the_environment() {
    let project = with_python();
    project.write(
        "a.py",
        "import json, os\nos.makedirs('a', exist_ok=True)\nprint(json.loads('1'), os.getcwd())\n",
    );
    assert_eq!(messages(&project), [""; 0]);
    let found = ask(&project, &["def", "a.py:3:12"]);
    assert!(places(&found["definitions"])[0].contains("/json/__init__.py:"), "{found}");
    assert_eq!(ask(&project, &["def", "json.dumps"])["definitions"][0]["name"], "dumps");
    let explored = ask(&project, &["compile", "--explore", "what does `os.makedirs` take?"]);
    assert!(explored["text"].as_str().unwrap().contains("\tdef makedirs(name"), "{explored}");

    project.write("a.py", "import json, os\nos.makedirs('a', exists_ok=True)\njson.parse('1')\n");
    let found = messages(&project);
    assert!(
        found.len() == 2 && found[0].contains("exists_ok") && found[1].contains("no `parse`"),
        "{found:?}"
    );
}

#[test]
fn a_server_sees_a_library_as_it_is_now() {
    let project = Project::committed("=== .gitignore\nnode_modules\n=== package.json\n{}\n");
    project.write("node_modules/post/package.json", r#"{"name": "post", "version": "1.0.0"}"#);
    project.write("a.ts", "import { send } from 'post';\n");
    let mut server = Server::mcp(&project);
    for (export, is_missing) in [("sent", true), ("send", false), ("sent", true)] {
        project
            .write("node_modules/post/index.d.ts", format!("export declare const {export}: 1;\n"));
        let said = server.tool("verify", json!({})).to_string();
        assert_eq!(said.contains("has no `send`"), is_missing, "{said}");
    }
    let found = server.tool("exec", json!({ "cmd": "search sent node_modules/post" })).to_string();
    assert!(found.contains("export declare const sent"), "{found}");
}

#[test]
fn go_modules_are_found_in_the_cache() {
    let project = Project::committed("=== go.mod\nmodule a\nrequire example.org/Post v1.2.0\n");
    write_beside(
        &project,
        "home/go/pkg/mod/example.org/!post@v1.2.0/a.go",
        "package post\nfunc Send(to string) {}\n",
    );
    let imports = "import (\n\tpost \"example.org/Post\"\n\t_ \"example.org/Post/retry\"\n)";
    project.write(
        "a.go",
        format!("package a\n{imports}\nfunc A() {{\n\tpost.Send()\n\tpost.Sned(1)\n}}\n"),
    );
    let found = messages(&project);
    assert_eq!(found.len(), 3, "{found:?}");
    assert!(found[2].ends_with("has no `Sned` in the installed post v1.2.0"), "{found:?}");
}

#[test]
fn a_crate_is_the_release_in_the_lock_file() {
    let project = Project::committed(
        r#"
=== Cargo.toml
[package]
name = "shop"
edition = "2021"
[dependencies]
post = "2"
=== Cargo.lock
[[package]]
name = "post"
version = "2.1.0"
source = "registry+index"
dependencies = [
 "post_core",
]

[[package]]
name = "post_core"
version = "1.0.0"
source = "registry+index"

[[package]]
name = "shop"
version = "0.0.0"
dependencies = [
 "post",
]
"#,
    );
    for (version, name) in [("1.0.0", "send_old"), ("2.1.0", "send")] {
        let source = format!("home/.cargo/registry/src/index/post-{version}/src");
        write_beside(
            &project,
            &format!("{source}/lib.rs"),
            "pub mod client;\npub use client::*;\npub use post_core::*;\nmod macros;\n",
        );
        write_beside(&project, &format!("{source}/client.rs"), &format!("pub fn {name}() {{}}\n"));
        write_beside(
            &project,
            &format!("{source}/macros.rs"),
            "#[macro_export]\nmacro_rules! parcel { () => {} }\n",
        );
    }
    let core = "home/.cargo/registry/src/index/post_core-1.0.0/src";
    write_beside(&project, &format!("{core}/lib.rs"), "mod macros;\n");
    write_beside(
        &project,
        &format!("{core}/macros.rs"),
        "#[macro_export]\nmacro_rules! stamp { () => {} }\n",
    );
    project.write(
        "src/lib.rs",
        "use post::{client::send_old, parcel, send, stamp};\npub fn a() { post::client::send() }\n",
    );
    assert_eq!(messages(&project), ["`client` has no `send_old` in the installed post 2.1.0"]);
}

#[test]
fn rusts_standard_library_is_that_of_the_chosen_toolchain() {
    let project =
        Project::committed("=== Cargo.toml\n[package]\nname = 'shop'\nedition = '2021'\n");
    for program in ["rustc", "rustup"] {
        write_beside(&project, &format!("bin/{program}{}", env::consts::EXE_SUFFIX), "");
    }
    write_beside(&project, "home/.rustup/settings.toml", "default_toolchain = 'stable'\n");
    for (channel, name) in [("stable", "exists"), ("1.80.0", "try_exists")] {
        let toolchain = format!("home/.rustup/toolchains/{channel}-{}-host", env::consts::ARCH);
        let write = |path: &str, text: &str| {
            write_beside(
                &project,
                &format!("{toolchain}/lib/rustlib/src/rust/library/{path}"),
                text,
            );
        };
        write("std/src/lib.rs", "pub mod fs;\npub use core::{mem, u8};\n");
        write("std/src/fs.rs", &format!("pub fn {name}() {{}}\n"));
        write("core/src/lib.rs", "pub mod mem { pub fn swap() {} }\npub mod u8 {}\n");
    }
    let found = || {
        let inherited = env::var_os("PATH").unwrap();
        let path = [project.beside("bin")].into_iter().chain(env::split_paths(&inherited));
        let mut verify = sextant(&project, &["--json", "verify"]);
        verify.env("PATH", env::join_paths(path).unwrap());
        messages_of(verify)
    };
    project.write("src/lib.rs", "pub use std::fs::exists;\npub use std::mem::{swap, swop};\n");
    project.write("src/main.rs", "use std::u8;\nfn main() { u8::count_ones(1); }\n");
    let no_swop = "`mem` has no `swop` in the installed Rust toolchain";
    assert_eq!(found(), [no_swop]);

    project.write("rust-toolchain.toml", "[toolchain]\nchannel = '1.80.0'\n");
    assert_eq!(found(), ["`fs` has no `exists` in the installed Rust toolchain", no_swop]);

    project.write("rust-toolchain.toml", "[toolchain]\nchannel = 'nightly'\n");
    assert_eq!(found(), [""; 0]);
}
