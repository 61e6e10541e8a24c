//! The engine's requests as MCP tools.

mod clients;
mod tools;
mod transport;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use sextant_engine::{
    Client, DEFAULT_ROOM, Error, Event, Life, Options, Request, Response, VERSION,
};
use sextant_hosts::Host;

use self::clients::Clients;
use crate::args::Args;
use crate::one_shot;

/// Clients give a tool a minute or so, and a whole answer is worth the wait.
const PATIENCE: Duration = Duration::from_secs(10);

/// A client may show its model this and the tools' names, and no description. It must stay under 2 KB.
const INSTRUCTIONS: &str = "\
Sextant knows this project's code, as it is on disk now, and answers in milliseconds.
- Before you search or read files to find something, ask `compile` in your own words. It returns \
the relevant code with paths and line numbers.
- `def`, `refs` and `impls` follow scopes, imports and types, so they are more exact than a text search.
- After editing, `verify` lists what the uncommitted changes provably broke.
- `inspect` runs commands that only look: `tree`, `search`, `structure` (signatures only), `read`, `git diff`.
- `exec` also runs those that write. Use its `rename` and `move` to change a name or a path with \
all its uses and imports at once.
- In a git worktree other than the one in which the session began, pass it as `folder` to every tool.";

struct Server {
    clients: Arc<Clients>,
    is_structured: bool,
}

pub(crate) fn run(args: &Args, is_structured: bool) -> Result<(), Error> {
    let listener = Arc::new(|event| {
        if matches!(event, Event::Warning { .. }) {
            one_shot::show(event);
        }
    });
    let options =
        Options { life: Life::Server(PATIENCE), is_explicit: args.folder.is_some(), listener };
    let clients = Arc::new(Clients::open(args.working_folder(), options)?);
    let server = Server { clients: clients.clone(), is_structured };
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_time().build().map_err(Error::new)?;
    runtime.block_on(async {
        match server.serve(transport::Transport::listen()).await {
            Ok(service) => service.waiting().await.map(drop).map_err(Error::new),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(Error::new(error)),
        }
    })?;
    clients.finish();
    Ok(())
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("sextant", VERSION))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::list(self.is_structured)))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let unknown =
            || ErrorData::invalid_params(format!("no tool is called `{}`", call.name), None);
        let mut arguments = call.arguments.unwrap_or_default();
        let folder = tools::take_folder(&mut arguments);
        let request = tools::request(&call.name, arguments).ok_or_else(unknown)?;
        let host = context.client_info().and_then(|it| Host::of_client(&it.name));
        // Bad arguments are the tool's failure, not the protocol's, so that the model can retry.
        let result = request.and_then(|request| self.answer(host, folder?, request));
        Ok(result
            .unwrap_or_else(|error| CallToolResult::error(vec![ContentBlock::text(error.report())]))
            .into())
    }
}

impl Server {
    fn answer(
        &self,
        host: Option<Host>,
        folder: Option<PathBuf>,
        request: Request,
    ) -> Result<CallToolResult, Error> {
        let client = self.clients.of(folder.as_deref())?;
        host.map(|it| client.handle(it.guards(client.root(), &self.clients.first_folder())))
            .transpose()?;
        // The agent may have moved to another worktree without a word.
        let names_root = matches!(request, Request::Verify(_) | Request::ExecCall(_));
        let response = client.handle(request)?;
        let mut text = text_of(&client, &response);
        if names_root && client.root().has_other_worktrees() {
            text = format!("{}\n\nIn {}", text.trim_end(), client.root().path().display());
        }
        let mut result = CallToolResult::success(vec![ContentBlock::text(text)]);
        // A `verify` that finds errors has done its job.
        result.is_error = Some(matches!(response, Response::Exec(_)) && response.is_failure());
        if self.is_structured {
            result.structured_content = Some(serde_json::to_value(response).map_err(Error::new)?);
        }
        Ok(result)
    }
}

/// The other answers have a bound that the model can set.
fn text_of(client: &Client, response: &Response) -> String {
    let text = client.text_for_model(response);
    let end = text.char_indices().nth(DEFAULT_ROOM).map(|(end, _)| end);
    match end.filter(|_| !matches!(response, Response::Exec(_) | Response::Compile(_))) {
        Some(end) => {
            let (kept, rest) = text.split_at(text[..end].rfind('\n').unwrap_or(end));
            format!("{kept}\n[{} more lines are cut; ask for less]", rest.trim().lines().count())
        }
        None => text.into_owned(),
    }
}
