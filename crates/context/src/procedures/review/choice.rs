//! From what was asked for to the two states that git knows.

use std::time::Instant;

use itertools::Itertools;
use sextant_index::History;
use sextant_index::comparison::{Between, Tip};
use sextant_index::git::Git;
use sextant_syntax::counted;

use super::request::Scope;

/// The branch that work is merged into, as it is commonly called.
const DEFAULT_BRANCHES: [&str; 4] = ["main", "master", "develop", "trunk"];
const REMOTES: [&str; 2] = ["origin", "upstream"];
const MAX_LISTED_COMMITS: &str = "--max-count=30";
const ID_DIGITS: usize = 10;

/// One change that a request may mean.
pub(super) struct Choice {
    pub(super) between: Between,
    /// "Uncommitted changes".
    pub(super) title: String,
    /// What to say if it is empty.
    pub(super) absence: String,
}

/// The point at which a branch left its base.
pub(super) struct Fork {
    commit: String,
    base: String,
}

impl Choice {
    /// The changes that `scope` may mean, best first. The first that holds anything is reviewed.
    pub(super) fn all<'a>(git: Git<'a>, scope: &'a Scope) -> Box<dyn Iterator<Item = Self> + 'a> {
        let last = move |tip: &'a str| std::iter::once_with(move || Self::commits(git, tip, 1));
        let branch = move |tip, base| std::iter::once_with(move || Self::branch(git, tip, base));
        let uncommitted = std::iter::once(Some(Self::uncommitted()));
        match scope {
            Scope::Latest => {
                Box::new(uncommitted.chain(branch(None, None)).chain(last("HEAD")).flatten())
            }
            Scope::Uncommitted => Box::new(uncommitted.flatten()),
            Scope::Staged => Box::new([Self::staged(), Self::uncommitted()].into_iter()),
            Scope::Commits { tip, count } => Box::new(Self::commits(git, tip, *count).into_iter()),
            Scope::Branch { tip, base: Some(base) } => {
                Box::new(branch(tip.as_deref(), Some(base.as_str())).flatten())
            }
            Scope::Branch { tip: None, base: None } => {
                Box::new(branch(None, None).chain(uncommitted).chain(last("HEAD")).flatten())
            }
            // An id or `HEAD~2` means that commit, and not all that led up to it.
            Scope::Branch { tip: Some(tip), .. } if !is_branch(git, tip) => {
                Box::new(last(tip).flatten())
            }
            Scope::Branch { tip: Some(tip), .. } => {
                Box::new(branch(Some(tip.as_str()), None).chain(last(tip)).flatten())
            }
        }
    }

    fn uncommitted() -> Self {
        Self {
            between: Between { base: Some("HEAD".into()), tip: Tip::Disk },
            title: "Uncommitted changes".into(),
            absence: "No text file has uncommitted changes".into(),
        }
    }

    fn staged() -> Self {
        Self {
            between: Between { base: Some("HEAD".into()), tip: Tip::Staged },
            title: "Staged changes".into(),
            absence: "Nothing is staged".into(),
        }
    }

    fn commits(git: Git<'_>, tip: &str, count: usize) -> Option<Self> {
        let commit = git.commit(tip).ok()??;
        let base = git.commit(&format!("{commit}~{count}")).ok()?;
        let title = match (count, tip) {
            (1, "HEAD") => "The last commit".to_owned(),
            (1, _) => format!("Commit {}", short(&commit)),
            _ => format!("The last {} of {tip}", counted(count, "commit")),
        };
        let absence = format!("{title}: no file differs");
        Some(Self { between: Between { base, tip: Tip::Commit(commit) }, title, absence })
    }

    /// None if the branch has no commits of its own, unless a base is named.
    fn branch(git: Git<'_>, tip: Option<&str>, base: Option<&str>) -> Option<Self> {
        let name = tip.unwrap_or("HEAD");
        let commit = git.commit(name).ok()??;
        let fork = match base {
            // Histories that share nothing, or that a shallow clone cut short, are compared whole.
            Some(base) => Fork::from(git, &commit, base)
                .or_else(|| Some(Fork { commit: git.commit(base).ok()??, base: base.into() }))?,
            None => Fork::of(git, name)?,
        };
        let is_in_hand = tip.is_none_or(|tip| full_name(git, tip) == full_name(git, "HEAD"));
        let (whose, tip) = match is_in_hand {
            true => ("this branch, with any uncommitted work,", Tip::Disk),
            false => (name, Tip::Commit(commit)),
        };
        Some(Self {
            title: format!("What {whose} adds to {}", fork.base),
            absence: format!("{name} adds nothing to {}", fork.base),
            between: Between { base: Some(fork.commit), tip },
        })
    }

    /// The commits that it spans, newest first.
    pub(super) fn log(&self, git: Git<'_>) -> Vec<String> {
        let tip = match &self.between.tip {
            Tip::Commit(commit) => commit,
            Tip::Disk | Tip::Staged => "HEAD",
        };
        let range = self.between.base.as_ref().map_or(tip.into(), |base| format!("{base}..{tip}"));
        let asked = ["log", MAX_LISTED_COMMITS, "--format=%h %s", "--no-notes", &range, "--"];
        output(git, &asked).lines().map(str::to_owned).collect()
    }

    /// The command that prints it in full.
    pub(super) fn command(&self) -> String {
        let base = self.between.base.as_deref().map(short);
        match (base, &self.between.tip) {
            (_, Tip::Staged) => "`git diff --cached`".into(),
            (base, Tip::Disk) => format!("`git diff {}`", base.unwrap_or("HEAD")),
            (Some(base), Tip::Commit(tip)) => format!("`git diff {base} {}`", short(tip)),
            (None, Tip::Commit(tip)) => format!("`git show {}`", short(tip)),
        }
    }
}

impl Fork {
    /// Where `tip` left the nearest default branch other than itself. None if it has not left it.
    pub(super) fn of(git: Git<'_>, tip: &str) -> Option<Self> {
        let local = DEFAULT_BRANCHES.iter().map(|name| format!("refs/heads/{name}"));
        let remote = REMOTES.iter().cartesian_product(["HEAD"].iter().chain(&DEFAULT_BRANCHES));
        let names =
            local.chain(remote.map(|(remote, name)| format!("refs/remotes/{remote}/{name}")));
        let format = "--format=%(if)%(symref)%(then)%(symref)%(else)%(refname)%(end)";
        let names = names.collect_vec();
        let asked = ["for-each-ref", format].into_iter().chain(names.iter().map(String::as_str));
        let (listed, own) = (output(git, &asked.collect_vec()), full_name(git, tip));
        let commit = git.commit(tip).ok()??;
        let bases = listed.lines().filter(|&name| name != own).unique();
        let forks = bases.filter_map(|base| {
            let distance =
                output(git, &["rev-list", "--count", &format!("{base}..{commit}"), "--"]);
            Some((distance.trim().parse::<usize>().ok()?, base))
        });
        let (_, base) = forks.min().filter(|&(distance, _)| distance > 0)?;
        let name = base.splitn(3, '/').last()?.to_owned();
        Some(Self { base: name, ..Self::from(git, &commit, base)? })
    }

    fn from(git: Git<'_>, tip: &str, base: &str) -> Option<Self> {
        let commit = output(git, &["merge-base", base, tip]).lines().next()?.to_owned();
        Some(Self { commit, base: base.to_owned() })
    }

    /// Says that there is more than what is uncommitted.
    pub(super) fn reminder(&self) -> String {
        let Self { commit, base } = self;
        format!("This branch also has commits that {base} lacks: `git diff {}`", short(commit))
    }
}

/// `refs/heads/main` for `main`; empty for what is no reference.
fn full_name(git: Git<'_>, revision: &str) -> String {
    output(git, &["rev-parse", "--verify", "--quiet", "--symbolic-full-name", revision])
        .trim()
        .into()
}

fn is_branch(git: Git<'_>, revision: &str) -> bool {
    let name = full_name(git, revision);
    revision != "HEAD" && (name.starts_with("refs/heads/") || name.starts_with("refs/remotes/"))
}

fn output(git: Git<'_>, args: &[&str]) -> String {
    git.run_until(args, "", Instant::now() + History::PATIENCE).0
}

/// The start of a commit's id.
pub(super) fn short(commit: &str) -> &str {
    commit.get(..ID_DIGITS).unwrap_or(commit)
}
