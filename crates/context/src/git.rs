//! Runs git against the clock, since a prompt waits for the answer.

use std::io::{Read, Write};
use std::process::Stdio;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use sextant_index::git::Git;

/// How long one question may take.
pub(crate) const PATIENCE: Duration = Duration::from_millis(1500);

/// What git, given `input`, prints before the deadline, and whether it finished well.
pub(crate) fn run_until(
    git: &Git<'_>,
    args: &[&str],
    input: &str,
    deadline: Instant,
) -> (String, bool) {
    let spawned = git
        .command()
        .args(args)
        .env("GIT_FLUSH", "1")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn();
    let Ok(mut child) = spawned else { return (String::new(), false) };
    let (stdin, stdout) = (child.stdin.take(), child.stdout.take());
    let (finished, wait) = mpsc::channel::<()>();
    let mut output = Vec::new();
    let is_whole = thread::scope(|scope| {
        scope.spawn(move || stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
        scope.spawn(|| {
            stdout.and_then(|mut stdout| stdout.read_to_end(&mut output).ok());
            drop(finished);
        });
        let left = deadline.saturating_duration_since(Instant::now());
        let is_late = wait.recv_timeout(left) == Err(mpsc::RecvTimeoutError::Timeout);
        !(is_late && child.kill().is_ok())
    });
    let is_whole = child.wait().is_ok_and(|status| status.success()) && is_whole;
    (String::from_utf8_lossy(&output).into_owned(), is_whole)
}
