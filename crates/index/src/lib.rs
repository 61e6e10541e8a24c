//! A fresh, cached view of a working tree.
//!
//! [`Index::query`] brings the index up to date and lends a [`Snapshot`] of the tree:
//!
//! ```no_run
//! # use sextant_index::{Index, Options, Root};
//! let index = Index::new(Root::find(".".as_ref())?, Options::default());
//! let homes = index.query(|snapshot| snapshot.files_defining("main").len())?;
//! # Ok::<(), sextant_index::Error>(())
//! ```

mod catalog;
pub mod comparison;
mod content;
pub mod disk;
mod error;
mod file;
pub mod folders;
pub mod git;
mod history;
mod ignores;
mod index;
mod ingest;
mod libraries;
mod live;
mod overlay;
mod platform;
pub mod process;
mod root;
mod scan;
mod snapshot;
pub mod spelling;
mod store;
mod threads;
pub mod tree;
mod uncommitted;
mod unseen;
mod withheld;

pub use catalog::Totals;
pub use content::{BlobId, MAX_FILE_BYTES};
pub use error::Error;
pub use file::{File, Skip, Skipped};
pub use history::{Commit, History};
pub use index::{Index, Options, Progress, Status};
pub use libraries::{Libraries, PYTHON_ENVIRONMENTS, PYTHON_VARIABLES};
pub use overlay::Overlay;
pub use platform::{parent_process_id, survive_file_size_limit};
pub use root::Root;
pub use scan::MAX_FILES;
pub use snapshot::Snapshot;
pub use store::{StoredIndex, stored_indexes};
pub use tree::{FileChange, Folder, Tree};
pub use withheld::Withheld;
