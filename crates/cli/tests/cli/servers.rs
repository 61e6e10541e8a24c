use serde_json::{Value, json};
use sextant_fixture::Project;

use crate::{SHOP, Server, places, run, sextant};

#[test]
fn every_mcp_tool_answers_with_json_and_text() {
    let project = Project::committed(SHOP);
    let mut server = Server::mcp(&project);
    let tools = server.request("tools/list", json!({}))["result"]["tools"].clone();
    let calls = [
        ("compile", json!({ "prompt": "who calls vat_rate?" }), "inject"),
        ("verify", json!({}), "findings"),
        ("def", json!({ "target": "total" }), "definitions"),
        ("impls", json!({ "target": "total" }), "definitions"),
        ("refs", json!({ "target": "vat_rate" }), "references"),
        ("inspect", json!({ "cmd": "tree" }), "ok"),
        ("exec", json!({ "cmd": "tree" }), "ok"),
    ];
    assert_eq!(tools.as_array().unwrap().len(), calls.len());
    for (tool, (name, arguments, field)) in tools.as_array().unwrap().iter().zip(calls) {
        assert_eq!(tool["name"], name);
        assert_eq!(tool["annotations"]["readOnlyHint"], name != "exec");
        assert!(tool["outputSchema"]["properties"][field].is_object(), "{tool}");
        let result = &server.tool(name, arguments)["result"];
        assert!(!result["structuredContent"][field].is_null(), "{result}");
        assert!(!result["content"][0]["text"].as_str().unwrap().is_empty(), "{result}");
    }
}

fn text_of(reply: &Value) -> &str {
    reply["result"]["content"][0]["text"].as_str().unwrap()
}

#[test]
fn unless_asked_mcp_answers_in_text_alone() {
    let project = Project::committed(SHOP);
    let mut server = Server::mcp_from(sextant(&project, &["mcp"]));
    let tools = server.request("tools/list", json!({}))["result"]["tools"].take();
    assert!(tools.as_array().unwrap().iter().all(|it| it["outputSchema"].is_null()));
    assert_eq!(tools[0]["_meta"], json!({ "anthropic/alwaysLoad": true }));
    let reply = server.tool("refs", json!({ "target": "vat_rate" }));
    assert!(
        reply["result"]["structuredContent"].is_null() && text_of(&reply).contains("shop/bill.py")
    );

    project.write(
        "uses.py",
        format!("from shop.tax import vat_rate\n{}", "vat_rate(1)\n".repeat(9000)),
    );
    let reply = server.tool("refs", json!({ "target": "vat_rate", "limit": 10_000 }));
    assert!(text_of(&reply).len() < 41_000 && text_of(&reply).ends_with("ask for less]"));
}

#[test]
fn inspect_runs_nothing_of_a_line_that_would_change_something() {
    let project = Project::committed(SHOP);
    let mut server = Server::mcp(&project);
    let mut inspect = |cmd| text_of(&server.tool("inspect", json!({ "cmd": cmd }))).to_owned();
    for cmd in [
        "tree; edit shop/tax.py 20 21",
        "file create new.txt hi",
        "rename vat_rate levy",
        "read shop/tax.py > copy.md",
        "prompt export copy.md",
        "select add shop",
    ] {
        assert!(inspect(cmd).starts_with("Blocked"), "{cmd}");
    }
    assert!(inspect("search vat_rate && rename vat_rate levy --dry-run").contains("levy('eu')"));
    assert_eq!(project.git(&["status", "--porcelain"]), "");
}

#[test]
fn a_call_can_name_a_worktree_of_the_repository_and_no_other_folder() {
    let (project, other) = (Project::committed(SHOP), Project::committed(SHOP));
    project.git(&["worktree", "add", ".claude/worktrees/fix"]);
    let mut server = Server::mcp(&project);
    let folder = ".claude/worktrees/fix";
    let edit = |folder| json!({ "cmd": "edit shop/tax.py vat_rate levy", "folder": folder });
    assert!(text_of(&server.tool("exec", edit(json!(folder)))).ends_with("fix"));
    let broken = server.tool("verify", json!({ "folder": project.path().join(folder) }));
    assert!(text_of(&broken).contains("shop/bill.py") && text_of(&broken).ends_with("fix"));
    assert!(text_of(&server.tool("verify", json!({ "folder": "" }))).starts_with("no changes"));
    for folder in [json!(other.path()), json!(".."), json!("gone"), json!(7)] {
        assert_eq!(server.tool("exec", edit(folder))["result"]["isError"], true);
    }
    assert_eq!(other.git(&["status", "--porcelain"]), "");
}

#[test]
fn mcp_heeds_its_own_clients_rules_for_reading() {
    let project = Project::committed(SHOP);
    project.write(".claude/settings.json", r#"{"permissions": {"deny": ["Read(tax.py)"]}}"#);
    for (client, expected) in [("claude-code", "`Read(tax.py)` covers it"), ("other", "return 20")]
    {
        let mut server = Server::mcp_for(client, sextant(&project, &["mcp"]));
        assert!(
            text_of(&server.tool("inspect", json!({ "cmd": "read shop/tax.py" })))
                .contains(expected)
        );
    }
}

#[test]
fn compile_for_a_model_is_never_silent() {
    let project = Project::new(SHOP);
    let mut server = Server::mcp(&project);
    let mut compile = |arguments| server.tool("compile", arguments)["result"].take();
    let prompt = "show me vat_rate";
    let seen = compile(json!({ "prompt": prompt }))["structuredContent"]["keys"].take();
    let thanks = compile(json!({ "prompt": "thanks", "lastAnswer": "Done." }));
    assert_ne!(thanks["content"][0]["text"], "");
    assert_eq!(thanks["structuredContent"]["text"], "");
    let again = compile(json!({ "prompt": prompt, "seen": seen }));
    assert!(again["content"][0]["text"].as_str().unwrap().contains("shop/tax.py"), "{again}");
    let (status, text, _) = run(&project, &["compile", "thanks", "--last-answer", "- Done."]);
    assert_eq!((status, &*text), (0, ""));
    assert_ne!(run(&project, &["compile", "zzyzx", "--explore"]).1, "");
}

#[test]
fn mcp_exec_cuts_its_output_and_says_where_to_go_on() {
    let project = Project::new(SHOP);
    project.write("table.txt", "a row of the table\n".repeat(5000));
    let mut server = Server::mcp(&project);
    let cut = server.tool("exec", json!({ "cmd": "read table.txt" }))["result"].take();
    let text = cut["content"][0]["text"].as_str().unwrap();
    let next = text.matches("a row of the table").count() + 1;
    assert!(text.len() < 41_000 && text.ends_with(&format!("start_line={next}]")), "{text}");
    assert_eq!(cut["structuredContent"]["text"], text);
    let all = server.tool("exec", json!({ "cmd": "read table.txt", "maxOutputChars": 200_000 }));
    assert_eq!(all["result"]["content"][0]["text"].to_string().matches("a row").count(), 5000);
}

#[test]
fn mcp_answers_bad_input_and_goes_on() {
    let project = Project::new(SHOP);
    let mut server = Server::mcp(&project);
    server.send("not json");
    assert_eq!(server.reply()["error"]["code"], -32700);
    server.send(r#"{"id": 3}"#);
    assert_eq!(server.reply()["error"]["code"], -32600);
    assert_eq!(server.tool("nothing", json!({}))["error"]["code"], -32602);
    assert_eq!(server.tool("def", json!({}))["result"]["isError"], true);
    project.write("shop/new.py", "def fresh(): ...\n");
    let result = &server.tool("def", json!({ "target": "fresh" }))["result"];
    assert_eq!(places(&result["structuredContent"]["definitions"]), ["shop/new.py:1"]);
}

#[test]
fn serve_answers_bad_input_and_goes_on() {
    let project = Project::new(SHOP);
    let mut server = Server::start(sextant(&project, &["serve"]));
    server.send("not json");
    assert!(server.reply()["error"]["message"].as_str().unwrap().starts_with("malformed request"));
    for method in ["nothing", "def", "verifyTurn"] {
        let reply = server.request(method, json!({}));
        assert!(reply["id"] == 7 && reply["error"]["message"].is_string(), "{reply}");
    }
    assert_eq!(server.request("status", json!({}))["result"]["symbols"], 2);
}

#[test]
fn a_turn_is_verified_with_no_git_at_all() {
    let project = Project::new(SHOP);
    let mut command = sextant(&project, &["serve"]);
    command.env("PATH", "");
    let mut server = Server::start(command);
    server.request("beginTurn", json!({}));
    server.request(
        "toolStarted",
        json!({ "id": "1", "name": "bash", "args": { "command": "rm shop/tax.py" } }),
    );
    project.remove("shop/tax.py");
    server.request("toolFinished", json!({ "id": "1", "ran": true }));
    let report =
        &server.request("verifyTurn", json!({ "mayAsk": true, "timeoutMs": 1000 }))["result"];
    assert_eq!(places(&report["findings"]), ["shop/bill.py:1"]);
    assert!(report["message"].as_str().unwrap().starts_with("[sextant-verify-auto-fix]"));
}

#[test]
fn servers_leave_quietly_when_input_ends() {
    let project = Project::new(SHOP);
    assert_eq!(run(&project, &["mcp"]), (0, String::new(), String::new()));
    let mut server = Server::mcp(&project);
    drop(server.child.stdin.take());
    assert!(server.child.wait().unwrap().success());
    assert_eq!(run(&project, &["serve"]).0, 0);
}
