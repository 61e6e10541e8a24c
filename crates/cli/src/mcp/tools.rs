//! The tools' names, descriptions and schemas.

use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use schemars::transform::RestrictFormats;
use serde::de::DeserializeOwned;
use serde_json::Value;
use sextant_engine::{
    CompileRequest, CompileResponse, Definitions, Error, ExecCall, ExecResponse, Lookup,
    References, Report, Request, VerifyRequest,
};

pub(super) fn list() -> Vec<Tool> {
    let read_only = || ToolAnnotations::new().read_only(true);
    vec![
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
        tool::<ExecCall, ExecResponse>(
            "exec",
            "Runs one line of workspace commands, joined by && or ;. It is not a shell. \
             `tree [DIR]`, `search PATTERN [DIR]`, `structure PATH` (signatures only), \
             `read PATH [START [LIMIT]]`, `edit PATH OLD NEW`, `file create|delete`, \
             `rename TARGET NEW_NAME` and `move OLD NEW` (uses and imports follow), \
             `git status|diff|log`, `verify`, `select`, `context`. `help` lists them all.",
            ToolAnnotations::new().read_only(false).destructive(true),
        ),
    ]
}

/// The request that a call stands for; none if there is no such tool.
pub(super) fn request(tool: &str, arguments: JsonObject) -> Option<Result<Request, Error>> {
    Some(match tool {
        "compile" => parse(arguments).map(Request::Compile),
        "def" => parse(arguments).map(Request::Def),
        "impls" => parse(arguments).map(Request::Impls),
        "refs" => parse(arguments).map(Request::Refs),
        "verify" => parse(arguments).map(Request::Verify),
        "exec" => parse(arguments).map(Request::ExecCall),
        _ => return None,
    })
}

fn tool<Input: JsonSchema, Output: JsonSchema>(
    name: &'static str,
    description: &'static str,
    hints: ToolAnnotations,
) -> Tool {
    Tool::new(name, description, schema::<Input>())
        .with_raw_output_schema(schema::<Output>().into())
        .annotate(hints.open_world(false))
}

fn schema<T: JsonSchema>() -> JsonObject {
    // Clients warn of formats that the standard lacks, such as `uint32`.
    let settings = SchemaSettings::draft2020_12().with_transform(RestrictFormats::default());
    std::mem::take(settings.into_generator().into_root_schema_for::<T>().ensure_object())
}

fn parse<T: DeserializeOwned>(arguments: JsonObject) -> Result<T, Error> {
    serde_json::from_value(Value::Object(arguments))
        .map_err(|error| Error::new(format!("bad arguments: {error}")))
}
