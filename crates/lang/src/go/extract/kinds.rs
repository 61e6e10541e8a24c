//! The kinds of node in a Go tree.

pub(super) type Ast<'a> = crate::tree::Ast<'a, Go>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub(super) enum Go {
    // Declarations.
    Package, Imports, Function, Method, Types, Alias, Constants, Variables, Parameters,
    VariadicParameter, MethodSignature,
    // Statements.
    Block, Assignment, Step, If, For, Range, Switch, TypeSwitch, Case, DefaultCase,
    ExpressionStatement, Return, Jump,
    // Expressions.
    Name, Literal, RawString, Nil, Selector, Index, Slice, Call, Arguments, Spread, Conversion,
    Assertion, Instantiation, Composite, Elements, Keyed, Closure, Unary, Binary, Parenthesized,
    // Types.
    TypeName, Qualified, Generic, WrappedType, Union, Sequence, Map, FunctionType, Struct, Interface,
    // The tokens `:=`, `&&` or `||`, `<-`, and `+=` or its like.
    Declare, Logical, Receive, Update,
    /// A list, a spec, a field or a parameter, which its parent knows by its place.
    Other,
}
