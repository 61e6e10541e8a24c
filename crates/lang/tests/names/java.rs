//! Java.

use sextant_fixture::check_change;

#[test]
fn a_renamed_method_strands_its_callers() {
    check_change(
        "
=== shop/Cart.java (before)
package shop;
public class Cart { public int total() { return 1; } }
=== shop/Cart.java (after)
package shop;
public class Cart { public int sum() { return 1; } }
=== shop/Gift.java
package shop;
class Gift extends Cart {
    int twice(java.util.List<Cart> all) {
        int own = total();
//^ error removed-name: renamed it to `sum`
        return all.get(0).total();
//^ error removed-name: renamed it to `sum`
    }
}
",
    );
}

#[test]
fn a_class_that_changes_its_package_strands_its_importers() {
    check_change(
        "
=== Tax.java (before)
package shop;
public class Tax {}
=== Tax.java (after)
package money;
public class Tax {}
=== Bill.java
package app;
import shop.Tax;
//^ error removed-name: `Tax`
class Bill { Tax tax; }
",
    );
}

#[test]
fn new_names_must_exist() {
    check_change(
        "
=== shop/Cart.java
package shop;
import java.util.List;
public class Cart { private int size; enum State { OPEN } List<Cart> all; }
=== app/Main.java (after)
package app;
import shop.Cart;
import shop.Till;
//^ error missing-name: has no `Till`
class Main {
    List<String> names;
//^ error undefined-name: `List`
    int of(Cart cart) {
        cart.clear();
//^ error missing-name: `Cart` has no `clear`
        int size = cart.size;
//^ error missing-name: `size`
        return count + cart.hashCode();
//^ error undefined-name: `count`
    }
}
",
    );
}

#[test]
fn a_call_must_fit_some_overload() {
    check_change(
        "
=== Base.java
class Base { void add(int a, int b, int c) {} }
=== Cart.java (before)
class Cart extends Base {
    void add(int a) {}
}
=== Cart.java (after)
class Cart extends Base {
    Cart(int size) {}
    void add(int a, int b) {}
}
=== Use.java
class Use {
    void of(Cart cart) {
        cart.add(1);
//^ error call-mismatch: leaves out `b`
        cart.add(1, 2, 3);
        new Cart();
//^ error call-mismatch: leaves out `size`
    }
}
",
    );
}

#[test]
fn abstract_methods_are_implemented_and_overrides_override() {
    check_change(
        "
=== Shape.java (before)
interface Shape<T> { int area(T unit); void draw(); }
=== Shape.java (after)
interface Shape<T> { int area(T unit); String name(); boolean equals(Object other); default void hide() {} }
=== Square.java
class Square implements Shape<String> {
//^ error unmet-interface: it lacks `name`
    @Override public int area(String unit) { return 1; }
    @Override public void draw() {}
//^ error unmet-interface: has no `draw`
    @Override public String toString() { return null; }
}
class Some { Shape<String> one = new Shape<>() { @Override public int area(String unit) { return 1; } public String name() { return null; } }; }
abstract class Part implements Shape<String> {}
record Named(String name) implements Shape<Integer> { public int area(Integer unit) { return 1; } }
class Widget extends org.other.View implements Shape<String> { @Override public void draw() {} }
",
    );
}

#[test]
fn only_equal_parameters_make_a_duplicate() {
    check_change(
        "
=== Log.java (after)
class Log {
    int put;
    void put(java.util.Date at) {}
    void put(java.sql.Date at) {}
    void put(int[] all) {}
    void put(int one) {}
    void put(int other) {}
//^ error duplicate-definition: `Log.put`
}
",
    );
}

#[test]
fn libraries_and_lombok_may_supply_a_name() {
    check_change(
        "
=== shop/Cart.java (before)
package shop;
public class Cart { int size; public int getSize() { return size; } }
=== shop/Cart.java (after)
package shop;
import lombok.*;
@Getter @Builder public class Cart { int size; }
=== shop/Old.java
package shop;
class Old { int of(Cart cart) { return cart.getSize(); } }
=== shop/Page.java (after)
package shop;
import static org.other.Checks.*;
import org.other.*;
import lombok.extern.slf4j.Slf4j;
@Slf4j class Page extends View {
    void draw(Page other, Canvas canvas) { other.invalidate(); other.draw(); }
}
=== shop/Job.java (after)
package shop;
import static org.other.Checks.*;
@lombok.extern.slf4j.Slf4j class Job {
    void run() { log.info(Cart.builder().size(1).build()); check(LIMIT, new Cart(1)); }
}
",
    );
}

#[test]
fn a_processor_or_a_generator_may_write_a_class() {
    check_change(
        "
=== shop/Cart.java
package shop;
@jakarta.persistence.Entity public class Cart {}
=== proto/orders.proto
message OrderReply {}
=== shop/Query.java (after)
package shop;
class Query { QCart cart; Cart_ columns; OrderReply reply; }
",
    );
}

#[test]
fn only_the_jdk_is_known_to_lack_a_name() {
    check_change(
        "
=== Now.java (after)
import org.other.Function;
interface Named { String name(); }
class Now implements Named, Function {
    public String name() { return null; }
    @Override public Object execute() { return null; }
}
=== Plan.java (after)
import java.util.*;
class Plan {
    List<Step> steps;
//^ error undefined-name: `Step`
}
",
    );
}

#[test]
fn templates_are_not_compiled() {
    check_change(
        "
=== src/main/resources/archetype/App.java (after)
class App { Missing missing; }
",
    );
}

#[test]
fn a_retyped_parameter_refuses_its_old_arguments() {
    check_change(
        r#"
=== Cart.java (before)
class Item {}
class Cart { void add(String item) {} void keep(long id, Object note) {} }
=== Cart.java (after)
class Item {}
class Cart { void add(Item item) {} void keep(Long id, CharSequence note) {} }
=== Use.java
class Use {
    void of(Cart cart, String name, long id, org.other.Text text) {
        cart.add(name);
//^ error call-mismatch: passes the wrong type for `item`
        cart.add(null);
        cart.keep(id, name);
        cart.keep(1L, text);
    }
}
"#,
    );
}

#[test]
fn a_librarys_base_supplies_only_what_it_may_have() {
    check_change(
        "
=== pom.xml
<project><artifactId>protobuf</artifactId></project>
=== A.java (after)
import java.io.FilterInputStream;
import org.web.Filter;
import org.web.Servlet;
class Capped extends FilterInputStream {
    int peek() { return in.read() + available(); }
    int left() { return remaining; }
//^ error undefined-name
}
class Guard implements Filter {
    int limit() { return DEFAULT_LIMIT + defaultLimit(); }
    int count() { return attempts; }
//^ error undefined-name
}
class Page extends Servlet {
    Object log() { return logger; }
}
class Tags {
    Object all() { return Everything; }
//^ error undefined-name
    Object first() { return Generated.FIRST; }
}
",
    );
}

#[test]
fn a_name_is_not_judged_by_a_namesake_that_it_does_not_mean() {
    check_change(
        "
=== A.java (after)
class Pet {}
class Dog extends Pet { void bark() {} }
interface Home { Pet pet(); }
interface Kennel { Dog pet(); }
interface Both extends Home, Kennel {}
class Yard {
    Dog key;
    Pet in;
    void narrow(Both both) { both.pet().bark(); }
    void negated(Object any) { if (!(any instanceof Pet key)) { key.bark(); return; } }
    abstract class Capped extends java.io.FilterInputStream { int peek() { return in.read(); } }
    abstract class Columns implements java.sql.ResultSetMetaData { int none = columnNoNulls; }
    void wrong(Home home) { home.pet().bark(); }
//^ error missing-name
}
",
    );
}
