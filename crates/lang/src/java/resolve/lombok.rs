//! The members that Lombok's annotations add to a class.

use sextant_facts::{Facts, Kind};
use sextant_resolve::Definition;

/// The field whose accessor is called `name`.
pub(super) fn accessed<'s>(of: Definition<'s>, name: &str) -> Option<Definition<'s>> {
    if !is_used(of.facts) {
        return None;
    }
    of.children_of_kind(Kind::Field).find(|&field| spellings(field).iter().any(|it| it == name))
}

/// The names of a field's accessors.
pub(super) fn spellings(field: Definition<'_>) -> Vec<String> {
    let Some(owner) = field.owner().filter(|it| field.kind() == Kind::Field && is_used(it.facts))
    else {
        return Vec::new();
    };
    let has = |wanted: &[&str]| {
        annotations(field).chain(annotations(owner)).any(|it| wanted.contains(&it))
    };
    let name = field.name();
    // The accessors of a truth value `isOpen` are `isOpen` and `setOpen`.
    let short = name.strip_prefix("is").filter(|it| it.starts_with(char::is_uppercase));
    let stems = [Some(capitalised(name)), short.map(str::to_owned)];
    let prefixes = [
        ("get", has(&["Getter", "Data", "Value"])),
        ("is", has(&["Getter", "Data", "Value"])),
        ("set", has(&["Setter", "Data"])),
        ("with", has(&["With"])),
    ];
    let wanted = prefixes.into_iter().filter(|it| it.1);
    wanted
        .flat_map(|(prefix, _)| stems.iter().flatten().map(move |stem| format!("{prefix}{stem}")))
        .collect()
}

/// Whether Lombok may give a class this member, beyond those that [`accessed`] finds.
pub(super) fn may_gain(of: Definition<'_>, name: &str) -> bool {
    if !is_used(of.facts) {
        return false;
    }
    // A builder's class may be written in part.
    let outer = of.owner().into_iter().flat_map(|it| it.children().chain([it]));
    if outer
        .flat_map(annotations)
        .any(|it| matches!(it, "Builder" | "SuperBuilder" | "FieldNameConstants"))
    {
        return true;
    }
    let is_constructor = name == of.name();
    let is_accessor = ["get", "is", "set", "with"].iter().any(|it| name.starts_with(it));
    of.children().chain([of]).flat_map(annotations).any(|annotation| match annotation {
        // Its settings can change how accessors are named.
        "Getter" | "Setter" | "With" => is_accessor || of.members(name).next().is_some(),
        "Data" | "Value" => {
            is_accessor
                || is_constructor
                || name == "canEqual"
                || of.members(name).next().is_some()
                || is_factory(of, name)
        }
        "NoArgsConstructor" | "AllArgsConstructor" | "RequiredArgsConstructor" => {
            is_constructor || is_factory(of, name)
        }
        "StandardException" => is_constructor,
        "EqualsAndHashCode" => name == "canEqual",
        "Slf4j" | "XSlf4j" | "Log" | "Log4j" | "Log4j2" | "CommonsLog" | "JBossLog" | "Flogger"
        | "CustomLog" => name.to_lowercase().starts_with("log"),
        "FieldNameConstants" | "Builder" | "SuperBuilder" => {
            is_constructor
                || name.to_lowercase().contains("builder")
                || name == "Fields"
                || is_factory(of, name)
        }
        "Accessors" | "Delegate" | "WithBy" | "Wither" => true,
        _ => false,
    })
}

/// An annotation names the static method that it adds in a string.
fn is_factory(of: Definition<'_>, name: &str) -> bool {
    of.facts.mentions_of(name).next().is_some()
}

fn is_used(facts: &Facts) -> bool {
    !facts.decorators.is_empty() && facts.names.find("lombok").is_some()
        || facts.imports.iter().any(|it| facts[it.specifier].starts_with("lombok."))
}

fn annotations(on: Definition<'_>) -> impl Iterator<Item = &str> {
    on.facts.decorators_of(on.symbol()).iter().map(move |it| &on.facts[it.name])
}

fn capitalised(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
