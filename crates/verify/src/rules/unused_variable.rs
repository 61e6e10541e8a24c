//! `unused-variable`: a local variable that nothing reads, where the compiler refuses one.
//!
//! Assigning to a variable is no use of it. Parameters, named results and constants pass.

use rustc_hash::FxHashSet;
use sextant_facts::{Flags, Kind, MarkKind, Origin, Role, Span};
use sextant_resolve::Definition;

use super::{Evidence, FactsReview, Found, Rule};
use crate::analysis::faults::{Extent, Fault, Wanted, new_faults};
use crate::analysis::name_span;
use crate::checks;
use crate::view::{FileFacts, TreeFacts};

/// A variable to which no name in its scope leads, but for those that assign to it.
struct Unused<'s>(Definition<'s>);

impl Evidence for Unused<'_> {}

impl<'s> Fault<'s> for Unused<'s> {
    fn span(&self) -> Span {
        name_span(self.0.facts, self.0.symbol())
    }

    fn message(&self) -> String {
        format!("`{}` is declared and not used", self.0.name())
    }

    fn cause(&self) -> Option<Definition<'s>> {
        None
    }
}

pub(super) fn check<'s>(review: FactsReview<'_, '_, 's>, found: &mut Found<'s>) {
    let files = review.parsed_edits().map(|edit| (edit.now(), Extent::All));
    let files = files.filter(|(it, _)| checks::of(it.file).refuses_unused_variables());
    for (file, unused) in new_faults(Rule::UnusedVariable, review.change(), files.collect(), search)
    {
        found.proven(&unused, file, unused.span(), unused.message());
    }
}

fn search<'s>(
    tree: TreeFacts<'_, 's>,
    file: FileFacts<'s>,
    is_wanted: Wanted<'_>,
) -> Vec<Unused<'s>> {
    let (facts, language) = (file.facts, checks::of(file.file));
    if !language.refuses_unused_variables() || facts.has_syntax_errors {
        return Vec::new();
    }
    let updates: FxHashSet<_> = facts.marked(MarkKind::Updated).map(|it| it.start).collect();
    let reads =
        facts.references.iter().filter(|it| it.role != Role::Write || updates.contains(&it.at));
    // One name may declare a variable for each of several branches, and any of them may use it.
    let mut settled: FxHashSet<_> = reads
        .filter_map(|it| if let Origin::Bound(id) = it.origin { Some(facts[id].at) } else { None })
        .collect();
    let locals = facts.symbols().map(|(id, _)| file.definition(id)).filter(|it| {
        it.kind() == Kind::Variable && it.has(Flags::SEQUENTIAL) && !it.name().is_empty()
    });
    locals
        .filter(|it| settled.insert(it.symbol().at))
        .map(Unused)
        .filter(|it| is_wanted(it.span()) && !language.may_use_variable(tree, it.0))
        .collect()
}

#[cfg(test)]
mod tests {
    use sextant_fixture::check_change;

    #[test]
    fn only_a_read_is_a_use() {
        check_change(
            r#"
=== go.mod
module example.com/shop
=== a.go (before)
package shop
func Old() { stale := 1 }
func Total(n int) int {
	tax := n / 5
	return n + tax
}
=== a.go (after)
package shop
type Cart struct{ size int }
type Sizes map[int]int
func Old() { stale := 1 }
func Total(n int) int {
	tax := n / 5
//^ error unused-variable: `tax` is declared and not used
	return n
}
func More(v any, unread int) (named int) {
	var size int
//^ error unused-variable: `size`
	size = 2
	_ = Cart{size: 1}
	switch idle := v.(type) { case int: case string: }
//^ error unused-variable: `idle`
	switch kind := v.(type) { case int: case string: println(kind) }
	const limit = 1
	count, sum, key, late := 0, 0, 0, 0
	count++
	sum += 1
	_ = Sizes{key: 1}
	defer func() { println(late) }()
	return
}
"#,
        );
    }
}
