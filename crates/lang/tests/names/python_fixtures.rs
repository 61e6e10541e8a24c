//! Tests that ask for a fixture which the change took away.

use sextant_fixture::check_change;

#[test]
fn a_request_for_a_fixture_that_is_gone_is_an_error() {
    check_change(
        r#"
=== tests/conftest.py (before)
import pytest
@pytest.fixture
def warehouse(): return {}
@pytest.fixture(name="till")
def make_till(): return 1
@pytest.fixture
def shelf(): return []
=== tests/conftest.py (after)
import pytest
@pytest.fixture
def depot(): return {}
@pytest.fixture(name="register")
def make_till(): return 1
=== tests/test_stock.py
import pytest
def test_stock(warehouse): assert not warehouse
#^ error removed-name: `warehouse`
@pytest.mark.usefixtures("shelf")
#^ error removed-name: `shelf`
def test_till(till): assert till
#^ error removed-name
@pytest.mark.parametrize("warehouse", [1])
def test_given(warehouse): assert warehouse
"#,
    );
}

#[test]
fn a_fixture_that_something_else_may_supply_is_not_missed() {
    check_change(
        r#"
=== tests/conftest.py (before)
import pytest
@pytest.fixture
def client(): return 1
@pytest.fixture
def broker(broker): return broker
@pytest.fixture
def queue(): return 3
@pytest.fixture
def shelf(): return 4
@pytest.fixture
def till(): return 5
@pytest.fixture
def clerk(desk): return desk
@pytest.fixture
def desk(): return 6
=== tests/conftest.py (after)
import pytest
from factories import make_fixture
queue = make_fixture()
@pytest.fixture(name="till")
def make_till(): return 5
@pytest.fixture
def clerk(desk): return desk
=== tests/unit/conftest.py (after)
import pytest
@pytest.fixture
def shelf(): return 4
@pytest.fixture
def desk(): return 6
=== tests/unit/test_all.py
def test_all(client, broker, queue, shelf, till, clerk): assert client
=== tests/unit/test_new.py (after)
def test_new(tmp_path, of_some_plugin): assert tmp_path
"#,
    );
}

#[test]
fn a_new_plugin_may_bring_the_fixture() {
    check_change(
        r#"
=== conftest.py (before)
import pytest
@pytest.fixture
def smtpd(): return 1
=== conftest.py (after)
=== requirements.txt (after)
pytest-smtpd
=== test_mail.py
def test_mail(smtpd): assert smtpd
"#,
    );
}
