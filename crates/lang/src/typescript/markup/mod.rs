//! The markup of components and templates, read into the steps that an extractor takes through it.
//!
//! Each framework has a file that knows its directives and blocks. None parses JavaScript: a step
//! holds code as text, with its place.

mod angular;
mod astro;
mod code;
mod elements;
mod mdx;
mod reader;
mod svelte;
#[cfg(test)]
mod tests;
mod vue;

use std::borrow::Cow;

use sextant_facts::{Dialect, Span};
pub(super) use sextant_syntax::pascal_case;

pub(super) use self::angular::host_binding;
use self::reader::Reader;

/// The name by which an Angular template in a file of its own refers to its class.
pub(super) const OWNER: &str = "this";

/// What a file of markup holds.
#[derive(Default)]
pub(super) struct Markup<'t> {
    /// The blocks that make up its module.
    pub(super) scripts: Vec<Script>,
    pub(super) steps: Vec<Step<'t>>,
}

pub(super) struct Script {
    pub(super) code: Span,
    pub(super) has_jsx: bool,
    /// Vue's `<script setup>`, whose bindings the template sees.
    pub(super) is_setup: bool,
}

pub(super) enum Step<'t> {
    /// Opens a scope.
    Enter,
    Leave,
    /// An expression, whose value the next `Bind` may take.
    Evaluate(Code<'t>),
    /// Statements.
    Run(Code<'t>),
    /// Locals, written as a list of parameters. The first gets this part of the last value.
    Bind(Span, Part),
    /// A function that is written as markup: its name, and all of it.
    Snippet(Span, Span),
    /// The name in a component's tag.
    Component(Span),
    /// What may be a selector or a pipe of Angular's.
    Selector(Selector, Span),
    /// An attribute that may be a property of the last component.
    Property(Span),
    /// A name that may be spelled otherwise here, or may mean nothing.
    Name(Cow<'t, str>, u32),
    /// Code that is not parsed, of which any word may be a use.
    Words(Span),
    /// A script that runs in the page, apart from the component's own.
    PageScript(Span),
    /// An attribute that takes its value from the variable of its own name.
    Shorthand(Span),
    Comment(Span),
}

#[derive(Clone, Copy)]
pub(super) enum Part {
    Whole,
    Item,
    Awaited,
    Unknown,
}

/// JavaScript, at its place in the file.
pub(super) struct Code<'t> {
    pub(super) span: Span,
    /// As long as `span`, with a placeholder for each part that is not JavaScript.
    pub(super) text: Cow<'t, str>,
    /// Where each placeholder stands, and what it stands for.
    pub(super) holes: Vec<(u32, Vec<Step<'t>>)>,
}

/// A way in which Angular's templates name a class.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Selector {
    Element,
    Attribute,
    Pipe,
}

impl Selector {
    const SIGNS: [char; 3] = ['<', '[', '|'];

    /// The name of a use. Its sign keeps it apart from every name in code.
    pub(super) fn name(self, word: &str) -> String {
        format!("{}{word}", Self::SIGNS[self as usize])
    }

    pub(super) fn is_name(name: &str) -> bool {
        name.starts_with(Self::SIGNS)
    }

    /// The name under which a class's decorator claims a use's name.
    pub(super) fn claim(name: &str) -> String {
        format!("={name}")
    }

    pub(super) fn claimed(name: &str) -> Option<&str> {
        name.strip_prefix('=')
    }
}

/// The markup of a file; none if it is all code.
pub(super) fn read(dialect: Dialect, text: &str) -> Option<Markup<'_>> {
    let read = match dialect {
        Dialect::Vue => vue::read,
        Dialect::Svelte => svelte::read,
        Dialect::Astro => astro::read,
        Dialect::Mdx => mdx::read,
        Dialect::Angular => angular::read,
        _ => return None,
    };
    let mut reader = Reader::new(text, 0);
    read(&mut reader);
    Some(reader.finish())
}

/// The steps of an Angular template that is written inside its component's file.
pub(super) fn inline_template(text: &str, template: Span) -> Vec<Step<'_>> {
    let mut reader = Reader::new(Span::new(0, template.end).of(text), template.start as usize);
    angular::read(&mut reader);
    reader.finish().steps
}

/// `starRating` for `star-rating`.
pub(super) fn camel_case(name: &str) -> Cow<'_, str> {
    match name.split_once('-') {
        Some((first, rest)) => format!("{first}{}", pascal_case(rest)).into(),
        None => name.into(),
    }
}

pub(super) fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$')
}
