//! Uses that are not plain calls: through bases and aliases, of constructors and fixtures, and in
//! strings.

use crate::check_reach;

#[test]
fn a_call_on_a_base_reaches_the_overrides_that_its_value_may_have() {
    check_reach(
        "
=== reports.py
from typing import Protocol
class Report:
    title = ''
    def render(self): ...
    def publish(self):
        print(self.title)  # -> Csv.title?base
        return self.render()  # -> Csv.render?base Stamped.render?base
class Table(Report): ...
class Chart(Report):
    def render(self):
        return super().render()
class Csv(Table):
    title = 'csv'
    def render(self): ...
class Stamped:
    def render(self): ...
class Letter(Stamped, Report): ...
class Plain(Report): ...
class Closer(Protocol):
    def close(self): ...
class Socket:
    def close(self): ...
def run(table: Table, plain: Plain, csv: Csv, closer: Closer):
    table.render()  # -> Csv.render?base
    plain.render()
    Report.render(csv)
    csv.render()  # -> Csv.render
    closer.close()  # -> Socket.close?base
",
    );
}

#[test]
fn a_go_method_is_reached_through_each_interface_that_its_type_meets() {
    check_reach(
        "
=== go.mod
module example.com/blobs
=== blobs.go
package blobs
type Source interface{ Fetch(key string) []byte }
type Store interface {
	Source
	Put(key string)
}
type Counter interface{ Fetch(id int) int }
type Cached struct{ Source }
type Disk struct{}
func (Disk) Fetch(key string) []byte { return nil }
type Reader struct{}
func (Reader) Fetch(key string) []byte { return nil }
type Bucket struct{ Reader }
func (Bucket) Put(key string) {}
func run(source Source, store Store, counter Counter, cached Cached) {
	source.Fetch(``) // -> Disk.Fetch?base Reader.Fetch?base
	store.Fetch(``) // -> Reader.Fetch?base
	cached.Fetch(``) // -> Disk.Fetch?base Reader.Fetch?base
	counter.Fetch(1)
}
",
    );
}

#[test]
fn a_rust_method_is_reached_through_its_trait_and_no_other() {
    check_reach(
        "
=== Cargo.toml
[package]
name = 'shapes'
=== src/lib.rs
trait Shape { fn area(&self) -> u32 { 0 } }
trait Plot { fn area(&self) -> u32; }
struct Square;
struct Dot;
impl Shape for Square { fn area(&self) -> u32 { 1 } }
impl Shape for Dot {}
fn run<T: Shape>(any: &dyn Shape, bound: T, dot: Dot, plot: &dyn Plot) {
    any.area(); // -> src/lib.rs:5?base
    bound.area(); // -> src/lib.rs:5?base
    Shape::area(any); // -> src/lib.rs:5?base
    dot.area();
    plot.area();
}
",
    );
}

#[test]
fn a_typescript_interface_leads_to_classes_and_literals() {
    check_reach(
        "
=== store.ts
interface Store { size: number; save(key: string): void }
class Disk implements Store { size = 0; save(key: string) {} }
class Memory { size = 0; save(key: string) {} }
class Draft { save(key: string) {} }
const fake: Store = { size: 0, save(key) {} };
export function run(store: Store, draft: Draft) {
  store.save(''); // -> Disk.save?base Memory.save?base fake.save?base
  draft.save(''); // -> Draft.save
}
",
    );
}

#[test]
fn an_overload_is_reached_through_the_one_that_it_implements() {
    check_reach(
        "
=== Store.java
interface Store { void save(String key); void save(int id); }
class Base { public void save(int id) {} }
class Disk extends Base implements Store { public void save(String key) {} }
class Main {
  void run(Store store) {
    store.save(String.valueOf(1)); // -> Store.java:3:56?base
    store.save(1); // -> Base.save?base
    java.util.function.Consumer<Task> start = Task::start; // -> Backup.start?base
  }
}
abstract class Task { abstract void start(); }
class Backup extends Task { void start() {} }
=== Repo.cs
interface IRepo { void Put(); }
class Sql : IRepo { void IRepo.Put() {} }
class Job { void Run(IRepo repo) => repo.Put(); } // -> Sql.Put?base
",
    );
}

#[test]
fn a_rust_member_may_be_reached_through_a_librarys_wrapper() {
    check_reach(
        "
=== Cargo.toml
[package]
name = 'web'
[dependencies]
rocket = '1'
=== src/lib.rs
struct Hub { subject: u32 }
impl Hub { fn notify(&self) {} }
fn route(hub: &rocket::State<Hub>, token: &str) {
    hub.notify(); // -> Hub.notify?
    rocket::decode::<Hub>(token).claims.subject; // -> Hub.subject?
}
",
    );
}

#[test]
fn a_constructor_is_run_by_its_class_and_by_the_heirs_that_keep_it() {
    check_reach(
        "
=== kettle.py
class Kettle:
    def __init__(self, litres): ...
    @classmethod
    def small(cls):
        return cls(1)  # -> Kettle.__init__+construction
class Urn(Kettle): ...
class Pot(Kettle):
    def __init__(self):
        super().__init__(2)  # -> Kettle.__init__
=== tea.py
from kettle import Kettle as Boiler, Pot, Urn
Boiler(1)  # -> Kettle.__init__+construction
Urn(9)  # -> Kettle.__init__+construction
isinstance(Pot(), Boiler)
=== cup.ts
class Cup { constructor(size: number) {} }
class Mug extends Cup {
  constructor() {
    super(2); // -> Cup.constructor+construction
  }
}
const cup: Cup = new Cup(1); // -> Cup.constructor+construction
new Mug();
=== pager.py
class Pager:
    def __init__(self): ...
    def __new__(cls): ...
def route(depends):
    depends(Pager)  # -> Pager.__init__?construction Pager.__new__?construction
=== Disk.java
class Disk {
  Disk() { this(1); } // -> Disk.java:3+construction
  Disk(int size) {}
}
class Tape extends Disk {
  Tape() { super(); } // -> Disk.java:2+construction
  Tape(int size) { super(size); } // -> Disk.java:3+construction
  Disk copy() { return new Disk(2) {}; } // -> Disk.java:3+construction
}
",
    );
}

#[test]
fn a_test_gets_the_nearest_fixture_of_each_name() {
    check_reach(
        r#"
=== conftest.py
import pytest
pytest_plugins = ["plugins.mail"]
from shared import *
@pytest.fixture
def ledger(): ...
@pytest.fixture(name="till")
def make_till(ledger): ...  # -> conftest.py:5+injection
=== shared.py
from pytest import fixture as given_by
@given_by
def clock(): ...
=== plugins/mail.py
import pytest
@pytest.fixture
def outbox(): ...
=== books.py
def balance(ledger): ...
def test_connection(ledger): ...
=== tests/test_books.py
import pytest
from unittest.mock import patch
def test_all(ledger, till, clock, outbox): ...  # -> conftest.py:5+injection till+injection clock+injection outbox+injection
@pytest.mark.usefixtures("ledger")  # -> conftest.py:5+injection
def test_marked(request):
    request.getfixturevalue("clock")  # -> clock+injection
@pytest.mark.parametrize("size, ledger", [(1, 2)])
def test_given(size, ledger, clock=None): ...
@pytest.mark.parametrize("ledger", [1], indirect=True)  # -> conftest.py:5+injection
def test_indirect(ledger): ...  # -> conftest.py:5+injection
@patch("time.time")
def test_patched(clock, ledger): ...  # -> conftest.py:5+injection
class TestOwn:
    @pytest.fixture
    def ledger(self, ledger): ...  # -> conftest.py:5+injection
    def test_it(self, ledger): ...  # -> TestOwn.ledger+injection
=== tests/api/conftest.py
import pytest
@pytest.fixture
def ledger(): ...
=== tests/api/test_api.py
def test_near(ledger): ...  # -> tests/api/conftest.py:3+injection
"#,
    );
}

#[test]
fn python_frameworks_look_names_up_in_strings() {
    check_reach(
        r#"
=== fx/__init__.py
=== fx/rates.py
def fetch(): ...
class Feed:
    def poll(self): ...
class Book: ...
=== fx/views.py
from fx.rates import fetch  # -> fetch
=== user.py
def email(): ...
=== settings.py
MIDDLEWARE = ["fx.rates.Feed"]  # -> Feed+string
APP = "fx.rates:fetch"  # -> fetch+string
OTHERS = ["user.email", "lib.rates.fetch", "fx.gone.poll", "fx:poll"]
from django.db import models
author = models.ForeignKey("library.Book")  # -> Book?string
=== test_rates.py
from unittest import mock
from fx import rates
def test_it(mocker, monkeypatch, thing):
    mock.patch("fx.views.fetch")  # -> fetch+string
    mocker.patch("user.email")  # -> email+string
    mock.patch("fx.rates.Feed.poll")  # -> Feed+string Feed.poll+string
    mock.patch.object(rates.Feed, "poll")  # -> Feed Feed.poll+string
    mock.patch.multiple(rates, fetch=None)  # -> fetch+string
    monkeypatch.setattr(rates, "fetch", None)  # -> fetch+string
    monkeypatch.setattr("fx.rates.fetch", "poll")  # -> fetch+string
    getattr(thing, "poll")  # -> Feed.poll?string
"#,
    );
}

#[test]
fn attributes_and_spies_name_code_in_strings() {
    check_reach(
        r#"
=== Cargo.toml
[package]
name = 'conf'
=== src/lib.rs
mod limits { pub fn port() -> u16 { 80 } }
fn is_none() {}
#[derive(serde::Deserialize)]
struct Config {
    #[serde(default = "crate::limits::port")] // -> limits::port+string
    first: u16,
    #[serde(default = "Config::host", skip_serializing_if = "Option::is_none")] // -> Config.host+string
    second: u16,
    #[serde(rename = "is_none", deserialize_with = "is_none")] // -> is_none+string
    third: u16,
}
impl Config { fn host() -> u16 { 0 } }
=== cart.ts
class Cart { total() {} }
const cart = new Cart();
vi.spyOn(cart, "total"); // -> Cart.total+string
cart["total"](); // -> Cart.total+string
router.get("/total", [Cart, "total"]); // -> Cart.total+string
vi.spyOn(console, "total");
"#,
    );
}

#[test]
fn handlers_and_actions_are_followed_out_of_their_functions() {
    check_reach(
        "
=== dialog.tsx
import { useCallback } from 'react';
import { create, later } from 'zustand';
export function useDialog() {
  const close = useCallback(() => {}, []);
  const save = later(() => {});
  save(); // -> save
  return { close }; // -> close
}
export const useAuth = create((set) => ({ signOut: () => set({}) }));
=== page.tsx
import { useAuth, useDialog } from './dialog';
export function Page(other) {
  const { close } = useDialog(); // -> close?alias
  useAuth.getState().signOut(); // -> useAuth.signOut?
  const signOut = useAuth((state) => state.signOut); // -> useAuth.signOut?
  signOut(); // -> useAuth.signOut?alias
  other.close(); // -> close?alias
  return <a onClick={close} />; // -> close?alias
}
=== walk.go
package walk
func Walk() {
	visit := func() {}
	visit() // -> visit
}
",
    );
}
