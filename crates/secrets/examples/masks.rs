//! Prints each line that the redactor masks under some folders, so that it can be judged.
//!
//! `cargo run -p sextant-secrets --example masks -- FOLDER...`

use std::path::Path;
use std::time::{Duration, Instant};
use std::{env, fs, io};

const SHOWN_CHARS: usize = 200;

#[derive(Default)]
struct Totals {
    lines: usize,
    masked: usize,
    bytes: usize,
    time: Duration,
}

fn main() -> io::Result<()> {
    for folder in env::args().skip(1) {
        let mut totals = Totals::default();
        survey(Path::new(&folder), "", &mut totals)?;
        let Totals { lines, masked, bytes, time } = totals;
        println!("{folder}: {masked} of {lines} lines masked ({bytes} bytes in {time:.2?})");
    }
    Ok(())
}

/// `folder` is the path from `root`, which is all that the redactor sees of it.
fn survey(root: &Path, folder: &str, totals: &mut Totals) -> io::Result<()> {
    let mut entries = fs::read_dir(root.join(folder))?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries.iter().filter(|entry| entry.file_name() != ".git") {
        let path = format!("{folder}{}", entry.file_name().to_string_lossy());
        let kind = entry.file_type()?;
        if kind.is_dir() {
            survey(root, &(path + "/"), totals)?;
        } else if kind.is_file()
            && let Ok(text) = fs::read_to_string(entry.path())
            && !text.contains('\0')
        {
            let started = Instant::now();
            let masked = sextant_secrets::redact(&path, &text);
            totals.time += started.elapsed();
            totals.bytes += text.len();
            for (number, (line, shown)) in (1..).zip(text.lines().zip(masked.lines())) {
                totals.lines += 1;
                if line != shown {
                    totals.masked += 1;
                    let same = line.bytes().zip(shown.bytes()).take_while(|(a, b)| a == b).count();
                    let start = line.floor_char_boundary(same.saturating_sub(SHOWN_CHARS / 2));
                    let clip = |text: &str| {
                        text[start..].trim().chars().take(SHOWN_CHARS).collect::<String>()
                    };
                    println!(
                        "{}:{number}\n  - {}\n  + {}",
                        entry.path().display(),
                        clip(line),
                        clip(shown)
                    );
                }
            }
        }
    }
    Ok(())
}
