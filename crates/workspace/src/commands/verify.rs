//! `verify`. A finding in a file that may not be shown keeps its rule and its place.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::Verification;
use crate::args::Args;
use crate::embedded::{Context, Output};
use crate::failure::{Failure, Result};

/// How many files the hooks are asked about. An answer has no room to quote more.
const MAX_ASKED: usize = 100;

pub(super) fn run(cx: &Context<'_>, args: Args<'_>) -> Result<Output> {
    let (base, guard) = (args.text("base")?, cx.guard);
    guard.check_disk()?;
    let Verification { has_errors, quoted, text } =
        cx.site.analysis.verify(base.as_deref(), args.is_on("staged")?).map_err(Failure)?;
    let places = quoted.iter().map(|(path, _)| path).unique();
    let places = places.map(|path| guard.roots.as_it_is(path.clone()));
    let places = places.filter(|place| guard.check(place).is_ok()).collect_vec();
    let mut lines = quoted.into_iter().map(|(path, line)| (path, line..=line)).into_group_map();
    let mut readable = FxHashSet::default();
    if !places.is_empty() {
        let lines_at = |at: usize| lines.remove(&places[at].real).unwrap_or_default();
        let sifted = guard.sift(&places, MAX_ASKED, lines_at)?;
        readable.extend(sifted.readable.into_iter().flatten().map(|it| it.real.clone()));
    }
    let text = text(&|path| readable.contains(path));
    if has_errors { Err(Failure(text)) } else { Ok(text.into()) }
}
