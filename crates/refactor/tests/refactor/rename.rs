use crate::{check, check_both_ways};

#[test]
fn python_imports_re_exports_and_strings_follow_and_aliases_stay() {
    check_both_ways(
        "rename rate levy",
        "rename levy rate",
        r#"
=== shop/tax.py
-def rate(): ...
+def levy(): ...
=== shop/tax.pyi
-def rate() -> int: ...
+def levy() -> int: ...
=== shop/__init__.py
-from .tax import rate as rate
+from .tax import levy as levy
-__all__ = ["rate"]
+__all__ = ["levy"]
=== bill.py
import shop
-from shop.tax import rate as vat
+from shop.tax import levy as vat
def total(rate):
-    return vat() + shop.rate() + rate
+    return vat() + shop.levy() + rate
-patch("shop.tax.rate")
+patch("shop.tax.levy")
"#,
    );
}

#[test]
fn overrides_and_mixins_follow_and_a_namesake_does_not() {
    let plan = check(
        "rename Disk.save store",
        r#"
=== stores.py
class Base:
-    def save(self): ...
+    def store(self): ...
class Disk(Base):
-    def save(self): super().save()
+    def store(self): super().store()
class Logged:
-    def save(self): ...
+    def store(self): ...
class Both(Logged, Disk): ...
class Game:
    def save(self): ...
def run(base: Base, game: Game, any):
-    base.save()
+    base.store()
    game.save()
?    any.save()
=== page.html
?<p>{{ disk.save }}</p>
<p>Please save your work.</p>
"#,
    );
    assert_eq!(plan.notes, ["With it, as they must share its name: `Base.save`, `Logged.save`."]);
}

#[test]
fn likely_uses_change_only_when_asked() {
    check(
        "rename Cart.total sum --likely",
        "
=== cart.py
class Cart:
-    def total(self): ...
+    def sum(self): ...
-def show(any): return any.total()
+def show(any): return any.sum()
",
    );
}

#[test]
fn keywords_follow_a_parameter_and_a_field() {
    check_both_ways(
        "rename a.py:2:19 n",
        "rename a.py:2:19 count",
        "
=== a.py
class Base:
-    def add(self, count): return count
+    def add(self, n): return n
class Heir(Base):
-    def add(self, count): ...
+    def add(self, n): ...
def other(count): ...
=== b.py
from a import Heir, other
-Heir().add(count=1)
+Heir().add(n=1)
other(count=2)
",
    );
    check(
        "rename User.nick_name alias",
        "
=== a.py
from dataclasses import dataclass, replace
@dataclass
class User:
-    nick_name: str
+    alias: str
-user = User(nick_name='a')
+user = User(alias='a')
?replace(user, nick_name='b')
",
    );
}

#[test]
fn shorthands_are_written_out_and_come_back() {
    check_both_ways(
        "rename close shut",
        "rename shut close",
        "
=== a.ts
-export function close() {}
+export function shut() {}
-export const api = { close };
+export const api = { close: shut };
-console.log({ close }, [api, close, api]);
+console.log({ close: shut }, [api, shut, api]);
=== b.ts
-import { close, close as end, api } from './a';
+import { shut, shut as end, api } from './a';
-export { close } from './a';
+export { shut } from './a';
-close(); end(); api.close();
+shut(); end(); api.close();
",
    );
    check_both_ways(
        "rename Cart.total sum",
        "rename Cart.sum total",
        "
=== a.ts
-interface Cart { total: number }
+interface Cart { sum: number }
-function show({ total = 0 }: Cart): Cart { return { total }; }
+function show({ sum: total = 0 }: Cart): Cart { return { sum: total }; }
-function pick(cart: Cart, sum: number): Cart { return { total: sum + cart['total'] }; }
+function pick(cart: Cart, sum: number): Cart { return { sum: sum + cart['sum'] }; }
-function make(sum: number): Cart { return { total: sum }; }
+function make(sum: number): Cart { return { sum }; }
",
    );
    check_both_ways(
        "rename Cart.total sum",
        "rename Cart.sum total",
        r#"
=== Cargo.toml
[package]
name = "shop"
edition = "2021"
=== src/lib.rs
-struct Cart { total: u8 }
+struct Cart { sum: u8 }
-fn make(total: u8) -> Vec<Cart> { vec![Cart { total }] }
+fn make(total: u8) -> Vec<Cart> { vec![Cart { sum: total }] }
-fn bump(Cart { ref mut total }: Cart) { println!("{total}"); }
+fn bump(Cart { sum: ref mut total }: Cart) { println!("{total}"); }
"#,
    );
}

#[test]
fn markup_keeps_its_attributes() {
    check(
        "rename a.svelte:1:13 shown",
        "
=== a.svelte
-<script>let value = 1;</script>
+<script>let shown = 1;</script>
-<input {value} bind:value class:on={value}>{value}
+<input value={shown} bind:value={shown} class:on={shown}>{shown}
",
    );
    check(
        "rename a.vue:1:21 shown",
        r#"
=== a.vue
-<script setup>const id = 1;</script>
+<script setup>const shown = 1;</script>
-<template><p :id>{{ id }}</p></template>
+<template><p :id="shown">{{ shown }}</p></template>
"#,
    );
}

#[test]
fn implementations_literals_and_unions_follow() {
    check(
        "rename Disk.load fetch",
        "
=== a.ts
-export interface Source { load(): void }
+export interface Source { fetch(): void }
-export class Disk implements Source { load() {} }
+export class Disk implements Source { fetch() {} }
-export const none: Source = { load() {} };
+export const none: Source = { fetch() {} };
-class Cache { size = 0; load(key?: string) {} }
+class Cache { size = 0; fetch(key?: string) {} }
-function run(it: Disk | Cache) { it.load(); }
+function run(it: Disk | Cache) { it.fetch(); }
?class Lookalike { load() {} }
",
    );
}

#[test]
fn a_default_import_follows_if_it_bears_the_name_and_an_alias_can_be_renamed_alone() {
    check(
        "rename Page View",
        "
=== page.tsx
-export default function Page() { return null; }
+export default function View() { return null; }
=== a.tsx
-import Page from './page';
+import View from './page';
import Other from './page';
-export const all = <Page><Other /></Page>;
+export const all = <View><Other /></View>;
",
    );
    check(
        "rename b.py:2:1 v",
        "
=== a.py
def rate(): ...
=== b.py
-from a import rate as vat
+from a import rate as v
-vat()
+v()
",
    );
}

#[test]
fn go_follows_interfaces_by_shape_and_embedded_fields() {
    check_both_ways(
        "rename Disk.Load Fetch",
        "rename Source.Fetch Load",
        "
=== go.mod
module shop
=== a.go
package shop
-type Source interface { Load() int }
+type Source interface { Fetch() int }
type Disk struct{}
-func (Disk) Load() int { return 0 }
+func (Disk) Fetch() int { return 0 }
type Tape struct{}
-func (*Tape) Load() int { return 0 }
+func (*Tape) Fetch() int { return 0 }
type Gun struct{}
func (Gun) Load(shots int) {}
",
    );
    check(
        "rename a.go:2:6 Core",
        "
=== go.mod
module shop
=== a.go
package shop
-type Base struct{ id int }
+type Core struct{ id int }
-type Item struct{ Base }
+type Item struct{ Core }
-func id() int { return Item{Base: Base{}}.Base.id }
+func id() int { return Item{Core: Core{}}.Core.id }
",
    );
}

#[test]
fn a_java_type_takes_its_constructors_and_its_file_and_one_overload_goes_alone() {
    check_both_ways(
        "rename Cart Basket",
        "rename Basket Cart",
        "
=== src/shop/Cart.java -> src/shop/Basket.java
package shop;
-public class Cart {
+public class Basket {
-    public Cart() { this(1); }
+    public Basket() { this(1); }
-    Cart(int size) {}
+    Basket(int size) {}
}
=== src/app/Main.java
package app;
-import shop.Cart;
+import shop.Basket;
-class Main { Cart cart = new Cart(); }
+class Main { Basket cart = new Basket(); }
",
    );
    check_both_ways(
        "rename A.java:2 put",
        "rename A.java:2 add",
        r#"
=== A.java
class A {
-    void add(int n) {}
+    void put(int n) {}
    void add(String s) {}
-    void run() { add(1); add("a"); }
+    void run() { put(1); add("a"); }
}
"#,
    );
}

#[test]
fn names_that_a_compiler_makes_follow() {
    check_both_ways(
        "rename Cart.total sum",
        "rename Cart.sum total",
        "
=== Cart.java
import lombok.Data;
-@Data class Cart { private int total; }
+@Data class Cart { private int sum; }
=== Main.java
-class Main { void run(Cart c) { c.setTotal(c.getTotal()); } }
+class Main { void run(Cart c) { c.setSum(c.getSum()); } }
",
    );
    check(
        "rename Cart.total sum",
        "
=== Cart.kt
-class Cart(val total: Int)
+class Cart(val sum: Int)
-val cart = Cart(total = 1)
+val cart = Cart(sum = 1)
=== Main.java
-class Main { int run(Cart c) { return c.getTotal(); } }
+class Main { int run(Cart c) { return c.getSum(); } }
",
    );
    check(
        "rename AuditAttribute LogAttribute",
        "
=== All.cs
-class AuditAttribute : System.Attribute { AuditAttribute() {} ~AuditAttribute() {} }
+class LogAttribute : System.Attribute { LogAttribute() {} ~LogAttribute() {} }
-[Audit] class Cart {}
+[Log] class Cart {}
",
    );
}

#[test]
fn comments_are_listed_apart() {
    let plan = check(
        "rename tax_rate levy",
        "
=== a.py
-def tax_rate(): ...
+def levy(): ...
# See tax_rate.
=== jobs.yaml
?run: tax_rate
=== README.md
Call `tax_rate`.
",
    );
    let prose: Vec<_> = plan.prose.iter().map(|it| (&*it.path, it.number)).collect();
    assert_eq!(prose, [("README.md", 1), ("a.py", 2)]);
}

#[test]
fn the_keys_of_a_picked_type_follow() {
    check(
        "rename Cart.total sum",
        r#"
=== a.ts
-class Cart { total() {} size = 0 }
+class Cart { sum() {} size = 0 }
-type View = Pick<Cart, "size" | "total">;
+type View = Pick<Cart, "size" | "sum">;
-const show = (view: View) => view.total();
+const show = (view: View) => view.sum();
"#,
    );
}

#[test]
fn a_method_that_meets_an_interface_through_two_embeddings_follows() {
    check(
        "rename Node.Parent Up",
        "
=== a.go
package tree
-type Node interface { Parent() Node; Text() string }
+type Node interface { Up() Node; Text() string }
type Base struct{}
-func (Base) Parent() Node { return nil }
+func (Base) Up() Node { return nil }
type Block struct{ Base }
type Page struct{ Block }
func (Page) Text() string { return \"\" }
type Label struct{}
func (Label) Text() string { return \"\" }
",
    );
}

#[test]
fn a_variable_that_is_written_in_more_places_than_its_uses() {
    check(
        "rename src/lib.rs:3:20 size",
        "=== Cargo.toml
[package]
name = \"shop\"
=== src/lib.rs
pub enum E { A(u8), B(u8) }
pub fn get(e: E) -> u8 {
-    match e { E::A(n) | E::B(n) => n }
+    match e { E::A(size) | E::B(size) => size }
}
",
    );
    check(
        "rename a.ts:1:24 given",
        "=== a.ts
-export function isText(val: unknown): val is string { return typeof val === 'string'; }
+export function isText(given: unknown): given is string { return typeof given === 'string'; }
",
    );
    check(
        "rename a.js:2:4 #token",
        "=== a.js
export class A {
-  #s = 1;
+  #token = 1;
-  static is(o) { return #s in o; }
+  static is(o) { return #token in o; }
}
",
    );
}

#[test]
fn keys_that_pass_through_a_library() {
    check(
        "rename Item.kind sort",
        "=== a.ts
import { useMemo, useState } from 'react';
import { create } from 'schemas';
-export interface Item { kind: string }
+export interface Item { sort: string }
-export const useItem = () => useMemo<Item>(() => ({ kind: 'a' }), []);
+export const useItem = () => useMemo<Item>(() => ({ sort: 'a' }), []);
export function useKind() {
  const [, set] = useState<Item>(useItem());
-  set({ kind: 'a' });
+  set({ sort: 'a' });
-  set((old) => ({ kind: old.kind }));
+  set((old) => ({ sort: old.sort }));
}
?export const made: Item = create({ kind: 'b' });
",
    );
}

#[test]
fn a_label_is_listed() {
    check(
        "rename each visit",
        "=== a.kt
-fun each(f: () -> Unit) = f()
+fun visit(f: () -> Unit) = f()
fun all() {
-    each {
+    visit {
?        return@each
    }
}
",
    );
}

#[test]
fn a_keyword_is_a_target_too() {
    check(
        "rename a.py:2:6 net",
        "=== a.py
-def levy(amount): return amount
+def levy(net): return net
-levy(amount=1)
+levy(net=1)
",
    );
}

#[test]
fn an_interface_of_the_same_shape_is_listed() {
    check(
        "rename Options.root base",
        "=== a.ts
-export interface Options { root: string; depth: number; quiet: boolean }
+export interface Options { base: string; depth: number; quiet: boolean }
?export interface Walked { root: string; depth: number }
export interface Tree { root: string; leaves: number }
export interface Rooted { root: string }
",
    );
}

#[test]
fn a_key_that_only_a_library_can_read() {
    let plan = check(
        "rename a.ts:2:9 load",
        "=== a.ts
import { query } from 'queries';
-query({ fetch: () => 1 });
+query({ load: () => 1 });
",
    );
    assert!(plan.notes.concat().contains("a library may"), "{:?}", plan.notes);
}
