//! From a library that a prompt wants replaced or upgraded to the code that uses it.

use itertools::Itertools;
use sextant_facts::{ImportId, Kind, Origin};
use sextant_index::File;
use sextant_resolve::Resolution;

use super::{Lead, Way};
use crate::anchors::World;
use crate::paths::Part;

/// Library names are ordinary words, such as `requests`, so the wording must be about one.
const ABOUT_A_LIBRARY: &str = "instead of|in place of|rather than|replac*|switch*|migrat*|swap*|\
    upgrad*|get rid of|library|package|dependency";
const MAX_WORDS: usize = 12;
/// A library that more files use is changed by a search, and no few of them lead the way.
const MAX_FILES: usize = 40;

pub(super) fn find<'s>(world: World<'_, 's>) -> Vec<Lead<'s>> {
    if !world.prompt.is_short || !world.prompt.wording.says(ABOUT_A_LIBRARY) {
        return Vec::new();
    }
    let words = world.prompt.text.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c));
    let words = words.filter(|word| word.len() > 2 && !crate::prompt::is_small_talk(word));
    let leads = words.unique().take(MAX_WORDS).flat_map(|name| {
        let mut files = world.snapshot.files_using(name);
        files.retain(|file| Part::of(file) != Part::Test);
        files.truncate(if files.len() > MAX_FILES { 0 } else { MAX_FILES });
        let lines = files.into_iter().map(|file| (file, lines_using(world, file, name)));
        let lines = lines.filter(|(_, lines)| !lines.is_empty()).collect_vec();
        let weight = (lines.len() as f32).powf(-0.25);
        lines.into_iter().flat_map(move |(file, lines)| {
            lines.into_iter().map(move |line| Lead { file, line, weight, way: Way::Library })
        })
    });
    leads.collect()
}

/// The lines of `file` that import the library called `name`, and that use what they bring in.
fn lines_using<'s>(world: World<'_, 's>, file: &'s File, name: &str) -> Vec<u32> {
    let facts = world.snapshot.facts(file);
    let imports = facts.imports.iter().enumerate().filter(|&(at, import)| {
        let specifier = &facts[import.specifier];
        let is_named = specifier.split(['.', '/', ':']).next() == Some(name)
            || specifier.ends_with(&format!("/{name}"));
        is_named
            && matches!(
                world.resolver.import(file, ImportId::new(at)),
                Resolution::External | Resolution::Unknown
            )
    });
    let mut lines = imports.map(|(_, import)| facts.lines.line_of(import.span.start)).collect_vec();
    let uses = facts.references.iter().filter(|used| {
        matches!(used.origin, Origin::Bound(id) if facts[id].kind == Kind::Import && lines.contains(&facts.lines.line_of(facts[id].at)))
    });
    let uses = uses.map(|used| facts.lines.line_of(used.at)).collect_vec();
    lines.splice(..0, uses);
    lines
}
