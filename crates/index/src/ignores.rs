//! Which entries the tree leaves out.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use bitcode::{Decode, Encode};
use gix_ignore::glob::pattern::Case;
use gix_ignore::glob::{Pattern, wildmatch};

use crate::git::{Config, Repository, read_text};
use crate::root::is_jj_workspace;
use crate::tree::{lineage, split};

/// A folder that holds one of these has [`Rules`].
pub(crate) const RULE_SOURCES: [&str; 3] = [".git", ".gitignore", ".ignore"];
/// Left out even where no ignore file says so.
pub(crate) const NEVER_INDEXED: [&str; 6] =
    [".git", ".hg", ".jj", ".svn", "node_modules", "__pycache__"];
/// A folder that holds one of these is a virtual or conda environment, or a tool's cache.
pub(crate) const GENERATED_FOLDER_MARKERS: [&str; 3] = ["pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"];

/// The ignore patterns that start at one folder.
#[derive(Debug)]
pub(crate) struct Rules {
    pub(crate) written: Written,
    /// A scan that finds no new name never needs them.
    parsed: OnceLock<Vec<Pattern>>,
}

/// All that [`Rules`] are made from.
#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub(crate) struct Written {
    /// The lines of all the folder's ignore files, weakest first.
    patterns: String,
    /// The folder is the top of a repository, so the patterns above it do not reach in.
    pub(crate) is_repository: bool,
    /// That repository's `core.ignoreCase`.
    ignores_case: bool,
}

impl PartialEq for Rules {
    fn eq(&self, other: &Self) -> bool {
        self.written == other.written
    }
}

impl Rules {
    pub(crate) fn new(written: Written) -> Self {
        Self { written, parsed: OnceLock::new() }
    }

    pub(crate) fn read(folder: &Path, is_root: bool) -> Self {
        let repository = Repository::at(folder);
        let is_repository = repository.is_some() || (is_root && is_jj_workspace(folder));
        let mut written = Written { is_repository, ..Written::default() };
        let mut files = Vec::new();
        if is_repository {
            let config = Config::of(repository.as_ref());
            written.ignores_case = config.is_on("core.ignorecase");
            files.extend(config.excludes_file().map(|path| folder.join(path)));
            files.extend(repository.as_ref().map(|it| it.common_dir.join("info/exclude")));
        }
        // Git follows no link that a commit could have brought.
        let own = RULE_SOURCES[1..].iter().map(|name| folder.join(name));
        files.extend(own.filter(|path| !path.is_symlink()));
        for text in files.iter().filter_map(|path| read_text(path)) {
            let is_unpacked = is_root && !is_repository;
            let text = if is_unpacked { without_stray_allow_list(&text, folder) } else { &text };
            written.patterns.extend([text, "\n"]);
        }
        Self::new(written)
    }

    fn patterns(&self) -> &[Pattern] {
        self.parsed.get_or_init(|| {
            let lines = gix_ignore::parse(self.written.patterns.as_bytes(), false);
            lines.map(|(pattern, ..)| pattern).collect()
        })
    }

    /// For each pattern, a name that its last part fits: `x_gen.go` for `api/*_gen.go`.
    pub(crate) fn sample_names(&self) -> impl Iterator<Item = String> {
        self.patterns().iter().map(|it| split(&it.text.to_string()).1.replace(['*', '?'], "x"))
    }

    /// Whether the last pattern that fits `path`, from this folder, ignores it; none if none fits.
    fn verdict(&self, path: &str, is_folder: bool, case: Case) -> Option<bool> {
        let name_start = path.rfind('/').map(|slash| slash + 1);
        let mode = wildmatch::Mode::NO_MATCH_SLASH_LITERAL;
        let last = self.patterns().iter().rfind(|pattern| {
            pattern.matches_repo_relative_path(path.into(), name_start, Some(is_folder), case, mode)
        });
        last.map(|pattern| !pattern.is_negative())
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

/// The rules in force in a folder: its own, then those of the folders above in its repository.
pub(crate) struct Chain<'a> {
    rules: &'a Rules,
    /// How much of an entry's path lies above the folder of `rules`.
    prefix_len: usize,
    outer: Option<&'a Chain<'a>>,
    case: Case,
}

impl<'a> Chain<'a> {
    pub(crate) fn new(rules: &'a Rules, prefix_len: usize, outer: Option<&'a Self>) -> Self {
        let outer = outer.filter(|_| !rules.written.is_repository);
        let own_case = if rules.written.ignores_case { Case::Fold } else { Case::Sensitive };
        Self { rules, prefix_len, outer, case: outer.map_or(own_case, |outer| outer.case) }
    }

    /// Whether an entry of the folder is left out.
    pub(crate) fn ignores(&self, path: &str, is_folder: bool) -> bool {
        let mut links = std::iter::successors(Some(self), |link| link.outer);
        let verdict =
            |link: &Self| link.rules.verdict(&path[link.prefix_len..], is_folder, self.case);
        NEVER_INDEXED.contains(&split(path).1) || links.find_map(verdict).unwrap_or(false)
    }
}

/// Whether `path` or a folder above it is ignored, given the rules of each folder that has some.
pub(crate) fn is_ignored(
    path: &str,
    is_folder: bool,
    rules_of: &dyn Fn(&str) -> Option<Arc<Rules>>,
) -> bool {
    fn descend(
        steps: &[(&str, bool)],
        rules_of: &dyn Fn(&str) -> Option<Arc<Rules>>,
        outer: Option<&Chain<'_>>,
    ) -> bool {
        let Some((&(entry, is_folder), rest)) = steps.split_first() else { return false };
        let (folder, name) = split(entry);
        let rules = rules_of(folder);
        let own = rules.as_deref().map(|rules| Chain::new(rules, entry.len() - name.len(), outer));
        let chain = own.as_ref().or(outer);
        chain.is_some_and(|it| it.ignores(entry, is_folder)) || descend(rest, rules_of, chain)
    }
    let steps: Vec<_> = lineage(path).map(|step| (step, is_folder || step != path)).collect();
    descend(&steps, rules_of, None)
}

/// Whether the repository at `top` leaves out its folder `path`, or one above it.
pub(crate) fn ignores_folder(top: &Path, path: &str) -> bool {
    let is_generated = |folder: &str| {
        GENERATED_FOLDER_MARKERS.iter().any(|marker| top.join(folder).join(marker).exists())
    };
    let rules_of = |folder: &str| Some(Rules::read(&top.join(folder), folder.is_empty()).into());
    is_ignored(path, true, &rules_of) || lineage(path).any(is_generated)
}
