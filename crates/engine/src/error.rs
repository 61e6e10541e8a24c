//! Why a request has no answer.

use std::any::Any;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::Serialize;
use sextant_syntax::printable;
use ts_rs::TS;

/// What failed, and what to do next. Both are safe to print.
#[derive(Clone, Debug, thiserror::Error, Serialize, TS)]
#[error("{message}")]
#[ts(rename = "EngineFailure")]
pub struct Error {
    /// What failed, and with which value.
    pub message: String,
    /// The remedy, where there is one.
    pub hint: Option<String>,
}

impl Error {
    /// An error without a remedy.
    pub fn new(message: impl Display) -> Self {
        Self { message: printable(&message.to_string()).into_owned(), hint: None }
    }

    /// The same, with a remedy if there is one.
    pub fn with_hint(self, hint: Option<impl Display>) -> Self {
        Self { hint: hint.map(|hint| printable(&hint.to_string()).into_owned()), ..self }
    }

    fn from_panic(panic: &(dyn Any + Send)) -> Self {
        let message = panic.downcast_ref::<String>().map(String::as_str);
        let message =
            message.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no reason given");
        Self::new(format!("internal error: {message}")).with_hint(Some("this is a bug in Sextant"))
    }

    /// The message and the hint, as a command line prints them.
    pub fn report(&self) -> String {
        let hint = self.hint.as_ref().map(|hint| format!("\nhint: {hint}")).unwrap_or_default();
        format!("error: {}{hint}", self.message)
    }
}

impl From<sextant_verify::Error> for Error {
    fn from(error: sextant_verify::Error) -> Self {
        Self::new(&error).with_hint(error.hint())
    }
}

impl From<sextant_index::Error> for Error {
    fn from(error: sextant_index::Error) -> Self {
        Self::new(&error).with_hint(error.hint())
    }
}

/// Runs `work`, and makes an error of its panic.
pub fn contain_panic<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| Err(Error::from_panic(&*panic)))
}

#[cfg(test)]
mod tests {
    use sextant_fixture::Project;

    use super::*;

    #[test]
    fn a_panic_in_the_middle_of_a_query_ends_that_request_alone() {
        let project = Project::new("=== app.py\ndef main(): ...\n");
        let failed = contain_panic::<()>(|| Ok(project.index.query(|_| panic!("a bug"))?));
        assert_eq!(failed.unwrap_err().message, "internal error: a bug");
        project.write("more.py", "def main(): ...\n");
        assert_eq!(project.query(|snapshot| snapshot.files_defining("main").len()), 2);
    }
}
