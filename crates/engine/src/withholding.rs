//! Keeps the root's list of withheld files in step with the settings file and with Pi's hooks.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::Deserialize;
use sextant_index::{Root, Withheld};
use ts_rs::TS;

use crate::settings;

const KEY: &str = "neverQuote";
const READ_IS_OFF: &str = "Pi's `read` tool is switched off";

/// News of the guards on Pi's `read`.
#[derive(Debug, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ReadGuards {
    /// Refusals that this process has not been told of.
    pub refused: Vec<Refusal>,
    /// The tool is switched off.
    pub is_off: bool,
    /// All that another agent's settings keep from its model, in place of any earlier list.
    #[serde(skip)]
    pub denied: Vec<Denial>,
}

/// Files that another agent may not read.
#[derive(Clone, Debug, PartialEq)]
pub struct Denial {
    /// The folder at which the rule starts.
    pub base: PathBuf,
    /// A path from there, which may have wildcards.
    pub glob: PathBuf,
    /// Which rule says so.
    pub reason: String,
}

/// A read that a hook refused.
#[derive(Debug, Deserialize, TS)]
pub struct Refusal {
    /// The file's absolute path.
    pub path: String,
    /// What the hook said.
    pub reason: String,
}

#[derive(Default)]
pub(crate) struct Withholding {
    /// The settings file as last read.
    settings: Option<Result<Vec<u8>, io::ErrorKind>>,
    /// What it lists, and the refusals.
    withheld: Withheld,
    guards: ReadGuards,
}

impl Withholding {
    /// Reads the settings again, so that a server follows them. Returns a warning if they are newly broken.
    pub(crate) fn refresh(&mut self, root: &Root) -> Option<String> {
        let path = settings::path("sextant")?;
        let settings = fs::read(&path).map_err(|error| error.kind());
        if self.settings.as_ref() == Some(&settings) {
            return None;
        }
        let listed = match &settings {
            Ok(bytes) => patterns(bytes).and_then(|it| Withheld::matching(&it)),
            Err(io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Ok(Withheld::default()),
            Err(kind) => Err(kind.to_string()),
        };
        let listed = listed
            .map_err(|fault| format!("`{KEY}` cannot be read from {} ({fault})", path.display()));
        let warning = listed
            .as_ref()
            .err()
            .map(|fault| format!("{fault}, so no file is quoted until it can"));
        (self.settings, self.withheld) =
            (Some(settings), listed.unwrap_or_else(Withheld::everything));
        let all = std::mem::take(&mut self.guards);
        self.hear(root, all);
        warning
    }

    pub(crate) fn hear(&mut self, root: &Root, news: ReadGuards) {
        for Refusal { path, reason } in &news.refused {
            self.withheld.refuse(Path::new(path), reason);
        }
        self.guards.refused.extend(news.refused);
        (self.guards.is_off, self.guards.denied) = (news.is_off, news.denied);
        let mut withheld =
            if news.is_off { Withheld::everything(READ_IS_OFF) } else { self.withheld.clone() };
        self.guards.denied.iter().for_each(|it| withheld.deny(&it.base, &it.glob, &it.reason));
        root.withhold(withheld);
    }
}

/// Lets a key be known however it is misspelt, and in UTF-16 too.
fn letters(text: &str) -> String {
    text.chars().filter(char::is_ascii_alphabetic).collect::<String>().to_ascii_lowercase()
}

/// The patterns, or the fault that leaves in doubt what the user meant to withhold.
fn patterns(bytes: &[u8]) -> Result<Vec<String>, String> {
    let Some(entries) = settings::parse(bytes) else {
        let is_meant = letters(&String::from_utf8_lossy(bytes)).contains(&letters(KEY));
        let fault = || "the file is not a JSON object in UTF-8".to_owned();
        return if is_meant { Err(fault()) } else { Ok(Vec::new()) };
    };
    let mut patterns = Vec::new();
    for (name, value) in entries {
        if name == KEY {
            let list = serde_json::from_value::<Vec<String>>(value).ok();
            let list = list.filter(|list| !list.concat().contains(char::REPLACEMENT_CHARACTER));
            patterns.extend(list.ok_or("it must be a list of strings, in UTF-8")?);
        } else if letters(&name).starts_with(&letters(KEY)) {
            return Err(format!("it is spelt {name:?}"));
        }
    }
    Ok(patterns)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_a_mark_and_crlf_are_accepted() {
        let text = "\u{feff}{\r\n // pay\r\n \"neverQuote\": [\"a/\", /* keys */ \"*.pem\",],\r\n \"verify\": 7,\r\n}";
        assert_eq!(patterns(text.as_bytes()), Ok(vec!["a/".to_owned(), "*.pem".to_owned()]));
    }

    #[test]
    fn a_fault_counts_only_where_the_key_may_be_meant() {
        let utf16: Vec<u8> =
            r#"{"neverQuote": ["a"]}"#.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let doubtful: [&[u8]; 7] = [
            br#"{"neverQuote": "a/"}"#,
            br#"{"neverQuote": ["a/", 7]}"#,
            br#"{"never_quote": ["a/"]}"#,
            br#"{"neverQuote": ["a/""#,
            br#"[{"neverQuote": ["a/"]}]"#,
            b"{\"neverQuote\": [\"caf\xe9/\"]}",
            &utf16,
        ];
        for text in doubtful {
            assert!(patterns(text).is_err(), "{}", String::from_utf8_lossy(text));
        }
        for text in ["", "{\"verify\": ", "{ // \"neverQuote\": [\"a/\"]\n }"] {
            assert_eq!(patterns(text.as_bytes()), Ok(Vec::new()), "{text}");
        }
    }
}
