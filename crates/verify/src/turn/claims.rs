//! What tool calls say that they will write. A change is the agent's only if a claim covers it.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use bitcode::{Decode, Encode};
use globset::{GlobBuilder, GlobMatcher};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value;
use sextant_index::Root;
use sextant_index::spelling::canonical;
use ts_rs::TS;

use super::evidence::Evidence;
use super::ledger::Step;
use super::programs;
use super::shell::path_from;
use super::spelling::{Spelling, words};
use crate::baseline::folders_above;
use crate::words::mentions;

/// A script in a language that is not parsed here writes files only if it has one of these.
#[rustfmt::skip]
const WRITING_CALLS: [&str; 31] = [
    "'w'", "\"w\"", "'w+'", "\"w+\"", "'wb'", "\"wb\"", "'r+'", "\"r+\"", ", 'a')", ", \"a\")",
    "write_text(", "write_bytes(", "inplace", "shutil.", "os.remove(", "os.replace(", "rename(",
    "unlink", "writeFile", "writeTextFile", "appendFile", "copyFile", "rmSync(", "renameSync(",
    "fs.rm(", "Bun.write(", "File.write", "File.delete", "FileUtils.", "file_put_contents(", "'>'",
];
/// A tool that is not known writes files only if its name or its arguments say so.
const WRITING_VERBS: [&str; 9] =
    ["write", "edit", "edits", "patch", "replace", "rename", "move", "delete", "create"];

/// A call of one of the agent's tools.
#[derive(Clone, Debug, Deserialize, TS)]
pub struct ToolCall {
    /// Tells it from the calls that run beside it.
    pub id: String,
    /// The tool's name.
    pub name: String,
    /// As the model gave them.
    #[ts(type = "unknown")]
    pub args: Value,
    /// Where it runs, if not in the working folder.
    #[serde(skip)]
    pub folder: Option<PathBuf>,
}

impl ToolCall {
    /// Whether it does anything but read and wait. A turn need not hear of one that does not.
    pub fn may_change_files(&self, root: &Root) -> bool {
        let claims = Claims::of(self, root, &|_| false);
        claims.may_write() || claims.revisions.is_some()
    }

    /// The files that an editing tool was given, as it was given them.
    pub fn edited_paths(&self) -> Vec<&str> {
        match (&*self.name, self.args["path"].as_str(), self.args["command"].as_str()) {
            ("edit" | "write", Some(path), _) => vec![path],
            ("apply_patch", _, Some(patch)) => patched_files(patch).map(|it| it.0).collect(),
            _ => Vec::new(),
        }
    }
}

fn patched_files(patch: &str) -> impl Iterator<Item = (&str, Cover)> {
    let headers = patch.lines().filter_map(|it| it.trim().strip_prefix("*** ")?.split_once(": "));
    let mut updated = None;
    headers.flat_map(move |(action, path)| match action {
        "Add File" => vec![(path, Cover::Whole)],
        "Delete File" => vec![(path, Cover::Removal)],
        "Update File" => vec![(*updated.insert(path), Cover::Edited)],
        "Move to" => vec![(path, Cover::Whole), (updated.unwrap_or(path), Cover::Removal)],
        _ => Vec::new(),
    })
}

/// How much of a file's change a claim covers, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
pub(super) enum Cover {
    /// A change whose old and new words both stand in the claim's text.
    Replaced,
    /// A change of which the text shows some part.
    Shown,
    /// The parts of the change that the text shows, as for `sed -i`.
    Edited,
    /// The parts that the text could have made, and any loss of lines, as for `echo >`.
    Rewritten,
    /// The file's removal.
    Removal,
    Whole,
}

#[derive(Encode, Decode)]
enum Target {
    Any,
    /// The files whose names stand in the claim's text.
    Mentioned,
    /// A file, a folder, or a pattern, which is compiled once it is needed.
    Path(String, #[bitcode(skip)] OnceLock<Option<GlobMatcher>>),
}

#[derive(Encode, Decode)]
struct Claim {
    target: Target,
    cover: Cover,
    /// Which of its call's texts it can take its changes from.
    text: usize,
}

impl Claim {
    fn cover_of(&self, text: &Spelling, step: &Step) -> Option<Cover> {
        let (path, pattern) = match &self.target {
            Target::Any => return Some(self.cover),
            Target::Mentioned => {
                let name = step.path.rsplit('/').next()?;
                return mentions(&text.text, name).then_some(self.cover);
            }
            Target::Path(path, pattern) => (path, pattern),
        };
        let compile = || {
            let is_pattern = path.contains(['*', '?', '[']);
            let glob = is_pattern.then(|| GlobBuilder::new(path).literal_separator(true).build());
            Some(glob?.ok()?.compile_matcher())
        };
        let fits = |name: &str| pattern.get_or_init(compile).iter().any(|it| it.is_match(name));
        match self.cover {
            Cover::Removal if step.after.is_some() => None,
            Cover::Removal | Cover::Whole => {
                let mut names = folders_above(&step.path).chain([&*step.path, ""]);
                names.any(|name| name == path || fits(name)).then_some(self.cover)
            }
            // No one else is at work in a file that has only just been made.
            Cover::Edited | Cover::Rewritten if step.path == *path && step.before.is_none() => {
                Some(Cover::Whole)
            }
            cover if step.path == *path => Some(cover),
            // An editor that is given many files need not change each of them.
            _ => fits(&step.path).then_some(Cover::Shown),
        }
    }
}

/// The claims of one call.
#[derive(Default, Encode, Decode)]
pub(super) struct Claims {
    all: Vec<Claim>,
    texts: Vec<Spelling>,
    /// If it has version control fill the tree, the words that may say from where.
    pub(super) revisions: Option<Vec<String>>,
}

impl Claims {
    /// `is_committed` tells a script of the project's from one that the agent may have written.
    pub(super) fn of(call: &ToolCall, root: &Root, is_committed: &dyn Fn(&str) -> bool) -> Self {
        let folder = call.folder.clone().unwrap_or_else(|| root.working_path());
        let (claims, written) = Default::default();
        let mut reader = Reader { claims, root, is_committed, written };
        reader.spell(strings(&call.args).join("\n"));
        match (&*call.name, call.args["path"].as_str(), call.args["command"].as_str()) {
            (name @ ("edit" | "write"), Some(path), _) => {
                let cover = if name == "edit" { Cover::Edited } else { Cover::Rewritten };
                // Pi's tools take `@path` for `path`.
                for path in [path, path.trim_start_matches('@')] {
                    reader.claim(Some(&folder), Some(path), cover);
                }
            }
            ("apply_patch", _, Some(patch)) => reader.enveloped_patch(Some(&folder), patch),
            (_, None, Some(script)) => programs::read_script(&mut reader, script, Some(&folder), 0),
            (name, ..) => {
                let said = name.split('_').chain(words(reader.text()));
                let writes = said.map(str::to_lowercase).any(|it| WRITING_VERBS.contains(&&*it));
                reader.claim_by_text(writes, true);
            }
        }
        reader.claims
    }

    /// The files and folders that it names.
    pub(super) fn paths(&self) -> impl Iterator<Item = &str> {
        self.all.iter().filter_map(|claim| match &claim.target {
            Target::Path(path, _) => Some(&**path),
            Target::Any | Target::Mentioned => None,
        })
    }

    /// Leaves only that it may have written something, as of a program that is not known.
    pub(super) fn cast_doubt(&mut self) {
        self.texts = vec![Spelling::new(String::new())];
        let anything = Claim { target: Target::Any, cover: Cover::Replaced, text: 0 };
        self.all = self.may_write().then_some(anything).into_iter().collect();
    }

    /// Whether it does anything but read, wait and use version control.
    pub(super) fn may_write(&self) -> bool {
        !self.all.is_empty()
    }
}

/// What some calls claim of a file.
pub(super) fn evidence<'c>(
    calls: impl Iterator<Item = &'c Claims>,
    step: &Step,
) -> Option<Evidence<'c>> {
    let claims = calls.flat_map(|call| call.all.iter().map(|it| (it, &call.texts[it.text])));
    let claims =
        claims.filter_map(|(it, text)| Some((it.cover_of(text, step)?, text))).collect_vec();
    let cover = claims.iter().map(|(cover, _)| *cover).max()?;
    // Several edits of one file add up. The arguments of a program that may only read add nothing.
    let editors = claims.iter().filter(|(its, _)| *its >= cover.min(Cover::Shown));
    let texts = editors.unique_by(|(_, text)| std::ptr::from_ref(*text)).map(|(_, text)| *text);
    Some(Evidence { cover, texts: texts.collect() })
}

fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(fields) => fields.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}

/// Gathers the claims of one call, just before it runs.
pub(super) struct Reader<'a> {
    pub(super) claims: Claims,
    root: &'a Root,
    is_committed: &'a dyn Fn(&str) -> bool,
    /// Files that the call will have written by then, with their texts.
    pub(super) written: FxHashMap<PathBuf, String>,
}

impl Reader<'_> {
    /// Sets the text of the claims that follow.
    pub(super) fn spell(&mut self, text: String) {
        self.claims.texts.push(Spelling::new(text));
    }

    /// What the program that is being read can take its changes from.
    fn text(&self) -> &str {
        self.claims.texts.last().map_or("", |it| &it.text)
    }

    fn add(&mut self, target: Target, cover: Cover) {
        self.claims.all.push(Claim { target, cover, text: self.claims.texts.len() - 1 });
    }

    /// Claims the files that `word` names in `folder`. Either may be unknown.
    pub(super) fn claim(&mut self, folder: Option<&Path>, word: Option<&str>, cover: Cover) {
        let Some(word) = word else {
            return self.claim_any(if cover < Cover::Removal {
                Cover::Shown
            } else {
                Cover::Replaced
            });
        };
        let Some(path) = path_from(folder, word) else {
            self.claim_any(Cover::Replaced);
            let below = word.trim_start_matches("./");
            if !matches!(below, "" | "." | "*") {
                self.add(Target::Path(below.to_owned(), OnceLock::new()), cover);
                self.add(Target::Path(format!("**/{below}"), OnceLock::new()), cover);
            }
            return;
        };
        // A write goes through a link, and a removal does not.
        let real = path
            .ancestors()
            .skip(usize::from(cover == Cover::Removal))
            .find_map(|start| Some(canonical(start).ok()?.join(path.strip_prefix(start).ok()?)));
        let root = self.root;
        for path in [Some(path), real].into_iter().filter_map(|it| root.locate(&it?)).dedup() {
            self.add(Target::Path(path, OnceLock::new()), cover);
        }
    }

    pub(super) fn claim_from_root(&mut self, path: &str, cover: Cover) {
        self.claim(Some(self.root.path()), Some(path), cover);
    }

    pub(super) fn claim_any(&mut self, cover: Cover) {
        self.add(Target::Any, cover);
    }

    /// A patch in the form that Codex's `apply_patch` takes.
    pub(super) fn enveloped_patch(&mut self, folder: Option<&Path>, patch: &str) {
        for (path, cover) in patched_files(patch) {
            self.claim(folder, Some(path), cover);
        }
    }

    /// A script in another language than the shell's. One that `is_agents` was written for this job.
    pub(super) fn foreign_script(&mut self, script: &str, is_agents: bool) {
        self.claim_any(Cover::Replaced);
        if WRITING_CALLS.iter().any(|call| script.contains(call)) {
            self.spell(format!("{script}\n{}", self.text()));
            self.claim_by_text(true, is_agents);
        }
    }

    fn claim_by_text(&mut self, writes: bool, is_agents: bool) {
        self.claim_any(if writes && is_agents { Cover::Shown } else { Cover::Replaced });
        if writes {
            self.add(Target::Mentioned, if is_agents { Cover::Rewritten } else { Cover::Shown });
        }
    }

    /// The text of a script or a patch, and whether it may be the agent's own.
    pub(super) fn file(&self, folder: Option<&Path>, word: &str) -> Option<(String, bool)> {
        let path = path_from(folder, word)?;
        if let Some(text) = self.written.get(&path) {
            return Some((text.clone(), true));
        }
        let found = path.metadata().ok()?;
        (found.is_file() && found.len() <= sextant_index::MAX_FILE_BYTES).then_some(())?;
        let is_committed = self.root.locate(&path).is_some_and(|path| (self.is_committed)(&path));
        Some((std::fs::read_to_string(path).ok()?, !is_committed))
    }
}
