use super::check;

#[test]
fn packages_imports_and_aliases() {
    check(
        "
=== a/Tax.kt
package shop.tax
fun rate() = 1
private fun hidden() = 2
class Zone { fun code() = 3 }
typealias Area = Zone // -> Zone
=== b/Other.kt
package shop.fees
fun rate() = 4
fun hidden() = 5
=== Near.kt
package shop.tax
import shop.fees.*
fun near() = rate() // -> a/Tax.kt:2
fun shown() = hidden() // -> b/Other.kt:3
=== Far.kt
package app
import shop.tax.rate as vat // -> a/Tax.kt:2
import shop.tax.Area
import shop.fees.rate // -> b/Other.kt:2
fun far(area: Area) {
    vat() // -> a/Tax.kt:2
    rate() // -> b/Other.kt:2
    shop.tax.rate() // -> a/Tax.kt:2
    \"${area.code()}\" // -> Zone.code
}
",
    );
}

#[test]
fn extensions_go_by_their_receiver_and_yield_to_members() {
    check(
        "
=== A.kt
open class Item { fun price() = 1 }
class Gift : Item()
fun Item.label() = price() // -> Item.price
fun String.label() = length
fun Item.price() = 2
fun Item.price(count: Int) = 3
val List<Item>.best get() = first()
infix fun Item.with(other: Item) = other
fun run(gift: Gift, name: String, all: List<Gift>) {
    gift.label() // -> A.kt:3
    name.label() // -> A.kt:4
    gift.price() // -> Item.price
    gift.price(2) // -> A.kt:6
    all.best.label() // -> A.kt:7 A.kt:3
    (gift with gift).price() // -> A.kt:8 Item.price
}
",
    );
}

#[test]
fn objects_companions_and_enumerations() {
    check(
        "
=== A.kt
object Flags { fun isOn() = true }
class Cart {
    fun copy() = empty() // -> Companion.empty
    fun isOn() = false
    companion object { fun empty() = Cart() }
}
enum class Size(val grams: Int) { SMALL(1), LARGE(2) }
fun run() {
    Flags.isOn() // -> Flags.isOn
    Cart.empty().isOn() // -> Companion.empty Cart.isOn
    Size.SMALL.grams // -> Size.SMALL Size.grams
    Size.entries.first().grams // -> Size.grams
    Size.valueOf(\"SMALL\").grams // -> Size.grams
}
",
    );
}

#[test]
fn data_classes_and_named_arguments() {
    check(
        "
=== A.kt
class Money { fun cents() = 1 }
class Name { fun cents() = 2 }
data class Line(val name: Name, val price: Money = Money())
fun add(count: Int = 1, then: (Money) -> Unit) {}
fun add(name: Name) {}
fun run(line: Line) {
    Line(price = Money(), name = Name()) // -> Line.price
    line.copy(price = Money()) // -> Line.price
    line.copy().price.cents() // -> Line.price Money.cents
    val (name, price) = line
    price.cents() // -> Money.cents
    name.cents() // -> Name.cents
    add { it.cents() } // -> A.kt:4 Money.cents
    add(name = name) // -> A.kt:5
}
",
    );
}

#[test]
fn lambdas_have_receivers_and_an_it() {
    check(
        "
=== A.kt
class Page { fun save() {}; fun note() = Note() }
class Note { fun save() {} }
fun page(build: Page.() -> Unit) = Page().apply(build)
class Editor(val notes: List<Note>) {
    fun save() {}
    val first by lazy { notes.first() }
    fun run(page: Page?) {
        page { save() } // -> Page.save
        page?.let { save() } // -> Editor.save
        page?.let { it.note() }?.save() // -> Note.save
        page?.apply { note().run { save() } } // -> Note.save
        page?.apply { this@Editor.save() } // -> Editor.save
        with(first) { save() } // -> Note.save
        page?.also { with(first) { it.save() } } // -> Page.save
        notes.associateBy { 1 }.forEach { (_, note) -> note.save() } // -> Note.save
        notes.map { Page() }.filter { true }.forEach { it.save() } // -> Page.save
        notes.forEach(Note::save) // -> Note.save
    }
}
",
    );
}

#[test]
fn smart_casts() {
    check(
        "
=== A.kt
interface Shape { fun draw() }
class Ring : Shape { override fun draw() {}; fun size() = 1 }
class Box : Shape { override fun draw() {}; fun size() = 2 }
fun Shape.area() = when (this) {
    is Ring -> size() // -> Ring.size
    is Box -> this.size() // -> Box.size
    else -> 0
}
fun run(one: Any, two: Any, three: Any) {
    if (one is Ring && one.size() > 0) return // -> Ring.size
    if (two !is Box) return
    two.size() // -> Box.size
    require(three is Ring)
    three.size() // -> Ring.size
}
",
    );
}

#[test]
fn a_local_that_cannot_be_called_hides_no_function() {
    check(
        "
=== A.kt
fun indent(text: String) {}
fun first(indent: String) = indent(indent) // -> A.kt:1
fun second(indent: (String) -> Unit) = indent(\"\")
",
    );
}

#[test]
fn java_sees_kotlin() {
    check(
        r#"
=== app/Cart.kt
package app
class Cart(var total: Int, val isEmpty: Boolean) {
    @JvmField val limit = 1
    @get:JvmName("size") val count = 2
    companion object {
        @JvmStatic fun create() = Cart(0, true)
        fun parse() = create() // -> Companion.create
        const val MAX = 3
    }
}
object Flags { fun isOn() = true }
fun Cart.print() {}
=== app/Text.kt
@file:JvmName("Texts")
package app
@JvmName("shout") fun loud() {}
val greeting = ""
=== app/Main.java
package app;
class Main {
    void run(Cart cart) {
        cart.setTotal(1); // -> Cart.total
        Cart.create().getTotal(); // -> Companion.create Cart.total
        Cart.Companion.parse().isEmpty(); // -> Companion.parse Cart.isEmpty
        int a = cart.limit + cart.size() + Cart.MAX; // -> Cart.limit Cart.count Companion.MAX
        Flags.INSTANCE.isOn(); // -> Flags.isOn
        CartKt.print(cart); // -> print
        Texts.shout(); // -> loud
        Texts.getGreeting(); // -> greeting
    }
}
"#,
    );
}

#[test]
fn kotlin_sees_java() {
    check(
        "
=== app/User.java
package app;
public class User {
    private String name;
    public String getName() { return name; } // -> User.name
    public void setName(String to) {}
    public boolean isActive() { return true; }
    public User getBoss() { return this; }
    public static User guest() { return null; }
}
=== app/Main.kt
package app
fun run() {
    val user = User.guest() // -> User.guest
    user.name = \"a\" // -> User.setName
    user.boss.name // -> User.getBoss User.getName
    user.apply { isActive } // -> User.isActive
}
",
    );
}

#[test]
fn a_function_value_is_called_only_with_what_it_takes() {
    check(
        "
=== A.kt
class Page
class Rule(val check: Page.(List<Int>) -> Unit) {
    fun run(page: Page) = page.check(listOf(1)) // -> Rule.check?
}
fun Rule.check(times: Int = 1, then: () -> Unit) {}
fun Rule.all(page: Page) {
    check(page, listOf(1)) // -> Rule.check
    check {} // -> A.kt:5
    check(times = 2) {} // -> A.kt:5
}
",
    );
}

#[test]
fn a_value_that_is_no_function_hides_none() {
    check(
        "
=== A.kt
class Model(val rows: lib.Flow<Int>, val done: () -> Unit) {
    val state = state(1) // -> A.kt:5
    fun run() { rows(); done() } // -> A.kt:6 Model.done
}
fun state(start: Int) = start
fun rows() {}
fun done() {}
",
    );
}

#[test]
fn java_does_not_take_an_extension_for_a_method() {
    check(
        "
=== a/Ext.kt
package a
class Spec
fun Spec.body(text: String) = this
=== a/Main.java
package a;
class Main {
    void run(lib.Reply reply) {
        reply.body(null);
        ExtKt.body(new Spec(), null); // -> body
    }
}
",
    );
}
