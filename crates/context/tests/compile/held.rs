//! What the model has read and edited, and what an answer says that it quotes.

use sextant_index::BlobId;

use super::*;

const FEE: &str =
    "def fee(grams):\n    base = 3\n    extra = grams // 100\n    return base + extra\n";
const ASK: &str = "show me fee";

fn project(text: &str) -> Project {
    let project = Project::new("=== README.md\nFees\n");
    project.write("fee.py", text);
    project
}

fn read(text: &str, lines: &str) -> String {
    format!("read:{}:{lines}:fee.py", BlobId::of(text.as_bytes()))
}

fn edit(hunks: &str) -> String {
    format!("edit:fee.py\0--- fee.py\n+++ fee.py\n{hunks}")
}

fn is_quoted(now: &str, seen: Vec<String>) -> bool {
    let response = answer(&mut project(now), &CompileRequest { seen: Some(seen), ..request(ASK) });
    !response.quoted.is_empty()
}

#[test]
fn a_file_is_held_through_the_models_own_edits_alone() {
    let edited = FEE.replace("    base = 3\n", "").replace("extra\n", "extra\n    # done");
    let edits = [
        edit("@@ -2,1 +1,0 @@\n-    base = 3\n"),
        edit(
            "@@ -3 +3,2 @@\n     return base + extra\n+    # done\n\\ No newline at end of file\n",
        ),
    ];
    let after = |first: &[String]| [first, &edits].concat();
    let quoted = ask(&mut project(FEE), ASK).keys;
    for first in [vec![read(FEE, "1-4")], quoted] {
        assert!(!is_quoted(&edited, after(&first)));
        assert!(is_quoted(&edited.replace("100", "200"), after(&first)));
        assert!(is_quoted(&edited, [&first, &edits[1..]].concat()));
    }
    assert!(is_quoted(&edited, after(&[read(FEE, "1-2")])));
    assert!(is_quoted(&edited, after(&[])));
}

#[test]
fn a_later_read_of_another_text_outdates_an_earlier_one() {
    assert!(!is_quoted(FEE, vec![read("other", "1-1"), read(FEE, "1-4")]));
    assert!(is_quoted(FEE, vec![read(FEE, "1-4"), read("other", "1-1")]));
}

#[test]
fn a_key_that_fits_no_file_only_costs_a_repeat() {
    let keys = [
        read(FEE, "9-4000000000"),
        read(FEE, "4-1"),
        "read:zz:1-4:fee.py".to_owned(),
        edit("@@ -1 +0,1 @@\n+x\n"),
        edit("@@ -9,1 +99,0 @@\n-x\n"),
        edit("@@ -2,1 +2,0 @@\n-x\n@@ -1,1 +0,0 @@\n-y"),
        edit("@@ +1\né"),
    ];
    for key in keys {
        assert!(is_quoted(FEE, vec![key.clone()]), "{key}");
    }
}

#[test]
fn the_answer_says_which_lines_it_quotes_and_where() {
    let response = ask(&mut project(FEE), ASK);
    let [file] = &response.quoted[..] else { panic!("{:?}", response.quoted) };
    let [lines] = &file.verbatim[..] else { panic!("{file:?}") };
    assert_eq!((&*file.path, file.whole, lines.first, lines.last), ("fee.py", true, 1, 4));
    assert_eq!(response.text.lines().nth(lines.row as usize), Some("1\tdef fee(grams):"));
}

#[test]
fn a_masked_or_clipped_line_is_not_given() {
    for line in ["password = \"hunter2-Xk29fjQ1\"".to_owned(), "base = 1 + ".repeat(300) + "1"] {
        let response = ask(&mut project(&FEE.replace("base = 3", &line)), ASK);
        let file = &response.quoted[0];
        let runs: Vec<_> = file.verbatim.iter().map(|lines| (lines.first, lines.last)).collect();
        assert_eq!((file.whole, runs), (false, vec![(1, 1), (3, 4)]));
    }
}
