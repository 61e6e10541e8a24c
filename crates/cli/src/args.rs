//! The command line's grammar.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Parser, Subcommand};
use clap_complete::Shell;
use sextant_hosts::Host;

use crate::exec::Exec;

const GLOBAL: &str = "Global options";
const EXAMPLES: &str = "\
Examples:
  sextant compile 'who calls order_total?'   The code that a prompt is about
  sextant verify                             What the uncommitted changes broke
  sextant refs Cart.total                    Every use of a method
  sextant rename Cart.total subtotal         The same, renamed
  sextant exec 'structure src'               Signatures, without bodies
  sextant setup claude-code                  Context and checks in Claude Code

Exit status: 0 done; 1 verify found an error, or a change was refused or failed; 2 could not run.";

/// Code context and post-edit checks for coding agents.
#[derive(Parser)]
#[command(name = "sextant", version, after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Work in this folder
    #[arg(short = 'C', value_name = "DIR", global = true, help_heading = GLOBAL)]
    pub(crate) folder: Option<PathBuf>,
    /// Print JSON
    #[arg(long, global = true, help_heading = GLOBAL)]
    pub(crate) json: bool,
    #[command(subcommand)]
    pub(crate) command: Command,
}

impl Args {
    pub(crate) fn working_folder(&self) -> &Path {
        self.folder.as_deref().unwrap_or(Path::new("."))
    }
}

#[derive(Subcommand)]
pub(crate) enum Command {
    #[command(flatten)]
    Ask(Question),
    /// Serve MCP on standard input and output
    Mcp {
        /// Also answer in JSON, for a program. Clients show a model that in place of the text
        #[arg(long)]
        structured: bool,
    },
    /// Add the hooks and the MCP server to another agent's user settings
    #[command(
        after_help = "Examples:\n  sextant setup claude-code\n  sextant setup codex --remove"
    )]
    Setup {
        /// claude-code or codex
        host: Host,
        /// Take them out again
        #[arg(long)]
        remove: bool,
    },
    /// Answer one hook event of another agent, read from standard input. Always exits 0
    Hook {
        /// claude-code or codex
        host: Host,
    },
    /// Serve the Pi extension on standard input and output (a private protocol)
    Serve,
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  source <(sextant completions bash)")]
    Completions { shell: Shell },
}

/// The commands that are one request to the engine.
#[derive(Subcommand)]
pub(crate) enum Question {
    /// Bring the index up to date. Each command that needs it does this by itself
    Index,
    /// Print the code that a prompt is about, as a model would be given it
    #[command(after_help = "Examples:
  sextant compile 'what breaks if I change order_total?'
  sextant compile --explore 'where are failed payments retried?'
  pytest 2>&1 | sextant compile -")]
    Compile {
        /// The prompt, or - to read it from standard input
        #[arg(allow_hyphen_values = true)]
        prompt: OsString,
        /// The most characters to print [default: 24000]
        #[arg(long, value_name = "CHARS")]
        budget: Option<usize>,
        /// Also say how the prompt was read, and why each file was chosen
        #[arg(long)]
        explain: bool,
        /// Always answer, as for a question that a model asks in its own words
        #[arg(long)]
        explore: bool,
        /// The model's last message, which a prompt such as "yes" points into
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        last_answer: Option<OsString>,
    },
    /// Check what changed, untracked files included, for what it provably broke
    #[command(after_help = "Examples:
  sextant verify
  sextant verify --staged
  sextant verify --checkers
  sextant verify --base origin/main --disable complexity")]
    Verify {
        /// Compare with this git revision [default: HEAD]
        #[arg(long, value_name = "REV")]
        base: Option<String>,
        /// Check what the next commit would hold, and not the files on disk
        #[arg(long)]
        staged: bool,
        /// Also run the project's own checkers, such as tsc or cargo check, and report their new
        /// errors. They can run the project's code
        #[arg(long)]
        checkers: bool,
        /// Leave out a rule
        #[arg(long, value_name = "RULE")]
        disable: Vec<String>,
    },
    /// Find where a symbol is defined
    #[command(after_help = "Examples:
  sextant def order_total
  sextant def src/cart.py:42:17")]
    Def {
        /// name, Owner.name, or the PATH:LINE[:COLUMN] of a definition or a use
        target: String,
    },
    /// Find what implements or extends a type, or overrides a method
    #[command(after_help = "Examples:\n  sextant impls Storage\n  sextant impls Storage.save")]
    Impls {
        /// name, Owner.name, or the PATH:LINE[:COLUMN] of a definition or a use
        target: String,
    },
    /// Find where a symbol is used
    #[command(after_help = "Example:\n  sextant refs Cart.total")]
    Refs {
        /// name, Owner.name, or the PATH:LINE[:COLUMN] of a definition or a use
        target: String,
    },
    /// Rename a definition, its overrides and its uses, all or nothing
    #[command(after_help = "Examples:
  sextant rename Cart.total subtotal
  sextant rename src/cart.py:42:17 line_items --dry-run")]
    Rename {
        /// name, Owner.name, or the PATH:LINE[:COLUMN] of a definition or a use
        target: String,
        /// The new name alone
        new_name: String,
        /// Show the lines, and change nothing
        #[arg(long)]
        dry_run: bool,
        /// Also change the uses that are only likely
        #[arg(long)]
        likely: bool,
    },
    /// Move a file or folder and mend the imports of it and in it, all or nothing
    #[command(after_help = "Example:\n  sextant move src/tax.ts src/billing/tax.ts")]
    Move {
        /// The file or folder
        old: String,
        /// Its new path, or a folder to move it into
        new: String,
        /// Show the lines, and change nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Run one line of workspace commands: read, search, structure, edit and more
    Exec(Exec),
    /// List the project's own checkers, and say whether they may run after an agent's turn
    Checkers {
        /// Let them run. They can run the project's code
        #[arg(long, conflicts_with = "refuse")]
        allow: bool,
        /// Take that back
        #[arg(long)]
        refuse: bool,
    },
    /// Say what works here, what does not, and the remedy
    Doctor,
    /// List the stored indexes of all projects
    Cache {
        /// Delete them. Each is rebuilt when next needed
        #[arg(long)]
        clear: bool,
    },
}
