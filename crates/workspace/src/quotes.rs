//! Lines that the rest of the engine quotes, on their way past the guard.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use sextant_syntax::counted;

use crate::failure::Result;
use crate::guard::Guard;

/// How many files the hooks are asked about for one list.
const MAX_ASKED: usize = 200;
const BODY_LEFT_OUT: &str = "A body is left out, as a hook changes its text; use `read`.";

/// One row of a list.
#[derive(Debug)]
pub struct Quote {
    /// The absolute path of the file that it quotes.
    pub path: PathBuf,
    /// The line that it quotes.
    pub line: u32,
    /// The row; none if it is only counted.
    pub text: Option<String>,
    /// The lines that the rows beneath it draw on, and those rows, each after a line break.
    pub body: Option<(RangeInclusive<u32>, String)>,
}

/// An answer in which each row says whose text it holds.
#[derive(Debug, Default)]
pub struct Quotes {
    /// The rows, in order.
    pub rows: Vec<Quote>,
    /// How many files were known to be withheld, and so were not looked into.
    pub withheld: usize,
    /// What follows the rows. It quotes no file.
    pub remarks: Vec<String>,
    /// There are more rows than these.
    pub is_cut: bool,
}

impl fmt::Display for Quotes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let more = self.rows.iter().filter(|row| row.text.is_none()).count();
        let more = (more > 0 || self.is_cut).then(|| {
            let number = if self.is_cut { String::new() } else { format!("{more} ") };
            format!("… and {number}more. A narrower target, such as Owner.name, gives fewer.")
        });
        let withheld = (self.withheld > 0).then(|| {
            format!(
                "Withheld: {} that the user's guards keep back.",
                counted(self.withheld, "file")
            )
        });
        let rows = self.rows.iter().filter_map(|row| {
            Some(row.text.clone()? + row.body.as_ref().map_or("", |body| &body.1))
        });
        let rest = more.into_iter().chain(self.remarks.iter().cloned()).chain(withheld);
        write!(f, "{}", rows.chain(rest).format("\n"))
    }
}

impl Quotes {
    /// The answer, less the rows that may not be shown.
    pub(crate) fn guarded(mut self, guard: &Guard<'_>) -> Result<String> {
        let lines = self.rows.iter().map(|row| {
            let own = row.line..=row.line;
            (&row.path, (row.body.as_ref().map_or(&own, |body| &body.0).clone(), own))
        });
        let mut lines = lines.into_group_map();
        let paths = self.rows.iter().map(|row| &row.path).unique();
        let places = paths.map(|path| guard.roots.as_it_is(path.clone())).collect_vec();
        let lines_at = |at: usize| lines.remove(&places[at].real).into_iter().flatten().unzip();
        let (sifted, reduced) = guard.sift_or_fewer(&places, MAX_ASKED, lines_at)?;
        let shown: FxHashSet<_> = sifted.readable.iter().flatten().map(|it| &it.real).collect();
        let counted = places.iter().zip(sifted.is_counted).filter(|(_, is_counted)| *is_counted);
        let counted: FxHashSet<_> = counted.map(|(place, _)| &place.real).collect();
        self.rows.retain(|row| counted.contains(&row.path));
        for row in self.rows.iter_mut().filter(|row| !shown.contains(&row.path)) {
            row.text = None;
        }
        self.rows
            .iter_mut()
            .filter(|row| reduced.contains(&row.path))
            .for_each(|it| it.body = None);
        self.remarks.extend((!reduced.is_empty()).then(|| BODY_LEFT_OUT.to_owned()));
        self.is_cut = sifted.is_cut;
        Ok(self.to_string())
    }
}
