//! The commands by which a shell moves, copies and deletes.

use std::fmt;
use std::path::Path;

use sextant_edit::is_real_folder;
use sextant_index::disk::with_slashes;

use crate::roots::{Place, Roots};

/// PowerShell ends a string at any of these, and reads two in a row as one.
const POWERSHELL_QUOTES: [char; 5] = ['\'', '\u{2018}', '\u{2019}', '\u{201a}', '\u{201b}'];

/// One of Pi's tools that run commands.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shell {
    Bash,
    PowerShell,
}

impl fmt::Display for Shell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.tool())
    }
}

/// A `&str` is a word from [`Self::quoted`]. The commands keep to what Windows PowerShell 5.1 has.
impl Shell {
    pub(super) fn tool(self) -> &'static str {
        match self {
            Self::Bash => "bash",
            Self::PowerShell => "powershell",
        }
    }

    pub(super) fn quoted(self, path: &Path) -> String {
        let text = match self {
            Self::Bash => with_slashes(path).replace('\'', r"'\''"),
            Self::PowerShell => (POWERSHELL_QUOTES.iter())
                .fold(path.display().to_string(), |text, &it| {
                    text.replace(it, &format!("{it}{it}"))
                }),
        };
        format!("'{text}'")
    }

    /// Stops at the first command that fails.
    pub(super) fn chain(self, commands: impl IntoIterator<Item = String>) -> String {
        let commands = Vec::from_iter(commands);
        match self {
            Self::Bash => commands.join(" && "),
            Self::PowerShell if commands.len() == 1 => commands.concat(),
            Self::PowerShell => format!("$ErrorActionPreference = 'Stop'; {}", commands.join("; ")),
        }
    }

    pub(super) fn copy(self, from: &str, to: &str) -> String {
        match self {
            Self::Bash => format!("cp -- {from} {to}"),
            Self::PowerShell => {
                format!("Copy-Item -LiteralPath {from} -Destination {to}")
            }
        }
    }

    pub(super) fn make_folder(self, folder: &str) -> String {
        match self {
            Self::Bash => format!("mkdir -p -- {folder}"),
            Self::PowerShell => {
                format!("$null = New-Item -ItemType Directory -Path {folder} -Force")
            }
        }
    }

    /// Never overwrites.
    pub(super) fn rename(self, from: &str, to: &str) -> String {
        match self {
            Self::Bash => format!("mv -n -- {from} {to}"),
            Self::PowerShell => {
                format!("Move-Item -LiteralPath {from} -Destination {to}")
            }
        }
    }

    /// Deletes what is at `place` on this disk, and nothing that a link leads to.
    pub(super) fn delete(self, roots: &Roots, place: &Place) -> String {
        let whole = self.remove(&self.quoted(&place.real), is_real_folder(&place.real));
        if self == Self::Bash {
            return whole;
        }
        // In Windows PowerShell, `Remove-Item` may go through a link to a folder, so those go first.
        let entries = roots.entries_at(place).into_iter();
        let links = entries.filter(|(it, kind)| kind.is_symlink() && it.real.is_dir());
        let unlinks = links.map(|(link, _)| {
            format!("(Get-Item -LiteralPath {} -Force).Delete()", self.quoted(&link.real))
        });
        let is_link = place.real.is_symlink() && place.real.is_dir();
        self.chain(unlinks.chain((!is_link).then_some(whole)))
    }

    pub(super) fn remove(self, entry: &str, with_contents: bool) -> String {
        match (self, with_contents) {
            (Self::Bash, true) => format!("rm -rf -- {entry}"),
            (Self::Bash, false) => format!("rm -f -- {entry}"),
            (Self::PowerShell, _) => {
                let recurse = if with_contents { " -Recurse" } else { "" };
                format!("Remove-Item -LiteralPath {entry}{recurse} -Force")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_quote_of_powershell_is_doubled_and_nothing_else_is_touched() {
        let name = Path::new("it's \u{2018}a\u{2019} \u{201a}b\u{201b} $(c) `n \"d\" [e]");
        assert_eq!(
            Shell::PowerShell.quoted(name),
            "'it''s \u{2018}\u{2018}a\u{2019}\u{2019} \u{201a}\u{201a}b\u{201b}\u{201b} $(c) `n \"d\" [e]'"
        );
    }
}
