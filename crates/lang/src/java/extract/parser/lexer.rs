//! Cuts Java into tokens.

use memchr::{memchr2, memmem};

use crate::descent::{Lexed, Lexer, TokenKind, word_length};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub(super) enum Tok {
    Name, Number, Char, String, Boolean, Null,
    /// `int` and its like, and `void`.
    Primitive,
    /// One that can be nothing else.
    Modifier,
    /// `break`, `continue`.
    Jump,
    Assert, Case, Catch, Class, Default, Do, Else, Enum, Extends, Finally, For, If, Implements,
    Import, InstanceOf, Interface, New, Package, Return, Super, Switch, Synchronized, This, Throw,
    Throws, Try, While,
    OpenParen, CloseParen, OpenSquare, CloseSquare, OpenBrace, CloseBrace,
    Comma, Semicolon, Colon, Colons, Dot, Ellipsis, At, Arrow, Question, Assign,
    /// `+=` and the like.
    Update,
    /// `++`, `--`.
    Step,
    /// Always alone, as it may close type arguments. The parser puts `>>=` together.
    Greater,
    Less, LessOrEqual, ShiftLeft,
    /// `==`, `!=`.
    Equality,
    /// `/`, `%`.
    Divide,
    Plus, Minus, Star, Not, Tilde, Ampersand, Caret, Pipe, And, Or, Illegal, End,
}

impl TokenKind for Tok {
    const END: Self = Self::End;
    const COMMA: Self = Self::Comma;
    const SEMICOLON: Self = Self::Semicolon;
    const PARENS: [Self; 2] = [Self::OpenParen, Self::CloseParen];
    const SQUARES: [Self; 2] = [Self::OpenSquare, Self::CloseSquare];
    const BRACES: [Self; 2] = [Self::OpenBrace, Self::CloseBrace];

    fn is_string(self) -> bool {
        self == Self::String
    }
}

/// What may follow a backslash.
const ESCAPES: &[u8] = b"btnfrsu01234567\"'\\";

/// Also says whether a Unicode escape or a template may have misled it.
pub(super) fn lex(text: &str) -> (Lexed<Tok>, bool) {
    let mut lexer = Lexer::new(text);
    let (has_escapes, mut is_misled) = (memmem::find(text.as_bytes(), b"\\u").is_some(), false);
    while let Some(rest) = lexer.next() {
        let (kind, length) = match rest {
            [b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' | 0x80.., ..] | [b'\\', b'u', ..] => {
                let length = word_length(rest, b"$\\");
                (keyword(&rest[..length]), length)
            }
            [b'/', b'/' | b'*', ..] => {
                let length = lexer.comment_length(false);
                is_misled |= has_escapes && may_mislead(&rest[..length]);
                lexer.skip_as_comment(length);
                continue;
            }
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Tok::Number, number(rest)),
            // Java 21 and 22 had templates as a preview, which we do not read: `STR."\{a}"`.
            [b'"', ..] if lexer.last() == Some(Tok::Dot) && !is_misled => {
                is_misled = true;
                continue;
            }
            [b'"', b'"', b'"', ..] => (Tok::String, text_block(&mut lexer)),
            [b'"', ..] => (Tok::String, lexer.quoted_length(0, ESCAPES)),
            [b'\'', ..] => (Tok::Char, character(&mut lexer)),
            // Old editors end a file with it.
            [0x1a, ..] => break,
            _ => operator(rest),
        };
        is_misled |= has_escapes && may_mislead(&rest[..length]);
        lexer.push(kind, length);
    }
    (lexer.finish(), is_misled)
}

/// Whether a Unicode escape is in a word, or could end a literal or a comment elsewhere.
#[cold]
fn may_mislead(token: &[u8]) -> bool {
    let enders: &[&[u8]] = match token {
        [b'/', b'/', ..] => &[b"000a", b"000d"],
        [b'/', b'*', ..] => &[b"002a", b"002f"],
        [b'"', ..] => &[b"0022", b"005c"],
        [b'\'', ..] => &[b"0027", b"005c"],
        _ => return token.contains(&b'\\'),
    };
    token.split(|&byte| byte == b'\\').skip(1).any(|escape| {
        let marks = escape.iter().take_while(|&&byte| byte == b'u').count();
        let digits = escape.get(marks..marks + 4).filter(|_| marks > 0).unwrap_or_default();
        enders.iter().any(|ender| ender.eq_ignore_ascii_case(digits))
    })
}

fn character(lexer: &mut Lexer<'_, Tok>) -> usize {
    let length = lexer.quoted_length(0, ESCAPES);
    // A file in another encoding may seem to have several characters where it has one.
    if let [_, inside @ .., b'\''] = &lexer.rest()[..length]
        && inside.len() != 1
        && inside.is_ascii()
        && !inside.starts_with(b"\\")
    {
        lexer.error(lexer.at, "single quotes hold one character");
    }
    length
}

fn text_block(lexer: &mut Lexer<'_, Tok>) -> usize {
    let rest = lexer.rest();
    if !rest[3..lexer.line_length()].trim_ascii().is_empty() {
        lexer.error(lexer.at, "the text of a text block starts on the next line");
    }
    let mut length = 3;
    while let Some(skipped) = memchr2(b'"', b'\\', &rest[length..]) {
        length += skipped;
        match rest[length..] {
            [b'"', b'"', b'"', ..] => return length + 3,
            [b'\\', next, ..] if matches!(next, b'\n' | b'\r') || ESCAPES.contains(&next) => {
                length += 1;
            }
            [b'\\', ..] => lexer.error(lexer.at + length, "unknown escape sequence"),
            _ => {}
        }
        length += 1;
    }
    lexer.error(lexer.at, "this text block is never closed");
    rest.len()
}

fn number(rest: &[u8]) -> usize {
    let exponent = if matches!(rest, [b'0', b'x' | b'X', ..]) { b'p' } else { b'e' };
    let continues = |pair: &&[u8]| match pair[1] {
        b'+' | b'-' => pair[0].to_ascii_lowercase() == exponent,
        next => next.is_ascii_alphanumeric() || matches!(next, b'_' | b'.'),
    };
    1 + rest.windows(2).take_while(continues).count()
}

#[inline]
fn keyword(word: &[u8]) -> Tok {
    match word {
        b"boolean" | b"byte" | b"char" | b"short" | b"int" | b"long" | b"float" | b"double"
        | b"void" => Tok::Primitive,
        b"public" | b"protected" | b"private" | b"static" | b"final" | b"abstract" | b"native"
        | b"transient" | b"volatile" | b"strictfp" => Tok::Modifier,
        b"true" | b"false" => Tok::Boolean,
        b"break" | b"continue" => Tok::Jump,
        b"goto" | b"const" => Tok::Illegal,
        b"assert" => Tok::Assert,
        b"case" => Tok::Case,
        b"catch" => Tok::Catch,
        b"class" => Tok::Class,
        b"default" => Tok::Default,
        b"do" => Tok::Do,
        b"else" => Tok::Else,
        b"enum" => Tok::Enum,
        b"extends" => Tok::Extends,
        b"finally" => Tok::Finally,
        b"for" => Tok::For,
        b"if" => Tok::If,
        b"implements" => Tok::Implements,
        b"import" => Tok::Import,
        b"instanceof" => Tok::InstanceOf,
        b"interface" => Tok::Interface,
        b"new" => Tok::New,
        b"null" => Tok::Null,
        b"package" => Tok::Package,
        b"return" => Tok::Return,
        b"super" => Tok::Super,
        b"switch" => Tok::Switch,
        b"synchronized" => Tok::Synchronized,
        b"this" => Tok::This,
        b"throw" => Tok::Throw,
        b"throws" => Tok::Throws,
        b"try" => Tok::Try,
        b"while" => Tok::While,
        _ => Tok::Name,
    }
}

#[inline]
fn operator(rest: &[u8]) -> (Tok, usize) {
    match rest {
        [b'(', ..] => (Tok::OpenParen, 1),
        [b')', ..] => (Tok::CloseParen, 1),
        [b'[', ..] => (Tok::OpenSquare, 1),
        [b']', ..] => (Tok::CloseSquare, 1),
        [b'{', ..] => (Tok::OpenBrace, 1),
        [b'}', ..] => (Tok::CloseBrace, 1),
        [b',', ..] => (Tok::Comma, 1),
        [b';', ..] => (Tok::Semicolon, 1),
        [b'.', b'.', b'.', ..] => (Tok::Ellipsis, 3),
        [b'.', ..] => (Tok::Dot, 1),
        [b':', b':', ..] => (Tok::Colons, 2),
        [b':', ..] => (Tok::Colon, 1),
        [b'@', ..] => (Tok::At, 1),
        [b'?', ..] => (Tok::Question, 1),
        [b'-', b'>', ..] => (Tok::Arrow, 2),
        [b'<', b'<', b'=', ..] => (Tok::Update, 3),
        [b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^', b'=', ..] => (Tok::Update, 2),
        [b'=' | b'!', b'=', ..] => (Tok::Equality, 2),
        [b'<', b'=', ..] => (Tok::LessOrEqual, 2),
        [b'<', b'<', ..] => (Tok::ShiftLeft, 2),
        [b'&', b'&', ..] => (Tok::And, 2),
        [b'|', b'|', ..] => (Tok::Or, 2),
        [b'+', b'+', ..] | [b'-', b'-', ..] => (Tok::Step, 2),
        [b'=', ..] => (Tok::Assign, 1),
        [b'<', ..] => (Tok::Less, 1),
        [b'>', ..] => (Tok::Greater, 1),
        [b'+', ..] => (Tok::Plus, 1),
        [b'-', ..] => (Tok::Minus, 1),
        [b'*', ..] => (Tok::Star, 1),
        [b'/' | b'%', ..] => (Tok::Divide, 1),
        [b'!', ..] => (Tok::Not, 1),
        [b'~', ..] => (Tok::Tilde, 1),
        [b'&', ..] => (Tok::Ampersand, 1),
        [b'^', ..] => (Tok::Caret, 1),
        [b'|', ..] => (Tok::Pipe, 1),
        _ => (Tok::Illegal, 1),
    }
}
