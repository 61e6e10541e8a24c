//! What can be asked, and what comes back.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    CacheReport, CompileRequest, CompileResponse, Definitions, Diagnosis, IndexReport, Lookup,
    References, Status,
};

/// Something to ask of the engine.
#[derive(Debug, Deserialize, TS)]
#[serde(tag = "method", content = "params", rename_all = "camelCase")]
pub enum Request {
    /// Bring the index up to date.
    Index {},
    /// Describe the engine and its index.
    Status {},
    /// Check each part, and give the remedy for each fault.
    Doctor {},
    /// List the stored indexes of all projects.
    Cache {
        /// Delete them too.
        clear: bool,
    },
    /// Build the context for a prompt.
    Compile(CompileRequest),
    /// Find where a symbol is defined.
    Def(Lookup),
    /// Find where a symbol is used.
    Refs(Lookup),
}

/// The answer to the [`Request`] of the same name.
#[derive(Debug, Serialize)]
#[serde(untagged)]
#[allow(missing_docs, reason = "each variant is documented by its type")]
pub enum Response {
    Index(IndexReport),
    Status(Status),
    Doctor(Diagnosis),
    Cache(CacheReport),
    Compile(CompileResponse),
    Def(Definitions),
    Refs(References),
}

impl Response {
    /// The answer as a person or a model reads it.
    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Index(report) => report.to_string().into(),
            Self::Status(status) => status.to_string().into(),
            Self::Doctor(diagnosis) => diagnosis.to_string().into(),
            Self::Cache(report) => report.to_string().into(),
            Self::Def(Definitions { text, .. })
            | Self::Refs(References { text, .. })
            | Self::Compile(CompileResponse { text, explanation: None, .. }) => text.into(),
            Self::Compile(CompileResponse { text, explanation: Some(why), .. }) => {
                format!("{text}\n\n{why}").trim_start().to_owned().into()
            }
        }
    }

    /// Whether the answer is bad news: an error found, or a command that failed.
    pub fn is_failure(&self) -> bool {
        false
    }
}

/// Something that happened outside any answer.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(tag = "event", rename_all = "camelCase")]
pub enum Event {
    /// The first thing that a server says.
    Hello {
        /// The engine's version.
        version: String,
    },
    /// Many files are being indexed. The last report has `done` equal to `total`.
    Progress {
        /// Files indexed.
        done: usize,
        /// Files to index.
        total: usize,
    },
    /// The engine works, but not as well as it might.
    Warning {
        /// What is wrong.
        message: String,
    },
}
