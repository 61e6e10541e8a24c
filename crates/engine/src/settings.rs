//! The user's settings: every key, with its default. `config.schema.json` is generated from them.
//!
//! A fault costs only the value or the file that it is in. The extension reports it, since it must
//! read the same file to work without an engine.

use std::path::PathBuf;
use std::{env, fs};

use jsonc_parser::ast::Object;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use sextant_verify::Rule;
use sextant_workspace::WorkspaceBackend;
use ts_rs::TS;

use crate::checkers::CheckersSetting;

const BUDGETS: std::ops::RangeInclusive<usize> = 500..=200_000;
/// The one key of the engine's that `pi-repoprompt-cli`'s file may set too.
const INHERITED: &str = "autoSelectReadSlices";

/// What computes the context and the check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "lowercase")]
pub(crate) enum AnalysisBackend {
    Embedded,
    Roam,
}

/// What the user has set, and the defaults.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Settings {
    /// Give the model the code that each prompt is about.
    pub inject_context: bool,
    /// The most characters injected for one prompt.
    #[schemars(range(min = *BUDGETS.start(), max = *BUDGETS.end()))]
    pub(crate) context_budget: usize,
    /// How long a prompt waits for its context. ROAM_COMPILE_TIMEOUT overrides it.
    #[schemars(range(min = 1))]
    pub compile_timeout_ms: u64,
    /// Gitignore patterns of files whose text is never sent unasked, nor by rp_exec.
    never_quote: Vec<String>,
    /// Check what each turn changed, and ask the model to fix what it broke.
    pub verify: bool,
    /// Verify rules to switch off.
    #[schemars(with = "Vec<Rule>")]
    pub(crate) disabled_rules: Vec<String>,
    /// Whether the project's own checkers, such as tsc or cargo check, run after each turn.
    pub(crate) checkers: CheckersSetting,
    /// Shell commands to run as checkers, in place of those that are found.
    pub(crate) check_commands: Vec<String>,
    /// How long the check after a turn may take. ROAM_VERIFY_TIMEOUT overrides it.
    #[schemars(range(min = 1))]
    pub verify_timeout_ms: u64,
    /// What computes the context and the check.
    pub(crate) analysis_backend: AnalysisBackend,
    /// Draw each tool call in two lines.
    quiet_rendering: bool,
    /// Tools to leave in Pi's own form.
    stock_tools: Vec<String>,
    /// Shorten a repeated read to a marker or a diff.
    readcache_read_file: bool,
    /// Give the model rp_exec and rp_bind.
    rp_exec: bool,
    /// What runs rp_exec. auto takes RepoPrompt when its command is on PATH.
    pub(crate) workspace_backend: WorkspaceBackend,
    /// Folders that rp_exec may use besides the working folder.
    pub(crate) workspace_roots: Vec<String>,
    /// Add what rp_exec reads to the selection.
    pub(crate) auto_select_read_slices: bool,
    /// The PROVIDER/ID that chat, plan and review ask. Unset, it is the session's model.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    #[ts(optional)]
    pub(crate) oracle_model: Option<String>,
    /// Lines of a collapsed rp_exec result. Unset, it is a one-line summary.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "u64")]
    #[ts(optional)]
    collapsed_max_lines: Option<u64>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            inject_context: true,
            context_budget: sextant_context::DEFAULT_BUDGET,
            compile_timeout_ms: 6000,
            never_quote: Vec::new(),
            verify: true,
            disabled_rules: Vec::new(),
            checkers: CheckersSetting::Ask,
            check_commands: Vec::new(),
            verify_timeout_ms: 90_000,
            analysis_backend: AnalysisBackend::Embedded,
            quiet_rendering: true,
            stock_tools: Vec::new(),
            readcache_read_file: true,
            rp_exec: true,
            workspace_backend: WorkspaceBackend::Auto,
            workspace_roots: Vec::new(),
            auto_select_read_slices: true,
            oracle_model: None,
            collapsed_max_lines: None,
        }
    }
}

impl Settings {
    /// Those of the settings file.
    pub fn read() -> Self {
        let bytes = |owner| path(owner).and_then(|it| fs::read(it).ok()).unwrap_or_default();
        Self::from_files(&bytes("repoprompt-cli"), &bytes("sextant"))
    }

    fn from_files(inherited: &[u8], own: &[u8]) -> Self {
        let inherited = entries(inherited).into_iter().filter(|(key, _)| key == INHERITED);
        let of = |entries: Map<_, _>| serde_json::from_value::<Self>(entries.into()).ok();
        let is_sound = |entry: &(String, Value)| {
            // A folder's name that was saved as Latin-1 would match no folder, in silence.
            !entry.1.to_string().contains(char::REPLACEMENT_CHARACTER)
                && of(Map::from_iter([entry.clone()])).is_some_and(|it| it.is_in_range())
        };
        of(inherited.chain(entries(own)).filter(is_sound).collect()).unwrap_or_default()
    }

    fn is_in_range(&self) -> bool {
        let is_rule = |name: &String| Rule::ALL.iter().any(|rule| rule.name() == name);
        BUDGETS.contains(&self.context_budget) && self.disabled_rules.iter().all(is_rule)
    }
}

/// The settings file of the Pi package `owner`.
pub(crate) fn path(owner: &str) -> Option<PathBuf> {
    let moved = env::var_os("PI_CODING_AGENT_DIR").filter(|it| !it.is_empty()).map(PathBuf::from);
    let folder = moved.unwrap_or_else(|| "~/.pi/agent".into());
    let folder = match folder.strip_prefix("~") {
        Ok(below) => env::home_dir()?.join(below),
        Err(_) => folder,
    };
    Some(folder.join("extensions").join(owner).join("config.json"))
}

/// The grammar of settings files: JSON, with comments and trailing commas.
pub fn with_comments() -> jsonc_parser::ParseOptions {
    jsonc_parser::ParseOptions {
        allow_comments: true,
        allow_trailing_commas: true,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        ..Default::default()
    }
}

/// Each key of a settings file with its value, repeats included; none if it is no JSON object.
pub(crate) fn parse(bytes: &[u8]) -> Option<Vec<(String, Value)>> {
    let text = String::from_utf8_lossy(bytes);
    let text = text.trim_start_matches('\u{feff}');
    match jsonc_parser::parse_to_ast(text, &Default::default(), &with_comments()).ok()?.value {
        None => Some(Vec::new()),
        Some(jsonc_parser::ast::Value::Object(Object { properties, .. })) => Some(
            properties.into_iter().map(|it| (it.name.into_string(), it.value.into())).collect(),
        ),
        Some(_) => None,
    }
}

fn entries(bytes: &[u8]) -> Vec<(String, Value)> {
    parse(bytes).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use schemars::generate::SchemaSettings;
    use schemars::transform::RecursiveTransform;
    use serde_json::json;

    use super::*;

    #[test]
    fn a_bad_value_costs_only_itself_and_a_bad_file_all_of_its_own() {
        let inherited = br#"{"autoSelectReadSlices": false, "contextBudget": 900}"#;
        let from_theirs = Settings { auto_select_read_slices: false, ..Settings::default() };
        let own = b"\xef\xbb\xbf{ // caf\xe9\r\n \"contextBudget\": 20, \"analysisBackend\": \"roam\", \"x\": 1,\r\n\
            \"disabledRules\": [\"complexty\"], \"workspaceRoots\": [\"caf\xe9\"], \"workspaceBackend\": 3,}";
        let with_roam = Settings { analysis_backend: AnalysisBackend::Roam, ..from_theirs.clone() };
        assert_eq!(Settings::from_files(inherited, own), with_roam);
        let lacks_a_comma = br#"{"analysisBackend": "roam" "verify": false}"#;
        assert_eq!(Settings::from_files(inherited, lacks_a_comma), from_theirs);
        let own = br#"{"autoSelectReadSlices": true}"#;
        assert_eq!(Settings::from_files(inherited, own), Settings::default());
    }

    #[test]
    fn the_schema_for_editors_and_the_extension_is_current() {
        let plainly = |schema: &mut schemars::Schema| {
            schema.remove("format");
            if let Some(Value::Array(choices)) = schema.remove("oneOf") {
                schema
                    .insert("enum".into(), choices.iter().map(|it| it["const"].clone()).collect());
            }
        };
        let generator = SchemaSettings::default().with(|it| {
            (it.inline_subschemas, it.meta_schema) = (true, None);
        });
        let generator = generator.with_transform(RecursiveTransform(plainly)).into_generator();
        let mut schema = generator.into_root_schema_for::<Settings>().to_value();
        schema["title"] = "Sextant settings".into();
        schema["properties"]["$schema"] = json!({ "type": "string" });
        crate::protocol::assert_current("config.schema.json", &format!("{schema:#}\n"));
    }
}
