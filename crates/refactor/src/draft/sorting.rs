//! Keeps a sorted run of imports sorted, as formatters want it.

use itertools::Itertools;
use sextant_facts::Span;
use sextant_index::File;

use super::Draft;

impl<'s> Draft<'_, 's> {
    /// Sorts again each run of lines that have a `key`, if it was in order and something was drafted
    /// in it. Call it last.
    pub fn keep_sorted<K: Ord>(&mut self, file: &'s File, key: impl Fn(&str) -> Option<K>) {
        if self.splices_of(file).is_empty() {
            return;
        }
        let text = self.text(file);
        let mut start = 0;
        for (has_keys, run) in &text.split_inclusive('\n').chunk_by(|it| key(it).is_some()) {
            let run = run.collect_vec();
            let span = Span::from(start..start + run.iter().map(|it| it.len()).sum::<usize>());
            start = span.end as usize;
            let splices = self.splices_of(file);
            let is_changed = splices.iter().any(|it| span.contains(it.span.start));
            let spills =
                splices.iter().any(|it| it.span.contains(span.end) && it.span.start < span.end);
            // An attribute or a comment above the first line belongs to it.
            let above =
                text[..span.start as usize].lines().next_back().unwrap_or_default().trim_start();
            if above.starts_with(['#', '/'])
                || !(has_keys && is_changed && !spills && run.iter().is_sorted_by_key(|it| key(it)))
            {
                continue;
            }
            let drafted = splices.to_vec();
            let changed = self.take(file, span);
            let mut lines = changed.split_inclusive('\n').collect_vec();
            let is_plain = changed.ends_with('\n') && lines.iter().all(|it| key(it).is_some());
            if is_plain && !lines.iter().is_sorted_by_key(|it| key(it)) {
                lines.sort_by_key(|it| key(it));
                self.replace(file, span, lines.concat());
            } else {
                self.splices.insert(file, drafted);
            }
        }
    }
}
