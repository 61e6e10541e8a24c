//! The tokens of C and C++, as far as we tell them apart.

use sextant_facts::Span;

/// How many tokens any guess may look at, which keeps the work linear.
pub(super) const LOOKAHEAD: usize = 300;

#[derive(Clone, Copy)]
pub(super) struct Token {
    pub(super) kind: Tok,
    pub(super) span: Span,
    /// For an opening bracket, the position of its partner. Otherwise 0.
    pub(super) closer: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tok {
    Word,
    /// A word that has been dealt with, and is no use of a name.
    Declared,
    Literal,

    /// `int`, `void` and the like.
    Primitive,
    /// `const`, `inline` and the like.
    Specifier,
    Static,
    Extern,
    Typedef,
    /// `struct`, `union`, `enum`, `class`.
    Record,
    /// A keyword whose parentheses are no parameters: `__attribute__`, `alignas`.
    Attribute,
    /// `typeof`, `decltype`.
    TypeOf,
    /// `if`, `while`, `case`, `catch`.
    Branch,
    For,
    Goto,
    Namespace,
    Template,
    Using,
    Operator,
    Access,
    Friend,
    This,
    Keyword,

    OpenParen,
    OpenSquare,
    OpenBrace,
    /// `)` or `]`.
    Close,
    CloseBrace,
    Semicolon,
    Comma,
    Colon,
    /// `::`
    Scope,
    /// `.` or `->`
    Dot,
    Assign,
    Less,
    Greater,
    /// `*`, `&` or `^`
    Pointer,
    Tilde,
    Hash,
    At,
    /// The end of a line that is not continued.
    Newline,
    Other,
    End,
}

/// What a word is in C.
#[inline]
pub(super) fn c_keyword(word: &[u8]) -> Tok {
    match word {
        b"int" | b"void" | b"char" | b"long" | b"short" | b"unsigned" | b"signed" | b"float"
        | b"double" | b"bool" | b"_Bool" | b"auto" => Tok::Primitive,
        b"const" | b"volatile" | b"inline" | b"register" | b"restrict" | b"__restrict"
        | b"__inline" | b"__inline__" | b"_Noreturn" | b"__extension__" => Tok::Specifier,
        b"static" => Tok::Static,
        b"extern" => Tok::Extern,
        b"typedef" => Tok::Typedef,
        b"struct" | b"union" | b"enum" => Tok::Record,
        b"__attribute__" | b"__attribute" | b"__declspec" | b"alignas" | b"_Alignas" | b"asm"
        | b"__asm__" | b"__asm" | b"static_assert" | b"_Static_assert" | b"_Pragma" => {
            Tok::Attribute
        }
        b"typeof" | b"__typeof__" | b"__typeof" => Tok::TypeOf,
        b"if" | b"while" | b"case" => Tok::Branch,
        b"for" => Tok::For,
        b"goto" => Tok::Goto,
        b"return" | b"else" | b"do" | b"switch" | b"break" | b"continue" | b"default"
        | b"sizeof" | b"defined" => Tok::Keyword,
        b"NULL" | b"true" | b"false" | b"nullptr" => Tok::Literal,
        _ => Tok::Word,
    }
}

/// What a word that C leaves free is in C++.
pub(super) fn cpp_keyword(word: &str) -> Tok {
    match word {
        "class" => Tok::Record,
        "constexpr" | "consteval" | "constinit" | "virtual" | "explicit" | "mutable"
        | "typename" | "thread_local" | "override" | "final" | "try" | "export" => Tok::Specifier,
        "noexcept" | "throw" | "requires" => Tok::Attribute,
        "decltype" => Tok::TypeOf,
        "catch" => Tok::Branch,
        "namespace" => Tok::Namespace,
        "template" => Tok::Template,
        "using" | "concept" => Tok::Using,
        "operator" => Tok::Operator,
        "public" | "protected" | "private" => Tok::Access,
        "friend" => Tok::Friend,
        "this" => Tok::This,
        "new" | "delete" | "static_cast" | "const_cast" | "dynamic_cast" | "reinterpret_cast"
        | "co_await" | "co_return" | "co_yield" | "alignof" | "typeid" => Tok::Keyword,
        _ => Tok::Word,
    }
}
