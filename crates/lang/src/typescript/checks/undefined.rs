//! When a bare name that nothing declares is an error.
//!
//! In plain JavaScript a page may load any library first, so the name must be shown to be the
//! project's own. So too for a type: no list has all that the platform and packages declare.

use std::sync::LazyLock;

use javascript_globals::GLOBALS;
use rustc_hash::FxHashSet;
use sextant_facts::{Dialect, Expr, Kind, Origin, Role};
use sextant_index::File;
use sextant_resolve::Definition;
use sextant_resolve::language::Words;
use sextant_verify::names::{
    Dangling, Doubt, Evidence, Proof, Slip, Suspicion, Was, base_name, doubt_if, spelling,
};

use super::globals::rule_out_global;
use crate::typescript::resolve::is_module;

const OTHER_FIRST_WORDS: &str = "Import Readonly Builtin Concat Flat This Omit Template \
    Callable Newable Property Class Method Parameter Buffer Child Key Void";
const PLATFORM_ENDINGS: &str = "Init Params Callback Decorator Context Constructor \
    Descriptor Map Iterator Arguments Algorithm Strategy";

static PAGE_ENDINGS: Words = Words::new(
    "html htm ejs erb hbs handlebars mustache liquid njk jinja jinja2 j2 twig cshtml tmpl",
);

/// Shorter names often differ from an unrelated one by a letter: `html` and `htmx`, `Cart` and `Chart`.
const MIN_DISTINCTIVE_LETTERS: usize = 8;

pub(super) fn judge(used: &Dangling<'_, '_>) -> Result<Evidence, Doubt> {
    doubt_if(
        used.evidence == Suspicion::Disturbed.into(),
        "a scope around it may have more names",
    )?;
    rule_out_global(used)?;
    if used.source.file.dialect().is_component() {
        let is_value = !matches!(used.role(), Role::Type | Role::Qualifier | Role::Inherit);
        let proof = Proof::lost_binding(used).or_else(|| own_name(used).filter(|_| is_value));
        return proof.map(Evidence::from).ok_or(Doubt("its framework may supply it"));
    }
    let proof = if used.source.file.dialect() == Dialect::JavaScript {
        Proof::lost_binding(used).or_else(|| own_name(used))
    } else if matches!(used.role(), Role::Type | Role::Qualifier | Role::Inherit) {
        undefined_type(used)?
    } else {
        let exported = || Proof::missing_import(used, *used.exporters().first()?);
        (Proof::undeclared_global(used).or_else(|| Proof::lost_binding(used)))
            .or_else(exported)
            .or_else(|| own_name(used))
    };
    Ok(proof.map_or(Suspicion::Unbound.into(), Evidence::from))
}

fn undefined_type(used: &Dangling<'_, '_>) -> Result<Option<Proof>, Doubt> {
    if used.role() == Role::Qualifier {
        let was_own = matches!(used.was, Was::Binding(it) if specifier(it).starts_with('.'));
        doubt_if(!was_own, "a package may declare a global namespace of this name")?;
    }
    if let Some(proof) = Proof::lost_binding(used) {
        return Ok(Some(proof));
    }
    let exporter = used.exporters().first().copied();
    if resembles_platform_type(used.name()) {
        doubt_if(exporter.is_none(), "it may be one of the platform's types")?;
        return Ok(None);
    }
    let misspelled = || {
        let meant = used.similar_name().filter(|it| it.starts_with(char::is_uppercase))?;
        Proof::misspelled_binding(used, meant)
    };
    Ok(exporter.and_then(|it| Proof::missing_import(used, it)).or_else(misspelled))
}

/// The module that an import binds, or takes a name from; empty for any other binding.
fn specifier(binding: Definition<'_>) -> &str {
    match binding.symbol().value {
        _ if binding.kind() != Kind::Import => "",
        Expr::Reference(name) => base_name(binding.facts, &binding.facts[name]),
        module => spelling(binding.facts, module),
    }
}

/// Shows that a name is the project's own, where globals may come from out of sight.
fn own_name(used: &Dangling<'_, '_>) -> Option<Proof> {
    missing_import(used).or_else(|| slip(used))
}

/// Whether the file is plain JavaScript that may share a page with libraries: it is no module, it
/// uses the page, or some page of the project loads a script that is not a module.
fn may_share_page(used: &Dangling<'_, '_>) -> bool {
    let (tree, facts) = (used.tree, used.source.facts);
    let uses_page = facts.references.iter().any(|it| {
        matches!(it.origin, Origin::Free(_)) && matches!(&facts[it.name], "document" | "window")
    });
    let is_page = |file: &&File| {
        file.name().rsplit_once('.').is_some_and(|(_, ending)| PAGE_ENDINGS.contains(ending))
    };
    let loads_script = |text: &str| {
        let mut tags = text.split("<script").skip(1).filter_map(|it| it.split('>').next());
        tags.any(|tag| tag.contains("src=") && !tag.contains("module\""))
    };
    let mut pages = tree.files().filter(is_page).filter_map(|it| tree.settings_text(it));
    used.source.file.dialect() == Dialect::JavaScript
        && (!is_module(facts) || uses_page || pages.any(loads_script))
}

/// The project exports the name. Or other files import it from where this one cannot have it as a
/// global: a built-in module of Node, or a library from which this file too takes names by import.
fn missing_import<'s>(used: &Dangling<'_, 's>) -> Option<Proof> {
    let (name, facts) = (used.name(), used.source.facts);
    // A page's script cannot import, and a library's global of one word may share a name with ours.
    let is_camel_case = name.starts_with(char::is_lowercase) && name.contains(char::is_uppercase);
    if !is_module(facts) && !is_camel_case {
        return None;
    }
    let is_never_global = |binding: &Definition<'s>| {
        let from = specifier(*binding);
        let mut own = facts.symbols().map(|(id, _)| specifier(used.source.definition(id)));
        from.starts_with("node:") || (!from.is_empty() && own.any(|it| it == from))
    };
    let imported_in = |file: &'s File| {
        let source = used.tree.source(file);
        source.facts.symbols_named(name).map(|(id, _)| source.definition(id)).find(is_never_global)
    };
    let imported = || {
        let users = used.tree.files_using(name).into_iter();
        users.filter(|it| it.language() == used.source.file.language()).find_map(imported_in)
    };
    // A library's class may be a namesake of one of ours that nothing else asks for.
    let is_meant = |export: &Definition<'s>| {
        is_camel_case
            || !used.tree.importers(export.file).is_empty()
            || used.change.edit(export.file.path()).is_some()
            || !may_share_page(used)
    };
    Proof::missing_import(used, used.exporters().into_iter().find(is_meant).or_else(imported)?)
}

/// A name in scope that this one can only be a slip for. A variable is often named after the
/// global that it comes from, as `stripe` is after `Stripe`, and `moments` after `moment`.
fn slip(used: &Dangling<'_, '_>) -> Option<Proof> {
    let (facts, name) = (used.source.facts, used.name());
    let (slip, meant) = Slip::among(name, used.tree.names_near(used.source.file, used.id))?;
    let is_unused = || {
        let mut uses = facts.references.iter();
        !uses.any(|it| facts[it.name] == *meant && matches!(it.origin, Origin::Bound(_)))
    };
    let is_distinctive = name.chars().count() >= MIN_DISTINCTIVE_LETTERS;
    // `const moments = dates.map(moment)`: a variable is not read in its own declaration.
    let is_its_source = facts.symbols_named(meant).any(|(_, it)| {
        matches!(it.kind, Kind::Variable | Kind::Constant)
            && (it.at..it.span.end).contains(&used.reference().at)
    });
    let is_script = used.source.file.dialect() == Dialect::JavaScript;
    let is_slip = match slip {
        _ if is_its_source => false,
        Slip::Loose => false,
        Slip::Swap => true,
        Slip::Plural if is_script && meant.starts_with(name) => false,
        _ if may_share_page(used) => is_distinctive && !meant.starts_with(name),
        _ => {
            is_distinctive
                || (name.starts_with(char::is_lowercase)
                    && (name.len() != meant.len() || is_unused()))
        }
    };
    Proof::misspelled_binding(used, meant).filter(|_| is_slip)
}

/// Whether the name may be one of the many types of the web platform that have no value. Nearly
/// all of those start with the same word as some global that has.
fn resembles_platform_type(name: &str) -> bool {
    static FIRST_WORDS: LazyLock<FxHashSet<String>> = LazyLock::new(|| {
        let sets = ["builtin", "browser", "worker", "serviceworker"]
            .iter()
            .filter_map(|name| GLOBALS.get(name));
        let names = sets.flat_map(|set| set.keys()).filter(|name| !name.starts_with("on")).copied();
        names
            .chain(OTHER_FIRST_WORDS.split(' '))
            .map(|name| first_word(name).to_lowercase())
            .collect()
    });
    FIRST_WORDS.contains(&first_word(name).to_lowercase())
        || PLATFORM_ENDINGS.split(' ').any(|end| name.ends_with(end))
}

/// `HTML` of `HTMLElement`, `Request` of `RequestInit`.
fn first_word(name: &str) -> &str {
    let capitals = name.bytes().take_while(u8::is_ascii_uppercase).count();
    let rest = name[capitals..].bytes().take_while(u8::is_ascii_lowercase).count();
    &name[..if capitals > 1 && rest > 0 { capitals - 1 } else { capitals + rest }]
}
