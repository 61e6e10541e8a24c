use sextant_facts::{Dialect, Flags, Origin, Role};

use crate::testing::{definitions, facts, summary, survives_damage, syntax_errors, value_of};

const SAMPLE: &str = r#"package shop.cart;

import java.util.*;
import shop.money.Amount;
import static shop.Tax.rate;

/** A basket. */
@Entity(name = "cart")
public sealed class Cart<T extends Item> extends Base implements Priced permits Gift {
    private final List<T> items = new ArrayList<>(), spare[];

    public Cart(int size) { super(size); this.reserve(size); }

    @Override
    public Amount total(int rate, String... codes) throws Closed {
        for (var item : items) {
            if (!(item.tag() instanceof Sale(Amount off, var until))) continue;
            off.apply(rate(rate) >>> 2, until);
        }
        try (var log = Log.<T>open()) {
            items.stream().map(Item::price).forEach(price -> log.add((Amount) price));
        } catch (Exception e) {}
        return switch (size()) {
            case SMALL, LARGE -> new Amount(1L) { int cents() { return 0; } };
            case Odd odd when odd.isFree -> { yield Cart.this.none; }
            default -> throw new Closed("""
                closed \
                now""");
        };
    }

    enum Size { SMALL(1) { int grams() { return 1; } }, LARGE; }
    record Line(int count, Item item) { Line { check(count); } }
    @interface Audited { String by() default "nobody"; }
}
"#;

#[test]
fn a_class_gives_its_outline_and_its_uses() {
    insta::assert_snapshot!(summary(&facts(Dialect::Java, SAMPLE)));
}

#[test]
fn variables_know_their_values() {
    let facts = facts(Dialect::Java, SAMPLE);
    for (name, value) in [
        ("items", "a List<T>"),
        ("spare", "a [List<T>]"),
        ("codes", "a [String]"),
        ("off", "a Amount"),
        ("log", "Log.open<T>()"),
        ("odd", "a Odd"),
    ] {
        assert_eq!(value_of(&facts, name), value);
    }
}

#[test]
fn literals_have_the_types_that_pick_overloads() {
    for (literal, ty) in [
        ("1_000", "Int"),
        ("0xFF", "Int"),
        ("0x1E", "Int"),
        ("0xFFL", "Long"),
        ("1e-3", "Double"),
        ("0x1p3f", "Float"),
        ("2d", "Double"),
        ("'a' + 1", "Int"),
        ("1 + \"a\"", "String"),
        ("1L << 2", "Long"),
        ("a < b", "Bool"),
    ] {
        let facts = facts(Dialect::Java, &format!("void main() {{ var x = {literal}; }}"));
        assert_eq!(value_of(&facts, "x"), format!("Primitive({ty})"), "{literal}");
    }
}

#[test]
fn members_of_an_interface_have_their_implied_modifiers() {
    let text = "interface A { int N = 1; void a(); default void b() {} private void c() {} }";
    let facts = facts(Dialect::Java, text);
    let shown = Flags::EXPORTED | Flags::STATIC | Flags::ABSTRACT | Flags::PRIVATE;
    let flags = |name| facts.symbols_named(name).next().unwrap().1.flags & shown;
    assert_eq!(flags("N"), Flags::EXPORTED | Flags::STATIC);
    assert_eq!(flags("a"), Flags::EXPORTED | Flags::ABSTRACT);
    assert_eq!(flags("b"), Flags::EXPORTED);
    assert_eq!(flags("c"), Flags::PRIVATE);
}

#[test]
fn a_patterns_variable_reaches_where_it_has_matched() {
    for (code, is_bound) in [
        ("if (o instanceof A a) use(a);", true),
        ("if (o instanceof A a) {} use(a);", false),
        ("if (o instanceof A a) {} else use(a);", false),
        ("if (o instanceof A a) {} else return; use(a);", true),
        ("if (!(o instanceof A a) || o == null) { throw e; } use(a);", true),
        ("if (!(o instanceof A a)) { log(); } use(a);", false),
        ("if (!(o instanceof A a)) { log(); } else use(a);", true),
        ("while (!(o instanceof A a)) { o = next(); } use(a);", true),
        ("return o instanceof A a && use(a);", true),
        ("boolean b = o instanceof A a && c; use(a);", false),
        ("switch (o) { case A a -> {} default -> use(a); }", false),
        ("switch (o) { case B b when b.c instanceof A a: use(a); }", true),
        ("try (var a = open()) {} finally { use(a); }", false),
    ] {
        let facts = facts(Dialect::Java, &format!("class C {{ void f() {{ {code} }} }}"));
        let used = facts.references.iter().rfind(|it| &facts[it.name] == "a").unwrap();
        assert_eq!(matches!(used.origin, Origin::Bound(_)), is_bound, "{code}");
    }
}

#[test]
fn a_string_that_is_looked_up_is_a_use() {
    let text = r#"class A {
        @MethodSource({"carts", "shop.Cases#lines(int)"}) @Retry(fallbackMethod = "spare")
        @DisplayName("title") void a() {
            Cart.class.getMethod("total"); Class.forName("shop.Cart$Line");
            Charset.forName("UTF8"); row.getField("price");
        }
    }"#;
    let facts = facts(Dialect::Java, text);
    let quoted = facts.references.iter().filter(|it| it.role == Role::Quoted);
    let names: Vec<_> = quoted.map(|it| &text[it.at as usize..][..facts[it.name].len()]).collect();
    assert_eq!(names, ["carts", "Cases", "lines", "spare", "total", "Cart", "Line"]);
}

#[test]
fn what_some_version_allows_is_no_error() {
    assert_eq!(syntax_errors(Dialect::Java, SAMPLE), []);
    for file in [
        "import module java.base; String name = \"a\"; void main() { IO.println(name); }",
        "@Deprecated open module a.b { requires static transitive c; requires transitive; \
         exports a.b to c, d; uses a.S; provides a.S with a.T, a.U; }",
        "@Api package a;;",
        "class A { String s = STR.\"\\{f(\"(\")}\"; }",
        "non-sealed interface A<T extends B & C> extends D, E {} enum F { , ; } enum G { A, }",
        "class A { <T> @B T f(@C A this, int @D ... a)[] throws E; A(B B.this) { <T>super(); } }",
        "class record { record record; int sealed, non, when; void yield() { yield(); } }",
        "class \\u0041 { char c = '\\u005c''; }",
    ] {
        assert_eq!(syntax_errors(Dialect::Java, file), [], "{file}");
    }
    for statement in [
        "Map<K, List<? extends V[]>>[] a = {{}, {,}}; a >>>= b >> c >= d ? 1 : 2;",
        "f(a < b, c > d, List<A>::new, int[]::new, a.B[].class, void.class, A.super::f);",
        "f((int) -a, (a) - b, (A & B) () -> {}, (A<B>) c, (a) ? b -> c : (var d, var _) -> e);",
        "a.new B<>() {}.<C>d()[0]++; new int[1][].clone(); outer: for (;;) break outer;",
        "switch (a) { case B(C _, _) when (d) -> e(); case null, default -> {} }",
        "int a = switch (b) { case 1: yield (c); case (2): yield ++d; default: yield -1; };",
        "final class A {} record B<T>(T... c) {} try (a; B c = d;) {} do ; while (a);",
    ] {
        let errors = syntax_errors(Dialect::Java, &format!("class A {{ A() {{ {statement} }} }}"));
        assert_eq!(errors, [], "{statement}");
    }
}

#[test]
fn breakage_is_a_syntax_error() {
    for (broken, message) in [
        ("void f() {", "this `{` is never closed"),
        ("int a = 1", "expected `;`, found `}`"),
        ("B() {}", "a method needs a return type, and a constructor the name of its class"),
        ("void f(int a, b) {}", "expected a name, found `)`"),
        ("void f() { a + b; }", "this expression is not a statement"),
        ("List<> a;", "`<>` is allowed only after `new`"),
        ("void f() { try {} }", "expected `catch` or `finally`, found `}`"),
        ("void f() { else {} }", "expected an expression, found `else`"),
        ("void f() { if (a) int b = 1; }", "a declaration needs braces around it here"),
        ("} void f() {", "expected a class, an interface, an enum or a record, found `void`"),
        ("} import a.B; class C {", "imports must come before other declarations"),
        ("String s = \"open;", "this quote is never closed"),
        ("String s = \"\\d\";", "unknown escape sequence"),
        ("String s = 'ab';", "single quotes hold one character"),
        ("String s = \"\"\"a\"\"\";", "the text of a text block starts on the next line"),
    ] {
        let errors =
            syntax_errors(Dialect::Java, &format!("package p;\nclass A {{\n  {broken}\n}}\n"));
        assert_eq!(errors.first().map(|it| it.message.as_str()), Some(message), "{broken}");
    }
}

#[test]
fn a_missing_brace_does_not_hide_later_members() {
    let text = "class A {\n  void a() {\n    if (b) {\n  }\n  void c() {}\n  int d;\n}\n";
    let facts = facts(Dialect::Java, text);
    assert_eq!(definitions(&facts), "class A, method A.a, method A.c, field A.d");
    assert!(facts.has_syntax_errors);
}

#[test]
fn a_long_list_of_comparisons_is_read() {
    let text = format!("class A {{ boolean[] a = {{ {} }}; }}", "a < b, ".repeat(5000));
    assert!(!facts(Dialect::Java, &text).has_syntax_errors);
}

#[test]
fn damaged_source_never_panics() {
    survives_damage(Dialect::Java, SAMPLE);
}
