//! The kinds of node that tree-sitter-go makes, as far as we tell them apart.

use std::sync::LazyLock;

use crate::languages::grammar::Grammar;

pub(super) type Ast<'a> = crate::languages::tree::Ast<'a, Go>;

pub(super) static GRAMMAR: LazyLock<Grammar<Go>> =
    LazyLock::new(|| Grammar::new(tree_sitter_go::LANGUAGE, Go::of));

macro_rules! kinds {
    ($($kind:ident = $name:pat,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Go { $($kind,)* Declare, Logical, Receive, Other }

        impl Go {
            fn of(name: &str, is_named: bool) -> Option<Self> {
                match name {
                    ":=" => Some(Self::Declare),
                    "&&" | "||" => Some(Self::Logical),
                    "<-" => Some(Self::Receive),
                    _ if !is_named => None,
                    // Mere wrappers: their children say it all.
                    "import_spec_list" | "var_spec_list" | "statement_list" | "escape_sequence"
                    | "interpreted_string_literal_content" | "raw_string_literal_content"
                    | "literal_element" | "label_name" => None,
                    $($name => Some(Self::$kind),)*
                    _ => Some(Self::Other),
                }
            }
        }
    };
}

kinds! {
    Package = "package_clause",
    Imports = "import_declaration",
    Function = "function_declaration",
    Method = "method_declaration",
    Types = "type_declaration",
    Alias = "type_alias",
    Constants = "const_declaration",
    Variables = "var_declaration",
    Parameters = "parameter_list",
    VariadicParameter = "variadic_parameter_declaration",
    MethodSignature = "method_elem",

    Block = "block",
    Assignment = "assignment_statement" | "short_var_declaration" | "receive_statement",
    Step = "inc_statement" | "dec_statement",
    If = "if_statement",
    For = "for_statement",
    Range = "range_clause",
    Switch = "expression_switch_statement" | "select_statement",
    TypeSwitch = "type_switch_statement",
    Case = "expression_case" | "communication_case" | "type_case",
    DefaultCase = "default_case",
    ExpressionStatement = "expression_statement",

    Name = "identifier" | "field_identifier" | "package_identifier" | "blank_identifier",
    Literal = "int_literal" | "float_literal" | "imaginary_literal" | "rune_literal" | "true"
        | "false" | "iota" | "interpreted_string_literal",
    RawString = "raw_string_literal",
    Nil = "nil",
    Selector = "selector_expression",
    Index = "index_expression",
    Slice = "slice_expression",
    Call = "call_expression",
    Arguments = "argument_list",
    Spread = "variadic_argument",
    Conversion = "type_conversion_expression",
    Assertion = "type_assertion_expression",
    Instantiation = "type_instantiation_expression",
    Composite = "composite_literal",
    Elements = "literal_value",
    Keyed = "keyed_element",
    Closure = "func_literal",
    Unary = "unary_expression",
    Binary = "binary_expression",
    Parenthesized = "parenthesized_expression",

    TypeName = "type_identifier",
    Qualified = "qualified_type",
    Generic = "generic_type",
    WrappedType = "pointer_type" | "parenthesized_type" | "negated_type",
    Union = "type_elem" | "type_constraint",
    Sequence = "array_type" | "implicit_length_array_type" | "slice_type" | "channel_type",
    Map = "map_type",
    FunctionType = "function_type",
    Struct = "struct_type",
    Interface = "interface_type",
}
