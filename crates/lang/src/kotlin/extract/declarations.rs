//! Functions, properties and aliases.

use sextant_facts::{Expr, Flags, Kind, Node, Role, ScopeId, ScopeKind, SymbolId};

use super::kinds::{Ast, Kt};
use super::{Frame, Walker};

impl<'t> Walker<'t> {
    /// Whether a declaration here is a statement, seen only by what follows it.
    pub(super) fn is_in_code(&self) -> bool {
        self.out.scope() != ScopeId::FILE && self.class_here().is_none()
    }

    /// The class whose members are being declared.
    pub(super) fn class_here(&self) -> Option<SymbolId> {
        let facts = &self.out.facts;
        let scope = &facts[self.out.scope()];
        let is_own =
            |&it: &SymbolId| facts[it].kind.is_type() && Some(facts[it].scope) == scope.parent;
        scope.owner.filter(is_own).filter(|_| scope.kind == ScopeKind::Block)
    }

    /// Declares something under its written name, or none.
    pub(super) fn declare(&mut self, node: Ast<'_>, kind: Kind, mut flags: Flags) -> SymbolId {
        flags |= self.modifiers(node);
        flags.set(Flags::EXTENSION, node.field("receiver").is_some());
        let is_local = self.is_in_code();
        if is_local {
            flags = (flags | Flags::SEQUENTIAL) - Flags::EXPORTED;
        }
        let symbol = match node.field("name") {
            Some(name) => {
                let word = self.word(name);
                let symbol = self.out.define(word, kind, node.span(), flags);
                if is_local {
                    self.locals.add(word.name, symbol);
                }
                symbol
            }
            None if flags.contains(Flags::COMPANION) => {
                let word = self.out.word("Companion", self.keyword_of_companion(node));
                self.out.define(word, kind, node.span(), flags)
            }
            None => self.anonymous(node, kind, flags - Flags::EXPORTED - Flags::SEQUENTIAL),
        };
        let starts_body = |it: &Ast<'_>| {
            matches!(it.kind(), Kt::Body | Kt::Getter | Kt::Setter)
                || it.place() == "body"
                || (it.place() == "value" && kind.is_callable())
        };
        if let Some(body) = node.children().find(starts_body) {
            let header = &self.text[..body.start() as usize];
            let end = header.trim_end().strip_suffix('=').map_or(header.len(), str::len);
            self.out.facts[symbol].header_end = end as u32;
        }
        symbol
    }

    fn keyword_of_companion(&self, node: Ast<'_>) -> u32 {
        node.all(Kt::Modifier).find(|&it| self.text(it) == "companion").unwrap_or(node).start()
    }

    /// Walks the inside of a function, a property or a lambda. It gives what that returns outright.
    pub(super) fn in_frame(
        &mut self,
        label: &'t str,
        symbol: SymbolId,
        walk: impl FnOnce(&mut Self),
    ) -> Expr {
        self.inside(symbol, |walker| {
            let scope = walker.out.scope();
            walker.frames.push(Frame { label, symbol, scope, returned: Expr::Nothing });
            walk(walker);
            walker.frames.pop().map_or(Expr::Unknown, |frame| frame.returned)
        })
    }

    pub(super) fn label_of(&self, declaration: Ast<'_>) -> &'t str {
        declaration.field("name").map_or("", |name| self.spelling(name))
    }

    pub(super) fn function(&mut self, node: Ast<'_>) -> Expr {
        let kind = if self.class_here().is_some() { Kind::Method } else { Kind::Function };
        let symbol = self.declare(node, kind, self.abstractness(node));
        self.in_frame(self.label_of(node), symbol, |walker| {
            walker.signature(node, symbol);
            let is_inferred = node.field("value").is_some();
            let declared = walker.declared_value(node);
            walker.annotate(symbol, declared.or((!is_inferred).then_some(Expr::Nothing)));
            walker.body(node, symbol);
        });
        Expr::Symbol(symbol)
    }

    /// A member of an interface is abstract unless it has a body.
    fn abstractness(&self, node: Ast<'_>) -> Flags {
        let is_in_interface =
            self.class_here().is_some_and(|it| self.out.facts[it].kind == Kind::Interface);
        let has_body =
            |it: Ast<'_>| matches!(it.place(), "body" | "value") || it.kind() == Kt::Getter;
        if is_in_interface && !node.children().any(has_body) {
            Flags::ABSTRACT
        } else {
            Flags::empty()
        }
    }

    pub(super) fn annotate(&mut self, symbol: SymbolId, declared: Option<Expr>) {
        if let Some(declared) = declared {
            self.out.facts[symbol].value = declared;
            self.out.facts[symbol].flags |= Flags::ANNOTATED;
        }
    }

    /// Gives a function or a property the value of `node`, unless its type is written.
    fn initialise(&mut self, symbol: SymbolId, value: Expr) {
        if self.out.facts[symbol].flags.contains(Flags::ANNOTATED) {
            self.expect(value, self.out.facts[symbol].value);
        } else if self.out.facts[symbol].value == Expr::Unknown {
            self.out.facts[symbol].value = value;
        }
    }

    pub(super) fn body(&mut self, node: Ast<'_>, symbol: SymbolId) {
        if let Some(block) = node.field("body") {
            self.statements(block);
        } else if let Some(value) = node.field("value") {
            let value = self.expression(value);
            self.initialise(symbol, value);
        }
    }

    /// Declares the type parameters, the receiver and the parameters.
    pub(super) fn signature(&mut self, node: Ast<'_>, owner: SymbolId) {
        self.type_parameters(node);
        if let Some(written) = node.field("receiver") {
            let ty = self.ty(written, Role::Type);
            let value = self.out.instance(ty);
            self.receiver(written, value);
        }
        for parameter in node.child(Kt::Parameters).into_iter().flat_map(Ast::children) {
            self.parameter(parameter, owner);
        }
        // No call passes these outright, so they are not counted among the parameters.
        for parameter in node.all(Kt::Context).flat_map(Ast::children) {
            self.bind(parameter, Kind::Variable, Expr::Unknown);
        }
    }

    pub(super) fn receiver(&mut self, written: Ast<'_>, value: Expr) {
        let symbol = self.anonymous(written, Kind::Parameter, Flags::RECEIVER | Flags::ANNOTATED);
        self.out.facts[symbol].value = value;
    }

    fn parameter(&mut self, node: Ast<'_>, owner: SymbolId) {
        let default = node.field("value").map(|value| self.expression(value));
        let is_variadic = self.has_modifier(node, "vararg");
        let declared = node.field("type").map(|written| {
            let ty = self.ty(written, Role::Type);
            let ty = if is_variadic { self.out.node(Node::Sequence(ty)) } else { ty };
            self.out.instance(ty)
        });
        default.zip(declared).inspect(|&(value, wanted)| self.expect(value, wanted));
        let mut flags = Flags::empty();
        flags.set(Flags::OPTIONAL, default.is_some());
        flags.set(Flags::VARIADIC, is_variadic);
        let Some(name) = node.field("name") else { return };
        let word = self.word(name);
        let symbol = self.out.define(word, Kind::Parameter, node.span(), flags);
        self.annotate(symbol, declared);
        if self.is_property(node) {
            let flags = self.modifiers(node) | Flags::PROPERTY;
            let class_scope = self.out.facts[owner].scope;
            let field = self.out.define_in(class_scope, word, Kind::Field, node.span(), flags);
            self.annotate(field, declared);
        } else {
            self.annotations(node);
            self.reveal(self.spelling(name), symbol);
        }
    }

    pub(super) fn is_property(&self, parameter: Ast<'_>) -> bool {
        self.has_modifier(parameter, "val") || self.has_modifier(parameter, "var")
    }

    /// `parameters` are those of the primary constructor, which its initialiser sees.
    pub(super) fn property(&mut self, node: Ast<'_>, parameters: &[SymbolId]) {
        if self.is_in_code() || node.field("name").is_none() {
            self.annotations(node);
            let value = self.initial_value(node);
            self.bind(node, Kind::Variable, value);
            return;
        }
        let (kind, flags) = match self.class_here() {
            Some(_) => (Kind::Field, Flags::PROPERTY | self.abstractness(node)),
            None if self.has_modifier(node, "const") => (Kind::Constant, Flags::empty()),
            None => (Kind::Variable, Flags::PROPERTY),
        };
        let symbol = self.declare(node, kind, flags);
        self.in_frame(self.label_of(node), symbol, |walker| {
            walker.signature(node, symbol);
            let declared = walker.declared_value(node);
            walker.annotate(symbol, declared);
            let value = walker.initialiser(parameters, |walker| walker.initial_value(node));
            walker.initialise(symbol, value);
            for part in node.children() {
                match part.kind() {
                    Kt::Getter | Kt::Setter => walker.accessor(part, symbol),
                    Kt::BackingField => walker.initialiser(parameters, |walker| {
                        walker.declared_value(part);
                        walker.initial_value(part);
                    }),
                    _ => {}
                }
            }
        });
    }

    pub(super) fn initialiser<T>(
        &mut self,
        parameters: &[SymbolId],
        walk: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.scoped(|walker| {
            for &parameter in parameters {
                walker.locals.add(walker.out.facts[parameter].name, parameter);
            }
            walk(walker)
        })
    }

    fn initial_value(&mut self, node: Ast<'_>) -> Expr {
        let Some(delegate) = node.field("delegate") else {
            return self.expression_in(node, "value");
        };
        let delegate = self.expression(delegate);
        self.out.derive(delegate, Node::Entered)
    }

    fn accessor(&mut self, node: Ast<'_>, property: SymbolId) {
        self.annotations(node);
        self.scoped(|walker| {
            walker.out.enter(ScopeKind::Block, None);
            let word = walker.out.word("field", node.start());
            let flags = Flags::IMPLICIT | Flags::SEQUENTIAL;
            let field = walker.out.define(word, Kind::Variable, node.span(), flags);
            walker.out.facts[field].value = Expr::Symbol(property);
            walker.reveal("field", field);
            for parameter in node.child(Kt::Parameters).into_iter().flat_map(Ast::children) {
                walker.annotations(parameter);
                walker.bind(parameter, Kind::Variable, Expr::Symbol(property));
            }
            let declared = walker.declared_value(node);
            if node.kind() == Kt::Getter {
                walker.annotate(property, declared);
                walker.body(node, property);
            } else {
                node.field("body").or(node.field("value")).map(|body| walker.statement(body));
            }
        });
    }

    pub(super) fn alias(&mut self, node: Ast<'_>) {
        let symbol = self.declare(node, Kind::Type, Flags::empty());
        self.out.facts[symbol].value = self.inside(symbol, |walker| {
            walker.type_parameters(node);
            walker.type_in(node, "type")
        });
    }
}
