//! Answers that a name alone would get wrong.

use sextant_context::Procedure;

use super::*;

#[test]
fn the_most_used_function_outranks_namesakes_of_a_library() {
    let steps = || (0..60).map(|number| format!("step{number}"));
    let wrapper: String = steps().map(|it| format!("    def {it}(self): ...\n")).collect();
    let calls: String = steps().map(|it| format!("library.{it}()\n").repeat(30)).collect();
    let mut project = Project::new("=== tax.py\ndef busiest(): ...\ndef rare(): ...\n");
    project.write("wrapper.py", format!("class Wrapper:\n{wrapper}"));
    let ours = "busy()\n".repeat(10) + "rare()\n";
    project.write(
        "app.py",
        format!("import library\nfrom tax import busiest as busy, rare\n{calls}{ours}"),
    );
    let response = ask(&mut project, "the most used functions");
    assert_holds(
        &response,
        "tax.py:1 busiest: 10 uses in 1 file\ntax.py:2 rare: 1 use in 1 file\n<",
    );
}

#[test]
fn the_most_used_of_many_namesakes_is_found() {
    let mut project = Project::new("=== go.mod\nmodule shop\n");
    for number in 0..9 {
        project.write(&format!("p{number}/p.go"), format!("package p{number}\nfunc New() {{}}\n"));
    }
    let calls = "\tp5.New()\n".repeat(7);
    project
        .write("main.go", format!("package main\nimport \"shop/p5\"\nfunc main() {{\n{calls}}}\n"));
    assert_holds(&ask(&mut project, "the most used functions"), "p5/p.go:2 New: 7 uses in 1 file");
    assert_holds(&ask(&mut project, "most used functions in p5/p.go"), "New: 7 uses");
}

#[test]
fn a_test_of_another_package_is_no_namesake() {
    let mut project = Project::new(
        r#"
=== go.mod
module shop
=== pkg/cart/util.go
package cart
func Round() {}
=== pkg/cart/cart.go
package cart
func Total() {}
=== pkg/cart/cart_test.go
package cart
func TestRounding(t *T) { Round() }
=== pkg/tax/util_test.go
package tax
import "shop/pkg/cart"
func TestRate(t *T) { cart.Total() }
=== cart/models.py
class Cart: ...
=== tax/models.py
class Rate: ...
=== tax/tests/test_models.py
def test_rate(): ...
"#,
    );
    let response = ask(&mut project, "tests of pkg/cart/util.go");
    assert_holds(&response, "func TestRounding");
    assert_lacks(&response, "util_test.go");
    assert_lacks(&ask(&mut project, "tests of cart/models.py"), "test_models.py");
    assert_holds(&ask(&mut project, "tests of tax/models.py"), "def test_rate");
}

#[test]
fn a_nested_clone_has_its_own_history() {
    let mut project = Project::committed("=== top.py\ndef top(): ...\n");
    project.git(&["init", "--quiet", "svc"]);
    for (wage, message) in [(1, "Pay wages"), (2, "Double the wages")] {
        project.write("svc/app/pay.py", format!("def pay_wages():\n    return {wage}\n"));
        project.write("svc/app/slip.py", format!("WAGE = {wage}\n"));
        project.git(&["-C", "svc", "add", "--all"]);
        project.git(&["-C", "svc", "commit", "--quiet", "--message", message]);
    }
    let file = ask(&mut project, "who last changed svc/app/pay.py");
    assert_holds(&file, "Double the wages");
    assert_holds(&file, "`git -C svc log -- app/pay.py`");
    assert_holds(
        &ask(&mut project, "who last changed pay_wages?"),
        "`git -C svc log -L1,2:app/pay.py`",
    );
    assert_holds(&ask(&mut project, "history of svc/app"), "in svc/app/pay.py, svc/app/slip.py");
    assert_holds(&ask(&mut project, "what changes with pay.py?"), "svc/app/slip.py (1 of 1)");
}

#[test]
fn a_type_implements_an_interface_by_having_its_methods() {
    let mut project = Project::new(
        r"
=== go.mod
module shop
=== pay/provider.go
package pay
type Namer interface { Name() string }
type Provider interface {
	Namer
	Charge(cents int) error
}
=== card/card.go
package card
type Card struct{}
func (c *Card) Name() string { return c.name }
func (c *Card) Charge(n int) error { return nil }
type Debit struct{ Card }
type Nameless struct{}
func (n Nameless) Charge(cents int) error { return nil }
type Battery struct{}
func (b Battery) Name() string { return b.name }
func (b Battery) Charge(volts float64) error { return nil }
",
    );
    let response = ask(&mut project, "what implements Provider?");
    assert_holds(&response, "2 implementations of interface Provider");
    assert_holds(&response, "2 (has its methods): type Card struct{}");
    assert_holds(&response, "5 (has its methods): type Debit");
}

#[test]
fn implementations_are_named_in_each_language() {
    let cases = [
        (
            "=== a.ts\nexport interface Provider { charge(n: number): void }\n=== b.ts\n\
             import { Provider } from './a';\nclass Card implements Provider { charge(n) {} }\n\
             class Debit extends Card {}\nexport const cash: Provider = { charge(n) {} };\n",
            &[
                "2 implementations",
                "(through Card): class Debit",
                "(a.ts:1)\nb.ts\n  4: export const",
            ][..],
        ),
        (
            "=== Cargo.toml\n[package]\nname = 'a'\n=== src/lib.rs\npub trait Provider { fn charge(&self); }\n\
             struct Card;\nimpl Provider for Card { fn charge(&self) {} }\n\
             struct Battery;\nimpl Battery { fn charge(&self) {} }\n",
            &["1 implementation of", "2: struct Card;"],
        ),
        (
            "=== a.py\nfrom typing import Protocol\nclass Provider(Protocol):\n    def charge(self): ...\n\
             class Card(Provider): ...\nclass Cash:\n    def charge(self): ...\n",
            &["2 implementations", "4: class Card", "(has its methods): class Cash"],
        ),
    ];
    for (files, wanted) in cases {
        for prompt in ["what implements Provider", "which types implement Provider?"] {
            let response = ask(&mut Project::new(files), prompt);
            wanted.iter().for_each(|it| assert_holds(&response, it));
        }
    }
}

#[test]
fn the_words_of_a_survey_are_not_names() {
    let mut project = Project::new(
        "=== deps/zip/zip.c\nstruct dead { int a; };\nint complexity(void) { return 1; }\n\
         === src/main.c\nstatic void forgotten(void) {}\nint main(void) { return 0; }\n",
    );
    let response = ask(&mut project, "any dead code?");
    assert_holds(&response, "forgotten");
    assert_lacks(&response, "deps/");
    assert_eq!(ask(&mut project, "where is the complexity?").procedure, Procedure::Complexity);
    assert_holds(&ask(&mut project, "where is complexity defined?"), "int complexity(void)");
}

#[test]
fn a_plain_word_that_is_to_change_has_an_impact() {
    let mut project = Project::new(
        r"
=== models.py
class Document:
    checksum = ''
def seal(text): ...
def is_intact(document: Document):
    return document.checksum == seal('')
=== go.mod
module shop
=== file.go
package shop
type File struct{ Owner string }
func mine(f File) bool { return f.Owner == me }
=== schema.sql
CREATE TABLE parcels (weight INT);
",
    );
    for (prompt, wanted) in [
        ("what breaks if checksum changes", "5 in is_intact"),
        ("what breaks if seal is removed?", "5 in is_intact"),
        ("what is affected if we drop the owner field?", "1 use of File.Owner"),
        ("what breaks if I drop the weight column", "CREATE TABLE parcels"),
    ] {
        assert_holds(&ask(&mut project, prompt), wanted);
    }
}
