//! Languages whose names are matched by spelling. Each is a table that says what the nodes of its
//! tree-sitter grammar mean, and one walker reads them all. PHP, Ruby and Swift have folders of
//! their own, whose tables add rules that follow values.

mod bash;
mod definitions;
mod elixir;
mod grammar;
mod imports;
mod lua;
mod rules;
mod salvage;
mod scala;
#[cfg(test)]
mod tests;
mod walker;

use sextant_facts::Dialect;

pub(crate) use self::rules::{Ast, Rule, Syntax, grammar};
pub(crate) use self::walker::Walker;

pub(super) fn syntax_for(dialect: Dialect) -> Option<&'static Syntax> {
    Some(match dialect {
        Dialect::Bash => &bash::SYNTAX,
        Dialect::Elixir => &elixir::SYNTAX,
        Dialect::Lua => &lua::SYNTAX,
        Dialect::Scala => &scala::SYNTAX,
        _ => return None,
    })
}
