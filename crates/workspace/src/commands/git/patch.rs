//! A patch, less the files that may not be shown.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use sextant_index::disk::with_slashes;

use super::Reporter;
use crate::failure::{Result, fail};
use crate::guard::whole;

impl Reporter<'_> {
    /// What git prints for `command` and `flags`, which ask for a patch.
    pub(super) fn patch(&self, command: &[&str], flags: &[&str]) -> Result<String> {
        self.patch_without(command, flags, Vec::new())
    }

    /// As [`Self::patch`], and less the files in `left_out`, about which no hook is asked.
    pub(super) fn patch_without(
        &self,
        command: &[&str],
        flags: &[&str],
        mut left_out: Vec<String>,
    ) -> Result<String> {
        let patching = [command, flags].concat();
        if !self.guard.may_object() && left_out.is_empty() {
            return self.about_paths(&patching);
        }
        for place in self.places.iter().filter(|place| !place.real.is_dir()) {
            self.guard.admit(place, &whole())?;
        }
        let unsized_flags = flags
            .iter()
            .copied()
            .filter(|it| !it.starts_with("--stat") && !it.starts_with("--unified"));
        let listing = command
            .iter()
            .copied()
            .chain(unsized_flags)
            .chain(["--name-status", "-z"])
            .collect_vec();
        let mut passed = FxHashSet::default();
        // Files can change while a hook waits, so the patch is made before the list that vouches for it.
        loop {
            let patch = self.without(&patching, &left_out)?;
            let listed = self.without(&listing, &left_out)?;
            let changes = changes(&listed);
            let names = changes
                .iter()
                .flatten()
                .filter(|name| !passed.contains(**name))
                .unique()
                .collect_vec();
            let places = names
                .iter()
                .map(|name| self.guard.roots.as_it_is(self.folder.join(name)))
                .collect_vec();
            let sifted = self.guard.sift(&places, usize::MAX, |_| whole())?;
            let allowed = names.iter().zip(sifted.readable).filter(|(_, file)| file.is_some());
            passed.extend(allowed.map(|(name, _)| (**name).to_owned()));

            // A rename holds the text of its source under another name.
            let barred =
                changes.iter().filter(|names| !names.iter().all(|name| passed.contains(*name)));
            let barred = barred.flatten().map(|name| (*name).to_owned()).collect_vec();
            if barred.is_empty() {
                return Ok(patch);
            } else if let Some(name) = barred.iter().find(|name| left_out.contains(name)) {
                fail!("git cannot leave out {name:?}, which is withheld; name the other paths");
            }
            left_out.extend(barred);
        }
    }

    fn without(&self, args: &[&str], left_out: &[String]) -> Result<String> {
        let chosen = self.places.iter().map(|place| with_slashes(&place.real));
        let chosen = chosen.pad_using(1, |_| ".".to_owned());
        let mut command = self.command();
        command.arg("--no-literal-pathspecs").args(args).arg("--");
        command.args(chosen.map(|path| format!(":(literal){path}")));
        command.args(left_out.iter().map(|name| format!(":(exclude,literal){name}")));
        self.output_of(command)
    }
}

/// The paths of each change that `--name-status -z` lists.
fn changes(listing: &str) -> Vec<Vec<&str>> {
    let mut fields = listing.split_terminator('\0');
    let next = || {
        let count = if fields.next()?.trim_start().starts_with(['R', 'C']) { 2 } else { 1 };
        Some(fields.by_ref().take(count).collect())
    };
    std::iter::from_fn(next).collect()
}
