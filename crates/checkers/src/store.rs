//! What is kept in the cache for one root: results, the checkers' own caches, and copies of the tree.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, io};

use sextant_index::{Root, disk, folders};
use tempfile::TempDir;

use crate::checker::Checker;
use crate::diagnostic::Reading;
use crate::inputs::{hash, stamp};

/// Where in the cache folder all of it lies.
pub const CACHE_FOLDER: &str = "checkers";

/// A result rests on things outside the root too, and not all of those are known.
const RESULT_LIFETIME: Duration = Duration::from_secs(12 * 60 * 60);
const RESULTS_KEPT: usize = 8;
const UNUSED_LIFETIME: Duration = Duration::from_secs(7 * 24 * 60 * 60);
/// It is written at each use.
const LAST_USE: &str = "used";

pub(crate) struct Store {
    pub(crate) folder: PathBuf,
    /// Where the cache cannot be written.
    _stand_in: Option<TempDir>,
}

fn age(path: &Path) -> Option<Duration> {
    fs::metadata(path).ok()?.modified().ok()?.elapsed().ok()
}

impl Store {
    /// Also removes what has long gone unused.
    pub(crate) fn open(cache: Option<&Path>, root: &Root) -> io::Result<Self> {
        if let Some(all) = cache.map(|it| it.join(CACHE_FOLDER)) {
            let folder = all.join(folders::name_for(root.path()));
            if folders::create_private(&folder)
                .and_then(|()| fs::write(folder.join(LAST_USE), ""))
                .is_ok()
            {
                let unused = disk::children(&all)
                    .filter(|it| age(&it.join(LAST_USE)) > Some(UNUSED_LIFETIME));
                unused.for_each(|it| _ = fs::remove_dir_all(it));
                return Ok(Self { folder, _stand_in: None });
            }
        }
        let stand_in = TempDir::new()?;
        Ok(Self { folder: stand_in.path().to_owned(), _stand_in: Some(stand_in) })
    }

    /// A folder of this checker's own.
    pub(crate) fn folder_of(&self, checker: &Checker, purpose: &str) -> PathBuf {
        let name = format!("{:016x}", hash((&checker.folder, &checker.command)));
        let folder = self.folder.join(name).join(purpose);
        _ = folders::create_private(&folder);
        folder
    }

    /// The results of `checker` as it is installed now.
    pub(crate) fn results(&self, checker: &Checker) -> Results {
        let is_heeded = |name: &str| {
            name == "PATH" || checker.family.variables.iter().any(|it| name.starts_with(it))
        };
        let mut variables: Vec<_> =
            env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_heeded)).collect();
        variables.sort();
        let installed = checker.program.iter().cloned().chain(checker.tool.installed());
        let stamps: Vec<_> = installed.chain(env::current_exe()).map(|it| stamp(&it)).collect();
        Results { folder: self.folder_of(checker, "results"), setting: hash((variables, stamps)) }
    }
}

/// What one checker found, by the fingerprint of its inputs.
pub(crate) struct Results {
    folder: PathBuf,
    setting: u64,
}

impl Results {
    fn file(&self, inputs: u64) -> PathBuf {
        self.folder.join(format!("{:016x}{inputs:016x}.json", self.setting))
    }

    pub(crate) fn get(&self, inputs: u64) -> Option<Reading> {
        let file = self.file(inputs);
        age(&file).filter(|age| *age < RESULT_LIFETIME)?;
        serde_json::from_slice(&fs::read(file).ok()?).ok()
    }

    /// A result that is not kept costs only another run.
    pub(crate) fn put(&self, inputs: u64, reading: &Reading) {
        _ = serde_json::to_vec(reading).map(|it| folders::write_private(&self.file(inputs), &it));
        let mut files: Vec<_> = disk::children(&self.folder).collect();
        files.sort_by_cached_key(|it| Reverse(fs::metadata(it).and_then(|it| it.modified()).ok()));
        files.iter().skip(RESULTS_KEPT).for_each(|it| _ = fs::remove_file(it));
    }
}
