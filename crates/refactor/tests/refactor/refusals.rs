use crate::refused;

const CRATE: &str = "=== Cargo.toml\n[package]\nname = \"shop\"\nedition = \"2021\"\n";

#[test]
fn a_clash() {
    refused("rename rate levy", "clash", "=== a.py\ndef rate(): ...\n?def levy(): ...\n");
    refused(
        "rename rate levy",
        "clash",
        "
=== a.ts
export function rate() {}
=== b.ts
import { rate } from './a';
?import { levy } from 'taxes';
",
    );
    refused(
        "rename Base.save keep",
        "clash",
        "
=== a.py
class Base:
    def save(self): ...
class Heir(Base):
?    def keep(self): ...
",
    );
    refused(
        "rename note log",
        "clash",
        "
=== go.mod
module shop
=== a.go
package shop
func note() {}
=== b.go
package shop
?import \"log\"
func run() { log.Print() }
",
    );
}

#[test]
fn a_name_that_would_be_shadowed_or_would_shadow() {
    refused(
        "rename rate levy",
        "shadowed",
        "
=== a.py
def rate(): ...
def total(levy):
?    return rate() + levy
",
    );
    refused("rename size len", "would shadow", "=== a.py\ndef size(): ...\n?print(len([]))\n");
    refused(
        "rename Rate rate",
        "out of reach",
        "
=== go.mod
module shop
=== tax/tax.go
package tax
func Rate() {}
=== a.go
package shop
import \"shop/tax\"
?func run() { tax.Rate() }
",
    );
}

#[test]
fn a_keyword_or_what_is_no_name() {
    refused("rename rate lambda", "keyword", "=== a.py\ndef rate(): ...\n");
    refused("rename rate class", "keyword", "=== a.ts\nfunction rate() {}\n");
    refused("rename rate match", "keyword", &format!("{CRATE}=== src/lib.rs\nfn rate() {{}}\n"));
    refused("rename rate a.b", "not a name", "=== a.py\ndef rate(): ...\n");
    refused("rename rate rate", "already", "=== a.py\ndef rate(): ...\n");
}

#[test]
fn a_name_that_a_library_or_the_language_fixes() {
    refused(
        "rename Form.clean tidy",
        "`Base`",
        "
=== a.py
from forms import Base
class Form(Base):
?    def clean(self): return super().clean()
",
    );
    refused("rename a.py:2:4 cwd", "library", "=== a.py\nimport os\nos.getcwd()\n");
    refused(
        "rename Cart.__len__ size",
        "must keep",
        "=== a.py\nclass Cart:\n?    def __len__(self): ...\n",
    );
    refused(
        "rename Cart.fmt show",
        "Display",
        &format!(
            "{CRATE}=== src/lib.rs
struct Cart;
impl std::fmt::Display for Cart {{
?    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {{ Ok(()) }}
}}
"
        ),
    );
    refused(
        "rename Job.run go",
        "library",
        "=== Job.java\nclass Job extends Thread {\n?    @Override public void run() {}\n}\n",
    );
    refused(
        "rename Cart.String Text",
        "standard library",
        "
=== a.go
package shop
type Cart struct{}
?func (Cart) String() string { return \"\" }
",
    );
    refused(
        "rename Job.show toString",
        "taken",
        "=== Job.java\nclass Job { public String show() { return null; } }\n",
    );
}

#[test]
fn a_target_that_is_not_one_thing() {
    refused("rename a.py:1:2 levy", "stands at", "=== a.py\ndef rate(): ...\n");
    refused(
        "rename rate levy",
        "any of these",
        "=== a.py\n?def rate(): ...\n=== b.py\n?def rate(): ...\n",
    );
    refused("rename rate levy", "matched by name", "=== a.rb\n?def rate; end\n");
    refused(
        "rename tax levy",
        "`move`",
        &format!("{CRATE}=== src/lib.rs\n?mod tax;\n=== src/tax.rs\n"),
    );
}

#[test]
fn a_name_that_a_star_would_not_bring() {
    let files = "=== a.py\ndef rate(): ...\n=== b.py\nfrom a import *\n?rate()\n";
    refused("rename rate _rate", "out of reach", files);
}

#[test]
fn a_java_local_inside_another_of_that_name() {
    let files = "=== A.java
class A {
  void run(int count) {
    Runnable r = () -> { int size = 1; };
  }
}
";
    refused("rename A.java:3:30 count", "in scope", files);
    refused("rename A.java:2:16 size", "in scope", files);
}

#[test]
fn a_path_that_is_not_indexed() {
    refused("move made.ts out.ts", "ignored", "=== .gitignore\nmade.ts\n=== made.ts\nexport {};\n");
}
