//! `rename` and `move` on the disk: their replies, and the bytes that they keep.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::json;
use sextant_fixture::{Project, sections};

#[cfg(unix)]
use crate::{SEXTANT, command, outcome};
use crate::{SHOP, ask, places, run};

const LANGUAGES: &str = r#"
=== py/tax.py
class Base:
    def rate(self, zone): return zone
class Local(Base):
    def rate(self, zone): return super().rate(zone=zone)
def levy(amount): return Local().rate(amount)
=== py/bill.py
from tax import Local, levy as duty
total = duty(amount=1) + Local().rate(2)
=== ts/cart.ts
export interface Cart { size: number; label: string }
export const make = (size: number, label: string): Cart => ({ size, label });
=== ts/page.tsx
import { make } from "./cart";
function View({ text }: { text: string }) { const { size } = make(1, text); return size; }
export const page = <View text="a"></View>;
=== go/go.mod
module shop
=== go/store.go
package shop
type Source interface { Load() int }
type Disk struct { blocks int }
func (disk Disk) Load() int { return disk.blocks }
=== go/use.go
package shop
func fetch(source Source) int { return source.Load() + Disk{blocks: 1}.Load() }
=== rs/Cargo.toml
[package]
name = "shop"
edition = "2021"
=== rs/src/lib.rs
mod item;
use item::Item;
fn build(price: u8) -> u8 { let Item { mut price } = Item { price }; price += 1; price }
=== rs/src/item.rs
pub struct Item { pub price: u8 }
=== java/Order.java
public class Order { int count; Order(int count) { this.count = count; } }
=== java/Till.java
class Till { int sum() { return new Order(1).count; } }
"#;

type Files = BTreeMap<String, Vec<u8>>;

fn files(project: &Project) -> Files {
    fn visit(root: &Path, path: &Path, found: &mut Files) {
        let name = path.strip_prefix(root).unwrap().to_string_lossy().replace('\\', "/");
        match fs::read_dir(path) {
            Ok(entries) => entries.for_each(|it| visit(root, &it.unwrap().path(), found)),
            Err(_) => _ = found.insert(name, fs::read(path).unwrap()),
        }
    }
    let mut found = Files::new();
    visit(project.path(), project.path(), &mut found);
    found
}

/// A text as some editor would save it, under a comment that is not plain ASCII.
fn saved(path: &str, text: &str, way: u8) -> Vec<u8> {
    let comment = if path.ends_with(".py") || path.ends_with(".toml") { "#" } else { "//" };
    let text = format!("{comment} café\n{text}");
    match way {
        0 => text.replace('\n', "\r\n").into(),
        1 => text.replacen('\n', "\r\n", 2).into(),
        2 => format!("\u{feff}{text}").into(),
        3 => text.trim_end().into(),
        4 => text.chars().map(|it| it as u8).collect(),
        5 if path.ends_with(".ts") => {
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
        }
        _ => text.into(),
    }
}

/// `PATH:LINE:COLUMN` and the word, for each word in the sources.
fn words(files: &Files) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for (path, bytes) in
        files.iter().filter(|(it, _)| !it.ends_with(".toml") && !it.ends_with(".mod"))
    {
        let text = String::from_utf8_lossy(bytes).replace('\0', "");
        for (number, line) in text.lines().enumerate().skip(1) {
            for word in line.split(|c: char| !c.is_alphanumeric()).filter(|it| it.len() > 2) {
                let column = word.as_ptr().addr() - line.as_ptr().addr() + 1;
                found.push((format!("{path}:{}:{column}", number + 1), word.to_owned()));
            }
        }
    }
    found
}

fn runner(cases: u32) -> TestRunner {
    let seed = RngSeed::Fixed(17);
    TestRunner::new(Config {
        cases,
        rng_seed: seed,
        failure_persistence: None,
        ..Config::default()
    })
}

#[test]
fn a_rename_and_its_reverse_restore_every_byte() {
    let sources = sections(LANGUAGES);
    let made = Cell::new(0);
    let cases = (prop::collection::vec(0..7_u8, sources.len()), any::<Index>(), "[a-z]{0,6}");
    let outcome = runner(150).run(&cases, |(ways, word, ending)| {
        let project = Project::new("");
        for ((path, text), way) in sources.iter().zip(ways) {
            project.write(path, saved(path, text, way));
        }
        let before = files(&project);
        let (target, old) = word.get(&words(&before)).clone();
        let new = format!("{}Zq{ending}", &old[..1]);
        let reply = ask(&project, &["rename", &target, &new]);
        if reply["ok"] == true {
            made.update(|it| it + 1);
            let (there, _) =
                words(&files(&project)).into_iter().find(|(_, it)| *it == new).unwrap();
            let back = ask(&project, &["rename", &there, &old]);
            prop_assert!(back["ok"] == true, "{reply}\n{back}");
        }
        prop_assert!(files(&project) == before, "{target}: {reply}");
        Ok(())
    });
    outcome.unwrap();
    assert!(made.get() > 60, "only {} renames were made", made.get());
}

#[cfg(unix)]
#[test]
fn a_failure_at_any_write_leaves_the_tree_as_it_was() {
    let commands =
        prop::sample::select(vec!["rename vat_rate levy", "move shop/tax.py shop/new/levy.py"]);
    let outcome =
        runner(16).run(&(1..7_usize, any::<Index>(), commands), |(users, victim, line)| {
            let project = Project::new(SHOP);
            for number in 0..users {
                // The system lets no file grow as large as this one.
                let padding = if number == victim.index(users) { 20_000 } else { 0 };
                let text =
                    "from shop.tax import vat_rate\n".to_owned() + &"# padding\n".repeat(padding);
                project.write(&format!("shop/user{number}.py"), text);
            }
            let before = files(&project);
            let script = format!("ulimit -f 100; exec \"$0\" {line}");
            let (status, said, _) =
                outcome(command(&project, "sh", &["-c", &script, SEXTANT]).output().unwrap());
            prop_assert!(status == 1 && said.contains("all of it has been undone"), "{said}");
            prop_assert!(files(&project) == before && !project.path().join("shop/new").exists());
            Ok(())
        });
    outcome.unwrap();
}

#[test]
fn a_dry_run_shows_the_lines_and_the_real_one_names_them() {
    let project = Project::new(SHOP);
    project.write("jobs.yaml", "run: shop.tax.vat_rate\n");
    let before = files(&project);
    let unsure = "\n\nNot certain, so left alone (1 line):\njobs.yaml:1: run: shop.tax.vat_rate  [setting]\n";
    let (status, dry, _) = run(&project, &["rename", "vat_rate", "levy", "--dry-run"]);
    assert_eq!(
        (status, &*dry),
        (
            0,
            &*format!(
                "Would rename function `vat_rate` to `levy`: 3 lines of 2 files. Verified: no new error.\n\
             shop/bill.py:1: from shop.tax import levy\n\
             shop/bill.py:5: return price + levy('eu')\n\
             shop/tax.py:1: def levy(zone):{unsure}"
            )
        )
    );
    assert_eq!(files(&project), before);
    let reply = ask(&project, &["rename", "vat_rate", "levy"]);
    assert_eq!(
        format!("{}\n", reply["text"].as_str().unwrap()),
        format!(
            "Renamed function `vat_rate` to `levy`: 3 lines of 2 files. Verified: no new error.\n\
             shop/bill.py: 1, 5\nshop/tax.py: 1{unsure}"
        )
    );
    assert_eq!(reply["files"], json!(["shop/bill.py", "shop/tax.py"]));
    assert_eq!(places(&reply["unsure"]), ["jobs.yaml:1"]);
}

#[test]
fn a_refusal_or_a_mistyped_flag_changes_nothing() {
    let project = Project::new(SHOP);
    let before = files(&project);
    for (line, why) in [
        ("rename vat_rate total", "clash"),
        ("rename vat_rate levy --dryrun", "usage"),
        ("move shop/tax.py shop/bill.py", "already exists"),
        ("move shop shop/inner", "into itself"),
        ("move shop/tax.py ../tax.py", "outside"),
    ] {
        let (status, said, _) = run(&project, &["exec", line]);
        assert!(status == 1 && said.contains(why), "{line}: {said}");
    }
    assert_eq!(files(&project), before);
}

#[test]
fn only_the_command_line_reaches_above_its_folder() {
    let project = Project::committed(SHOP);
    project.write("app.py", "from shop.tax import vat_rate\n");
    let (status, said, _) = run(&project, &["-C", "shop", "exec", "rename vat_rate levy"]);
    assert!(status == 1 && said.contains("`../app.py` would change too"), "{said}");
    let (status, said, _) = run(&project, &["-C", "shop", "move", "tax.py", "levy.py"]);
    assert!(status == 0 && said.contains("\n../app.py: 1\nbill.py: 1"), "{said}");
}

#[test]
fn a_plain_move_says_what_it_broke_and_its_remedy_works() {
    let project = Project::committed(
        "=== my lib/a.ts\nexport const a = 1;\n=== b.ts\nimport { a } from './my lib/a';\r\n",
    );
    let (_, said, _) =
        run(&project, &["exec", "select add b.ts 'my lib' && file move 'my lib' lib"]);
    assert!(said.contains("This left 1 line of 1 file with the old path:\nb.ts: 1\n"), "{said}");
    let remedy = said.rsplit('`').nth(1).unwrap();
    assert_eq!(run(&project, &["exec", remedy]).0, 0, "{remedy}");
    assert_eq!(files(&project)["b.ts"], b"import { a } from './lib/a';\r\n");
    assert!(run(&project, &["exec", "select get --files"]).1.contains("lib/a.ts"));
}

#[test]
fn new_lines_end_as_their_neighbours_do() {
    let project = Project::new(SHOP);
    project.write("shop/all.py", "\u{feff}from . import bill, tax\r\nx = 1");
    assert_eq!(run(&project, &["move", "shop/tax.py", "shop/money/"]).0, 0);
    let all = "\u{feff}from . import bill\r\nfrom .money import tax\r\nx = 1";
    assert_eq!(String::from_utf8_lossy(&files(&project)["shop/all.py"]), all);
}
