//! `unused-import`: a Go file imports a package and does not use it, which Go refuses to compile.
//!
//! A package's name is only guessed from its path, so the rule is silent about a file that uses a
//! qualifier which it cannot account for.

use rustc_hash::FxHashSet;
use sextant_facts::{Expr, Kind, Origin, Span};

use super::{Evidence, FactsReview, Found, Rule, log_dropped};
use crate::checks;
use crate::view::{FileFacts, TreeFacts};

/// An import whose name is certain, and that no name in its file leads to.
struct Unused<'s> {
    specifier: &'s str,
    span: Span,
}

impl Evidence for Unused<'_> {}

pub(super) fn check<'s>(review: FactsReview<'_, '_, 's>, found: &mut Found<'s>) {
    let change = review.change();
    for edit in
        review.parsed_edits().filter(|it| checks::of(it.now().file).refuses_unused_imports())
    {
        for import @ &Unused { specifier, span } in &unused(change.now(), edit.now()) {
            let was_unused = |old: FileFacts<'s>| {
                if old.facts.has_syntax_errors {
                    !edit.wrote(span.start)
                } else {
                    unused(change.before(), old).iter().any(|other| other.specifier == specifier)
                }
            };
            if edit.before().is_some_and(was_unused) {
                log_dropped(Rule::UnusedImport, edit.now(), span.start, "it was unused before");
            } else {
                found.proven(
                    import,
                    edit.now(),
                    span,
                    format!("`{specifier}` is imported and not used"),
                );
            }
        }
    }
}

fn unused<'s>(tree: TreeFacts<'_, 's>, file: FileFacts<'s>) -> Vec<Unused<'s>> {
    let facts = file.facts;
    let bound = |origin| if let Origin::Bound(symbol) = origin { Some(symbol) } else { None };
    let used: FxHashSet<_> =
        facts.references.iter().filter_map(|used| bound(used.origin)).collect();
    (facts.symbols().filter(|(id, symbol)| symbol.kind == Kind::Import && !used.contains(id)))
        .filter(|&(id, _)| !checks::of(file.file).may_use_import(tree, file.definition(id)))
        .filter_map(|(_, symbol)| {
            let Expr::Module(import) = symbol.value else { return None };
            Some(Unused { specifier: &facts[facts[import].specifier], span: facts[import].span })
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use sextant_fixture::check_change;

    #[test]
    fn an_import_left_without_a_use_is_an_error() {
        check_change(
            r#"
=== go.mod
module example.com/shop
require example.org/odd/go-parser.git v1.0.0
=== a.go (before)
package shop
import "fmt"
func A() { fmt.Println() }
=== a.go (after)
package shop
import "fmt"
//^ error unused-import: `fmt`
func A() {}
=== b.go (after)
package shop
import (
    _ "embed"
    "example.org/odd/go-parser.git"
)
func B() { syntax.Parse() }
"#,
        );
    }
}
