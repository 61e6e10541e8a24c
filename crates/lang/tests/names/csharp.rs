//! C#.

use sextant_fixture::check_change;

/// A project with nothing but the standard library.
const PLAIN: &str = r#"
=== Shop.csproj
<Project Sdk="Microsoft.NET.Sdk">
<PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup>
</Project>"#;

const WITH_PACKAGE: &str = r#"
=== Shop.csproj
<Project Sdk="Microsoft.NET.Sdk">
<PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup>
<ItemGroup><PackageReference Include="Other.Toolkit" /></ItemGroup>
</Project>"#;

fn check(project: &str, sources: &str) {
    check_change(&format!("{project}{sources}"));
}

#[test]
fn a_renamed_member_strands_its_users() {
    check(
        WITH_PACKAGE,
        "
=== Cart.cs (before)
namespace Shop;
public class Cart { public int Total() => 1; }
=== Cart.cs (after)
namespace Shop;
public class Cart { public int Sum() => 1; }
=== Gift.cs
using System.Collections.Generic;
namespace Shop;
class Gift : Cart {
    int Own() => Total();
//^ error removed-name: renamed it to `Sum`
    int First(List<Cart> all) => all[0].Total();
//^ error removed-name: renamed it to `Sum`
}
",
    );
}

#[test]
fn a_type_that_changes_its_namespace_strands_its_users() {
    check(
        WITH_PACKAGE,
        "
=== Tax.cs (before)
namespace Shop;
public class Tax {}
=== Tax.cs (after)
namespace Money;
public class Tax {}
=== Bill.cs
namespace Shop;
class Bill { Tax tax; }
//^ error removed-name: `Tax`
=== Receipt.cs (after)
using Money;
class Receipt { Tax tax; }
",
    );
}

#[test]
fn new_names_must_exist() {
    check(
        PLAIN,
        "
=== Cart.cs
namespace Shop;
public class Cart { public enum State { Open } }
=== Till.cs (after)
using System;
namespace Shop;
class Till {
    List<string> names;
//^ error undefined-name: `List`
    int Of(Cart cart, DateTime now) {
        cart.Empty();
//^ error missing-name: `Cart` has no `Empty`
        var state = Cart.State.Shut;
//^ error missing-name: `State` has no `Shut`
        return count + cart.GetHashCode();
//^ error undefined-name: `count`
    }
}
",
    );
}

#[test]
fn a_call_must_fit_some_overload() {
    check(
        WITH_PACKAGE,
        "
=== Cart.cs (before)
class Cart {
    public void Add(int a) {}
}
=== Cart.cs (after)
class Cart {
    public Cart(int size) {}
    public void Add(int a, int b, bool now = false) {}
    public void Add(string a, string b, string c, params string[] rest) {}
}
=== Use.cs
class Use {
    void Of(Cart cart) {
        cart.Add(1);
//^ error call-mismatch
        cart.Add(b: 1, a: 2);
        cart.Add(null, null, null, null, null);
        new Cart();
//^ error call-mismatch: leaves out `size`
    }
}
",
    );
}

#[test]
fn abstract_members_are_implemented_and_overrides_override() {
    check(
        WITH_PACKAGE,
        "
=== Shape.cs (before)
interface IShape<T> { int Area(T unit); }
abstract class Figure { public virtual void Draw() {} }
=== Shape.cs (after)
interface IShape<T> { int Area(T unit); string Name { get; } void Hide() {} }
abstract class Figure {}
=== Square.cs
class Square : IShape<string> { public int Area(string unit) => 1; }
//^ error unmet-interface: it lacks `Name`
class Ring : IShape<int> { int IShape<int>.Area(int unit) => 1; string IShape<int>.Name => null; }
record Named(string Name) : IShape<int> { public int Area(int unit) => 1; }
class Dot : Figure {
    public override void Draw() {}
//^ error unmet-interface: has no `Draw`
    public override string ToString() => null;
}
",
    );
}

#[test]
fn overloads_arities_and_parts_are_no_duplicates() {
    check(
        PLAIN,
        "
=== Log.cs (after)
class Log<T> {}
partial class Log {}
partial class Log {
    void Put(int one) {}
    void Put(ref int one) {}
    void Put<T>(int one) {}
    void Put(int other) {}
//^ error duplicate-definition: `Log.Put`
}
",
    );
}

#[test]
fn packages_and_source_generators_may_supply_a_name() {
    check(
        WITH_PACKAGE,
        "
=== Model.cs (before)
namespace Shop;
partial class Model { public string Name { get; set; } }
=== Model.cs (after)
using Other.Toolkit;
namespace Shop;
partial class Model { [ObservableProperty] string name; void Save() => OnChanged(Name); }
=== Cart.cs
namespace Shop;
class Cart { string Of(Model model) => model.Name; }
=== Page.cs (after)
using Other.Toolkit;
namespace Shop;
class Page : View {
    void Draw(Cart cart, Canvas canvas) { Invalidate(Width); cart.Dump(); }
}
",
    );
}

#[test]
fn a_file_that_no_project_compiles_is_left_alone() {
    check_change(&format!(
        "{}
=== samples/Sketch.cs (after)
class Sketch {{ int Of() => count; }}
",
        PLAIN.replace("=== ", "=== src/")
    ));
}

#[test]
fn without_a_generator_a_partial_type_has_only_its_written_parts() {
    let sources = "
=== Cart.cs
partial class Cart { public int Size; public int Total() => Size; }
=== Till.cs (after)
class Till { int Of(Cart cart) => cart.Size + cart.Total() + cart.Weight; }
";
    check(PLAIN, &format!("{sources}//^ error missing-name: `Cart` has no `Weight`\n"));
    check(WITH_PACKAGE, sources);
    check(
        PLAIN,
        &format!("{sources}=== .gitignore\n*.g.cs\n=== Cart.g.cs\npartial class Cart {{}}\n"),
    );
}

#[test]
fn a_retyped_parameter_refuses_its_old_arguments() {
    check(
        WITH_PACKAGE,
        r#"
=== Cart.cs (before)
class Item {}
class Cart { public void Fill(object items) {} public Cart(string owner) {} public void Add(string item) {} }
=== Cart.cs (after)
class Item {}
class Cart {
    public Cart(int owner) {}
    public void Add(Item item) {}
    public void Add(int id) {}
    public void Fill(Item[] items) {}
}
=== Use.cs
class Use {
    string Name() => "a";
    void Of(Cart cart, string name) {
        cart.Add(name);
//^ error call-mismatch: passes the wrong type for `item`, and fits no other overload
        var copy = Name();
        cart.Add(copy);
//^ error call-mismatch
        new Cart("me");
//^ error call-mismatch: passes the wrong type for `owner`
    }
    void Fill(Cart cart, System.Collections.Generic.List<Item> items) => cart.Fill(items);
//^ error call-mismatch: passes the wrong type for `items`
}
"#,
    );
}

#[test]
fn an_argument_passes_if_any_conversion_may_apply() {
    check(
        WITH_PACKAGE,
        r#"
=== Use.cs (after)
using System;
using Other.Toolkit;
interface IItem {}
partial class Part {}
class Derived : Generated {}
record Tag(string Text);
enum Size { None }
struct Id { public static implicit operator Id(int value) => default; }
[InterpolatedStringHandler] struct Line {}
class Use {
    void Keep(IItem item) {}
    void Find(Id id, Size size, byte count, long total) {}
    void Say(Line line, ReadOnlySpan<char> text, IEquatable<Tag> tag) {}
    void Of(Part part, Derived derived, Generated made, dynamic any, Tag tag) {
        Keep(part); Keep(derived); Keep(made); Keep(any); Keep(null);
        Find(1, 0, 2, 'c');
        Say($"{tag}", "text", tag);
    }
}
"#,
    );
}

#[test]
fn a_local_cannot_hide_another_in_its_own_function() {
    check(
        WITH_PACKAGE,
        "
=== Sums.cs (after)
class Sums(int seed) {
    int total;
    void Of(int[] all, object any) {
        int total = 0, seed = 1;
        foreach (var one in all) { var total = one; }
//^ error duplicate-definition: total
        foreach (var one in all) { var any = one; }
//^ error duplicate-definition: any
        if (total > 0) Read(out var part); else Read(out var part);
        System.Func<int, int> twice = total => { var all = total; return all; };
        int Local() { var any = 1; return any; }
    }
    void Read(out int part) => part = 1;
}
",
    );
}

#[test]
fn a_strings_own_method_is_not_taken_for_an_extension_of_spans() {
    check(
        WITH_PACKAGE,
        "
=== Spans.cs
using System;
struct Pieces {}
static class Spans { public static Pieces Split(this ReadOnlySpan<char> text, char at) => default; }
=== Use.cs (after)
class Use { int Of(string text) => (text ?? string.Empty).Split(':').Length; }
",
    );
}

#[test]
fn a_partial_type_stays_open_while_anything_may_start_a_generator() {
    let sources = |first: &str, more: &str| {
        format!(
            "
=== Cart.cs
partial class Cart {{ {first} int size; }}
=== Cart.Sums.cs (after)
partial class Cart {{ int Total() => size + weight; }}
{more}"
        )
    };
    check(WITH_PACKAGE, &sources("[Obsolete]", "//^ error undefined-name: `weight`\n"));
    check(WITH_PACKAGE, &sources("[Generate]", ""));
    check(WITH_PACKAGE, &sources("", "=== Cart.razor\n@code { int weight; }\n"));
    let with_schema = WITH_PACKAGE.replace("PackageReference", "Protobuf");
    check(&with_schema.replace(".Sdk", ".Sdk.Web"), &sources("", ""));
}

#[test]
fn a_generated_body_adds_no_member() {
    check(
        WITH_PACKAGE,
        r#"
=== Words.cs (after)
using System.Text.RegularExpressions;
partial class Words {
    [GeneratedRegex("a+")] private static partial Regex Letters();
    int Count() => Letters().Count(text);
//^ error undefined-name: `text`
}
"#,
    );
}

#[test]
fn a_branch_that_was_not_read_supplies_only_its_own_words() {
    check(
        PLAIN,
        "
=== Cart.cs (after)
#if SHARED
public
#else
internal
#endif
class Cart {
    int Total() => count;
//^ error undefined-name: `count`
}
=== Bill.cs (after)
class Paper { protected int width; }
class Bill
#if PRINTED
    : Paper
#else
    : object
#endif
{
#if PRINTED
    int Width() => width;
#endif
}
",
    );
}

#[test]
fn a_librarys_interface_lends_a_class_extensions_but_no_bare_name() {
    check(
        WITH_PACKAGE,
        "
=== Clients.cs (after)
using Other.Toolkit;
class Clients : IClientFactory {
    public int Create(string name) => Size;
//^ error undefined-name: `Size`
    int Bare() => Create();
//^ error call-mismatch: leaves out `name`
    int Extended() => this.Create() + this.CreateAll();
}
interface IMore : IClientFactory { int Twice() => Size * 2; }
class Failure : IOException { int Code() => Size; }
",
    );
}

#[test]
fn parameters_and_arguments_may_vary_by_build() {
    check(
        PLAIN,
        "
=== Map.cs (after)
interface IMap { void Find(string key, int depth); }
class Map : IMap {
    public void Find(
#if SPANS
        System.ReadOnlySpan<char> key,
#else
        string key,
#endif
        int depth) {}
    void Skip(int from, int count) {}
    void Use() {
        Find(null, 1);
        Skip(
#if SPANS
            0,
#else
            1,
#endif
            2);
    }
}
",
    );
}

#[test]
fn a_back_port_brings_no_names_of_its_own() {
    let sources = "\n=== Till.cs (after)\nusing System;\nclass Till { Observer observer; }\n";
    let with = |package| WITH_PACKAGE.replace("Other.Toolkit", package);
    check(&with("System.Runtime"), &format!("{sources}//^ error undefined-name: `Observer`\n"));
    check(&with("System.Reactive"), sources);
}

#[test]
fn events_are_overridden_and_delegates_take_what_they_declare() {
    check(
        PLAIN,
        "
=== Source.cs (after)
using System;
delegate object Make(params object[] parts);
class Source { public virtual event Action Failed; public virtual event Action Done; }
class Proxy : Source {
    Make make;
    public override event Action Failed { add {} remove {} }
    public override event Action Done;
    object Use() => make() ?? make(1, 2);
}
",
    );
}

#[test]
fn named_params_method_groups_and_inner_aliases_pass() {
    check(
        PLAIN,
        "
=== Plan.cs
namespace Models;
class Plan {}
class User { public int Id; }
static class Plans { public static void Take(this User user, Plan plan) {} }
=== Use.cs (after)
using System.Collections.Generic;
using System.Linq;
using Models;
namespace Shop;
using Offer = Plan;
class Use {
    int Sum(int start = 0, params int[] all) => Sum(all: [1, 2]);
    List<int> Orders(User user) => null;
    void Of(List<User> users, Offer offer) {
        users.ToDictionary(it => it.Id, Orders)[1].Clear();
        users[0].Take(offer);
    }
}
",
    );
}

#[test]
fn a_base_or_the_sdk_may_supply_what_a_namesake_seems_to() {
    check_change(
        r#"
=== Shop.csproj
<Project Sdk="Microsoft.NET.Sdk" />
=== A.cs (after)
enum Size { Small }
class Limits { public int Max; }
class Base { protected Limits options; }
class Heir(Size options) : Base { int Most() => options.Max; }
[JsonSerializable(typeof(Limits))] partial class Context : JsonSerializerContext {}
class Outer {
    string Count;
    class Rows : System.Collections.Generic.List<int> { void Run() => Take(Count, 0L); }
    static void Take(int count, Size size) { new Context(null); }
    void Wrong() => Take(Count, 0);
//^ error call-mismatch
}
"#,
    );
}
