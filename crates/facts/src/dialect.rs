//! What kind of text a file holds.

use bitcode::{Decode, Encode};

/// How to parse a file. It follows from the file's name alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Encode, Decode)]
#[allow(missing_docs, reason = "most variants are a language's name")]
pub enum Dialect {
    Python,
    PythonStub,
    /// With JSX allowed.
    JavaScript,
    TypeScript,
    TypeScriptDeclaration,
    Tsx,
    Vue,
    Svelte,
    Go,
    Rust,
    Java,
    Kotlin,
    C,
    /// A `.h` file, which may be C, C++ or Objective-C.
    CHeader,
    Cpp,
    /// A `.m` file, which may also be MATLAB's, or a `.mm` file.
    ObjectiveC,
    CSharp,
    Swift,
    Ruby,
    Php,
    Scala,
    Lua,
    Elixir,
    Bash,
    Dart,
    Terraform,
    Sql,
    Json,
    Toml,
    Yaml,
    /// Markdown, reStructuredText or plain text.
    Prose,
    /// Any other text. It is ranked by its words.
    Text,
    /// Text that no prompt is about: lock files, translations, source maps, minified code. It is
    /// tracked and searchable, but not ranked.
    Data,
    /// Known from its name not to be text. It is never opened.
    Binary,
}

/// Dialects that share import rules, and whose names can refer to each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs, reason = "each variant is a language's name")]
pub enum Language {
    Python,
    /// JavaScript too.
    TypeScript,
    Go,
    Rust,
    Java,
    Kotlin,
    /// C++ and Objective-C too.
    C,
    CSharp,
    Swift,
    Ruby,
    Php,
    Scala,
    Lua,
    Elixir,
    Bash,
    Dart,
    Terraform,
    Sql,
}

impl Dialect {
    /// The programming language, for source code.
    pub fn language(self) -> Option<Language> {
        Some(match self {
            Self::Python | Self::PythonStub => Language::Python,
            Self::JavaScript
            | Self::TypeScript
            | Self::TypeScriptDeclaration
            | Self::Tsx
            | Self::Vue
            | Self::Svelte => Language::TypeScript,
            Self::Go => Language::Go,
            Self::Rust => Language::Rust,
            Self::Java => Language::Java,
            Self::Kotlin => Language::Kotlin,
            Self::C | Self::CHeader | Self::Cpp | Self::ObjectiveC => Language::C,
            Self::CSharp => Language::CSharp,
            Self::Swift => Language::Swift,
            Self::Ruby => Language::Ruby,
            Self::Php => Language::Php,
            Self::Scala => Language::Scala,
            Self::Lua => Language::Lua,
            Self::Elixir => Language::Elixir,
            Self::Bash => Language::Bash,
            Self::Dart => Language::Dart,
            Self::Terraform => Language::Terraform,
            Self::Sql => Language::Sql,
            Self::Json
            | Self::Toml
            | Self::Yaml
            | Self::Prose
            | Self::Text
            | Self::Data
            | Self::Binary => return None,
        })
    }

    /// Whether it is source code in a language that we parse.
    pub fn is_source(self) -> bool {
        self.language().is_some()
    }
}

impl Language {
    /// Every language.
    pub const ALL: &[Self] = &[
        Self::Python,
        Self::TypeScript,
        Self::Go,
        Self::Rust,
        Self::Java,
        Self::Kotlin,
        Self::C,
        Self::CSharp,
        Self::Swift,
        Self::Ruby,
        Self::Php,
        Self::Scala,
        Self::Lua,
        Self::Elixir,
        Self::Bash,
        Self::Dart,
        Self::Terraform,
        Self::Sql,
    ];
}
