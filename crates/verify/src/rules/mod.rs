//! The rules, one to a file. To add one, write its file and give it a line below.

mod excuses;
mod facts_review;
mod found;

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;
use sextant_facts::Span;
use ts_rs::TS;

pub(crate) use self::facts_review::FactsReview;
pub(crate) use self::found::{Evidence, Found, log_dropped};

use crate::analysis::Review;
use crate::change::{Change, Source};
use crate::{Error, Severity};

macro_rules! rules {
    ($($(#[$doc:meta])* $rule:ident $name:literal $module:ident,)*) => {
        /// A kind of fault. Those that can hide others come first.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema, TS)]
        #[serde(rename_all = "kebab-case")]
        pub enum Rule {
            $($(#[$doc])* $rule,)*
        }

        impl Rule {
            /// Every rule.
            pub const ALL: &[Self] = &[$(Self::$rule),*];

            /// Its name in output and settings.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$rule => $name,)*
                }
            }

            fn check<'s>(self, review: &Review<'_, 's>, found: &mut Found<'s>) {
                match self {
                    $(Self::$rule => $module::check(review.into(), found),)*
                }
            }
        }
    };
}

mod broken_config;
mod call_mismatch;
mod complexity;
mod conflict_marker;
mod duplicate_definition;
mod import_cycle;
mod leftover_name;
mod library_mismatch;
mod literal_mismatch;
mod mask_written_back;
mod missing_await;
mod missing_case;
mod missing_module;
mod missing_name;
mod placeholder;
mod removed_name;
mod result_count;
mod secret;
mod swallowed_error;
mod syntax;
mod undeclared_package;
mod undefined_name;
mod unmet_interface;
mod unused_function;
mod unused_import;
mod unused_variable;
mod weakened_test;

rules! {
    /// A merge's markers are left in a file.
    ConflictMarker "conflict-marker" conflict_marker,
    /// Source that the language's compiler would reject.
    Syntax "syntax" syntax,
    /// JSON, TOML or YAML that does not parse.
    BrokenConfig "broken-config" broken_config,
    /// A comment stands in for code that was deleted.
    Placeholder "placeholder" placeholder,
    /// The mask that hid a secret is written in its place.
    MaskWrittenBack "mask-written-back" mask_written_back,
    /// An import of a project module that does not exist.
    MissingModule "missing-module" missing_module,
    /// A use left behind by a removed, renamed or moved definition.
    RemovedName "removed-name" removed_name,
    /// A name that a project module or type does not have.
    MissingName "missing-name" missing_name,
    /// A bare name that nothing defines.
    UndefinedName "undefined-name" undefined_name,
    /// A call that cannot fit its function's signature.
    CallMismatch "call-mismatch" call_mismatch,
    /// A module, a name or a parameter that an installed library does not have.
    LibraryMismatch "library-mismatch" library_mismatch,
    /// An import of a package that is neither declared nor installed.
    UndeclaredPackage "undeclared-package" undeclared_package,
    /// A literal that lacks a required field, or has an unknown one.
    LiteralMismatch "literal-mismatch" literal_mismatch,
    /// The call of an asynchronous function, taken for its result.
    MissingAwait "missing-await" missing_await,
    /// More or fewer values than an assignment, a `return` or an expression takes.
    ResultCount "result-count" result_count,
    /// A type that falls short of its interface, trait or abstract base.
    UnmetInterface "unmet-interface" unmet_interface,
    /// A `match` with no arm for a variant.
    MissingCase "missing-case" missing_case,
    /// A second definition of a name in one scope.
    DuplicateDefinition "duplicate-definition" duplicate_definition,
    /// A Go import that nothing uses.
    UnusedImport "unused-import" unused_import,
    /// A Go variable that nothing reads.
    UnusedVariable "unused-variable" unused_variable,
    /// A credential written into a file.
    Secret "secret" secret,
    /// An old name that is still in a template, a setting or a string.
    LeftoverName "leftover-name" leftover_name,
    /// A new import that closes a cycle.
    ImportCycle "import-cycle" import_cycle,
    /// A function that nothing uses any more.
    UnusedFunction "unused-function" unused_function,
    /// A handler that catches every error and does nothing.
    SwallowedError "swallowed-error" swallowed_error,
    /// A sharp rise in a function's branches.
    Complexity "complexity" complexity,
    /// A test newly skipped, or left with no assertion.
    WeakenedTest "weakened-test" weakened_test,
}

impl Rule {
    pub(crate) fn all_but(disabled: &[String]) -> Result<Vec<Self>, Error> {
        let is_known = |name: &&String| Self::ALL.iter().any(|rule| rule.name() == *name);
        if let Some(unknown) = disabled.iter().find(|name| !is_known(name)) {
            return Err(Error::NoSuchRule(unknown.clone()));
        }
        Ok(Self::ALL
            .iter()
            .copied()
            .filter(|rule| !disabled.iter().any(|name| name == rule.name()))
            .collect())
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A fault, before it is made safe to show.
pub(crate) struct Issue<'s> {
    pub(crate) rule: Rule,
    pub(crate) severity: Severity,
    pub(crate) source: Source<'s>,
    pub(crate) span: Span,
    pub(crate) message: String,
    pub(crate) help: Option<String>,
}

pub(crate) fn run<'s>(change: &Change<'s>, rules: &[Rule]) -> Vec<Issue<'s>> {
    let review = Review::new(change);
    let mut issues = Vec::new();
    for &rule in rules {
        let _in_log = tracing::debug_span!("rule", name = rule.name()).entered();
        let mut found = Found::new();
        rule.check(&review, &mut found);
        issues.extend(found.into_issues(rule, change));
    }
    excuses::apply(change, issues)
}
