//! Which lines of which files a finished text quotes.
//!
//! They are read back from the text and compared with the files, so a line counts only if it
//! arrived, whichever procedure wrote it.

use itertools::Itertools;
use sextant_index::{File, Snapshot};

use crate::api::{QuotedFile, QuotedLines};

/// `shown` are the files that `text` may quote.
pub(crate) fn quoted_files(
    snapshot: &Snapshot<'_>,
    shown: &[&File],
    text: &str,
) -> Vec<QuotedFile> {
    let names = shown.iter().map(|file| snapshot.root().display(file.path())).collect_vec();
    let mut rows = vec![Vec::new(); shown.len()];
    let mut current = None;
    for (row, line) in (0..).zip(text.split('\n')) {
        if let Some(heading) = line.strip_prefix("## ") {
            let named = names.iter().positions(|name| is_heading_of(heading, name));
            current = named.max_by_key(|&at| names[at].len());
        } else if let Some(at) = current
            && let Some((number, source)) = line.split_once('\t')
            && let Ok(number) = number.parse::<u32>()
        {
            rows[at].push((row, number, source));
        }
    }
    let files = shown.iter().zip(names).zip(rows).filter(|(_, rows)| !rows.is_empty());
    files.map(|((file, name), rows)| compare(snapshot, file, name, &rows)).collect()
}

fn is_heading_of(heading: &str, path: &str) -> bool {
    heading
        .strip_prefix(path)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with([':', ' ', ',']))
}

/// `rows` hold each quoted line's row in the text, its number and what stands after that.
fn compare(
    snapshot: &Snapshot<'_>,
    file: &File,
    local_path: String,
    rows: &[(u32, u32, &str)],
) -> QuotedFile {
    let own = snapshot.text(file).unwrap_or_default().split_terminator('\n').collect_vec();
    let mut is_given = vec![false; own.len()];
    let mut verbatim = Vec::<QuotedLines>::new();
    for &(row, line, quoted) in rows {
        let Some(at) = (line as usize).checked_sub(1).filter(|&at| at < own.len()) else {
            continue;
        };
        is_given[at] |= quoted.trim_end() == own[at].trim_end();
        match verbatim.last_mut() {
            _ if quoted != own[at] => {}
            Some(run) if run.last + 1 == line && run.row + (line - run.first) == row => {
                run.last = line
            }
            _ => verbatim.push(QuotedLines { first: line, last: line, row }),
        }
    }
    let whole = !is_given.is_empty() && !is_given.contains(&false);
    QuotedFile { path: file.path().to_owned(), local_path, whole, verbatim }
}
