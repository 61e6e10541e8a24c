//! From a URL to its handler: by the route's pattern in the code, or by a file's path.
//!
//! Frameworks differ in how they declare a route, but nearly all write its pattern as a string,
//! often in pieces, beside or above the handler.

use std::cmp::Reverse;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sextant_facts::{Kind, MarkKind, Role};
use sextant_index::{File, Snapshot};
use sextant_resolve::Resolution;
use sextant_syntax::terms;

use super::{Lead, Way};
use crate::anchors::World;
use crate::formats::Format;
use crate::paths::{Finder, Part, address, is_package_file, stem};
use crate::prompt::{METHODS, Url};

const MAX_FILES: usize = 150;
/// With no method or port, a URL is as likely to be another site's.
const MAX_FILES_FOR_A_LINK: usize = 40;
const MAX_ROUTES: usize = 3;
/// A route that fits worse than this is some other route.
const MIN_SCORE: f32 = 0.75;
/// How many segments a route may leave to its handler, as a set of views or a resource does.
const MAX_LEFT_OVER: usize = 2;
/// Parts of the names with which routes are declared.
const DECLARING: [&str; 14] = [
    "route",
    "router",
    "routes",
    "path",
    "mapping",
    "map",
    "handle",
    "register",
    "resource",
    "resources",
    "mount",
    "controller",
    "group",
    "match",
];
/// Parts of the names with which a route is only called or linked to.
const CALLING: [&str; 9] =
    ["fetch", "axios", "href", "redirect", "client", "await", "return", "navigate", "action"];
/// The stems of files that handle their folder's URL.
const HANDLER_STEMS: [&str; 5] = ["route", "page", "+page", "+server", "+page.server"];

pub(super) fn find<'s>(world: World<'_, 's>) -> Vec<Lead<'s>> {
    let finder = Finder::new(world.snapshot);
    let is_on_disk = |url: &Url| {
        let path = url.segments.join("/");
        url.method.is_none() && url.segments.len() > 1 && finder.exact(&path).is_some()
    };
    let mut leads = Vec::new();
    let urls = world.prompt.urls.iter().filter(|url| url.is_request || world.prompt.is_short);
    for url in urls.filter(|url| !is_on_disk(url)) {
        let routes = in_code(world.snapshot, url).into_iter().chain(by_path(world.snapshot, url));
        let routes = routes.filter(|route| route.weight >= MIN_SCORE);
        let routes =
            routes.sorted_by(|a, b| b.weight.total_cmp(&a.weight).then(a.file.cmp(b.file)));
        let routes = routes.take(MAX_ROUTES).collect_vec();
        leads.extend(routes.first().and_then(|_| by_convention(world.snapshot, url)));
        for route in &routes {
            let route = Lead { weight: (3.0 * (route.weight - routes[0].weight)).exp(), ..*route };
            leads.extend(handlers(world, route, true));
            leads.push(route);
        }
    }
    leads
}

/// Whether a segment stands for any value: `{id}`, `:id`, `<int:pk>`, `[id]`, `(?P<id>..)`, `*`.
fn is_variable(segment: &str) -> bool {
    segment.starts_with([':', '$', '*', '%']) || segment.contains(['{', '<', '[', '('])
}

/// A bit for each segment of the URL that `pattern` spells out, and where it ends, at its best.
fn align(pattern: &[&str], url: &Url) -> Option<(u32, usize)> {
    let starts = 0..(url.segments.len() + 1).checked_sub(pattern.len())?;
    let fits = starts.filter_map(|start| {
        let mut pairs = pattern.iter().zip(&url.segments[start..]).zip(start..);
        let spelled =
            pairs.try_fold(0, |bits, ((written, asked), at)| match is_variable(written) {
                true => Some(bits),
                false => written.eq_ignore_ascii_case(asked).then_some(bits | 1 << at),
            })?;
        Some((spelled, start + pattern.len()))
    });
    fits.max()
}

fn segments(pattern: &str) -> Vec<&str> {
    let pattern = pattern.trim_start_matches('^').trim_end_matches(['$', '?']);
    // Some routers take `GET /users`.
    let pattern = pattern.split_once(" /").map_or(pattern, |(_, path)| path);
    pattern.split('/').filter(|segment| !segment.is_empty()).collect()
}

/// The strings of a line, and its `:symbols`.
fn strings(line: &str) -> impl Iterator<Item = &str> {
    let symbols = line.split(" :").skip(1);
    let symbols = symbols.filter_map(|rest| rest.split([',', ' ', ')']).next());
    line.split(['"', '\'', '`']).skip(1).step_by(2).chain(symbols.take(1))
}

/// A bit for each segment that looks like a word of the route, rather than like a value.
fn words_of(url: &Url) -> u32 {
    let is_word =
        |it: &str| !is_variable(it) && it.bytes().filter(u8::is_ascii_digit).count() * 3 < it.len();
    url.segments.iter().positions(|it| is_word(it)).map(|at| 1 << at).sum()
}

fn in_code<'s>(snapshot: &'s Snapshot<'s>, url: &Url) -> Vec<Lead<'s>> {
    let words = words_of(url);
    let mut holders: FxHashMap<usize, (&File, f32)> = FxHashMap::default();
    for (_, segment) in url.segments.iter().enumerate().filter(|(at, _)| words >> at & 1 == 1) {
        let postings = terms::words_of(segment).pop().map(|term| snapshot.postings(term));
        let postings = postings.unwrap_or_default();
        for &(file, _) in &postings {
            holders.entry(address(file)).or_insert((file, 0.0)).1 +=
                1.0 / (2.0 + postings.len() as f32).ln();
        }
    }
    for word in DECLARING.iter().take(5).flat_map(|word| terms::words_of(word)).unique() {
        for (file, _) in snapshot.postings(word) {
            holders.entry(address(file)).and_modify(|(_, worth)| *worth += 0.1);
        }
    }
    let may_route = |file: &File| match Format::of(file) {
        Format::Source => Part::of(file) != Part::Test,
        _ => file.path().contains("rout"),
    };
    let files = holders.into_values().filter(|(file, _)| may_route(file));
    let files = files
        .k_largest_by(if url.is_request { MAX_FILES } else { MAX_FILES_FOR_A_LINK }, |a, b| {
            a.1.total_cmp(&b.1).then(b.0.cmp(a.0))
        });
    files
        .collect_vec()
        .into_par_iter()
        .flat_map_iter(|(file, _)| in_file(snapshot, file, url))
        .collect()
}

/// Each line of a file that holds a piece of the route, scored by how well it ends it.
fn in_file<'s>(snapshot: &'s Snapshot<'s>, file: &'s File, url: &Url) -> Vec<Lead<'s>> {
    let (facts, text) = (snapshot.facts(file), snapshot.text(file).unwrap_or_default());
    let (words, length) = (words_of(url), url.segments.len());
    let in_path = terms::words_of(file.path());
    let is_in_path =
        |it: &String| terms::words_of(it).first().is_some_and(|it| in_path.contains(it));
    // The pieces above a line are its prefixes, and so may the file's own name be.
    let mut known: u32 = url.segments.iter().positions(is_in_path).map(|at| 1 << at).sum();
    let lines = text.lines().collect_vec();
    let mut leads = Vec::new();
    for (index, line) in lines.iter().enumerate().filter(|(_, line)| line.len() < 400) {
        let pieces = strings(line).filter_map(|pattern| {
            let (segments, is_path) = (segments(pattern), pattern.contains('/'));
            let (spelled, end) = align(&segments, url)?;
            (spelled != 0 || is_path).then_some((spelled, end, segments.len(), is_path))
        });
        let Some((spelled, end, own, is_path)) = pieces.max() else { continue };
        let start = (line.as_ptr().addr() - text.as_ptr().addr() + line.len() / 2) as u32;
        if facts.marked(MarkKind::Comment).any(|comment| comment.contains(start)) {
            continue;
        }
        // A call may open on the line above its pattern.
        let above = lines[index.saturating_sub(1)].trim_end();
        let code = line.split(['"', '\'', '`']).next().unwrap_or_default();
        let code = if above.ends_with('(') && code.trim().len() < 6 { above } else { code };
        let has = |text: &str, names: &[&str]| {
            let mut parts = terms::identifiers(text).flat_map(|name| terms::parts(&text[name]));
            parts.any(|part| names.iter().any(|name| name.eq_ignore_ascii_case(part)))
        };
        let is_declared = (has(code, &DECLARING) || has(code, &METHODS)) && !has(code, &CALLING);
        if !is_declared && !is_path {
            continue;
        }
        let covered = (known | spelled) & words;
        known |= if is_declared { spelled } else { 0 };
        let left_over = length - end;
        // A variable alone ends a route only after the word before it.
        let is_other_end = spelled == 0
            && (words >> (length - own) != 0 || covered.leading_zeros() != words.leading_zeros());
        if left_over > MAX_LEFT_OVER || is_other_end {
            continue;
        }
        let method = match url.method {
            Some(method) if has(line, &[method]) => 0.2,
            Some(_) if has(code, &METHODS) => -0.3,
            _ => 0.0,
        };
        let share =
            |bits: u32| (bits & words).count_ones() as f32 / words.count_ones().max(1) as f32;
        let weight =
            0.7 * share(covered) + 0.2 * share(spelled) + 0.4 * f32::from(is_declared) + method
                - 0.2 * left_over as f32;
        leads.push(Lead { file, line: index as u32 + 1, weight, way: Way::Route });
    }
    leads
}

/// The files whose path is the route: `app/api/users/[id]/route.ts`, `pages/users/[id].vue`.
fn by_path<'s>(snapshot: &'s Snapshot<'s>, url: &Url) -> Vec<Lead<'s>> {
    let words = words_of(url);
    let route = |file: &'s File| {
        let own = stem(file.name());
        let (own, method) = own
            .rsplit_once('.')
            .filter(|(_, end)| METHODS.contains(end))
            .map_or((own, None), |(own, end)| (own, Some(end)));
        let is_handler = HANDLER_STEMS.contains(&own);
        let own = Some(own).filter(|_| !is_handler && !is_package_file(file.name()));
        // A folder in brackets only groups routes.
        let folders = file.folder().split('/').filter(|name| !name.starts_with('('));
        let folders = folders.map(|name| name.trim_end_matches('+'));
        let path = folders.chain(own).collect_vec();
        let (above, pattern) =
            path.split_at_checked(path.len().checked_sub(url.segments.len())?)?;
        let (spelled, _) = align(pattern, url).filter(|&(spelled, _)| spelled != 0)?;
        let is_routed = is_handler
            || path.iter().any(|name| matches!(*name, "pages" | "routes"))
            || pattern.iter().any(|name| is_variable(name));
        let is_at_top =
            above.last().is_none_or(|name| matches!(*name, "pages" | "routes" | "app" | "server"));
        let is_other_method = method.zip(url.method).is_some_and(|(own, asked)| own != asked);
        let share = (spelled & words).count_ones() as f32 / words.count_ones().max(1) as f32;
        let weight =
            0.6 * share + 0.5 * f32::from(is_routed) + 0.4 * f32::from(is_routed && is_at_top)
                - 0.5 * f32::from(is_other_method);
        // The handler is named after the method, where one file has several.
        let facts = snapshot.facts(file);
        let named = url.method.and_then(|it| facts.symbols_named(&it.to_uppercase()).next());
        let line = named.map_or(1, |(_, symbol)| facts.lines.line_of(symbol.at));
        Some(Lead { file, line, weight, way: Way::Route })
    };
    let may_fit = |file: &&File| url.segments.iter().any(|segment| file.path().contains(segment));
    let is_code = |file: &&File| matches!(Format::of(file), Format::Source | Format::Markup);
    snapshot
        .files()
        .filter(may_fit)
        .filter(is_code)
        .filter_map(route)
        .filter(|it| Part::of(it.file) != Part::Test)
        .collect()
}

/// The action of a resource's controller, where a route names neither: `create` in
/// `orders_controller`, for `POST /orders`.
fn by_convention<'s>(snapshot: &'s Snapshot<'s>, url: &Url) -> Option<Lead<'s>> {
    let finder = Finder::new(snapshot);
    let (at, controllers) = url.segments.iter().enumerate().rev().find_map(|(at, name)| {
        let stems = [format!("{name}_controller"), format!("{name}controller")];
        let files = stems.iter().flat_map(|stem| finder.with_stem(stem)).collect_vec();
        (!files.is_empty()).then_some((at, files))
    })?;
    let shared = |file: &&File| {
        file.folder().split('/').filter(|name| url.segments.iter().any(|it| it == name)).count()
    };
    let file =
        controllers.into_iter().max_by_key(|file| (shared(file), Reverse(file.path().len())))?;
    let rest = &url.segments[at + 1..];
    let usual: &[&str] = match url.method {
        Some("post") => &["create", "store"],
        Some("put" | "patch") => &["update"],
        Some("delete") => &["destroy"],
        _ if rest.is_empty() => &["index"],
        _ => &["show"],
    };
    let facts = snapshot.facts(file);
    let mut names = rest.last().map(String::as_str).into_iter().chain(usual.iter().copied());
    let (_, action) =
        names.find_map(|name| facts.symbols_named(name).find(|(_, it)| it.kind.is_callable()))?;
    Some(Lead { file, line: facts.lines.line_of(action.at), weight: 1.0, way: Way::Route })
}

/// The definitions that a route's line names. One that it decorates is quoted with the line.
fn handlers<'s>(world: World<'_, 's>, route: Lead<'s>, follows_routers: bool) -> Vec<Lead<'s>> {
    let (facts, text) =
        (world.snapshot.facts(route.file), world.snapshot.text(route.file).unwrap_or_default());
    let goes_on = facts.lines.text(route.line, text).trim_end().ends_with(',')
        && !facts.lines.text(route.line, text).contains(')');
    let lines = route.line..=route.line + u32::from(goes_on);
    let named = facts.references().filter(|(_, used)| {
        !matches!(used.role, Role::Decorator | Role::Import)
            && lines.contains(&facts.lines.line_of(used.at))
    });
    let found = named.filter_map(|(id, used)| match world.resolver.reference(route.file, id) {
        Resolution::Found(found) => Some(found),
        Resolution::Unknown => {
            world.resolver.named(&facts[used.name]).into_iter().exactly_one().ok()
        }
        _ => None,
    });
    let (handlers, others): (Vec<_>, Vec<_>) =
        found.partition(|it| it.kind().is_callable() || it.kind().is_type());
    // Middleware comes first.
    if let Some(last) = handlers.last() {
        return vec![Lead { file: last.file, line: last.line(), ..route }];
    }
    // The line mounts another router, which is given its handlers where it is defined.
    let routers =
        others.into_iter().filter(|it| matches!(it.kind(), Kind::Variable | Kind::Constant));
    let Some(router) = routers.filter(|it| follows_routers && it.file != route.file).last() else {
        return Vec::new();
    };
    let facts = world.snapshot.facts(router.file);
    let uses = facts.references.iter().filter(|used| used.name == router.symbol().name);
    let lines = uses
        .map(|used| facts.lines.line_of(used.at))
        .filter(|&line| line != router.line())
        .collect_vec();
    let weight = route.weight / lines.len() as f32;
    let mounted = lines.into_iter().take(MAX_ROUTES).map(|line| Lead {
        file: router.file,
        line,
        weight,
        ..route
    });
    mounted.flat_map(|it| self::handlers(world, it, false).into_iter().chain([it])).collect()
}
