//! What the extractors record of decorators, defaults and receivers, in each language alike.

use sextant_facts::{Dialect, Facts, Flags};

fn facts(dialect: Dialect, text: &str) -> Facts {
    sextant_lang::register();
    sextant_syntax::analyze(dialect, text).facts
}

#[test]
fn decorators_are_named_and_tied_to_what_they_are_on() {
    for (dialect, text, expected) in [
        (
            Dialect::Python,
            "from typing import final\n@x\ndef g(): ...\n@a.retry('@b')  # @c\n@final\ndef f(): ...",
            "retry! final",
        ),
        (Dialect::TypeScript, "@x class A { @a.log('@b') @bound f(@c d) {} }", "log! bound!"),
        (
            Dialect::Rust,
            "#[inline] #[cfg_attr(unix, a::trace(b))] fn f(#[c] d: u8) {}",
            "inline trace!?",
        ),
    ] {
        let facts = facts(dialect, text);
        let (_, function) = facts.symbols_named("f").next().unwrap();
        let shown = facts.decorators_of(function).iter().map(|it| {
            let rewrites = if it.may_rewrite { "!" } else { "" };
            format!("{}{rewrites}{}", &facts[it.name], if it.is_conditional { "?" } else { "" })
        });
        assert_eq!(shown.collect::<Vec<_>>().join(" "), expected, "{text}");
    }
}

#[test]
fn defaults_and_borrowed_receivers_are_flagged() {
    for (dialect, text, flag, expected) in [
        (
            Dialect::Python,
            "class A:\n a: int\n b: int = 1\n def f(c, d=1): ...",
            Flags::HAS_DEFAULT,
            "b d",
        ),
        (
            Dialect::TypeScript,
            "class A { a: 1; b: 1 = 1; f(c?: 1, d = 1) {} }",
            Flags::HAS_DEFAULT,
            "b d",
        ),
        (
            Dialect::Go,
            "package p\nfunc (a A) F() {}\nfunc (b *A) G() {}\n",
            Flags::BY_REFERENCE,
            "b",
        ),
        (Dialect::Rust, "impl A { fn f(self) {} fn g(&mut self) {} }", Flags::BY_REFERENCE, "self"),
    ] {
        let facts = facts(dialect, text);
        let flagged = facts.symbols.iter().filter(|it| it.flags.contains(flag));
        assert_eq!(
            flagged.map(|it| &facts[it.name]).collect::<Vec<_>>().join(" "),
            expected,
            "{text}"
        );
    }
}

#[test]
fn each_use_knows_what_stands_before_it() {
    let dotted = "None Own Dot";
    for (dialect, text, expected) in [
        (Dialect::Python, "class A:\n def f(me, myself): m(); me.m(); myself.m()", dotted),
        (Dialect::TypeScript, "class A { f() { m(); this.m(); this.a.m(); } }", dotted),
        (Dialect::Go, "package p\nfunc (a A) F(b A) { m(); a.m(); b.m() }\n", dotted),
        (
            Dialect::Rust,
            "impl A { fn f(&self) { m(); self.m(); myself.m(); A::m(); A::<u8>::m(); } }",
            "None Own Dot Path GenericPath",
        ),
    ] {
        let facts = facts(dialect, text);
        let uses = facts.references.iter().filter(|it| facts[it.name] == *"m");
        let forms: Vec<_> = uses.map(|it| format!("{:?}", it.receiver)).collect();
        assert_eq!(forms.join(" "), expected, "{text}");
    }
}
