//! A change to one stretch of a text.

use sextant_facts::Span;

/// What takes the place of a span of [decoded](crate::decode) text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Splice {
    /// What goes. It is empty for an insertion.
    pub span: Span,
    /// What comes, with `\n` line ends.
    pub text: String,
}

impl Splice {
    /// The part `within` of `text`, as some splices inside it leave it. They are in order, and apart.
    pub fn apply(splices: &[Self], text: &str, within: Span) -> String {
        let (mut result, mut at) = (String::with_capacity(within.len() as usize), within.start);
        for splice in splices {
            result.extend([Span::new(at, splice.span.start).of(text), &splice.text]);
            at = splice.span.end;
        }
        result + Span::new(at, within.end).of(text)
    }
}
