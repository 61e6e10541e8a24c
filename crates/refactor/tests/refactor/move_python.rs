use crate::{check, refused};

#[test]
fn each_import_keeps_its_style() {
    check(
        "move shop/tax.py shop/billing/levy.py",
        r#"
=== shop/__init__.py
-from . import tax
+from .billing import levy as tax
=== -> shop/billing/__init__.py
=== shop/tax.py -> shop/billing/levy.py
-from . import util
+from .. import util
-from .util import ROUND
+from ..util import ROUND
from shop.util import ROUND as R
def rate(): ...
=== shop/util.py
ROUND = 2
=== shop/cart.py
-from .tax import rate
+from .billing.levy import rate
def total():
-    from . import tax, util  # late
+    from . import util  # late
+    from .billing import levy
-    return tax.rate() + util.ROUND
+    return levy.rate() + util.ROUND
=== app.py
-import shop.tax
+import shop.billing.levy
from shop import (
-    tax as t,
    util,
)
+from shop.billing import levy as t
-shop.tax.rate()
+shop.billing.levy.rate()
-patch("shop.tax.rate")
+patch("shop.billing.levy.rate")
=== pyproject.toml
?scripts = { rate = "shop.tax:rate" }
"#,
    );
}

#[test]
fn a_package_moves_whole() {
    check(
        "move src/shop/billing src/shop/money",
        "
=== src/shop/__init__.py
=== src/shop/billing/__init__.py -> src/shop/money/__init__.py
from .tax import rate
=== src/shop/billing/tax.py -> src/shop/money/tax.py
from .. import util
def rate(): ...
=== src/shop/util.py
=== tests/test_tax.py
-from shop.billing import tax
+from shop.money import tax
-import shop.billing.tax as t
+import shop.money.tax as t
",
    );
}

#[test]
fn a_module_enters_and_leaves_a_package() {
    check(
        "move tax.py shop/tax.py",
        "
=== tax.py -> shop/tax.py
def rate(): ...
=== shop/__init__.py
=== app.py
-import tax
+import shop.tax
-tax.rate()
+shop.tax.rate()
",
    );
    check(
        "move shop/tax.py tax.py",
        "
=== shop/tax.py -> tax.py
-from .util import ROUND
+from shop.util import ROUND
=== shop/__init__.py
=== shop/util.py
ROUND = 2
=== shop/cart.py
-from . import tax
+import tax
",
    );
}

#[test]
fn a_module_becomes_a_package() {
    check(
        "move shop/tax.py shop/tax/__init__.py",
        "
=== shop/__init__.py
from .tax import rate
=== shop/tax.py -> shop/tax/__init__.py
-from . import util
+from .. import util
def rate(): ...
=== shop/util.py
",
    );
}

#[test]
fn a_path_that_no_import_can_spell_is_refused() {
    refused("move tax.py my-tax.py", "no import could", "=== tax.py\n=== a.py\n?import tax\n");
    refused("move tax.py tax", "same language", "=== tax.py\n");
}

#[test]
fn comments_among_the_names_of_an_import_stay() {
    check(
        "move shop/tax.py fees/tax.py",
        "=== shop/__init__.py
=== fees/__init__.py
=== shop/cart.py
=== shop/tax.py -> fees/tax.py
=== main.py
from shop import (
    cart,  # first
-    tax,
)
+from fees import tax
",
    );
}

#[test]
fn a_module_that_is_loaded_by_its_last_name() {
    check(
        "move shop/templatetags/extras.py shop/templatetags/tags.py",
        "=== shop/__init__.py
=== shop/templatetags/__init__.py
=== shop/templatetags/extras.py -> shop/templatetags/tags.py
=== shop/templates/page.html
?{% load static extras %}
<p>No extras here.</p>
",
    );
}

#[test]
fn a_module_that_would_hide_a_library() {
    refused(
        "move util.py json.py",
        "hide",
        "=== util.py\n=== main.py\n?import json\nimport util\n",
    );
}

#[test]
fn a_folder_without_an_initialiser_keeps_its_relative_imports() {
    check(
        "move shop/core shop/base",
        "=== shop/__init__.py
-from .core.app import run
+from .base.app import run
=== shop/tax.py
=== shop/core/app.py -> shop/base/app.py
from .. import tax
from .parts import run
=== shop/core/parts.py -> shop/base/parts.py
def run(): ...
",
    );
}
