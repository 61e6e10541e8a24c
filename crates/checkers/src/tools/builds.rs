//! The builds of the JVM and of .NET, as far as compiling.

use itertools::Itertools;
use sextant_index::Folder;
use sextant_index::tree::split;

use super::Project;
use crate::checker::{Checker, Family, Tool};
use crate::diagnostic::Reading;
use crate::paths::{self, extension};
use crate::platform;
use crate::site::{Failure, Site};

static JVM: Family = Family {
    name: "jvm",
    reads: |_| true,
    outputs: &["target", "build", ".gradle", ".kotlin"],
    writes_anywhere: true,
    variables: &["JAVA", "MAVEN", "GRADLE"],
};
static DOTNET: Family = Family {
    name: "dotnet",
    reads: |_| true,
    outputs: &["bin", "obj"],
    writes_anywhere: true,
    variables: &["DOTNET", "MSBUILD"],
};

struct Kind {
    name: &'static str,
    family: &'static Family,
    program: &'static str,
    /// The script by which a project brings its own version.
    wrapper: Option<&'static str>,
    /// The names or endings of the files that start a build, the widest first.
    manifests: &'static [&'static str],
    sources: &'static [&'static str],
    /// What it is asked for, and then what takes that in.
    goals: &'static [&'static str],
    /// Plain output, and no server left running.
    flags: &'static [&'static str],
    /// How it starts to say why a build failed.
    refusal: &'static str,
}

const JVM_SOURCES: &[&str] = &["java", "kt", "scala", "groovy"];
static KINDS: [Kind; 3] = [
    Kind {
        name: "maven",
        family: &JVM,
        program: "mvn",
        wrapper: Some("mvnw"),
        manifests: &["pom.xml"],
        sources: JVM_SOURCES,
        goals: &["test-compile", "test", "package", "verify", "install"],
        flags: &["--batch-mode", "--quiet", "--fail-at-end"],
        refusal: "[ERROR]",
    },
    Kind {
        name: "gradle",
        family: &JVM,
        program: "gradle",
        wrapper: Some("gradlew"),
        manifests: &["settings.gradle", "settings.gradle.kts", "build.gradle", "build.gradle.kts"],
        sources: JVM_SOURCES,
        goals: &["testClasses", "test", "check", "build"],
        flags: &["--console=plain", "--quiet", "--continue", "--no-daemon"],
        refusal: "What went wrong",
    },
    Kind {
        name: "dotnet",
        family: &DOTNET,
        program: "dotnet",
        wrapper: None,
        manifests: &[".slnx", ".sln", ".csproj", ".fsproj", ".vbproj"],
        sources: &["cs", "fs", "vb", "razor", "cshtml"],
        goals: &["build", "test"],
        flags: &["--nologo", "-v:quiet", "-nodeReuse:false", "-p:UseSharedCompilation=false"],
        refusal: ": error ",
    },
];

struct Build {
    kind: &'static Kind,
    folder: String,
    args: Vec<String>,
}

impl Kind {
    fn is_manifest(&self, name: &str) -> bool {
        self.manifests.iter().any(|it| fits(name, it))
    }

    fn manifest_in<'f>(&self, folder: &'f Folder) -> Option<&'f str> {
        self.manifests
            .iter()
            .find_map(|it| folder.files().map(|file| file.name()).find(|name| fits(name, it)))
    }
}

fn fits(name: &str, manifest: &str) -> bool {
    if manifest.starts_with('.') { name.ends_with(manifest) } else { name == manifest }
}

pub(super) fn detect(project: &Project<'_>) -> Vec<Checker> {
    let mut checkers: Vec<Checker> = Vec::new();
    for (folder, kind) in project.folders.iter().cartesian_product(&KINDS) {
        let (at, Some(manifest)) = (folder.path(), kind.manifest_in(folder)) else { continue };
        // The outermost build takes in the others, and a project with two builds needs only one.
        if checkers
            .iter()
            .any(|it| it.family.name == kind.family.name && paths::is_within(at, &it.folder))
        {
            continue;
        }
        let wrapper = kind.wrapper.and_then(|it| platform::program_in(&project.place(at), it));
        let program = (kind.program, wrapper.or_else(|| paths::on_path(kind.program)));
        // A folder may have several solutions, and a name that starts with `-` is no flag.
        let named = kind.wrapper.is_none().then(|| format!("./{manifest}"));
        let args = [kind.goals[0].to_owned()].into_iter().chain(named).collect_vec();
        let tool = Build { kind, folder: at.to_owned(), args: args.clone() };
        checkers.push(project.checker((kind.name, kind.family), at, program, &args, tool));
    }
    checkers
}

impl Tool for Build {
    fn concerns(&self, path: &str) -> bool {
        self.covers(path)
            || paths::is_within(path, &self.folder) && self.kind.is_manifest(split(path).1)
    }

    fn covers(&self, path: &str) -> bool {
        paths::is_within(path, &self.folder) && self.kind.sources.contains(&extension(path))
    }

    fn run(&self, site: &Site<'_>) -> Result<Reading, Failure> {
        let printed = site.run(site.command()?.args(&self.args).args(self.kind.flags))?;
        // Maven labels each line of a message, and says it all again in its summary.
        let output = printed.both().replace("\n[ERROR]   ", "\n  ");
        let diagnostics = site.read(&output).into_iter().unique_by(|it| {
            (it.path.clone(), it.line, it.column, it.message.split(';').next().map(str::to_owned))
        });
        let reading = Reading { is_opaque: true, ..Reading::of(diagnostics.collect()) };
        printed.vouches_or_refuses(reading, self.kind.refusal)
    }

    fn is_run_by(&self, program: &str, args: &[&str]) -> bool {
        let is_harmless =
            |it: &&&str| ["clean", "-q", "-B", "-o"].contains(it) || self.kind.flags.contains(it);
        let asked = args.iter().filter(|it| !is_harmless(it)).collect_vec();
        [Some(self.kind.program), self.kind.wrapper].contains(&Some(program))
            && !asked.is_empty()
            && asked.iter().all(|it| self.kind.goals.contains(it))
    }
}
