//! Imports, functions, types, constants and variables.

use sextant_facts::{
    Expr, Flags, ImportKind, Kind, Node, Role, ScopeId, ScopeKind, Span, SymbolId,
};
use smallvec::SmallVec;

use super::Walker;
use super::handovers::Results;
use super::kinds::{Ast, Go};

impl Walker<'_> {
    pub(super) fn import(&mut self, spec: Ast<'_>) {
        let Some(path) = spec.field("path") else { return };
        let specifier = self.text(path).trim_matches(['"', '`']);
        let module = self.out.import(specifier, ImportKind::Static, path.span(), false);
        let (word, flags) = match spec.field("name") {
            Some(alias) if self.text(alias) == "." => return self.out.glob(module, true, false),
            Some(alias) => (self.word(alias), Flags::empty()),
            None => {
                let name = package_name(specifier);
                let within = specifier.rfind(name).unwrap_or_default() as u32;
                (self.out.word(name, path.start() + 1 + within), Flags::IMPLICIT)
            }
        };
        let symbol = self.out.define(word, Kind::Import, spec.span(), flags);
        self.out.facts[symbol].value = module;
        self.out.facts[ScopeId::FILE].is_open |= specifier == "C";
    }

    /// Declares a name where we stand: for the whole package, or from here to the block's end.
    pub(super) fn declare(&mut self, name: Ast<'_>, kind: Kind, span: Span) -> SymbolId {
        let flags = if self.out.scope() == ScopeId::FILE {
            self.file_flags | self.visibility(name)
        } else {
            Flags::SEQUENTIAL
        };
        self.define(name, kind, span, flags)
    }

    /// Declares a field or method.
    pub(super) fn declare_member(&mut self, name: Ast<'_>, kind: Kind, span: Span) -> SymbolId {
        self.define(name, kind, span, self.file_flags | self.visibility(name) | Flags::UNSCOPED)
    }

    fn define(&mut self, name: Ast<'_>, kind: Kind, span: Span, mut flags: Flags) -> SymbolId {
        flags.set(Flags::IMPLICIT, self.text(name) == "_");
        let word = self.word(name);
        self.out.define(word, kind, span, flags)
    }

    fn visibility(&self, name: Ast<'_>) -> Flags {
        if self.text(name).starts_with(char::is_uppercase) {
            Flags::EXPORTED
        } else {
            Flags::empty()
        }
    }

    pub(super) fn anonymous(&mut self, node: Ast<'_>, kind: Kind) -> SymbolId {
        let word = self.out.word("", node.start());
        self.out.define(word, kind, node.span(), Flags::IMPLICIT)
    }

    pub(super) fn function(&mut self, node: Ast<'_>) {
        let Some(name) = node.field("name") else { return self.statements(node) };
        let symbol = self.declare(name, Kind::Function, node.span());
        let name = self.text(name);
        let flags = &mut self.out.facts[symbol].flags;
        flags.set(Flags::TEST, is_test(name));
        if name == "init" {
            // A package may have any number of them, and nothing can name them.
            *flags |= Flags::OVERLOAD | Flags::UNSCOPED;
        }
        self.signature_and_body(node, symbol, None);
    }

    pub(super) fn method(&mut self, node: Ast<'_>) {
        let receiver = node.field("receiver").and_then(Ast::first);
        let written = receiver.and_then(|receiver| receiver.field("type"));
        let type_name = written.and_then(|ty| ty.descendants().find(|n| n.kind() == Go::TypeName));
        let (Some(name), Some(receiver), Some(written), Some(type_name)) =
            (node.field("name"), receiver, written, type_name)
        else {
            return self.function(node);
        };
        let word = self.word(type_name);
        let owner =
            self.out.define(word, Kind::Impl, node.span(), self.file_flags | Flags::IMPLICIT);
        self.out.facts[owner].value = self.out.bare(word, Role::Type);
        self.out.enter(ScopeKind::Block, Some(owner));
        // In `func (l *List[T])`, the brackets declare `T`.
        for parameter in written.descendants().filter(|n| n.kind() == Go::TypeName).skip(1) {
            self.define(parameter, Kind::TypeParameter, parameter.span(), Flags::empty());
        }
        let symbol = self.declare_member(name, Kind::Method, node.span());
        self.signature_and_body(node, symbol, Some((receiver, owner)));
        self.out.leave();
    }

    pub(super) fn signature_and_body(
        &mut self,
        node: Ast<'_>,
        symbol: SymbolId,
        receiver: Option<(Ast<'_>, SymbolId)>,
    ) {
        self.out.enter(ScopeKind::Function, Some(symbol));
        self.type_parameters(node);
        if let Some((receiver, owner)) = receiver {
            let value = self.instance(Expr::Symbol(owner));
            let mut flags = Flags::RECEIVER;
            let written = receiver.field("type").map_or("", |ty| self.text(ty));
            flags.set(Flags::BY_REFERENCE, written.trim_start_matches('(').starts_with('*'));
            self.parameter(receiver, value, flags);
        }
        for parameter in node.field("parameters").into_iter().flat_map(Ast::children) {
            let mut ty = self.type_in(parameter, "type");
            let mut flags = Flags::empty();
            if parameter.kind() == Go::VariadicParameter {
                ty = self.out.node(Node::Sequence(ty));
                flags = Flags::VARIADIC;
            }
            let value = self.instance(ty);
            self.parameter(parameter, value, flags);
        }
        let result = self.result(node, true);
        self.out.facts[symbol].value = self.instance(result);
        self.out.facts[symbol].flags |= Flags::ANNOTATED;
        if let Some(body) = node.field("body") {
            self.out.facts[symbol].header_end = body.start();
            let results = self.results_of(node, result);
            self.function_body(body, results);
        }
        self.out.leave();
    }

    fn results_of(&mut self, signature: Ast<'_>, result: Expr) -> Results {
        let facts = &self.out.facts;
        let types: SmallVec<[_; 4]> = match result {
            Expr::Nothing => SmallVec::new(),
            Expr::Node(id) if let Node::Tuple(list) = facts[id] => facts[list].into(),
            only => [only].into_iter().collect(),
        };
        let first = signature.field("result").filter(|it| it.kind() == Go::Parameters);
        Results {
            values: types.into_iter().map(|ty| self.instance(ty)).collect(),
            are_named: first.and_then(Ast::first).is_some_and(|it| it.field("name").is_some()),
        }
    }

    /// `a, b int` is two parameters, and a bare `int` is one with no name.
    fn parameter(&mut self, node: Ast<'_>, value: Expr, flags: Flags) {
        let flags = flags | Flags::ANNOTATED | Flags::POSITIONAL_ONLY;
        let mut words: SmallVec<[_; 4]> = node.fields("name").map(|name| self.word(name)).collect();
        if words.is_empty() {
            words.push(self.out.word("", node.start()));
        }
        for word in words {
            let symbol = self.out.define(word, Kind::Parameter, node.span(), flags);
            self.out.facts[symbol].value = value;
        }
    }

    /// The type of what a signature returns. Named results are variables if `binds`.
    pub(super) fn result(&mut self, signature: Ast<'_>, binds: bool) -> Expr {
        let Some(result) = signature.field("result") else { return Expr::Nothing };
        if result.kind() != Go::Parameters {
            return self.ty(result);
        }
        let types = self.types_of(result, binds);
        match types[..] {
            [] => Expr::Nothing,
            [only] => only,
            _ => {
                let list = self.out.list(&types);
                self.out.node(Node::Tuple(list))
            }
        }
    }

    /// The type of each parameter or result in a list.
    pub(super) fn types_of(&mut self, list: Ast<'_>, binds: bool) -> SmallVec<[Expr; 4]> {
        let mut types = SmallVec::new();
        for group in list.children() {
            let ty = self.type_in(group, "type");
            types.extend(std::iter::repeat_n(ty, group.fields("name").count().max(1)));
            for name in group.fields("name").filter(|_| binds) {
                let symbol = self.define(name, Kind::Variable, group.span(), Flags::ANNOTATED);
                self.out.facts[symbol].value = self.instance(ty);
            }
        }
        types
    }

    fn type_parameters(&mut self, owner: Ast<'_>) {
        for group in owner.field("type_parameters").into_iter().flat_map(Ast::children) {
            let bound = self.type_in(group, "type");
            let bases = self.out.list(&[bound]);
            for name in group.fields("name") {
                let symbol = self.define(name, Kind::TypeParameter, group.span(), Flags::empty());
                self.out.facts[symbol].bases = bases;
            }
        }
    }

    pub(super) fn type_declaration(&mut self, node: Ast<'_>) {
        for spec in node.children() {
            let (Some(name), Some(ty)) = (spec.field("name"), spec.field("type")) else { continue };
            let kind = match ty.kind() {
                Go::Struct => Kind::Struct,
                Go::Interface => Kind::Interface,
                _ => Kind::Type,
            };
            let symbol = self.declare(name, kind, self.extent(node, spec));
            self.out.enter(ScopeKind::Block, Some(symbol));
            self.type_parameters(spec);
            if kind == Kind::Type {
                self.out.facts[symbol].value = self.ty(ty);
                // An alias is the type it names, methods and all; a defined type is not.
                self.out.facts[symbol].flags.set(Flags::ANNOTATED, spec.kind() == Go::Alias);
            } else {
                self.members(ty, symbol);
            }
            self.out.leave();
        }
    }

    pub(super) fn value_declaration(&mut self, node: Ast<'_>, kind: Kind) {
        // A constant with no value repeats the one before it, type included.
        let mut previous = None;
        for spec in node.children() {
            let mut annotation = spec.field("type").map(|ty| {
                let ty = self.ty(ty);
                self.instance(ty)
            });
            if kind == Kind::Constant && spec.field("value").is_none() {
                annotation = previous;
            }
            previous = annotation;
            let values = self.values(spec.field("value"), spec.fields("name").count());
            for (name, value) in spec.fields("name").zip(values) {
                self.put(annotation.unwrap_or_default(), value, name);
                let symbol = self.declare(name, kind, self.extent(node, spec));
                let symbol = &mut self.out.facts[symbol];
                symbol.value = annotation.unwrap_or(value);
                symbol.flags.set(Flags::ANNOTATED, annotation.is_some());
            }
        }
    }

    /// A spec takes in its keyword, unless it is one of a group in parentheses.
    fn extent(&self, declaration: Ast<'_>, spec: Ast<'_>) -> Span {
        if declaration.span().end == spec.span().end { declaration.span() } else { spec.span() }
    }
}

/// The name that a package is likely to declare, going by its path.
fn package_name(path: &str) -> &str {
    let is_version =
        |part: &str| part.strip_prefix('v').is_some_and(|n| n.parse::<u32>().is_ok_and(|n| n > 1));
    let last = path.rsplit('/').find(|part| !is_version(part)).unwrap_or(path);
    let last = last.strip_prefix("go-").unwrap_or(last);
    last.split(['.', '-']).next().unwrap_or(last)
}

/// Whether `go test` would run a function of this name.
fn is_test(name: &str) -> bool {
    ["Test", "Benchmark", "Fuzz", "Example"]
        .iter()
        .filter_map(|prefix| name.strip_prefix(prefix))
        .any(|rest| !rest.starts_with(char::is_lowercase))
}
