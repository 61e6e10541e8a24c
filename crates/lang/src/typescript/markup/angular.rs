//! Angular's templates: bindings, `{{ }}`, structural directives, `@` blocks, and pipes.

use sextant_facts::Span;
use sextant_resolve::language::Words;

use super::code::{characters, outside};
use super::elements::NATIVE;
use super::reader::{Braces, Reader, Tag};
use super::{Code, Part, Selector, Step, is_name_part};

/// What stands for any block among the open elements.
const BLOCK: &str = "{";
static BLOCKS: Words =
    Words::new("if else for empty switch case default defer placeholder loading error");
/// JavaScript's keywords that are plain names here.
static RESERVED: Words = Words::new(
    "await break case catch class const continue debugger default delete do enum export extends \
     finally for function import new return super switch throw try while with yield",
);

pub(super) fn read(reader: &mut Reader<'_>) {
    let mut references = Vec::new();
    while let Some(byte) = reader.seek(b"<{}@") {
        let rest = reader.rest();
        match byte {
            b'<' => match reader.tag(Braces::Nowhere) {
                Some(tag) if tag.name == "style" || tag.attribute("ngNonBindable").is_some() => {
                    reader.raw(&tag);
                }
                Some(tag) => {
                    let names = tag.attributes.iter().filter_map(|it| {
                        it.name.strip_prefix('#').or(it.name.strip_prefix("ref-"))
                    });
                    references
                        .extend(names.map(|it| Step::Bind(reader.span_of(it), Part::Unknown)));
                    element(reader, &tag);
                }
                None => {}
            },
            b'{' if rest.starts_with("{{") && !rest.starts_with("{{{") => {
                let length = characters(rest).find(|&(_, c, depth)| c == '}' && depth == 0);
                let length = length.map(|(at, ..)| at).filter(|&at| rest[..at].ends_with('}'));
                match length.and_then(|at| rest.get(2..at - 1)) {
                    Some(code) => {
                        evaluate(reader, code);
                        reader.at += code.len() + 4;
                    }
                    None => {
                        reader.waste(rest.len());
                        reader.at += 2;
                    }
                }
            }
            b'{' => {
                reader.at += 1;
                // A message that goes by a number or a word: `{count, plural, =0 {none}}`.
                let subject = reader.take_while(|c| !matches!(c, ',' | '{' | '}' | '<'));
                let kind = reader.rest().strip_prefix(',').unwrap_or_default().trim_start();
                if kind.starts_with("plural") || kind.starts_with("select") {
                    evaluate(reader, subject);
                }
                reader.start(BLOCK, false);
            }
            b'}' => {
                reader.at += 1;
                reader.end(BLOCK);
            }
            _ => block(reader),
        }
    }
    // A reference to an element is visible above it too.
    reader.out.steps.splice(0..0, references);
}

fn block(reader: &mut Reader<'_>) {
    reader.at += 1;
    let keyword = reader.take_while(char::is_alphabetic);
    if keyword == "let" {
        let rest = reader.rest();
        let Some(end) = outside(rest, ';') else { return reader.waste(rest.len()) };
        if let Some((name, value)) = rest[..end].split_once('=') {
            evaluate(reader, value);
            reader.step(Step::Bind(reader.span_of(name), Part::Whole));
            reader.at += end;
        }
        return;
    } else if !BLOCKS.contains(keyword) {
        return;
    }
    reader.take_while(|c| c.is_whitespace() || matches!(c, 'i' | 'f'));
    let (rest, mut parameters) = (reader.rest(), "");
    if rest.starts_with('(') {
        let Some(end) = outside(rest, ')') else { return reader.waste(rest.len()) };
        parameters = &rest[1..end];
        reader.at += end + 1;
    }
    reader.take_while(char::is_whitespace);
    if matches!(keyword, "defer" | "placeholder" | "loading") {
        let conditions = parameters.split(';').filter_map(|it| it.split_once("when "));
        conditions.for_each(|(_, code)| evaluate(reader, code));
    } else {
        clauses(reader, parameters, keyword == "for");
    }
    let has_body = reader.rest().starts_with('{');
    reader.at += usize::from(has_body);
    reader.start(BLOCK, !has_body);
}

fn element<'t>(reader: &mut Reader<'t>, tag: &Tag<'t>) {
    let text = reader.text;
    for attribute in &tag.attributes {
        if let Some(name) = attribute.name.strip_prefix('*') {
            reader.step(Step::Selector(Selector::Attribute, reader.span_of(name)));
            clauses(reader, attribute.value.map_or("", |it| it.of(text)), false);
        } else if let Some(name) = attribute.name.strip_prefix("let-") {
            reader.enter();
            reader.step(Step::Bind(reader.span_of(name), Part::Unknown));
        }
    }
    let names = tag.attributes.iter().map(|it| it.name.trim_matches(['[', '(', ')', ']']));
    let names: Vec<_> =
        names.filter(|it| it.starts_with(char::is_alphabetic) && !it.contains('.')).collect();
    // A selector bears its project's prefix: `appTooltip`, `mat-button`.
    let may_select = |name: &&&str| {
        name.contains(|c: char| c.is_uppercase() || c == '-')
            && !["data-", "aria-", "let-", "i18n-"].iter().any(|it| name.starts_with(it))
    };
    let is_custom = !NATIVE.contains(tag.name) && !tag.name.starts_with("ng-");
    let selectors = names.iter().filter(may_select).map(|it| (Selector::Attribute, *it));
    for (index, (selector, name)) in
        is_custom.then_some((Selector::Element, tag.name)).into_iter().chain(selectors).enumerate()
    {
        reader.step(Step::Selector(selector, reader.span_of(name)));
        let properties = if index == 0 { &names[..] } else { std::slice::from_ref(&name) };
        for property in properties {
            reader.step(Step::Property(reader.span_of(property)));
        }
    }
    for attribute in tag.attributes.iter().filter(|it| !it.name.starts_with(['*', '#'])) {
        let Some(value) = attribute.value else { continue };
        if let Some(step) = host_binding(text, attribute.name, value) {
            reader.step(step);
            continue;
        }
        let inside = value.of(text).split("{{").skip(1).filter_map(|it| it.split_once("}}"));
        inside.for_each(|(code, _)| evaluate(reader, code));
    }
    reader.start(tag.name, tag.is_closed);
}

/// The step for `[name]="value"` or `(name)="value"`; none for any other attribute.
pub(crate) fn host_binding<'t>(text: &'t str, name: &str, value: Span) -> Option<Step<'t>> {
    match name.as_bytes().first()? {
        b'[' => Some(Step::Evaluate(as_javascript(text, value))),
        b'(' => Some(Step::Run(as_javascript(text, value))),
        _ if name.starts_with("bind-") || name.starts_with("bindon-") => {
            Some(Step::Evaluate(as_javascript(text, value)))
        }
        _ if name.starts_with("on-") => Some(Step::Run(as_javascript(text, value))),
        _ => None,
    }
}

fn evaluate(reader: &mut Reader<'_>, code: &str) {
    reader.step(Step::Evaluate(as_javascript(reader.text, reader.span_of(code))));
}

/// Reads the value of a structural directive, or a block's parameters, and opens their scope:
/// `let item of items; trackBy: key; index as i`, `user$ | async as user`.
fn clauses<'t>(reader: &mut Reader<'t>, mut rest: &'t str, starts_with_name: bool) {
    let word_of = |text: &'t str| {
        let (word, after) = text.split_at(text.len() - text.trim_start_matches(is_name_part).len());
        (word, after.trim_start())
    };
    let (mut subject, mut others, mut locals) = (None, Vec::new(), Vec::new());
    let (mut is_first, mut last) = (true, Part::Unknown);
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, ';' | ','));
        if rest.is_empty() {
            break;
        }
        let (word, after) = word_of(rest);
        let is_given = after.starts_with('=') && !after.starts_with("==");
        if matches!(word, "let" | "as") || (is_first && starts_with_name) || (!is_first && is_given)
        {
            let (name, after) =
                if matches!(word, "let" | "as") { word_of(after) } else { (word, after) };
            let source = after.strip_prefix('=').map(|it| word_of(it.trim_start()).1);
            let is_item = is_first && source.is_none();
            locals.push((
                name,
                if word == "as" {
                    last
                } else if is_item {
                    Part::Item
                } else {
                    Part::Unknown
                },
            ));
            rest = source.unwrap_or(after);
        } else {
            let code = if is_first { rest } else { after.trim_start_matches([':', ' ']) };
            let length =
                if !is_first && word_of(code).0 == "as" { 0 } else { expression_length(code) };
            let is_subject = is_first || word == "of";
            if is_subject {
                subject = Some(&code[..length])
            } else {
                others.push(&code[..length])
            }
            last = if is_subject { Part::Whole } else { Part::Unknown };
            rest = &code[length..];
        }
        is_first = false;
    }
    evaluate(reader, subject.unwrap_or(rest));
    reader.enter();
    for (name, part) in locals {
        reader.step(Step::Bind(reader.span_of(name), part));
    }
    others.into_iter().for_each(|it| evaluate(reader, it));
}

/// An expression ends at a separator, or at a word that follows an operand.
fn expression_length(code: &str) -> usize {
    let ends = |&(at, c, depth): &(usize, char, usize)| {
        let follows_operand = || {
            let before = code[..at].trim_end();
            before.len() < at
                && before
                    .ends_with(|c| is_name_part(c) || matches!(c, ')' | ']' | '}' | '\'' | '"'))
                && !before.ends_with("typeof")
                && !before.ends_with(" in")
                && !code[at..].starts_with("in ")
        };
        depth == 0 && (matches!(c, ';' | ',') || (c.is_alphabetic() && follows_operand()))
    };
    characters(code).find(ends).map_or(code.len(), |(at, ..)| at)
}

/// Makes `value | pipe:argument` into `value ||$|argument`, which has the same uses.
fn as_javascript(text: &str, span: Span) -> Code<'_> {
    let written = span.of(text);
    let mut code = Code { span, text: written.into(), holes: Vec::new() };
    let place =
        |start: usize, end: usize| Span::new(span.start + start as u32, span.start + end as u32);
    let word_end = |at: usize| written.len() - written[at..].trim_start_matches(is_name_part).len();
    // The depth of each pipe whose arguments may follow.
    let (mut pipes, mut done) = (Vec::new(), 0);
    for (at, c, depth) in characters(written) {
        pipes.truncate(
            pipes.partition_point(|&it| it < depth || (it == depth && !matches!(c, ',' | ';'))),
        );
        let (before, rest) = written.split_at(at);
        match c {
            _ if at < done => {}
            '|' | '?' if rest[1..].starts_with(c) => {
                // JavaScript does not let the two mix.
                code.replace(place(at, at + 2), "||");
                done = at + 2;
            }
            '?' if !rest.starts_with("?.") => pipes.retain(|&it| it < depth),
            ':' if pipes.last() == Some(&depth) => code.replace(place(at, at + 1), "|"),
            '|' => {
                let start = written.len() - rest[1..].trim_start().len();
                done = word_end(start);
                code.replace(place(at, done), "||$");
                let pipe = Step::Selector(Selector::Pipe, place(start, done));
                code.holes.push((span.start + at as u32 + 2, vec![pipe]));
                pipes.extend((pipes.last() != Some(&depth)).then_some(depth));
            }
            _ if is_name_part(c) => {
                done = word_end(at);
                let word = &written[at..done];
                let is_key = written[done..].trim_start().starts_with(':')
                    && before.trim_end().ends_with(['{', ',']);
                if RESERVED.contains(word) && !before.trim_end().ends_with('.') && !is_key {
                    let part = place(at, done);
                    code.replace(part, "$");
                    code.holes.push((part.start, vec![Step::Name(word.into(), part.start)]));
                }
            }
            _ => {}
        }
    }
    code
}
