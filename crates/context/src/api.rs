//! What `compile` is asked, and what it answers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// The most characters that are injected, unless the request says otherwise.
pub const DEFAULT_BUDGET: usize = 24_000;

/// A prompt, and what is known of the conversation around it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct CompileRequest {
    /// The question or task, as the user wrote it.
    pub prompt: String,
    /// The most characters of context to return. The default is 24000.
    pub budget: Option<usize>,
    /// Also say why each file was chosen.
    pub explain: Option<bool>,
    /// The files just read or edited, newest first: absolute, or from the working folder.
    pub recent_files: Option<Vec<String>>,
    /// The `keys` of earlier answers that are still in view, whose contents are not sent again.
    pub seen: Option<Vec<String>>,
    /// The text of the model's last message, which a short reply such as "yes" points into.
    pub last_answer: Option<String>,
    /// The model asks in its own words and waits for the answer, so there always is one.
    pub explore: Option<bool>,
    /// Also give what the models saw, for fitting their weights.
    #[schemars(skip)]
    #[ts(skip)]
    pub measure: Option<bool>,
}

/// The context for a prompt.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema, TS)]
pub struct CompileResponse {
    /// Whether there is anything worth giving to the model.
    pub inject: bool,
    /// What the prompt was taken to ask for.
    pub procedure: Procedure,
    /// Exactly what the model receives; empty unless `inject`.
    pub text: String,
    /// The files that best fit the prompt, best first.
    pub files: Vec<RankedFile>,
    /// The files that `text` quotes or lists, in order.
    pub shown: Vec<String>,
    /// Those of them whose code it quotes. The others are only listed.
    pub quoted: Vec<QuotedFile>,
    /// Every file that `text` may hold words of, which a guard must pass.
    #[serde(skip)]
    pub sources: Vec<String>,
    /// Stand for what `text` says, in a later request's `seen`.
    pub keys: Vec<String>,
    /// The index was still being built, so the answer may lack something.
    pub partial: bool,
    /// How the prompt was read and why each file was chosen, for people. Only with `explain`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub explanation: Option<String>,
    /// Only with `measure`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    #[ts(skip)]
    pub measures: Option<crate::Measures>,
}

/// A file whose code is quoted.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct QuotedFile {
    /// Its path from the root.
    pub path: String,
    /// Its path from the working folder.
    pub local_path: String,
    /// Every line is there, and none is masked or clipped.
    pub whole: bool,
    /// The lines that are there to the letter, white space included.
    pub verbatim: Vec<QuotedLines>,
}

/// Lines that follow one another, in their file and in `text`.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct QuotedLines {
    /// The number of the first.
    pub first: u32,
    /// The number of the last.
    pub last: u32,
    /// How many lines of `text` come before them.
    pub row: u32,
}

/// One file of the ranking.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema, TS)]
pub struct RankedFile {
    /// Its path from the root.
    pub path: String,
    /// Why it is there. Only with `explain`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub why: Option<String>,
}

/// What a prompt asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum Procedure {
    /// Nothing that code would help with.
    #[default]
    None,
    /// Where something is defined, and what it is.
    Definition,
    /// Where something is used.
    Callers,
    /// What a change would break.
    Impact,
    /// What imports a file, and what it imports.
    Importers,
    /// The tests of something.
    Tests,
    /// What a file or folder holds.
    Outline,
    /// How one function reaches another.
    CallPath,
    /// The code behind a stack trace or a compiler's error.
    StackTrace,
    /// The commits that changed something.
    History,
    /// The files that usually change with a file.
    CoChange,
    /// Where a setting is read or a message is written.
    Literal,
    /// Where the programs start.
    EntryPoints,
    /// How the repository is laid out.
    Overview,
    /// A change to something named.
    Edit,
    /// Definitions that nothing uses.
    Unused,
    /// Files that import each other.
    Cycles,
    /// The functions with the most branches.
    Complexity,
    /// The definitions that most files use.
    MostUsed,
    /// Two things side by side.
    Compare,
    /// What a change touches and breaks, and the callers that it leaves alone.
    Review,
    /// Whatever best fits the prompt's words.
    Search,
}
