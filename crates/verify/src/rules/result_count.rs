//! `result-count`: an assignment, a `return` or an expression gets more or fewer values than it
//! takes, in a language whose functions may return several.
//!
//! ```text
//! func Exists(id int) (bool, error)
//! if !Exists(1) {                       // two values, where one is wanted
//! ```
//!
//! A call passes if its function is unknown, or is declared twice for different builds.

use itertools::Itertools;
use sextant_facts::{CallId, Flags, Given, Handover, Kind, Span, Taker};
use sextant_resolve::Definition;
use sextant_resolve::language::Value;
use sextant_syntax::counted;

use super::{Evidence, FactsReview, Found, Rule};
use crate::analysis::faults::{Extent, Fault, Wanted, new_faults};
use crate::view::{FileFacts, TreeFacts};

struct Miscount<'s> {
    span: Span,
    message: String,
    function: Option<Definition<'s>>,
}

impl Evidence for Miscount<'_> {}

impl<'s> Fault<'s> for Miscount<'s> {
    fn span(&self) -> Span {
        self.span
    }

    fn message(&self) -> String {
        self.message.clone()
    }

    fn cause(&self) -> Option<Definition<'s>> {
        self.function
    }
}

pub(super) fn check<'s>(review: FactsReview<'_, '_, 's>, found: &mut Found<'s>) {
    let sites = review.reach().sites.iter().filter(|it| !it.facts.handovers.is_empty());
    let files = sites
        .map(|it| (FileFacts { file: it.file, facts: it.facts }, Extent::Around(&it.affected)));
    let faults = |files| new_faults(Rule::ResultCount, review.change(), files, search);
    let edited =
        review.parsed_edits().map(|it| it.now()).filter(|it| !it.facts.handovers.is_empty());
    let of_libraries = faults(edited.map(|it| (it, Extent::Written)).collect());
    let all = faults(files.collect()).into_iter().chain(of_libraries);
    for (file, fault) in all.unique_by(|(file, it)| (file.file.path(), it.span.start, it.message()))
    {
        found.proven(&fault, file, fault.span, fault.message()).help =
            fault.function.map(|it| review.declaration(it));
    }
}

fn search<'s>(
    tree: TreeFacts<'_, 's>,
    file: FileFacts<'s>,
    is_wanted: Wanted<'_>,
) -> Vec<Miscount<'s>> {
    let wanted = file.facts.handovers.iter().filter(|it| is_wanted(it.span));
    wanted.filter_map(|&it| miscount(tree, file, it)).collect()
}

fn miscount<'s>(
    tree: TreeFacts<'_, 's>,
    file: FileFacts<'s>,
    Handover { span, given, taker }: Handover,
) -> Option<Miscount<'s>> {
    let name = |call| match file.facts.called(&file.facts[call]) {
        Some(name) => format!("`{}`", &file.facts[file.facts[name].name]),
        None => "the function".to_owned(),
    };
    let (count, mut function) = match given {
        Given::Values(count) => (usize::from(count), None),
        Given::Results(call) => results(tree, file, call)?,
    };
    let wanted = match taker {
        Taker::End(wanted) => {
            let message = format!("the function ends without returning {}", values(wanted.into()));
            return Some(Miscount { span, message, function });
        }
        Taker::Operand | Taker::Parameters(_) if count == 0 => "it is used as one".to_owned(),
        Taker::Operand if count > 1 => "it is used as one".to_owned(),
        Taker::Targets(wanted) if count != usize::from(wanted) => {
            format!("the assignment takes {wanted}")
        }
        Taker::Return(wanted) if count != usize::from(wanted) || count == 0 => {
            format!("this function returns {}", values(wanted.into()))
        }
        Taker::Parameters(call) => {
            let Value::Function(outer, _) = tree.evaluate(file.file, file.facts[call].callee)
            else {
                return None;
            };
            // A method that is taken from its type is passed its receiver too.
            let is_bound = tree.callee(file.file, call)?.is_bound;
            let passed = || {
                let all = outer.children_of_kind(Kind::Parameter);
                all.filter(|it| !(is_bound && it.has(Flags::RECEIVER)))
            };
            let least = passed().filter(|it| !it.has(Flags::VARIADIC)).count();
            if (outer.kind() == Kind::Method && !is_bound)
                || count == least
                || (count > least && passed().count() > least)
            {
                return None;
            }
            function = function.filter(|_| count > 1).or(Some(outer));
            format!("{} takes {least}", name(call))
        }
        _ => return None,
    };
    let message = match given {
        Given::Values(_) if count == 1 => format!("1 value is given, but {wanted}"),
        Given::Values(_) => format!("{count} values are given, but {wanted}"),
        Given::Results(call) => format!("{} returns {}, but {wanted}", name(call), values(count)),
    };
    Some(Miscount { span, message, function })
}

/// How many values a call returns, and the declaration that says so.
fn results<'s>(
    tree: TreeFacts<'_, 's>,
    file: FileFacts<'s>,
    call: CallId,
) -> Option<(usize, Option<Definition<'s>>)> {
    match tree.evaluate(file.file, file.facts[call].callee) {
        Value::Function(of, _) | Value::Object(of, _) if of.source().is_whole() => {
            Some((of.facts.result_count(of.symbol())?, Some(of)))
        }
        Value::Signature(parts) => match parts.last()? {
            Value::Unknown => None,
            Value::Nothing => Some((0, None)),
            Value::Tuple(results) => Some((results.len(), None)),
            _ => Some((1, None)),
        },
        _ => None,
    }
}

fn values(count: usize) -> String {
    if count == 0 { "no value".to_owned() } else { counted(count, "value") }
}

#[cfg(test)]
mod tests {
    use sextant_fixture::check_change;

    #[test]
    fn a_new_result_breaks_each_place_that_takes_one() {
        check_change(
            r#"
=== go.mod
module example.com/shop
=== feed/feed.go (before)
package feed
type Store struct{ Find func() int }
func Exists(id int) bool { return id > 0 }
func Save() error { return nil }
=== feed/feed.go (after)
package feed
type Store struct{ Find func() (int, error) }
func Exists(id int) (bool, error) { return id > 0, nil }
func Save() {}
=== main.go
package main
import "example.com/shop/feed"
func Show(bool) {}
func Run(store feed.Store) bool {
	if !feed.Exists(1) {
//^ error result-count: `Exists` returns 2 values, but it is used as one the change wrote `Exists(id int) (bool, error)`
		Show(feed.Exists(2))
//^ error result-count: but `Show` takes 1
	}
	n := store.Find()
//^ error result-count: the assignment takes 1
	for feed.Save() != nil {
//^ error result-count: `Save` returns no value
		feed.Exists(n)
		defer feed.Exists(n)
		println(feed.Exists(n))
	}
	return feed.Exists(3)
//^ error result-count: this function returns 1 value
}
"#,
        );
    }

    #[test]
    fn a_function_returns_what_it_declares() {
        check_change(
            r#"
=== go.mod
module example.com/shop
=== a.go (after)
package shop
func Short() (int, error) { return 1 }
//^ error result-count: 1 value is given, but this function returns 2 values
func Bare() error { return }
//^ error result-count: 0 values are given
func Silent(ok bool) error { if ok { return nil } }
//^ error result-count: ends without returning 1 value
func Named() (n int, err error) { return }
func Passed() (int, error) { return (Named()) }
func Nested() { _ = func() int { return 1 }; return }
func Forever() int { for {} }
func Fatal() int { panic("no") }
func Jumps() int { again: goto again }
func Waits(c chan int) int { select { case n := <-c: return n } }
func Picks(n int) int { switch n { case 1: fallthrough; default: return 0 } }
func Pair(int, error) {}
func Rest(...any) {}
func Sound(m map[int]int, c chan int, v any) {
	_, _ = (m[1])
	_, _ = <-c
	_, _ = v.(int)
	Pair(Named())
	Rest(Named())
}
"#,
        );
    }

    #[test]
    fn old_faults_and_twins_pass() {
        check_change(
            r#"
=== go.mod
module example.com/shop
=== a_linux.go
package shop
func Open() int { return 1 }
=== a_windows.go
package shop
func Open() (int, error) { return 1, nil }
=== b.go (before)
package shop
func Old() int { return 1, 2 }
=== b.go (after)
package shop
func Old() int { _ = Open(); return 1, 2 }
"#,
        );
    }
}
