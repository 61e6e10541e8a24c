//! Literals that a name gives away: `password = "..."`, `"api_key": "..."`, `DB_SECRET: ...`.

use std::ops::Range;

use sextant_facts::Dialect;

use super::{Secret, SecretKind, is_placeholder, looks_generated};
use crate::{dialect_of, terms};

const MAX_VALUE_BYTES: usize = 4096;
const QUOTES: [char; 3] = ['"', '\'', '`'];

/// What a name says of its value.
#[derive(Clone, Copy, PartialEq)]
enum Claim {
    Secret,
    /// Lexers have tokens and maps have keys, so the value must look the part.
    Maybe,
}

/// Whether an unquoted word after `=` or `:` is a literal in this file, rather than an expression.
pub(super) fn has_bare_values(path: &str) -> bool {
    let is_markup = [".html", ".htm", ".css", ".scss", ".proto", ".graphql"]
        .iter()
        .any(|end| path.ends_with(end));
    !path.is_empty()
        && !is_markup
        && matches!(dialect_of(path), Dialect::Yaml | Dialect::Bash | Dialect::Text)
}

/// The literal given to the name at `word`, if that is a secret's name.
pub(super) fn value(text: &str, word: Range<usize>, has_bare_values: bool) -> Option<Secret> {
    let name = &text[word.clone()];
    let claim = claim(name)?;
    let before = &text[..word.start];
    let after = &text[word.end..text.floor_char_boundary(word.end + MAX_VALUE_BYTES)];
    let (value, is_quoted) = literal(before, name, after, has_bare_values)?;
    let is_generated = looks_generated(value);
    // A variable in capitals is a setting, as a lexer's `token` is not.
    let is_setting = is_constant(name)
        && name.contains('_')
        && value.len() >= 8
        && value.contains(char::is_numeric);
    let is_claimed =
        (claim == Claim::Secret || is_setting) && !is_about_a_secret(value, name, is_quoted);
    let kind = if is_generated { SecretKind::GeneratedValue } else { SecretKind::PlainValue };
    let start = value.as_ptr().addr() - text.as_ptr().addr();
    let is_secret =
        !is_placeholder(value) && (is_claimed || (is_generated && !value.contains("://")));
    is_secret.then(|| Secret { span: (start..start + value.len()).into(), kind })
}

fn claim(name: &str) -> Option<Claim> {
    let ends_with = |text: &str, end: &str| {
        text.len().checked_sub(end.len()).is_some_and(|at| text[at..].eq_ignore_ascii_case(end))
    };
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
    if ["password", "passwd", "passphrase", "secret", "secret_key_base"]
        .iter()
        .any(|end| ends_with(name, end))
    {
        return Some(Claim::Secret);
    }
    let last = ["key", "token", "pass", "pwd", "auth", "credential", "credentials"]
        .into_iter()
        .find(|end| ends_with(name, end))?;
    let stem = name[..name.len() - last.len()].trim_end_matches(['_', '-']);
    let follows = |words: &[&str]| words.iter().any(|word| ends_with(stem, word));
    let is_a_part = terms::parts(name).last().is_some_and(|part| part.len() == last.len());
    match last {
        "key"
            if follows(&[
                "api",
                "secret",
                "access",
                "private",
                "signing",
                "encryption",
                "master",
            ]) =>
        {
            Some(Claim::Secret)
        }
        "key" => (is_constant(name) && !stem.is_empty() && !follows(&["public", "cache"])
            || follows(&["account", "auth", "license"]))
        .then_some(Claim::Maybe),
        "token" if follows(&["api", "access", "auth", "refresh", "bearer", "secret", "bot"]) => {
            Some(Claim::Secret)
        }
        "pass" | "pwd" if follows(&["db", "user", "admin", "smtp", "mail", "sql", "redis"]) => {
            Some(Claim::Secret)
        }
        _ => is_a_part.then_some(Claim::Maybe),
    }
}

/// The literal that `after` gives to `name`, and whether it is in quotes.
fn literal<'t>(
    before: &str,
    name: &str,
    after: &'t str,
    has_bare_values: bool,
) -> Option<(&'t str, bool)> {
    let bare = |text: &'t str, ends: &[char]| Some((text.split(ends).next()?.trim_end(), false));
    if let Some(element) = after.strip_prefix('>').filter(|_| before.ends_with('<')) {
        return element
            .split_once("</")
            .filter(|(value, _)| !value.contains(['<', '\n']))
            .map(|(value, _)| (value, true));
    }
    // A parameter of a URL or a connection string.
    if let Some(parameter) = after.strip_prefix('=').filter(|_| before.ends_with(['?', '&', ';'])) {
        return bare(parameter, &['&', ';', '"', '\'', '`', ' ', '\n']);
    }
    // Kubernetes gives a variable's `name` on one line and its `value` on the next.
    let is_listed = before.trim_end_matches(QUOTES).ends_with("name: ");
    let listed =
        after.trim_start_matches(QUOTES).trim_start().strip_prefix("value").filter(|_| is_listed);
    let rest = listed
        .unwrap_or(after)
        .trim_start_matches(QUOTES)
        .trim_start_matches([']', ')'])
        .trim_start_matches([' ', '\t']);
    if rest.starts_with("==") || rest.starts_with("::") {
        return None;
    }
    // The fallback for an environment variable.
    let is_looked_up =
        is_constant(name) && before.trim_end_matches(QUOTES).ends_with(['(', '.', '[']);
    let fallbacks: &[&str] = if is_looked_up { &[",", "||", "??", "or "] } else { &[] };
    let mut operators = [":=", "=>", "=", ":"].iter().chain(fallbacks);
    let given = operators.find_map(|operator| rest.strip_prefix(operator));
    // `ready ? "password" : "text"` gives nothing to anything.
    if before.trim_end_matches(QUOTES).ends_with("? ")
        || before.trim_end_matches(QUOTES).ends_with("case ")
    {
        return None;
    }
    let defined = before.ends_with("#define ").then_some(rest);
    let is_block = rest.starts_with(":\n") && !has_bare_values;
    if let Some(value) = given
        .or(defined)
        .filter(|_| !is_block)
        .and_then(quoted)
        .or_else(|| quoted(after_type(rest)?))
    {
        return Some((value, true));
    }
    let given = given?.trim_start_matches([' ', '\t']);
    let folded = given
        .strip_prefix(['|', '>'])
        .map(|block| block.trim_start_matches(['-', '+']).trim_start());
    let (value, _) = bare(folded.unwrap_or(given), &['\n'])?;
    let value = value.split(" #").next()?.trim_end_matches([' ', '\\']);
    let word = value.split(' ').next()?;
    if has_bare_values {
        return Some((value, false));
    }
    // In prose and messages, `NAME=value` is a line of shell.
    (after.starts_with('=') && is_constant(name) && !word.contains(['(', '[', '.']))
        .then_some((word.trim_end_matches(QUOTES), false))
}

/// What follows the `=` of `: str = ` or `string = `.
fn after_type(text: &str) -> Option<&str> {
    let (written, rest) = text[..text.floor_char_boundary(40)].split_once(" = ")?;
    let is_type = written
        .trim_start_matches(':')
        .chars()
        .all(|c| c.is_alphanumeric() || " &'[]|?".contains(c));
    is_type.then(|| &text[text.floor_char_boundary(40) - rest.len()..])
}

/// The contents of the string that starts `text`.
fn quoted(text: &str) -> Option<&str> {
    let text = text.trim_start_matches([' ', '\t', '\n', '(']);
    let text = text.strip_prefix(['b', 'r', 'u', '@']).unwrap_or(text);
    let quote = text.chars().next().filter(|c| QUOTES.contains(c))?;
    let contents = text.strip_prefix("\"\"\"").unwrap_or(&text[1..]);
    let mut is_escaped = false;
    let end = contents.find(|c| {
        let ends = c == '\n' || (c == quote && !is_escaped);
        is_escaped = c == '\\' && !is_escaped;
        ends
    })?;
    contents[end..].starts_with(quote).then(|| &contents[..end])
}

/// Whether `value` labels, locates or types a secret rather than being one.
fn is_about_a_secret(value: &str, name: &str, is_quoted: bool) -> bool {
    let is_wordy = value.chars().all(|c| c.is_alphabetic() || " _-.:/".contains(c));
    let is_in_name = |word: &str| terms::parts(name).any(|part| part.eq_ignore_ascii_case(word));
    let names_it = is_wordy && terms::parts(value).all(is_in_name);
    let is_variable = is_wordy && is_constant(value) && value.contains('_');
    let is_sentence = value.contains(' ')
        && value.starts_with(char::is_uppercase)
        && !value.contains(char::is_numeric);
    let is_path =
        ["./", "../", "~/", "/run/", "/etc/"].iter().any(|start| value.starts_with(start));
    let is_keyword = [
        "true", "false", "null", "none", "nil", "yes", "no", "string", "str", "required", "inherit",
    ]
    .iter()
    .any(|keyword| value.eq_ignore_ascii_case(keyword));
    let is_expression = !is_quoted
        && (value.ends_with([')', ',', ';', '{', '[']) || value.starts_with(['$', '*', '&', '!']));
    // A dependency may be called `auth-token`.
    let is_version = value
        .trim_start_matches(['^', '~', '>', '=', 'v'])
        .split('.')
        .take(3)
        .filter(|part| part.starts_with(char::is_numeric))
        .count()
        == 3;
    is_version
        || names_it
        || is_variable
        || is_sentence
        || is_path
        || is_keyword
        || is_expression
        || value.starts_with(' ')
}

fn is_constant(name: &str) -> bool {
    !name.contains(char::is_lowercase)
}
