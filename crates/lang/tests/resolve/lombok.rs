use crate::check;

#[test]
fn accessors_and_builders_lead_to_their_fields() {
    check(
        r"
=== shop/Model.java
package shop;
import lombok.*;
import lombok.experimental.*;
@Data @SuperBuilder class Entity { private long id; }
@Data @With @SuperBuilder class Cart extends Entity { private Buyer buyer; private boolean isOpen; }
@Getter @Setter @Accessors(fluent = true) class Buyer { private String name; void greet() {} }
@Builder class Bill {
    private int sum;
    static class BillBuilder { BillBuilder free() { return sum(0); } } // -> Bill.sum?
    void pay() {}
}
=== shop/Till.java
package shop;
class Till {
    void ring(Cart cart, Buyer buyer) {
        cart.getBuyer().greet(); // -> Cart.buyer? Buyer.greet
        cart.withOpen(true).getId(); // -> Cart.isOpen? Entity.id?
        buyer.name(null).greet(); // -> Buyer.name? Buyer.greet
        Cart.builder().id(1) // -> Entity.id?
            .buyer(buyer) // -> Cart.buyer?
            .build().isOpen(); // -> Cart.isOpen?
        Bill.builder().free().sum(2).build().pay(); // -> Bill.sum? Bill.pay
    }
}
",
    );
}
