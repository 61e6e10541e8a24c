//! `compile` on a small project, judged by what the model would read.

#![allow(clippy::unwrap_used, reason = "a broken fixture should fail its test")]

mod applications;
mod conversation;
mod held;
mod history;
mod naming;
mod procedures;
mod quoting;
mod ranking;
mod review;
mod safety;
mod surveys;
mod withheld;
mod working_set;

use sextant_context::{CompileRequest, CompileResponse, compile};
use sextant_fixture::Project;

const SHOP: &str = include_str!("shop.txt");

fn request(prompt: &str) -> CompileRequest {
    CompileRequest { prompt: prompt.to_owned(), ..CompileRequest::default() }
}

fn answer(project: &mut Project, request: &CompileRequest) -> CompileResponse {
    project.query(|snapshot| compile(snapshot, request))
}

fn ask(project: &mut Project, prompt: &str) -> CompileResponse {
    answer(project, &request(prompt))
}

#[track_caller]
fn assert_holds(response: &CompileResponse, wanted: &str) {
    assert!(response.text.contains(wanted), "no {wanted:?} in:\n{}", response.text);
}

#[track_caller]
fn assert_lacks(response: &CompileResponse, unwanted: &str) {
    assert!(!response.text.contains(unwanted), "{unwanted:?} in:\n{}", response.text);
}
