use crate::{check, refused};

fn in_crate(fixture: &str) -> String {
    format!("=== Cargo.toml\n[package]\nname = \"shop\"\nedition = \"2021\"{fixture}")
}

#[test]
fn a_renamed_module_takes_its_children() {
    check(
        "move src/tax.rs src/levy.rs",
        &in_crate(
            "
=== src/lib.rs
pub mod cart;
+pub mod levy;
pub mod money;
-pub mod tax;

-pub fn run() { tax::rate(); }
+pub fn run() { levy::rate(); }
=== src/money.rs
-pub use crate::tax;
+pub use crate::levy as tax;
=== src/tax.rs -> src/levy.rs
pub mod table;
pub fn rate() {}
=== src/tax/table.rs -> src/levy/table.rs
pub fn row() { super::rate() }
=== src/cart.rs
-use crate::{money, tax::{self, table::row}};
+use crate::{money, levy::{self, table::row}};
-pub fn total() { tax::rate(); row(); money::tax::rate(); }
+pub fn total() { levy::rate(); row(); money::tax::rate(); }
=== tests/it.rs
-use shop::tax::rate;
+use shop::levy::rate;
",
        ),
    );
}

#[test]
fn a_module_goes_down_into_a_new_parent() {
    check(
        "move src/cart/tax.rs src/cart/money/tax.rs",
        &in_crate(
            r#"
=== src/lib.rs
mod cart;
=== src/cart/mod.rs
-/// Rates.
-#[cfg(unix)]
-mod tax;
+mod money;

-use self::tax::rate;
+use self::money::tax::rate;
struct Cart;
=== -> src/cart/money/mod.rs
/// Rates.
#[cfg(unix)]
pub(crate) mod tax;
=== src/cart/rates.txt
=== src/cart/tax.rs -> src/cart/money/tax.rs
-use super::Cart;
+use super::super::Cart;
-pub(super) fn rate(_: Cart) -> &'static str { include_str!("rates.txt") }
+pub(crate) fn rate(_: Cart) -> &'static str { include_str!("../rates.txt") }
mod tests { use super::*; }
"#,
        ),
    );
}

#[test]
fn a_branch_leaves_a_use_that_no_longer_leads_to_it() {
    check(
        "move src/cart/tax.rs src/money/tax.rs",
        &in_crate(
            "
=== src/lib.rs
mod cart;
mod money;

-use crate::cart::{tax::rate, total};
+use crate::cart::{total};
+use crate::money::tax::rate;
=== src/cart.rs
-pub(crate) mod tax;
-pub fn total() { tax::rate() }
+pub fn total() { crate::money::tax::rate() }
=== src/cart/tax.rs -> src/money/tax.rs
pub fn rate() {}
=== src/money.rs
//! Money.

+pub(crate) mod tax;
+
-use crate::cart::tax;
-
pub fn round() { tax::rate() }
",
        ),
    );
}

#[test]
fn a_module_cannot_leave_what_is_private_to_its_parent() {
    refused(
        "move src/cart/tax.rs src/tax.rs",
        "would break",
        &in_crate(
            "
=== src/lib.rs
mod cart;
=== src/cart.rs
mod tax;
fn secret() {}
=== src/cart/tax.rs
?pub fn rate() { super::secret() }
",
        ),
    );
    refused(
        "move src/tax.rs tax.rs",
        "leave its crate",
        &in_crate("\n=== src/lib.rs\n?mod tax;\n=== src/tax.rs\n"),
    );
}

#[test]
fn a_path_that_climbs_less_far() {
    check(
        "move src/net/tcp.rs src/tcp.rs",
        "=== Cargo.toml
[package]
name = \"shop\"
=== src/lib.rs
pub mod net;
+pub mod tcp;
pub mod util;
=== src/util.rs
pub fn wait() {}
=== src/net/mod.rs
-pub mod tcp;
pub fn open() {}
=== src/net/tcp.rs -> src/tcp.rs
-use super::super::util;
+use super::util;
pub fn run() { util::wait() }
",
    );
}

#[test]
fn a_new_parent_where_documentation_is_required() {
    check(
        "move src/tax.rs src/fees/tax.rs",
        "=== Cargo.toml
[package]
name = \"shop\"
=== src/lib.rs
?#![deny(missing_docs)]
-pub mod tax;
+pub mod fees;
=== src/tax.rs -> src/fees/tax.rs
//! Taxes.
=== -> src/fees.rs
pub mod tax;
",
    );
}
