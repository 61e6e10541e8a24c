//! How far the parser can be believed.

use sextant_facts::{Dialect, Language};
use sextant_index::File;
use sextant_resolve::Resolver;
use sextant_verify::checks::{Refusal, SyntaxChecks};

use super::tokens;
use crate::erb;

use super::BasicChecks;

impl SyntaxChecks for BasicChecks {
    fn is_valid_as_built<'s>(&self, _: &Resolver<'s>, _: &'s File, _: &str) -> bool {
        false
    }

    fn weigh_refusal(&self, file: &File, text: &str) -> Refusal {
        match file.language() {
            // It is read as tokens in the first place.
            Some(Language::C | Language::Dart | Language::Terraform) => Refusal::Exact,
            // Blade's directives open and close blocks too.
            Some(Language::Php) if file.name().ends_with(".blade.php") => Refusal::Unproven,
            Some(language) if file.dialect() == Dialect::Erb => {
                erb::fault(text, |code| tokens::fault(language, code))
                    .map_or(Refusal::Unproven, Refusal::Tokens)
            }
            language => language
                .and_then(|it| tokens::fault(it, text))
                .map_or(Refusal::Unproven, Refusal::Tokens),
        }
    }
}
