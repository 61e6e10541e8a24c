//! What Angular's decorators say of a class: its template, and the names by which others use it.

use oxc::ast::ast::*;
use sextant_facts::{Expr, ImportKind, MarkKind, Origin, Role, Span, SymbolId};

use super::Extractor;
use super::markup::contents;
use crate::typescript::markup::{self, Selector, Step, is_name_part};

/// The value of one key of an object.
pub(crate) fn setting<'n, 'a>(
    of: &'n ObjectExpression<'a>,
    key: &str,
) -> Option<&'n Expression<'a>> {
    let mut properties = of.properties.iter().filter_map(ObjectPropertyKind::as_property);
    Some(&properties.find(|it| it.key.is_specific_static_name(key))?.value)
}

impl<'a> Extractor<'a> {
    pub(super) fn angular_class(&mut self, class: SymbolId, it: &Class<'a>) {
        for decorator in &it.decorators {
            if let Expression::CallExpression(call) = &decorator.expression
                && let Expression::Identifier(name) = &call.callee
                && let [Argument::ObjectExpression(settings)] = &call.arguments[..]
                // It may come by way of a module of the project.
                && (self.is_angulars(name.name.as_str())
                    || (name.name == "Component" && ["selector", "templateUrl"].iter().any(|it| setting(settings, it).is_some())))
            {
                self.angular_settings(class, name.name == "Pipe", settings);
            }
        }
    }

    fn angular_settings(
        &mut self,
        class: SymbolId,
        is_pipe: bool,
        settings: &ObjectExpression<'a>,
    ) {
        let text = |key| setting(settings, key).and_then(contents);
        if let Some(name) = text("name").filter(|_| is_pipe) {
            self.claim(Selector::Pipe, name.of(self.text), name.start);
        }
        if let Some(list) = text("selector") {
            for (selector, name) in list.of(self.text).split(',').filter_map(selected) {
                self.claim(selector, name, list.start);
            }
        }
        if let Some(path) = text("templateUrl").filter(|it| !it.of(self.text).contains("${")) {
            self.b.import(path.of(self.text), ImportKind::File, path, false);
        }
        let mut steps =
            text("template").map(|it| markup::inline_template(self.text, it)).unwrap_or_default();
        if let Some(Expression::ObjectExpression(host)) = setting(settings, "host") {
            let bindings = host.properties.iter().filter_map(|it| {
                let it = it.as_property()?;
                markup::host_binding(self.text, &it.key.static_name()?, contents(&it.value)?)
            });
            steps.extend(bindings);
        }
        if !steps.is_empty() {
            let host = self.instance(Expr::Symbol(class));
            self.angular_template(host, steps);
        }
    }

    /// Walks the template of a file of its own. The resolver finds the class that `this` is.
    pub(super) fn angular_file(&mut self, steps: Vec<Step<'a>>) {
        let word = self.b.word(markup::OWNER, 0);
        let class = self.b.bare(word, Role::Tentative);
        let host = self.instance(class);
        self.angular_template(host, steps);
    }

    /// Only the component's own members are checked under every setting. Those of other values
    /// may be narrowed by a directive, or not be checked at all.
    fn angular_template(&mut self, host: Expr, steps: Vec<Step<'a>>) {
        let (first, demands) = (self.b.facts.references.len(), self.b.facts.demands.len());
        let is_typed = std::mem::take(&mut self.is_typed);
        self.template(host, steps);
        self.is_typed = is_typed;
        self.b.facts.demands.truncate(demands);
        let others =
            self.b.facts.references[first..].iter().filter(|it| it.origin != Origin::Member(host));
        for at in others.map(|it| it.at).collect::<Vec<_>>() {
            self.b.mark(MarkKind::Guarded, Span::new(at, at + 1));
        }
    }

    fn claim(&mut self, selector: Selector, name: &str, at: u32) {
        let word = self.b.word(Selector::claim(&selector.name(name)), at);
        self.b.bare(word, Role::Tentative);
    }
}

/// The most telling part of a selector: `matButton` of `a[matButton]:not([href])`.
fn selected(selector: &str) -> Option<(Selector, &str)> {
    let selector = selector.split(':').next()?.trim();
    let (kind, rest) = match selector.split_once('[') {
        Some((element, _)) if element.contains('-') => (Selector::Element, element),
        Some((_, attribute)) => (Selector::Attribute, attribute),
        None => (Selector::Element, selector),
    };
    let name = rest.split(|c| !is_name_part(c) && c != '-').next()?;
    (!name.is_empty()).then_some((kind, name))
}
