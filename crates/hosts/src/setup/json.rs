//! Our entries in a JSON file of settings. All else in it stays, comments too.

use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstObjectProp, CstRootNode};
use serde_json::{Value, json};
use sextant_engine::with_comments;

use super::entries::{self, NAME};
use crate::Host;

/// The text with hooks that run `program`, or with none of ours. A hook that is there keeps its
/// place, since Codex trusts each by that.
pub(super) fn with_hooks(text: &str, host: Host, program: Option<&str>) -> Result<String, String> {
    edit(text, |top| {
        let Some(program) = program else { return Ok(remove_hooks(top, host)) };
        let hooks = top.object_value_or_create("hooks").ok_or("`hooks` is not an object")?;
        let wanted = entries::handler(host, program);
        for &(event, matcher) in entries::subscriptions(host) {
            let not_a_list = || format!("`hooks.{event}` is not a list");
            let groups = hooks.array_value_or_create(event).ok_or_else(not_a_list)?;
            let found = own_hooks(&groups, host);
            for (group, handler) in &found {
                // A command that the user has dressed up, as with a variable, stays as it is.
                let present = handler.to_serde_value().unwrap_or_default();
                let plain =
                    entries::program_of_hook(host, &present).map(|it| entries::handler(host, &it));
                if plain.is_some_and(|it| it["command"] == present["command"]) {
                    wanted.as_object().into_iter().flatten().for_each(|(k, v)| set(handler, k, v));
                }
                let is_alone =
                    group.array_value("hooks").is_some_and(|it| it.elements().len() == 1);
                matcher.filter(|_| is_alone).inspect(|it| set(group, "matcher", &json!(it)));
            }
            if found.is_empty() {
                let matcher = matcher.map(|it| ("matcher".to_owned(), it.into()));
                let handlers = ("hooks".to_owned(), input(&json!([wanted])));
                groups
                    .append(CstInputValue::Object(matcher.into_iter().chain([handlers]).collect()));
            }
        }
        Ok(true)
    })
}

/// The text with an MCP server that runs `program`, or without ours. One that is there keeps its
/// arguments and its environment.
pub(super) fn with_server(text: &str, program: Option<&str>) -> Result<String, String> {
    const SERVERS: &str = "mcpServers";
    edit(text, |top| {
        let present = top.object_value(SERVERS).and_then(|it| it.get(NAME));
        let entry = present.as_ref().and_then(CstObjectProp::to_serde_value).unwrap_or_default();
        let is_us = |word: &Value| word.as_str().is_some_and(entries::is_ours);
        let is_direct = is_us(&entry["command"]);
        // Or else it may go through a launcher, such as `npx`.
        let is_ours = is_direct || entry["args"].as_array().is_some_and(|it| it.iter().any(is_us));
        match (present, program) {
            (Some(_), Some(_)) if !is_ours => return Err(entries::server_is_taken()),
            (Some(server), Some(program)) => {
                let server = server.object_value().filter(|_| is_direct);
                server.inspect(|it| set(it, "command", &json!(program)));
            }
            (None, Some(program)) => {
                let servers = top.object_value_or_create(SERVERS);
                let server = json!({ "type": "stdio", "command": program, "args": ["mcp"] });
                servers.ok_or("`mcpServers` is not an object")?.append(NAME, input(&server));
            }
            (Some(server), None) if is_ours => {
                server.remove();
                remove_if_empty(top.get(SERVERS));
            }
            (_, None) => return Ok(false),
        }
        Ok(true)
    })
}

/// `change` says whether it did anything.
fn edit(
    text: &str,
    change: impl FnOnce(&CstObject) -> Result<bool, String>,
) -> Result<String, String> {
    let root = CstRootNode::parse(text, &with_comments()).map_err(|error| error.to_string())?;
    let top = root.object_value_or_create().ok_or("it is not a JSON object")?;
    Ok(if change(&top)? { root.to_string() } else { text.to_owned() })
}

fn remove_hooks(top: &CstObject, host: Host) -> bool {
    let mut has_removed = false;
    for event in top.object_value("hooks").iter().flat_map(CstObject::properties) {
        let found = event.array_value().map(|it| own_hooks(&it, host)).unwrap_or_default();
        for (group, handler) in found.iter().rev().cloned() {
            handler.remove();
            let is_spent = group.array_value("hooks").is_some_and(|it| it.elements().is_empty());
            // Codex trusts a hook by its place, so an empty group keeps the user's later ones running.
            let holds_place =
                host == Host::Codex && group.next_siblings().any(|it| it.as_object().is_some());
            if is_spent && !holds_place && !has_comment(&group.clone().into()) {
                group.remove();
            }
        }
        if !found.is_empty() {
            has_removed = true;
            remove_if_empty(Some(event));
        }
    }
    remove_if_empty(top.get("hooks").filter(|_| has_removed));
    has_removed
}

/// Each of our hooks among an event's groups, after its group.
fn own_hooks(groups: &CstArray, host: Host) -> Vec<(CstObject, CstObject)> {
    let objects = |list: &CstArray| list.elements().into_iter().filter_map(|it| it.as_object());
    let is_ours = |it: &CstObject| {
        it.to_serde_value().is_some_and(|it| entries::program_of_hook(host, &it).is_some())
    };
    let of_group = |group: CstObject| {
        let handlers = group.array_value("hooks").into_iter().flat_map(move |it| objects(&it));
        handlers.filter(is_ours).map(move |handler| (group.clone(), handler))
    };
    objects(groups).flat_map(of_group).collect()
}

fn set(object: &CstObject, key: &str, value: &Value) {
    match object.get(key) {
        Some(present) if present.to_serde_value().as_ref() == Some(value) => {}
        Some(present) => present.set_value(input(value)),
        None => drop(object.append(key, input(value))),
    }
}

fn remove_if_empty(property: Option<CstObjectProp>) {
    let is_empty = |it: &CstObjectProp| {
        it.to_serde_value().is_some_and(|it| it == json!([]) || it == json!({}))
            && !has_comment(&it.clone().into())
    };
    property.into_iter().filter(is_empty).for_each(CstObjectProp::remove);
}

fn has_comment(node: &CstNode) -> bool {
    node.is_comment() || node.children().iter().any(has_comment)
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => text.into(),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => {
            CstInputValue::Object(fields.iter().map(|(key, it)| (key.clone(), input(it))).collect())
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const PROGRAM: &str = "/opt/it's here/sextant";

    fn value(text: &str) -> Value {
        jsonc_parser::parse_to_serde_value(text, &with_comments()).unwrap()
    }

    fn with_both(text: &str, program: Option<&str>) -> String {
        with_server(&with_hooks(text, Host::ClaudeCode, program).unwrap(), program).unwrap()
    }

    #[test]
    fn a_moved_program_changes_only_the_commands() {
        let before =
            with_both("", Some("/old/sextant")).replace("\"stdio\"", "\"stdio\", \"env\": {}");
        assert_eq!(with_both(&before, Some("/new/sextant")), before.replace("/old/", "/new/"));
    }

    #[test]
    fn a_hook_that_shares_its_group_leaves_the_others_and_the_matcher() {
        let theirs = json!({ "type": "command", "command": "lint hook claude-code" });
        let ours = entries::handler(Host::ClaudeCode, PROGRAM);
        let text =
            |all| json!({ "hooks": { "PreToolUse": [{ "matcher": "Bash", "hooks": all }] } });
        let shared = text(json!([theirs, ours]));
        let after = with_both(&shared.to_string(), Some(PROGRAM));
        assert_eq!(value(&after)["hooks"]["PreToolUse"], shared["hooks"]["PreToolUse"]);
        assert_eq!(value(&with_both(&after, None)), text(json!([theirs])));
    }

    // On Windows, Claude Code's hook has no shell line to dress up.
    #[cfg(unix)]
    #[test]
    fn a_hook_or_a_server_that_the_user_has_dressed_up_stays_so() {
        let before = with_both("", Some("/old/sextant"))
            .replace("/old/sextant hook", "SEXTANT_LOG=debug nice sextant hook")
            .replace("\"/old/sextant\"", "\"npx\"")
            .replace("\"mcp\"", "\"pi-sextant\", \"mcp\"");
        assert_eq!(with_both(&before, Some(PROGRAM)), before);
        assert_eq!(value(&with_both(&before, None)), json!({}));
    }

    #[test]
    fn what_is_not_of_the_hosts_shape_is_refused() {
        for text in ["[]", r#"{"hooks": []}"#, r#"{"hooks": {"Stop": {}}}"#, "{a: 1}", "{} {}"] {
            assert!(with_hooks(text, Host::Codex, Some(PROGRAM)).is_err(), "{text}");
        }
        let taken = r#"{"mcpServers": {"sextant": {"command": "navigator"}}}"#;
        assert!(with_server(taken, Some(PROGRAM)).is_err());
        assert_eq!(with_server(taken, None).unwrap(), taken);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn removal_undoes_any_setup(
            events in prop::sample::subsequence(vec!["Stop", "PreToolUse", "Notification"], 0..=3),
            has_server: bool,
            indent in prop::sample::select(vec!["  ", "    ", "\t"]),
            commented in prop::collection::vec(0..40_usize, 0..4),
        ) {
            let mut settings = json!({ "model": "big", "z": [1.50, "é"] });
            for event in events {
                settings["hooks"][event] = json!([{ "hooks": [{ "command": "say done" }] }]);
            }
            if has_server {
                settings["mcpServers"]["notes"] = json!({ "command": "notes" });
            }
            let line = |(at, line): (usize, &str)| {
                let comment = commented.contains(&at).then(|| format!(" // note {at}"));
                format!("{}{}\n", line.replace("  ", indent), comment.unwrap_or_default())
            };
            let before: String = format!("{settings:#}").lines().enumerate().map(line).collect();
            let after = with_both(&before, Some(PROGRAM));
            prop_assert_eq!(&value(&after)["mcpServers"][NAME]["command"], PROGRAM);
            prop_assert_eq!(&with_both(&after, Some(PROGRAM)), &after);
            prop_assert_eq!(with_both(&after, None), before);
        }
    }
}
