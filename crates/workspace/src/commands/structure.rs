//! `get_code_structure`: the codemaps of files, and of those related to them.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde_json::json;
use sextant_index::{File, Snapshot};
use sextant_resolve::Resolver;
use sextant_syntax::counted;

use crate::args::Args;
use crate::codemap;
use crate::embedded::{Context, Output};
use crate::failure::{Result, fail};
use crate::guard::{Readable, whole};
use crate::markdown::{Page, language_of, tokens};
use crate::roots::Place;
use crate::site::indexed_path;

/// Codemaps are made this many at a time, so that a large folder costs only what is shown.
const BATCH: usize = 32;
const MAX_NAMES_LEFT_OUT: usize = 40;

pub(super) fn run(cx: &mut Context<'_>, args: Args<'_>) -> Result<Output> {
    let mut places = named_places(cx, args)?;
    let named = places.len();
    let depth = args.count("depth")?.unwrap_or(1);
    if !(1..=4).contains(&depth) {
        fail!("`depth` goes from 1 to 4");
    }
    let expand = args.keyword("expand", &["none", "uses", "used_by", "both"])?;
    if expand != "none" {
        // What a file imports is part of its text.
        let starts = cx.guard.keep(&places)?;
        places.extend(related(cx, &starts, expand, depth)?);
        places = places.into_iter().unique_by(|place| place.name.clone()).collect();
    }
    let budget = match args.keyword("size", &["medium", "small", "large"])? {
        "small" => 2_000,
        "medium" => 8_000,
        _ => 32_000,
    };

    let mut page = Page::new("Code Structure");
    page.field("Files", named);
    if expand != "none" {
        page.field("Related", format_args!("{} ({expand}, depth {depth})", places.len() - named));
    }
    if places.is_empty() {
        page.line("Nothing there is source in a language that Sextant parses; `read` shows it.");
    }
    if args.boolean("signatures")? == Some(false) {
        page.line("").line(places.iter().format("\n"));
        let names = || places.iter().map(|place| json!({ "path": place.name })).collect_vec();
        return Ok(cx.output(page.finish(), || json!({ "files": names() })));
    }
    let (maps, left_out) = maps_within(cx, &places, budget)?;
    for (place, map) in &maps {
        page.section(&place.name);
        match map.as_deref() {
            None => page.line("(could not be parsed)"),
            Some("") => page.line("(no declarations)"),
            Some(map) => page.code(language_of(&place.name), map),
        };
    }
    if !left_out.is_empty() {
        let more = if left_out.len() > MAX_NAMES_LEFT_OUT { ", …" } else { "" };
        page.line(format_args!(
            "\n{} left out; name them, or raise --size: {}{more}",
            counted(left_out.len(), "file"),
            left_out.iter().take(MAX_NAMES_LEFT_OUT).format(", "),
        ));
    }
    Ok(cx.output(page.finish(), || {
        let files = maps.iter().map(|(it, map)| json!({ "path": it.name, "codemap": map }));
        json!({ "files": files.collect_vec(), "left_out": left_out.len() })
    }))
}

fn named_places(cx: &mut Context<'_>, args: Args<'_>) -> Result<Vec<Place>> {
    let (site, roots) = (cx.site, cx.roots);
    let paths = args.paths()?;
    let mut places = Vec::new();
    for path in &paths {
        let place = roots.existing(path)?;
        if !place.real.is_dir() && codemap::is_possible(&place) {
            cx.guard.admit(&place, &whole())?;
        }
        places.extend(site.expand(roots, place)?);
    }
    if paths.is_empty() {
        places.extend(cx.tab().selection.iter().filter_map(|(name, _)| roots.stored(name).ok()));
        if places.is_empty() {
            fail!("no path was given, and nothing is selected; usage: structure PATH..");
        }
    }
    let sources = places.into_iter().filter(codemap::is_possible);
    let mut sources = sources.unique_by(|place| place.name.clone()).collect();
    cx.guard.screen(&mut sources, Place::clone)?;
    Ok(sources)
}

type Maps = Vec<(Readable, Option<String>)>;

/// The codemaps of the leading places, as many as fit `budget` tokens and at least one; and the rest.
fn maps_within<'p>(
    cx: &Context<'_>,
    places: &'p [Place],
    budget: usize,
) -> Result<(Maps, &'p [Place])> {
    let (mut maps, mut spent) = (Vec::new(), 0);
    for batch in places.chunks(BATCH) {
        let files = cx.guard.keep(batch)?;
        for (map, file) in codemap::of_all(cx, &files)?.into_iter().zip(files) {
            spent += tokens(&file.name) + map.as_deref().map_or(0, tokens);
            if spent > budget && !maps.is_empty() {
                let shown = places.iter().take_while(|place| place.name != file.name).count();
                return Ok((maps, &places[shown..]));
            }
            maps.push((file, map));
        }
    }
    Ok((maps, &[]))
}

/// The files within `depth` imports of `places`, nearest first, that lie inside the roots.
fn related(cx: &Context<'_>, places: &[Readable], expand: &str, depth: u32) -> Result<Vec<Place>> {
    let mut found = Vec::new();
    for (root, starts) in
        places.iter().into_group_map_by(|it| it.root).into_iter().sorted_by_key(|it| it.0)
    {
        let index = cx.site.index(cx.roots, root)?;
        let paths = starts.iter().map(|place| indexed_path(&index, place)).collect_vec();
        let reached = index
            .query(|all| all.quotable(|snapshot, _| reach(snapshot, &paths, expand, depth)))?;
        found
            .extend(reached.iter().filter_map(|it| cx.roots.confine(index.root().path().join(it))));
    }
    Ok(found)
}

fn reach(snapshot: &Snapshot<'_>, starts: &[String], expand: &str, depth: u32) -> Vec<String> {
    let resolver = Resolver::new(snapshot);
    let mut frontier: Vec<&File> = starts.iter().filter_map(|path| snapshot.file(path)).collect();
    let mut seen: FxHashSet<&str> = starts.iter().map(String::as_str).collect();
    let mut reached = Vec::new();
    for _ in 0..depth {
        let mut next = Vec::new();
        for file in frontier {
            if expand != "used_by" {
                next.extend(resolver.imports(file).iter().map(|dependency| dependency.to));
            }
            if expand != "uses" {
                next.extend(resolver.importers(file).iter().map(|dependency| dependency.from));
            }
        }
        next.retain(|file| file.dialect().is_source() && seen.insert(file.path()));
        next.sort();
        reached.extend(next.iter().map(|file| file.path().to_owned()));
        frontier = next;
    }
    reached
}
