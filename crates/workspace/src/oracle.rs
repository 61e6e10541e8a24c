//! A second model to consult, which only a host can lend, and the record of what it was asked.

use serde::{Deserialize, Serialize};

use crate::failure::Result;
use crate::protocol::{ModelOffer, ModelReply, ModelRequest};

/// The host's models and chats.
pub(crate) trait Oracle {
    /// The models, and the exchanges of the current branch, oldest first.
    fn survey(&self) -> Result<(ModelOffer, Vec<Exchange>)>;
    /// The `oracleModel` setting.
    fn preferred_model(&self) -> Option<&str>;
    fn ask(&self, request: ModelRequest) -> Result<ModelReply>;
    fn record(&self, exchange: Exchange);
}

/// A message and its reply. This is the format that is saved. It holds none of the files that were sent.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Exchange {
    /// Counts from 1 on each branch.
    pub(crate) chat: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) name: Option<String>,
    pub(crate) workspace: String,
    pub(crate) tab: String,
    pub(crate) mode: String,
    pub(crate) model: String,
    /// What the diff compared, if the chat is about one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) compare: Option<String>,
    pub(crate) message: String,
    pub(crate) reply: String,
}
