//! Files, namespaces and types, and the attributes and modifiers of any declaration.

use itertools::Itertools;
use sextant_facts::{Expr, Flags, Kind, Node, Role, ScopeId, ScopeKind, Span, SymbolId};
use smallvec::SmallVec;

use super::kinds::{Ast, Cs};
use super::{Body, Walker};

/// The attributes by which NUnit, xUnit, MSTest and TUnit know a test.
const TEST_ATTRIBUTES: &[&str] =
    &["Test", "TestCase", "TestCaseSource", "Fact", "Theory", "TestMethod", "DataTestMethod"];

impl Walker<'_> {
    pub(super) fn file(&mut self, root: Ast<'_>) {
        let (statements, declarations): (Vec<_>, Vec<_>) =
            root.children().partition(|&item| self.is_statement(item));
        let namespaces = declarations.iter().filter(|it| it.kind() == Cs::Namespace).count();
        for &item in &declarations {
            match (item.kind(), item.field("name"), item.field("body")) {
                // A using inside a namespace has to be told from one outside it.
                (Cs::Namespace, Some(name), Some(body))
                    if namespaces == 1
                        && self.text(body).starts_with(';')
                        && !body.has(Cs::Using) =>
                {
                    let name = self.namespace_name(name);
                    self.out.facts.package = Some(self.out.name(name));
                    self.members(body);
                }
                _ => self.member(item, ScopeId::FILE, None),
            }
        }
        if let Some((first, last)) = statements.first().zip(statements.last()) {
            self.program(&statements, Span::new(first.start(), last.span().end));
        }
    }

    fn is_statement(&self, item: Ast<'_>) -> bool {
        use Cs::*;
        match item.kind() {
            Method | Variables => {
                !["public", "private", "internal"].iter().any(|it| self.has_modifier(item, it))
            }
            kind => {
                matches!(kind, Block | Statement | Scoped | If | Loop | Foreach | Switch | Return)
            }
        }
    }

    /// Statements at the top of a file are the body of a method of the partial class `Program`.
    fn program(&mut self, statements: &[Ast<'_>], span: Span) {
        let class = self.implied("Program", Kind::Class, span, Flags::EXPORTED | Flags::PARTIAL);
        self.within(ScopeKind::Block, Some(class), |this| {
            let main = this.implied("", Kind::Method, span, Flags::STATIC);
            this.within(ScopeKind::Function, Some(main), |this| {
                this.implied(
                    "args",
                    Kind::Parameter,
                    Span::new(span.start, span.start),
                    Flags::empty(),
                );
                statements.iter().for_each(|&statement| this.statement(statement));
            });
        });
    }

    fn namespace_name(&self, name: Ast<'_>) -> String {
        let names = name.descendants().filter(|it| it.kind() == Cs::Name);
        names.map(|it| self.text(it).trim_start_matches('@')).join(".")
    }

    pub(super) fn namespace(&mut self, node: Ast<'_>) {
        let (Some(name), Some(body)) = (node.field("name"), node.field("body")) else { return };
        let word = self.out.word(self.namespace_name(name), name.start());
        let symbol = self.define(word, Kind::Module, node.span(), Flags::EXPORTED);
        self.out.facts[symbol].header_end = body.start();
        self.within(ScopeKind::Block, Some(symbol), |this| this.members(body));
    }

    pub(super) fn type_declaration(&mut self, node: Ast<'_>) {
        let Some(name) = node.field("name") else { return };
        let kind = match node.kind() {
            Cs::Struct | Cs::Union => Kind::Struct,
            Cs::Interface => Kind::Interface,
            Cs::Enum => Kind::Enum,
            Cs::Delegate => Kind::Type,
            _ => Kind::Class,
        };
        let (word, mut flags) = (self.word(name), self.modifiers(node));
        flags.set(Flags::RECORD, node.has(Cs::Record));
        // It may have other bases in a branch that was not read.
        let unread = &self.unread[self.unread.partition_point(|it| it.start < name.start())..];
        let header_end = node.field("body").map_or(node.span().end, Ast::start);
        flags.set(Flags::DECORATED, unread.first().is_some_and(|it| it.start < header_end));
        let symbol = self.define(word, kind, node.span(), flags);
        let outer = self.owner.replace(symbol);
        self.within(ScopeKind::Block, Some(symbol), |this| {
            this.type_parameters(node);
            this.documentation(name.start());
            this.attributes(node);
            node.fields("case").for_each(|case| _ = this.ty(case));
            if kind == Kind::Type {
                this.out.facts[symbol].value = this.signature(node);
            } else {
                this.type_body(node, symbol);
            }
        });
        self.owner = outer;
    }

    fn signature(&mut self, delegate: Ast<'_>) -> Expr {
        let mut types = SmallVec::<[_; 4]>::new();
        for parameter in delegate.child(Cs::Parameters).into_iter().flat_map(Ast::children) {
            self.attributes(parameter);
            types.push(parameter.field("type").map_or(Expr::Unknown, |ty| self.ty(ty)));
            parameter.field("value").map(|value| self.expression(value));
        }
        let result = delegate.field("type").map_or(Expr::Unknown, |ty| self.ty(ty));
        let parameters = self.out.list(&types);
        self.out.node(Node::Signature(parameters, result))
    }

    fn type_body(&mut self, node: Ast<'_>, symbol: SymbolId) {
        let constructor =
            node.child(Cs::Parameters).map(|list| self.primary_constructor(node, list));
        let outer = std::mem::replace(&mut self.body, Body { constructor, ..Body::default() });
        let mut bases = SmallVec::<[_; 4]>::new();
        for base in node.child(Cs::Bases).into_iter().flat_map(Ast::children) {
            if base.kind() == Cs::Arguments {
                self.out.facts[symbol].flags |= Flags::EXTENDS;
                let callee = self.out.node(Node::Super(symbol));
                self.within(ScopeKind::Function, None, |this| this.call(callee, Some(base)));
            } else if node.kind() != Cs::Enum && base.kind() != Cs::Predefined {
                bases.push(self.type_as(base, Role::Inherit));
            }
        }
        self.out.facts[symbol].bases = self.out.list(&bases);
        if let Some(body) = node.field("body") {
            self.out.facts[symbol].header_end = body.start();
            self.members(body);
        }
        self.body = outer;
    }

    /// Declares it, and the properties or captured parameters that it makes. Gives its scope.
    fn primary_constructor(&mut self, node: Ast<'_>, list: Ast<'_>) -> ScopeId {
        let flags = Flags::CONSTRUCTOR | Flags::EXPORTED;
        let constructor = self.implied("", Kind::Method, list.span(), flags);
        let (scope, parameters) = self.within(ScopeKind::Function, Some(constructor), |this| {
            (this.out.scope(), this.parameters(node, false))
        });
        let members = node.field("body").into_iter().flat_map(Ast::children);
        let named = members.flat_map(|it| it.all(Cs::Declarator).chain([it]));
        let written: Vec<_> = named.filter_map(|it| Some(self.text(it.field("name")?))).collect();
        for id in parameters {
            let parameter = self.out.facts[id];
            if written.contains(&&self.out.facts[parameter.name]) {
                continue;
            }
            let (kind, flags) = if node.has(Cs::Record) {
                (Kind::Field, Flags::EXPORTED | Flags::PROPERTY | Flags::ANNOTATED)
            } else {
                (Kind::Parameter, Flags::ANNOTATED)
            };
            let word = super::Word { name: parameter.name, at: parameter.at };
            let member = self.define(word, kind, parameter.span, flags);
            self.out.facts[member].value = parameter.value;
        }
        scope
    }

    pub(super) fn has_modifier(&self, node: Ast<'_>, word: &str) -> bool {
        node.all(Cs::Modifier).any(|it| self.text(it) == word)
    }

    pub(super) fn is_in_interface(&self) -> bool {
        self.owner.is_some_and(|it| self.out.facts[it].kind == Kind::Interface)
    }

    /// The flags of a type or member. `internal` counts as public, and `file` as private.
    pub(super) fn modifiers(&self, node: Ast<'_>) -> Flags {
        let mut flags = Flags::empty();
        for modifier in node.all(Cs::Modifier) {
            flags |= match self.text(modifier) {
                "public" | "internal" => Flags::EXPORTED,
                "protected" => Flags::PROTECTED,
                "private" | "file" => Flags::PRIVATE,
                "static" | "const" => Flags::STATIC,
                "abstract" => Flags::ABSTRACT,
                "override" => Flags::OVERRIDE,
                "async" => Flags::ASYNC,
                "partial" => Flags::PARTIAL,
                _ => continue,
            };
        }
        let levels = [Flags::EXPORTED, Flags::PROTECTED, Flags::PRIVATE];
        // Another part of a type may say how far it is seen.
        let is_open =
            self.owner.is_none() || self.is_in_interface() || flags.contains(Flags::PARTIAL);
        let unstated = if is_open { Flags::EXPORTED } else { Flags::PRIVATE };
        let widest = levels.into_iter().find(|&it| flags.contains(it)).unwrap_or(unstated);
        (flags - Flags::from_iter(levels)) | widest
    }

    /// Records those of a declaration, and says whether they make it a test.
    pub(super) fn attributes(&mut self, node: Ast<'_>) -> bool {
        node.all(Cs::Attribute).fold(false, |is_test, it| self.attribute(it) | is_test)
    }

    pub(super) fn attribute(&mut self, node: Ast<'_>) -> bool {
        let Some(name) = node.field("name") else { return false };
        let named = self.type_as(name, Role::Decorator);
        let value = self.attribute_call(named, node.child(Cs::Arguments));
        let head = if name.kind() == Cs::Generic { name.first().unwrap_or(name) } else { name };
        let last = self.text(head.children().last().unwrap_or(head));
        let short = last.strip_suffix("Attribute").filter(|it| !it.is_empty()).unwrap_or(last);
        self.out.decorator(short, self.text(node), node.span(), value, false);
        TEST_ATTRIBUTES.contains(&short)
    }
}
