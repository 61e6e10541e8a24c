//! Context for a prompt. A review takes verify's help, which the context crate cannot reach.

use sextant_context::{CompileRequest, CompileResponse, review};
use sextant_index::Index;
use sextant_verify::compare;

use crate::Error;
use crate::settings::Settings;

pub(crate) fn compile(
    index: &Index,
    settings: &Settings,
    request: &CompileRequest,
) -> Result<CompileResponse, Error> {
    Ok(index.query(|snapshot| {
        review(snapshot, request, |between| compare(snapshot, between, &settings.disabled_rules))
            .unwrap_or_else(|| sextant_context::compile(snapshot, request))
    })?)
}
