//! `sextant hook`, with events in the shapes that Claude Code and Codex send.

use std::cell::Cell;
use std::fs;
use std::io::Write;
use std::path::PathBuf;

use serde_json::{Value, json};
use sextant_fixture::Project;

use crate::{SHOP, outcome, run, sextant};

const CLAUDE: &str = "claude-code";
const CODEX: &str = "codex";
const QUESTION: &str = "where is vat_rate defined?";
const FIX: &str = "[sextant-verify-auto-fix]";

#[derive(Clone)]
struct Agent<'p> {
    project: &'p Project,
    host: &'static str,
    /// What each of its events holds.
    fields: Value,
    calls: Cell<u32>,
}

fn hook(project: &Project, args: &[&str], input: &[u8]) -> Value {
    let mut command = sextant(project, args);
    let mut child = command.env("CLAUDE_PROJECT_DIR", project.path()).spawn().unwrap();
    _ = child.stdin.take().unwrap().write_all(input);
    let (status, stdout, stderr) = outcome(child.wait_with_output().unwrap());
    assert_eq!(status, 0, "{stderr}");
    if stdout.is_empty() { Value::Null } else { serde_json::from_str(&stdout).unwrap() }
}

fn for_model(reply: &Value) -> String {
    let text =
        reply["reason"].as_str().or(reply["hookSpecificOutput"]["additionalContext"].as_str());
    text.unwrap_or_default().to_owned()
}

fn session_folder(project: &Project) -> PathBuf {
    fs::read_dir(project.beside("cache/sessions")).unwrap().next().unwrap().unwrap().path()
}

/// Only a test of the deadline should meet it, however busy the machine.
fn configure(project: &Project, mut settings: Value) {
    settings.as_object_mut().unwrap().entry("compileTimeoutMs").or_insert(60_000.into());
    crate::write_home(project, ".pi/agent/extensions/sextant/config.json", settings.to_string());
}

impl<'p> Agent<'p> {
    fn new(project: &'p Project, host: &'static str) -> Self {
        configure(project, json!({}));
        let fields = json!({ "session_id": host, "cwd": project.path() });
        Self { project, host, fields, calls: Cell::new(0) }
    }

    fn with(&self, key: &str, value: Value) -> Self {
        let mut other = self.clone();
        other.fields[key] = value;
        other
    }

    fn cwd(&self) -> PathBuf {
        self.fields["cwd"].as_str().unwrap().into()
    }

    fn send(&self, name: &str, more: Value) -> Value {
        let mut event = self.fields.clone();
        event["hook_event_name"] = name.into();
        event.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        hook(self.project, &["hook", self.host], event.to_string().as_bytes())
    }

    fn prompt(&self, prompt: &str) -> String {
        for_model(&self.send("UserPromptSubmit", json!({ "prompt": prompt })))
    }

    /// Returns the fields of the call.
    fn start(&self, tool: &str, input: Value) -> Value {
        let id = format!("{}{}", self.fields["agent_id"], self.calls.replace(self.calls.get() + 1));
        let call = json!({ "tool_name": tool, "tool_input": input, "tool_use_id": id });
        assert_eq!(self.send("PreToolUse", call.clone()), Value::Null);
        call
    }

    /// Edits with the host's own tool, and returns the note that goes with its result.
    fn edit(&self, path: &str, old: &str, new: &str) -> String {
        let file = self.cwd().join(path);
        let text = fs::read_to_string(&file).unwrap();
        let call = if self.host == CLAUDE {
            self.start("Edit", json!({ "file_path": file, "old_string": old, "new_string": new }))
        } else {
            let lines = text.lines().filter(|line| line.contains(old));
            let hunks = lines.map(|it| format!("@@\n-{it}\n+{}\n", it.replace(old, new)));
            let hunks: String = hunks.collect();
            let patch = format!("*** Begin Patch\n*** Update File: {path}\n{hunks}*** End Patch\n");
            self.start("apply_patch", json!({ "command": patch }))
        };
        fs::write(file, text.replace(old, new)).unwrap();
        for_model(&self.send("PostToolUse", call))
    }

    fn rename_the_definition(&self) -> String {
        self.edit("shop/tax.py", "vat_rate", "levy")
    }

    fn stop_with(&self, more: Value) -> Value {
        self.send(if self.fields["agent_id"].is_null() { "Stop" } else { "SubagentStop" }, more)
    }

    fn stop(&self) -> String {
        for_model(&self.stop_with(json!({})))
    }

    fn assert_sent_back(&self) -> String {
        let request = self.stop();
        assert!(request.starts_with(FIX) && request.contains("bill.py:1"), "{request}");
        request
    }
}

#[test]
fn each_host_gets_context_a_note_and_a_fix_request_with_git_or_without() {
    for (host, make) in [(CLAUDE, Project::committed as fn(_) -> _), (CODEX, Project::new)] {
        let project = make(SHOP);
        let agent = Agent::new(&project, host);
        assert!(agent.prompt(QUESTION).contains("return 20"));
        assert!(agent.rename_the_definition().contains("shop/bill.py:1"));
        let reply = agent.stop_with(json!({}));
        assert!(for_model(&reply).starts_with(FIX));
        assert_eq!(reply["decision"] == "block", host == CODEX);
        assert_eq!(agent.edit("shop/bill.py", "vat_rate", "levy"), "");
        assert_eq!(agent.stop_with(json!({})), Value::Null);
    }
}

#[test]
fn what_the_model_holds_is_not_sent_again_until_it_is_compacted_or_changed() {
    let project = Project::committed(SHOP);
    let agent = Agent::new(&project, CLAUDE);
    let is_quoted = |line| agent.prompt(QUESTION).contains(line);
    assert!(is_quoted("return 20") && !is_quoted("return 20"));
    agent.send("SessionStart", json!({ "source": "resume" }));
    assert!(!is_quoted("return 20"));
    agent.send("SessionStart", json!({ "source": "compact" }));
    assert!(is_quoted("return 20"));

    let (file, text) = (project.path().join("shop/tax.py"), "def vat_rate(zone):\n    return 21\n");
    let result = |tool, response| {
        let input = json!({ "file_path": file });
        json!({ "tool_name": tool, "tool_input": input, "tool_response": response })
    };
    project.write("shop/tax.py", text);
    agent.send(
        "PostToolUse",
        result("Read", json!({ "file": { "content": text, "startLine": 1 } })),
    );
    assert!(!is_quoted("return 21"));
    project.write("shop/tax.py", text.replace("21", "22"));
    let lines = ["-    return 21", "+    return 22"];
    let hunk =
        json!({ "oldStart": 2, "oldLines": 1, "newStart": 2, "newLines": 1, "lines": lines });
    agent.send("PostToolUse", result("Edit", json!({ "structuredPatch": [hunk] })));
    assert!(!is_quoted("return 22"));
    project.write("shop/tax.py", text.replace("21", "23"));
    assert!(is_quoted("return 23"));
}

#[test]
fn context_and_a_reminder_together_stay_within_the_hosts_limit() {
    let project = Project::committed(SHOP);
    for n in 0..20 {
        project.write(
            &format!("shop/{}_{n}.py", "with_a_long_name".repeat(4)),
            "from shop.tax import vat_rate\n",
        );
    }
    for n in 0..300 {
        project.write(
            &format!("größe_{n}.py"),
            format!("from sums import total\n\nprint(total({n}), '合計')\n"),
        );
    }
    let body: String = (0..100).map(|n| format!("    sum += {n}  # Größe {n} 合計\n")).collect();
    project.write("sums.py", format!("def total(sum):\n{body}"));
    let (agent, task) =
        (Agent::new(&project, CODEX), "add a parameter to total in sums.py and update its callers");
    let alone = agent.with("session_id", "other".into()).prompt(task);
    agent.prompt("thanks");
    agent.rename_the_definition();
    let text = agent.prompt(task);
    let (context, reminder) = text.split_once("</sextant-context>").unwrap();
    assert!(alone.len() + reminder.len() > 9800, "{} is no test", alone.len());
    assert!(context.contains("Größe") && text.len() <= 9800, "{}", text.len());
    assert!(text.contains("</sextant-context>\n\n[sextant-verify] Earlier turns left"), "{text}");
    assert!(text.contains("shop/bill.py:1"));
}

#[test]
fn the_users_work_before_and_between_calls_is_not_blamed() {
    let project = Project::committed(SHOP);
    let agent = Agent::new(&project, CLAUDE);
    project.write("shop/tax.py", "def vat_rate(zone):\n    return 20\n\n\nprint(first_slip)\n");
    agent.prompt("go on");
    project.write("draft.py", "class Draft(:\n");
    agent.edit("shop/tax.py", "20", "21");
    project.write("shop/tax.py", "def vat_rate(zone):\n    return 21\n\n\nprint(second_slip)\n");
    assert_eq!(agent.stop_with(json!({})), Value::Null);
}

#[test]
fn where_rounds_are_reported_a_note_waits_for_the_round_and_a_refused_call_claims_nothing() {
    let project = Project::committed(SHOP);
    let agent = Agent::new(&project, CLAUDE);
    let round = || for_model(&agent.send("PostToolBatch", json!({ "tool_calls": [] })));
    agent.prompt("go on");
    agent.start("Bash", json!({ "command": "cp /etc/draft.py draft.py" }));
    project.write("draft.py", "class Draft(:\n");
    assert_eq!(round(), "");
    assert_eq!(agent.rename_the_definition(), "");
    assert_eq!(agent.edit("shop/bill.py", "vat_rate", "levy") + &round() + &agent.stop(), "");
    assert_eq!(agent.edit("shop/tax.py", "levy", "duty"), "");
    assert!(round().contains("shop/bill.py:1"));
}

#[test]
fn a_call_whose_start_or_end_goes_unreported_is_still_checked() {
    let project = Project::committed(SHOP);
    let agent = Agent::new(&project, CODEX);
    agent.prompt("go on");
    agent.start("Bash", json!({ "command": "npm run dev" }));
    std::thread::sleep(std::time::Duration::from_millis(1100));
    assert!(agent.rename_the_definition().contains("shop/bill.py:1"));
    agent.assert_sent_back();

    project.write("new.py", "def broken(:\n");
    let input = json!({ "command": "echo 'def broken(:' > new.py" });
    agent.send(
        "PostToolUse",
        json!({ "tool_name": "Bash", "tool_input": input, "tool_use_id": "x" }),
    );
    assert!(agent.stop().contains("new.py:1"));
}

#[test]
fn a_command_that_runs_on_answers_for_what_it_writes_after_later_calls() {
    let project = Project::committed(SHOP);
    let agent = Agent::new(&project, CODEX);
    agent.prompt("go on");
    agent.start("Bash", json!({ "command": "sleep 60; rm shop/tax.py" }));
    std::thread::sleep(std::time::Duration::from_millis(1100));
    agent.edit("shop/bill.py", "'eu'", "'uk'");
    agent.edit("shop/bill.py", "'uk'", "'us'");
    project.remove("shop/tax.py");
    agent.assert_sent_back();
}

#[test]
fn what_the_user_does_after_refusing_a_call_costs_no_fix_request() {
    let patch = "*** Begin Patch\n*** Delete File: shop/tax.py\n*** End Patch\n";
    for (host, tool, command) in [(CLAUDE, "Bash", "rm shop/tax.py"), (CODEX, "apply_patch", patch)]
    {
        let project = Project::committed(SHOP);
        let agent = Agent::new(&project, host);
        agent.prompt("go on");
        agent.start(tool, json!({ "command": command }));
        project.remove("shop/tax.py");
        // A command may have been cut short after it wrote, and a patch cannot.
        assert_eq!(
            agent.prompt("thanks").contains("perhaps not the agent's doing"),
            tool == "Bash"
        );
        agent.edit("shop/bill.py", "'eu'", "'uk'");
        assert_eq!(agent.stop() + &agent.prompt("thanks"), "");
    }
}

#[test]
fn an_ignored_folder_is_no_project_of_its_own() {
    let project = Project::committed(&format!("{SHOP}=== .gitignore\nprivate/\n"));
    project.write("private/deal.py", "def deal_price():\n    return 4711\n");
    let agent = Agent::new(&project, CLAUDE);
    agent.prompt("go on");
    let inside = agent.with("cwd", json!(project.path().join("private")));
    assert!(!inside.prompt("show me deal_price in deal.py").contains("4711"));
    let call = inside.start("Bash", json!({ "command": "rm ../shop/tax.py" }));
    project.remove("shop/tax.py");
    inside.send("PostToolUse", call);
    assert!(inside.assert_sent_back().contains(" ../shop/bill.py:1"));
}

#[test]
fn a_subagent_in_a_worktree_holds_up_nothing_elsewhere_and_nothing_holds_it_up() {
    let project = Project::committed(SHOP);
    project.git(&["worktree", "add", "../fix"]);
    let main = Agent::new(&project, CLAUDE);
    let helper = main.with("agent_id", "a".into()).with("cwd", json!(project.beside("fix")));
    main.prompt("go on");
    helper.start("Bash", json!({ "command": "make" }));
    assert!(main.rename_the_definition().contains("shop/bill.py:1"));
    let at_work = json!({ "background_tasks": [{ "id": "a" }] });
    assert!(for_model(&main.stop_with(at_work)).starts_with(FIX));

    let lock = fs::File::create(session_folder(&project).join("lock")).unwrap();
    lock.lock().unwrap();
    configure(&project, json!({ "compileTimeoutMs": 100 }));
    let call = json!({ "tool_name": "mcp__sextant__exec", "tool_input": { "cmd": "tree" } });
    assert!(
        helper.send("PreToolUse", call)["hookSpecificOutput"]["updatedInput"]["folder"].is_string()
    );
}

#[test]
fn a_rule_holds_in_a_folder_whose_name_looks_like_a_pattern() {
    let project = Project::new("=== [work] shop/tax.py\ndef vat_rate(): return 20\n");
    let agent = Agent::new(&project, CLAUDE).with("cwd", json!(project.path().join("[work] shop")));
    assert!(agent.with("session_id", "other".into()).prompt(QUESTION).contains("return 20"));
    project.write(
        "[work] shop/.claude/settings.json",
        r#"{"permissions": {"ask": ["Read(./tax.py)"]}}"#,
    );
    assert!(!agent.prompt(QUESTION).contains("return 20"));
}

#[test]
fn a_calls_own_folder_moves_its_claims_and_not_the_paths_of_the_answer() {
    let project = Project::new(SHOP);
    let agent = Agent::new(&project, CODEX);
    agent.prompt("go on");
    let below = agent.with("cwd", json!(project.path().join("shop")));
    let call = below.start("Bash", json!({ "command": "rm tax.py" }));
    project.remove("shop/tax.py");
    assert!(for_model(&below.send("PostToolUse", call)).contains(" shop/bill.py:1"));
    agent.assert_sent_back();
}

#[test]
fn a_patch_that_moves_or_deletes_a_file_accounts_for_that() {
    for action in ["Delete File: shop/tax.py", "Update File: shop/tax.py\n*** Move to: levy.py"] {
        let project = Project::committed(SHOP);
        let agent = Agent::new(&project, CODEX);
        agent.prompt("go on");
        let script =
            format!("apply_patch <<'END'\n*** Begin Patch\n*** {action}\n*** End Patch\nEND");
        let call = agent.start("Bash", json!({ "command": script }));
        project.remove("shop/tax.py");
        agent.send("PostToolUse", call);
        agent.assert_sent_back();
    }
}

#[test]
fn a_worktree_is_followed_whether_the_agent_enters_it_or_only_edits_there() {
    let project = Project::committed(SHOP);
    project.git(&["worktree", "add", ".claude/worktrees/fix"]);
    let agent = Agent::new(&project, CLAUDE);
    let inside = agent.with("cwd", json!(project.path().join(".claude/worktrees/fix")));
    agent.prompt("go on");
    inside.rename_the_definition();
    assert!(!inside.assert_sent_back().contains("These paths start at"));
    assert!(agent.prompt("go on").ends_with("fix."), "the reminder names the other tree");
    agent.edit(".claude/worktrees/fix/shop/bill.py", "price):", "price:");
    assert!(agent.stop().contains("These paths start at"));

    let call = json!({ "tool_name": "mcp__sextant__verify", "tool_input": { "staged": true } });
    assert_eq!(agent.send("PreToolUse", call.clone()), Value::Null);
    let input = inside.send("PreToolUse", call)["hookSpecificOutput"]["updatedInput"].take();
    assert_eq!(
        (inside.cwd(), true),
        (input["folder"].as_str().unwrap().into(), input["staged"] == true)
    );
    project.git(&["worktree", "remove", "--force", ".claude/worktrees/fix"]);
    assert_eq!(agent.stop_with(json!({})), Value::Null);
}

#[test]
fn a_subagent_answers_for_its_own_work_and_the_main_agent_for_what_is_left() {
    let project = Project::committed(SHOP);
    let main = Agent::new(&project, CLAUDE);
    let (writer, other) = (main.with("agent_id", "a".into()), main.with("agent_id", "b".into()));
    main.prompt("go on");
    other.edit("shop/bill.py", "'eu'", "'uk'");
    assert!(writer.rename_the_definition().contains("shop/bill.py:1"));
    assert_eq!(other.stop(), "");
    let at_work = json!({ "background_tasks": [{ "id": "a", "type": "subagent" }] });
    assert_eq!(main.stop_with(at_work), Value::Null);
    writer.assert_sent_back();
    assert_eq!(writer.stop(), "");
    assert_eq!(main.prompt("<task-notification>vat_rate in shop/bill.py</task-notification>"), "");
    main.assert_sent_back();
}

#[test]
fn the_main_agent_answers_for_a_subagents_call_that_ran_across_its_prompt() {
    let project = Project::committed(SHOP);
    let main = Agent::new(&project, CLAUDE);
    let helper = main.with("agent_id", "a".into());
    main.prompt("go on");
    let call = helper.start("Bash", json!({ "command": "rm shop/tax.py" }));
    main.prompt("thanks");
    project.remove("shop/tax.py");
    helper.send("PostToolUse", call);
    main.assert_sent_back();
}

#[test]
fn after_three_requests_only_the_user_hears_and_a_resumed_session_is_reminded() {
    let project = Project::committed(SHOP);
    let agent = Agent::new(&project, CLAUDE);
    agent.prompt("go on");
    let mut name = "vat_rate".to_owned();
    let replies = [1, 2, 3, 4].map(|round| {
        let last = std::mem::replace(&mut name, format!("slip{round}"));
        agent.edit("shop/bill.py", &format!("+ {last}"), &format!("+ {name}"));
        agent.stop_with(json!({}))
    });
    assert_eq!(replies.each_ref().map(|it| for_model(it).is_empty()), [false, false, false, true]);
    assert!(replies[3]["systemMessage"].as_str().unwrap().contains("slip4"));
    agent.send("SessionEnd", json!({}));
    assert!(agent.prompt("thanks").contains("slip4"));
}

#[test]
fn a_file_that_an_edit_names_needs_no_text_from_git() {
    let project = Project::committed(SHOP);
    let agent = Agent::new(&project, CODEX);
    agent.prompt("go on");
    let blob = project.git(&["rev-parse", "HEAD:shop/tax.py"]);
    project.remove(&format!(".git/objects/{}/{}", &blob[..2], blob[2..].trim()));
    agent.rename_the_definition();
    agent.assert_sent_back();
}

#[test]
fn a_session_that_ends_clean_keeps_no_text() {
    let project = Project::new(SHOP);
    let agent = Agent::new(&project, CODEX);
    agent.prompt("go on");
    agent.edit("shop/tax.py", "20", "21");
    agent.stop();
    let kept = || {
        let files = fs::read_dir(session_folder(&project)).unwrap();
        files.filter(|it| it.as_ref().unwrap().path().extension() == Some("texts".as_ref())).count()
    };
    assert_eq!(kept(), 1);
    agent.send("SessionEnd", json!({}));
    assert_eq!(kept(), 0);
}

#[test]
fn what_the_host_keeps_from_its_model_is_not_quoted() {
    let claude = |rule: &str| json!({ "permissions": { "deny": [rule] } }).to_string();
    let codex = "default_permissions = 'dev'\n[permissions.dev]\nextends = 'base'\n\
                 [permissions.base.filesystem.':workspace_roots']\n'.' = 'write'\n'**/t*.py' = 'deny'\n";
    for (host, file, settings, is_quoted) in [
        (CLAUDE, ".claude/settings.json", claude("Read(tax.py)"), false),
        (CLAUDE, ".claude/settings.json", claude("Read(./shop/**)"), false),
        (CLAUDE, ".claude/settings.json", claude("Read(/shop)"), false),
        (CLAUDE, ".claude/settings.json", claude("Read(//**/tax.*)"), false),
        (CLAUDE, ".claude/settings.json", claude("Read"), false),
        (CLAUDE, ".claude/settings.json", claude("Read(/tax.py)"), true),
        (CLAUDE, ".claude/settings.json", claude("Edit(tax.py)"), true),
        (CODEX, ".codex/config.toml", codex.to_owned(), false),
        (CODEX, ".codex/config.toml", codex.replace("= 'dev'", "= ':workspace'"), true),
    ] {
        for is_the_users in [true, false] {
            let project = Project::committed(SHOP);
            match is_the_users {
                true => crate::write_home(&project, file, &settings),
                false => project.write(file, &settings),
            }
            let context = Agent::new(&project, host).prompt(QUESTION);
            assert_eq!(context.contains("return 20"), is_quoted, "{settings}");
        }
    }
}

#[cfg(unix)]
#[test]
fn checkers_run_only_once_the_user_has_allowed_them() {
    let project = Project::committed(SHOP);
    let agent = Agent::new(&project, CLAUDE);
    configure(&project, json!({ "checkCommands": ["! grep -Hn 'return 2[1-9]' shop/tax.py"] }));
    agent.prompt("go on");
    agent.edit("shop/tax.py", "20", "21");
    assert_eq!(agent.stop(), "");
    assert!(run(&project, &["checkers"]).1.starts_with("not asked yet: ! grep"));
    assert!(run(&project, &["checkers", "--allow"]).1.starts_with("! grep"));
    agent.edit("shop/tax.py", "21", "22");
    assert!(agent.stop().contains("shop/tax.py:2"));
    for (folder, is_allowed) in [(".claude/worktrees/inside", true), ("../outside", false)] {
        project.git(&["worktree", "add", folder]);
        assert_eq!(run(&project, &["-C", folder, "checkers"]).1.starts_with("! grep"), is_allowed);
    }
    assert!(run(&project, &["checkers", "--refuse"]).1.starts_with("refused: "));
    agent.edit("shop/tax.py", "22", "23");
    assert_eq!(agent.stop(), "");
}

#[test]
fn each_feature_heeds_its_setting() {
    let project = Project::committed(SHOP);
    let agent = Agent::new(&project, CLAUDE);
    configure(&project, json!({ "injectContext": false, "verify": false }));
    assert_eq!(agent.prompt(QUESTION) + &agent.rename_the_definition() + &agent.stop(), "");
}

#[test]
fn a_hook_that_cannot_work_exits_0_and_tells_only_the_user() {
    let project = Project::committed(SHOP);
    for args in
        [&["hook"][..], &["hook", "cursor"], &["--json", "hook", CODEX, "--new"], &["hook", CODEX]]
    {
        assert_eq!(hook(&project, args, b"\xff{"), Value::Null);
    }
    let agent = Agent::new(&project, CODEX);
    agent.prompt("go on");
    let lock = fs::File::create(session_folder(&project).join("lock")).unwrap();
    lock.lock().unwrap();
    configure(&project, json!({ "verifyTimeoutMs": 200 }));
    let late = json!({ "systemMessage": "Sextant could not check this turn within 200ms." });
    assert_eq!(agent.stop_with(json!({})), late);

    let project = Project::committed(SHOP);
    fs::write(project.beside("cache"), "").unwrap();
    let reply =
        Agent::new(&project, CLAUDE).send("UserPromptSubmit", json!({ "prompt": QUESTION }));
    assert!(for_model(&reply).contains("return 20"));
    assert!(reply["systemMessage"].as_str().unwrap().contains("cannot write to the cache"));
}
