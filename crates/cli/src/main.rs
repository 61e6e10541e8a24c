//! The `sextant` binary: thin adapters between the engine and a shell, an MCP client, a hook or Pi.

mod args;
mod exec;
mod mcp;
mod one_shot;
mod serve;
mod stdio;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use sextant_engine::Error;
use sextant_hosts::{hook, setup};

use args::{Args, Command};

// Parsing allocates from every core at once, which the system allocators do slowly.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// How a command that ran to its end came out.
enum Outcome {
    Done,
    /// `verify` found an error, or an `exec` command failed.
    BadNews,
}

fn main() -> ExitCode {
    sextant_engine::survive_file_size_limit();
    if let Err(error) = sextant_engine::start_logging() {
        let _ = writeln!(io::stderr(), "warning: nothing is logged: {error}");
    }
    // To a host, our status for "could not run" means "block the user's prompt".
    let is_hook = || {
        let lenient = Args::command().ignore_errors(true).try_get_matches();
        lenient.is_ok_and(|it| it.subcommand_name() == Some("hook"))
    };
    let args = match Args::try_parse() {
        Ok(args) => args,
        Err(usage) if is_hook() => {
            _ = usage.print();
            return ExitCode::SUCCESS;
        }
        Err(usage) => usage.exit(),
    };
    match run(&args) {
        Ok(Outcome::Done) => ExitCode::SUCCESS,
        Ok(Outcome::BadNews) => ExitCode::from(1),
        Err(error) => {
            let _ = writeln!(io::stderr(), "{}", error.report());
            ExitCode::from(if matches!(args.command, Command::Hook { .. }) { 0 } else { 2 })
        }
    }
}

fn run(args: &Args) -> Result<Outcome, Error> {
    match &args.command {
        Command::Ask(question) => return one_shot::run(args, question),
        Command::Mcp { structured } => mcp::run(args, *structured)?,
        Command::Setup { host, remove } => {
            let changes = setup::run(*host, *remove)?;
            let json = || serde_json::to_string(&changes).map_err(Error::new);
            stdio::print_line(&if args.json { json()? } else { changes.text.clone() })?;
        }
        Command::Hook { host } => {
            hook::answer(*host, &stdio::read_all()?)?
                .iter()
                .try_for_each(|it| stdio::print_line(it))?;
        }
        Command::Serve => serve::run(args)?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Args::command(), "sextant", &mut script);
            stdio::print_line(String::from_utf8_lossy(&script).trim_end())?;
        }
    }
    Ok(Outcome::Done)
}
