//! Names in strings, which reflection or a framework looks up.

use sextant_facts::{Expr, Node, Origin, Role};

use super::Walker;
use super::kinds::{Ast, Syntax};

/// Annotations whose value names a member of the class that they are in.
const NAMING_ANNOTATIONS: [&str; 4] = ["MethodSource", "FieldSource", "EnabledIf", "DisabledIf"];
/// The elements of any annotation that do so.
const NAMING_ELEMENTS: [&str; 3] = ["dataProvider", "dependsOnMethods", "fallbackMethod"];

impl<'t> Walker<'t> {
    /// Notes the members that one argument of an annotation names.
    pub(super) fn names_in_annotation(&mut self, annotation: &str, argument: Ast<'_>) {
        let key = argument.child(Syntax::Declared).map_or("value", |key| self.text(key));
        let is_naming = match key {
            "value" => NAMING_ANNOTATIONS.contains(&annotation),
            _ => NAMING_ELEMENTS.contains(&key),
        };
        let Some(value) = argument.field("value").filter(|_| is_naming) else { return };
        let own = self.out.instance(self.class.map_or(Expr::Unknown, Expr::Symbol));
        let list = (value.kind() == Syntax::Elements).then(|| value.children());
        for string in list.into_iter().flatten().chain([value]) {
            let Some((text, at)) = self.contents(string) else { continue };
            // JUnit's `shop.Cases#carts(int)` is a method of another class.
            let text = text.split('(').next().unwrap_or(text);
            match text.split_once('#') {
                Some((class, name)) => {
                    let owner = self.quoted_class(class, at);
                    self.quoted_member(owner, name, at + class.len() as u32 + 1);
                }
                None => _ = self.quoted_member(own, text, at),
            }
        }
    }

    /// Notes what `Cart.class.getMethod("total")` or `Class.forName("shop.Cart")` names.
    pub(super) fn names_in_call(&mut self, callee: Expr, arguments: Ast<'_>) {
        let Some((text, at)) = arguments.first().and_then(|it| self.contents(it)) else { return };
        let facts = &self.out.facts;
        let Expr::Reference(method) = callee else { return };
        let Origin::Member(receiver) = facts[method].origin else { return };
        match (&facts[facts[method].name], receiver) {
            ("forName" | "loadClass", _) if text.contains('.') => _ = self.quoted_class(text, at),
            (
                "getMethod" | "getDeclaredMethod" | "getField" | "getDeclaredField",
                Expr::Node(id),
            ) if let Node::ClassOf(class) = facts[id] => {
                let owner = self.out.instance(class);
                self.quoted_member(owner, text, at);
            }
            _ => {}
        }
    }

    /// The text between a string's quotes, and where it starts.
    fn contents(&self, node: Ast<'_>) -> Option<(&'t str, u32)> {
        let text = (node.kind() == Syntax::String).then(|| self.text(node))?;
        Some((text.strip_prefix('"')?.strip_suffix('"')?, node.start() + 1))
    }

    /// A class by its binary name: `shop.Cart$Line`.
    fn quoted_class(&mut self, text: &'t str, mut at: u32) -> Expr {
        let (package, classes) = text.rsplit_once('.').unwrap_or(("", text));
        at += (text.len() - classes.len()) as u32;
        let package = self.out.name(package);
        let mut named = self.out.node(Node::Named(package));
        for class in classes.split('$') {
            named = self.quoted_member(named, class, at);
            at += class.len() as u32 + 1;
        }
        named
    }

    fn quoted_member(&mut self, owner: Expr, name: &'t str, at: u32) -> Expr {
        if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || c == '_') {
            return Expr::Unknown;
        }
        let word = self.out.word(name, at);
        self.out.member(owner, word, Role::Quoted)
    }
}
