//! The members of a type.

use super::{Cs, Parser, Tok};

impl Parser<'_> {
    pub(super) fn member(&mut self) {
        let start = self.start();
        self.attributes();
        while self.is_modifier(self.at) || matches!(self.peek(), Tok::New | Tok::Fixed | Tok::Event)
        {
            self.leaf(Cs::Modifier);
        }
        let kind = match self.peek() {
            _ if self.starts_type(self.at) => return self.type_declaration(start),
            Tok::Name if self.is_extension() => {
                self.bump();
                self.type_rest(Cs::Extension);
                Cs::Extension
            }
            Tok::Name if self.nth(1) == Tok::OpenParen => {
                self.constructor();
                Cs::Constructor
            }
            Tok::Tilde => {
                self.bump();
                self.constructor();
                Cs::Destructor
            }
            Tok::Conversion => {
                self.leaf(Cs::Modifier);
                self.explicit_interface();
                self.field("name", |p| p.node(Cs::Name, |p| p.expect(Tok::Operator, "`operator`")));
                self.eat(Tok::Checked);
                self.typed();
                self.function_rest();
                Cs::Operator
            }
            _ => {
                self.typed();
                self.explicit_interface();
                self.typed_member()
            }
        };
        self.finish(start, kind);
    }

    fn is_extension(&self) -> bool {
        self.is_word("extension") && matches!(self.nth(1), Tok::OpenParen | Tok::Less)
    }

    fn constructor(&mut self) {
        self.named();
        self.parameters(false);
        if self.eat(Tok::Colon) {
            self.node(Cs::ChainedCall, |p| {
                match p.peek() {
                    Tok::Base => p.leaf(Cs::Base),
                    Tok::This => p.leaf(Cs::This),
                    _ => return p.expected("`base` or `this`"),
                }
                p.arguments();
            });
        }
        self.function_body();
    }

    /// The `IShape.` of `double IShape.Area()`.
    fn explicit_interface(&mut self) {
        let is_qualifier = |p: &mut Self, at: usize| {
            let after = match p.kind_at(at + 1) {
                Tok::Less => p.scan_type_arguments(at + 1),
                _ => Some(at + 1),
            };
            p.kind_at(at) == Tok::Name
                && after.is_some_and(|it| matches!(p.kind_at(it), Tok::Dot | Tok::ColonColon))
        };
        if is_qualifier(self, self.at) {
            self.field("interface", |p| p.dotted_name(|p| is_qualifier(p, p.at + 1)));
            self.expect(Tok::Dot, "`.`");
        }
    }

    /// What follows a member's type.
    fn typed_member(&mut self) -> Cs {
        match (self.peek(), self.nth(1)) {
            (Tok::Operator, _) => {
                self.field("name", |p| p.node(Cs::Name, Self::operator_name));
                self.function_rest();
                Cs::Operator
            }
            (Tok::This, _) => {
                self.field("name", |p| p.leaf(Cs::Name));
                self.parameter_list(Tok::OpenSquare, Tok::CloseSquare, false);
                self.property_rest();
                Cs::Indexer
            }
            (_, Tok::OpenParen | Tok::Less) => {
                self.named();
                self.function_rest();
                Cs::Method
            }
            (_, Tok::OpenBrace | Tok::Arrow) => {
                self.named();
                self.property_rest();
                Cs::Property
            }
            _ => {
                self.declarators();
                self.semicolon();
                Cs::Variables
            }
        }
    }

    fn operator_name(&mut self) {
        self.bump();
        self.eat(Tok::Checked);
        if self.peek() == Tok::OpenParen {
            return self.expected("an operator");
        }
        self.bump();
        while matches!(self.peek(), Tok::Greater | Tok::Assign) && self.is_joined(self.at) {
            self.bump();
        }
    }

    /// What follows the name of a method.
    pub(super) fn function_rest(&mut self) {
        self.type_parameters();
        self.parameters(false);
        self.constraints();
        self.function_body();
    }

    fn function_body(&mut self) {
        match self.peek() {
            Tok::OpenBrace => self.field("body", Self::block),
            Tok::Arrow => self.arrow_body(),
            _ => self.expect(Tok::Semicolon, "`{`, `=>` or `;`"),
        }
    }

    fn arrow_body(&mut self) {
        self.bump();
        self.field("body", Self::expression);
        self.semicolon();
    }

    fn property_rest(&mut self) {
        if self.peek() == Tok::Arrow {
            return self.arrow_body();
        }
        self.field("accessors", |p| p.node(Cs::Members, |p| p.braced(Self::accessor)));
        if self.eat(Tok::Assign) {
            self.field("value", Self::initial_value);
            self.semicolon();
        }
    }

    fn accessor(&mut self) {
        self.node(Cs::Accessor, |p| {
            p.attributes();
            while p.peek() == Tok::Modifier {
                p.bump();
            }
            if !matches!(p.text_at(p.at), "get" | "set" | "init" | "add" | "remove") {
                return p.expected("an accessor");
            }
            p.named();
            p.function_body();
        });
    }

    pub(super) fn declarators(&mut self) {
        self.commas(|p| {
            let start = p.start();
            p.named();
            // The size of a fixed buffer.
            if p.peek() == Tok::OpenSquare {
                p.sizes();
            }
            if p.eat(Tok::Assign) {
                p.field("value", Self::initial_value);
            }
            p.finish(start, Cs::Declarator);
        });
    }

    /// With `is_loose`, as in a lambda or an extension, a parameter may be a single word.
    pub(super) fn parameters(&mut self, is_loose: bool) {
        self.parameter_list(Tok::OpenParen, Tok::CloseParen, is_loose);
    }

    fn parameter_list(&mut self, open: Tok, close: Tok, is_loose: bool) {
        if self.peek() != open {
            return self.expected("parameters");
        }
        self.node(Cs::Parameters, |p| p.separated(close, false, |p| p.parameter(is_loose)));
    }

    fn parameter(&mut self, is_loose: bool) {
        let start = self.start();
        self.attributes();
        while matches!(self.peek(), Tok::This | Tok::In | Tok::Out | Tok::Params)
            || self.is_parameter_modifier()
        {
            self.leaf(Cs::Modifier);
        }
        let ends = |next| matches!(next, Tok::Comma | Tok::CloseParen | Tok::Assign);
        if self.peek() == Tok::Name && ends(self.nth(1)) && (is_loose || self.is_word("__arglist"))
        {
            self.named();
        } else {
            self.typed();
            if !(is_loose && ends(self.peek())) {
                self.named();
            }
        }
        if self.eat(Tok::Assign) {
            self.field("value", Self::expression);
        }
        self.finish(start, Cs::Parameter);
    }

    fn is_parameter_modifier(&mut self) -> bool {
        self.is_modifier(self.at)
            || (self.is_word("scoped") && matches!(self.nth(1), Tok::In | Tok::Out | Tok::This))
    }
}
