//! The agents that have hooks, and where each keeps its settings.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::{env, fs, io};

use serde_json::Value;
use sextant_engine::with_comments;
use sextant_syntax::decode;

/// Another coding agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Host {
    /// Anthropic's Claude Code.
    ClaudeCode,
    /// OpenAI's Codex.
    Codex,
}

impl Host {
    /// Each that is supported.
    pub const ALL: [Self; 2] = [Self::ClaudeCode, Self::Codex];

    /// As the command line spells it.
    pub fn id(self) -> &'static str {
        self.pick("claude-code", "codex")
    }

    /// The one that gives this name as an MCP client.
    pub fn of_client(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|host| name.starts_with(host.id()))
    }

    pub(crate) fn pick<T>(self, claude_code: T, codex: T) -> T {
        if self == Self::ClaudeCode { claude_code } else { codex }
    }

    /// The folder of the user's settings.
    pub(crate) fn home(self) -> Option<PathBuf> {
        self.moved_home().or_else(|| Some(env::home_dir()?.join(self.pick(".claude", ".codex"))))
    }

    pub(crate) fn hooks_file(self) -> Option<PathBuf> {
        Some(self.home()?.join(self.pick("settings.json", "hooks.json")))
    }

    pub(crate) fn servers_file(self) -> Option<PathBuf> {
        match self {
            Self::ClaudeCode => {
                Some(self.moved_home().or_else(env::home_dir)?.join(".claude.json"))
            }
            Self::Codex => Some(self.home()?.join("config.toml")),
        }
    }

    fn moved_home(self) -> Option<PathBuf> {
        std::path::absolute(env::var_os(self.pick("CLAUDE_CONFIG_DIR", "CODEX_HOME"))?).ok()
    }
}

impl FromStr for Host {
    type Err = String;

    fn from_str(id: &str) -> Result<Self, String> {
        let known = Self::ALL.into_iter().find(|host| host.id() == id);
        known.ok_or_else(|| format!("the hosts are {}", Self::ALL.map(Self::id).join(" and ")))
    }
}

/// A host's file of settings, in JSON or TOML. One that is not there holds null.
pub(crate) fn read_settings(file: &Path) -> Result<Value, String> {
    let bytes = match fs::read(file) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Value::Null),
        read => read.map_err(|error| error.to_string())?,
    };
    let text = decode(&bytes).ok_or("it is not text")?;
    if file.extension().is_some_and(|it| it == "toml") {
        return toml::from_str(&text).map_err(|error| error.message().to_owned());
    }
    jsonc_parser::parse_to_serde_value(&text, &with_comments()).map_err(|error| error.to_string())
}
