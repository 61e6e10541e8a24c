//! Rust, through rust-analyzer's parser.

mod attributes;
mod expressions;
pub(super) mod fragments;
mod items;
mod literals;
mod macros;
mod matches;
pub(super) mod parse;
mod paths;
mod patterns;
#[cfg(test)]
mod tests;
mod types;

use ra_ap_parser::SyntaxKind::*;
use ra_ap_parser::{Edition, TopEntryPoint};
use ra_ap_syntax::SourceFile;
use rustc_hash::FxHashMap;
use sextant_facts::{Expr, Facts, Flags, Gains, MarkKind, MentionKind, Span};

use self::parse::{Ast, Token};
use sextant_syntax::SyntaxError;
use sextant_syntax::builder::{Builder, Word};
use unicode_normalization::UnicodeNormalization;

/// A file does not say its edition. Between them, these two accept the code of all.
const EDITIONS: [Edition; 2] = [Edition::Edition2021, Edition::Edition2015];

pub(super) fn extract(text: &str) -> Facts {
    let read = |edition| {
        let lexed = parse::lex(text, edition);
        let (tree, is_clean) = parse::parse(&lexed.tokens, TopEntryPoint::SourceFile, edition);
        (is_clean && !lexed.has_errors, lexed, tree, edition)
    };
    let modern = read(EDITIONS[0]);
    let (is_clean, lexed, tree, edition) = if modern.0 {
        modern
    } else {
        Some(read(EDITIONS[1])).filter(|old| old.0).unwrap_or(modern)
    };
    let (out, tokens) = (Builder::new(text), &lexed.tokens);
    let (around, own_macros) = Default::default();
    let mut walker = Walker { out, text, tokens, edition, around, own_macros };
    walker.out.facts.has_syntax_errors = !is_clean;
    lexed.comments.iter().for_each(|&comment| walker.out.mark(MarkKind::Comment, comment));
    for string in tokens.iter().filter(|t| t.kind == STRING && t.span.of(text).contains('\n')) {
        walker.out.mark(MarkKind::MultilineString, string.span);
    }
    tree.root().map(|file| walker.walk(file));
    walker.out.finish()
}

pub(super) fn syntax_errors(text: &str) -> Vec<SyntaxError> {
    let errors = SourceFile::parse(text, EDITIONS[0]).errors();

    if errors.is_empty() || SourceFile::parse(text, EDITIONS[1]).errors().is_empty() {
        return Vec::new();
    }
    let convert = |error: &ra_ap_syntax::SyntaxError| SyntaxError {
        span: Span::new(error.range().start().into(), error.range().end().into()),
        message: plain_message(&error.to_string()),
    };
    let mut errors: Vec<_> = errors.iter().map(convert).collect();
    errors.sort_by_key(|error| error.span.start);
    errors
}

/// The parser names tokens by their constants.
fn plain_message(message: &str) -> String {
    let token = match message.strip_prefix("expected ").unwrap_or_default() {
        "SEMICOLON" => ";",
        "COMMA" => ",",
        "COLON" => ":",
        "DOT2" => "..",
        "EQ" => "=",
        "FAT_ARROW" => "=>",
        "L_PAREN" => "(",
        "R_PAREN" => ")",
        "L_CURLY" => "{",
        "R_CURLY" => "}",
        "L_BRACK" => "[",
        "R_BRACK" => "]",
        "R_ANGLE" => ">",
        "BANG" => "!",
        "IDENT" => return "expected a name".to_owned(),
        _ => return message.lines().next().unwrap_or(message).to_owned(),
    };
    format!("expected `{token}`")
}

struct Walker<'t> {
    out: Builder<'t>,
    text: &'t str,
    tokens: &'t [Token],
    edition: Edition,
    around: Surroundings,
    /// The macros that this file has defined so far, which hide the well-known ones, each with
    /// the names that it may define.
    own_macros: FxHashMap<&'t str, Gains>,
}

/// What the code around a node says about it.
#[derive(Clone, Copy, Default)]
struct Surroundings {
    /// What `Self` means.
    self_type: Expr,
    /// What `self` means, inside a method.
    receiver: Option<Expr>,
    /// `self` is written as a pointer to it, such as `Pin<&mut Self>`.
    is_receiver_wrapped: bool,
    /// What every definition here gets from a `cfg` or a macro further out.
    flags: Flags,
    /// What a definition here gets as a direct member of a type; nothing anywhere else.
    member_flags: Flags,
    /// How many macro calls we are inside.
    macro_depth: u8,
}

impl<'t> Walker<'t> {
    fn text(&self, node: Ast<'_>) -> &'t str {
        node.span().of(self.text)
    }

    fn word(&mut self, span: Span) -> Word {
        let written = span.of(self.text);
        let (name, at) =
            written.strip_prefix("r#").map_or((written, span.start), |name| (name, span.start + 2));
        if name.is_ascii() {
            return self.out.word(name, at);
        }
        // The compiler compares names in this form.
        self.out.word(name.nfc().collect::<String>(), at)
    }

    fn tokens_in(&self, span: Span) -> &'t [Token] {
        let rest = &self.tokens[self.tokens.partition_point(|t| t.span.start < span.start)..];
        &rest[..rest.partition_point(|token| token.span.start < span.end)]
    }

    /// Walks any node, and gives its value if it is an expression or a type.
    fn walk(&mut self, node: Ast<'_>) -> Expr {
        self.with_attributes(node, |this, flags| match node.kind() {
            FN | STRUCT | UNION | ENUM | VARIANT | TRAIT | TYPE_ALIAS | CONST | STATIC | MODULE
            | RECORD_FIELD | MACRO_RULES | MACRO_DEF => {
                this.item(node, flags);
                Expr::Unknown
            }
            IMPL => this.implementation(node, flags),
            USE | EXTERN_CRATE => this.import(node, flags),
            MACRO_CALL => this.macro_call(node, macros::Position::Item),
            _ => this.expression(node),
        })
    }

    /// Walks the children, and gives the value of the last.
    fn walk_parts(&mut self, node: Ast<'_>) -> Expr {
        parse::parts(node).fold(Expr::Unknown, |_, part| self.walk(part))
    }

    /// Runs `work`, which may change the surroundings for itself.
    fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.around;
        let result = work(self);
        self.around = outer;
        result
    }

    fn open_scope(&mut self) {
        self.open_scope_to(Gains::Any, &[]);
    }

    /// Notes that a macro which is given `input` may define names in the current scope.
    fn open_scope_to(&mut self, gains: Gains, input: &[Token]) {
        let scope = self.out.scope();
        let scope = &mut self.out.facts[scope];
        scope.gains = if scope.is_open { scope.gains.max(gains) } else { gains };
        scope.is_open = true;
        if scope.gains != Gains::Any {
            self.note_input(input);
        }
    }

    fn note_input(&mut self, input: &[Token]) {
        for token in input.iter().filter(|it| matches!(it.kind, IDENT | STRING)) {
            let word = token.span.of(self.text).trim_start_matches("r#").trim_matches('"');
            self.out.mention(MentionKind::MacroInput, word, token.span.start);
        }
    }
}
