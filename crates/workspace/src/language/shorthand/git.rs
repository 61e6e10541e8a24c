//! `git`. Besides `rp-cli`'s flags this reads git's own common spellings, which `rp-cli` ignores.

use super::{call, comma_list, non_empty, with_flags};
use crate::language::flags::{Flags, flag_name};
use crate::language::{Call, Disk, Result};

const OPS: [&str; 5] = ["status", "diff", "log", "show", "blame"];
const DETAILS: [(&[&str], &str); 4] = [
    (&["full"], "full"),
    (&["patches"], "patches"),
    (&["files"], "files"),
    (&["summary"], "summary"),
];
pub(super) const STAGED: &[&str] = &["staged", "cached"];
const LISTS_FILES: &[&str] = &["stat", "name-only", "name-status"];
/// These ask for the form that the report has anyway.
const BRIEF: &[&str] = &["oneline", "short", "s", "porcelain"];
/// To git `-p` asks for patches, and to `rp-cli` the next word is a path. An operand fits both.
const PATCH: &[&str] = &["p", "patch"];

pub(super) fn parse(words: &[&str], disk: &dyn Disk) -> Result<Call> {
    let mut parts = words.splitn(2, |&word| word == "--");
    let (before, after) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    // `rp-cli` reads flags after `--` too, and the gates must see them.
    let (paths, later) =
        after.split_at(after.iter().take_while(|word| flag_name(word).is_none()).count());
    with_flags(&[before, later].concat(), |flags| Ok(read(flags, paths, disk)))
}

/// `sure_paths` are paths whether or not they exist.
fn read(flags: &Flags<'_>, sure_paths: &[&str], disk: &dyn Disk) -> Call {
    let known = |word: &str| OPS.into_iter().find(|op| op.eq_ignore_ascii_case(word));
    let named = flags.positional_as(0, known);
    let op = flags.text(&["op"]).or(named).unwrap_or("status").to_lowercase();
    let mut operands = Vec::new();
    if named.is_some() {
        operands.extend(flags.positionals().skip(1));
    }
    let valueless =
        DETAILS.iter().map(|&(names, _)| names).chain([STAGED, LISTS_FILES, BRIEF, PATCH]);
    operands.extend(valueless.flatten().filter_map(|name| flags.swallowed(&[name])));
    flags.has(BRIEF);
    if op != "log" {
        flags.has(PATCH);
    }

    let (mut paths, mut revisions, mut count) = (Vec::new(), Vec::new(), None);
    for (position, word) in operands.into_iter().enumerate() {
        match (op.as_str(), word.strip_prefix('-').and_then(|digits| digits.parse().ok())) {
            ("log", Some(number)) => count = Some(number),
            ("show", _) if position == 0 => revisions.push(word),
            ("diff" | "log", _) if !disk.exists(word) => revisions.push(word),
            _ => paths.push(word),
        }
    }
    paths.extend(sure_paths);
    let revision = (!revisions.is_empty()).then(|| revisions.join(".."));
    let compare = match (flags.has(STAGED), revision.clone().filter(|_| op == "diff")) {
        (true, Some(base)) => Some(format!("staged:{base}")),
        (true, None) => Some("staged".to_owned()),
        (false, base) => base,
    };
    let blamed = (op == "blame").then(|| paths.pop()).flatten();
    paths.extend(flags.text(&["paths"]).into_iter().flat_map(comma_list));
    let detail = flags.choice(&DETAILS).or_else(|| flags.text(&["detail", "d"]));
    call!("git",
        "compare": flags.text(&["compare", "c"]).or(compare.as_deref()),
        "detail": detail.or(flags.has(LISTS_FILES).then_some("files")),
        "path": flags.text(&["path"]).or(blamed),
        "paths": non_empty(paths),
        "context_lines": flags.integer(&["context-lines", "C"]),
        "artifacts": flags.switch(&["artifacts", "a"]),
        "ref": flags.text(&["ref", "r"]).or(revision.as_deref().filter(|_| op != "diff")),
        "lines": flags.text(&["lines", "l", "L"]),
        "count": flags.integer(&["count", "n"]).or(count),
        "op": op,
    )
}
