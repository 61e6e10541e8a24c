//! The written types of C++ and Objective-C. A pointer is taken for a sequence of what it points
//! to, as a smart pointer is, so that `a.get()` and `a->get()` are told apart.

use std::ops::Range;

use sextant_facts::{Expr, Node, ReceiverForm, Role};

use super::Reader;
use super::tokens::Tok;
use crate::by_name::at_top_level;

impl Reader<'_> {
    /// In Objective-C, an object is always behind a pointer, which a dot or a message goes through.
    pub(super) fn pointer_to(&mut self, value: Expr) -> Expr {
        if self.flavour.is_objc { value } else { self.out.sequence_of(value) }
    }

    pub(super) fn pointee(&mut self, pointer: Expr) -> Expr {
        match self.flavour.is_objc {
            true => Expr::Unknown,
            false => self.out.derive(pointer, Node::Index),
        }
    }

    /// A value of the type that is written before the name at the end of this run.
    pub(super) fn declared_value(&mut self, run: Range<usize>) -> Expr {
        if !self.flavour.is_typed() {
            return Expr::Unknown;
        }
        let is_array = self.kind(run.end + 1) == Tok::OpenSquare;
        let of = self.written_type(run);
        let of = if is_array { self.out.derive(of, Node::Sequence) } else { of };
        self.out.instance(of)
    }

    /// Records the names of a type, which are then dealt with, and gives that type.
    pub(super) fn written_type(&mut self, run: Range<usize>) -> Expr {
        self.named_type(run, Role::Type)
    }

    pub(super) fn named_type(&mut self, run: Range<usize>, role: Role) -> Expr {
        let (mut at, mut of) = (run.start, Expr::Unknown);
        while at < run.end {
            let mut next = self.after(at).min(run.end);
            match (self.kind(at), self.text(at)) {
                (Tok::Word, "nullable" | "nonnull" | "IBOutlet") => {
                    self.tokens[at].kind = Tok::Specifier
                }
                (Tok::Word, text)
                    if self.flavour.is_objc
                        && (text.starts_with("__") || text.starts_with("_N")) =>
                {
                    self.tokens[at].kind = Tok::Specifier;
                }
                (Tok::Word, _) => {
                    next = self.after_angles(at + 1).filter(|&end| end <= run.end).unwrap_or(next);
                    of = self.type_name(at..next, of, role);
                }
                (Tok::Template, _) => next = self.after_angles(at + 1).unwrap_or(next),
                (Tok::Pointer, "*") if !self.flavour.is_objc => {
                    of = self.out.derive(of, Node::Sequence)
                }
                (Tok::Pointer | Tok::Scope | Tok::Specifier | Tok::Static, _) => {}
                (Tok::Access | Tok::Semicolon, _) => {}
                (Tok::OpenParen | Tok::OpenSquare, _) => {
                    self.code(at + 1..next);
                    for inside in at..next {
                        self.dismiss(inside);
                    }
                    of = Expr::Unknown;
                }
                _ => of = Expr::Unknown,
            }
            at = next;
        }
        of
    }

    /// Marks a name as dealt with.
    fn dismiss(&mut self, at: usize) {
        if self.kind(at) == Tok::Word {
            self.tokens[at].kind = Tok::Declared;
        }
    }

    /// One name of a type with its template arguments. `before` is the type so far.
    pub(super) fn type_name(&mut self, run: Range<usize>, before: Expr, role: Role) -> Expr {
        let (at, text) = (run.start, self.text(run.start));
        let role = if self.kind(run.end) == Tok::Scope { Role::Qualifier } else { role };
        self.dismiss(at);
        let named = match (self.kind_before(at), text) {
            (Tok::Scope, _) => {
                let word = self.word(at);
                match self.kind_before(at - 1) {
                    Tok::Declared | Tok::Greater | Tok::Close => {
                        self.out.member_after(ReceiverForm::Path, before, word, role)
                    }
                    _ => at_top_level(&mut self.out, word, role),
                }
            }
            (_, "instancetype") if self.flavour.is_objc => self.this,
            (_, "id" | "Class") if self.flavour.is_objc => Expr::Unknown,
            _ if self.locals.get(text).is_some() && self.kind_before(at) != Tok::Record => {
                Expr::Unknown
            }
            _ => {
                let word = self.word(at);
                self.out.bare(word, role)
            }
        };
        let (mut arguments, mut start) = (Vec::new(), at + 2);
        while start < run.end {
            let end = self.end_of_value(start, run.end - 1).min(run.end - 1).max(start);
            arguments.push(self.written_type(start..end));
            start = end + 1;
        }
        match (named, arguments.as_slice()) {
            (_, &[protocol]) if text == "id" => protocol,
            (Expr::Unknown, _) | (_, []) => named,
            _ => {
                let arguments = self.out.list(&arguments);
                self.out.node(Node::Apply(named, arguments))
            }
        }
    }

    /// Takes note of the names in `template <class T, int N>`, whose angle bracket is at `open`.
    pub(super) fn template_parameters(&mut self, open: usize) {
        for at in open + 1..self.after_angles(open).unwrap_or(open) {
            let follows_kind = matches!(
                self.kind_before(at),
                Tok::Record | Tok::Specifier | Tok::Primitive | Tok::Word | Tok::Dot
            );
            let ends = matches!(self.kind(at + 1), Tok::Comma | Tok::Greater | Tok::Assign);
            if self.kind(at) == Tok::Word && follows_kind && ends {
                self.declare_local(at, Expr::Unknown);
            }
        }
    }
}
