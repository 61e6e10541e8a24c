//! What takes a value apart and names the pieces: patterns, deconstruction and queries.

use sextant_facts::{Expr, Node, ReceiverForm, Role, ScopeKind};

use super::Walker;
use super::kinds::{Ast, Cs};

impl Walker<'_> {
    /// The pattern and the guard of a section or an arm.
    pub(super) fn case(&mut self, node: Ast<'_>, subject: Expr) {
        self.branch(node);
        node.first().inspect(|&pattern| self.pattern(pattern, subject));
        node.field("guard").map(|guard| self.expression(guard));
    }

    pub(super) fn pattern(&mut self, node: Ast<'_>, subject: Expr) {
        match node.kind() {
            // After `Circle and`, the value is a circle, and after `..` a slice.
            Cs::Patterns => {
                let mut subject = Some(subject).filter(|_| !self.text(node).starts_with(".."));
                node.children().for_each(|it| self.pattern(it, subject.take().unwrap_or_default()));
            }
            Cs::Pattern => {
                let written = self.declared(node);
                let value = match written {
                    Some(value) => value,
                    // Only `var` matches null.
                    None if node.field("type").is_some() => subject,
                    None => self.out.derive(subject, Node::Unwrapped),
                };
                for part in node.children() {
                    match part.kind() {
                        _ if part.place() == "type" => {}
                        _ if part.place() == "name" => self.designation(part, written, value),
                        _ => self.subpatterns(part, value, written.is_some()),
                    }
                }
            }
            _ => {
                if let (Cs::Name, Expr::Reference(id)) = (node.kind(), self.expression(node)) {
                    self.out.facts[id].receiver = ReceiverForm::Pattern;
                }
            }
        }
    }

    fn subpatterns(&mut self, node: Ast<'_>, whole: Expr, has_type: bool) {
        match node.kind() {
            Cs::PropertyPattern => {
                let property = node.first().map_or(Expr::Unknown, |it| self.property(it, whole));
                node.children().nth(1).inspect(|&inner| self.pattern(inner, property));
            }
            Cs::ListPattern => {
                let element = self.out.derive(whole, Node::Element);
                node.children().for_each(|inner| self.pattern(inner, element));
            }
            Cs::Positions => {
                let is_grouping = !has_type && node.children().count() == 1;
                for (position, inner) in node.children().enumerate() {
                    let part = if is_grouping { whole } else { self.nth(whole, position) };
                    // A name there is that of a tuple's part or of a parameter of `Deconstruct`.
                    let is_named = inner.kind() == Cs::PropertyPattern;
                    let inner = if is_named { inner.children().nth(1) } else { Some(inner) };
                    inner.inspect(|&inner| self.pattern(inner, part));
                }
            }
            _ => self.pattern(node, Expr::Unknown),
        }
    }

    /// `A` or `A.B`, read from `whole`.
    fn property(&mut self, path: Ast<'_>, whole: Expr) -> Expr {
        path.descendants().filter(|it| it.kind() == Cs::Name).fold(whole, |base, name| {
            let word = self.word(name);
            self.out.member(base, word, Role::Read)
        })
    }

    fn nth(&mut self, whole: Expr, position: usize) -> Expr {
        u8::try_from(position)
            .map_or(Expr::Unknown, |n| self.out.derive(whole, |it| Node::Nth(it, n)))
    }

    fn designation(&mut self, node: Ast<'_>, written: Option<Expr>, value: Expr) {
        if node.kind() == Cs::Designations {
            for (position, inner) in node.children().enumerate() {
                let part = self.nth(value, position);
                self.designation(inner, None, part);
            }
        } else if self.text(node) != "_" {
            self.local(node, written, value);
        }
    }

    /// What is given `value`: a variable that is new or old, or a tuple of them. Gives a value of
    /// the type that it is declared with.
    pub(super) fn target(&mut self, node: Ast<'_>, value: Expr) -> Expr {
        match node.kind() {
            Cs::Declaration => {
                let written = self.declared(node);
                node.field("name").inspect(|&name| self.designation(name, written, value));
                written.unwrap_or_default()
            }
            Cs::Tuple => {
                for (position, inner) in node.children().enumerate() {
                    let part = self.nth(value, position);
                    self.target(inner, part);
                }
                Expr::Unknown
            }
            _ => self.expression_as(node, Role::Write),
        }
    }

    pub(super) fn query(&mut self, node: Ast<'_>) {
        let outer = std::mem::replace(&mut self.body.is_in_query, true);
        self.within(ScopeKind::Block, None, |this| {
            let mut selected = Expr::Unknown;
            for clause in node.children() {
                let before = std::mem::take(&mut selected);
                let value = clause.field("value").map_or(before, |it| this.expression(it));
                if let Some(name) = clause.field("name") {
                    let is_range = clause.kind() == Cs::From;
                    let value =
                        if is_range { this.out.derive(value, Node::Element) } else { value };
                    let written = this.declared(clause);
                    this.local(name, written, value);
                }
                for part in clause.fields("") {
                    let value = this.expression(part);
                    if clause.kind() == Cs::Select {
                        selected = value;
                    }
                }
            }
        });
        self.body.is_in_query = outer;
    }
}
