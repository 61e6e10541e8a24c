//! What the nodes of Swift's grammar mean.

mod declarations;
mod expressions;
mod patterns;
#[cfg(test)]
mod tests;
mod types;

use std::sync::LazyLock;

use sextant_facts::{Expr, Kind, Node, Role};

use crate::shallow::extract::Rule::*;
use crate::shallow::extract::{Rule, Syntax, grammar};

pub(super) static SYNTAX: Syntax = Syntax {
    grammar: LazyLock::new(|| grammar(tree_sitter_swift::LANGUAGE, RULES, BRANCHES)),
    calls_only_functions: false,
    members_need_receiver: false,
    introducers: &[("func", Kind::Function), ("struct", Kind::Struct)],
};

const BRANCHES: &str = "if_statement guard_statement for_statement while_statement \
    repeat_while_statement switch_entry catch_block ternary_expression";

const RULES: &[(&str, Rule)] = &[
    (
        "value_argument_label try_operator as_operator bang directive 'init 'deinit 'subscript",
        Ignore,
    ),
    ("import_declaration", Custom(declarations::import)),
    ("class_declaration protocol_declaration", Custom(declarations::type_declaration)),
    ("'struct", Says(Kind::Struct)),
    ("'enum", Says(Kind::Enum)),
    ("'extension", Says(Kind::Impl)),
    ("typealias_declaration associatedtype_declaration", Custom(declarations::alias)),
    ("function_declaration protocol_function_declaration", Custom(declarations::function)),
    ("init_declaration deinit_declaration subscript_declaration", Custom(declarations::function)),
    ("macro_declaration", Defines(Kind::Macro, "simple_identifier")),
    ("type_parameter", Custom(declarations::type_parameter)),
    ("parameter lambda_parameter", Custom(declarations::parameter)),
    ("enum_entry", Custom(declarations::cases)),
    ("property_declaration protocol_property_declaration", Custom(declarations::properties)),
    ("computed_setter didset_clause willset_clause", Custom(declarations::accessor)),
    ("attribute", Custom(declarations::attribute)),
    ("user_type type_identifier", Custom(types::named)),
    ("array_type dictionary_type", Custom(types::collection)),
    ("function_type tuple_type metatype protocol_composition_type", Custom(types::other)),
    ("inheritance_specifier", All(Role::Inherit)),
    ("simple_identifier", Custom(expressions::identifier)),
    ("self_expression", This),
    (
        "super_expression",
        Custom(|walker, _, _| match walker.this {
            Expr::Symbol(class) => walker.out.node(Node::Super(class)),
            _ => Expr::Unknown,
        }),
    ),
    ("navigation_expression", Custom(expressions::member)),
    ("prefix_expression", Custom(expressions::prefixed)),
    ("call_expression constructor_expression", Custom(expressions::call)),
    ("try_expression await_expression postfix_expression", Custom(expressions::operand)),
    ("as_expression", Custom(expressions::cast)),
    (
        "additive_expression multiplicative_expression comparison_expression",
        Custom(expressions::operation),
    ),
    (
        "equality_expression conjunction_expression disjunction_expression",
        Custom(expressions::operation),
    ),
    (
        "nil_coalescing_expression ternary_expression infix_expression",
        Custom(expressions::operation),
    ),
    ("range_expression bitwise_operation", Custom(expressions::operation)),
    (
        "array_literal dictionary_literal tuple_expression check_expression",
        Custom(expressions::opaque),
    ),
    (
        "line_string_literal multi_line_string_literal raw_string_literal",
        Custom(expressions::opaque),
    ),
    ("open_start_range_expression open_end_range_expression", Custom(expressions::opaque)),
    ("key_path_expression selector_expression macro_invocation", Custom(expressions::opaque)),
    ("assignment", Gives("target", Role::Write)),
    ("statements lambda_literal switch_entry catch_block", Custom(expressions::block)),
    ("capture_list_item", Custom(patterns::capture)),
    ("if_statement guard_statement while_statement", Custom(patterns::conditions)),
    ("for_statement", Custom(patterns::for_loop)),
    ("pattern", Custom(patterns::pattern)),
];
