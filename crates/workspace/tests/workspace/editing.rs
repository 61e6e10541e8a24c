use std::fs;

use insta::assert_snapshot;
use proptest::prelude::*;
use serde_json::json;
use sextant_syntax::Utf16;

use crate::{Bench, seeded};

const SOURCE: &str = "# café\ndef total(price):\n    tax = 7\n    return price + tax\n";

fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|c| c as u8).collect()
}

#[test]
fn each_ordinary_way_of_saving_is_read_searched_and_edited_without_loss() {
    let ways: [fn(&str) -> Vec<u8>; 8] = [
        |text| text.into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n")).into(),
        |text| text.trim_end().into(),
        latin1,
        |text| Utf16::Little.encode(&text.replace('\n', "\r\n")),
        |text| Utf16::Big.encode(text.trim_end()),
    ];
    let look = "read 'my café.py' 2; search '^# caf'; search 'tax$' -C 1; map 'my café.py'";
    let clean = Bench::new(&format!("=== my café.py\n{SOURCE}")).ok(look);
    assert!(
        clean.contains("2–4 of 4")
            && clean.contains("1: # café")
            && clean.contains("4:     return")
    );
    for saved in ways {
        let bench = Bench::new("");
        bench.project.write("my café.py", saved(SOURCE));
        assert_eq!(bench.ok(look).replace('\u{fffd}', "é"), clean);
        assert!(bench.ok("read 'my café.py'").contains("```python\n# caf"));
        bench.ok(r#"edit 'my café.py' "7\n    return" "8\n    tax += 1\n    return""#);
        assert_eq!(bench.bytes("my café.py"), saved(&SOURCE.replace("7\n", "8\n    tax += 1\n")));
    }
}

#[test]
fn damaged_utf16_is_left_alone() {
    let bench = Bench::new("");
    let saved = [Utf16::Little.encode("a = 1\n"), vec![0, 0xd8]].concat();
    bench.project.write("a.ps1", &saved);
    bench.fails("edit a.ps1 1 2", "damaged UTF-16");
    assert_eq!(bench.bytes("a.ps1"), saved);
}

#[test]
fn a_miss_shows_the_nearest_text_and_why_it_differs() {
    let bench = Bench::new(&format!("=== a.py\n{SOURCE}"));
    assert_snapshot!(bench.fails(r#"edit a.py "tax = 7\n  return price + tax" x"#, "not in"), @"
    Error: the search text is not in `a.py`. The nearest text is on lines 3-4. It differs only in white space.
    ```text
        tax = 7
        return price + tax
    ```

    Nothing changed. That is an error unless failOnNoopEdits: false is given.
    ");
    bench.fails("edit a.py 'def total(prices):' x", "on line 2.\n```text\ndef total(price):\n```");
    bench.fails("edit a.py 'tx = 8' x", "on line 3");
    bench.fails("edit a.py 'zebra crossing' x", "Nothing in the file is like it");
    bench.project.write("a.py", latin1(SOURCE));
    bench.fails("edit a.py '# café' x", "not UTF-8");
    bench.project.write("a.py", SOURCE.replacen('\n', "\r\n", 2));
    bench.fails(r#"edit a.py "(price):\n    tax" x"#, "mixes line ends");
}

#[test]
fn only_a_no_op_can_be_allowed() {
    let bench = Bench::new("=== a.txt\naaa b b\n");
    assert!(bench.run_ungated("edit a.txt absent x && edit a.txt aaa aaa").ok);
    let partly = r#"apply_edits {"path":"a.txt","edits":[{"search":"absent","with":""},{"search":"aaa","with":""}]}"#;
    for cmd in ["edit a.txt b x", "edit a.txt aa x", "edit absent.txt a b", partly] {
        assert!(!bench.run_ungated(cmd).ok, "{cmd}");
    }
    assert_eq!(bench.bytes("a.txt"), b"aaa b b\n");
}

#[test]
fn pairs_keep_the_text_as_typed() {
    let bench = Bench::new("=== a.py\nx = 007\n");
    bench.ok("apply_edits path=a.py search=007 replace=True");
    bench.ok(r#"file_actions action=create path=b.json content='{"b": 1.0,  "a": 2}'"#);
    assert_eq!(bench.bytes("a.py"), b"x = True\n");
    assert_eq!(bench.bytes("b.json"), br#"{"b": 1.0,  "a": 2}"#);
}

#[test]
fn text_escaped_once_too_often_is_decoded() {
    let bench = Bench::new("=== a.txt\none\ntwo\n");
    assert_snapshot!(bench.ok(r"edit a.txt 'one\ntwo' '1\n2' --verbose"), @"
    ## Apply Edits
    - **Path**: `a.txt`
    - **Requested**: 1
    - **Applied**: 1
    - **Lines changed**: 2

    ```diff
    --- a/a.txt
    +++ b/a.txt
    @@ -1,2 +1,2 @@
    -one
    -two
    +1
    +2
    ```
    ");
}

#[test]
fn a_deleted_folder_leaves_a_copy_and_the_selection() {
    let bench = Bench::new("=== old/deep/a.txt\nkept\n");
    let report = bench.run_ungated("select old && file delete old && select get").text;
    let copy = report.split('`').find(|part| part.contains("deleted")).unwrap();
    assert_eq!(fs::read_to_string(format!("{copy}/deep/a.txt")).unwrap(), "kept\n");
    assert!(!bench.has("old") && report.ends_with("- **Files**: 0\n- **Tokens**: 0"), "{report}");
}

#[cfg(unix)]
#[test]
fn an_edit_keeps_the_mode_and_goes_through_a_link() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let bench = Bench::new("=== run.sh\necho old\n");
    let (file, link) = (bench.project.path().join("run.sh"), bench.project.path().join("link"));
    fs::set_permissions(&file, fs::Permissions::from_mode(0o750)).unwrap();
    symlink("run.sh", &link).unwrap();
    bench.ok("edit link old new");
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o750);
    assert!(link.is_symlink());
    assert!(bench.run_ungated("file move link moved && file delete moved").ok);
    assert_eq!(bench.bytes("run.sh"), b"echo new\n");
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn an_edit_changes_only_the_matched_bytes(
        parts in prop::collection::vec(prop::collection::vec(prop::sample::select(&b"ab \r\n\\\xe9\xef\xbb\xbf\xff"[..]), 0..12), 1..5),
        search in "#[ab\\\\é ]{0,3}Y",
        replace in "[ab#Y$1\\\\ ]{0,5}",
        all: bool,
    ) {
        let bench = Bench::new("");
        let before = parts.join(search.as_bytes());
        bench.project.write("f", &before);
        let args = json!({ "path": "f", "search": search, "replace": replace, "all": all });
        let is_applied = bench.run(&format!("apply_edits {args}")).ok;
        prop_assert_eq!(is_applied, search != replace && (parts.len() == 2 || (all && parts.len() > 2)));
        prop_assert_eq!(bench.bytes("f"), if is_applied { parts.join(replace.as_bytes()) } else { before });
    }
}
