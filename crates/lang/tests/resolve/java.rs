use super::check;

#[test]
fn packages_and_imports_tell_namesakes_apart() {
    check(
        "
=== shop/List.java
package shop;
public class List {
    public static int max() { return 1; }
    public static class Node {}
}
=== elsewhere/Near.java
package shop;
class Near { int a = List.max(); } // -> shop/List.java:2 List.max
=== far/Ours.java
package far;
import shop.*;
import shop.List.Node; // -> shop/List.java:2 Node
import shop.Gone; // -> !Gone
import static shop.List.max; // -> shop/List.java:2 List.max
class Ours {
    List all; // -> shop/List.java:2
    Node first; // -> Node
    int b = max(); // -> List.max
    Cart cart; // -> !Cart
}
=== far/Theirs.java
package far;
import java.util.List;
import shop.*;
class Theirs {
    List all;
    shop.List ours; // -> shop/List.java:2
    int c = Math.max(1, 2) + org.other.Tool.size();
}
",
    );
}

#[test]
fn overloads_go_by_count_and_then_by_type() {
    check(
        r#"
=== Log.java
class Log {
    void put(int n) {}
    void put(long n) {}
    void put(Object any) {}
    void put(CharSequence text) {}
    void put(Log other) {}
    void put(String format, Object... values) {}
    void put(Runnable later) {}
    void use(Log.Sub sub, Integer boxed, char letter, org.other.Thing thing, java.util.List<String> names) {
        put(1); // -> Log.java:2
        put(letter + 1L); // -> Log.java:3
        put(letter); // -> Log.java:2
        put(boxed); // -> Log.java:4
        put(1.5); // -> Log.java:4
        put("a" + 1); // -> Log.java:5
        put(sub); // -> Log.java:6
        put("%d", 1, 2); // -> Log.java:7
        put(() -> {}); // -> Log.java:8
        names.forEach(this::put); // -> Log.java:4? Log.java:5?
        put(thing); // -> Log.java:4? Log.java:5? Log.java:8?
    }
    static class Sub extends Log {}
}
"#,
    );
}

#[test]
fn type_arguments_pass_through_bases_calls_and_closures() {
    check(
        "
=== Item.java
class Item { int price() { return 1; } }
=== Fee.java
class Fee { int price() { return 1; } }
=== Store.java
interface Step<A, B> { B apply(A given); }
class Store<T> {
    T first;
    T find() { return first; }
    <R> R map(Step<? super T, R> step) { return step.apply(first); }
    static <X> X same(X any) { return any; }
}
=== Items.java
import java.util.*;
class Items extends Store<Item> {
    <N extends Item> void use(N bounded, Map<String, List<Item>> shelves, Item[] row) {
        find().price(); // -> Item.price
        first.price(); // -> Item.price
        map(it -> new Fee()).price(); // -> Fee.price
        map(it -> it.price()); // -> Item.price
        same(new Fee()).price(); // -> Fee.price
        bounded.price(); // -> Item.price
        row[0].price(); // -> Item.price
        for (var shelf : shelves.entrySet()) shelf.getValue().get(0).price(); // -> Item.price
        shelves.get(null).stream().map(Item::price); // -> Item.price
        Library.make(Item.class).price(); // -> Item.price? Fee.price? !Library
    }
}
",
    );
}

#[test]
fn the_nearest_type_and_the_nearest_override_win() {
    check(
        "
=== Base.java
class Base<T> {
    int size;
    void take(T one) {}
    void take(T one, T two) {}
    enum State { OPEN }
}
=== Outer.java
class Outer {
    int size;
    static final int OPEN = 1;
    void take(int n) {}
    class Inner extends Base<String> {
        @Override void take(String one) {
            size++; // -> Base.size
            Outer.this.size++; // -> Outer.size
            take(one); // -> Outer.java:6
            take(one, one); // -> Base.java:4
            super.take(one); // -> Base.java:3
        }
        void flip(State state, int take) {
            switch (state) { case OPEN: take(null); } // -> State.OPEN Outer.java:6
            switch (take) { case OPEN: } // -> Outer.OPEN
        }
    }
    Runnable later = new Runnable() { public void run() { take(size); } }; // -> Outer.java:4 Outer.size
}
",
    );
}

#[test]
fn generated_accessors_are_uses_of_their_field() {
    check(
        "
=== Point.java
record Point(int x) {}
=== Shape.java
import lombok.Data;
@Data class Shape { private Point centre; }
=== Use.java
class Use {
    int of(Shape shape) {
        shape.setCentre(null); // -> Shape.centre?
        shape.area(); // -> !area
        return shape.getCentre().x(); // -> Shape.centre? Point.x
    }
}
",
    );
}

#[test]
fn each_module_means_its_own_twin() {
    check(
        "
=== a/src/app/Config.java
package app; class Config {}
=== b/src/app/Config.java
package app; class Config {}
=== a/src/app/Main.java
package app; class Main { Config config; } // -> a/src/app/Config.java:1
=== b/src/app/Main.java
package app; class Main { Config config; } // -> b/src/app/Config.java:1
",
    );
}

#[test]
fn cycles_of_bases_and_bounds_come_to_an_end() {
    check(
        "
=== A.java
class A extends B { int size; void use() { size++; } } // -> A.size
class B extends A {}
class C<T extends U, U extends T> extends C.D { T t; void take(C c) {} void take(A a) {} void use() { take(t.next()); } }
",
    );
}

#[test]
fn an_inherited_field_hides_a_variable_outside_its_class() {
    check(
        "
=== Step.java
class Step {
    String label;
    Step(String text) {}
    static Step of(String label) {
        return new Step(label) {
            String show() { return label; } // -> Step.label
        };
    }
}
",
    );
}
