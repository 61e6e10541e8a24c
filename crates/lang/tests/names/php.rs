use sextant_fixture::check_change;

#[test]
fn a_class_that_is_renamed_moved_or_deleted_is_missed_by_its_users() {
    check_change(
        r"
=== src/Mail/Sender.php (before)
<?php namespace App\Mail;
class Sender {}
=== src/Mail/Postman.php (after)
<?php namespace App\Mail;
class Postman {}
=== src/Mail/Queue.php (before)
<?php namespace App\Mail;
class Queue extends Pile {}
=== src/Mail/Queue.php (after)
<?php namespace App\Jobs;
class Queue extends Pile {}
#^ error removed-name
=== src/Mail/Pile.php
<?php namespace App\Mail;
class Pile {}
=== src/Mail/Digest.php
<?php namespace App\Mail;
new Sender();
#^ error removed-name
=== src/Signup.php
<?php namespace App;
use App\Mail\Sender as Mailer;
#^ error removed-name
new Mailer();
Mail\Queue::push();
#^ error removed-name
new \Vendor\Sender();
=== helpers.php (before)
<?php function tidy() {}
=== page.php
<?php tidy();
#^ error removed-name
=== src/Idle.php
<?php use App\Mail\Sender;
#^ warning removed-name
",
    );
}

#[test]
fn a_class_that_something_else_may_supply_is_not_missed() {
    check_change(
        r#"
=== composer.json (before)
{"autoload": {"psr-4": {"App\\": "src/"}}}
=== composer.json (after)
{"autoload": {"psr-4": {"App\\": "src/"}}, "require": {"app/pdf": "1"}}
=== src/Pdf.php (before)
<?php namespace App;
class Pdf {}
=== src/Url.php (before)
<?php namespace App;
class Url {}
class Old {}
=== src/Url.php (after)
<?php namespace App;
class URL {}
class Fresh {}
class_alias(Fresh::class, 'App\Old');
=== page.php
<?php use App\{Pdf, Url, Old};
new Pdf(new Url(), new Old());
"#,
    );
}

#[test]
fn a_class_that_the_projects_own_namespace_lacks_is_an_error() {
    check_change(
        r#"
=== composer.json
{"autoload": {"psr-4": {"App\\": "src/"}}}
=== src/Mail/Sender.php
<?php namespace App\Mail;
class Sender {}
=== src/Signup.php (after)
<?php namespace App;
use App\Mail\Sendr;
#^ error missing-name
use App\Plugin\Chat;
new Sendr(new Chat(), new \DateTime(), Format(PHP_EOL));
new Sender();
#^ error undefined-name
"#,
    );
}

#[test]
fn a_method_is_missed_unless_its_class_answers_for_any() {
    check_change(
        r"
=== Cart.php (before)
<?php
class Cart { function total() { return 1; } }
class Proxy { function count() {} function __call($a, $b) {} }
=== Cart.php (after)
<?php
class Cart { function sum() { return 1; } }
class Proxy { function __call($a, $b) {} }
class Till { function ring() { $this->rung(); $this->RING(); } }
#^ error missing-name
=== page.php
<?php function show(Cart $cart, Proxy $proxy, $other) {
    $cart->total();
#^ error removed-name
    $proxy->count();
}
",
    );
}

#[test]
fn a_trait_may_leave_a_method_to_its_users() {
    check_change(
        "
=== Mocks.php (before)
<?php trait Mocks {
    function page() { return $this->createMock(); }
    abstract function createMock();
}
=== Mocks.php (after)
<?php trait Mocks {
    function page() { return $this->createMock(); }
    abstract function isTest();
}
",
    );
}
