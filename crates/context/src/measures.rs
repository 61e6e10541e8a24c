//! What the models saw of one prompt, from which `eval/fit.py` fits their weights.

use std::collections::BTreeMap;

use serde::Serialize;
use sextant_index::File;

use crate::procedures::Job;
use crate::rank::{Candidate, Effort, Ranking};
use crate::working_set::MAX_QUOTED;
use crate::working_set::pieces::{self, Piece};
use crate::{needs, rank, relevance};

/// More than `compile` reads, so that the fit also sees the files that nearly made it.
const READ: usize = 30;
const UNREAD: usize = 70;

/// The inputs of each model. Its shape may change with any release.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Measures {
    tables: BTreeMap<&'static str, Table>,
    phrasing: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
struct Table {
    features: &'static [&'static str],
    /// A file's path and size, or `PATH:FIRST:LAST` for a piece of one; and its value for each feature.
    rows: Vec<(String, u64, Vec<f32>)>,
}

impl Measures {
    pub(crate) fn of(job: &Job<'_, '_>) -> Self {
        let row =
            |file: &File, values: &[f32]| (file.path().to_owned(), file.size(), values.to_vec());
        let ranked = |candidates: &[Candidate<'_>], limit| Table {
            features: rank::NAMES,
            rows: candidates.iter().take(limit).map(|it| row(it.file, &it.features.0)).collect(),
        };
        let ranking = Ranking::new(job.snapshot, job.prompt, job.leads(), Effort::Read(READ));
        let needs = job.needs().iter().map(|need| row(need.file, &need.features.0)).collect();
        let relevance = vec![(String::new(), 0, job.relevance().features.0.to_vec())];
        let files = job.needs().iter().take(MAX_QUOTED).map(|need| need.file).collect::<Vec<_>>();
        let pieces = files.iter().zip(pieces::of(job, &files)).flat_map(|(file, pieces)| {
            pieces.into_iter().map(move |Piece { lines, features, .. }| {
                (
                    format!("{}:{}:{}", file.path(), lines.start(), lines.end()),
                    0,
                    features.0.to_vec(),
                )
            })
        });
        let tables = [
            ("pieces", Table { features: pieces::NAMES, rows: pieces.collect() }),
            ("read", ranked(&ranking.candidates, READ)),
            ("unread", ranked(&ranking.others, UNREAD)),
            ("needs", Table { features: needs::NAMES, rows: needs }),
            ("relevance", Table { features: relevance::NAMES, rows: relevance }),
        ];
        Self { tables: tables.into(), phrasing: job.relevance().phrasing.clone() }
    }
}
