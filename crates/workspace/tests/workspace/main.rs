//! The embedded backend against a real disk and real git.

#![allow(clippy::unwrap_used, reason = "a broken fixture should fail its test")]

mod confinement;
mod editing;
mod exploring;
mod git;
mod keeping;
mod outlines;
mod redirects;
mod selecting;
mod shells;

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use proptest::test_runner::{Config, RngSeed};
use sextant_fixture::Project;
use sextant_index::{Index, Options, Root};
use sextant_workspace::{
    Analysis, Caller, ExecRequest, ExecResponse, ExploreParams, Findings, Quotes, Verification,
    Workspace,
};

/// Ranks the files that define a word of the task.
struct Names(Arc<Index>);

impl Analysis for Names {
    fn index(&self) -> Arc<Index> {
        self.0.clone()
    }

    fn rank(&self, task: &str) -> Result<Vec<String>, String> {
        let ranked = self.0.query(|snapshot| {
            let files = task.split(' ').flat_map(|word| snapshot.files_defining(word));
            files.map(|file| file.path().to_owned()).collect()
        });
        Ok(ranked.unwrap())
    }

    fn definitions(&self, target: &str) -> Result<Quotes, String> {
        Ok(Quotes { remarks: vec![format!("definitions of {target}")], ..Quotes::default() })
    }

    fn implementations(&self, target: &str) -> Result<Quotes, String> {
        Err(format!("no implementations of {target}"))
    }

    fn references(&self, target: &str) -> Result<Quotes, String> {
        Err(format!("no references of {target}"))
    }

    fn verify(&self, base: Option<&str>, is_staged: bool) -> Result<Verification, String> {
        Err(format!("no check of {base:?}, {is_staged}"))
    }

    fn disabled_rules(&self) -> &[String] {
        &[]
    }

    fn explore(&self, params: &ExploreParams, _: &[PathBuf]) -> Result<Findings, String> {
        Err(format!("no answer to {}", params.question))
    }
}

struct Bench {
    project: Project,
    workspace: Workspace,
}

impl Bench {
    fn new(fixture: &str) -> Self {
        Self::within(Project::new(fixture), "")
    }

    fn within(project: Project, folder: &str) -> Self {
        let folder = project.path().join(folder);
        let options = Options { cache: None, watch: true, ..Options::default() };
        let index = Arc::new(Index::new(Root::find(&folder).unwrap(), options));
        let (state, cache) = (project.beside("state"), project.beside("git-cache"));
        let workspace = Workspace::new(folder, Some(state), Some(cache), Arc::new(Names(index)));
        Self { project, workspace }
    }

    fn run(&self, cmd: &str) -> ExecResponse {
        self.workspace.exec(&ExecRequest::new(cmd), Caller::Tool)
    }

    fn run_ungated(&self, cmd: &str) -> ExecResponse {
        let request = ExecRequest {
            allow_delete: true,
            allow_workspace_switch_in_place: true,
            fail_on_noop_edits: false,
            ..ExecRequest::new(cmd)
        };
        self.workspace.exec(&request, Caller::Tool)
    }

    #[track_caller]
    fn ok(&self, cmd: &str) -> String {
        let ExecResponse { ok, text } = self.run(cmd);
        assert!(ok, "{cmd}: {text}");
        text
    }

    #[track_caller]
    fn fails(&self, cmd: &str, cause: &str) -> String {
        let ExecResponse { ok, text } = self.run(cmd);
        assert!(!ok && text.contains(cause), "{cmd}: {text}");
        text
    }

    fn bytes(&self, path: &str) -> Vec<u8> {
        fs::read(self.project.path().join(path)).unwrap()
    }

    fn has(&self, path: &str) -> bool {
        self.project.path().join(path).symlink_metadata().is_ok()
    }
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
