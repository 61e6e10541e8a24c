//! What the nodes of Ruby's grammar mean.

mod declarations;
mod expressions;
mod rails;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use sextant_facts::{Expr, Role, Span};

use crate::shallow::extract::Rule::*;
use crate::shallow::extract::{Ast, Rule, Syntax, Walker, grammar};

pub(super) static SYNTAX: Syntax = Syntax {
    grammar: LazyLock::new(|| grammar(tree_sitter_ruby::LANGUAGE, RULES, BRANCHES)),
    calls_only_functions: false,
    members_need_receiver: false,
    introducers: &[],
};

const BRANCHES: &str = "if unless elsif while until for when in_clause rescue conditional \
    if_modifier unless_modifier while_modifier until_modifier rescue_modifier";

const RULES: &[(&str, Rule)] = &[
    ("constant", Name),
    ("identifier", Custom(expressions::identifier)),
    ("instance_variable", Custom(expressions::instance_variable)),
    ("self", Custom(|walker, _, _| this(walker))),
    ("nil", Custom(|_, _, _| Expr::Nothing)),
    ("scope_resolution", Custom(expressions::constant_path)),
    ("call", Custom(expressions::call)),
    ("pair", Custom(expressions::pair)),
    // `send`, `&:name` and many a library name their methods by symbols.
    (
        "simple_symbol",
        Custom(|w, node, _| {
            w.used(Some(Expr::Unknown), bare(node), Role::Tentative);
            Expr::Unknown
        }),
    ),
    ("assignment operator_assignment", Custom(expressions::assignment)),
    ("conditional", Custom(expressions::conditional)),
    ("rescue", Custom(expressions::rescue)),
    ("then else do when in_clause binary rescue_modifier", Custom(|w, node, _| w.branch(node))),
    ("if_modifier unless_modifier while_modifier until_modifier", Custom(expressions::modified)),
    ("array hash string regex range unary element_reference yield", Custom(expressions::opaque)),
    (
        "splat_argument hash_splat_argument right_assignment_list subshell",
        Custom(expressions::opaque),
    ),
    ("block do_block lambda", Custom(expressions::block)),
    ("for", Custom(declarations::variables)),
    ("array_pattern find_pattern keyword_pattern as_pattern", Custom(declarations::variables)),
    ("method_parameters block_parameters lambda_parameters", Custom(declarations::variables)),
    (
        "destructured_parameter optional_parameter keyword_parameter",
        Custom(declarations::variables),
    ),
    ("splat_parameter hash_splat_parameter block_parameter", Custom(declarations::variables)),
    (
        "left_assignment_list destructured_left_assignment rest_assignment",
        Custom(declarations::variables),
    ),
    ("class module", Custom(declarations::class)),
    ("singleton_class", Custom(declarations::singleton_class)),
    ("method singleton_method", Custom(declarations::method)),
    ("alias", Custom(declarations::alias)),
];

/// Among the locals, the receiver of a bare call. There is none at the top of a file.
const SELF: &str = "self";

fn this(walker: &mut Walker<'_>) -> Expr {
    walker.locals.get(SELF).unwrap_or_default()
}

/// A name without the colon that makes it a symbol.
fn bare(node: Ast<'_>) -> Span {
    Span::new(node.start() + u32::from(node.is("simple_symbol")), node.span().end)
}
