//! Annotations and modifiers.

use sextant_facts::{Expr, Flags, Role};

use super::Walker;
use super::kinds::{Ast, Syntax};

impl Walker<'_> {
    /// Walks what stands before a declaration, and gives what that says of it.
    pub(super) fn modifiers(&mut self, declaration: Ast<'_>) -> Flags {
        let mut flags = Flags::empty();
        for node in declaration.children() {
            flags |= match node.kind() {
                Syntax::Annotation => self.decorator(node),
                Syntax::Modifier => match self.text(node) {
                    "public" => Flags::EXPORTED,
                    "protected" => Flags::PROTECTED,
                    "private" => Flags::PRIVATE,
                    "static" => Flags::STATIC,
                    "abstract" => Flags::ABSTRACT,
                    _ => continue,
                },
                Syntax::Declared | Syntax::Declarator => break,
                _ => continue,
            };
        }
        flags
    }

    fn decorator(&mut self, node: Ast<'_>) -> Flags {
        let value = self.annotation(node);
        let path = node.first().map_or("", |path| self.text(path));
        let name = path.rsplit('.').next().unwrap_or(path).trim();
        node.all(Syntax::Pair).for_each(|argument| self.names_in_annotation(name, argument));
        self.out.decorator(name, self.text(node), node.span(), value, false);
        match name {
            "Override" => Flags::OVERRIDE,
            "Test" | "ParameterizedTest" | "RepeatedTest" | "TestFactory" | "TestTemplate" => {
                Flags::TEST
            }
            _ => Flags::empty(),
        }
    }

    /// The annotations directly in `parent`, which are on no declaration.
    pub(super) fn type_annotations(&mut self, parent: Ast<'_>) {
        parent.all(Syntax::Annotation).for_each(|node| _ = self.annotation(node));
    }

    pub(super) fn annotation(&mut self, node: Ast<'_>) -> Expr {
        let named = node.first().map_or(Expr::Unknown, |path| self.type_as(path, Role::Decorator));
        for pair in node.all(Syntax::Pair) {
            if let Some(key) = pair.child(Syntax::Declared) {
                let word = self.word(key);
                self.out.member(named, word, Role::Key);
            }
            self.expression_in(pair, "value");
        }
        named
    }
}
