//! The `rp-cli -e` language: one command line in, calls out.
//!
//! On the bridge `rp-cli` parses the line again, so wherever a reading could change what the gates
//! see, this parser reads as `rp-cli` does or refuses the line.

mod bare_text;
mod flags;
mod json;
mod layers;
mod pairs;
mod shorthand;
mod split;
pub(crate) mod tools;

use serde_json::{Map, Value};

pub(crate) use self::flags::as_boolean;
pub(crate) use self::split::Redirect;
use self::split::{Piece, Word};

pub(crate) type Object = Map<String, Value>;

const MAX_LINE_BYTES: usize = 16 << 20;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ParseError {
    #[error("the command line is empty; `help` lists the commands")]
    Empty,
    #[error("the command line is longer than 16 MiB")]
    TooLong,
    #[error("unknown command `{name}`; {}", tools::suggestion(name))]
    UnknownCommand { name: String },
    #[error("missing argument; usage: {0}")]
    MissingArgument(&'static str),
    #[error("{0}")]
    InvalidArgument(String),
    #[error("invalid JSON: {0}")]
    InvalidJson(String),
    #[error("`@-` is not supported: give the JSON inline, or as @FILE")]
    StdinPayload,
    #[error("the JSON key `{0}` appears twice")]
    DuplicateKey(String),
    #[error(
        "`>` may only end the line, as ` > FILE` or ` >> FILE` with spaces; quote it to use it as text"
    )]
    StrayRedirect,
    #[error("the {0} could be part of the unquoted text before it, so nothing ran; quote the text")]
    BareText(&'static str),
    #[error(
        "a quote is unclosed or stands inside the text, and would be dropped, so nothing ran; put \
         all the text in double quotes, with \\\" for each of its own"
    )]
    LostQuote,
    #[error(
        "a flag stands inside the text, and would be cut from it, so nothing ran; put all the text in double quotes"
    )]
    FlagInText,
}

type Result<T> = std::result::Result<T, ParseError>;

/// What parsing needs to know about the disk.
pub(crate) trait Disk {
    fn exists(&self, path: &str) -> bool;
    fn payload(&self, path: &str) -> crate::failure::Result<String>;
}

#[derive(Debug)]
pub(crate) struct Line {
    pub(crate) segments: Vec<Segment>,
    pub(crate) redirect: Option<Redirect>,
}

#[derive(Debug)]
pub(crate) struct Segment {
    pub(crate) source: String,
    pub(crate) call: Call,
    /// Followed by `&&`, so its failure always ends the line.
    pub(crate) guards_next: bool,
    pub(crate) has_pipe: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Call {
    /// A tool's name, or a built-in such as `:help`.
    pub(crate) tool: String,
    pub(crate) args: Object,
    /// `args` with each `key=value` as it was typed: `007` and `True` are not `7` and `true`.
    pub(crate) spelled: Object,
    /// The objects inside `args` that RepoPrompt may take for the arguments.
    pub(crate) inner_layers: Vec<Object>,
    /// Written in a form that `rp-cli` lacks.
    pub(crate) is_addition: bool,
    /// Its arguments came as JSON, in which all text is quoted.
    pub(crate) is_json: bool,
    pub(crate) bypass_cache: bool,
    pub(crate) ignored_words: Vec<String>,
}

impl Call {
    pub(crate) fn new(tool: &str, args: Object) -> Self {
        Self { tool: tool.to_owned(), args, ..Self::default() }
    }

    pub(crate) fn layers(&self) -> impl Iterator<Item = &Object> + Clone {
        std::iter::once(&self.args).chain(&self.inner_layers)
    }

    /// The innermost arguments, with their spellings. A tool's own parameter is never unwrapped.
    pub(crate) fn innermost(&self) -> (Object, Object) {
        layers::innermost(self)
    }

    fn changes_files(&self) -> bool {
        matches!(tools::canonical(&self.tool), "apply_edits" | "file_actions")
    }

    fn asks_a_model(&self) -> bool {
        let response = self.args.get("response_type").and_then(Value::as_str);
        match tools::canonical(&self.tool) {
            "oracle_send" | "ask_oracle" => true,
            "context_builder" => response.is_some_and(|it| !it.eq_ignore_ascii_case("clarify")),
            _ => false,
        }
    }

    fn asks_for_dry_run(&self) -> bool {
        let is_named = |word: &str| word.replace(['-', '_'], "").eq_ignore_ascii_case("dryrun");
        let mut given =
            self.layers().flatten().filter(|(_, value)| as_boolean(value) != Some(false));
        self.ignored_words.iter().any(|word| is_named(word)) || given.any(|(key, _)| is_named(key))
    }

    pub(crate) fn is_builtin(&self) -> bool {
        self.tool.starts_with(':')
    }

    pub(crate) fn is_refactoring(&self) -> bool {
        matches!(self.tool.as_str(), ":rename" | ":move")
    }

    /// Whether the engine answers it on either backend.
    pub(crate) fn stays_here(&self) -> bool {
        self.is_refactoring()
            || matches!(self.tool.as_str(), ":def" | ":impls" | ":refs" | ":verify")
    }
}

impl Line {
    pub(crate) fn calls(&self) -> impl Iterator<Item = &Call> + Clone {
        self.segments.iter().map(|segment| &segment.call)
    }

    /// The segment of a line that does nothing but read one file.
    pub(crate) fn single_read(&self) -> Option<&Segment> {
        match self.segments.as_slice() {
            [only] if only.call.tool == "read_file" && self.redirect.is_none() => Some(only),
            _ => None,
        }
    }
}

/// `text` as one word of a line, whatever it holds.
pub(crate) fn quoted(text: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "/._:-".contains(c);
    if text.starts_with(|c: char| c != '-') && text.chars().all(is_plain) {
        return text.to_owned();
    }
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

pub(crate) fn parse(text: &str, disk: &dyn Disk) -> Result<Line> {
    if text.len() > MAX_LINE_BYTES {
        return Err(ParseError::TooLong);
    }
    let (commands, redirect) = split::redirect(text)?;
    let segments = split::segments(commands)
        .into_iter()
        .map(|Piece { source, guards_next, ends_like_code }| {
            let words = split::words(source);
            let call = parse_call(source, &words, disk)?;
            bare_text::check_words(&words, &call)?;
            bare_text::check_question(&words, &call)?;
            if ends_like_code {
                bare_text::check_separator(source, &call)?;
            }
            let has_pipe = words.iter().any(|word| word.is_bare("|"));
            Ok(Segment { source: source.to_owned(), call, guards_next, has_pipe })
        })
        .collect::<Result<Vec<_>>>()?;
    let last = segments.last().ok_or(ParseError::Empty)?;
    if let Some(redirect) = &redirect {
        bare_text::check_redirect(last, redirect)?;
    }
    Ok(Line { segments, redirect })
}

fn parse_call(source: &str, words: &[Word], disk: &dyn Disk) -> Result<Call> {
    let first = words.iter().position(|word| !word.text.is_empty()).ok_or(ParseError::Empty)?;
    let name = words[first].text.to_lowercase();
    let with_empty = &words[first + 1..];
    let rest: Vec<&str> =
        with_empty.iter().map(|word| word.text.as_str()).filter(|text| !text.is_empty()).collect();
    let raw_rest = split::after_first_word(source);
    let is_json = raw_rest.starts_with(['{', '[']);

    let mut call = match (name.as_str(), tools::named(&name)) {
        ("call" | "c", _) => explicit_call(&rest, split::after_first_word(raw_rest), disk)?,
        ("git", _) if is_json => Call::new("git", json::object(raw_rest)?),
        ("oracle", _) if is_json => Call::new("oracle_utils", json::object(raw_rest)?),
        (_, Some(tool)) if is_json => Call::new(tool, json::object(raw_rest)?),
        (_, Some(tool)) => pairs::parse(tool, &rest)?,
        _ => {
            shorthand::parse(&name, &shorthand::Rest { words: &rest, with_empty, raw_rest }, disk)?
        }
    };
    call.is_json =
        matches!(name.as_str(), "call" | "c") || (is_json && tools::named(&name).is_some());
    if call.tool == "read_file"
        && let Some(bypass) = call.args.remove("bypass_cache")
    {
        call.bypass_cache = as_boolean(&bypass).unwrap_or(true);
        call.is_addition = true;
    }
    call.inner_layers = layers::inner(&call)?;
    // Other unknown flags are passed over, but passing over this one would make the change.
    if call.asks_for_dry_run() && call.changes_files() {
        return Err(ParseError::InvalidArgument(format!("`{name}` has no dry run")));
    }
    Ok(call)
}

fn explicit_call(words: &[&str], payload: &str, disk: &dyn Disk) -> Result<Call> {
    let tool = *words.first().ok_or(ParseError::MissingArgument("call TOOL [JSON]"))?;
    if !tool.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c)) {
        return Err(ParseError::InvalidArgument(format!("{tool:?} is not a tool's name")));
    }
    let file = match payload.strip_prefix('@') {
        Some("-") => return Err(ParseError::StdinPayload),
        Some(path) => Some(path),
        None if payload.ends_with(".json") && !payload.starts_with(['{', '[']) => Some(payload),
        None => None,
    };
    let args = match file {
        Some(path) => {
            let text = disk.payload(path).map_err(|cause| ParseError::InvalidJson(cause.0))?;
            json::object(text.trim_start_matches('\u{feff}'))?
        }
        None if payload.is_empty() => Object::new(),
        None => json::object(payload)?,
    };
    Ok(Call { is_addition: file.is_some(), ..Call::new(tool, args) })
}

#[cfg(test)]
pub(crate) mod tests;
