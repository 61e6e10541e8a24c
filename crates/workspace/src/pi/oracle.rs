//! Pi's models, and the chats that its session keeps.

use serde::Deserialize;
use serde_json::json;

use super::host::{Host, unanswered};
use crate::failure::Result;
use crate::oracle::{Exchange, Oracle};
use crate::protocol::{
    HostAnswer, ModelOffer, ModelReply, ModelRequest, SessionEntry, WorkspaceStep,
};

const EXCHANGE: &str = "sextant-chat";

impl Oracle for Host<'_> {
    fn survey(&self) -> Result<(ModelOffer, Vec<Exchange>)> {
        let Some(HostAnswer::Models { offer, chats }) = self.ask(WorkspaceStep::Models) else {
            return Err(unanswered());
        };
        let unsaved = self.unsaved.borrow();
        let entries = chats.iter().chain(&*unsaved);
        Ok((offer, entries.filter_map(|entry| Exchange::deserialize(&entry.data).ok()).collect()))
    }

    fn preferred_model(&self) -> Option<&str> {
        self.setup.oracle_model.as_deref().map(str::trim).filter(|name| !name.is_empty())
    }

    fn ask(&self, request: ModelRequest) -> Result<ModelReply> {
        match Host::ask(self, WorkspaceStep::Ask { request }) {
            Some(HostAnswer::Ask(reply)) => Ok(reply),
            _ => Err(unanswered()),
        }
    }

    fn record(&self, exchange: Exchange) {
        let entry = SessionEntry { custom_type: EXCHANGE.to_owned(), data: json!(exchange) };
        self.unsaved.borrow_mut().push(entry);
    }
}
