//! Macro calls. We expand none, but read their arguments as code wherever they parse as code.

use ra_ap_parser::SyntaxKind::{self, *};
use ra_ap_parser::TopEntryPoint;
use sextant_facts::{
    Expr, Flags, Gains, MarkKind, MentionKind, ReceiverForm, Role, ScopeKind, Span,
};

use super::Walker;
use super::parse::{Ast, Token, parse, parts};
use crate::rust::known_macros::{DECLARING_MACROS, gains_of_derive};
use crate::tree::Tree;

/// Each level parses its tokens again, so their number must be bounded.
const MAX_MACRO_DEPTH: u8 = 8;

/// Where a macro is called, which decides what it may define.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Position {
    Item,
    Statement,
    Expression,
    /// In a type or a pattern.
    Other,
}

/// What a macro does with its arguments, going by its name.
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    /// Evaluates them. The one at this position, if any, is a format string.
    Evaluates(usize),
    /// Matches an expression against a pattern.
    Matches,
    /// Defines nothing, but its arguments need not be plain expressions.
    Logs,
    /// Treats them as text.
    Quotes,
    Unknown,
}

fn shape_of(name: &str) -> Shape {
    match name.strip_prefix("debug_").unwrap_or(name) {
        "format" | "format_args" | "print" | "println" | "eprint" | "eprintln" | "panic"
        | "todo" | "unreachable" | "unimplemented" | "anyhow" | "bail" => Shape::Evaluates(0),
        "write" | "writeln" | "assert" | "ensure" => Shape::Evaluates(1),
        "assert_eq" | "assert_ne" => Shape::Evaluates(2),
        "vec" | "dbg" | "try" | "concat" => Shape::Evaluates(usize::MAX),
        "matches" | "assert_matches" => Shape::Matches,
        "trace" | "debug" | "info" | "warn" | "error" | "json" => Shape::Logs,
        "cfg" | "stringify" | "quote" | "quote_spanned" | "parse_quote" => Shape::Quotes,
        _ => Shape::Unknown,
    }
}

/// Whether a macro's name says that it takes plain expressions, as `assert_snapshot` does.
fn takes_expressions(name: &str) -> bool {
    name.split('_').any(|word| {
        matches!(word, "assert" | "matches" | "dbg" | "debug" | "panic" | "bail")
            || matches!(word, "print" | "println" | "eprint" | "eprintln" | "format")
            || matches!(word, "write" | "writeln" | "vec" | "smallvec")
    })
}

impl Walker<'_> {
    pub(super) fn macro_call(&mut self, node: Ast<'_>, position: Position) -> Expr {
        self.path_in(node, Role::Macro);
        let name = node.child(PATH).and_then(|path| self.text(path).rsplit(':').next());
        let may_rewrite = !name.is_some_and(takes_expressions);
        let own = name.and_then(|name| self.own_macros.get(name)).copied();
        let known = name.filter(|name| DECLARING_MACROS.contains(name)).map(|_| Gains::Spelled);
        let name = name.filter(|_| position != Position::Item && own.is_none());
        let shape = shape_of(name.unwrap_or_default());
        let group = node.child(TOKEN_TREE).map_or(&[][..], |tree| self.tokens_in(tree.span()));
        if position == Position::Item
            || (position == Position::Statement && shape == Shape::Unknown)
        {
            let is_expression = position == Position::Statement && !may_rewrite;
            let known = own.or(known).or(is_expression.then_some(Gains::Spelled));
            self.open_scope_to(known.map_or(Gains::Any, |it| it.max(self.gains_of(group))), group);
        }
        let [_, tokens @ .., _] = group else { return Expr::Unknown };
        if let [path] = tokens
            && node.child(PATH).is_some_and(|name| self.text(name) == "include")
        {
            let file = path.span.of(self.text).trim_end_matches('"').rsplit(['/', '"']).next();
            self.out.mention(MentionKind::Included, file.unwrap_or_default(), path.span.start);
        }
        if may_rewrite {
            self.mark_arguments(tokens);
        }
        let value = self.nested(|this| {
            this.around.macro_depth += 1;
            match shape {
                _ if this.around.macro_depth > MAX_MACRO_DEPTH => None,
                _ if position == Position::Other => None,
                Shape::Quotes => None,
                Shape::Evaluates(format) => this.arguments(tokens, Some(format)),
                Shape::Matches => this.match_arguments(tokens),
                Shape::Logs | Shape::Unknown => this.unknown_arguments(tokens, position),
            }
        });
        if value.is_none() {
            self.words(tokens);
        }
        match name.unwrap_or_default() {
            "vec" => value.unwrap_or_else(|| self.out.sequence_of(Expr::Nothing)),
            "write" | "writeln" | "env" | "include_str" | "format" | "matches" | "cfg"
            | "concat" | "stringify" => Expr::Builtin,
            "panic" | "todo" | "unreachable" | "unimplemented" | "bail" => Expr::Nothing,
            _ => Expr::Unknown,
        }
    }

    /// Notes a macro's definition. Its rules spell the names that it defines without being given them.
    pub(super) fn note_own_macro(&mut self, node: Ast<'_>) {
        let (Some(name), Some(rules)) = (node.child(NAME), node.all(TOKEN_TREE).last()) else {
            return;
        };
        let rules = self.tokens_in(rules.span());
        let gains = self.gains_of(rules);
        let earlier = self.own_macros.entry(self.text(name)).or_insert(gains);
        *earlier = gains.max(*earlier);
        if gains != Gains::Any {
            self.note_input(rules);
        }
    }

    /// Which names some tokens may define, through the globs, macros and derives among them.
    fn gains_of(&self, tokens: &[Token]) -> Gains {
        let text = |token: &Token| token.span.of(self.text);
        let gains_at = |index: usize| match &tokens[index..] {
            [colon, star, ..] if (colon.kind, star.kind) == (COLON, STAR) => Gains::Any,
            [name, bang, open, ..]
                if (name.kind, bang.kind) == (IDENT, BANG) && depth_change(open) > 0 =>
            {
                let is_plain =
                    shape_of(text(name)) != Shape::Unknown || DECLARING_MACROS.contains(text(name));
                if is_plain { Gains::Spelled } else { Gains::Any }
            }
            [name, list @ ..] if text(name) == "derive" => {
                let names = list[..group_length(list)].iter().filter(|it| it.kind == IDENT);
                let is_plain = names.map(text).all(|it| gains_of_derive(it).is_none());
                if is_plain { Gains::Spelled } else { Gains::Types }
            }
            _ => Gains::Spelled,
        };
        (0..tokens.len()).map(gains_at).max().unwrap_or(Gains::Spelled)
    }

    /// Marks each name that looks called, outside any brackets of the macro's arguments.
    fn mark_arguments(&mut self, tokens: &[Token]) {
        let mut depth = 0;
        for pair in tokens.windows(2) {
            depth += depth_change(&pair[0]);
            if depth == 0 && pair[0].kind == IDENT && matches!(pair[1].kind, L_PAREN | COLON) {
                self.out.mark(MarkKind::MacroArgument, pair[0].span);
            }
        }
    }

    fn parsed(&self, pieces: &[&[Token]], entry: TopEntryPoint) -> Option<Tree<SyntaxKind>> {
        let (tree, is_clean) = parse(&pieces.concat(), entry, self.edition);
        is_clean.then_some(tree)
    }

    /// Reads `tokens` as the inside of an array. `format` is known only for a macro that we know.
    fn arguments(&mut self, tokens: &[Token], format: Option<usize>) -> Option<Expr> {
        let at = tokens.first()?.span.start;
        let [open, close] = [L_BRACK, R_BRACK].map(|kind| [Token::made_up(kind, at)]);
        let tree = self.parsed(&[&open, tokens, &close], TopEntryPoint::Expr)?;
        let list = tree.root()?;
        if format == Some(usize::MAX) {
            return Some(self.array(list));
        }
        let keys: Vec<_> = parts(list).filter_map(key_of).map(|key| self.text(key)).collect();
        for (index, argument) in parts(list).enumerate() {
            if key_of(argument).is_some() {
                parts(argument).nth(1).map(|value| self.walk(value));
            } else if argument.kind() == LITERAL && format.is_none_or(|format| format == index) {
                self.captures(argument.span(), &keys, format.is_some());
            } else if argument.kind() == PATH_EXPR && format.is_none() {
                // It may be a type, or the name of something that the macro defines.
                self.path_in(argument, Role::Tentative);
            } else {
                self.walk(argument);
            }
        }
        Some(Expr::Unknown)
    }

    /// Reads `value, pattern` as `match (value) { pattern => () }`.
    fn match_arguments(&mut self, tokens: &[Token]) -> Option<Expr> {
        let mut depth = 0;
        let mut pieces = tokens.split(|token| {
            depth += depth_change(token);
            depth == 0 && token.kind == COMMA
        });
        let (value, pattern, message) = (pieces.next()?, pieces.next()?, pieces.next());
        let (start, end) = (value.first()?.span.start, pattern.last()?.span.end);
        let before = [MATCH_KW, L_PAREN].map(|kind| Token::made_up(kind, start));
        let between = [R_PAREN, L_CURLY].map(|kind| Token::made_up(kind, end));
        let after = [EQ, R_ANGLE, L_PAREN, R_PAREN, R_CURLY].map(|kind| Token::made_up(kind, end));
        let tree =
            self.parsed(&[&before, value, &between, pattern, &after], TopEntryPoint::Expr)?;
        self.words(message.and(tokens.get(value.len() + pattern.len() + 2..)).unwrap_or_default());
        tree.root().map(|root| self.walk(root))
    }

    fn unknown_arguments(&mut self, tokens: &[Token], position: Position) -> Option<Expr> {
        self.around.flags |= Flags::CONDITIONAL | Flags::DECORATED;
        if position == Position::Item
            && let Some(items) = self.parsed(&[tokens], TopEntryPoint::MacroItems)
        {
            return items.root().map(|root| self.walk(root));
        }
        // The macro may supply any name that its arguments use.
        self.out.enter(ScopeKind::Block, None);
        self.open_scope();
        self.around.member_flags = Flags::empty();
        let value = self.arguments(tokens, None).or_else(|| {
            let statements = self.parsed(&[tokens], TopEntryPoint::MacroStmts)?;
            statements.root().map(|root| self.walk(root))
        });
        self.out.leave();
        value
    }

    /// Reads what each rule of a `macro_rules!` expands to as code that has holes in it.
    pub(super) fn macro_rules(&mut self, body: Span) {
        let [_, rules @ .., _] = self.tokens_in(body) else { return };
        let mut rest = rules;
        // A rule is `(pattern) => {expansion};`.
        while let [_, _, after @ ..] = &rest[group_length(rest)..] {
            let (expansion, later) = after.split_at(group_length(after));
            if let [_, tokens @ .., _] = expansion {
                self.expansion(tokens);
            }
            rest = later.get(1..).unwrap_or_default();
        }
    }

    fn expansion(&mut self, tokens: &[Token]) {
        let tree = (self.around.macro_depth < MAX_MACRO_DEPTH)
            .then(|| self.parsed(&[&without_metavariables(tokens)], TopEntryPoint::MacroStmts));
        let Some(tree) = tree.flatten() else { return self.words(tokens) };
        let facts = &self.out.facts;
        let (symbols, calls, marks) = (facts.symbols.len(), facts.calls.len(), facts.marks.len());
        self.out.enter(ScopeKind::Function, None);
        self.open_scope();
        self.nested(|this| {
            this.around.flags |= Flags::CONDITIONAL | Flags::DECORATED;
            this.around.macro_depth += 1;
            tree.root().map(|root| this.walk(root));
        });
        self.out.leave();
        // Nothing is defined until the macro is called, and a hole may stand for many arguments.
        let facts = &mut self.out.facts;
        for symbol in &mut facts.symbols[symbols..] {
            symbol.flags = (symbol.flags | Flags::IMPLICIT) - Flags::TEST;
        }
        facts.calls[calls..].iter_mut().for_each(|call| call.has_spread = true);
        facts.marks.extract_if(marks.., |mark| mark.kind != MarkKind::MacroArgument).for_each(drop);
    }

    /// The variables that a format string names: `{name}`, `{name:>width$}`.
    fn captures(&mut self, string: Span, keys: &[&str], is_certain: bool) {
        let text = string.of(self.text);
        let mut at = 0;
        while let Some(open) = text[at..].find('{').map(|found| at + found) {
            at = open + 1;
            if text[at..].starts_with('{') {
                at += 1;
                continue;
            }
            let Some(length) = text[at..].find(['{', '}']) else { return };
            if text[..open].ends_with("\\u") || text[at + length..].starts_with('{') {
                continue;
            }
            for piece in text[at..at + length].split_inclusive(|c: char| !is_word_char(c)) {
                let name = piece.trim_end_matches(|c: char| !is_word_char(c));
                let is_argument =
                    at == open + 1 && !piece.ends_with(|c| !is_word_char(c) && c != ':');
                let number = name.len() - name.trim_start_matches(char::is_numeric).len();
                if (is_argument && number == 0 || piece.ends_with('$'))
                    && !matches!(&name[number..], "" | "self")
                    && !keys.contains(&&name[number..])
                {
                    let start = string.start as usize + at;
                    let word = self.word(Span::from(start + number..start + name.len()));
                    self.out.bare(word, if is_certain { Role::Read } else { Role::Tentative });
                }
                at += piece.len();
            }
        }
    }

    /// Records each name among tokens that do not parse, following `a::b` and `self.b`.
    pub(super) fn words(&mut self, tokens: &[Token]) {
        let mut previous = Expr::Unknown;
        for (index, token) in tokens.iter().enumerate() {
            let before = |n| index.checked_sub(n).map(|index: usize| tokens[index].kind);
            previous = match (token.kind, before(1), before(2)) {
                (COLON | DOT, ..) => continue,
                (CRATE_KW | SUPER_KW, ..) if before(1) != Some(COLON) => self.nested(|this| {
                    this.around.flags |= Flags::CONDITIONAL;
                    this.module_named(token.span)
                }),
                (SELF_KW, ..) => self.around.receiver.unwrap_or_default(),
                (SELF_TYPE_KW, ..) => self.around.self_type,
                // A metavariable, its fragment specifier, or a declaration.
                (IDENT, Some(DOLLAR), _) => Expr::Unknown,
                (IDENT, Some(FN_KW | LET_KW | STRUCT_KW | ENUM_KW | MOD_KW), _) => {
                    let name = token.span.of(self.text);
                    self.out.mention(MentionKind::Declared, name, token.span.start);
                    Expr::Unknown
                }
                (IDENT, Some(COLON), Some(IDENT)) if before(3) == Some(DOLLAR) => Expr::Unknown,
                (IDENT, last, second_last) => {
                    let word = self.word(token.span);
                    let after = |n| tokens.get(index + n).map(|token: &Token| token.kind);
                    let is_call = after(1) == Some(BANG)
                        && matches!(after(2), Some(L_PAREN | L_BRACK | L_CURLY));
                    match (last, second_last) {
                        (Some(DOT), Some(DOT)) => self.out.bare(word, Role::Tentative),
                        (Some(DOT), Some(SELF_KW)) if !self.around.is_receiver_wrapped => self
                            .out
                            .member_after(ReceiverForm::Own, previous, word, Role::Tentative),
                        (Some(DOT), _) => self.out.member(previous, word, Role::Tentative),
                        (Some(COLON), Some(COLON)) => self.out.member_after(
                            ReceiverForm::Path,
                            previous,
                            word,
                            Role::Tentative,
                        ),
                        _ if is_call => self.out.bare(word, Role::Macro),
                        _ => self.out.bare(word, Role::Tentative),
                    }
                }
                _ => Expr::Unknown,
            };
        }
    }
}

fn depth_change(token: &Token) -> i32 {
    match token.kind {
        L_PAREN | L_BRACK | L_CURLY => 1,
        R_PAREN | R_BRACK | R_CURLY => -1,
        _ => 0,
    }
}

/// How many tokens the bracketed group at the start of `tokens` has.
fn group_length(tokens: &[Token]) -> usize {
    let mut depth = 0;
    let closes = |token: &Token| {
        depth += depth_change(token);
        depth <= 0
    };
    tokens.iter().position(closes).map_or(tokens.len(), |last| last + 1)
}

/// The tokens with an empty name for each `$name`, and each `$(...)*` repeated once.
fn without_metavariables(mut tokens: &[Token]) -> Vec<Token> {
    let mut plain = Vec::with_capacity(tokens.len());
    while let [first, rest @ ..] = tokens {
        tokens = match (first.kind, rest.first().map(|next| next.kind)) {
            (DOLLAR, Some(CRATE_KW)) => rest,
            (DOLLAR, Some(L_PAREN)) => {
                let (group, after) = rest.split_at(group_length(rest));
                plain.extend(without_metavariables(
                    group.get(1..group.len() - 1).unwrap_or_default(),
                ));
                let operator =
                    after.iter().take(3).position(|it| matches!(it.kind, STAR | PLUS | QUESTION));
                &after[operator.map_or(0, |last| last + 1)..]
            }
            (DOLLAR, Some(_)) => {
                plain.push(Token::made_up(IDENT, first.span.start));
                &rest[1..]
            }
            _ => {
                plain.push(*first);
                rest
            }
        };
    }
    plain
}

/// The `name` of an argument `name = value`.
fn key_of(argument: Ast<'_>) -> Option<Ast<'_>> {
    argument.first().filter(|left| left.kind() == PATH_EXPR && argument.has(EQ))
}

fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}
