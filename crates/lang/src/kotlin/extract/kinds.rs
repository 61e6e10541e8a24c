//! The kinds of node in a Kotlin tree.

pub(super) type Ast<'a> = crate::tree::Ast<'a, Kt>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub(super) enum Kt {
    // Declarations.
    Package, Import, Class, Interface, Object, Entry, Supertype, Body, Function, Constructor,
    Initializer, Property, Getter, Setter, BackingField, Alias, Destructuring,
    // Their parts. `val` and `var` on a parameter count as modifiers.
    Modifier, Annotation, Context, Parameters, Parameter, TypeParameter, Constraint,
    // Control.
    Block, If, When, Branch, Try, Catch, For, While, DoWhile, Return, Jump, Assignment, Update,
    // Expressions.
    Name, Label, Literal, Null, Text, This, Super, Member, Callable, ClassLiteral, Call, Arguments,
    Named, Spread, Generic, Index, Lambda, Parenthesized, Annotated, Labelled, Not, Sign, Step,
    NotNull, Cast, SafeCast, Is, IsNot, And, Or, Elvis, Test, Arithmetic, Range, Infix,
    // Types.
    Type, Nullable, TypeArguments, FunctionType, Star,
    /// Something that only holds other nodes.
    Other,
}
