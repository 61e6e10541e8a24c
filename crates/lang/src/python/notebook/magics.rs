//! The Python in a cell, without what IPython adds to the language: `%time f()`, `!ls`, `len?`.

use sextant_resolve::language::Words;

use super::cells::Code;

/// Magics that run the rest of their line or cell as Python.
static WRAPPERS: Words = Words::new("time timeit prun debug capture memit");
/// Their options that take a value.
static VALUED_OPTIONS: Words = Words::new("-n -r -p -l -s -T -D");
/// Magics that bind no name.
static INERT: Words = Words::new(
    "matplotlib load_ext reload_ext autoreload config pip conda mamba uv env set_env cd pwd ls cat \
     mkdir rm cp mv who whos precision xmode pdb html HTML javascript js latex markdown svg \
     writefile file time timeit prun debug memit watermark tensorboard bash sh",
);
/// Magics that people write without their `%`.
static AUTOMATIC: Words =
    Words::new("pip conda cd ls ll cat mkdir rm cp mv run load env man more less time timeit");

pub(super) struct Source {
    pub(super) code: Code,
    /// A magic may have defined names: `%run`, `%store -r`, `%%capture out`.
    pub(super) binds_unseen_names: bool,
}

pub(super) fn python(cell: &Code) -> Source {
    let mut source = Source { code: Code::default(), binds_unseen_names: false };
    let first = cell.text.lines().find(|it| !it.trim().is_empty()).unwrap_or_default();
    // IPython takes the first line's margin off every line.
    let margin = &first[..first.len() - first.trim_start_matches([' ', '\t']).len()];
    let has_prompts = first.trim_start().starts_with(">>> ");
    let (mut state, mut is_in_magic, mut end) = (State::default(), false, 0);
    for whole in cell.text.split_inclusive('\n') {
        end += whole.len();
        let mut line = whole.strip_prefix(margin).unwrap_or(whole);
        if has_prompts {
            let rest = line.strip_prefix(">>>").or(line.strip_prefix("..."));
            line = rest.map_or(line, |it| it.strip_prefix(' ').unwrap_or(it));
        }
        let (start, statement) = (end - line.len(), line.trim_start_matches([' ', '\t']));
        if is_in_magic {
            is_in_magic = line.ends_with("\\\n");
            continue;
        }
        let escape = state.is_between_statements().then(|| escape_in(statement)).flatten();
        let Some(escape) = escape else {
            state.read(line);
            source.code.add_part(cell, start..end);
            continue;
        };
        let magic = statement[escape..].trim_start_matches('%');
        let (name, arguments) = magic.split_once(char::is_whitespace).unwrap_or((magic, ""));
        let is_magic = statement[escape..].starts_with('%') || AUTOMATIC.contains(name);
        source.binds_unseen_names |=
            is_magic && (!INERT.contains(name) || arguments.contains("--out"));
        let is_for_cell = statement.starts_with("%%");
        if is_for_cell && !WRAPPERS.contains(name) {
            break;
        }
        let escape = end - statement.len() + escape;
        source.code.add_part(cell, start..escape);
        let wrapped = without_options(arguments);
        if is_magic && WRAPPERS.contains(name) && name != "capture" && is_python(wrapped) {
            state.read(wrapped);
            source.code.add_part(cell, end - wrapped.len()..end);
        } else {
            // Some value, which may be assigned, or be the whole of a block.
            source.code.push(if end - escape > 3 { "..." } else { "0" }, cell.place(escape as u32));
            source.code.add_part(cell, end - 1..end);
            is_in_magic = line.ends_with("\\\n");
        }
    }
    source
}

fn is_python(statement: &str) -> bool {
    !statement.trim().is_empty() && escape_in(statement).is_none()
}

/// Where a statement stops being Python.
fn escape_in(statement: &str) -> Option<usize> {
    let is_plain = |c: char| c.is_alphanumeric() || "_.,*[]() ".contains(c);
    let (word, rest) = statement.trim_end().split_once(' ').unwrap_or_default();
    let is_automatic = AUTOMATIC.contains(word)
        && rest.starts_with(|c: char| c.is_alphanumeric() || c == '~')
        && !matches!(rest.split(' ').next(), Some("if" | "in" | "is" | "and" | "or" | "not"))
        || matches!(word, "cd" | "ls" | "rm" | "cat" | "mkdir")
            && rest.starts_with(['.', '/', '-'])
            && !rest.contains('=');
    let asks_for_help =
        statement.trim_end().ends_with('?') && !statement.contains(['#', '"', '\'']);
    if statement.starts_with(['%', '!', '?', '/', ',', ';']) || asks_for_help || is_automatic {
        return Some(0);
    }
    let value = statement.trim_start_matches(is_plain).strip_prefix('=')?.trim_start();
    value.starts_with(['%', '!']).then_some(statement.len() - value.len())
}

fn without_options(mut arguments: &str) -> &str {
    let mut takes_value = false;
    loop {
        arguments = arguments.trim_start_matches(' ');
        let (word, rest) = arguments.split_once(' ').unwrap_or((arguments, ""));
        if word.is_empty() || !(takes_value || word.starts_with('-')) {
            return arguments;
        }
        (takes_value, arguments) = (VALUED_OPTIONS.contains(word), rest);
    }
}

/// What the lines so far leave open. A line that starts with `%` inside brackets is Python.
#[derive(Default)]
struct State {
    depth: usize,
    quote: Option<&'static str>,
    is_continued: bool,
}

impl State {
    fn is_between_statements(&self) -> bool {
        self.depth == 0 && self.quote.is_none() && !self.is_continued
    }

    fn read(&mut self, line: &str) {
        let mut rest = line.as_bytes();
        self.is_continued = false;
        while let Some(&byte) = rest.first() {
            let starts = |quote: &&str| rest.starts_with(quote.as_bytes());
            let mut length = 1;
            match (self.quote, byte) {
                (_, b'\\') => (length, self.is_continued) = (2, rest == b"\\\n"),
                (Some(quote), _) if starts(&quote) => (length, self.quote) = (quote.len(), None),
                (Some(quote), b'\n') if quote.len() == 1 => self.quote = None,
                (Some(_), _) => {}
                (None, b'#') => break,
                (None, b'(' | b'[' | b'{') => self.depth += 1,
                (None, b')' | b']' | b'}') => self.depth = self.depth.saturating_sub(1),
                (None, _) => {
                    self.quote = ["\"\"\"", "'''", "\"", "'"].into_iter().find(starts);
                    length = self.quote.map_or(1, str::len);
                }
            }
            rest = rest.get(length..).unwrap_or_default();
        }
    }
}
