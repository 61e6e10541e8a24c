//! Types, annotations and patterns, and how to tell a type from an expression by looking ahead.

use super::{Parser, Syntax, Tok};

const DIAMOND: [Tok; 2] = [Tok::Less, Tok::Greater];
/// How many names of annotations are looked past.
const MAX_STEPS: usize = 200;

impl Parser<'_> {
    pub(super) fn ty(&mut self) {
        let start = self.start();
        self.element_type();
        if self.at >= 2 && [self.at - 2, self.at - 1].map(|at| self.kind_at(at)) == DIAMOND {
            self.error_at(self.tokens[self.at - 1].span, "`<>` is allowed only after `new`");
        }
        while self.is_dimension(self.at) {
            self.dimension();
            self.finish(start, Syntax::Array);
        }
    }

    /// A type, less any `[]` after it.
    pub(super) fn element_type(&mut self) {
        let start = self.start();
        match self.peek() {
            Tok::Primitive => return self.leaf(Syntax::Primitive),
            Tok::Name => self.leaf(Syntax::TypeName),
            Tok::At => {
                self.annotations();
                self.element_type();
                return self.finish(start, Syntax::Annotated);
            }
            _ => return self.expected("a type"),
        }
        loop {
            if self.peek() == Tok::Less {
                self.type_arguments();
                self.finish(start, Syntax::Generic);
            }
            if self.peek() != Tok::Dot || !matches!(self.nth(1), Tok::Name | Tok::At) {
                return;
            }
            self.bump();
            self.annotations();
            self.name(Syntax::TypeName);
            self.finish(start, Syntax::Qualified);
        }
    }

    /// Types parted by `|` or `&`, in a node of their own if there are several.
    pub(super) fn combined_type(&mut self, by: Tok, kind: Syntax) {
        let start = self.start();
        self.ty();
        if self.eat(by) {
            self.parted(by, Self::ty);
            self.finish(start, kind);
        }
    }

    pub(super) fn type_arguments(&mut self) {
        self.node(Syntax::TypeArguments, |this| {
            this.separated(Tok::Greater, false, Self::type_argument);
        });
    }

    fn type_argument(&mut self) {
        if self.kind_at(self.after_annotations(self.at)) != Tok::Question {
            return self.ty();
        }
        let start = self.start();
        self.annotations();
        self.bump();
        let kind = if self.peek() == Tok::Super { Syntax::LowerBound } else { Syntax::Wildcard };
        if self.eat(Tok::Extends) || self.eat(Tok::Super) {
            self.ty();
        }
        self.finish(start, kind);
    }

    pub(super) fn type_parameters(&mut self) {
        if self.peek() == Tok::Less {
            self.node(Syntax::TypeParameters, |this| {
                this.separated(Tok::Greater, false, Self::type_parameter);
            });
        }
    }

    fn type_parameter(&mut self) {
        self.node(Syntax::TypeParameter, |this| {
            this.annotations();
            this.name(Syntax::Declared);
            if this.eat(Tok::Extends) {
                this.parted(Tok::Ampersand, |this| this.field("type", Self::ty));
            }
        });
    }

    #[inline]
    pub(super) fn is_dimension(&self, at: usize) -> bool {
        let at = self.after_annotations(at);
        self.kind_at(at) == Tok::OpenSquare && self.kind_at(at + 1) == Tok::CloseSquare
    }

    fn dimension(&mut self) {
        self.annotations();
        self.bump();
        self.bump();
    }

    /// Each `[]` after a declared name.
    #[inline]
    pub(super) fn dimensions(&mut self) {
        while self.is_dimension(self.at) {
            self.node(Syntax::Dimension, Self::dimension);
        }
    }

    /// `a.b.C`, with no type arguments.
    pub(super) fn path(&mut self) {
        let start = self.start();
        self.name(Syntax::TypeName);
        while self.peek() == Tok::Dot && self.nth(1) == Tok::Name {
            self.bump();
            self.leaf(Syntax::TypeName);
            self.finish(start, Syntax::Qualified);
        }
    }

    #[inline]
    pub(super) fn annotations(&mut self) {
        while self.peek() == Tok::At {
            self.annotation();
        }
    }

    pub(super) fn annotation(&mut self) {
        self.node(Syntax::Annotation, |this| {
            this.bump();
            this.path();
            if this.peek() == Tok::OpenParen {
                this.in_parens(Self::annotation_argument);
            }
        });
    }

    fn annotation_argument(&mut self) {
        self.node(Syntax::Pair, |this| {
            if this.peek() == Tok::Name && this.nth(1) == Tok::Assign {
                this.leaf(Syntax::Declared);
                this.bump();
            }
            this.field("value", Self::annotation_value);
        });
    }

    pub(super) fn annotation_value(&mut self) {
        match self.peek() {
            Tok::At => self.annotation(),
            Tok::OpenBrace => self.elements(Self::annotation_value),
            _ => self.expression(),
        }
    }

    /// What follows `instanceof`, where a type will do, or one pattern of a `case`.
    pub(super) fn pattern(&mut self) {
        let start = self.start();
        if self.is_word("_") && matches!(self.nth(1), Tok::Comma | Tok::CloseParen) {
            return self.leaf(Syntax::TypePattern);
        }
        self.modifiers();
        self.field("type", Self::ty);
        if self.peek() == Tok::OpenParen {
            self.in_parens(Self::pattern);
            return self.finish(start, Syntax::RecordPattern);
        }
        if self.peek() == Tok::Name {
            self.leaf(Syntax::Declared);
        }
        self.finish(start, Syntax::TypePattern);
    }

    /// The position after any annotations at `at`. It gives up on very many, which no type has.
    #[inline]
    pub(super) fn after_annotations(&self, mut at: usize) -> usize {
        let mut steps = 0;
        while self.kind_at(at) == Tok::At && self.kind_at(at + 1) == Tok::Name && steps < MAX_STEPS
        {
            (at, steps) = (at + 2, steps + 1);
            while self.kind_at(at) == Tok::Dot && self.kind_at(at + 1) == Tok::Name {
                (at, steps) = (at + 2, steps + 1);
            }
            if self.kind_at(at) == Tok::OpenParen {
                at = self.after_brackets(at).unwrap_or(at);
            }
        }
        at
    }

    /// The position after the type at `from`, if the tokens there could be one whose arguments nest
    /// no more than `depth` deep.
    pub(super) fn after_type(&mut self, from: usize, depth: usize) -> Option<usize> {
        let mut at = from;
        let is_type = !self.is_spent() && self.skip_type(&mut at, depth);
        self.spend(at - from);
        is_type.then_some(at)
    }

    fn skip_type(&self, at: &mut usize, depth: usize) -> bool {
        loop {
            *at = self.after_annotations(*at) + 1;
            match self.kind_at(*at - 1) {
                Tok::Primitive => break,
                Tok::Name => {}
                _ => return false,
            }
            if self.kind_at(*at) == Tok::Less && !self.skip_type_arguments(at, depth) {
                return false;
            }
            if self.kind_at(*at) != Tok::Dot
                || !matches!(self.kind_at(*at + 1), Tok::Name | Tok::At)
            {
                break;
            }
            *at += 1;
        }
        while self.is_dimension(*at) {
            *at = self.after_annotations(*at) + 2;
        }
        true
    }

    fn skip_type_arguments(&self, at: &mut usize, depth: usize) -> bool {
        loop {
            *at = self.after_annotations(*at + 1);
            let is_wildcard = self.kind_at(*at) == Tok::Question;
            let has_bound = matches!(self.kind_at(*at + 1), Tok::Extends | Tok::Super);
            if is_wildcard {
                *at += if has_bound { 2 } else { 1 };
            }
            if (has_bound || !is_wildcard) && (depth == 0 || !self.skip_type(at, depth - 1)) {
                return false;
            }
            if self.kind_at(*at) != Tok::Comma {
                *at += 1;
                return self.kind_at(*at - 1) == Tok::Greater;
            }
        }
    }
}
