//! `#if` and its kin. A file does not say which symbols its builds define, so the lexer is told
//! which branches to read.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use sextant_facts::Span;

use super::lexer::Lexer;
use super::tokens::Tok;
use crate::descent::word_length;

/// Which branches are read.
#[derive(Clone, Copy)]
pub(super) struct Build<'b> {
    /// The symbols that count as defined.
    pub(super) defined: &'b [&'b str],
    /// The offsets of the `#if`s that go by those, in order, or none for all of them. Of any
    /// other, each branch is read that some build could take.
    pub(super) decides: Option<&'b [u32]>,
}

impl Build<'_> {
    pub(super) const EVERY_BRANCH: Self = Self { defined: &[], decides: Some(&[]) };
}

/// What the directives of a file came to.
#[derive(Default)]
pub(in crate::csharp) struct Branches<'t> {
    /// From each outermost `#if` to its `#endif`.
    pub(in crate::csharp) conditional: Vec<Span>,
    /// Each branch, at any depth.
    pub(in crate::csharp) all: Vec<Span>,
    /// Code that was not read, though some build may compile it.
    pub(in crate::csharp) unread: Vec<Span>,
    /// The symbols that conditions ask about.
    pub(super) symbols: Vec<&'t str>,
    /// The offsets of the `#if`s with a branch that is not a run of whole statements or members.
    pub(super) fragments: Vec<u32>,
    /// What the file itself defines or undefines. None if it does so in some builds only.
    declared: FxHashMap<&'t str, Option<bool>>,
    open: Vec<Group>,
}

/// An `#if` whose `#endif` is yet to come.
struct Group {
    start: u32,
    /// Where its latest branch starts.
    branch: u32,
    depth: i32,
    /// A branch has been met after which no other can be taken.
    is_settled: bool,
    /// That is so in every build.
    is_always_settled: bool,
    is_whole: bool,
}

/// The `if` and the `A` of `#if A`.
fn split(line: &str) -> Option<(&str, &str)> {
    let rest = line.trim_start().strip_prefix('#')?.trim_start();
    Some(rest.split_at(word_length(rest.as_bytes(), b"")))
}

impl<'t> Lexer<'t, '_> {
    pub(super) fn directive(&mut self) {
        let (start, length) = (self.out.at, self.out.line_length());
        let (word, rest) = split(&self.out.text[start..start + length]).unwrap_or_default();
        let argument = rest.split("//").next().unwrap_or_default().trim();
        self.out.at += length;
        match word {
            "if" => {
                let (start, depth) = (start as u32, self.depth);
                let (is_settled, is_always_settled) = (false, false);
                let group = Group {
                    start,
                    branch: start,
                    depth,
                    is_settled,
                    is_always_settled,
                    is_whole: true,
                };
                self.branches.open.push(group);
                self.note_boundary();
                self.branch(argument);
            }
            "elif" | "else" | "endif" if self.branches.open.is_empty() => {
                self.out.error(start, "this directive follows no `#if`");
            }
            "elif" | "else" => {
                self.end_branch();
                self.branch(if word == "elif" { argument } else { "true" });
            }
            "endif" => self.end_group(),
            "define" | "undef" => {
                let is_defined = self.branches.open.is_empty().then_some(word == "define");
                self.branches.declared.insert(argument, is_defined);
            }
            _ => {}
        }
    }

    pub(super) fn end_directives(&mut self) {
        while let Some(group) = self.branches.open.last() {
            self.out.error(group.start as usize, "this `#if` has no `#endif`");
            self.end_group();
        }
    }

    fn end_branch(&mut self) {
        self.note_boundary();
        if let Some(group) = self.branches.open.last_mut() {
            let end = self.out.at as u32;
            self.branches.all.push(Span::new(std::mem::replace(&mut group.branch, end), end));
        }
    }

    fn end_group(&mut self) {
        self.end_branch();
        let Some(group) = self.branches.open.pop() else { return };
        if !group.is_whole {
            self.branches.fragments.push(group.start);
        }
        if self.branches.open.is_empty() {
            self.branches.conditional.push(Span::new(group.start, self.out.at as u32));
        }
    }

    fn note_boundary(&mut self) {
        let ends_item = |last| matches!(last, Tok::Semicolon | Tok::OpenBrace | Tok::CloseBrace);
        if let Some(group) = self.branches.open.last_mut() {
            group.is_whole &= group.depth == self.depth && self.out.last().is_none_or(ends_item);
        }
    }

    /// Goes into a branch, or past it.
    fn branch(&mut self, condition: &'t str) {
        let Branches { declared, symbols, open, .. } = &mut self.branches;
        let Some(group) = open.last_mut() else { return };
        let known = |symbol: &str| declared.get(symbol).copied().flatten();
        let always = evaluate(condition, &mut |symbol| {
            symbols.push(symbol);
            known(symbol)
        });
        let Build { defined, decides } = self.build;
        let here = if decides.is_none_or(|all| all.binary_search(&group.start).is_ok()) {
            evaluate(condition, &mut |symbol| known(symbol).or(Some(defined.contains(&symbol))))
        } else {
            always
        };
        let is_read = !group.is_settled && here != Some(false);
        let is_dead = group.is_always_settled || always == Some(false);
        group.is_settled |= here == Some(true);
        group.is_always_settled |= always == Some(true);
        if !is_read {
            let start = self.out.at;
            self.out.at += branch_length(&self.out.text[start..]);
            if !is_dead {
                self.branches.unread.push((start..self.out.at).into());
            }
        }
    }
}

/// The length of the lines before the directive that ends a branch, less the last line end.
fn branch_length(text: &str) -> usize {
    let (mut length, mut depth) = (0_usize, 0);
    for line in text.split_inclusive('\n') {
        match split(line) {
            Some(("if", _)) => depth += 1,
            Some(("elif" | "else" | "endif", _)) if depth == 0 => return length.saturating_sub(1),
            Some(("endif", _)) => depth -= 1,
            _ => {}
        }
        length += line.len();
    }
    length
}

/// The value of a condition, if the symbols that are known decide it.
fn evaluate<'t>(text: &'t str, value: &mut dyn FnMut(&'t str) -> Option<bool>) -> Option<bool> {
    Condition { rest: text, value }.joined(true)
}

struct Condition<'t, 'v> {
    rest: &'t str,
    value: &'v mut dyn FnMut(&'t str) -> Option<bool>,
}

impl Condition<'_, '_> {
    fn eat(&mut self, sign: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    /// Operands joined by `||`, of which one that is true decides, or else by `&&`.
    fn joined(&mut self, decisive: bool) -> Option<bool> {
        let mut result = Some(!decisive);
        loop {
            let operand = if decisive { self.joined(false) } else { self.compared() };
            if result != Some(decisive) && operand != Some(!decisive) {
                result = operand;
            }
            if !self.eat(if decisive { "||" } else { "&&" }) {
                return result;
            }
        }
    }

    fn compared(&mut self) -> Option<bool> {
        let mut left = self.operand();
        while let Some(sign) = ["==", "!="].into_iter().find(|sign| self.eat(sign)) {
            left = left.zip(self.operand()).map(|(left, right)| (left == right) == (sign == "=="));
        }
        left
    }

    fn operand(&mut self) -> Option<bool> {
        if self.eat("!") {
            return self.operand().map(|it| !it);
        }
        if self.eat("(") {
            let inner = self.joined(true);
            self.eat(")");
            return inner;
        }
        let word;
        (word, self.rest) = self.rest.split_at(word_length(self.rest.as_bytes(), b""));
        word.parse().ok().or_else(|| (self.value)(word))
    }
}

/// Up to this many symbols are tried in every combination.
const MAX_COMBINED: usize = 4;
/// Past this many, nothing can be said of all of a file's builds.
const MAX_SYMBOLS: usize = 16;

/// Sets of symbols that stand for all the builds of a file, if it has few enough.
pub(super) fn builds<'t>(symbols: &[&'t str]) -> Vec<Vec<&'t str>> {
    let all = symbols.iter().copied();
    match symbols.len() {
        ..=MAX_COMBINED => all.powerset().collect(),
        count if count <= MAX_SYMBOLS => {
            all.map(|it| vec![it]).chain([vec![], symbols.to_vec()]).collect()
        }
        _ => vec![],
    }
}
