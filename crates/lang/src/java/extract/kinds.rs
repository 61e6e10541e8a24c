//! The kinds of node in a Java tree.

pub(super) type Ast<'a> = crate::tree::Ast<'a, Syntax>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub(super) enum Syntax {
    // Declarations.
    File, Package, Import, ModuleImport, Module, Class, Interface, Enum, Record, AnnotationType,
    Constant, Method, Constructor, Initializer, Variables,
    // Their parts. A `Declared` is the name that its parent declares.
    Declared, Modifier, Annotation, Pair, TypeParameters, TypeParameter, Parameters, Parameter,
    Extends, Implements, Types, Body, Declarator, Dimension, Ellipsis, Star,
    // Statements.
    Block, If, While, Do, For, ForEach, Switch, Case, Guard, Try, Resources, Catch, Return, Yield,
    Throw, Jump, Assert, ExpressionStatement,
    /// A statement that only holds others: one with a label, or `synchronized`.
    Wrapper,
    // Expressions.
    Name, This, Super, Number, Char, String, Boolean, Null, Select, Index, Call, Arguments, New,
    NewArray, Elements, ClassLiteral, MethodReference, Lambda, Cast, Not, Sign, Step, Assignment,
    Update, Conditional, And, Or, Comparison, Arithmetic, Shift, InstanceOf, Parenthesized,
    // Patterns.
    TypePattern, RecordPattern,
    // Types.
    Primitive, TypeName, Qualified, Generic, TypeArguments, Array, Wildcard, LowerBound, Annotated,
    /// `A | B` in a `catch`.
    Union,
    /// `A & B` in a cast.
    Intersection,
}
