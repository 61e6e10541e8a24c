//! `library-mismatch`: the change uses a module, a name or a parameter that the installed release
//! of a library does not have.
//!
//! ```text
//! from django.conf.urls import url    # removed in Django 4
//! os.makedirs(path, exists_ok=True)   # did you mean `exist_ok`?
//! ```
//!
//! Only lines that the change wrote are looked at, and only what the project's own code leaves
//! open. The rule is silent where other code already counts on the name, or where the change also
//! asks for another release.

use rayon::prelude::*;
use sextant_facts::{CallId, Expr, Flags, ImportId, Kind, Origin, ReferenceId, Role, Span, Symbol};
use sextant_resolve::language::Release;
use sextant_resolve::{Proof, Resolution, Searched};

use super::{FactsReview, Found, Rule, log_dropped};
use crate::analysis::calls::Mismatch;
use crate::analysis::{MAX_FINDINGS_PER_FILE, use_span};
use crate::checks;
use crate::names::Candidate;
use crate::view::{ChangeFacts, EditFacts, FileFacts};
use crate::words::nearest;

/// How many other files that use a missing name are consulted.
const MAX_WITNESSES: usize = 8;
/// Each missing name costs a search of its library.
const MAX_FAULTS: usize = 50;

enum Fault<'s> {
    Module(Proof<'s>, ImportId),
    Name(Proof<'s>, ReferenceId),
    Call(Mismatch<'s>, Span),
}

pub(super) fn check<'s>(review: FactsReview<'_, '_, 's>, found: &mut Found<'s>) {
    let change = review.change();
    let edits: Vec<_> = review.parsed_edits().collect();
    let faults: Vec<_> = edits
        .into_par_iter()
        .flat_map_iter(|edit| faults_in(change, edit).map(move |it| (edit.now(), it)))
        .collect();
    let tree = change.now_with_libraries();
    for (source, fault) in faults {
        let facts = source.facts;
        let release_of = |path| tree.release(source.file, path);
        let (release, remark) = match fault {
            Fault::Module(proof, id) => {
                let specifier = &facts[facts[id].specifier];
                let message = format!("there is no module `{specifier}` in what is installed");
                let name = specifier
                    .split(checks::of(source.file).specifier_separator())
                    .find(|it| !it.starts_with('@') && !it.contains('.'));
                let release =
                    name.map(|name| Release { name: name.to_owned(), version: String::new() });
                (release, found.proven(&proof, source, facts[id].span, message))
            }
            Fault::Name(proof, id) => {
                let name = &facts[facts[id].name];
                let (owner, path) = match proof.searched() {
                    Searched::Type(of) | Searched::InlineModule(of) => {
                        (Some(of.name()), of.file.path())
                    }
                    Searched::Module(module) => (None, module.path()),
                    Searched::Scope(file, _) | Searched::ImportPaths(file) => (None, file.path()),
                };
                let owner =
                    owner.filter(|it| !it.is_empty()).unwrap_or_else(|| written_base(source, id));
                let release = release_of(path);
                let message = format!("`{owner}` has no `{name}`{}", installed(release.as_ref()));
                let remark = found.proven(&proof, source, use_span(facts, &facts[id]), message);
                let near = nearest(name, tree.names_near(source.file, id));
                remark.help =
                    (!near.is_empty()).then(|| format!("did you mean `{}`?", near.join("`, `")));
                (release, remark)
            }
            Fault::Call(mismatch, span) => {
                let function = mismatch.function();
                let release = release_of(function.file.path());
                let (name, complaint) = (function.qualified_name(), mismatch.complaint());
                let message =
                    format!("the call of `{name}` {complaint}{}", installed(release.as_ref()));
                let remark = found.proven(&mismatch, source, span, message);
                remark.help = Some(review.declaration(function));
                (release, remark)
            }
        };
        let is_being_replaced = release.is_some_and(|it| change.writes_in_settings(&it.name));
        remark.soften_if(is_being_replaced, "the change may ask for another release");
    }
}

fn installed(release: Option<&Release>) -> String {
    release.map(|it| format!(" in the installed {} {}", it.name, it.version)).unwrap_or_default()
}

/// The module or the name that stands before a member.
fn written_base<'s>(source: FileFacts<'s>, id: ReferenceId) -> &'s str {
    let facts = source.facts;
    match facts[id].origin {
        Origin::Member(Expr::Module(import)) => &facts[facts[import].specifier],
        Origin::Member(Expr::Reference(base)) => &facts[facts[base].name],
        _ => "this value",
    }
}

fn faults_in<'c, 's>(
    change: ChangeFacts<'c, 's>,
    edit: EditFacts<'c, 's>,
) -> impl Iterator<Item = Fault<'s>> {
    let facts = edit.now().facts;
    let imports = (0..facts.imports.len())
        .filter_map(move |at| missing_module(change, edit, ImportId::new(at)));
    let names = facts.references().filter_map(move |(id, _)| missing_name(change, edit, id));
    let calls =
        (0..facts.calls.len()).filter_map(move |at| unfit_call(change, edit, CallId::new(at)));
    imports.chain(names).chain(calls).take(MAX_FAULTS.min(MAX_FINDINGS_PER_FILE))
}

/// Whether the project's own code says nothing of what a name or an import is.
fn is_left_open(resolution: Resolution<'_>) -> bool {
    matches!(resolution, Resolution::External | Resolution::Unknown)
}

/// Code that serves several releases imports or defines things under a condition.
fn may_not_run(source: FileFacts<'_>, at: u32) -> bool {
    let is_conditional = |it: &Symbol| {
        let is_declaration = it.kind == Kind::Import || it.kind.is_callable() || it.kind.is_type();
        is_declaration && it.flags.contains(Flags::CONDITIONAL) && it.span.contains(at)
    };
    source.facts.is_guarded(at) || source.facts.symbols.iter().any(is_conditional)
}

fn missing_module<'s>(
    change: ChangeFacts<'_, 's>,
    edit: EditFacts<'_, 's>,
    id: ImportId,
) -> Option<Fault<'s>> {
    let (source, import) = (edit.now(), &edit.now().facts[id]);
    (edit.wrote(import.span.start) && is_left_open(change.now().import(source.file, id)))
        .then_some(())?;
    let proof = change.now_with_libraries().import(source.file, id).proof()?;
    let specifier = &source.facts[import.specifier];
    let doubt = (import.is_optional || may_not_run(source, import.span.start))
        .then_some("the code can do without it");
    let doubt = doubt.or_else(|| {
        change.was_imported(specifier, |it| it == specifier).then_some("it was imported before")
    });
    unless(doubt, source, import.span.start).then_some(Fault::Module(proof, id))
}

fn missing_name<'s>(
    change: ChangeFacts<'_, 's>,
    edit: EditFacts<'_, 's>,
    id: ReferenceId,
) -> Option<Fault<'s>> {
    let (tree, source) = (change.now_with_libraries(), edit.now());
    let used = Candidate { tree, source, id, edit: Some(edit) };
    let Origin::Member(base) = used.reference().origin else { return None };
    let is_in_doubt = used.role() != Role::Write
        && used.is_written()
        && is_left_open(change.now().reference(source.file, id));
    let proof = is_in_doubt.then(|| tree.reference(source.file, id).proof())??;
    let (facts, at, name) = (source.facts, used.reference().at, used.name());
    let is_optional = matches!(base, Expr::Module(import) if facts[import].is_optional);
    let has_rival = matches!(base, Expr::Reference(it) if matches!(facts[it].origin, Origin::Bound(it) if source.definition(it).bindings().count() > 1));
    let lacked_it_too = |other: FileFacts<'s>| {
        let before = change.before_with_libraries();
        let mut uses = other.facts.references().filter(|(_, it)| other.facts[it.name] == *name);
        uses.any(|(id, _)| {
            is_left_open(change.before().reference(other.file, id))
                && before.reference(other.file, id).proof().is_some()
        })
    };
    let earlier = || {
        change
            .before()
            .files_using(name)
            .into_iter()
            .filter(|it| it.language() == source.file.language())
    };
    let doubt = if is_optional || may_not_run(source, at) || used.is_probed() {
        Some("the code provides for its absence")
    } else if has_rival {
        Some("the name before it is bound in several ways")
    } else {
        let witnesses = earlier().take(MAX_WITNESSES).map(|file| change.before().source(file));
        edit.before()
            .into_iter()
            .chain(witnesses)
            .any(lacked_it_too)
            .then_some("code already counted on it")
    };
    unless(doubt, source, at).then_some(Fault::Name(proof, id))
}

fn unfit_call<'s>(
    change: ChangeFacts<'_, 's>,
    edit: EditFacts<'_, 's>,
    id: CallId,
) -> Option<Fault<'s>> {
    let (tree, source) = (change.now_with_libraries(), edit.now());
    let (facts, call) = (source.facts, &source.facts[id]);
    let callee = facts.called(call)?;
    let name = &facts[callee];
    // A keyword may be on a later line than its function's name.
    let is_written =
        edit.wrote(name.at) || call.keywords.iter().any(|&it| edit.writes_name(&facts[it]));
    (is_written && checks::of(source.file).checks_calls(source.file)).then_some(())?;
    is_left_open(change.now().reference(source.file, callee)).then_some(())?;
    let mismatch = Mismatch::of(tree, source, id, name)?;
    let was_wrong = |old: FileFacts<'s>| {
        (0..old.facts.calls.len()).map(CallId::new).any(|id| {
            let other = old.facts.called(&old.facts[id]).map(|it| &old.facts[it]);
            let other = other.filter(|it| old.facts[it.name] == facts[name.name]);
            other
                .and_then(|it| Mismatch::of(change.before_with_libraries(), old, id, it))
                .is_some_and(|it| it.complaint() == mismatch.complaint())
        })
    };
    let doubt = if may_not_run(source, name.at) {
        Some("it may be for another release")
    } else if !tree.holds_to_signature(source.file, callee, mismatch.function()) {
        Some("the function may not be as it is written")
    } else {
        edit.before()
            .into_iter()
            .chain(change.deleted())
            .any(was_wrong)
            .then_some("it did not fit before either")
    };
    unless(doubt, source, name.at).then(|| Fault::Call(mismatch, use_span(facts, name)))
}

fn unless(doubt: Option<&str>, source: FileFacts<'_>, at: u32) -> bool {
    doubt.inspect(|why| log_dropped(Rule::LibraryMismatch, source, at, why)).is_none()
}
