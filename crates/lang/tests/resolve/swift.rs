use crate::check;

#[test]
fn members_are_found_through_written_types_and_extensions() {
    check(
        r"
=== Sources/Shop/Cart.swift
struct Cart {
    static func empty() -> Cart { Cart() }
    struct Line { func total() {} }
}
class Quote { func total() {} }
=== Sources/Shop/Total.swift
extension Cart {
    func total() {}
}
extension String { func total() {} }
=== Sources/App/Till.swift
import Shop
typealias Basket = Shop.Cart
class Till {
    var cart: Cart?
    let all: [Basket] = []
    func ring(quote: Quote, name: String, line: Cart.Line) {
        cart?.total() // -> Total.swift:2
        quote.total()
        line.total()
        name.total() // -> Total.swift:4?
        Cart.empty().total() // -> Total.swift:2
        if let quote = cart { quote.total() } // -> Total.swift:2
        for one in all { one.total() } // -> Total.swift:2
        let cart = Quote()
        cart.total()
        self.cart!.total() // -> Total.swift:2
    }
}
extension Cart {
    func show() { total() } // -> Total.swift:2
}
",
    );
}
