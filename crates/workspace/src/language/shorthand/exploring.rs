//! `read`, `search`, `tree` and `structure`.

use super::{call, comma_list, line_suffix, non_empty, with_flags};
use crate::language::flags::Flags;
use crate::language::{Call, Disk, ParseError, Result, tools};

const PATH: &[&str] = &["path", "p"];
pub(super) const PATHS: &[&str] = &["paths", "path", "p"];

pub(super) fn read(words: &[&str], disk: &dyn Disk) -> Result<Call> {
    let is_pair = |word: &&str| {
        let keys = ["path", "start_line", "start-line", "limit", "bypass_cache", "bypass-cache"];
        word.split_once('=').is_some_and(|(key, _)| keys.contains(&key))
    };
    let as_flag =
        |word: &&str| if is_pair(word) { format!("--{word}") } else { (*word).to_owned() };
    let respelled: Vec<String> = words.iter().map(as_flag).collect();
    with_flags(&respelled.iter().map(String::as_str).collect::<Vec<_>>(), |flags| {
        let named = flags
            .text_or_positional(PATH, 0)
            .ok_or(ParseError::MissingArgument(tools::READ.usage))?;
        let number = |names, index| {
            flags.integer(names).or_else(|| flags.positional_as(index, |text| text.parse().ok()))
        };
        let mut path = named;
        let mut start = number(&["start-line", "start", "s"], 1);
        let mut limit = number(&["limit", "l"], 2);
        if let Some((file, first, last)) = line_suffix(named).filter(|_| !disk.exists(named)) {
            if last.is_some_and(|last| last < first) {
                return Err(ParseError::InvalidArgument(format!(
                    "`{named}` ends before it starts"
                )));
            }
            path = file;
            start = Some(first.into());
            limit = last.map(|last| i64::from(last - first) + 1).or(limit);
        }
        let call = call!("read_file",
            "path": path,
            "start_line": start,
            "limit": limit,
            "bypass_cache": flags.switch(&["bypass-cache"]),
        );
        Ok(Call { is_addition: path != named || words.iter().any(is_pair), ..call })
    })
}

pub(super) fn search(flags: &Flags<'_>) -> Result<Call> {
    const USAGE: &str = "search PATTERN [PATH,..] [FLAGS]; the pattern comes before any flag, \
                         and one that starts with a dash is written --pattern=TEXT";
    let pattern = flags.text_or_positional(&["pattern"], 0);
    let filter = call!("",
        "paths": flags.text_or_positional(PATHS, 1).map(comma_list).and_then(non_empty),
        "extensions": flags.text(&["extensions", "exts", "extension", "ext", "e"]).map(comma_list),
        "exclude": flags.text(&["exclude", "excludes", "x"]).map(comma_list),
    )
    .args;
    let is_literal = flags.has(&["no-regex", "literal", "F"]);
    Ok(call!("file_search",
        "pattern": pattern.ok_or(ParseError::MissingArgument(USAGE))?,
        "filter": (!filter.is_empty()).then_some(filter),
        "mode": flags.text(&["mode"]),
        "context_lines": flags.integer(&["context-lines", "context", "C", "c"]),
        "max_results": flags.integer(&["max", "max-results", "n"]),
        "regex": if is_literal { Some(false) } else { flags.boolean(&["regex"]) },
        "count_only": flags.has(&["count-only", "count"]).then_some(true),
        "whole_word": flags.has(&["whole-word", "w"]).then_some(true),
    ))
}

pub(super) fn tree(flags: &Flags<'_>) -> Call {
    let mode = flags.choice(&[
        (&["folders", "f"], "folders"),
        (&["full"], "full"),
        (&["selected", "s"], "selected"),
    ]);
    call!("get_file_tree",
        "type": flags.text(&["type"]).unwrap_or("files"),
        "mode": mode.or_else(|| flags.text(&["mode"])).unwrap_or("auto"),
        "max_depth": flags.integer(&["max-depth", "depth", "d"]),
        "path": flags.text_or_positional(PATH, 0),
    )
}

pub(super) fn structure(flags: &Flags<'_>) -> Result<Call> {
    let listed = flags.text(PATHS).into_iter().flat_map(comma_list);
    let depth = flags.integer(&["depth"]).filter(|depth| (1..=4).contains(depth));
    let signatures = flags.boolean(&["signatures"]);
    let size = flags.text(&["size"]).filter(|size| ["small", "medium", "large"].contains(size));
    let call = call!("get_code_structure",
        "paths": non_empty(flags.positionals().chain(listed).collect()),
        "expand": flags.text(&["expand"]),
        "depth": depth,
        "signatures": signatures,
        "size": size,
    );
    let bad_value = ["depth", "signatures", "size"]
        .into_iter()
        .find(|&name| flags.has(&[name]) && !call.args.contains_key(name));
    match bad_value.map(|name| format!("--{name}")).or_else(|| flags.unused().into_iter().next()) {
        Some(flag) => Err(ParseError::InvalidArgument(format!(
            "`{flag}` is not valid here; usage: {}",
            tools::STRUCTURE.usage
        ))),
        None => Ok(call),
    }
}
