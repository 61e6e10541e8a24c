//! What a project may get from outside the tree: the standard library, NuGet packages and the
//! generators that come with them. None of those is read, so most of this is about ruling them out.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};
use sextant_resolve::language::Words;

use super::msbuild::{Evaluated, Item};

/// The newest .NET whose names the tables hold.
const NEWEST_RELEASE: u32 = 10;

/// The types of the namespaces that are imported most.
static STANDARD_TYPES: LazyLock<FxHashMap<&str, FxHashSet<&str>>> = LazyLock::new(|| {
    let sections = include_str!("standard_types.txt").split("\n\n");
    let sections = sections.filter_map(|it| it.split_once(':'));
    sections.map(|(namespace, types)| (namespace, types.split_whitespace().collect())).collect()
});

/// Packages that bring no name but the standard library's: analysers, versioning, polyfills.
static SILENT_PACKAGES: Words = Words::new(
    "MinVer PolySharp Nullable IsExternalInit DotNet.ReproducibleBuilds \
    Microsoft.NETFramework.ReferenceAssemblies Microsoft.CodeAnalysis.NetAnalyzers \
    Microsoft.CodeAnalysis.PublicApiAnalyzers Microsoft.CodeAnalysis.BannedApiAnalyzers \
    StyleCop.Analyzers Roslynator.Analyzers SonarAnalyzer.CSharp Meziantou.Analyzer",
);

/// Parts of the standard library that older releases get as packages, beside those that bear the
/// name of a namespace in the tables. Not every `System` package is one: `System.Reactive` is not.
static BACK_PORTS: Words = Words::new(
    "Microsoft.CSharp Microsoft.Bcl.AsyncInterfaces Microsoft.Bcl.HashCode Microsoft.Bcl.TimeProvider \
    System.Collections.NonGeneric System.ComponentModel.Annotations System.Console \
    System.ComponentModel.TypeConverter System.Diagnostics.Debug System.Diagnostics.DiagnosticSource \
    System.Dynamic.Runtime System.IO.FileSystem System.IO.Pipelines System.Memory \
    System.Net.Http.Json System.Numerics.Vectors System.Reflection.Emit \
    System.Reflection.Emit.Lightweight System.Reflection.Extensions System.Reflection.Metadata \
    System.Reflection.TypeExtensions System.Runtime System.Runtime.CompilerServices.Unsafe \
    System.Runtime.Extensions System.Text.Encoding.CodePages System.Text.Encodings.Web \
    System.Threading.Tasks.Extensions System.ValueTuple",
);

/// Whether a namespace is one of the platform's, which a project can only add to.
pub(in crate::csharp) fn is_platform_namespace(namespace: &str) -> bool {
    matches!(namespace.split('.').next(), Some("System" | "Microsoft" | "Windows"))
}

/// Whether a project that declares something in this namespace fills a gap in an older release.
pub(in crate::csharp) fn is_system_namespace(namespace: &str) -> bool {
    namespace.split('.').next() == Some("System")
}

/// Whether the standard library has a type in a namespace; none if the tables do not say.
pub(in crate::csharp) fn standard_library_has(namespace: &str, name: &str) -> Option<bool> {
    let Some(types) = STANDARD_TYPES.get(namespace) else {
        return (!is_platform_namespace(namespace)).then_some(false);
    };
    Some(types.contains(name) || types.contains(format!("{name}Attribute").as_str()))
}

pub(in crate::csharp) fn is_standard_type(name: &str) -> bool {
    STANDARD_TYPES.keys().any(|namespace| standard_library_has(namespace, name) == Some(true))
}

/// Whether some build of a project has nothing but its sources, the projects that it references
/// and a standard library that the tables cover.
pub(super) fn is_self_contained(project: &Evaluated) -> bool {
    let frameworks = project.values("targetframework").chain(project.values("targetframeworks"));
    let is_silent = |item: &Item| match item.kind.as_str() {
        _ if item.is_removal => true,
        "PackageReference" | "GlobalPackageReference" => {
            SILENT_PACKAGES.contains(&item.value)
                || BACK_PORTS.contains(&item.value)
                || STANDARD_TYPES.contains_key(item.value.as_str())
                || item.value.starts_with("Microsoft.SourceLink.")
        }
        "Reference" => {
            (item.value.starts_with("System") || BACK_PORTS.contains(&item.value))
                && item.metadata("HintPath").is_none()
        }
        "ProjectReference" => item.metadata("OutputItemType").is_none(),
        "EmbeddedResource" => item.metadata("StronglyTypedClassName").is_none(),
        kind => !matches!(kind, "FrameworkReference" | "COMReference" | "Analyzer"),
    };
    project.sdks == ["Microsoft.NET.Sdk"]
        && frameworks.flat_map(|it| it.split(';')).any(is_covered)
        && project.items.iter().all(is_silent)
}

/// `net8.0` is, but not `net48` or `net8.0-windows`, which have more types.
fn is_covered(framework: &str) -> bool {
    let framework = framework.trim();
    let release = framework.strip_prefix("net").and_then(|it| it.strip_suffix(".0")?.parse().ok());
    release.is_some_and(|it: u32| it <= NEWEST_RELEASE)
        || framework.starts_with("netstandard")
        || framework.starts_with("netcoreapp")
}
