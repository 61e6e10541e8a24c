//! What kind of text a file holds.

use bitcode::{Decode, Encode};

/// How to parse a file. It follows from the file's name or, where that says little, from its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Encode, Decode)]
#[allow(missing_docs, reason = "most variants are a language's name")]
pub enum Dialect {
    Python,
    PythonStub,
    /// A Jupyter notebook: JSON, with Python in its cells.
    Notebook,
    /// With JSX allowed.
    JavaScript,
    TypeScript,
    TypeScriptDeclaration,
    Tsx,
    Vue,
    Svelte,
    Astro,
    Mdx,
    /// The template of an Angular component, in a file of its own.
    Angular,
    Go,
    Rust,
    Java,
    Kotlin,
    KotlinScript,
    C,
    /// A `.h` file, which may be C, C++ or Objective-C.
    CHeader,
    Cpp,
    /// A `.m` file, which may also be MATLAB's, or a `.mm` file.
    ObjectiveC,
    CSharp,
    Swift,
    Ruby,
    /// Any text, with Ruby between `<%` and `%>`.
    Erb,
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
            Self::Python | Self::PythonStub | Self::Notebook => Language::Python,
            Self::JavaScript
            | Self::TypeScript
            | Self::TypeScriptDeclaration
            | Self::Tsx
            | Self::Vue
            | Self::Svelte
            | Self::Astro
            | Self::Mdx
            | Self::Angular => Language::TypeScript,
            Self::Go => Language::Go,
            Self::Rust => Language::Rust,
            Self::Java => Language::Java,
            Self::Kotlin | Self::KotlinScript => Language::Kotlin,
            Self::C | Self::CHeader | Self::Cpp | Self::ObjectiveC => Language::C,
            Self::CSharp => Language::CSharp,
            Self::Swift => Language::Swift,
            Self::Ruby | Self::Erb => Language::Ruby,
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

    /// Whether it is markup that a compiler makes a module of, whose default export is named
    /// after the file.
    pub fn is_component(self) -> bool {
        matches!(self, Self::Vue | Self::Svelte | Self::Astro | Self::Mdx)
    }

    /// Whether it is markup with expressions in it, and no module of its own.
    pub fn is_template(self) -> bool {
        matches!(self, Self::Angular | Self::Erb)
    }

    /// Whether it is mostly sentences.
    pub fn is_prose(self) -> bool {
        matches!(self, Self::Prose | Self::Mdx)
    }
}

impl Language {
    /// The first of the languages that can use each other's definitions.
    pub fn family(self) -> Self {
        if self == Self::Kotlin { Self::Java } else { self }
    }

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
