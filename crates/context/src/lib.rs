//! Compiles a prompt into the code that it is about.

mod api;

use sextant_index::Snapshot;

pub use api::{CompileRequest, CompileResponse, DEFAULT_BUDGET, Procedure, RankedFile};

/// The context for a prompt.
pub fn compile(snapshot: &Snapshot<'_>, _request: &CompileRequest) -> CompileResponse {
    CompileResponse { partial: snapshot.is_partial(), ..CompileResponse::default() }
}

/// The paths of the `limit` files that best fit `prompt`, best first.
pub fn rank(_snapshot: &Snapshot<'_>, _prompt: &str, _limit: usize) -> Vec<String> {
    Vec::new()
}
