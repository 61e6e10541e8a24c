use crate::check;

#[test]
fn namespaces_and_aliases_say_which_class_is_meant() {
    check(
        r"
=== live/Report.php
<?php namespace App\Live;
class Report { static function export() {} }
function tidy() {}
=== old/Report.php
<?php namespace App\Old;
class Report { static function export() {} }
Report::export();
tidy();
=== job.php
<?php namespace App;
use App\Live\Report as Current; // -> live/Report.php:2:7
use App\{Old\Report, Live as L};
use function App\Live\tidy; // -> tidy
Current::export(); // -> live/Report.php:2:7 live/Report.php:2:32
Report::export();
L\Report::export(); // -> live/Report.php:2:7 live/Report.php:2:32
new Live\Report(); // -> live/Report.php:2:7
new \Vendor\Report();
\App\Old\Report::export();
tidy(); // -> tidy
",
    );
}

#[test]
fn a_receiver_has_the_type_that_is_written_or_constructed() {
    check(
        r"
=== types.php
<?php
class Courier {
    static function near(): static { return new static(); }
    function fast() { return $this; }
    function track() {}
}
class Metrics { function track() {} }
class Bike extends Courier {
    function go() { parent::track(); } // -> Courier.track
}
=== page.php
<?php
/** @property Courier $lent */
class Page {
    /** @var Courier[] */
    private $all;
    private $given;
    function __construct(private Metrics $metrics, Courier $given) { $this->given = $given; }
    function show(?Courier $a, Metrics $b, DateTime $c, $d) {
        $a?->track(); // -> Courier.track
        $b->track();
        $c->track();
        $d->track(); // -> Courier.track?
        $this->metrics->track();
        $this->given->track(); // -> Courier.track
        $this->lent->track(); // -> Courier.track
        Bike::near()->fast()->track(); // -> Courier.track
        foreach ($this->all as $one) $one->track(); // -> Courier.track
        $e = new Metrics();
        $e->track();
        if ($d) { $e = app(Courier::class); }
        $e->track(); // -> Courier.track
        if ($d) { $b = $d; }
        $b->track(); // -> Courier.track?
    }
}
",
    );
}

#[test]
fn routes_and_callables_name_methods_in_strings() {
    check(
        r#"
=== Orders.php
<?php namespace App\Http;
class Orders {
    function cancel() {}
    function all() { array_map([$this, 'cancel'], []); } // -> Orders.cancel
}
class Trips { function cancel() {} }
=== web.php
<?php use App\Http\{Orders, Trips};
Route::post('/a', [Orders::class, 'cancel']); // -> Orders.cancel
Route::post('/b', [Trips::class, 'cancel']);
Route::post('/c', 'Orders@cancel'); // -> Orders.cancel
Route::post('/d', "App\\Http\\Trips@cancel");
Route::controller(Orders::class)->prefix('e')->group(function () {
    Route::post('/cancel', 'cancel'); // -> Orders.cancel
});
Route::post('/f', 'cancel');
=== order.blade.php
@if ($order->cancel()) <b>cancel</b> @endif // -> Orders.cancel?
{{ App\Http\Orders::cancel() }} // -> Orders.cancel
{{ App\Http\Trips::cancel() }} {{-- $order->cancel() --}}
"#,
    );
}
