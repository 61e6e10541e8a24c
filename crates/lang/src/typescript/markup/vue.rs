//! Vue's single-file components: blocks at the top, and directives and `{{ }}` in the template.

use sextant_facts::Span;

use super::code::keywords;
use super::elements::NATIVE;
use super::reader::{Attribute, Braces, Reader, Tag};
use super::{Part, Step, camel_case, pascal_case};

const BUILT_IN_DIRECTIVES: [&str; 11] =
    ["if", "else-if", "else", "show", "model", "text", "html", "once", "memo", "cloak", "pre"];

pub(super) fn read(reader: &mut Reader<'_>) {
    // The depth of the element whose contents are shown as they are written.
    let mut verbatim = usize::MAX;
    while let Some(byte) = reader.seek(b"<{") {
        if reader.open.len() <= verbatim {
            verbatim = usize::MAX;
        }
        let is_live = verbatim == usize::MAX;
        if byte == b'{' {
            if !(is_live && !reader.open.is_empty() && reader.rest().starts_with("{{")) {
                reader.at += 1;
            } else if let Some(code) = reader.between("{{", "}}") {
                reader.evaluate(code);
            }
        } else if let Some(tag) = reader.tag(Braces::Nowhere) {
            if reader.open.is_empty() || matches!(tag.name, "script" | "style") {
                block(reader, &tag);
                continue;
            } else if is_live && tag.attribute("v-pre").is_some() {
                verbatim = reader.open.len();
            } else if is_live {
                element(reader, &tag);
            }
            reader.start(tag.name, tag.is_closed);
        }
    }
}

fn block<'t>(reader: &mut Reader<'t>, tag: &Tag<'t>) {
    match (tag.name, reader.value(tag, "lang")) {
        ("template", None | Some("html")) => reader.start(tag.name, tag.is_closed),
        ("template", _) => {
            let contents = reader.raw(tag);
            reader.step(Step::Words(contents));
        }
        ("script", _) => {
            let is_own = reader.is_top_level(tag);
            let script = reader.script(tag).filter(|_| is_own);
            reader.out.scripts.extend(script);
        }
        (name, _) => {
            let contents = reader.raw(tag).of(reader.text);
            for rest in contents.split("v-bind(").skip(1).filter(|_| name == "style") {
                let end = super::code::outside(rest, ')').unwrap_or(0);
                reader.evaluate(rest[..end].trim().trim_matches(['"', '\'']));
            }
        }
    }
}

/// The directive of an attribute, and its argument without modifiers.
fn directive(name: &str) -> Option<(&str, &str)> {
    let (directive, argument) = match name.as_bytes().first()? {
        b':' | b'.' => ("bind", &name[1..]),
        b'@' => ("on", &name[1..]),
        b'#' => ("slot", &name[1..]),
        _ if matches!(name, "slot-scope") => ("slot", ""),
        _ => name.strip_prefix("v-").map(|it| it.split_once(':').unwrap_or((it, "")))?,
    };
    let end = if argument.starts_with('[') {
        argument.rfind(']').map(|it| it + 1)
    } else {
        argument.find('.')
    };
    Some((directive.split('.').next()?, &argument[..end.unwrap_or(argument.len())]))
}

fn element<'t>(reader: &mut Reader<'t>, tag: &Tag<'t>) {
    if let Some(value) = reader.value(tag, "v-for")
        && let Some(at) = keywords(value, "in").chain(keywords(value, "of")).min()
    {
        let names = value[..at].trim();
        let names = names.strip_prefix('(').and_then(|it| it.strip_suffix(')')).unwrap_or(names);
        reader.evaluate(&value[at + 2..]);
        reader.enter();
        reader.step(Step::Bind(reader.span_of(names), Part::Item));
    }
    // Vue 2 gives a slot's values to the element itself.
    bind_slot(reader, tag.attribute("slot-scope").and_then(|it| it.value));
    if !NATIVE.contains(tag.name) && tag.name != "component" {
        reader.step(Step::Component(tag.span));
        for Attribute { name, .. } in &tag.attributes {
            match directive(name).unwrap_or(("bind", name)) {
                ("bind" | "model", name) if name.starts_with(char::is_alphabetic) => {
                    reader.step(Step::Property(reader.span_of(name)));
                }
                _ => {}
            }
        }
    }
    let slots: Vec<_> = tag.attributes.iter().filter_map(|it| attribute(reader, it)).collect();
    bind_slot(reader, slots.first().copied());
}

fn bind_slot(reader: &mut Reader<'_>, names: Option<Span>) {
    if let Some(names) = names {
        reader.enter();
        reader.step(Step::Bind(names, Part::Unknown));
    }
}

/// Takes an attribute's steps, and gives the names that it binds for the element's contents.
fn attribute<'t>(reader: &mut Reader<'t>, it: &Attribute<'t>) -> Option<Span> {
    let Some((directive, argument)) = directive(it.name) else {
        let value = it.value.filter(|_| it.name == "ref")?;
        reader.step(Step::Name(value.of(reader.text).into(), value.start));
        return None;
    };
    if argument.starts_with('[') {
        reader.evaluate(argument);
    }
    match (directive, it.value) {
        ("slot", names) => return names.filter(|_| it.name != "slot-scope"),
        ("for", _) => {}
        ("on", Some(code)) => reader.step(Step::Run(reader.code(code))),
        ("bind", None) => {
            reader.step(Step::Shorthand(it.span));
            reader.step(Step::Name(camel_case(argument), reader.span_of(argument).start))
        }
        (_, code) => {
            if !matches!(directive, "bind" | "on") && !BUILT_IN_DIRECTIVES.contains(&directive) {
                reader
                    .step(Step::Name(format!("v{}", pascal_case(directive)).into(), it.span.start));
            }
            reader.out.steps.extend(code.map(|code| Step::Evaluate(reader.code(code))));
        }
    }
    None
}
