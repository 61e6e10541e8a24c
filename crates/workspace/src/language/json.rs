//! JSON as the language takes it: raw control characters allowed in strings, no repeated key.
//!
//! Parsers disagree on which of two equal keys wins, so a repeated key could pass a gate here and
//! mean something else to RepoPrompt.

use std::fmt::Write;

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::{Object, ParseError, Result};

pub(super) fn object(text: &str) -> Result<Object> {
    match value(text)? {
        Value::Object(object) => Ok(object),
        _ => Err(ParseError::InvalidJson("the arguments must be an object".to_owned())),
    }
}

pub(super) fn value(text: &str) -> Result<Value> {
    let (strict, repeated) = scan(text);
    let value = serde_json::from_str(&strict)
        .map_err(|cause| ParseError::InvalidJson(cause.to_string()))?;
    repeated.map_or(Ok(value), |key| Err(ParseError::DuplicateKey(key)))
}

/// Escapes the control characters inside strings, and finds a key that one object has twice.
fn scan(text: &str) -> (String, Option<String>) {
    let mut strict = String::with_capacity(text.len());
    let mut open_objects: Vec<FxHashSet<String>> = Vec::new();
    let mut repeated = None;
    let mut last_string = None;
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        let start = strict.len();
        strict.push(c);
        match c {
            '{' => open_objects.push(FxHashSet::default()),
            '}' => drop(open_objects.pop()),
            '"' => {
                copy_string(&mut chars, &mut strict);
                last_string = Some(start..strict.len());
            }
            ':' => {
                let key = last_string.take().and_then(|at| serde_json::from_str(&strict[at]).ok());
                if let (Some(keys), Some(key)) = (open_objects.last_mut(), key) {
                    repeated = repeated.or(keys.replace(key));
                }
            }
            _ => {}
        }
    }
    (strict, repeated)
}

fn copy_string(chars: &mut std::str::Chars<'_>, strict: &mut String) {
    while let Some(c) = chars.next() {
        match c {
            '"' => return strict.push(c),
            '\\' => strict.extend(std::iter::once(c).chain(chars.next())),
            '\0'..='\x1f' => _ = write!(strict, "\\u{:04x}", u32::from(c)),
            _ => strict.push(c),
        }
    }
}
