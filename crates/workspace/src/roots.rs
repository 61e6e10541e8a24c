//! Confinement: every path that the embedded backend touches becomes a [`Place`] here first.

use std::fmt;
use std::fs;
use std::path::{Component, Path, PathBuf};

use itertools::Itertools;
use sextant_edit::Target;
use sextant_index::disk::{exists, with_slashes};
use sextant_index::spelling::{as_listed, canonical};
use sextant_syntax::printable;

use crate::failure::{Cannot, Result, fail, failure};

const MAX_LINKS: u32 = 40;
const MAX_PATH_BYTES: usize = 4096;

/// Real folders, the working folder first.
#[derive(Clone, Debug)]
pub(crate) struct Roots(Vec<PathBuf>);

/// A path inside a root. It need not exist.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    /// Absolute, free of `..` and links, and spelled as the disk lists it.
    pub(crate) real: PathBuf,
    /// Relative in the first root and absolute in the others, with `/`. `.` is the first root.
    pub(crate) name: String,
    pub(crate) root: usize,
    /// The path that was given for it, if that led through a link. Guards judge both.
    pub(crate) link: Option<Box<Link>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Link {
    pub(crate) path: PathBuf,
    pub(crate) name: String,
}

impl Link {
    pub(crate) fn beneath(&self, path: &str) -> Box<Self> {
        Box::new(Self { path: self.path.join(path), name: format!("{}/{path}", self.name) })
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.name))
    }
}

impl Target for Place {
    fn path(&self) -> &Path {
        &self.real
    }
}

impl Place {
    pub(crate) fn exists(&self) -> bool {
        exists(&self.real)
    }
}

/// `path` with every link and `..` resolved, even where its end does not exist.
fn real(path: &Path, links: &mut u32) -> Option<PathBuf> {
    if let Ok(found) = canonical(path) {
        return Some(found);
    }
    let mut parent = real(path.parent()?, links)?;
    let Component::Normal(name) = path.components().next_back()? else {
        parent.pop();
        return Some(parent);
    };
    let Ok(target) = fs::read_link(parent.join(name)) else { return Some(parent.join(name)) };
    *links += 1;
    (*links <= MAX_LINKS).then(|| real(&parent.join(target), links))?
}

/// `path` without `.` and `..`, going by its text alone.
fn tidy(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut tidy, part| {
        if part == Component::ParentDir {
            _ = tidy.pop()
        } else {
            tidy.push(part)
        }
        tidy
    })
}

fn is_in_git(path: &Path) -> bool {
    // Windows ignores dots and spaces at the end of a name, and it and macOS ignore case.
    let is_git = |name: &str| name.trim_end_matches(['.', ' ']).eq_ignore_ascii_case(".git");
    path.iter().any(|name| name.to_str().is_some_and(is_git))
}

impl Roots {
    /// An extra root that is absent is left out, since one setting serves many machines.
    pub(crate) fn new(folder: &Path, extra: &[String]) -> Result<Self> {
        if !folder.is_dir() {
            fail!("the root {} is gone, so nothing ran", folder.display());
        }
        let expand = |root: &String| match root.strip_prefix("~/").zip(std::env::home_dir()) {
            Some((below, home)) => home.join(below),
            None => folder.join(root),
        };
        let first = canonical(folder).cannot("open", folder.display())?;
        let others = extra.iter().filter_map(|root| canonical(expand(root)).ok());
        let all = std::iter::once(first).chain(others.filter(|root| root.is_dir()));
        Ok(Self(all.unique().collect()))
    }

    pub(crate) fn path(&self, root: usize) -> &Path {
        &self.0[root]
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.iter()
    }

    pub(crate) fn absolute_names(&self) -> Vec<String> {
        self.0.iter().map(|root| with_slashes(root)).collect()
    }

    /// The roots that lie inside no other, as places.
    pub(crate) fn tops(&self) -> Vec<Place> {
        let is_nested = |root: &Path| self.0.iter().any(|it| it != root && root.starts_with(it));
        let outer = self.0.iter().filter(|root| !is_nested(root));
        outer.filter_map(|root| self.confine(root.clone())).collect()
    }

    /// The place of a real path, if it is inside a root.
    pub(crate) fn confine(&self, real: PathBuf) -> Option<Place> {
        self.0.iter().any(|root| real.starts_with(root)).then(|| self.as_it_is(real))
    }

    fn name_of(&self, path: &Path) -> String {
        match path.strip_prefix(&self.0[0]).map(with_slashes) {
            Ok(below) if below.is_empty() => ".".to_owned(),
            Ok(below) => below,
            Err(_) => with_slashes(path),
        }
    }

    /// The absolute path that `path` means, with links not yet resolved.
    fn locate(&self, path: &str) -> Result<PathBuf> {
        if path.is_empty() || path.len() > MAX_PATH_BYTES || path.contains('\0') {
            fail!("a path must have 1 to {MAX_PATH_BYTES} bytes, and no NUL");
        }
        let literal = self.0.iter().map(|root| root.join(path));
        let below_name =
            |root: &PathBuf| Some(root.join(Path::new(path).strip_prefix(root.file_name()?).ok()?));
        let found = literal.filter(|it| exists(it)).unique_by(|it| real(it, &mut 0)).collect_vec();
        if let [first, second, ..] = found.as_slice()
            && path != "."
        {
            let (first, second) = (first.display(), second.display());
            fail!("`{path}` is both {first} and {second}; give the absolute path");
        }
        // In a project `shop` with a package `shop`, a new `shop/x.py` belongs to the package.
        let literal = self.0[0].join(path);
        let starts_here =
            Path::new(path).iter().next().is_some_and(|it| exists(&self.0[0].join(it)));
        let by_name = self.0.iter().filter_map(below_name).find(|it| exists(it) || !starts_here);
        Ok(found.into_iter().next().or(by_name).unwrap_or(literal))
    }

    fn place(&self, spelled: &str, resolved: Option<PathBuf>) -> Result<Place> {
        let spelled = printable(spelled);
        let resolved = resolved.ok_or_else(|| failure!("`{spelled}` is a loop of links"))?;
        self.confine(resolved).ok_or_else(|| {
            failure!(
                "`{spelled}` leads outside the workspace, {}",
                self.absolute_names().join(", ")
            )
        })
    }

    /// What `path` leads to.
    pub(crate) fn resolve(&self, path: &str) -> Result<Place> {
        let located = self.locate(path)?;
        Ok(self.reached_by(&located, self.place(path, real(&located, &mut 0))?))
    }

    fn reached_by(&self, path: &Path, place: Place) -> Place {
        let path = Some(tidy(path)).filter(|path| *path != place.real);
        Place { link: path.map(|path| Box::new(Link { name: self.name_of(&path), path })), ..place }
    }

    /// What an absolute path leads to, even outside the roots. For judging a read that others make.
    pub(crate) fn anywhere(&self, path: &Path) -> Place {
        let real = real(path, &mut 0).unwrap_or_else(|| path.to_owned());
        self.reached_by(path, self.as_it_is(real))
    }

    /// Like [`Self::anywhere`], for a path that is known to be real, or whose last link is meant.
    pub(crate) fn as_it_is(&self, real: PathBuf) -> Place {
        let root = self.0.iter().position(|root| real.starts_with(root)).unwrap_or(0);
        Place { name: self.name_of(&real), real, root, link: None }
    }

    /// Everything at or beneath `place`, ignored or not, each folder after what it holds. No link is followed.
    pub(crate) fn entries_at(&self, place: &Place) -> Vec<(Place, fs::FileType)> {
        let (mut entries, mut pending) = (Vec::new(), vec![place.real.clone()]);
        while let Some(path) = pending.pop() {
            let Ok(kind) = path.symlink_metadata().map(|found| found.file_type()) else { continue };
            if kind.is_dir() {
                pending.extend(
                    fs::read_dir(&path).into_iter().flatten().flatten().map(|it| it.path()),
                );
            }
            entries.push((self.as_it_is(path), kind));
        }
        entries.reverse();
        entries
    }

    /// The regular files among [`Self::entries_at`].
    pub(crate) fn files_at(&self, place: &Place) -> Vec<Place> {
        let entries = self.entries_at(place).into_iter();
        entries.filter_map(|(place, kind)| kind.is_file().then_some(place)).collect()
    }

    pub(crate) fn existing(&self, path: &str) -> Result<Place> {
        let place = self.resolve(path)?;
        if !place.exists() {
            fail!("`{place}` does not exist; `search NAME --mode path` finds files by name");
        }
        Ok(place)
    }

    /// What a [`Place::name`] that was stored leads to now.
    pub(crate) fn stored(&self, name: &str) -> Result<Place> {
        let path = self.0[0].join(name);
        Ok(self.reached_by(&path, self.place(name, real(&path, &mut 0))?))
    }

    fn changeable(&self, path: &str, place: Place) -> Result<Place> {
        if is_in_git(&place.real) || is_in_git(Path::new(path)) {
            fail!("`{}` is under .git, which these commands never change", printable(path));
        }
        if self.0.iter().any(|root| root.starts_with(&place.real)) {
            fail!(
                "`{place}` is a root of the workspace, which cannot be replaced, moved or deleted"
            );
        }
        Ok(place)
    }

    /// The file that a write to `path` would change.
    pub(crate) fn writable(&self, path: &str) -> Result<Place> {
        let place = self.changeable(path, self.resolve(path)?)?;
        if path.ends_with('/') || place.real.metadata().is_ok_and(|found| !found.is_file()) {
            fail!("`{place}` is not a regular file");
        }
        Ok(place)
    }

    /// The directory entry at `path`, to move or delete: a link itself, and not its target.
    pub(crate) fn entry(&self, path: &str) -> Result<Place> {
        let located: PathBuf = self.locate(path)?.components().collect();
        let resolved = match located.parent().zip(located.file_name()) {
            Some((parent, name)) if located.is_symlink() => {
                real(parent, &mut 0).map(|parent| as_listed(&parent, name.as_ref()))
            }
            _ => real(&located, &mut 0),
        };
        self.changeable(path, self.place(path, resolved)?)
    }
}
