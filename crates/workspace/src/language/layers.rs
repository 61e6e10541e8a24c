//! Wrapped arguments: RepoPrompt looks inside `args`, a key named after the tool, and a sole key
//! that holds a JSON object as text.

use serde_json::Value;

use super::{Call, Object, ParseError, Result, json, tools};

const MAX_LAYERS: usize = 16;

fn is_wrapper(tool: &str, layer: &Object, key: &str) -> bool {
    key == "args" || key == tool || key == tools::canonical(tool) || {
        layer.len() == 1 && layer[key].is_string()
    }
}

/// Every object that RepoPrompt might unwrap.
pub(super) fn inner(call: &Call) -> Result<Vec<Object>> {
    let mut found = children(&call.tool, &call.args)?;
    let mut next = 0;
    while let Some(layer) = found.get(next) {
        let deeper = children(&call.tool, layer)?;
        found.extend(deeper);
        if found.len() > MAX_LAYERS {
            let message = format!("the arguments are wrapped more than {MAX_LAYERS} times");
            return Err(ParseError::InvalidArgument(message));
        }
        next += 1;
    }
    Ok(found)
}

fn children(tool: &str, layer: &Object) -> Result<Vec<Object>> {
    let has_gate = matches!(tool, "file_actions" | "manage_workspaces");
    let mut found = Vec::new();
    for (key, value) in layer.iter().filter(|(key, _)| is_wrapper(tool, layer, key)) {
        match value {
            Value::Object(object) => found.push(object.clone()),
            Value::String(text) if text.contains(['{', '"']) => match json::object(text.trim()) {
                Ok(object) => found.push(object),
                // RepoPrompt's JSON reader is laxer than ours, and may still find a call in there.
                Err(error) if has_gate || !tools::has_parameter(tool, key) => return Err(error),
                Err(_) => {}
            },
            _ => {}
        }
    }
    Ok(found)
}

pub(super) fn innermost(call: &Call) -> (Object, Object) {
    let (mut layer, mut spelled) = (call.args.clone(), call.spelled.clone());
    while let Some((key, inner)) = layer.iter().find_map(|(key, value)| {
        if !is_wrapper(&call.tool, &layer, key) || tools::has_parameter(&call.tool, key) {
            return None;
        }
        let from_text = || json::object(value.as_str()?.trim()).ok();
        Some((key, value.as_object().cloned().or_else(from_text)?))
    }) {
        spelled = spelled.get(key).and_then(Value::as_object).cloned().unwrap_or_default();
        layer = inner;
    }
    (layer, spelled)
}
