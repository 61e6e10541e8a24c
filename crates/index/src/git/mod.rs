//! Asks the `git` program about history, in a way that runs nothing of the repository's.
//!
//! Use only commands that leave the working tree alone. `git status` and `git diff` against it
//! run clean filters whatever the flags; what changed on disk is for the index to say.

mod config;
mod config_syntax;
pub mod lfs;
mod scratch;
mod staging;

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rustc_hash::FxHashSet;
use sha2::Sha256;

pub(crate) use self::config::Config;
pub use self::scratch::ScratchObjects;
pub use self::staging::Staged;
use crate::process::{self, End, Limits, Output};
use crate::spelling::Overlooked;
use crate::{BlobId, content};

/// Git passes over an ignore file that is larger.
const MAX_SETTINGS_BYTES: u64 = 100 << 20;

/// Far longer than any sound call takes, in the largest repository.
const TIMEOUT: Duration = Duration::from_secs(120);

/// Why git gave no answer.
#[derive(Debug, thiserror::Error)]
pub enum GitError {
    /// There is no `git` to run.
    #[error("cannot run git: {0}")]
    Unavailable(#[from] io::Error),
    /// It ran and refused.
    #[error("git failed: {0}")]
    Failed(String),
    /// It was still running at its deadline.
    #[error("git did not finish in time, and was stopped")]
    TimedOut,
    /// It printed more than its caller allows.
    #[error("git printed too much, and was stopped")]
    Overflowed,
}

/// Where a working tree's repository keeps its files.
#[derive(Clone, Debug)]
pub struct Repository {
    /// This working tree's own: `HEAD`, its reflog and the index.
    pub git_dir: PathBuf,
    /// What all working trees share: objects, refs and settings.
    pub common_dir: PathBuf,
}

impl Repository {
    /// The repository whose working tree starts exactly at `folder`.
    pub(crate) fn at(folder: &Path) -> Option<Self> {
        let pointer = |file: &Path, prefix: &str| {
            let text = String::from_utf8(content::read(file, 0).ok()?).ok()?;
            dunce::canonicalize(file.parent()?.join(text.strip_prefix(prefix)?.trim())).ok()
        };
        let dot_git = folder.join(".git");
        let git_dir = if dot_git.is_dir() { dot_git } else { pointer(&dot_git, "gitdir:")? };
        let common_dir = pointer(&git_dir.join("commondir"), "").unwrap_or_else(|| git_dir.clone());
        git_dir.join("HEAD").exists().then_some(Self { git_dir, common_dir })
    }

    /// The commit at `HEAD`, where plain files say so. That saves most requests a process.
    fn head(&self) -> Option<String> {
        let head = fs::read_to_string(self.git_dir.join("HEAD")).ok()?;
        let id = match head.trim_end().strip_prefix("ref: refs/heads/") {
            None => head,
            Some(branch) => {
                let name = format!("refs/heads/{branch}");
                fs::read_to_string(self.common_dir.join(&name)).ok().or_else(|| {
                    let packed = fs::read_to_string(self.common_dir.join("packed-refs")).ok()?;
                    let id =
                        packed.lines().find_map(|line| line.strip_suffix(&name)?.strip_suffix(' '));
                    id.map(str::to_owned)
                })?
            }
        };
        object_id(&id)
    }

    /// The branch that is checked out.
    fn branch(&self) -> Option<String> {
        let mut head = fs::read_to_string(self.git_dir.join("HEAD")).ok()?;
        if self.common_dir.join("reftable").exists() {
            let asked = Git::new(&self.git_dir, self).run(&["--git-dir=.", "symbolic-ref", "HEAD"]);
            head = format!("ref: {}", String::from_utf8(asked.ok()?).ok()?);
        }
        head.trim_end().strip_prefix("ref: refs/heads/").map(str::to_owned)
    }

    /// Whether it was cloned with a filter, so that git fetches objects as it comes to need them.
    pub fn is_partial_clone(&self) -> bool {
        let mut packs = fs::read_dir(self.common_dir.join("objects/pack")).into_iter().flatten();
        packs.any(|it| it.is_ok_and(|it| it.path().extension().is_some_and(|it| it == "promisor")))
    }

    /// The differences between two spellings of a path that git overlooks here.
    pub fn overlooked(&self) -> Overlooked {
        let config = Config::of(Some(self));
        Overlooked {
            case: config.is_on("core.ignorecase"),
            form: config.is_on("core.precomposeunicode"),
        }
    }

    fn may_be_sparse(&self) -> bool {
        self.git_dir.join("info/sparse-checkout").exists()
    }

    pub(crate) fn is_linked_worktree(&self) -> bool {
        self.git_dir != self.common_dir
    }
}

/// An entry of a commit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Committed {
    /// Its path from the root.
    pub path: String,
    /// Its object id. [`crate::BlobId::from_hex`] makes it comparable with a file's hash.
    pub id: String,
    /// `0o100644` or `0o100755` for a file, `0o120000` for a link, `0o160000` for a submodule.
    pub mode: u32,
}

impl Committed {
    /// Whether it records a commit of another repository.
    pub fn is_submodule(&self) -> bool {
        self.mode == 0o160_000
    }

    /// Whether it is a symbolic link.
    pub fn is_link(&self) -> bool {
        self.mode == 0o120_000
    }

    /// Whether its blob is `bytes`, as they are or with `\n` line ends, under either of git's hashes.
    pub fn holds(&self, bytes: &[u8]) -> bool {
        [true, false].into_iter().any(|drops_returns| match BlobId::from_hex(&self.id) {
            Some(id) => content::hash_blob::<sha1::Sha1>(bytes, drops_returns)[..] == id.0,
            None => hex::encode(content::hash_blob::<Sha256>(bytes, drops_returns)) == self.id,
        })
    }
}

/// The `git` program, aimed at a root's repository.
#[derive(Clone, Copy, Debug)]
pub struct Git<'a> {
    top: &'a Path,
    /// The repository's folders.
    pub repository: &'a Repository,
    deadline: Option<Instant>,
    max_bytes: usize,
}

impl<'a> Git<'a> {
    pub(crate) fn new(top: &'a Path, repository: &'a Repository) -> Self {
        Self { top, repository, deadline: None, max_bytes: usize::MAX }
    }

    /// The same, but no call runs past `deadline`. Without one, each has two minutes.
    pub fn until(self, deadline: Option<Instant>) -> Self {
        Self { deadline, ..self }
    }

    /// The same, but a call that prints more than `max_bytes` fails.
    pub fn printing_at_most(self, max_bytes: usize) -> Self {
        Self { max_bytes, ..self }
    }

    /// A `git` command that starts no hook, monitor, pager or fetch, takes no lock, and reads
    /// paths literally. Where it prints patches, add `--no-ext-diff --no-textconv`.
    /// Run it with [`Self::output`].
    pub fn command(&self) -> Command {
        let mut command = Command::new("git");
        command.arg("-C").arg(self.top);
        command.args(["--no-pager", "--no-optional-locks", "--literal-pathspecs"]);
        for setting in [
            "core.fsmonitor=false",
            "core.hooksPath=/dev/null",
            // Hooks can be configured too. No other event follows from what we ask.
            "hook.post-index-change.enabled=false",
            "core.quotePath=false",
            "color.ui=false",
            "log.showSignature=false",
            // `remerge` would run merge drivers.
            "log.diffMerges=separate",
            "protocol.allow=never",
            // A commit can hold a folder that looks like a repository, settings and all.
            "safe.bareRepository=explicit",
        ] {
            command.args(["-c", setting]);
        }
        // A git hook that runs us exports these, for a repository that need not be ours.
        for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"] {
            command.env_remove(variable);
        }
        // It would make `git config` list other settings than those in force.
        command.env_remove("GIT_CONFIG");
        command.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "");
        command
    }

    /// What a command prints.
    pub fn run(&self, args: &[&str]) -> Result<Vec<u8>, GitError> {
        self.output(self.command().args(args), &[])
    }

    /// What a command that began as [`Self::command`] prints, given `input`.
    pub fn output(&self, command: &mut Command, input: &[u8]) -> Result<Vec<u8>, GitError> {
        stdout_of(self.execute(command, input)?)
    }

    /// What a command prints before `deadline`, and whether it finished well.
    pub fn run_until(&self, args: &[&str], input: &str, deadline: Instant) -> (String, bool) {
        let mut command = self.command();
        command.args(args).env("GIT_FLUSH", "1");
        match self.until(Some(deadline)).execute(&mut command, input.as_bytes()) {
            Ok(Output { end, stdout, .. }) => (
                String::from_utf8_lossy(&stdout).into_owned(),
                matches!(end, End::Exited(status) if status.success()),
            ),
            Err(_) => (String::new(), false),
        }
    }

    fn execute(&self, command: &mut Command, input: &[u8]) -> io::Result<Output> {
        let latest = Instant::now() + TIMEOUT;
        let deadline = self.deadline.map_or(latest, |deadline| deadline.min(latest));
        process::run(command, input, Limits { deadline, max_bytes: self.max_bytes })
    }

    /// The id of the commit that `revision` names, if it names one.
    pub fn commit(&self, revision: &str) -> Result<Option<String>, GitError> {
        if revision.starts_with('-') || revision.contains('\0') {
            return Ok(None);
        }
        if let Some(id) = (revision == "HEAD").then(|| self.repository.head()).flatten() {
            return Ok(Some(id));
        }
        let commit = format!("{revision}^{{commit}}");
        let output =
            self.execute(self.command().args(["rev-parse", "--quiet", "--verify", &commit]), &[])?;
        if matches!(output.end, End::Exited(status) if status.code() == Some(1)) {
            return Ok(None);
        }
        // `^main` is a valid answer to `rev-parse`, but names no commit.
        Ok(object_id(&String::from_utf8_lossy(&stdout_of(output)?)))
    }

    /// Every entry of a commit whose name is UTF-8, in order of path.
    pub fn files_at(&self, commit: &str) -> Result<Arc<[Committed]>, GitError> {
        /// A server asks about the same commit again and again, and an id fixes its contents.
        static LAST: Mutex<Option<(String, Arc<[Committed]>)>> = Mutex::new(None);
        if let Some((_, files)) = LAST.lock().as_ref().filter(|(id, _)| id == commit) {
            return Ok(files.clone());
        }
        let files = self.list_tree(commit)?;
        *LAST.lock() = object_id(commit).map(|id| (id, files.clone()));
        Ok(files)
    }

    fn list_tree(&self, commit: &str) -> Result<Arc<[Committed]>, GitError> {
        let listing = self.run(&["ls-tree", "-r", "-z", "--full-tree", commit])?;
        let entry = |record: &[u8]| {
            let (details, path) = str::from_utf8(record).ok()?.split_once('\t')?;
            let mode = u32::from_str_radix(details.split_once(' ')?.0, 8).ok()?;
            Some(Committed {
                path: path.to_owned(),
                id: details.rsplit_once(' ')?.1.to_owned(),
                mode,
            })
        };
        // Where a commit of jj's has a conflict, these hold its sides. They are never checked out.
        let is_file = |it: &Committed| {
            !it.path.starts_with(".jjconflict-") && it.path != "JJ-CONFLICT-README"
        };
        Ok(listing.split(|&byte| byte == 0).filter_map(entry).filter(is_file).collect())
    }

    /// The contents of each object, exactly as stored; none for one that git does not have.
    pub fn blobs(&self, ids: &[&str]) -> Result<Vec<Option<Vec<u8>>>, GitError> {
        match self.read_blobs(ids) {
            // Older versions give up at the first object that they may not fetch.
            Err(GitError::Failed(_)) if self.repository.is_partial_clone() => {
                let all = ["--batch-all-objects", "--unordered", "--batch-check=%(objectname)"];
                let listing = self.run(&[&["cat-file"][..], &all].concat())?;
                let local: FxHashSet<_> = listing.split(|&byte| byte == b'\n').collect();
                let is_local = |id: &&str| local.contains(id.as_bytes());
                let present: Vec<_> = ids.iter().copied().filter(is_local).collect();
                let mut blobs = self.read_blobs(&present)?.into_iter();
                Ok(ids.iter().map(|id| is_local(id).then(|| blobs.next()?)?).collect())
            }
            blobs => blobs,
        }
    }

    fn read_blobs(&self, ids: &[&str]) -> Result<Vec<Option<Vec<u8>>>, GitError> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let input = ids.join("\n") + "\n";
        let output = self
            .output(self.command().args(["cat-file", "--batch=%(objectsize)"]), input.as_bytes())?;
        let mut rest = output.as_slice();
        let mut next = || {
            let header = rest.split_off(..=memchr::memchr(b'\n', rest)?)?;
            let size: usize = str::from_utf8(header).ok()?.trim().parse().ok()?;
            Some(rest.split_off(..=size)?[..size].to_vec())
        };
        Ok(ids.iter().map(|_| next()).collect())
    }
}

/// A path from git's settings, as git expands it.
fn expand_path(path: &str) -> Option<PathBuf> {
    let args = ["config", "--file=-", "--type=path", "--default", path, "--get", "no.key"];
    let limits = Limits::until(Instant::now() + TIMEOUT);
    let output = process::run(Command::new("git").args(args), &[], limits).ok()?;
    Some(String::from_utf8(stdout_of(output).ok()?).ok()?.trim_end_matches('\n').into())
}

/// The text of one of git's own files. It may be a link, as into a checkout of dotfiles.
pub(crate) fn read_text(path: &Path) -> Option<String> {
    let mut bytes = Vec::new();
    let file = path.is_file().then(|| fs::File::open(path).ok())??;
    file.take(MAX_SETTINGS_BYTES).read_to_end(&mut bytes).ok()?;
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    Some(String::from_utf8_lossy(text).into_owned())
}

/// The paths that a `.gitmodules` file names.
pub(crate) fn submodule_paths(text: &str) -> impl Iterator<Item = String> + use<> {
    let is_path = |key: &str| key.starts_with("submodule.") && key.ends_with(".path");
    let settings = config_syntax::parse(text).into_iter();
    settings.filter_map(move |(key, path)| path.filter(|_| is_path(&key)))
}

fn object_id(line: &str) -> Option<String> {
    let id = line.trim_end();
    (id.len() >= 40 && id.bytes().all(|byte| byte.is_ascii_hexdigit())).then(|| id.to_owned())
}

fn stdout_of(Output { end, stdout, stderr }: Output) -> Result<Vec<u8>, GitError> {
    match end {
        End::Exited(status) if status.success() => Ok(stdout),
        End::Exited(_) => Err(GitError::Failed(String::from_utf8_lossy(&stderr).trim().to_owned())),
        End::TimedOut => Err(GitError::TimedOut),
        End::Overflowed => Err(GitError::Overflowed),
    }
}
