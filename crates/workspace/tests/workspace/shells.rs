//! Moves, copies and deletes inside Pi, with the test in the extension's part.

use std::collections::BTreeSet;
use std::process::Command;

use serde_json::{Value, json};
use sextant_workspace::{WorkspaceBackend, WorkspaceRequest};

use crate::Bench;

/// Each would end a string, run something or match another file, if it were not taken as text.
const AWKWARD: &str = "it's \u{2019}; ni ran; \u{2018} $(ni ran) `t [ab] & %PATH%";

/// Runs `cmd` as `rp_exec`. Returns the reply, and each call of a shell, which `shell` answers.
fn in_pi(
    bench: &Bench,
    setup: &Value,
    cmd: &str,
    shell: impl Fn(&str) -> Result<(), String>,
) -> (String, Vec<String>) {
    let params = json!({
        "cmd": cmd, "allowDelete": true, "rawJson": false, "quiet": true, "failFast": true,
        "timeoutMs": 60_000, "maxOutputChars": 10_000,
    });
    let action = json!({ "kind": "exec", "params": params });
    let (mut request, mut calls) =
        (json!({ "op": "start", "action": action, "setup": setup }), Vec::new());
    loop {
        let mut typed: WorkspaceRequest = serde_json::from_value(request).unwrap();
        if let WorkspaceRequest::Start { setup, .. } = &mut typed {
            setup.backend = WorkspaceBackend::Embedded;
        }
        let step = serde_json::to_value(bench.workspace.serve(typed)).unwrap();
        let answer = match step["step"].as_str().unwrap() {
            "done" => return (step["reply"]["text"].as_str().unwrap().to_owned(), calls),
            "history" => json!({ "step": "history", "branch": [], "session": [], "parent": [] }),
            "tool" => {
                let command = step["args"]["command"].as_str().unwrap();
                calls.push(format!("{}: {command}", step["name"].as_str().unwrap()));
                std::fs::remove_file(step["ticket"].as_str().unwrap()).unwrap();
                json!({ "step": "tool", "error": shell(command).err(), "output": "" })
            }
            other => panic!("{cmd} asked for {other}"),
        };
        request = json!({ "op": "resume", "answer": answer });
    }
}

fn setup(tools: &[&str], replaced: &[&str]) -> Value {
    json!({ "tools": tools, "replaced": replaced, "isElsewhere": false })
}

#[test]
fn a_change_goes_to_the_shell_that_is_on() {
    let bench = Bench::new("=== a.txt\n");
    let delete = |setup| in_pi(&bench, &setup, "file delete a.txt", |_| Err("blocked".into()));
    for (tools, start) in [
        (&["powershell"][..], "powershell: Remove-Item -LiteralPath '"),
        (&["powershell", "bash"], "bash: rm -f -- '"),
    ] {
        let (reply, calls) = delete(setup(tools, &[]));
        assert!(matches!(&*calls, [call] if call.starts_with(start)), "{calls:?} {reply}");
    }
    for (setup, why) in [
        (setup(&[], &[]), "switched off"),
        (setup(&["powershell"], &["powershell"]), "`powershell` may act on another disk"),
    ] {
        let (reply, calls) = delete(setup);
        assert!(reply.contains(why) && calls.is_empty(), "{calls:?} {reply}");
    }
    assert!(bench.has("a.txt"));
}

fn check_real_shell(tool: &str, program: &[&str]) {
    let bench = Bench::new("=== a.txt\napple\n=== .hidden\n=== kept/b.txt\n=== docs/.note\n");
    let (top, setup) = (bench.project.path(), setup(&[tool], &[]));
    let shell = |command: &str| {
        let mut shell = Command::new(program[0]);
        let output = shell.args(&program[1..]).arg(command).current_dir(top).output().unwrap();
        output.status.success().then_some(()).ok_or(String::from_utf8_lossy(&output.stderr).into())
    };
    let run = |tool: &str, args: Value| {
        let (reply, calls) = in_pi(&bench, &setup, &format!("call {tool} {args}"), shell);
        assert!(!reply.contains("Error") && !calls.is_empty(), "{calls:?} {reply}");
    };
    let rename = |from: &str, to: &str| {
        run("file_actions", json!({ "action": "move", "path": from, "new_path": to }));
    };
    let delete = |path: &str| run("file_actions", json!({ "action": "delete", "path": path }));

    let awkward = format!("{AWKWARD}/{AWKWARD}.txt");
    rename("a.txt", &awkward);
    assert_eq!(bench.bytes(&awkward), b"apple\n");
    bench.project.write(&awkward, b"caf\xe9 one\n");
    run("apply_edits", json!({ "path": awkward, "search": "one", "replace": "two" }));
    assert_eq!(bench.bytes(&awkward), b"caf\xe9 two\n");
    rename(".hidden", ".Hidden");
    rename("docs", "Docs");
    #[cfg(unix)]
    std::os::unix::fs::symlink("../kept", top.join(AWKWARD).join("link")).unwrap();
    delete(AWKWARD);

    let names = sextant_index::disk::children(top).map(|it| it.file_name().unwrap().to_owned());
    assert_eq!(Vec::from_iter(BTreeSet::from_iter(names)), [".Hidden", "Docs", "kept"]);
    assert!(bench.has("kept/b.txt") && bench.has("Docs/.note"));
}

#[test]
#[cfg(unix)]
fn bash_takes_every_name_as_text() {
    check_real_shell("bash", &["bash", "-c"]);
}

#[test]
#[cfg_attr(not(windows), ignore = "needs PowerShell")]
fn powershell_takes_every_name_as_text() {
    let program = if cfg!(windows) { "powershell" } else { "pwsh" };
    check_real_shell("powershell", &[program, "-NoProfile", "-NonInteractive", "-Command"]);
}
