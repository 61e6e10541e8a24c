use sextant_fixture::check_change;

#[test]
fn a_rename_is_missed_by_kotlin_and_by_java() {
    check_change(
        "
=== shop/Cart.kt (before)
package shop
class Cart(val total: Int) { fun emptyOut() {} }
fun roundUp(cents: Int) = cents
=== shop/Cart.kt (after)
package shop
class Cart(val sum: Int) { fun clearOut() {} }
fun roundOff(cents: Int) = cents
=== app/Till.kt
package app
import shop.Cart
import shop.roundUp
//^ error removed-name
fun ring(cart: Cart) {
    cart.emptyOut()
//^ error removed-name
}
=== app/Bill.java
package app;
class Bill {
    int of(shop.Cart cart) { return cart.getTotal(); }
//^ error removed-name
}
",
    );
}

#[test]
fn libraries_and_the_compiler_supply_names() {
    check_change(
        r#"
=== shop/Body.kt (after)
@file:JvmName("Bodies")
package shop
import io.kotest.matchers.shouldBe
class Body {
    companion object {
        @JvmStatic @JvmName("create") @JvmOverloads
        fun ByteArray.toBody(offset: Int = 0) = Body()
        @JvmStatic fun String.digest() = this
    }
}
fun Body.close() {}
fun check(body: Body) {
    body.apply { println(this) }.shouldBe(body)
    body.describe()
//^ error missing-name
}
=== shop/Main.java (after)
package shop;
import static shop.Bodies.close;
import static shop.Body.digest;
class Main {
    void run() {
        close(Body.create(new byte[0]));
        Bodies.close(Body.create(new byte[0], 1));
        digest("a");
    }
}
"#,
    );
}
