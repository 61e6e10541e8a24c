//! What the nodes of a C# tree are. Words in backticks name the places of children.

pub(super) type Ast<'a> = crate::tree::Ast<'a, Cs>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cs {
    File,
    /// A `target`, with an `alias` or modifiers.
    Using,
    /// A `name`.
    ExternAlias,
    /// A `name` and a `body`.
    Namespace,
    /// A `name` and arguments.
    Attribute,
    Modifier,

    /// Like the other types: a `name`, type parameters, parameters, bases, constraints and a `body`.
    Class,
    Struct,
    Interface,
    Enum,
    /// Each of its types is a `case`.
    Union,
    /// Among the children of a class or struct that is one.
    Record,
    /// Type parameters, one parameter and a `body`.
    Extension,
    /// Like a method.
    Delegate,
    /// The members of a type or namespace.
    Members,
    /// Types, and the arguments of the first one's constructor.
    Bases,
    /// A `name`.
    TypeParameter,
    /// A `name` and its bounds.
    Constraint,
    Parameters,
    /// A `type`, a `name` and a default `value`.
    Parameter,
    /// A `name` and a `value`.
    EnumMember,
    /// A `type` and declarators: fields, events or locals.
    Variables,
    /// A `name` and a `value`.
    Declarator,
    /// A `type`, an `interface`, a `name`, type parameters, parameters, constraints and a `body`.
    Method,
    /// Like a method, with a chained call.
    Constructor,
    /// `base(..)` or `this(..)`.
    ChainedCall,
    Destructor,
    /// Like a method. A conversion's `name` is its `operator`.
    Operator,
    /// A `type`, an `interface`, a `name`, accessors or a `body`, and a `value`. So too an event.
    Property,
    /// Like a property, with parameters.
    Indexer,
    /// A `name` and a `body`.
    Accessor,

    Block,
    /// Any statement whose variables outlive it: an expression, `lock`, a label's.
    Statement,
    /// Any statement whose variables end with it: `using`, `fixed`.
    Scoped,
    /// Its variables outlive it.
    If,
    /// `for`, `while`, `do`.
    Loop,
    /// A `target`, a `value` and a `body`.
    Foreach,
    /// A `value`, and the block of its sections.
    Switch,
    /// Labels and statements.
    Section,
    /// A pattern and a `guard`; in an expression, a `value` too.
    Case,
    /// A `type`, a `name`, a `guard` and a `body`.
    Catch,
    Return,
    Yield,

    Name,
    /// `int`, `string`, `void`.
    Predefined,
    /// What is qualified, then a name.
    Member,
    /// `alias::name`.
    Rooted,
    /// A name or member, then its type arguments.
    Generic,
    /// A type argument that is left out: `List<>`.
    Omitted,
    /// The element, then any sizes.
    ArrayType,
    Nullable,
    Pointer,
    /// Parameters, whose names are optional.
    TupleType,
    FunctionPointer,

    Number,
    Char,
    String,
    Boolean,
    Null,
    Interpolated,
    This,
    Base,
    /// With a type or without.
    Default,
    TypeOf,
    SizeOf,
    /// Has the value of its one child: `(a)`, `a!`, `ref a`, `checked(a)`.
    Parenthesized,
    /// What stands before `?.` or `?[`.
    NonNull,
    /// Around a chain that holds `?.` or `?[`.
    Lifted,
    /// Arguments.
    Tuple,
    /// What is called, then its arguments.
    Call,
    /// What is indexed, then its arguments.
    Index,
    Arguments,
    /// One that has a `name` or a modifier, around its `value`.
    Argument,
    /// A `type`, arguments and an initialiser, each optional.
    New,
    /// An array `type` and an initialiser, each optional.
    NewArray,
    /// An initialiser.
    Anonymous,
    Initializer,
    /// In an initialiser: a name or arguments, then the value.
    Entry,
    /// `[a, ..b]`.
    Collection,
    /// A value and an initialiser.
    With,
    /// A type and a value.
    Cast,
    /// A value and a type.
    As,
    /// A value and a pattern.
    Is,
    Await,
    Throw,
    /// An operator and its operand.
    Unary,
    /// An operand, the operator and the other operand.
    Binary,
    /// Like a binary expression.
    Assignment,
    Sign,
    Range,
    Conditional,
    /// A value, then cases.
    SwitchExpression,
    /// Like a method.
    Lambda,
    /// A `type`, then a name or designations.
    Declaration,
    /// `(a, (b, _))` after `var`.
    Designations,
    /// Clauses.
    Query,
    /// `from` or `join`: a `type`, a `name`, the `value` ranged over, and keys.
    From,
    /// A `name` and a `value`.
    Let,
    /// A `name`, for the result of the clause before.
    Into,
    Select,
    /// A value and a key.
    Group,
    /// `where`, `orderby`.
    Clause,

    /// A `type`, subpatterns and a `name`, each optional. That may be designations.
    Pattern,
    /// A `name`, which may be a path, and a pattern.
    PropertyPattern,
    /// `(a, b)` in a pattern.
    Positions,
    /// `[a, .. b]` in a pattern.
    ListPattern,
    /// Patterns of the same value: `a and b`, `not a`, `.. a`.
    Patterns,
}
