//! The one way to run another program: against a deadline, and leaving nothing behind.

use std::io::{self, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{mem, thread};

use parking_lot::Mutex;

use crate::platform;

/// The longest wait between two looks at the child.
const TICK: Duration = Duration::from_millis(5);
/// How long to wait for pipes that something which left the child's group still holds. Counted in
/// ticks, so that time for which we were suspended cannot cut the output short.
const DRAIN_TICKS: u32 = 200;
/// A child that runs longer gets a watchdog. Most are done before one could be started.
const UNWATCHED: Duration = Duration::from_millis(100);

/// When to stop a program.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// When it must have finished.
    pub deadline: Instant,
    /// The most that it may print to either stream.
    pub max_bytes: usize,
}

impl Limits {
    /// A deadline, and no limit on the output.
    pub fn until(deadline: Instant) -> Self {
        Self { deadline, max_bytes: usize::MAX }
    }
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// The program finished, well or not.
    Exited(ExitStatus),
    /// It was killed at the deadline, or once it was no longer wanted.
    TimedOut,
    /// It was killed for printing too much.
    Overflowed,
}

/// What a program printed before it ended.
#[derive(Debug)]
pub struct Output {
    /// How it ended.
    pub end: End,
    /// Its standard output.
    pub stdout: Vec<u8>,
    /// Its standard error.
    pub stderr: Vec<u8>,
}

/// Runs `command` with `input` on its standard input. On return, neither the program nor any that
/// it started is still running.
pub fn run(command: &mut Command, input: &[u8], limits: Limits) -> io::Result<Output> {
    run_unless(command, input, limits, &|| false)
}

/// Like [`run`], where the deadline also comes as soon as the program `is_unwanted`.
pub fn run_unless(
    command: &mut Command,
    input: &[u8],
    limits: Limits,
    is_unwanted: &dyn Fn() -> bool,
) -> io::Result<Output> {
    let started = Instant::now();
    command.stdin(if input.is_empty() { Stdio::null() } else { Stdio::piped() });
    platform::start_own_group(command.stdout(Stdio::piped()).stderr(Stdio::piped()));
    let mut group = Group { leader: command.spawn()?, watchdog: None };

    // Each pipe has a thread, so that none waits for another. None is joined, since a pipe that
    // stays open would hold us past the deadline.
    if let Some(mut stdin) = group.leader.stdin.take() {
        let input = input.to_vec();
        thread::Builder::new().spawn(move || stdin.write_all(&input))?;
    }
    let (overflow, overflowed) = mpsc::channel();
    let stdout = collect(group.leader.stdout.take(), limits.max_bytes, overflow.clone())?;
    let stderr = collect(group.leader.stderr.take(), limits.max_bytes, overflow)?;

    let mut end = group.wait(started, limits.deadline, is_unwanted, &overflowed)?;
    drop(group);
    for _ in 0..DRAIN_TICKS {
        match overflowed.recv_timeout(TICK) {
            Ok(()) => end = End::Overflowed,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    tracing::debug!(program = ?command.get_program(), ?end, took = ?started.elapsed(), "ran");
    let [stdout, stderr] = [stdout, stderr].map(|bytes| mem::take(&mut *bytes.lock()));
    Ok(Output { end, stdout, stderr })
}

/// Reads `pipe` on a thread of its own, which drops `overflow` at the end of the stream.
fn collect(
    pipe: Option<impl Read + Send + 'static>,
    max_bytes: usize,
    overflow: Sender<()>,
) -> io::Result<Arc<Mutex<Vec<u8>>>> {
    let bytes = Arc::default();
    let mut sink = Sink { bytes: Arc::clone(&bytes), max_bytes, overflow };
    if let Some(pipe) = pipe {
        let mut pipe = io::BufReader::with_capacity(64 << 10, pipe);
        thread::Builder::new().spawn(move || io::copy(&mut pipe, &mut sink))?;
    }
    Ok(bytes)
}

struct Sink {
    bytes: Arc<Mutex<Vec<u8>>>,
    max_bytes: usize,
    overflow: Sender<()>,
}

impl Write for Sink {
    fn write(&mut self, chunk: &[u8]) -> io::Result<usize> {
        let mut bytes = self.bytes.lock();
        if chunk.len() > self.max_bytes - bytes.len() {
            let _ = self.overflow.send(());
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        bytes.write(chunk)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A child and all that it started, killed on drop.
struct Group {
    leader: Child,
    /// Kills the group if this process dies first.
    watchdog: Option<Child>,
}

impl Group {
    fn wait(
        &mut self,
        started: Instant,
        deadline: Instant,
        is_unwanted: &dyn Fn() -> bool,
        overflowed: &Receiver<()>,
    ) -> io::Result<End> {
        let mut pause = Duration::from_micros(20);
        let mut watch_at = Some(started + UNWATCHED);
        loop {
            if let Some(status) = self.leader.try_wait()? {
                return Ok(End::Exited(status));
            }
            let now = Instant::now();
            if now >= deadline || is_unwanted() {
                return Ok(End::TimedOut);
            }
            if watch_at.take_if(|at| now >= *at).is_some() {
                self.watchdog = platform::start_watchdog(&self.leader);
            }
            match overflowed.recv_timeout(TICK) {
                Ok(()) => return Ok(End::Overflowed),
                Err(RecvTimeoutError::Timeout) => {}
                // Both pipes are closed, so the exit is most likely a moment away.
                Err(RecvTimeoutError::Disconnected) => {
                    thread::sleep(pause);
                    pause = TICK.min(pause * 2);
                }
            }
        }
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        platform::kill_group(&mut self.leader);
        for child in [&mut self.leader].into_iter().chain(&mut self.watchdog) {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    fn shell(script: &str, input: &[u8], limits: Limits) -> Output {
        run(Command::new("sh").args(["-c", script]), input, limits).unwrap()
    }

    fn ample() -> Limits {
        Limits::until(Instant::now() + Duration::from_secs(600))
    }

    /// Waits until the process whose id was printed is gone, or is a zombie.
    fn assert_ends(printed: &[u8]) {
        let id: u32 = str::from_utf8(printed).unwrap().trim().parse().unwrap();
        let has_ended = |_| {
            thread::sleep(TICK);
            let state = shell(&format!("ps -o stat= -p {id}"), &[], ample()).stdout;
            state.trim_ascii().first().is_none_or(|&state| state == b'Z')
        };
        assert!((0..1000).any(has_ended), "{id} still runs");
    }

    #[test]
    fn more_than_a_pipe_holds_goes_in_and_comes_out_of_both_streams() {
        let input = b"line\n".repeat(200_000);
        let output = shell("cat; yes | head -c 300000 >&2; exit 3", &input, ample());
        assert!(matches!(output.end, End::Exited(status) if status.code() == Some(3)));
        assert!(output.stdout == input && output.stderr.len() == 300_000);
    }

    #[test]
    fn a_timeout_keeps_what_was_printed_and_ends_the_grandchildren() {
        let limits = Limits::until(Instant::now() + Duration::from_secs(2));
        let output = shell("sleep 600 & echo $!; wait", &[0; 1 << 20], limits);
        assert_eq!(output.end, End::TimedOut);
        assert_ends(&output.stdout);
    }

    #[test]
    fn what_a_finished_program_left_running_is_ended_and_not_waited_for() {
        let output = shell("sleep 600 & echo $!", &[], ample());
        assert!(matches!(output.end, End::Exited(status) if status.success()));
        assert_ends(&output.stdout);
    }

    #[test]
    fn endless_output_is_stopped() {
        let output = shell("yes", &[], Limits { max_bytes: 100_000, ..ample() });
        assert!(output.end == End::Overflowed && output.stdout.len() <= 100_000);
    }

    #[test]
    fn the_watchdog_ends_the_group_once_our_end_of_its_pipe_closes() {
        let mut command = Command::new("sleep");
        platform::start_own_group(command.arg("600"));
        let mut leader = command.spawn().unwrap();
        // `wait` closes the pipe first, as our death would.
        platform::start_watchdog(&leader).unwrap().wait().unwrap();
        assert!(!leader.wait().unwrap().success());
    }
}
