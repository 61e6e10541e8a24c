//! Uses of names, and just enough of each expression to tell what it evaluates to.
//!
//! A written type is an expression too: `Cart` evaluates to the class, and
//! [`Node::Instance`] of it to a value of that class.

use bitcode::{Decode, Encode};

use crate::{CallId, ImportId, NameId, NodeId, Primitive, ReferenceId, ScopeId, SymbolId};

/// A handle on an expression.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Encode, Decode)]
pub enum Expr {
    /// Could be anything.
    #[default]
    Unknown,
    /// A literal or primitive type: certainly nothing that the project defines.
    Builtin,
    /// The same, where overloads are told apart by it. It stands for the type, and for a value.
    Primitive(Primitive),
    /// `None`, `null`, `nil`, `undefined`: it adds nothing to a [`Node::Either`].
    Nothing,
    /// One particular string, or the type that has only it: it picks an overload or a union's case.
    Text(NameId),
    /// Whatever a name refers to.
    Reference(ReferenceId),
    /// The result of a call.
    Call(CallId),
    /// A symbol of this file, where no name is written: the class behind `this`, a closure.
    Symbol(SymbolId),
    /// An imported module.
    Module(ImportId),
    /// A compound expression.
    Node(NodeId),
}

/// A run of expressions in [`crate::Facts::items`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub struct List {
    /// The index of the first.
    pub start: u32,
    /// How many there are.
    pub len: u16,
}

/// A compound expression.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub enum Node {
    /// A value of a type: an annotation, a cast, a struct literal. Pointers are not told apart.
    Instance(Expr),
    /// A generic type with its arguments.
    Apply(Expr, List),
    /// The type of a built-in sequence of a type: `T[]`, `[]T`, `[T; N]`, `chan T`.
    Sequence(Expr),
    /// The type of a built-in map, from its key and value types.
    Map(Expr, Expr),
    /// The type of a function, from those of its parameters and its result.
    Signature(List, Expr),
    /// The type of a value: `typeof x`. The literal `[a]` is an instance of a sequence of `a`'s.
    TypeOf(Expr),
    /// What a call's callee declares for the positional argument at this index.
    Expected(CallId, u8),
    /// What a function value is passed at this position.
    Passed(Expr, u8),
    /// A tuple of types, or of values.
    Tuple(List),
    /// One of two: a union of types, or the branches of a conditional.
    Either(Expr, Expr),
    /// One part of a tuple, or of several results.
    Nth(Expr, u8),
    /// What indexing a value gives.
    Index(Expr),
    /// What iterating over a value gives.
    Element(Expr),
    /// What the first variable of Go's `range` gets: a map's key, a channel's element.
    Key(Expr),
    /// The receiver of the member `tag`, less the cases of its union that a comparison rules out.
    Tagged {
        /// The member compared.
        tag: ReferenceId,
        /// The string that it is compared with.
        text: NameId,
        /// The outcome.
        is_equal: bool,
    },
    /// The argument of a call that has returned true, which may be that of a type guard.
    Guarded(CallId),
    /// What calling a function value returns.
    Returned(Expr),
    /// A promise of a value.
    Promised(Expr),
    /// What `await` gives.
    Awaited(Expr),
    /// What is inside an option or a result: `x?`, `Some(x)`, `Ok(x)`.
    Unwrapped(Expr),
    /// The second, seen as the variant or struct that a pattern names first.
    Matched(Expr, Expr),
    /// What Python's `with` binds.
    Entered(Expr),
    /// An instance of a class, seen as its bases.
    Super(SymbolId),
    /// What an element of this component must be given. A class keeps that in the member named.
    Props(Expr, NameId),
    /// As the value of an anonymous type: how it changes the fields of its base, and by which keys.
    Mapped(Mapping, Expr),
    /// The module or type that a string names in full, whatever its file imports.
    Named(NameId),
    /// A type that admits null too: `T?`.
    Nullable(Expr),
    /// A [`Node::Signature`] whose body has an instance of the first as its receiver: `T.() -> R`.
    Receiving(Expr, Expr),
    /// The innermost receiver in a scope, which may be a closure's.
    This(ScopeId),
    /// The result of arithmetic on two values, or of joining them as strings.
    Computed(Expr, Expr),
    /// The object that describes a type: `T.class`, `typeof(T)`.
    ClassOf(Expr),
    /// An argument that is passed by reference: `ref x`, `out x`.
    Borrowed(Expr),
    /// Where a bare name after `case` is found: in the subject's enumeration, or else in the scope.
    Label(Expr, ScopeId),
}

/// How one type is made from the fields of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub enum Mapping {
    /// All become optional.
    Partial,
    /// All become required.
    Required,
    /// Only the keys stay.
    Pick,
    /// The keys go.
    Omit,
}

/// What code does with a value, as far as that tells whether a promise of it would serve.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Encode, Decode)]
pub enum Demand {
    /// Nothing: it is a statement of its own.
    Dropped,
    /// It is returned to a caller that gets it as it is.
    Returned,
    /// It decides a branch.
    Tested,
    /// It is indexed, iterated, unpacked, computed with, or compared with a literal.
    Consumed,
    /// It is awaited. Only variables are recorded.
    Awaited,
}

/// One use of a name.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub struct Reference {
    /// The name used.
    pub name: NameId,
    /// Where it is written.
    pub at: u32,
    /// How it is used.
    pub role: Role,
    /// Where to look for it.
    pub origin: Origin,
    /// How what stands before it is written.
    pub receiver: ReceiverForm,
    /// How many type arguments are written after it.
    pub type_arguments: u8,
}

/// What stands before the name of a [`Reference`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub enum ReceiverForm {
    /// Nothing: a bare name.
    None,
    /// The method's own receiver: `self.name`, `cls.name`, `this.name`, Go's `c.name`.
    Own,
    /// Any other expression and a dot. So too the key of a literal, and a name imported from a module.
    Dot,
    /// A module or type: `Cart::name`.
    Path,
    /// A type that ends in `>`: `Grid::<T>::name`, `<T as Trait>::name`.
    GenericPath,
    /// `new`, so that the name is a type's though it is called.
    New,
    /// Nothing, in a pattern, so that the name is a type's or a constant's: `x is Cart`.
    Pattern,
}

impl ReceiverForm {
    /// Whether the name follows a dot.
    pub fn is_dotted(self) -> bool {
        matches!(self, Self::Own | Self::Dot)
    }
}

/// Where the name of a [`Reference`] is to be found.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub enum Origin {
    /// A bare name that this file binds.
    Bound(SymbolId),
    /// A bare name, used in this scope, that this file does not bind: it is a built-in, comes from
    /// a glob or the rest of the package, or is undefined.
    Free(ScopeId),
    /// A member of a value, type or module: `a.name`, `a::name`, `from a import name`.
    Member(Expr),
}

/// How a name is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Encode, Decode)]
pub enum Role {
    /// As a value.
    Read,
    /// As the target of an assignment, or a field in a struct literal.
    Write,
    /// As a key of an object literal, which means a member only if the type wanted there has it.
    Key,
    /// Called, constructed, or rendered as a JSX element.
    Call,
    /// As a type.
    Type,
    /// As a base class, or an implemented interface or trait.
    Inherit,
    /// As a decorator or attribute.
    Decorator,
    /// As a macro.
    Macro,
    /// To the left of `::`, or of a dot inside a type: a module or a type.
    Qualifier,
    /// In an import or export statement.
    Import,
    /// Where it need not exist, or may be no use at all: `typeof x`, a word among a macro's
    /// tokens, a name in a string. Its absence proves nothing.
    Tentative,
    /// In a string that a framework looks up: `patch("shop.tax.rate")`. Its absence proves nothing.
    Quoted,
    /// As a parameter or a string that a framework fills in by this name: a test's fixture.
    Injected,
}

impl Role {
    /// Whether the name need not exist, and may be any kind of thing.
    pub fn is_tentative(self) -> bool {
        matches!(self, Self::Tentative | Self::Quoted)
    }

    /// The word for it in output.
    pub fn label(self) -> &'static str {
        match self {
            Self::Read | Self::Qualifier | Self::Tentative | Self::Quoted | Self::Injected => {
                "read"
            }
            Self::Write | Self::Key => "write",
            Self::Call | Self::Macro => "call",
            Self::Type => "type",
            Self::Inherit => "inherit",
            Self::Decorator => "decorator",
            Self::Import => "import",
        }
    }
}

/// A call, with the shape of its arguments.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct Call {
    /// What is called.
    pub callee: Expr,
    /// How many arguments are passed by position.
    pub positional: u16,
    /// Their values, then those of the `keywords`. Those at the end may be left off.
    pub arguments: List,
    /// The names of those passed by name. A closure that follows the brackets has the empty name.
    pub keywords: Box<[NameId]>,
    /// Some argument may stand for several: `*args`, `...rest`, a lone call in Go.
    pub has_spread: bool,
}

/// The name of an argument, where it is written.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub struct Keyword {
    /// The call that passes it.
    pub call: CallId,
    /// The name.
    pub name: NameId,
    /// Its offset.
    pub at: u32,
}
