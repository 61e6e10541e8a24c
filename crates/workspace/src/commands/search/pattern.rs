//! A search pattern, read as text, as a regex, or as either.

use globset::{GlobBuilder, GlobMatcher};
use grep_matcher::Matcher;
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use regex_syntax::hir::Hir;

use super::sieve::{Needs, is_utf16};
use crate::failure::{Cannot, Result, fail};

const MAX_PATTERN_BYTES: usize = 64 << 10;

pub(super) struct Pattern {
    pub(super) matcher: RegexMatcher,
    /// It holds a line end, so a match may span lines.
    pub(super) is_multi_line: bool,
    pub(super) needs: Needs,
    /// Where `matcher` takes either reading: the literal one alone, and the regex alone.
    apart: Option<(RegexMatcher, RegexMatcher)>,
    wildcards: Option<GlobMatcher>,
}

/// Matches a whole path, or its end from any `/`.
pub(super) fn wildcards(pattern: &str) -> Option<GlobMatcher> {
    let literal =
        |c: char| if "*?".contains(c) { c.to_string() } else { globset::escape(&c.to_string()) };
    let glob: String = pattern.trim_start_matches("./").chars().map(literal).collect();
    let glob = GlobBuilder::new(&format!("**/{glob}"))
        .case_insensitive(true)
        .backslash_escape(false)
        .build();
    Some(glob.ok().filter(|_| pattern.contains(['*', '?']))?.compile_matcher())
}

fn parse(regex: &str) -> Result<Hir> {
    regex_syntax::ParserBuilder::new()
        .utf8(false)
        .build()
        .parse(regex)
        .cannot("read the regex", regex)
}

impl Pattern {
    pub(super) fn new(
        text: &str,
        is_regex: Option<bool>,
        whole_word: bool,
        mode: &str,
    ) -> Result<Self> {
        if text.is_empty() || text.len() > MAX_PATTERN_BYTES {
            fail!("a pattern must have 1 to {MAX_PATTERN_BYTES} bytes");
        }
        let literal = regex_syntax::escape(text);
        let is_glob = mode == "path"
            && text.contains(['*', '?'])
            && !text.contains(['\\', '^', '$', '|'])
            && !text.contains(".*");
        // As a regex, `a || b` has an empty branch, and so matches every line.
        let may_be_regex = literal != text && !text.contains("||") && !is_glob;
        let build = |readings: &[&str]| Self::build(readings, whole_word);
        let pattern = match is_regex {
            Some(true) => build(&[text])?,
            None if may_be_regex => match build(&[&literal, text]) {
                Ok(either) => {
                    let apart = Some((build(&[&literal])?.matcher, build(&[text])?.matcher));
                    Self { apart, ..either }
                }
                Err(_) => build(&[&literal])?,
            },
            _ => build(&[&literal])?,
        };
        let has_wildcards =
            mode != "content" && is_regex != Some(true) && text.contains(['*', '?']);
        Ok(Self { wildcards: has_wildcards.then(|| wildcards(text)).flatten(), ..pattern })
    }

    fn build(readings: &[&str], whole_word: bool) -> Result<Self> {
        let readings: Vec<_> = readings.iter().map(|it| it.replace('\n', r"\r?\n")).collect();
        let parsed: Vec<_> = readings.iter().map(|it| parse(it)).collect::<Result<_>>()?;
        let mut builder = RegexMatcherBuilder::new();
        builder
            .case_insensitive(true)
            .multi_line(true)
            .crlf(true)
            .word(whole_word)
            .size_limit(20 << 20);
        let (matcher, is_multi_line) = match builder.build_many(&readings) {
            Ok(matcher) => (matcher, false),
            Err(_) => {
                let matcher = builder.line_terminator(None).build_many(&readings);
                (matcher.cannot("compile", readings.join("|"))?, true)
            }
        };
        let needs = Needs::Any(parsed.iter().map(Needs::of).collect());
        Ok(Self { matcher, is_multi_line, needs, apart: None, wildcards: None })
    }

    /// A regex is several times quicker alone, and the literal reading seldom adds a match.
    pub(super) fn matcher_for(&self, bytes: &[u8]) -> &RegexMatcher {
        match &self.apart {
            Some((literal, regex)) if !is_utf16(bytes) && literal.is_match(bytes) == Ok(false) => {
                regex
            }
            _ => &self.matcher,
        }
    }

    pub(super) fn matches_path(&self, path: &str) -> bool {
        self.matcher.is_match(path.as_bytes()) == Ok(true)
            || self.wildcards.as_ref().is_some_and(|glob| glob.is_match(path))
    }
}
