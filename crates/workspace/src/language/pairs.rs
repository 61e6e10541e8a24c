//! A tool followed by `key=value`, `--key value` or `--key`.

use serde_json::Value;

use super::{Call, Object, ParseError, Result, json};

const MAX_KEY_DEPTH: usize = 16;

pub(super) fn parse(tool: &str, words: &[&str]) -> Result<Call> {
    let mut call = Call::new(tool, Object::new());
    let mut words = words.iter().copied().peekable();
    while let Some(word) = words.next() {
        let flag = word.strip_prefix("--");
        let (key, text) = match (flag.unwrap_or(word).split_once('='), flag) {
            (Some(pair), _) => pair,
            (None, Some(key)) => match words.next_if(|next| !next.starts_with("--")) {
                Some(text) => (key, text),
                None => {
                    call.args.insert(key.replace('-', "_"), true.into());
                    call.spelled.remove(&key.replace('-', "_"));
                    continue;
                }
            },
            (None, None) => {
                call.ignored_words.push(word.to_owned());
                continue;
            }
        };
        let key = key.replace('-', "_");
        let path: Vec<&str> = key.split('.').filter(|part| !part.is_empty()).collect();
        if path.len() > MAX_KEY_DEPTH {
            let message = format!("a key has more than {MAX_KEY_DEPTH} dotted parts");
            return Err(ParseError::InvalidArgument(message));
        }
        insert(&mut call.args, &path, typed(text));
        insert(&mut call.spelled, &path, text.into());
    }
    Ok(call)
}

fn typed(text: &str) -> Value {
    let is_bracketed = matches!(text.as_bytes(), [b'[', .., b']'] | [b'{', .., b'}']);
    let boolean = || text.to_ascii_lowercase().parse::<bool>().ok().map(Value::from);
    is_bracketed
        .then(|| json::value(text).ok())
        .flatten()
        .or_else(boolean)
        .or_else(|| text.parse::<i64>().ok().map(Value::from))
        .unwrap_or_else(|| text.into())
}

/// A plain key replaces its earlier value; a dotted one merges into it.
fn insert(args: &mut Object, path: &[&str], value: Value) {
    match path {
        [] => {}
        [key] => drop(args.insert((*key).to_owned(), value)),
        [key, inner @ ..] => {
            let nested = inner.iter().rfold(value, |value, key| serde_json::json!({ *key: value }));
            merge(args.entry(*key).or_insert(Value::Null), nested);
        }
    }
}

fn merge(old: &mut Value, new: Value) {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            for (key, value) in new {
                merge(old.entry(key).or_insert(Value::Null), value);
            }
        }
        (old, new) => *old = new,
    }
}
