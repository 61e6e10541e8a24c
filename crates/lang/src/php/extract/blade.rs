//! The code of a Blade template, which PHP's grammar takes for text.
//!
//! Nothing says that a file is one, so its names are only tentative.

use sextant_facts::{Expr, Role, Span};
use sextant_syntax::terms::identifiers;

use super::names;
use crate::shallow::extract::{Ast, Walker};

pub(super) fn text(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    let (text, mut at) = (walker.text(node), 0);
    while let Some(found) = text[at..].find(['{', '@', ':']) {
        let rest = &text[at + found..];
        let length = code_length(rest);
        if length > 1 && !rest.starts_with("{{--") {
            let start = node.start() + (at + found) as u32;
            code(walker, Span::new(start, start + length as u32));
        }
        at += found + length;
    }
    Expr::Unknown
}

/// The length of the echo, directive or bound attribute that starts here; 1 if none does.
fn code_length(rest: &str) -> usize {
    let up_to = |from: usize, closer| rest[from..].find(closer).map_or(rest.len(), |it| from + it);
    let name =
        rest[1..].find(|c: char| !c.is_ascii_alphabetic() && c != '-').map_or(0, |it| it + 1);
    match (rest.as_bytes(), &rest[name..]) {
        ([b'{', b'{', b'-', b'-', ..], _) => up_to(2, "--}}"),
        ([b'{', b'{', ..], _) => up_to(2, "}}"),
        ([b'{', b'!', b'!', ..], _) => up_to(2, "!!}"),
        ([b':', ..], after) if name > 1 && after.starts_with("=\"") => up_to(name + 2, "\""),
        ([b'@', ..], after) if name > 1 && after.trim_start_matches(' ').starts_with('(') => {
            let mut depth = 0;
            let closes = |c| {
                depth += i32::from(c == '(') - i32::from(c == ')');
                c == ')' && depth == 0
            };
            rest.find(closes).unwrap_or(rest.len())
        }
        _ if rest.starts_with("@php") => up_to(1, "@endphp"),
        _ => 1,
    }
}

fn code(walker: &mut Walker<'_>, span: Span) {
    let (text, mut class) = (span.of(walker.text), Expr::Unknown);
    for word in identifiers(text) {
        let (before, after) = (&text[..word.start], &text[word.end..]);
        let from =
            |start: usize| Span::new(span.start + start as u32, span.start + word.end as u32);
        let is_part = |c: char| c.is_alphanumeric() || c == '_' || c == '\\';
        if before.ends_with("->") {
            let role = if after.starts_with('(') { Role::Call } else { Role::Read };
            walker.used(Some(Expr::Unknown), from(word.start), role);
        } else if before.ends_with("::") {
            walker.used(Some(std::mem::take(&mut class)), from(word.start), Role::Tentative);
        } else if after.starts_with("::")
            || (after.starts_with('(') && !before.ends_with(['@', '$']))
        {
            let named =
                names::named(walker, from(before.trim_end_matches(is_part).len()), Role::Tentative);
            class = if after.starts_with("::") { named } else { Expr::Unknown };
        }
    }
}
