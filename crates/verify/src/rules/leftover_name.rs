//! `leftover-name`: the change renames or removes something, and its old name is still in a
//! template, a setting or a string.
//!
//! ```text
//! {{ order.grand_total }}          mock.patch("shop.tax.rate")
//! ```
//!
//! No compiler follows these, so nothing is proved, and it is a warning. A word alone is no
//! evidence. Either the text also spells where the name lived, or the name has several parts and
//! nothing defines it any more. Documents, comments, changelogs and migrations pass.

use std::cell::LazyCell;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sextant_facts::{Flags, Kind, Span};
use sextant_index::{File, Snapshot};
use sextant_resolve::{Definition, is_test_path};
use sextant_syntax::terms;

use super::Found;
use crate::analysis::Review;
use crate::analysis::losses::{self, Loss, Lost, home_of, module_path};
use crate::analysis::mentions::{self, Medium, Mention, Place};
use crate::change::{Change, Source};
use crate::checks;
use crate::names::classes::base_names;
use crate::names::{Outcome, Removal};

/// How many names are looked for, and how many files are opened for each.
const MAX_NAMES: usize = 100;
const MAX_FILES: usize = 60;
const MAX_ANCESTORS: usize = 30;

pub(super) fn check<'s>(review: &Review<'_, 's>, found: &mut Found<'s>) {
    let change = review.change;
    if change.now.snapshot.is_partial() {
        return;
    }
    let losses = losses::find(change).take(MAX_NAMES).collect_vec();
    let leftovers: Vec<_> = losses.par_iter().map(|loss| leftovers(change, loss)).collect();
    let mut lines = FxHashSet::default();
    for (loss, places) in losses.iter().zip(leftovers).filter(|(_, places)| !places.is_empty()) {
        let (message, help) = describe(change, loss);
        for (source, span) in places {
            if lines.insert((source.file, source.line_of(span.start))) {
                found.warning(source, span, message.clone()).help.clone_from(&help);
            }
        }
    }
}

/// A mention, with the file that it is in.
struct Sighting<'s> {
    source: Source<'s>,
    mention: Mention<'s>,
}

fn leftovers<'s>(change: &Change<'s>, loss: &Loss<'s>) -> Vec<(Source<'s>, Span)> {
    let mut sightings = Vec::new();
    for (file, medium) in candidates(change.now.snapshot, loss) {
        let Some(source) = change.now.source(file) else { continue };
        let mentions = mentions::find(source, medium, loss.name).into_iter();
        sightings.extend(
            mentions.filter(|it| !it.is_hyphenated()).map(|mention| Sighting { source, mention }),
        );
    }
    let sightings = &sightings[..];
    let is_leftover: Box<dyn Fn(&Sighting<'s>) -> bool> = match loss.what {
        _ if sightings.is_empty() => return Vec::new(),
        Lost::File => Box::new(|it| names_file(change, loss, it)),
        Lost::Module => Box::new(|it| names_module(change, loss, it)),
        Lost::Import => Box::new(|it| names_import(loss, it)),
        Lost::Definition(was) => {
            let remains = LazyCell::new(move || Remains::of(change, was, sightings));
            Box::new(move |it| is_unfollowed(loss, it) && names_definition(loss, was, &remains, it))
        }
    };
    sightings.iter().filter(|it| is_leftover(it)).map(|it| (it.source, it.mention.span)).collect()
}

/// The files that may hold the name, templates and settings first. One that could be any word
/// counts only beside the name of its home.
fn candidates<'s>(snapshot: &'s Snapshot<'s>, loss: &Loss<'s>) -> Vec<(&'s File, Medium)> {
    let holders = |word: &str| -> Option<FxHashSet<&'s File>> {
        let term = terms::words_of(word).pop()?;
        Some(snapshot.postings(term).into_iter().map(|(file, _)| file).collect())
    };
    let stem = loss.name.split('.').next().unwrap_or_default();
    let mut files = holders(stem).unwrap_or_default();
    let needs_home = match loss.what {
        Lost::Definition(_) | Lost::File => !is_distinctive(stem),
        Lost::Import | Lost::Module => true,
    };
    if needs_home
        && !files.is_empty()
        && let Some(near) = loss.home.last().and_then(|it| holders(it))
    {
        files.retain(|&file| near.contains(file) || file == loss.source.file);
    }
    if matches!(loss.what, Lost::Import) {
        files.retain(|&file| is_test_path(file.path()) || file == loss.source.file);
    }
    let files = files.into_iter().filter_map(|file| Some((file, Medium::of(file)?)));
    files.k_smallest_by_key(MAX_FILES, |&(file, medium)| (medium == Medium::Code, file)).collect()
}

/// Whether a name has several parts, and so is unlikely to be written by chance.
fn is_distinctive(name: &str) -> bool {
    terms::parts(name).nth(1).is_some()
}

/// Whether it stands where no compiler would see it. To one language, all of another's code is text.
fn is_unfollowed(loss: &Loss<'_>, Sighting { source, mention }: &Sighting<'_>) -> bool {
    let is_import = source.facts.imports.iter().any(|it| it.span.contains(mention.span.start));
    let is_foreign = source.file.language() != loss.source.file.language() && !mention.is_in_markup;
    !is_import && (mention.place != Place::Other || (is_foreign && mention.qualifier.len() > 1))
}

/// Whether two names differ only in case and underscores, as a type and its variable do.
fn is_spelled_like(one: &str, other: &str) -> bool {
    let plain = |name: &str| name.to_lowercase().replace(['_', '$'], "");
    plain(one) == plain(other)
}

/// Whether it is qualified by its home, with more to go on than two common words.
fn is_qualified(loss: &Loss<'_>, mention: &Mention<'_>) -> bool {
    let qualifier = &mention.qualifier[..];
    let is_telling = match qualifier {
        [] => false,
        [only] => is_distinctive(loss.name) || only.starts_with(char::is_uppercase),
        _ => true,
    };
    is_telling && loss.home.ends_with(qualifier)
}

/// Whether it is a string that follows its home, as in `patch.object(tax, "rate")`.
fn follows_its_home(loss: &Loss<'_>, mention: &Mention<'_>) -> bool {
    let is_home = |argument: Vec<&str>| match argument[..] {
        [only] => loss.home.last().is_some_and(|home| is_spelled_like(only, home)),
        _ => loss.home.ends_with(&argument),
    };
    mention.place == Place::String
        && mention.is_alone()
        && mention.previous_argument().is_some_and(is_home)
}

/// Whether it is a variable in the markup of the component that had it, which has no other.
fn is_in_own_markup(loss: &Loss<'_>, it: &Sighting<'_>, all: &[Sighting<'_>]) -> bool {
    let mut beside = all.iter().filter(|other| other.source.file == it.source.file);
    it.source.file == loss.source.file
        && it.mention.place == Place::Expression
        && !it.mention.is_member()
        && !it.mention.is_given_a_value()
        && beside.all(|other| other.mention.is_in_markup || other.mention.is_member())
}

fn names_import(loss: &Loss<'_>, it: &Sighting<'_>) -> bool {
    let is_patched = it.mention.place == Place::String && is_qualified(loss, &it.mention);
    is_patched || follows_its_home(loss, &it.mention)
}

fn names_module(change: &Change<'_>, loss: &Loss<'_>, it: &Sighting<'_>) -> bool {
    let (qualifier, next) = (&it.mention.qualifier, it.mention.next_name());
    let had_next = next.is_some_and(|name| loss.source.facts.symbols_named(name).next().is_some());
    let is_telling = match qualifier.len() {
        0 => had_next && (is_distinctive(loss.name) || next.is_some_and(is_distinctive)),
        1 => had_next || (next.is_none() && is_distinctive(loss.name)),
        _ => true,
    };
    let written = [&qualifier[..], &[loss.name]].concat();
    let is_namesake = |file: &File| {
        file.path().contains(loss.name)
            && module_path(file).windows(written.len()).any(|it| it == written)
    };
    is_telling
        && it.mention.place != Place::Expression
        && is_unfollowed(loss, it)
        && loss.home.ends_with(qualifier)
        && !change.now.snapshot.files().filter(|it| it.dialect().is_source()).any(is_namesake)
}

fn names_file(change: &Change<'_>, loss: &Loss<'_>, it: &Sighting<'_>) -> bool {
    let Some(folders) = it.mention.folders() else { return false };
    let is_import =
        it.source.facts.imports.iter().any(|import| import.span.contains(it.mention.span.start));
    let is_namesake = |file: &File| {
        file.name() == loss.name && file.folder().split('/').collect_vec().ends_with(&folders)
    };
    let is_telling = !folders.is_empty() || Medium::of(loss.source.file) == Some(Medium::Template);
    is_telling
        && !is_import
        && loss.name.contains('.')
        && loss.home.ends_with(&folders)
        && !change.now.snapshot.files().any(is_namesake)
}

/// What else the name of a lost definition may mean now.
struct Remains<'a, 's> {
    definitions: Vec<Definition<'s>>,
    /// A base or a getter may still give it to its owner, or an import of every name to its module.
    is_supplied: bool,
    /// The change wrote it into code, perhaps to keep it as an outward name.
    is_written: bool,
    sightings: &'a [Sighting<'s>],
}

impl<'a, 's> Remains<'a, 's> {
    fn of(change: &Change<'s>, was: Definition<'s>, sightings: &'a [Sighting<'s>]) -> Self {
        let resolver = &change.now.resolver;
        let mut definitions = resolver.named(was.name());
        definitions.retain(|it| !it.has(Flags::LOCAL));
        let getters =
            getter_names(was).into_iter().flat_map(|it| resolver.named(&it)).collect_vec();
        let is_defined = !(definitions.is_empty() && getters.is_empty());
        let mut owners = Vec::from_iter(was.parent().map(Definition::name));
        for next in 0..MAX_ANCESTORS {
            let Some(&owner) = owners.get(next).filter(|_| is_defined) else { break };
            owners.extend(resolver.named(owner).into_iter().flat_map(base_names).collect_vec());
        }
        let has_glob =
            change.edit(was.file.path()).is_some_and(|it| !it.new.facts.globs.is_empty());
        let supplies = |it: &Definition<'s>| match it.parent() {
            Some(owner) => owners.iter().skip(1).contains(&owner.name()),
            None => has_glob && was.parent().is_none(),
        };
        let is_own =
            |it: &Definition<'s>| it.parent().is_some_and(|it| owners.contains(&it.name()));
        let is_written = |it: &Sighting<'s>| {
            it.source.file.dialect().is_source()
                && !it.mention.is_in_markup
                && change
                    .edit(it.source.file.path())
                    .is_some_and(|edit| edit.wrote(it.mention.span.start))
        };
        Self {
            is_supplied: Removal { was, outcome: Outcome::Deleted }.was_override()
                || definitions.iter().any(supplies)
                || getters.iter().any(is_own),
            is_written: sightings.iter().any(is_written),
            definitions,
            sightings,
        }
    }

    fn in_code(&self) -> impl Iterator<Item = &Mention<'s>> {
        let in_code = self.sightings.iter().filter(|it| it.source.file.dialect().is_source());
        in_code.map(|it| &it.mention).filter(|it| !it.is_in_markup)
    }
}

/// The methods that a template may call when it asks for a field.
fn getter_names(of: Definition<'_>) -> Vec<String> {
    let mut letters = of.name().trim_start_matches(['_', '$']).chars();
    let Some(first) = letters.next().filter(|_| of.kind() == Kind::Field) else {
        return Vec::new();
    };
    ["get", "is", "has"]
        .map(|verb| format!("{verb}{}{}", first.to_uppercase(), letters.as_str()))
        .into()
}

fn names_definition<'s>(
    loss: &Loss<'s>,
    was: Definition<'s>,
    remains: &Remains<'_, 's>,
    it: &Sighting<'s>,
) -> bool {
    let Sighting { source, mention } = it;
    let Remains { definitions, is_supplied, is_written, sightings } = remains;
    let (owner, last) = (was.parent().map(Definition::name), loss.home.last());
    if is_in_own_markup(loss, it, sightings) {
        // It may have moved to a mixin, or to a module that is imported by itself.
        return definitions.iter().all(|it| it.file.dialect().is_component());
    }
    // Nothing can name the member of a literal or of a type that has no name.
    if *is_supplied || owner == Some("") {
        return false;
    }
    let is_at_home = |other: &Definition<'s>| home_of(*other).last() == last;
    if is_qualified(loss, mention) && mention.place != Place::Expression {
        return !definitions.iter().any(|&other| home_of(other).ends_with(&mention.qualifier));
    }
    let is_on_owner = mention.place == Place::Expression
        && owner
            .zip(mention.qualifier.last())
            .is_some_and(|(owner, it)| is_spelled_like(owner, it));
    if is_on_owner || follows_its_home(loss, mention) {
        return !definitions.iter().any(is_at_home);
    }
    if !definitions.is_empty()
        || *is_written
        || !is_distinctive(loss.name)
        || mention.is_given_a_value() && mention.place != Place::Setting
    {
        return false;
    }
    // A package may pass on what its modules define.
    let is_passed_on = || {
        let folders = was.file.folder().split('/').collect_vec();
        !mention.qualifier.is_empty() && owner.is_none() && folders.ends_with(&mention.qualifier)
    };
    match mention.place {
        Place::Expression if mention.is_member() => {
            let is_key = |it: &Mention<'_>| it.place == Place::String && it.is_given_a_value();
            owner.is_some() && !remains.in_code().any(is_key)
        }
        // A view hands its template variables by any name that it likes.
        Place::Expression => {
            !remains.in_code().any(|it| it.place == Place::String)
                && !sightings.iter().any(|it| it.mention.is_given_a_value())
        }
        _ if is_passed_on() => true,
        Place::String if mention.is_alone() && !mention.is_in_markup => {
            let knows_owner = owner.is_some_and(|owner| source.facts.names.find(owner).is_some());
            knows_owner || source.file == was.file
        }
        Place::Setting if mention.is_alone() => match mention.is_given_a_value() {
            true => was.kind() == Kind::Field,
            false => owner.is_none(),
        },
        _ => false,
    }
}

fn describe<'s>(change: &Change<'s>, loss: &Loss<'s>) -> (String, Option<String>) {
    let (name, path) = (loss.name, loss.source.file.path());
    let (home, moved) = (change.shown(path), change.moved_to(path));
    let moved =
        moved.map(|to| format!("the change moved it to {}", change.shown(to.new.file.path())));
    match loss.what {
        Lost::File | Lost::Module => (format!("this seems to name {home}, which is gone"), moved),
        Lost::Import => {
            (format!("this seems to name `{name}`, which {home} no longer imports"), None)
        }
        Lost::Definition(was) => {
            let removal =
                checks::of(was.file).names().map(|it| Removal::of(change.into(), it, was));
            let help = removal.and_then(|it| it.outcome.describe(change.into()));
            let name = was.qualified_name();
            (format!("this seems to name `{name}`, which is no longer defined in {home}"), help)
        }
    }
}

#[cfg(test)]
mod tests {
    use sextant_fixture::check_change;

    #[test]
    fn a_string_or_a_setting_that_spells_the_old_home_is_a_warning() {
        check_change(
            r#"
=== shop/__init__.py
=== shop/tax.py (before)
from time import sleep
def rate(): ...
=== shop/tax.py (after)
def fee(): ...
=== shop/guards.py (before)
class Login: ...
=== shop/auth/guards.py (after)
class Login: ...
=== tests/test_tax.py
from unittest import mock
from shop import tax
mock.patch("shop.tax.rate")
#^ warning leftover-name: renamed it to `fee`
mock.patch.object(tax, "rate")
#^ warning leftover-name
mock.patch.object(mock.tax, "rate")
mock.patch("shop.tax.sleep")
#^ warning leftover-name: no longer imports
print("rate", "tax.rate", "other.tax.rate", "the shop.tax.rate is gone")  # "shop.tax.rate"
=== settings.py
MIDDLEWARE = ["shop.guards.Login"]
#^ warning leftover-name: moved it to shop/auth/guards.py
=== pyproject.toml
[project.scripts]
rate = "shop.tax:rate"
#^ warning leftover-name
# old = "shop.tax:rate"
=== CHANGELOG.md
`shop.tax.rate`
=== docs/conf.py
NAME = "shop.tax.rate"
=== shop/migrations/0001_initial.py
NAME = "shop.tax.rate"
"#,
        );
    }

    #[test]
    fn a_member_is_found_in_templates_and_beside_its_owner() {
        check_change(
            r#"
=== models.py (before)
class Order:
    grand_total = 0
    note = ""
    paid_at = None
class Invoice:
    paid_at = None
=== models.py (after)
class Order:
    total_due = 0
    remark = ""
    settled_at = None
class Invoice:
    paid_at = None
=== admin.py
from models import Order
COLUMNS = ["grand_total", "note"]
#^ warning leftover-name: `Order.grand_total`
=== export.py
HEADINGS = ["grand_total"]
=== templates/cart page.html
<p class="grand_total">A note on the grand_total</p>
{{ row.grand_total|floatformat }}
#^ warning leftover-name: renamed it to `total_due`
{% if order.note %}
#^ warning leftover-name
{{ order.paid_at }}
#^ warning leftover-name
{{ invoice.paid_at }} {{ page.note }} {% url 'grand_total' %}
{# {{ order.note }} #} <!-- {{ order.note }} -->
"#,
        );
    }

    #[test]
    fn a_name_that_something_else_supplies_passes() {
        check_change(
            r#"
=== models.py (before)
class Base: ...
class Order(Base):
    grand_total = 0
    placed_on = None
def page_title(): ...
=== models.py (after)
class Base:
    grand_total = 0
class Order(Base):
    placed_at = dict(column="placed_on")
=== views.py
context = {"page_title": "Cart"}
=== Month.java (before)
class Month { boolean locked; boolean isLocked() { return locked; } }
=== Month.java (after)
class Month { boolean isLocked() { return false; } }
=== cart.html
{{ page_title }} {{ order.grand_total }} {{ month.locked }}
=== schema.py
from models import Order
COLUMNS = ["placed_on"]
"#,
        );
    }

    #[test]
    fn markup_that_may_get_a_lost_name_from_a_tool_draws_a_warning() {
        check_change(
            r#"
=== package.json
{"dependencies": {"nuxt": "4"}}
=== Cart.vue (before)
<script setup>
function save() {}
</script>
=== Cart.vue (after)
<script setup>
</script>
<template><p class="save">{{ t("save") }} {{ form.save }} save</p>
<button @click="save()" /></template>
#^ warning leftover-name: `save`
"#,
        );
    }

    #[test]
    fn a_file_that_is_gone_is_found_by_its_path() {
        check_change(
            r#"
=== templates/shop/cart.html (before)
<p>cart</p>
=== templates/shop/basket.html (after)
<p>cart</p>
=== templates/admin/cart.html
=== views.py
print("shop/cart.html")
#^ warning leftover-name: moved it to templates/shop/basket.html
print("admin/cart.html", "cart.html", "shop/my-cart.html")
"#,
        );
    }
}
