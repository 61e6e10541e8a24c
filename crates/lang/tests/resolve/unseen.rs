//! Which definitions are known to be unused.

use sextant_fixture::Project;
use sextant_resolve::Resolver;

/// Those of the targets that nothing may use.
fn unused(fixture: &str, targets: &str) -> Vec<String> {
    Project::new(fixture).query(|snapshot| {
        let resolver = Resolver::new(snapshot);
        let is_unused = |target: &&str| {
            let found = resolver.find(target).unwrap();
            assert!(!found.is_empty(), "{target}");
            let uses = resolver.uses_reaching(&found);
            uses.is_empty() && resolver.unseen(&found, &uses).is_empty()
        };
        targets.split(' ').filter(is_unused).map(str::to_owned).collect()
    })
}

#[test]
fn cpp_calls_operators_and_protocols_unnamed() {
    let fixture = "
=== a.cpp
struct Bag {
    bool operator()(int a) const;
    ~Bag();
    int* begin();
    void operators();
};
";
    assert_eq!(unused(fixture, "a.cpp:2 a.cpp:3 begin operators"), ["operators"]);
}

#[test]
fn a_twins_use_may_be_meant_for_the_other() {
    let fixture = "
=== a.php
<?php
if (FAST) { class Lock {
    function hold() {} } } else { class Lock {
    function hold() {}
    function drop() {} } }
(new Lock)->hold();
";
    assert_eq!(unused(fixture, "a.php:3 a.php:4 drop"), ["drop"]);
}

#[test]
fn state_may_be_read_by_reflection() {
    let fixture = "
=== A.kt
class Row(val fullName: String) { fun tidy() {} }
=== a.php
<?php class Page { public function getNextPage() {} public function getaway() {} }
=== A.cs
class Form { public int Size { get; set; } static int count; }
";
    let found = unused(fixture, "fullName tidy getNextPage getaway Size count");
    assert_eq!(found, ["tidy", "getaway", "count"]);
}

#[test]
fn a_php_name_may_be_built_or_written_in_another_case() {
    let fixture = "
=== a.php
<?php class Search {
    function run($key) { $this->{Str::camel('filter_' . $key)}(); $this->SORTROWS(); }
    protected function filterOwnedBy() {}
    protected function sortRows() {}
    protected function groupRows() {}
}
";
    assert_eq!(unused(fixture, "filterOwnedBy sortRows groupRows"), ["groupRows"]);
}

#[test]
fn a_resource_acts_by_being_declared() {
    let fixture = r#"
=== main.tf
resource "aws_s3_bucket" "logs" {}
output "arn" { value = 1 }
variable "zone" {}
"#;
    assert_eq!(unused(fixture, "aws_s3_bucket.logs output.arn var.zone"), ["var.zone"]);
}

#[test]
fn a_lambda_may_implement_an_interfaces_one_method() {
    let fixture = "
=== A.java
interface Step { int advance(int by); }
interface Pair { int left(); int right(); }
";
    assert_eq!(unused(fixture, "advance left"), ["left"]);
}
