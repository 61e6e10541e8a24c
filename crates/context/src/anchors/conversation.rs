//! What "it" means, when a prompt names nothing: whatever the session was last working on.

use sextant_facts::Facts;
use sextant_index::{File, Overlay, Snapshot};
use sextant_resolve::Definition;

use super::{Anchors, Subject, World};
use crate::prompt::{Cue, LOOKUP_CUES};

const MAX_EDITED: usize = 3;

impl<'s> Anchors<'s> {
    pub(super) fn add_conversation(
        &mut self,
        world: World<'_, 's>,
        last_subject: Option<&(String, String)>,
    ) {
        let wording = &world.prompt.wording;
        let relations =
            [Cue::Callers, Cue::Impact, Cue::Importers, Cue::Tests, Cue::History, Cue::CoChange];
        let wants_relation = relations.into_iter().any(|cue| wording.has(cue));
        let room_for_topic = if wording.has(Cue::Pronoun) { 2 } else { 0 };
        let is_about_all = wording.has(Cue::History) && !wording.has(Cue::Pronoun);
        if !wants_relation || is_about_all || wording.topic(LOOKUP_CUES).len() > room_for_topic {
            return;
        }
        let file = world.recent.iter().copied().find(|file| file.dialect().is_source());
        let discussed = last_subject.and_then(|(name, path)| {
            let home = world.snapshot.file(path).filter(|home| {
                file.is_none() || world.recent.iter().take(3).any(|file| file == home)
            })?;
            let facts = world.snapshot.facts(home);
            let (id, _) = facts.symbols().find(|&(id, symbol)| {
                symbol.is_definition() && facts.qualified_name(id) == *name
            })?;
            Some(world.resolver.definition(home, id))
        });
        let is_about_file = wording.has(Cue::CoChange) || wording.says("import*|file|module");
        let mut definitions =
            file.filter(|_| !is_about_file).map(|file| edited(world, file)).unwrap_or_default();
        if !is_about_file
            && (definitions.is_empty() || discussed.is_some_and(|one| definitions.contains(&one)))
        {
            definitions = discussed.into_iter().collect();
        }
        if definitions.is_empty() {
            self.files.extend(file.or(discussed.map(|definition| definition.file)));
        }
        self.subjects.extend(definitions.into_iter().map(Subject::only));
        self.is_from_conversation = !self.is_empty();
    }
}

/// The text and facts of `file` as the last commit has it.
pub(crate) fn committed(snapshot: &Snapshot<'_>, file: &File) -> Option<(String, Facts)> {
    if snapshot.root().withholds(file.path()) {
        return None;
    }
    let (keeper, path) = snapshot.root().keeper_of(file.path());
    let bytes = keeper.git()?.run(&["cat-file", "blob", &format!("HEAD:{path}")]).ok()?;
    let Overlay::Text(text) = Overlay::of(file.path(), &bytes) else { return None };
    let facts = sextant_syntax::analyze(file.dialect(), &text).facts;
    Some((text, facts))
}

/// The functions of `file` that differ from the last commit, those with a new signature first.
fn edited<'s>(world: World<'_, 's>, file: &'s File) -> Vec<Definition<'s>> {
    let Some(((old, _), text)) = committed(world.snapshot, file).zip(world.snapshot.text(file))
    else {
        return Vec::new();
    };
    let facts = world.snapshot.facts(file);
    let functions =
        facts.outline().into_iter().map(|(id, _)| id).filter(|&id| facts[id].kind.is_callable());
    let mut changed: Vec<_> =
        functions.filter(|&id| !old.contains(facts[id].span.of(text))).collect();
    changed.sort_by_key(|&id| {
        old.contains(sextant_facts::Span::new(facts[id].span.start, facts[id].header_end).of(text))
    });
    changed.into_iter().take(MAX_EDITED).map(|id| world.resolver.definition(file, id)).collect()
}
