//! `literal-mismatch`: a literal or a JSX element lacks a field that its type requires, or has one
//! that its type lacks. The keywords that fill or query a model count as a literal.
//!
//! ```text
//! interface Parcel { weight: number; zone: string }
//! const parcel: Parcel = { weight: 2, colour: "red" };    // `colour` is unknown, `zone` is missing
//! ```
//!
//! The type must be declared, and not inferred. Of the values, only a string is checked, where its
//! field lists those that it may be.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use sextant_facts::{Kind, Literal, LiteralForm, Span};
use sextant_resolve::Definition;
use sextant_syntax::counted;

use super::{Evidence, FactsReview, Found, Rule};
use crate::analysis::faults::{Extent, Fault, Wanted, new_faults};
use crate::analysis::literals::{Flaw, Misfit};
use crate::analysis::retyped;
use crate::checks::{self, WrittenLiteral};
use crate::view::{EditFacts, FileFacts, TreeFacts};
use crate::words::near_miss;

/// More strings than this are left to the declaration to list.
const MAX_LISTED: usize = 12;

pub(super) fn check<'s>(review: FactsReview<'_, '_, 's>, found: &mut Found<'s>) {
    let (change, tree) = (review.change(), review.change().now());
    let mut files = retyped::files(change);
    files.retain(|it| checks::of(it).names().is_some_and(|checks| checks.is_compiled(tree, it)));
    files.extend(review.reach().sites.iter().map(|it| it.file));
    let files = files.into_iter().sorted().map(|it| (tree.source(it), Extent::All)).collect();
    let mut was_faulty = FxHashMap::default();
    for (source, unfit) in new_faults(Rule::LiteralMismatch, change, files, search) {
        let written = WrittenLiteral { tree, source, literal: unfit.literal };
        let doubt =
            checks::of(source.file).literals().and_then(|it| it.doubt_about_literal(written));
        let was_faulty = *was_faulty.entry(source.file).or_insert_with(|| {
            let old = change.edit(source.file.path()).map_or(Some(source), EditFacts::before);
            old.is_some_and(|old| !search(change.before(), old, &|_| true).is_empty())
        });
        let hint = match &unfit.misfit.flaw {
            Flaw::Unknown(key) => near_miss(key, unfit.misfit.case.known.iter().map(|it| it.name))
                .map(|name| format!("did you mean `{name}`?")),
            Flaw::Choice(_, choices)
                if choices.len() <= MAX_LISTED && choices.iter().all(is_word) =>
            {
                Some(format!(
                    "it allows {}",
                    choices.iter().map(|it| format!("\"{it}\"")).join(", ")
                ))
            }
            _ => None,
        };
        found
            .proven(&unfit, source, unfit.span(), unfit.message())
            .soften_if(doubt.is_some(), doubt.unwrap_or_default())
            .soften_if(was_faulty, "the file had such faults before, so no compiler checks it")
            .help = hint.or_else(|| unfit.cause().map(|it| review.declaration(it)));
    }
}

/// Whether a string is fit to be shown without passing the redactor.
fn is_word(text: &&str) -> bool {
    text.len() <= 24
        && text.chars().all(|c| c.is_alphabetic() || matches!(c, '-' | '_' | '.' | ' '))
}

struct Unfit<'s> {
    literal: &'s Literal,
    /// The last name of an element's tag.
    tag: Option<&'s str>,
    misfit: Misfit<'s>,
}

impl Evidence for Unfit<'_> {}

impl<'s> Fault<'s> for Unfit<'s> {
    fn span(&self) -> Span {
        self.misfit.span
    }

    fn message(&self) -> String {
        let noun = match self.literal.form {
            LiteralForm::Value => "literal",
            LiteralForm::Pattern => "pattern",
            LiteralForm::Element => "element",
            LiteralForm::Keywords | LiteralForm::Query => "call",
        };
        let owner = match (self.tag, self.misfit.case.named_by()) {
            (Some(tag), _) => format!("`{tag}`"),
            (_, Some(it)) if it.kind().is_type() || it.kind() == Kind::Variant => {
                format!("`{}`", it.name())
            }
            (_, Some(it)) if it.kind().is_callable() => {
                format!("the type written in `{}`", it.name())
            }
            (_, Some(it)) => format!("the type of `{}`", it.name()),
            (_, None) => "the type wanted here".to_owned(),
        };
        match &self.misfit.flaw {
            Flaw::Unknown(key) if self.tag.is_some() => format!("{owner} takes no `{key}`"),
            Flaw::Unknown(key) => format!("{owner} has no `{key}`"),
            Flaw::Missing(fields) => {
                let names = fields.iter().map(|it| format!("`{}`", it.name)).join(", ");
                format!("this {noun} leaves out {names}, which {owner} requires")
            }
            Flaw::Choice(field, _) => {
                format!("{owner} does not allow this string as `{}`", field.name)
            }
            Flaw::Count(given) => {
                let wanted = counted(self.misfit.case.known.len(), "field");
                format!("this {noun} gives {}, but {owner} has {wanted}", counted(*given, "value"))
            }
        }
    }

    fn cause(&self) -> Option<Definition<'s>> {
        let field = match &self.misfit.flaw {
            Flaw::Missing(fields) => fields.iter().find_map(|it| it.definition),
            Flaw::Choice(field, _) => field.definition,
            _ => None,
        };
        field.or_else(|| self.misfit.case.named_by())
    }
}

fn search<'s>(
    tree: TreeFacts<'_, 's>,
    source: FileFacts<'s>,
    is_wanted: Wanted<'_>,
) -> Vec<Unfit<'s>> {
    let facts = source.facts;
    let checks = checks::of(source.file).literals().filter(|_| !facts.has_syntax_errors);
    let Some(checks) = checks else { return Vec::new() };
    let is_placed = |it: &Literal| {
        is_wanted(it.head) || it.keys.iter().any(|key| is_wanted(Span::new(key.at, key.at)))
    };
    let mut all = Vec::new();
    for literal in facts.literals.iter().filter(|it| is_placed(it)) {
        let misfits = Misfit::all_of(checks, WrittenLiteral { tree, source, literal });
        for misfit in misfits.into_iter().filter(|_| !facts.is_guarded(literal.head.start)) {
            let tags = facts.references.iter().filter(|it| literal.head.contains(it.at));
            let tag = tags.max_by_key(|it| it.at).filter(|_| literal.form == LiteralForm::Element);
            all.push(Unfit { literal, tag: tag.map(|it| &facts[it.name]), misfit });
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use sextant_fixture::check_change;

    #[test]
    fn a_literal_is_held_to_the_type_that_is_declared_for_its_place() {
        check_change(
            r#"
=== a.ts (after)
export interface Parcel { weight: number; zone?: string; to?: { city: string } }
export function send(parcel: Parcel, more: Parcel[] = []): Promise<Parcel> { return copy(); }
export async function copy(): Promise<Parcel> { return { zone: "a" }; }
//^ error literal-mismatch: this literal leaves out `weight`, which `Parcel` requires
export const one: Parcel = { weight: 1, zoen: "a" };
//^ error literal-mismatch: `Parcel` has no `zoen` did you mean `zone`?
send({});
//^ error literal-mismatch: `weight`
send(one, [{ weight: 1 }, { weight: 1, to: {} }]);
//^ error literal-mismatch: leaves out `city`, which the type of `to` requires
export const two = { ...one, colour: 1 } satisfies Parcel;
//^ error literal-mismatch: `colour`
export const rates: Record<"eu" | "us", Parcel> = { eu: one };
//^ error literal-mismatch: `us`
export const cast = { to: { town: 1 } } as Parcel;
export function loose(any: any) { send({ ...any, colour: 1 }); send({ [any]: 1 }); }
export function first<T extends Parcel>(a: T, b: T) { first(one, { weight: 1, colour: 2 }); }
export const parsed: Parcel = one.zone ? JSON.parse(one.zone) : {};
const coloured = { colour: 1, weight: 1 };
send({ colour: 2, ...coloured });
export const made: () => Parcel = () => ({ weight: 1, colour: 2 });
send({
    // @ts-expect-error: a reason
    // of two lines
    colour: 1,
});
"#,
        );
    }

    #[test]
    fn types_that_are_made_from_others_are_followed() {
        check_change(
            r#"
=== a.ts (after)
import type { Base } from "library";
interface User { id: string; name: string; age?: number }
interface Draft extends Omit<User, "id"> { note?: string }
type Keys = Exclude<"id" | "name", "id">;
type Dated<T> = T & { at: number };
type Shape = { kind: "dot" } | { kind: "box"; side: number };
export const a: Draft = { id: "", name: "" };
//^ error literal-mismatch: `Draft` has no `id`
export const b: Pick<User, "id" | "age"> = { age: 1 };
//^ error literal-mismatch: leaves out `id`
export const c: Required<User> = { id: "", name: "" };
//^ error literal-mismatch: `age`
export const d: Dated<Partial<User>> = { name: "" };
//^ error literal-mismatch: `at`
export const e: Shape[] = [{ kind: "dot" }, { kind: "box" }];
//^ error literal-mismatch: `side`
export const wrong: Shape = { kind: "ring" };
//^ error literal-mismatch: it allows "dot", "box"
export const whole: Omit<Shape, "side"> = { kind: "box" };
export const f: Base & User = { id: "", other: 1 };
//^ error literal-mismatch: `name`
export const g: Record<Keys, number> = { name: 1 };
export const h: { to: { a: 1 } } & { to: { b: 1 } } = { to: { a: 1, b: 1 } };
export const i: { id: string; [key: string]: string } = { id: "", more: "" };
export const j: {} = { any: 1 };
interface Loop extends Loop, Loop {}
export const k: Loop = { any: 1 };
"#,
        );
    }

    #[test]
    fn an_element_is_held_to_the_props_of_its_component() {
        check_change(
            r#"
=== ui.tsx
import React, { createContext, forwardRef, memo, type FC } from "react";
interface Props { label: string; size?: number }
export function Plain({ label }: Props) {}
export const Typed: FC<Props> = () => null;
export const Ref = forwardRef<HTMLElement, Props>(() => null);
export const Memo = memo(Plain);
export class Old extends React.Component<Props> {}
export function Bare() {}
export function Box(props: { children: string }) {}
export function Link(props: Props & React.HTMLProps<HTMLElement>) {}
export const Theme = createContext<Props | null>(null);
=== page.tsx (after)
import { Bare, Box, Link, Memo, Old, Plain, Ref, Theme, Typed } from "./ui";
<Plain lable="a" label="a" key={1} data-id="a" />;
//^ error literal-mismatch: `Plain` takes no `lable`
<Typed />;
//^ error literal-mismatch: this element leaves out `label`, which `Typed` requires
<Ref size={1} ref={null} />;
//^ error literal-mismatch: `label`
<Memo />;
//^ error literal-mismatch: `label`
<Old label="a" wide />;
//^ error literal-mismatch: `wide`
<Bare wide />;
//^ error literal-mismatch: `wide`
<Theme.Provider value={{ size: 1 }} />;
//^ error literal-mismatch: `label`
<Box>text</Box>;
<Link label="a" href="b" />;
export const pass = (known: { label: string }, any: any) => [<Plain {...known} />, <Plain {...any} wide />];
"#,
        );
    }

    #[test]
    fn a_new_field_is_followed_to_files_that_never_name_its_type() {
        check_change(
            r#"
=== types.ts (before)
export interface Address { city?: string; old?(): void }
=== types.ts (after)
export interface Address { city?: string; zip: string }
=== parcel.ts
import type { Address } from "./types";
export interface Parcel { to: Address }
=== send.ts
import type { Parcel } from "./parcel";
export default function send(parcel: Parcel) {}
=== use.ts
import post from "./send";
post({ to: {} });
//^ error literal-mismatch: the change wrote `zip: string`
post({ to: { old: "a" } });
//^ error literal-mismatch: `Address` has no `old`
//^ error literal-mismatch: this literal leaves out `zip`
=== unchecked.ts
import post from "./send";
post({ to: {}, wrong: "all along" });
//^ warning literal-mismatch: `zip`
"#,
        );
    }

    #[test]
    fn a_file_that_no_project_compiles_draws_a_warning() {
        check_change(
            r#"
=== tsconfig.json
{ "include": ["src"] }
=== src/a.ts
export function send(parcel: { weight: number }) {}
=== test/a.ts (after)
import { send } from "../src/a";
send({});
//^ warning literal-mismatch
=== src/b.js (after)
import { send } from "./a";
send({});
"#,
        );
    }
}
