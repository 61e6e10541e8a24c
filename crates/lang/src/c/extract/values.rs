//! The values of expressions in C++ and Objective-C, as far as they tell the type of a receiver.

use std::ops::Range;

use sextant_facts::{Expr, Node, ReceiverForm, Role};

use super::Reader;
use super::tokens::Tok;
use crate::by_name::at_top_level;
use crate::locals::result_of;

impl Reader<'_> {
    /// Records the names in a run of tokens, and gives its value if it is one chain of them.
    pub(super) fn code(&mut self, run: Range<usize>) -> Expr {
        let sign = Some(self.text(run.start)).filter(|it| matches!(*it, "*" | "&"));
        let (mut at, mut chain, mut is_one_chain) =
            (run.start + usize::from(sign.is_some()), None, true);
        while at < run.end {
            if self.is_in_body
                && chain.is_none()
                && let Some(end) = self.local_declaration(at..run.end)
            {
                (at, is_one_chain) = (end, false);
                continue;
            }
            let is_root = self.kind(at) == Tok::Scope;
            (at, chain) = self.piece(at..run.end, chain);
            is_one_chain &= chain.is_some() || is_root;
        }
        let value = chain.filter(|_| is_one_chain).unwrap_or_default();
        match sign {
            Some("*") => self.pointee(value),
            Some(_) if value != Expr::Unknown => self.pointer_to(value),
            _ => value,
        }
    }

    /// Reads the next piece of a chain, and gives the position after it and the value so far.
    fn piece(&mut self, run: Range<usize>, chain: Option<Expr>) -> (usize, Option<Expr>) {
        let (at, after) = (run.start, self.after(run.start).min(run.end));
        let inside = at + 1..(self.after(at) - 1).clamp(at + 1, run.end);
        let value = match self.kind(at) {
            Tok::Word => return self.name_in_chain(run, chain),
            Tok::Keyword if self.text(at) == "new" => return self.creation(at + 1..run.end),
            Tok::Keyword
                if self.text(at).ends_with("_cast")
                    && let Some(open) = self.after_angles(at + 1) =>
            {
                let of = self.written_type(at + 2..open - 1);
                return self.after_arguments(open..run.end, of);
            }
            Tok::This => {
                let this = self.out.instance(self.this);
                Some(self.pointer_to(this))
            }
            Tok::Dot if self.text(at) == "->" => Some(self.pointee(chain.unwrap_or_default())),
            Tok::Dot | Tok::Scope | Tok::Template => chain,
            Tok::OpenParen => self.parenthesized(at, inside, chain),
            Tok::OpenSquare if let Some(selector) = self.selector_in(at) => {
                Some(self.message(inside, selector))
            }
            Tok::OpenSquare => {
                self.code(inside);
                chain.map(|whole| self.out.derive(whole, Node::Index))
            }
            Tok::At => return (self.objc_keyword(at), None),
            // A block may go on beyond this run.
            Tok::OpenBrace => {
                self.blocks.push(self.locals.checkpoint());
                return (at + 1, None);
            }
            Tok::CloseBrace => {
                self.blocks.pop().inspect(|&outside| self.locals.restore(outside));
                None
            }
            Tok::Branch | Tok::For => {
                self.branch(at);
                None
            }
            _ => None,
        };
        (after, value)
    }

    fn parenthesized(
        &mut self,
        open: usize,
        inside: Range<usize>,
        chain: Option<Expr>,
    ) -> Option<Expr> {
        let before = self.text(open.wrapping_sub(1));
        let declares = chain.is_none() && matches!(before, "]" | "^" | "catch");
        if declares {
            self.parameters(open);
        }
        let value = self.code(inside);
        match chain {
            Some(callee) => Some(result_of(&mut self.out, callee)),
            None if declares || matches!(self.kind_before(open), Tok::Branch | Tok::For) => None,
            None => Some(value),
        }
    }

    fn name_in_chain(&mut self, run: Range<usize>, chain: Option<Expr>) -> (usize, Option<Expr>) {
        let (at, text) = (run.start, self.text(run.start));
        let Some(mut role) = self.role(at) else { return (at + 1, None) };
        let is_marked = self.kind_before(at) == Tok::Template;
        let before = self.kind_before(at - usize::from(is_marked && at > 0));
        let local = self
            .locals
            .get(text)
            .filter(|_| !matches!(before, Tok::Dot | Tok::Scope | Tok::Record));
        let is_template = |&end: &usize| {
            end < run.end && matches!(self.kind(end), Tok::OpenParen | Tok::Scope | Tok::OpenBrace)
        };
        let angles = self.after_angles(at + 1).filter(|_| local.is_none()).filter(is_template);
        match self.kind(angles.unwrap_or(at + 1)) {
            Tok::Scope => role = Role::Qualifier,
            Tok::OpenParen => role = Role::Call,
            Tok::OpenBrace if self.is_in_body => role = Role::Call,
            _ => {}
        }
        let word = local.is_none().then(|| self.word(at));
        let value = match (word, before) {
            (None, _) => local.unwrap_or_default(),
            (Some(word), Tok::Scope)
                if chain.is_none()
                    && !matches!(self.kind_before(at - 1), Tok::Greater | Tok::Declared) =>
            {
                at_top_level(&mut self.out, word, role)
            }
            (Some(word), Tok::Scope) => {
                self.out.member_after(ReceiverForm::Path, chain.unwrap_or_default(), word, role)
            }
            (Some(word), Tok::Dot) => self.out.member(chain.unwrap_or_default(), word, role),
            (Some(word), _) => {
                let named = self.out.bare(word, role);
                self.backed_property(at).unwrap_or(named)
            }
        };
        // A name after a cast does not have its own type.
        let is_cast = chain.is_some() && !matches!(before, Tok::Dot | Tok::Scope);
        let Some(open) = angles else {
            return (at + 1, Some(if is_cast { Expr::Unknown } else { value }));
        };
        if matches!(text, "make_unique" | "make_shared") {
            let made = self.written_type(at + 2..open - 1);
            let made = self.out.constructed(made);
            let pointer = self.out.derive(made, Node::Sequence);
            return self.after_arguments(open..run.end, pointer);
        }
        self.code(at + 2..open - 1);
        (open, Some(value))
    }

    /// Reads what follows `new`.
    fn creation(&mut self, run: Range<usize>) -> (usize, Option<Expr>) {
        let mut end = run.start;
        while end < run.end && matches!(self.kind(end), Tok::Word | Tok::Scope) {
            end = self.after_angles(end + 1).unwrap_or(end + 1).min(run.end);
        }
        let made = self.written_type(run.start..end);
        let made = self.out.constructed(made);
        let pointer = self.out.derive(made, Node::Sequence);
        self.after_arguments(end..run.end, pointer)
    }

    /// Reads the brackets that start a run, if it has some, whose result is of the type `of`.
    fn after_arguments(&mut self, run: Range<usize>, of: Expr) -> (usize, Option<Expr>) {
        let has_brackets =
            matches!(self.kind(run.start), Tok::OpenParen | Tok::OpenSquare | Tok::OpenBrace);
        let end = if has_brackets {
            self.after(run.start).min(run.end).max(run.start)
        } else {
            run.start
        };
        self.code(run.start..end);
        (end, Some(self.out.instance(of)))
    }

    /// Reads the names of `auto& [key, value]`, whose types are not followed.
    fn structured_binding(&mut self, start: usize) -> Option<usize> {
        let is_lead =
            |at| self.text(at) == "auto" || matches!(self.kind(at), Tok::Specifier | Tok::Pointer);
        let open = (start..).find(|&at| !is_lead(at))?;
        if self.kind(open) != Tok::OpenSquare || !(start..open).any(|at| self.text(at) == "auto") {
            return None;
        }
        let end = self.after(open);
        for at in open..end {
            if self.kind(at) == Tok::Word {
                self.declare_local(at, Expr::Unknown);
            }
        }
        Some(end)
    }

    /// Reads the variable that is declared here, if one is, up to where code goes on.
    fn local_declaration(&mut self, run: Range<usize>) -> Option<usize> {
        let start = run.start;
        let header = self.kind_before(start.wrapping_sub(1));
        let is_condition = match self.kind_before(start) {
            Tok::Semicolon | Tok::OpenBrace | Tok::CloseBrace => false,
            Tok::OpenParen if matches!(header, Tok::For | Tok::Branch) => header == Tok::Branch,
            _ => return None,
        };
        if let Some(end) = self.structured_binding(start) {
            return Some(end.min(run.end));
        }
        let name = self.declared_by(start).filter(|&name| name < run.end)?;
        let next = self.kind(name + 1);
        // Qt's `emit changed();` is a call.
        if (is_condition && next != Tok::Assign) || matches!(self.text(start), "emit" | "Q_EMIT") {
            return None;
        }
        let is_inferred = (start..name).any(|at| self.text(at) == "auto");
        let mut value = self.declared_value(start..name);
        if matches!(next, Tok::OpenParen | Tok::OpenBrace | Tok::Semicolon)
            && self.kind_before(name) != Tok::Pointer
            && let Expr::Node(id) = value
            && let Node::Instance(of) = self.out.facts[id]
        {
            self.out.constructed(of);
        }
        self.further_variables(name);
        let mut end = name + 1;
        if is_inferred && matches!(next, Tok::Assign | Tok::Colon) {
            end = self.end_of_value(end, run.end).min(run.end).max(end);
            value = self.code(name + 2..end);
            if next == Tok::Colon {
                value = self.out.derive(value, Node::Element);
            }
        }
        self.declare_local(name, value);
        Some(end)
    }
}
