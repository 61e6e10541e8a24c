//! Templates, notebooks and scripts with no extension.

use sextant_fixture::check_change;

#[test]
fn markup_is_left_with_a_name_that_its_script_lost() {
    check_change(
        r#"
=== Star.vue
<template><b /></template>
=== A.vue (before)
<script setup>
import Star from "./Star.vue";
function close() {}
</script>
<template>
<Star @click="close" />
</template>
=== A.vue (after)
<script setup>
function dismiss() {}
</script>
<template>
<Star @click="close" />
//^ error undefined-name: `Star`
//^ error removed-name: renamed it to `dismiss`
</template>
=== B.svelte (before)
<script>function toggle() {}</script>
<a onclick={toggle}></a>
=== B.svelte (after)
<script></script>
<a onclick={toggle}></a>
//^ error removed-name: `toggle`
=== C.astro (before)
---
const posts = [];
---
{posts.length}
=== C.astro (after)
---
---
{posts.length}
//^ error removed-name: `posts`
"#,
    );
}

#[test]
fn a_name_that_only_markup_uses_is_used() {
    check_change(
        r#"
=== util.js (before)
export const a = 1;
=== util.js (after)
export function _shown() {}
=== A.svelte (before)
<p></p>
=== A.svelte (after)
<script>import * as util from "./util.js"; function open() {}</script>
<a onclick={open}>{util._shown()}</a>
"#,
    );
}

const OPTIONS: &str = r#"
=== A.vue (before)
<template>
<a @click="save">{{ draft }}</a>
</template>
<script>
export default { MORE
  data() { return { draft: "" }; },
  methods: {
    save() {},
  },
};
</script>
=== A.vue (after)
<template>
<a @click="save">{{ draft }}</a>
FOUND</template>
<script>
export default { MORE
  data() { return { text: "" }; },
  methods: {
  },
};
</script>
"#;

#[test]
fn options_declare_every_member_unless_something_adds_more() {
    let errors = "//^ error removed-name: `A.draft`\n//^ error removed-name: `A.save`\n";
    check_change(&OPTIONS.replace("MORE", "").replace("FOUND", errors));
    let has_no_error = |fixture: String| {
        let warning = "//^ warning removed-name\n";
        check_change(&fixture.replace("FOUND", &warning.repeat(2)));
    };
    has_no_error(OPTIONS.replace("MORE", "mixins: [forms],"));
    has_no_error(OPTIONS.replace("MORE", "computed: { ...mapState() },"));
}

#[test]
fn what_a_framework_supplies_is_not_missed() {
    check_change(
        r#"
=== nuxt/package.json
{"dependencies": {"nuxt": "3"}}
=== nuxt/A.vue (before)
<script setup>
import { ref } from "vue";
</script>
<template>{{ ref(1) }}</template>
=== nuxt/A.vue (after)
<script setup>
</script>
<template>{{ ref(1) }}</template>
=== nuxt/B.vue (before)
<script setup>function shorten() {}</script>
<template>{{ shorten() }}</template>
=== nuxt/B.vue (after)
<template>{{ shorten() }}</template>
=== nuxt/utils/text.js (after)
export function shorten() {}
=== Tip.svelte (before)
<script>export let text;</script>
=== Tip.svelte (after)
<script>export let label;</script>
=== Page.svelte
<script>import Tip from "./Tip.svelte";</script>
<Tip text="a" />
=== main.js
import Star from "./Star.vue";
export const app = make().component("Star", Star);
=== Star.vue (before)
<script setup>defineProps(["size"]);</script>
=== Star.vue (after)
<script setup></script>
=== B.vue (before)
<script setup>
import Star from "./Star.vue";
import { ElButton } from "element-plus";
const { title } = defineProps(["title"]);
</script>
<template><Star /><el-button>{{ title }}</el-button></template>
=== B.vue (after)
<script setup>
defineProps(["title"]);
</script>
<template><Star /><el-button>{{ title }} {{ $t(plugged) }}</el-button></template>
=== C.vue
<script setup>import Star from "./Star.vue";</script>
<template><Star size="1" /></template>
=== d.mdx (before)
import Tabs from "./Star.vue";

<Tabs />
=== d.mdx (after)
<Tabs />
"#,
    );
}

#[test]
fn a_renamed_export_is_lost_to_those_that_had_it_with_no_import() {
    check_change(
        r#"
=== package.json
{"dependencies": {"nuxt": "3"}}
=== nuxt.config.ts
export default {};
=== composables/cart.ts (before)
export function useCart() { return 1; }
=== composables/cart.ts (after)
export function useBasket() { return 1; }
=== composables/order.ts
export const useOrder = () => useCart();
//^ error removed-name: renamed it to `useBasket`
=== app.vue
<template>{{ useCart() }}</template>
//^ error removed-name: renamed it to `useBasket`
"#,
    );
}

#[test]
fn an_angular_template_is_left_with_a_member_that_its_class_lost() {
    check_change(
        r#"
=== cart.ts (before)
import { Component } from "@angular/core";
@Component({ templateUrl: "./cart.html" })
export class Cart implements OnInit {
  empty() {}
  total = 0;
}
@Component({ template: `{{ count }}` })
export class Badge {
  count = 0;
}
=== cart.ts (after)
import { Component } from "@angular/core";
@Component({ templateUrl: "./cart.html" })
export class Cart implements OnInit {
  clear() {}
}
@Component({ template: `{{ count }}` })
//^ error removed-name: `Badge.count`
export class Badge {
  size = 0;
}
=== cart.html
<a (click)="empty()"></a>
//^ error removed-name: renamed it to `clear`
{{ total }}
//^ error removed-name: `Cart.total`
"#,
    );
}

#[test]
fn erb_is_judged_by_its_tags_alone() {
    check_change(
        r#"
=== a.html.erb (after)
<p>It's the end :)</p><% items.each do |it| %><%= it %><% end %>
=== b.html.erb (after)
<p><%= total </p>
#^ error syntax: never closed
"#,
    );
}

#[test]
fn notebooks_and_scripts_are_left_with_a_removed_import() {
    check_change(
        r#"
=== sales.py (before)
def load(): ...
=== sales.py (after)
def read(): ...
=== nightly
#!/usr/bin/env python3
from sales import load
#^ error removed-name: renamed it to `read`
=== study.ipynb
{"cells": [{"cell_type": "code", "outputs": ["load"], "source": [
  "%matplotlib inline\n",
  "from sales import load"
#^ error removed-name: renamed it to `read`
]}]}
=== new.ipynb (after)
{"cells": [{"source": "def f(): display(1)"}, {"source": "def f(): ..."}]}
=== broken.ipynb (after)
{"cells": [{"source": ["x = 1\n",
  "def f(:"]}]}
#^ error syntax
"#,
    );
}

#[test]
fn a_model_a_plugin_or_vue_itself_may_take_a_name_over() {
    check_change(
        r#"
=== A.vue (before)
<script setup>
import Transition from "./Fade.vue";
const title = "";
</script>
<template><Transition>{{ title }}</Transition></template>
=== A.vue (after)
<script setup>
defineModel("title");
</script>
<template><Transition>{{ title }}</Transition></template>
=== Fade.vue
<template><slot /></template>
=== B.vue (before)
<script>export default { data: () => ({ rows: [] }) };</script>
<template>{{ rows }}</template>
=== B.vue (after)
<script>export default { apollo: { rows: "query" } };</script>
<template>{{ rows }}</template>
"#,
    );
}
