//! Modifiers and annotations.

use sextant_facts::{Expr, Flags, Role, ScopeId};

use super::Walker;
use super::kinds::{Ast, Kt};

/// JUnit's, TestNG's and `kotlin.test`'s.
const TEST_ANNOTATIONS: &[&str] =
    &["Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate"];

impl Walker<'_> {
    pub(super) fn has_modifier(&self, node: Ast<'_>, word: &str) -> bool {
        node.all(Kt::Modifier).any(|it| self.text(it) == word)
    }

    /// Records the annotations of a member or a top-level declaration, and gives its flags.
    pub(super) fn modifiers(&mut self, node: Ast<'_>) -> Flags {
        let mut flags = self.annotations(node);
        for modifier in node.all(Kt::Modifier) {
            flags |= match self.text(modifier) {
                "private" => Flags::PRIVATE,
                "protected" => Flags::PROTECTED,
                "abstract" | "sealed" => Flags::ABSTRACT,
                "override" => Flags::OVERRIDE,
                "const" => Flags::STATIC,
                // The compiler writes its members, and implements it.
                "annotation" => Flags::RECORD | Flags::ABSTRACT,
                "data" => Flags::RECORD,
                "companion" => Flags::COMPANION,
                "expect" | "actual" => Flags::PARTIAL,
                _ => Flags::empty(),
            };
        }
        // No other file can use what a script declares.
        if self.is_script && self.out.scope() == ScopeId::FILE {
            flags |= Flags::PRIVATE;
        }
        flags.set(Flags::EXPORTED, !flags.intersects(Flags::PRIVATE | Flags::PROTECTED));
        flags
    }

    /// Records those directly on `node`, and gives the flags that they imply.
    pub(super) fn annotations(&mut self, node: Ast<'_>) -> Flags {
        node.all(Kt::Annotation).fold(Flags::empty(), |flags, it| flags | self.annotation(it))
    }

    pub(super) fn annotation(&mut self, node: Ast<'_>) -> Flags {
        let Some(written) = node.child(Kt::Type) else { return self.annotations(node) };
        let name = written.all(Kt::Name).last().map_or("", |it| self.spelling(it));
        let class = self.ty(written, Role::Decorator);
        let arguments = node.child(Kt::Arguments);
        let value = match arguments.and_then(|it| self.jvm_name(name, it)) {
            Some(text) => text,
            None if arguments.is_some() => self.call_of(class, node, ""),
            None => class,
        };
        let target = node.child(Kt::Label).map(|it| self.text(it)).filter(|_| name == "JvmName");
        let name = target.map_or(name.into(), |it| std::borrow::Cow::from(format!("{it}:{name}")));
        let is_test = TEST_ANNOTATIONS.contains(&&*name);
        self.out.decorator(name, self.text(node), node.span(), value, false);
        if is_test { Flags::TEST } else { Flags::empty() }
    }

    /// The value of a `JvmName` is its text, by which Java knows the declaration.
    fn jvm_name(&mut self, annotation: &str, arguments: Ast<'_>) -> Option<Expr> {
        let argument = arguments.first().filter(|_| annotation == "JvmName")?;
        let text = argument.field("value").unwrap_or(argument);
        let name = self.text(text).trim_matches('"');
        (text.kind() == Kt::Text && text.first().is_none()).then(|| Expr::Text(self.out.name(name)))
    }
}
