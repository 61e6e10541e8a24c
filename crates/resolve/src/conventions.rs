//! How the projects of each language are laid out, for clients that must not know the language.

use sextant_facts::Language;
use sextant_index::File;

use crate::{Frameworks, rules};

/// What the people who write a language expect of a name or a path.
pub struct Conventions {
    /// Whether a path is that of tests, or of their fixtures.
    pub is_test_path: fn(&str) -> bool,
    /// A test is known by its declaration, in whatever file.
    pub has_inline_tests: bool,
    /// Whether a file of this name builds the product, or is built from something else.
    pub is_tooling: fn(&str) -> bool,
    /// The stems of files that stand for their folder: `index`.
    pub folder_stems: &'static [&'static str],
    /// The stems of other files whose opening comment describes their folder: `doc`.
    pub overview_stems: &'static [&'static str],
    /// Whether the first file's module holds the second's, so that they name each other as a
    /// matter of course.
    pub is_parent_module: fn(&File, &File) -> bool,
    /// The endings of the files that its sources are built into.
    pub built_endings: &'static [&'static str],
    /// How its stack traces give a frame, besides the forms that all share.
    pub frames: FrameForm,
    /// Parts of a path that show it to be an installed library's: `node_modules/`.
    pub library_paths: &'static [&'static str],
    /// Words that start a qualified name and say only "from here": `self`.
    pub relative_qualifiers: &'static [&'static str],
    /// Some of its names may be written in any case.
    pub ignores_case: bool,
    /// Whether the language itself uses a definition of this name: `__eq__`.
    pub is_called_implicitly: fn(&str) -> bool,
    /// The names of the function at which a program starts.
    pub main_functions: &'static [&'static str],
    /// The stem of the file at which a program starts.
    pub main_module: Option<&'static str>,
    /// The files that declare what can be run or imported.
    pub manifests: &'static [Manifest],
    /// How its frameworks reach code.
    pub frameworks: &'static Frameworks,
}

impl Conventions {
    /// Those of a language, or of files in none.
    pub fn of(language: Option<Language>) -> &'static Self {
        rules::of(language).conventions()
    }

    /// Those of the language that a path is written in.
    pub fn of_path(path: &str) -> &'static Self {
        Self::of(sextant_syntax::dialect_of(path).language())
    }

    /// Whether a definition of this name runs although no code names it.
    pub fn is_run_unnamed(&self, name: &str) -> bool {
        self.main_functions.contains(&name) || (self.is_called_implicitly)(name)
    }

    /// Those of every language, for when it is not known which is meant.
    pub fn all() -> impl Iterator<Item = (Language, &'static Self)> + Clone {
        Language::ALL.iter().map(|&language| (language, Self::of(Some(language))))
    }
}

/// Whether a path is, by the conventions of its language, that of tests or of their fixtures.
pub fn is_test_path(path: &str) -> bool {
    (Conventions::of_path(path).is_test_path)(path)
}

/// Whether a file is a changelog, a migration or the like.
pub fn is_record(file: &File) -> bool {
    let stem = file.name().rsplit_once('.').map_or(file.name(), |(stem, _)| stem);
    let is_log =
        ["changelog", "changes", "history", "news"].iter().any(|it| it.eq_ignore_ascii_case(stem));
    let is_archive = |name: &str| {
        ["migrations", "migrate", "releases", "changelog"]
            .iter()
            .any(|it| it.eq_ignore_ascii_case(name))
    };
    (is_log && !file.dialect().is_source()) || file.folder().split('/').any(is_archive)
}

/// A way of writing a stack trace that only some languages have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrameForm {
    /// None: `at f (a:3:1)`, or `a:3: message`.
    Usual,
    /// `a:3: in f` and `a in f(x)`, the outermost first.
    Suffixed,
    /// The place, indented, under a line that names the function.
    TwoLines,
    /// `at com.shop.Cart.total(a:3)`, in which the package stands for the file's folders.
    Packaged,
}

/// A kind of file that describes a package.
pub struct Manifest {
    /// Its file name.
    pub name: &'static str,
    /// What its text declares. None if it cannot be parsed.
    pub entry_points: fn(&str) -> Option<Vec<EntryPoint>>,
}

/// Something that a manifest says can be run or imported.
pub struct EntryPoint {
    /// What a person types to run it. None for a library.
    pub command: Option<String>,
    /// Where its code is.
    pub code: EntryCode,
}

/// Where an [`EntryPoint`] starts. Paths are from the manifest's folder.
pub enum EntryCode {
    /// In the source file at this path.
    Source(String),
    /// In the first of these paths that is a source file, or is built from one.
    Built(Vec<String>),
    /// At a function.
    Function {
        /// Its module, as a dotted name.
        module: String,
        /// Its name.
        name: String,
    },
}
