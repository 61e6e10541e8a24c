use sextant_facts::{Dialect, Flags, Origin};

use crate::testing::{definitions, facts, free_names, survives_damage, syntax_errors, value_of};

const SAMPLE: &str = r#"@file:JvmName("Carts")

package shop.cart

import shop.tax.rate as vat
import shop.items.*

typealias Listener<T> = Cart<T>.(count: Int) -> Unit

data class Cart<out T : Item> private constructor(val items: List<T>, size: Int = 0) :
    Base(size), Priced by pricer where T : Named {
    private val limit = size * 2
    var note: String? = null
        private set(value) { field = value?.trim() }

    constructor() : this(emptyList())

    override fun total(vararg rates: Double): Money {
        var sum = zero
        for ((index, item) in items.withIndex()) sum += item.price times index
        val gift = when (val first = items[0]) {
            is Gift if first.isWrapped -> first
            !is Fee, in free -> return sum
            else -> error("no $first in ${items.map { "'$it'" }}")
        }
        return sum.let outer@{ vat(amount = it) { return@outer it } }
    }

    companion object { const val MAX = 1_000L }
}

enum class Size(val grams: Int) {
    SMALL(1) { override fun next() = LARGE },
    LARGE(2);

    open fun next(): Size? = null
}

val <T> Cart<T>?.`is empty`: Boolean get() = this == null
"#;

#[test]
fn definitions_have_their_kinds_and_owners() {
    let facts = facts(Dialect::Kotlin, SAMPLE);
    assert_eq!(
        definitions(&facts),
        "type Listener, class Cart, field Cart.items, field Cart.limit, field Cart.note, \
         method Cart, method Cart.total, class Cart.Companion, field Companion.MAX, \
         enum Size, field Size.grams, variant Size.SMALL, method .next, variant Size.LARGE, \
         method Size.next, variable is empty"
    );
    let flags = |name| facts.symbols_named(name).last().unwrap().1.flags;
    assert_eq!(flags("Cart"), Flags::EXPORTED | Flags::RECORD | Flags::EXTENDS);
    assert!(flags("Companion").contains(Flags::SINGLETON | Flags::COMPANION));
    assert!(flags("is empty").contains(Flags::EXTENSION));
    assert!(flags("note").contains(Flags::EXPORTED));
    assert_eq!(&facts[facts.package.unwrap()], "shop.cart");
}

#[test]
fn variables_know_their_values() {
    let facts = facts(Dialect::Kotlin, SAMPLE);
    for (name, value) in [
        ("vat", "<shop.tax>.rate"),
        ("rates", "a [Double]"),
        ("item", "(each items.withIndex()).1"),
        ("value", "#note"),
        ("MAX", "Primitive(Long)"),
    ] {
        assert_eq!(value_of(&facts, name), value);
    }
}

#[test]
fn a_constructors_parameter_is_seen_by_initialisers_alone() {
    let text = "class A(size: Int) {\n val size = size\n init { size }\n fun f() = size\n}";
    let facts = facts(Dialect::Kotlin, text);
    let uses = facts.references.iter().filter(|used| &facts[used.name] == "size");
    let are_bound: Vec<_> = uses.map(|used| matches!(used.origin, Origin::Bound(_))).collect();
    assert_eq!(are_bound, [true, true, false]);
}

#[test]
fn a_local_is_seen_from_its_declaration_to_the_end_of_its_block() {
    let text = "fun f() { if (a) { val b = b; val c = 1; c }; do { val d = 1 } while (d); val e = 1
        object : G { val e = e } }";
    assert_eq!(free_names(&facts(Dialect::Kotlin, text)), "G a b");
}

#[test]
fn rare_syntax_is_accepted() {
    assert_eq!(syntax_errors(Dialect::Kotlin, SAMPLE), []);
    for sound in [
        "val a = $$\"\"\"$b $${c}\"\"\"\" + \"$\" + \"$`d e`…\" /* /* */ ( */",
        "val a = f(b < c, d > e) + g<H, I>(j) + k<L>::m + N?::o",
        "val a = b\n  ?.c\n  ?: d as? E\n  ?: return",
        "context(log: Log) fun <T> (T.() -> Unit).a(b: @C suspend (D) -> T & Any) {}",
        "fun interface A { fun b(value: Int, data: B, `in`: C,) }",
        "fun a() { if (b) c; else d; while (e); when { f -> if (g) h\n else -> i } }",
        "fun a() { val b = fun C.() = 1; b.(d)(); e@ for (f in 1..<2) break@e }",
        "fun a() { val [b, c] = d; (val e, val f = g) = h; i { (j, _): K, l -> } }",
        "class A { val b: List<C>\n  field = d()\n  @get:[E F(1)] val g get() = 1e-3f }",
    ] {
        assert_eq!(syntax_errors(Dialect::Kotlin, sound), [], "{sound}");
    }
}

#[test]
fn breakage_is_a_syntax_error() {
    for (broken, message) in [
        ("fun f() {", "this `{` is never closed"),
        ("fun f() { g(1 2) }", "expected `,` or `)`, found `2`"),
        ("fun f() { val a = 1 val b = 2 }", "expected the end of the statement, found `val`"),
        ("fun f() { a ? b : c }", "expected the end of the statement, found `?`"),
        ("fun f() { try {} }", "expected `catch` or `finally`, found `}`"),
        ("enum class A { B C }", "expected `,`, `;` or `}`, found `C`"),
        ("val a = 1\nimport b.C", "imports must come before other declarations"),
        ("val a = \"open", "this quote is never closed"),
        ("val a = \"\\d\"", "unknown escape sequence"),
    ] {
        assert_eq!(syntax_errors(Dialect::Kotlin, broken)[0].message, message);
    }
}

#[test]
fn only_a_script_has_statements_at_its_top() {
    let text = "plugins { kotlin(\"jvm\") }\nimport a.B\nval c = 1\nset(\"d\", c)\n";
    assert_eq!(syntax_errors(Dialect::KotlinScript, text), []);
    assert_eq!(
        syntax_errors(Dialect::Kotlin, text)[0].message,
        "expected a declaration, found `plugins`"
    );
}

#[test]
fn a_missing_brace_does_not_hide_later_declarations() {
    let text = "class A {\n  fun b() {\n    if (c) {\n  }\n  fun d() {}\n}\nclass E\n";
    let facts = facts(Dialect::Kotlin, text);
    assert_eq!(definitions(&facts), "class A, method A.b, method A.d, class E");
    assert!(facts.has_syntax_errors);
}

#[test]
fn damaged_source_never_panics() {
    survives_damage(Dialect::Kotlin, SAMPLE);
    survives_damage(Dialect::KotlinScript, SAMPLE);
}
