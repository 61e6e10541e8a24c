use insta::assert_snapshot;
use proptest::prelude::*;

use crate::{Bench, seeded};

const SHOP: &str = "
=== .gitignore
build/
=== build/out.py
def rate(): ...
=== shop/tax.py
import os

RATE = 'a value'

class Tax(Base):
    @staticmethod
    def rate(
        zone,
        day=None,
    ):
        return 7
=== shop/bill.py
from shop.tax import Tax

def total():
    return Tax.rate(1)
=== main.py
from shop.bill import total
=== notes.md
```sh
a || b
```
";

#[test]
fn a_read_is_fenced_so_that_the_file_cannot_close_it() {
    assert_snapshot!(Bench::new(SHOP).ok("read notes.md"), @"
    ## File Read
    - **Path**: `notes.md`
    - **Lines**: 1–3 of 3

    ````markdown
    ```sh
    a || b
    ```
    ````
    ");
}

#[test]
fn ranges_and_their_faults() {
    let bench = Bench::new(SHOP);
    assert!(bench.ok("read shop/tax.py -2").contains("10–11 of 11"));
    assert!(bench.ok("read shop/tax.py:3").contains("3–11 of 11"));
    assert!(bench.ok("read project/shop/tax.py 99").contains("no lines to show"));
    assert!(bench.ok("read build/out.py | head").contains("no pipes"));
    bench.fails("read shop/tax.py 0", "count from 1");
    bench.fails("read shop", "folder");
    bench.project.write("logo.dat", b"a\0b");
    bench.fails("read logo.dat", "binary");
}

#[test]
fn the_tree_marks_selections_and_codemaps() {
    let bench = Bench::new(SHOP);
    bench.ok("select shop/tax.py notes.md");
    let listed = |cmd| bench.ok(cmd).split("```text\n").nth(1).unwrap().replace("\n```", "");
    let marked =
        "./\n  shop/\n    bill.py +\n    tax.py * +\n  .gitignore\n  main.py +\n  notes.md *";
    assert_eq!(listed("tree"), marked);
    assert!(listed("tree --depth 1").starts_with("./\n  shop/ (2 files)\n  .gitignore\n"));
    assert_eq!(listed("tree --selected"), "./\n  shop/\n    tax.py * +\n  notes.md *");
    assert_eq!(listed("tree build"), "build/ (ignored, so not listed)");
}

#[test]
fn a_large_tree_is_cut_at_the_depth_that_fits() {
    let bench = Bench::new("");
    for number in 0..400 {
        bench.project.write(&format!("top/mid/{number:0100}.txt"), "");
    }
    let tree = bench.ok("tree");
    assert!(tree.contains("mid/ (400 files)") && tree.contains("Cut at depth 2"), "{tree}");
    assert!(bench.ok("tree --full").contains("0399.txt"));
}

#[test]
fn search_groups_by_file_and_counts_what_it_leaves_out() {
    assert_snapshot!(Bench::new(SHOP).ok("search tax --max 3 && search 'def rate' -C 1 && search rate -w --count"), @"
    ## Search Results
    - **Matches**: 3 lines in 2 files
    - **Matching paths**: 1
    - **Left out**: 1; narrow the search, or raise --max

    ### Paths
    shop/tax.py

    ### shop/bill.py
    1: from shop.tax import Tax
    4:     return Tax.rate(1)

    ---

    ## Search Results
    - **Matches**: 1 line in 1 file

    ### shop/tax.py
    6-     @staticmethod
    7:     def rate(
    8-         zone,

    ---

    ## Search Results
    - **Matches**: 3 lines in 2 files
    ");
}

#[test]
fn a_pattern_is_text_or_a_regex() {
    let bench = Bench::new(SHOP);
    let matches = |cmd| bench.ok(cmd).lines().nth(1).unwrap().to_owned();
    assert_eq!(matches("search Tax.rate(1)"), "- **Matches**: 1 line in 1 file");
    assert_eq!(matches("search 'rate('"), "- **Matches**: 2 lines in 2 files");
    assert_eq!(matches("search 'a || b'"), "- **Matches**: 1 line in 1 file");
    assert_eq!(matches("search '^(class|def) '"), "- **Matches**: 2 lines in 2 files");
    assert_eq!(matches(r#"search "zone,\n        day""#), "- **Matches**: 2 lines in 1 file");
    assert_eq!(matches("search import --exclude shop"), "- **Matches**: 1 line in 1 file");
    assert_eq!(matches("search import shop/*.py"), "- **Matches**: 2 lines in 2 files");
    assert_eq!(matches("search rate build/out.py"), "- **Matches**: 1 line in 1 file");
    assert_eq!(matches("search b*.py --mode path"), "- **Matching paths**: 1");
    bench.fails("file_search pattern=( regex=true", "regex");
}

#[test]
fn a_long_line_is_cut_around_its_match() {
    let bench = Bench::new("");
    bench.project.write("big.txt", format!("{0}needle{0}", "é".repeat(2_000_000)));
    let found = bench.ok("search needle");
    assert!(found.contains("éneedleé") && found.len() < 500, "{}", found.len());
}

#[test]
fn a_repeated_search_sees_what_changed_since() {
    let bench = Bench::new(SHOP);
    bench.ok("structure shop");
    assert!(bench.ok("search surcharge").contains("0 lines"));
    bench.project.write("shop/bill.py", "surcharge = 1\n");
    assert!(bench.ok("search surcharge").contains("1: surcharge = 1"));
}

#[test]
fn structure_has_signatures_and_follows_imports() {
    let bench = Bench::new(SHOP);
    assert_snapshot!(bench.ok("structure shop/tax.py build/out.py --expand used_by"), @"
    ## Code Structure
    - **Files**: 2
    - **Related**: 1 (used_by, depth 1)

    ### shop/tax.py
    ```python
    1: import os
    3: RATE
    5: class Tax(Base)
    7:   def rate(zone, day=None)
    ```

    ### build/out.py
    ```python
    1: def rate()
    ```

    ### shop/bill.py
    ```python
    1: from shop.tax import Tax
    3: def total()
    ```
    ");
    assert!(bench.ok("map shop/tax.py --expand used_by --depth 2").contains("### main.py"));
    assert!(
        bench.ok("map main.py --expand uses --signatures no").ends_with("main.py\nshop/bill.py")
    );
}

#[test]
fn commands_of_the_app_are_refused_with_an_alternative() {
    let bench = Bench::new(SHOP);
    for cmd in
        ["chat hi", "models", "manage_worktree op=list", "cd shop", "prompt presets", "call nope"]
    {
        bench.fails(cmd, "the RepoPrompt app");
    }
    assert_eq!(bench.ok("def Tax.rate"), "definitions of Tax.rate");
    bench.fails("impls x", "no implementations of x");
    bench.fails("refs x", "no references of x");
    bench.fails("verify", "no check of None, false");
    for line in ["verify main --staged", "verify --staged main", "verify --staged --base main"] {
        bench.fails(line, r#"no check of Some("main"), true"#);
    }
    assert!(bench.ok("help; describe edit").contains("`on_missing`"));
    assert!(bench.ok("describe call").contains("call TOOL {JSON}"));
    bench.fails("describe agent_run", "needs the RepoPrompt app");
    bench.fails("call help", "a command of its own");
}

proptest! {
    #![proptest_config(seeded(60))]

    /// The first search of a file reads it; later ones ask its sieve first.
    #[test]
    fn a_sieve_never_changes_an_answer(
        texts in prop::collection::vec("[abkSsKſ\u{212a}é .\n]{0,40}", 1..6),
        patterns in prop::collection::vec("[absSké.]{3,4}(\\|[absk]{3})?[?+]?", 8),
    ) {
        let bench = Bench::new("=== a.py\n");
        texts.iter().enumerate().for_each(|(number, text)| bench.project.write(&format!("{number}.txt"), text));
        bench.ok("structure . && search warm");
        for pattern in patterns {
            let named: Vec<_> = (0..texts.len()).map(|number| format!("{number}.txt")).collect();
            let unsieved = bench.ok(&format!("search '{pattern}' {} --mode content", named.join(",")));
            prop_assert_eq!(bench.ok(&format!("search '{pattern}' --mode content")), unsieved);
        }
    }
}
