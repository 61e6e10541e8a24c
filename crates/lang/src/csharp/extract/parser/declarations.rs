//! Usings, namespaces and types, and what stands in front of any declaration.

use super::types::Place;
use super::{Cs, Parser, Tok};
use crate::descent::Start;

impl Parser<'_> {
    /// An item of a file, which may be a statement.
    pub(super) fn top_level(&mut self) {
        if self.directive_or_namespace(true) {
            return;
        }
        let mut at = self.after_attributes(self.at);
        // A script may hold any member.
        let mut is_member = false;
        while self.is_modifier(at) {
            is_member |= matches!(self.text_at(at), "public" | "private" | "internal");
            at += 1;
        }
        if is_member || self.starts_type(at) { self.member() } else { self.statement() }
    }

    fn namespace_member(&mut self) {
        if self.directive_or_namespace(false) {
            return;
        }
        let mut at = self.after_attributes(self.at);
        while self.is_modifier(at) {
            at += 1;
        }
        if !self.starts_type(at) {
            self.error_at(self.tokens[at].span, "a namespace can hold only types");
        }
        self.member();
    }

    /// Reads one if it is next, or else an attribute of the assembly.
    fn directive_or_namespace(&mut self, may_be_statement: bool) -> bool {
        match self.peek() {
            Tok::Namespace => self.node(Cs::Namespace, Self::namespace),
            Tok::Using if !(may_be_statement && self.is_using_statement()) => self.using(),
            Tok::Name if self.nth(1) == Tok::Using && self.is_word("global") => self.using(),
            Tok::Modifier if self.is_word("extern") && self.text_at(self.at + 1) == "alias" => {
                self.node(Cs::ExternAlias, |p| {
                    p.at += 2;
                    p.named();
                    p.semicolon();
                });
            }
            Tok::OpenSquare
                if self.nth(2) == Tok::Colon
                    && matches!(self.text_at(self.at + 1), "assembly" | "module") =>
            {
                self.attribute_list();
            }
            _ => return false,
        }
        true
    }

    fn is_using_statement(&mut self) -> bool {
        self.nth(1) == Tok::OpenParen
            || self.scan_typed_name(self.at + 1, Place::Declared).is_some()
    }

    fn using(&mut self) {
        self.node(Cs::Using, |p| {
            if p.peek() == Tok::Name {
                p.leaf(Cs::Modifier);
            }
            p.bump();
            while p.peek() == Tok::Modifier {
                p.leaf(Cs::Modifier);
            }
            if p.nth(1) == Tok::Assign {
                p.field("alias", Self::name);
                p.bump();
            }
            p.field("target", Self::ty);
            p.semicolon();
        });
    }

    fn namespace(&mut self) {
        self.bump();
        self.field("name", Self::type_name);
        self.field("body", |p| {
            p.node(Cs::Members, |p| {
                if p.eat(Tok::Semicolon) {
                    p.items_to_end(Self::namespace_member);
                } else {
                    p.braced(Self::namespace_member);
                }
            });
        });
        self.eat(Tok::Semicolon);
    }

    pub(super) fn after_attributes(&mut self, mut at: usize) -> usize {
        while self.kind_at(at) == Tok::OpenSquare
            && let Some(after) = self.after_brackets(at)
        {
            self.spend(1);
            at = after;
        }
        at
    }

    pub(super) fn attributes(&mut self) {
        while self.peek() == Tok::OpenSquare {
            self.attribute_list();
        }
    }

    fn attribute_list(&mut self) {
        self.separated(Tok::CloseSquare, true, |p| {
            // Its target: `return:`, `assembly:`.
            if p.nth(1) == Tok::Colon {
                p.at += 2;
            }
            p.node(Cs::Attribute, |p| {
                p.field("name", Self::type_name);
                if p.peek() == Tok::OpenParen {
                    p.arguments();
                }
            });
        });
    }

    /// Whether the token at `at` is a modifier of a type, member or local.
    pub(super) fn is_modifier(&mut self, at: usize) -> bool {
        let next = self.kind_at(at + 1);
        match self.kind_at(at) {
            Tok::Modifier => next != Tok::OpenBrace,
            Tok::Ref => true,
            Tok::Name => {
                let word = self.text_at(at);
                matches!(word, "async" | "partial" | "required" | "file" | "scoped" | "closed")
                    && match next {
                        // It is a type, and a name follows it.
                        Tok::Name => !matches!(
                            self.kind_at(at + 2),
                            Tok::Assign
                                | Tok::Semicolon
                                | Tok::Comma
                                | Tok::CloseParen
                                | Tok::OpenBrace
                                | Tok::Arrow
                        ),
                        Tok::OpenParen => self.scan_typed_name(at + 1, Place::Declared).is_some(),
                        Tok::Modifier | Tok::Predefined | Tok::Ref | Tok::New | Tok::Event => true,
                        Tok::Delegate => true,
                        _ => self.starts_type(at + 1),
                    }
            }
            _ => false,
        }
    }

    pub(super) fn starts_type(&self, at: usize) -> bool {
        let next = self.kind_at(at + 1);
        match self.kind_at(at) {
            Tok::Class | Tok::Struct | Tok::Interface | Tok::Enum => true,
            Tok::Delegate => !matches!(next, Tok::Star | Tok::OpenBrace),
            Tok::Name if self.text_at(at) == "record" => {
                matches!(next, Tok::Class | Tok::Struct)
                    || (next == Tok::Name && self.kind_at(at + 2) != Tok::Assign)
            }
            Tok::Name if self.text_at(at) == "union" => {
                next == Tok::Name && matches!(self.kind_at(at + 2), Tok::OpenParen | Tok::Less)
            }
            _ => false,
        }
    }

    /// What follows the modifiers, where [`Self::starts_type`].
    pub(super) fn type_declaration(&mut self, start: Start) {
        if self.is_word("record") {
            self.leaf(Cs::Record);
        }
        let kind = match self.peek() {
            Tok::Name if self.nth(1) == Tok::Name && self.eat_word("union") => Cs::Union,
            Tok::Struct => Cs::Struct,
            Tok::Interface => Cs::Interface,
            Tok::Enum => Cs::Enum,
            Tok::Delegate => Cs::Delegate,
            _ => Cs::Class,
        };
        if self.peek() != Tok::Name {
            self.bump();
        }
        if kind == Cs::Delegate {
            self.typed();
        }
        self.named();
        self.type_rest(kind);
        self.finish(start, kind);
    }

    /// What follows the name of a type, or the word `extension`.
    pub(super) fn type_rest(&mut self, kind: Cs) {
        self.type_parameters();
        if kind == Cs::Union {
            self.parenthesized(|p| p.commas(|p| p.field("case", Self::ty)));
        } else if self.peek() == Tok::OpenParen {
            self.parameters(kind == Cs::Extension);
        }
        if self.eat(Tok::Colon) {
            self.node(Cs::Bases, |p| {
                p.commas(|p| {
                    p.ty();
                    if p.peek() == Tok::OpenParen {
                        p.arguments();
                    }
                });
            });
        }
        self.constraints();
        if kind == Cs::Delegate {
            return self.semicolon();
        }
        if self.peek() != Tok::Semicolon {
            self.field("body", |p| {
                p.node(Cs::Members, |p| {
                    p.braced(if kind == Cs::Enum { Self::enum_member } else { Self::member });
                });
            });
        }
        self.eat(Tok::Semicolon);
    }

    fn enum_member(&mut self) {
        self.node(Cs::EnumMember, |p| {
            p.attributes();
            p.named();
            if p.eat(Tok::Assign) {
                p.field("value", Self::expression);
            }
        });
        if self.peek() != Tok::CloseBrace {
            self.expect(Tok::Comma, "`,` or `}`");
        }
    }
}
