//! What the nodes of PHP's grammar mean.

mod blade;
mod callables;
mod declarations;
mod docs;
mod expressions;
mod names;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use sextant_facts::{Expr, Kind, Role};

use crate::shallow::extract::Rule::*;
use crate::shallow::extract::{Rule, Syntax, grammar};

pub(super) use self::names::mark_idle_imports;

pub(super) static SYNTAX: Syntax = Syntax {
    grammar: LazyLock::new(|| grammar(tree_sitter_php::LANGUAGE_PHP, RULES, BRANCHES)),
    calls_only_functions: false,
    members_need_receiver: true,
    introducers: &[],
};

const BRANCHES: &str = "if_statement else_if_clause for_statement foreach_statement \
    while_statement do_statement case_statement match_conditional_expression catch_clause \
    conditional_expression";

const RULES: &[(&str, Rule)] = &[
    ("name qualified_name relative_name relative_scope", Custom(names::name)),
    ("namespace_definition", Custom(names::namespace)),
    ("namespace_use_declaration", Custom(names::imports)),
    ("require_expression require_once_expression", Custom(names::include)),
    ("include_expression include_once_expression", Custom(names::include)),
    ("class_declaration anonymous_class", Custom(declarations::class)),
    ("interface_declaration trait_declaration enum_declaration", Custom(declarations::class)),
    ("function_definition method_declaration", Custom(declarations::function)),
    ("anonymous_function arrow_function", Custom(declarations::closure)),
    ("property_declaration", Custom(declarations::properties)),
    ("property_hook", Custom(declarations::closure)),
    ("use_as_clause", Custom(declarations::trait_alias)),
    ("enum_case", Defines(Kind::Variant, "name")),
    ("const_element", Defines(Kind::Constant, "")),
    ("const_declaration", Declaration),
    ("base_clause class_interface_clause use_declaration", All(Role::Inherit)),
    ("use_list", All(Role::Read)),
    ("named_type", All(Role::Type)),
    ("attribute", Custom(declarations::attribute)),
    ("variable_name", Custom(expressions::variable)),
    ("member_access_expression nullsafe_member_access_expression", Custom(expressions::member)),
    ("member_call_expression nullsafe_member_call_expression", Custom(expressions::member)),
    ("scoped_call_expression scoped_property_access_expression", Custom(expressions::member)),
    ("class_constant_access_expression", Custom(expressions::class_constant)),
    ("function_call_expression", Custom(expressions::call)),
    ("object_creation_expression", Custom(expressions::creation)),
    ("assignment_expression reference_assignment_expression", Custom(expressions::assignment)),
    ("augmented_assignment_expression", Custom(expressions::assignment)),
    ("conditional_expression binary_expression", Custom(expressions::operation)),
    ("subscript_expression", Custom(expressions::subscript)),
    ("argument", Custom(expressions::argument)),
    ("expression_statement return_statement", Custom(expressions::statement)),
    ("foreach_statement", Custom(expressions::foreach)),
    ("catch_clause", Custom(expressions::catch)),
    ("global_declaration static_variable_declaration", Custom(expressions::unknown_variables)),
    (
        "compound_statement colon_block if_statement case_statement",
        Custom(|w, node, _| w.branch(node)),
    ),
    ("while_statement for_statement default_statement", Custom(|w, node, _| w.branch(node))),
    ("array_creation_expression", Custom(callables::array)),
    ("string encapsed_string", Custom(callables::string)),
    ("text", Custom(blade::text)),
    ("null", Custom(|_, _, _| Expr::Nothing)),
    ("named_label_statement goto_statement declare_directive", Ignore),
];
