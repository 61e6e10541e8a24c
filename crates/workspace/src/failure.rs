//! Why a command did not do what was asked, in words for whoever asked.

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Failure(pub(crate) String);

pub(crate) type Result<T> = std::result::Result<T, Failure>;

macro_rules! failure {
    ($($message:tt)*) => { $crate::failure::Failure(format!($($message)*)) };
}

macro_rules! fail {
    ($($message:tt)*) => { return Err($crate::failure::failure!($($message)*)) };
}

pub(crate) use {fail, failure};

/// Names the step that an error of a lower layer interrupted.
pub(crate) trait Cannot<T> {
    fn cannot(self, verb: &str, subject: impl std::fmt::Display) -> Result<T>;
}

impl<T, E: std::fmt::Display> Cannot<T> for std::result::Result<T, E> {
    fn cannot(self, verb: &str, subject: impl std::fmt::Display) -> Result<T> {
        self.map_err(|cause| failure!("cannot {verb} `{subject}`: {cause}"))
    }
}
