//! Which entries the tree leaves out.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder, gitconfig_excludes_path};
use itertools::Itertools;

use crate::content;
use crate::git::Repository;

/// A folder that holds one of these has [`Rules`].
pub(crate) const RULE_SOURCES: [&str; 3] = [".git", ".gitignore", ".ignore"];
/// Left out even where no ignore file says so.
const NEVER_INDEXED: [&str; 6] = [".git", ".hg", ".jj", ".svn", "node_modules", "__pycache__"];
/// A folder that holds one of these is a virtual environment or a tool's cache.
pub(crate) const GENERATED_FOLDER_MARKERS: [&str; 2] = ["pyvenv.cfg", "CACHEDIR.TAG"];

static USER_EXCLUDES: LazyLock<Option<PathBuf>> = LazyLock::new(gitconfig_excludes_path);

/// The ignore patterns that start at one folder.
#[derive(Debug)]
pub(crate) struct Rules {
    /// All of the folder's ignore files, weakest first.
    pub(crate) patterns: String,
    /// The folder is the top of a repository, so the patterns above it do not reach in.
    pub(crate) is_repository: bool,
    /// Compiling costs milliseconds, and a scan that finds no new name never needs it.
    matcher: OnceLock<Gitignore>,
}

impl PartialEq for Rules {
    fn eq(&self, other: &Self) -> bool {
        self.patterns == other.patterns && self.is_repository == other.is_repository
    }
}

impl Rules {
    pub(crate) fn new(patterns: String, is_repository: bool) -> Self {
        Self { patterns, is_repository, matcher: OnceLock::new() }
    }

    pub(crate) fn read(folder: &Path) -> Self {
        let repository = Repository::at(folder);
        let mut sources = Vec::new();
        if let Some(repository) = &repository {
            // These two are often links into a dotfiles checkout. Git follows no other.
            let outside =
                USER_EXCLUDES.iter().cloned().chain([repository.common_dir.join("info/exclude")]);
            sources.extend(
                outside.filter(|path| path.is_file()).filter_map(|path| fs::read(path).ok()),
            );
        }
        sources.extend(
            RULE_SOURCES[1..].iter().filter_map(|name| content::read(&folder.join(name), 0).ok()),
        );
        let texts: Vec<_> =
            sources.iter().filter_map(|bytes| sextant_syntax::decode(bytes)).collect();
        let patterns = texts.iter().map(|text| without_stray_allow_list(text, folder)).join("\n");
        Self::new(patterns, repository.is_some())
    }

    /// Whether these patterns alone ignore the file at `path` from their folder, or a folder above it.
    pub(crate) fn cover(&self, path: &str) -> bool {
        self.matcher().matched_path_or_any_parents(path.trim_start_matches('/'), false).is_ignore()
    }

    fn matcher(&self) -> &Gitignore {
        self.matcher.get_or_init(|| {
            let mut builder = GitignoreBuilder::new(".");
            for line in self.patterns.lines() {
                // Like git, pass over a pattern that makes no sense.
                let _ = builder.add_line(None, line);
            }
            builder.build().unwrap_or_else(|_| Gitignore::empty())
        })
    }
}

/// Drops a closing `/*` whose exceptions all name things that are not there. It was written for
/// another tree, and would hide the whole of this one. Debian ships the Linux sources that way.
fn without_stray_allow_list<'t>(patterns: &'t str, folder: &Path) -> &'t str {
    let is_absent = |line: &str| {
        let name = line.strip_prefix('!').filter(|name| !name.contains(['*', '?', '[', '\\']));
        name.is_some_and(|name| !folder.join(name.trim().trim_start_matches('/')).exists())
    };
    match patterns.rsplit_once("\n/*\n") {
        Some((before, exceptions))
            if !exceptions.is_empty() && exceptions.lines().all(is_absent) =>
        {
            before
        }
        _ => patterns,
    }
}

/// The rules in force in a folder: its own, then those of the folders above.
pub(crate) struct Chain<'a> {
    pub(crate) rules: &'a Rules,
    /// How much of an entry's path lies above the folder of `rules`.
    pub(crate) prefix_len: usize,
    pub(crate) outer: Option<&'a Chain<'a>>,
}

impl Chain<'_> {
    pub(crate) fn ignores(&self, path: &str, is_folder: bool) -> bool {
        if NEVER_INDEXED.contains(&crate::tree::split(path).1) {
            return true;
        }
        match self.rules.matcher().matched(&path[self.prefix_len..], is_folder) {
            Match::None if self.rules.is_repository => false,
            Match::None => self.outer.is_some_and(|outer| outer.ignores(path, is_folder)),
            verdict => verdict.is_ignore(),
        }
    }
}

/// Whether the repository at `top` ignores its folder `path`, or one above it.
pub(crate) fn ignores_folder(top: &Path, path: &str) -> bool {
    fn descend(top: &Path, path: &str, prefix_len: usize, outer: Option<&Chain<'_>>) -> bool {
        let Some(rest) = path.get(prefix_len..).filter(|rest| !rest.is_empty()) else {
            return false;
        };
        let chain =
            Chain { rules: &Rules::read(&top.join(&path[..prefix_len])), prefix_len, outer };
        let child = &path[..prefix_len + rest.find('/').unwrap_or(rest.len())];
        chain.ignores(child, true)
            || GENERATED_FOLDER_MARKERS.iter().any(|marker| top.join(child).join(marker).exists())
            || descend(top, path, child.len() + 1, Some(&chain))
    }
    descend(top, path, 0, None)
}
