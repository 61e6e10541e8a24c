//! The tools' names, descriptions and schemas.

use std::path::PathBuf;

use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use schemars::transform::RestrictFormats;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use sextant_engine::{
    CompileRequest, CompileResponse, Definitions, Error, ExecCall, ExecResponse, InspectCall,
    Lookup, References, Report, Request, VerifyRequest,
};

const FOLDER: &str = "folder";
/// Claude Code otherwise shows a tool's name alone, until the model searches for it.
const ALWAYS_LOADED: [&str; 2] = ["compile", "verify"];

pub(super) fn list(is_structured: bool) -> Vec<Tool> {
    let read_only = || ToolAnnotations::new().read_only(true);
    let mut tools = vec![
        tool::<CompileRequest, CompileResponse>(
            "compile",
            "The code that a question or task is about: definitions, callers, tests and ranked \
             files, with paths and line numbers. Pass the request in full, with any stack trace. \
             Use it before searching.",
            read_only(),
        ),
        tool::<VerifyRequest, Report>(
            "verify",
            "What the uncommitted changes provably broke: syntax, missing imports and names, uses \
             of what was removed, calls that cannot fit. Takes milliseconds; use it after editing.",
            read_only(),
        ),
        tool::<Lookup, Definitions>(
            "def",
            "Where a function, method, type or variable is defined, with its body.",
            read_only(),
        ),
        tool::<Lookup, Definitions>(
            "impls",
            "The types that implement or extend a type, or the methods that override a method.",
            read_only(),
        ),
        tool::<Lookup, References>(
            "refs",
            "The uses of a symbol, resolved through scopes, imports and types. A use marked \
             `likely` has a receiver of unknown type, or goes through a base, an alias or an \
             accessor. If none is found, it says what may still use the symbol.",
            read_only(),
        ),
        tool::<InspectCall, ExecResponse>(
            "inspect",
            "Runs one line of workspace commands that only look, joined by && or ;. It is not a \
             shell. `tree [DIR]`, `search PATTERN [DIR]`, `structure PATH` (signatures only), \
             `read PATH [START [LIMIT]]`, `git status|diff|log|show|blame`, and `rename` or `move` \
             with `--dry-run`.",
            read_only(),
        ),
        tool::<ExecCall, ExecResponse>(
            "exec",
            "Runs one line of workspace commands, joined by && or ;. It is not a shell. \
             `tree [DIR]`, `search PATTERN [DIR]`, `structure PATH` (signatures only), \
             `read PATH [START [LIMIT]]`, `edit PATH OLD NEW`, `file create|delete`, \
             `rename TARGET NEW_NAME` and `move OLD NEW` (uses and imports follow), \
             `git status|diff|log`, `verify`, `select`, `context`. `help` lists them all.",
            ToolAnnotations::new().read_only(false).destructive(true),
        ),
    ];
    tools.iter_mut().filter(|_| !is_structured).for_each(|tool| tool.output_schema = None);
    tools
}

/// Takes out the argument that every tool has. Some models fill in each optional one, with nothing.
pub(super) fn take_folder(arguments: &mut JsonObject) -> Result<Option<PathBuf>, Error> {
    let folder: Option<PathBuf> = parse(arguments.remove(FOLDER).unwrap_or_default())?;
    Ok(folder.filter(|it| !it.as_os_str().is_empty()))
}

/// The request that a call stands for; none if there is no such tool.
pub(super) fn request(tool: &str, arguments: JsonObject) -> Option<Result<Request, Error>> {
    Some(match tool {
        "compile" => parse(arguments).map(Request::Compile),
        "def" => parse(arguments).map(Request::Def),
        "impls" => parse(arguments).map(Request::Impls),
        "refs" => parse(arguments).map(Request::Refs),
        "verify" => parse(arguments).map(Request::Verify),
        "inspect" => parse(arguments).map(Request::Inspect),
        "exec" => parse(arguments).map(Request::ExecCall),
        _ => return None,
    })
}

fn tool<Input: JsonSchema, Output: JsonSchema>(
    name: &'static str,
    description: &'static str,
    hints: ToolAnnotations,
) -> Tool {
    let mut input = schema::<Input>();
    input["properties"][FOLDER] = json!({
        "type": "string",
        "description": "The folder to work in, if not the first: another worktree of the repository.",
    });
    let mut tool = Tool::new(name, description, input)
        .with_raw_output_schema(schema::<Output>().into())
        .annotate(hints.open_world(false));
    let always = || JsonObject::from_iter([("anthropic/alwaysLoad".to_owned(), true.into())]);
    tool.meta = ALWAYS_LOADED.contains(&name).then(|| always().into());
    tool
}

fn schema<T: JsonSchema>() -> JsonObject {
    // Clients warn of formats that the standard lacks, such as `uint32`.
    let settings = SchemaSettings::draft2020_12().with_transform(RestrictFormats::default());
    std::mem::take(settings.into_generator().into_root_schema_for::<T>().ensure_object())
}

fn parse<T: DeserializeOwned>(arguments: impl Into<Value>) -> Result<T, Error> {
    serde_json::from_value(arguments.into())
        .map_err(|error| Error::new(format!("bad arguments: {error}")))
}
