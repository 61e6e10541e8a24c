//! The statements outside functions: which name each declares, and as what.

use std::ops::Range;

use sextant_facts::{Expr, Flags, Kind, ScopeKind, Span};

use super::tokens::{LOOKAHEAD, Tok};
use super::{Reader, is_macro_like};
use sextant_syntax::builder::Word;

/// What has been read of one statement.
#[derive(Default)]
struct Statement {
    start: usize,
    /// The first token whose uses are not yet recorded.
    unread: usize,
    is_typedef: bool,
    is_static: bool,
    is_extern: bool,
    is_friend: bool,
    has_type: bool,
    /// The best guess so far at the variable that it declares.
    variable: Option<usize>,
    /// The best guess so far at the function.
    function: Option<Function>,
}

#[derive(Clone, Copy)]
struct Function {
    /// Its name, which is several tokens for an operator or destructor.
    name: usize,
    name_end: usize,
    parameters: usize,
    has_type: bool,
    likelihood: u8,
}

impl Reader<'_> {
    pub(super) fn declarations(&mut self, run: Range<usize>) {
        let mut at = run.start;
        while at < run.end {
            at = self.statement(at, run.end).max(at + 1);
            self.forget_locals();
        }
    }

    /// Takes a token as the name of a definition.
    pub(super) fn declared(&mut self, at: usize) -> Word {
        self.tokens[at].kind = Tok::Declared;
        self.word(at)
    }

    /// Reads one statement, and gives the position after it.
    pub(super) fn statement(&mut self, start: usize, limit: usize) -> usize {
        let mut so_far = Statement { start, unread: start, ..Statement::default() };
        let mut at = start;
        while at < limit {
            at = match self.kind(at) {
                Tok::Semicolon => match so_far.function.and_then(|f| self.old_style_body(f, limit))
                {
                    Some(brace) => brace,
                    None => break,
                },
                Tok::OpenBrace => match so_far.function {
                    Some(function) => return self.function(&so_far, function, at, true),
                    None if so_far.variable.is_some() => self.after(at),
                    None => return self.bare_block(so_far.unread, at),
                },
                Tok::Comma => {
                    self.declarator(&mut so_far, at);
                    at + 1
                }
                Tok::Namespace => match self.namespace(at) {
                    Some(end) => return self.finish(so_far.unread..at, end),
                    None => return self.using(at, limit),
                },
                Tok::Using if self.kind(at + 2) != Tok::Assign => return self.using(at, limit),
                // `template class Cart<int>;` only asks for code to be made.
                Tok::Template
                    if self.kind(at + 1) != Tok::Less && self.kind_before(at) != Tok::Scope =>
                {
                    let end = self.end_of_value(at, limit).min(limit);
                    return self.finish(so_far.unread..end, end + 1);
                }
                Tok::At if self.flavour.is_objc => {
                    self.uses(so_far.unread..at);
                    return self.objc_directive(at, limit);
                }
                Tok::Word if let Some(end) = self.macro_enumeration(start, at) => return end,
                Tok::Access => return self.finish(so_far.unread..at, self.after_label(at)),
                Tok::Word if self.is_lone_macro(at, start) => {
                    let end = if self.kind(at + 1) == Tok::OpenParen {
                        self.after(at + 1)
                    } else {
                        at + 1
                    };
                    return self.finish(start..end, end);
                }
                _ => self.step(&mut so_far, at, limit),
            };
        }
        let end = at.min(limit);
        self.declarator(&mut so_far, if self.kind(end) == Tok::Semicolon { end + 1 } else { end });
        end + 1
    }

    /// Takes in one piece of a declaration, and gives the position of the next.
    fn step(&mut self, so_far: &mut Statement, at: usize, limit: usize) -> usize {
        match (self.kind(at), self.kind(at + 1)) {
            (Tok::Typedef, _) => so_far.is_typedef = true,
            (Tok::Static, _) => so_far.is_static = true,
            (Tok::Extern, _) => so_far.is_extern = true,
            (Tok::Friend, _) => so_far.is_friend = true,
            (Tok::Primitive, _) => (so_far.has_type, so_far.variable) = (true, None),
            (Tok::Pointer, _) if so_far.function.is_none() => {
                (so_far.has_type, so_far.variable) = (true, None);
            }
            (kind @ (Tok::Attribute | Tok::TypeOf), Tok::OpenParen) => {
                so_far.has_type |= kind == Tok::TypeOf;
                return self.after(at + 1);
            }
            (Tok::Template, Tok::Less) => self.template_parameters(at + 1),
            (Tok::Less, _) => return self.after_angles(at).unwrap_or(at + 1),
            (Tok::Record, _) => {
                let Some(head) = self.head(at) else {
                    (so_far.has_type, so_far.variable) = (false, None);
                    return at + 1;
                };
                self.uses(so_far.unread..at);
                self.record(so_far.start, &head, so_far.is_typedef);
                so_far.unread = self.after(head.brace);
                (so_far.has_type, so_far.variable, so_far.function) = (true, None, None);
                let is_attribute = self.text(so_far.unread).starts_with("__") && !so_far.is_typedef;
                return so_far.unread
                    + usize::from(is_attribute && self.kind(so_far.unread + 1) != Tok::OpenParen);
            }
            (Tok::Using, _) => {
                let is_alias = self.kind(at + 1) == Tok::Word && self.kind(at + 2) == Tok::Assign;
                (so_far.is_typedef, so_far.variable) = (true, is_alias.then_some(at + 1));
                return self.end_of_value(at, limit);
            }
            (Tok::Colon, _) if so_far.function.is_some() => {
                return self.after_initializers(at, limit);
            }
            (Tok::Assign | Tok::Colon, _) => return self.end_of_value(at, limit),
            (Tok::Operator, _) => {
                let open = (at + 2..limit.min(at + 12)).find(|&at| self.kind(at) == Tok::OpenParen);
                let Some(open) = open else { return at + 1 };
                let (name, name_end, parameters, likelihood) = (at, open, open, u8::MAX);
                so_far.function =
                    Some(Function { name, name_end, parameters, has_type: true, likelihood });
                return self.after(open);
            }
            (Tok::OpenParen, _) => self.parenthesized_name(so_far, at),
            (Tok::Word, Tok::Scope) => return at + 2,
            (Tok::Word, _) => return self.name(so_far, at),
            _ => {}
        }
        self.after(at)
    }

    fn name(&self, so_far: &mut Statement, at: usize) -> usize {
        let next = self.after_angles(at + 1).unwrap_or(at + 1);
        let is_attribute = self.text(at).starts_with("__");
        if self.kind(next) == Tok::OpenParen && self.name_within(next).is_none() {
            self.consider_function(so_far, at, next);
            return self.after(next);
        }
        if self.kind(next) == Tok::Scope {
            return next + 1;
        }
        let is_trailing = is_macro_like(self.text(at))
            && so_far.variable.is_some_and(|name| !self.text(name).starts_with("__"));
        if so_far.has_type && !is_trailing {
            so_far.variable = Some(at);
        }
        // `__init` is no type, but `__u32` is: only what follows can tell.
        so_far.has_type |= !is_attribute
            || self.kind(next + 1) != Tok::Word
            || self.kind_before(at) == Tok::Record;
        next
    }

    /// Macros before and after a function's name look like functions too.
    fn consider_function(&self, so_far: &mut Statement, name: usize, open: usize) {
        let is_plain = !is_macro_like(self.text(name));
        let likelihood = 2 * u8::from(is_plain)
            + 2 * u8::from(self.holds_parameters(open))
            + u8::from(so_far.has_type || so_far.function.is_some());
        if self.kind(open + 1) == Tok::Literal && is_plain && so_far.has_type {
            // `Type name(1, 2);`
            so_far.variable = so_far.variable.or(Some(name));
        } else if so_far.function.is_none_or(|best| likelihood > best.likelihood) {
            let has_type = so_far.has_type || so_far.function.is_some();
            let first = name - usize::from(self.kind_before(name) == Tok::Tilde);
            so_far.function = Some(Function {
                name: first,
                name_end: name + 1,
                parameters: open,
                has_type,
                likelihood,
            });
        }
    }

    fn holds_parameters(&self, open: usize) -> bool {
        let inside = self.level(open + 1).take(8).take_while(|&at| at < self.after(open) - 1);
        self.kind(open + 1) == Tok::Close
            || inside.into_iter().any(|at| match self.kind(at) {
                Tok::Primitive | Tok::Record | Tok::Specifier => true,
                Tok::Word => matches!(self.kind(at + 1), Tok::Word | Tok::Pointer),
                _ => false,
            })
    }

    /// The name in `(*name)(...)`, `(*name[2])(...)`, `(*name(int))(...)` or `(name)(...)`.
    fn name_within(&self, open: usize) -> Option<usize> {
        let after = self.after(open);
        let is_pointer = self.kind(open + 1) == Tok::Pointer;
        let is_followed = match self.kind(after) {
            Tok::OpenParen => self.kind(after + 1) != Tok::Pointer,
            Tok::OpenSquare => is_pointer,
            _ => false,
        };
        let inside = || self.level(open + 1).take(8).take_while(|&at| at < after - 1);
        let is_name = is_followed && inside().all(|at| self.kind(at) != Tok::Comma);
        inside().filter(|&at| is_name && self.kind(at) == Tok::Word).last()
    }

    fn parenthesized_name(&self, so_far: &mut Statement, open: usize) {
        let Some(name) = self.name_within(open) else { return };
        let parameters = match (self.kind_before(name), self.kind(name + 1)) {
            (_, Tok::OpenParen) => name + 1,
            (Tok::OpenParen, _) => self.after(open),
            _ => return (so_far.variable, so_far.function) = (Some(name), None),
        };
        let (name_end, likelihood) = (name + 1, u8::MAX);
        so_far.function = Some(Function { name, name_end, parameters, has_type: true, likelihood });
    }

    /// Whether a statement starts with a macro that is complete without a semicolon.
    fn is_lone_macro(&self, at: usize, start: usize) -> bool {
        if at != start {
            return false;
        }
        let has_arguments = self.kind(at + 1) == Tok::OpenParen;
        let next = if has_arguments { self.after(at + 1) } else { at + 1 };
        let Some(following) = self.tokens.get(next) else { return false };
        let gap = Span::new(self.tokens[next - 1].span.end, following.span.start).of(self.text);
        match following.kind {
            _ if !has_arguments => is_macro_like(self.text(at)) && gap.contains("\n\n"),
            _ if !gap.contains('\n') || self.is_constructor(at) => false,
            // `TYPE(x)` on one line and the function's name on the next.
            Tok::Word if self.kind(next + 1) == Tok::OpenParen => {
                self.text(next) == self.text(at)
                    || gap.contains("\n\n")
                    || !self.holds_parameters(next + 1)
            }
            Tok::Word | Tok::Primitive | Tok::Record => self.old_style_parameters(at + 1).is_none(),
            Tok::Static | Tok::Extern | Tok::Typedef | Tok::Template | Tok::Specifier => true,
            _ => false,
        }
    }

    fn is_constructor(&self, name: usize) -> bool {
        let Expr::Symbol(class) = self.this else { return false };
        self.out.facts[self.out.facts[class].name] == *self.text(name)
    }

    /// For `f(a, b) int a; char *b; {`, the position of the brace.
    fn old_style_parameters(&self, open: usize) -> Option<usize> {
        let after = self.after(open);
        let are_names =
            (open + 1..after - 1).all(|at| matches!(self.kind(at), Tok::Word | Tok::Comma));
        if !are_names
            || !matches!(
                self.kind(after),
                Tok::Word | Tok::Primitive | Tok::Record | Tok::Specifier
            )
        {
            return None;
        }
        let brace =
            self.level(after).take(LOOKAHEAD).find(|&at| self.kind(at) == Tok::OpenBrace)?;
        let first = self.text(open + 1);
        (self.kind_before(brace) == Tok::Semicolon
            && (after..brace).any(|at| self.text(at) == first))
        .then_some(brace)
    }

    fn old_style_body(&self, function: Function, limit: usize) -> Option<usize> {
        self.old_style_parameters(function.parameters).filter(|&brace| brace < limit)
    }

    /// The position of the comma or semicolon that ends an initialiser.
    pub(super) fn end_of_value(&self, mut at: usize, limit: usize) -> usize {
        while at < limit && !matches!(self.kind(at), Tok::Comma | Tok::Semicolon) {
            at = self.after_angles(at).unwrap_or(self.after(at));
        }
        at
    }

    /// The position of the body that follows `: a(1), b{2}`.
    fn after_initializers(&self, colon: usize, limit: usize) -> usize {
        let is_end = |&at: &usize| match self.kind(at) {
            Tok::OpenBrace => !matches!(self.kind_before(at), Tok::Word | Tok::Greater),
            kind => kind == Tok::Semicolon || at >= limit,
        };
        self.level(colon).find(is_end).unwrap_or(limit)
    }

    /// The position after `public:` or `public slots:`.
    fn after_label(&self, at: usize) -> usize {
        (at + 1..at + 3).find(|&at| self.kind(at) == Tok::Colon).unwrap_or(at) + 1
    }

    fn finish(&mut self, unread: Range<usize>, end: usize) -> usize {
        self.uses(unread);
        end
    }

    /// Braces that belong to no name: after `extern "C"`, or after a macro.
    fn bare_block(&mut self, unread: usize, brace: usize) -> usize {
        let end = self.after(brace);
        if self.kind_before(brace) != Tok::Literal {
            return self.finish(unread..end, end);
        }
        self.declarations(brace + 1..end - 1);
        self.finish(unread..brace, end)
    }

    /// Defines what has been read up to `end`, where a comma or the statement's end is.
    fn declarator(&mut self, so_far: &mut Statement, end: usize) {
        let (variable, function) = (so_far.variable.take(), so_far.function.take());
        // In `int a __aligned(8);` what looks like a function is an attribute.
        let function =
            function.filter(|f| variable.is_none_or(|name| f.likelihood > 1 && name < f.name));
        let is_declared = |f: &Function| f.has_type || self.is_constructor(f.name_end - 1);
        match (function.filter(is_declared), variable) {
            _ if so_far.is_friend => self.uses(so_far.unread..end),
            (Some(function), _) if !so_far.is_typedef => {
                _ = self.function(so_far, function, end, false)
            }
            (function, variable) => {
                if let Some(name) = function.map(|function| function.name).or(variable) {
                    self.variable(so_far, name, end);
                }
                self.uses(so_far.unread..end);
                self.forget_locals();
            }
        }
        so_far.unread = end.max(so_far.unread);
    }

    fn variable(&mut self, so_far: &Statement, name: usize, end: usize) {
        let in_type = self.this != Expr::Unknown;
        let kind = match (so_far.is_typedef, in_type) {
            (true, _) => Kind::Type,
            (_, true) => Kind::Field,
            _ => Kind::Variable,
        };
        let mut flags = self.linkage(so_far);
        flags.set(Flags::OVERLOAD, so_far.is_extern);
        let (first, span) = (self.path_start(name), self.span(so_far.start..end.max(name + 1)));
        let is_alias = self.kind_before(name) == Tok::Using;
        let value = match kind {
            _ if so_far.unread != so_far.start || !self.flavour.is_typed() => Expr::Unknown,
            Kind::Type if is_alias => self.written_type(name + 2..end),
            Kind::Type => self.written_type(so_far.unread..first),
            _ => self.declared_value(so_far.unread..first),
        };
        let word = self.declared(name);
        let symbol = self.qualified(first..name, span, |this| {
            let kind = if first < name && kind == Kind::Variable { Kind::Field } else { kind };
            this.out.define(word, kind, span, flags | Flags::ANNOTATED)
        });
        self.out.facts[symbol].value = value;
        let next =
            self.level(name).take_while(|&at| at < end).find(|&at| self.kind(at) == Tok::Assign);
        if let Some(assign) = next.filter(|&at| self.kind(at + 1) == Tok::OpenBrace) {
            self.out.facts[symbol].header_end = self.tokens[assign + 1].span.start;
        }
        // A pointer to a function names its parameters.
        if self.kind(name + 1) == Tok::Close && self.kind(name + 2) == Tok::OpenParen {
            self.parameters(name + 2);
        }
    }

    fn linkage(&self, so_far: &Statement) -> Flags {
        match (so_far.is_static, self.this) {
            (false, Expr::Unknown) if self.is_private => Flags::empty(),
            (false, _) => Flags::EXPORTED,
            (true, Expr::Unknown) => Flags::empty(),
            (true, _) => Flags::EXPORTED | Flags::STATIC,
        }
    }

    /// Defines a function whose header ends at `header_end`, and gives the position after it.
    fn function(
        &mut self,
        so_far: &Statement,
        function: Function,
        header_end: usize,
        has_body: bool,
    ) -> usize {
        let end = if has_body { self.after(header_end) } else { header_end };
        let span = self.span(so_far.start..end.max(function.name_end));
        let mut flags = self.linkage(so_far);
        flags.set(Flags::OVERLOAD, !has_body);
        let mut path = self.path_start(function.name)..function.name;
        let is_named =
            function.has_type || !path.is_empty() || self.is_constructor(function.name_end - 1);
        let name = if is_named {
            function.name..function.name_end
        } else {
            self.name_in_macro(function, &mut flags)
        };
        let result = self.declared_value(so_far.unread..path.start);
        // `TEST_F(Fixture, Case)` makes a method of a class that derives from the fixture.
        let has_fixture = ["_F", "_P"].iter().any(|it| self.text(function.name).ends_with(it));
        if has_fixture && self.flavour.is_cpp && name.start == function.parameters + 3 {
            (path, flags) = (function.parameters + 1..name.start, flags | Flags::UNSCOPED);
        }
        self.tokens[name.end - 1].kind = Tok::Declared;
        let written = self.span(name);
        let word = self.out.word(written.of(self.text), written.start);
        self.qualified(path, span, |this| {
            let is_method = this.this != Expr::Unknown && !so_far.is_friend;
            let kind = if is_method { Kind::Method } else { Kind::Function };
            // A constructor bears its class's name, and must not hide it.
            if this.is_constructor(function.name) {
                flags |= Flags::UNSCOPED;
            }
            let symbol = this.out.define(word, kind, span, flags);
            this.out.facts[symbol].value = result;
            this.out.enter(ScopeKind::Function, Some(symbol));
            this.parameters(function.parameters);
            this.uses(so_far.unread..header_end);
            if has_body {
                this.out.facts[symbol].header_end = this.tokens[header_end].span.start;
                this.body(header_end..end);
            }
            this.out.leave();
            this.forget_locals();
        });
        end
    }

    /// `SYSCALL_DEFINE1(close, ...) {` defines `close`, and `TEST(Suite, Case) {` defines `Case`.
    fn name_in_macro(&self, function: Function, flags: &mut Flags) -> Range<usize> {
        let (macro_name, open) = (self.text(function.name), function.parameters);
        let is_test = macro_name.contains("TEST");
        flags.set(Flags::TEST, is_test);
        let argument =
            if is_test && self.kind(open + 2) == Tok::Comma { open + 3 } else { open + 1 };
        let is_whole = matches!(self.kind(argument + 1), Tok::Comma | Tok::Close);
        if is_macro_like(macro_name) && self.kind(argument) == Tok::Word && is_whole {
            argument..argument + 1
        } else {
            function.name..function.name_end
        }
    }
}
