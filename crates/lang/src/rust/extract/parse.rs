//! Runs rust-analyzer's parser straight into a flat tree, which is far cheaper than its own.

use ra_ap_parser::SyntaxKind::{self, *};
use ra_ap_parser::{Edition, Input, LexedStr, Step, TopEntryPoint};
use sextant_facts::Span;

use crate::tree::Tree;

pub(super) type Ast<'a> = crate::tree::Ast<'a, SyntaxKind>;

/// A token that the parser sees. Punctuation is one character at a time.
#[derive(Clone, Copy)]
pub(in crate::rust) struct Token {
    pub(in crate::rust) kind: SyntaxKind,
    /// The keyword that an identifier would be in the right place.
    contextual: SyntaxKind,
    pub(in crate::rust) span: Span,
}

impl Token {
    /// One that is not in the text, to frame a macro's arguments as something that parses.
    pub(super) fn made_up(kind: SyntaxKind, at: u32) -> Self {
        Self { kind, contextual: EOF, span: Span::new(at, at) }
    }
}

pub(in crate::rust) struct Lexed {
    pub(in crate::rust) tokens: Vec<Token>,
    pub(super) comments: Vec<Span>,
    pub(super) has_errors: bool,
}

pub(in crate::rust) fn lex(text: &str, edition: Edition) -> Lexed {
    let raw = LexedStr::new(edition, text);
    let mut tokens: Vec<Token> = Vec::with_capacity(raw.len() * 3 / 4);
    let mut comments = Vec::new();
    for index in 0..raw.len() {
        let span = Span::from(raw.text_range(index));
        let plain = |kind, span| Token { kind, contextual: EOF, span };
        match raw.kind(index) {
            WHITESPACE => {}
            COMMENT => comments.push(span),
            IDENT => {
                let keyword = SyntaxKind::from_contextual_keyword(span.of(text), edition);
                tokens.push(Token { kind: IDENT, contextual: keyword.unwrap_or(IDENT), span });
            }
            // `pair.0.1` is two fields, not a fraction.
            FLOAT_NUMBER if matches!(tokens[..], [.., a, b] if a.kind != DOT && b.kind == DOT) => {
                let dot = span.of(text).find('.').map_or(span.end, |dot| span.start + dot as u32);
                let after = (dot + 1).min(span.end);
                let parts = [
                    (INT_NUMBER, span.start, dot),
                    (DOT, dot, after),
                    (INT_NUMBER, after, span.end),
                ];
                let parts = parts.into_iter().filter(|(_, start, end)| start < end);
                tokens.extend(parts.map(|(kind, start, end)| plain(kind, Span::new(start, end))));
            }
            kind => tokens.push(plain(kind, span)),
        }
    }
    Lexed { tokens, comments, has_errors: raw.errors().next().is_some() }
}

/// The tree of `tokens`, and whether it came without errors.
pub(super) fn parse(
    tokens: &[Token],
    entry: TopEntryPoint,
    edition: Edition,
) -> (Tree<SyntaxKind>, bool) {
    let mut input = Input::with_capacity(tokens.len());
    for (index, token) in tokens.iter().enumerate() {
        if token.kind == IDENT {
            input.push_ident(token.contextual, edition);
        } else {
            input.push(token.kind, edition);
            if tokens.get(index + 1).is_some_and(|next| next.span.start == token.span.end) {
                input.was_joint();
            }
        }
    }
    let mut tree = Tree::new(tokens.len() * 2);
    let (mut next, mut end, mut is_clean) = (0, 0, true);
    for step in entry.parse(&input).iter() {
        let start = tokens.get(next).map_or(end, |token| token.span.start);
        match step {
            Step::Token { kind, n_input_tokens } => {
                next += usize::from(n_input_tokens);
                end = tokens.get(next - 1).map_or(end, |token| token.span.end);
                if is_telling(kind) {
                    tree.leaf(kind, "", Span::new(start, end));
                }
            }
            Step::Enter { kind } => {
                is_clean &= kind != ERROR;
                tree.open(kind, "", start);
            }
            Step::Exit => tree.close(end),
            Step::Error { .. } | Step::FloatSplit { .. } => is_clean = false,
        }
    }
    (tree, is_clean)
}

/// The few tokens that say something that the nodes around them do not.
fn is_telling(token: SyntaxKind) -> bool {
    matches!(token, ASYNC_KW | REF_KW | MUT_KW | STAR | BANG | AMP2 | PIPE2 | DOT3 | STRING)
        || is_assignment(token)
        || matches!(token, EQ2 | NEQ | LTEQ | GTEQ)
}

pub(super) fn is_assignment(token: SyntaxKind) -> bool {
    matches!(token, EQ | PLUSEQ | MINUSEQ | STAREQ | SLASHEQ | PERCENTEQ)
        || matches!(token, PIPEEQ | AMPEQ | CARETEQ | SHLEQ | SHREQ)
}

/// The children that are nodes, but not attributes.
pub(super) fn parts(node: Ast<'_>) -> impl Iterator<Item = Ast<'_>> {
    node.children().filter(|child| child.kind() >= ABI && child.kind() != ATTR)
}
