//! The string table of one file.

use bitcode::{Decode, Encode};

use crate::NameId;
use crate::lookup::{Derived, MAX_SCANNED};

/// Distinct strings, stored end to end so that loading them is one copy.
#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub struct Names {
    text: String,
    ends: Vec<u32>,
    #[bitcode(skip)]
    sorted: Derived<Vec<NameId>>,
}

impl Names {
    /// Adds a name. The caller sees to it that no name is added twice.
    pub fn push(&mut self, name: &str) -> NameId {
        self.sorted.0.take();
        self.text.push_str(name);
        self.ends.push(self.text.len() as u32);
        NameId::new(self.ends.len() - 1)
    }

    /// The text of a name.
    #[inline]
    pub fn get(&self, id: NameId) -> &str {
        let start = id.index().checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start as usize..self.ends[id.index()] as usize]
    }

    /// The id of `name`, if the file has it.
    pub fn find(&self, name: &str) -> Option<NameId> {
        if self.count() > MAX_SCANNED {
            let sorted = self.sorted.0.get_or_init(|| {
                let mut ids: Vec<_> = (0..self.count()).map(NameId::new).collect();
                ids.sort_unstable_by_key(|&id| self.get(id));
                ids
            });
            return sorted
                .binary_search_by_key(&name, |&id| self.get(id))
                .ok()
                .map(|at| sorted[at]);
        }
        let mut start = 0;
        let position = self.ends.iter().position(|&end| {
            let range = std::mem::replace(&mut start, end as usize)..end as usize;
            self.text.as_bytes()[range] == *name.as_bytes()
        });
        position.map(NameId::new)
    }

    /// How many names there are.
    pub fn count(&self) -> usize {
        self.ends.len()
    }
}
