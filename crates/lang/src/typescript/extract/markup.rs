//! Walks the code in markup, by the steps that `markup` read from it.

use oxc::ast::ast::*;
use oxc::ast_visit::{Visit, VisitMut};
use oxc::parser::{ParseOptions, Parser};
use oxc::span::SourceType;
use sextant_facts::{
    Dialect, Expr, Flags, Kind, MarkKind, Node, ReceiverForm, Role, ScopeId, ScopeKind, Span,
};
use sextant_syntax::builder::Word;

use super::syntax::parse;
use super::{Extractor, Frame, span};
use crate::typescript::markup::{Code, Part, Step, camel_case, is_name_part, pascal_case};

/// What a framework gives to every template, or to every handler or loop in one.
const GIVEN: [&str; 8] = ["$event", "$any", "$index", "$first", "$last", "$even", "$odd", "$count"];

/// What a walk through markup keeps track of.
#[derive(Default)]
pub(super) struct InMarkup<'a> {
    /// The instance whose members the bare names are, and the scope past which none is looked for.
    pub(super) host: Option<(Expr, ScopeId)>,
    /// The placeholders of the code being walked, last first.
    holes: Vec<(u32, Vec<Step<'a>>)>,
}

/// Moves a tree from a snippet, which may have been wrapped, to the snippet's place in the file.
struct Shift {
    prefix: u32,
    to: Span,
}

impl VisitMut<'_> for Shift {
    fn visit_span(&mut self, it: &mut oxc::span::Span) {
        for at in [&mut it.start, &mut it.end] {
            *at = (self.to.start + at.saturating_sub(self.prefix)).min(self.to.end);
        }
    }
}

impl<'a> Extractor<'a> {
    /// Walks a template in which a bare name is a member of `host`, unless the template binds it.
    pub(super) fn template(&mut self, host: Expr, steps: Vec<Step<'a>>) {
        let outer = (self.frame, self.markup.take());
        let scope = self.b.enter(ScopeKind::Function, None);
        self.frame = Frame { this: host, ..Frame::new(scope) };
        self.markup = Some(InMarkup { host: Some((host, scope)), holes: Vec::new() });
        self.steps(steps);
        self.b.leave();
        (self.frame, self.markup) = outer;
    }

    pub(super) fn steps(&mut self, steps: Vec<Step<'a>>) {
        let (mut value, mut component) = (Expr::Unknown, Expr::Unknown);
        let mut frames = Vec::new();
        for step in steps {
            match step {
                Step::Enter => {
                    frames.push(self.frame);
                    self.frame.scope = self.b.enter(ScopeKind::Function, None);
                }
                Step::Leave => {
                    if let Some(frame) = frames.pop() {
                        self.b.leave();
                        self.frame = frame;
                    }
                }
                Step::Evaluate(code) => value = self.code(code, "(", "\n)", Self::value),
                Step::Run(code) => _ = self.code(code, "async()=>{", "\n}", Self::run),
                Step::Bind(names, part) => self.locals(names, part, value),
                Step::Snippet(name, whole) => {
                    let word = self.b.word(name.of(self.text), name.start);
                    // Its parameters are not recorded, so no call is held to them.
                    self.b.define(word, Kind::Function, whole, Flags::DECORATED);
                }
                Step::Component(name) => component = self.component_tag(name),
                Step::Selector(selector, name) => {
                    let word = self.b.word(selector.name(name.of(self.text)), name.start);
                    component = self.b.bare(word, Role::Tentative);
                }
                Step::Property(name) => {
                    let word = self.b.word(camel_case(name.of(self.text)), name.start);
                    let instance = self.instance(component);
                    self.b.member(instance, word, Role::Key);
                }
                Step::Name(name, at) => {
                    let word = self.b.word(name, at);
                    self.name(word, Role::Tentative);
                }
                Step::Words(code) => self.words(code),
                Step::PageScript(code) => self.page_script(code),
                Step::Shorthand(whole) => self.b.mark(MarkKind::Shorthand, whole),
                Step::Comment(comment) => self.b.mark(MarkKind::Comment, comment),
            }
        }
        for frame in frames.into_iter().rev() {
            self.b.leave();
            self.frame = frame;
        }
    }

    /// A use of a bare name, in markup or not.
    pub(super) fn name(&mut self, word: Word, role: Role) -> Expr {
        if self.dialect == Dialect::Svelte
            && let Some(store) = self.store(word)
        {
            self.b.bare(store, if role == Role::Tentative { role } else { Role::Read });
            return Expr::Unknown;
        }
        let Some(markup) = &mut self.markup else { return self.b.bare(word, role) };
        let host = markup.host;
        if let Ok(index) = markup.holes.binary_search_by(|(at, _)| word.at.cmp(at)) {
            let steps = std::mem::take(&mut markup.holes[index].1);
            let holes = std::mem::take(&mut markup.holes);
            self.steps(steps);
            self.markup = Some(InMarkup { host, holes });
            return Expr::Unknown;
        }
        let facts = &self.b.facts;
        let floor = host.map_or(ScopeId::FILE, |(_, scope)| scope);
        let bound =
            (facts.scope_chain(self.b.scope()).take_while(|it| it.index() >= floor.index()))
                .find_map(|scope| self.b.bound_in(scope, word.name));
        match (bound, host) {
            (None, _) if GIVEN.contains(&&facts[word.name]) => Expr::Unknown,
            (None, Some((host, _))) if role != Role::Type => {
                self.b.member_after(ReceiverForm::Own, host, word, role)
            }
            _ => {
                let unwrapped = bound.and_then(|it| self.unwrapped(it));
                let used = self.b.bare(word, role);
                unwrapped.unwrap_or(used)
            }
        }
    }

    /// Parses code between `before` and `after`, and walks it. If it does not parse, each of its
    /// words is kept as a possible use.
    fn code(
        &mut self,
        Code { span: place, text, mut holes }: Code<'a>,
        before: &str,
        after: &str,
        walk: impl FnOnce(&mut Self, &Expression<'a>) -> Expr,
    ) -> Expr {
        if text.trim().is_empty() {
            return Expr::Unknown;
        }
        let source = self.allocator.alloc_concat_strs_array([before, &text, after]);
        let options = ParseOptions { preserve_parens: false, ..ParseOptions::default() };
        let parser = Parser::new(self.allocator, source, SourceType::ts().with_module(true));
        let Ok(mut parsed) = parser.with_options(options).parse_expression() else {
            if !text.trim_start().starts_with("/*") {
                self.words(place);
            }
            return Expr::Unknown;
        };
        Shift { prefix: before.len() as u32, to: place }.visit_expression(&mut parsed);
        holes.reverse();
        self.markup.get_or_insert_default().holes = holes;
        let depth = self.narrowings.depth();
        let value = walk(self, &parsed);
        self.narrowings.unwind(depth);
        value
    }

    fn run(&mut self, function: &Expression<'a>) -> Expr {
        if let Expression::ArrowFunctionExpression(it) = function
            && let ArrowFunctionBody::FunctionBody(body) = &it.body
        {
            for statement in &body.statements {
                match statement {
                    // Nobody awaits a handler, so its value is not dropped by mistake.
                    Statement::ExpressionStatement(it) => self.visit_expression(&it.expression),
                    _ => self.visit_statement(statement),
                }
            }
        }
        Expr::Unknown
    }

    fn locals(&mut self, names: Span, part: Part, whole: Expr) {
        let mut value = match part {
            Part::Whole => whole,
            Part::Item => self.b.derive(whole, Node::Element),
            Part::Awaited => self.b.derive(whole, Node::Awaited),
            Part::Unknown => Expr::Unknown,
        };
        let code = Code { span: names, text: names.of(self.text).into(), holes: Vec::new() };
        self.code(code, "(", "\n)=>0", |this, function| {
            let Expression::ArrowFunctionExpression(it) = function else { return Expr::Unknown };
            for parameter in &it.params.items {
                parameter.initializer.iter().for_each(|it| this.visit_expression(it));
                let declared = parameter.type_annotation.as_deref().map(|it| this.annotation(it));
                this.bind_local(&parameter.pattern, declared.unwrap_or(std::mem::take(&mut value)));
            }
            Expr::Unknown
        });
    }

    /// Vue takes `<star-rating>` for `starRating` or `StarRating`, whichever its script has.
    fn component_tag(&mut self, name: Span) -> Expr {
        let mut parts = name.of(self.text).split('.').peekable();
        let (mut value, mut at) = (None, name.start);
        while let Some(part) = parts.next() {
            let role = if parts.peek().is_some() { Role::Read } else { Role::Call };
            value = Some(match value {
                Some(owner) => {
                    let word = self.b.word(part, at);
                    self.b.member(owner, word, role)
                }
                None if self.dialect == Dialect::Vue => {
                    let [camel, pascal] =
                        [camel_case(part), pascal_case(part).into()].map(|it| self.b.name(it));
                    let is_bound = |name| {
                        self.b
                            .facts
                            .scope_chain(self.b.scope())
                            .any(|it| self.b.bound_in(it, name).is_some())
                    };
                    let name = if is_bound(camel) && !is_bound(pascal) { camel } else { pascal };
                    self.b.bare(Word { name, at }, role)
                }
                None => {
                    let word = self.b.word(part, at);
                    self.b.bare(word, role)
                }
            });
            at += part.len() as u32 + 1;
        }
        value.unwrap_or_default()
    }

    fn words(&mut self, code: Span) {
        let text = code.of(self.text);
        let is_part = |c| is_name_part(c) || c == '-';
        for word in text
            .split(|c| !is_part(c))
            .filter(|it| it.starts_with(|c| is_name_part(c) && !c.is_numeric()))
        {
            let offset = word.as_ptr() as usize - text.as_ptr() as usize;
            let at = code.start + offset as u32;
            let spelled = if word.contains('-') {
                pascal_case(word).into()
            } else {
                std::borrow::Cow::from(word)
            };
            let is_capitalised = spelled.starts_with(char::is_uppercase);
            let word = self.b.word(spelled, at);
            if text[..offset].ends_with('.') {
                self.b.member(Expr::Unknown, word, Role::Tentative);
            } else if is_capitalised {
                self.b.bare(word, Role::Tentative);
            } else {
                self.name(word, Role::Tentative);
            }
        }
    }

    fn page_script(&mut self, code: Span) {
        let mut parsed =
            parse(self.allocator, code.of(self.text), SourceType::ts().with_module(true));
        if parsed.panicked {
            return self.words(code);
        }
        Shift { prefix: 0, to: code }.visit_program(&mut parsed.program);
        let outer = (self.frame, self.markup.take());
        self.frame = Frame::new(self.b.enter(ScopeKind::Module, None));
        // It shares the page with other scripts, and their globals.
        self.open(self.frame.scope);
        self.visit_statements(&parsed.program.body);
        self.b.leave();
        (self.frame, self.markup) = outer;
    }
}

/// What is between the quotes of a string, or of a template.
pub(super) fn contents(it: &Expression<'_>) -> Option<Span> {
    let quoted = span(it);
    it.is_string_literal().then(|| Span::new(quoted.start + 1, quoted.end.saturating_sub(1)))
}
