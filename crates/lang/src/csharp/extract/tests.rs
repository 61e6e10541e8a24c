use sextant_facts::{Dialect, Flags, MentionKind};

use crate::testing::{definitions, facts, free_names, survives_damage, syntax_errors, value_of};

const SAMPLE: &str = r#"global using static System.Math;
using Prices = System.Collections.Generic.Dictionary<string, decimal>;
using Money = Bank.Amount;

namespace Shop.Sales;

public record Item(string Name, Money Price);

/// <summary>Holds each <see cref="Item"/>.</summary>
[Audited(Level = 2)]
public sealed partial class Cart<T>(Clock clock) : Base(clock), IPricer where T : Item, new()
{
    private readonly List<T> items = [], saved = new();
    public const int Limit = 0x10;
    public event Action? Changed;
    public string Label { get => field; set => Rename(value); } = $"{clock.Now:hh\\:mm}";
    public T this[int index] => items[index];
    public static Cart<T> operator +(Cart<T> cart, T item) => cart;
    Money IPricer.Price() => default;

    public async Task<Money> Total(params Rate[] rates)
    {
        foreach (var (item, count) in Counted())
        {
            if (item is Gift { Wrapper.Cost: > 0 } gift && Find(item, out var found)) continue;
#if TRACE
            Log(gift, found);
#endif
        }
        var names = from line in items where line.Price > 0 select line.Name;
        var sum = await Sum(rates.Select(rate => rate.Value), rounding: Mode.Up);
        return sum switch { null => throw new Empty(nameof(sum)), _ => sum };
    }
}

public enum Mode : byte { Up = 1, Down }

public static class Carts
{
    extension<T>(Cart<T> cart) where T : Item, new()
    {
        public bool IsEmpty => cart.Count == 0;
    }
}
"#;

fn errors(text: &str) -> Vec<String> {
    syntax_errors(Dialect::CSharp, text).into_iter().map(|error| error.message).collect()
}

#[test]
fn definitions_have_their_kinds_and_owners() {
    let facts = facts(Dialect::CSharp, SAMPLE);
    assert_eq!(
        definitions(&facts),
        "type Prices, class Item, field Item.Name, field Item.Price, class Cart, field Cart.items, \
         field Cart.saved, constant Cart.Limit, field Cart.Changed, field Cart.Label, \
         method Cart.Price, method Cart.Total, enum Mode, variant Mode.Up, variant Mode.Down, \
         class Carts, field Carts.IsEmpty"
    );
    assert_eq!(&facts[facts.package.unwrap()], "Shop.Sales");
    let flags = |name| facts.symbols_named(name).next().unwrap().1.flags;
    assert!(flags("Cart").contains(Flags::EXPORTED | Flags::PARTIAL | Flags::EXTENDS));
    assert!(flags("items").contains(Flags::PRIVATE));
    assert!(flags("IsEmpty").contains(Flags::EXTENSION | Flags::PROPERTY));
}

#[test]
fn locals_and_parameters_are_bound_and_nothing_else() {
    assert_eq!(
        free_names(&facts(Dialect::CSharp, SAMPLE)),
        "Action Audited Base Cart Clock Counted Empty Find Gift IPricer Item List Log Mode Money \
         Rate Rename Sum System Task items"
    );
}

#[test]
fn variables_know_their_values() {
    let facts = facts(Dialect::CSharp, SAMPLE);
    for (name, value) in [
        ("saved", "a List<T>"),
        ("count", "(each Counted()).1"),
        ("gift", "a Gift"),
        ("line", "each items"),
        ("rates", "a [Rate]"),
    ] {
        assert_eq!(value_of(&facts, name), value);
    }
}

#[test]
fn a_variable_is_seen_as_far_as_the_compiler_sees_it() {
    let body = "if (!Try(out var a)) return; Use(a);
        while (Try(out var b)) {} Use(b);
        if (c) Try(out var d); Use(d);
        switch (a) { case int e: var f = e; break; default: f = e; break; }
        Use(g); void g() {}";
    let facts = facts(Dialect::CSharp, &format!("class A {{ void M() {{ {body} }} }}"));
    assert_eq!(free_names(&facts), "Try Use b c d e");
}

#[test]
fn what_looks_ambiguous_is_read_as_the_compiler_reads_it() {
    for (statement, free) in [
        ("F(G<A, B>(7));", "A B F G"),
        ("F(a < b, c > d);", "F a b c d"),
        ("x = a < b >> c;", "a b c x"),
        ("List<List<A>> b = c >>> 1;", "A List c"),
        ("x = a ? b?[0] : [c];", "a b c x"),
        ("x = a ?[b]: c;", "a b c x"),
        ("x = a is B ? c : d as E? ?? f;", "B E a c d f x"),
        ("x = (A)b + (c) - (d)!.e;", "A b c d x"),
        ("x = a ? (b) => b : A? (int c) => c;", "A a x"),
        ("(A a, var (b, _)) = c; F(a, b);", "A F c"),
        ("x = a switch { B when (c) => d, not (E or [_, .. var f]) => f };", "B E a c d x"),
        ("x = (a) with { B = c };", "a c x"),
        ("x = from a in (b) let c = a where (c) select d;", "b d x"),
        ("var from = async; await(from); yield = record;", "async record yield"),
        (r#"x = $$"""{{a}} {b} "c" """ + $@"{d,e}""{{f}}" + $"{(g ? "h" : i)}";"#, "a d e g i x"),
        ("A* a = stackalloc A[b]; delegate*<ref C, void> d = &E;", "A C E b"),
    ] {
        let facts = facts(Dialect::CSharp, &format!("class Z {{ void M() {{ {statement} }} }}"));
        assert!(!facts.has_syntax_errors, "{statement}");
        assert_eq!(free_names(&facts), free, "{statement}");
    }
}

#[test]
fn statements_at_the_top_belong_to_a_program() {
    let facts =
        facts(Dialect::CSharp, "using A;\nusing var b = Open(args);\nvoid Run() {}\nclass C;");
    assert_eq!(definitions(&facts), "class C, function Run");
    assert_eq!(free_names(&facts), "Open");
}

#[test]
fn every_branch_is_read_that_can_be() {
    let text = "#define X\n#if A\nclass B {}\n#else\nclass C {}\n#endif\n#if !X\nit's text\n#endif\n\
                #if A\nclass D : E {\n#elif F\nclass D : G {\n#else\nclass D {\n#endif\nint h; }";
    let facts = facts(Dialect::CSharp, text);
    assert_eq!(definitions(&facts), "class B, class C, class D, field D.h");
    assert!(!facts.has_syntax_errors && facts.has_mention(MentionKind::Declared, "G"));
    assert_eq!(errors(text), [""; 0]);
}

#[test]
fn an_error_is_one_in_every_build() {
    assert_eq!(errors("class A {\n#if B && !C\n}\n#endif\n"), [""; 0]);
    assert_eq!(errors("#if B\nnot code at all'\n#endif\nclass A {}"), [""; 0]);
    assert_eq!(errors("#if B\nclass A {}\n#endif\nclass C { int d }"), ["expected `;`, found `}`"]);
}

#[test]
fn breakage_is_a_syntax_error() {
    assert_eq!(errors(SAMPLE), [""; 0]);
    for (broken, message) in [
        ("class A {", "this `{` is never closed"),
        ("class A { void B() { C(1, ); } }", "expected an expression, found `)`"),
        ("class A { int B { got; } }", "expected an accessor, found `got`"),
        ("class A { void B() { try {} } }", "expected `catch` or `finally`, found `}`"),
        ("class A { string b = \"open; }", "this quote is never closed"),
        ("class A { string b = \"\\d\"; }", "unknown escape sequence"),
        ("class A {} void B() {}", "a namespace can hold only types"),
        ("#if A\nclass B {}", "this `#if` has no `#endif`"),
    ] {
        assert_eq!(errors(&format!("namespace N;\n{broken}\n"))[0], message);
    }
}

#[test]
fn a_missing_brace_does_not_hide_later_members() {
    let text = "class A\n{\n  void B()\n  {\n    if (c) {\n      D();\n  }\n  void E() {}\n}\nclass F {}\n";
    assert_eq!(
        definitions(&facts(Dialect::CSharp, text)),
        "class A, method A.B, method A.E, class F"
    );
}

#[test]
fn damaged_source_never_panics() {
    survives_damage(Dialect::CSharp, SAMPLE);
}
