//! Python, through Ruff's parser.

mod annotations;
mod bindings;
mod checks;
mod conditions;
mod definitions;
mod directives;
mod encoding;
mod expressions;
mod fixtures;
mod guards;
mod imports;
mod queries;
mod records;
mod statements;
mod strings;
#[cfg(test)]
mod tests;

use ruff_python_ast::token::TokenKind;
use ruff_python_ast::{self as ast, ModModule, PySourceType};
use ruff_python_parser::Parsed;
use ruff_text_size::Ranged;
use sextant_facts::{
    Demand, Dialect, Expr, Facts, Flags, MarkKind, NameId, Node, ReferenceId, Role, ScopeId, Span,
    SymbolId,
};

use self::encoding::Legible;
pub(super) use self::queries::COMPUTED_NAME;
pub(super) use self::records::UNUSUAL_CONSTRUCTOR;
use sextant_syntax::SyntaxError;
use sextant_syntax::builder::{Builder, Narrowings, Word};
use unicode_normalization::UnicodeNormalization;

pub(super) fn extract(dialect: Dialect, text: &str) -> Facts {
    let parsed = parse(dialect, text);
    let mut extractor = Extractor {
        b: Builder::new(text),
        text,
        frame: Frame::new(ScopeId::FILE),
        is_stub: dialect == Dialect::PythonStub,
        is_optional: false,
        is_type_checking: false,
        may_be_unbound: false,
        types: Vec::new(),
        narrowings: Narrowings::default(),
    };
    extractor.body(parsed.suite());
    let mut b = extractor.b;
    for comment in parsed.tokens().iter().filter(|token| token.kind() == TokenKind::Comment) {
        b.mark(MarkKind::Comment, span(comment));
        directives::note_comment(&mut b, text, span(comment));
    }
    b.facts.has_syntax_errors = parsed.has_invalid_syntax();
    let mut facts = b.finish();
    for id in extractor.types {
        facts[id].role = Role::Type;
    }
    facts
}

pub(super) fn syntax_errors(dialect: Dialect, text: &str) -> Vec<SyntaxError> {
    let parsed = parse(dialect, text);
    if parsed.has_valid_syntax() {
        return checks::compile_errors(parsed.suite(), text);
    }
    let parsed = match encoding::legible(text) {
        Legible::AsItIs => parsed,
        Legible::As(text) => parse(dialect, &text),
        Legible::No => return Vec::new(),
    };
    let errors = parsed.errors().iter();
    errors.map(|e| SyntaxError { span: span(&e.location), message: e.error.to_string() }).collect()
}

fn parse(dialect: Dialect, text: &str) -> Parsed<ModModule> {
    let is_stub = dialect == Dialect::PythonStub;
    let source_type = if is_stub { PySourceType::Stub } else { PySourceType::Python };
    ruff_python_parser::parse_unchecked_source(text, source_type)
}

struct Extractor<'t> {
    b: Builder<'t>,
    text: &'t str,
    frame: Frame,
    is_stub: bool,
    /// The code copes with a failed import here, or runs on some systems only.
    is_optional: bool,
    /// Under `if TYPE_CHECKING`.
    is_type_checking: bool,
    /// Under a `try` that catches `NameError`.
    may_be_unbound: bool,
    /// Bare names in annotations, which get their role once they are bound.
    types: Vec<ReferenceId>,
    narrowings: Narrowings<'t>,
}

/// The module, class or function whose body is being walked.
struct Frame {
    /// Where assignments bind. Inside a comprehension this is not the current scope.
    scope: ScopeId,
    /// The class whose body or method this is, and that class's scope.
    class: Option<(SymbolId, ScopeId)>,
    /// The name of the method's `self` or `cls`.
    receiver: Option<NameId>,
    /// Names declared `global` or `nonlocal`, with the scope that they bind in.
    outer_names: Vec<(NameId, ScopeId)>,
    is_conditional: bool,
    /// Whether the function has no return annotation, so that `returned` is wanted.
    infers_result: bool,
    returned: Option<Expr>,
    /// A value of the type that the function is declared to return.
    declared_result: Expr,
    /// In a class, how its options say that the next field is passed to its constructor.
    field_flags: Flags,
    /// What it has yielded so far, if it is a generator.
    yielded: Option<Expr>,
}

impl Frame {
    fn new(scope: ScopeId) -> Self {
        Self {
            scope,
            class: None,
            receiver: None,
            outer_names: Vec::new(),
            is_conditional: false,
            infers_result: false,
            returned: None,
            declared_result: Expr::Unknown,
            field_flags: Flags::empty(),
            yielded: None,
        }
    }
}

impl Extractor<'_> {
    /// The name written at `node`. It is read from the text, which outlives the tree.
    fn word(&mut self, node: &impl Ranged) -> Word {
        self.word_at(span(node))
    }

    fn word_at(&mut self, span: Span) -> Word {
        match span.of(self.text) {
            name if name.is_ascii() => self.b.word(name, span.start),
            // Python compares names in this form, so that the micro sign is the Greek mu.
            name => self.b.word(name.nfkc().collect::<String>(), span.start),
        }
    }

    /// Notes what is done with `value`, where that is all that the expression `written` can be.
    fn demand(&mut self, demand: Demand, written: &ast::Expr, value: Expr) {
        if written.is_call_expr() || written.is_name_expr() {
            self.b.demand(demand, value);
        }
    }

    fn join(&mut self, so_far: Option<Expr>, next: Expr) -> Option<Expr> {
        Some(so_far.map_or(next, |first| self.b.either(first, next)))
    }

    fn instance(&mut self, of: Expr) -> Expr {
        match of {
            Expr::Builtin | Expr::Nothing => of,
            _ => self.b.derive(of, Node::Instance),
        }
    }

    /// A built-in sequence of this value.
    fn sequence_of(&mut self, item: Expr) -> Expr {
        if matches!(item, Expr::Unknown | Expr::Builtin) {
            Expr::Builtin
        } else {
            self.b.sequence_of(item)
        }
    }

    /// A built-in map to this value.
    fn map_to(&mut self, item: Expr) -> Expr {
        if matches!(item, Expr::Unknown | Expr::Builtin | Expr::Nothing) {
            return Expr::Builtin;
        }
        let item = self.b.node(Node::TypeOf(item));
        let map = self.b.node(Node::Map(Expr::Unknown, item));
        self.instance(map)
    }

    fn branch(&mut self, node: &impl Ranged) {
        let start = span(node).start;
        self.b.mark(MarkKind::Branch, Span::new(start, start));
    }

    fn open(&mut self, scope: ScopeId) {
        self.b.facts[scope].is_open = true;
        self.b.facts[scope].gains_only_attributes = false;
    }

    fn open_to_attributes(&mut self, scope: ScopeId) {
        let scope = &mut self.b.facts[scope];
        scope.gains_only_attributes |= !scope.is_open;
        scope.is_open = true;
    }
}

fn span(node: &impl Ranged) -> Span {
    Span::new(node.start().into(), node.end().into())
}

/// The last name of `a`, `a.b` or `a.b(...)`.
fn last_name(expr: &ast::Expr) -> &str {
    match expr {
        ast::Expr::Name(name) => &name.id,
        ast::Expr::Attribute(attribute) => &attribute.attr,
        ast::Expr::Call(call) => last_name(&call.func),
        _ => "",
    }
}
