//! Functions, types, traits, modules and the like.

use ra_ap_parser::SyntaxKind::*;
use sextant_facts::{Expr, Flags, ImportKind, Kind, Role, ScopeKind, Span, Spelling, SymbolId};

use super::Walker;
use super::parse::{Ast, parts};
use super::patterns::Binding;
use super::types::written_type;

impl Walker<'_> {
    pub(super) fn item(&mut self, node: Ast<'_>, attribute_flags: Flags) {
        let is_member = !self.around.member_flags.is_empty();
        let kind = match node.kind() {
            FN if is_member => Kind::Method,
            FN => Kind::Function,
            STRUCT | UNION => Kind::Struct,
            ENUM => Kind::Enum,
            VARIANT => Kind::Variant,
            TRAIT => Kind::Trait,
            TYPE_ALIAS => Kind::Type,
            CONST => Kind::Constant,
            STATIC => Kind::Variable,
            MODULE => Kind::Module,
            RECORD_FIELD => Kind::Field,
            _ => Kind::Macro,
        };
        let mut flags = self.flags_of(node, attribute_flags);
        let word = match node.child(NAME) {
            Some(name) => self.word(name.span()),
            None => {
                flags |= Flags::IMPLICIT;
                self.out.word("", node.start())
            }
        };
        flags.set(Flags::SEQUENTIAL, node.kind() == MACRO_RULES);
        flags.set(Flags::ASYNC, node.has(ASYNC_KW));
        let symbol = self.out.define(word, kind, node.span(), flags);
        self.end_header(symbol, node);
        self.nested(|this| {
            this.around.member_flags = Flags::empty();
            this.around.receiver = None;
            match kind {
                Kind::Function | Kind::Method => this.function(node, symbol),
                Kind::Module => this.module(node, symbol),
                Kind::Macro => {
                    this.note_own_macro(node);
                    node.all(TOKEN_TREE).for_each(|rules| this.macro_rules(rules.span()));
                }
                Kind::Constant | Kind::Variable | Kind::Field => this.typed_value(node, symbol),
                _ => this.type_body(node, symbol),
            }
        });
    }

    pub(super) fn flags_of(&self, node: Ast<'_>, attribute_flags: Flags) -> Flags {
        let visibility = if node.has(VISIBILITY) { Flags::EXPORTED } else { Flags::empty() };
        attribute_flags | visibility | self.around.flags | self.around.member_flags
    }

    fn end_header(&mut self, symbol: SymbolId, node: Ast<'_>) {
        let is_body = |part: &Ast<'_>| {
            matches!(part.kind(), RECORD_FIELD_LIST | VARIANT_LIST | ASSOC_ITEM_LIST | ITEM_LIST)
                || part.kind() == TOKEN_TREE
                || (part.kind() == BLOCK_EXPR && node.kind() == FN)
        };
        if let Some(body) = node.children().find(is_body) {
            self.out.facts[symbol].header_end = body.start();
        }
    }

    fn typed_value(&mut self, node: Ast<'_>, symbol: SymbolId) {
        let mut rest = parts(node).skip_while(|part| !super::types::is_type(*part));
        let ty = rest.next().map_or(Expr::Unknown, |ty| self.walk(ty));
        self.out.facts[symbol].value = self.instance(ty);
        self.out.facts[symbol].flags |= Flags::ANNOTATED;
        for initializer in rest {
            self.out.facts[symbol].flags |= Flags::HAS_DEFAULT;
            self.walk(initializer);
        }
    }

    fn module(&mut self, node: Ast<'_>, symbol: SymbolId) {
        if let Some(items) = node.child(ITEM_LIST) {
            // On an inline module, `#[path]` names the folder of its children's files.
            if let Some((folder, _)) = self.path_attribute(node).or(self.path_attribute(items)) {
                self.out.facts[symbol].value = Expr::Text(self.out.name(folder));
            }
            self.out.enter(ScopeKind::Module, Some(symbol));
            self.walk(items);
            return self.out.leave();
        }
        let Some(name) = node.child(NAME) else { return };
        let is_optional = self.out.facts[symbol].flags.contains(Flags::CONDITIONAL);
        self.out.facts[symbol].value = match self.path_attribute(node) {
            Some((path, span)) => self.out.import(path, ImportKind::File, span, is_optional),
            None => {
                let specifier = self.text(name).trim_start_matches("r#");
                self.out.import(specifier, ImportKind::Child, name.span(), is_optional)
            }
        };
    }

    /// The generics, bounds and members of a type, trait, alias or variant.
    fn type_body(&mut self, node: Ast<'_>, symbol: SymbolId) {
        self.out.enter(ScopeKind::Block, Some(symbol));
        if !matches!(node.kind(), VARIANT | TYPE_ALIAS) {
            self.around.self_type = Expr::Symbol(symbol);
        }
        self.generics(node);
        let role = if node.kind() == TRAIT { Role::Inherit } else { Role::Type };
        let bases = self.bounds(node, role);
        self.out.facts[symbol].bases = self.out.list(&bases);
        if let Some(aliased) = written_type(node) {
            self.out.facts[symbol].value = self.walk(aliased);
            self.out.facts[symbol].flags |= Flags::HAS_DEFAULT;
        }
        // Only a struct's fields have a visibility of their own.
        let is_public = !matches!(node.kind(), STRUCT | UNION);
        for part in parts(node) {
            match part.kind() {
                RECORD_FIELD_LIST | VARIANT_LIST | ASSOC_ITEM_LIST => self.members(part, is_public),
                TUPLE_FIELD_LIST => self.tuple_fields(part),
                CONST_ARG => _ = self.walk(part),
                _ => {}
            }
        }
        self.out.leave();
        if node.kind() == UNION {
            // A literal gives one field of a union, and no more.
            let fields = self.out.facts.symbols[symbol.index()..].iter_mut();
            fields.filter(|it| it.kind == Kind::Field).for_each(|it| it.flags |= Flags::OPTIONAL);
        }
    }

    fn members(&mut self, list: Ast<'_>, is_public: bool) {
        self.nested(|this| {
            this.around.member_flags = Flags::UNSCOPED;
            this.around.member_flags.set(Flags::EXPORTED, is_public);
            this.walk(list);
        });
    }

    /// They have no names: `x.0` is the first of them.
    fn tuple_fields(&mut self, list: Ast<'_>) {
        for field in parts(list) {
            self.with_attributes(field, |this, flags| {
                let word = this.out.word("", field.start());
                let flags = this.flags_of(field, flags) | Flags::IMPLICIT;
                let symbol = this.out.define(word, Kind::Field, field.span(), flags);
                this.typed_value(field, symbol);
            });
        }
    }

    pub(super) fn implementation(&mut self, node: Ast<'_>, flags: Flags) -> Expr {
        let mut types = parts(node).filter(|part| super::types::is_type(*part));
        let (interface, target) = match (types.next(), types.next()) {
            (Some(target), None) => (None, target),
            (interface, Some(target)) => (interface, target),
            (None, None) => return self.walk_parts(node),
        };
        let path = target.descendants().find(|part| part.kind() == PATH);
        let name = path.and_then(|path| path.child(PATH_SEGMENT)?.child(NAME_REF));
        let word = self.word(name.unwrap_or(target).span());
        let symbol = self.out.define(word, Kind::Impl, node.span(), flags | self.around.flags);
        self.end_header(symbol, node);
        let header = Span::new(node.start(), self.out.facts[symbol].header_end);
        self.out.facts.impl_headers.push((symbol, Spelling::of(header.of(self.text))));
        self.out.enter(ScopeKind::Block, Some(symbol));
        self.nested(|this| {
            this.around.self_type = Expr::Symbol(symbol);
            this.around.flags |= flags & Flags::DECORATED;
            this.generics(node);
            if let Some(interface) = interface {
                let interface = this.type_as(interface, Role::Inherit);
                this.out.facts[symbol].bases = this.out.list(&[interface]);
            }
            this.out.facts[symbol].value = this.walk(target);
            node.all(ASSOC_ITEM_LIST).for_each(|list| this.members(list, interface.is_some()));
        });
        self.out.leave();
        Expr::Unknown
    }

    /// The signature and body of a function or closure.
    pub(super) fn function(&mut self, node: Ast<'_>, symbol: SymbolId) {
        self.out.enter(ScopeKind::Function, Some(symbol));
        self.generics(node);
        let is_closure = node.kind() == CLOSURE_EXPR;
        for parameter in node.all(PARAM_LIST).flat_map(parts) {
            self.with_attributes(parameter, |this, flags| this.parameter(parameter, flags));
        }
        let receiver = node.child(PARAM_LIST).and_then(|list| list.child(SELF_PARAM));
        if receiver.is_none() && self.out.facts[symbol].kind == Kind::Method {
            self.out.facts[symbol].flags |= Flags::STATIC;
        }
        let written = node.child(RET_TYPE).map(|result| self.walk_parts(result));
        let is_body = |last: &Ast<'_>| last.kind() == BLOCK_EXPR || is_closure;
        let body = parts(node).last().filter(|last| is_body(last) && last.kind() != PARAM_LIST);
        let value = body.map_or(Expr::Unknown, |body| self.walk(body));
        self.out.facts[symbol].value = match written {
            Some(ty) => self.instance(ty),
            None if is_closure => value,
            None => Expr::Builtin,
        };
        self.out.facts[symbol].flags.set(Flags::ANNOTATED, written.is_some() || !is_closure);
        self.out.leave();
    }

    fn parameter(&mut self, node: Ast<'_>, attribute_flags: Flags) {
        let written = written_type(node).map(|ty| self.walk(ty));
        let mut flags = Flags::POSITIONAL_ONLY | Flags::SEQUENTIAL;
        flags.set(Flags::ANNOTATED, written.is_some());
        flags.set(Flags::OPTIONAL, attribute_flags.contains(Flags::CONDITIONAL));
        flags.set(Flags::VARIADIC, node.has(DOT3));
        let pattern = parts(node).next().filter(|first| !super::types::is_type(*first));
        let (name, ty) = if node.kind() == SELF_PARAM {
            flags |= Flags::RECEIVER;
            let is_borrow = written_type(node).is_some_and(|ty| ty.kind() == REF_TYPE);
            flags.set(Flags::BY_REFERENCE, self.text(node).starts_with('&') || is_borrow);
            let ty = written.filter(|_| !is_borrow).unwrap_or(self.around.self_type);
            self.around.receiver = Some(self.instance(ty));
            self.around.is_receiver_wrapped = written.is_some() && !is_borrow;
            (node.child(NAME), ty)
        } else {
            let simple = pattern.filter(|p| p.kind() == IDENT_PAT && parts(*p).count() == 1);
            (simple.and_then(|simple| simple.child(NAME)), written.unwrap_or_default())
        };
        let word = self.word(name.map_or(Span::new(node.start(), node.start()), Ast::span));
        let symbol = self.out.define(word, Kind::Parameter, node.span(), flags);
        self.out.facts[symbol].value = self.instance(ty);
        if let (None, Some(pattern)) = (name, pattern) {
            self.pattern(pattern, Expr::Symbol(symbol), Binding::irrefutable(node.span()));
        }
    }
}
