use proptest::prelude::*;
use sextant_facts::Language::{self, *};

use super::fault;

/// Sound code that is full of brackets and quotes which do not count.
const SOUND: [(Language, &str); 6] = [
    (Scala, "val a = s\"$${${f(\")\")}\" + '(' + 'symbol + '{ 1 }\n"),
    (Swift, "let a = \"\\(f(\")\"))\" + #\"\"(\\\"# + b/c\n"),
    (Php, "<?xml ( ?>'<?php #[A]\nif ($a) { // ( ?>'<?= \"{$a[\"(\"]}\" . <<<END\n  '\n  END; }\n"),
    (Lua, "--[==[ ]] ( ]==]\nrepeat f(function() return [[(]] end, '(') until a -- do\n"),
    (Elixir, "def a?(b), do: [?(, :end, b.end, ~r/(/, ~s(\"), \"#{fn -> \"}\" end}\"]\n"),
    (
        Ruby,
        "class A\n  def end? = a.class / 2\n  def b(if: %w[( [a]]) = ?(\n  def c\n    return if d =~ /\\/(#{e}/\n    while f do g(<<~X, :end) end\n      '\n    X\n  end\nend\n",
    ),
];

fn placed(language: Language, text: &str) -> Option<String> {
    let fault = fault(language, text)?;
    let line = 1 + text[..fault.span.start as usize].matches('\n').count();
    Some(format!("{line}: {}", fault.message))
}

#[test]
fn only_brackets_in_code_count() {
    for (language, text) in SOUND {
        assert_eq!(placed(language, text), None, "{text}");
        for (damage, message) in [
            (")", "`)` closes nothing"),
            ("{", "`{` is never closed"),
            ("\"a", "this string is never closed"),
        ] {
            let expected = format!("{}: {message}", text.lines().count() + 1);
            assert_eq!(placed(language, &format!("{text}{damage}\n")), Some(expected), "{text}");
        }
    }
}

#[test]
fn a_missing_closer_is_placed_at_what_lacks_it() {
    let ruby = "class A\n  def a\n    if b\n      c\n  end\n\n  def d\n  end\nend\n";
    assert_eq!(placed(Ruby, ruby).unwrap(), "3: `if` is never closed");
    let scala =
        "class A {\n  def a(b: Int,\n      c: Int) {\n  }\n  def d() {\n  def e() {\n  }\n}\n";
    assert_eq!(placed(Scala, scala).unwrap(), "5: `{` is never closed");
    let quotes = "a = 1\nputs \"b\nputs \"c\"\n";
    assert_eq!(placed(Ruby, quotes).unwrap(), "2: this string is never closed");
    assert_eq!(placed(Scala, "class A {}\n/* a").unwrap(), "2: this comment is never closed");
}

#[test]
fn what_may_be_read_in_two_ways_proves_nothing() {
    for (language, text) in [
        (Ruby, "a = 1.. if b\n"),
        (Ruby, "f(a ? 1:if b then 2 end)\n"),
        (Swift, "let a = /[(]/"),
        (Scala, "val a = <b>:)</b>"),
        (Php, "<? if ($a) { ?><?php } ?>"),
        (Ruby, "a <<~X\n  #{b(<<~X)\n  X\n  }\nX\n"),
        (Bash, "case $a in b) ;; esac"),
    ] {
        assert_eq!(placed(language, text), None, "{text}");
    }
}

#[test]
fn a_sign_after_what_may_be_a_ruby_local_proves_nothing() {
    for text in ["def f(a)\n  a /2\nend\n", "a = []\na <<B\n", "a = 1\na %(2\n)", "f { _1 /2 }"] {
        assert_eq!(placed(Ruby, text), None, "{text}");
    }
    for line in ["@a /2", "4 /2", "f(a) <<B", "a.split /[(]/", "puts <<b\n(\nb", "class <<A; end"] {
        let expected = format!("{}: `)` closes nothing", line.lines().count() + 1);
        assert_eq!(placed(Ruby, &format!("{line}\n)")), Some(expected), "{line}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, cases: 2000, ..ProptestConfig::default() })]

    #[test]
    fn a_fault_in_damaged_text_lies_within_it(at in 0..150_usize, cut in 0..150_usize, noise in "[ -~\né]{0,6}") {
        for (language, sample) in SOUND {
            let part = |offset: usize| sample.floor_char_boundary(offset);
            let text = [&sample[..part(at)], &noise, &sample[part(at + cut)..]].concat();
            let end = fault(language, &text).map_or(0, |it| it.span.end);
            prop_assert!(end as usize <= text.len(), "{text}");
        }
    }
}
