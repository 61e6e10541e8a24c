//! The members that Lombok's annotations add to a class.

use std::sync::Arc;

use sextant_facts::{Expr, Facts, Flags, Kind, Origin};
use sextant_resolve::Definition;
use sextant_resolve::language::{Generated, Space, Value};

/// The first word of an accessor, and the annotations that write it.
const ACCESSORS: [(&str, &[&str]); 4] = [
    ("get", &["Getter", "Data", "Value"]),
    ("is", &["Getter", "Data", "Value"]),
    ("set", &["Setter", "Data"]),
    ("with", &["With", "Wither", "WithBy"]),
];
const BUILDERS: &[&str] = &["Builder", "SuperBuilder"];
const LOGGERS: &[&str] =
    &["Slf4j", "XSlf4j", "Log", "Log4j", "Log4j2", "CommonsLog", "JBossLog", "Flogger"];
/// Settings after which a builder's methods no longer bear the names of the fields.
const BUILDER_RENAMINGS: [&str; 3] = ["setterPrefix", "buildMethodName", "prefix"];

/// A member that we can follow: an accessor, a builder or one of its methods, or a logger.
pub(super) fn generated<'s>(of: Definition<'s>, name: &str, space: Space) -> Option<Generated<'s>> {
    if !is_used(of.facts) {
        return None;
    }
    let is_class = |wanted: &str| space != Space::Call && name == wanted;
    let gives = match name {
        "log" if space == Space::Value && has_any(of, LOGGERS) => Value::plain(),
        "builder" | "toBuilder" if space != Space::Type && is_built(of) => {
            written_builder(of).map_or_else(|| Value::builder_of(of), Value::object)
        }
        "build" if let Some(built) = built_by(of) => Value::object(built),
        _ if is_class("Fields") && has_any(of, &["FieldNameConstants"]) => Value::builder_of(of),
        _ if name.strip_suffix("Builder") == Some(of.name()) && is_built(of) => {
            Value::Type(Arc::new(Value::builder_of(of)))
        }
        _ if space == Space::Type => return None,
        _ => return accessed(of, name).map(Generated::For),
    };
    Some(Generated::Giving(gives))
}

/// The field that a method of this name gets or sets.
fn accessed<'s>(of: Definition<'s>, name: &str) -> Option<Definition<'s>> {
    if let Some(field) = built_by(of).and_then(|built| field_named(built, name)) {
        return Some(field);
    }
    let has_accessor =
        |field: Definition<'_>, writers| has_any(of, writers) || has_any(field, writers);
    let mut verbs = ACCESSORS.iter().filter_map(|&(verb, by)| Some((name.strip_prefix(verb)?, by)));
    let prefixed = verbs.find_map(|(stem, writers)| {
        let mut fields = of.children_of_kind(Kind::Field);
        fields.find(|&it| stems(it).any(|it| is_capitalised(it, stem)) && has_accessor(it, writers))
    });
    // `@Accessors(fluent = true)` leaves the verb out, and a file of settings can say that too.
    prefixed.or_else(|| {
        field_named(of, name).filter(|&field| ACCESSORS.iter().any(|it| has_accessor(field, it.1)))
    })
}

/// The names of a field's accessors.
pub(super) fn spellings(field: Definition<'_>) -> Vec<String> {
    let Some(owner) = field.owner().filter(|it| field.kind() == Kind::Field && is_used(it.facts))
    else {
        return Vec::new();
    };
    let written = ACCESSORS.iter().filter(|it| has_any(field, it.1) || has_any(owner, it.1));
    let spell = |verb: &str, stem| verb.chars().chain(capitalised(stem)).collect();
    written.flat_map(|it| stems(field).map(move |stem| spell(it.0, stem))).collect()
}

/// Whether Lombok may give a class, or its builder, a member of this name.
pub(super) fn may_gain(of: Definition<'_>, name: &str) -> bool {
    if !is_used(of.facts) {
        return false;
    }
    // A builder, or the class of a field's names, may be written in part.
    let is_completed = of.owner().is_some_and(|outer| {
        let is_named = of.name().contains("Builder") || of.name() == "Fields";
        let mut all = outer.children().chain([outer]).flat_map(annotations);
        (is_named || has_string(of, of.name()))
            && all.any(|it| BUILDERS.contains(&it) || it == "FieldNameConstants")
    });
    let is_constructor = name == of.name();
    let may_add = |on: Definition<'_>, annotation| match annotation {
        "Getter" | "Setter" | "With" | "Wither" | "WithBy" => may_access(of, name),
        "Data" | "Value" => {
            may_access(of, name) || is_constructor || name == "canEqual" || has_string(of, name)
        }
        "NoArgsConstructor" | "AllArgsConstructor" | "RequiredArgsConstructor" => {
            is_constructor || has_string(of, name)
        }
        "StandardException" => is_constructor,
        "EqualsAndHashCode" => name == "canEqual",
        "FieldNameConstants" => name == "Fields" || has_string(of, name) || may_access(of, name),
        "Builder" | "SuperBuilder" => {
            is_constructor
                || name.to_lowercase().contains("build")
                || has_string(of, name)
                || on.members(name).next().is_some()
                || written_builder(of).is_some()
                || BUILDER_RENAMINGS.iter().any(|it| of.facts.names.find(it).is_some())
        }
        // English has many plurals.
        "Singular" => !["get", "is", "set"].iter().any(|verb| is_after(verb, name)),
        "Delegate" => true,
        _ => {
            (LOGGERS.contains(&annotation) || annotation == "CustomLog")
                && name.to_lowercase().contains("log")
        }
    };
    is_completed || of.children().chain([of]).any(|on| annotations(on).any(|it| may_add(on, it)))
}

/// Whether a method may be named after one of the fields, however accessors are set to be named.
fn may_access(of: Definition<'_>, name: &str) -> bool {
    let fold = |name: &str| name.to_lowercase().replace('_', "");
    let name = fold(name);
    let verbs = ACCESSORS.iter().map(|it| it.0).chain([""]);
    let rests = verbs.filter_map(|verb| name.strip_prefix(verb));
    let stems: Vec<_> = rests.flat_map(|it| [it, it.strip_suffix("by").unwrap_or(it)]).collect();
    // A field may have a prefix that its accessors lack, as `isOpen` and `mTotal` do.
    let longest_prefix = if of.facts.names.find("prefix").is_some() { usize::MAX } else { 2 };
    of.children_of_kind(Kind::Field).map(|field| fold(field.name())).any(|field| {
        stems
            .iter()
            .any(|stem| field.strip_suffix(stem).is_some_and(|it| it.len() <= longest_prefix))
    })
}

/// Whether a class has a builder. One that is declared on a static method may build anything.
fn is_built(of: Definition<'_>) -> bool {
    let constructors = of.children().filter(|it| it.has(Flags::CONSTRUCTOR | Flags::UNSCOPED));
    std::iter::once(of).chain(constructors).any(|it| has_any(it, BUILDERS))
}

fn written_builder(of: Definition<'_>) -> Option<Definition<'_>> {
    of.children_of_kind(Kind::Class).find(|it| it.name().ends_with("Builder"))
}

/// The class whose builder this is.
fn built_by(builder: Definition<'_>) -> Option<Definition<'_>> {
    let is_named = |of: &Definition<'_>| builder.name().strip_suffix("Builder") == Some(of.name());
    builder.owner().filter(|it| is_named(it) && is_built(*it))
}

fn field_named<'s>(of: Definition<'s>, name: &str) -> Option<Definition<'s>> {
    of.members(name).find(|it| it.kind() == Kind::Field)
}

/// What follows the verb. The accessors of a truth value `isOpen` are `isOpen` and `setOpen`.
fn stems(field: Definition<'_>) -> impl Iterator<Item = &str> {
    let name = field.name();
    std::iter::once(name).chain(is_after("is", name).then(|| &name[2..]))
}

fn is_after(verb: &str, name: &str) -> bool {
    name.strip_prefix(verb).is_some_and(|rest| rest.starts_with(char::is_uppercase))
}

/// An annotation takes the name of a factory, a builder or its class as a string.
fn has_string(of: Definition<'_>, name: &str) -> bool {
    let is_in_annotation = |at| of.facts.decorators.iter().any(|it| it.span.contains(at));
    of.facts.mentions_of(name).any(|it| is_in_annotation(it.at))
}

fn is_used(facts: &Facts) -> bool {
    let is_qualified = |value| matches!(value, Expr::Reference(id) if matches!(facts[id].origin, Origin::Member(_)));
    let is_lombok = |package: &str| package == "lombok" || package.starts_with("lombok.");
    !facts.decorators.is_empty()
        && (facts.imports.iter().any(|it| is_lombok(&facts[it.specifier]))
            || (facts.decorators.iter().any(|it| is_qualified(it.value))
                && facts.names.find("lombok").is_some()))
}

fn annotations(on: Definition<'_>) -> impl Iterator<Item = &str> {
    on.facts.decorators_of(on.symbol()).iter().map(move |it| &on.facts[it.name])
}

fn has_any(on: Definition<'_>, wanted: &[&str]) -> bool {
    annotations(on).any(|it| wanted.contains(&it))
}

fn capitalised(name: &str) -> impl Iterator<Item = char> {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters)
}

fn is_capitalised(name: &str, other: &str) -> bool {
    capitalised(name).eq(other.chars())
}
