//! The binary as a shell, an MCP client and the extension meet it.
#![allow(clippy::unwrap_used)]

mod commands;
#[cfg(unix)]
mod faults;
#[cfg(unix)]
mod git;
mod hooks;
#[cfg(unix)]
mod libraries;
mod logging;
mod monorepo;
mod navigation;
mod refactor;
mod servers;
mod setup;
mod sharing;
mod spellings;
mod withholding;

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Output, Stdio};

use serde_json::{Value, json};
use sextant_fixture::Project;

const SEXTANT: &str = env!("CARGO_BIN_EXE_sextant");
/// Windows goes by the second.
const HOME_VARIABLES: [&str; 2] = ["HOME", "USERPROFILE"];

const SHOP: &str = "
=== shop/__init__.py
=== shop/tax.py
def vat_rate(zone):
    return 20
=== shop/bill.py
from shop.tax import vat_rate


def total(price):
    return price + vat_rate('eu')
";

/// `program` in the project's folder, with a home, cache and state of the project's own.
fn command(project: &Project, program: &str, args: &[&str]) -> Command {
    let mut command = Command::new(program);
    command.args(args).current_dir(project.path());
    command.envs(HOME_VARIABLES.map(|name| (name, project.beside("home"))));
    command.env("SEXTANT_CACHE_DIR", project.beside("cache"));
    command.env("SEXTANT_STATE_DIR", project.beside("state"));
    for variable in ["PI_CODING_AGENT_DIR", "CLAUDE_CONFIG_DIR", "CLAUDE_PROJECT_DIR", "CODEX_HOME"]
    {
        command.env_remove(variable);
    }
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn write_home(project: &Project, path: &str, contents: impl AsRef<[u8]>) {
    let path = project.beside("home").join(path);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, contents).unwrap();
}

fn sextant(project: &Project, args: &[&str]) -> Command {
    command(project, SEXTANT, args)
}

/// The exit status, standard output and standard error.
fn outcome(output: Output) -> (i32, String, String) {
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn run(project: &Project, args: &[&str]) -> (i32, String, String) {
    outcome(sextant(project, args).output().unwrap())
}

/// The JSON of a command that answers, with nothing to complain of.
fn ask(project: &Project, args: &[&str]) -> Value {
    let (status, stdout, stderr) = run(project, &[&["--json"], args].concat());
    assert!(status < 2 && stderr.is_empty(), "{args:?} exited {status}: {stderr}");
    serde_json::from_str(&stdout).unwrap()
}

/// `path:line` for each row.
fn places(rows: &Value) -> Vec<String> {
    let place = |row: &Value| format!("{}:{}", row["path"].as_str().unwrap(), row["line"]);
    rows.as_array().unwrap().iter().map(place).collect()
}

struct Server {
    child: Child,
    replies: BufReader<ChildStdout>,
}

impl Server {
    fn start(mut command: Command) -> Self {
        let mut child = command.spawn().unwrap();
        Self { replies: BufReader::new(child.stdout.take().unwrap()), child }
    }

    fn mcp(project: &Project) -> Self {
        Self::mcp_from(sextant(project, &["mcp", "--structured"]))
    }

    fn mcp_from(command: Command) -> Self {
        Self::mcp_for("test", command)
    }

    fn mcp_for(client: &str, command: Command) -> Self {
        let mut server = Self::start(command);
        let client = json!({ "name": client, "version": "0" });
        let hello =
            json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client });
        assert_eq!(server.request("initialize", hello)["result"]["serverInfo"]["name"], "sextant");
        server.send(r#"{"jsonrpc": "2.0", "method": "notifications/initialized"}"#);
        server
    }

    fn send(&mut self, line: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    /// The next message that is not an event.
    fn reply(&mut self) -> Value {
        let mut messages = (&mut self.replies)
            .lines()
            .map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
        messages.find(|message| message["event"].is_null()).unwrap()
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(
            &json!({ "jsonrpc": "2.0", "id": 7, "method": method, "params": params }).to_string(),
        );
        self.reply()
    }

    fn tool(&mut self, name: &str, arguments: Value) -> Value {
        self.request("tools/call", json!({ "name": name, "arguments": arguments }))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
