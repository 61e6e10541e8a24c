//! What Rust's structs, variants and `async` functions prove, with macros near them.

use sextant_fixture::check_change;

#[test]
fn a_derive_adds_no_field_and_no_variant() {
    check_change(
        r#"
=== Cargo.toml
[package]
name = "shop"
edition = "2021"
[dependencies]
clap = "4"
anyhow = "1"
shapes = "1"
=== src/main.rs (after)
use anyhow::Context;
use clap::Parser;
#[derive(Parser)]
#[command(version)]
struct Opts { #[arg(long)] depth: u8, #[command(subcommand)] action: Action }
#[derive(clap::Subcommand, Clone)]
enum Action { Run { fast: bool }, Stop }
struct Config { width: u8 }
#[derive(shapes::Anything)]
struct Wide { a: u8, b: u8, c: u8 }
struct Handle(Config);
impl std::ops::Deref for Handle { type Target = Config; fn deref(&self) -> &Config { &self.0 } }
fn load() -> anyhow::Result<Opts> { Opts::try_parse().context("options") }
fn run(wide: &Wide, handle: Handle) -> anyhow::Result<()> {
    let opts = load()?;
    let _ = (opts.depth, handle.width, wide.made_by_the_derive());
    let _ = opts.width;
//^ error missing-name: `Opts` has no `width`
    opts.check_depth();
//^ error missing-name: `Opts` has no `check_depth`
    let _ = wide.d;
//^ error missing-name: `Wide` has no `d`
    let _ = Action::Pause;
//^ error missing-name: `Action` has no `Pause`
    if let Action::Run { slow, .. } = opts.action {}
//^ error missing-name: `Run` has no `slow`
    Ok(())
}
"#,
    );
}

#[test]
fn a_receiver_that_only_seems_to_be_the_type_passes() {
    check_change(
        r#"
=== Cargo.toml
[package]
name = "shop"
edition = "2021"
[dependencies]
clap = "4"
anyhow = "1"
shapes = "1"
=== src/lib.rs (after)
pub struct Cart { pub id: u8 }
pub struct Made;
thread_local! { static CURRENT: Cart = Cart { id: 0 }; }
macro_rules! getter { ($of:ty) => { impl $of { fn made(&self) {} } } }
getter!(Made);
pub fn run(raw: *const Cart, all: &[Cart], range: std::ops::Range<usize>, made: Made) {
    let _ = CURRENT.try_with(|it| it.id);
    let _ = raw.with_addr(8);
    let _ = all[range].binary_search_by_key(&1, |it| it.id);
    made.made();
}
"#,
    );
}

#[test]
fn a_macro_that_we_know_hides_only_the_names_that_it_may_define() {
    check_change(
        r#"
=== Cargo.toml
[package]
name = "shop"
edition = "2021"
[dependencies]
clap = "4"
anyhow = "1"
shapes = "1"
=== src/lib.rs (after)
mod open;
thread_local! { static DEPTH: u8 = 0; }
macro_rules! define { ($name:ident) => { fn $name() {} fn helper() {} } }
define!(given);
#[derive(shapes::Builder)]
pub struct Cart;
pub fn run(_: CartBuilder) {
    DEPTH.with(|_| given());
    helper();
    absent();
//^ error undefined-name: `absent`
    let _: Absent;
//^ error undefined-name: `Absent`
}
=== src/open.rs (after)
pub mod derived {
    #[derive(shapes::Model)]
    pub struct Row;
    pub fn run(_: Column) { row_count(); }
}
pub struct Unit;
pub trait Show { fn show(&self); }
impl Show for Unit { shapes::default_format!(); }
shapes::everything!();
pub fn run() { anything(); }
"#,
    );
}

#[test]
fn literals_and_patterns_follow_their_fields() {
    check_change(
        r#"
=== Cargo.toml
[package]
name = "shop"
edition = "2021"
[dependencies]
clap = "4"
anyhow = "1"
shapes = "1"
=== src/lib.rs (before)
mod make;
#[derive(Default)]
pub struct Cart { pub id: u8 }
pub enum Event { Add(u8), Clear }
=== src/lib.rs (after)
mod make;
#[derive(Default)]
pub struct Cart { pub id: u8, pub size: u8, #[cfg(windows)] pub handle: u8 }
pub enum Event { Add(u8, u8), Clear(bool) }
=== src/make.rs
use crate::{Cart, Event};
pub union Bits { a: u8, b: i8 }
pub struct Either(#[cfg(unix)] u8, #[cfg(not(unix))] ());
pub fn make(cart: Cart, event: Event) {
    let _ = Cart { id: 1 };
//^ error literal-mismatch: leaves out `size`
    let Cart { id } = cart;
//^ error literal-mismatch: leaves out `size`
    let _ = (Cart { id, ..Cart::default() }, Bits { a: 1 }, Either(1));
    let Cart { id: _, .. } = cart;
    let _ = Event::Add(1);
//^ error literal-mismatch: gives 1 value, but `Add` has 2 fields
    match event {
        Event::Add(_) => {}
//^ error literal-mismatch: gives 1 value
        Event::Clear => {}
//^ error literal-mismatch: leaves out `0`
        Event::Add(..) | Event::Clear { .. } => {}
    }
}
"#,
    );
}

#[test]
fn another_module_cannot_reach_a_private_member() {
    check_change(
        r#"
=== Cargo.toml
[package]
name = "shop"
edition = "2021"
[dependencies]
clap = "4"
anyhow = "1"
shapes = "1"
=== src/lib.rs
mod bill;
mod cart;
=== src/cart.rs
pub struct Cart { total: u8, pub id: u8 }
impl Cart { fn clear_all(&self) {} pub fn total(&self) -> u8 { self.clear_all(); self.total } }
=== src/bill.rs (after)
pub fn bill(cart: &crate::cart::Cart) {
    let _ = (cart.id, cart.total());
    let _ = cart.total;
//^ error missing-name: does not export `total`
    cart.clear_all();
//^ error missing-name: does not export `clear_all`
}
"#,
    );
}

#[test]
fn the_result_of_a_function_made_async_must_be_awaited() {
    check_change(
        r#"
=== Cargo.toml
[package]
name = "shop"
edition = "2021"
[dependencies]
clap = "4"
anyhow = "1"
shapes = "1"
=== src/lib.rs (before)
mod run;
pub fn load() -> Option<u8> { None }
pub fn ready() -> bool { true }
=== src/lib.rs (after)
mod run;
pub async fn load() -> Option<u8> { None }
pub async fn ready() -> bool { true }
=== src/run.rs
use crate::{load, ready};
pub async fn run() -> Option<u8> {
    load()?;
//^ error missing-await: `load` is not awaited
    load().unwrap();
//^ error missing-await: has no `unwrap`
    if ready() {}
//^ error missing-await: `ready`
    if let Some(_) = load() {}
//^ error missing-await
    ready();
//^ warning missing-await: never runs
    let later = load();
    drop(Box::pin(ready()));
    later.await
}
"#,
    );
}
