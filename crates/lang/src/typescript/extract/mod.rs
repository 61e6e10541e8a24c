//! JavaScript and TypeScript, through oxc.

mod angular;
mod classes;
mod commonjs;
mod components;
mod conditions;
mod elements;
mod expressions;
mod functions;
mod guards;
mod literals;
mod markup;
mod modules;
mod react;
mod statements;
mod strings;
mod syntax;
#[cfg(test)]
mod tests;
mod types;
mod variables;
mod vue;

use oxc::allocator::Allocator;
use oxc::ast::ast::{BindingIdentifier, IdentifierReference, PropertyKey};
use oxc::ast_visit::Visit;
use oxc::span::{GetSpan, SourceType};
use sextant_facts::{
    CallId, Dialect, Expr, Facts, Flags, Kind, MarkKind, Node, Role, ScopeId, ScopeKind, Span,
    SymbolId,
};

pub(super) use self::angular::setting;
use self::markup::InMarkup;
pub(super) use self::syntax::syntax_errors;
use self::syntax::{is_mistake, parse};
use sextant_syntax::builder::{Builder, Narrowings, Word};

/// `@ts-nocheck` stands at the top of its file, at most below a licence.
const MAX_HEADING_COMMENTS: usize = 32;

pub(super) fn extract(dialect: Dialect, text: &str) -> Facts {
    let markup = super::markup::read(dialect, text);
    let scripts = markup.as_ref().map(|it| components::isolate(text, &it.scripts));
    let (source, source_type) = match &scripts {
        Some((scripts, source_type)) => (scripts.as_str(), *source_type),
        None => (text, source_type(dialect)),
    };
    let allocator = Allocator::default();
    let mut parsed = parse(&allocator, source, source_type);
    let has_syntax_errors = parsed.diagnostics.iter().any(|it| is_mistake(dialect, it));
    if parsed.panicked && source_type.is_javascript() {
        // Most of Flow reads as TypeScript.
        parsed = parse(&allocator, source, SourceType::tsx());
    }
    let is_declaration = dialect == Dialect::TypeScriptDeclaration;
    let is_unchecked = (parsed.program.comments.iter().take(MAX_HEADING_COMMENTS))
        .any(|it| Span::new(it.span.start, it.span.end).of(text).contains("@ts-nocheck"));
    let mut extractor = Extractor {
        b: Builder::new(text),
        text,
        dialect,
        allocator: &allocator,
        markup: None,
        component: None,
        references: Vec::new(),
        narrowings: Narrowings::default(),
        frame: Frame::new(ScopeId::FILE),
        is_javascript: source_type.is_javascript(),
        is_typed: scripts.is_none() && !source_type.is_javascript() && !is_unchecked,
        waivers: guards::waivers(text, &parsed.program.comments),
        exports_all: is_declaration,
        is_optional: false,
        inferring: None,
    };
    match markup {
        Some(markup) if dialect == Dialect::Angular => extractor.angular_file(markup.steps),
        Some(markup) => extractor.component_file(&parsed.program.body, markup),
        None => extractor.visit_statements(&parsed.program.body),
    }
    for comment in &parsed.program.comments {
        let comment = Span::new(comment.span.start, comment.span.end);
        extractor.b.mark(MarkKind::Comment, comment);
        extractor.note_directive(comment);
    }
    let mut b = extractor.b;
    extractor.waivers.into_iter().for_each(|line| b.mark(MarkKind::Guarded, line));
    b.facts.has_module_syntax = parsed.program.body.iter().any(|it| it.is_module_declaration());
    b.facts.has_syntax_errors = has_syntax_errors;
    b.has_mixed_sequences = true;
    b.finish()
}

fn source_type(dialect: Dialect) -> SourceType {
    match dialect {
        Dialect::JavaScript => SourceType::unambiguous().with_jsx(true),
        Dialect::Tsx => SourceType::tsx(),
        Dialect::TypeScriptDeclaration => SourceType::d_ts(),
        _ => SourceType::ts(),
    }
}

struct Extractor<'a> {
    b: Builder<'a>,
    text: &'a str,
    dialect: Dialect,
    allocator: &'a Allocator,
    markup: Option<InMarkup<'a>>,
    /// What a file of markup exports, unless its script exports something else.
    component: Option<SymbolId>,
    /// Each call that makes one of Vue's refs, with the value that it holds.
    references: Vec<(CallId, Expr)>,
    narrowings: Narrowings<'a>,
    frame: Frame,
    is_javascript: bool,
    /// It is TypeScript that the compiler checks. A component's script may be either language.
    is_typed: bool,
    /// The lines on which the compiler is told to expect or ignore an error.
    waivers: Vec<Span>,
    /// In an ambient context, a declaration is exported without saying so.
    exports_all: bool,
    /// Under `try`, where the code copes with a failed import.
    is_optional: bool,
    /// The scope of the conditional type in which `infer` binds.
    inferring: Option<ScopeId>,
}

/// The module, namespace or function whose body is being walked.
#[derive(Clone, Copy)]
struct Frame {
    /// Where `var` binds.
    scope: ScopeId,
    this: Expr,
    /// The class that `this` and `super` belong to, and the scope of its members.
    class: Option<(SymbolId, ScopeId)>,
    is_conditional: bool,
    is_async: bool,
    /// Whether the function has no written return type, so that `returned` is wanted.
    infers_result: bool,
    returned: Option<Expr>,
    /// What its `return` statements are meant to give.
    wanted: Expr,
}

impl Frame {
    fn new(scope: ScopeId) -> Self {
        Self {
            scope,
            this: Expr::Unknown,
            class: None,
            is_conditional: false,
            is_async: false,
            infers_result: false,
            returned: None,
            wanted: Expr::Unknown,
        }
    }
}

impl<'a> Extractor<'a> {
    fn binding(&mut self, id: &BindingIdentifier<'a>) -> Word {
        self.b.word(id.name.as_str(), id.span.start)
    }

    /// Only a default export declares something without naming it.
    fn binding_or_default(&mut self, id: Option<&BindingIdentifier<'a>>, start: u32) -> Word {
        match id {
            Some(id) => self.binding(id),
            None => self.b.word("default", start),
        }
    }

    fn used(&mut self, id: &IdentifierReference<'a>, role: Role) -> Expr {
        match id.name.as_str() {
            "undefined" => return Expr::Nothing,
            // Every use that we understand is handled before it gets here.
            "module" | "exports" if self.is_javascript || self.frame.scope == ScopeId::FILE => {
                self.b.facts.is_commonjs = true;
                self.open(ScopeId::FILE);
            }
            _ => {}
        }
        let word = self.b.word(id.name.as_str(), id.span.start);
        self.name(word, role)
    }

    /// The name of a member, unless it is computed. A private name keeps its `#`.
    fn key(&mut self, key: &PropertyKey<'a>) -> Option<Word> {
        match key {
            PropertyKey::StaticIdentifier(id) => Some(self.b.word(id.name.as_str(), id.span.start)),
            PropertyKey::PrivateIdentifier(id) => {
                Some(self.b.word(format!("#{}", id.name), id.span.start))
            }
            PropertyKey::StringLiteral(text) => {
                Some(self.b.word(text.value.as_str(), text.span.start + 1))
            }
            _ => {
                self.visit_property_key(key);
                None
            }
        }
    }

    fn declare(&mut self, word: Word, kind: Kind, span: Span, mut flags: Flags) -> SymbolId {
        flags.set(Flags::CONDITIONAL, self.frame.is_conditional);
        self.b.define(word, kind, span, flags)
    }

    /// A type that has no name, with the members that `members` defines.
    fn anonymous(&mut self, kind: Kind, span: Span, members: impl FnOnce(&mut Self)) -> SymbolId {
        let word = self.b.word("", span.start);
        let symbol = self.b.define(word, kind, span, Flags::IMPLICIT);
        self.within(Some(symbol), members);
        symbol
    }

    fn within<T>(&mut self, owner: Option<SymbolId>, walk: impl FnOnce(&mut Self) -> T) -> T {
        self.b.enter(ScopeKind::Block, owner);
        let result = walk(self);
        self.b.leave();
        result
    }

    fn instance(&mut self, of: Expr) -> Expr {
        match of {
            Expr::Builtin | Expr::Nothing | Expr::Text(_) => of,
            _ => self.b.derive(of, Node::Instance),
        }
    }

    /// A value that is like `value`, but may have more to it.
    fn loosely(&mut self, value: Expr) -> Expr {
        self.b.either(value, Expr::Unknown)
    }

    fn branch(&mut self, node: &impl GetSpan) {
        let start = node.span().start;
        self.b.mark(MarkKind::Branch, Span::new(start, start));
    }

    fn open(&mut self, scope: ScopeId) {
        self.b.facts[scope].is_open = true;
    }
}

fn span(node: &impl GetSpan) -> Span {
    Span::new(node.span().start, node.span().end)
}
