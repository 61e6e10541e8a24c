//! The vocabulary in which a language describes its grammar.

use std::sync::LazyLock;

use sextant_facts::{Expr, Kind, Role, Unparsed};
use tree_sitter::Language;

use super::grammar::Grammar;
use super::walker::Walker;
use crate::tree::Parsed;

pub(super) type Ast<'a> = crate::tree::Ast<'a, &'static Meaning>;

/// Picks out a node's children by their field or their kind. Empty, it picks the first child.
pub(super) type Place = &'static str;

/// What to do with one kind of node.
#[derive(Clone, Copy)]
pub(super) enum Rule {
    /// Walk its children. This is the rule of every kind that is not listed.
    Walk,
    /// Nothing in it matters.
    Ignore,
    /// A use of a name.
    Name,
    /// A use of a name that can only be a type's.
    TypeName,
    /// The current instance.
    This,
    /// Each name in it is a member of what comes before: `a.b`, `A::B`, `f().g`.
    Path,
    /// A path whose last name is called.
    Invocation,
    /// One name of a path, with more inside: `.name`, `Name<T>`.
    Segment,
    /// The child at this place has this role.
    Gives(Place, Role),
    /// All of its children have this role.
    All(Role),
    /// It defines the name at this place, and is the scope of what it holds. A function in a type
    /// becomes a method, and a variable a field.
    Defines(Kind, Place),
    /// It binds the names at this place, as local variables.
    Binds(Place),
    /// It holds the type and modifiers of the variables defined inside it.
    Declaration,
    /// It corrects the kind of the definition that it is a child of.
    Says(Kind),
    /// A scope for local variables.
    Block,
    /// An import of dotted names, perhaps with braces, aliases and wildcards.
    Import,
    /// It names the file's package, at this place.
    Package(Place),
    /// What no other rule can express.
    Custom(fn(&mut Walker<'_>, Ast<'_>, Role) -> Expr),
}

/// What one kind of node means.
pub(super) struct Meaning {
    pub(super) name: &'static str,
    pub(super) rule: Rule,
    pub(super) is_branch: bool,
    pub(super) is_string: bool,
}

/// A language. Its grammar is not touched until a file needs it.
pub(super) struct Syntax {
    pub(super) grammar: LazyLock<Grammar<&'static Meaning>>,
    /// `f()` never means a variable called `f`.
    pub(super) calls_only_functions: bool,
    /// A type's members are reached only through it, even from its own methods.
    pub(super) members_need_receiver: bool,
    /// Keywords after which a name is a definition, even where the grammar has lost its way.
    pub(super) introducers: &'static [(&'static str, Kind)],
}

impl Syntax {
    pub(super) fn parse(&self, text: &str) -> Result<Parsed<&'static Meaning>, Unparsed> {
        const FILE: Meaning =
            Meaning { name: "", rule: Rule::Walk, is_branch: false, is_string: false };
        self.grammar.parse(text, &FILE)
    }
}

/// Each rule comes after the kinds that it is for, parted by spaces; `'word` is a keyword token.
/// `branches` are the kinds that count towards a function's complexity.
pub(super) fn grammar(
    language: impl Into<Language>,
    rules: &[(&str, Rule)],
    branches: &str,
) -> Grammar<&'static Meaning> {
    Grammar::new(language, |name, is_named| {
        let is_it = |kind: &str| match kind.strip_prefix('\'') {
            Some(keyword) => !is_named && keyword == name,
            None => is_named && kind == name,
        };
        let lists_it = |kinds: &str| kinds.contains(name) && kinds.split(' ').any(is_it);
        let rule = rules.iter().find(|(kinds, _)| lists_it(kinds)).map(|&(_, rule)| rule);
        let rule = rule.or(is_named.then_some(Rule::Walk))?;
        let is_string = name.ends_with("string")
            || name.ends_with("string_literal")
            || matches!(name, "heredoc_body" | "nowdoc_body" | "sigil");
        Some(&*Box::leak(Box::new(Meaning {
            name,
            rule,
            is_branch: lists_it(branches),
            is_string,
        })))
    })
}

impl<'a> Ast<'a> {
    pub(super) fn rule(self) -> Rule {
        self.kind().rule
    }

    pub(super) fn is(self, kind: &str) -> bool {
        self.kind().name == kind
    }

    pub(super) fn is_name(self) -> bool {
        matches!(self.rule(), Rule::Name | Rule::TypeName)
    }

    /// The children at a place.
    pub(super) fn every(self, place: Place) -> impl Iterator<Item = Ast<'a>> {
        let children = self.children().take(if place.is_empty() { 1 } else { usize::MAX });
        children.filter(move |child| place.is_empty() || child.place() == place || child.is(place))
    }

    pub(super) fn at(self, place: Place) -> Option<Self> {
        self.every(place).next()
    }
}
