//! Modifiers and annotations.

use super::{Kt, Parser, Tok};

impl Parser<'_> {
    pub(super) fn modifiers(&mut self) {
        loop {
            match self.peek() {
                Tok::At => self.annotation(false),
                Tok::Name if self.is_context() => self.context(),
                Tok::Name if self.is_modifier() => self.leaf(Kt::Modifier),
                Tok::Fun if self.nth(1) == Tok::Interface => self.leaf(Kt::Modifier),
                _ => return,
            }
        }
    }

    pub(super) fn may_start_modifiers(&self) -> bool {
        self.peek() == Tok::At
            || (self.peek() == Tok::Name && (self.is_modifier() || self.is_context()))
    }

    /// Each of them is also a name, as in `data = 1` and `(value: Int)`.
    fn is_modifier(&self) -> bool {
        use Tok::*;
        let goes_on = matches!(
            self.nth(1),
            Name | At | Class | Interface | Object | Fun | Variable | TypeAlias | In
        );
        goes_on && is_modifier(self.text_at(self.at))
    }

    pub(super) fn is_context(&self) -> bool {
        use Tok::*;
        self.nth(1) == OpenParen
            && self.is_word("context")
            && matches!(self.past_brackets(1), Name | At | OpenParen | Fun | Variable | Class)
    }

    /// `context(log: Logger)`, or the older `context(Logger)`.
    pub(super) fn context(&mut self) {
        self.node(Kt::Context, |parser| {
            parser.bump();
            parser.list(Tok::CloseParen, Self::typed_parameter);
        });
    }

    /// `@A`, `@get:A(1)` or `@[A B]`.
    pub(super) fn annotation(&mut self, is_on_type: bool) {
        let start = self.start();
        self.bump();
        if self.peek() == Tok::Name && self.nth(1) == Tok::Colon {
            self.leaf(Kt::Label);
            self.bump();
        }
        if self.eat(Tok::OpenSquare) {
            while self.peek() == Tok::Name {
                self.node(Kt::Annotation, |parser| parser.annotation_call(false));
            }
            self.expect(Tok::CloseSquare, "`]`");
        } else {
            self.annotation_call(is_on_type);
        }
        self.finish(start, Kt::Annotation);
    }

    fn annotation_call(&mut self, is_on_type: bool) {
        use Tok::{At, Class, Fun, Interface, Name, Object, Variable};
        self.named_type(false);
        // On a line of their own, they may start the statement that is annotated.
        let is_before_declaration = matches!(
            self.past_brackets(0),
            Name | At | Class | Interface | Object | Fun | Variable
        );
        if self.peek() != Tok::OpenParen || (self.is_on_new_line() && !is_before_declaration) {
            return;
        }
        // In `@Composable () -> Unit`, the parentheses are the type's.
        let after = self.after_brackets(self.at).and_then(|at| self.tokens.get(at));
        let is_before_type = after.is_some_and(|it| it.kind == Tok::Name && !it.starts_line)
            && self.nth(1) != Tok::OpenParen;
        let is_joined = self.is_joined(self.at) && self.past_brackets(0) != Tok::Arrow;
        if !is_on_type || is_joined || is_before_type {
            self.arguments();
        }
    }
}

#[rustfmt::skip]
fn is_modifier(word: &str) -> bool {
    matches!(
        word,
        "abstract" | "actual" | "annotation" | "companion" | "const" | "crossinline" | "data"
            | "enum" | "expect" | "external" | "final" | "infix" | "inline" | "inner" | "internal"
            | "lateinit" | "noinline" | "open" | "operator" | "out" | "override" | "private"
            | "protected" | "public" | "reified" | "sealed" | "suspend" | "tailrec" | "value"
            | "vararg"
    )
}
