//! Names that no compiler follows: in a template's expressions, in settings, and in strings.
//!
//! Nothing here is parsed. Each place is judged by the few bytes around it.

use sextant_facts::{Dialect, MarkKind, Span};
use sextant_index::File;
use sextant_resolve::is_record;
use sextant_resolve::language::Words;

use crate::change::Source;
use crate::words::{is_word_character, whole_words};

/// How far back the start of an expression or of a comment is looked for, in bytes.
const LOOK_BACK: usize = 400;
const QUOTES: [char; 3] = ['"', '\'', '`'];
/// What joins the parts of a qualified name, longest first.
const JOINERS: [&str; 8] = ["::", "?.", "->", "\\\\", ".", ":", "#", "\\"];

static TEMPLATE_ENDINGS: Words = Words::new(
    "html htm xhtml jinja jinja2 j2 twig tmpl tpl gotmpl gohtml templ hbs handlebars mustache ejs \
     erb njk liquid heex eex cshtml razor jsp ftlh astro mako tera",
);
static SETTINGS_ENDINGS: Words =
    Words::new("ini cfg conf env properties xml service tf dockerfile mk");
/// Folders whose files describe, translate, record or bundle the application, and are no part of it.
static OTHER_FOLDERS: Words = Words::new(
    "doc docs documentation locale locales i18n l10n lang translations vendor third_party \
     node_modules dist testdata snapshots __snapshots__ cassettes alembic",
);

/// What kind of file a name stands in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Medium {
    Code,
    Template,
    Settings,
}

impl Medium {
    /// None for a file in which an old name does no harm.
    pub(crate) fn of(file: &File) -> Option<Self> {
        let folders = || file.folder().split('/');
        if is_record(file) || folders().any(|it| OTHER_FOLDERS.contains(it)) {
            return None;
        }
        let ending = file.name().rsplit_once('.').map(|(_, it)| it.to_ascii_lowercase());
        let is_filed = folders().any(|it| it == "templates");
        match (file.dialect(), ending.as_deref()) {
            _ if file.name().contains(".blade.") => Some(Self::Template),
            (dialect, _) if dialect.is_template() => Some(Self::Template),
            (dialect, _) if dialect.is_prose() && !is_filed => None,
            (dialect, _) if dialect.is_source() => Some(Self::Code),
            (Dialect::Json | Dialect::Toml | Dialect::Yaml, _) => Some(Self::Settings),
            (Dialect::Text | Dialect::Prose, _) if is_filed => Some(Self::Template),
            (Dialect::Text, Some(it)) if TEMPLATE_ENDINGS.contains(it) => Some(Self::Template),
            (Dialect::Text, it) if it.is_none_or(|it| SETTINGS_ENDINGS.contains(it)) => {
                Some(Self::Settings)
            }
            _ => None,
        }
    }
}

/// What a name stands in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    /// A string that holds nothing but the name and what it is joined to.
    String,
    /// An expression of a template.
    Expression,
    /// The words of a settings file.
    Setting,
    /// Code, a longer string, or a template's own text.
    Other,
}

/// One occurrence of a name, outside comments.
pub(crate) struct Mention<'t> {
    pub(crate) span: Span,
    pub(crate) place: Place,
    /// It is in a template, or in a component's markup.
    pub(crate) is_in_markup: bool,
    /// The names that are joined to its front: `shop` and `tax` in `shop.tax.rate`.
    pub(crate) qualifier: Vec<&'t str>,
    /// The text before the qualifier, and after the name.
    before: &'t str,
    after: &'t str,
}

/// The occurrences of `name` as a whole word.
pub(crate) fn find<'t>(source: Source<'t>, medium: Medium, name: &str) -> Vec<Mention<'t>> {
    let mut mentions = in_text(source.text, medium, name);
    let inert = [MarkKind::Comment, MarkKind::Docstring, MarkKind::Output];
    mentions.retain(|it| !source.is_marked(it.span.start, &inert));
    mentions
}

fn in_text<'t>(text: &'t str, medium: Medium, name: &str) -> Vec<Mention<'t>> {
    let mut starts = whole_words(text, name).take(super::MAX_FINDINGS_PER_FILE).peekable();
    let has_markup = starts.peek().is_some() && (medium == Medium::Template || is_component(text));
    let [scripts, styles] =
        ["script", "style"].map(|tag| if has_markup { blocks(text, tag) } else { Vec::new() });
    let mention = |at: usize| {
        let is_within = |blocks: &[Span]| blocks.iter().any(|it| it.contains(at as u32));
        let is_in_block = is_within(&scripts) || is_within(&styles);
        let is_in_markup = has_markup && (medium == Medium::Template || !is_in_block);
        let (qualifier, before) =
            split_qualifier(&text[text.floor_char_boundary(at.saturating_sub(LOOK_BACK))..at]);
        let after = &text[at + name.len()..];
        let after = &after[..after.floor_char_boundary(LOOK_BACK)];
        if (is_in_markup && is_in_markup_comment(before))
            || (medium == Medium::Settings && is_in_line_comment(before))
        {
            return None;
        }
        let place = match expression_so_far(before, is_in_block).filter(|_| is_in_markup) {
            Some(expression) if !ends_in_string(expression) => Place::Expression,
            _ if medium == Medium::Settings => Place::Setting,
            _ if is_whole_string(before, after) => Place::String,
            _ => Place::Other,
        };
        Some(Mention {
            span: (at..at + name.len()).into(),
            place,
            is_in_markup,
            qualifier,
            before,
            after,
        })
    };
    starts.filter_map(mention).collect()
}

impl<'t> Mention<'t> {
    /// Whether it is looked up on something: `order.total`, `.Total`, `orders[0].total`.
    pub(crate) fn is_member(&self) -> bool {
        !self.qualifier.is_empty() || (self.before.ends_with('.') && !self.before.ends_with(".."))
    }

    /// Whether no other name is joined to it.
    pub(crate) fn is_alone(&self) -> bool {
        self.qualifier.is_empty() && self.next_name().is_none()
    }

    /// The name that is joined to its end: `rate` in `tax.rate`.
    pub(crate) fn next_name(&self) -> Option<&'t str> {
        let rest = JOINERS.iter().find_map(|it| self.after.strip_prefix(it))?;
        rest.split(|c| !is_word_character(c)).next().filter(|it| !it.is_empty())
    }

    /// The names of the argument before its string: `shop` and `tax` in `patch(shop.tax, "rate")`.
    pub(crate) fn previous_argument(&self) -> Option<Vec<&'t str>> {
        let argument = self.before.strip_suffix(QUOTES)?.trim_end().strip_suffix(',')?;
        let argument = argument.trim_end_matches(".prototype").trim_end_matches(".class");
        let last = Some(last_word(argument)).filter(|it| !it.is_empty())?;
        let (mut names, _) = split_qualifier(&argument[..argument.len() - last.len()]);
        names.push(last);
        Some(names)
    }

    /// Whether it is given a value here, as a key, a keyword or a variable is.
    pub(crate) fn is_given_a_value(&self) -> bool {
        let rest = self.after.trim_start_matches(QUOTES).trim_start_matches([']', '?', ' ']);
        let is_bound = self.place == Place::Expression
            && !self.is_member()
            && (self.before.ends_with(" as ") || self.before.ends_with("for "));
        is_bound || (rest.starts_with([':', '=']) && !rest[1..].starts_with([':', '=']))
    }

    /// Whether a hyphen makes it part of a longer word.
    pub(crate) fn is_hyphenated(&self) -> bool {
        self.before.strip_suffix('-').is_some_and(|it| it.ends_with(is_word_character))
            || self.after.strip_prefix('-').is_some_and(|it| it.starts_with(char::is_alphabetic))
    }

    /// The folders written before it, where it is a file's name; none if those are not plain.
    pub(crate) fn folders(&self) -> Option<Vec<&'t str>> {
        let is_in_path = |c| is_word_character(c) || "/.-".contains(c);
        let (rest, path) = self.before.split_at(self.before.trim_end_matches(is_in_path).len());
        let opens = rest.is_empty()
            || rest.ends_with(QUOTES)
            || rest.ends_with([' ', '\t', '\n', '=', '(']);
        let closes = !self.after.starts_with(is_in_path);
        let is_plain = opens
            && closes
            && self.qualifier.is_empty()
            && (path.is_empty() || path.ends_with('/'));
        let is_quoted = rest.ends_with(QUOTES) || self.place == Place::Setting;
        (is_plain && is_quoted)
            .then(|| path.split('/').filter(|it| !matches!(*it, "" | "." | "..")).collect())
    }
}

/// Whether code sits in blocks amid markup.
fn is_component(text: &str) -> bool {
    let start = text.trim_start();
    start.starts_with('<') && !start.starts_with("<?") && text.contains("<script")
}

/// What stands between each pair of these tags.
fn blocks(text: &str, tag: &str) -> Vec<Span> {
    let (opener, closer) = (format!("<{tag}"), format!("</{tag}"));
    let (mut blocks, mut from) = (Vec::new(), 0);
    while let Some(start) = text[from..].find(&opener).map(|at| from + at) {
        from = text[start..].find(&closer).map_or(text.len(), |at| start + at);
        blocks.push((start..from).into());
    }
    blocks
}

fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(is_word_character).len()..]
}

/// The names that are joined to the end of `before`, and what precedes them.
fn split_qualifier(mut before: &str) -> (Vec<&str>, &str) {
    let mut qualifier = Vec::new();
    while let Some(rest) = JOINERS.iter().find_map(|it| before.strip_suffix(it))
        && let word = last_word(rest)
        && !word.is_empty()
    {
        qualifier.insert(0, word);
        before = &rest[..rest.len() - word.len()];
    }
    (qualifier, before)
}

/// What follows the last `opener`, unless `closer` does.
fn unclosed<'t>(before: &'t str, opener: &str, closer: &str) -> Option<&'t str> {
    before.rsplit_once(opener).map(|(_, rest)| rest).filter(|rest| !rest.contains(closer))
}

fn is_in_markup_comment(before: &str) -> bool {
    let comments = [
        ("<!--", "-->"),
        ("{# ", "#}"),
        ("{{!", "}}"),
        ("{{--", "--}}"),
        ("/* ", "*/"),
        ("<%#", "%>"),
        ("{% comment", "endcomment"),
    ];
    comments.iter().any(|(opener, closer)| unclosed(before, opener, closer).is_some())
}

fn is_in_line_comment(before: &str) -> bool {
    let line = before.rsplit('\n').next().unwrap_or_default();
    line.trim_start().starts_with(['#', ';', '/'])
        || line.contains(" # ")
        || unclosed(before, "<!--", "-->").is_some()
}

/// The start of the template's expression that `before` ends in. In a block of script or style,
/// a single brace opens none.
fn expression_so_far(before: &str, is_in_block: bool) -> Option<&str> {
    let tags = [("{{", "}}"), ("{%", "%}"), ("<%", "%>"), ("{!!", "!!}")];
    let in_tag = tags.iter().filter_map(|(opener, closer)| unclosed(before, opener, closer));
    let in_markup = || {
        unclosed(before, "{", "}")
            .or_else(|| bound_attribute(before))
            .or(before.ends_with('@').then_some(""))
    };
    in_tag.min_by_key(|it| it.len()).or_else(|| in_markup().filter(|_| !is_in_block))
}

/// The start of the attribute's value that `before` ends in, if the attribute takes code.
fn bound_attribute(before: &str) -> Option<&str> {
    let (tag, value) = before.rsplit_once("=\"").filter(|(_, value)| !value.contains('"'))?;
    let attribute = tag.rsplit(char::is_whitespace).next()?;
    let prefixes = ["@", ":", "(", "[", "*", "v-", "x-", "ng-", "on", "asp-for"];
    prefixes.iter().any(|it| attribute.starts_with(it)).then_some(value)
}

fn ends_in_string(code: &str) -> bool {
    let step = |open: Option<char>, c: char| match open {
        None => Some(c).filter(|c| QUOTES.contains(c)),
        Some(quote) => (quote != c).then_some(quote),
    };
    code.chars().fold(None, step).is_some()
}

/// A minus before the name only reverses an order, as in `"-total"`.
fn is_whole_string(before: &str, after: &str) -> bool {
    let rest = after.trim_start_matches(|c| is_word_character(c) || ".:#\\".contains(c));
    let opener = before.strip_suffix('-').unwrap_or(before).chars().next_back();
    opener.is_some_and(|quote| QUOTES.contains(&quote) && rest.starts_with(quote))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const PIECES: [&str; 24] = [
        "rate",
        "é",
        "tax",
        ".",
        "::",
        "{{",
        "}}",
        "{",
        "}",
        "\"",
        "'",
        "=\"",
        " ",
        "\n",
        "<script>",
        "</script>",
        "<style",
        "<!--",
        "#",
        ",",
        "/",
        "-",
        ":",
        "@",
    ];

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_mention_is_the_name_with_the_words_that_stand_before_it(
            pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 0..400),
            medium in prop::sample::select(&[Medium::Code, Medium::Template, Medium::Settings][..]),
        ) {
            let text = pieces.concat();
            for mention in in_text(&text, medium, "rate") {
                prop_assert_eq!(mention.span.of(&text), "rate");
                let mut before = text[..mention.span.start as usize].rsplit(|c| !is_word_character(c));
                for word in mention.qualifier.iter().rev() {
                    prop_assert!(before.find(|it| !it.is_empty()).is_some_and(|it| it.ends_with(word)));
                }
                let words = mention.previous_argument().unwrap_or_default().into_iter().chain(mention.next_name());
                prop_assert!(words.chain(mention.folders().unwrap_or_default()).all(|it| text.contains(it)));
                prop_assert!(!mention.is_given_a_value() || text.contains([':', '=']));
            }
        }
    }
}
