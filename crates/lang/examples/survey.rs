//! Runs the extractors over the files named on standard input, to judge them on real code.
//!
//! ```text
//! find src -name '*.rb' | cargo run --example survey -- definitions
//! ```

use std::io::{self, Write};
use std::time::{Duration, Instant};
use std::{env, fs};

use sextant_facts::{Facts, Flags};
use sextant_syntax::{analyze, decode, dialect_in, syntax_errors};

const USAGE: &str = "usage: survey definitions|references|errors|speed < PATHS";

fn main() -> io::Result<()> {
    sextant_lang::register();
    let mode = env::args().nth(1).unwrap_or_default();
    let mut out = io::BufWriter::new(io::stdout().lock());
    let (mut files, mut bytes, mut rows, mut spent) = (0, 0, 0, Duration::ZERO);
    for path in io::stdin().lines() {
        let path = path?;
        let content = fs::read(&path)?;
        let Some(text) = decode(&content) else { continue };
        let started = Instant::now();
        let dialect = dialect_in(&path, &content);
        let facts = analyze(dialect, &text).facts;
        spent += started.elapsed();
        (files, bytes) = (files + 1, bytes + text.len());
        rows += facts.symbols.len() + facts.references.len();
        facts.unparsed.inspect(|why| eprintln!("{path}: {why}"));
        match mode.as_str() {
            "definitions" => definitions(&mut out, &path, &facts)?,
            "references" => {
                for (_, used) in facts.references() {
                    let (line, name) = (facts.lines.line_of(used.at), &facts[used.name]);
                    writeln!(out, "{path}\t{line}\t{name}\t{:?}\t{:?}", used.role, used.origin)?;
                }
            }
            "errors" => {
                if let Some(error) = syntax_errors(dialect, &text).first() {
                    let line = facts.lines.line_of(error.span.start);
                    writeln!(out, "{path}\t{line}\t{}", error.message)?;
                }
            }
            "speed" => {}
            _ => return Err(io::Error::other(USAGE)),
        }
    }
    eprintln!("{files} files, {bytes} bytes, {rows} symbols and references, {spent:.2?}");
    out.flush()
}

fn definitions(out: &mut impl Write, path: &str, facts: &Facts) -> io::Result<()> {
    for (_, symbol) in facts.symbols().filter(|(_, symbol)| symbol.is_definition()) {
        let (line, name) = (facts.lines.line_of(symbol.at), &facts[symbol.name]);
        let bare = if symbol.flags.contains(Flags::OVERLOAD) { " declaration" } else { "" };
        writeln!(out, "{path}\t{line}\t{name}\t{}{bare}", symbol.kind.label())?;
    }
    Ok(())
}
