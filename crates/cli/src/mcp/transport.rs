//! MCP over [`crate::stdio`]. Unlike the library's own transport, it answers a line that is not
//! JSON, and ends the process when the client has gone.

use std::future::ready;

use rmcp::service::{RxJsonRpcMessage, TxJsonRpcMessage};
use rmcp::{ErrorData, RoleServer};
use serde_json::{Value, json};
use sextant_engine::Error;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use crate::stdio;

pub(super) struct Transport {
    lines: UnboundedReceiver<Result<String, Error>>,
}

impl Transport {
    pub(super) fn listen() -> Self {
        let (sender, lines) = unbounded_channel();
        stdio::listen(move |line| drop(sender.send(line)));
        Self { lines }
    }
}

impl rmcp::transport::Transport<RoleServer> for Transport {
    type Error = Error;

    fn send(
        &mut self,
        message: TxJsonRpcMessage<RoleServer>,
    ) -> impl Future<Output = Result<(), Error>> + Send + 'static {
        ready(stdio::send(&message))
    }

    async fn receive(&mut self) -> Option<RxJsonRpcMessage<RoleServer>> {
        loop {
            match parse(self.lines.recv().await?) {
                Ok(message) => return Some(message),
                Err(refusal) => stdio::send(&refusal).ok()?,
            }
        }
    }

    async fn close(&mut self) -> Result<(), Error> {
        Ok(())
    }
}

/// The message on a line, or the error reply that the line has earned.
fn parse(line: Result<String, Error>) -> Result<RxJsonRpcMessage<RoleServer>, Value> {
    let refusal =
        |id: &Value, error: ErrorData| json!({ "jsonrpc": "2.0", "id": id, "error": error });
    let value = line.and_then(|line| serde_json::from_str::<Value>(&line).map_err(Error::new));
    let value = value
        .map_err(|error| refusal(&Value::Null, ErrorData::parse_error(error.message, None)))?;
    let id = value["id"].clone();
    serde_json::from_value(value)
        .map_err(|error| refusal(&id, ErrorData::invalid_request(error.to_string(), None)))
}
