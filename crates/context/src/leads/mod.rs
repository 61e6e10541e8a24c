//! Lines that a prompt leads to through the application: by a text on screen, a URL or a library.

mod labels;
mod libraries;
mod routes;

use itertools::Itertools;
use sextant_index::File;

use crate::anchors::World;

/// A line that the prompt may be about.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lead<'s> {
    pub(crate) file: &'s File,
    pub(crate) line: u32,
    /// 1 for the one place that fits, and less where several do.
    pub(crate) weight: f32,
    pub(crate) way: Way,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Way {
    Text,
    Route,
    Library,
}

/// Strongest first.
pub(crate) fn find<'s>(world: World<'_, 's>) -> Vec<Lead<'s>> {
    let leads =
        routes::find(world).into_iter().chain(labels::find(world)).chain(libraries::find(world));
    leads
        .sorted_by(|a, b| b.weight.total_cmp(&a.weight))
        .unique_by(|it| (it.file, it.line))
        .collect()
}
