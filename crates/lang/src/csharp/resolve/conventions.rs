//! How C# projects are laid out, and what their frameworks call.

use sextant_facts::{Flags, Kind};
use sextant_resolve::language::Words;
use sextant_resolve::{Conventions, Definition, FrameForm, Frameworks};

use crate::test_paths;

pub(in crate::csharp) static CONVENTIONS: Conventions = Conventions {
    is_test_path: |path| {
        let (folders, _) = sextant_index::tree::split(path);
        let is_project_of_tests = |it: &str| it.ends_with("Tests") || it.ends_with(".Test");
        test_paths::is_usual(path) || folders.split('/').any(is_project_of_tests)
    },
    has_inline_tests: true,
    is_tooling: is_generated,
    folder_stems: &[],
    overview_stems: &[],
    is_parent_module: |_, _| false,
    built_endings: &[],
    frames: FrameForm::Packaged,
    library_paths: &[".nuget/packages/"],
    relative_qualifiers: &["this", "base"],
    ignores_case: false,
    is_called_implicitly: |name| PATTERN_MEMBERS.contains(name),
    main_functions: &["Main"],
    main_module: Some("Program"),
    manifests: &[],
    frameworks: &Frameworks {
        is_inert: |name| INERT_ATTRIBUTES.contains(name),
        reflects_on_state: true,
        caller,
        ..Frameworks::NONE
    },
};

fn is_generated(name: &str) -> bool {
    [".g.cs", ".g.i.cs", ".Designer.cs", ".generated.cs"].iter().any(|end| name.ends_with(end))
}

/// What `foreach`, `await`, `using`, an initialiser and the like look for by name.
static PATTERN_MEMBERS: Words = Words::new(
    "GetEnumerator GetAsyncEnumerator MoveNext MoveNextAsync Current GetAwaiter GetResult \
    IsCompleted Dispose DisposeAsync Deconstruct GetPinnableReference Add Slice AppendLiteral \
    AppendFormatted PrintMembers",
);

/// The attributes that only the compiler, the debugger or an analyser reads.
pub(in crate::csharp) static INERT_ATTRIBUTES: Words = Words::new(
    "Obsolete Serializable Flags AttributeUsage StructLayout MethodImpl Conditional Pure \
    SuppressMessage UnconditionalSuppressMessage ExcludeFromCodeCoverage EditorBrowsable \
    DebuggerDisplay DebuggerTypeProxy DebuggerStepThrough DebuggerHidden DebuggerBrowsable \
    DebuggerNonUserCode StackTraceHidden DoesNotReturn MemberNotNull MemberNotNullWhen NotNull \
    NotNullIfNotNull MaybeNull AllowNull DisallowNull SkipLocalsInit CLSCompliant ThreadStatic \
    SupportedOSPlatform UnsupportedOSPlatform RequiresUnreferencedCode RequiresDynamicCode \
    SetsRequiredMembers",
);

fn caller(definition: Definition<'_>) -> Option<&'static str> {
    let (name, is_method) = (definition.name(), definition.kind() == Kind::Method);
    let owner = definition.owner().map_or(name, Definition::name);
    let is_public = definition.has(Flags::EXPORTED);
    Some(match name {
        "Configure" | "ConfigureServices" if owner.starts_with("Startup") => {
            "the host calls it by name"
        }
        "Invoke" | "InvokeAsync" if is_method && is_public => "ASP.NET may call it by name",
        _ if is_public && (owner.ends_with("Controller") || owner.ends_with("Hub")) => {
            "ASP.NET may route requests to it"
        }
        _ if definition.has(Flags::PARTIAL) && is_method => "generated code may call it",
        _ => return None,
    })
}
