//! The ways in which languages differ that need no code to say.

use crate::nominal::Nominal;

/// How a language's names and types behave. Each property decides one thing.
pub struct Semantics {
    /// Names are resolved through scopes, imports and types, rather than by spelling.
    pub is_deep: bool,
    /// Names are found by package, and overloads are told apart by the types of their arguments.
    pub nominal: Option<&'static Nominal>,
    /// A type and a value may share a name.
    pub has_separate_types: bool,
    /// A bare name may be a member that the type around it inherits.
    pub members_are_in_scope: bool,
    /// What a glob brings into a module can be taken from it in turn, even if it is not exported.
    pub private_globs_are_passed_on: bool,
    /// A path such as `tax::rate()` makes a file depend on a module that it does not import.
    pub paths_import_modules: bool,

    /// A field and a method may share a name: `cart.len` and `cart.len()`.
    pub fields_and_methods_are_apart: bool,
    /// A static member cannot be reached through an instance.
    pub statics_need_their_type: bool,
    /// A value may have members that its declared type lacks, from a subclass or a mixin. If not,
    /// only an extension of a library's type can give it more.
    pub is_duck_typed: bool,
    /// A library's base class that is listed first may hide a method of a later base.
    pub library_bases_may_hide_members: bool,
    /// Of the members that a type gets from those that it embeds, the shallowest wins.
    pub promotes_by_depth: bool,
    /// How a type gets members from outside its declaration.
    pub extension: Extension,
    /// How a type comes to implement an interface.
    pub conformance: Conformance,

    /// An assignment may give a variable a value of another type.
    pub variables_change_type: bool,
    /// The name of a struct or variant is also a value: `Token::End`, `.map(Token::Word)`.
    pub constructors_are_values: bool,
    /// `type A B` makes a type with methods of its own. Only `type A = B` is an alias.
    pub type_declarations_are_distinct: bool,
    /// In `func (l List[T])`, `T` is a new type parameter and not an argument.
    pub receivers_declare_type_parameters: bool,
    /// A type variable is declared on its own, and a class is generic over those that its bases name.
    pub has_type_variables: bool,
    /// `value, ok := table[key]` unpacks a single value.
    pub has_comma_ok: bool,
    /// In `Table{key: 1}`, `key` is a value if `Table` is a map.
    pub literal_keys_may_be_values: bool,

    /// The method that calling a class runs.
    pub constructor: Option<&'static str>,
    /// The method that makes the instance before that, and is passed its class outright.
    pub allocator: Option<&'static str>,
    /// The member of a class that holds the members of its instances.
    pub prototype: Option<&'static str>,
    /// The export that calling a module runs.
    pub called_export: Option<&'static str>,
}

/// How a type gets members from outside its declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extension {
    /// It does not.
    Closed,
    /// From the other declarations of it that are marked as parts.
    ByParts,
    /// From blocks, and from other declarations of its name in its scope.
    ByMerging,
    /// From blocks or methods that name it, which a macro may write unseen.
    ByBlocks,
    /// From blocks that name it, and from other declarations of it in any file, as a namespace does.
    /// [`Rules::is_redeclaration`](crate::language::Rules::is_redeclaration) is asked of any two namesakes.
    Reopened,
}

/// How a type comes to implement an interface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conformance {
    /// It lists the interface among its bases.
    Inherited,
    /// It has the interface's methods.
    Structural,
    /// Either of those. A class counts as an interface if it has the library's base `marker`.
    Mixed {
        /// That base's name.
        marker: Option<&'static str>,
    },
    /// A block says so, and only the methods of that block count.
    PerBlock,
}
