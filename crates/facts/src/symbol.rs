//! Definitions and bindings.

use bitcode::{Decode, Encode};

use crate::{Expr, List, NameId, ScopeId, Span, SymbolId};

/// One binding of a name. A name bound twice in a scope is two symbols, chained by `previous`.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub struct Symbol {
    /// The name bound. Empty for a closure or an anonymous type.
    pub name: NameId,
    /// What it is.
    pub kind: Kind,
    /// What else is true of it.
    pub flags: Flags,
    /// Where the name is written.
    pub at: u32,
    /// The whole declaration, with its modifiers, decorators and body, but not its doc comment.
    pub span: Span,
    /// Where the signature ends and the body starts; `span.end` if there is no body.
    pub header_end: u32,
    /// The scope that the name is bound in.
    pub scope: ScopeId,
    /// The function, type, module or [`Kind::Impl`] that it belongs to.
    pub parent: Option<SymbolId>,
    /// The binding of the same name in the same scope before this one.
    pub previous: Option<SymbolId>,
    /// The symbols inside this one all lie between it and this index.
    pub descendants_end: u32,
    /// A variable's value, what a function returns, what an import or alias stands for, or the
    /// type that an `Impl` extends.
    pub value: Expr,
    /// The types it inherits from, embeds or implements, a type parameter's bounds, or the type that
    /// is written for a function as a whole.
    pub bases: List,
}

impl Symbol {
    /// Whether a person would call this a definition: not an import, parameter or local variable.
    #[inline]
    pub fn is_definition(&self) -> bool {
        match self.kind {
            Kind::Import | Kind::Parameter | Kind::TypeParameter | Kind::Impl => false,
            Kind::Variable | Kind::Constant if self.flags.contains(Flags::LOCAL) => false,
            _ => !self.flags.contains(Flags::IMPLICIT),
        }
    }
}

/// What a [`Symbol`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Encode, Decode)]
pub enum Kind {
    /// A free function, or a variable initialised with a function.
    Function,
    /// A function that belongs to a type.
    Method,
    /// A class.
    Class,
    /// A struct, union or record.
    Struct,
    /// An interface or protocol.
    Interface,
    /// A trait.
    Trait,
    /// An enumeration.
    Enum,
    /// One case of an enumeration.
    Variant,
    /// A name for a type: an alias, an associated type, or a Go type defined from another.
    Type,
    /// A table or view of a database.
    Table,
    /// Something that a configuration or a schema sets up: a bucket, an index, a trigger.
    Resource,
    /// What a file of markup exports. It is bound as `default`, and known by its file's name.
    Component,
    /// A module or namespace.
    Module,
    /// A macro.
    Macro,
    /// A constant.
    Constant,
    /// A variable.
    Variable,
    /// A data member of a type.
    Field,
    /// A function's parameter.
    Parameter,
    /// A generic parameter.
    TypeParameter,
    /// A name brought in from, or passed on to, another module.
    Import,
    /// Members added to a type from outside its declaration: Rust's `impl`, a Go method's
    /// receiver. It bears that type's name.
    Impl,
}

impl Kind {
    /// The word for it in output.
    pub fn label(self) -> &'static str {
        match self {
            Self::Function => "function",
            Self::Method => "method",
            Self::Class => "class",
            Self::Struct => "struct",
            Self::Interface => "interface",
            Self::Trait => "trait",
            Self::Enum => "enum",
            Self::Variant => "variant",
            Self::Type => "type",
            Self::Table => "table",
            Self::Resource => "resource",
            Self::Component => "component",
            Self::Module => "module",
            Self::Macro => "macro",
            Self::Constant => "constant",
            Self::Variable => "variable",
            Self::Field => "field",
            Self::Parameter => "parameter",
            Self::TypeParameter => "type parameter",
            Self::Import => "import",
            Self::Impl => "impl",
        }
    }

    /// A function or method.
    #[inline]
    pub fn is_callable(self) -> bool {
        matches!(self, Self::Function | Self::Method)
    }

    /// A declared type.
    #[inline]
    pub fn is_type(self) -> bool {
        matches!(
            self,
            Self::Class
                | Self::Struct
                | Self::Interface
                | Self::Trait
                | Self::Enum
                | Self::Type
                | Self::Component
        )
    }

    /// Whether its children are reached as `Owner.name`.
    #[inline]
    pub fn has_members(self) -> bool {
        self.is_type() || matches!(self, Self::Impl | Self::Module | Self::Table)
    }
}

/// Properties of a [`Symbol`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub struct Flags(u64);

bitflags::bitflags! {
    impl Flags: u64 {
        /// Declared inside a function.
        const LOCAL = 1;
        /// Other modules may import it.
        const EXPORTED = 1 << 1;
        /// Not visible as a bare name: a member outside Python, or the `b` of `export { a as b }`.
        const UNSCOPED = 1 << 2;
        /// Visible only after its declaration, and a new variable each time: `let`, `:=`.
        const SEQUENTIAL = 1 << 3;
        /// Not declared under a name of its own: a closure, an anonymous type, a receiver's `Impl`.
        const IMPLICIT = 1 << 4;
        /// A field known from an assignment in a method, as `self.x = 1`.
        const ASSIGNED_MEMBER = 1 << 5;
        /// Its `value` comes from a written type, not from an initialiser.
        const ANNOTATED = 1 << 6;
        /// Bound only on some paths or in some builds: under `if`, `try`, `cfg` or a build tag.
        const CONDITIONAL = 1 << 7;
        /// One of several signatures of a function, a property's setter, or a bare declaration.
        const OVERLOAD = 1 << 8;
        /// Has a decorator or attribute macro that may change its signature or members.
        const DECORATED = 1 << 9;
        /// A method that takes no instance.
        const STATIC = 1 << 10;
        /// A method that is read like a field.
        const PROPERTY = 1 << 11;
        /// An asynchronous function.
        const ASYNC = 1 << 12;
        /// A test, or a module of tests.
        const TEST = 1 << 13;
        /// A parameter or member that may be left out; or an alias of a type that lets it be, as
        /// `void` does.
        const OPTIONAL = 1 << 14;
        /// A parameter that takes all remaining arguments; with `KEYWORD_ONLY`, the named ones.
        const VARIADIC = 1 << 15;
        /// A parameter that can be passed only by name.
        const KEYWORD_ONLY = 1 << 16;
        /// A parameter that cannot be passed by name.
        const POSITIONAL_ONLY = 1 << 17;
        /// The parameter that holds the instance or class: `self`, `cls`, a Go receiver.
        const RECEIVER = 1 << 18;
        /// A function that yields. Unless annotated, its `value` is a sequence of what it yields.
        const GENERATOR = 1 << 19;
        /// A member that only its own type may use.
        const PRIVATE = 1 << 20;
        /// A function that tells whether its argument is the function's `value`: `x is Cat`.
        const GUARD = 1 << 21;
        /// A type parameter declared by assignment: Python's `TypeVar`.
        const TYPE_VARIABLE = 1 << 22;
        /// A parameter, or a variable or field with a written type, that is given a value too.
        const HAS_DEFAULT = 1 << 26;
        /// One name of an import that is for types alone: `import { type Cart }`.
        const TYPE_ONLY = 1 << 24;
        /// A receiver that is written as a pointer or a borrow: `(c *Cart)`, `&self`.
        const BY_REFERENCE = 1 << 25;
        /// A member that says it replaces one of a base: `override`, `@override`.
        const OVERRIDE = 1 << 23;
        /// A type that is `DECORATED`, but gains no members by that save the universal ones.
        const KEEPS_MEMBERS = 1 << 31;
        /// A class that is declared abstract, or a member that its subclasses must define.
        const ABSTRACT = 1 << 30;
        /// A class whose first base is its superclass, where the others are only implemented.
        const EXTENDS = 1 << 29;
        /// A member that the subtypes of its type may use.
        const PROTECTED = 1 << 32;
        /// One of several declarations, in any files, that make up one type or member.
        const PARTIAL = 1 << 33;
        /// A type that has one instance, which goes by the type's name.
        const SINGLETON = 1 << 34;
        /// A singleton whose members are reached through the type around it.
        const COMPANION = 1 << 35;
        /// A type for which the compiler writes members: a record, a data class.
        const RECORD = 1 << 36;
        /// A method that makes its type's instances, whatever it is called.
        const CONSTRUCTOR = 1 << 37;
        /// A function or property that is used as a member of its `RECEIVER` parameter.
        const EXTENSION = 1 << 38;
        /// No definition, yet looked up by name like one: a local variable that holds a function,
        /// or the alias under which a framework knows a definition.
        const FINDABLE = 1 << 48;
    }
}
