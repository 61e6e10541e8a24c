use super::check;

#[test]
fn namespaces_and_usings_tell_namesakes_apart() {
    check(
        "
=== Shop.cs
namespace Shop {
    public class Cart { public static int Max() => 1; }
}
=== Web.cs
namespace Web;
public class Cart {}
=== Inner.cs
namespace Shop.Orders;
class Inner { int a = Cart.Max(); } // -> Shop.cs:2 Cart.Max
=== Importer.cs
using Web;
using Basket = Shop.Cart; // -> Shop.cs:2
using static Shop.Cart; // -> Shop.cs:2
class Importer {
    Cart page; // -> Web.cs:2
    Shop.Cart full; // -> Shop.cs:2
    int b = Max(); // -> Cart.Max
}
",
    );
}

#[test]
fn a_global_using_holds_in_its_own_project_only() {
    check(
        r#"
=== Core/Core.csproj
<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup></Project>
=== Core/Usings.cs
global using Shop;
=== Core/Cart.cs
namespace Shop;
public class Cart {}
=== Core/Till.cs
class Till { Cart cart; } // -> Cart
=== App/App.csproj
<Project Sdk="Microsoft.NET.Sdk">
<PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup>
<ItemGroup><ProjectReference Include="..\Core\Core.csproj" /></ItemGroup>
</Project>
=== App/Page.cs
class Page {
    Cart bare; // -> !Cart
    Shop.Cart full; // -> Cart
}
"#,
    );
}

#[test]
fn overloads_go_by_count_type_and_name() {
    check(
        r#"
=== Log.cs
class Log {
    void Put(int count) {}
    void Put(string text) {}
    void Put(Log other, bool flush = false) {}
    void Put(char first, params char[] rest) {}
    void Use(Log log) {
        Put(1); // -> Log.cs:2
        Put("a"); // -> Log.cs:3
        Put(log); // -> Log.cs:4
        Put(flush: true, other: this); // -> Log.cs:4
        Put('a', 'b', 'c'); // -> Log.cs:5
    }
}
"#,
    );
}

#[test]
fn type_arguments_pick_the_type_and_flow_to_its_members() {
    check(
        "
=== Box.cs
class Box {}
class Box<T> { public T Item { get; } public static U Make<U>() => default; }
class Cart { public int Total() => 1; }
class Bill { public int Total() => 2; }
=== Use.cs
using System.Collections.Generic;
using System.Linq;
class Use {
    Box plain; // -> Box.cs:1
    Box<Cart> carts; // -> Box.cs:2
    int A() => carts.Item.Total(); // -> Cart.Total
    int B() => Box<Cart>.Make<Bill>().Total(); // -> Box.cs:2 Bill.Total
    int C(List<Bill> all) => all.Sum(it => it.Total()); // -> Bill.Total
    int D<T>(T any) where T : Cart => any.Total(); // -> Cart.Total
}
",
    );
}

#[test]
fn the_parts_of_a_partial_type_share_their_members() {
    check(
        "
=== Cart.cs
namespace Shop;
partial class Cart { private int size; int Twice() => Total() * 2; } // -> Cart.Total
=== Cart.Sums.cs
namespace Shop;
partial class Cart { public int Total() => size; } // -> Cart.size
=== Till.cs
namespace Shop;
class Till { int Of(Cart cart) => cart.Total(); } // -> Cart.Total
",
    );
}

#[test]
fn an_extension_goes_by_its_receiver_and_yields_to_a_member() {
    check(
        "
=== Types.cs
namespace Shop;
class Cart {}
class Bill { public void Print() {} }
=== Printing.cs
namespace Shop;
static class Printing {
    public static void Print(this Cart cart) {}
    public static void Print(this Bill bill) {}
}
=== Use.cs
namespace Shop;
class Use {
    void Of(Cart cart, Bill bill) {
        cart.Print(); // -> Printing.cs:3
        bill.Print(); // -> Bill.Print
        Printing.Print(bill); // -> Printing.cs:4
    }
}
",
    );
}

#[test]
fn a_source_generator_can_add_only_to_a_partial_type() {
    check(
        "
=== Model.cs
partial class Model { [ObservableProperty] string name; }
class Plain { string name; }
=== Use.cs
class Use {
    string A(Model model) => model.Name;
    string B(Plain plain) => plain.Name; // -> !Name
}
",
    );
}

/// Each step of such a path once looked for an extension through every other import.
#[test]
fn static_imports_of_libraries_do_not_wait_on_each_other() {
    check(
        "
=== Cart.cs
class Cart { public int Tools, Text, Math, Files; }
=== Use.cs
using static Other.Tools.Text;
using static Other.Tools.Math;
using static Other.Tools.Files;
class Use { int Of(Cart cart) => Max(cart.Files, 1); } // -> Cart.Files
",
    );
}

#[test]
fn a_namespace_nearby_hides_an_imported_type() {
    check(
        "
=== Parser.cs
namespace Shop.Parser;
class Parser { public static int Read() => 1; }
=== Near.cs
using Shop.Parser;
namespace Shop.Orders;
class Near { Parser.Parser own; int a = Parser.Parser.Read(); } // -> Parser.cs:2 Parser.Read
=== Far.cs
using Shop.Parser;
namespace Web;
class Far { int a = Parser.Read(); } // -> Parser.cs:2 Parser.Read
",
    );
}
