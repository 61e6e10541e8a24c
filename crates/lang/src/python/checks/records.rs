//! Classes that are a list of fields: data classes and their kin, and the models of Pydantic,
//! SQLModel and Django. They are known by their imports, so nothing need be installed.

use sextant_facts::{Dialect, Expr, Flags, Kind, MentionKind, Origin, Role};
use sextant_resolve::language::Words;
use sextant_resolve::{Definition, Field, Fields};
use sextant_verify::names::classes::has_heir_with;
use sextant_verify::names::{Candidate, Doubt, Proof, doubt_if};
use sextant_verify::view::TreeFacts;

use super::django;
use super::names::is_fallback;
use crate::python::imported::package_of;
use crate::python::resolve::bases::STANDARD_MEMBERS;

/// More classes than this in one lineage are a cycle.
const MAX_CLASSES: usize = 32;

static PYDANTIC_MEMBERS: Words = Words::new(
    "Config construct copy dict fields from_orm json parse_file parse_obj parse_raw schema \
    schema_json update_forward_refs validate settings_customise_sources \
    model_computed_fields model_config model_construct model_copy model_dump model_dump_json \
    model_extra model_fields model_fields_set model_json_schema model_parametrized_name \
    model_post_init model_rebuild model_validate model_validate_json model_validate_strings",
);

/// What writes a class's constructor, and gives it more members.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Maker {
    Dataclass,
    Attrs,
    NamedTuple,
    TypedDict,
    Pydantic,
    /// Pydantic's, filled in from the environment.
    Settings,
    SqlModel,
    Django,
}

impl Maker {
    pub(super) fn of_decorator(source: (&str, &str)) -> Option<Self> {
        match source {
            ("dataclasses" | "pydantic", "dataclass") => Some(Self::Dataclass),
            ("attr" | "attrs", _) => Some(Self::Attrs),
            _ => None,
        }
    }

    fn of_base(source: (&str, &str)) -> Option<Self> {
        Some(match source {
            ("typing" | "typing_extensions", "NamedTuple") => Self::NamedTuple,
            ("typing" | "typing_extensions", "TypedDict") => Self::TypedDict,
            ("pydantic", "BaseModel") => Self::Pydantic,
            ("pydantic" | "pydantic_settings", "BaseSettings") => Self::Settings,
            ("sqlmodel", "SQLModel") => Self::SqlModel,
            ("django", "Model") => Self::Django,
            _ => return None,
        })
    }
}

/// Such a class, with every ancestor in sight.
pub(super) struct Record<'s> {
    pub(super) maker: Maker,
    /// The class, then its ancestors.
    pub(super) classes: Vec<Definition<'s>>,
}

impl<'s> Record<'s> {
    pub(super) fn of(tree: TreeFacts<'_, 's>, class: Definition<'s>) -> Option<Self> {
        let (mut classes, mut makers) = (vec![class], Vec::new());
        for next in 0..MAX_CLASSES {
            let Some(&class) = classes.get(next) else {
                let maker = *makers.first()?;
                return makers.iter().all(|&it| it == maker).then_some(Self { maker, classes });
            };
            let (facts, symbol) = (class.facts, class.symbol());
            if class.kind() != Kind::Class
                || !class.shows_all_members()
                || class.has(Flags::CONDITIONAL)
                || class.file.dialect() == Dialect::PythonStub
                || class
                    .members("__init_subclass__")
                    .chain(class.members("__new__"))
                    .next()
                    .is_some()
            {
                return None;
            }
            let decorators = facts.decorators_of(symbol).iter();
            makers.extend(
                decorators.filter_map(|it| Maker::of_decorator(package_of(facts, it.value)?)),
            );
            for &base in &facts[symbol.bases] {
                let Expr::Reference(name) = facts.without_arguments(base) else { return None };
                match package_of(facts, base) {
                    Some(("typing", "Generic") | ("abc", "ABC")) => {}
                    Some(source) if let Some(maker) = Maker::of_base(source) => makers.push(maker),
                    None if &facts[facts[name].name] == "object" => {}
                    _ => classes.push(tree.definition(class.file, name)?),
                }
            }
        }
        None
    }

    /// What its classes declare, the class's own first.
    pub(super) fn members(&self) -> impl Iterator<Item = Definition<'s>> {
        self.classes.iter().flat_map(|it| it.children()).filter(|it| !it.name().is_empty())
    }

    /// The fields that its classes declare. What a method assigns to `self` is none of its maker's.
    pub(super) fn fields(&self) -> impl Iterator<Item = Definition<'s>> {
        self.members().filter(|it| it.kind() == Kind::Field && !it.has(Flags::ASSIGNED_MEMBER))
    }

    pub(super) fn has(&self, member: &str) -> bool {
        self.classes.iter().any(|it| it.members(member).next().is_some())
    }

    /// Whether one of its classes has any of these words, as a name, a keyword or a string.
    pub(super) fn spells(&self, words: &[&str]) -> bool {
        self.classes.iter().any(|class| words.iter().any(|word| spells(*class, word)))
    }

    /// Whether a Pydantic model takes fields that it does not declare, or has settings out of sight.
    pub(super) fn allows_extra(&self) -> bool {
        let is_borrowed = |it: Definition<'s>| match (it.name(), it.symbol().value) {
            ("Config", _) => it.kind() != Kind::Class || it.symbol().bases.len > 0,
            ("model_config", value @ Expr::Call(call)) => {
                it.facts[call].has_spread
                    || package_of(it.facts, value).is_none_or(|it| !it.1.ends_with("ConfigDict"))
            }
            ("model_config", value) => value != Expr::Builtin,
            _ => false,
        };
        self.spells(&["allow"]) || self.members().any(is_borrowed)
    }

    /// Its maker may give an instance this member.
    pub(super) fn rule_out_supplied(
        &self,
        tree: TreeFacts<'_, 's>,
        name: &str,
    ) -> Result<(), Doubt> {
        let is_pydantics = || PYDANTIC_MEMBERS.contains(name) || self.allows_extra();
        let is_supplied = match self.maker {
            _ if name.starts_with("__") || name == "mro" => true,
            Maker::Dataclass | Maker::Attrs => false,
            _ if name.starts_with('_') => true,
            Maker::NamedTuple => matches!(name, "count" | "index"),
            Maker::TypedDict => STANDARD_MEMBERS.contains(name),
            Maker::Pydantic | Maker::Settings => is_pydantics(),
            Maker::SqlModel => {
                is_pydantics()
                    || matches!(name, "metadata" | "registry" | "sqlmodel_update" | "query")
                    || is_back_reference(tree, name)
            }
            Maker::Django => django::may_supply(tree, self, name),
        };
        doubt_if(is_supplied, "the library behind its class may supply it")
    }
}

fn spells(class: Definition<'_>, word: &str) -> bool {
    let (facts, span) = (class.facts, class.symbol().span);
    let is_named = |name| {
        facts.references.iter().any(|it| it.name == name && span.contains(it.at))
            || facts.symbols.iter().any(|it| it.name == name && span.contains(it.at))
            || (facts.calls.iter().filter(|it| it.keywords.contains(&name)))
                .any(|it| facts.called(it).is_some_and(|it| span.contains(facts[it].at)))
    };
    facts.mentions_of(word).any(|it| span.contains(it.at))
        || facts.names.find(word).is_some_and(is_named)
}

/// SQLAlchemy's `backref` adds a member to the class at the other end.
fn is_back_reference(tree: TreeFacts<'_, '_>, name: &str) -> bool {
    let mut files = tree.files_spelling("backref").into_iter();
    files.any(|it| tree.facts(it).has_mention(MentionKind::Quoted, name))
}

/// Shows that the use looks in a record which has no such member, and is given none.
pub(super) fn absent_attribute(used: &Candidate<'_, '_>) -> Option<Proof> {
    let class = used.receiver().filter(|_| matches!(used.role(), Role::Read | Role::Call))?;
    let record = Record::of(used.tree, class)?;
    let known = record.members().map(Field::of).collect();
    let fields = Fields { holders: record.classes.clone(), known, is_open: used.tree.is_partial() };
    let proof = Proof::absent_field(&[fields], used.name())?;
    let checked = (record.rule_out_supplied(used.tree, used.name()))
        .and_then(|()| rule_out_other_class(used, &record))
        .and_then(|()| rule_out_assignment(used, &record));
    checked.map_err(|doubt| used.log_dropped(doubt)).ok()?;
    Some(proof)
}

/// The value may be of a class that has the member.
pub(super) fn rule_out_other_class<'s>(
    used: &Candidate<'_, 's>,
    record: &Record<'s>,
) -> Result<(), Doubt> {
    let (class, name) = (record.classes[0], used.name());
    doubt_if(record.has("__get__"), "a descriptor gives another value than itself")?;
    doubt_if(
        is_fallback(used.source.facts, class.name()),
        "its class only stands in for a library's",
    )?;
    let is_on_namesake =
        |it: &Definition<'s>| it.owner().is_some_and(|it| it.name() == class.name());
    doubt_if(used.tree.named(name).iter().any(is_on_namesake), "another class of its name has it")?;
    doubt_if(has_heir_with(used.tree, class, name), "a subclass may have it")
}

/// An assignment on a value that may be of its class gives most records a new member.
fn rule_out_assignment<'s>(used: &Candidate<'_, 's>, record: &Record<'s>) -> Result<(), Doubt> {
    let (tree, name) = (used.tree, used.name());
    if matches!(record.maker, Maker::NamedTuple | Maker::Pydantic | Maker::Settings) {
        return Ok(());
    }
    let assigns = |file| {
        let facts = tree.facts(file);
        facts.references().any(|(id, it)| {
            it.role == Role::Write
                && facts[it.name] == *name
                && matches!(it.origin, Origin::Member(_))
                && tree.receiver(file, id).is_none_or(|it| {
                    record.classes.contains(&it) || tree.definition(file, id).is_none()
                })
        })
    };
    let sets = |file| {
        let facts = tree.facts(file);
        facts.has_mention(MentionKind::Probed, name)
    };
    doubt_if(
        tree.files_using(name).into_iter().any(assigns)
            || tree.files_using("setattr").into_iter().any(sets),
        "some code may assign it to such a value",
    )
}
