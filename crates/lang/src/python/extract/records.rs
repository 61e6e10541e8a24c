//! The fields of classes whose constructor is written for them, and the literals that fill them.

use ruff_python_ast as ast;
use sextant_facts::{Expr, Flags, Key, Literal, LiteralForm, MentionKind, Node, ScopeKind, Span};

use super::{Extractor, last_name, span};

/// A dictionary with more keys than this is a table of data.
const MAX_KEYS: usize = 64;

/// The word by which a class is noted to have options that leave its constructor in doubt.
pub(crate) const UNUSUAL_CONSTRUCTOR: &str = "init";

impl Extractor<'_> {
    /// Whether a class's decorator is known to add no members but those between double underscores.
    pub(super) fn keeps_members(&mut self, decorator: &ast::Expr) -> bool {
        let original = self.original(decorator);
        matches!(
            (original.package.as_str(), original.name.as_str()),
            ("dataclasses" | "pydantic", "dataclass")
                | ("attr" | "attrs", "s" | "attrs" | "define" | "frozen" | "mutable" | "dataclass")
                | ("functools", "total_ordering")
                | ("typing" | "typing_extensions", "final")
        )
    }

    /// Notes the options of a class and its decorators. It gives the flags that they set for its fields.
    pub(super) fn class_options(&mut self, class: &ast::StmtClassDef) -> Flags {
        let decorators = class.decorator_list.iter().filter_map(|it| it.expression.as_call_expr());
        let lists = decorators.map(|it| &it.arguments).chain(class.arguments.as_deref());
        let mut flags = Flags::empty();
        for option in lists.flat_map(|it| &it.keywords) {
            match (option.arg.as_deref(), truth(&option.value)) {
                (Some("kw_only"), Some(is_on)) => flags.set(Flags::KEYWORD_ONLY, is_on),
                (Some("total"), is_on) => flags.set(Flags::OPTIONAL, is_on != Some(true)),
                (None | Some("kw_only" | "these" | "field_transformer"), _) => self.unusual(option),
                (Some(name), _) => self.b.mention(MentionKind::Directive, name, span(option).start),
            }
        }
        flags
    }

    /// How a constructor takes the field that an annotated assignment declares, if it is in a class.
    /// What is no parameter, as a `ClassVar` is not, passes for one that can be left out.
    pub(super) fn field_flags(&mut self, assign: &ast::StmtAnnAssign) -> Flags {
        if self.b.facts[self.frame.scope].kind != ScopeKind::Class {
            return Flags::empty();
        }
        const LEFT_OUT: Flags = Flags::OPTIONAL.union(Flags::KEYWORD_ONLY);
        let written = span(&*assign.annotation).of(self.text);
        let head =
            assign.annotation.as_subscript_expr().map_or(&*assign.annotation, |it| &it.value);
        let mut flags = self.frame.field_flags;
        match self.original(head).name.as_str() {
            "KW_ONLY" => {
                self.frame.field_flags |= Flags::KEYWORD_ONLY;
                return LEFT_OUT;
            }
            name if name == "ClassVar" || written.contains("ClassVar") => return LEFT_OUT,
            "Annotated" if self.has_unknown_option(&assign.annotation) => flags |= Flags::OPTIONAL,
            _ if written.contains("NotRequired") || written.contains("default") => {
                flags |= Flags::OPTIONAL
            }
            _ if written.contains("Required[") => flags -= Flags::OPTIONAL,
            _ => {}
        }
        if written.contains("None") || written.contains("Optional") {
            let name = &assign.target;
            self.b.mention(MentionKind::Optional, last_name(name), span(&**name).start);
        }
        let Some(initial) = assign.value.as_deref() else { return flags };
        let Some(call) = initial.as_call_expr() else { return flags | Flags::OPTIONAL };
        let original = self.original(initial);
        let mut has_default =
            !matches!(
                (original.package.as_str(), original.name.as_str()),
                ("dataclasses", "field") | ("pydantic", "Field")
            ) || call.arguments.args.iter().any(|it| !it.is_ellipsis_literal_expr());
        for option in &call.arguments.keywords {
            match (option.arg.as_deref(), truth(&option.value)) {
                (Some("default" | "default_factory"), _) => has_default = true,
                (Some("init"), Some(false)) => return LEFT_OUT,
                (Some("kw_only"), Some(is_on)) => flags.set(Flags::KEYWORD_ONLY, is_on),
                (None | Some("init" | "kw_only"), _) => self.unusual(option),
                _ => {}
            }
        }
        if has_default { flags | Flags::OPTIONAL } else { flags }
    }

    /// Whether a call in an annotation may give a default, as a helper around `Field` does.
    fn has_unknown_option(&mut self, annotation: &ast::Expr) -> bool {
        let options = annotation.as_subscript_expr().and_then(|it| it.slice.as_tuple_expr());
        let mut calls = options.into_iter().flatten().filter(|it| it.is_call_expr());
        calls.any(|it| self.original(it).package != "pydantic")
    }

    fn unusual(&mut self, option: &ast::Keyword) {
        self.b.mention(MentionKind::Directive, UNUSUAL_CONSTRUCTOR, span(option).start);
    }

    /// Records the call of what is named like a class, if it passes nothing by position.
    pub(super) fn construction(&mut self, call: &ast::ExprCall, callee: Expr) {
        if call.arguments.args.is_empty() && last_name(&call.func).starts_with(char::is_uppercase) {
            let wanted = self.instance(callee);
            self.keywords(LiteralForm::Keywords, call, wanted, |name| name);
        }
    }

    /// Records the keywords of a call as a literal. `field` gives the start of one that names a field.
    pub(super) fn keywords(
        &mut self,
        form: LiteralForm,
        call: &ast::ExprCall,
        wanted: Expr,
        field: fn(&str) -> &str,
    ) {
        let all = &call.arguments.keywords;
        let names = all.iter().filter_map(|it| it.arg.as_ref()).map(span);
        let names =
            names.map(|it| Span::new(it.start, it.start + field(it.of(self.text)).len() as u32));
        let keys: Vec<_> = names.collect();
        let head = call.func.as_attribute_expr().map_or(span(&*call.func), |it| span(&it.attr));
        self.literal(form, head, wanted, &keys, keys.len() < all.len());
    }

    /// Records a dictionary whose keys are all strings, where `wanted` says what it is to be.
    pub(super) fn dictionary(&mut self, value: &ast::Expr, wanted: impl FnOnce(&mut Self) -> Expr) {
        let Some(dict) = value.as_dict_expr().filter(|it| it.len() <= MAX_KEYS) else { return };
        let keys: Option<Vec<_>> = dict.iter_keys().flatten().map(contents).collect();
        if let Some(keys) = keys {
            let (start, wanted) = (span(dict).start, wanted(self));
            let has_spread = keys.len() < dict.len();
            self.literal(
                LiteralForm::Value,
                Span::new(start, start + 1),
                wanted,
                &keys,
                has_spread,
            );
        }
    }

    /// Records `row["title"]`, where `row` is declared to be of a class.
    pub(super) fn subscript(&mut self, item: &ast::ExprSubscript) {
        if let (Some(key), Some(name)) = (contents(&item.slice), item.value.as_name_expr())
            && let Some(variable) = self.binding_so_far(name)
            && variable.flags.contains(Flags::ANNOTATED)
            && let Expr::Node(declared) = self.narrowings.apply(&name.id, variable.value)
            && let Node::Instance(Expr::Reference(class)) = self.b.facts[declared]
            && self.b.facts[self.b.facts[class].name].starts_with(char::is_uppercase)
        {
            if item.ctx.is_load() {
                self.literal(LiteralForm::Query, key, Expr::Node(declared), &[key], false);
            } else {
                self.b.mention(MentionKind::Attached, key.of(self.text), key.start);
            }
        }
    }

    fn literal(
        &mut self,
        form: LiteralForm,
        head: Span,
        wanted: Expr,
        keys: &[Span],
        has_spread: bool,
    ) {
        if matches!(wanted, Expr::Unknown | Expr::Builtin | Expr::Nothing) {
            return;
        }
        let key = |&it: &Span| {
            let word = self.word_at(it);
            Key { name: word.name, at: word.at, text: None }
        };
        let keys = keys.iter().map(key).collect();
        let spreads = self.b.list(if has_spread { &[Expr::Unknown] } else { &[] });
        self.b.facts.literals.push(Literal { form, head, wanted, keys, positional: 0, spreads });
    }
}

/// What is between the quotes of a plain string.
fn contents(value: &ast::Expr) -> Option<Span> {
    let string = value.as_string_literal_expr()?.as_single_part_string()?;
    Some(span(&string.content_range())).filter(|it| it.len() as usize == string.value.len())
}

fn truth(value: &ast::Expr) -> Option<bool> {
    value.as_boolean_literal_expr().map(|it| it.value)
}
