//! What installed libraries prove, and what they leave in doubt.

use sextant_fixture::check_change;

const PYTHON: &str = r#"
=== .gitignore
.venv
=== pyproject.toml
[project]
name = "shop"
dependencies = ["post>=2", "stale>=9", "python-dateutil", "beautifulsoup4"]
=== .venv/pyvenv.cfg
version = 3.12.1
=== .venv/lib/python3.12/site-packages/post-2.1.0.dist-info/METADATA
=== .venv/lib/python3.12/site-packages/stale-1.0.dist-info/METADATA
=== .venv/lib/python3.12/site-packages/stale.py
def old(): ...
=== .venv/lib/python3.12/site-packages/post/__init__.py
from .client import Client, send
from .rates import *
=== .venv/lib/python3.12/site-packages/post/_fast.cpython-312-x86_64-linux-gnu.so
=== .venv/lib/python3.12/site-packages/post/orm.py
def include(target, names):
    for name in names:
        setattr(target, name, 1)
class Database:
    def __init__(self): include(self, ["a"])
=== .venv/lib/python3.12/site-packages/post/lazy.py
def __getattr__(name): ...
=== .venv/lib/python3.12/site-packages/post/rates.py
__all__ = ["rate"]
def rate(): ...
def __getattr__(name): ...
=== .venv/lib/python3.12/site-packages/post/client.py
class Reply:
    def json(self): ...
class Stream(Reply):
    def close(self): ...
class Field:
    def clean(self): ...
class Client:
    def __init__(self, url, timeout=1): ...
    def get(self) -> Reply: ...
    def __setstate__(self, state):
        for key in state:
            setattr(self, key, state[key])
def send(parcel, *, express=False) -> Reply: ...
def stamp(reply):
    reply.elapsed = 1
"#;

#[test]
fn a_python_package_lacks_what_its_source_lacks() {
    check_change(
        &[
            PYTHON,
            "\
=== app.py (after)
import post.retry
#^ error library-mismatch: no module `post.retry`
from post import Client, sned
#^ error library-mismatch: `post` has no `sned` in the installed post 2.1.0
import post
import pandas
#^ error undeclared-package: `pandas` is neither
client = Client('a', time_out=2)
#^ error library-mismatch: time_out
client.set_header()
#^ error library-mismatch: `Client` has no `set_header`
post.send(1, express=True).jsn()
#^ error library-mismatch: `Reply` has no `jsn`
",
        ]
        .concat(),
    );
}

#[test]
fn what_a_python_package_may_have_passes() {
    check_change(
        &[
            PYTHON,
            "\
=== old.py
from post import legacy
import numpy
=== app.py (after)
import bs4, dateutil.parser, numpy, post, post._fast
from post import legacy, rate
from post.client import Field, Reply
from post.orm import Database
from post.lazy import anything
from post._fast import speed
from stale import new
try:
    import ujson
    from post import newer
except ImportError:
    pass
if post.rate() > 3:
    from post import newest
    def hurry(): post.send(1, at_once=True)
class Form:
    name = Field()
def show(reply: Reply):
    return reply.added_by_someone, Form().name.upper()
def stamp(path):
    if post.rate.VERSION < (3, 0):
        return post.send(1)
    return post.send(1, at_once=True), post.latest
post.send(1).close()
post.send(1).clean()
print(Database().Column)
print(post.send(1).elapsed, hasattr(post, 'later') and post.later)
",
        ]
        .concat(),
    );
}

#[test]
fn a_change_that_asks_for_another_release_draws_a_warning() {
    check_change(
        &[
            PYTHON,
            "\
=== requirements.txt (after)
post
=== app.py (after)
from post import newer
#^ warning library-mismatch: has no `newer`
",
        ]
        .concat(),
    );
}

const NODE: &str = r#"
=== .gitignore
node_modules
=== package.json
{ "dependencies": { "post": "^2.0.0", "view": "1", "post-retry": "1", "stale": "^9", "absent": "1" } }
=== tsconfig.json
{ "compilerOptions": { "paths": { "mine/*": ["./generated/*"] } } }
=== node_modules/post/package.json
{ "name": "post", "version": "2.1.0", "exports": { ".": { "types": "./index.d.ts" }, "./rates": "./rates.js" } }
=== node_modules/post/index.d.ts
export * from "./client.js";
=== node_modules/post/client.d.ts
export declare class Client { get(): Reply }
export interface Reply { json(): unknown }
=== node_modules/post/rates.d.ts
export declare const rate: number;
=== node_modules/post/index.js
export const untyped = 1;
=== node_modules/post-retry/package.json
{ "name": "post-retry", "version": "1.0.0", "peerDependencies": { "post": "*" } }
=== node_modules/post-retry/index.d.ts
import "post";
declare module "post" { interface Reply { retries: number } }
declare module "virtual-post" { export const a: 1 }
=== node_modules/stale/package.json
{ "name": "stale", "version": "1.0.0" }
=== node_modules/stale/index.d.ts
export declare const old: 1;
=== node_modules/view/package.json
{ "name": "view", "version": "1.0.0" }
=== node_modules/@types/view/package.json
{ "name": "@types/view", "version": "1.0.0" }
=== node_modules/@types/view/index.d.ts
export = View;
export as namespace View;
declare namespace View { function useState(): void }
=== node_modules/@types/node/package.json
{ "name": "@types/node", "version": "22.0.0" }
=== node_modules/@types/node/fs.d.ts
declare module "fs" { export function readFileSync(): void }
declare module "node:fs" { export * from "fs"; }
=== node_modules/@types/node/path.d.ts
declare module "path" { const path: { join(): string }; export = path; }
"#;

#[test]
fn a_node_package_lacks_what_its_declarations_lack() {
    check_change(
        &[
            NODE,
            r#"
=== app.ts (after)
import { Client, Clinet } from "post";
//^ error library-mismatch: `post` has no `Clinet` in the installed post 2.1.0
import { zone } from "post/zones";
//^ error library-mismatch: no module `post/zones`
import View, { useAsync } from "view";
//^ error library-mismatch: has no `useAsync`
import { readJsonSync } from "node:fs";
//^ error library-mismatch: has no `readJsonSync`
import debounce from "lodash/debounce";
//^ error undeclared-package: `lodash` is neither
new Client().get().jsn();
//^ error library-mismatch: `Reply` has no `jsn`
View.createFactory();
//^ error library-mismatch: has no `createFactory`
"#,
        ]
        .concat(),
    );
}

#[test]
fn what_a_node_package_may_have_passes() {
    check_change(
        &[
            NODE,
            r#"
=== types.d.ts
import "post";
declare module "post" { interface Client { mine(): void } }
=== app.ts (after)
import { Client } from "post";
import { rate } from "post/rates";
import "post/polyfill";
import { useState } from "view";
import fs from "node:fs";
import { join } from "path";
import { newer } from "stale";
import { any } from "absent";
import { made } from "mine/api";
import { a } from "virtual-post";
const client = new Client();
declare const sent: { match(it: unknown): it is { id: 1 } };
export const first = (all: Client[], test: typeof sent.match) => all.find(test)?.id;
export function either(it: Client) { switch (true) { case sent.match(it): return it.id; } }
export function each(all: Client[]) { return all.every(sent.match) && all[0].id; }
export const all = [client.get().retries, client.mine(), fs.readFileSync(), client.toString()];
=== script.js (after)
import { untyped } from "post";
"#,
        ]
        .concat(),
    );
}

#[test]
fn a_vendored_go_package_is_read_whether_or_not_it_is_ignored() {
    for ignored in ["vendor", "none"] {
        check_change(&format!(
            r#"
=== .gitignore
{ignored}
=== go.mod
module example.com/shop
require example.org/post v1.0.0
=== vendor/modules.txt
=== vendor/example.org/post/post.go
package post
type Client struct{{}}
func New(url string) *Client {{ return nil }}
=== vendor/example.org/post/get.go
package post
func (c *Client) Get() {{}}
=== vendor/example.org/post/state_unix.go
package post
type State struct{{}}
=== vendor/example.org/post/state_windows.go
package post
type State struct{{}}
=== vendor/example.org/post/state.go
package post
type Failure struct{{ *State }}
func (s *State) Exited() {{}}
=== main.go (after)
package main
import "example.org/post"
import _ "example.net/other"
//^ error undeclared-package: `example.net/other`
func main() {{
	post.New("a").Get()
	post.Failure{{}}.Exited()
	post.New("a").Put()
//^ error library-mismatch: `Client` has no `Put`
	post.Old()
//^ error library-mismatch: has no `Old`
	_, _ = post.New("a")
//^ error result-count: `New` returns 1 value, but the assignment takes 2
}}
"#
        ));
    }
}
