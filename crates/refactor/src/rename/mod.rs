//! `rename`: one name, wherever it means one family of definitions.

mod check;
mod doubts;
mod family;
mod shorthand;
mod spots;
mod tags;
mod target;

use itertools::Itertools;
use sextant_facts::{Flags, Kind};
use sextant_index::tree::join;
use sextant_resolve::{Definition, Resolver, Via};
use sextant_verify::Planned;

use self::family::Family;
use crate::Refusal;
use crate::language::{self, Draft};
use crate::words::span_of;

/// How many of the definitions that follow the target are named.
const MAX_NAMED: usize = 6;

/// A rename that has been drafted.
pub(crate) struct Renaming<'s> {
    family: Family<'s>,
    root: Definition<'s>,
    name: String,
    takes_likely: bool,
}

/// Drafts the rename of a definition whose file is getting that name.
pub fn rename_with_file<'s>(
    draft: &mut Draft<'_, 's>,
    root: Definition<'s>,
    name: &str,
) -> Result<(), Refusal> {
    let family = Family::gather(draft.resolver, root, root.name());
    Renaming::draft(draft, family, root, name, false)?;
    draft.notes.push(format!("`{}` is renamed to `{name}`, as its file is.", root.name()));
    Ok(())
}

impl<'s> Renaming<'s> {
    pub(crate) fn of_target(
        draft: &mut Draft<'_, 's>,
        target: &str,
        name: &str,
        takes_likely: bool,
    ) -> Result<Self, Refusal> {
        let (root, family) = target::find(draft, target)?;
        let renaming = Self::draft(draft, family, root, name, takes_likely)?;
        renaming.move_files(draft)?;
        renaming.describe(draft);
        tracing::debug!(definitions = renaming.family.members.len(), "drafted a rename");
        Ok(renaming)
    }

    fn draft(
        draft: &mut Draft<'_, 's>,
        family: Family<'s>,
        root: Definition<'s>,
        name: &str,
        takes_likely: bool,
    ) -> Result<Self, Refusal> {
        target::check_names(draft, root, &family, name)?;
        for (&file, spots) in &family.spots {
            for spot in spots {
                let (key, value) = family.meant_at(spot, takes_likely);
                if key || value {
                    shorthand::rename(draft, file, spot, (key, value), family.name, name);
                }
            }
            tags::close(draft, file, spots, family.name, name);
        }
        let renaming = Self { family, root, name: name.to_owned(), takes_likely };
        renaming.respell(draft);
        doubts::list(draft, &renaming.family);
        draft.note_unread(root.file);
        Ok(renaming)
    }

    pub(crate) fn planned(&self) -> Planned<'_> {
        let is_part = |it: Definition<'s>| it.owner().is_some() || it.kind() == Kind::Parameter;
        let is_part_of_shape = self.family.definitions().any(is_part);
        Planned::Rename { names: [self.family.name, &self.name], is_part_of_shape }
    }

    /// Changes the uses that spell a name made from the old one, as a getter's is from its field's.
    fn respell(&self, draft: &mut Draft<'_, 's>) {
        let derived = self.family.derived_uses().into_group_map_by(|it| it.target);
        if derived.is_empty() {
            return;
        }
        let view = draft.view();
        let after = Resolver::new(&view);
        let spellings = |it: Definition<'_>| [it.spellings(), it.kin_spellings()].concat();
        for (definition, uses) in derived {
            let renamed = view.file(&draft.moves.after(definition.file.path()));
            let new = renamed.map(|it| spellings(after.definition(it, definition.id)));
            let (old, new) = (spellings(definition), new.unwrap_or_default());
            for used in uses {
                let position = old.iter().position(|it| it == used.name());
                let spelling = position.filter(|_| old.len() == new.len()).map(|at| &new[at]);
                let span = span_of(used.at(), used.name());
                if !(used.is_exact() || matches!(used.via, Some(Via::Accessor(_))))
                    || span.of(draft.text(used.file)) != used.name()
                {
                    draft.doubt(used.file, used.at(), "likely use");
                } else {
                    draft.replace(used.file, span, spelling.unwrap_or(&self.name));
                }
            }
        }
    }

    fn move_files(&self, draft: &mut Draft<'_, 's>) -> Result<(), Refusal> {
        for member in self.family.definitions() {
            let ending = member.file.name().strip_prefix(member.name());
            let follows =
                language::of(member.file.language()).is_some_and(|it| (it.names_its_file)(member));
            if let Some(ending) = ending.filter(|it| follows && it.rfind('.') == Some(0)) {
                let path = join(member.file.folder(), &[&self.name, ending].concat());
                if draft.snapshot().file(&path).is_some() {
                    let path = draft.snapshot().root().display(&path);
                    return Err(Refusal::new(format!("its file would be `{path}`, which exists")));
                }
                draft.moves.add(member.file.path(), &path);
            }
        }
        Ok(())
    }

    fn describe(&self, draft: &mut Draft<'_, 's>) {
        let (root, name) = (self.root, &self.name);
        draft.subject = match root.name() == self.family.name {
            true => format!("{} `{}` to `{name}`", root.kind().label(), root.title()),
            false => format!("`{}`, an alias of `{}`, to `{name}`", self.family.name, root.title()),
        };
        let is_other = |it: &Definition<'s>| {
            it.owner().is_some_and(|it| !it.name().is_empty()) && !it.has(Flags::CONSTRUCTOR)
        };
        let others = self.family.definitions().filter(is_other).sorted().map(Definition::title);
        let others = others.filter(|it| *it != root.title()).unique().collect_vec();
        if !others.is_empty() {
            let named = others.iter().take(MAX_NAMED).map(|it| format!("`{it}`")).join(", ");
            let more = others.len().checked_sub(MAX_NAMED).filter(|&it| it > 0);
            let more = more.map(|it| format!(" and {it} more")).unwrap_or_default();
            draft.notes.push(format!("With it, as they must share its name: {named}{more}."));
        }
        let mut asked = self.family.definitions().filter(|it| it.symbol().is_definition()).sorted();
        let user = asked.by_ref().take(MAX_NAMED).find_map(|it| draft.resolver.outside_user(it));
        let is_option = root.owner().is_some_and(Definition::is_literal_type)
            && !self.family.uses.iter().any(|it| it.is_exact());
        let reader = || "nothing here is known to read this key, so a library may".to_owned();
        let user = user.or_else(|| is_option.then(reader));
        draft.notes.extend(user.map(|why| format!("The old name may matter elsewhere: {why}.")));
    }
}
