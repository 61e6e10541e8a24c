//! The positionals and flags of a shorthand, remembering which ones were used.

use std::cell::Cell;

use serde_json::Value;

struct Item<'a> {
    /// `None` for a positional.
    name: Option<&'a str>,
    value: &'a str,
    used: Cell<bool>,
}

impl<'a> Item<'a> {
    fn take(&self) -> &'a str {
        self.used.set(true);
        self.value
    }
}

pub(super) struct Flags<'a>(Vec<Item<'a>>);

pub(super) fn flag_name(word: &str) -> Option<&str> {
    let short = || {
        let name = word.strip_prefix('-')?;
        let mut chars = name.chars();
        (chars.next()?.is_alphabetic() && chars.next().is_none()).then_some(name)
    };
    word.strip_prefix("--").filter(|name| !name.is_empty()).or_else(short)
}

fn boolean(text: &str) -> Option<bool> {
    match text.to_lowercase().as_str() {
        "true" | "1" | "yes" | "y" | "on" => Some(true),
        "false" | "0" | "no" | "n" | "off" => Some(false),
        _ => None,
    }
}

pub(crate) fn as_boolean(value: &Value) -> Option<bool> {
    match value {
        Value::String(text) => boolean(text),
        other => boolean(&other.to_string()),
    }
}

impl<'a> Flags<'a> {
    pub(super) fn new(words: &[&'a str]) -> Self {
        let mut items = Vec::new();
        let mut words = words.iter().copied().peekable();
        while let Some(word) = words.next() {
            let (name, value) = match flag_name(word).map(|name| (name, name.split_once('='))) {
                None => (None, word),
                Some((_, Some((name, value)))) => (Some(name), value),
                Some((name, None)) => {
                    (Some(name), words.next_if(|next| flag_name(next).is_none()).unwrap_or("true"))
                }
            };
            items.push(Item { name, value, used: Cell::new(false) });
        }
        Self(items)
    }

    /// The value of the first of `names` that was given. As in `rp-cli`, a name's dashed spelling
    /// beats its underscored one, and the last of several uses wins.
    pub(super) fn text(&self, names: &[&str]) -> Option<&'a str> {
        let last = |name: &str| self.0.iter().rfind(|item| item.name == Some(name));
        names
            .iter()
            .find_map(|name| last(name).or_else(|| last(&name.replace('-', "_"))))
            .map(Item::take)
    }

    pub(super) fn has(&self, names: &[&str]) -> bool {
        self.text(names).is_some()
    }

    pub(super) fn integer(&self, names: &[&str]) -> Option<i64> {
        self.text(names)?.parse().ok()
    }

    pub(super) fn boolean(&self, names: &[&str]) -> Option<bool> {
        boolean(self.text(names)?)
    }

    /// A flag that is on unless its value says otherwise.
    pub(super) fn switch(&self, names: &[&str]) -> Option<bool> {
        self.text(names).map(|text| boolean(text).unwrap_or(true))
    }

    /// The meaning of the first of these flags that was given.
    pub(super) fn choice(&self, choices: &[(&[&str], &'a str)]) -> Option<&'a str> {
        choices.iter().find(|(names, _)| self.has(names)).map(|&(_, meaning)| meaning)
    }

    fn positional_items(&self) -> impl Iterator<Item = &Item<'a>> {
        self.0.iter().filter(|item| item.name.is_none())
    }

    pub(super) fn positionals(&self) -> impl Iterator<Item = &'a str> {
        self.positional_items().map(Item::take)
    }

    pub(super) fn positional(&self, index: usize) -> Option<&'a str> {
        self.positional_as(index, Some)
    }

    /// A positional, which counts as used only if `read` makes something of it.
    pub(super) fn positional_as<T>(
        &self,
        index: usize,
        read: impl FnOnce(&'a str) -> Option<T>,
    ) -> Option<T> {
        let item = self.positional_items().nth(index)?;
        read(item.value).inspect(|_| item.used.set(true))
    }

    pub(super) fn text_or_positional(&self, names: &[&str], index: usize) -> Option<&'a str> {
        self.text(names).or_else(|| self.positional(index))
    }

    pub(super) fn unused(&self) -> Vec<String> {
        let spell = |item: &Item<'_>| {
            let Some(name) = item.name else { return item.value.to_owned() };
            let dashes = if name.chars().count() == 1 { "-" } else { "--" };
            match item.value {
                "true" => format!("{dashes}{name}"),
                value => format!("{dashes}{name} {value}"),
            }
        };
        self.0.iter().filter(|item| !item.used.get()).map(spell).collect()
    }
}
