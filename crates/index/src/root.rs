//! The tree that Sextant serves, and the folder inside it that the user works in.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::{env, io};

use parking_lot::RwLock;

use crate::git::{Git, Repository};
use crate::spelling::canonical;
use crate::{Error, Withheld, ignores, tree};

/// The tree to index. All paths in the index start from here and use `/`.
#[derive(Clone, Debug)]
pub struct Root {
    path: PathBuf,
    working_folder: String,
    repository: Option<Repository>,
    /// Shared by its clones, so that every answer about this tree goes by one list.
    withheld: Arc<RwLock<Arc<Withheld>>>,
}

impl Root {
    /// The root for work in `folder`: the top of its repository, so that a start in one package of
    /// a monorepo still sees its callers. It is `folder` itself where there is no repository,
    /// where the repository ignores it, or where the repository is the home folder.
    pub fn find(folder: &Path) -> Result<Self, Error> {
        let failed = |source| Error::Folder { path: folder.to_owned(), source };
        let folder = canonical(folder).map_err(failed)?;
        if !folder.is_dir() {
            return Err(failed(io::ErrorKind::NotADirectory.into()));
        }
        let nearest = folder.ancestors().find_map(|top| {
            let repository = Repository::at(top);
            (repository.is_some() || is_jj_workspace(top)).then_some((top, repository))
        });
        if let Some((top, repository)) = nearest
            && let Some(working_folder) = relative(&folder, top)
            && (top == folder
                || !(is_home_or_top(top) || ignores::ignores_folder(top, &working_folder)))
        {
            return Ok(Self {
                path: top.to_owned(),
                working_folder,
                repository,
                withheld: Arc::default(),
            });
        }
        Ok(Self {
            path: folder,
            working_folder: String::new(),
            repository: None,
            withheld: Arc::default(),
        })
    }

    /// The same root with `folder` as its working folder, unless that is outside it or in a checkout
    /// that it leaves out.
    pub fn enter(&self, folder: &Path) -> Option<Self> {
        let working_folder = relative(&crate::spelling::canonical(folder).ok()?, &self.path)?;
        let is_left_out = tree::lineage(&working_folder).any(|top| {
            let path = self.path.join(top);
            is_worktree(&path)
                || Repository::at(&path).is_some() && ignores::ignores_folder(&self.path, top)
        });
        (!is_left_out).then(|| Self { working_folder, withheld: Arc::default(), ..self.clone() })
    }

    /// The working folder, absolute.
    pub fn working_path(&self) -> PathBuf {
        self.path.join(&self.working_folder).components().collect()
    }

    /// Whether it is the home folder or `/`, which hold everything and so are no project.
    pub fn is_home_or_top(&self) -> bool {
        is_home_or_top(&self.path)
    }

    /// Whether its repository has, or had, more than one working tree.
    pub fn has_other_worktrees(&self) -> bool {
        crate::disk::children(&self.origin().join("worktrees")).next().is_some()
            && self.repository.is_some()
    }

    /// Whether both are working trees of one repository, or are the same folder.
    pub fn shares_repository(&self, other: &Self) -> bool {
        self.origin() == other.origin()
    }

    /// The root, absolute and with links resolved.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The working folder's path from the root; empty if it is the root.
    pub fn working_folder(&self) -> &str {
        &self.working_folder
    }

    /// Whether jj keeps the root's history, with or without a git repository beside it.
    pub fn uses_jj(&self) -> bool {
        is_jj_workspace(&self.path)
    }

    /// The root's git repository, if it has one.
    pub fn git(&self) -> Option<Git<'_>> {
        Some(Git::new(&self.path, self.repository.as_ref()?))
    }

    /// The submodule or clone that starts at `folder`, if one does.
    pub fn nested(&self, folder: &str) -> Option<Self> {
        let top = self.path.join(folder);
        let is_top = !folder.is_empty() && top.join(".git").exists();
        is_top.then(|| Self::find(&top).ok()).flatten().filter(|nested| nested.path == top)
    }

    /// The repository that keeps the history of `path`, which is this one or one nested in it, and
    /// the path from there.
    pub fn keeper_of<'p>(&self, path: &'p str) -> (Self, &'p str) {
        let inside = |top: &str| Some((self.nested(top)?, path.get(top.len() + 1..).unwrap_or("")));
        tree::lineage(path).filter_map(inside).last().unwrap_or_else(|| (self.clone(), path))
    }

    /// The files that no answer may quote.
    pub fn withheld(&self) -> Arc<Withheld> {
        self.withheld.read().clone()
    }

    /// Replaces [`Self::withheld`].
    pub fn withhold(&self, withheld: Withheld) {
        *self.withheld.write() = Arc::new(withheld);
    }

    /// Whether the index's `path` is withheld.
    pub fn withholds(&self, path: &str) -> bool {
        let withheld = self.withheld();
        !withheld.is_empty()
            && withheld.reason(&self.path.join(path), &self.pattern_bases()).is_some()
    }

    /// Where the patterns of [`Withheld`] may start: the working folder, and each above it in the root.
    pub fn pattern_bases(&self) -> Vec<PathBuf> {
        Path::new(&self.working_folder).ancestors().map(|folder| self.path.join(folder)).collect()
    }

    /// How to reach the index's `path` from the working folder.
    pub fn display(&self, path: &str) -> String {
        if Path::new(path).is_absolute() {
            return path.to_owned();
        }
        if path == self.working_folder {
            return String::new();
        }
        crate::tree::relative(&self.working_folder, path)
    }

    /// The index's path for one that is absolute or starts from the working folder. None if it
    /// leads out of the root. The file need not exist.
    pub fn locate(&self, path: &Path) -> Option<String> {
        let mut absolute = self.working_path();
        for component in path.components() {
            match component {
                Component::ParentDir => drop(absolute.pop()),
                Component::CurDir => {}
                part => absolute.push(part),
            }
        }
        relative(&absolute, &self.path)
            .or_else(|| relative(&canonical(&absolute).ok()?, &self.path))
    }

    /// What the roots that share a store have in common: worktrees share their repository's.
    pub(crate) fn origin(&self) -> &Path {
        self.repository.as_ref().map_or(&self.path, |repository| &repository.common_dir)
    }
}

/// Whether `folder` is one that holds everything, and so is no project.
pub(crate) fn is_home_or_top(folder: &Path) -> bool {
    let home = env::home_dir().and_then(|home| canonical(home).ok());
    folder.parent().is_none() || home.is_some_and(|home| home == folder)
}

/// Whether `folder` is a further working tree of a repository that lives elsewhere.
pub(crate) fn is_worktree(folder: &Path) -> bool {
    Repository::at(folder).is_some_and(|git| git.is_linked_worktree())
        || folder.join(".jj/repo").is_file()
}

pub(crate) fn is_jj_workspace(folder: &Path) -> bool {
    folder.join(".jj/repo").exists()
}

fn relative(path: &Path, base: &Path) -> Option<String> {
    let parts: Option<Vec<_>> =
        path.strip_prefix(base).ok()?.iter().map(|part| part.to_str()).collect();
    Some(parts?.join("/"))
}
