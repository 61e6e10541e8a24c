//! Parts a file into directives and code, and pairs the brackets of the code.

use std::ops::Range;

use sextant_facts::{Dialect, Mark, MarkKind, Span};

use super::lexer::Lexer;
use super::objc::is_objective_c;
use super::tokens::{Tok, Token, cpp_keyword};
use sextant_syntax::SyntaxError;

/// What a file adds to C. A `.mm` file may add both.
#[derive(Clone, Copy, Default)]
pub(super) struct Flavour {
    pub(super) is_cpp: bool,
    pub(super) is_objc: bool,
}

impl Flavour {
    /// Whether the types of its values are followed. Plain C is read faster without.
    #[inline]
    pub(super) fn is_typed(self) -> bool {
        self.is_cpp || self.is_objc
    }
}

#[derive(Default)]
pub(super) struct Source {
    pub(super) flavour: Flavour,
    /// The code of every branch of every `#if`, except those that would unbalance its brackets.
    pub(super) tokens: Vec<Token>,
    pub(super) directive_tokens: Vec<Token>,
    /// Each a run of `directive_tokens`, from its `#`.
    pub(super) directives: Vec<Range<usize>>,
    pub(super) marks: Vec<Mark>,
    pub(super) errors: Vec<SyntaxError>,
    /// Some bracket is there only in some builds, so one that we cannot pair proves nothing.
    has_conditional_brackets: bool,
}

/// An `#if` that has not ended yet.
struct Conditional {
    start: Span,
    /// How many brackets were open at its start.
    depth: i32,
    /// The code of this branch is left out.
    is_skipped: bool,
    /// All of it lies in a branch that is left out.
    is_buried: bool,
    /// An earlier branch has opened or closed a bracket, as the others presumably do too.
    is_settled: bool,
    /// It tests for C++, as around `extern "C" {`, and always has its counterpart.
    is_linkage: bool,
}

impl Source {
    pub(super) fn read(dialect: Dialect, text: &str) -> Self {
        let mut source = Self { tokens: Vec::with_capacity(text.len() / 8), ..Self::default() };
        let is_other_language = dialect == Dialect::ObjectiveC && !is_objective_c(text);
        let mut lexer = Lexer::new(if is_other_language { "" } else { text });
        let mut conditionals = Vec::<Conditional>::new();
        let (mut depth, mut starts_line, mut is_skipped) = (0, true, false);
        loop {
            let token = lexer.next();
            match token.kind {
                Tok::End => break,
                Tok::Newline => {
                    starts_line = true;
                    continue;
                }
                Tok::Hash if starts_line => {
                    if !is_skipped {
                        source.errors.append(&mut lexer.errors);
                    }
                    source.directive(token, &mut lexer);
                    // `#error` and skipped code may hold any prose.
                    lexer.errors.retain(|error| error.message.contains("comment"));
                    source.follow_conditionals(text, depth, &mut conditionals);
                    is_skipped = conditionals.last().is_some_and(|last| last.is_skipped);
                    continue;
                }
                _ if is_skipped => {}
                kind => {
                    depth += i32::from(matches!(kind, Tok::OpenParen | Tok::OpenBrace));
                    depth -= i32::from(kind == Tok::CloseBrace || token.span.of(text) == ")");
                    source.tokens.push(token);
                }
            }
            starts_line = false;
        }
        source.errors.append(&mut lexer.errors);
        source.marks.append(&mut lexer.marks);
        conditionals.iter().for_each(|open| source.error(open.start, "this `#if` has no `#endif`"));
        source.pair_brackets(text);
        source.flavour = Flavour {
            is_cpp: dialect == Dialect::Cpp
                || (dialect != Dialect::C && source.looks_like_cpp(text)),
            is_objc: dialect == Dialect::ObjectiveC
                || (dialect == Dialect::CHeader && source.looks_like_objc(text)),
        };
        if source.flavour.is_cpp {
            let all = source.tokens.iter_mut().chain(&mut source.directive_tokens);
            for token in all.filter(|token| token.kind == Tok::Word) {
                token.kind = cpp_keyword(token.span.of(text));
            }
        }
        source
    }

    fn directive(&mut self, hash: Token, lexer: &mut Lexer<'_>) {
        let start = self.directive_tokens.len();
        let mut token = hash;
        while !matches!(token.kind, Tok::Newline | Tok::End) {
            self.directive_tokens.push(token);
            token = lexer.next();
        }
        self.directives.push(start..self.directive_tokens.len());
    }

    /// Takes note of the latest directive, if it is part of an `#if`.
    fn follow_conditionals(&mut self, text: &str, depth: i32, open: &mut Vec<Conditional>) {
        let latest = self.directives.last().cloned().unwrap_or_default();
        let [_, name, condition @ ..] = &self.directive_tokens[latest] else { return };
        let is_never = matches!(condition, [only] if only.span.of(text) == "0");
        let span = name.span;
        match (span.of(text), open.last_mut()) {
            ("if" | "ifdef" | "ifndef", outer) => {
                let is_buried = outer.is_some_and(|outer| outer.is_skipped);
                let is_skipped = is_buried || is_never;
                open.push(Conditional {
                    start: span,
                    depth,
                    is_skipped,
                    is_buried,
                    is_settled: false,
                    is_linkage: condition.iter().any(|it| it.span.of(text) == "__cplusplus"),
                });
            }
            ("else" | "elif" | "elifdef" | "elifndef", Some(current)) => {
                current.is_settled |= depth != current.depth;
                current.is_skipped = current.is_buried || current.is_settled || is_never;
            }
            ("endif", Some(current)) => {
                let span = Span::new(current.start.start, span.end);
                self.marks.push(Mark { kind: MarkKind::ConditionalCode, span });
                self.has_conditional_brackets |= depth != current.depth && !current.is_linkage;
                open.pop();
            }
            (name @ ("else" | "elif" | "endif"), None) => {
                self.error(span, &format!("this `#{name}` has no `#if`"));
            }
            _ => {}
        }
    }

    fn pair_brackets(&mut self, text: &str) {
        let mut open = Vec::new();
        for at in 0..self.tokens.len() {
            let Token { kind, span, .. } = self.tokens[at];
            match kind {
                Tok::OpenParen | Tok::OpenSquare | Tok::OpenBrace => open.push(at),
                Tok::Close | Tok::CloseBrace => {
                    let wanted = match span.of(text) {
                        ")" => Tok::OpenParen,
                        "]" => Tok::OpenSquare,
                        _ => Tok::OpenBrace,
                    };
                    // A brace is trusted over the lesser brackets that are still open inside it.
                    while let Some(lesser) = open.pop_if(|&mut top| {
                        kind == Tok::CloseBrace && self.tokens[top].kind != wanted
                    }) {
                        self.unpaired(lesser, text, "is never closed");
                    }
                    match open.pop_if(|&mut top| self.tokens[top].kind == wanted) {
                        Some(opener) => self.tokens[opener].closer = at as u32,
                        None => self.unpaired(at, text, "closes nothing"),
                    }
                }
                _ => {}
            }
        }
        open.into_iter().for_each(|opener| self.unpaired(opener, text, "is never closed"));
    }

    fn unpaired(&mut self, at: usize, text: &str, problem: &str) {
        let span = self.tokens[at].span;
        self.tokens[at].kind = Tok::Semicolon;
        if !self.has_conditional_brackets {
            self.error(span, &format!("this `{}` {problem}", span.of(text)));
        }
    }

    fn error(&mut self, span: Span, message: &str) {
        self.errors.push(SyntaxError { span, message: message.to_owned() });
    }

    fn looks_like_objc(&self, text: &str) -> bool {
        let starts_type =
            |pair: &[Token]| matches!(pair[1].span.of(text), "interface" | "protocol" | "class");
        self.tokens.windows(2).any(|pair| pair[0].kind == Tok::At && starts_type(pair))
    }

    /// C uses `class`, `new` and `private` as plain names, so a header must show that it is C++.
    fn looks_like_cpp(&self, text: &str) -> bool {
        self.tokens.windows(3).any(|run| match [run[0].kind, run[1].kind, run[2].kind] {
            [Tok::Word, Tok::Scope, Tok::Word] => true,
            [Tok::Word, Tok::Word, Tok::OpenBrace | Tok::Colon | Tok::Word] => {
                matches!(run[0].span.of(text), "class" | "namespace")
                    && !text[..run[0].span.start as usize].ends_with('@')
            }
            [Tok::Word, Tok::Less, _] => run[0].span.of(text) == "template",
            _ => false,
        })
    }
}
