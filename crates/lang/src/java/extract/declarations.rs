//! Imports, types and their members.

use sextant_facts::{Expr, Flags, ImportKind, Kind, Role, ScopeKind, Span, Spelling, SymbolId};
use sextant_syntax::builder::Word;
use smallvec::SmallVec;

use super::kinds::{Ast, Syntax};
use super::{Exits, Walker};

impl Walker<'_> {
    pub(super) fn top_level(&mut self, node: Ast<'_>) {
        match node.kind() {
            Syntax::Package => {
                self.type_annotations(node);
                let path = node.children().last().map(|path| self.path(path)).unwrap_or_default();
                let names: Vec<_> = path.iter().map(|word| &self.out.facts[word.name]).collect();
                self.out.facts.package = Some(self.out.name(names.join(".")));
            }
            Syntax::Import => self.import(node),
            Syntax::ModuleImport => self.out.glob(Expr::Unknown, true, false),
            Syntax::Module => {
                self.type_annotations(node);
                node.fields("type").for_each(|service| _ = self.ty(service));
            }
            _ => self.member(node, Flags::empty()),
        }
    }

    fn import(&mut self, node: Ast<'_>) {
        let Some(written) = node.field("path") else { return };
        let path = self.path(written);
        self.has_val |= matches!(self.text(written), "lombok" | "lombok.val");
        if node.has(Syntax::Star) {
            self.out.import_members(&path, ImportKind::Static);
        } else {
            self.out.import_name(&path, None, node.span(), ImportKind::Static);
        }
    }

    fn path(&mut self, node: Ast<'_>) -> SmallVec<[Word; 8]> {
        let names = node.descendants().filter(|it| it.kind() == Syntax::TypeName);
        names.map(|name| self.word(name)).collect()
    }

    /// Declares the name that `node` gives, if it has one.
    pub(super) fn declare(&mut self, node: Ast<'_>, kind: Kind, flags: Flags) -> Option<SymbolId> {
        let word = self.word(node.child(Syntax::Declared)?);
        Some(self.out.define(word, kind, node.span(), flags))
    }

    pub(super) fn anonymous(&mut self, span: Span, kind: Kind) -> SymbolId {
        let word = self.out.word("", span.start);
        self.out.define(word, kind, span, Flags::IMPLICIT)
    }

    /// `implied` is what its place says of a member, as if it had those modifiers.
    pub(super) fn member(&mut self, node: Ast<'_>, implied: Flags) {
        match node.kind() {
            Syntax::Method | Syntax::Constructor => self.method(node, implied),
            Syntax::Variables => self.fields(node, implied),
            Syntax::Constant => self.constant(node),
            Syntax::Initializer => {
                self.function(None, Exits::default(), |this| this.body_of(node));
            }
            Syntax::Class
            | Syntax::Interface
            | Syntax::Enum
            | Syntax::Record
            | Syntax::AnnotationType => self.type_declaration(node, implied),
            _ => {}
        }
    }

    fn type_declaration(&mut self, node: Ast<'_>, implied: Flags) {
        let mut flags = self.modifiers(node) | implied;
        let kind = match node.kind() {
            Syntax::Class | Syntax::Record => Kind::Class,
            Syntax::Enum => Kind::Enum,
            _ => Kind::Interface,
        };
        flags.set(Flags::RECORD, node.kind() == Syntax::Record);
        flags.set(Flags::EXTENDS, node.has(Syntax::Extends));
        if self.class.is_some() && node.kind() != Syntax::Class {
            flags |= Flags::STATIC;
        }
        let Some(symbol) = self.declare(node, kind, flags) else { return };
        self.within_type(symbol, node, |this| {
            this.type_parameters(node);
            let mut bases = SmallVec::<[_; 4]>::new();
            for part in node.children() {
                match part.kind() {
                    Syntax::Parameters => this.components(node, part),
                    Syntax::Types => part.children().for_each(|it| _ = this.ty(it)),
                    Syntax::Extends | Syntax::Implements => {
                        bases.extend(part.children().map(|it| this.type_as(it, Role::Inherit)));
                    }
                    _ => {}
                }
            }
            this.out.facts[symbol].bases = this.out.list(&bases);
        });
    }

    /// Declares the class that the body of `node` makes.
    pub(super) fn anonymous_class(&mut self, node: Ast<'_>, base: Expr) -> Option<SymbolId> {
        let symbol = self.anonymous(node.child(Syntax::Body)?.span(), Kind::Class);
        self.out.facts[symbol].bases = self.out.list(&[base]);
        self.within_type(symbol, node, |_| {});
        Some(symbol)
    }

    /// Walks a type's header, and then its members.
    fn within_type(&mut self, symbol: SymbolId, node: Ast<'_>, header: impl FnOnce(&mut Self)) {
        let outer = self.class.replace(symbol);
        self.out.enter(ScopeKind::Block, Some(symbol));
        header(self);
        if let Some(body) = node.child(Syntax::Body) {
            self.out.facts[symbol].header_end = body.start();
            let is_interface = self.out.facts[symbol].kind == Kind::Interface;
            for member in body.children() {
                let implied = match member.kind() {
                    _ if !is_interface => Flags::empty(),
                    Syntax::Method if member.has(Syntax::Block) => Flags::EXPORTED,
                    // An annotation's element may have a default.
                    Syntax::Method if member.field("value").is_some() => {
                        Flags::EXPORTED | Flags::OPTIONAL
                    }
                    Syntax::Method => Flags::EXPORTED | Flags::ABSTRACT,
                    _ => Flags::EXPORTED | Flags::STATIC,
                };
                self.member(member, implied);
            }
        }
        self.out.leave();
        self.class = outer;
    }

    /// Each component of a record is a field, and a parameter of its canonical constructor.
    fn components(&mut self, record: Ast<'_>, list: Ast<'_>) {
        let mut parameters = SmallVec::<[_; 8]>::new();
        for component in list.children() {
            let (value, flags) = self.parameter_type(component);
            let field_flags = Flags::EXPORTED | Flags::PROPERTY | Flags::ANNOTATED;
            if let Some(field) = self.declare(component, Kind::Field, field_flags) {
                self.out.facts[field].value = value;
            }
            parameters.push((component, value, flags));
        }
        let members = record.child(Syntax::Body).into_iter().flat_map(Ast::children);
        let constructors = members.filter(|it| it.kind() == Syntax::Constructor);
        let mut written = constructors.filter_map(|it| it.child(Syntax::Parameters));
        if written.any(|other| self.parameter_spellings(other).eq(self.parameter_spellings(list))) {
            return;
        }
        let constructor = self.anonymous(list.span(), Kind::Method);
        self.out.facts[constructor].flags |= Flags::CONSTRUCTOR | Flags::EXPORTED;
        self.function(Some(constructor), Exits::default(), |this| {
            for (component, value, flags) in parameters {
                if let Some(parameter) = this.declare(component, Kind::Parameter, flags) {
                    this.out.facts[parameter].value = value;
                }
            }
        });
    }

    fn parameter_spellings(&self, list: Ast<'_>) -> impl Iterator<Item = Spelling> {
        let types = list.children().filter_map(|parameter| parameter.field("type"));
        types.map(|ty| Spelling::of(self.text(ty)))
    }

    fn constant(&mut self, node: Ast<'_>) {
        let flags = self.modifiers(node) | Flags::STATIC | Flags::EXPORTED;
        let Some(symbol) = self.declare(node, Kind::Variant, flags) else { return };
        let owner = self.class.map_or(Expr::Unknown, Expr::Symbol);
        if let Some(arguments) = node.child(Syntax::Arguments) {
            self.function(Some(symbol), Exits::default(), |this| _ = this.call(owner, arguments));
        }
        if let Some(body) = node.child(Syntax::Body) {
            self.out.facts[symbol].header_end = body.start();
            self.out.enter(ScopeKind::Block, Some(symbol));
            self.anonymous_class(node, owner);
            self.out.leave();
        }
    }

    fn fields(&mut self, node: Ast<'_>, implied: Flags) {
        let flags = self.modifiers(node) | implied | Flags::ANNOTATED;
        let kind = if self.class.is_some() { Kind::Field } else { Kind::Variable };
        let ty = self.type_in(node);
        for declarator in node.all(Syntax::Declarator) {
            let Some(name) = declarator.child(Syntax::Declared) else { continue };
            let word = self.word(name);
            let symbol = self.out.define(word, kind, node.span(), flags);
            let wanted = self.instance_with_dimensions(ty, declarator);
            self.out.facts[symbol].value = wanted;
            let Some(value) = declarator.field("value") else { continue };
            self.out.facts[symbol].flags |= Flags::HAS_DEFAULT;
            if value.first().is_none() {
                self.expression(value);
            } else {
                self.function(Some(symbol), Exits::default(), |this| _ = this.given(value, wanted));
            }
        }
    }

    fn method(&mut self, node: Ast<'_>, implied: Flags) {
        let mut flags = self.modifiers(node) | implied;
        if flags.contains(Flags::PRIVATE) {
            flags -= Flags::EXPORTED;
        }
        flags |= match node.kind() {
            Syntax::Method => Flags::ANNOTATED,
            _ if node.has(Syntax::Parameters) => Flags::CONSTRUCTOR,
            // A compact constructor is the body of the canonical one.
            _ => Flags::UNSCOPED,
        };
        let kind = if self.class.is_some() { Kind::Method } else { Kind::Function };
        let Some(symbol) = self.declare(node, kind, flags) else { return };
        if self.is_named_as_test(symbol) {
            self.out.facts[symbol].flags |= Flags::TEST;
        }
        self.function(Some(symbol), Exits::default(), |this| {
            this.type_parameters(node);
            let result = this.type_in(node);
            this.exits.wanted = this.instance_with_dimensions(result, node);
            this.out.facts[symbol].value = this.exits.wanted;
            this.parameters(node);
            let thrown = node.child(Syntax::Types).into_iter().flat_map(Ast::children);
            thrown.for_each(|it| _ = this.ty(it));
            this.expression_in(node, "value");
            if let Some(body) = node.child(Syntax::Block) {
                this.out.facts[symbol].header_end = body.start();
                this.statements(body);
            }
        });
    }

    /// JUnit 3 knows a test by its name.
    fn is_named_as_test(&self, method: SymbolId) -> bool {
        let facts = &self.out.facts;
        facts[facts[method].name].starts_with("test")
            && facts[method].flags.contains(Flags::EXPORTED)
            && self.class.is_some_and(|class| facts[facts[class].name].contains("Test"))
    }

    pub(super) fn body_of(&mut self, node: Ast<'_>) {
        node.child(Syntax::Block).inspect(|&block| self.statements(block));
    }

    /// Walks code that runs apart from what is around it.
    pub(super) fn function(
        &mut self,
        owner: Option<SymbolId>,
        exits: Exits,
        walk: impl FnOnce(&mut Self),
    ) {
        let outer = std::mem::replace(&mut self.exits, exits);
        self.out.enter(ScopeKind::Function, owner);
        walk(self);
        self.out.leave();
        self.exits = outer;
    }

    pub(super) fn parameters(&mut self, owner: Ast<'_>) {
        for parameter in owner.child(Syntax::Parameters).into_iter().flat_map(Ast::children) {
            let (value, flags) = self.parameter_type(parameter);
            if let Some(symbol) = self.declare(parameter, Kind::Parameter, flags) {
                self.out.facts[symbol].value = value;
            }
        }
    }

    fn parameter_type(&mut self, parameter: Ast<'_>) -> (Expr, Flags) {
        let mut flags = self.modifiers(parameter) | Flags::POSITIONAL_ONLY;
        let Some(written) = parameter.field("type").filter(|&it| self.text(it) != "var") else {
            return (Expr::Unknown, flags);
        };
        flags.set(Flags::VARIADIC, parameter.has(Syntax::Ellipsis));
        let ty = self.ty(written);
        (self.instance_with_dimensions(ty, parameter), flags | Flags::ANNOTATED)
    }
}
