//! The vocabulary in which a language describes its grammar.

use std::sync::LazyLock;

use sextant_facts::{Expr, Facts, Kind, Role, Unparsed};
use sextant_syntax::SyntaxError;
use sextant_syntax::builder::Builder;
use tree_sitter::Language;

use super::grammar::Grammar;
use super::walker::Walker;
use crate::tree::Parsed;

pub(crate) type Ast<'a> = crate::tree::Ast<'a, &'static Meaning>;

/// Picks out a node's children by their field or their kind. Empty, it picks the first child.
pub(crate) type Place = &'static str;

/// What to do with one kind of node.
#[derive(Clone, Copy)]
pub(crate) enum Rule {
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
pub(crate) struct Meaning {
    pub(crate) name: &'static str,
    pub(crate) rule: Rule,
    pub(crate) is_branch: bool,
    pub(crate) is_string: bool,
}

/// A language. Its grammar is not touched until a file needs it.
pub(crate) struct Syntax {
    pub(crate) grammar: LazyLock<Grammar<&'static Meaning>>,
    /// `f()` never means a variable called `f`.
    pub(crate) calls_only_functions: bool,
    /// A type's members are reached only through it, even from its own methods.
    pub(crate) members_need_receiver: bool,
    /// Keywords after which a name is a definition, even where the grammar has lost its way.
    pub(crate) introducers: &'static [(&'static str, Kind)],
}

impl Syntax {
    /// The facts of `text`. The grammar is given `readable`, which has the same offsets.
    pub(crate) fn facts<'t>(
        &'static self,
        out: Builder<'t>,
        text: &'t str,
        readable: &str,
    ) -> Result<Facts, Unparsed> {
        Ok(Walker::new(self, out, text).read(self.parse(readable)?))
    }

    pub(crate) fn errors(&self, text: &str) -> Vec<SyntaxError> {
        self.parse(text).map(|it| it.errors).unwrap_or_default()
    }

    fn parse(&self, text: &str) -> Result<Parsed<&'static Meaning>, Unparsed> {
        const FILE: Meaning =
            Meaning { name: "", rule: Rule::Walk, is_branch: false, is_string: false };
        self.grammar.parse(text, &FILE)
    }
}

/// Each rule comes after the kinds that it is for, parted by spaces; `'word` is a keyword token.
/// `branches` are the kinds that count towards a function's complexity.
pub(crate) fn grammar(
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
    pub(crate) fn rule(self) -> Rule {
        self.kind().rule
    }

    pub(crate) fn is(self, kind: &str) -> bool {
        self.kind().name == kind
    }

    pub(crate) fn is_name(self) -> bool {
        matches!(self.rule(), Rule::Name | Rule::TypeName)
    }

    /// The children at a place.
    pub(crate) fn every(self, place: Place) -> impl Iterator<Item = Ast<'a>> {
        let children = self.children().take(if place.is_empty() { 1 } else { usize::MAX });
        children.filter(move |child| place.is_empty() || child.place() == place || child.is(place))
    }

    pub(crate) fn at(self, place: Place) -> Option<Self> {
        self.every(place).next()
    }
}
