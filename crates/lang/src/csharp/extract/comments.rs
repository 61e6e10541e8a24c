//! Names in text that is not parsed: a `cref` in documentation, and a branch that was not read.

use sextant_facts::{Expr, MentionKind, Node, Role, Span};

use super::Walker;
use crate::descent::word_length;

impl Walker<'_> {
    /// Reads the documentation before `end`, as if it stood in the current scope.
    pub(super) fn documentation(&mut self, end: u32) {
        while let [comment, later @ ..] = self.comments
            && comment.start < end
        {
            self.comments = later;
            let text = comment.of(self.text);
            if !(text.starts_with("///") || text.starts_with("/**")) {
                continue;
            }
            for equals in memchr::memchr_iter(b'=', text.as_bytes()) {
                let value = &text[equals + 1..];
                if text[..equals].ends_with("cref")
                    && let Some(quoted) = value.strip_prefix(['"', '\''])
                    && let Some(length) = quoted.find(['"', '\''])
                {
                    let start = comment.start as usize + equals + 2;
                    self.cref(start, start + length);
                }
            }
        }
    }

    /// `Shop.Cart{T}.Add(Item, int)`. An ID such as `T:Shop.Cart` is text to the compiler.
    fn cref(&mut self, mut at: usize, end: usize) {
        let (bytes, mut base) = (&self.text.as_bytes()[..end], None);
        if bytes.get(at + 1) == Some(&b':') {
            return;
        }
        while at < end {
            let length = word_length(&bytes[at..], b"");
            if length == 0 {
                base = base.filter(|_| bytes[at] == b'.');
                at += 1;
                continue;
            }
            let word = self.out.word(&self.text[at..at + length], at as u32);
            let mut named = match base {
                Some(base) => self.out.member(base, word, Role::Tentative),
                None => self.out.free(word, Role::Tentative),
            };
            at += length;
            if bytes.get(at) == Some(&b'{') {
                let inside = bytes[at..].split(|it| *it == b'}').next().unwrap_or_default();
                let count = inside.split(|it| *it == b',').count();
                let arguments = self.out.list(&vec![Expr::Unknown; count]);
                named = self.out.node(Node::Apply(named, arguments));
                at += inside.len() + 1;
            }
            base = Some(named);
        }
    }

    /// Any word in it may declare a name, or use one.
    pub(super) fn unread(&mut self, code: Span) {
        let (mut at, bytes) = (code.start as usize, &self.text.as_bytes()[..code.end as usize]);
        while at < bytes.len() {
            let length = word_length(&bytes[at..], b"");
            if length > 0 && !bytes[at].is_ascii_digit() {
                let name = &self.text[at..at + length];
                let word = self.out.word(name, at as u32);
                self.out.member(Expr::Unknown, word, Role::Tentative);
                self.out.mention(MentionKind::Declared, name, at as u32);
            }
            at += length.max(1);
        }
    }
}
