//! `impls`, and what `refs` says where it resolves no use.

use serde_json::json;
use sextant_fixture::Project;

use crate::{ask, places, run};

const STORES: &str = "
=== store.py
from abc import ABC
class Store(ABC):
    def save(self): ...
class Disk(Store): ...
class Tape(Disk):
    def save(self): ...
class Draft:
    def save(self): ...
class Full(OSError): ...
class NoRoom(Full): ...
=== go.mod
module example.com/a
=== a.go
package a
type Source interface{ Fetch(key string) string }
type Web struct{}
func (Web) Fetch(key string) string { return key }
type Index struct{}
func (Index) Fetch(at int) int { return at }
=== Cargo.toml
[package]
name = 'a'
=== src/lib.rs
trait Shape { fn area(&self); }
trait Solid: Shape {}
struct Cube;
impl Shape for Cube { fn area(&self) {} }
fn draw<T: Shape>(_: T) {}
=== log.ts
interface Sink { write(line: string): void }
class Console implements Sink { write(line: string) {} }
const silent: Sink = { write() {} };
";

/// The notes of an answer's rows.
fn notes(project: &Project, args: &[&str]) -> Vec<String> {
    let note = |line: &str| Some(line.rsplit_once("  [")?.1.trim_end_matches(']').to_owned());
    run(project, args).1.lines().filter_map(note).collect()
}

#[test]
fn impls_lists_heirs_at_any_remove() {
    let project = Project::committed(STORES);
    for (target, expected) in [
        ("Store", &["class Disk", "class Tape, through Disk"][..]),
        ("Store.save", &["method Tape.save"]),
        ("OSError", &["class Full", "class NoRoom, through Full"]),
        ("Source", &["struct Web, has its methods"]),
        ("Source.Fetch", &["method Web.Fetch, has its methods"]),
        ("Shape", &["trait Solid", "struct Cube"]),
        ("Shape::area", &["method Cube.area"]),
        ("Sink", &["class Console", "object silent"]),
        ("Sink.write", &["method Console.write", "method silent.write"]),
    ] {
        assert_eq!(notes(&project, &["impls", target]), expected, "{target}");
    }
    assert_eq!(places(&ask(&project, &["impls", "store.py:4"])["definitions"]), ["store.py:5"]);
    assert_eq!(
        run(&project, &["exec", "impls Tape"]).1,
        "No implementation of `Tape` was found.\n"
    );
}

const APP: &str = r#"
=== app/__init__.py
=== app/main.py
from app import shop
shop.Cart().total()
=== app/shop.py
from django.db import models
class Cart:
    def total(self): ...
    def item_count(self): ...
    def on_empty(self): ...
    def send(self, event): hooks[f"on_{event}"]()
class Order(models.Model):
    def clean(self): ...
@router.get("/")
def home(): ...
def nightly(): ...
def _forgotten(): ...
def other(_forgotten): return _forgotten
=== app/migrations/first.py
def upgrade(): ...
=== web/page.tsx
export default function Page() {}
=== src/lib.rs
#[derive(Debug, Deserialize)]
struct Guard { subject: u32 }
impl Drop for Guard { fn drop(&mut self) {} }
=== templates/cart.html
{{ cart.item_count }}
=== .env
NIGHTLY_TOKEN=nightly/Zx81hQp0aVb7
"#;

#[test]
fn a_name_is_unused_only_if_nothing_may_use_it() {
    let project = Project::committed(APP);
    for (target, expected) in [
        ("item_count", "name only"),
        ("on_empty", "definition: its name may be put together from \"on_\""),
        ("Page", "definition: no code imports its file, which may be loaded by its path"),
        ("Guard.drop", "definition: `Drop` is not the project's, and may use it"),
        ("subject", "definition: a derive on its type may read or fill it"),
        ("clean", "definition: `Model` is not the project's, and may use it"),
        ("home", "definition: `get` may hand it to a framework"),
        ("upgrade", "definition: no code imports its file, which may be loaded by its path"),
    ] {
        assert_eq!(notes(&project, &["refs", target]), [expected]);
        let answer = ask(&project, &["refs", target]);
        assert_eq!((&answer["references"], &answer["unused"]), (&json!([]), &json!(false)));
        assert!(
            answer["text"]
                .as_str()
                .unwrap()
                .ends_with("may be in use, though no use was resolved.")
        );
    }
    let unused = ask(&project, &["refs", "_forgotten"]);
    assert_eq!(
        unused["text"],
        "No use of `_forgotten` was found, and nothing else holds its name."
    );
    assert_eq!(unused["unused"], true);
    let context = run(&project, &["compile", "who calls item_count?"]).1;
    assert!(context.contains("templates/cart.html") && !context.contains("No uses"), "{context}");
}

#[test]
fn a_line_that_only_holds_the_name_keeps_its_secret() {
    let answer = ask(&Project::committed(APP), &["refs", "nightly"]);
    assert_eq!(places(&answer["mentions"]), [".env:1"]);
    assert!(!answer.to_string().contains("Zx81"), "{answer}");
}

#[test]
fn a_use_through_a_base_is_marked() {
    let text = "=== a.py\nclass A:\n    def f(self): self.f()\nclass B(A):\n    def f(self): ...\n";
    let project = Project::committed(text);
    assert_eq!(notes(&project, &["refs", "B.f"]), ["likely, through A.f, in A.f"]);
    assert_eq!(
        ask(&project, &["refs", "B.f"])["references"],
        json!([{ "path": "a.py", "line": 2, "kind": "call", "confidence": "likely", "enclosing": "A.f", "via": "base", "through": "A.f" }])
    );
}

#[test]
fn def_shows_a_short_body_whole_and_says_where_the_rest_of_a_long_one_is() {
    let steps = "        step()\n".repeat(200);
    let project = Project::new(&format!(
        "=== a.py\n@cached\ndef key():\n    password = 'hunter2-Xk29fj3Lq'\n    return password\n\
         class Job:\n    def start(self):\n{steps}    def stop(self):\n        pass\n"
    ));
    let short = run(&project, &["def", "key"]).1;
    let body =
        "1\t@cached\n2\tdef key():\n3\t    password = '[redacted]'\n4\t    return password\n";
    assert!(short.starts_with(&format!("a.py:2: def key():  [function key]\n{body}")), "{short}");
    project.write("b.py", "API_KEY = 'hunter2-Xk29fj3Lq'\n");
    assert!(run(&project, &["def", "API_KEY"]).1.starts_with("b.py:1: API_KEY = '[redacted]'"));
    let long = run(&project, &["def", "start"]).1;
    assert_eq!(long.matches("def start(self)").count(), 1, "{long}");
    assert!(long.ends_with("125\t        step()\n… 81 more lines in a.py:126-206\n"), "{long}");
    let class = run(&project, &["def", "Job"]).1;
    assert!(
        class.ends_with("207\t    def stop(self):\n… 191 more lines in a.py:17-208\n"),
        "{class}"
    );
    assert_eq!(ask(&project, &["def", "start"])["definitions"][0]["endLine"], 206);
}

#[test]
fn refs_names_the_function_around_each_use() {
    let project = Project::new(
        "=== a.ts\nexport function rate() {}\nclass Cart {\n  total() {\n    return { tax: \
         [1].map(() => rate()) };\n  }\n}\nconst usual = rate();\nrate();\n\
         test(\"rates\", () => rate());\n",
    );
    assert_eq!(notes(&project, &["refs", "rate"]), ["in Cart.total", "in usual"]);
    assert_eq!(ask(&project, &["refs", "rate"])["references"][0]["enclosing"], "Cart.total");
}
