//! A file, its imports, its types and their members.

use super::{Parser, Syntax, Tok};
use crate::descent::Start;

impl<'p> Parser<'p> {
    pub(super) fn file(&mut self) {
        let start = self.start();
        let (mut has_package, mut has_declaration) = (false, false);
        self.items_to_end(|this| match this.kind_at(this.after_annotations(this.at)) {
            Tok::Semicolon if this.eat(Tok::Semicolon) => {}
            Tok::Package => {
                if this.at > 0 {
                    this.error("the package must be declared first, and once");
                }
                has_package = true;
                this.node(Syntax::Package, |this| {
                    this.annotations();
                    this.bump();
                    this.path();
                    this.semicolon();
                });
            }
            Tok::Import if this.peek() == Tok::Import => {
                if has_declaration {
                    this.error("imports must come before other declarations");
                }
                this.import();
            }
            _ => {
                has_declaration = true;
                this.top_level(has_package);
            }
        });
        self.finish(start, Syntax::File);
    }

    fn import(&mut self) {
        let start = self.start();
        self.bump();
        let is_module = self.is_word("module") && self.nth(1) == Tok::Name;
        if is_module {
            self.bump();
        } else if self.is_word("static") {
            self.leaf(Syntax::Modifier);
        }
        self.field("path", Self::path);
        if self.eat(Tok::Dot) {
            self.node(Syntax::Star, |this| this.expect(Tok::Star, "a name or `*`"));
        }
        self.semicolon();
        self.finish(start, if is_module { Syntax::ModuleImport } else { Syntax::Import });
    }

    /// Methods and fields may stand alone only in a compact source file, which has no package.
    fn top_level(&mut self, has_package: bool) {
        let start = self.start();
        self.modifiers();
        let at = self.at + usize::from(self.is_word("open"));
        if self.text_at(at) == "module"
            && self.kind_at(at + 1) == Tok::Name
            && matches!(self.kind_at(at + 2), Tok::Dot | Tok::OpenBrace)
        {
            self.at = at + 1;
            self.path();
            self.braced(Self::directive);
            self.finish(start, Syntax::Module);
        } else if !self.type_declaration(start) {
            let may_be_member = matches!(self.peek(), Tok::Name | Tok::Primitive | Tok::Less);
            if has_package || !may_be_member {
                self.expected("a class, an interface, an enum or a record");
            }
            if may_be_member {
                self.method_or_fields(start, "");
            }
        }
    }

    /// One line of a module's declaration. Only services and their providers are types.
    fn directive(&mut self) {
        if self.eat_word("uses") || self.eat_word("provides") {
            self.field("type", Self::path);
            if self.eat_word("with") {
                self.parted(Tok::Comma, |this| this.field("type", Self::path));
            }
        } else if self.eat_word("requires") {
            while self.is_word("static") || (self.is_word("transitive") && self.is_word_next()) {
                self.bump();
            }
            self.path();
        } else if self.eat_word("exports") || self.eat_word("opens") {
            self.path();
            if self.eat_word("to") {
                self.parted(Tok::Comma, Self::path);
            }
        } else {
            return self.expected("`requires`, `exports`, `opens`, `uses` or `provides`");
        }
        self.semicolon();
    }

    fn is_word_next(&self) -> bool {
        matches!(self.nth(1), Tok::Name | Tok::Modifier)
    }

    /// Modifiers and annotations, which become children of the declaration.
    pub(super) fn modifiers(&mut self) {
        loop {
            match self.peek() {
                Tok::At if self.nth(1) != Tok::Interface => self.annotation(),
                Tok::Modifier | Tok::Default | Tok::Synchronized => self.leaf(Syntax::Modifier),
                Tok::Name if let Some(length) = self.sealing_length() => {
                    self.node(Syntax::Modifier, |this| this.at += length);
                }
                _ => return,
            }
        }
    }

    /// The number of tokens in `sealed` or `non-sealed`, if that is next and is a modifier.
    pub(super) fn sealing_length(&self) -> Option<usize> {
        let length = match self.text_at(self.at) {
            "sealed" => 1,
            "non" if self.nth(1) == Tok::Minus && self.text_at(self.at + 2) == "sealed" => 3,
            _ => return None,
        };
        matches!(self.nth(length), Tok::Modifier | Tok::At | Tok::Class | Tok::Interface)
            .then_some(length)
    }

    pub(super) fn is_record(&self) -> bool {
        self.nth(1) == Tok::Name
            && matches!(self.nth(2), Tok::OpenParen | Tok::Less)
            && self.is_word("record")
    }

    /// The rest of a type's declaration, if one is next.
    pub(super) fn type_declaration(&mut self, start: Start) -> bool {
        let kind = match self.peek() {
            Tok::Class => Syntax::Class,
            Tok::Interface => Syntax::Interface,
            Tok::Enum => Syntax::Enum,
            Tok::Name if self.is_record() => Syntax::Record,
            Tok::At => {
                self.bump();
                Syntax::AnnotationType
            }
            _ => return false,
        };
        self.bump();
        let name = self.text_at(self.at);
        self.name(Syntax::Declared);
        self.type_parameters();
        if kind == Syntax::Record {
            self.parameters();
        }
        if self.peek() == Tok::Extends && kind == Syntax::Class {
            self.node(Syntax::Extends, |this| {
                this.bump();
                this.ty();
            });
        }
        let is_interface = matches!(kind, Syntax::Interface | Syntax::AnnotationType);
        if self.peek() == if is_interface { Tok::Extends } else { Tok::Implements } {
            self.type_list(Syntax::Implements);
        }
        if self.is_word("permits") {
            self.type_list(Syntax::Types);
        }
        self.body(name, kind == Syntax::Enum);
        self.finish(start, kind);
        true
    }

    /// A keyword and the types after it.
    fn type_list(&mut self, kind: Syntax) {
        self.node(kind, |this| {
            this.bump();
            this.parted(Tok::Comma, Self::ty);
        });
    }

    /// The members of the type called `owner`, after its constants if it has those.
    pub(super) fn body(&mut self, owner: &'p str, mut has_constants: bool) {
        self.node(Syntax::Body, |this| {
            this.braced(|this| {
                if has_constants { has_constants = this.constant() } else { this.member(owner) }
            });
        });
    }

    /// Says whether more constants may follow.
    fn constant(&mut self) -> bool {
        if !matches!(self.peek(), Tok::Comma | Tok::Semicolon) {
            self.node(Syntax::Constant, |this| {
                this.annotations();
                this.name(Syntax::Declared);
                if this.peek() == Tok::OpenParen {
                    this.arguments();
                }
                if this.peek() == Tok::OpenBrace {
                    this.body("", false);
                }
            });
        }
        let has_more = self.eat(Tok::Comma);
        if !has_more && self.peek() != Tok::CloseBrace {
            self.expect(Tok::Semicolon, "`,`, `;` or `}`");
        }
        has_more
    }

    fn member(&mut self, owner: &'p str) {
        if self.eat(Tok::Semicolon) {
            return;
        }
        let start = self.start();
        self.modifiers();
        if self.peek() == Tok::OpenBrace {
            self.block();
            self.finish(start, Syntax::Initializer);
        } else if !self.type_declaration(start) {
            self.method_or_fields(start, owner);
        }
    }

    fn method_or_fields(&mut self, start: Start, owner: &str) {
        self.type_parameters();
        self.annotations();
        let is_named = self.is_word(owner);
        if self.peek() == Tok::Name
            && (self.nth(1) == Tok::OpenParen || (is_named && self.nth(1) == Tok::OpenBrace))
        {
            if !is_named {
                self.error("a method needs a return type, and a constructor the name of its class");
            }
            return self.method(start, Syntax::Constructor);
        }
        self.field("type", Self::ty);
        if self.nth(1) == Tok::OpenParen {
            return self.method(start, Syntax::Method);
        }
        self.declarators();
        self.semicolon();
        self.finish(start, Syntax::Variables);
    }

    /// All from the name on. A record's compact constructor has no parameters.
    fn method(&mut self, start: Start, kind: Syntax) {
        self.name(Syntax::Declared);
        if self.peek() != Tok::OpenBrace {
            self.parameters();
        }
        self.dimensions();
        if self.peek() == Tok::Throws {
            self.type_list(Syntax::Types);
        }
        if self.eat(Tok::Default) {
            self.field("value", Self::annotation_value);
        }
        if self.peek() == Tok::OpenBrace {
            self.block();
        } else {
            self.expect(Tok::Semicolon, "`{` or `;`");
        }
        self.finish(start, kind);
    }

    fn parameters(&mut self) {
        self.node(Syntax::Parameters, |this| this.in_parens(Self::parameter));
    }

    /// The receiver, `Cart this`, declares no name.
    pub(super) fn parameter(&mut self) {
        self.node(Syntax::Parameter, |this| {
            this.modifiers();
            this.field("type", Self::ty);
            this.annotations();
            if this.peek() == Tok::Ellipsis {
                this.leaf(Syntax::Ellipsis);
            }
            while this.peek() == Tok::Name && this.nth(1) == Tok::Dot {
                this.at += 2;
            }
            if !this.eat(Tok::This) {
                this.name(Syntax::Declared);
                this.dimensions();
            }
        });
    }

    pub(super) fn declarators(&mut self) {
        self.parted(Tok::Comma, |this| {
            this.node(Syntax::Declarator, |this| {
                this.name(Syntax::Declared);
                this.dimensions();
                if this.eat(Tok::Assign) {
                    this.field("value", Self::initializer);
                }
            });
        });
    }
}
