//! The tools' names, descriptions and schemas.

use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;
use sextant_engine::{
    CompileRequest, CompileResponse, Definitions, Error, Lookup, References, Request,
};

pub(super) fn list() -> Vec<Tool> {
    vec![
        reader::<CompileRequest, CompileResponse>(
            "compile",
            "The code that a question or task is about: definitions, callers, tests and ranked \
             files, with paths and line numbers. Pass the request in full, with any stack trace. \
             Use it before searching.",
        ),
        reader::<Lookup, Definitions>(
            "def",
            "Where a function, method, type or variable is defined.",
        ),
        reader::<Lookup, References>(
            "refs",
            "Every use of a symbol, resolved through scopes, imports and types. A use marked \
             `likely` has the right name and a receiver of unknown type.",
        ),
    ]
}

/// The request that a call stands for; none if there is no such tool.
pub(super) fn request(tool: &str, arguments: JsonObject) -> Option<Result<Request, Error>> {
    Some(match tool {
        "compile" => parse(arguments).map(Request::Compile),
        "def" => parse(arguments).map(Request::Def),
        "refs" => parse(arguments).map(Request::Refs),
        _ => return None,
    })
}

/// A tool that changes nothing.
fn reader<Input: JsonSchema + 'static, Output: JsonSchema + 'static>(
    name: &'static str,
    description: &'static str,
) -> Tool {
    Tool::new(name, description, JsonObject::new())
        .with_input_schema::<Input>()
        .with_output_schema::<Output>()
        .annotate(ToolAnnotations::new().read_only(true).open_world(false))
}

fn parse<T: DeserializeOwned>(arguments: JsonObject) -> Result<T, Error> {
    serde_json::from_value(Value::Object(arguments))
        .map_err(|error| Error::new(format!("bad arguments: {error}")))
}
