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
#^ error undefined-name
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
#^ error undefined-name: `tracer`
=== app.py (after)
def run(): print(logger)
#^ error undefined-name: `logger`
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
fn a_test_that_expects_one_error_still_fails_on_another() {
    check_change(
        r#"
=== test_a.py (after)
import pytest
from json import JSONDecodeError
from lib import Failures, run, translating
class Refused(Exception): ...
Expected = (TypeError, NameError)
def test_all(error):
    with pytest.raises(JSONDecodeError): load(1)
#^ error undefined-name
    with pytest.raises(Expected): six()
    with pytest.raises(Failures): seven()
    with pytest.raises(DefinedBelow): eight()
    with pytest.raises((ValueError, Refused)):
        parse(1)
#^ error undefined-name
    with pytest.raises((ValueError, NameError)): one()
    with pytest.raises(error): two()
    with pytest.raises(Refused), translating(): three()
    with pytest.raises(Refused):
        with translating(): four()
    with pytest.raises(Refused): run(lambda: five())
DefinedBelow = NameError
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
    @variant
    def split(self, a): ...
    @variant
    def split(self, a, b, c): ...
    def split(self, a, b=0, c=0): ...
Line().split(1, 2)
Line().split()
#^ error call-mismatch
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

#[test]
fn a_decorator_of_the_project_may_do_anything_whatever_its_name() {
    check_change(
        r#"
=== own.py
def final(f): ...
def override(f): ...
def cached_property(f): ...
def getter(f): ...
def singleton(c): return c()
=== starred.py (after)
from own import *
@final
def close(x): ...
close(1, force=True)
=== a.py (after)
import abc, own, typing
from dataclasses import dataclass
from django.utils.functional import cached_property
from own import override, singleton
class Line:
    def net(self): ...
class Cart:
    @override
    def add(self): ...
    @own.cached_property
    def first(self) -> Line: ...
    @cached_property
    def last(self) -> Line: ...
    @own.getter
    def middle(self) -> Line: ...
    @typing.final
    @abc.abstractmethod
    def close(self): ...
Cart().add(1), Cart().first.clear(), Cart().middle.clear()
Cart().last.nett()
#^ error missing-name
Cart().close(1)
#^ error call-mismatch
class Store:
    def put(self, x): ...
@singleton
class Registry(Store):
    def add(self, x): ...
alias = Registry
Registry.add(1), Registry.put(1), alias.add(1)
@dataclass
class Point:
    def move(self, x): ...
Point.move(1)
#^ error call-mismatch
"#,
    );
}

#[test]
fn a_hook_for_attributes_gives_no_bare_name_but_reflection_may() {
    check_change(
        "
=== lazy.py (after)
def __getattr__(name): return table[name]
#^ error undefined-name
=== filled.py (after)
import enum
@enum.global_enum
class Colour(enum.Enum):
    RED = 1
def __getattr__(name): return RED
",
    );
}
