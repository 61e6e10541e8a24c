//! Adds the hooks and the MCP server to a host's user settings, or takes them out: all or nothing.

mod config_toml;
mod doctor;
mod entries;
mod json;

use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use imara_diff::{Algorithm, Diff, InternedInput};
use serde::Serialize;
use sextant_edit::{Disk, EditPlan, State, Target, Transaction, spliced};
use sextant_engine::Error;
use sextant_facts::Span;
use sextant_index::folders;
use sextant_syntax::{Splice, decode, printable};

pub use self::doctor::checks;
use crate::Host;

/// What `setup` did.
#[derive(Debug, Serialize)]
pub struct Changes {
    /// The files that it changed.
    pub files: Vec<String>,
    /// The same for people, with what they must do next.
    pub text: String,
}

/// A file of settings, by the path that any links lead to.
#[derive(Clone)]
struct File {
    real: PathBuf,
    is_linked: bool,
}

impl File {
    fn at(path: Option<PathBuf>) -> Result<Self, Error> {
        let path = path.ok_or_else(|| Error::new("there is no home folder"))?;
        let real = path.ancestors().find_map(|start| {
            let rest = path.strip_prefix(start).ok()?;
            Some(dunce::canonicalize(start).ok()?.components().chain(rest.components()).collect())
        });
        Ok(Self { is_linked: path.is_symlink(), real: real.unwrap_or(path) })
    }
}

impl Target for File {
    fn path(&self) -> &Path {
        &self.real
    }
}

impl fmt::Display for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.real.to_string_lossy()))
    }
}

/// Gives a file's new text, or why it cannot be changed.
type Edit<'a> = &'a dyn Fn(&str) -> Result<String, String>;

/// Sets the host up, or undoes that if it `removes`.
pub fn run(host: Host, removes: bool) -> Result<Changes, Error> {
    let program = (!removes).then(entries::program).transpose()?;
    let program = program.as_deref();
    let (hooks, servers) = (File::at(host.hooks_file())?, File::at(host.servers_file())?);
    let state = State::new(folders::state());
    let origin = hooks.real.parent().unwrap_or(&hooks.real);
    let mut transaction =
        Transaction::begin(&state, origin, &Disk, &[&hooks, &servers]).map_err(Error::new)?;
    let (mut plan, mut files, mut lines) = (EditPlan::new(), Vec::new(), Vec::new());
    let with_server = host.pick(json::with_server as fn(&str, _) -> _, config_toml::with_server);
    let edits: [(_, _, Edit<'_>); 2] = [
        (&hooks, "the hooks", &|text| json::with_hooks(text, host, program)),
        (&servers, "the MCP server `sextant`", &|text| with_server(text, program)),
    ];
    for (file, what, edit) in edits {
        let refusal = |why: String| {
            Error::new(format!("cannot change {file}: {why}"))
                .with_hint(Some("nothing was changed; mend that file, and run this again"))
        };
        let steps = plan.steps.len();
        plan = planned(plan, file, edit).map_err(refusal)?;
        let has_changed = plan.steps.len() > steps;
        files.extend(has_changed.then(|| file.to_string()));
        lines.push(match (has_changed, removes) {
            (true, false) => format!("Wrote {what} to {file}"),
            (true, true) => format!("Removed {what} from {file}"),
            (false, false) => format!("Found {what} in {file} already"),
            (false, true) => format!("Found nothing to remove in {file}"),
        });
    }
    let is_new = !servers.real.exists();
    transaction.apply(&plan).map_err(Error::new)?;
    // The host will keep the user's account there.
    if is_new {
        folders::make_private(&servers.real);
    }
    lines.extend(program.map(|program| next_steps(host, program)));
    Ok(Changes { files, text: lines.join("\n") })
}

fn planned(plan: EditPlan<File>, file: &File, edit: Edit<'_>) -> Result<EditPlan<File>, String> {
    let before = match fs::read(&file.real) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        read => Some(read.map_err(|error| error.to_string())?),
    };
    let bytes = before.as_deref().unwrap_or_default();
    let old = decode(bytes).ok_or("it is not text")?;
    let new = edit(&old)?;
    let is_spent = matches!(&*new.split_whitespace().collect::<String>(), "" | "{}");
    Ok(if new == old {
        plan
    } else if is_spent && !file.is_linked {
        plan.delete(file)
    } else {
        let after = spliced(file, bytes, &splices(&old, &new)).map_err(|it| it.to_string())?;
        plan.write(file, before.as_deref(), &after)
    })
}

/// The lines that differ. The others then keep their bytes, whatever their ends and encoding.
fn splices(old: &str, new: &str) -> Vec<Splice> {
    let lines = InternedInput::new(old, new);
    let line = |token: &_| lines.interner[*token];
    let mut starts = vec![0];
    lines
        .before
        .iter()
        .for_each(|it| starts.push(starts[starts.len() - 1] + line(it).len() as u32));
    let splice = |imara_diff::Hunk { before, after }| Splice {
        span: Span { start: starts[before.start as usize], end: starts[before.end as usize] },
        text: lines.after[after.start as usize..after.end as usize].iter().map(line).collect(),
    };
    Diff::compute(Algorithm::Histogram, &lines).hunks().map(splice).collect()
}

fn next_steps(host: Host, program: &str) -> String {
    let (id, program) = (host.id(), printable(program));
    let start = host.pick(
        "Claude Code takes them up at its next start.",
        "Codex runs a hook only once you trust it: start `codex`, and it will ask.",
    );
    format!(
        "\nThey run {program}\n{start}\n\
         A project's own checkers, such as tsc, run only after `sextant checkers --allow` there.\n\
         To take them out: sextant setup {id} --remove"
    )
}
