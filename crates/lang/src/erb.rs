//! ERB templates, whose tags together are one Ruby program.

use sextant_facts::{Dialect, Facts, Language, Unparsed};
use sextant_syntax::{Extractor, SyntaxError};

/// Reads Ruby through the extractor that it holds, and ERB by blanking all that is not Ruby.
pub(crate) struct WithErb<R>(pub(crate) R);

impl<R: Extractor> Extractor for WithErb<R> {
    fn extract(&self, dialect: Dialect, text: &str) -> Result<Facts, Unparsed> {
        if dialect != Dialect::Erb {
            return self.0.extract(dialect, text);
        }
        let mut facts = self.0.extract(Dialect::Ruby, &ruby_in(text).0)?;
        facts.relocate(text, |at| at);
        Ok(facts)
    }

    fn syntax_errors(&self, dialect: Dialect, text: &str) -> Vec<SyntaxError> {
        if dialect != Dialect::Erb {
            return self.0.syntax_errors(dialect, text);
        }
        let (code, unclosed) = ruby_in(text);
        unclosed.into_iter().chain(self.0.syntax_errors(Dialect::Ruby, &code)).collect()
    }

    fn line_comment(&self, language: Language) -> &'static str {
        self.0.line_comment(language)
    }
}

/// A tag that never closes, or else what `scan` finds in the code.
pub(crate) fn fault(
    text: &str,
    scan: impl FnOnce(&str) -> Option<SyntaxError>,
) -> Option<SyntaxError> {
    let (code, unclosed) = ruby_in(text);
    unclosed.or_else(|| scan(&code))
}

/// The code of a template with every offset kept, and any tag that never closes.
fn ruby_in(text: &str) -> (String, Option<SyntaxError>) {
    let mut code = String::with_capacity(text.len());
    let blank_to = |code: &mut String, end: usize| {
        let markup = text[code.len()..end].bytes();
        code.extend(markup.map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
    };
    let (mut next, mut unclosed) = (0, None);
    while let Some(open) = text[next..].find("<%").map(|it| next + it) {
        next = open + 2;
        if text[next..].starts_with('%') {
            continue;
        }
        let Some(close) = text[next..].find("%>").map(|it| next + it) else {
            let message = "this `<%` is never closed".to_owned();
            unclosed = Some(SyntaxError { span: (open..next).into(), message });
            break;
        };
        let inside = text[next..close].trim_start_matches(['=', '-']);
        if !inside.starts_with('#') {
            blank_to(&mut code, close - inside.len());
            code.push_str(inside.trim_end_matches(['-', '=']));
            blank_to(&mut code, close);
            // It ends the statement, and any comment.
            code.push('\n');
        }
        next = close + 2;
    }
    blank_to(&mut code, text.len());
    (code, unclosed)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{facts, survives_damage, syntax_errors};

    const SAMPLE: &str = "<h1>café total</h1><%# old(1) %><%% literal %>\n\
        <% items.each do |item| # each %><%== price(item) -%>\n<%- end %><%= footer %>";

    #[test]
    fn only_the_tags_are_code() {
        let facts = facts(Dialect::Erb, SAMPLE);
        let place = |it: &sextant_facts::Reference| {
            format!("{}:{}", &facts[it.name], facts.lines.line_of(it.at))
        };
        let uses: Vec<_> = facts.references.iter().map(place).collect();
        for wanted in ["items:2", "price:2", "footer:3"] {
            assert!(uses.iter().any(|it| it == wanted), "{wanted} in {uses:?}");
        }
        assert!(["total", "old", "literal"].iter().all(|it| facts.names.find(it).is_none()));
        assert_eq!(syntax_errors(Dialect::Erb, SAMPLE), []);
    }

    #[test]
    fn an_open_block_or_tag_is_an_error() {
        for text in ["<% if a %>b", "<p><%= a </p>"] {
            assert_ne!(syntax_errors(Dialect::Erb, text), [], "{text}");
        }
    }

    #[test]
    fn damaged_templates_never_panic() {
        survives_damage(Dialect::Erb, SAMPLE);
    }
}
