//! The kinds of token. A keyword that may also be a name is a name.

use crate::descent::TokenKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tok {
    End,
    Name,
    Number,
    Char,
    String,
    /// `$"`. The text between the holes has no tokens.
    StringStart,
    StringEnd,
    HoleStart,
    /// With any format before it.
    HoleEnd,

    /// `int`, `string`, `void`.
    Predefined,
    /// One that can be nothing else: `public`, `static`.
    Modifier,
    As,
    Base,
    Boolean,
    Case,
    Catch,
    /// `unchecked` too.
    Checked,
    Class,
    /// `implicit`, `explicit`.
    Conversion,
    Default,
    Delegate,
    Do,
    Else,
    Enum,
    Event,
    Finally,
    Fixed,
    For,
    Foreach,
    Goto,
    If,
    In,
    Interface,
    Is,
    /// `break`, `continue`.
    Jump,
    Lock,
    Namespace,
    New,
    Null,
    Operator,
    Out,
    Params,
    Ref,
    Return,
    SizeOf,
    StackAlloc,
    Struct,
    Switch,
    This,
    Throw,
    Try,
    TypeOf,
    Using,
    While,

    OpenParen,
    CloseParen,
    OpenSquare,
    CloseSquare,
    OpenBrace,
    CloseBrace,
    Comma,
    Semicolon,
    Colon,
    ColonColon,
    Dot,
    DotDot,
    /// `->`.
    PointerDot,
    Arrow,
    Assign,
    /// `+=`, `??=`, and all the others that do not start with `>`.
    Update,
    Question,
    Coalesce,
    OrOr,
    AndAnd,
    Or,
    Caret,
    And,
    /// `==`, `!=`.
    Equality,
    Less,
    LessOrEqual,
    /// Always alone, since it may close type arguments. The parser joins `>=` and `>>`.
    Greater,
    ShiftLeft,
    /// `+`, `-`.
    Additive,
    Star,
    /// `/`, `%`.
    Divide,
    Bang,
    Tilde,
    /// `++`, `--`.
    Step,
}

impl TokenKind for Tok {
    const END: Self = Self::End;
    const COMMA: Self = Self::Comma;
    const SEMICOLON: Self = Self::Semicolon;
    const PARENS: [Self; 2] = [Self::OpenParen, Self::CloseParen];
    const SQUARES: [Self; 2] = [Self::OpenSquare, Self::CloseSquare];
    const BRACES: [Self; 2] = [Self::OpenBrace, Self::CloseBrace];

    fn is_string(self) -> bool {
        matches!(self, Self::String | Self::StringStart)
    }
}

impl Tok {
    pub(super) fn of_word(word: &[u8]) -> Self {
        match word {
            b"bool" | b"byte" | b"char" | b"decimal" | b"double" | b"float" | b"int" | b"long"
            | b"object" | b"sbyte" | b"short" | b"string" | b"uint" | b"ulong" | b"ushort"
            | b"void" => Self::Predefined,
            b"abstract" | b"const" | b"extern" | b"internal" | b"override" | b"private"
            | b"protected" | b"public" | b"readonly" | b"sealed" | b"static" | b"unsafe"
            | b"virtual" | b"volatile" => Self::Modifier,
            b"as" => Self::As,
            b"base" => Self::Base,
            b"true" | b"false" => Self::Boolean,
            b"case" => Self::Case,
            b"catch" => Self::Catch,
            b"checked" | b"unchecked" => Self::Checked,
            b"class" => Self::Class,
            b"implicit" | b"explicit" => Self::Conversion,
            b"default" => Self::Default,
            b"delegate" => Self::Delegate,
            b"do" => Self::Do,
            b"else" => Self::Else,
            b"enum" => Self::Enum,
            b"event" => Self::Event,
            b"finally" => Self::Finally,
            b"fixed" => Self::Fixed,
            b"for" => Self::For,
            b"foreach" => Self::Foreach,
            b"goto" => Self::Goto,
            b"if" => Self::If,
            b"in" => Self::In,
            b"interface" => Self::Interface,
            b"is" => Self::Is,
            b"break" | b"continue" => Self::Jump,
            b"lock" => Self::Lock,
            b"namespace" => Self::Namespace,
            b"new" => Self::New,
            b"null" => Self::Null,
            b"operator" => Self::Operator,
            b"out" => Self::Out,
            b"params" => Self::Params,
            b"ref" => Self::Ref,
            b"return" => Self::Return,
            b"sizeof" => Self::SizeOf,
            b"stackalloc" => Self::StackAlloc,
            b"struct" => Self::Struct,
            b"switch" => Self::Switch,
            b"this" => Self::This,
            b"throw" => Self::Throw,
            b"try" => Self::Try,
            b"typeof" => Self::TypeOf,
            b"using" => Self::Using,
            b"while" => Self::While,
            _ => Self::Name,
        }
    }

    /// The punctuation that `rest` starts with, and its length.
    pub(super) fn of_punctuation(rest: &[u8]) -> Option<(Self, usize)> {
        Some(match rest {
            [b'(', ..] => (Self::OpenParen, 1),
            [b')', ..] => (Self::CloseParen, 1),
            [b'[', ..] => (Self::OpenSquare, 1),
            [b']', ..] => (Self::CloseSquare, 1),
            [b'{', ..] => (Self::OpenBrace, 1),
            [b'}', ..] => (Self::CloseBrace, 1),
            [b',', ..] => (Self::Comma, 1),
            [b';', ..] => (Self::Semicolon, 1),
            [b':', b':', ..] => (Self::ColonColon, 2),
            [b':', ..] => (Self::Colon, 1),
            [b'.', b'.', ..] => (Self::DotDot, 2),
            [b'.', ..] => (Self::Dot, 1),
            [b'-', b'>', ..] => (Self::PointerDot, 2),
            [b'=', b'>', ..] => (Self::Arrow, 2),
            [b'=' | b'!', b'=', ..] => (Self::Equality, 2),
            [b'=', ..] => (Self::Assign, 1),
            [b'?', b'?', b'=', ..] | [b'<', b'<', b'=', ..] => (Self::Update, 3),
            [b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^', b'=', ..] => (Self::Update, 2),
            [b'?', b'?', ..] => (Self::Coalesce, 2),
            [b'?', ..] => (Self::Question, 1),
            [b'|', b'|', ..] => (Self::OrOr, 2),
            [b'&', b'&', ..] => (Self::AndAnd, 2),
            [b'|', ..] => (Self::Or, 1),
            [b'^', ..] => (Self::Caret, 1),
            [b'&', ..] => (Self::And, 1),
            [b'<', b'<', ..] => (Self::ShiftLeft, 2),
            [b'<', b'=', ..] => (Self::LessOrEqual, 2),
            [b'<', ..] => (Self::Less, 1),
            [b'>', ..] => (Self::Greater, 1),
            [b'+', b'+', ..] | [b'-', b'-', ..] => (Self::Step, 2),
            [b'+' | b'-', ..] => (Self::Additive, 1),
            [b'*', ..] => (Self::Star, 1),
            [b'/' | b'%', ..] => (Self::Divide, 1),
            [b'!', ..] => (Self::Bang, 1),
            [b'~', ..] => (Self::Tilde, 1),
            _ => return None,
        })
    }

    /// Whether it starts an expression, and could not go on with one.
    pub(super) fn only_starts_expression(self) -> bool {
        use Tok::*;
        matches!(self, Name | Number | Char | String | StringStart | Predefined | Boolean | Null)
            || matches!(self, Base | This | New | StackAlloc | Default | Delegate | Checked)
            || matches!(self, TypeOf | SizeOf | Throw | Ref | Tilde)
    }

    pub(super) fn starts_expression(self) -> bool {
        use Tok::*;
        self.only_starts_expression()
            || matches!(self, OpenParen | OpenSquare | Additive | Step | Bang | Star | And | Caret)
            || matches!(self, DotDot | Modifier)
    }
}
