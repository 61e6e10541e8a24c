use itertools::Itertools;
use sextant_facts::{Dialect, Flags, Origin, ReceiverForm, Reference};

use crate::testing::{facts, survives_damage, syntax_errors};

const VUE: &str = r#"<template>
  <!-- {{ hidden }} -->
  <ul :class="{ open }" @click.stop="count++; save($event)" v-focus :page-size>
    <star-rating v-for="({ id }, n) in rows" :key="id + n" #item="{ row = none }" :[side]="row">
      é {{ row.a < id ? price(row) : "<b>" }}
    </star-rating>
    <li v-pre>{{ raw }}<li>{{ raw }}</li></li>
  </ul>
  {{ id }}
</template>
<script setup lang="ts" generic="T extends A<B>"></script>
<i18n>{{ raw }}</i18n>
<style>a { color: v-bind("theme.ink") }</style>"#;

const SVELTE: &str = r#"<script>
  $: twice = $cart * 2;
</script>
{#each rows as { id }, n (id + k)}<a href="/a/{id}?{query}" use:tip class:open {title}>{n}</a>
{:else}{id}{/each}
{#await load() then done}{@const half = done / 2}{half}{:catch why}{why}{/await}
{#snippet cell(x: string)}{x} {"}"} {/* it's */ twice}{/snippet}
<Ui.Card let:item on:click={() => { pick(/}/); }} {...rest}>{@render cell(item)}</Ui.Card>"#;

const ASTRO: &str = r#"---
if (gone) return new Response();
---
<ul title="{raw}" class={look}>{posts.map((post) => <li>It's <Link to={post.url} /><br></li><hr>)}</ul>
<pre is:raw>{raw}</pre><>{a < b && <Empty />}</>
<script>start();</script>"#;

const MDX: &str = r#"---
title: {raw}
---
import Chart from "./Chart";
export const year = 2020;

import duties are due. `{raw}` \{raw} It's {year + offset}.

```jsx
<Raw />
```

<Chart data={sales} note={<Note>it's</Note>} />"#;

const ANGULAR: &str = r#"<p [title]="(user$ | async)?.name ?? label | cut:size" (click)="delete(box); n = $event">
  <li *ngFor="let row of rows; index as i; trackBy: key" class="a {{ row.kind + i }}" appTip></li>
  <b *ngIf="cart$ | async as cart; else none">{{ cart.total }}</b>
  <ng-template #none let-why><app-empty [reason]="why" /></ng-template><input #box>
  @if (ready; as r) { {{ r }} } @else if (late) { me@home }
  @for (it of items; track it.id; let k = $index, odd = $odd) { {{ k + odd }} } @empty { {{ it }} }
  @let sum = a + b; {sum, plural, =0 {none} other {{{ many }}}}
  @defer (on idle; when seen) { }
</p>"#;

/// The names that the text leaves for its script, class or project to supply, in order.
fn outer_names(dialect: Dialect, text: &str) -> String {
    let facts = facts(dialect, text);
    assert_eq!(syntax_errors(dialect, text), []);
    let outer = facts.references.iter().filter(|it| match it.origin {
        Origin::Bound(symbol) => !facts[symbol].flags.contains(Flags::LOCAL),
        Origin::Free(_) => it.at > 0,
        Origin::Member(_) => it.receiver == ReceiverForm::Own,
    });
    let spelled = |text: &str| text.to_lowercase().replace(['-', '<', '[', '|'], "");
    let named = |it: &Reference| {
        let name = &facts[it.name];
        assert!(spelled(&text[it.at as usize..]).starts_with(&spelled(name)), "{name}");
        name
    };
    outer.sorted_by_key(|it| it.at).map(named).join(" ")
}

#[test]
fn vue() {
    assert_eq!(
        outer_names(Dialect::Vue, VUE),
        "open count save vFocus pageSize StarRating rows none side row price id theme"
    );
}

#[test]
fn svelte() {
    assert_eq!(
        outer_names(Dialect::Svelte, SVELTE),
        "twice cart rows k query tip open title id load twice Ui pick rest cell"
    );
}

#[test]
fn astro() {
    assert_eq!(outer_names(Dialect::Astro, ASTRO), "gone Response look posts Link a b Empty start");
}

#[test]
fn mdx() {
    assert_eq!(outer_names(Dialect::Mdx, MDX), "year offset Chart sales Note");
}

#[test]
fn angular() {
    assert_eq!(
        outer_names(Dialect::Angular, ANGULAR),
        "user$ |async label |cut size delete n [ngFor rows key [appTip [ngIf cart$ |async \
         <app-empty ready late items it a b many seen"
    );
}

#[test]
fn what_is_not_parsed_still_has_its_words() {
    let text =
        "<template lang=\"pug\">\nmy-card(@click=\"save\")\n</template><script setup></script>";
    assert_eq!(outer_names(Dialect::Vue, text), "MyCard click save");
    assert_eq!(outer_names(Dialect::Svelte, "<p>{total +}</p>"), "total");
}

#[test]
fn damaged_markup_never_panics() {
    let inline = format!(
        "import {{ Component }} from '@angular/core';\n@Component({{ template: `{ANGULAR}` }}) class A {{}}"
    );
    for (dialect, sample) in [
        (Dialect::Vue, VUE),
        (Dialect::Svelte, SVELTE),
        (Dialect::Astro, ASTRO),
        (Dialect::Mdx, MDX),
        (Dialect::Angular, ANGULAR),
        (Dialect::TypeScript, &inline),
    ] {
        survives_damage(dialect, sample);
    }
}

#[test]
fn what_never_closes_is_read_to_its_end() {
    for dialect in [Dialect::Vue, Dialect::Svelte, Dialect::Astro, Dialect::Mdx, Dialect::Angular] {
        for piece in ["{", "{{", "<a>", "<!--", "<a b=\"", "{<a>", "{#if a}", "@if (", "{`", "` ``"]
        {
            let text = format!("<template>{}", piece.repeat(20_000));
            assert!(super::read(dialect, &text).unwrap().steps.len() <= 3 * text.len());
        }
    }
}
