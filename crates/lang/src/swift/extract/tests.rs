use sextant_facts::Dialect;

use crate::testing::{definitions, facts, survives_damage, syntax_errors};

const SAMPLE: &str = r##"import Foundation

@MainActor struct Cart<T: Priced>: Priced {
    var items: [Item] = [], count = Counter()
    init(size: Size) { reserve(.exact(1).scaled) }
}

extension Cart {
    func total(at rate: Int, _ more: Rate...) throws -> Amount? {
        guard let first = try? items.first, case .a(let b, c: let d) = first else { return nil }
        for item in items where item.isPaid { $count.add(item as? Gift, \.price) }
        switch rate { case let .a(x): items[0].use { [weak self] y in y + x.z() } }
        return Amount(self.count)
    }
}

enum Size { case small, custom(width: Int) }
protocol Priced {
    func total(at rate: Int) -> Amount
}
typealias Carts = [String: Cart<Item>]
"##;

#[test]
fn declarations_are_found() {
    let expected = "struct Cart, field Cart.items, field Cart.count, method Cart.init, \
        method Cart.total, enum Size, variant Size.small, variant Size.custom, interface Priced, \
        method Priced.total, type Carts";
    assert_eq!(definitions(&facts(Dialect::Swift, SAMPLE)), expected);
    assert_eq!(definitions(&facts(Dialect::Swift, SAMPLE.trim_end())), expected);
}

#[test]
fn a_stray_bracket_is_a_syntax_error() {
    assert_eq!(syntax_errors(Dialect::Swift, SAMPLE), []);
    assert_ne!(syntax_errors(Dialect::Swift, &format!("{SAMPLE})\n")), []);
}

#[test]
fn damaged_source_never_panics() {
    survives_damage(Dialect::Swift, SAMPLE);
}

#[test]
fn endless_angle_brackets_are_refused() {
    let facts = crate::testing::analyze(Dialect::Swift, &"a<".repeat(100_000)).facts;
    assert_eq!(facts.unparsed, Some(sextant_facts::Unparsed::TooDeep));
}
