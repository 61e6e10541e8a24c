use std::collections::BTreeMap;

use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::*;
use crate::failure::failure;
use crate::gates;

#[derive(Default, serde::Deserialize)]
struct Files(BTreeMap<String, String>);

impl Disk for Files {
    fn exists(&self, path: &str) -> bool {
        self.0.contains_key(path)
    }

    fn payload(&self, path: &str) -> crate::failure::Result<String> {
        self.0.get(path).cloned().ok_or_else(|| failure!("no such file"))
    }
}

pub(crate) fn parsed(text: &str) -> Result<Line> {
    parse(text, &Files::default())
}

fn gates_of(line: &Line) -> Vec<&'static str> {
    let classes = [
        ("delete", line.calls().any(gates::deletes)),
        ("workspace_switch_in_place", line.calls().any(gates::switches_in_place)),
        ("write", gates::writes(line)),
    ];
    classes.into_iter().filter_map(|(name, holds)| holds.then_some(name)).collect()
}

/// A line's reading, in the shape of a row of `readings.jsonl`.
fn reading(result: Result<Line>) -> Value {
    let line = match result {
        Ok(line) => line,
        Err(error) => {
            let kind = match error {
                ParseError::Empty | ParseError::TooLong => "unusable",
                ParseError::UnknownCommand { .. } => "unknown_command",
                ParseError::MissingArgument(_) => "missing_argument",
                ParseError::InvalidArgument(_) => "invalid_argument",
                ParseError::InvalidJson(_) => "invalid_json",
                ParseError::StdinPayload => "stdin_payload",
                ParseError::DuplicateKey(_) => "duplicate_key",
                ParseError::StrayRedirect => "stray_redirect",
                ParseError::BareText(_) | ParseError::FlagInText => "bare_text",
                ParseError::LostQuote => "lost_quote",
            };
            return json!({ "error": kind, "gates": [], "allowed_unbound": false });
        }
    };
    let mut row = json!({
        "calls": line.calls().map(|call| json!({ "tool": call.tool, "args": call.args })).collect_vec(),
        "gates": gates_of(&line),
        "allowed_unbound": gates::runs_unbound(&line),
    });
    if let Some(Redirect { path, append, .. }) = line.redirect {
        row["redirect"] = json!({ "path": path, "append": append });
    }
    row
}

/// The rows are model-labelled from the source of RepoPrompt CE's parser.
#[test]
fn every_labelled_line_reads_as_labelled() {
    let rows = include_str!("readings.jsonl").lines().collect_vec();
    assert_eq!(rows.len(), 116);
    for row in rows {
        let mut row: Object = serde_json::from_str(row).unwrap();
        let cmd = row.remove("cmd").unwrap();
        let files: Files =
            row.remove("files").map(|it| serde_json::from_value(it).unwrap()).unwrap_or_default();
        row.remove("ours");
        assert_eq!(reading(parse(cmd.as_str().unwrap(), &files)), Value::Object(row), "{cmd}");
    }
}

#[test]
fn layers_that_are_safe_only_apart_are_gated() {
    let merged = r#"call manage_workspaces {"action":"switch","open_in_new_window":true,
        "args":{"manage_workspaces":{"open_in_new_window":false}}}"#;
    assert_eq!(gates_of(&parsed(merged).unwrap()), ["workspace_switch_in_place"]);
}

#[test]
fn a_wrapper_that_only_a_lax_reader_could_open_is_refused() {
    assert!(parsed(r#"file_actions args='{"action":"delete","path":"/a",}'"#).is_err());
    let twice_encoded = json!({ "args": r#""\u007b\"action\":\"delete\"}""# });
    assert!(parsed(&format!("file_actions {twice_encoded}")).is_err());
    assert!(parsed("search '{a, \"b\"}'").is_ok());
}

#[test]
fn the_dashed_spelling_of_a_flag_wins_as_in_rp_cli() {
    let line = parsed("ws Other --new-window no --new_window yes").unwrap();
    assert_eq!(gates_of(&line), ["workspace_switch_in_place"]);
}

#[test]
fn a_file_named_like_a_range_wins() {
    let files = Files([("log:12".to_owned(), String::new())].into());
    let args = &parse("read log:12", &files).unwrap().segments[0].call.args;
    assert_eq!(json!(args), json!({ "path": "log:12" }));
}

#[test]
fn text_to_write_is_never_cut_short_by_missing_quotes() {
    assert!(parsed("file create a.txt hello world").is_err());
    assert!(parsed("edit a.py x = 1 x = 2").is_err());
    let line = parsed("edit a.sh -x '--all'").unwrap();
    assert_eq!(
        json!(line.segments[0].call.args),
        json!({ "path": "a.sh", "search": "-x", "replace": "--all" })
    );
}

#[test]
fn a_word_that_has_no_effect_is_noted() {
    for (text, ignored) in [
        ("search x -w src", "src"),
        ("search x --max many", "--max many"),
        ("tree --full src", "src"),
        ("select add a.rs --codemap b.rs", "b.rs"),
        ("def open close", "close"),
        ("git log -2 -p", "-p"),
        ("search x src -w --max 5 --regex no", ""),
        ("ws Other --new-window yes", ""),
        ("select add a.rs --files", ""),
        ("git status -s", ""),
    ] {
        assert_eq!(
            parsed(text).unwrap().segments[0].call.ignored_words.join(" "),
            ignored,
            "{text}"
        );
    }
}

#[test]
fn a_flag_after_two_dashes_still_meets_the_gates() {
    assert_eq!(gates_of(&parsed("git diff -- a.rs --artifacts").unwrap()), ["write"]);
}

#[test]
fn a_near_miss_is_suggested() {
    assert!(parsed("serach x").unwrap_err().to_string().contains("did you mean `search`"));
}

#[test]
fn deep_nesting_is_an_error_and_no_overflow() {
    assert!(parsed(&format!("call x {}", "{\"args\":".repeat(100_000))).is_err());
    assert!(parsed(&format!("read_file {}=1", "a.".repeat(100_000))).is_err());
}

fn soup() -> impl Strategy<Value = String> {
    let pieces = "read search select edit file call prompt ws tabs git file_actions args action delete \
                  path= --all -C -5 -- - \" ' \\ ; && & > >> | { } [ ] : , = . @ 0 99999999999999999999 é \u{301} İ";
    let piece =
        prop::sample::select(pieces.split(' ').chain([" "; 12]).chain(["\n", "\0"]).collect_vec());
    prop::collection::vec(piece, 0..24).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_line_makes_the_parser_panic(command in "(read|search|select|edit|file|call x|prompt|ws|git|read_file|) ", rest in prop_oneof![soup(), ".*"]) {
        if let Ok(line) = parsed(&(command + &rest)) {
            gates_of(&line);
            line.calls().for_each(|call| drop(call.innermost()));
        }
    }
}

#[test]
fn a_change_that_asks_for_a_dry_run_is_refused() {
    for text in [
        "edit a.rs old new --dry-run",
        "file delete a.rs --dry_run",
        "apply_edits path=a.rs search=old replace=new dry_run=true",
        r#"call file_actions {"action": "move", "path": "a", "new_path": "b", "dryRun": true}"#,
    ] {
        assert!(parsed(text).unwrap_err().to_string().contains("no dry run"), "{text}");
    }
    assert!(parsed("search old --dry-run").is_ok());
}

#[test]
fn a_question_is_read_whole_or_refused() {
    for text in [
        "chat what's this --new",
        "chat it's here, isn't it",
        r#"chat why is "x" unset"#,
        r#"plan "call f("x") twice""#,
        "chat what does --name do here",
        "builder what's slow --type question",
        "oracle_send message=what's",
    ] {
        assert!(parsed(text).unwrap_err().to_string().contains("double quotes"), "{text}");
    }
    for (text, message, is_addition) in [
        (r#"newchat "--force is broken, why?""#, "--force is broken, why?", true),
        (r#"review --staged "it's late""#, "it's late", true),
        (r#"chat why not --name="my chat""#, "why not", false),
        (r#"oracle_send message="it's late""#, "it's late", false),
    ] {
        let call = &parsed(text).unwrap().segments[0].call;
        assert_eq!((&call.args["message"], call.is_addition), (&json!(message), is_addition));
        assert!(call.ignored_words.is_empty(), "{text}");
    }
}
