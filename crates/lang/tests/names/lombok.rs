use sextant_fixture::check_change;

#[test]
fn a_renamed_field_is_missed_by_its_accessors_and_its_builder() {
    check_change(
        r#"
=== shop/Cart.java (before)
package shop;
import lombok.*;
@Data @Builder class Cart { private String owner; private int size; }
=== shop/Cart.java (after)
package shop;
import lombok.*;
@Data @Builder class Cart { private String buyer; private int size; }
=== shop/Till.java
package shop;
class Till {
    void ring(Cart cart) {
        cart.setSize(cart.getSize());
        cart.getOwner();
//^ error removed-name
        Cart.builder().size(1).owner("a").build();
//^ error removed-name
    }
}
"#,
    );
}

#[test]
fn what_lombok_may_write_is_not_missing() {
    check_change(
        r#"
=== shop/Cart.java (after)
package shop;
import java.util.List;
import lombok.*;
import lombok.experimental.*;
@Getter @Slf4j @FieldNameConstants @AllArgsConstructor(staticName = "of")
class Cart {
    private boolean isOpen;
    private int mTotal;
    void note() { log.info(Fields.mTotal); }
}
@Builder(toBuilder = true) class Order {
    @Singular private List<Cart> children;
    private int size;
}
@Builder(setterPrefix = "with") class Bill { private int size; }
@interface Audited {}
=== shop/Till.java (after)
package shop;
import java.util.function.Predicate;
class Till {
    void ring(Cart cart, Order order, Audited audited) {
        Predicate<Cart> isOpen = Cart::isOpen;
        Cart.of(cart.isOpen(), cart.getTotal());
        Order.OrderBuilder builder = order.toBuilder().child(cart).clearChildren().size(1);
        Bill.builder().withSize(Cart.Fields.isOpen.length()).build();
        audited.annotationType();
    }
}
"#,
    );
}

#[test]
fn a_class_that_is_added_to_a_librarys_package_sees_its_types() {
    check_change(
        r"
=== patch/org/engine/core/Settings.java (after)
package org.engine.core;
import org.engine.api.Clock;
class Settings { Clock clock; Configurator configurator; }
",
    );
}
