//! What `literal-mismatch` asks.

use sextant_facts::Literal;
use sextant_resolve::Fields;

use crate::view::{FileFacts, TreeFacts};

/// A literal, with the file and the tree that it is in.
#[derive(Clone, Copy)]
pub struct WrittenLiteral<'c, 's> {
    /// The tree that it is in.
    pub tree: TreeFacts<'c, 's>,
    /// The file that it is in.
    pub source: FileFacts<'s>,
    /// Its row in the facts.
    pub literal: &'s Literal,
}

/// What a language asks of a value that is written field by field.
pub trait LiteralChecks: Sync {
    /// Whether a literal gets its type from the place where it stands, and need not name it.
    fn takes_type_from_context(&self) -> bool;

    /// What it may and must give, for each case of its type; none if that is unknown. A field that
    /// a spread may supply is not required, and unknown keys pass where the fields are open.
    fn fields_wanted<'s>(&self, written: WrittenLiteral<'_, 's>) -> Vec<Fields<'s>>;

    /// Whether it may have this key, though `fields` lack it.
    fn allows_key<'s>(
        &self,
        written: WrittenLiteral<'_, 's>,
        fields: &Fields<'s>,
        key: &str,
    ) -> bool;

    /// Why a mismatch may do no harm, if there is a reason. It is then a warning.
    fn doubt_about_literal(&self, written: WrittenLiteral<'_, '_>) -> Option<&'static str>;
}
