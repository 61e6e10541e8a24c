//! The arguments of `sextant exec`.

use sextant_engine::ExecRequest;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  sextant exec 'search retry_limit src --ext .py -C 2'
  sextant exec 'edit src/net.py \"retries = 3\" \"retries = 5\"'
  sextant exec 'builder \"add a timeout\" && prompt export context.md'
  sextant exec help")]
pub(crate) struct Exec {
    /// The command line, as one argument. `help` lists the commands
    cmd: String,
    /// Let the line delete files or workspaces
    #[arg(long)]
    allow_delete: bool,
    /// Let the line switch the current window to another workspace
    #[arg(long)]
    allow_workspace_switch_in_place: bool,
    /// Count an edit that changes nothing as a success
    #[arg(long)]
    allow_noop_edits: bool,
}

impl Exec {
    pub(crate) fn request(&self) -> ExecRequest {
        ExecRequest {
            cmd: self.cmd.clone(),
            allow_delete: self.allow_delete,
            allow_workspace_switch_in_place: self.allow_workspace_switch_in_place,
            fail_on_noop_edits: !self.allow_noop_edits,
        }
    }
}
