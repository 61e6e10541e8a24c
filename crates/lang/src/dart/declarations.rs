//! Directives, types and their members.

use std::ops::Range;

use sextant_facts::{Expr, Flags, ImportKind, Kind, Role, ScopeKind, SymbolId};

use super::Reader;
use crate::skim::Tok;

impl Reader<'_> {
    pub(super) fn declarations(&mut self, run: Range<usize>) {
        let mut at = run.start;
        while at < run.end {
            let outside = self.locals.checkpoint();
            at = self.declaration(at, run.end).max(self.tokens.after(at));
            self.locals.restore(outside);
        }
    }

    /// Reads one declaration, and gives the position after it.
    fn declaration(&mut self, start: usize, limit: usize) -> usize {
        let (mut at, mut flags) = (start, Flags::empty());
        loop {
            let (text, next) = (self.tokens.text(at), self.tokens.kind(at + 1));
            at = match (text, next) {
                ("@", _) => self.annotation(at),
                ("import" | "export" | "part", Tok::Text) => return self.directive(at, limit),
                ("part", _) if self.tokens.text(at + 1) == "of" => {
                    return self.directive(at, limit);
                }
                ("library", Tok::Word | Tok::Semicolon) => {
                    return self.tokens.find(at..limit, &[Tok::Semicolon]) + 1;
                }
                ("mixin", _) if self.tokens.text(at + 1) == "class" => at + 1,
                ("class" | "mixin" | "enum" | "extension", Tok::Word | Tok::Less) => {
                    return self.type_declaration(start, at, limit);
                }
                ("typedef", _) => return self.alias(start, at + 1, limit),
                ("static", _) => {
                    flags |= Flags::STATIC;
                    at + 1
                }
                ("final" | "const" | "var" | "late" | "external" | "covariant", _)
                | ("abstract" | "base" | "sealed" | "interface" | "factory", Tok::Word) => at + 1,
                _ => return self.member(start, at..limit, flags),
            };
        }
    }

    /// Reads `@name(arguments)`, and gives the position after it.
    pub(super) fn annotation(&mut self, sign: usize) -> usize {
        let mut name = sign + 1;
        while self.tokens.kind(name + 1) == Tok::Dot {
            name += 2;
        }
        let open = self.after_angles(name + 1);
        let is_joined = self.tokens.span_at(open).start == self.tokens.span_at(open - 1).end;
        let has_arguments = self.tokens.kind(open) == Tok::OpenParen && is_joined;
        let end = if has_arguments { self.tokens.after(open) } else { name + 1 };
        let (value, span) = (self.code(sign + 1..end), self.tokens.span(sign..end));
        let name = self.tokens.text(name);
        self.out.decorator(name, name, span, value, false);
        end
    }

    fn directive(&mut self, keyword: usize, limit: usize) -> usize {
        let end = self.tokens.find(keyword..limit, &[Tok::Semicolon]);
        let path = self.tokens.find(keyword..end, &[Tok::Text]);
        if path == end {
            return end + 1;
        }
        let verb = self.tokens.text(keyword);
        let kind = match verb {
            "part" if path == keyword + 1 => ImportKind::Child,
            "part" => ImportKind::TypeOnly,
            _ => ImportKind::Static,
        };
        let module =
            self.out.import(self.tokens.name(path), kind, self.tokens.contents(path), false);
        let (mut prefix, mut is_listing) = (None, false);
        for at in self.tokens.level(path..end).collect::<Vec<_>>() {
            match (self.tokens.kind(at), self.tokens.text(at)) {
                (_, "as") => prefix = Some(at + 1),
                (_, "show" | "hide") => is_listing = true,
                (Tok::Word, _) if is_listing => {
                    let word = self.word(at);
                    self.out.member(module, word, Role::Import);
                }
                _ => {}
            }
        }
        if let Some(prefix) = prefix {
            let (word, span) = (self.word(prefix), self.tokens.span(keyword..end));
            let symbol = self.out.define(word, Kind::Import, span, Flags::empty());
            self.out.facts[symbol].value = module;
        } else {
            self.out.glob(module, false, verb == "export" || kind == ImportKind::Child);
        }
        end + 1
    }

    fn define(&mut self, name: usize, kind: Kind, run: Range<usize>, mut flags: Flags) -> SymbolId {
        flags.set(Flags::EXPORTED, !self.tokens.text(name).starts_with('_'));
        let word = self.word(name);
        self.out.define(word, kind, self.tokens.span(run), flags)
    }

    fn type_declaration(&mut self, start: usize, keyword: usize, limit: usize) -> usize {
        let brace = self.tokens.find(keyword..limit, &[Tok::OpenBrace, Tok::Semicolon]);
        let (end, mut name) = (self.tokens.after(brace), keyword + 1);
        let kind = match (self.tokens.text(keyword), self.tokens.text(name)) {
            ("extension", "type") => {
                name += if self.tokens.text(name + 1) == "const" { 2 } else { 1 };
                Kind::Class
            }
            ("extension", _) => return self.extension(start, name..brace),
            ("mixin", _) => Kind::Trait,
            ("enum", _) => Kind::Enum,
            _ => Kind::Class,
        };
        let symbol = self.define(name, kind, start..end, Flags::empty());
        let (mut at, mut bases) = (self.type_parameters(name + 1), Vec::new());
        while at < brace {
            let last = if self.tokens.kind(at + 1) == Tok::Dot { at + 2 } else { at };
            let is_keyword =
                matches!(self.tokens.text(at), "extends" | "with" | "implements" | "on");
            if self.tokens.kind(at) == Tok::Word && !is_keyword {
                let end = self.after_angles(last + 1);
                bases.push(self.named_type(at..end, Role::Inherit));
                at = end;
            } else {
                self.named_type(at..self.tokens.after(at), Role::Type);
                at = self.tokens.after(at);
            }
        }
        self.out.facts[symbol].bases = self.out.list(&bases);
        self.members(symbol, brace);
        end
    }

    /// `header` is `Name<T> on Type`.
    fn extension(&mut self, start: usize, header: Range<usize>) -> usize {
        let end = self.tokens.after(header.end);
        let is_named =
            self.tokens.kind(header.start) == Tok::Word && self.tokens.text(header.start) != "on";
        let on = self.type_parameters(header.start + usize::from(is_named));
        let name = if self.tokens.kind(on + 2) == Tok::Dot { on + 3 } else { on + 1 };
        let symbol = self.define(name, Kind::Impl, start..end, Flags::empty());
        self.out.facts[symbol].value = self.named_type(on + 1..header.end, Role::Type);
        self.members(symbol, header.end);
        end
    }

    fn members(&mut self, owner: SymbolId, brace: usize) {
        self.out.facts[owner].header_end = self.tokens.span_at(brace).start;
        let outer = std::mem::replace(&mut self.this, Expr::Symbol(owner));
        self.out.enter(ScopeKind::Block, Some(owner));
        let mut body = self.tokens.inside(brace);
        if self.out.facts[owner].kind == Kind::Enum {
            let end = self.tokens.find(body.clone(), &[Tok::Semicolon]);
            self.variants(body.start..end);
            body.start = end;
        }
        self.declarations(body);
        self.out.leave();
        self.this = outer;
    }

    fn variants(&mut self, run: Range<usize>) {
        let mut start = run.start;
        while start < run.end {
            let mut name = start;
            while self.tokens.kind(name) == Tok::At {
                name = self.annotation(name);
            }
            let end = self.end_of_value(name..run.end).max(start);
            if self.tokens.kind(name) == Tok::Word && name < end {
                self.define(name, Kind::Variant, start..end, Flags::STATIC);
                self.code(name + 1..end);
            }
            start = end + 1;
        }
    }

    /// `typedef Name<T> = Type;`, or the older `typedef Result Name(parameters);`.
    fn alias(&mut self, start: usize, first: usize, limit: usize) -> usize {
        let end = self.tokens.find(first..limit, &[Tok::Semicolon]);
        let name = self.name_after_type(first).unwrap_or(first);
        let symbol = self.define(name, Kind::Type, start..end + 1, Flags::empty());
        let rest = self.type_parameters(name + 1);
        self.named_type(first..name, Role::Type);
        let from = if self.tokens.kind(rest) == Tok::Assign { rest + 1 } else { rest };
        self.out.facts[symbol].value = self.named_type(from..end, Role::Type);
        end + 1
    }

    /// A function or a variable, whose modifiers lie between `start` and `rest`.
    fn member(&mut self, start: usize, rest: Range<usize>, mut flags: Flags) -> usize {
        let is_accessor = |at: usize| {
            matches!(self.tokens.text(at), "get" | "set") && self.tokens.kind(at + 1) == Tok::Word
        };
        let typed_name = self.name_after_type(rest.start).filter(|_| !is_accessor(rest.start));
        let type_end = typed_name.unwrap_or(rest.start);
        let mut name = type_end;
        if self.tokens.kind(name) != Tok::Word || name >= rest.end {
            return start;
        }
        if is_accessor(name) {
            flags |= Flags::PROPERTY;
            flags.set(Flags::OVERLOAD, self.tokens.text(name) == "set");
            name += 1;
        } else if self.tokens.kind(name + 1) == Tok::Dot && self.tokens.kind(name + 2) == Tok::Word
        {
            flags |= Flags::STATIC;
            name += 2;
        }
        let open = match self.tokens.text(name) {
            "operator" if self.tokens.kind(name + 1) != Tok::Semicolon => {
                self.tokens.find(name..rest.end.min(name + 5), &[Tok::OpenParen])
            }
            _ => self.type_parameters(name + 1),
        };
        let mut value = self.typed(rest.start..type_end);
        if self.tokens.kind(open) != Tok::OpenParen && !flags.contains(Flags::PROPERTY) {
            return self.variables(start, name..rest.end, typed_name.map(|_| value), flags);
        }
        if let Expr::Symbol(owner) = self.this
            && typed_name.is_none()
            && self.out.facts[self.out.facts[owner].name] == *self.tokens.text(rest.start)
        {
            // A constructor that bears its class's name must not hide it.
            flags.set(Flags::UNSCOPED, name == rest.start);
            value = self.out.instance(self.this);
        }
        let (body, end) = self.body(open..rest.end);
        let kind = if self.this == Expr::Unknown { Kind::Function } else { Kind::Method };
        let symbol = self.define(name, kind, start..end, flags);
        self.out.facts[symbol].value = value;
        self.out.facts[symbol].header_end = self.tokens.span(name..body).end;
        self.out.enter(ScopeKind::Function, Some(symbol));
        let mut after = open;
        if self.tokens.kind(open) == Tok::OpenParen {
            self.parameters(open);
            after = self.tokens.after(open);
        }
        self.code(after..end);
        self.out.leave();
        end
    }

    /// Where a function's header ends, and where all of it does.
    fn body(&self, run: Range<usize>) -> (usize, usize) {
        let tokens = &self.tokens;
        let header_end =
            tokens.find(run.clone(), &[Tok::OpenBrace, Tok::Arrow, Tok::Colon, Tok::Semicolon]);
        // An initialiser may end in a literal with braces.
        let is_block = |at: usize| {
            tokens.kind(at) == Tok::OpenBrace
                && tokens.kind(header_end) != Tok::Arrow
                && (at == header_end
                    || !matches!(
                        tokens.kind(tokens.after(at)),
                        Tok::Comma | Tok::Semicolon | Tok::OpenBrace
                    ))
        };
        let mut rest = tokens.level(header_end..run.end);
        let last = rest.find(|&at| tokens.kind(at) == Tok::Semicolon || is_block(at));
        (header_end, last.map_or(run.end, |last| tokens.after(last)))
    }

    fn variables(
        &mut self,
        start: usize,
        names: Range<usize>,
        written: Option<Expr>,
        flags: Flags,
    ) -> usize {
        let kind = if self.this == Expr::Unknown { Kind::Variable } else { Kind::Field };
        let mut name = names.start;
        loop {
            let end = self.end_of_value(name..names.end).max(name + 1);
            let symbol = self.define(name, kind, start..end, flags | Flags::ANNOTATED);
            let initial = self.code((name + 2).min(end)..end);
            self.out.facts[symbol].value = written.unwrap_or(initial);
            if self.tokens.kind(end) != Tok::Comma || self.tokens.kind(end + 1) != Tok::Word {
                return end + 1;
            }
            name = end + 1;
        }
    }
}
