//! Query expressions: `from a in b select c`.

use super::types::Place;
use super::{Cs, Parser, Tok};

pub(super) const KEYWORDS: &[&str] = &[
    "from",
    "let",
    "where",
    "join",
    "on",
    "equals",
    "into",
    "orderby",
    "ascending",
    "descending",
    "select",
    "group",
    "by",
];

impl Parser<'_> {
    pub(super) fn is_query(&mut self, at: usize) -> bool {
        if self.text_at(at) != "from" {
            return false;
        }
        let name = self.scan_typed_name(at + 1, Place::Declared).unwrap_or(at + 1);
        self.kind_at(name) == Tok::Name && self.kind_at(name + 1) == Tok::In
    }

    pub(super) fn query(&mut self) {
        let outer = std::mem::replace(&mut self.state.is_in_query, true);
        self.node(Cs::Query, |p| while p.clause() {});
        self.state.is_in_query = outer;
    }

    /// Reads one, and says whether more must follow.
    fn clause(&mut self) -> bool {
        let (start, word) = (self.start(), self.text_at(self.at));
        let kind = match word {
            "from" | "join" => Cs::From,
            "let" => Cs::Let,
            "into" => Cs::Into,
            "where" | "orderby" => Cs::Clause,
            "select" => Cs::Select,
            "group" => Cs::Group,
            _ => {
                self.expected("`select` or `group`");
                return false;
            }
        };
        self.bump();
        match kind {
            Cs::From => {
                if self.nth(1) != Tok::In {
                    self.typed();
                }
                self.named();
                self.expect(Tok::In, "`in`");
                self.field("value", Self::expression);
                if word == "join" {
                    self.after_word("on");
                    self.after_word("equals");
                }
            }
            Cs::Let => {
                self.named();
                self.expect(Tok::Assign, "`=`");
                self.field("value", Self::expression);
            }
            Cs::Into => self.named(),
            _ if word == "orderby" => self.commas(|p| {
                p.expression();
                _ = p.eat_word("ascending") || p.eat_word("descending");
            }),
            _ => self.expression(),
        }
        if kind == Cs::Group {
            self.after_word("by");
        }
        self.finish(start, kind);
        !matches!(kind, Cs::Select | Cs::Group) || self.is_word("into")
    }

    fn after_word(&mut self, word: &str) {
        if self.eat_word(word) { self.expression() } else { self.expected(&format!("`{word}`")) }
    }
}
