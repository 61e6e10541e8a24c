use crate::{check, check_both_ways, refused};

#[test]
fn a_package_takes_its_folders_name_and_imports_stay_sorted() {
    check_both_ways(
        "move tax levy",
        "move levy tax",
        r#"
=== go.mod
module example.com/shop
=== tax/tax.go -> levy/tax.go
-// Package tax knows rates.
+// Package levy knows rates.
-package tax
+package levy
func Rate() {}
=== tax/tax_test.go -> levy/tax_test.go
-package tax_test
+package levy_test
=== money/money.go
package money
func Round() {}
=== main.go
package main

import (
+	"example.com/shop/levy"
	"example.com/shop/money"
-	"example.com/shop/tax"
)

-func main() { tax.Rate(); money.Round() }
+func main() { levy.Rate(); money.Round() }
"#,
    );
}

#[test]
fn a_taken_name_keeps_the_old_one_as_an_alias() {
    check(
        "move tax levy",
        r#"
=== go.mod
module shop
=== tax/tax.go -> levy/tax.go
-package tax
+package levy
func Rate() int { return 1 }
=== main.go
package main
-import "shop/tax"
+import tax "shop/levy"
func main() { levy := tax.Rate(); print(levy) }
"#,
    );
}

#[test]
fn a_file_changes_its_package() {
    check(
        "move cart/tax.go tax/tax.go",
        r#"
=== go.mod
module shop
=== cart/tax.go -> tax/tax.go
-package cart
+package tax
func Rate() int { return 1 }
=== cart/cart.go
package cart
+
+import "shop/tax"

-func Total() int { return Rate() }
+func Total() int { return tax.Rate() }
=== main.go
package main

import (
	"fmt"

-	"shop/cart"
+	"shop/tax"
)

-func main() { fmt.Println(cart.Rate()) }
+func main() { fmt.Println(tax.Rate()) }
"#,
    );
}

#[test]
fn what_the_compiler_would_not_take_is_refused() {
    const MODULE: &str = "=== go.mod\nmodule shop\n";
    refused(
        "move a/x.go b/x.go",
        "across packages",
        &format!(
            "{MODULE}=== a/x.go
package a
?func X() {{ helper() }}
=== a/y.go
package a
func helper() {{}}
"
        ),
    );
    refused(
        "move a/x.go b/x.go",
        "import each other",
        &format!(
            "{MODULE}=== a/x.go
package a
func X() {{ Y() }}
=== a/y.go
package a
func Y() {{ X() }}
"
        ),
    );
    refused(
        "move a b/internal/a",
        "internal",
        &format!(
            "{MODULE}=== a/x.go
package a
=== main.go
package main
?import _ \"shop/a\"
"
        ),
    );
}

#[test]
fn what_works_only_within_a_package() {
    let (command, module) = ("move a/b.go b/b.go", "=== go.mod\nmodule shop\n");
    check(
        command,
        &format!("{module}=== a/b.go -> b/b.go\n-package a\n+package b\n?func init() {{}}\n"),
    );
    refused(
        command,
        "across packages",
        &format!(
            "{module}=== a/a.go
package a
type Node interface {{ node() }}
=== a/b.go
package a
type Leaf struct{{}}
?func (Leaf) node() {{}}
"
        ),
    );
}
