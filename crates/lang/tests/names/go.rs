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
    own.Write(1); streamed.Write(1); repo.Exec("x").RowsAffected()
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
