//! Rust.

use sextant_fixture::check_change;

#[test]
fn a_pointer_has_methods_of_its_own() {
    check_change(
        "
=== Cargo.toml
[package]
name = 'shop'
=== src/lib.rs (after)
pub struct Entry;
pub unsafe fn back(entry: *const Entry) { entry.sub(1); Box::<Entry>::from_raw(entry.cast_mut()); }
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
fn a_pasted_file_has_the_names_of_its_host() {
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
fn a_fixture_replaces_no_library() {
    check_change(
        "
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
",
    );
}

#[test]
fn aliases_and_test_attributes_add_names() {
    check_change(
        r#"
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
fn a_variable_may_share_the_name_of_a_module() {
    check_change(
        "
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
",
    );
}

#[test]
fn a_file_is_compiled_only_if_a_module_declares_it() {
    check_change(
        "
=== Cargo.toml
[package]
name = 'shop'
=== src/lib.rs (before)
pub fn rate() {}
=== src/lib.rs (after)
pub fn vat() {}
=== src/combine/unused.rs
pub fn bill() { crate::rate() }
=== src/bin/tool.rs
fn main() { shop::rate() }
//^ error removed-name
",
    );
}

#[test]
fn a_macro_among_the_items_does_not_excuse_a_misspelled_local() {
    check_change(
        "
=== Cargo.toml
[package]
name = 'shop'
=== src/lib.rs (before)
tables::declare!();
=== src/lib.rs (after)
tables::declare!();
pub fn twice(total: u8) -> u8 { total + totl + rows }
//^ error undefined-name: did you mean `total`?
",
    );
}

#[test]
fn a_macro_on_a_type_may_implement_the_trait_that_has_a_removed_method() {
    check_change(
        "
=== Cargo.toml
[package]
name = 'shop'
=== src/tax.rs (before)
pub trait Levy { fn rate(&self) {} }
#[dispatch::delegate(Levy)]
pub enum Tax { Vat }
impl Tax { pub fn rate(&self) {} pub fn waive(&self) {} }
=== src/tax.rs (after)
pub trait Levy { fn rate(&self) {} }
#[dispatch::delegate(Levy)]
pub enum Tax { Vat }
=== src/lib.rs
mod tax;
use tax::Levy;
pub fn bill(tax: &tax::Tax) {
    tax.rate();
    tax.waive();
//^ error removed-name
}
",
    );
}

#[test]
fn a_traits_method_may_come_before_a_types_own() {
    check_change(
        r#"
=== Cargo.toml
[package]
name = 'shop'
edition = '2021'
=== src/lib.rs (after)
use std::{rc::Rc, sync::Arc};
pub struct Git;
pub trait Shared { fn fetch(&self) {} }
impl Shared for Arc<Git> {}
pub trait Unrelated { fn pull(&self) {} }
impl Git {
    pub fn clone(&self, _url: &str) {}
    pub fn fetch(&self, _url: &str) {}
    pub fn pull(&self, _url: &str) {}
    pub fn count(&self, _kind: u8) {}
    pub fn share(self: Arc<Self>) -> Arc<Self> { self.clone() }
    pub fn again(&self) { self.clone() }
//^ error call-mismatch
}
impl Iterator for Git { type Item = u8; fn next(&mut self) -> Option<u8> { None } }
pub fn run(one: Arc<Git>, other: Rc<Git>, own: Git) {
    let _ = (one.clone(), other.clone(), one.fetch(), own.count());
    one.pull();
//^ error call-mismatch
}
mod file {
    pub struct File;
    impl File { fn write_str(&self) {} }
    impl std::fmt::Write for File { fn write_str(&mut self, _: &str) -> std::fmt::Result { Ok(()) } }
    pub struct Lock;
    impl Lock { fn release(&self) {} fn inside(&self) { self.release(1) } }
//^ error call-mismatch
    pub trait Guard { fn release(&self, _: u8) {} }
    impl Guard for Lock {}
}
use {file::Guard, std::fmt::Write};
pub fn close(mut file: file::File, lock: &file::Lock) {
    let _ = file.write_str("end");
    lock.release(1);
    file::Lock::release(lock, 1);
}
"#,
    );
}

#[test]
fn an_inline_module_keeps_its_private_items() {
    check_change(
        r#"
=== Cargo.toml
[package]
name = 'shop'
edition = '2021'
=== src/lib.rs (after)
mod tax {
    fn rate() {}
    pub(crate) fn levy() {}
    mod inner { fn total() { super::rate(); crate::tax::rate() } }
}
mod duty { pub fn rate() {} }
mod both { pub use super::{duty::*, tax::*}; }
pub fn bill() {
    tax::levy();
    both::rate();
    tax::rate();
//^ error missing-name: `tax` does not export `rate`
}
"#,
    );
}

#[test]
fn a_pinned_self_has_the_methods_of_its_pointer() {
    check_change(
        r#"
=== Cargo.toml
[package]
name = "shop"
=== src/lib.rs (after)
use std::pin::Pin;
pub struct Slot { code: u32 }
impl Slot {
    pub fn set(self: Pin<&mut Self>) { unsafe { self.get_unchecked_mut().code = 1 } }
    pub fn get(&mut self) -> u32 { self.get_unchecked_mut().code }
//^ error missing-name
}
"#,
    );
}
