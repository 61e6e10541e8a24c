use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn read(text: &str) -> Prompt {
    sextant_lang::register();
    Prompt::new(text)
}

fn frames(text: &str) -> Vec<String> {
    let places = read(text).places.into_iter().filter(|place| place.is_frame);
    let describe = |PathMention { path, line, function, .. }| {
        format!("{path}:{} {}", line.unwrap_or_default(), function.unwrap_or_default())
    };
    places.map(|place| describe(place).trim().to_owned()).collect()
}

fn code_names(text: &str) -> Vec<String> {
    let names = read(text).names.into_iter();
    names.filter(|name| name.strength == Strength::Code).map(|name| name.text).collect()
}

#[test]
fn frames_are_read_innermost_first() {
    for (trace, expected) in [
        (
            "  File \"/x/a.py\", line 3, in outer\n    f()\n  File \"/my dir/b.py\", line 9, in inner",
            &["/my dir/b.py:9 inner", "/x/a.py:3 outer"][..],
        ),
        ("  File \"C:\\x\\a.py\", line 3, in f\r\n", &["/x/a.py:3 f"]),
        ("tests/a.py:4: in test_f\nshop/b.py:7: in f", &["shop/b.py:7 f", "tests/a.py:4 test_f"]),
        ("~/lib/shop/b.py in total(self, cart)", &["~/lib/shop/b.py:0 total"]),
        (
            "    at async Cart.total (file:///app/a.js:3:9)\n    at /app/b.ts:4:1",
            &["/app/a.js:3 total", "/app/b.ts:4"],
        ),
        (
            "main.(*Cart).Total.func1(0xc0, {0x1})\n\t/build/cart.go:12 +0x1d",
            &["/build/cart.go:12 Total"],
        ),
        ("\tat com.shop.Cart.total(Cart.java:31)", &["com/shop/Cart.java:31 total"]),
        ("   at Shop.Cart.Total(Int32 n) in /src/Cart.cs:line 8", &["/src/Cart.cs:8 Total"]),
        ("error[E0061]: wrong\n  --> src/a.rs:2:13", &["src/a.rs:2"]),
        ("thread 'main' panicked at src/a.rs:5:1:\nboom", &["src/a.rs:5"]),
        ("src/a.ts(3,7): error TS2554: Expected 2", &["src/a.ts:3"]),
        ("\x1b[96msrc/a.ts\x1b[0m:\x1b[93m3\x1b[0m:7 - error TS2554", &["src/a.ts:3"]),
        ("look at a.py:3 please", &[]),
    ] {
        assert_eq!(frames(trace), expected, "{trace}");
    }
}

#[test]
fn a_mention_keeps_its_line() {
    for text in
        ["why is a/b.py:12 slow?", "see line 12 of a/b.py.", "`a/b.py` line 12", "(@a/b.py#L12)"]
    {
        let place = read(text).places.remove(0);
        assert_eq!((place.path.as_str(), place.line), ("a/b.py", Some(12)), "{text}");
    }
}

#[test]
fn code_is_told_from_words() {
    assert_eq!(
        code_names(
            "Why don't `total`, run(), lines::locate, HTTPServer and get_id work on GitHub?"
        ),
        ["total", "run", "lines.locate", "HTTPServer", "get_id"]
    );
    assert_eq!(code_names("谁调用了orderTotal？"), ["orderTotal"]);
    assert_eq!(code_names("fix(cart): the item(s) and URLs since 44cb2cad or cb2cad1e"), [""; 0]);
}

#[test]
fn quotations_options_and_messages_are_literals() {
    let prompt =
        read("it's 'not a cart', isn't it? “Too many” with --dry-run\nKeyError: no such zone");
    assert_eq!(prompt.literals, ["no such zone", "not a cart", "Too many", "--dry-run"]);
}

#[test]
fn a_name_is_no_cue() {
    assert!(!read("where is test_history in tests/import.py").wording.has(Cue::Tests));
    assert!(read("ok, could you please rename it").wording.has(Cue::Edit));
}

#[test]
fn a_huge_prompt_keeps_its_head_and_tail() {
    let prompt = read(&format!("first_name {} last_name", "é log\n".repeat(200_000)));
    assert!(prompt.text.len() < 20_000);
    assert_eq!(code_names(&prompt.text), ["first_name", "last_name"]);
}

const PIECES: &str = "(File \"|\", line |, in |at |-->|\\.py|\\.go|\\.java|line | of |Error: |\\+0x|<!--|::|99999999999|[ \n\t\r\x1b\\[m()\"'`:,.@/\\\\#0-9a-cA-C_é调“”→-]|\\PC)";

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn what_is_found_was_written(pieces in prop::collection::vec(PIECES, 0..60)) {
        let prompt = read(&pieces.concat());
        prop_assert!(!prompt.text.contains(|c: char| c.is_control() && !c.is_whitespace()));
        for name in &prompt.names {
            prop_assert!(prompt.text.contains(name.last()), "{name:?}");
        }
        prop_assert!(prompt.places.iter().all(|place| !place.path.is_empty()));
    }

    #[test]
    fn a_printed_trace_is_read_back(
        trace in prop::collection::vec(("/[a-z]{1,6}/[a-zé_-]{1,8}", 1..99_999_u32, "do[A-Z][a-z]{0,6}"), 1..6),
        language in 0..3,
    ) {
        let trace = trace.into_iter().unique().collect_vec();
        let extension = ["py", "ts", "go"][language as usize];
        let mut lines = trace.iter().map(|(path, line, name)| match extension {
            "py" => format!("  File \"{path}.py\", line {line}, in {name}\n    pass"),
            "ts" => format!("    at Cart.{name} ({path}.ts:{line}:7)"),
            _ => format!("shop.(*Cart).{name}(0x1)\n\t{path}.go:{line} +0x2f"),
        }).collect_vec();
        if extension == "py" {
            lines.reverse();
        }
        let expected = trace.iter().map(|(path, line, name)| format!("{path}.{extension}:{line} {name}"));
        prop_assert_eq!(frames(&format!("it broke:\n{}", lines.join("\n"))), expected.collect_vec());
    }
}
