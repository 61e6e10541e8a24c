//! What Objective-C adds: classes, categories, protocols and messages. A method goes by the first
//! part of its selector.

use std::ops::Range;

use sextant_facts::{Expr, Flags, Kind, Node, Role, ScopeKind, SymbolId};

use super::Reader;
use super::tokens::{LOOKAHEAD, Tok};
use crate::locals::result_of;

/// Whether a `.m` file is Objective-C's. MATLAB and Mercury use that ending too.
pub(super) fn is_objective_c(text: &str) -> bool {
    const STARTS: [&str; 9] = [
        "#import",
        "#include",
        "#define",
        "#ifdef",
        "@import",
        "@interface",
        "@implementation",
        "@protocol",
        "int main(",
    ];
    text.lines().any(|line| STARTS.iter().any(|it| line.trim_start().starts_with(it)))
}

impl Reader<'_> {
    /// Reads what starts with `@` outside any function, and gives the position after it.
    pub(super) fn objc_directive(&mut self, sign: usize, limit: usize) -> usize {
        let is_forward = matches!(self.kind(sign + 3), Tok::Semicolon | Tok::Comma);
        match self.text(sign + 1) {
            "interface" | "implementation" => self.objc_type(sign, limit),
            "protocol" if !is_forward => self.objc_type(sign, limit),
            "class" | "protocol" | "import" | "synthesize" | "dynamic" => self
                .level(sign)
                .find(|&at| at >= limit || self.kind(at) == Tok::Semicolon)
                .map_or(limit, |end| end + 1),
            "property" => {
                let first = if self.kind(sign + 2) == Tok::OpenParen {
                    self.after(sign + 2)
                } else {
                    sign + 2
                };
                let (field, end) = (self.out.facts.symbols.len(), self.statement(first, limit));
                if let Some(field) = self.out.facts.symbols.get_mut(field) {
                    field.span.start = self.tokens[sign].span.start;
                }
                end
            }
            _ => sign + 2,
        }
    }

    fn objc_type(&mut self, sign: usize, limit: usize) -> usize {
        let (keyword, name) = (self.text(sign + 1), sign + 2);
        if self.kind(name) != Tok::Word {
            return name;
        }
        // A type that lacks its `@end` stops where the next one starts.
        let is_end = |&at: &usize| {
            at >= limit
                || (self.kind(at) == Tok::At
                    && matches!(
                        self.text(at + 1),
                        "end" | "interface" | "implementation" | "protocol"
                    ))
        };
        let close = self.level(name).find(is_end).unwrap_or(limit).min(limit);
        let end = if self.text(close + 1) == "end" { close + 2 } else { close };
        let mut at = name + 1;
        if let Some(after) =
            self.after_angles(at).filter(|&it| matches!(self.kind(it), Tok::Colon | Tok::OpenParen))
        {
            at = after;
        }
        let kind = match keyword {
            "protocol" => Kind::Interface,
            _ if self.kind(at) == Tok::OpenParen => Kind::Impl,
            _ => Kind::Class,
        };
        let mut names = Vec::new();
        match self.kind(at) {
            Tok::OpenParen => at = self.after(at),
            Tok::Colon => (names, at) = (vec![at + 1], at + 2),
            _ => {}
        }
        while let Some(after) = self.after_angles(at) {
            names.extend(at..after);
            at = after;
        }
        names.retain(|&it| self.kind(it) == Tok::Word);
        let bases: Vec<_> =
            names.into_iter().map(|it| self.named_type(it..it + 1, Role::Inherit)).collect();
        let mut flags = Flags::EXPORTED;
        flags.set(Flags::OVERLOAD, keyword == "interface");
        let word = self.declared(name);
        let symbol = self.out.define(word, kind, self.span(sign..end.max(name + 1)), flags);
        if kind == Kind::Impl {
            self.out.facts[symbol].value = self.out.bare(word, Role::Type);
        }
        self.out.facts[symbol].bases = self.out.list(&bases);
        self.out.facts[symbol].header_end = self.span(sign..at.min(end).max(name + 1)).end;
        self.objc_members(symbol, at..close);
        end
    }

    fn objc_members(&mut self, owner: SymbolId, run: Range<usize>) {
        let mut at = run.start;
        while at < run.end {
            let mut next = at;
            if self.kind(at) == Tok::OpenBrace {
                next = self.after(at);
                self.inside(owner, |this| this.declarations(at + 1..next - 1));
            } else if self.starts_member(at) {
                self.inside(owner, |this| {
                    next = match this.kind(at) {
                        Tok::At => this.objc_directive(at, run.end),
                        _ => this.method(at, run.end),
                    };
                });
            } else {
                // Plain C among the members belongs to the file.
                next = self
                    .level(at)
                    .find(|&it| it >= run.end || self.starts_member(it))
                    .unwrap_or(run.end);
                self.declarations(at..next.min(run.end));
            }
            self.forget_locals();
            at = next.max(at + 1);
        }
    }

    fn starts_member(&self, at: usize) -> bool {
        match self.text(at) {
            "@" => matches!(
                self.text(at + 1),
                "property" | "synthesize" | "dynamic" | "optional" | "required"
            ),
            "-" | "+" => {
                let before = &self.text[..self.tokens[at].span.start as usize];
                before.trim_end_matches([' ', '\t']).ends_with(['\n', ';', '}'])
            }
            _ => false,
        }
    }

    /// A selector may be any word, though C or C++ reserves it.
    fn is_selector(&self, at: usize) -> bool {
        self.text(at).starts_with(|c: char| c.is_alphabetic() || c == '_')
    }

    /// The value of the `(Type)` at `open`, if there is one, and the position after it.
    fn bracketed_type(&mut self, open: usize) -> (Expr, usize) {
        if self.kind(open) != Tok::OpenParen {
            return (Expr::Unknown, open);
        }
        let of = self.written_type(open + 1..self.after(open) - 1);
        (self.out.instance(of), self.after(open))
    }

    /// Reads `- (Result)name:(Type)a with:(Type)b`, and its body if it has one.
    fn method(&mut self, sign: usize, limit: usize) -> usize {
        let (result, name) = self.bracketed_type(sign + 1);
        if !self.is_selector(name) {
            return name;
        }
        let is_end = |&at: &usize| {
            at >= limit
                || matches!(self.kind(at), Tok::Semicolon | Tok::OpenBrace)
                || self.starts_member(at)
        };
        let header_end = self.level(name).find(is_end).unwrap_or(limit).max(name + 1);
        let brace = header_end + usize::from(self.kind(header_end) == Tok::Semicolon);
        let has_body = self.kind(brace) == Tok::OpenBrace;
        let end = if has_body { self.after(brace) } else { brace };
        let (is_static, mut flags) = (self.text(sign) == "+", Flags::EXPORTED);
        flags.set(Flags::STATIC, is_static);
        flags.set(Flags::OVERLOAD, !has_body);
        let word = self.declared(name);
        let symbol = self.out.define(word, Kind::Method, self.span(sign..end), flags);
        self.out.facts[symbol].value = result;
        self.out.facts[symbol].header_end = self.span(sign..header_end).end;
        self.out.enter(ScopeKind::Function, Some(symbol));
        for colon in self.level(name).take_while(|&at| at < header_end).collect::<Vec<_>>() {
            if self.kind(colon) == Tok::Colon {
                let (value, parameter) = self.bracketed_type(colon + 1);
                self.locals.set(self.text(parameter), value);
            }
        }
        if has_body && let Expr::Symbol(class) = self.this {
            let this = if is_static { self.this } else { self.out.instance(self.this) };
            self.locals.set("self", this);
            let inherited = self.out.node(Node::Super(class));
            self.locals.set("super", inherited);
            self.body(brace..end);
        }
        self.out.leave();
        end
    }

    fn is_selector_part(&self, at: usize) -> bool {
        let follows_value = matches!(
            self.kind_before(at),
            Tok::Word | Tok::Close | Tok::CloseBrace | Tok::Literal | Tok::This
        );
        follows_value
            && self.is_selector(at)
            && (self.kind(at + 1) == Tok::Colon || self.text(at + 1) == "]")
    }

    /// The position of the selector, if the square bracket at `open` starts a message.
    pub(super) fn selector_in(&self, open: usize) -> Option<usize> {
        if !self.flavour.is_objc || self.kind_before(open) == Tok::Word {
            return None;
        }
        let mut inside =
            self.level(open + 1).take(LOOKAHEAD).take_while(|&at| at < self.after(open) - 1);
        inside.find(|&at| self.is_selector_part(at))
    }

    /// Reads `receiver name:a with:b`, and gives its result.
    pub(super) fn message(&mut self, inside: Range<usize>, selector: usize) -> Expr {
        let parts = self.level(selector).take_while(|&at| at < inside.end);
        let is_label = |&at: &usize| self.is_selector_part(at) && self.kind(at + 1) == Tok::Colon;
        for label in parts.filter(is_label).chain([selector]).collect::<Vec<_>>() {
            self.tokens[label].kind = Tok::Other;
        }
        let (receiver, word) = (self.code(inside.start..selector), self.word(selector));
        let callee = self.out.member(receiver, word, Role::Call);
        self.code(selector + 1..inside.end);
        match self.text(selector) {
            "alloc" | "new" => self.out.instance(receiver),
            name if name.starts_with("init") => receiver,
            _ => result_of(&mut self.out, callee),
        }
    }

    /// In a method, `_name` is the variable that the compiler makes for the property `name`.
    pub(super) fn backed_property(&mut self, at: usize) -> Option<Expr> {
        let name = self.text(at).strip_prefix('_').filter(|_| self.flavour.is_objc)?;
        let this = self.locals.get("self").filter(|_| name.starts_with(char::is_lowercase))?;
        let word = self.out.word(name, self.tokens[at].span.start + 1);
        Some(self.out.member(this, word, Role::Key))
    }

    /// Reads an `@` in code, and gives the position at which that goes on.
    pub(super) fn objc_keyword(&mut self, sign: usize) -> usize {
        if self.text(sign + 1) == "selector" && self.is_selector(sign + 3) {
            let word = self.word(sign + 3);
            self.out.member(Expr::Unknown, word, Role::Quoted);
            return self.after(sign + 2);
        }
        sign + 1 + usize::from(self.kind(sign + 1) == Tok::Word)
    }
}
