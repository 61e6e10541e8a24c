//! `missing-name`: the change imports or uses a name that a project module or type does not have.
//!
//! ```text
//! from shop.tax import vat_rte    # did you mean `vat_rate`?
//! ```
//!
//! In Python, JavaScript and TypeScript a value may be of a subclass, or have been given more
//! members. There, a member is reported only if no file defines or assigns that name at all,
//! or if it is called on a class without subclasses. A base from a library may have any member, so
//! there only a slip of one letter in the name of a private method is reported.

use sextant_facts::{Dialect, Expr, Flags, Origin};

use super::Found;
use crate::analysis::absence::lacking_holder;
use crate::analysis::dangling::Dangling;
use crate::analysis::earlier::Was;
use crate::analysis::{Review, rust};
use crate::change::Change;

pub(super) fn check<'s>(review: &Review<'_, 's>, found: &mut Found<'s>) {
    let change = review.change;
    let is_new = |used: &&Dangling<'_, 's>| used.is_member() && matches!(used.was, Was::Nothing);
    for used in review.dangling().iter().filter(is_new) {
        if used.is_optional_import() || used.is_probed() || has_rival_base(used) {
            continue;
        }
        if used.source.file.dialect() == Dialect::Rust
            && rust::varies_by_build(&change.now, used.source, used.reference())
        {
            continue;
        }
        let Some(holder) = lacking_holder(change, used) else { continue };

        let is_private = change.now.definition(used.source.file, used.id).is_some();
        let lack = if is_private { "does not export" } else { "has no" };
        let issue =
            found.error(used.source, used.span(), format!("{holder} {lack} `{}`", used.name()));
        issue.help = used
            .similar_name(change)
            .map(|name| format!("did you mean `{name}`?"))
            .or_else(|| whereabouts(change, used));
    }
}

/// Whether the name before the dot is bound in several ways, of which we followed one.
fn has_rival_base(used: &Dangling<'_, '_>) -> bool {
    let facts = used.source.facts;
    let Origin::Member(Expr::Reference(base)) = used.reference().origin else { return false };
    let Origin::Bound(id) = facts[base].origin else { return false };
    facts[id].previous.is_some() && facts[id].flags.contains(Flags::CONDITIONAL)
}

fn whereabouts<'s>(change: &Change<'s>, used: &Dangling<'_, 's>) -> Option<String> {
    let mut namesakes = change.now.resolver.named(used.name()).into_iter();
    let best =
        namesakes.find(|definition| definition.file.language() == used.source.file.language())?;
    Some(format!(
        "`{}` is defined at {}:{}",
        best.qualified_name(),
        change.shown(best.file.path()),
        best.line()
    ))
}

#[cfg(test)]
mod tests {
    use crate::testing::check_change;

    #[test]
    fn a_name_that_a_module_or_type_lacks_is_an_error() {
        check_change(
            r#"
=== tax.py
def vat_rate(): ...
class Rate:
    def apply(self): ...
=== bill.py (after)
from tax import vat_rte, Rate
#^ error missing-name: did you mean `vat_rate`?
Rate().aply()
#^ error missing-name: `Rate` has no `aply`
=== tax.ts
const hidden = 1;
export const rate = hidden;
=== bill.ts (after)
import { hidden } from "./tax.js";
//^ error missing-name: tax.ts has no `hidden`
=== go.mod
module example.com/shop
=== tax/tax.go
package tax
type Rate struct{ Percent int }
=== bill.go (after)
package shop
import "example.com/shop/tax"
func Bill(r tax.Rate) int { return r.Fraction }
//^ error missing-name: `Rate` has no `Fraction`
func Total() { tax.Apply() }
//^ error missing-name
=== Cargo.toml
[package]
name = 'shop'
=== src/tax.rs
pub fn rate() {}
=== src/lib.rs (before)
mod tax;
=== src/lib.rs (after)
mod tax;
pub use crate::tax::vat;
//^ error missing-name
"#,
        );
    }

    #[test]
    fn a_name_that_may_be_there_passes() {
        check_change(
            "
=== lazy.py
def __getattr__(name): ...
=== shapes.py
class Shape: ...
class Circle(Shape):
    def radius(self): ...
=== use.py (after)
import shapes
from lazy import anything
from requests import whatever
try:
    from shapes import Square
except ImportError:
    Square = None
def size(shape: shapes.Shape):
    if hasattr(shape, 'side'): return shape.side()
    return shape.radius()
",
        );
    }

    #[test]
    fn a_type_whose_members_are_out_of_sight_passes() {
        check_change(
            r#"
=== a.py (after)
class Style: ...
class LogMixin:
    def check(self): self.assertTrue(1)
style = Style()
setattr(style, "ERROR", print)
def fail(): style.ERROR()
=== worker.js
export const busy = 1;
=== a.js (after)
import Worker from "./worker.js?worker";
=== Cargo.toml
[package]
name = 'shop'
=== src/lib.rs (after)
pub struct Entry;
pub unsafe fn back(entry: *const Entry) { entry.sub(1); Box::<Entry>::from_raw(entry.cast_mut()); }
"#,
        );
    }

    #[test]
    fn another_class_having_the_method_is_no_excuse_on_self() {
        check_change(
            "
=== a.py (after)
class Timer:
    def reset(self): ...
class Cart:
    def empty(self): self.reset()
#^ error missing-name: `Cart` has no `reset`
class Job:
    def __init__(self): self.reset()
class Nightly(Job):
    def reset(self): ...
class Checked:
    def __init__(self, run): super().__setattr__('run', run)
    def call(self): self.run()
class Task:
    def run(self): ...
Cart(), Job(), Checked(print)
=== a.ts (after)
export class Timer { reset() {} }
export class Cart { empty() { this.reset(); } }
//^ error missing-name: `Cart` has no `reset`
new Cart();
",
        );
    }

    #[test]
    fn a_slip_made_in_two_files_is_an_error_in_both() {
        check_change(
            "
=== cart.py
class Cart:
    def total(self): ...
=== a.py (before)
from cart import Cart
=== a.py (after)
from cart import Cart
Cart().totl()
#^ error missing-name
=== b.py (before)
import cart
=== b.py (after)
import cart
cart.Cart().totl()
#^ error missing-name
",
        );
    }

    #[test]
    fn a_path_that_differs_between_builds_passes() {
        check_change(
            r#"
=== Cargo.toml
[package]
name = 'shop'
edition = '2021'
=== src/lib.rs
#[cfg(docsrs)]
pub mod doc;
#[cfg(docsrs)]
pub(crate) use self::doc::os;
#[cfg(not(docsrs))]
pub(crate) use std::os;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod backend;
mod pipe;
=== src/doc.rs
pub mod os { pub mod windows {} }
=== src/unix.rs
pub mod param {}
=== src/windows.rs
pub mod param { pub fn init() {} }
=== src/pipe.rs (before)
=== src/pipe.rs (after)
pub use crate::os::windows::ffi::OsStrExt;
use crate::backend;
pub fn start() { backend::param::init() }
pub use crate::absent;
//^ error missing-name
"#,
        );
    }

    #[test]
    fn a_base_or_trait_from_outside_does_not_supply_everything() {
        check_change(
            r#"
=== a.py (before)
=== a.py (after)
import enum
from library import Base
class Colour(str, enum.Enum):
    RED = "red"
class Config(dict):
    def load(self): self.update(), Colour.RED.value, Colour.mro()
    def reload(self): self.lode()
#^ error missing-name: `Config` has no `lode`
Colour.GREEN
#^ error missing-name
class Loader(Base):
    def _read_source(self): self._read_sources(), self._inherited()
    def load(self): self._read_suorce()
#^ error missing-name: did you mean `_read_source`?
=== Cargo.toml
[package]
name = 'shop'
=== src/lib.rs (after)
pub struct Lines { count: u8 }
impl Iterator for Lines {}
impl Lines { pub fn new(&self) -> Self { self.last(); Self::sum; Lines { total: self.cnt } } }
//^ error missing-name
//^ error missing-name
pub struct Part(std::ops::Range<u8>);
impl std::ops::Deref for Part { type Target = std::ops::Range<u8>; }
impl Part { pub fn first(&self) -> u8 { self.start } }
pub struct Stats;
impl std::ops::AddAssign for Stats {}
pub fn tally(stats: &mut Stats) { stats.add_skipped() }
//^ error missing-name
"#,
        );
    }

    #[test]
    fn typescript_declares_every_member_of_a_class() {
        check_change(
            "
=== a.ts (after)
export class Stack { clear() {} }
export class Ring {}
export class Input {
    ring = new Ring();
    undo() { this.ring.clear(); }
//^ error missing-name: `Ring` has no `clear`
    redo() { if (this.ring instanceof Stack) this.ring.clear(); }
    touch() { this.changed = 1; }
//^ error missing-name: `Input` has no `changed`
}
",
        );
    }

    #[test]
    fn a_name_that_another_module_keeps_to_itself_is_an_error() {
        check_change(
            r#"
=== go.mod
module example.com/shop
=== tax/tax.go
package tax
func rate() {}
=== bill.go (after)
package shop
import "example.com/shop/tax"
func Bill() { tax.rate() }
//^ error missing-name
=== Cargo.toml
[package]
name = 'shop'
=== src/tax.rs
fn rate() {}
=== src/lib.rs (after)
mod tax;
pub fn bill() { tax::rate() }
//^ error missing-name: src/tax.rs does not export `rate`
"#,
        );
    }

    #[test]
    fn a_pasted_rust_file_has_the_names_of_its_host() {
        check_change(
            r#"
=== Cargo.toml
[package]
name = 'shop'
=== src/lib.rs
include!("common.rs");
pub struct Lock;
=== src/common.rs (after)
mod tests { pub use super::Lock; }
"#,
        );
    }

    #[test]
    fn what_a_build_or_reflection_supplies_passes() {
        check_change(
            "
=== lab/__init__.py
=== lab/_plain.py
=== lab/_tree.pyx.tp
=== src/wrapper.cpp
PyMODINIT_FUNC PyInit_fonts(void) { return 0; }
PYBIND11_MODULE(paths, m) { m.def(1); }
=== src/lib.rs
#[pymodule]
fn quick() {}
=== lab/units.py
import sys, loader
loader.fill(sys.modules[__name__])
=== lab/physics.py
import loader
loader.fill(loader.calling_module())
=== lab/canvas.py
def export(): ...
=== lab/kde.py
class Kde:
    def fit(self): ...
=== old.py
from lab.canvas import Canvas
=== new.py (after)
import lab._tree, lab.fonts, lab.paths, lab.quick
from lab.units import metre
from lab.physics import gravity
from lab.canvas import Canvas, Easel
#^ error missing-name: has no `Easel`
try:
    from scipy.stats import Kde
except ImportError:
    from lab.kde import Kde
def build():
    return Kde()
build().integrate(), build().fit(1)
=== docs/conf.py (after)
print(tags.has('draft'))
",
        );
    }

    #[test]
    fn an_alias_adds_methods_and_a_fixture_replaces_no_library() {
        check_change(
            r#"
=== go.mod
module example.com/shop
=== config.go
package shop
type Config struct{}
type TaxConfig = Config
func (*TaxConfig) Load() {}
=== main.go (after)
package shop
func Start(c *Config) { c.Load(); c.Save() }
//^ error missing-name: has no `Save`
=== Cargo.toml
[package]
name = 'shop'
[dependencies]
serde = '1'
=== tests/case/Cargo.toml
[patch.crates-io]
serde = { path = 'serde' }
=== tests/case/serde/Cargo.toml
[package]
name = 'serde'
=== tests/case/serde/src/lib.rs
=== src/lib.rs (after)
pub use serde::Serialize;
=== tests/invalid_manifest/Cargo.toml (after)
key = no-value
#^ warning broken-config
=== setupTests.ts
const everywhere = global as any;
everywhere.fetchMock = 1;
export {};
=== cart.test.ts (after)
export const mock = fetchMock.reset();
"#,
        );
    }

    #[test]
    fn sound_typescript_and_rust_that_look_amiss_pass() {
        check_change(
            r#"
=== package.json
{ "name": "shop" }
=== tsconfig.json
{ "compilerOptions": { "paths": { "@/*": ["./*"] } } }
=== index.ts
export const version = 1;
=== types.ts
export enum Zone { Near = "near" }
export class Cart {}
=== kit/package.json
{ "name": "kit", "exports": { ".": { "types": "./all.d.ts" }, "./ui": { "browser": "./stub.ts", "default": "./stub.ts", "types": "./ui.ts" } } }
=== kit/all.d.ts
declare module "kit" { import "other"; export const json: 1; }
=== kit/stub.ts
export const nothing = 0;
=== kit/ui.ts
export type Panel = 1;
=== build.ts (after)
import "zx/globals";
import { json } from "kit";
import type { Panel } from "kit/ui";
import { Cart } from "./types";
fs.remove(new Cart().should);
=== cart.test.ts (after)
import { Zone } from "@/types";
export const isNear = (zone: Zone) => zone.startsWith("n");
expectTypeOf(Zone.Far);
//^ error missing-name: `Zone` has no `Far`
=== Cargo.toml
[package]
name = 'shop'
[dependencies]
fast-tl = '1'
=== src/show.rs (after)
use crate::Mesh as Net;
use tl::Node;
impl Iterator for Net<Node> {
    type Item = ();
    fn next(&mut self) -> Option<Self::Item> { None }
}
#[traced_test]
fn logs() { logs_contain("x"); }
=== src/lib.rs (after)
mod show;
pub struct Mesh<N>(N);
pub struct Graph<N>(N);
pub type Routes<N> = Graph<N>;
impl<N> Routes<N> {
    pub fn first(&self) { self.all(); self.none(); }
//^ error missing-name: has no `none`
    pub fn all(&self) {}
}
"#,
        );
    }

    #[test]
    fn what_builds_and_declarations_add_passes() {
        check_change(
            r#"
=== package.json
{ "name": "shop", "main": "build/index.js" }
=== lib/index.ts
export const rate = 1;
=== ui/package.json
{ "main": "bundle.js" }
=== test/cart.ts (after)
import { rate, type Extra, tax } from "..";
//^ error missing-name: lib/index.ts has no `tax`
import "../ui";
declare module "shop" { export interface Extra {} }
=== a.go
package shop
type A struct{ log interface{ Logf() } }
=== b.go (after)
package shop
type B struct{ log interface{ Logf() } }
=== Cargo.toml
[package]
name = 'shop'
edition = '2024'
=== src/lib.rs (after)
mod config {}
fn one(_: fn()) {}
pub fn run(config: Vec<u8>) {
    use crate::config;
    config.into_iter();
    one(#[cfg(unix)] drop, #[cfg(windows)] drop);
}
"#,
        );
    }
}
