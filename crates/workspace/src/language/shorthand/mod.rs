//! Shorthands: a command word, then positionals and flags.

mod app;
mod editing;
mod exploring;
mod git;
mod selecting;

use serde_json::Value;

use super::flags::{Flags, flag_name};
use super::split::Word;
use super::{Call, Disk, Object, ParseError, Result, tools};

/// What follows the command word, in the three forms that commands need.
pub(super) struct Rest<'a> {
    pub(super) words: &'a [&'a str],
    pub(super) with_empty: &'a [Word],
    pub(super) raw_rest: &'a str,
}

/// A call, from those of its arguments that are not null.
macro_rules! call {
    ($tool:expr $(, $key:literal: $value:expr)* $(,)?) => {
        $crate::language::shorthand::call_from($tool, [$(($key, serde_json::Value::from($value))),*])
    };
}
use call;

fn call_from<const N: usize>(tool: &str, args: [(&str, Value); N]) -> Call {
    let given = args.into_iter().filter(|(_, value)| !value.is_null());
    Call::new(tool, given.map(|(key, value)| (key.to_owned(), value)).collect::<Object>())
}

fn with_flags(words: &[&str], read: impl FnOnce(&Flags<'_>) -> Result<Call>) -> Result<Call> {
    let flags = Flags::new(words);
    let call = read(&flags)?;
    Ok(Call { ignored_words: flags.unused(), ..call })
}

/// As [`with_flags`], for a command whose positionals are one text. What is quoted is never a flag.
fn with_text(rest: &Rest<'_>, read: impl FnOnce(&Flags<'_>) -> Result<Call>) -> Result<Call> {
    let words = rest.with_empty.iter().filter(|word| !word.text.is_empty());
    let flags = Flags::of(words.clone().map(|word| (word.text.as_str(), word.may_be_flag())));
    let call = read(&flags)?;
    if call.asks_a_model() && flags.stand_among_positionals() {
        return Err(ParseError::FlagInText);
    }
    // `rp-cli` would take such a word for a flag, so it gets the call as JSON.
    let is_addition = call.is_addition
        || words.into_iter().any(|word| !word.may_be_flag() && flag_name(&word.text).is_some());
    Ok(Call { ignored_words: flags.unused(), is_addition, ..call })
}

fn comma_list(text: &str) -> Vec<&str> {
    text.split(',').map(str::trim).filter(|item| !item.is_empty()).collect()
}

fn non_empty<T>(items: Vec<T>) -> Option<Vec<T>> {
    (!items.is_empty()).then_some(items)
}

/// Splits `PATH:FIRST[-LAST]`.
fn line_suffix(word: &str) -> Option<(&str, u32, Option<u32>)> {
    let (path, lines) = word.rsplit_once(':').filter(|(path, _)| !path.is_empty())?;
    let number = |text: &str| text.parse().ok().filter(|_| !text.starts_with('+'));
    match lines.split_once('-') {
        Some((first, last)) => Some((path, number(first)?, Some(number(last)?))),
        None => Some((path, number(lines)?, None)),
    }
}

fn lookup(tool: &tools::Tool, words: &[&str]) -> Result<Call> {
    let (target, spare) = words.split_first().ok_or(ParseError::MissingArgument(tool.usage))?;
    with_flags(spare, |_| Ok(call!(tool.name, "target": *target)))
}

fn verify(flags: &Flags<'_>) -> Call {
    let base = flags.text(&["base"]).or_else(|| flags.positionals().next());
    let base = base.or_else(|| flags.swallowed(&["staged"]));
    call!(tools::VERIFY.name, "base": base, "staged": flags.has(&["staged"]))
}

pub(super) fn parse(name: &str, rest: &Rest<'_>, disk: &dyn Disk) -> Result<Call> {
    let words = rest.words;
    let first = |usage| words.first().copied().ok_or(ParseError::MissingArgument(usage));
    match name {
        "read" | "cat" => exploring::read(words, disk),
        "search" | "grep" | "find" => with_flags(words, exploring::search),
        "tree" => with_flags(words, |flags| Ok(exploring::tree(flags))),
        "structure" | "struct" | "map" => with_flags(words, exploring::structure),
        "git" => git::parse(words, disk),
        "def" => lookup(&tools::DEF, words),
        "impls" => lookup(&tools::IMPLS, words),
        "refs" => lookup(&tools::REFS, words),
        "verify" => with_flags(words, |flags| Ok(verify(flags))),

        "select" | "sel" => selecting::select(words),
        "context" | "ctx" => with_flags(words, |flags| Ok(selecting::context(flags))),
        "prompt" => selecting::prompt(rest),
        "builder" => with_text(rest, selecting::builder),

        "edit" | "replace" => editing::edit(rest.with_empty),
        "rename" => editing::rename(rest.with_empty),
        "move" | "mv" => editing::move_path(rest.with_empty),
        "file" => editing::file(rest.with_empty),

        "windows" | "w" => Ok(call!("bind_context", "op": "list")),
        "use" | "use-window" | "window" => app::use_window(words),
        "tabs" => app::tabs(words),
        "workspace" | "ws" => app::workspace(words),
        "chat" | "newchat" | "plan" | "review" => with_text(rest, |flags| app::chat(name, flags)),
        "oracle" | "chats" | "models" => with_flags(words, |flags| Ok(app::oracle(name, flags))),

        "help" | "h" | "?" => Ok(call!(":help")),
        "tools" | "list" | "ls" => Ok(call!(":tools")),
        "describe" | "desc" | "d" => Ok(call!(":describe", "tool": first("describe TOOL")?)),
        "snapshot" => Ok(call!(":snapshot", "path": first("snapshot PATH")?)),
        "cd" => Ok(call!(":cd", "path": words.first().copied().unwrap_or("~"))),
        "status" | "st" => Ok(call!(":status")),
        "history" | "hist" => Ok(call!(":history")),
        "clear" | "cls" => Ok(call!(":clear")),
        "exit" | "quit" | "q" => Ok(call!(":exit")),
        "refresh" | "pwd" | "set" | "clear-window" => Ok(call!(&format!(":{name}"))),
        _ => Err(ParseError::UnknownCommand { name: name.chars().take(80).collect() }),
    }
}
