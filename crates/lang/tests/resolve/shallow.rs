use itertools::Itertools;

use sextant_fixture::Project;
use sextant_resolve::Resolver;

/// Each `from -> to` among the files, which both directions of the question must give.
fn imports(fixture: &str) -> String {
    Project::new(fixture).query(|snapshot| {
        let resolver = Resolver::new(snapshot);
        let forward =
            snapshot.files().flat_map(|file| resolver.imports(file)).sorted().collect_vec();
        let backward = snapshot.files().flat_map(|file| resolver.importers(file)).sorted();
        assert_eq!(forward, backward.collect_vec());
        forward.iter().map(|it| format!("{} -> {}", it.from.path(), it.to.path())).join("\n")
    })
}

/// The uses of what is called `name` in the file at `path`.
fn uses(fixture: &str, path: &str, name: &str) -> String {
    Project::new(fixture).query(|snapshot| {
        let resolver = Resolver::new(snapshot);
        let mut wanted = resolver.named(name);
        wanted.retain(|it| it.file.path() == path);
        resolver.uses_of_any(&wanted).iter().map(|it| format!("{it:?}")).join(", ")
    })
}

#[test]
fn names_lead_to_the_file_that_declares_them() {
    let found = imports(
        r"
=== a/Bill.java
import shop.Tax;
import static shop.Cart.empty;
import other.Item;
=== b/Tax.java
package shop; public class Tax {}
=== b/Cart.java
package shop; public class Cart { public static void empty() {} }
=== b/Item.java
package shop; class Item {}
=== bill.ex
alias Shop.{Tax, Gone}
=== rates.ex
defmodule Shop.Tax do
end
=== bill.kt
import shop.round
=== util.kt
package shop
fun round() {}
=== bill.php
<?php use App\Shop\Tax;
=== Tax.php
<?php namespace App\Shop; class Tax {}
",
    );
    let expected = "a/Bill.java -> b/Cart.java\na/Bill.java -> b/Tax.java\nbill.ex -> rates.ex\n\
                    bill.kt -> util.kt\nbill.php -> Tax.php";
    assert_eq!(found, expected);
}

#[test]
fn paths_lead_beside_the_importer_or_along_a_search_path() {
    let found = imports(
        r#"
=== app/bill.c
#include "bill.h"
#include <shop/tax.h>
#include <errno.h>
=== app/bill.h
=== app/errno.h
=== include/shop/tax.h
=== app/bill.lua
require "shop"
=== lua/shop/init.lua
=== app/bill.rb
require 'shop/tax'
require 'json'
=== lib/shop/tax.rb
=== lib/shop/json.rb
=== app/bill.sh
. "$HERE/../lib/tax.sh"
=== lib/tax.sh
"#,
    );
    let expected = "app/bill.c -> app/bill.h\napp/bill.c -> include/shop/tax.h\n\
                    app/bill.lua -> lua/shop/init.lua\napp/bill.rb -> lib/shop/tax.rb\n\
                    app/bill.sh -> lib/tax.sh";
    assert_eq!(found, expected);
}

#[test]
fn a_static_function_is_not_used_by_other_files() {
    let fixture = "
=== a.c
static int rate(void) { return 1; }
int a(void) { return rate(); }
=== b.c
int rate(void) { return 2; }
=== c.c
int c(struct ops *ops) { return rate(); }
int d(struct ops *ops, int rate) { return ops->rate() + rate; }
";
    assert_eq!(uses(fixture, "a.c", "rate"), "a.c:2 (exact)");
    assert_eq!(uses(fixture, "b.c", "rate"), "c.c:1 (likely)");
}

#[test]
fn imports_and_packages_settle_what_they_can() {
    let fixture = "
=== shop/List.java
package shop; public class List { public static int max() { return 1; } }
=== shop/Near.java
package shop; class Near { int a = List.max(); }
=== far/Ours.java
import shop.List;
class Ours { int b(List all) { return all.max(); } }
=== far/Theirs.java
import java.util.List;
class Theirs { List all; int c = Math.max(1, 2); }
";
    assert_eq!(
        uses(fixture, "shop/List.java", "List"),
        "far/Ours.java:1 (exact), far/Ours.java:2 (exact), shop/Near.java:1 (exact)"
    );
    assert_eq!(
        uses(fixture, "shop/List.java", "max"),
        "far/Ours.java:2 (exact), shop/Near.java:1 (exact)"
    );
}

#[test]
fn a_required_module_gives_its_functions() {
    let fixture = "
=== tax.lua
local M = {}
function M.rate() end
return M
=== bill.lua
local vat = require 'tax'
vat.rate()
rate()
";
    assert_eq!(uses(fixture, "tax.lua", "rate"), "bill.lua:2 (exact)");
}
