//! Standard input and output, and the rule that a server does not outlive its client.

use std::io::{self, BufRead, Read, Write};
use std::time::Duration;
use std::{process, thread};

use serde::Serialize;
use sextant_engine::{Error, parent_process_id};

/// Far above any real request, and far below what would strain memory.
const MAX_INPUT_BYTES: u64 = 64 << 20;
/// How long the requests already received may take, once input has ended.
const GRACE: Duration = Duration::from_secs(4);
const PARENT_CHECK_INTERVAL: Duration = Duration::from_secs(2);

/// Prints a line. A reader that has left is no fault.
pub(crate) fn print_line(line: &str) -> Result<(), Error> {
    match io::stdout().lock().write_all([line, "\n"].concat().as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}

/// All of standard input, as text.
pub(crate) fn read_all() -> Result<String, Error> {
    let mut bytes = Vec::new();
    let read = io::stdin().take(MAX_INPUT_BYTES).read_to_end(&mut bytes);
    match read.map_err(|error| Error::new(format!("cannot read the input: {error}")))? as u64 {
        MAX_INPUT_BYTES => Err(too_long()),
        _ => Ok(String::from_utf8_lossy(&bytes).into_owned()),
    }
}

fn too_long() -> Error {
    Error::new(format!("the input is longer than {} MiB", MAX_INPUT_BYTES >> 20))
}

/// Sends one message of a server's protocol.
pub(crate) fn send(message: &impl Serialize) -> Result<(), Error> {
    print_line(&serde_json::to_string(message).map_err(Error::new)?)
}

/// Hands each line of input to `deliver`, from another thread, and drops `deliver` at the end.
/// The process exits soon after that, or after its parent has died, whatever it is doing.
pub(crate) fn listen(deliver: impl Fn(Result<String, Error>) + Send + 'static) {
    thread::spawn(move || {
        std::iter::from_fn(next_line).for_each(deliver);
        thread::sleep(GRACE);
        process::exit(0);
    });
    // A sibling may hold the pipe open after the parent is gone.
    if let Some(parent) = parent_process_id() {
        thread::spawn(move || {
            while parent_process_id() == Some(parent) {
                thread::sleep(PARENT_CHECK_INTERVAL);
            }
            process::exit(0);
        });
    }
}

fn next_line() -> Option<Result<String, Error>> {
    let (mut input, mut line) = (io::stdin().lock(), Vec::new());
    while line.trim_ascii().is_empty() {
        line.clear();
        (&mut input)
            .take(MAX_INPUT_BYTES)
            .read_until(b'\n', &mut line)
            .ok()
            .filter(|&read| read > 0)?;
    }
    if line.len() as u64 == MAX_INPUT_BYTES && !line.ends_with(b"\n") {
        input.skip_until(b'\n').ok()?;
        return Some(Err(too_long()));
    }
    Some(Ok(String::from_utf8_lossy(&line).into_owned()))
}
