//! Classes, interfaces, objects and their constructors.

use sextant_facts::{Expr, Flags, Kind, Node, Role, ScopeKind, SymbolId};
use smallvec::SmallVec;

use super::Walker;
use super::kinds::{Ast, Kt};

/// The most that the JVM allows.
const MAX_PARAMETERS: usize = 255;

impl Walker<'_> {
    /// Its value is an instance, which matters for an object expression.
    pub(super) fn class(&mut self, node: Ast<'_>) -> Expr {
        let is_expression = node.field("name").is_none() && !self.has_modifier(node, "companion");
        let (kind, mut flags) = match node.kind() {
            Kt::Interface => (Kind::Interface, Flags::empty()),
            Kt::Object if !is_expression => (Kind::Class, Flags::SINGLETON),
            _ if self.has_modifier(node, "enum") => (Kind::Enum, Flags::empty()),
            _ => (Kind::Class, Flags::empty()),
        };
        let is_nested = self.class_here().is_some() && !is_expression;
        flags.set(Flags::STATIC, is_nested && !self.has_modifier(node, "inner"));
        let class = self.declare(node, kind, flags);
        // The header of an object expression sees none of the object's members.
        if is_expression {
            self.supertypes(node, class);
        }
        self.in_frame(self.label_of(node), class, |walker| {
            walker.type_parameters(node);
            let primary = node.child(Kt::Constructor).map(|it| walker.constructor(it, class));
            let parameters = primary.unwrap_or_default();
            if !is_expression {
                walker.initialiser(&parameters, |walker| walker.supertypes(node, class));
            }
            walker.members(node, class, &parameters);
        });
        self.out.instance(Expr::Symbol(class))
    }

    fn supertypes(&mut self, node: Ast<'_>, class: SymbolId) {
        let mut bases = SmallVec::<[Expr; 4]>::new();
        for supertype in node.all(Kt::Supertype) {
            let Some(written) = supertype.field("type") else { continue };
            let base = self.ty(written, Role::Inherit);
            let is_superclass = supertype.has(Kt::Arguments)
                && !self.out.facts[class].flags.contains(Flags::EXTENDS);
            bases.insert(if is_superclass { 0 } else { bases.len() }, base);
            if is_superclass {
                self.out.facts[class].flags |= Flags::EXTENDS;
                let callee = self.out.node(Node::Super(class));
                self.call_of(callee, supertype, "");
            }
            self.expression_in(supertype, "delegate");
        }
        self.out.facts[class].bases = self.out.list(&bases);
    }

    fn members(&mut self, node: Ast<'_>, class: SymbolId, parameters: &[SymbolId]) {
        for member in node.child(Kt::Body).into_iter().flat_map(Ast::children) {
            match member.kind() {
                Kt::Property => self.property(member, parameters),
                Kt::Constructor => _ = self.constructor(member, class),
                Kt::Entry => self.entry(member, class),
                Kt::Initializer => self.initialiser(parameters, |walker| {
                    walker.out.enter(ScopeKind::Function, None);
                    member.field("body").map(|block| walker.statements(block));
                }),
                _ => _ = self.statement(member),
            }
        }
    }

    /// Gives the parameters that are no properties.
    fn constructor(&mut self, node: Ast<'_>, class: SymbolId) -> Vec<SymbolId> {
        let symbol = self.declare(node, Kind::Method, Flags::CONSTRUCTOR);
        let flags = &mut self.out.facts[symbol].flags;
        flags.set(Flags::EXPORTED, !flags.intersects(Flags::PRIVATE | Flags::PROTECTED));
        self.annotate(symbol, Some(Expr::Nothing));
        let mut plain = Vec::new();
        self.in_frame("", symbol, |walker| {
            walker.signature(node, symbol);
            let written = node.child(Kt::Parameters).into_iter().flat_map(Ast::children);
            for parameter in written.take(MAX_PARAMETERS) {
                if let Some(name) =
                    parameter.field("name").filter(|_| !walker.is_property(parameter))
                {
                    let name = walker.word(name).name;
                    plain.extend(walker.out.bound_in(walker.out.scope(), name));
                }
            }
            if let Some(call) = node.child(Kt::Call) {
                let callee = match call.has(Kt::This) {
                    true => Expr::Symbol(class),
                    false => walker.out.node(Node::Super(class)),
                };
                let keyword = walker.word(call.first().unwrap_or(call));
                walker.out.chained(callee, keyword);
                walker.call_of(callee, call, "");
            }
            walker.body(node, symbol);
        });
        plain
    }

    fn entry(&mut self, node: Ast<'_>, class: SymbolId) {
        let entry = self.declare(node, Kind::Variant, Flags::STATIC);
        self.inside(entry, |walker| {
            if node.has(Kt::Arguments) {
                walker.call_of(Expr::Symbol(class), node, "");
            }
            let Some(body) = node.child(Kt::Body) else { return };
            let object = walker.anonymous(body, Kind::Class, Flags::EXTENDS);
            walker.out.facts[object].bases = walker.out.list(&[Expr::Symbol(class)]);
            walker.in_frame(walker.label_of(node), object, |walker| {
                walker.members(node, object, &[])
            });
        });
    }
}
