//! Typed access to a call's arguments, as lenient as a command line needs.

use itertools::Itertools;
use serde_json::Value;

use crate::failure::{Result, fail, failure};
use crate::language::{Object, as_boolean};

#[derive(Clone, Copy)]
pub(crate) struct Args<'a> {
    values: &'a Object,
    spelled: Option<&'a Object>,
}

fn scalar_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

impl<'a> Args<'a> {
    pub(crate) fn new(values: &'a Object, spelled: Option<&'a Object>) -> Self {
        Self { values, spelled }
    }

    fn get(self, key: &str) -> Option<&'a Value> {
        self.values.get(key).filter(|value| !value.is_null())
    }

    fn read<T>(
        self,
        key: &str,
        expected: &str,
        convert: impl FnOnce(&'a Value) -> Option<T>,
    ) -> Result<Option<T>> {
        let Some(value) = self.get(key) else { return Ok(None) };
        convert(value).map(Some).ok_or_else(|| {
            let given: String = value.to_string().chars().take(60).collect();
            failure!("`{key}` must be {expected}, not {given}")
        })
    }

    fn spelling(self, key: &str) -> Option<&'a Value> {
        self.spelled?.get(key)
    }

    /// The names of those that are given.
    pub(crate) fn keys(self) -> impl Iterator<Item = &'a str> {
        self.values.keys().map(String::as_str).filter(move |key| self.has(key))
    }

    pub(crate) fn has(self, key: &str) -> bool {
        self.get(key).is_some()
    }

    pub(crate) fn text(self, key: &str) -> Result<Option<String>> {
        self.read(key, "text", |value| scalar_text(self.spelling(key).unwrap_or(value)))
    }

    /// The text under the first of `keys` that is given.
    pub(crate) fn any_text(self, keys: &[&str]) -> Result<Option<String>> {
        keys.iter().find(|key| self.has(key)).map_or(Ok(None), |key| self.text(key))
    }

    pub(crate) fn required(self, key: &str) -> Result<String> {
        self.text(key)?.ok_or_else(|| failure!("`{key}` is missing"))
    }

    pub(crate) fn boolean(self, key: &str) -> Result<Option<bool>> {
        self.read(key, "true or false", as_boolean)
    }

    pub(crate) fn is_on(self, key: &str) -> Result<bool> {
        Ok(self.boolean(key)? == Some(true))
    }

    pub(crate) fn integer(self, key: &str) -> Result<Option<i64>> {
        self.read(key, "a whole number", |value| scalar_text(value)?.trim().parse().ok())
    }

    pub(crate) fn count(self, key: &str) -> Result<Option<u32>> {
        match self.integer(key)? {
            Some(..0) => fail!("`{key}` cannot be negative"),
            count => Ok(count.map(|count| u32::try_from(count).unwrap_or(u32::MAX))),
        }
    }

    /// One of `choices`, in any case.
    pub(crate) fn choice(
        self,
        key: &str,
        choices: &[&'static str],
    ) -> Result<Option<&'static str>> {
        self.read(key, &format!("one of {}", choices.iter().join(", ")), |value| {
            let given = value.as_str()?.trim();
            choices.iter().copied().find(|choice| choice.eq_ignore_ascii_case(given))
        })
    }

    /// One of `choices`, the first being the default.
    pub(crate) fn keyword(self, key: &str, choices: &[&'static str]) -> Result<&'static str> {
        Ok(self.choice(key, choices)?.unwrap_or(choices[0]))
    }

    pub(crate) fn list(self, key: &str) -> Result<Vec<String>> {
        let items = self.read(key, "a list of texts", |value| match value {
            Value::Array(items) => items.iter().map(scalar_text).collect(),
            _ => Some(vec![scalar_text(self.spelling(key).unwrap_or(value))?]),
        })?;
        Ok(items.unwrap_or_default())
    }

    /// Whatever `path` and `paths` name.
    pub(crate) fn paths(self) -> Result<Vec<String>> {
        Ok([self.list("paths")?, self.list("path")?].concat())
    }

    pub(crate) fn object(self, key: &str) -> Result<Option<Self>> {
        let spelled = self.spelling(key).and_then(Value::as_object);
        self.read(key, "an object", |value| Some(Self::new(value.as_object()?, spelled)))
    }

    pub(crate) fn objects(self, key: &str) -> Result<Vec<Self>> {
        let one = |value: &'a Value| Some(Self::new(value.as_object()?, None));
        let items = self.read(key, "a list of objects", |value| match value {
            Value::Array(items) => items.iter().map(one).collect(),
            _ => Some(vec![self.object(key).ok()??]),
        })?;
        Ok(items.unwrap_or_default())
    }
}
