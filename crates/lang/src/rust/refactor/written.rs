//! The paths that a file writes, read from its tokens so that those in macros count too.

use ra_ap_parser::Edition;
use ra_ap_parser::SyntaxKind::{self, *};
use sextant_facts::Span;

use crate::rust::extract::parse::{Token, lex};

/// `a::b::c`, or a branch of a `use` tree.
pub(super) struct Written {
    /// Its names, after those of the branches around it.
    pub(super) segments: Vec<Span>,
    /// How many of them are those of the branches around it.
    pub(super) inherited: usize,
    /// In a `use`, where it stands.
    pub(super) branch: Option<Branch>,
}

#[derive(Clone, Copy)]
pub(super) struct Branch {
    /// With its alias or its own branches.
    pub(super) span: Span,
    /// The whole declaration, from its visibility on.
    pub(super) statement: Span,
    /// Where the braces that hold it open.
    pub(super) list: Option<u32>,
    /// It binds its last name.
    pub(super) binds: bool,
}

/// What a move may have to mend in one file.
#[derive(Default)]
pub(super) struct Found {
    pub(super) paths: Vec<Written>,
    /// What stands in the brackets of each `pub(super)` and `pub(in ..)`.
    pub(super) restrictions: Vec<Span>,
    /// The contents of the strings that name a file from this one's folder.
    pub(super) files: Vec<Span>,
}

struct Reader<'t> {
    text: &'t str,
    tokens: &'t [Token],
    found: Found,
}

pub(super) fn read(text: &str) -> Found {
    let tokens = lex(text, Edition::CURRENT).tokens;
    let mut reader = Reader { text, tokens: &tokens, found: Found::default() };
    let mut at = 0;
    while at < tokens.len() {
        at = reader.step(at).max(at + 1);
    }
    reader.found
}

impl Reader<'_> {
    fn kind(&self, at: usize) -> SyntaxKind {
        self.tokens.get(at).map_or(EOF, |it| it.kind)
    }

    fn is_name(&self, at: usize) -> bool {
        matches!(self.kind(at), IDENT | CRATE_KW | SELF_KW | SUPER_KW)
    }

    fn is_separator(&self, at: usize) -> bool {
        self.kind(at) == COLON
            && self.kind(at + 1) == COLON
            && self.tokens[at].span.end == self.tokens[at + 1].span.start
    }

    fn between(&self, first: usize, end: usize) -> Span {
        Span::new(
            self.tokens[first].span.start,
            self.tokens[end.min(self.tokens.len()) - 1].span.end,
        )
    }

    fn next(&self, from: usize, kind: SyntaxKind) -> usize {
        (from..self.tokens.len()).find(|&at| self.kind(at) == kind).unwrap_or(self.tokens.len())
    }

    /// Reads what starts at a token, and gives the token after it.
    fn step(&mut self, at: usize) -> usize {
        let word = self.tokens[at].span.of(self.text);
        let names_file =
            (word.starts_with("include") && self.kind(at + 1) == BANG).then_some(at + 3);
        let names_file = names_file.or((word == "path"
            && self.kind(at + 1) == EQ
            && at > 0
            && self.kind(at - 1) == L_BRACK)
            .then_some(at + 2));
        if let Some(string) =
            names_file.filter(|&it| self.kind(it) == STRING).map(|it| self.tokens[it].span)
        {
            self.found.files.push(Span::new(string.start + 1, string.end - 1));
        }
        match self.kind(at) {
            PUB_KW
                if self.kind(at + 1) == L_PAREN
                    && matches!(self.kind(at + 2), SUPER_KW | IN_KW) =>
            {
                self.found.restrictions.push(self.between(at + 2, self.next(at, R_PAREN)));
                at + 3
            }
            USE_KW if self.kind(at + 1) != L_ANGLE => {
                let is_restricted = at > 0 && self.kind(at - 1) == R_PAREN;
                let visibility = (at.saturating_sub(if is_restricted { 12 } else { 1 })..at)
                    .rfind(|&it| self.kind(it) == PUB_KW);
                let statement =
                    self.between(visibility.unwrap_or(at), self.next(at, SEMICOLON) + 1);
                self.branch(at + 1, &[], statement, None)
            }
            _ if self.is_name(at) && self.is_separator(at + 1) => {
                let (segments, end) = self.segments(at);
                // After `<T>::`, a name is no module's.
                if at < 2 || !self.is_separator(at - 2) || (at > 2 && self.kind(at - 3) != R_ANGLE)
                {
                    self.found.paths.push(Written { segments, inherited: 0, branch: None });
                }
                end
            }
            _ => at,
        }
    }

    fn segments(&self, mut at: usize) -> (Vec<Span>, usize) {
        let mut segments = Vec::new();
        while self.is_name(at) {
            let is_hygienic = at > 0 && self.kind(at - 1) == DOLLAR;
            segments.push(self.between(at - usize::from(is_hygienic), at + 1));
            if !(self.is_separator(at + 1) && self.is_name(at + 3)) {
                return (segments, at + 1);
            }
            at += 3;
        }
        (segments, at)
    }

    fn branch(
        &mut self,
        start: usize,
        outer: &[Span],
        statement: Span,
        list: Option<u32>,
    ) -> usize {
        let first = start
            + if self.is_separator(start) { 2 } else { usize::from(self.kind(start) == DOLLAR) };
        let (own, mut at) = self.segments(first);
        let (segments, position) = ([outer, &own].concat(), self.found.paths.len());
        let binds = !own.is_empty() && matches!(self.kind(at), COMMA | R_CURLY | SEMICOLON);
        at += if self.is_separator(at) { 2 } else { 0 };
        match self.kind(at) {
            AS_KW => at += 2,
            STAR => at += 1,
            L_CURLY => {
                let open = self.tokens[at].span.start;
                while !matches!(self.kind(at + 1), R_CURLY | SEMICOLON | EOF)
                    && matches!(self.kind(at), L_CURLY | COMMA)
                {
                    at = self.branch(at + 1, &segments, statement, Some(open)).max(at + 1);
                }
                at = self.next(at, R_CURLY) + 1;
            }
            _ => {}
        }
        if at > start {
            let branch = Some(Branch { span: self.between(start, at), statement, list, binds });
            self.found.paths.insert(position, Written { segments, inherited: outer.len(), branch });
        }
        at
    }
}
