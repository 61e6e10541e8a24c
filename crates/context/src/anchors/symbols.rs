//! From the names in a prompt to definitions.

use itertools::Itertools;
use sextant_facts::{Flags, Kind};
use sextant_resolve::Definition;

use super::{Anchors, Subject, World, spelling};
use crate::paths::{Finder, Part, is_within};
use crate::prompt::{Cue, FOLDER_KINDS, LOOKUP_CUES, Name, Strength};

const MAX_SUBJECTS: usize = 4;
/// How many names of one prompt are looked up.
const MAX_TRIED: usize = 12;
/// A report mentions many names in passing. One defined in more files than this says little.
const MAX_HOMES_IN_REPORT: usize = 3;

impl<'s> Anchors<'s> {
    /// `paths` are the parts of the prompt already known to be files.
    pub(super) fn add_symbols(&mut self, world: World<'_, 's>, paths: &[&str]) {
        let prompt = world.prompt;
        let is_in_path = |name: &Name| {
            paths.iter().any(|path| {
                path.split('/').any(|part| {
                    part == name.text
                        || (part.contains(['-', ' ']) && part.contains(&name.text))
                        || part.strip_prefix('.') == Some(&name.text)
                })
            })
        };
        let mut names = prompt.names.iter().filter(|name| !is_in_path(name)).collect_vec();
        names.retain(|name| !self.add_folder(world, name));
        let named_files = self.files.len();
        let mut topic = prompt.wording.topic(LOOKUP_CUES);
        topic.retain(|word| self.folders.iter().all(|folder| folder.name() != *word));
        let is_marked = |name: &&&Name| match name.strength {
            Strength::Code => true,
            Strength::Labelled => {
                prompt.is_short
                    && topic.len() <= 4
                    && topic.contains(&name.text.to_lowercase().as_str())
            }
            Strength::Capitalised => prompt.is_short && topic.len() <= 4,
            Strength::Word => false,
        };
        for name in names.iter().filter(is_marked).take(MAX_TRIED) {
            self.add_name(world, name);
        }
        if prompt.is_short {
            self.add_words(world, &names, &topic);
        }
        // A file that only says which definition is meant needs no outline of its own.
        let mut position = 0;
        self.files.retain(|file| {
            position += 1;
            position > named_files
                || !self.subjects.iter().any(|subject| subject.best().file == *file)
        });
    }

    /// Takes "the billing package" for a folder. Returns whether `name` was one.
    fn add_folder(&mut self, world: World<'_, 's>, name: &Name) -> bool {
        let kinds = FOLDER_KINDS.iter();
        let word =
            if name.strength == Strength::Code { "_".to_owned() } else { name.text.to_lowercase() };
        let is_labelled = world.prompt.is_short
            && name.strength >= Strength::Labelled
            && world.prompt.wording.says(&kinds.map(|kind| format!("{word} {kind}")).join("|"));
        let folder = is_labelled.then(|| Finder::new(world.snapshot).folder(&name.text)).flatten();
        self.folders.extend(folder);
        folder.is_some()
    }

    fn add_name(&mut self, world: World<'_, 's>, name: &Name) {
        let is_report = !world.prompt.is_short;
        if self.subjects.len() == MAX_SUBJECTS
            || (is_report && world.snapshot.files_defining(name.last()).len() > MAX_HOMES_IN_REPORT)
        {
            return;
        }
        let finder = Finder::new(world.snapshot);
        let modules = || if is_report { Vec::new() } else { finder.module(&name.text) };
        let wants_module =
            world.prompt.wording.says(&format!("{} module|module {0}", name.text.to_lowercase()));
        let mut found = if wants_module { Vec::new() } else { definitions(world, name) };
        found.retain(|definition| name.strength == Strength::Code || is_prominent(definition));
        if !is_report && self.files.is_empty() && is_setting(world, name, &found) {
            return self.literals.push(name.text.clone());
        }
        // `shop.json.tag` is that module before it is some class's `tag`.
        if let Some(qualifier) = name.text.rsplit('.').nth(1) {
            let is_stray = |definition: &Definition<'_>| {
                definition
                    .parent()
                    .is_some_and(|owner| !owner.name().eq_ignore_ascii_case(qualifier))
            };
            if found.iter().any(is_stray) && !modules().is_empty() {
                found.retain(|definition| !is_stray(definition));
            }
        }
        if self.add_subject(world, found) || is_report || name.strength == Strength::Capitalised {
            return;
        }
        let modules = modules().into_iter().min_set_by_key(|file| world.distance(file));
        if (1..=3).contains(&modules.len()) {
            self.files.extend(modules);
        } else if name.strength < Strength::Code
            || world.prompt.text.contains(&format!("{}: ", name.text))
                && name.text.ends_with("Error")
        {
            // An ordinary word, a name from some other code base, or the label of a message.
        } else if spelling::may_be_written(world.snapshot, name.last()) {
            self.literals.push(name.text.clone());
        } else if !self.add_correction(world, name) && !name.text.contains('.') {
            self.unknown.push(name.text.clone());
        }
    }

    pub(super) fn add_correction(&mut self, world: World<'_, 's>, name: &Name) -> bool {
        let Some(meant) = spelling::nearest(world.snapshot, name.last()) else { return false };
        let text = [&name.text[..name.text.len() - name.last().len()], &meant].concat();
        let is_added =
            self.add_subject(world, definitions(world, &Name { text, strength: Strength::Code }));
        self.corrections.extend(is_added.then(|| (name.last().to_owned(), meant)));
        is_added
    }

    /// Chooses among the definitions of one name. Returns whether there were any.
    pub(super) fn add_subject(&mut self, world: World<'_, 's>, found: Vec<Definition<'s>>) -> bool {
        let Some(first) = found.first() else { return false };
        if self
            .subjects
            .iter()
            .any(|subject| subject.definitions.contains(first) || subject.rivals.contains(first))
        {
            return true;
        }
        let is_placed = |definition: &Definition<'_>| {
            self.files.contains(&definition.file)
                || self.spots.iter().any(|spot| spot.file == definition.file)
                || self.folders.iter().any(|folder| is_within(definition.file, folder.path()))
        };
        let found = if found.iter().any(is_placed) {
            found.into_iter().filter(is_placed).collect()
        } else {
            found
        };
        let standing = |definition: &Definition<'_>| {
            let is_owner_named = definition.parent().is_some_and(|owner| {
                world.prompt.names.iter().any(|name| {
                    name.text.eq_ignore_ascii_case(owner.name())
                        && owner.name() != definition.name()
                })
            });
            let wording = &world.prompt.wording;
            let is_kind_named = wording.says(definition.kind().label())
                || (definition.kind().is_callable() && wording.says("call*"));
            (
                definition.is_test(),
                !is_owner_named,
                !is_prominent(definition),
                world.distance(definition.file),
                !is_kind_named,
            )
        };
        let mut definitions = found.iter().copied().min_set_by_key(standing);
        // Of a function's several signatures, the one with the body says most.
        definitions.sort_by_key(|definition| definition.symbol().flags.contains(Flags::OVERLOAD));
        let rivals =
            found.into_iter().filter(|definition| !definitions.contains(definition)).collect();
        self.subjects.push(Subject { definitions, rivals });
        true
    }
}

/// Whether `name` is a variable of the environment or a key of the settings, which its definitions
/// only copy or set for a test. Their uses would then miss most places that read it.
fn is_setting(world: World<'_, '_>, name: &Name, found: &[Definition<'_>]) -> bool {
    let is_copy = |definition: &Definition<'_>| {
        let span = definition.symbol().span;
        let text = world.snapshot.text(definition.file).unwrap_or_default();
        let text = text.get(span.start as usize..span.end as usize).unwrap_or_default();
        matches!(definition.kind(), Kind::Constant | Kind::Variable | Kind::Field)
            && !text.trim_end().contains('\n')
            && (Part::of(definition.file) == Part::Test || text.matches(&name.text).count() > 1)
    };
    name.text.contains('_')
        && !name.text.contains(|c: char| c.is_lowercase() || c == '.')
        && !world.prompt.wording.has(Cue::History)
        && !found.is_empty()
        && found.iter().all(is_copy)
}

/// Whether a bare word could well mean it.
pub(super) fn is_prominent(definition: &Definition<'_>) -> bool {
    let kind = definition.kind();
    let is_named_thing = kind.is_callable() || kind.is_type() || kind == Kind::Macro;
    let is_global = definition.parent().is_none() && kind != Kind::Module;
    (is_named_thing || is_global)
        && !definition.symbol().flags.contains(Flags::LOCAL)
        && !definition.is_test()
        && Part::of(definition.file) <= Part::Aside
}

fn definitions<'s>(world: World<'_, 's>, name: &Name) -> Vec<Definition<'s>> {
    let mut found = world.resolver.named(&name.text);
    if found.is_empty() {
        // A private member of a JavaScript class has `#` in its name.
        let (qualifiers, last) = name.text.split_at(name.text.len() - name.last().len());
        found = world.resolver.named(&format!("{qualifiers}#{last}"));
    }
    // The file of a module says more than the line that declares it.
    found.retain(|definition| {
        definition.kind() != Kind::Module
            || definition.symbol().header_end < definition.symbol().span.end
    });
    let Some((qualifiers, last)) = name.text.rsplit_once('.').filter(|_| found.is_empty()) else {
        return found;
    };
    // `cart.total` may be written for `Cart.total`, and a subclass for the base that has the member.
    let qualifier = qualifiers.rsplit('.').next().unwrap_or(qualifiers);
    let lower = qualifier.to_lowercase();
    let all = world.resolver.named(last);
    let is_fitting = |definition: &Definition<'_>| {
        let owner =
            definition.parent().map(|owner| owner.name().to_lowercase()).unwrap_or_default();
        owner.contains(&lower)
            || (lower.len() > 2
                && definition.file.path().split(['/', '.']).any(|part| part == lower))
    };
    let is_distinctive = sextant_syntax::terms::parts(last).nth(1).is_some();
    let is_ours = matches!(qualifier, "self" | "this" | "cls")
        || !world.snapshot.files_defining(qualifier).is_empty();
    match all.iter().any(is_fitting) {
        true => all.into_iter().filter(is_fitting).collect(),
        false
            if is_distinctive
                || (is_ours
                    && sextant_syntax::dialect_of(&name.text) == sextant_facts::Dialect::Text) =>
        {
            all
        }
        false => Vec::new(),
    }
}
