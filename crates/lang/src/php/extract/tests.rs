use sextant_facts::Dialect;

use crate::testing::{definitions, facts, survives_damage, syntax_errors};

const SAMPLE: &str = r##"<?php
namespace Shop;

use Shop\Money\{Amount as Sum, Rate};
require __DIR__ . '/helpers.php';

/** @property Rate[] $rates */
#[Entity]
class Cart extends Base implements \Priced {
    use Taxed { tax as protected; }
    const LIMIT = 3;
    /** @var array<int, Item>|null */
    private $items = [];

    public function __construct(private User $owner, Rate ...$more) {}

    /** @return static */
    public function total(?Rate $rate) {
        foreach ($this->items as $key => $item) { $sum = $sum ?? $item->price(); }
        try { [$a, $b] = new self(); } catch (A | B $e) { echo "{$e->why()}"; }
        Route::controller(Cart::class)->group(fn () => Route::get('/', 'show'));
        return call([$this, 'sum'], 'Shop\Cart@show', new class { }, static::$all);
    }
}
enum Size { case Small; }

namespace Other;
function rate() {}
?>
@if (is($a->b)) <x-é :c="\A\B::d()"> {{ e($f) }} {{-- g() --}} @php h() @endphp
"##;

#[test]
fn declarations_are_found() {
    let expected = "class Cart, constant Cart.LIMIT, field Cart.items, method Cart.__construct, \
        field Cart.owner, method Cart.total, enum Size, variant Size.Small, module Other, \
        function Other.rate";
    assert_eq!(definitions(&facts(Dialect::Php, SAMPLE)), expected);
    assert_eq!(definitions(&facts(Dialect::Php, SAMPLE.trim_end())), expected);
}

#[test]
fn a_stray_bracket_is_a_syntax_error() {
    assert_eq!(syntax_errors(Dialect::Php, SAMPLE), []);
    assert_ne!(syntax_errors(Dialect::Php, &SAMPLE.replace("?>", ")?>")), []);
}

#[test]
fn damaged_source_never_panics() {
    survives_damage(Dialect::Php, SAMPLE);
}
