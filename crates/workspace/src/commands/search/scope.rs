//! Which files a search looks at.

use std::borrow::Cow;
use std::path::PathBuf;

use globset::GlobMatcher;
use itertools::Itertools;
use sextant_index::File;

use super::pattern::wildcards;
use crate::args::Args;
use crate::embedded::Context;
use crate::failure::Result;
use crate::roots::{Place, Roots};
use crate::site::{Listing, may_be_text};

pub(super) struct Candidate<'a> {
    pub(super) name: Cow<'a, str>,
    pub(super) source: Origin<'a>,
}

pub(super) enum Origin<'a> {
    Listed(&'a Listing, &'a File),
    Named(&'a Place),
    /// In an ignored folder that was named.
    Found(&'a Place),
}

impl Candidate<'_> {
    pub(super) fn real(&self) -> PathBuf {
        match self.source {
            Origin::Listed(listing, file) => listing.real_path(file),
            Origin::Named(place) | Origin::Found(place) => place.real.clone(),
        }
    }

    pub(super) fn place(&self, roots: &Roots) -> Place {
        match self.source {
            Origin::Listed(listing, file) => listing.place_of(roots, file),
            Origin::Named(place) | Origin::Found(place) => place.clone(),
        }
    }

    pub(super) fn may_be_text(&self) -> bool {
        match self.source {
            Origin::Listed(_, file) => may_be_text(file),
            Origin::Named(place) | Origin::Found(place) => place.real.is_file(),
        }
    }

    pub(super) fn listed(&self) -> Option<&File> {
        match self.source {
            Origin::Listed(_, file) => Some(file),
            Origin::Named(_) | Origin::Found(_) => None,
        }
    }
}

enum Exclusion {
    Wildcards(GlobMatcher),
    /// Whole parts of a path, between slashes; or an ending such as `.md`.
    Parts(String),
}

impl Exclusion {
    fn new(text: &str) -> Self {
        let text = text.trim_start_matches("./").trim_matches('/');
        wildcards(text).map_or_else(|| Self::Parts(text.to_lowercase()), Self::Wildcards)
    }

    fn covers(&self, name: &str) -> bool {
        match self {
            Self::Wildcards(glob) => glob.is_match(name),
            Self::Parts(parts) => {
                let name = name.to_lowercase();
                format!("/{name}/").contains(&format!("/{parts}/"))
                    || (parts.starts_with('.') && name.ends_with(parts))
            }
        }
    }
}

#[derive(Default)]
pub(super) struct Scope {
    /// Each with the wildcards that its files must match, if it was named by some.
    folders: Vec<(Listing, Option<GlobMatcher>)>,
    files: Vec<Place>,
    /// The files of the ignored folders that were named.
    found: Vec<Place>,
    /// In lower case, each with its dot.
    extensions: Vec<String>,
    exclusions: Vec<Exclusion>,
}

impl Scope {
    pub(super) fn new(cx: &Context<'_>, args: Args<'_>) -> Result<Self> {
        let filter = args.object("filter")?;
        let both = |key| -> Result<Vec<String>> {
            Ok([args.list(key)?, filter.map_or(Ok(Vec::new()), |it| it.list(key))?].concat())
        };
        let dotted = |it: &String| format!(".{}", it.trim_start_matches(['*', '.']).to_lowercase());
        let mut scope = Self {
            extensions: both("extensions")?.iter().map(dotted).collect(),
            exclusions: both("exclude")?.iter().map(|text| Exclusion::new(text)).collect(),
            ..Self::default()
        };
        let paths = [args.list("path")?, both("paths")?].concat();
        let mut folders = Vec::new();
        if paths.is_empty() {
            folders.extend(cx.roots.tops().into_iter().map(|top| (top, None)));
        }
        for path in &paths {
            match cx.roots.existing(path) {
                Ok(place) if place.real.is_dir() => folders.push((place, None)),
                Ok(place) => scope.files.push(place),
                Err(absent) => {
                    let glob = wildcards(path).ok_or(absent)?;
                    folders
                        .extend(cx.roots.tops().into_iter().map(|top| (top, Some(glob.clone()))));
                }
            }
        }
        for (place, glob) in folders {
            let listing = cx.site.listing(cx.roots, place)?;
            match listing.folder() {
                Some(_) => scope.folders.push((listing, glob)),
                None => scope.found.extend(cx.roots.files_at(&listing.place)),
            }
        }
        Ok(scope)
    }

    fn admits(&self, name: &str) -> bool {
        let has = |extension: &String| name.to_lowercase().ends_with(extension);
        (self.extensions.is_empty() || self.extensions.iter().any(has))
            && !self.exclusions.iter().any(|exclusion| exclusion.covers(name))
    }

    pub(super) fn candidates(&self) -> Vec<Candidate<'_>> {
        let listed = self.folders.iter().flat_map(|(listing, glob)| {
            let candidate = |file| Candidate {
                name: listing.name_of(file),
                source: Origin::Listed(listing, file),
            };
            listing
                .files()
                .map(candidate)
                .filter(|it| glob.iter().all(|glob| glob.is_match(&*it.name)))
        });
        let named = self
            .files
            .iter()
            .map(|it| Candidate { name: (&it.name).into(), source: Origin::Named(it) });
        let found = self
            .found
            .iter()
            .map(|it| Candidate { name: (&it.name).into(), source: Origin::Found(it) });
        let all = listed.chain(named).chain(found).filter(|candidate| self.admits(&candidate.name));
        if self.folders.len() + self.files.len() == 1 && self.found.is_empty() {
            return all.collect();
        }
        all.unique_by(|candidate| candidate.name.clone()).collect()
    }
}
