use crate::{check, refused};

#[test]
fn a_class_changes_its_package() {
    check(
        "move src/main/java/shop/Tax.java src/main/java/shop/money/Tax.java",
        r#"
=== src/main/java/module-info.java
module shop {
    exports shop;
+    exports shop.money;
}
=== src/main/java/shop/Tax.java -> src/main/java/shop/money/Tax.java
-package shop;
+package shop.money;
+
+import shop.Cart;

public class Tax { public static int rate(Cart cart) { return 1; } }
=== src/main/java/shop/Cart.java
package shop;

import java.util.List;
+import shop.money.Tax;

public class Cart { List<Tax> taxes; }
=== src/main/java/app/Main.java
package app;

import shop.*;
+import shop.money.Tax;
-import static shop.Tax.rate;
+import static shop.money.Tax.rate;

-class Main { Cart cart; Tax one; shop.Tax other; }
+class Main { Cart cart; Tax one; shop.money.Tax other; }
=== src/main/kotlin/app/Show.kt
package app
-import shop.Tax
+import shop.money.Tax
val tax: Tax? = null
=== src/main/resources/beans.xml
?<bean class="shop.Tax"/>
"#,
    );
}

#[test]
fn a_new_file_name_renames_the_type_and_a_spare_import_goes() {
    check(
        "move src/shop/Tax.java src/app/Levy.java",
        "
=== src/shop/Tax.java -> src/app/Levy.java
-package shop;
+package app;
-public class Tax { public Tax() {} }
+public class Levy { public Levy() {} }
=== src/shop/Cart.java
package shop;
+
+import app.Levy;
-class Cart { Object tax = new Tax(); }
+class Cart { Object tax = new Levy(); }
=== src/app/Main.java
package app;

-import shop.Tax;
-
-class Main { Tax tax; }
+class Main { Levy tax; }
",
    );
}

#[test]
fn a_package_takes_its_tests() {
    check(
        "move src/main/java/shop src/main/java/store",
        "
=== src/main/java/shop/Tax.java -> src/main/java/store/Tax.java
-package shop;
+package store;
public class Tax { static int rate; }
=== src/test/java/shop/TaxTest.java -> src/test/java/store/TaxTest.java
-package shop;
+package store;
class TaxTest { int rate = Tax.rate; }
=== src/main/java/app/Main.java
package app;
-import shop.*;
+import store.*;
class Main { Tax tax; }
",
    );
}

#[test]
fn what_only_its_package_can_see_holds_a_class_back() {
    refused(
        "move src/shop/Tax.java src/money/Tax.java",
        "within their package",
        "
=== src/shop/Tax.java
package shop;
public class Tax { Tax() {} protected int rate; }
=== src/shop/Cart.java
package shop;
class Cart {
?    Tax tax = new Tax();
?    int rate = tax.rate;
}
",
    );
}

#[test]
fn an_heir_that_must_stay_beside_its_base() {
    let command = "move src/a/Sub.java src/b/Sub.java";
    refused(
        command,
        "within their package",
        "=== src/a/Base.java
package a;
public class Base { int size() { return 0; } }
=== src/a/Sub.java
package a;
?public class Sub extends Base { int size() { return 1; } }
",
    );
    refused(
        command,
        "within their package",
        "=== src/a/Base.java
package a;
public sealed interface Base permits Sub {}
=== src/a/Sub.java
package a;
?public final class Sub implements Base {}
",
    );
}
