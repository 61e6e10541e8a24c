//! Why a definition may be in use although no code names it.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use sextant_facts::{Expr, Flags, Kind, Origin, Role, ScopeId};
use sextant_syntax::terms;

use super::definition::SourceFile;
use super::library::Family;
use super::semantics::Conformance;
use super::value::Value;
use super::walk::Walk;
use super::{Definition, Resolver, is_test_path};

/// What may follow the fixed part of a name that is put together in a string.
const JOINS: [&str; 8] = ["\"", "'", "`", "{", "${", "#{", "%s", "%("];
/// How many users of a type or a module are searched for a way to reach any name in it.
const MAX_USERS: usize = 40;

impl<'s> Resolver<'s> {
    /// Why the language, a framework or reflection may use a definition without a use of its name,
    /// as a clause. None if we know of no way.
    pub fn hidden_caller(&self, definition: Definition<'s>) -> Option<String> {
        let conventions = definition.rules().conventions();
        let said = |holds: bool, why: &str| holds.then(|| why.to_owned());
        let is_test =
            definition.is_test_case() || definition.children().any(|it| it.is_test_case());
        said(is_test, "a test runner finds it")
            .or_else(|| said(definition.is_constructor(), "whatever makes an instance runs it"))
            .or_else(|| said(definition.kind() == Kind::Parameter, "callers may still pass it"))
            .or_else(|| Some(format!("{} may hand it to a framework", decorator(definition)?)))
            .or_else(|| (conventions.frameworks.caller)(definition).map(str::to_owned))
            .or_else(|| {
                let is_reflected = conventions.frameworks.reflects_on_state && is_state(definition);
                said(is_reflected, "a serialiser or a template may use it as a property")
            })
            .or_else(|| {
                let is_implied = conventions.is_run_unnamed(definition.name());
                said(is_implied, "the language or a tool uses this name")
            })
            .or_else(|| self.caller_of_type(definition))
            .or_else(|| self.caller_of_member(definition))
            .or_else(|| self.computed_name(definition))
            .or_else(|| self.caller_of_module(definition))
    }

    /// Why something that the project does not hold may know a definition by its name, as a clause.
    pub fn outside_user(&self, definition: Definition<'s>) -> Option<String> {
        let frameworks = definition.rules().conventions().frameworks;
        let base = || {
            let (mut walk, is_open) = (Walk::new(self), !definition.has(Flags::PRIVATE));
            let of = walk.type_with(definition).filter(|it| is_open && it.kind() == Kind::Class)?;
            let is_nominal = of.semantics().nominal.is_some();
            foreign_base(&mut walk, of).filter(|_| !is_nominal || definition.kind().is_callable())
        };
        let on_type = || definition.owner().filter(|_| !definition.kind().is_callable());
        let reader = || decorator(definition).or_else(|| decorator(on_type()?));
        (base().map(|base| format!("`{base}` is not the project's, and may use it")))
            .or_else(|| Some(format!("{} may pass its name on", reader()?)))
            .or_else(|| (frameworks.caller)(definition).map(str::to_owned))
            .or_else(|| self.computed_name(definition))
    }

    /// A framework finds the heirs of its own classes, and the types that are nested in those.
    fn caller_of_type(&self, of: Definition<'s>) -> Option<String> {
        let base =
            foreign_base(&mut Walk::new(self), Some(of).filter(|it| it.kind() == Kind::Class)?);
        let registered = || of.children().find_map(decorator).filter(|_| !of.has(Flags::LOCAL));
        base.map(|base| format!("a framework may find the heirs of `{base}`"))
            .or_else(|| Some(format!("{} on a member may hand it to a framework", registered()?)))
    }

    fn caller_of_member(&self, member: Definition<'s>) -> Option<String> {
        let (owner, mut walk) = (member.owner()?, Walk::new(self));
        let of = walk.type_with(member)?;
        if of.is_literal_type() && of.name().is_empty() {
            return Some("its object may be handed to code that uses it".to_owned());
        }
        let is_per_block = member.semantics().conformance == Conformance::PerBlock;
        let heir = if is_per_block { owner } else { of };
        if let Some(base) = foreign_base(&mut walk, heir).filter(|_| !member.has(Flags::PRIVATE)) {
            return Some(format!("`{base}` is not the project's, and may use it"));
        }
        if let Some(base) = self.overridden(member).first() {
            return Some(format!("it stands in for `{}`", base.title()));
        }
        if member.has(Flags::OVERRIDE) {
            return Some("it overrides a member of a library's type".to_owned());
        }
        if member.has(Flags::DECORATED) && member.facts.decorators_of(member.symbol()).is_empty() {
            return Some("a framework gives it its meaning".to_owned());
        }
        let is_open = |it: &Definition<'s>| it.kind() == Kind::Method && it.has(Flags::ABSTRACT);
        let is_functional = of.kind() == Kind::Interface
            && of.semantics().nominal.is_some()
            && of.children().filter(is_open).eq([member]);
        if is_functional {
            return Some("a lambda may implement it".to_owned());
        }
        // Such a decorator reads a type's data. In a block of methods it has its own.
        let reads_it = !member.kind().is_callable() || of == owner;
        if let Some(decorator) = decorator(owner).or(decorator(of)).filter(|_| reads_it) {
            return Some(format!("{decorator} on its type may use it"));
        }
        if of.has(Flags::DECORATED) && !member.kind().is_callable() {
            return Some("a decorator on its type may read or fill it".to_owned());
        }
        if member.kind() == Kind::Variant && !is_per_block {
            return Some("a case may be made from its value, or listed with the others".to_owned());
        }
        // The options of a model are the fields of a class inside it.
        let around = of.owner().and_then(|outer| foreign_base(&mut walk, outer));
        let base = around.or_else(|| {
            let heirs = self.subtypes(of).into_iter().filter(|_| !is_per_block);
            heirs.filter(|it| it.symbol().bases.len > 1).find_map(|it| foreign_base(&mut walk, it))
        });
        Some(format!("`{}` is not the project's, and may use it", base?))
    }

    /// A string beside it, or in a base or a user of its type, may start its name: `"visit_" + kind`.
    fn computed_name(&self, definition: Definition<'s>) -> Option<String> {
        let name = definition.name();
        let starts =
            terms::parts(name).skip(1).map(|part| part.as_ptr().addr() - name.as_ptr().addr());
        // It may be put together in snake case, and converted.
        let in_snake_case =
            |start: &str| format!("{}_", terms::parts(start).join("_").to_lowercase());
        let starts = starts.map(|length| &name[..length]).filter(|it| it.len() > 1);
        let starts =
            starts.flat_map(|it| [it.to_owned(), in_snake_case(it)]).unique().collect_vec();
        let mut walk = Walk::new(self);
        let lineage = walk.type_with(definition).map(|of| walk.ancestors(of)).unwrap_or_default();
        let bases = lineage.iter().filter_map(|it| match it {
            Value::Object(base, _) => Some(base.file),
            _ => None,
        });
        let owner = definition.owner().filter(|_| !starts.is_empty());
        let mut users = owner.map(|it| self.snapshot.files_using(it.name())).unwrap_or_default();
        if let Some(first) = terms::parts(name).next().filter(|_| !users.is_empty()) {
            let holders: FxHashSet<_> = self.snapshot.files_spelling(first).into_iter().collect();
            users.retain(|it| holders.contains(it));
        }
        let files = bases.chain([definition.file]).chain(users.into_iter().take(MAX_USERS));
        let mut texts = files.filter_map(|it| self.snapshot.text(it));
        let start = texts.find_map(|text| starts.iter().find(|start| is_joined(text, start)))?;
        Some(format!("its name may be put together from \"{start}\""))
    }

    /// A module may be loaded by its path, or be searched as a whole.
    fn caller_of_module(&self, definition: Definition<'s>) -> Option<String> {
        let (source, rules) = (definition.source(), definition.rules());
        if definition.parent().is_some() || rules.shared_module(source).is_some() {
            return None;
        }
        if source.semantics().is_duck_typed && source.facts[ScopeId::FILE].is_open {
            return Some("its file has code or markup that may reach any name in it".to_owned());
        }
        if !definition.is_public() {
            return None;
        }
        let mut importers = self.importers(source.file);
        importers.retain(|it| source.is_test() || !is_test_path(it.from.path()));
        if importers.is_empty() {
            return Some("no code imports its file, which may be loaded by its path".to_owned());
        }
        let mut users = importers.iter().take(MAX_USERS).map(|it| self.source(it.from));
        let user = users.find(|&user| Walk::new(self).takes_whole(user, source))?;
        Some(format!("{} uses its module as a whole", user.file.name()))
    }
}

impl Definition<'_> {
    /// Whether code in other files is meant to use it, by its own name or under an alias.
    pub fn is_public(self) -> bool {
        let facts = self.facts;
        let is_it = |value| match value {
            Expr::Symbol(id) => id == self.id,
            Expr::Reference(id) => facts[id].origin == Origin::Bound(self.id),
            _ => false,
        };
        let mut exports = facts.symbols.iter().filter(|it| it.flags.contains(Flags::EXPORTED));
        let is_exported = self.has(Flags::EXPORTED)
            || exports.any(|it| it.kind == Kind::Import && is_it(it.value));
        is_exported && !self.name().starts_with('_')
    }
}

impl<'s> Walk<'_, 's> {
    /// Whether a file reads a module as a value, and not only on the way to a name in it.
    fn takes_whole(&mut self, user: SourceFile<'s>, module: SourceFile<'s>) -> bool {
        let facts = user.facts;
        facts.references().any(|(id, used)| {
            used.role == Role::Read
                && matches!(used.origin, Origin::Bound(it) if facts[it].kind == Kind::Import)
                && facts.member_after(id).is_none()
                && matches!(self.evaluate(user, Expr::Reference(id)),
                    Value::Module(it) if it.path() == module.file.path())
        })
    }
}

/// Whether it is a field or a property of an instance, or an accessor of one.
fn is_state(member: Definition<'_>) -> bool {
    let is_accessor = |verb| {
        let property = member.name().strip_prefix(verb);
        property.is_some_and(|it| it.starts_with(char::is_uppercase))
    };
    let is_method = member.kind() == Kind::Method && !member.has(Flags::PROPERTY);
    let has_property_name = || ["get", "has", "is", "set"].into_iter().any(is_accessor);
    member.owner().is_some_and(|it| it.kind().is_type())
        && !member.has(Flags::STATIC)
        && match is_method {
            true => member.has(Flags::EXPORTED) && has_property_name(),
            false => member.kind() == Kind::Field || member.has(Flags::PROPERTY),
        }
}

/// The first decorator of a definition that may do something with it.
fn decorator(definition: Definition<'_>) -> Option<String> {
    let (facts, frameworks) = (definition.facts, definition.rules().conventions().frameworks);
    let mut names = facts.decorators_of(definition.symbol()).iter().map(|it| &facts[it.name]);
    Some(match names.find(|name| !(frameworks.is_inert)(name))? {
        "" => "a decorator".to_owned(),
        name => format!("`{name}`"),
    })
}

/// The name of a base of a type, or of one of its ancestors, that the project does not define.
pub(crate) fn foreign_base<'s>(walk: &mut Walk<'_, 's>, of: Definition<'s>) -> Option<&'s str> {
    let lineage = if of.kind() == Kind::Impl { Vec::new() } else { walk.ancestors(of).to_vec() };
    let ancestors = lineage.into_iter().filter_map(|it| match it {
        Value::Object(ancestor, _) => Some(ancestor),
        _ => None,
    });
    std::iter::once(of).chain(ancestors).find_map(|heir| {
        let (source, facts) = (heir.source(), heir.facts);
        facts[heir.symbol().bases].iter().find_map(|&base| {
            let base = facts.without_arguments(base);
            let named = match base {
                Expr::Call(call) => facts.called(&facts[call])?,
                Expr::Reference(id) => id,
                _ => return None,
            };
            let is_foreign = match walk.evaluate(source, base) {
                // A marker brings no members, unless a block is there to supply them.
                Value::Foreign(it) => {
                    heir.kind() == Kind::Impl || (source.library().family)(it) != Family::Marker
                }
                value => !matches!(value.as_instance(), Value::Object(..)),
            };
            is_foreign.then(|| &facts[facts[named].name])
        })
    })
}

/// Whether a string starts with `start`, and something is then added to it.
fn is_joined(text: &str, start: &str) -> bool {
    text.match_indices(start).any(|(at, _)| {
        let rest = &text[at + start.len()..];
        let is_added = |join: &&str| match rest.strip_prefix(join) {
            Some(after) if ["\"", "'", "`"].contains(join) => {
                start.ends_with('_') || after.trim_start().starts_with(['+', '.'])
            }
            after => after.is_some(),
        };
        text[..at].ends_with(['"', '\'', '`']) && JOINS.iter().any(is_added)
    })
}
