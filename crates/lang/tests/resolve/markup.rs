//! Templates, and the aliases and imports that their frameworks supply.

use sextant_fixture::Project;
use sextant_resolve::Resolver;

use super::check;

#[test]
fn a_vue_template_uses_its_script_and_its_props() {
    check(
        r#"
=== types.ts
export interface Row { label: string }
export interface Props { size: number }
export function bytes() {}
=== star-rating.vue
<script setup lang="ts">
import type { Props } from "./types";
defineProps<Props>();
</script>
<template>{{ size }}</template> // -> Props.size
=== Review.vue
<script setup lang="ts">
import Stars from "./star-rating.vue"; // -> StarRating
import { bytes, type Row } from "./types"; // -> bytes
const rows = ref<Row[]>([]);
</script>
<template>
  <stars :size="bytes()" /> // -> StarRating Props.size bytes
  <i v-for="bytes in rows">{{ bytes.label }}</i> // -> Row.label
</template>
=== routes.ts
export const load = () => import("./star-rating.vue"); // -> StarRating
=== Elsewhere.vue
<template><star-rating /></template> // -> StarRating?
"#,
    );
}

#[test]
fn options_are_the_members_of_their_component() {
    check(
        r#"
=== api.js
export function save() {}
=== mixin.js
export default { methods: { notify() {} } };
=== Form.vue
<template>
  <form @submit="save" :title="total"> // -> Form.vue:14 Form.total
    {{ notify(draft) }} {{ close() }} // -> notify? Form.draft Form.vue:10
  </form>
</template>
<script>
import { save } from "./api"; // -> api.js:1
export default {
  setup() {
    function close() {}
    return { close }; // -> Form.vue:10
  },
  methods: {
    save() { save(this.draft); }, // -> api.js:1 Form.draft
  },
  data: () => ({ draft: "" }),
  computed: { total: { get() { return this.draft; } } }, // -> Form.draft
  watch: { total: "save" }, // -> Form.total Form.vue:14
};
</script>
"#,
    );
}

#[test]
fn an_angular_template_uses_its_class_and_the_classes_that_it_selects() {
    check(
        r#"
=== cart/cart.ts
import { Component, inject } from "@angular/core";
import { Store } from "../store";
class Base { reset() {} }
@Component({ selector: "app-cart", templateUrl: "./cart.html" })
export class Cart extends Base {
  store = inject(Store);
  title = "";
}
=== cart/cart.html
<b (click)="reset()">{{ title | short }}</b> // -> Base.reset Cart.title Short
@for (title of store.lines; track title) { {{ title.sku }} } // -> Line.sku
=== store.ts
import { Pipe } from "@angular/core";
export interface Line { sku: string }
export class Store { lines: Line[] = [] }
@Pipe({ name: "short" }) export class Short {}
=== shop.ts
import { Component } from "@angular/core";
@Component({ template: `<app-cart [title]="name" />` }) // -> Cart Cart.title Shop.name
export class Shop { name = "" }
=== mail.html
<p>{{ title }}</p>
"#,
    );
}

#[test]
fn sveltekit_has_its_aliases_with_no_generated_settings() {
    check(
        r#"
=== svelte.config.js
export default { kit: { alias: { $ui: "src/ui", "parts/*": "./src/parts/*" } } };
=== tsconfig.json
{"extends": "./.svelte-kit/tsconfig.json"}
=== src/lib/index.ts
export const cart = 1;
=== src/ui/Card.svelte
<script>export let title;</script>
=== src/parts/tip.ts
export function tip() {}
=== src/routes/+page.svelte
<script>
  import { cart } from "$lib"; // -> cart
  import Card from "$ui/Card.svelte"; // -> Card
  import { tip } from "parts/tip"; // -> tip
  import "$lib/gone"; // -> !$lib/gone
  import "$app/state";
</script>
<Card title="a"><a use:tip>{$cart}</a></Card> // -> Card Card.title tip cart
"#,
    );
}

#[test]
fn nuxt_imports_by_itself() {
    check(
        r#"
=== nuxt.config.ts
export default {};
=== app/components/base/form/FormField.vue
<template><input /></template>
=== app/composables/cart.ts
export const useCart = () => 1;
=== app/utils/format-date.ts
export default function () {}
=== server/utils/db.ts
export function useDb() {}
=== server/api/a.ts
import "~~/server/utils/db";
export default useDb(); // -> useDb
=== app/pages/index.vue
<script setup>
import { useCart as cart } from "~/composables/cart"; // -> useCart
useDb; // -> useDb?
</script>
<template>
  <LazyBaseFormField /> // -> BaseFormField
  {{ formatDate(useCart()) }} // -> useCart app/utils/format-date.ts:1
</template>
"#,
    );
}

#[test]
fn a_bundlers_plain_aliases_are_read() {
    check(
        r##"
=== web/vite.config.js
import path from "node:path";
import { fileURLToPath } from "node:url";
const somewhere = process.argv[2];
const src = fileURLToPath(new URL("./src", import.meta.url));
export default { resolve: { alias: [
  { find: "@", replacement: src },
  { find: "#tax", replacement: path.resolve(__dirname, "..", "shared/rates.js") },
  { find: "~", replacement: somewhere },
  { find: "fs", replacement: `${src}/a.js` },
] } };
=== web/src/a.js
export function add() {}
=== shared/rates.js
export function rate() {}
=== web/src/main.js
import { add } from "@/a"; // -> add
import { rate } from "#tax"; // -> rate
import { readFile } from "fs";
import "@/gone"; // -> !@/gone
import "~/unknown";
"##,
    );
}

#[test]
fn an_alias_follows_its_settings_as_they_change() {
    let project = Project::new("=== a/x.js\n=== b/x.js\n=== main.js\nimport '@/x';\n");
    for folder in ["a", "b"] {
        project.write(
            "vite.config.js",
            format!("export default {{ alias: {{ '@': './{folder}' }} }}"),
        );
        let imported = project.query(|snapshot| {
            let imports = Resolver::new(snapshot).imports(snapshot.file("main.js").unwrap());
            imports[0].to.folder().to_owned()
        });
        assert_eq!(imported, folder);
    }
}

#[test]
fn astro_and_mdx_use_what_they_import() {
    check(
        r#"
=== kit.tsx
export function Swatch() {}
=== Page.astro
---
import { Swatch } from "./kit"; // -> Swatch
interface Props { title: string }
---
{[1].map(() => <Swatch />)} // -> Swatch
=== colours.mdx
import * as Kit from "./kit";
import Page from "./Page.astro"; // -> Page

<Page title="a"><Kit.Swatch /></Page> // -> Page Swatch Props.title
"#,
    );
}
