//! The engine's requests as MCP tools.

mod tools;
mod transport;

use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use sextant_engine::{Client, Error, Event, Options, Response, VERSION};

use crate::args::Args;
use crate::one_shot;

/// Clients give a tool a minute or so, and a whole answer is worth the wait.
const PATIENCE: Duration = Duration::from_secs(10);

struct Server(Arc<Client>);

pub(crate) fn run(args: &Args) -> Result<(), Error> {
    let listener = Arc::new(|event| {
        if matches!(event, Event::Warning { .. }) {
            one_shot::show(event);
        }
    });
    let options =
        Options { patience: Some(PATIENCE), is_explicit: args.folder.is_some(), listener };
    let client = Arc::new(Client::open(args.working_folder(), options)?);
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_time().build().map_err(Error::new)?;
    runtime.block_on(async {
        match Server(client.clone()).serve(transport::Transport::listen()).await {
            Ok(service) => service.waiting().await.map(drop).map_err(Error::new),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(Error::new(error)),
        }
    })?;
    client.finish();
    Ok(())
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("sextant", VERSION))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::list()))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let unknown =
            || ErrorData::invalid_params(format!("no tool is called `{}`", call.name), None);
        let request =
            tools::request(&call.name, call.arguments.unwrap_or_default()).ok_or_else(unknown)?;
        // Bad arguments are the tool's failure, not the protocol's, so that the model can retry.
        let result = request.and_then(|request| result_of(&self.0, &self.0.handle(request)?));
        Ok(result
            .unwrap_or_else(|error| CallToolResult::error(vec![ContentBlock::text(error.report())]))
            .into())
    }
}

fn result_of(client: &Client, response: &Response) -> Result<CallToolResult, Error> {
    let mut result =
        CallToolResult::success(vec![ContentBlock::text(client.text_for_model(response))]);
    // A `verify` that finds errors has done its job.
    result.is_error = Some(matches!(response, Response::Exec(_)) && response.is_failure());
    result.structured_content = Some(serde_json::to_value(response).map_err(Error::new)?);
    Ok(result)
}
