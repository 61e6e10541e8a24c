//! Secrets that their own shape gives away.

use std::ops::Range;

use memchr::memmem;

use super::{Secret, SecretKind, is_placeholder, looks_generated, runs};

pub(super) const KEY_HEADER: &[u8] = b"-----BEGIN ";
/// Twice an 8,192-bit RSA key.
pub(super) const MAX_KEY_BYTES: usize = 13_000;
/// Room for the headers of an encrypted or PGP key.
const MAX_PREAMBLE_BYTES: usize = 300;
const SLACK_HOOK: &str = "hooks.slack.com/services/";

/// Each issuer's prefix, with the shortest run of letters and digits that its tokens hold.
#[rustfmt::skip]
const PREFIXES: &[(&str, usize)] = &[
    ("ghp_", 20), ("gho_", 20), ("ghu_", 20), ("ghs_", 20), ("ghr_", 20), ("github_pat_", 20),
    ("glpat-", 8), ("xoxb-", 9), ("xoxp-", 9), ("xoxa-", 9), ("xoxs-", 9), ("xapp-", 9),
    ("sk-", 16), ("sk_live_", 16), ("sk_test_", 16), ("rk_live_", 16), ("whsec_", 20),
    ("AIza", 10), ("GOCSPX-", 10), ("ya29.", 16), ("npm_", 30), ("pypi-", 30), ("hf_", 30),
    ("gsk_", 30), ("xai-", 30), ("SG.", 16), ("dop_v1_", 30), ("shpat_", 30), ("hvs.", 20),
    ("lin_api_", 30), ("dckr_pat_", 10), ("AGE-SECRET-KEY-", 30), ("eyJ", 16),
];

/// The token that starts at `word`, or that follows it as in `Bearer TOKEN`.
pub(super) fn token(text: &str, word: Range<usize>) -> Option<Secret> {
    let found = |range: Range<usize>| Some(Secret { span: range.into(), kind: SecretKind::Token });
    let (name, rest) = (&text[word.clone()], &text[word.start..]);
    let is_aws = name.len() == 20 && (name.starts_with("AKIA") || name.starts_with("ASIA"));
    if is_aws && name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit()) {
        return found(word);
    }
    let lead_in = match name {
        "Bearer" | "Basic" | "Token" => name.len() + 1,
        "hooks" if rest.starts_with(SLACK_HOOK) => SLACK_HOOK.len(),
        _ => 0,
    };
    if lead_in > 0 {
        let value = leading(rest.get(lead_in..)?, b"_-.+/=");
        let start = word.start + lead_in;
        let is_set_off = rest[..lead_in].ends_with([' ', '/']);
        return found(start..start + value.len()).filter(|_| is_set_off && looks_generated(value));
    }
    let first = name.as_bytes()[0];
    let mut issuers = PREFIXES.iter().filter(|(prefix, _)| prefix.as_bytes()[0] == first);
    let &(prefix, shortest) = issuers.find(|(prefix, _)| rest.starts_with(prefix))?;
    let is_dotted = prefix.ends_with('.') || prefix == "eyJ";
    let whole = leading(rest, if is_dotted { b"_-." } else { b"_-" }).trim_end_matches('.');
    let body = whole.get(prefix.len()..)?;
    let has_run = runs(body, |byte| byte.is_ascii_alphanumeric()).any(|run| run.len() >= shortest);
    // After a dot comes a member's name as often as a token; and any JSON encodes to `eyJ`.
    let is_plausible =
        !is_dotted || (looks_generated(body) && (prefix != "eyJ" || body.contains('.')));
    found(word.start..word.start + whole.len()).filter(|_| has_run && is_plausible)
}

/// The letters, digits and `others` that start `text`, up to the length of the longest secret.
fn leading<'t>(text: &'t str, others: &[u8]) -> &'t str {
    let belongs = |byte: &u8| byte.is_ascii_alphanumeric() || others.contains(byte);
    &text[..text.bytes().take(MAX_KEY_BYTES).take_while(belongs).count()]
}

/// Adds the body of each private key. Code that only mentions the header has no body.
pub(super) fn private_keys(text: &str, found: &mut Vec<Secret>) {
    let is_encoded = |byte: u8| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte);
    let within =
        |start: usize, length: usize| &text[start..text.floor_char_boundary(start + length)];
    for header in memmem::find_iter(text.as_bytes(), KEY_HEADER) {
        let Some(label) = within(header, 60).find("PRIVATE KEY") else { continue };
        let start = header + label;
        let preamble = within(start, MAX_PREAMBLE_BYTES);
        let preamble = preamble.split("-----END").next().unwrap_or(preamble);
        let is_body =
            |run: &Range<usize>| run.len() >= 40 || looks_generated(&preamble[run.clone()]);
        let Some(first) = runs(preamble, is_encoded).find(is_body) else { continue };
        let start = start + first.start;
        let body = within(start, MAX_KEY_BYTES);
        let length = body.find("-----END").unwrap_or_else(|| {
            let is_encoded_line = |line: &&str| runs(line, is_encoded).any(|run| run.len() >= 16);
            body.split_inclusive('\n').take_while(is_encoded_line).map(str::len).sum()
        });
        let span = (start..start + body[..length].trim_end().len()).into();
        found.push(Secret { span, kind: SecretKind::PrivateKey });
    }
}

/// Adds the password of each `scheme://user:password@host`, or the user where that is a token.
pub(super) fn url_passwords(text: &str, found: &mut Vec<Secret>) {
    for scheme in memmem::find_iter(text.as_bytes(), b"://") {
        let start = scheme + 3;
        let authority = leading(&text[start..], b"_-.~%!$&*+=:@{}^#");
        let Some((credentials, _)) = authority.rsplit_once('@') else { continue };
        let password = match credentials.split_once(':') {
            Some((_, password)) => password,
            None if looks_generated(credentials) => credentials,
            None => continue,
        };
        if !is_placeholder(password) {
            let end = start + credentials.len();
            found.push(Secret {
                span: (end - password.len()..end).into(),
                kind: SecretKind::UrlPassword,
            });
        }
    }
}
