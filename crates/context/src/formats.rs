//! What kind of text a file is, as far as that bears on whether a prompt is about it.

use sextant_facts::Dialect;
use sextant_index::File;
pub(crate) use sextant_resolve::is_record;

use crate::paths::{ending, stem};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    /// In a language that we parse.
    Source,
    /// Any other code: a template, a style sheet, a schema.
    Markup,
    Prose,
    Settings,
    /// The application's texts in English, or in no stated language.
    Labels,
    /// The same texts in another language.
    Translation,
}

const LOCALE_FOLDERS: [&str; 9] =
    ["locale", "locales", "i18n", "l10n", "lang", "langs", "language", "languages", "translations"];
/// Endings that only files of an application's texts have.
const LABEL_ENDINGS: [&str; 8] =
    ["po", "ftl", "arb", "resx", "strings", "xcstrings", "xlf", "xliff"];
#[rustfmt::skip]
const SETTINGS_ENDINGS: [&str; 18] = [
    "", "ini", "cfg", "conf", "env", "example", "sample", "dist", "properties", "plist", "mod", "props",
    "csproj", "sln", "service", "Dockerfile", "dockerfile", "webmanifest",
];

impl Format {
    pub(crate) fn of(file: &File) -> Self {
        crate::kinds::Kind::of(file).format
    }

    pub(crate) fn judge(file: &File) -> Self {
        let ending = ending(file.name());
        texts(file, ending).unwrap_or_else(|| match file.dialect() {
            dialect if dialect.is_prose() => Self::Prose,
            dialect if dialect.is_template() => Self::Markup,
            dialect if dialect.is_source() => Self::Source,
            Dialect::Text if !SETTINGS_ENDINGS.contains(&ending) => Self::Markup,
            _ => Self::Settings,
        })
    }

    pub(crate) fn holds_labels(self) -> bool {
        matches!(self, Self::Labels | Self::Translation)
    }
}

/// The format of a file that holds an application's texts.
fn texts(file: &File, ending: &str) -> Option<Format> {
    let (name, folders) = (stem(file.name()), file.folder().rsplit('/').take(3));
    let is_by_ending = LABEL_ENDINGS.contains(&ending) || file.name() == "strings.xml";
    let is_bundle =
        ending == "properties" && (name.contains("messages") || name.contains("strings"));
    let is_filed = |folder: &str| {
        LOCALE_FOLDERS.iter().any(|it| it.eq_ignore_ascii_case(folder))
            || (folder == "messages" && ending == "json")
    };
    let depth = folders.clone().position(is_filed);
    if !(is_by_ending || is_bundle || (depth.is_some() && !file.dialect().is_prose())) {
        return None;
    }
    // `de/app.json`, `de.json`, `app.de.yml`, `app_de.properties`, `values-de`, `de.lproj`.
    let names = std::iter::once(name).chain(folders.take(depth.unwrap_or(1)));
    let mut pieces = names.flat_map(|name| name.split(['.', '_', '-']));
    let is_code =
        |piece: &&str| piece.len() == 2 && piece.bytes().all(|it| it.is_ascii_lowercase());
    match pieces.find(is_code) {
        Some("en") => Some(Format::Labels),
        Some(_) => Some(Format::Translation),
        // The code that loads the texts lies beside them.
        None => (!file.dialect().is_source()).then_some(Format::Labels),
    }
}
