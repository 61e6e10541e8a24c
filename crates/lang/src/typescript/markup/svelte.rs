//! Svelte 4 and 5: expressions and blocks in braces, and directives.

use super::code::{keywords, outside};
use super::reader::{Braces, Reader, Tag};
use super::{Part, Step, is_name_part};

/// What stands for any block among the open elements.
const BLOCK: &str = "{";

pub(super) fn read(reader: &mut Reader<'_>) {
    while let Some(byte) = reader.seek(b"<{") {
        if byte == b'<' {
            if let Some(tag) = reader.tag(Braces::Anywhere) {
                element(reader, tag);
            }
        } else if reader.rest().strip_prefix("{/").is_some_and(|it| it.starts_with(is_name_part)) {
            reader.between("{", "}");
            reader.end(BLOCK);
        } else if let Some(code) = reader.braces(false) {
            braces(reader, code.span.of(reader.text).trim());
        }
    }
}

fn element<'t>(reader: &mut Reader<'t>, mut tag: Tag<'t>) {
    if tag.name == "script" {
        // The braces in `generics` hold types.
        tag.attributes.retain(|it| it.name != "generics");
        reader.component_and_code(&mut tag);
        let is_own =
            reader.is_top_level(&tag) && !reader.open.iter().any(|it| it.0 == "svelte:head");
        let script = reader.script(&tag).filter(|_| is_own);
        return reader.out.scripts.extend(script);
    } else if tag.name == "style" {
        reader.raw(&tag);
        return;
    }
    let mut locals = Vec::new();
    for attribute in &mut tag.attributes {
        let Some((directive, name)) = attribute.name.split_once(':') else { continue };
        let name = name.split('|').next().unwrap_or(name);
        if matches!(directive, "let" | "bind" | "class" | "style") && attribute.value.is_none() {
            reader.step(Step::Shorthand(attribute.span));
        }
        match directive {
            "let" => locals.push(attribute.code.pop().map_or(reader.span_of(name), |it| it.span)),
            "use" | "transition" | "in" | "out" | "animate" => reader.evaluate(name),
            "bind" | "class" | "style" if attribute.value.is_none() => reader.evaluate(name),
            _ => {}
        }
    }
    // What fills a named slot sees that slot's values in its own attributes.
    let fills_slot = tag.attribute("slot").is_some();
    if !fills_slot {
        reader.component_and_code(&mut tag);
    }
    if !locals.is_empty() || (tag.is_capitalised() && !tag.is_closed) {
        reader.enter();
    }
    reader.out.steps.extend(locals.into_iter().map(|it| Step::Bind(it, Part::Unknown)));
    if fills_slot {
        reader.component_and_code(&mut tag);
    }
    reader.start(tag.name, tag.is_closed);
}

fn braces<'t>(reader: &mut Reader<'t>, code: &'t str) {
    let Some(after_sign) = code.strip_prefix(['#', ':', '@']) else { return reader.evaluate(code) };
    let rest = after_sign.trim_start_matches(is_name_part);
    let (keyword, rest) = (&code[..code.len() - rest.len()], rest.trim_start());
    if keyword.starts_with(':') {
        reader.end(BLOCK);
    }
    let (mut locals, mut key) = (None, None);
    match keyword {
        "@const" => return reader.step(Step::Run(reader.code(reader.span_of(after_sign)))),
        _ if keyword.starts_with('@') => return reader.evaluate(rest),
        "#each" => {
            // The first may be a cast: `items as Item[] as item`.
            let (items, names) = match keywords(rest, "as").last() {
                Some(at) => (&rest[..at], &rest[at + 2..]),
                None => rest.split_at(outside(rest, ',').unwrap_or(rest.len())),
            };
            let (names, keyed) = names.split_at(outside(names, '(').unwrap_or(names.len()));
            reader.evaluate(items);
            key = Some(keyed).filter(|it| !it.is_empty());
            locals =
                Some(names.strip_prefix(',').map_or((names, Part::Item), |it| (it, Part::Unknown)));
        }
        "#await" => {
            let then = keywords(rest, "then").next().map(|at| (at, 4, Part::Awaited));
            let split = then.or_else(|| Some((keywords(rest, "catch").next()?, 5, Part::Unknown)));
            reader.evaluate(&rest[..split.map_or(rest.len(), |(at, ..)| at)]);
            locals = split.map(|(at, length, part)| (&rest[at + length..], part));
        }
        "#snippet" => {
            let name = &rest[..rest.len() - rest.trim_start_matches(is_name_part).len()];
            reader.step(Step::Snippet(reader.span_of(name), reader.span_of(code)));
            let parameters = outside(rest, '(').and_then(|at| rest[at + 1..].strip_suffix(')'));
            locals = parameters.map(|it| (it, Part::Unknown));
        }
        ":then" | ":catch" => locals = Some((rest, Part::Unknown)),
        ":else" => reader.evaluate(rest.strip_prefix("if").unwrap_or(rest)),
        _ => reader.evaluate(rest),
    }
    reader.enter();
    if let Some((names, part)) = locals {
        reader.step(Step::Bind(reader.span_of(names), part));
    }
    key.into_iter().for_each(|it| reader.evaluate(it));
    reader.start(BLOCK, false);
}
