//! How markup can have a name that neither it nor its script declares.

use sextant_facts::{Dialect, Expr, Kind, MentionKind, Origin, Role};
use sextant_resolve::language::Value;
use sextant_resolve::{Definition, Resolution};
use sextant_verify::names::{Dangling, Doubt, Was, doubt_if};

use super::globals::manifests;

/// Tools that register components by themselves, as a manifest spells them.
const REGISTRARS: [&str; 4] =
    ["-vue-components", "vite-plugin-vuetify", "\"vitepress\"", "\"vuepress"];

/// The components that Vue and its router give to every template.
const BUILT_IN: [&str; 7] = [
    "KeepAlive",
    "RouterLink",
    "RouterView",
    "Suspense",
    "Teleport",
    "Transition",
    "TransitionGroup",
];

/// Something other than a global may supply a bare name in a component.
pub(super) fn rule_out_supply(used: &Dangling<'_, '_>) -> Result<(), Doubt> {
    let (dialect, facts) = (used.source.file.dialect(), used.source.facts);
    let is_lost = !used.is_new();
    doubt_if(dialect == Dialect::Mdx, "the site may pass it to each page")?;
    doubt_if(
        used.name().starts_with('$') && !is_lost,
        "such names are the framework's, or a plugin's",
    )?;
    let in_open_scope = used.free_scope().is_some_and(|scope| {
        facts.scope_chain(scope).any(|it| facts[it].is_open && facts[it].parent.is_some())
    });
    if dialect != Dialect::Vue || !in_open_scope {
        return doubt_if(in_open_scope && !is_lost, "another script of the page may define it");
    }
    if used.role() == Role::Call && used.name().starts_with(char::is_uppercase) {
        return rule_out_registration(used);
    }
    let component = facts.symbols().find(|(_, it)| it.kind == Kind::Component);
    match component {
        Some((id, _)) => rule_out_unseen_member(used, used.source.definition(id)),
        None => Err(Doubt("its component's options are out of sight")),
    }
}

/// A Vue application may register a component for all its templates.
fn rule_out_registration(used: &Dangling<'_, '_>) -> Result<(), Doubt> {
    let (tree, name) = (used.tree, used.name());
    let was_own = match used.was {
        Was::Binding(import) if let Expr::Reference(id) = import.symbol().value => {
            matches!(used.change.before().reference(import.file, id), Resolution::Found(_))
        }
        Was::Definition(was) => was.file == used.source.file,
        _ => false,
    };
    doubt_if(!was_own || BUILT_IN.contains(&name), "Vue or a plugin may register it")?;
    doubt_if(
        name == sextant_resolve::component_name(used.source.file),
        "a component may use itself",
    )?;
    let registers = |file| {
        let facts = tree.facts(file);
        facts.calls.iter().any(|call| {
            let is_registration = facts.called(call).is_some_and(|it| {
                facts[facts[it].name] == *"component"
                    && matches!(facts[it].origin, Origin::Member(_))
            });
            // A name that is computed may be any.
            is_registration
                && (facts[call.arguments].first() != Some(&Expr::Builtin)
                    || facts.has_mention(MentionKind::Quoted, name)
                    || tree.files_spelling(name).contains(&file))
        })
    };
    doubt_if(
        tree.files_using("component").into_iter().any(registers),
        "the application registers components",
    )?;
    let has_registrar = |text: &str| REGISTRARS.iter().any(|it| text.contains(it));
    doubt_if(manifests(tree, used.source.file).any(has_registrar), "a tool registers components")
}

/// A mixin, a spread or a plugin may give a Vue component a member.
pub(super) fn rule_out_unseen_member<'s>(
    used: &Dangling<'_, 's>,
    component: Definition<'s>,
) -> Result<(), Doubt> {
    let (tree, name) = (used.tree, used.name());
    let is_seen = |base: &Value<'_>| matches!(base, Value::Object(..));
    doubt_if(
        !tree.ancestors_of(component).iter().all(is_seen),
        "its component has members that are out of sight",
    )?;
    doubt_if(name.starts_with('$'), "such names are the framework's, or a plugin's")?;
    let is_script = |file: &&sextant_index::File| {
        !file.dialect().is_component() && file.language() == component.file.language()
    };
    let extends_all = |way| tree.files_using(way).iter().any(is_script);
    let assigns = |file| tree.facts(file).names.find(name).is_some();
    doubt_if(
        (extends_all("mixin") && tree.files_spelling(name).iter().any(is_script))
            || tree.files_using("globalProperties").into_iter().any(assigns)
            || tree.files_using("Vue").into_iter().filter(is_script).any(assigns),
        "the application gives members to every component",
    )
}
