//! The URLs of a prompt that may be the project's own.

use itertools::Itertools;

use super::is_unspaced;

pub(crate) const METHODS: [&str; 5] = ["get", "post", "put", "patch", "delete"];
const MAX_URLS: usize = 2;
const MAX_SEGMENTS: usize = 10;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Url {
    /// One of [`METHODS`].
    pub(crate) method: Option<&'static str>,
    /// It has a method or a port, where others may be links or paths on a disk.
    pub(crate) is_request: bool,
    /// Of its path. Never empty.
    pub(crate) segments: Vec<String>,
}

fn tokens(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || is_unspaced(c) || "\"'`(),;".contains(c))
}

pub(super) fn find(text: &str) -> Vec<Url> {
    let tokens = std::iter::once("").chain(tokens(text).filter(|token| !token.is_empty()));
    let urls = tokens.tuple_windows().filter_map(|(before, token)| {
        let method = METHODS.into_iter().find(|method| method.to_uppercase() == before);
        let path = token.split(['?', '#']).next()?.trim_end_matches(['.', ':', '!']);
        let (host, path) = path.split_once("://").map_or(path, |(_, rest)| rest).split_once('/')?;
        let is_url =
            host.is_empty() || host.contains(':') || token.contains("://") || method.is_some();
        let first = Some(host).filter(|host| method.is_some() && !host.contains(['.', ':']));
        let segments = first.into_iter().chain(path.split('/')).filter(|it| !it.is_empty());
        let segments = segments.map(str::to_owned).collect_vec();
        (is_url && (1..=MAX_SEGMENTS).contains(&segments.len())).then_some(Url {
            method,
            is_request: method.is_some() || host.contains(':'),
            segments,
        })
    });
    urls.unique().take(MAX_URLS).collect()
}

/// `text` without the scheme and host of each URL, which name nothing in a project.
pub(super) fn without_hosts(text: &str) -> String {
    let mut pieces = text.split("://");
    let mut kept = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        kept.truncate(kept.trim_end_matches(|c: char| c.is_ascii_alphabetic()).len());
        kept.push_str(
            piece.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || ".-:".contains(c)),
        );
    }
    kept
}
