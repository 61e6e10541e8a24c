//! Which texts the commit at `HEAD` holds. Git can give those later, so no copy of them is needed.

use std::fs;
use std::path::PathBuf;

use rustc_hash::FxHashSet;
use sextant_index::{BlobId, Root, folders};

#[derive(Default)]
pub(super) struct Head {
    commit: Option<String>,
    ids: FxHashSet<BlobId>,
    /// Where processes share the list, which costs more to get from git than all else in a hook.
    pub(super) file: Option<PathBuf>,
}

impl Head {
    pub(super) fn has(&self, id: BlobId) -> bool {
        self.ids.contains(&id)
    }

    pub(super) fn follow(&mut self, root: &Root) {
        let Some(git) = root.git() else { return };
        let commit = git.commit("HEAD").ok().flatten();
        if commit == self.commit {
            return;
        }
        let stored = || {
            let (of, ids): (Option<String>, _) =
                bitcode::decode(&fs::read(self.file.as_ref()?).ok()?).ok()?;
            (of == commit).then_some(ids)
        };
        let listed = || {
            let files = git.files_at(commit.as_ref()?).ok()?;
            let ids: FxHashSet<_> =
                files.iter().filter_map(|it| BlobId::from_hex(&it.id)).collect();
            let list = (commit.clone(), ids);
            _ = self.file.as_ref().map(|it| folders::write_private(it, &bitcode::encode(&list)));
            Some(list.1)
        };
        self.ids = stored().or_else(listed).unwrap_or_default();
        self.commit = commit;
    }
}
