use sextant_facts::Dialect;

use crate::testing::{definitions, facts, survives_damage, syntax_errors};

const SAMPLE: &str = r##"import 'package:shop/tax.dart' as tax show rate;
part 'cart.g.dart';

typedef Rule<T> = bool Function(T item);
const limit = 3, floor = <int, int>{1: 2};

/* A /* nested */ basket. */
@immutable
sealed class Cart<T extends Item> extends Base<T> with Priced implements tax.Taxed {
  final List<T> items;
  void Function(int amount)? onPaid;
  Cart(this.items, {super.key, @Deprecated('no') int n = 1}) : tags = {}, super() {}
  factory Cart.empty() => Cart([]);
  int get count => items.length;
  bool operator ==(Object other) => other is Cart;
  Future<Map<String, int>> total<R>(Rate rate) async {
    for (final item in items) { final (a, b) = item.split(); }
    var text = '${rate.name('}')} $count' r'\${', long = """
      a""";
    return items..sort((a, b) => a.price < b.price ? -1 : 1);
  }
}

mixin Priced on Base { int price(); }
enum Size { small(1), large(2); final int width; const Size(this.width); }
extension Loud on String { String shout() => toUpperCase(); }
(int, int) pair() => (1, 2);
"##;

#[test]
fn declarations_are_found() {
    let expected = "type Rule, variable limit, variable floor, class Cart, field Cart.items, \
        field Cart.onPaid, method Cart.Cart, method Cart.empty, method Cart.count, \
        method Cart.operator, method Cart.total, trait Priced, method Priced.price, enum Size, \
        variant Size.small, variant Size.large, field Size.width, method Size.Size, \
        method String.shout, function pair";
    assert_eq!(definitions(&facts(Dialect::Dart, SAMPLE)), expected);
    assert_eq!(definitions(&facts(Dialect::Dart, SAMPLE.trim_end())), expected);
}

#[test]
fn a_stray_bracket_is_a_syntax_error() {
    assert_eq!(syntax_errors(Dialect::Dart, SAMPLE), []);
    assert_ne!(syntax_errors(Dialect::Dart, &format!("{SAMPLE})\n")), []);
}

#[test]
fn damaged_source_never_panics() {
    survives_damage(Dialect::Dart, SAMPLE);
}
