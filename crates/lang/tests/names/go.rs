//! Go.

use sextant_fixture::check_change;

#[test]
fn an_alias_adds_methods() {
    check_change(
        "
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
",
    );
}

#[test]
fn anonymous_interfaces_are_no_duplicates() {
    check_change(
        "
=== a.go
package shop
type A struct{ log interface{ Logf() } }
=== b.go (after)
package shop
type B struct{ log interface{ Logf() } }
",
    );
}

#[test]
fn go_code_that_is_generated_and_ignored_still_counts() {
    check_change(
        "
=== .gitignore
*_gen.go
=== go.mod
module shop
=== wire_gen.go
package shop
func inject() {}
=== a.go (after)
package shop
func A() { inject() }
",
    );
}

#[test]
fn a_package_may_await_its_generator() {
    check_change(
        r#"
=== .gitignore
*_templ.go
*_gen.go
=== go.mod
module shop
=== view/page.templ
templ Page() {}
=== view/show.go (after)
package view
func Show() { Page() }
=== kind/kind.go (after)
package kind
//go:generate names
type Kind int
func Name(k Kind) string { return k.String() }
=== cart/cart.go (after)
package cart
import "shop/view"
func Total() { view.Page(); summ() }
//^ error undefined-name
"#,
    );
}

#[test]
fn an_ignored_file_of_one_package_excuses_no_other() {
    check_change(
        "
=== .gitignore
/store/queries.go
=== go.mod
module shop
=== store/store.go (after)
package store
func Open() { prepare() }
=== cart/cart.go (after)
package cart
func Open() { prepare() }
//^ error undefined-name
",
    );
}

#[test]
fn the_shallowest_embedded_member_wins() {
    check_change(
        r#"
=== go.mod
module shop
=== a.go (after)
package shop
import "database/sql"
type deep struct{ Size int }
func (deep) Write() {}
func (deep) Exec() Line { return Line{} }
func (deep) reset() {}
type Line struct{ Net int }
type mid struct{ deep }
type top struct{}
func (top) Write(n int) {}
type alias = top
type Writer interface{ Write(n int) }
type Stream interface{ Writer }
type Own struct { mid; alias }
type Streamed struct { mid; Stream }
type Repo struct { mid; *sql.DB }
type Level struct { *sql.DB; deep }
func Run(own Own, streamed Streamed, repo Repo, level Level) {
    own.Write(1); streamed.Write(1); repo.Exec("x")
    own.Write()
//^ error call-mismatch: `top.Write`
    repo.reset(1)
//^ error call-mismatch
    level.Write(1)
//^ error call-mismatch
}
"#,
    );
}

#[test]
fn a_defined_type_keeps_fields_and_promoted_methods_only() {
    check_change(
        "
=== go.mod
module shop
=== a.go (after)
package shop
type inner struct{}
func (inner) Close() {}
type File struct { inner; Size int }
func (File) Close(n int) {}
func (File) Sync() {}
type Copy File
type Same = File
type Closer interface{ Close() }
type Named Closer
func Run(c Copy, s Same, n Named) int {
    c.Close(); s.Close(1); s.Sync(); n.Close(); File(c).Sync()
    c.Close(1)
//^ error call-mismatch: `inner.Close`
    c.Sync()
//^ error missing-name
    return c.Size
}
",
    );
}

#[test]
fn an_unkeyed_literal_gives_every_field() {
    check_change(
        r#"
=== go.mod
module example.com/shop
=== point.go (before)
package shop
type Point struct{ X, Y int }
=== point.go (after)
package shop
type Point struct{ X, Y, Z int }
=== use.go
package shop
type Row []int
var A = Point{1, 2}
//^ error literal-mismatch: gives 2 values, but `Point` has 3 fields
var B = []*Point{
	{1, 2},
//^ error literal-mismatch
}
var C, D, E = Point{X: 1}, Point{}, []Row{{1}, {1, 2}}
"#,
    );
}

#[test]
fn another_package_cannot_reach_an_unexported_member() {
    check_change(
        r#"
=== go.mod
module example.com/shop
=== cart/cart.go
package cart
type Cart struct{ total int; ID int }
=== main.go (after)
package shop
import "example.com/shop/cart"
type Mine struct{ cart.Cart; own }
type own struct{ total int }
func Show(c cart.Cart, m Mine) {
	println(c.ID, m.total)
	println(c.total)
//^ error missing-name: does not export `total`
}
"#,
    );
}

#[test]
fn a_parameter_of_another_type_strands_untouched_lines() {
    check_change(
        r#"
=== go.mod
module example.com/shop
=== a.go (before)
package shop
type Order struct{ Date int }
type Draft struct{}
func Save(it Order) {
	println(it.Date)
}
=== a.go (after)
package shop
type Order struct{ Date int }
type Draft struct{}
func Save(it Draft) {
	println(it.Date)
//^ error missing-name: `Draft` has no `Date`
}
"#,
    );
}

#[test]
fn a_library_does_not_pass_for_a_standard_package() {
    check_change(
        r#"
=== go.mod
module example.com/shop
require example.org/location v1.0.0
=== a.go (after)
package shop
import "example.org/location"
//^ error unused-import
var A = url.Values{}
//^ error undefined-name
"#,
    );
}
