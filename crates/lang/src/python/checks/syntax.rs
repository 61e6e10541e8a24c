//! How far the parser can be believed.

use sextant_index::File;
use sextant_resolve::Resolver;
use sextant_verify::checks::{Refusal, SyntaxChecks};

use crate::python::Python;

impl SyntaxChecks for Python {
    fn is_valid_as_built<'s>(&self, _: &Resolver<'s>, _: &'s File, _: &str) -> bool {
        false
    }

    fn weigh_refusal(&self, file: &File, text: &str) -> Refusal {
        // A package manager's stub bears the name of the program that it starts.
        let is_stub = sextant_syntax::of_script(text).is_some_and(|it| it != file.dialect());
        if is_stub { Refusal::Unproven } else { Refusal::Exact }
    }
}
