//! Statements, and what `CREATE` and `ALTER` define.

use std::ops::Range;

use sextant_facts::{Expr, Flags, Kind, Role, ScopeKind, SymbolId};

use super::Reader;
use crate::skim::Tok;

/// How many words may stand between `CREATE` and the kind of thing: `OR REPLACE DEFINER = a@b`.
const MAX_MODIFIERS: usize = 16;
const MAX_HEADER_TOKENS: usize = 1000;
const CONDITION: &[&str] = &["concurrently", "if", "not", "exists", "only"];
/// What starts an item of a table that is no column.
const CONSTRAINTS: &[&str] = &[
    "constraint",
    "primary",
    "foreign",
    "unique",
    "check",
    "exclude",
    "like",
    "fulltext",
    "spatial",
];

impl Reader<'_> {
    pub(super) fn statements(&mut self, run: Range<usize>) {
        let mut start = run.start;
        while start < run.end {
            let end = match self.created(start..run.end) {
                Some((kind, name)) => self.creation(start, kind, name..run.end),
                None => self.statement(start..run.end),
            };
            start = end.max(self.tokens.after(start));
        }
    }

    /// Reads a statement that creates nothing, and gives its end.
    fn statement(&mut self, run: Range<usize>) -> usize {
        let (start, end) = (run.start, self.end_of_statement(run, false));
        let table = self.last_name(self.past(start + 2, CONDITION)..end);
        match table.filter(|_| self.is(start, &["alter"]) && self.is(start + 1, &["table"])) {
            Some(table) => self.alteration(start, table..end),
            None => self.query(start..end, Expr::Unknown),
        }
        end
    }

    /// Some databases need no semicolon. In a routine's block, one ends only an inner statement.
    fn end_of_statement(&self, run: Range<usize>, may_have_block: bool) -> usize {
        let mut is_in_block = false;
        for at in self.tokens.level(run.clone()) {
            let (text, starts_line) = (self.tokens.text(at), self.tokens.starts_line(at));
            is_in_block |= may_have_block && self.is(at, &["begin", "declare", "is"]);
            let ends_block = || self.is(at - 1, &["end"]) && self.is_at_margin(at - 1);
            if self.tokens.kind(at) == Tok::Semicolon
                && (!is_in_block || text != ";" || ends_block())
            {
                return at + 1;
            }
            let is_separator =
                (text == "/" || self.is(at, &["go"])) && self.tokens.starts_line(at + 1);
            let starts_another = self.is(at, &["create"])
                || self.alters_routine(at)
                || (self.is(at, &["alter"]) && self.is(at + 1, &["table"]));
            if at > run.start
                && starts_line
                && (is_separator || (starts_another && (!is_in_block || self.is_at_margin(at))))
            {
                return at;
            }
        }
        run.end
    }

    fn alters_routine(&self, at: usize) -> bool {
        self.is(at, &["alter"])
            && self.is(at + 1, &["procedure", "proc", "function", "view", "trigger"])
    }

    fn is_at_margin(&self, at: usize) -> bool {
        let (lines, start) = (&self.out.facts.lines, self.tokens.span_at(at).start);
        lines.span(lines.line_of(start)).is_some_and(|line| line.start == start)
    }

    /// The kind of thing that a statement creates, and the position of its name.
    fn created(&self, run: Range<usize>) -> Option<(Kind, usize)> {
        // SQL Server alters a routine by defining it anew.
        let has_body = || {
            let mut header = self.tokens.level(run.clone()).take(MAX_HEADER_TOKENS);
            let end =
                header.find(|&at| self.is(at, &["as"]) || self.tokens.kind(at) == Tok::Semicolon);
            end.is_some_and(|at| self.tokens.kind(at) == Tok::Word)
        };
        if !(self.is(run.start, &["create"]) || (self.alters_routine(run.start) && has_body())) {
            return None;
        }
        let kind_at = |at: usize| match at {
            _ if self.is(at, &["table", "view"]) => Some(Kind::Table),
            _ if self.is(at, &["function", "procedure", "proc", "aggregate"]) => {
                Some(Kind::Function)
            }
            _ if self.is(at, &["type", "domain"]) => Some(Kind::Type),
            _ if self.is(at, &["index", "trigger", "sequence", "policy", "rule", "package"]) => {
                Some(Kind::Resource)
            }
            _ => None,
        };
        let words = run.clone().take(MAX_MODIFIERS);
        let mut words = words.take_while(|&at| self.tokens.kind(at) != Tok::Semicolon);
        let (kind, keyword) = words.find_map(|at| Some((kind_at(at)?, at)))?;
        let first = self.past(self.past(keyword + 1, &["body"]), CONDITION);
        let name = self.last_name(first..run.end).filter(|&name| !self.is(name, &["on"]))?;
        Some((kind, name))
    }

    /// Reads from the name of what is created to the end of the statement, and gives that.
    fn creation(&mut self, start: usize, kind: Kind, rest: Range<usize>) -> usize {
        let name = rest.start;
        let is_routine =
            kind == Kind::Function || (start..name).any(|at| self.is(at, &["trigger", "package"]));
        let end = self.end_of_statement(rest, is_routine);
        let symbol = self.define(name, kind, start..end);
        let has_columns = kind == Kind::Table && self.tokens.kind(name + 1) == Tok::OpenParen;
        let starts_body =
            |&at: &usize| has_columns && at == name + 1 || self.is(at, &["as", "begin", "is"]);
        if let Some(body) = self.tokens.level(name + 1..end).find(starts_body) {
            self.out.facts[symbol].header_end = self.tokens.span(name..body).end;
        }
        let mut rest = name + 1..end;
        if has_columns {
            self.out.enter(ScopeKind::Block, Some(symbol));
            for item in self.tokens.parts(self.tokens.inside(rest.start)) {
                self.table_item(item, Expr::Symbol(symbol));
            }
            self.out.leave();
            rest.start = self.tokens.after(rest.start);
        }
        if kind == Kind::Resource {
            // An index or a trigger is on a table, whose columns the rest may name.
            let on = self.tokens.level(rest.clone()).find(|&at| self.is(at, &["on"]));
            if let Some(table) = on.and_then(|on| self.last_name(self.past(on + 1, CONDITION)..end))
            {
                let word = self.word(table);
                let value = self.out.bare(word, Role::Read);
                self.query(table + 1..end, value);
                return end;
            }
        }
        self.query(rest, Expr::Unknown);
        end
    }

    fn define(&mut self, name: usize, kind: Kind, run: Range<usize>) -> SymbolId {
        let (word, span) = (self.word(name), self.tokens.span(run));
        self.out.define(word, kind, span, Flags::EXPORTED | Flags::ANNOTATED)
    }

    /// A column or a constraint.
    fn table_item(&mut self, mut item: Range<usize>, table: Expr) {
        // MySQL's `KEY name (columns)`, where a column that is called `key` has a type.
        let is_key = self.is(item.start, &["key", "index"]) && {
            let open = self.tokens.find(item.clone(), &[Tok::OpenParen]);
            open <= item.start + 2 && self.is_word(open + 1) && !self.is(open + 1, &["max"])
        };
        if !item.is_empty()
            && self.is_word(item.start)
            && !self.is(item.start, CONSTRAINTS)
            && !is_key
        {
            self.define(item.start, Kind::Field, item.clone());
            item.start += 1;
            if let Some(name) = self.last_name(item.clone()).filter(|&name| self.is_name(name)) {
                let word = self.word(name);
                self.out.bare(word, Role::Type);
                item.start = name + 1;
            }
        }
        self.query(item, table);
    }

    /// `rest` starts at the table's name.
    fn alteration(&mut self, start: usize, rest: Range<usize>) {
        let (word, span) = (self.word(rest.start), self.tokens.span(start..rest.end));
        let table = self.out.bare(word, Role::Write);
        for action in self.tokens.parts(rest.start + 1..rest.end) {
            let verb = action.start;
            if self.is(verb, &["rename"]) && self.is(verb + 1, &["to", "as"]) {
                if let Some(name) = self.last_name(verb + 2..action.end) {
                    self.define(name, Kind::Table, start..rest.end);
                }
                continue;
            }
            let column = self.past(self.past(verb + 1, &["column"]), CONDITION);
            let added = match verb {
                _ if self.is(verb, &["add"]) => column,
                _ if self.is(verb, &["rename"]) && self.is(column + 1, &["to"]) => column + 2,
                _ if self.is(verb, &["change"]) => column + 1,
                _ => action.end,
            };
            self.query(verb + 1..added.min(action.end), table);
            if added < action.end {
                let block = self.out.define(word, Kind::Impl, span, Flags::IMPLICIT);
                self.out.facts[block].value = table;
                self.out.enter(ScopeKind::Block, Some(block));
                self.table_item(added..action.end, table);
                self.out.leave();
            }
        }
    }
}
