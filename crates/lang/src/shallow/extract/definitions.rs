//! Definitions and local variables.

use std::mem;

use sextant_facts::{Expr, Flags, Kind, Role, ScopeKind, Span, SymbolId};

use super::rules::{Ast, Place, Rule};
use super::walker::Walker;

impl Walker<'_> {
    /// Defines `name`, which may be a path, and walks the rest of `node` inside it.
    pub(crate) fn definition(&mut self, node: Ast<'_>, kind: Kind, name: Option<Ast<'_>>) {
        let Some(name) = name else { return self.block(|this| this.all_but(node, None)) };
        self.named(node, kind, name, |this| this.all_but(node, Some(name)));
    }

    /// Defines `name` as spanning `node`, and runs `inside` in its scope.
    pub(crate) fn named(
        &mut self,
        node: Ast<'_>,
        kind: Kind,
        name: Ast<'_>,
        inside: impl FnOnce(&mut Self),
    ) {
        let is_path = matches!(name.rule(), Rule::Path);
        let last = name.children().filter(|part| part.is_name()).last().filter(|_| is_path);
        let owner =
            last.and_then(|last| name.children().take_while(|p| p.span() != last.span()).last());
        let owner = owner.map(|owner| {
            let value = self.walk(owner, Role::Read);
            let innermost = owner.descendants().filter(|part| part.is_name()).last();
            (innermost.unwrap_or(owner).span(), value)
        });
        self.owned(owner, node, |this| {
            let symbol = this.define(last.unwrap_or(name).span(), kind, node);
            this.within(symbol, inside);
        });
    }

    /// Runs `work` as part of `owner`, if a definition names one: the `A` of `function A.b`.
    pub(crate) fn owned(
        &mut self,
        owner: Option<(Span, Expr)>,
        node: Ast<'_>,
        work: impl FnOnce(&mut Self),
    ) {
        let Some((name, value)) = owner else { return work(self) };
        let word = self.word(name);
        let symbol = self.out.define(word, Kind::Impl, node.span(), Flags::IMPLICIT);
        self.out.facts[symbol].value = value;
        self.within(symbol, work);
    }

    pub(crate) fn define(&mut self, name: Span, kind: Kind, node: Ast<'_>) -> SymbolId {
        let scope = self.out.facts[self.out.scope()];
        let owner = scope.owner.map(|owner| self.out.facts[owner]);
        let is_direct = scope.parent.is_none_or(|up| self.out.facts[up].owner != scope.owner);
        let in_type = owner.is_some_and(|owner| owner.kind.is_type() || owner.kind == Kind::Impl);
        let kind = match kind {
            Kind::Function if in_type => Kind::Method,
            Kind::Variable if in_type && is_direct => Kind::Field,
            _ => kind,
        };
        let span = self.declaration.unwrap_or(node.span());
        let word = self.word(name);
        let mut flags = flags_of(Span::new(span.start, name.start).of(self.text));
        if kind == Kind::Variable && (!is_direct || scope.kind == ScopeKind::Function) {
            flags = Flags::LOCAL | Flags::SEQUENTIAL;
        }
        // A constructor bears its class's name, and must not hide it.
        let is_constructor = kind == Kind::Method && owner.is_some_and(|up| up.name == word.name);
        let is_member = in_type && kind != Kind::TypeParameter;
        flags.set(
            Flags::UNSCOPED,
            is_constructor || (is_member && self.syntax.members_need_receiver),
        );
        let is_suite = owner.is_some_and(|owner| self.out.facts[owner.name].contains("Test"));
        if kind == Kind::Method && is_suite && name.of(self.text).starts_with("test") {
            flags |= Flags::TEST;
        }
        let symbol = self.out.define(word, kind, span, flags);
        if kind == Kind::Impl {
            self.out.facts[symbol].value = self.out.bare(word, Role::Type);
        }
        self.out.facts[symbol].header_end = header_end(node, self.text).unwrap_or(span.end);
        symbol
    }

    /// Ends the header of the definition that we are in where the body of `node` starts.
    pub(crate) fn end_header(&mut self, node: Ast<'_>) {
        if let (Some(owner), Some(start)) =
            (self.out.facts[self.out.scope()].owner, header_end(node, self.text))
        {
            self.out.facts[owner].header_end = start;
        }
    }

    /// Defines a field of the current type, even from inside one of its methods.
    pub(crate) fn field(&mut self, name: Span, node: Ast<'_>) -> Option<SymbolId> {
        let Expr::Symbol(owner) = self.this else { return None };
        let facts = &self.out.facts;
        let owned =
            facts.scope_chain(self.out.scope()).filter(|&id| facts[id].owner == Some(owner));
        let scope = owned.last()?;
        let (word, span) = (self.word(name), self.declaration.unwrap_or(node.span()));
        let flags = flags_of(Span::new(span.start, name.start).of(self.text)) | Flags::UNSCOPED;
        Some(self.out.define_in(scope, word, Kind::Field, span, flags))
    }

    pub(crate) fn within(&mut self, symbol: SymbolId, work: impl FnOnce(&mut Self)) {
        let kind = self.out.facts[symbol].kind;
        let outer = (self.declaration.take(), mem::take(&mut self.bases), self.this);
        if kind.has_members() {
            self.this = Expr::Symbol(symbol);
        }
        // A variable holds its initialiser, whose own variables are local.
        let scope = if kind.has_members() { ScopeKind::Block } else { ScopeKind::Function };
        let is_local = self.out.facts[symbol].flags.contains(Flags::SEQUENTIAL);
        self.out.enter(scope, Some(symbol).filter(|_| !is_local));
        work(self);
        self.out.leave();
        self.out.facts[symbol].bases = self.out.list(&self.bases);
        (self.declaration, self.bases, self.this) = outer;
    }

    /// Binds the names at `place`, and walks the rest.
    pub(crate) fn bindings(&mut self, node: Ast<'_>, place: Place) {
        let mut chosen = node.every(place).map(Ast::span).peekable();
        for child in node.children() {
            if chosen.next_if_eq(&child.span()).is_some() && child.is_name() {
                self.local(child.span(), node.span());
            } else {
                self.walk(child, if child.place() == "type" { Role::Type } else { Role::Read });
            }
        }
    }

    pub(crate) fn local(&mut self, name: Span, declaration: Span) {
        let word = self.word(name);
        // We track no values, so a second binding in one scope would add nothing.
        let earlier = self.out.bound_in(self.out.scope(), word.name);
        if earlier.is_none_or(|symbol| self.out.facts[symbol].kind != Kind::Variable) {
            self.out.define(word, Kind::Variable, declaration, Flags::LOCAL | Flags::SEQUENTIAL);
        }
    }

    /// Whether we stand in the body of a type or module, outside its functions.
    pub(crate) fn is_in_type(&self) -> bool {
        let owner = self.out.facts[self.out.scope()].owner;
        owner.is_some_and(|owner| self.out.facts[owner].kind.has_members())
    }

    pub(crate) fn is_in_function(&self) -> bool {
        self.out.facts[self.out.scope()].kind == ScopeKind::Function
    }

    /// Whether a variable of this name is in sight.
    pub(crate) fn is_variable(&mut self, name: Span) -> bool {
        let name = self.word(name).name;
        let mut scopes = self.out.facts.scope_chain(self.out.scope());
        let found = scopes.find_map(|scope| self.out.bound_in(scope, name));
        found.is_some_and(|symbol| self.out.facts[symbol].kind == Kind::Variable)
    }
}

/// Where the body starts or, if that is on a later line and maybe after comments, the rest ends.
fn header_end(node: Ast<'_>, text: &str) -> Option<u32> {
    let is_body = |part: &Ast<'_>| {
        matches!(part.place(), "body" | "accessors" | "computed_value")
            || matches!(part.kind().name, "do_block" | "getter" | "setter")
            || part.kind().name.ends_with("body")
    };
    let body = node.children().find(is_body)?.start();
    let before = node.children().take_while(|part| !is_body(part)).last();
    let gap = Span::new(before.map_or(body, |part| part.span().end), body);
    Some(if gap.of(text).contains('\n') { gap.start } else { body })
}

/// What the modifiers and annotations before a name say.
fn flags_of(before_name: &str) -> Flags {
    let near = &before_name[..before_name.floor_char_boundary(400)];
    // `private(set)` hides only the setter.
    let near = near.split("private(set)");
    let words =
        near.flat_map(|it| it.split(|c: char| !c.is_alphanumeric() && c != '@' && c != '['));
    words.fold(Flags::EXPORTED, |flags, word| match word {
        "private" | "fileprivate" | "local" | "defp" | "defmacrop" => flags - Flags::EXPORTED,
        "static" => flags | Flags::STATIC,
        "@Test" | "@ParameterizedTest" | "[Test" => flags | Flags::TEST,
        _ => flags,
    })
}
