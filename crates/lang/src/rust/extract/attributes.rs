//! What attributes say about the code that they are on.

use ra_ap_parser::SyntaxKind::*;
use sextant_facts::{Expr, Flags, Gains, MarkKind, MentionKind, ReceiverForm, Role, Span};
use sextant_resolve::language::Words;

use super::Walker;
use super::parse::{Ast, parts};
use crate::rust::known_macros::{
    PLAIN_ATTRIBUTES, PLAIN_DERIVES, WRAPPING_ATTRIBUTES, gains_of_derive,
};

impl<'t> Walker<'t> {
    /// Runs `work` on `node`, with the flags that its attributes give it.
    pub(super) fn with_attributes<T>(
        &mut self,
        node: Ast<'_>,
        work: impl FnOnce(&mut Self, Flags) -> T,
    ) -> T {
        if node.first().is_none_or(|first| first.kind() != ATTR) {
            return work(self, Flags::empty());
        }
        self.nested(|this| {
            let metas = node.all(ATTR).flat_map(parts);
            let flags = metas.fold(Flags::empty(), |flags, meta| flags | this.meta(meta, node));
            if flags.contains(Flags::CONDITIONAL) {
                this.out.mark(MarkKind::ConditionalCode, node.span());
                // Within a module of tests, all is compiled together.
                if node.kind() != MODULE || !flags.contains(Flags::TEST) {
                    this.around.flags |= Flags::CONDITIONAL;
                }
            }
            work(this, flags)
        })
    }

    /// The string of a module's `#[path = "..."]`, the first if it depends on the build.
    pub(super) fn path_attribute(&self, module: Ast<'_>) -> Option<(&'t str, Span)> {
        let mut metas = module.all(ATTR).flat_map(Ast::descendants);
        let meta =
            metas.find(|meta| meta.kind() == KEY_VALUE_META && self.name_of(*meta) == "path")?;
        let string = meta.child(LITERAL)?;
        Some((self.text(string).trim_start_matches('r').trim_matches(['#', '"']), string.span()))
    }

    fn name_of(&self, meta: Ast<'_>) -> &'t str {
        meta.child(PATH).map_or("", |path| self.text(path))
    }

    /// Records an attribute, or each of those that it wraps.
    fn meta(&mut self, meta: Ast<'_>, target: Ast<'_>) -> Flags {
        if matches!(meta.kind(), CFG_ATTR_META | UNSAFE_META) {
            if parts(meta).any(|it| it.kind() == KEY_VALUE_META && self.name_of(it) == "path") {
                self.out.mention(MentionKind::Directive, "cfg_attr(path)", meta.start());
            }
            let first = self.out.facts.decorators.len();
            let flags =
                parts(meta).fold(Flags::empty(), |all, inner| all | self.meta(inner, target));
            for inner in &mut self.out.facts.decorators[first..] {
                inner.is_conditional |= meta.kind() == CFG_ATTR_META;
            }
            return flags;
        }
        let flags = self.effect_of(meta, target);
        let path = if meta.kind() == CFG_META { "cfg" } else { self.name_of(meta) };
        if let Some(name) = path.rsplit(':').next().filter(|name| !name.is_empty()) {
            let may_rewrite = flags.contains(Flags::DECORATED);
            self.out.decorator(name, self.text(meta), meta.span(), Expr::Unknown, may_rewrite);
        }
        flags
    }

    fn effect_of(&mut self, meta: Ast<'_>, target: Ast<'_>) -> Flags {
        match meta.kind() {
            CFG_META if target.kind() == MODULE && self.text(meta) == "cfg(test)" => {
                return Flags::CONDITIONAL | Flags::TEST;
            }
            CFG_META => {
                // The usual ways to leave code out of every build.
                let condition: String = self.text(meta).split_whitespace().collect();
                if matches!(
                    &*condition,
                    "cfg(any())" | "cfg(false)" | "cfg(FALSE)" | "cfg(not(all()))"
                ) {
                    self.out.mark(MarkKind::Guarded, target.span());
                }
                self.mention_all(MentionKind::Condition, self.tokens_in(meta.span()));
                return Flags::CONDITIONAL;
            }
            _ => {}
        }
        let Some(path) = meta.child(PATH) else { return Flags::empty() };
        let arguments = meta.child(TOKEN_TREE).map_or(&[][..], |tree| self.tokens_in(tree.span()));
        let name = self.text(path);
        match name {
            "macro_export" | "no_mangle" | "export_name" => Flags::EXPORTED,
            "ignore" => {
                let word = self.word(path.span());
                self.out.member(Expr::Builtin, word, Role::Decorator);
                Flags::empty()
            }
            "derive" => {
                for derive in
                    arguments.split(|token| matches!(token.kind, COMMA | L_PAREN | R_PAREN))
                {
                    match derive {
                        // It names a macro, and never a type that is called the same.
                        [name] if name.kind == IDENT => {
                            let word = self.word(name.span);
                            self.out.bare(word, Role::Macro);
                        }
                        path => self.words(path),
                    }
                }
                self.effect_of_derives(arguments, target)
            }
            "proc_macro_derive" => {
                self.mention_all(MentionKind::Declared, arguments);
                Flags::empty()
            }
            "test" | "bench" => Flags::TEST,
            _ if is_inert(name) => Flags::empty(),
            _ => {
                // It may be a macro, or only a note to some derive.
                self.words(self.tokens_in(meta.span()));
                self.paths_in_strings(arguments);
                if name.ends_with("test") || name == "test_case" {
                    // One such as `traced_test` also gives the test helpers to call.
                    if name.ends_with("_test") {
                        self.open_scope();
                    }
                    return Flags::TEST | Flags::DECORATED;
                }
                let last = name.rsplit(':').next().unwrap_or(name);
                if PLAIN_ATTRIBUTES.contains(last)
                    || name.ends_with("::main")
                    || self.is_helper(path, target)
                {
                    return Flags::empty();
                }
                // The macro may define more names beside this item.
                let gains = match target.kind() {
                    _ if WRAPPING_ATTRIBUTES.contains(last) => Gains::Spelled,
                    FN | STRUCT | ENUM => Gains::Types,
                    _ => Gains::Any,
                };
                self.open_scope_to(gains, arguments);
                Flags::DECORATED
            }
        }
    }

    /// A derive leaves its item as it is written, but may add methods to it and names beside it.
    fn effect_of_derives(&mut self, list: &[super::Token], target: Ast<'_>) -> Flags {
        let last_names = list.windows(2).filter(|it| it[0].kind == IDENT && it[1].kind != COLON);
        let names = last_names.map(|it| it[0].span.of(self.text));
        let mut others = names.filter(|it| !PLAIN_DERIVES.contains(it)).peekable();
        if others.peek().is_none() {
            return Flags::empty();
        }
        // A `Parser` that is given a grammar is pest's, which defines `Rule`.
        let has_grammar =
            target.all(ATTR).flat_map(parts).any(|it| self.name_of(it).starts_with("grammar"));
        if let Some(gains) =
            others.map(gains_of_derive).max().flatten().max(has_grammar.then_some(Gains::Types))
        {
            let end = target.all(ATTR).last().map_or(target.start(), |it| it.span().end);
            self.open_scope_to(gains, self.tokens_in(Span::new(target.start(), end)));
        }
        Flags::DECORATED
    }

    /// Whether an attribute is only a note to some macro around it. No macro can stand on a field or
    /// a variant, and one that follows a derive has to be imported.
    fn is_helper(&mut self, path: Ast<'_>, target: Ast<'_>) -> bool {
        let is_derive = |it: Ast<'_>| it.start() < path.start() && self.name_of(it) == "derive";
        if matches!(target.kind(), RECORD_FIELD | TUPLE_FIELD | VARIANT) {
            return true;
        }
        if path.has(PATH) || !target.all(ATTR).flat_map(Ast::descendants).any(is_derive) {
            return false;
        }
        let name = self.word(path.span()).name;
        let mut scopes = self.out.facts.scope_chain(self.out.scope());
        scopes.all(|scope| self.out.bound_in(scope, name).is_none())
    }

    fn mention_all(&mut self, kind: MentionKind, tokens: &[super::Token]) {
        for name in tokens.iter().filter(|token| token.kind == IDENT) {
            self.out.mention(kind, name.span.of(self.text), name.span.start);
        }
    }

    /// Each `"path::like_this"` that is given to a key which takes code: `#[serde(default = "one")]`.
    fn paths_in_strings(&mut self, tokens: &[super::Token]) {
        for pair in tokens.windows(3).filter(|t| t[1].kind == EQ && t[2].kind == STRING) {
            let (key, string) = (pair[0].span.of(self.text), pair[2].span);
            let takes_code =
                KEYS_OF_PATHS.contains(key) || key.ends_with("with") || key.ends_with("_if");
            if takes_code && string.of(self.text).starts_with('"') {
                self.quoted_path(Span::new(string.start + 1, string.end.max(string.start + 2) - 1));
            }
        }
    }

    fn quoted_path(&mut self, string: Span) {
        let is_part = |c: char| c.is_alphanumeric() || matches!(c, '_' | ':');
        let path = string.of(self.text).split(|c| !is_part(c)).next().unwrap_or_default();
        let (mut value, mut end) = (None, string.start);
        for name in path.split("::").take_while(|name| !name.is_empty()) {
            let start = if value.is_some() { end + 2 } else { end };
            end = start + name.len() as u32;
            let word = self.word(Span::new(start, end));
            value = Some(match (name, value) {
                ("crate" | "self" | "super", _) => self.nested(|this| {
                    this.around.flags |= Flags::CONDITIONAL;
                    this.module_named(Span::new(string.start, end))
                }),
                ("Self", None) => self.around.self_type,
                (_, None) => self.out.bare(word, Role::Quoted),
                (_, Some(base)) => {
                    self.out.member_after(ReceiverForm::Path, base, word, Role::Quoted)
                }
            });
        }
    }
}

/// The keys of serde, validator and their like whose string is a path, besides those that end in
/// `with` or `_if`.
static KEYS_OF_PATHS: Words =
    Words::new("default getter from try_from into remote function custom validate example");

/// Whether the compiler knows the attribute, and it changes no name or signature.
fn is_inert(name: &str) -> bool {
    const BUILT_IN: &str = "allow automatically_derived cold crate_name crate_type default deny \
        deprecated doc expect feature forbid global_allocator inline link link_name link_section \
        macro_use must_use no_main no_std non_exhaustive panic_handler path proc_macro \
        proc_macro_attribute proc_macro_derive recursion_limit repr should_panic stable \
        target_feature track_caller unstable used warn windows_subsystem rustfmt clippy diagnostic";
    let tool = name.split(':').next().unwrap_or(name);
    matches!(name, "inline" | "doc") || BUILT_IN.split(' ').any(|known| known == tool)
}
