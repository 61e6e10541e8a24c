//! What a project's manifests and lock files ask to have installed.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use sextant_index::{File, Snapshot};
use sextant_resolve::language::Release;

use super::environment::Environment;
use crate::python::resolve::modules::packaging::{Layout, required_name};
use crate::versions::{self, Bare};

/// Modules whose distribution's name does not hold their own, each with a part of that name.
#[rustfmt::skip]
const UNLIKE: &[(&str, &str)] = &[
    ("bs4", "beautifulsoup"), ("PIL", "pillow"), ("cv2", "opencv"), ("sklearn", "scikitlearn"),
    ("skimage", "scikitimage"), ("fitz", "pymupdf"), ("MySQLdb", "mysqlclient"), ("bson", "mongo"),
    ("gridfs", "mongo"), ("pkg_resources", "setuptools"), ("mpl_toolkits", "matplotlib"),
    ("pylab", "matplotlib"), ("gi", "pygobject"), ("osgeo", "gdal"), ("pywt", "pywavelets"),
    ("OpenSSL", "openssl"), ("googleapiclient", "googleapi"), ("google", "protobuf"),
    ("win32api", "pywin32"), ("win32com", "pywin32"), ("win32con", "pywin32"), ("pythoncom", "pywin32"),
    ("pywintypes", "pywin32"), ("rest_framework_simplejwt", "simplejwt"), ("social_django", "socialauth"),
    ("social_core", "socialauth"), ("oauth2_provider", "oauthtoolkit"), ("django_filters", "djangofilter"),
    ("ldap3", "ldap"), ("psycopg_pool", "psycopg"), ("pyximport", "cython"), ("Bio", "biopython"),
];

pub(super) struct Requirements {
    /// Each line and each string of a manifest, by the [`plain`] name with which it starts.
    written: Vec<(String, String)>,
    /// All of the manifests and lock files, made [`plain`].
    text: String,
    /// The distributions that are asked for in a form that we read.
    names: FxHashSet<String>,
}

/// A name in lower case and with no separators, as distributions are compared.
pub(super) fn plain(name: &str) -> String {
    name.to_lowercase().replace(['-', '_', '.'], "")
}

fn is_manifest(file: &File) -> bool {
    let name = file.name();
    let is_list = [".txt", ".in", ".pip"].iter().any(|end| name.ends_with(end));
    matches!(
        name,
        "pyproject.toml" | "setup.cfg" | "setup.py" | "Pipfile" | "tox.ini" | "pixi.toml"
    ) || (is_list && file.path().contains("require"))
        || (name.starts_with("environment") && (name.ends_with(".yml") || name.ends_with(".yaml")))
}

impl Requirements {
    pub(super) fn of(snapshot: &Snapshot<'_>) -> Arc<Self> {
        snapshot.layout(|| {
            let texts = |is_meant: fn(&File) -> bool| {
                snapshot.files().filter(move |it| is_meant(it)).filter_map(|it| snapshot.text(it))
            };
            let lines = texts(is_manifest).flat_map(str::lines);
            let pieces =
                lines.flat_map(|line| line.split(['"', '\'']).skip(1).step_by(2).chain([line]));
            let written = pieces.map(|it| it.trim_start_matches([' ', '\t', '-']));
            let locks = texts(|it| {
                matches!(it.name(), "uv.lock" | "poetry.lock" | "pdm.lock" | "Pipfile.lock")
            });
            let locked =
                locks.flat_map(str::lines).filter(|it| it.starts_with("name") || it.ends_with('{'));
            Self {
                written: written.map(|it| (plain(&required_name(it)), it.to_owned())).collect(),
                text: texts(is_manifest).chain(locked).map(plain).collect(),
                names: Layout::of(snapshot)
                    .required()
                    .map(plain)
                    .filter(|it| !it.is_empty())
                    .collect(),
            }
        })
    }

    /// The part of what is asked for that an environment has.
    pub(super) fn share_in(&self, environment: &Environment) -> f32 {
        let installed = self.names.iter().filter(|name| environment.releases.contains_key(*name));
        installed.count() as f32 / self.names.len().max(1) as f32
    }

    /// Whether some distribution that is asked for, installed or not, may hold this module.
    pub(super) fn may_supply(&self, top: &str) -> bool {
        let module = plain(top);
        self.text.contains(&module)
            || self.names.iter().any(|name| name.len() > 3 && module.starts_with(name.as_str()))
            || UNLIKE.iter().any(|(module, name)| *module == top && self.text.contains(name))
    }

    /// Whether a release is one that was asked for. Several ranges are for different platforms.
    pub(super) fn accepts(&self, release: &Release) -> bool {
        let name = plain(&release.name);
        let own = self.written.iter().filter(|(it, _)| *it == name);
        let mut ranges = own.filter_map(|(_, written)| range(written)).peekable();
        let numbers = release.version.split('.').map_while(|it| it.parse::<u64>().ok());
        let version =
            numbers.chain([0; 3]).take(3).map(|it| it.to_string()).collect::<Vec<_>>().join(".");
        ranges.peek().is_none()
            || ranges.any(|range| versions::accepts(&range, &version, Bare::Exact))
    }
}

/// The range of `a[b] >=1, <2; c` or of Poetry's `a = "^1"`, as npm would write it.
fn range(requirement: &str) -> Option<String> {
    let rest = requirement.split([';', '#', '@']).next()?;
    let rest =
        rest.split_once('"').map_or(rest, |(_, quoted)| quoted.split('"').next().unwrap_or(quoted));
    let is_bare = rest.starts_with(|c: char| c.is_ascii_digit());
    let start = if is_bare { 0 } else { rest.find(['<', '>', '=', '~', '^', '!'])? };
    let bounds =
        rest[start..].trim_end_matches([')', '\\', ' ']).split(',').map(|it| it.replace(' ', ""));
    let bounds =
        bounds.filter(|it| !it.starts_with('!') && it.contains(|c: char| c.is_ascii_digit()));
    let bounds: Vec<_> = bounds.map(|it| it.replace("~=", ">=").replace("==", "=")).collect();
    (!bounds.is_empty()).then(|| bounds.join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_is_read_in_each_form() {
        for (written, wanted) in [
            ("Django[argon2] >=4.2, <5.0; python_version > '3'", Some(">=4.2 <5.0")),
            ("django==4.2.1 \\", Some("=4.2.1")),
            ("django (~=4.2,!=4.2.1)", Some(">=4.2")),
            ("django = { version = \"^4.2\" }", Some("^4.2")),
            ("django = \"4.2.1\"", Some("4.2.1")),
            ("django = \"*\"", None),
            ("django @ git+file:///a?v=1", None),
            ("django  # >=5 soon", None),
        ] {
            assert_eq!(range(written).as_deref(), wanted, "{written}");
        }
    }
}
