//! Structs, classes and enumerations.

use sextant_facts::{Expr, Flags, Kind, Role, ScopeKind, SymbolId};

use super::tokens::{LOOKAHEAD, Tok};
use super::{Reader, is_macro_like};

/// The positions in `struct name : bases {`.
pub(super) struct Head {
    keyword: usize,
    pub(super) name: Option<usize>,
    colon: Option<usize>,
    pub(super) brace: usize,
}

impl Reader<'_> {
    /// Reads on from `struct` or the like, if what follows defines a type and does not just name it.
    pub(super) fn head(&self, keyword: usize) -> Option<Head> {
        let (mut at, mut name, mut colon) = (keyword + 1, None, None);
        while at < keyword + LOOKAHEAD {
            match (self.kind(at), self.kind(at + 1)) {
                (Tok::OpenBrace, _) => return Some(Head { keyword, name, colon, brace: at }),
                (Tok::Semicolon | Tok::CloseBrace | Tok::Close | Tok::End, _) => return None,
                _ if colon.is_some() => {}
                (Tok::Colon, _) => colon = Some(at),
                (Tok::Attribute, _) => at += 1,
                (Tok::Word, Tok::OpenParen) => {
                    let is_last = self.kind(self.after(at + 1)) == Tok::OpenBrace;
                    if !is_macro_like(self.text(at)) || (is_last && name.is_some()) {
                        return None;
                    }
                    at += 1;
                }
                // `struct a __packed {` and `class API A {`.
                (Tok::Word, _) if name.is_some() && self.text(at).starts_with("__") => {}
                (Tok::Word, _) => name = Some(at),
                (Tok::Less, _) => at = self.after_angles(at)? - 1,
                (Tok::Record | Tok::Scope | Tok::OpenSquare | Tok::Specifier, _) => {}
                _ => return None,
            }
            at = self.after(at);
        }
        None
    }

    /// Defines a type, whose declaration starts at `start`, and its members.
    pub(super) fn record(&mut self, start: usize, head: &Head, is_typedef: bool) {
        let end = self.after(head.brace);
        let kind = match self.text(head.keyword) {
            "enum" => Kind::Enum,
            "class" => Kind::Class,
            _ => Kind::Struct,
        };
        // `typedef struct { ... } name;` has no other name to go by.
        let words = self.level(end).take(4).take_while(|&at| self.kind(at) == Tok::Word);
        let alias = words.min_by_key(|&at| self.text(at).starts_with("__")).filter(|_| is_typedef);
        let name = head.name.or(alias);
        let path = head.name.map_or(0..0, |name| self.path_start(name)..name);
        let bases = head.colon.map(|colon| self.bases(colon, head.brace)).unwrap_or_default();
        self.qualified(path, self.span(start..end), |this| {
            this.named_record(start, head, kind, name, &bases)
        });
    }

    fn named_record(
        &mut self,
        start: usize,
        head: &Head,
        kind: Kind,
        name: Option<usize>,
        bases: &[Expr],
    ) {
        let (end, in_type) = (self.after(head.brace), self.this != Expr::Unknown);
        let symbol = (name.is_some() || (kind != Kind::Enum && !in_type)).then(|| {
            let span = self.span(start..name.map_or(end, |name| end.max(name + 1)));
            let (word, flags) = match name {
                Some(name) if self.is_private && !in_type => (self.declared(name), Flags::empty()),
                Some(name) => (self.declared(name), Flags::EXPORTED),
                None => (self.out.word("", span.start), Flags::IMPLICIT),
            };
            let symbol = self.out.define(word, kind, span, flags);
            self.out.facts[symbol].header_end = self.tokens[head.brace].span.start;
            symbol
        });
        self.uses(head.keyword..head.colon.unwrap_or(head.brace));
        let members = |this: &mut Self| match kind {
            Kind::Enum if symbol.is_some() => this.enumerators(head.brace, Kind::Variant),
            Kind::Enum => this.enumerators(head.brace, Kind::Constant),
            _ => this.declarations(head.brace + 1..end - 1),
        };
        // The members of a nameless union or enumeration belong to what is around it.
        let Some(symbol) = symbol else { return members(self) };
        self.out.facts[symbol].bases = self.out.list(bases);
        self.inside(symbol, members);
    }

    /// Runs `work` among the members of a type.
    pub(super) fn inside<T>(&mut self, owner: SymbolId, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.this, self.floor);
        (self.this, self.floor) = (Expr::Symbol(owner), self.locals.checkpoint());
        self.out.enter(ScopeKind::Block, Some(owner));
        let result = work(self);
        self.out.leave();
        (self.this, self.floor) = outer;
        result
    }

    /// Reads `typedef NS_ENUM(int, Name) { ... }` from the macro on, and gives the position after it.
    pub(super) fn macro_enumeration(&mut self, start: usize, at: usize) -> Option<usize> {
        let is_one = self.kind_before(at) == Tok::Typedef
            && self.kind(at + 1) == Tok::OpenParen
            && (self.text(at).ends_with("_ENUM") || self.text(at).ends_with("_OPTIONS"));
        let brace =
            Some(self.after(at + 1)).filter(|&it| is_one && self.kind(it) == Tok::OpenBrace)?;
        let name = Some(brace - 2).filter(|&it| self.kind(it) == Tok::Word)?;
        self.named_record(
            start,
            &Head { keyword: at, name: Some(name), colon: None, brace },
            Kind::Enum,
            Some(name),
            &[],
        );
        Some(self.after(brace))
    }

    fn bases(&mut self, colon: usize, brace: usize) -> Vec<Expr> {
        let (mut bases, mut start) = (Vec::new(), colon + 1);
        while start < brace {
            let end = self.end_of_value(start, brace).min(brace);
            if (start..end).any(|at| self.kind(at) == Tok::Word) {
                bases.push(self.named_type(start..end, Role::Inherit));
            }
            start = end + 1;
        }
        bases
    }

    fn enumerators(&mut self, brace: usize, kind: Kind) {
        let close = self.after(brace) - 1;
        let mut start = brace + 1;
        while start < close {
            let is_end = |&at: &usize| at >= close || self.kind(at) == Tok::Comma;
            let end = self.level(start).find(is_end).unwrap_or(close);
            if self.kind(start) == Tok::Word && self.kind(start + 1) != Tok::OpenParen {
                let word = self.declared(start);
                self.out.define(word, kind, self.span(start..end), Flags::EXPORTED);
            }
            self.uses(start..end);
            start = end + 1;
        }
    }
}
