//! Python.

use sextant_fixture::check_change;

#[test]
fn a_bag_of_attributes_and_a_mixin_may_have_any_member() {
    check_change(
        r#"
=== a.py (after)
class Style: ...
class LogMixin:
    def check(self): self.assertTrue(1)
style = Style()
setattr(style, "ERROR", print)
def fail(): style.ERROR()
"#,
    );
}

#[test]
fn what_a_build_or_reflection_supplies_passes() {
    check_change(
        "
=== lab/__init__.py
=== lab/_plain.py
=== lab/_tree.pyx.tp
=== src/wrapper.cpp
PyMODINIT_FUNC PyInit_fonts(void) { return 0; }
PYBIND11_MODULE(paths, m) { m.def(1); }
=== src/lib.rs
#[pymodule]
fn quick() {}
=== lab/units.py
import sys, loader
loader.fill(sys.modules[__name__])
=== lab/physics.py
import loader
loader.fill(loader.calling_module())
=== lab/canvas.py
def export(): ...
=== lab/kde.py
class Kde:
    def fit(self): ...
=== old.py
from lab.canvas import Canvas
=== new.py (after)
import lab._tree, lab.fonts, lab.paths, lab.quick
from lab.units import metre
from lab.physics import gravity
from lab.canvas import Canvas, Easel
#^ error missing-name: has no `Easel`
try:
    from scipy.stats import Kde
except ImportError:
    from lab.kde import Kde
def build():
    return Kde()
build().integrate(), build().fit(1)
=== docs/conf.py (after)
print(tags.has('draft'))
",
    );
}

#[test]
fn a_built_in_of_python_2_passes_where_versions_are_told_apart() {
    check_change(
        "
=== compat.py (after)
import sys
PY3 = sys.version_info[0] == 3
ask = input if PY3 else raw_input
=== a.py (after)
text = unicode(1)
#^ warning undefined-name
",
    );
}

#[test]
fn a_class_is_judged_by_whole_words_of_its_name() {
    check_change(
        "
=== a.py (after)
class Baseball:
    def __init__(self): ...
class BaseballGame(Baseball):
    def report(self): self.scoer()
#^ error missing-name: `BaseballGame` has no `scoer`
class MixingBowl:
    def stir(self): self.wisk()
#^ error missing-name
class ProtocolParser:
    def parse(self): self.raed()
#^ error missing-name
class BasePlugin:
    def start(self): self.configure()
",
    );
}

#[test]
fn a_base_from_a_library_may_have_any_private_method() {
    check_change(
        "
=== a.py (before)
from library import Base
class Client(Base):
    def _get_headers(self): ...
    def _send(self): ...
    def __sign(self): ...
    def run(self):
        self._send()
        self.__sign()
=== a.py (after)
from library import Base
class Client(Base):
    def _get_headers(self): ...
    def run(self):
        self._send()
#^ warning removed-name: only if a base from a library
        self.__sign()
#^ error removed-name
        self._set_headers()
",
    );
}

#[test]
fn only_a_call_of_the_base_marks_an_override() {
    check_change(
        "
=== a.py (before)
from library import Base
class User(Base):
    def may_edit(self): return self.is_superuser  # override it if need be
    def save(self): super().save()
=== a.py (after)
from library import Base
class User(Base):
    def can_edit(self): return self.is_superuser  # override it if need be
    def store(self): super().save()
=== b.py
from a import User
User().may_edit()
#^ warning removed-name: only if a base from a library
User().save()
",
    );
}

#[test]
fn a_guard_is_code_and_not_a_word_nearby() {
    check_change(
        r#"
=== tax.py
def rate(): ...
=== a.py (after)
import os, pytest, tax
if os.path.exists("extra.py"):
    from tax import extra
if "levy" not in dir(tax): tax.levy()
def test_absent():
    with pytest.raises(Exception):
        one = two = three = 0
        print(one)
        print(two)
        print(three)
        tax.absent()
@pytest.mark.xfail
def test_later(): tax.later()
def praises(cart):
    # hasattr(tax, "duty")
    tax.duty()
#^ error missing-name
"#,
    );
}

#[test]
fn a_package_binds_the_submodules_that_it_loads() {
    check_change(
        "
=== shop/tax.py
def rate(): ...
=== shop/__init__.py (after)
from os.path import join
from .tax import rate
tax.rate(), rate(), join(os.sep)
#^ error undefined-name: `os`
",
    );
}

#[test]
fn a_deleted_method_is_missed_though_its_class_sets_attributes_by_name() {
    check_change(
        "
=== a.py (before)
class Job:
    def __init__(self, **given): self.__dict__.update(given)
    def run(self): ...
class Proxy:
    def __getattr__(self, name): ...
    def call(self): ...
=== a.py (after)
class Job:
    def __init__(self, **given): self.__dict__.update(given)
class Proxy:
    def __getattr__(self, name): ...
=== b.py
from a import Job, Proxy
Job().run()
#^ error removed-name
Proxy().call()
",
    );
}

#[test]
fn a_stub_of_built_ins_declares_names_for_the_folders_below_it() {
    check_change(
        "
=== engines/__builtins__.pyi
logger: object
=== engines/web/search.py (after)
def search(): print(logger, tracer)
#^ warning undefined-name: `tracer`
=== app.py (after)
def run(): print(logger)
#^ warning undefined-name: `logger`
",
    );
}

#[test]
fn a_namesake_hides_a_standard_module_only_from_a_script() {
    check_change(
        "
=== plugins/types.py
class Plugin: ...
=== plugins/share.py (after)
from types import SimpleNamespace
print(SimpleNamespace)
=== plugins/tool.py (after)
from types import SimpleNamespace
#^ error missing-name
if __name__ == '__main__': print(SimpleNamespace)
",
    );
}

#[test]
fn a_script_may_get_names_from_the_program_that_runs_it() {
    check_change(
        r#"
=== shop/__init__.py
=== shop/settings.py
from IPython.display import display
import gdb
def get_config(): ...
=== hub_config.py (after)
c = get_config()
#^ warning undefined-name
=== notebook.py (after)
def show(table): display(table)
#^ warning undefined-name
=== printers.py (after)
gdb.execute("bt")
#^ warning undefined-name
=== build.py (after)
sources = glob(["*.c"])
#^ warning undefined-name
for target in targets: print(target)
#^ warning undefined-name
environment = Environment()
#^ warning undefined-name
=== tests/lit.cfg.py (after)
config.name = "shop"
#^ warning undefined-name
=== analyse.py (after)
if __name__ == "__main__":
    print(program)
#^ warning undefined-name
    print(monitor)
#^ warning undefined-name
=== shop/plugin.py (before)
register(1)
=== shop/plugin.py (after)
register(1)
unregister(2)
#^ warning undefined-name
"#,
    );
}

#[test]
fn no_host_explains_a_slip_a_lost_binding_or_a_forgotten_import() {
    check_change(
        r#"
=== tax.py
from pathlib import Path
def rate(): ...
=== build.py (before)
import yaml
Import("env")
yaml.dump(1)
=== build.py (after)
Import("env")
yaml.dump(1)
#^ error undefined-name: `yaml`
flags = os.environ
#^ error undefined-name: `os`
print(flgas)
#^ error undefined-name: `flgas`
pritn(flags)
#^ error undefined-name: `pritn`
=== report.py (after)
rate()
#^ error undefined-name: `rate`
Path()
#^ error undefined-name: `Path`
"#,
    );
}

#[test]
fn a_module_a_test_and_a_program_have_no_host() {
    check_change(
        r#"
=== shop/__init__.py
=== shop/views.py (after)
render(1)
#^ error undefined-name
redirect(1)
#^ error undefined-name
=== tax.py (after)
def rate(): return lookup()
#^ error undefined-name
=== main.py (after)
import tax
if __name__ == "__main__": serve(tax)
#^ error undefined-name
=== test_tax.py (after)
def test_rate(): approx(1)
#^ error undefined-name
"#,
    );
}

#[test]
fn a_test_that_expects_one_error_still_fails_on_another() {
    check_change(
        r#"
=== test_a.py (after)
import pytest
from lib import Refused, run, translating
def test_all(error):
    with pytest.raises((ValueError, Refused)):
        parse(1)
#^ error undefined-name
    with pytest.raises((ValueError, NameError)): one()
    with pytest.raises(error): two()
    with pytest.raises(Refused), translating(): three()
    with pytest.raises(Refused):
        with translating(): four()
    with pytest.raises(Refused): run(lambda: five())
"#,
    );
}

#[test]
fn a_decorator_is_known_by_what_its_name_is_bound_to() {
    check_change(
        r#"
=== a.py (after)
import typing as t
from builtins import property as getter_of
from typing import overload as variant
from lib import overload
import bus
@variant
def pad(a): ...
@t.overload
def pad(a, b): ...
def pad(a, b=0): ...
pad(1, 2, 3)
#^ error call-mismatch
@overload
def compiled(a): ...
compiled(1, 2)
class Line:
    def net(self): ...
class Cart:
    @getter_of
    def first(self) -> Line: ...
    @bus.property
    def last(self) -> Line: ...
Cart().first.nett()
#^ error missing-name
Cart().last.connect()
"#,
    );
}
