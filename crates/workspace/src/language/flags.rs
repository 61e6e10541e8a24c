//! The positionals and flags of a shorthand, remembering which ones were used.

use std::cell::Cell;

use serde_json::Value;

/// The value of a flag that was given none.
const NO_VALUE: &str = "true";

/// How much of an item the command made use of.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Used {
    Nothing,
    /// A flag that needs no value, but not the word that it swallowed.
    Name,
    All,
}

struct Item<'a> {
    /// `None` for a positional.
    name: Option<&'a str>,
    value: &'a str,
    used: Cell<Used>,
}

impl<'a> Item<'a> {
    fn take(&self) -> &'a str {
        self.used.set(Used::All);
        self.value
    }

    /// The value counts as used only if `read` makes something of it.
    fn take_as<T>(&self, read: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        read(self.value).inspect(|_| self.used.set(Used::All))
    }

    fn take_name(&self) {
        let used = if self.value == NO_VALUE { Used::All } else { Used::Name };
        self.used.update(|before| before.max(used));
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
        Self::of(words.iter().map(|&word| (word, true)))
    }

    /// Each word comes with whether it may be a flag.
    pub(super) fn of(words: impl Iterator<Item = (&'a str, bool)>) -> Self {
        let mut items = Vec::new();
        let mut words =
            words.map(|(word, may_be)| (word, flag_name(word).filter(|_| may_be))).peekable();
        while let Some((word, flag)) = words.next() {
            let (name, value) = match flag.map(|name| (name, name.split_once('='))) {
                None => (None, word),
                Some((_, Some((name, value)))) => (Some(name), value),
                Some((name, None)) => (
                    Some(name),
                    words.next_if(|next| next.1.is_none()).map_or(NO_VALUE, |next| next.0),
                ),
            };
            items.push(Item { name, value, used: Cell::new(Used::Nothing) });
        }
        Self(items)
    }

    /// The first of `names` that was given. As in `rp-cli`, a name's dashed spelling
    /// beats its underscored one, and the last of several uses wins.
    fn find(&self, names: &[&str]) -> Option<&Item<'a>> {
        let last = |name: &str| self.0.iter().rfind(|item| item.name == Some(name));
        names.iter().find_map(|name| last(name).or_else(|| last(&name.replace('-', "_"))))
    }

    pub(super) fn text(&self, names: &[&str]) -> Option<&'a str> {
        self.find(names).map(Item::take)
    }

    pub(super) fn has(&self, names: &[&str]) -> bool {
        self.find(names).map(Item::take_name).is_some()
    }

    /// The word after a flag that needs no value.
    pub(super) fn swallowed(&self, names: &[&str]) -> Option<&'a str> {
        self.find(names).filter(|item| item.value != NO_VALUE).map(Item::take)
    }

    pub(super) fn integer(&self, names: &[&str]) -> Option<i64> {
        self.find(names)?.take_as(|text| text.parse().ok())
    }

    pub(super) fn boolean(&self, names: &[&str]) -> Option<bool> {
        self.find(names)?.take_as(boolean)
    }

    /// A flag that is on unless its value says otherwise.
    pub(super) fn switch(&self, names: &[&str]) -> Option<bool> {
        self.boolean(names).or_else(|| self.has(names).then_some(true))
    }

    /// The meaning of the first of these flags that was given.
    pub(super) fn choice(&self, choices: &[(&[&str], &'a str)]) -> Option<&'a str> {
        choices.iter().find(|(names, _)| self.has(names)).map(|&(_, meaning)| meaning)
    }

    fn positional_items(&self) -> impl Iterator<Item = &Item<'a>> {
        self.0.iter().filter(|item| item.name.is_none())
    }

    /// Whether some flag has a positional on each side of it.
    pub(super) fn stand_among_positionals(&self) -> bool {
        let later = self.0.iter().skip_while(|item| item.name.is_some());
        later.skip_while(|item| item.name.is_none()).any(|item| item.name.is_none())
    }

    pub(super) fn positionals(&self) -> impl Iterator<Item = &'a str> {
        self.positional_items().map(Item::take)
    }

    pub(super) fn positional(&self, index: usize) -> Option<&'a str> {
        self.positional_as(index, Some)
    }

    pub(super) fn positional_as<T>(
        &self,
        index: usize,
        read: impl FnOnce(&'a str) -> Option<T>,
    ) -> Option<T> {
        self.positional_items().nth(index)?.take_as(read)
    }

    pub(super) fn text_or_positional(&self, names: &[&str], index: usize) -> Option<&'a str> {
        self.text(names).or_else(|| self.positional(index))
    }

    pub(super) fn unused(&self) -> Vec<String> {
        let spell = |item: &Item<'_>| {
            let name = item.name.filter(|_| item.used.get() == Used::Nothing);
            let Some(name) = name else { return item.value.to_owned() };
            let dashes = if name.chars().count() == 1 { "-" } else { "--" };
            match item.value {
                NO_VALUE => format!("{dashes}{name}"),
                value => format!("{dashes}{name} {value}"),
            }
        };
        self.0.iter().filter(|item| item.used.get() != Used::All).map(spell).collect()
    }
}
