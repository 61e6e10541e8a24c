//! Refuses a line in which unquoted code may have been taken for our own syntax.

use super::flags::flag_name;
use super::{Call, ParseError, Redirect, Result, Segment, Word, tools};

/// The arguments of a change that hold a file's text.
const FILE_TEXT: &[&str] = &["search", "replace", "with", "content", "rewrite"];
/// Those of files that output is saved in. Any other, as in `i > list.length`, may be code.
const OUTPUT_EXTENSIONS: &[&str] =
    &["md", "markdown", "txt", "log", "out", "tmp", "json", "jsonl", "xml", "csv", "diff", "patch"];

fn texts<'c>(call: &'c Call, keys: &[&str]) -> impl Iterator<Item = &'c str> {
    let values = call.layers().chain([&call.spelled]).filter(|_| !call.is_json);
    values.flat_map(move |it| keys.iter().filter_map(|key| it.get(*key)?.as_str()))
}

/// Whether `source` ends, with no quote, in the value of one of `keys`.
fn ends_in(source: &str, call: &Call, keys: &[&str]) -> bool {
    let last_word = source.split_whitespace().next_back().unwrap_or_default();
    !source.ends_with(['"', '\''])
        && texts(call, keys).any(|text| {
            !text.is_empty() && (last_word.ends_with(text) || text.ends_with(last_word))
        })
}

/// Whether the call ends in unquoted text that goes into a file, and would go in cut short.
fn ends_in_new_text(source: &str, call: &Call) -> bool {
    call.changes_files() && ends_in(source, call, FILE_TEXT)
}

/// Refuses a change whose text would lose its quotes, or all but its first word.
pub(super) fn check_words(words: &[Word], call: &Call) -> Result<()> {
    for text in texts(call, FILE_TEXT).filter(|_| call.changes_files()) {
        if words.iter().any(|word| word.lost_quotes_of(text)) {
            return Err(ParseError::LostQuote);
        }
        let is_bare_text = |word: &Word| !word.quoted && word.text.ends_with(&format!("={text}"));
        let next = words.iter().skip_while(|word| !is_bare_text(word)).nth(1);
        let next = next.map(|word| &word.text).filter(|word| !names_parameter(word));
        let mut spare = call.ignored_words.iter().chain(next);
        if let Some(spare) = spare.find(|word| flag_name(word).is_none()) {
            let message = format!("unexpected word {spare:?}; quote text that holds spaces");
            return Err(ParseError::InvalidArgument(message));
        }
    }
    Ok(())
}

/// Refuses a question to a model that would lose its quotes, and so perhaps its flags.
pub(super) fn check_question(words: &[Word], call: &Call) -> Result<()> {
    // In `builder what's slow --type plan`, the quote hides the flag that makes it a question.
    let hides_flag = call.tool == tools::BUILDER.name
        && words.iter().any(|word| word.has_stray_quote() && word.text.contains(" -"));
    if call.is_json || !(call.asks_a_model() || hides_flag) {
        return Ok(());
    }
    let joins_a_quoted_word = |text: &str| {
        !words.iter().any(|word| word.text.ends_with(text))
            && words.iter().any(|word| word.quoted && text.contains(&word.text))
    };
    if words.iter().any(Word::has_stray_quote)
        || texts(call, &["message", "instructions"]).any(joins_a_quoted_word)
    {
        return Err(ParseError::LostQuote);
    }
    Ok(())
}

/// `all=true` does, and the `y=2` of `rewrite=let y=2` does not. The app's own start with `_`.
fn names_parameter(word: &str) -> bool {
    let key = word.split('=').next().unwrap_or_default().replace('-', "_");
    let listed = tools::EDIT.parameters.iter().chain(tools::FILE.parameters).map(|it| it.0);
    let mut known = listed.chain(FILE_TEXT.iter().copied()).chain(["replace_all"]);
    key.starts_with('_') || known.any(|name| key.rsplit('.').next() == Some(name))
}

pub(super) fn check_separator(source: &str, call: &Call) -> Result<()> {
    if ends_in_new_text(source, call) {
        return Err(ParseError::BareText("`;` or `&&`"));
    }
    Ok(())
}

/// `search count > 0` compares, and `search count > hits.md` redirects.
pub(super) fn check_redirect(Segment { source, call, .. }: &Segment, to: &Redirect) -> Result<()> {
    let extension = to.path.rsplit_once('.').map(|(_, end)| end.to_lowercase());
    let is_like_a_file = to.is_quoted
        || extension.is_some_and(|it| OUTPUT_EXTENSIONS.contains(&&*it))
        || to.path.starts_with(['/', '~'])
        || to.path.starts_with("./");
    let free_text = ["pattern", "text", "instructions", "message"];
    if ends_in_new_text(source, call) || (!is_like_a_file && ends_in(source, call, &free_text)) {
        return Err(ParseError::BareText("`>`"));
    }
    Ok(())
}
