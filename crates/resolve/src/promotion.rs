//! Finds a member among embedded types, where the one at the least depth wins.

use sextant_facts::{Flags, Kind};

use super::Definition;
use super::lineage::MAX_ANCESTORS;
use super::meaning::{Meaning, Space};
use super::value::Value;
use super::walk::Walk;

/// A type whose members lie at the depth being searched.
#[derive(Clone, Copy, PartialEq)]
struct Holder<'s> {
    of: Definition<'s>,
    /// After `type B A`, a `B` has the fields of `A` and what those promote, but not its methods.
    lends_methods: bool,
}

impl<'s> Walk<'_, 's> {
    /// A member of a type, searched one depth at a time.
    pub(crate) fn promoted(
        &mut self,
        of: Definition<'s>,
        name: &'s str,
        space: Space,
    ) -> Meaning<'s> {
        let (mut level, mut seen) = (vec![Holder { of, lends_methods: true }], Vec::new());
        // The depth of the shallowest type whose members we cannot see. At the same depth as ours,
        // a namesake would be ambiguous, so only a shallower one can hide it.
        let (mut depth, mut unseen) = (0, usize::MAX);
        while !level.is_empty() && seen.len() < MAX_ANCESTORS {
            let mut deeper = Vec::new();
            while let Some(holder) = level.pop() {
                if seen.contains(&holder) {
                    continue;
                }
                seen.push(holder);
                if let Some(found) = self.held(holder, name, space) {
                    let may_be_hidden = unseen < depth
                        && of.rules().library_may_supply(self, of, name, space != Space::Call);
                    return if may_be_hidden {
                        Meaning::OneOf(found.definitions().into())
                    } else {
                        found
                    };
                }
                // Only a struct embeds. An interface or a named type takes members as its own.
                let embeds = holder.of.kind() == Kind::Struct;
                let lends_methods = holder.of.kind() != Kind::Type
                    || (holder.lends_methods && holder.of.has(Flags::ANNOTATED));
                for base in self.bases(holder.of).iter().rev().flat_map(Value::alternatives) {
                    match *base {
                        Value::Object(of, _) if embeds => deeper.push(Holder { of, lends_methods }),
                        Value::Object(of, _) => level.push(Holder { of, lends_methods }),
                        _ => unseen = unseen.min(depth + usize::from(embeds)),
                    }
                }
            }
            (level, depth) = (deeper, depth + 1);
        }
        if level.is_empty() { Meaning::Absent(of) } else { Meaning::Unknown }
    }

    fn held(&mut self, holder: Holder<'s>, name: &'s str, space: Space) -> Option<Meaning<'s>> {
        let is_in_body = || holder.of.members(name).next().is_some();
        (holder.lends_methods || is_in_body()).then(|| self.declared(holder.of, name, space))?
    }
}
