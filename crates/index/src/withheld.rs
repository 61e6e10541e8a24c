//! The files whose text must not be quoted: those that the user lists, and those that a hook refused.

use std::path::{Path, PathBuf};

use gix_ignore::glob::pattern::Case;
use gix_ignore::glob::{Pattern, wildmatch};
use rustc_hash::FxHashMap;

use crate::disk::with_slashes;
use crate::platform::USUALLY_IGNORES_CASE;
use crate::spelling::{answers_to_other_case, canonical, folded};

const LISTED: &str = "the `neverQuote` setting covers it";

/// Says of any path whether its text is withheld, and why. The default withholds nothing.
#[derive(Clone, Debug, Default)]
pub struct Withheld {
    everything: Option<String>,
    patterns: Vec<Pattern>,
    folded_patterns: Vec<Pattern>,
    refused: FxHashMap<PathBuf, String>,
    denied: Vec<Denied>,
}

/// A rule of another agent's, which starts at one folder.
#[derive(Clone, Debug)]
struct Denied {
    base: PathBuf,
    listed: Withheld,
    reason: String,
}

impl Withheld {
    /// Withholds what these gitignore patterns match. The error names one that is malformed.
    pub fn matching(patterns: &[String]) -> Result<Self, String> {
        if let Some(pattern) = patterns.iter().find(|pattern| is_malformed(pattern)) {
            return Err(format!("{pattern:?} is not a gitignore pattern"));
        }
        // Git matches nothing with `./x`, but whoever writes that means `/x`.
        let lines = patterns
            .iter()
            .map(|it| it.trim_start())
            .map(|it| if it.starts_with("./") { &it[1..] } else { it });
        let text = lines.collect::<Vec<_>>().join("\n");
        Ok(Self {
            patterns: parse(&text),
            folded_patterns: parse(&folded(&text)),
            ..Self::default()
        })
    }

    /// Withholds every file.
    pub fn everything(reason: impl Into<String>) -> Self {
        Self { everything: Some(reason.into()), ..Self::default() }
    }

    /// Withholds the file that the absolute `path` leads to, by any name.
    pub fn refuse(&mut self, path: &Path, reason: &str) {
        let in_real_folder = || Some(canonical(path.parent()?).ok()?.join(path.file_name()?));
        let real = canonical(path).ok().or_else(in_real_folder);
        let reason = format!("a hook refused to read it: {reason}");
        self.refused.insert(real.unwrap_or_else(|| path.to_owned()), reason);
    }

    /// Withholds what `glob` matches from the folder `base`, and all beneath that.
    pub fn deny(&mut self, base: &Path, glob: &Path, reason: &str) {
        let is_plain = |it: &&Path| !it.to_string_lossy().contains(['*', '?', '[']);
        let real = |it| Some((it, canonical(base.join(it)).ok()?));
        let Some((start, base)) = glob.ancestors().filter(is_plain).find_map(real) else { return };
        let rest = with_slashes(glob.strip_prefix(start).unwrap_or(glob));
        // What cannot be read as a pattern covers all that it might have meant.
        let listed = Self::matching(&[format!("/{rest}")]).ok().filter(|_| !rest.is_empty());
        let listed = listed.unwrap_or_else(|| Self::everything(""));
        self.denied.push(Denied { base, listed, reason: reason.to_owned() });
    }

    /// Whether nothing is withheld.
    pub fn is_empty(&self) -> bool {
        self.everything.is_none()
            && self.patterns.is_empty()
            && self.refused.is_empty()
            && self.denied.is_empty()
    }

    /// Whether a hook has refused any file.
    pub fn has_refusals(&self) -> bool {
        !self.refused.is_empty()
    }

    /// Why every file is withheld, if it is.
    pub fn reason_for_all(&self) -> Option<&str> {
        self.everything.as_deref()
    }

    /// Why the file at the absolute `path` is withheld, if it is. A pattern may start at any of
    /// `bases`, so that it holds wherever in a project the work began.
    pub fn reason(&self, path: &Path, bases: &[PathBuf]) -> Option<&str> {
        let is_listed = || {
            let mut relative = bases.iter().filter_map(|base| path.strip_prefix(base).ok());
            relative.any(|below| self.lists(path, &with_slashes(below)))
        };
        let denial = || {
            let covers = |it: &&Denied| {
                path.starts_with(&it.base)
                    && it.listed.reason(path, std::slice::from_ref(&it.base)).is_some()
            };
            self.denied.iter().find(covers).map(|it| &it.reason)
        };
        let refusal = self.everything.as_ref().or_else(|| self.refused.get(path)).or_else(denial);
        refusal.map(String::as_str).or_else(|| is_listed().then_some(LISTED))
    }

    /// Where the disk takes several spellings for one name, a pattern may be in any of them.
    fn lists(&self, path: &Path, below_base: &str) -> bool {
        let ignores_case = || USUALLY_IGNORES_CASE || path.ancestors().any(answers_to_other_case);
        covers(&self.patterns, below_base)
            || (covers(&self.folded_patterns, &folded(below_base)) && ignores_case())
    }
}

fn parse(lines: &str) -> Vec<Pattern> {
    gix_ignore::parse(lines.as_bytes(), false).map(|(pattern, ..)| pattern).collect()
}

/// As in git, `!` cannot bring back a file whose folder is listed.
fn covers(patterns: &[Pattern], path: &str) -> bool {
    let mut ends = path.match_indices('/').map(|(slash, _)| slash).chain([path.len()]);
    ends.any(|end| {
        let (part, is_folder) = (&path[..end], Some(end < path.len()));
        let (name_start, mode) =
            (part.rfind('/').map(|slash| slash + 1), wildmatch::Mode::NO_MATCH_SLASH_LITERAL);
        let fits = |it: &&Pattern| {
            it.matches_repo_relative_path(part.into(), name_start, is_folder, Case::Sensitive, mode)
        };
        patterns.iter().rfind(fits).is_some_and(|pattern| !pattern.is_negative())
    })
}

/// An open bracket, or a backslash that is meant as a slash, makes a pattern match nothing.
fn is_malformed(pattern: &str) -> bool {
    let is_open = pattern
        .rsplit_once('[')
        .is_some_and(|(before, after)| !before.ends_with('\\') && !after.contains(']'));
    let pattern = pattern.replace(r"\\", "");
    let mut escaped = pattern.split('\\').skip(1);
    is_open || escaped.any(|rest| !rest.starts_with(['*', '?', '[', ']', '#', '!', ' ']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_follow_git_from_each_base() {
        let patterns = ["private/", "!private/ok.md", "*.env", "!sample.env", "/top.txt", "./dot"];
        let withheld = Withheld::matching(&patterns.map(String::from)).unwrap();
        let bases = ["/private/repo", "/private/repo/app"].map(PathBuf::from);
        let covers = |path: &&str| withheld.reason(&bases[0].join(path), &bases).is_some();
        let listed = ["a/private/b/c", "private/ok.md", "a/.env", "top.txt", "app/top.txt", "dot"];
        assert_eq!(listed.into_iter().find(|path| !covers(path)), None);
        assert_eq!(["private", "sample.env", "a/top.txt", "a.py"].into_iter().find(covers), None);
    }

    #[test]
    fn a_pattern_in_another_spelling_holds_just_where_the_disk_ignores_case() {
        let top = tempfile::tempdir().unwrap();
        let bases = [top.path().to_owned()];
        std::fs::create_dir(bases[0].join("Private")).unwrap();
        let ignores_case = USUALLY_IGNORES_CASE || bases[0].join("private").exists();
        let withheld = Withheld::matching(&["private/".into(), "CAF\u{c9}.*".into()]).unwrap();
        std::fs::write(bases[0].join("cafe\u{301}.txt"), "").unwrap();
        for path in ["Private/pay.py", "cafe\u{301}.txt"] {
            assert_eq!(withheld.reason(&bases[0].join(path), &bases).is_some(), ignores_case);
        }
    }

    #[test]
    fn a_pattern_that_could_match_nothing_is_a_fault() {
        let is_taken = |pattern: &str| Withheld::matching(&[pattern.to_owned()]).is_ok();
        assert_eq!(["keys[0-9", r"private\pay.py", r"a\"].map(is_taken), [false; 3]);
        assert_eq!(["keys[0-9]", r"app/\[id\]/", r"\#notes"].map(is_taken), [true; 3]);
    }
}
