//! `unmet-interface`: a type lacks a member that its interface, trait or abstract base demands, has
//! one that cannot serve as it, or implements one that the interface does not have.
//!
//! ```text
//! trait Shape { fn area(&self) -> f64; fn name(&self) -> &str; }
//! impl Shape for Square { fn area(&self) -> f64 { 1.0 } }    // `name` is missing
//! ```
//!
//! Members are compared by their names and their numbers of parameters and results. A type passes
//! if a macro, a generator or a base that is out of sight may supply the member.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use sextant_facts::Span;
use sextant_resolve::Definition;

use super::{Evidence, FactsReview, Found, Rule};
use crate::analysis::faults::{Extent, Fault, Wanted, new_faults};
use crate::analysis::implementers::disturbed_files;
use crate::analysis::name_span;
use crate::checks::{self, Obligation, Supply};
use crate::view::{FileFacts, TreeFacts};

struct Unmet<'s> {
    obligation: Obligation<'s>,
    span: Span,
    /// The interface's member, or the interface itself if it has none.
    demanded: Definition<'s>,
    complaint: String,
}

impl Evidence for Unmet<'_> {}

impl<'s> Fault<'s> for Unmet<'s> {
    fn span(&self) -> Span {
        self.span
    }

    fn message(&self) -> String {
        let name = |it: Definition<'_>, otherwise: &str| match it.name() {
            "" => otherwise.to_owned(),
            name => format!("`{name}`"),
        };
        let implementer = name(self.obligation.implementer, "this type");
        let interface = name(self.obligation.interface, "the interface");
        format!("{implementer} does not implement {interface}: {}", self.complaint)
    }

    fn cause(&self) -> Option<Definition<'s>> {
        Some(self.demanded)
    }
}

pub(super) fn check<'s>(review: FactsReview<'_, '_, 's>, found: &mut Found<'s>) {
    let (change, no_names) = (review.change(), FxHashSet::default());
    let disturbed = disturbed_files(change);
    let edited = review.parsed_edits().map(|edit| edit.now().file);
    let files = edited.chain(disturbed.iter().copied()).sorted().dedup().filter_map(|file| {
        let (source, language) = (change.now().source(file), checks::of(file));
        let is_live = language.interfaces().is_some()
            && !source.facts.has_syntax_errors
            && (change.edit(file.path()).is_some()
                || language.names()?.is_compiled(change.now(), file));
        let extent = if disturbed.contains(file) { Extent::All } else { Extent::Around(&no_names) };
        is_live.then_some((source, extent))
    });
    for (file, unmet) in new_faults(Rule::UnmetInterface, change, files.collect(), search) {
        found.proven(&unmet, file, unmet.span, unmet.message()).help =
            Some(review.declaration(unmet.demanded));
    }
}

fn search<'s>(
    tree: TreeFacts<'_, 's>,
    file: FileFacts<'s>,
    is_wanted: Wanted<'_>,
) -> Vec<Unmet<'s>> {
    let Some(language) = checks::of(file.file).interfaces() else { return Vec::new() };
    let mut all = language.obligations(tree, file, is_wanted);
    all.retain(|it| !file.facts.is_guarded(it.span.start));
    all.sort_by_key(|it| it.span.start);
    let mut faults = Vec::new();
    // The same cure mends every place where one type is used as one interface.
    for obligation in all.into_iter().unique_by(|it| (it.implementer, it.interface)) {
        let (implementer, interface) = (obligation.implementer, obligation.interface);
        let is_declared_here = implementer.file == file.file
            && implementer.symbol().span.contains(obligation.span.start);
        let place_of = |member: Definition<'s>| match member.parent() {
            Some(owner) if is_declared_here && owner == implementer => {
                name_span(member.facts, member.symbol())
            }
            _ => obligation.span,
        };
        for demanded in language.demands(tree, obligation) {
            let (span, complaint) = match language.supply(tree, obligation, demanded) {
                Supply::Lacking => (obligation.span, format!("it lacks `{}`", demanded.name())),
                Supply::Member(member)
                    if let Some(how) = language.misfit(tree, member, demanded) =>
                {
                    (place_of(member), format!("its `{}` {how}", member.name()))
                }
                Supply::Member(_) | Supply::Excused => continue,
            };
            faults.push(Unmet { obligation, span, demanded, complaint });
        }
        for stray in language.strays(tree, obligation) {
            let has_namesake = interface.members(stray.name()).next().is_some();
            let unlike = if has_namesake { " with these parameters" } else { "" };
            let complaint = format!("`{}` has no `{}`{unlike}", interface.name(), stray.name());
            faults.push(Unmet {
                obligation,
                span: place_of(stray),
                demanded: interface,
                complaint,
            });
        }
    }
    faults
}

#[cfg(test)]
mod tests {
    use sextant_fixture::check_change;

    #[test]
    fn a_go_type_is_held_to_an_interface_where_it_is_used_as_one() {
        check_change(
            r#"
=== go.mod
module example.com/shop
=== store/store.go (before)
package store
type Reader interface{ Load() int }
type Repo interface{ Reader }
type Server struct{ Repo Repo }
func Serve(repo Repo) {}
=== store/store.go (after)
package store
type Reader interface{ Load() int; Close() error }
type Repo interface{ Reader }
type Server struct{ Repo Repo }
func Serve(repo Repo) {}
=== disk.go
package shop
import ("os"; "example.com/shop/store")
type Disk struct{}
func (*Disk) Load() int { return 1 }
type Cached struct{ *Disk }
func (Cached) Close() error { return nil }
type Library struct{ *os.File; *Disk }
type Wrapped struct{ store.Repo }
var _ = []store.Repo{Cached{}, Library{}, Wrapped{}}
func Open() *Disk { return &Disk{} }
=== argument.go
package shop
import "example.com/shop/store"
func A() { store.Serve(Open()) }
//^ error unmet-interface: `Disk` does not implement `Repo`: it lacks `Close`
=== field.go
package shop
import "example.com/shop/store"
var B = store.Server{Repo: Open()}
//^ error unmet-interface: lacks `Close`
=== result.go
package shop
import "example.com/shop/store"
func C() (store.Reader, error) { return Open(), nil }
//^ error unmet-interface: does not implement `Reader`
"#,
        );
    }

    #[test]
    fn a_go_method_that_is_lost_or_reshaped_no_longer_serves() {
        check_change(
            r#"
=== go.mod
module example.com/shop
=== shape.go
package shop
type Shape interface { Area() int; Scale(by int); Name() string }
type Shapes []Shape
func Draw(all ...Shape) {}
func DrawAll(all Shapes) { Draw(all...) }
=== square.go (before)
package shop
type Square struct{}
func (Square) Area() int { return 1 }
func (Square) Scale(by int) {}
func (Square) Name() string { return "" }
=== square.go (after)
package shop
type Square struct{}
func (Square) Area() (int, error) { return 1, nil }
func (Square) Scale(x, y int) {}
=== check.go
package shop
var _ Shape = (*Square)(nil)
//^ error unmet-interface: it lacks `Name`
//^ error unmet-interface: its `Area` returns 2 values, not 1
//^ error unmet-interface: its `Scale` takes 2 parameters, not 1
"#,
        );
    }

    #[test]
    fn an_impl_has_its_traits_items_and_no_others() {
        check_change(
            r#"
=== Cargo.toml
[package]
name = "shop"
edition = "2021"
=== src/lib.rs (before)
mod square;
pub trait Shape { fn area(&self) -> u8; fn label(&self); }
=== src/lib.rs (after)
mod square;
pub trait Shape {
    const SIDES: u8;
    const FLAT: bool = true;
    fn area(&self, scale: u8) -> u8;
    fn draw(&self) {}
    #[cfg(windows)]
    fn handle(&self);
}
=== src/square.rs
pub struct Square;
impl crate::Shape for Square {
//^ error unmet-interface: `Square` does not implement `Shape`: it lacks `SIDES`
    fn area(&self) -> u8 { 1 }
//^ error unmet-interface: its `area` takes 0 parameters, not 1
    fn label(&self) {}
//^ error unmet-interface: `Shape` has no `label`
}
pub struct Made;
impl crate::Shape for Made { shapes::items!(); }
#[shapes::fill]
impl crate::Shape for u8 {}
"#,
        );
    }
}
