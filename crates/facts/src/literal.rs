//! Values that are written out field by field.

use bitcode::{Decode, Encode};

use crate::{Expr, List, NameId, Span, Spelling};

/// A literal that stands where a declared type is wanted.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct Literal {
    /// How it is written.
    pub form: LiteralForm,
    /// Where it starts: its type's name, its tag, or its opening brace.
    pub head: Span,
    /// A value of the type that it must have.
    pub wanted: Expr,
    /// The fields that it names.
    pub keys: Box<[Key]>,
    /// How many values it gives by position.
    pub positional: u16,
    /// The values whose fields it takes over: `...rest`, `..base`. A computed key is an unknown one.
    pub spreads: List,
}

/// How a [`Literal`] is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub enum LiteralForm {
    /// In braces.
    Value,
    /// As a pattern, which takes a value apart.
    Pattern,
    /// As the attributes of a JSX element.
    Element,
    /// As the keywords of a call that names its class: `Book(title=..)`.
    Keywords,
    /// As the keys of a query, which may leave out any field: `Book.objects.filter(title=..)`.
    Query,
}

/// A field that a [`Literal`] names.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub struct Key {
    /// Its name.
    pub name: NameId,
    /// Where that is written.
    pub at: u32,
    /// Its value, if that is a string, which may pick one case of a union.
    pub text: Option<Spelling>,
}

impl Key {
    /// Whether its value may be one of these strings.
    pub fn may_be_among(&self, choices: &[&str]) -> bool {
        self.text.is_none_or(|text| choices.iter().any(|it| Spelling::of(it) == text))
    }
}
