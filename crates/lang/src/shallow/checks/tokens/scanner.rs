//! Walks a text token by token, and pairs its brackets.

use sextant_facts::Span;
use sextant_syntax::SyntaxError;

/// Strings within strings are read by recursion, which this bounds.
const MAX_NESTING: usize = 64;

/// Why a scan ends early.
pub(super) enum Stop {
    Fault(SyntaxError),
    /// The text may be read in more than one way.
    Unsure,
}

pub(super) type Step = Result<(), Stop>;

/// Reads one token or more. It leaves all that is not special to [`Scanner::plain`].
pub(super) type Lexer = fn(&mut Scanner<'_>) -> Step;

/// How the inside of a string is read.
#[derive(Clone, Copy)]
pub(super) struct Quoting {
    /// A backslash takes the next character out of play.
    pub(super) escapes: bool,
    pub(super) is_multiline: bool,
    /// What starts code within it, ending in the bracket that opens that: `${`.
    pub(super) hole: Option<&'static str>,
    /// Pairs that stand for one character: `{{`, `""`.
    pub(super) doubled: &'static [&'static str],
}

impl Quoting {
    pub(super) const LINE: Self =
        Self { escapes: true, is_multiline: false, hole: None, doubled: &[] };
    pub(super) const LINES: Self = Self { is_multiline: true, ..Self::LINE };
    pub(super) const RAW: Self = Self { escapes: false, ..Self::LINES };

    pub(super) const fn with_hole(self, hole: &'static str) -> Self {
        Self { hole: Some(hole), ..self }
    }
}

/// A bracket, or a keyword such as `do`, that is yet to be closed.
struct Open {
    span: Span,
    closer: &'static str,
    indent: usize,
    /// Something inside it that, going by the indentation, took this one's closer for its own.
    thief: Option<Span>,
}

pub(super) struct Scanner<'t> {
    text: &'t str,
    lexer: Lexer,
    pub(super) at: usize,
    open: Vec<Open>,
    nesting: usize,
    /// The first string that ran over a line's end and stopped at what looks like an opening quote.
    runaway: Option<Span>,
    /// The indentation of the line on which the present statement began. It only places a fault.
    indent: usize,
    /// Where the present line's first token is.
    line_start: usize,
    /// The last token on this line ends a value, so that `/` divides and `if` only modifies.
    pub(super) is_after_value: bool,
    /// A loop has been opened on this line, and a `do` would be part of its header.
    pub(super) is_in_loop_header: bool,
    /// The end markers of the here documents that start on the next line.
    pub(super) heredocs: Vec<(Span, &'t str)>,
}

impl<'t> Scanner<'t> {
    pub(super) fn new(text: &'t str, lexer: Lexer) -> Self {
        Self {
            text,
            lexer,
            at: 0,
            open: Vec::new(),
            nesting: 0,
            runaway: None,
            indent: 0,
            line_start: 0,
            is_after_value: false,
            is_in_loop_header: false,
            heredocs: Vec::new(),
        }
    }

    pub(super) fn fault(mut self) -> Option<SyntaxError> {
        if self.sees("#!") {
            self.skip_line();
        }
        match self.scan() {
            Err(Stop::Fault(fault)) => Some(self.runaway.map_or(fault, unclosed_string)),
            Ok(()) | Err(Stop::Unsure) => None,
        }
    }

    fn scan(&mut self) -> Step {
        while !self.rest().is_empty() {
            (self.lexer)(self)?;
        }
        self.open.last().map_or(Ok(()), |open| Err(self.unclosed(open)))
    }

    pub(super) fn rest(&self) -> &'t str {
        &self.text[self.at..]
    }

    pub(super) fn before(&self) -> &'t str {
        &self.text[..self.at]
    }

    pub(super) fn sees(&self, token: &str) -> bool {
        self.rest().starts_with(token)
    }

    pub(super) fn is_first_on_line(&self) -> bool {
        self.at == self.line_start
    }

    /// The name or number that starts here, if one does.
    pub(super) fn word(&self) -> &'t str {
        leading_word(self.rest())
    }

    /// Passes over `count` characters.
    pub(super) fn skip(&mut self, count: usize) {
        self.at += self.rest().chars().take(count).map(char::len_utf8).sum::<usize>();
    }

    pub(super) fn skip_line(&mut self) {
        self.at += self.rest().find('\n').unwrap_or(self.rest().len());
    }

    /// Reads a bracket, a word, a space or any other character.
    pub(super) fn plain(&mut self) -> Step {
        let Some(next) = self.rest().chars().next() else { return Ok(()) };
        let length = self.word().len().max(next.len_utf8());
        if next != ' ' && next != '\t' {
            self.is_after_value = is_word_character(next) || matches!(next, ')' | ']' | '}');
        }
        match next {
            '(' | '[' | '{' => self.open(1, closer_of(next)),
            ')' | ']' | '}' => return self.close(1),
            '\n' => {
                let line = &self.rest()[1..];
                self.indent = line.len() - line.trim_start_matches([' ', '\t']).len();
                self.at += 1 + self.indent;
                self.line_start = self.at;
            }
            _ => self.at += length,
        }
        Ok(())
    }

    /// Reads a token of this length, which `closer` must end.
    pub(super) fn open(&mut self, length: usize, closer: &'static str) {
        let span = Span::from(self.at..self.at + length);
        self.open.push(Open { span, closer, indent: self.indent, thief: None });
        self.at += length;
    }

    /// Forgets the last opener, which turns out to need no closer.
    pub(super) fn retract(&mut self) {
        self.open.pop();
    }

    /// Reads a closer of this length.
    pub(super) fn close(&mut self, length: usize) -> Step {
        let closer = &self.rest()[..length];
        let Some(closed) = self.open.pop_if(|open| open.closer == closer) else {
            let is_for_outer = self.open.iter().any(|open| open.closer == closer);
            return Err(match self.open.last().filter(|_| is_for_outer) {
                Some(inner) => self.unclosed(inner),
                None => fault(self.at..self.at + length, format!("`{closer}` closes nothing")),
            });
        };
        if self.is_first_on_line()
            && self.indent < closed.indent
            && let Some(outer) = self.open.last_mut().filter(|it| it.indent == self.indent)
        {
            outer.thief = outer.thief.or(closed.thief).or(Some(closed.span));
        }
        self.indent = self.indent.min(closed.indent);
        self.at += length;
        Ok(())
    }

    fn unclosed(&self, open: &Open) -> Stop {
        let span = open.thief.unwrap_or(open.span);
        fault(span, format!("`{}` is never closed", span.of(self.text)))
    }

    /// Reads from the bracket here to its partner.
    pub(super) fn group(&mut self) -> Step {
        if self.nesting == MAX_NESTING {
            return Err(Stop::Unsure);
        }
        let depth = self.open.len();
        self.nesting += 1;
        self.plain()?;
        while let Some(open) = self.open[depth..].last() {
            if self.rest().is_empty() {
                return Err(self.unclosed(open));
            }
            (self.lexer)(self)?;
        }
        self.nesting -= 1;
        Ok(())
    }

    /// Reads a string whose opener has this length. If that ends in a bracket, the bracket nests.
    pub(super) fn string(&mut self, opener: usize, closer: &str, quoting: Quoting) -> Step {
        let start = self.at..self.at + opener;
        self.at += opener;
        let bracket = self.before().chars().next_back().filter(|&it| closer_of(it) == closer);
        let mut depth = 0_usize;
        loop {
            if self.rest().is_empty() || (self.sees("\n") && !quoting.is_multiline) {
                return Err(Stop::Fault(unclosed_string(start.into())));
            } else if quoting.doubled.iter().any(|pair| self.sees(pair)) {
                self.skip(2);
            } else if let Some(hole) = quoting.hole.filter(|hole| self.sees(hole)) {
                self.at += hole.find(['{', '(']).unwrap_or_default();
                self.group()?;
            } else if quoting.escapes && self.sees("\\") {
                self.skip(2);
            } else if self.sees(closer) {
                self.at += closer.len();
                let Some(outer) = depth.checked_sub(1) else { break };
                depth = outer;
            } else {
                depth += usize::from(bracket.is_some_and(|it| self.rest().starts_with(it)));
                self.skip(1);
            }
        }
        let is_quote = matches!(closer, "\"" | "'");
        if is_quote && self.text[start.end..self.at].contains('\n') && !self.word().is_empty() {
            self.runaway.get_or_insert(start.into());
        }
        self.is_after_value = true;
        Ok(())
    }

    /// Reads `/* ... */`.
    pub(super) fn block_comment(&mut self, nests: bool) -> Step {
        let (start, mut depth) = (self.at..self.at + 2, 0);
        while !self.rest().is_empty() {
            if self.sees("/*") && (nests || depth == 0) {
                depth += 1;
                self.at += 2;
            } else if self.sees("*/") {
                depth -= 1;
                self.at += 2;
                if depth == 0 {
                    return Ok(());
                }
            } else {
                self.skip(1);
            }
        }
        Err(fault(start, "this comment is never closed".to_owned()))
    }

    /// From the end of a line, reads a here document up to the end of its marker.
    pub(super) fn heredoc(&mut self, opener: Span, is_end: impl Fn(&str) -> Option<usize>) -> Step {
        while self.sees("\n") {
            self.at += 1;
            let line = self.rest().split('\n').next().unwrap_or_default();
            let content = line.trim_start();
            if let Some(length) = is_end(content) {
                self.at += line.len() - content.len() + length;
                return Ok(());
            }
            self.at += line.len();
        }
        Err(fault(opener, "this here document is never closed".to_owned()))
    }
}

fn fault(span: impl Into<Span>, message: String) -> Stop {
    Stop::Fault(SyntaxError { span: span.into(), message })
}

fn unclosed_string(span: Span) -> SyntaxError {
    SyntaxError { span, message: "this string is never closed".to_owned() }
}

/// Empty for what is no opening bracket.
pub(super) fn closer_of(opener: char) -> &'static str {
    match opener {
        '(' => ")",
        '[' => "]",
        '{' => "}",
        '<' => ">",
        _ => "",
    }
}

pub(super) fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || !c.is_ascii()
}

pub(super) fn leading_word(text: &str) -> &str {
    &text[..text.find(|c| !is_word_character(c)).unwrap_or(text.len())]
}

/// How many times `c` stands at the start of `text`.
pub(super) fn run_of(c: char, text: &str) -> usize {
    text.len() - text.trim_start_matches(c).len()
}
