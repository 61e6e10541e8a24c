//! Mends the paths that lead into or out of a moved module. Each keeps as much of its start as
//! still leads the right way.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use sextant_facts::{Flags, Kind, Origin, ReferenceId, Span};
use sextant_index::tree::{relative, split};
use sextant_refactor::language::{Draft, span_of};
use sextant_resolve::language::{SourceFile, normalise};
use sextant_resolve::{Definition, Module, Resolution};

use super::tree::{Crate, Path};
use super::written::{Branch, Found, Written};
use crate::lists::{indent_of, line_around, remove_items};

pub(super) struct Mender<'a, 'r, 's> {
    draft: &'a mut Draft<'r, 's>,
    tree: &'a Crate<'s>,
    source: SourceFile<'s>,
    text: &'s str,
    references: FxHashMap<u32, ReferenceId>,
    /// The branches that must leave their `use`, each with its whole new text if it is still needed.
    leaving: Vec<(Branch, Option<String>)>,
}

/// Mends the strings by which a file names another from its own folder.
pub(super) fn mend_files<'s>(draft: &mut Draft<'_, 's>, source: SourceFile<'s>, found: &Found) {
    let (file, text) = (source.file, draft.text(source.file));
    for &span in found.files.iter().filter(|it| !it.of(text).starts_with(['/', '"', '#'])) {
        let Some(target) = normalise(file.folder(), span.of(text)) else { continue };
        let new = relative(split(&draft.moves.after(file.path())).0, &draft.moves.after(&target));
        if new != relative(file.folder(), &target) {
            draft.replace(file, span, new);
        }
    }
}

impl<'a, 'r, 's> Mender<'a, 'r, 's> {
    pub(super) fn run(
        draft: &'a mut Draft<'r, 's>,
        tree: &'a Crate<'s>,
        source: SourceFile<'s>,
        found: &Found,
    ) {
        let references = source.facts.references().map(|(id, it)| (it.at, id)).collect();
        let text = draft.text(source.file);
        let mut mender = Self { draft, tree, source, text, references, leaving: Vec::new() };
        // Inner branches first, so that one that leaves takes their changes with it.
        found.paths.iter().rev().for_each(|it| mender.path(it));
        found.restrictions.iter().for_each(|&it| mender.restriction(it));
        mender.move_branches(&found.paths);
    }

    fn around(&self, at: u32) -> Option<Path> {
        self.tree.around(self.draft.resolver, self.source, at)
    }

    /// What was seen by the old parent's modules must still be, wherever the module goes.
    fn restriction(&mut self, span: Span) {
        let Some(here) = self.around(span.start) else { return };
        let parent = &here[..here.len().saturating_sub(1)];
        let new = self.tree.after(&here);
        let is_kept = match span.of(self.text) {
            "super" => self.tree.after(parent).starts_with(&new[..new.len().saturating_sub(1)]),
            _ => {
                new == here
                    || self
                        .tree
                        .uprooted
                        .iter()
                        .all(|it| it.old[..it.old.len() - 1] == it.new[..it.new.len() - 1])
            }
        };
        if !is_kept {
            self.draft.take(self.source.file, span);
            self.draft.replace(self.source.file, span, "crate");
        }
    }

    /// The module of our crate that each segment means, if it means one.
    fn modules(&self, segments: &[Span], here: Option<&Path>) -> Vec<Option<Path>> {
        let mut found: Vec<Option<Path>> = Vec::new();
        for segment in segments {
            let before = found.last().map_or(here, Option::as_ref);
            found.push(match segment.of(self.text) {
                "crate" | "$crate" => here.map(|_| Path::new()),
                "self" => before.cloned(),
                "super" => before.and_then(|it| Some(it.split_last()?.1.to_vec())),
                name => self.resolved(*segment).or_else(|| {
                    // In a macro's tokens there may be no fact to go by.
                    let child = [before?.as_slice(), &[name.to_owned()]].concat();
                    let is_known = self.tree.uprooted.iter().any(|it| it.old.starts_with(&child));
                    (is_known && !found.is_empty() && !self.references.contains_key(&segment.start))
                        .then_some(child)
                }),
            });
        }
        found
    }

    fn resolved(&self, segment: Span) -> Option<Path> {
        let (resolver, &id) = (self.draft.resolver, self.references.get(&segment.start)?);
        if let Resolution::Module(Module::File(file)) = resolver.reference(self.source.file, id) {
            return self.tree.around(resolver, resolver.source(file), 0);
        }
        let module = resolver
            .referents(self.source.file, id)
            .into_iter()
            .find(|it| it.kind() == Kind::Module)?;
        let parent = self.tree.around(resolver, module.source(), module.symbol().at)?;
        Some([parent, vec![module.name().to_owned()]].concat())
    }

    /// The import that a path's first name is bound to.
    fn import_at(&self, segment: Span) -> Option<Definition<'s>> {
        match self.source.facts[*self.references.get(&segment.start)?].origin {
            Origin::Bound(id) => {
                Some(self.source.definition(id)).filter(|it| it.kind() == Kind::Import)
            }
            _ => None,
        }
    }

    fn path(&mut self, written: &Written) {
        let Written { segments, inherited, branch } = written;
        let Some(first) = segments.first() else { return };
        let here = self.around(first.start);
        let modules = self.modules(segments, here.as_ref());
        let after = |it: &Option<Path>| it.as_ref().map(|it| self.tree.after(it));
        let is_broken = |at: usize| {
            let before = at.checked_sub(1).map_or(&here, |it| &modules[it]);
            let (Some(old), Some(new), name) =
                (&modules[at], after(&modules[at]), segments[at].of(self.text))
            else {
                return false;
            };
            let is_child = |parent: &Option<Path>, it: &Path| {
                it.split_last()
                    .is_some_and(|(last, start)| last == name && Some(start) == parent.as_deref())
            };
            match name {
                "crate" | "$crate" | "self" => false,
                "super" => after(before)
                    .is_some_and(|it| it.split_last().is_none_or(|(_, start)| start != new)),
                _ if is_child(before, old) => !is_child(&after(before), &new),
                // A glob may have brought it, and would not find it again.
                _ => {
                    at == 0
                        && self.import_at(*first).is_none()
                        && self.tree.uprooted.iter().any(|it| it.old == *old)
                }
            }
        };
        let Some(last) = (*inherited..segments.len()).rfind(|&at| is_broken(at)) else {
            return self.rebind(written, &modules, false);
        };
        // Only the start of a path may climb.
        let climbs = segments[last + 1..].iter().take_while(|it| it.of(self.text) == "super");
        let last = last + climbs.count();
        let Some(target) = after(&modules[last]) else { return };
        let sound = (*inherited..=last).find(|&at| is_broken(at)).unwrap_or(last);
        let base = (0..sound).rev().find_map(|at| {
            let is_usable = at + 1 >= *inherited
                && (at + 1 == sound || segments[at + 1].of(self.text) != "super");
            let start = after(&modules[at])
                .filter(|it| is_usable && target.starts_with(it) && target.len() > it.len())?;
            Some((at + 1, target[start.len()..].join("::")))
        });
        let (kept, text) =
            base.unwrap_or_else(|| (0, self.anew(segments, &modules, after(&here), &target)));
        let file = self.source.file;
        let becomes_own = after(&here)
            .is_some_and(|it| target.split_last().is_some_and(|(_, start)| start == it));
        if let Some(branch) =
            branch.filter(|it| it.binds && becomes_own && last + 1 == segments.len())
        {
            // Its `mod` line binds it now.
            self.rebind(written, &modules, true);
            self.draft.take(file, branch.span);
            return self.leaving.push((branch, None));
        }
        self.draft.replace(
            file,
            Span::new(segments[kept.max(*inherited)].start, segments[last].end),
            text,
        );
        self.rebind(written, &modules, false);
        if let Some(branch) = branch.filter(|_| kept < *inherited) {
            let text = self.draft.take(file, branch.span);
            self.leaving.push((branch, Some(text)));
        }
    }

    /// A whole path to `target`, in the style of the one that it replaces.
    fn anew(
        &self,
        segments: &[Span],
        modules: &[Option<Path>],
        here: Option<Path>,
        target: &Path,
    ) -> String {
        let first = segments[0].of(self.text);
        let from = |start: &str, depth: usize| {
            [start]
                .into_iter()
                .filter(|it| !it.is_empty())
                .chain(target[depth..].iter().map(|it| &**it))
                .join("::")
        };
        let is_root =
            modules[0].as_ref().is_some_and(Vec::is_empty) && !matches!(first, "super" | "self");
        match here {
            _ if is_root => from(first, 0),
            Some(here) if first == "super" && !target.starts_with(&here) => {
                let shared = here.iter().zip(target).take_while(|(a, b)| a == b).count();
                let steps = here.len() - shared;
                if steps == 1 || (shared > 0 && steps == 2) {
                    from(&vec!["super"; steps].join("::"), shared)
                } else {
                    from("crate", 0)
                }
            }
            Some(here) if target.starts_with(&here) && *target != here => {
                from(if first == "self" { first } else { "" }, here.len())
            }
            _ => from("crate", 0),
        }
    }

    /// Where an import binds a module that is renamed, its uses follow, or it keeps the old name as
    /// an alias. One that `must_follow` is about to go.
    fn rebind(
        &mut self,
        Written { segments, branch, .. }: &Written,
        modules: &[Option<Path>],
        must_follow: bool,
    ) {
        let (SourceFile { file, facts }, Some(branch)) =
            (self.source, branch.filter(|it| it.binds))
        else {
            return;
        };
        let Some(Some(module)) = modules.last() else { return };
        let new = self.tree.after(module);
        let (Some(old), Some(new)) = (module.last(), new.last()) else { return };
        let named = segments.iter().rfind(|it| it.of(self.text) != "self");
        let binding = self.source.named(old).find(|it| {
            it.kind() == Kind::Import && named.is_some_and(|name| name.start == it.symbol().at)
        });
        let Some(binding) = binding.filter(|_| old != new) else { return };
        // An import of another import's name keeps it, as that one does.
        let at = segments.iter().rposition(|it| it.start == binding.symbol().at).unwrap_or(0);
        let parent = at.checked_sub(1).map(|it| modules[it].as_deref());
        let is_direct = parent.map_or_else(
            || self.import_at(segments[0]).is_none(),
            |it| it == Some(&module[..module.len() - 1]),
        );
        if !is_direct && !must_follow {
            return;
        }
        let uses = facts.references.iter().filter(|it| facts[it.name] == **old);
        let has_inner_users = uses.clone().any(|it| {
            it.origin != Origin::Bound(binding.id)
                && !branch.statement.contains(it.at)
                && facts.symbols_around(it.at).any(|(_, it)| it.kind == Kind::Module)
        });
        let has_children = self
            .source
            .symbols()
            .any(|it| it.kind() == Kind::Module && it.children().next().is_none());
        let is_taken = self
            .source
            .named(new)
            .any(|it| it.kind().is_type() || matches!(it.kind(), Kind::Module | Kind::Import));
        if !must_follow
            && (binding.has(Flags::EXPORTED) || has_inner_users || has_children || is_taken)
        {
            return self.draft.insert(file, branch.span.end, format!(" as {old}"));
        }
        for used in uses.filter(|it| it.origin == Origin::Bound(binding.id)) {
            self.draft.replace(file, span_of(used.at, old), new);
        }
    }

    /// Takes each branch that leaves out of its list, and gives it a `use` of its own.
    fn move_branches(&mut self, paths: &[Written]) {
        let (file, text) = (self.source.file, self.text);
        let all = paths.iter().filter_map(|it| it.branch).collect_vec();
        let leaving = std::mem::take(&mut self.leaving).into_iter().rev();
        for (statement, leaving) in leaving.into_group_map_by(|(it, _)| it.statement) {
            let own = all.iter().filter(|it| it.statement == statement).collect_vec();
            let mut gone = leaving.iter().map(|(it, _)| it.span).collect_vec();
            // A branch whose own have all left goes too.
            for outer in own.iter().rev() {
                let mut inner = own
                    .iter()
                    .filter(|it| it.span != outer.span && outer.span.contains(it.span.start))
                    .peekable();
                if inner.peek().is_some()
                    && inner.all(|it| gone.iter().any(|gone| gone.contains(it.span.start)))
                {
                    gone.push(outer.span);
                }
            }
            let keyword = Span::new(statement.start, own[0].span.start).of(text);
            let indent = indent_of(text, statement.start).unwrap_or_default();
            let line = line_around(text, statement.start).start;
            let attributes = text[..line as usize]
                .lines()
                .rev()
                .take_while(|it| it.trim_start().starts_with("#["));
            let attributes = attributes
                .map(|it| format!("{}\n{indent}", it.trim_start()))
                .collect_vec()
                .into_iter()
                .rev()
                .join("");
            let statements =
                leaving.iter().filter_map(|(_, it)| Some(format!("{keyword}{};", it.as_ref()?)));
            let between = format!("\n{indent}{attributes}");
            let statements = statements.collect_vec().join(&between);
            if gone.contains(&own[0].span) {
                self.draft.take(file, statement);
                match statements.is_empty() {
                    true => self.draft.remove(
                        file,
                        Span::new(statement.start - attributes.len() as u32, statement.end),
                    ),
                    false => self.draft.replace(file, statement, statements),
                }
                continue;
            }
            for (list, items) in own.iter().into_group_map_by(|it| it.list) {
                let items = items.iter().map(|it| it.span).collect_vec();
                if list.is_some_and(|at| !gone.iter().any(|it| it.contains(at))) {
                    remove_items(self.draft, file, &items, |at| gone.contains(&items[at]));
                }
            }
            if !statements.is_empty() {
                self.draft.insert(file, statement.end, between + &statements);
            }
        }
    }
}
