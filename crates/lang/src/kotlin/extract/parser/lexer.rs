//! Kotlin's tokens. Soft keywords and modifiers are names.

use crate::descent::{self, Lexed, TokenKind, word_length};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub(super) enum Tok {
    Name, Literal,
    // A string is `Quote`, its templates, then `Unquote`. A template is a name, or an expression
    // between `Template` and `TemplateEnd`.
    Quote, Unquote, Template, TemplateEnd,
    As, Class, Do, Else, For, Fun, If, In, Interface, Is, Jump, NotIn, NotIs, Null, Object, Package,
    Return, Super, This, Throw, Try, TypeAlias, Variable, When, While,
    OpenParen, CloseParen, OpenSquare, CloseSquare, OpenBrace, CloseBrace,
    Comma, Semicolon, Colon, Colons, Dot, Range, Arrow, At, Question, Bang, Ampersand,
    // `>=`, `?.`, `?:` and `!!` are two tokens each, since a type may end between them.
    Less, Greater, LessOrEqual, Equality, And, Or, Assign, Update, Step, Sign, Star, Divide,
    End,
}

impl TokenKind for Tok {
    const END: Self = Self::End;
    const COMMA: Self = Self::Comma;
    const SEMICOLON: Self = Self::Semicolon;
    const PARENS: [Self; 2] = [Self::OpenParen, Self::CloseParen];
    const SQUARES: [Self; 2] = [Self::OpenSquare, Self::CloseSquare];
    const BRACES: [Self; 2] = [Self::OpenBrace, Self::CloseBrace];

    fn is_string(self) -> bool {
        self == Self::Quote
    }
}

type Lexer<'t> = descent::Lexer<'t, Tok>;

/// What may follow a backslash.
const ESCAPES: &[u8] = b"tbnr'\"\\$u";

/// A string that has started and not ended.
#[derive(Clone, Copy)]
struct Open {
    at: usize,
    is_raw: bool,
    /// How many dollars start a template.
    dollars: usize,
    /// How many braces are open in its present template.
    braces: usize,
}

pub(super) fn lex(text: &str) -> Lexed<Tok> {
    let (mut lexer, mut strings) = (Lexer::new(text), Vec::<Open>::new());
    if text.starts_with("#!") {
        lexer.skip_as_comment(lexer.line_length());
    }
    while let Some(rest) = lexer.next() {
        let dollars = count(rest, b'$');
        match rest {
            [b'/', b'/' | b'*', ..] => {
                // A line that ends inside a comment ends no statement.
                let starts_line = lexer.starts_line;
                lexer.comment(true);
                lexer.starts_line = starts_line;
            }
            _ if rest.get(dollars) == Some(&b'"') => {
                let is_raw = rest[dollars..].starts_with(b"\"\"\"");
                let open = Open { at: lexer.at, is_raw, dollars: dollars.max(1), braces: 0 };
                lexer.push(Tok::Quote, dollars + if is_raw { 3 } else { 1 });
                strings.extend(lexer.string(open));
            }
            [b'}', ..] if let Some(open) = strings.pop_if(|it| it.braces == 0) => {
                lexer.push(Tok::TemplateEnd, 1);
                strings.extend(lexer.string(open));
            }
            [brace @ (b'{' | b'}'), ..] => {
                let opens = *brace == b'{';
                if let Some(open) = strings.last_mut() {
                    open.braces = if opens { open.braces + 1 } else { open.braces - 1 };
                }
                lexer.push(if opens { Tok::OpenBrace } else { Tok::CloseBrace }, 1);
            }
            _ => lexer.token(rest),
        }
    }
    if let Some(open) = strings.first() {
        lexer.error(open.at, "a `${` in this string is never closed");
    }
    lexer.finish()
}

impl Lexer<'_> {
    fn token(&mut self, rest: &[u8]) {
        let (kind, length) = match rest {
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Tok::Literal, number_length(rest)),
            [b'\'', ..] => (Tok::Literal, self.quoted_length(0, ESCAPES)),
            [b'`', ..] if let Some(length) = backticked_length(rest) => (Tok::Name, length),
            [b'!', b'i', letter @ (b'n' | b's'), ..] if word_length(&rest[1..], b"$") == 2 => {
                (if *letter == b'n' { Tok::NotIn } else { Tok::NotIs }, 3)
            }
            _ if let length @ 1.. = word_length(rest, b"$") => (keyword(&rest[..length]), length),
            _ if let Some(found) = punctuation(rest) => found,
            _ => {
                let is_quote = rest[0] == b'`';
                let message =
                    if is_quote { "this quote is never closed" } else { "unexpected character" };
                self.error(self.at, message);
                self.at += 1;
                return;
            }
        };
        self.push(kind, length);
    }

    /// Reads on in a string. It is given back if it stops at a `${`.
    fn string(&mut self, open: Open) -> Option<Open> {
        loop {
            let rest = self.rest();
            let plain = rest.iter().position(|byte| matches!(byte, b'"' | b'$' | b'\\' | b'\n'));
            self.at += plain.unwrap_or(rest.len());
            match self.rest() {
                [b'"', ..] if !open.is_raw => break self.push(Tok::Unquote, 1),
                rest @ [b'"', b'"', b'"', ..] => break self.push(Tok::Unquote, count(rest, b'"')),
                rest @ [b'$', ..] => {
                    let dollars = count(rest, b'$');
                    self.at += dollars;
                    if dollars >= open.dollars && self.template() {
                        return Some(open);
                    }
                }
                [_, ..] if open.is_raw => self.at += 1,
                [b'\\', next, ..] if ESCAPES.contains(next) => self.at += 2,
                [b'\\', ..] => {
                    self.error(self.at, "unknown escape sequence");
                    self.at += 1;
                }
                _ => {
                    self.error(open.at, "this quote is never closed");
                    break self.push(Tok::Unquote, 0);
                }
            }
        }
        None
    }

    /// Takes what follows a template's dollar, and says whether that is a brace.
    fn template(&mut self) -> bool {
        let rest = self.rest();
        if rest.first() == Some(&b'{') {
            self.push(Tok::Template, 1);
            return true;
        }
        // In a string, a name may be followed by any sign: `"$count…"`.
        let text = &self.text[self.at..];
        let word = text.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(text.len());
        let length = backticked_length(rest).filter(|&it| !rest[..it].contains(&b'"'));
        if let length @ 1.. = length.unwrap_or(word)
            && !text.starts_with(char::is_numeric)
        {
            self.push(if &rest[..length] == b"this" { Tok::This } else { Tok::Name }, length);
        }
        false
    }
}

fn count(rest: &[u8], byte: u8) -> usize {
    rest.iter().take_while(|&&it| it == byte).count()
}

fn backticked_length(rest: &[u8]) -> Option<usize> {
    let inside = rest.strip_prefix(b"`")?;
    let end = memchr::memchr2(b'`', b'\n', inside)?;
    (end > 0 && inside[end] == b'`').then_some(end + 2)
}

fn number_length(rest: &[u8]) -> usize {
    let is_hexadecimal = matches!(rest, [b'0', b'x' | b'X', ..]);
    let mut length = word_length(rest, b"");
    if let [b'.', b'0'..=b'9', ..] = rest[length..] {
        length += 1 + word_length(&rest[length + 1..], b"");
    }
    if let [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] = rest[length - 1..]
        && !is_hexadecimal
    {
        length += 1 + word_length(&rest[length + 1..], b"");
    }
    length
}

fn keyword(word: &[u8]) -> Tok {
    match word {
        b"as" => Tok::As,
        b"break" | b"continue" => Tok::Jump,
        b"class" => Tok::Class,
        b"do" => Tok::Do,
        b"else" => Tok::Else,
        b"false" | b"true" => Tok::Literal,
        b"for" => Tok::For,
        b"fun" => Tok::Fun,
        b"if" => Tok::If,
        b"in" => Tok::In,
        b"interface" => Tok::Interface,
        b"is" => Tok::Is,
        b"null" => Tok::Null,
        b"object" => Tok::Object,
        b"package" => Tok::Package,
        b"return" => Tok::Return,
        b"super" => Tok::Super,
        b"this" => Tok::This,
        b"throw" => Tok::Throw,
        b"try" => Tok::Try,
        b"typealias" => Tok::TypeAlias,
        b"val" | b"var" => Tok::Variable,
        b"when" => Tok::When,
        b"while" => Tok::While,
        _ => Tok::Name,
    }
}

fn punctuation(rest: &[u8]) -> Option<(Tok, usize)> {
    Some(match rest {
        [b'(', ..] => (Tok::OpenParen, 1),
        [b')', ..] => (Tok::CloseParen, 1),
        [b'[', ..] => (Tok::OpenSquare, 1),
        [b']', ..] => (Tok::CloseSquare, 1),
        [b',', ..] => (Tok::Comma, 1),
        [b';', ..] => (Tok::Semicolon, 1),
        [b'@', ..] => (Tok::At, 1),
        [b'?', ..] => (Tok::Question, 1),
        [b'>', ..] => (Tok::Greater, 1),
        [b':', b':', ..] => (Tok::Colons, 2),
        [b':', ..] => (Tok::Colon, 1),
        [b'.', b'.', b'<', ..] => (Tok::Range, 3),
        [b'.', b'.', ..] => (Tok::Range, 2),
        [b'.', ..] => (Tok::Dot, 1),
        [b'=' | b'!', b'=', b'=', ..] => (Tok::Equality, 3),
        [b'=' | b'!', b'=', ..] => (Tok::Equality, 2),
        [b'=', ..] => (Tok::Assign, 1),
        [b'!', ..] => (Tok::Bang, 1),
        [b'<', b'=', ..] => (Tok::LessOrEqual, 2),
        [b'<', ..] => (Tok::Less, 1),
        [b'&', b'&', ..] => (Tok::And, 2),
        [b'&', ..] => (Tok::Ampersand, 1),
        [b'|', b'|', ..] => (Tok::Or, 2),
        [b'-', b'>', ..] => (Tok::Arrow, 2),
        [b'+', b'+', ..] | [b'-', b'-', ..] => (Tok::Step, 2),
        [b'+' | b'-' | b'*' | b'/' | b'%', b'=', ..] => (Tok::Update, 2),
        [b'+' | b'-', ..] => (Tok::Sign, 1),
        [b'*', ..] => (Tok::Star, 1),
        [b'/' | b'%', ..] => (Tok::Divide, 1),
        _ => return None,
    })
}
