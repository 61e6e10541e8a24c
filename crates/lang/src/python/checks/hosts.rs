//! Programs that run a file with globals of their own, and the signs by which each is known.

use sextant_facts::{Kind, MentionKind, Origin, Role, ScopeId, Symbol};
use sextant_index::tree::join;
use sextant_index::{File, Folder};
use sextant_resolve::is_test_path;
use sextant_resolve::language::{Words, ancestors};
use sextant_verify::view::{FileFacts, TreeFacts};

use self::Sign::{
    Beside, Decorator, Header, Hook, Imports, Path, Requires, Sandboxed, Script, Uses,
};
use crate::globs::fits;
use crate::python::directives::DATABRICKS_HEADER;

pub(super) struct Host {
    /// Any one of these shows it.
    signs: &'static [Sign],
    names: Words,
    /// It also supplies names that no list can have, such as those of other scripts.
    pub(super) is_open: bool,
}

const DATABRICKS: &str =
    "dbutils display displayHTML getArgument sc spark sql sqlContext table udf";

static HOSTS: [Host; 18] = [
    // A Databricks notebook shares its globals with any that runs it.
    Host::open(&[Header(DATABRICKS_HEADER)], DATABRICKS),
    // Databricks' jobs, and Spark's shell.
    Host::closed(&[Uses("spark dbutils sqlContext displayHTML")], DATABRICKS),
    // IPython, whose magics bind names too.
    Host::open(&[Path("**/*.ipynb"), Uses("get_ipython")], "get_ipython display In Out _ __ ___"),
    Host::closed(&[Uses("display")], "display"),
    // Settings that traitlets loads, as for Jupyter.
    Host::closed(
        &[Path("**/jupyter*_config.py"), Path("**/ipython*_config.py"), Script("**/*config.py")],
        "c get_config load_subconfig",
    ),
    // qutebrowser's settings.
    Host::closed(&[Path("**/qutebrowser/config.py"), Script("**/config.py")], "c config"),
    // Sphinx's settings.
    Host::closed(&[Path("**/conf.py")], "tags"),
    // LLVM's test runner.
    Host::closed(&[Path("**/lit*.cfg.py")], "config lit_config"),
    // dmgbuild's settings.
    Host::closed(&[Script("**/*dmg*.py"), Requires("dmgbuild")], "defines"),
    // SCons and PlatformIO, where `Import` binds whatever another script exported.
    Host::open(
        &[Path("**/SCons*.py"), Uses("Import SConscript DefaultEnvironment")],
        "Import Export Return SConscript Environment DefaultEnvironment Glob ARGUMENTS",
    ),
    Host::closed(&[Uses("snakemake")], "snakemake"),
    Host::closed(&[Uses("gdb")], "gdb"),
    // line_profiler and memory_profiler.
    Host::closed(&[Decorator("profile")], "profile"),
    // Home Assistant's `python_script`, with the modules that RestrictedPython lends it.
    Host::closed(
        &[Sandboxed("**/python_scripts/*.py")],
        "hass data logger output time datetime dt_util math random string",
    ),
    // Home Assistant's pyscript, which has a global for each domain of entities.
    Host::open(
        &[Script("**/pyscript/**"), Decorator("state_trigger time_trigger event_trigger")],
        "hass log state task event service pyscript calendar select",
    ),
    // web2py, which runs the models and then a controller in one namespace.
    Host::open(
        &[
            Script("**/applications/*/models/**"),
            Script("**/applications/*/controllers/*"),
            Beside("controllers/appadmin.py"),
        ],
        "request response session cache redirect T URL HTTP DAL Field SQLFORM",
    ),
    // Pygame Zero.
    Host::closed(
        &[Imports("pgzrun"), Requires("pgzero"), Hook("draw")],
        "Actor Rect ZRect animate clock images keyboard keymods keys mouse music screen sounds tone",
    ),
    // Panda3D, whose `ShowBase` adds to the built-ins.
    Host::closed(
        &[Imports("direct"), Requires("panda3d")],
        "base render render2d aspect2d pixel2d hidden camera loader taskMgr jobMgr eventMgr \
        messenger bboard directNotify globalClock vfs",
    ),
];

impl Host {
    const fn closed(signs: &'static [Sign], names: &'static str) -> Self {
        Self { signs, names: Words::new(names), is_open: false }
    }

    const fn open(signs: &'static [Sign], names: &'static str) -> Self {
        Self { signs, names: Words::new(names), is_open: true }
    }

    pub(super) fn gives(&self, name: &str) -> bool {
        self.names.contains(name)
    }
}

/// The hosts of which a file shows some sign.
pub(super) fn of<'s>(
    tree: TreeFacts<'_, 's>,
    source: FileFacts<'s>,
) -> Vec<(&'static Host, Sureness)> {
    let shown = |host: &'static Host| {
        let signs = host.signs.iter().filter(|sign| sign.is_shown(tree, source));
        Some((host, signs.map(|sign| sign.sureness()).max()?))
    };
    HOSTS.iter().filter_map(shown).collect()
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sureness {
    /// An ordinary file may show the same sign.
    Likely,
    Sure,
}

#[derive(Clone, Copy)]
enum Sign {
    /// The file has this comment.
    Header(&'static str),
    /// Nothing imports it, and its path fits a pattern that only the host asks for.
    Path(&'static str),
    /// It imports this package.
    Imports(&'static str),
    /// Nothing imports it, it is no test, and its path fits this pattern.
    Script(&'static str),
    /// The same, and it imports nothing.
    Sandboxed(&'static str),
    /// Nothing imports it, and a folder above it holds this path.
    Beside(&'static str),
    /// A manifest above it names this distribution.
    Requires(&'static str),
    /// Nothing imports it, and it defines this function for the host to call, but never calls it.
    Hook(&'static str),
    /// It leaves one of these names unbound, which are known for being supplied.
    Uses(&'static str),
    /// The same, for decorators.
    Decorator(&'static str),
}

impl Sign {
    fn sureness(self) -> Sureness {
        if matches!(self, Header(_) | Path(_) | Imports(_)) {
            Sureness::Sure
        } else {
            Sureness::Likely
        }
    }

    fn is_shown<'s>(
        self,
        tree: TreeFacts<'_, 's>,
        FileFacts { file, facts }: FileFacts<'s>,
    ) -> bool {
        let stands_alone = || tree.importers(file).is_empty();
        let is_script =
            |pattern| fits(pattern, file.path()) && !is_test_path(file.path()) && stands_alone();
        let unbound = |names: &'static str| {
            let ids: Vec<_> = names.split(' ').filter_map(|it| facts.names.find(it)).collect();
            facts.references.iter().filter(move |it| {
                ids.contains(&it.name)
                    && it.role != Role::Injected
                    && matches!(it.origin, Origin::Free(_))
                    && facts.globs.is_empty()
            })
        };
        let folders = || ancestors(file.folder());
        match self {
            Header(comment) => facts.has_mention(MentionKind::Directive, comment),
            Path(pattern) => fits(pattern, file.path()) && stands_alone(),
            Imports(package) => facts
                .imports
                .iter()
                .any(|it| facts[it.specifier].split('.').next() == Some(package)),
            Script(pattern) => is_script(pattern),
            Sandboxed(pattern) => facts.imports.is_empty() && is_script(pattern),
            Beside(path) => {
                folders().any(|it| tree.file(&join(it, path)).is_some()) && stands_alone()
            }
            Requires(package) => {
                (folders().filter_map(|it| tree.folder(it)).flat_map(Folder::files))
                    .any(|it| is_manifest(it) && tree.may_name_package(it, package))
            }
            Hook(name) => {
                let is_hook = |(id, it): (_, &Symbol)| {
                    it.kind == Kind::Function
                        && it.scope == ScopeId::FILE
                        && facts.references.iter().all(|it| it.origin != Origin::Bound(id))
                };
                facts.symbols_named(name).any(is_hook) && stands_alone()
            }
            Uses(names) => unbound(names).any(|it| !it.role.is_tentative()),
            Decorator(names) => unbound(names).any(|it| it.role == Role::Decorator),
        }
    }
}

fn is_manifest(file: &File) -> bool {
    matches!(file.name(), "pyproject.toml" | "setup.cfg" | "setup.py" | "Pipfile")
        || file.name().starts_with("requirements")
}
