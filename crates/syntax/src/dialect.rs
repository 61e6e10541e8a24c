//! From a file's name to its dialect.

use sextant_facts::Dialect;

/// The dialect of the file at `path`, which uses `/`.
pub fn dialect_of(path: &str) -> Dialect {
    let name = path.rsplit('/').next().unwrap_or(path);
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    by_name(name).unwrap_or_else(|| match by_extension(&extension.to_ascii_lowercase()) {
        // `a.d.css.ts` declares what `a.css` exports.
        Dialect::TypeScript
            if stem.ends_with(".d") || (extension == "ts" && stem.contains(".d.")) =>
        {
            Dialect::TypeScriptDeclaration
        }
        Dialect::JavaScript | Dialect::Text if stem.ends_with(".min") => Dialect::Data,
        Dialect::C if extension == "C" => Dialect::Cpp,
        dialect => dialect,
    })
}

fn by_name(name: &str) -> Option<Dialect> {
    Some(match name {
        "package-lock.json" | "npm-shrinkwrap.json" | "pnpm-lock.yaml" | "go.sum" => Dialect::Data,
        "Gemfile" | "Rakefile" => Dialect::Ruby,
        "Pipfile" => Dialect::Toml,
        "CMakeLists.txt" => Dialect::Text,
        "README" | "CHANGELOG" | "CHANGES" | "NEWS" => Dialect::Prose,
        _ => return None,
    })
}

fn by_extension(extension: &str) -> Dialect {
    match extension {
        "py" | "pyw" => Dialect::Python,
        "pyi" => Dialect::PythonStub,
        "ipynb" => Dialect::Notebook,
        "js" | "jsx" | "mjs" | "cjs" => Dialect::JavaScript,
        "ts" | "mts" | "cts" => Dialect::TypeScript,
        "tsx" => Dialect::Tsx,
        "vue" => Dialect::Vue,
        "svelte" => Dialect::Svelte,
        "astro" => Dialect::Astro,
        "mdx" => Dialect::Mdx,
        "go" => Dialect::Go,
        "rs" => Dialect::Rust,
        "java" => Dialect::Java,
        "kt" => Dialect::Kotlin,
        "kts" => Dialect::KotlinScript,
        "c" => Dialect::C,
        "h" => Dialect::CHeader,
        "cc" | "cpp" | "cxx" | "c++" | "hh" | "hpp" | "hxx" | "h++" | "ipp" | "tcc" => Dialect::Cpp,
        "m" | "mm" => Dialect::ObjectiveC,
        "cs" => Dialect::CSharp,
        "swift" => Dialect::Swift,
        "rb" | "rake" | "gemspec" => Dialect::Ruby,
        "erb" | "rhtml" => Dialect::Erb,
        "php" => Dialect::Php,
        "scala" | "sbt" => Dialect::Scala,
        "lua" => Dialect::Lua,
        "ex" | "exs" => Dialect::Elixir,
        "sh" | "bash" => Dialect::Bash,
        "dart" => Dialect::Dart,
        "tf" | "tfvars" | "tofu" => Dialect::Terraform,
        "sql" | "psql" | "pgsql" | "ddl" => Dialect::Sql,
        "json" | "jsonc" => Dialect::Json,
        "toml" => Dialect::Toml,
        "yaml" | "yml" => Dialect::Yaml,
        "md" | "markdown" | "rst" | "txt" | "adoc" => Dialect::Prose,
        "lock" | "po" | "pot" | "map" | "svg" | "csv" | "tsv" | "jsonl" | "ndjson" | "geojson"
        | "log" | "eps" => Dialect::Data,
        "png" | "jpg" | "jpeg" | "gif" | "webp" | "avif" | "ico" | "icns" | "bmp" | "tif"
        | "tiff" | "pdf" | "mo" | "zip" | "gz" | "tgz" | "bz2" | "xz" | "zst" | "7z" | "tar"
        | "jar" | "whl" | "class" | "pyc" | "o" | "a" | "so" | "dylib" | "dll" | "exe" | "wasm"
        | "rlib" | "woff" | "woff2" | "ttf" | "otf" | "eot" | "mp3" | "mp4" | "mov" | "wav"
        | "ogg" | "webm" | "sqlite" | "sqlite3" | "npy" | "npz" | "parquet" | "onnx"
        | "safetensors" => Dialect::Binary,
        _ => Dialect::Text,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_decides() {
        for (path, dialect) in [
            ("a.b/cart.PY", Dialect::Python),
            ("types/index.d.ts", Dialect::TypeScriptDeclaration),
            ("jquery.min.js", Dialect::Data),
            ("web/package-lock.json", Dialect::Data),
            ("a.py/Makefile", Dialect::Text),
            (".env", Dialect::Text),
        ] {
            assert_eq!(dialect_of(path), dialect, "{path}");
        }
    }
}
