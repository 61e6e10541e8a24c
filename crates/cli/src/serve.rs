//! The Pi extension's protocol: one JSON object a line, answered in order.
//!
//! `{id, method, params}` gets `{id, result}` or `{id, error}`. Events come in between.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use serde::Serialize;
use serde_json::Value;
use sextant_engine::{Client, Error, Event, Life, Options, Request, Response, VERSION};

use crate::args::Args;
use crate::stdio;

/// Hashing may take as long again, and the two must fit in a prompt's deadline of six seconds.
const PATIENCE: Duration = Duration::from_millis(1500);

#[derive(Serialize)]
#[serde(untagged)]
enum Reply {
    Answer { id: Value, result: Box<Response> },
    Failure { id: Value, error: Error },
}

pub(crate) fn run(args: &Args) -> Result<(), Error> {
    stdio::send(&Event::Hello { version: VERSION.to_owned() })?;
    let options = Options {
        life: Life::Server(PATIENCE),
        // The extension always passes Pi's folder, which nobody chose to have indexed.
        is_explicit: false,
        listener: Arc::new(|event| drop(stdio::send(&event))),
    };
    let client = Arc::new(Client::open(args.working_folder(), options)?);
    let (sender, requests) = mpsc::channel();
    let interrupted = Arc::downgrade(&client);
    stdio::listen(move |line| {
        let (id, request) = read(line);
        if let (Ok(Request::Interrupt {}), Some(client)) = (&request, interrupted.upgrade()) {
            client.interrupt();
        }
        _ = sender.send((id, request));
    });
    for (id, request) in requests {
        stdio::send(&match request.and_then(|request| client.handle(request)) {
            Ok(result) => Reply::Answer { id, result: result.into() },
            Err(error) => Reply::Failure { id, error },
        })?;
    }
    client.finish();
    Ok(())
}

fn read(line: Result<String, Error>) -> (Value, Result<Request, Error>) {
    let malformed = |error| Error::new(format!("malformed request: {error}"));
    let message = line.and_then(|line| serde_json::from_str::<Value>(&line).map_err(malformed));
    let id = message.as_ref().map_or(Value::Null, |message| message["id"].clone());
    (id, message.and_then(|message| serde_json::from_value(message).map_err(malformed)))
}
