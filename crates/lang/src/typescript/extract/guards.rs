//! Code that asks whether a name exists or what type a value has, and comments that declare names.

use oxc::ast::ast::*;
use sextant_facts::{MentionKind, Span};

use super::{Extractor, span};
use crate::typescript::resolve::package_of;

impl<'a> Extractor<'a> {
    /// `"name" in x`, and `x instanceof Y`.
    pub(super) fn note_type_test(&mut self, test: &BinaryExpression<'a>) {
        if test.operator.is_in() {
            self.note_probe(&test.left);
        } else if test.operator.is_instance_of() {
            self.note_narrowing(&test.left, test.span.end);
        }
    }

    /// `Object.hasOwn(x, "name")`, `x.hook?.()`, and calls that may be type guards or assertions:
    /// `isGift(this.cart)`, `this.cart.isGift()`.
    pub(super) fn note_guarding_call(&mut self, call: &CallExpression<'a>) {
        let arguments = || call.arguments.iter().filter_map(Argument::as_expression);
        if let Expression::StaticMemberExpression(method) = &call.callee {
            let name = method.property.name.as_str();
            let is_probe = |name: &str| matches!(name, "hasOwn" | "hasOwnProperty");
            let owner =
                method.object.as_member_expression().and_then(|it| it.static_property_name());
            if is_probe(name)
                || owner.is_some_and(is_probe)
                || (name == "has" && method.object.is_specific_id("Reflect"))
            {
                arguments().for_each(|argument| self.note_probe(argument));
            } else if name.strip_prefix("is").is_some_and(|it| !it.starts_with(char::is_lowercase))
            {
                self.note_own_narrowing(&method.object, call.span.end);
            }
        }
        if call.optional {
            self.note_optional(&call.callee);
        }
        arguments().take(1).for_each(|subject| self.note_own_narrowing(subject, call.span.end));
    }

    /// A member that is tested before it is used.
    pub(super) fn note_optional(&mut self, tested: &Expression<'a>) {
        if let (true, Expression::StaticMemberExpression(member)) = (self.is_javascript, tested) {
            let name = &member.property;
            self.b.mention(MentionKind::Optional, name.name.as_str(), name.span.start);
        }
    }

    fn note_probe(&mut self, name: &Expression<'a>) {
        if let Expression::StringLiteral(string) = name {
            self.b.mention(MentionKind::Probed, string.value.as_str(), span(name).start);
        }
    }

    /// The subject of `instanceof` or `typeof`.
    pub(super) fn note_narrowing(&mut self, subject: &Expression<'a>, from: u32) {
        let member = match subject {
            Expression::ChainExpression(chain) => chain.expression.as_member_expression(),
            _ => subject.as_member_expression(),
        };
        let name = match (subject, member.and_then(MemberExpression::static_property_name)) {
            _ if self.is_javascript => return,
            (Expression::ThisExpression(_), _) => "this",
            (Expression::Identifier(id), _) => id.name.as_str(),
            (_, Some(name)) => name,
            _ => return,
        };
        self.b.mention(MentionKind::Narrowed, name, from);
    }

    /// Most calls narrow nothing, so only `this` and its fields are noted.
    fn note_own_narrowing(&mut self, subject: &Expression<'a>, from: u32) {
        let owner = subject.as_member_expression().map_or(subject, MemberExpression::object);
        if matches!(owner, Expression::ThisExpression(_)) {
            self.note_narrowing(subject, from);
        }
    }

    /// `/* global gtag */`, `/* eslint-env jest */` and `/// <reference types="jest" />`.
    pub(super) fn note_directive(&mut self, comment: Span) {
        let text = comment.of(self.text).trim_start_matches(['/', '*', ' ', '\n']);
        if let Some(names) = text.strip_prefix("global") {
            let names = names.split(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '$'));
            for name in names.skip(1).filter(|name| !name.is_empty()) {
                self.b.mention(MentionKind::Declared, name, comment.start);
            }
        } else if let Some(word) =
            ["eslint-env", "<reference"].iter().find(|it| text.starts_with(**it))
        {
            self.b.mention(MentionKind::Directive, word, comment.start);
            let types = text.split_once("types=").and_then(|(_, it)| it.split(['"', '\'']).nth(1));
            if let Some(specifier) = types {
                self.b.mention(MentionKind::Directive, package_of(specifier), comment.start);
            }
        }
    }
}

/// The first line of code after each `@ts-expect-error` and `@ts-ignore`.
pub(super) fn waivers(text: &str, comments: &[Comment]) -> Vec<Span> {
    let waived = |comment: Span| {
        let mut lines = text.get(comment.end as usize..)?.split_inclusive('\n');
        let mut start = comment.end + lines.next()?.len() as u32;
        lines.find_map(|line| {
            let span = Span::new(start, start + line.trim_end().len() as u32);
            start += line.len() as u32;
            (!line.trim().is_empty() && !line.trim_start().starts_with("//")).then_some(span)
        })
    };
    let waives = |it: &Span| {
        let words = it.of(text).trim_start_matches(['/', '*', ' ']);
        words.starts_with("@ts-expect-error") || words.starts_with("@ts-ignore")
    };
    let comments = comments.iter().map(|it| Span::new(it.span.start, it.span.end));
    comments.filter(waives).filter_map(waived).collect()
}
