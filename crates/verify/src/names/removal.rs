//! What a change did with a definition that a use no longer reaches.

use sextant_facts::{Expr, Flags, Kind, MentionKind, Node, Origin, Reference, Role, Span};
use sextant_resolve::Definition;

use crate::analysis::name_span;
use crate::checks::NameChecks;
use crate::view::{ChangeFacts, EditFacts, FileFacts, TreeFacts};
use crate::words::near_miss;

/// A definition of the baseline, and what became of it.
#[derive(Clone, Copy)]
pub struct Removal<'s> {
    /// The definition as it was.
    pub was: Definition<'s>,
    /// What became of it.
    pub outcome: Outcome<'s>,
}

/// What became of a definition.
#[derive(Clone, Copy)]
pub enum Outcome<'s> {
    /// It is still there, so the way to it was cut.
    Kept {
        /// It is no longer exported.
        is_now_private: bool,
    },
    /// This stands in its place.
    Renamed(Definition<'s>),
    /// It is now this, in another file.
    Moved(Definition<'s>),
    /// None of those.
    Deleted,
}

impl<'s> Removal<'s> {
    /// What the change did to a definition.
    pub fn of(change: ChangeFacts<'_, 's>, checks: &dyn NameChecks, was: Definition<'s>) -> Self {
        Self { was, outcome: outcome(change, checks, was) }
    }

    /// Whether the definition got another name.
    pub fn is_rename(&self) -> bool {
        matches!(self.outcome, Outcome::Renamed(_))
    }

    /// Whether the definition is still where it was.
    pub fn is_kept(&self) -> bool {
        matches!(self.outcome, Outcome::Kept { .. })
    }

    /// Whether the method was marked as an override, or passed the call on to a base or a namesake.
    pub fn was_override(&self) -> bool {
        let (facts, method) = (self.was.facts, self.was.symbol());
        let is_super = |base| matches!(base, Expr::Node(id) if matches!(facts[id], Node::Super(_)));
        let passes_on = |it: &Reference| match it.origin {
            Origin::Member(base) => {
                is_super(base) || (it.name == method.name && it.role == Role::Call)
            }
            _ => false,
        };
        method.flags.contains(Flags::OVERRIDE)
            || facts.references.iter().any(|it| method.span.contains(it.at) && passes_on(it))
    }

    /// Whether the name is gone, and nothing in the change could have brought it back by a macro
    /// or by reflection.
    pub fn is_final(&self, change: ChangeFacts<'_, 's>, checks: &dyn NameChecks) -> bool {
        let (name, file) = (self.was.name(), self.was.file);
        let is_silent = |home: EditFacts<'_, 's>| {
            let facts = home.now().facts;
            !facts.has_syntax_errors
                && !facts.has_mention(MentionKind::Quoted, name)
                && !checks.may_define_unseen_names(home)
        };
        let spells_it = |edit: EditFacts<'_, 's>| {
            edit.now().file.language() == file.language() && edit.writes_name(name)
        };
        matches!(self.outcome, Outcome::Renamed(_) | Outcome::Deleted)
            && change.edit(file.path()).is_some_and(is_silent)
            && !change.edits().any(spells_it)
    }
}

fn outcome<'s>(
    change: ChangeFacts<'_, 's>,
    checks: &dyn NameChecks,
    was: Definition<'s>,
) -> Outcome<'s> {
    // A namesake in some other anonymous type is not the same field.
    let is_anonymous =
        was.kind() == Kind::Field && was.owner().is_some_and(|it| it.name().is_empty());
    let rewrote_it = |edit: EditFacts<'_, 's>| {
        edit.hunks().iter().any(|hunk| hunk.before.contains(&(was.line() - 1)))
    };
    if is_anonymous && change.edit(was.file.path()).is_some_and(rewrote_it) {
        return successor(change, was).map_or(Outcome::Deleted, Outcome::Renamed);
    }
    let qualified = was.qualified_name();
    let namesake = |source: FileFacts<'s>| {
        let mut named = source.facts.symbols_named(was.name()).map(|(id, _)| source.definition(id));
        named.find(|it| {
            it.symbol().is_definition()
                && checks.share_namespace(it.kind(), was.kind())
                && it.qualified_name() == qualified
        })
    };
    let home = change.now().file(was.file.path());
    if let Some(kept) = home.and_then(|file| namesake(change.now().source(file))) {
        let lost = was.symbol().flags - kept.symbol().flags;
        return Outcome::Kept { is_now_private: lost.contains(Flags::EXPORTED) };
    }
    let arrival = |edit: EditFacts<'_, 's>| {
        let had_it = || edit.before().filter(|old| old.file == edit.now().file).and_then(namesake);
        namesake(edit.now()).filter(|_| had_it().is_none())
    };
    let mut edits = change.edits().filter(|it| it.now().file.language() == was.file.language());
    match edits.find_map(arrival) {
        Some(moved) => Outcome::Moved(moved),
        None => successor(change, was).map_or(Outcome::Deleted, Outcome::Renamed),
    }
}

/// The new definition that stands where the old one stood, has its body, or is spelled much like it.
fn successor<'s>(change: ChangeFacts<'_, 's>, was: Definition<'s>) -> Option<Definition<'s>> {
    let edit = change.edit(was.file.path())?;
    let (old, new) = (edit.before()?, edit.now());
    let owner = |it: Definition<'s>| it.parent().map(Definition::name);
    let existed = |it: Definition<'s>| {
        old.facts.symbols_named(it.name()).any(|(id, _)| owner(old.definition(id)) == owner(was))
    };
    let newcomers: Vec<_> = (new.facts.symbols().map(|(id, _)| new.definition(id)))
        .filter(|it| {
            it.kind() == was.kind() && (it.symbol().is_definition() || it.kind() == Kind::Field)
        })
        .filter(|&it| edit.wrote(it.symbol().at) && owner(it) == owner(was) && !existed(it))
        .collect();
    let index = was.line() - 1;
    let hunk = edit.hunks().iter().find(|hunk| hunk.before.contains(&index))?;
    let is_in_place = |it: &&Definition<'s>| {
        hunk.before.len() == hunk.after.len()
            && it.line() - 1 == index - hunk.before.start + hunk.after.start
    };
    let after_name = |tree: TreeFacts<'_, 's>, it: Definition<'s>| {
        tree.fingerprint(
            it.file,
            Span::new(name_span(it.facts, it.symbol()).end, it.symbol().span.end),
        )
    };
    // Many fields read alike after their names.
    let has_its_body = |it: &&Definition<'s>| {
        (was.kind() != Kind::Field || it.line() - 1 == index - hunk.before.start + hunk.after.start)
            && after_name(change.now(), **it) == after_name(change.before(), was)
    };
    let by_spelling = || {
        let name = near_miss(was.name(), newcomers.iter().map(|it| it.name()))?;
        newcomers.iter().find(|it| it.name() == name)
    };
    let in_place = newcomers.iter().find(is_in_place);
    in_place.or_else(|| newcomers.iter().find(has_its_body)).or_else(by_spelling).copied()
}
