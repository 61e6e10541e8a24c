//! The bridge to the real `roam`, for those who want its answers in place of ours.

mod compile;
mod verify;

use std::process::Command;
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use sextant_index::Root;
use sextant_index::process::{self, End, Limits, Output};
use sextant_secrets::{head, redact};
use sextant_workspace::find_program;

pub(crate) use compile::compile;
pub use verify::RoamVerdict;
pub(crate) use verify::verify;

use crate::Error;

pub(crate) const PROGRAM: &str = "roam";
const NO_INDEX_STATUS: i32 = 3;
/// The status of a `verify` that ran, and found fault.
const FAILED_STATUS: i32 = 5;

/// Runs `roam --json ARGUMENTS` at the root, and parses what it prints.
fn run<Answer: DeserializeOwned>(
    root: &Root,
    arguments: &[&str],
    timeout_ms: u32,
) -> Result<Answer, Error> {
    let program = find_program(&[PROGRAM]).ok_or_else(|| {
        Error::new("`roam` is not on PATH")
            .with_hint(Some("install roam-code, or set \"analysisBackend\" to \"embedded\""))
    })?;
    let not_initialised = || {
        Error::new(format!("roam has no index in {}", root.path().display()))
            .with_hint(Some("run `roam init` there"))
    };
    if !root.path().join(".roam").is_dir() {
        return Err(not_initialised());
    }

    let mut command = Command::new(program);
    command.arg("--json").args(arguments).current_dir(root.path());
    // Left alone, roam would build an index in the user's tree, and run the project's tests.
    command.envs([("ROAM_NO_AUTO_INDEX", "1"), ("ROAM_VERIFY_TESTS", "0")]);
    let limits = Limits::until(Instant::now() + Duration::from_millis(timeout_ms.into()));
    let Output { end, stdout, stderr } = process::run(&mut command, &[], limits)
        .map_err(|error| Error::new(format!("cannot run roam: {error}")))?;
    let End::Exited(status) = end else {
        return Err(Error::new(format!("roam did not answer within {timeout_ms} ms")));
    };
    match status.code() {
        Some(0 | FAILED_STATUS) => {
            serde_json::from_str(&String::from_utf8_lossy(&stdout)).map_err(|error| {
                Error::new(redact("", &format!("roam's answer cannot be read: {error}")))
            })
        }
        Some(NO_INDEX_STATUS) => Err(not_initialised()),
        _ => {
            let complaint = String::from_utf8_lossy(&stderr);
            let complaint = redact("", &complaint);
            let cause = complaint.trim().lines().next_back().unwrap_or("no reason given");
            Err(Error::new(format!("roam failed ({status}): {cause}")))
        }
    }
}

/// Whether `place`, a path with or without `:LINE` and more after it, names a withheld file.
fn is_withheld(root: &Root, place: &str) -> bool {
    let path = place.split(':').next().unwrap_or(place).trim_end_matches('.');
    root.withholds(path) && root.path().join(path).is_file()
}
