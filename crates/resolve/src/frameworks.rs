//! How a language's frameworks and runners reach code without an ordinary use of its name.

use sextant_facts::{Expr, Import, ImportKind, NameId, ScopeId, Span};

use crate::definition::SourceFile;
use crate::library::Foreign;
use crate::meaning::{Located, Meaning, Space};
use crate::value::Value;
use crate::walk::{Question, Walk};
use crate::{Definition, Resolver};

/// What the frameworks of one language do.
pub struct Frameworks {
    /// The member of a class whose call makes an instance: `new`.
    pub factory: Option<&'static str>,
    /// A library's type may pass on the members of its type argument, as `State<T>` does.
    pub has_wrappers: bool,
    /// Serialisers, mappers and templates reach an object's state by reflection, with no annotation.
    pub reflects_on_state: bool,
    /// Whether a decorator of this name hands what it is on to nobody: `staticmethod`.
    pub is_inert: fn(&str) -> bool,
    /// Why something outside the project's code may use a definition, as a clause. The resolver
    /// knows of tests, decorators, libraries' base types and modules that nothing imports.
    pub caller: fn(Definition<'_>) -> Option<&'static str>,
    /// The names under which markup or a framework may use a definition with no import: a tag, a
    /// selector, its file's name.
    pub other_names: for<'s> fn(&Resolver<'s>, Definition<'s>) -> Vec<String>,
    /// What supplies a name in [`sextant_facts::Role::Injected`], when it is asked for at an offset.
    pub provider: for<'s> fn(&mut Walk<'_, 's>, SourceFile<'s>, u32, &'s str) -> Meaning<'s>,
}

impl Frameworks {
    /// Those of a language in which we know of none.
    pub const NONE: Self = Self {
        factory: None,
        has_wrappers: false,
        reflects_on_state: false,
        is_inert: |_| false,
        caller: |_| None,
        other_names: |_, _| Vec::new(),
        provider: |_, _, _, _| Meaning::Unknown,
    };
}

impl<'s> Walk<'_, 's> {
    /// A member of a library's value, which may be that of the project's type inside it.
    pub(crate) fn in_wrapper(
        &mut self,
        source: SourceFile<'s>,
        wrapped: &Value<'s>,
        name: &'s str,
        space: Space,
    ) -> Meaning<'s> {
        let passes_on = source.rules().conventions().frameworks.has_wrappers;
        match passes_on.then(|| self.member(source, wrapped, name, space)) {
            Some(Meaning::Found(member)) => Meaning::OneOf([member].into()),
            _ => Meaning::External(None),
        }
    }

    /// What a string means by a name that owes nothing to its file's imports. Most strings name
    /// nothing, so one that leads nowhere is taken for a library's and gives no guesses.
    pub(crate) fn named_outright(&mut self, source: SourceFile<'s>, name: NameId) -> Value<'s> {
        self.remember_value(Question::Expression(source, Expr::Text(name)), |walk| {
            let import = Import {
                specifier: name,
                kind: ImportKind::Dynamic,
                span: Span::default(),
                scope: ScopeId::FILE,
                is_optional: true,
            };
            match source.rules().locate(walk.resolver, source, &import) {
                Located::Module(module) => Value::Module(module),
                Located::Found(found) => walk.value(found),
                _ => Value::Foreign(Foreign::module(&source.facts[name])),
            }
        })
    }
}
