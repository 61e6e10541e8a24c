//! Assignment targets and `match` patterns.

use ruff_python_ast::{self as ast, Pattern};
use sextant_facts::{
    Demand, Expr, Flags, Kind, Node, Role, ScopeId, ScopeKind, Span, Symbol, SymbolId,
};

use super::{Extractor, last_name, span};
use sextant_syntax::builder::Word;

impl Extractor<'_> {
    /// Binds a name where Python would: in this frame, or where `global` or `nonlocal` says.
    pub(super) fn declare(
        &mut self,
        word: Word,
        kind: Kind,
        span: Span,
        mut flags: Flags,
    ) -> SymbolId {
        let outer = self.frame.outer_names.iter().find(|(name, _)| *name == word.name);
        let scope = outer.map_or(self.frame.scope, |&(_, scope)| scope);
        if self.frame.is_conditional || outer.is_some() {
            flags |= Flags::CONDITIONAL;
        }
        if scope == ScopeId::FILE {
            flags |= Flags::EXPORTED;
        }
        let name = &self.b.facts[word.name];
        let scope_kind = self.b.facts[scope].kind;
        let kind = match (kind, scope_kind) {
            (Kind::Variable, ScopeKind::Class) => Kind::Field,
            (Kind::Variable, ScopeKind::Module) if is_upper_case(name) => Kind::Constant,
            _ => kind,
        };
        if scope_kind != ScopeKind::Function && matches!(name, "__getattr__" | "__getattribute__") {
            self.open_to_attributes(scope);
        }
        self.b.define_in(scope, word, kind, span, flags)
    }

    pub(super) fn assignment(&mut self, assign: &ast::StmtAssign) {
        if let [target @ ast::Expr::Name(_)] = &*assign.targets
            && self.frame.scope == ScopeId::FILE
            && self.type_assignment(target, &assign.value, span(assign))
        {
            return;
        }
        let value = self.value(&assign.value);
        for target in &assign.targets {
            if target.is_tuple_expr() {
                self.demand(Demand::Consumed, &assign.value, value);
            }
            self.exported_names(target, &assign.value);
            self.slots(target, &assign.value);
            let value = self.plugins(target, &assign.value).unwrap_or(value);
            self.bind(target, value, span(assign), Flags::empty());
        }
    }

    /// Declares `T = TypeVar(...)` or `Alias = Union[...]`, and tells whether it was one of those.
    fn type_assignment(&mut self, target: &ast::Expr, value: &ast::Expr, whole: Span) -> bool {
        let (aliased, bounds, flags) = match value {
            ast::Expr::Call(call) if last_name(&call.func) == "TypeVar" => {
                self.used_as(&call.func, Role::Call);
                let named = call.arguments.keywords.iter().map(|keyword| &keyword.value);
                let written = call
                    .arguments
                    .args
                    .iter()
                    .skip(1)
                    .chain(named)
                    .filter(|it| !it.is_boolean_literal_expr());
                let bounds: Vec<_> =
                    written.map(|bound| self.annotation(bound, Role::Type)).collect();
                (Expr::Unknown, bounds, Flags::TYPE_VARIABLE)
            }
            ast::Expr::Subscript(generic) if is_generic_type(last_name(&generic.value)) => {
                (self.annotation(value, Role::Type), Vec::new(), Flags::empty())
            }
            _ => return false,
        };
        let word = self.word(target);
        let symbol = self.declare(word, Kind::Type, whole, flags);
        self.b.facts[symbol].value = aliased;
        self.b.facts[symbol].bases = self.b.list(&bounds);
        true
    }

    /// Each string of `__slots__` declares a field that other code fills in.
    fn slots(&mut self, target: &ast::Expr, value: &ast::Expr) {
        if last_name(target) == "__slots__"
            && self.b.facts[self.frame.scope].kind == ScopeKind::Class
        {
            let items = match value {
                ast::Expr::List(list) => list.elts.as_slice(),
                ast::Expr::Tuple(tuple) => tuple.elts.as_slice(),
                _ => return self.open(self.frame.scope),
            };
            for item in items {
                let Some(string) =
                    item.as_string_literal_expr().and_then(|s| s.as_single_part_string())
                else {
                    return self.open(self.frame.scope);
                };
                let word = self.word(&string.content_range());
                let flags = Flags::UNSCOPED | Flags::ASSIGNED_MEMBER | Flags::IMPLICIT;
                self.b.define(word, Kind::Field, span(string), flags);
            }
        }
    }

    pub(super) fn annotated_assignment(&mut self, assign: &ast::StmtAnnAssign) {
        let declared = self.annotation(&assign.annotation, Role::Type);
        let (value, flags) = match (last_name(&assign.annotation), assign.value.as_deref()) {
            ("TypeAlias", Some(aliased)) if assign.target.is_name_expr() => {
                let value = self.annotation(aliased, Role::Type);
                let word = self.word(&*assign.target);
                let symbol = self.declare(word, Kind::Type, span(assign), Flags::HAS_DEFAULT);
                self.b.facts[symbol].value = value;
                return;
            }
            ("Final" | "ClassVar", Some(initial)) => (self.value(initial), Flags::HAS_DEFAULT),
            (_, Some(initial)) => {
                self.exported_names(&assign.target, initial);
                self.visit(initial);
                let value = self.instance(declared);
                self.dictionary(initial, |_| value);
                (value, Flags::ANNOTATED | Flags::HAS_DEFAULT)
            }
            (_, None) => (self.instance(declared), Flags::ANNOTATED | Flags::OVERLOAD),
        };
        let flags = flags | self.field_flags(assign);
        self.bind(&assign.target, value, span(assign), flags);
    }

    pub(super) fn bind(&mut self, target: &ast::Expr, value: Expr, whole: Span, flags: Flags) {
        match target {
            ast::Expr::Name(name) => {
                let word = self.word(name);
                let rebinds = |&(name, scope): &(_, _)| {
                    name == word.name && self.b.bound_in(scope, name).is_some()
                };
                if self.frame.outer_names.iter().any(rebinds) {
                    self.b.bare(word, Role::Write);
                }
                let symbol = self.declare(word, Kind::Variable, whole, flags);
                self.b.facts[symbol].value = value;
                // Until its block ends, it has this value and not that of an earlier assignment.
                let text = span(name).of(self.text);
                self.narrowings.forget(text);
                let Symbol { previous, flags, .. } = self.b.facts[symbol];
                if previous.is_some()
                    && flags.contains(Flags::CONDITIONAL | Flags::LOCAL)
                    && value != Expr::Nothing
                {
                    self.narrowings.assume(&[(text, value)]);
                }
            }
            ast::Expr::Tuple(ast::ExprTuple { elts, .. })
            | ast::Expr::List(ast::ExprList { elts, .. }) => {
                let known = elts.iter().position(ast::Expr::is_starred_expr).unwrap_or(elts.len());
                for (index, part) in elts.iter().enumerate() {
                    let value = match u8::try_from(index) {
                        Ok(nth) if index < known => self.b.derive(value, |v| Node::Nth(v, nth)),
                        _ => Expr::Unknown,
                    };
                    self.bind(part, value, whole, flags);
                }
            }
            ast::Expr::Starred(rest) => self.bind(&rest.value, Expr::Builtin, whole, flags),
            ast::Expr::Attribute(attribute) => self.bind_attribute(attribute, value, whole, flags),
            _ => {
                // `sys.modules[__name__] = ...` swaps the module for any object.
                if target
                    .as_subscript_expr()
                    .is_some_and(|item| last_name(&item.value) == "modules")
                {
                    self.open(ScopeId::FILE);
                }
                self.visit(target);
            }
        }
    }

    fn bind_attribute(
        &mut self,
        target: &ast::ExprAttribute,
        value: Expr,
        whole: Span,
        flags: Flags,
    ) {
        let base = self.value(&target.value);
        let word = self.word(&target.attr);
        self.narrowings.forget(span(target).of(self.text));
        let class_scope = self.scope_of_receiver(&target.value);
        if class_scope.is_none_or(|scope| self.b.bound_in(scope, word.name).is_some()) {
            self.b.member(base, word, Role::Write);
        }
        if let Some(scope) = class_scope {
            if matches!(target.attr.as_str(), "__dict__" | "__class__") {
                self.open(scope);
            }
            let flags = flags | Flags::UNSCOPED | Flags::ASSIGNED_MEMBER;
            let symbol = self.b.define_in(scope, word, Kind::Field, whole, flags);
            self.b.facts[symbol].value = value;
        }
    }

    /// The scope of the enclosing class, if `expr` is its `self` or `cls`.
    pub(super) fn scope_of_receiver(&self, expr: &ast::Expr) -> Option<ScopeId> {
        let receiver = &self.b.facts[self.frame.receiver?];
        let (_, scope) = self.frame.class?;
        (expr.as_name_expr()?.id == receiver).then_some(scope)
    }

    pub(super) fn pattern(&mut self, pattern: &Pattern, subject: Expr) -> Expr {
        let (capture, value) = match pattern {
            Pattern::MatchValue(literal) => (None, self.value(&literal.value)),
            Pattern::MatchSingleton(_) => (None, Expr::Nothing),
            Pattern::MatchStar(rest) => (rest.name.as_ref(), Expr::Builtin),
            Pattern::MatchAs(named) => {
                let inner = named.pattern.as_ref().map(|inner| self.pattern(inner, subject));
                (named.name.as_ref(), inner.unwrap_or(subject))
            }
            Pattern::MatchSequence(ast::PatternMatchSequence { patterns, .. })
            | Pattern::MatchOr(ast::PatternMatchOr { patterns, .. }) => {
                self.patterns(patterns);
                (None, Expr::Unknown)
            }
            Pattern::MatchMapping(mapping) => {
                mapping.keys.iter().for_each(|key| self.visit(key));
                self.patterns(&mapping.patterns);
                (mapping.rest.as_ref(), Expr::Builtin)
            }
            Pattern::MatchClass(class) => {
                let matched = self.value(&class.cls);
                let instance = self.instance(matched);
                self.patterns(&class.arguments.patterns);
                for keyword in &class.arguments.keywords {
                    let word = self.word(&keyword.attr);
                    let field = self.b.member(instance, word, Role::Tentative);
                    self.pattern(&keyword.pattern, field);
                }
                (None, instance)
            }
        };
        if let Some(name) = capture {
            let word = self.word(name);
            let symbol = self.declare(word, Kind::Variable, span(name), Flags::empty());
            self.b.facts[symbol].value = value;
        }
        value
    }

    fn patterns(&mut self, patterns: &[Pattern]) {
        for pattern in patterns {
            self.pattern(pattern, Expr::Unknown);
        }
    }
}

fn is_upper_case(name: &str) -> bool {
    name.bytes().any(|b| b.is_ascii_uppercase()) && !name.bytes().any(|b| b.is_ascii_lowercase())
}

fn is_generic_type(name: &str) -> bool {
    matches!(name, "Union" | "Optional" | "Callable" | "Annotated" | "Literal" | "Type" | "type")
        || matches!(name, "List" | "list" | "Dict" | "dict" | "Set" | "set" | "Tuple" | "tuple")
        || matches!(name, "Sequence" | "Mapping" | "Iterable" | "Iterator")
}
