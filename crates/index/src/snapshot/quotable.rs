//! The tree as a model may see it.

use std::sync::Arc;

use parking_lot::Mutex;
use rayon::prelude::*;

use super::{LayoutMemo, Snapshot};
use crate::file::State;
use crate::{File, Skip, Withheld};

/// What the view needs, for as long as the paths and the rules stay the same.
struct Hidden {
    rules: Arc<Withheld>,
    paths: Vec<String>,
    /// The view's own, since a manifest that it cannot read changes what is built.
    layout: Arc<LayoutMemo>,
}

impl Snapshot<'_> {
    /// Asks `question` of a view in which a withheld file has a name but no text, facts or terms,
    /// so that no answer can quote it or depend on what it holds. Also passes how many there are.
    pub fn quotable<T>(&self, question: impl FnOnce(&Snapshot<'_>, usize) -> T) -> T {
        let hidden = self.hidden();
        let Some(hidden) = hidden.filter(|hidden| !hidden.paths.is_empty()) else {
            return question(self, 0);
        };
        let mut view = self.with(Vec::new());
        view.layout = hidden.layout.clone();
        for file in hidden.paths.iter().filter_map(|path| self.file(path)) {
            if file.summary().is_some() && !self.overlay.contains_key(&file.path) {
                view.totals.count(file, usize::wrapping_sub);
            }
            let state = State::Skipped(Skip::Unreadable);
            view.tree.insert(Arc::new(File { hash: None, state, ..file.clone() }));
            view.overlay.insert(file.path.clone(), None);
        }
        question(&view, hidden.paths.len())
    }

    fn hidden(&self) -> Option<Arc<Hidden>> {
        let rules = Some(self.root().withheld()).filter(|rules| !rules.is_empty())?;
        let memo = self.layout(Mutex::<Option<Arc<Hidden>>>::default);
        let known = memo.lock().clone().filter(|hidden| Arc::ptr_eq(&hidden.rules, &rules));
        known.or_else(|| {
            let (top, bases) = (self.root().path(), self.root().pattern_bases());
            let files: Vec<_> = self.files().map(File::path).collect();
            let is_withheld = |path: &&str| rules.reason(&top.join(path), &bases).is_some();
            let paths = files.into_par_iter().filter(is_withheld).map(str::to_owned).collect();
            Some(
                memo.lock()
                    .insert(Arc::new(Hidden { rules, paths, layout: Arc::default() }))
                    .clone(),
            )
        })
    }
}
