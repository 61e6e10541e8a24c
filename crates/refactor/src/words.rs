//! Names and strings in plain text.

use sextant_facts::{Facts, MarkKind, Span};

/// Whether `name` is made of letters, digits and underscores, as Unicode's rule for identifiers has it.
pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|c| c == '_' || unicode_ident::is_xid_start(c))
        && name.chars().all(unicode_ident::is_xid_continue)
}

/// The span of a name that is written at an offset.
pub fn span_of(at: u32, name: &str) -> Span {
    Span::new(at, at + name.len() as u32)
}

/// The offsets at which `word` stands alone. Two underscores part the words of a query's keyword.
pub(crate) fn places<'t>(text: &'t str, word: &'t str) -> impl Iterator<Item = u32> + 't {
    let is_part = |c: char| c.is_alphanumeric() || c == '_';
    let stands_alone = move |&at: &usize| {
        let (before, after) = (&text[..at], &text[at + word.len()..]);
        let is_joined_before = before.strip_suffix("__").is_some_and(|it| it.ends_with(is_part));
        let is_joined_after = after.strip_prefix("__").is_some_and(|it| it.starts_with(is_part));
        (is_joined_before || !before.ends_with(is_part))
            && (is_joined_after || !after.starts_with(is_part))
    };
    memchr::memmem::find_iter(text.as_bytes(), word).filter(stands_alone).map(|at| at as u32)
}

/// The comments of a file, to be asked about many offsets.
pub(crate) struct Comments(Vec<Span>);

impl Comments {
    pub(crate) fn of(facts: &Facts) -> Self {
        let is_prose = |kind| matches!(kind, MarkKind::Comment | MarkKind::Docstring);
        Self(facts.marks.iter().filter(|it| is_prose(it.kind)).map(|it| it.span).collect())
    }

    pub(crate) fn hold(&self, at: u32) -> bool {
        self.0[..self.0.partition_point(|it| it.start <= at)]
            .last()
            .is_some_and(|it| it.contains(at))
    }
}

/// What lies between each pair of like quotes on one line, and holds no other quote or escape. It
/// knows no language, so the gap between two strings may be among them.
pub fn quoted_strings(text: &str) -> impl Iterator<Item = Span> {
    let quotes = memchr::memchr3_iter(b'"', b'\'', b'`', text.as_bytes());
    itertools::Itertools::tuple_windows(quotes)
        .filter(|&(open, close)| text.as_bytes()[open] == text.as_bytes()[close])
        .map(|(open, close)| Span::from(open + 1..close))
        .filter(|it| !it.is_empty() && !it.of(text).contains(['\n', '\\']))
}
