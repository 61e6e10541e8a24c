//! The uses that lead nowhere now, and did not before the change.

use std::ops::Deref;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sextant_facts::{
    Expr, Flags, Kind, MentionKind, NameId, Origin, Reference, ReferenceId, Role, ScopeId, Span,
    Symbol,
};
use sextant_index::File;
use sextant_resolve::{Definition, Resolution, Searched};

use super::earlier::{self, Was};
use super::{Doubt, Evidence, Proof, Suspicion, base_name, doubt_if, is_member};
use crate::analysis::{MAX_FINDINGS_PER_FILE, use_span};
use crate::checks::{self, Members, NameChecks};
use crate::view::{ChangeFacts, EditFacts, FileFacts, TreeFacts};
use crate::words::near_miss;

/// Each missing name costs a search of the project.
const MAX_NAMES_PER_FILE: usize = 200;
/// How many other files that use a missing name are consulted.
const MAX_WITNESSES: usize = 8;

/// A use of a name that is to be looked up.
#[derive(Clone, Copy)]
pub struct Candidate<'c, 's> {
    /// The tree to look in.
    pub tree: TreeFacts<'c, 's>,
    /// The file that holds the use.
    pub source: FileFacts<'s>,
    /// Which reference it is.
    pub id: ReferenceId,
    /// None if the change left the file alone, or `tree` is the baseline.
    pub edit: Option<EditFacts<'c, 's>>,
}

impl<'s> Candidate<'_, 's> {
    /// Its row in the facts.
    pub fn reference(&self) -> &'s Reference {
        &self.source.facts[self.id]
    }

    /// The name used.
    pub fn name(&self) -> &'s str {
        &self.source.facts[self.reference().name]
    }

    /// How it is used.
    pub fn role(&self) -> Role {
        self.reference().role
    }

    /// Where the name is written.
    pub fn span(&self) -> Span {
        use_span(self.source.facts, self.reference())
    }

    /// Whether it is a member of a value, type or module.
    pub fn is_member(&self) -> bool {
        is_member(self.reference())
    }

    /// For a bare name that its file does not bind, the scope that it is used in.
    pub fn free_scope(&self) -> Option<ScopeId> {
        if let Origin::Free(scope) = self.reference().origin { Some(scope) } else { None }
    }

    /// Whether the change wrote its line.
    pub fn is_written(&self) -> bool {
        self.edit.is_some_and(|edit| edit.wrote(self.reference().at))
    }

    /// The one type of the project on which it is looked up.
    pub fn receiver(&self) -> Option<Definition<'s>> {
        self.tree.receiver(self.source.file, self.id)
    }

    /// What the module or name that stands before it refers to.
    pub fn base(&self) -> Option<Resolution<'s>> {
        match self.reference().origin {
            Origin::Member(Expr::Module(id)) => Some(self.tree.import(self.source.file, id)),
            Origin::Member(Expr::Reference(id)) => Some(self.tree.reference(self.source.file, id)),
            _ => None,
        }
    }

    /// A name that does exist where the use looks, and is spelled much like it.
    pub fn similar_name(&self) -> Option<&'s str> {
        near_miss(self.name(), self.tree.names_near(self.source.file, self.id))
    }

    /// Whether a bare name may come from an import of every name.
    pub fn sees_glob(&self) -> bool {
        self.free_scope().is_some_and(|scope| super::sees_glob(self.source.facts, scope))
    }

    /// Whether the file asks if such a member exists: `hasattr(x, "name")`, `"name" in x`.
    pub fn is_probed(&self) -> bool {
        self.role() != Role::Import
            && self.source.facts.has_mention(MentionKind::Probed, self.name())
    }

    /// Looks it up. Where that proves nothing, its language may know better.
    pub(super) fn evidence(&self, checks: &dyn NameChecks) -> Lookup {
        let examine_member = || checks.examine_member(self).map(Lookup::Against);
        match self.tree.reference(self.source.file, self.id) {
            Resolution::Missing(proof) => {
                let is_on_type = matches!(proof.searched(), Searched::Type(_));
                let settled = is_on_type.then(|| self.settled(checks)).flatten();
                Lookup::Against(settled.unwrap_or(Proof::lookup(proof)).into())
            }
            Resolution::Unknown if self.role() == Role::Injected => Lookup::Unknown,
            Resolution::Unknown if self.free_scope().is_some() && !self.tree.is_partial() => {
                checks.examine_bare_name(self).map_or(Lookup::Unknown, Lookup::Against)
            }
            Resolution::Unknown => examine_member().unwrap_or(Lookup::Unknown),
            Resolution::Found(found) => {
                checks.examine_resolved(self, found).map_or(Lookup::Sound, Lookup::Against)
            }
            Resolution::External => examine_member().unwrap_or(Lookup::Sound),
            Resolution::Module(_) => Lookup::Sound,
        }
    }

    /// Its language's proof that the receiver lacks the member, if that leaves nothing in doubt.
    fn settled(&self, checks: &dyn NameChecks) -> Option<Proof> {
        match checks.examine_member(self)? {
            Evidence::Proof(proof) if proof.settles_receiver() => Some(proof),
            _ => None,
        }
    }

    /// Logs why no finding is made of it.
    pub fn log_dropped(&self, Doubt(why): Doubt) {
        let (path, line) = (self.source.file.path(), self.source.line_of(self.reference().at));
        tracing::debug!(path, line, name = self.name(), why, "dropped a finding");
    }
}

pub(super) enum Lookup {
    Sound,
    Unknown,
    Against(Evidence),
}

/// A use with something against it that is new with the change.
pub struct Dangling<'c, 's> {
    candidate: Candidate<'c, 's>,
    /// The change under review.
    pub change: ChangeFacts<'c, 's>,
    /// What its language adds to the rules.
    pub checks: &'static dyn NameChecks,
    /// What its lookup holds against it.
    pub evidence: Evidence,
    /// What it meant before.
    pub was: Was<'s>,
}

impl<'c, 's> Deref for Dangling<'c, 's> {
    type Target = Candidate<'c, 's>;

    fn deref(&self) -> &Self::Target {
        &self.candidate
    }
}

impl<'s> Dangling<'_, 's> {
    /// Its evidence, if that is a proof.
    pub fn proof(&self) -> Option<Proof> {
        if let Evidence::Proof(proof) = self.evidence { Some(proof) } else { None }
    }

    /// Whether it is a bare name that its scopes are known not to bind.
    pub(super) fn is_unbound(&self) -> bool {
        self.free_scope().is_some() && self.evidence != Suspicion::Disturbed.into()
    }

    /// Whether it is new, or meant nothing of the project's before.
    pub fn is_new(&self) -> bool {
        matches!(self.was, Was::Nothing)
    }

    /// Whether the import that it is part of is one that the code can do without.
    pub fn is_optional_import(&self) -> bool {
        let Origin::Member(Expr::Module(import)) = self.reference().origin else { return false };
        self.checks.survives_failure_of(&self.source.facts[import])
    }

    /// Whether some module that is imported as `module` defines the name. We may have taken
    /// another of that name for it.
    pub fn is_in_module_named(&self, module: &str) -> bool {
        self.tree.files_defining(self.name()).into_iter().any(|home| {
            self.checks.module_name(home) == module
                && self
                    .tree
                    .facts(home)
                    .symbols_named(self.name())
                    .any(|(_, it)| it.parent.is_none())
        })
    }

    /// The definitions of this name that other files of its language export, under any alias.
    pub fn exporters(&self) -> Vec<Definition<'s>> {
        let is_exported = |it: &Definition<'s>| {
            let (facts, is_marked) =
                (it.facts, |symbol: &Symbol| symbol.flags.contains(Flags::EXPORTED));
            let stands_for_it = |alias: &Symbol| match alias.value {
                Expr::Symbol(id) => id == it.id,
                Expr::Reference(id) => facts[id].origin == Origin::Bound(it.id),
                _ => false,
            };
            let mut aliases = facts.symbols.iter().filter(|alias| alias.kind == Kind::Import);
            is_marked(it.symbol()) || aliases.any(|alias| is_marked(alias) && stands_for_it(alias))
        };
        let mut named = self.tree.named(self.name());
        named.retain(|it| {
            it.file != self.source.file
                && it.file.language() == self.source.file.language()
                && it.symbol().scope == ScopeId::FILE
                && is_exported(it)
        });
        named
    }

    /// Whether an untouched file `among` some already used the name in the same way, and it was
    /// missing there too. It then comes from out of sight, as generated code does.
    pub fn is_missing_elsewhere(&self, among: impl Fn(&File) -> bool) -> bool {
        let (name, base) = (self.name(), base_name(self.source.facts, self.reference()));
        let is_witness = |other: &&File| {
            other.language() == self.source.file.language()
                && self.change.edit(other.path()).is_none()
                && among(other)
        };
        let lacks_it_too = |other: &'s File| {
            let facts = self.tree.facts(other);
            facts
                .references()
                .find(|(_, it)| facts[it.name] == *name && base_name(facts, it) == base)
                .is_some_and(|(id, _)| self.change.before().reference(other, id).proof().is_some())
        };
        let witnesses = self.tree.files_using(name).into_iter().filter(is_witness);
        witnesses.take(MAX_WITNESSES).any(lacks_it_too)
    }
}

/// Searches files, each given with its names for what the change removed or reshaped.
pub(crate) fn find<'c, 's>(
    change: ChangeFacts<'c, 's>,
    files: &[(FileFacts<'s>, &FxHashSet<NameId>)],
) -> Vec<Dangling<'c, 's>> {
    let search = |&(source, affected): &(_, _)| in_file(change, source, affected);
    let mut found: Vec<_> = files.par_iter().flat_map_iter(search).collect();
    drop_moved_faults(change, &mut found);
    found
}

fn in_file<'c, 's>(
    change: ChangeFacts<'c, 's>,
    source: FileFacts<'s>,
    affected: &FxHashSet<NameId>,
) -> Vec<Dangling<'c, 's>> {
    let Some(checks) = checks::of(source.file).names() else { return Vec::new() };
    let edit = change.edit(source.file.path());
    // An edit to a function can give its untouched lines values of other types.
    let is_typed = checks.members(source.file) != Members::Assignable;
    let functions = source.facts.symbols.iter().filter(|it| {
        is_typed
            && it.kind.is_callable()
            && !it.flags.contains(Flags::LOCAL)
            && edit.is_some_and(|edit| edit.touches(it.span))
    });
    let touched: Vec<_> = functions.map(|it| it.span).collect();
    let may_be_retyped = |used: &Candidate<'_, '_>| {
        let around = touched.partition_point(|it| it.start <= used.reference().at).checked_sub(1);
        used.is_member()
            && matches!(used.role(), Role::Read | Role::Write | Role::Call)
            && around.is_some_and(|it| touched[it].contains(used.reference().at))
    };
    let mut earlier_uses = None;
    let mut names = FxHashSet::default();
    let mut found = Vec::new();
    for (id, used) in source.facts.references() {
        let candidate = Candidate { tree: change.now(), source, id, edit };
        let is_affected = affected.contains(&used.name);
        if (change.only_names().is_some() && !is_affected)
            || (!is_at_risk(&candidate, is_affected, checks) && !may_be_retyped(&candidate))
        {
            continue;
        }
        let evidence = match candidate.evidence(checks) {
            Lookup::Sound => continue,
            Lookup::Unknown => Suspicion::Disturbed.into(),
            Lookup::Against(evidence) => evidence,
        };
        if evidence == Suspicion::Disturbed.into() && !is_affected {
            continue;
        }
        names.insert(used.name);
        if names.len() > MAX_NAMES_PER_FILE || found.len() == MAX_FINDINGS_PER_FILE {
            candidate.log_dropped(Doubt("its file has too many faults to search further"));
            break;
        }
        let was = match edit {
            None => earlier::of_unchanged_use(change, &candidate),
            Some(edit) => {
                let uses = earlier_uses.get_or_insert_with(|| earlier::uses_by_name(edit.before()));
                earlier::of_edited_use(change, edit, &candidate, uses)
            }
        };
        match was.and_then(|was| admit(Dangling { candidate, change, checks, evidence, was })) {
            Ok(dangling) => found.push(dangling),
            Err(doubt) => candidate.log_dropped(doubt),
        }
    }
    found
}

/// Lets a use through to the rules, unless none of them could report it.
fn admit<'c, 's>(used: Dangling<'c, 's>) -> Result<Dangling<'c, 's>, Doubt> {
    doubt_if(
        used.evidence == Suspicion::Disturbed.into()
            && !matches!(used.was, Was::Definition(_) | Was::Binding(_)),
        "its lookup has no answer, and it meant no definition before",
    )?;
    doubt_if(
        (used.is_written() || used.is_new()) && used.source.facts.is_guarded(used.reference().at),
        "the code may never run, or is expected to fail",
    )?;
    Ok(used)
}

fn is_at_risk(candidate: &Candidate<'_, '_>, is_affected: bool, checks: &dyn NameChecks) -> bool {
    let (facts, used) = (candidate.source.facts, candidate.reference());
    let is_imported = |base| match base {
        Expr::Module(_) => true,
        Expr::Reference(base) => {
            matches!(facts[base].origin, Origin::Bound(symbol) if facts[symbol].kind == Kind::Import)
        }
        _ => false,
    };
    match (used.origin, candidate.edit) {
        (Origin::Bound(_), _) => false,
        (Origin::Member(Expr::Module(import)), _)
            if checks.transforms_module(&facts[facts[import].specifier]) =>
        {
            false
        }
        _ if used.role.is_tentative() => false,
        _ if used.role == Role::Injected => is_affected,
        _ if is_affected => true,
        (_, None) => false,
        (Origin::Free(_), Some(_)) => true,
        (Origin::Member(base), Some(edit)) => {
            is_imported(base) || used.role == Role::Import || edit.wrote(used.at)
        }
    }
}

/// A faulty line that the change only carried from one file to another is not a new fault.
fn drop_moved_faults<'s>(change: ChangeFacts<'_, 's>, found: &mut Vec<Dangling<'_, 's>>) {
    let names: FxHashSet<_> =
        found.iter().filter(|it| it.is_written()).map(|it| it.name()).collect();
    if names.is_empty() {
        return;
    }
    let key = |used: &Candidate<'_, 's>| {
        let line = used.source.line_of(used.reference().at);
        (used.name(), used.tree.line_fingerprint(used.source.file, line))
    };
    let mut faults = FxHashSet::default();
    for source in change.edits().filter_map(EditFacts::before).chain(change.deleted()) {
        let uses = source.facts.references();
        let uses = uses.map(|(id, _)| Candidate { tree: change.before(), source, id, edit: None });
        let missing = uses.filter(|it| names.contains(it.name()) && earlier::was_missing(it));
        faults.extend(missing.map(|it| key(&it)));
    }
    found.retain(|used| {
        let has_moved = used.is_written() && faults.contains(&key(used));
        if has_moved {
            used.log_dropped(Doubt("the change only moved its faulty line"));
        }
        !has_moved
    });
}
