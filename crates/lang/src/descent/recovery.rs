//! Lists and blocks that find their feet again after an error.

use super::{Parser, TokenKind};

/// What indentation can say about a file whose braces do not pair. It is not asked otherwise.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// How many more braces open than close, less those that have been accounted for.
    open_braces: i32,
    /// The indentation of the latest item that started a line, in the innermost block.
    indent: usize,
}

impl Layout {
    pub(super) fn new(open_braces: i32) -> Self {
        Self { open_braces, indent: 0 }
    }
}

/// How far back the start of a line is looked for.
const MAX_LINE_TOKENS: usize = 100;

impl<T: TokenKind, K: Copy, S> Parser<'_, T, K, S> {
    /// Brackets, the first of which is next, around items parted by commas.
    pub(crate) fn separated(&mut self, close: T, may_trail: bool, mut item: impl FnMut(&mut Self)) {
        self.bump();
        if self.peek() != close {
            item(self);
            while self.eat(T::COMMA) && !(may_trail && self.peek() == close) {
                item(self);
            }
        }
        if !self.eat(close) {
            self.expected(match close {
                _ if close == T::PARENS[1] => "`,` or `)`",
                _ if close == T::SQUARES[1] => "`,` or `]`",
                _ if close == T::BRACES[1] => "`,` or `}`",
                _ => "`,` or `>`",
            });
        }
    }

    /// Items up to the end of the file.
    pub(crate) fn items_to_end(&mut self, mut item: impl FnMut(&mut Self)) {
        while self.peek() != T::END {
            self.item(&mut item);
        }
    }

    /// Braces around items, each of which reads its own `;`. Where the file lacks a `{` or a `}`,
    /// indentation shows which block does.
    pub(crate) fn braced(&mut self, mut item: impl FnMut(&mut Self)) {
        let (opener, outer) = (self.at, self.layout.indent);
        if !self.eat(T::BRACES[0]) {
            return self.expected("`{`");
        }
        self.is_lost = false;
        loop {
            if self.peek() == T::END || self.ends_unclosed(opener, outer) {
                self.layout.open_braces -= i32::from(self.layout.open_braces > 0);
                self.error_at(self.tokens[opener].span, "this `{` is never closed");
                break;
            } else if self.peek() != T::BRACES[1] {
                self.item(&mut item);
            } else if self.is_stray(opener) {
                self.layout.open_braces += 1;
                self.error("this `}` closes nothing");
                self.bump();
                self.is_lost = false;
            } else {
                self.bump();
                break;
            }
        }
        self.layout.indent = outer;
    }

    /// Reads at least one token. After an error, it skips to where the next item seems to start.
    fn item(&mut self, item: &mut impl FnMut(&mut Self)) {
        let before = self.at;
        if self.layout.open_braces != 0 {
            self.layout.indent = self.indent_at(before).unwrap_or(self.layout.indent);
        }
        item(self);
        if self.at == before {
            self.expected("a declaration or a statement");
            self.skip_token();
        }
        if self.is_lost {
            self.skip_rest_of_item(before);
        }
    }

    #[cold]
    fn skip_rest_of_item(&mut self, first: usize) {
        let indent = self.indent_at(first).unwrap_or(usize::MAX);
        while self.peek() != T::END
            && self.peek() != T::BRACES[1]
            && !(self.kind_at(self.at - 1) == T::SEMICOLON && self.peek() != T::PARENS[1])
            && (self.peek() == T::PARENS[1] || self.indent_at(self.at).is_none_or(|it| it > indent))
        {
            self.skip_token();
        }
        self.is_lost = self.peek() == T::END;
    }

    /// An opening bracket takes all up to its partner with it.
    fn skip_token(&mut self) {
        match self.after_brackets(self.at).filter(|_| self.layout.open_braces <= 0) {
            Some(after) => self.at = after,
            None => self.bump(),
        }
    }

    /// Whether the next token is too far left to be in the block, whose header is at `outer`.
    #[inline]
    fn ends_unclosed(&self, opener: usize, outer: usize) -> bool {
        self.layout.open_braces > 0
            && self.indent_at(self.at).is_some_and(|indent| {
                let is_indented = self.indent_at(opener + 1).is_none_or(|first| first > outer);
                indent < outer || (indent == outer && is_indented && self.peek() != T::BRACES[1])
            })
    }

    /// Whether the `}` that is next is too far right to be the partner of `opener`.
    #[inline]
    fn is_stray(&self, opener: usize) -> bool {
        let mut line = (0..=opener).rev().take(MAX_LINE_TOKENS);
        self.layout.open_braces < 0
            && (self.indent_at(self.at).zip(line.find_map(|at| self.indent_at(at))))
                .is_some_and(|(closer, opener)| closer > opener)
    }

    /// The column of a token, if it starts its line.
    fn indent_at(&self, at: usize) -> Option<usize> {
        let token = self.tokens.get(at).filter(|token| token.starts_line)?;
        let before = self.text.as_bytes()[..token.span.start as usize].iter().rev();
        let spaces = before.take_while(|byte| matches!(byte, b' ' | b'\t'));
        Some(spaces.map(|&byte| if byte == b'\t' { 4 } else { 1 }).sum())
    }
}
