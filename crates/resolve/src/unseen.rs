//! What must be said beside a list of uses, so that its shortness is not taken for proof.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use sextant_facts::Role;
use sextant_index::Skip;
use sextant_syntax::{counted, terms};

use super::mentions::{Medium, Mention};
use super::target::position;
use super::{Definition, Resolver, Use, Via};

/// Of more namesakes than this, the rest are not asked who may call them.
const MAX_ASKED: usize = 12;

/// The ways in which some definitions may be used, besides the uses that were resolved.
#[derive(Debug, Default)]
pub struct Unseen<'s> {
    /// Other lines that hold their name, those most likely to be uses first.
    pub mentions: Vec<Mention<'s>>,
    /// Those that something may use without naming them, each with a clause that says what.
    pub callers: Vec<(Definition<'s>, String)>,
    /// What was not searched, as a clause.
    pub gap: Option<String>,
}

impl Unseen<'_> {
    /// Whether the resolved uses are known to be all.
    pub fn is_empty(&self) -> bool {
        self.mentions.is_empty() && self.callers.is_empty() && self.gap.is_none()
    }
}

impl<'s> Resolver<'s> {
    /// How definitions of one name, which have these `uses`, may be used besides. If the uses show
    /// that the product needs them, only templates are searched.
    pub fn unseen(&self, definitions: &[Definition<'s>], uses: &[Use<'s>]) -> Unseen<'s> {
        let Some(&first) = definitions.first() else { return Unseen::default() };
        let keeps_alive = |used: &Use<'s>| {
            let is_inside =
                used.file == used.target.file && used.target.symbol().span.contains(used.at());
            let is_handover = matches!(used.via, Some(Via::Construction(_))) && !used.is_exact();
            used.role() != Role::Import
                && !is_handover
                && !is_inside
                && (used.target.is_test() || !used.is_test())
        };
        let is_needed = uses.iter().any(keeps_alive);
        let is_distinctive = terms::parts(first.name()).nth(1).is_some();
        let asked = definitions.iter().take(if is_needed { 0 } else { MAX_ASKED });
        let callers = asked.filter_map(|&it| Some((it, self.hidden_caller(it)?))).collect_vec();
        let last = match is_needed {
            // Every class has one, so its name tells nothing.
            _ if first.is_constructor() => None,
            true => is_distinctive.then_some(Medium::Template),
            // A plain word, such as a route's `GET`, would bury the reason that is known.
            false if !is_distinctive && callers.len() == definitions.len() => {
                Some(Medium::Template)
            }
            false if uses.is_empty() => Some(Medium::Prose),
            false => Some(Medium::Code),
        };
        let mut mentions =
            last.map(|last| self.mentions(first.name(), definitions, last)).unwrap_or_default();
        if !mentions.lines.is_empty() {
            let listed: FxHashSet<_> = uses.iter().map(|it| (it.file, it.line())).collect();
            mentions.lines.retain(|it| !listed.contains(&(it.file, it.line)));
        }
        // Prose uses nothing, so it is worth showing only where nothing else is.
        if mentions.lines.iter().any(|it| it.medium != Medium::Prose) {
            mentions.lines.retain(|it| it.medium != Medium::Prose);
        }
        if is_needed {
            return Unseen { mentions: mentions.lines, ..Unseen::default() };
        }
        let is_cut = mentions.is_cut || definitions.len() > MAX_ASKED;
        let gap = is_cut.then(|| "the name is too common to follow everywhere".to_owned());
        let gap = uses.is_empty().then(|| gap.or_else(|| self.unread())).flatten();
        Unseen { mentions: mentions.lines, callers, gap }
    }

    /// Where the last name of a target is written, for one that the project does not define.
    pub fn unseen_name(&self, target: &str) -> Unseen<'s> {
        let name = terms::identifiers(target).last().filter(|_| position(target).is_none());
        let mentions = name.map(|name| self.mentions(&target[name], &[], Medium::Prose).lines);
        Unseen { mentions: mentions.unwrap_or_default(), ..Unseen::default() }
    }

    fn unread(&self) -> Option<String> {
        if self.snapshot.is_partial() {
            return Some("not every file is indexed yet".to_owned());
        }
        let files = self.snapshot.files().filter(|it| it.dialect().is_source());
        // A file that did not parse still has its words searched.
        let files = files
            .filter(|it| it.skip().is_some_and(|it| !matches!(it, Skip::Unparsed(_) | Skip::Link)))
            .count();
        let unread = files + self.snapshot.unreadable_folders().count();
        (unread > 0).then(|| format!("{} could not be read", counted(unread, "source")))
    }
}
