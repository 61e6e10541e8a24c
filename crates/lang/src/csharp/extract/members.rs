//! Methods, properties and fields, and the functions inside them.

use sextant_facts::{Expr, Flags, Kind, Node, ScopeId, ScopeKind, Span, SymbolId};
use sextant_syntax::builder::Word;
use smallvec::SmallVec;

use super::kinds::{Ast, Cs};
use super::{Body, Walker};

/// The parameter of an `extension` block, which each of its members takes first.
#[derive(Clone, Copy)]
pub(super) struct Receiver {
    word: Word,
    span: Span,
    value: Expr,
}

impl Walker<'_> {
    pub(super) fn members(&mut self, body: Ast<'_>) {
        let scope = self.out.scope();
        body.children().for_each(|member| self.member(member, scope, None));
    }

    /// Declares one in `scope`, which differs from the current one in an `extension` block.
    pub(super) fn member(&mut self, node: Ast<'_>, scope: ScopeId, receiver: Option<Receiver>) {
        match node.kind() {
            Cs::Using => self.using(node),
            Cs::ExternAlias => {
                if let Some(name) = node.field("name") {
                    let word = self.word(name);
                    self.define(word, Kind::Import, node.span(), Flags::empty());
                }
            }
            Cs::Namespace => self.namespace(node),
            Cs::Attribute => _ = self.attribute(node),
            Cs::Class | Cs::Struct | Cs::Union | Cs::Interface | Cs::Enum | Cs::Delegate => {
                self.type_declaration(node);
            }
            Cs::Extension => self.extension(node, scope),
            Cs::Variables => self.fields(node),
            Cs::EnumMember => {
                let Some(name) = node.field("name") else { return };
                let (word, flags) = (self.word(name), Flags::STATIC | Flags::EXPORTED);
                self.define(word, Kind::Variant, node.span(), flags);
                self.documentation(name.start());
                self.attributes(node);
                node.field("value").map(|value| self.expression(value));
            }
            _ => self.accessed_or_called(node, scope, receiver),
        }
    }

    fn extension(&mut self, node: Ast<'_>, class: ScopeId) {
        let block = self.implied("", Kind::Function, node.span(), Flags::empty());
        self.within(ScopeKind::Block, Some(block), |this| {
            this.type_parameters(node);
            let receiver = node.child(Cs::Parameters).and_then(Ast::first).map(|parameter| {
                this.attributes(parameter);
                let unnamed = this.out.word("", parameter.start());
                let (word, value) = match (parameter.field("name"), this.declared(parameter)) {
                    (Some(name), Some(value)) => (this.word(name), value),
                    // A lone word is the type.
                    (Some(name), None) => {
                        let ty = this.ty(name);
                        (unnamed, this.out.instance(ty))
                    }
                    (None, value) => (unnamed, value.unwrap_or_default()),
                };
                Receiver { word, span: parameter.span(), value }
            });
            for member in node.field("body").into_iter().flat_map(Ast::children) {
                this.member(member, class, receiver);
            }
        });
    }

    fn fields(&mut self, node: Ast<'_>) {
        self.documentation(node.start());
        self.attributes(node);
        let mut flags = self.modifiers(node) | Flags::ANNOTATED;
        if self.is_in_interface() && !flags.contains(Flags::STATIC) {
            flags |= Flags::ABSTRACT;
        }
        // Only an event can be written like a field and take part in overriding.
        let is_virtual = |word| self.has_modifier(node, word);
        flags.set(Flags::PROPERTY, ["virtual", "abstract", "override"].into_iter().any(is_virtual));
        let value = self.declared(node).unwrap_or_default();
        let kind = if self.has_modifier(node, "const") { Kind::Constant } else { Kind::Field };
        for declarator in node.all(Cs::Declarator) {
            let Some(name) = declarator.field("name") else { continue };
            let word = self.word(name);
            let symbol = self.define(word, kind, node.span(), flags);
            self.out.facts[symbol].value = value;
            for initial in declarator.children().skip(1) {
                self.initial_value(symbol, initial);
            }
        }
    }

    fn initial_value(&mut self, member: SymbolId, value: Ast<'_>) {
        self.out.facts[member].flags |= Flags::HAS_DEFAULT;
        let wanted = self.out.facts[member].value;
        self.within(ScopeKind::Function, Some(member), |this| this.expression_for(value, wanted));
    }

    /// A member that has a body or accessors.
    fn accessed_or_called(&mut self, node: Ast<'_>, scope: ScopeId, receiver: Option<Receiver>) {
        let Some(name) = node.field("name") else { return };
        let (mut word, mut flags) = (self.word(name), self.modifiers(node));
        let mut rename = |name| {
            word.name = self.out.name(name);
            Flags::IMPLICIT
        };
        flags |= match node.kind() {
            Cs::Indexer => rename("this[]"),
            Cs::Operator
                if node.all(Cs::Modifier).any(|it| it.span().of(self.text) == "implicit") =>
            {
                rename("implicit")
            }
            Cs::Operator => Flags::IMPLICIT | Flags::UNSCOPED,
            Cs::Constructor if !flags.contains(Flags::STATIC) => Flags::CONSTRUCTOR,
            Cs::Constructor | Cs::Destructor => Flags::UNSCOPED,
            Cs::Property => Flags::PROPERTY,
            _ => Flags::empty(),
        };
        let accessors = node.field("accessors");
        let mut bodies = accessors.into_iter().flat_map(Ast::children).chain([node]);
        let is_bodiless = !bodies.any(|it| it.field("body").is_some());
        if is_bodiless && self.is_in_interface() && !flags.contains(Flags::STATIC) {
            flags |= Flags::ABSTRACT;
        }
        let interface = node.field("interface").map(|it| self.ty(it));
        if interface.is_some() {
            flags |= Flags::UNSCOPED;
        }
        let kind = match self.owner {
            _ if node.kind() == Cs::Property => Kind::Field,
            Some(_) => Kind::Method,
            None => Kind::Function,
        };
        let symbol = self.define_in(scope, word, kind, node.span(), flags);
        self.out.facts[symbol].bases = self.out.list(interface.as_slice());
        let constructor = self.body.constructor.take();
        self.function(node, symbol, receiver);
        self.body.constructor = constructor;
        node.field("value").inspect(|&value| self.initial_value(symbol, value));
    }

    /// The signature and the code of a method, property, local function or lambda. Gives what it
    /// is seen to return.
    pub(super) fn function(
        &mut self,
        node: Ast<'_>,
        symbol: SymbolId,
        receiver: Option<Receiver>,
    ) -> Expr {
        self.within(ScopeKind::Function, Some(symbol), |this| {
            this.type_parameters(node);
            if let Some(Receiver { word, span, value }) = receiver {
                // A static one extends the type. All are static members of the class around them.
                let own = &mut this.out.facts[symbol].flags;
                let flags =
                    Flags::RECEIVER | Flags::IMPLICIT | Flags::ANNOTATED | (*own & Flags::STATIC);
                *own |= Flags::STATIC;
                let parameter = this.define(word, Kind::Parameter, span, flags);
                this.out.facts[parameter].value = value;
            }
            let parameters = this.parameters(node, node.kind() == Cs::Lambda);
            let is_receiver = |&it: &SymbolId| this.out.facts[it].flags.contains(Flags::RECEIVER);
            if receiver.is_some() || parameters.first().is_some_and(is_receiver) {
                this.out.facts[symbol].flags |= Flags::EXTENSION;
            }
            this.documentation(node.start());
            if this.attributes(node) {
                this.out.facts[symbol].flags |= Flags::TEST;
            }
            let result = this.declared(node);
            if let Some(result) = result {
                this.out.facts[symbol].value = result;
                this.out.facts[symbol].flags |= Flags::ANNOTATED;
            }
            node.child(Cs::ChainedCall).inspect(|&call| this.chained_call(call));
            let mut wanted = result.unwrap_or_default();
            if this.out.facts[symbol].flags.contains(Flags::ASYNC) {
                wanted = this.out.derive(wanted, Node::Awaited);
            }
            if let Some(accessors) = node.field("accessors") {
                this.out.facts[symbol].header_end = accessors.start();
                accessors.children().for_each(|accessor| this.accessor(accessor, wanted));
            }
            let Some(body) = node.field("body") else { return Expr::Unknown };
            let header = this.text[..body.start() as usize].trim_end();
            let header_end = header.strip_suffix("=>").map_or(body.start(), |it| it.len() as u32);
            this.out.facts[symbol].header_end = header_end.max(node.start());
            this.function_body(body, wanted)
        })
    }

    fn accessor(&mut self, node: Ast<'_>, property: Expr) {
        self.attributes(node);
        let (Some(name), Some(body)) = (node.field("name"), node.field("body")) else { return };
        self.within(ScopeKind::Block, None, |this| {
            if this.text(name) != "get" {
                let value = this.implied("value", Kind::Variable, name.span(), Flags::ANNOTATED);
                this.out.facts[value].value = property;
            }
            this.function_body(body, property);
        });
    }

    fn function_body(&mut self, body: Ast<'_>, wanted: Expr) -> Expr {
        let inner = Body { wanted, constructor: self.body.constructor, ..Body::default() };
        let outer = std::mem::replace(&mut self.body, inner);
        let returned = if body.kind() == Cs::Block {
            self.statements(body);
            self.body.returned.unwrap_or(Expr::Nothing)
        } else {
            self.expression_for(body, wanted)
        };
        self.body = outer;
        returned
    }

    /// Declares those of `owner`. Only in a lambda may they lack a type.
    pub(super) fn parameters(
        &mut self,
        owner: Ast<'_>,
        is_lambda: bool,
    ) -> SmallVec<[SymbolId; 4]> {
        let mut symbols = SmallVec::new();
        for node in owner.child(Cs::Parameters).into_iter().flat_map(Ast::children) {
            self.attributes(node);
            let (value, mut flags) = (self.declared(node), Flags::empty());
            flags.set(Flags::ANNOTATED, value.is_some());
            if let Some(default) = node.field("value") {
                self.expression_for(default, value.unwrap_or_default());
                flags |= Flags::OPTIONAL | Flags::HAS_DEFAULT;
            }
            for modifier in node.all(Cs::Modifier) {
                flags |= match self.text(modifier) {
                    "this" => Flags::RECEIVER,
                    "params" => Flags::VARIADIC,
                    // `ref readonly`, like `in`, takes a plain value too.
                    "ref" | "out" if !self.has_modifier(node, "readonly") => Flags::BY_REFERENCE,
                    _ => continue,
                };
            }
            let Some(name) = node.field("name") else { continue };
            if !is_lambda && value.is_none() {
                // `__arglist`.
                flags |= Flags::VARIADIC;
            }
            let word = self.word(name);
            let symbol = self.define(word, Kind::Parameter, node.span(), flags);
            self.out.facts[symbol].value = value.unwrap_or_default();
            symbols.push(symbol);
        }
        symbols
    }
}
