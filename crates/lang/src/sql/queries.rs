//! The tables, columns and functions that a statement uses.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use sextant_facts::{Expr, Role};
use sextant_resolve::language::Words;

use super::Reader;
use crate::locals::one_of;
use crate::skim::Tok;

/// The words that are seldom a name. One that is not listed is only a use of nothing.
static KEYWORDS: Words = Words::new(
    "add after all alter and any as asc auto_increment autoincrement before begin between bigint \
    bigserial blob bool boolean by bytea cascade case cast char character check coalesce collate \
    column commit conflict constraint create cross current_date current_timestamp datetime decimal \
    declare default deferrable delete desc distinct do double drop each else elsif end except exec \
    execute exists false fetch float for foreign from full function go grant group having if ilike \
    in inner insert int integer intersect into is join json jsonb lateral left like limit loop natural \
    not nothing null nulls numeric nvarchar offset on only or order outer over partition precision \
    primary procedure real recursive references rename replace restrict return returning returns \
    right rollback row select serial set smallint table then timestamp timestamptz tinyint to \
    transaction trigger true truncate union unique unsigned update using values varchar varying view \
    when where while with without zone",
);
/// The length of the longest keyword.
const MAX_KEYWORD_BYTES: usize = "current_timestamp".len();

/// The tables of a statement.
#[derive(Default)]
struct Tables<'t> {
    /// By their names and aliases.
    named: FxHashMap<&'t str, Expr>,
    /// Any one of them.
    any: Option<Expr>,
    /// The positions of those names and aliases.
    places: FxHashSet<usize>,
    /// The brackets after a table's name that list its own columns.
    lists: FxHashMap<usize, Expr>,
}

impl<'t> Reader<'t> {
    pub(super) fn is_name(&self, at: usize) -> bool {
        let (text, mut lower) = (self.tokens.text(at), [0; MAX_KEYWORD_BYTES]);
        match (self.tokens.kind(at), lower.get_mut(..text.len())) {
            (Tok::Word, Some(lower)) => {
                lower.copy_from_slice(text.as_bytes());
                lower.make_ascii_lowercase();
                !str::from_utf8(lower).is_ok_and(|it| KEYWORDS.contains(it))
            }
            _ => self.is_word(at),
        }
    }

    /// Reads statements that define nothing. A bare name may be a column of `around` too.
    pub(super) fn query(&mut self, run: Range<usize>, around: Expr) {
        let mut start = run.start;
        for end in run.clone().chain([run.end]) {
            if end == run.end || self.tokens.kind(end) == Tok::Semicolon {
                let tables = self.tables(start..end, around);
                self.names(start..end, &tables);
                start = end + 1;
            }
        }
    }

    fn tables(&mut self, run: Range<usize>, around: Expr) -> Tables<'t> {
        let mut tables =
            Tables { any: Some(around).filter(|&it| it != Expr::Unknown), ..Tables::default() };
        for at in run.clone() {
            if self.is_word(at)
                && self.is(at + 1, &["as"])
                && self.tokens.kind(at + 2) == Tok::OpenParen
            {
                // `WITH recent AS (...)`
                tables.named.insert(self.tokens.name(at), Expr::Unknown);
                tables.places.insert(at);
            } else if self.is(at, &["from"]) && self.is(at.wrapping_sub(1), &["delete"])
                || self.is(at, &["into", "update", "table", "truncate", "copy"])
            {
                self.table_list(at, run.end, Role::Write, &mut tables);
            } else if self.is(at, &["from", "join", "references", "using", "view"]) {
                self.table_list(at, run.end, Role::Read, &mut tables);
            }
        }
        tables
    }

    /// Reads `a, schema.b AS c` after a keyword.
    fn table_list(&mut self, keyword: usize, limit: usize, role: Role, tables: &mut Tables<'t>) {
        // `ON UPDATE CASCADE`, `ON DUPLICATE KEY UPDATE column = 1`, `IS DISTINCT FROM value`
        if self.is(keyword.wrapping_sub(1), &["on", "key", "distinct"]) {
            return;
        }
        let mut first = self.past(keyword + 1, &["if", "exists", "only"]);
        while let Some(name) =
            self.last_name(first..limit).filter(|&it| it > first || self.is_name(it))
        {
            let is_function = self.tokens.kind(name + 1) == Tok::OpenParen
                && self.is(keyword, &["from", "join", "using"]);
            let text = self.tokens.name(name);
            let value = match tables.named.get(text) {
                Some(Expr::Unknown) => Expr::Unknown,
                _ => {
                    let word = self.word(name);
                    let value = self.out.bare(word, if is_function { Role::Call } else { role });
                    if is_function { Expr::Unknown } else { value }
                }
            };
            tables.places.extend(first..=name);
            tables.named.insert(text, value);
            if self.tokens.kind(name + 1) == Tok::OpenParen && !is_function {
                tables.lists.insert(name + 1, value);
            }
            if !self.is(keyword, &["references"]) && value != Expr::Unknown {
                tables.any =
                    Some(tables.any.map_or(value, |any| one_of(&mut self.out, any, value)));
            }
            let mut next = self.past(name + 1, &["as"]);
            if next < limit && self.is_name(next) {
                tables.named.insert(self.tokens.name(next), value);
                tables.places.insert(next);
                next += 1;
            }
            if self.tokens.kind(next) != Tok::Comma {
                return;
            }
            first = next + 1;
        }
    }

    fn names(&mut self, run: Range<usize>, tables: &Tables<'t>) {
        let mut list = (0, Expr::Unknown);
        for at in run {
            if self.tokens.kind(at) == Tok::OpenParen
                && let Some(&table) = tables.lists.get(&at)
            {
                list = (self.tokens.after(at), table);
            }
            // `users.id` names its table too, where `u.id` names only an alias.
            if self.tokens.kind(at + 1) == Tok::Dot
                && !tables.places.contains(&at)
                && let Some(&Expr::Reference(table)) = tables.named.get(self.tokens.name(at))
                && self.out.facts[self.out.facts[table].name] == *self.tokens.name(at)
            {
                let word = self.word(at);
                self.out.bare(word, Role::Read);
            }
            let is_qualified = self.tokens.kind_before(at) == Tok::Dot;
            if !self.is_word(at)
                || !(is_qualified || self.is_name(at))
                || self.tokens.kind(at + 1) == Tok::Dot
                || tables.places.contains(&at)
                || self.is(at.wrapping_sub(1), &["as", "constraint"])
            {
                continue;
            }
            let (word, before) = (self.word(at), at.wrapping_sub(1));
            let table = match is_qualified {
                true => Some(
                    tables
                        .named
                        .get(self.tokens.name(before.wrapping_sub(1)))
                        .copied()
                        .unwrap_or_default(),
                ),
                false => Some(list.1).filter(|_| at < list.0).or(tables.any),
            };
            match table {
                _ if self.tokens.kind(at + 1) == Tok::OpenParen => self.out.bare(word, Role::Call),
                _ if self.is(before, &["exec", "execute"]) => self.out.bare(word, Role::Call),
                _ if self.tokens.text(before) == "::" => self.out.bare(word, Role::Type),
                Some(table) => self.out.member(table, word, Role::Read),
                None => self.out.bare(word, Role::Read),
            };
        }
    }
}
