//! The languages, one folder each. No other crate knows one from another.
//!
//! A folder answers the traits that those crates define: how its files are read (`extract`), how
//! its names are found (`resolve`), what its compiler would refuse (`checks`), and how its names and
//! paths are changed (`refactor`).

mod by_name;
mod c;
mod candidates;
mod csharp;
mod dart;
mod descent;
mod erb;
mod globs;
mod go;
mod java;
mod kotlin;
mod lists;
mod locals;
mod namesakes;
mod naming;
mod nominal;
mod php;
mod python;
mod ruby;
mod rust;
mod shallow;
mod skim;
mod sql;
mod swift;
mod terraform;
mod test_paths;
#[cfg(test)]
mod testing;
mod tree;
mod typescript;
mod versions;

use sextant_facts::Language;
use sextant_refactor::language::Refactors;
use sextant_resolve::language::Rules;
use sextant_syntax::{Extractor, Extractors};
use sextant_verify::checks::Checks;

/// Makes the languages known to this process. Call it before any file is read.
pub fn register() {
    sextant_syntax::register(Extractors {
        of: extractor,
        version: env!("SEXTANT_EXTRACTOR_VERSION"),
    });
    sextant_resolve::language::register(rules);
    sextant_verify::checks::register(checks);
    sextant_refactor::language::register(refactors);
}

/// The languages that have no folder of their own. Listed, so that a new one cannot be left out unnoticed.
macro_rules! shallow {
    () => {
        Language::Scala | Language::Lua | Language::Elixir | Language::Bash
    };
}

fn extractor(language: Language) -> &'static dyn Extractor {
    match language {
        Language::Python => &python::Python,
        Language::TypeScript => &typescript::TypeScript,
        Language::Go => &go::Go,
        Language::CSharp => &csharp::CSharp,
        Language::Java => &java::Java,
        Language::Kotlin => &kotlin::Kotlin,
        Language::Rust => &rust::Rust,
        Language::C => &c::C,
        Language::Php => &php::Php,
        Language::Ruby => &erb::WithErb(ruby::Ruby),
        Language::Swift => &swift::Swift,
        Language::Dart => &dart::Dart,
        Language::Terraform => &terraform::Terraform,
        Language::Sql => &sql::Sql,
        shallow!() => &shallow::Shallow,
    }
}

fn rules(language: Option<Language>) -> &'static dyn Rules {
    match language {
        Some(Language::Python) => &python::Python,
        Some(Language::TypeScript) => &typescript::TypeScript,
        Some(Language::Go) => &go::Go,
        Some(Language::CSharp) => &csharp::PROFILE,
        Some(Language::Rust) => &rust::Rust,
        Some(Language::C) => &by_name::ByName(c::C),
        Some(Language::Php) => &by_name::ByName(php::Php),
        Some(Language::Ruby) => &by_name::ByName(ruby::Ruby),
        Some(Language::Swift) => &by_name::ByName(swift::Swift),
        Some(Language::Dart) => &by_name::ByName(dart::Dart),
        Some(Language::Terraform) => &by_name::ByName(terraform::Terraform),
        Some(Language::Sql) => &by_name::ByName(sql::Sql),
        Some(Language::Java) => &java::PROFILE,
        Some(Language::Kotlin) => &kotlin::PROFILE,
        Some(shallow!()) | None => &by_name::ByName(shallow::Shallow),
    }
}

fn checks(language: Option<Language>) -> &'static dyn Checks {
    match language {
        Some(Language::Python) => &python::Python,
        Some(Language::TypeScript) => &typescript::TypeScript,
        Some(Language::Go) => &go::Go,
        Some(Language::CSharp) => &csharp::PROFILE,
        Some(Language::Rust) => &rust::Rust,
        Some(Language::Java) => &java::PROFILE,
        Some(Language::Php) => &shallow::BasicChecks(Some(&php::Php)),
        Some(Language::C | Language::Ruby | Language::Swift | Language::Dart)
        | Some(Language::Terraform | Language::Sql) => &shallow::BasicChecks(None),
        Some(Language::Kotlin) => &kotlin::PROFILE,
        Some(shallow!()) | None => &shallow::BasicChecks(None),
    }
}

fn refactors(language: Language) -> Option<&'static Refactors> {
    match language {
        Language::Python => Some(&python::refactor::REFACTORS),
        Language::TypeScript => Some(&typescript::refactor::REFACTORS),
        Language::Go => Some(&go::refactor::REFACTORS),
        Language::Rust => Some(&rust::refactor::REFACTORS),
        Language::Java => Some(&java::refactor::REFACTORS),
        Language::Kotlin => Some(&kotlin::refactor::REFACTORS),
        Language::CSharp => Some(&csharp::refactor::REFACTORS),
        Language::C | Language::Php | Language::Ruby | Language::Swift | Language::Dart => None,
        Language::Terraform | Language::Sql | shallow!() => None,
    }
}
