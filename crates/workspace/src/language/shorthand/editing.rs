//! `edit`, `file`, `rename` and `move`. Their operands go by position, so text may be empty or look like a flag.

use super::call;
use crate::language::split::Word;
use crate::language::{Call, ParseError, Result, tools};

fn texts<'a>(words: impl IntoIterator<Item = &'a Word>) -> Vec<&'a str> {
    words.into_iter().map(|word| word.text.as_str()).collect()
}

fn finish(call: Call, spare: &[&str]) -> Call {
    let ignored_words = spare.iter().map(|&word| word.to_owned()).collect();
    Call { is_addition: true, ignored_words, ..call }
}

pub(super) fn edit(words: &[Word]) -> Result<Call> {
    let has = |flag| words.iter().any(|word| word.is_bare(flag));
    let operands =
        texts(words.iter().filter(|it| !it.is_bare("--all") && !it.is_bare("--verbose")));
    let [path, search, replace, ref spare @ ..] = operands[..] else {
        return Err(ParseError::MissingArgument(tools::EDIT.usage));
    };
    let call = call!("apply_edits",
        "path": path,
        "search": search,
        "replace": replace,
        "all": has("--all").then_some(true),
        "verbose": has("--verbose").then_some(true),
    );
    Ok(finish(call, spare))
}

/// Two operands, and whether each of the `flags` is given. Any other word is an error: to pass over
/// a mistyped `--dry-run` would make the change.
fn pair<'a, const N: usize>(
    words: &'a [Word],
    flags: [&str; N],
    tool: &tools::Tool,
) -> Result<([&'a str; 2], [bool; N])> {
    let operands = texts(words.iter().filter(|word| !flags.iter().any(|it| word.is_bare(it))));
    match operands[..] {
        [first, second] if !first.is_empty() && !second.is_empty() => {
            Ok(([first, second], flags.map(|flag| words.iter().any(|it| it.is_bare(flag)))))
        }
        [_, _, _, ..] => Err(ParseError::InvalidArgument(format!("usage: {}", tool.usage))),
        _ => Err(ParseError::MissingArgument(tool.usage)),
    }
}

pub(super) fn rename(words: &[Word]) -> Result<Call> {
    let ([target, name], [is_dry, likely]) =
        pair(words, ["--dry-run", "--likely"], &tools::RENAME)?;
    Ok(
        call!(tools::RENAME.name, "target": target, "new_name": name, "dry_run": is_dry, "likely": likely),
    )
}

pub(super) fn move_path(words: &[Word]) -> Result<Call> {
    let ([path, new_path], [is_dry]) = pair(words, ["--dry-run"], &tools::MOVE)?;
    Ok(call!(tools::MOVE.name, "path": path, "new_path": new_path, "dry_run": is_dry))
}

pub(super) fn file(words: &[Word]) -> Result<Call> {
    const TOOL: &str = "file_actions";
    let missing = ParseError::MissingArgument(tools::FILE.usage);
    let words = texts(words);
    let Some((action, operands)) = words.split_first() else { return Err(missing) };
    match (action.to_lowercase().as_str(), operands) {
        ("create", [path]) => {
            Ok(finish(call!(TOOL, "action": "create", "path": *path, "content": ""), &[]))
        }
        ("create", [path, content, spare @ ..]) => {
            Ok(finish(call!(TOOL, "action": "create", "path": *path, "content": *content), spare))
        }
        ("move" | "rename", [path, to, spare @ ..]) => {
            Ok(finish(call!(TOOL, "action": "move", "path": *path, "new_path": *to), spare))
        }
        ("delete", [path, spare @ ..]) => {
            Ok(finish(call!(TOOL, "action": "delete", "path": *path), spare))
        }
        ("create" | "move" | "rename" | "delete", _) => Err(missing),
        _ => Err(ParseError::InvalidArgument(format!(
            "`file` has no action {action:?}; usage: {}",
            tools::FILE.usage
        ))),
    }
}
