//! The types that doc comments give, where the code has none.

use sextant_facts::{Expr, Node, Role, Span};

use super::names;
use crate::locals::one_of;
use crate::shallow::extract::{Ast, Walker};

/// `@param Cart $cart`, `@return Cart`, `@var Cart`, `@property Cart $cart`.
#[derive(Clone, Copy)]
pub(super) struct Tag<'t> {
    pub(super) name: &'t str,
    written: Span,
    /// With its `$`; empty if there is none.
    pub(super) variable: Span,
}

/// The tags of the doc comment in front of a node.
pub(super) fn tags<'t>(walker: &Walker<'t>, node: Ast<'_>) -> Vec<Tag<'t>> {
    let Some(comment) = walker.comment_before(node) else { return Vec::new() };
    let (text, mut end) = (comment.of(walker.text), comment.start);
    let lines = text.split_inclusive('\n').filter(|_| text.starts_with("/**"));
    let tags = lines.filter_map(|line| {
        end += line.len() as u32;
        let span = |rest: &str, length: usize| {
            let start = end - rest.len() as u32;
            Span::new(start, start + length as u32)
        };
        let tagged = line.trim_start_matches([' ', '\t', '/', '*']).strip_prefix('@')?;
        let (name, rest) = tagged.split_once([' ', '\t'])?;
        let rest = rest.trim_start();
        let length = type_length(rest);
        let after = rest[length..].trim_start();
        let is_part = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
        let variable = after.find(|c| !is_part(c)).filter(|_| after.starts_with('$'));
        Some(Tag {
            name,
            written: span(rest, length),
            variable: span(after, variable.unwrap_or(0)),
        })
    });
    tags.collect()
}

/// A type ends at a space that is in no brackets.
fn type_length(text: &str) -> usize {
    let mut depth = 0;
    let ends = |c: char| {
        depth += i32::from(matches!(c, '<' | '{' | '(')) - i32::from(matches!(c, '>' | '}' | ')'));
        depth <= 0 && (c.is_whitespace() || c == '*')
    };
    text.find(ends).unwrap_or(text.len())
}

impl Tag<'_> {
    /// A value of the type that it gives.
    pub(super) fn value(self, walker: &mut Walker<'_>) -> Expr {
        let (text, mut start) = (self.written.of(walker.text), self.written.start);
        // The cases inside brackets are not those of the whole.
        let is_nested = text.contains(['<', '{', '(']);
        let cases = text.split(|c| c == '|' && !is_nested).map(|case| {
            let span = Span::new(start, start + case.len() as u32);
            start = span.end + 1;
            span
        });
        cases.fold(Expr::Nothing, |so_far, case| {
            let of = written_type(walker, case);
            let value = walker.out.instance(of);
            one_of(&mut walker.out, so_far, value)
        })
    }
}

fn written_type(walker: &mut Walker<'_>, span: Span) -> Expr {
    let text = span.of(walker.text).trim_start_matches('?');
    let start = span.end - text.len() as u32;
    let is_part = |c: char| c.is_alphanumeric() || matches!(c, '_' | '\\' | '$');
    let (name, rest) = text.split_at(text.find(|c| !is_part(c)).unwrap_or(text.len()));
    let head = match name {
        "null" | "false" | "void" => Expr::Nothing,
        "$this" | "self" | "static" => walker.this,
        "array" | "list" | "iterable" if let Some(inside) = rest.strip_suffix('>') => {
            let item = inside.rsplit([',', ' ', '<']).next().unwrap_or_default();
            let item =
                written_type(walker, Span::new(span.end - 1 - item.len() as u32, span.end - 1));
            return walker.out.derive(item, Node::Sequence);
        }
        _ if name.rsplit('\\').next().is_some_and(|it| it.starts_with(char::is_uppercase)) => {
            names::named(walker, Span::new(start, start + name.len() as u32), Role::Tentative)
        }
        _ => Expr::Unknown,
    };
    match rest {
        "[]" => walker.out.derive(head, Node::Sequence),
        _ if rest.is_empty() || (rest.starts_with('<') && rest.ends_with('>')) => head,
        _ => Expr::Unknown,
    }
}
