//! Mistakes that the grammar lets through.

use super::kinds::{Ast, Go};
use crate::SyntaxError;

pub(super) fn misplaced(file: Ast<'_>) -> Vec<SyntaxError> {
    let problem = |node: Ast<'_>| match node.kind() {
        Go::Package | Go::Imports | Go::Function | Go::Method => None,
        Go::Types | Go::Constants | Go::Variables => None,
        _ => Some("statement outside a function body"),
    };
    file.children()
        .filter_map(|node| Some(SyntaxError { span: node.span(), message: problem(node)?.into() }))
        .collect()
}
