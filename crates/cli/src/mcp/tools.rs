//! The tools' names, descriptions and schemas.

use rmcp::model::{JsonObject, Tool};
use sextant_engine::{Error, Request};

pub(super) fn list() -> Vec<Tool> {
    Vec::new()
}

/// The request that a call stands for; none if there is no such tool.
pub(super) fn request(_tool: &str, _arguments: JsonObject) -> Option<Result<Request, Error>> {
    None
}
