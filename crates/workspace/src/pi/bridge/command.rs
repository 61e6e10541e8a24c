//! The text that follows `-e`: the line as written, wherever `rp-cli` will read it as we did.
//! It never holds the line's redirect.

use std::fmt::Write;

use serde_json::Value;
use unicode_segmentation::UnicodeSegmentation;

use crate::failure::{Result, fail};
use crate::language::{Call, Line, Segment};

/// Whether `rp-cli` might find other quotes, separators or words in `text` than we do.
///
/// Swift compares whole graphemes, by canonical equivalence. To it a quote with a combining accent
/// is no quote, and the Greek question mark is a semicolon.
fn is_ambiguous(text: &str) -> bool {
    let is_lookalike = |c: char| {
        matches!(c, '\0' | '\u{37e}' | '\u{200b}' | '\u{feff}')
            || (c.is_whitespace() && !c.is_ascii())
    };
    let is_syntax = |c: char| c.is_ascii() && !c.is_ascii_alphanumeric();
    let hides_syntax = |cluster: &str| !cluster.is_ascii() && cluster.contains(is_syntax);
    text.contains(is_lookalike) || (!text.is_ascii() && text.graphemes(true).any(hides_syntax))
}

/// `call TOOL JSON`, in ASCII and with no `>`.
pub(super) fn explicit(tool: &str, args: &Value) -> String {
    let mut text = format!("call {tool} ");
    for c in args.to_string().chars() {
        if c.is_ascii() && c != '>' {
            text.push(c);
        } else {
            c.encode_utf16(&mut [0; 2]).iter().for_each(|unit| _ = write!(text, "\\u{unit:04x}"));
        }
    }
    text
}

fn respelled(call: &Call, absolute: &dyn Fn(&str) -> String) -> Result<String> {
    if call.is_builtin() && !call.stays_here() {
        fail!("`{}` holds characters that rp-cli would read another way", &call.tool[1..]);
    }
    let mut args = call.args.clone();
    for key in ["path", "new_path"].into_iter().filter(|_| call.tool == "file_actions") {
        if let Some(Value::String(path)) = args.get_mut(key).filter(|path| *path != "") {
            *path = absolute(path);
        }
    }
    Ok(explicit(&call.tool, &args.into()))
}

/// The command for `run`, which is all of `line` or a part of it.
pub(super) fn spell(
    line: &Line,
    run: &[Segment],
    as_written: &str,
    absolute: &dyn Fn(&str) -> String,
) -> Result<String> {
    let is_plain = |segment: &Segment| {
        !segment.call.is_addition && !is_ambiguous(&format!(" {} ", segment.source))
    };
    let is_whole = run.len() == line.segments.len() && line.redirect.is_none();
    if is_whole && run.iter().all(is_plain) && !is_ambiguous(as_written) {
        return Ok(as_written.to_owned());
    }
    let mut command = String::new();
    let mut separator = "";
    for segment in run {
        command += separator;
        command += &if is_plain(segment) {
            segment.source.clone()
        } else {
            respelled(&segment.call, absolute)?
        };
        separator = if segment.guards_next { " && " } else { " ; " };
    }
    Ok(command)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::tests::parsed;

    fn sent(text: &str) -> Result<String> {
        let line = parsed(text).unwrap();
        spell(&line, &line.segments, text, &|path| format!("/repo/{path}"))
    }

    #[test]
    fn what_rp_cli_knows_goes_as_written() {
        for text in ["search  \"café ☕\" src;tree 'my > notes'", "read a.rs 10 20", "chat 你好"]
        {
            assert_eq!(sent(text).unwrap(), text);
        }
    }

    #[test]
    fn additions_become_calls() {
        assert_eq!(
            sent("tree && file move a b; read \"x y.rs:3-4\" bypass_cache=true > out").unwrap(),
            r#"tree && call file_actions {"action":"move","new_path":"/repo/b","path":"/repo/a"} ; call read_file {"limit":2,"path":"x y.rs","start_line":3}"#
        );
    }

    #[test]
    fn characters_that_swift_reads_another_way_cannot_hide_a_command() {
        let delete = "file_actions action=delete path=/a";
        for text in [format!("search \"\u{301}; {delete}\""), format!("search x\u{37e} {delete}")] {
            let command = sent(&text).unwrap();
            assert!(command.is_ascii() && command.starts_with("call file_search {"), "{command}");
            assert_eq!(
                parsed(&command).unwrap().segments[0].call.args,
                parsed(&text).unwrap().segments[0].call.args
            );
        }
        assert!(sent(&format!("help x\u{37e} {delete}")).is_err());
    }
}
