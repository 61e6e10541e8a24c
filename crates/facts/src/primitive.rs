//! The types that have a keyword or a literal.

use bitcode::{Decode, Encode};

/// A built-in type. The numbers are in the order in which arithmetic promotes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
#[allow(missing_docs, reason = "each variant is a type's name")]
pub enum Primitive {
    Bool,
    Char,
    SByte,
    Byte,
    Short,
    UShort,
    Int,
    UInt,
    Long,
    ULong,
    Float,
    Double,
    Decimal,
    String,
    /// The type that every other derives from.
    Object,
}

const NAMES: [(Primitive, &str); 15] = [
    (Primitive::Bool, "boolean"),
    (Primitive::Char, "char"),
    (Primitive::SByte, "sbyte"),
    (Primitive::Byte, "byte"),
    (Primitive::Short, "short"),
    (Primitive::UShort, "ushort"),
    (Primitive::Int, "int"),
    (Primitive::UInt, "uint"),
    (Primitive::Long, "long"),
    (Primitive::ULong, "ulong"),
    (Primitive::Float, "float"),
    (Primitive::Double, "double"),
    (Primitive::Decimal, "decimal"),
    (Primitive::String, "String"),
    (Primitive::Object, "Object"),
];

impl Primitive {
    /// The name by which the resolver knows it, in every language.
    pub fn name(self) -> &'static str {
        NAMES[self as usize].1
    }

    /// The one of this [`name`](Self::name).
    pub fn named(name: &str) -> Option<Self> {
        NAMES.iter().find(|it| it.1 == name).map(|it| it.0)
    }

    /// Whether arithmetic applies to it.
    pub fn is_number(self) -> bool {
        (Self::Char..=Self::Decimal).contains(&self)
    }

    /// The type of `self + other`, and of the like. None where languages differ.
    pub fn with(self, other: Self) -> Option<Self> {
        let (least, most) = (self.min(other), self.max(other));
        match (least, most) {
            (Self::String, _) | (_, Self::String) => Some(Self::String),
            (Self::Bool, Self::Bool) => Some(Self::Bool),
            (Self::Bool, _) | (_, Self::Object) => None,
            (_, Self::UInt) if least != most => None,
            _ => Some(most.max(Self::Int)),
        }
    }
}
