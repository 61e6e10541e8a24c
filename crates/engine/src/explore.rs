//! `compile` for a model that asked, and so must get an answer.

use std::path::PathBuf;
use std::sync::Arc;

use sextant_context::{CompileRequest, CompileResponse};
use sextant_index::{Index, Root, Withheld};
use sextant_syntax::printable;
use sextant_workspace::{ExploreParams, Findings};

use crate::Error;
use crate::compile::compile;
use crate::settings::Settings;

const UNASKED: &str = "it was not passed for this answer";

/// The answer to Pi's `explore`, made as if the files `without` were withheld too.
pub(crate) fn explore(
    index: &Index,
    settings: &Settings,
    params: &ExploreParams,
    without: &[PathBuf],
) -> Result<Findings, Error> {
    let root = index.root();
    let _narrowed = (!without.is_empty()).then(|| Narrowed::new(root, without));
    let request = CompileRequest {
        prompt: params.question.clone(),
        budget: Some(settings.context_budget),
        recent_files: Some(params.recent_files.clone()),
        seen: Some(params.seen.clone()),
        explore: Some(true),
        ..CompileRequest::default()
    };
    let mut response = compile(index, settings, &request)?;
    if !response.inject {
        response.shown = response.files.iter().map(|file| file.path.clone()).collect();
    }
    let text = match response.inject {
        true => std::mem::take(&mut response.text),
        false => in_place_of_code(root, &response),
    };
    // Best first, since the user is asked about only a few.
    let others = response.sources.iter().filter(|path| !response.shown.contains(path));
    // A withheld file may be named, and has given nothing else.
    let files = response.shown.iter().chain(others).filter(|path| !root.withholds(path));
    let files = files.map(|path| root.path().join(path)).collect();
    Ok(Findings { text, files, details: serde_json::to_value(response).map_err(Error::new)? })
}

/// What a model is told when `response` has no text.
pub(crate) fn in_place_of_code(root: &Root, response: &CompileResponse) -> String {
    if let Some(why) = root.withheld().reason_for_all() {
        return format!("No file can be shown: {why}.");
    }
    let mut text = match response.files.is_empty() {
        true => "Nothing in the project fits this. Try the words that its code would use.",
        false => "No code that you lack fits closely enough to quote. The nearest files:",
    }
    .to_owned();
    for file in &response.files {
        text.extend(["\n", &printable(&root.display(&file.path))]);
    }
    text.extend(
        response.partial.then_some("\nThe index is still being built, so there may be more."),
    );
    text
}

/// Withholds more files while it lives. The engine takes no other request meanwhile.
struct Narrowed<'a> {
    root: &'a Root,
    before: Arc<Withheld>,
}

impl<'a> Narrowed<'a> {
    fn new(root: &'a Root, without: &[PathBuf]) -> Self {
        let before = root.withheld();
        let mut withheld = Withheld::clone(&before);
        without.iter().for_each(|path| withheld.refuse(path, UNASKED));
        root.withhold(withheld);
        Self { root, before }
    }
}

impl Drop for Narrowed<'_> {
    fn drop(&mut self) {
        self.root.withhold(Withheld::clone(&self.before));
    }
}
