//! The aliases that a framework gives by itself, and those that a bundler's settings spell out.
//!
//! Settings are code, and are never run: only a path that is put together from literals is read.

use std::sync::Arc;

use elsa::sync::FrozenMap;
use oxc::allocator::Allocator;
use oxc::ast::ast::*;
use oxc::ast_visit::{Visit, walk};
use oxc::parser::Parser;
use oxc::span::SourceType;
use rustc_hash::FxHashMap;
use sextant_facts::Language;
use sextant_index::tree::{join, split};
use sextant_index::{BlobId, File, Snapshot};
use sextant_resolve::language::{ancestors, normalise};

use crate::typescript::extract::setting;

/// How the names of their files start.
const TOOLS: [&str; 13] = [
    "astro.config.",
    "craco.config.",
    "docusaurus.config.",
    "electron.vite.config.",
    "nuxt.config.",
    "quasar.config.",
    "rsbuild.config.",
    "rspack.config.",
    "svelte.config.",
    "vite.config.",
    "vitest.config.",
    "vue.config.",
    "webpack.",
];
/// Stands for the root at the start of a path that has been made absolute.
const ROOT: &str = "\0";
/// Constants may be made from each other, and in a cycle.
const MAX_STEPS: usize = 8;

pub(crate) struct Alias {
    /// It fits a specifier that is this, or that goes on with a `/`.
    pub(crate) name: String,
    /// From the root, the likeliest first. There is none if we cannot tell.
    pub(crate) targets: Vec<String>,
}

impl Alias {
    /// The paths that a specifier stands for, if the alias fits it.
    pub(crate) fn paths(&self, specifier: &str) -> Option<Vec<String>> {
        let rest =
            specifier.strip_prefix(&self.name).filter(|it| it.is_empty() || it.starts_with('/'))?;
        Some(self.targets.iter().filter_map(|it| normalise(it, rest)).collect())
    }
}

/// The aliases of each settings file, which is read when it is first needed.
pub(crate) struct Aliases {
    by_folder: FxHashMap<String, Vec<String>>,
    /// By text too, since these files are source, whose changes do not renew the layout.
    read: FrozenMap<(String, Option<BlobId>), Vec<Alias>>,
}

impl Aliases {
    pub(crate) fn of(snapshot: &Snapshot<'_>) -> Arc<Self> {
        snapshot.layout(|| {
            let folders = snapshot.tree().top().all_folders().filter_map(|folder| {
                let files = TOOLS.iter().flat_map(|it| folder.files_starting_with(it));
                let files = files.filter(|it| it.language() == Some(Language::TypeScript));
                let paths: Vec<_> = files.map(|it| it.path().to_owned()).collect();
                (!paths.is_empty()).then(|| (folder.path().to_owned(), paths))
            });
            Self { by_folder: folders.collect(), read: FrozenMap::default() }
        })
    }

    /// Those of the folders above a file, the nearest first, each with its settings' folder.
    pub(crate) fn around<'a>(
        &'a self,
        snapshot: &'a Snapshot<'_>,
        file: &'a File,
    ) -> impl Iterator<Item = (&'a str, &'a Alias)> {
        let paths = ancestors(file.folder()).filter_map(|it| self.by_folder.get(it)).flatten();
        paths.filter_map(|it| snapshot.file(it)).flat_map(move |settings| {
            let key = (settings.path().to_owned(), settings.hash());
            let aliases = self
                .read
                .get(&key)
                .unwrap_or_else(|| self.read.insert(key, read(snapshot, settings)));
            aliases.iter().map(|it| (settings.folder(), it))
        })
    }
}

fn read(snapshot: &Snapshot<'_>, file: &File) -> Vec<Alias> {
    let mut reader = Reader {
        file,
        constants: FxHashMap::default(),
        homes: FxHashMap::default(),
        aliases: Vec::new(),
    };
    // The index has seen that it does not nest too deeply.
    let text = snapshot.text(file).filter(|_| file.skip().is_none()).unwrap_or_default();
    let allocator = Allocator::default();
    let program = Parser::new(&allocator, text, SourceType::ts()).parse().program;
    reader.visit_program(&program);
    let Reader { mut aliases, homes, .. } = reader;
    let inside = |name: &str| join(file.folder(), name);
    let home =
        |key, usual: Vec<String>| homes.get(key).map_or(usual, |it| Vec::from_iter(it.clone()));
    let given = match file.name().split('.').next() {
        Some("svelte") => vec![("$lib", home("lib", vec![inside("src/lib")]))],
        Some("vite")
            if text.contains("sveltekit")
                && snapshot.folder(file.folder()).is_some_and(|it| {
                    it.files_starting_with("svelte.config.").next().is_none()
                }) =>
        {
            vec![("$lib", home("lib", vec![inside("src/lib")]))]
        }
        Some("nuxt") => {
            let root = vec![file.folder().to_owned()];
            let app = snapshot.folder(&inside("app")).map(|it| it.path().to_owned());
            let source = home("srcDir", app.into_iter().chain(root.clone()).collect());
            let shared = vec![inside("shared")];
            vec![
                ("~", source.clone()),
                ("@", source),
                ("~~", root.clone()),
                ("@@", root),
                ("#shared", shared),
            ]
        }
        Some("vue") => vec![("@", vec![inside("src")])],
        Some("docusaurus") => vec![("@site", vec![file.folder().to_owned()])],
        _ => Vec::new(),
    };
    aliases
        .extend(given.into_iter().map(|(name, targets)| Alias { name: name.to_owned(), targets }));
    aliases.sort_by_key(|it| std::cmp::Reverse(it.name.len()));
    aliases
}

struct Reader<'f> {
    file: &'f File,
    /// The strings and paths that variables hold.
    constants: FxHashMap<String, String>,
    /// The settings that move a framework's own folders. None if we cannot tell where to.
    homes: FxHashMap<&'static str, Option<String>>,
    aliases: Vec<Alias>,
}

impl<'a> Visit<'a> for Reader<'_> {
    fn visit_variable_declarator(&mut self, it: &VariableDeclarator<'a>) {
        if let (Some(name), Some(value)) = (it.id.get_identifier_name(), &it.init) {
            if matches!(name.as_str(), "alias" | "aliases") {
                self.table(value);
            }
            let text = self.text(value, MAX_STEPS);
            self.constants.extend(text.map(|text| (name.to_string(), text)));
        }
        walk::walk_variable_declarator(self, it);
    }

    fn visit_object_property(&mut self, it: &ObjectProperty<'a>) {
        match it.key.static_name().as_deref() {
            Some("alias") => self.table(&it.value),
            Some("srcDir") => _ = self.homes.insert("srcDir", self.path(&it.value)),
            Some("lib") if !matches!(it.value, Expression::ObjectExpression(_)) => {
                self.homes.insert("lib", self.path(&it.value));
            }
            _ => {}
        }
        walk::walk_object_property(self, it);
    }
}

impl Reader<'_> {
    /// `{ "@": path }`, or `[{ find: "@", replacement: path }]`.
    fn table(&mut self, table: &Expression<'_>) {
        match table.get_inner_expression() {
            Expression::ObjectExpression(table) => {
                for entry in table.properties.iter().filter_map(ObjectPropertyKind::as_property) {
                    entry
                        .key
                        .static_name()
                        .into_iter()
                        .for_each(|name| self.add(&name, &entry.value));
                }
            }
            Expression::ArrayExpression(list) => {
                for entry in &list.elements {
                    if let ArrayExpressionElement::ObjectExpression(entry) = entry
                        && let Some(name) =
                            setting(entry, "find").and_then(|it| self.text(it, MAX_STEPS))
                        && let Some(target) = setting(entry, "replacement")
                    {
                        self.add(&name, target);
                    }
                }
            }
            _ => {}
        }
    }

    fn add(&mut self, name: &str, target: &Expression<'_>) {
        // Webpack's `name$` fits only the whole of a specifier.
        let name = name.strip_suffix('$').filter(|it| !it.is_empty()).unwrap_or(name);
        let name = name.trim_end_matches('*').trim_end_matches('/').to_owned();
        // To a bundler, a bare word is another package.
        let is_package = !self.file.name().starts_with("svelte")
            && self
                .text(target, MAX_STEPS)
                .is_some_and(|it| !it.starts_with(['.', '/']) && !it.starts_with(ROOT));
        let targets = self.path(target).filter(|_| !is_package).into_iter().collect();
        self.aliases.extend((!name.is_empty()).then_some(Alias { name, targets }));
    }

    /// The path from the root that an expression spells.
    fn path(&self, it: &Expression<'_>) -> Option<String> {
        self.placed(self.text(it, MAX_STEPS)?.trim_end_matches('*'))
    }

    fn placed(&self, text: &str) -> Option<String> {
        match text.strip_prefix(ROOT) {
            Some(absolute) => normalise("", absolute),
            None => normalise(self.file.folder(), text),
        }
    }

    fn text(&self, it: &Expression<'_>, steps: usize) -> Option<String> {
        let steps = steps.checked_sub(1)?;
        let absolute = |path: &str| format!("{ROOT}/{path}");
        let all = |list: &[Argument<'_>]| -> Option<Vec<String>> {
            list.iter().map(|it| self.text(it.as_expression()?, steps)).collect()
        };
        Some(match it.get_inner_expression() {
            Expression::StringLiteral(text) => text.value.to_string(),
            Expression::Identifier(name) => match name.name.as_str() {
                "__dirname" => absolute(self.file.folder()),
                "__filename" => absolute(self.file.path()),
                name => self.constants.get(name)?.clone(),
            },
            Expression::StaticMemberExpression(it) => match it.property.name.as_str() {
                "dirname" => absolute(self.file.folder()),
                "url" | "filename" => absolute(self.file.path()),
                "pathname" => self.text(&it.object, steps)?,
                _ => return None,
            },
            Expression::BinaryExpression(it) => {
                self.text(&it.left, steps)? + &self.text(&it.right, steps)?
            }
            Expression::TemplateLiteral(it) => {
                let mut text = it.quasis.first()?.value.raw.to_string();
                for (value, after) in it.expressions.iter().zip(it.quasis.iter().skip(1)) {
                    text += &(self.text(value, steps)? + after.value.raw.as_str());
                }
                text
            }
            Expression::NewExpression(it) if it.callee.is_specific_id("URL") => {
                absolute(&self.placed(all(&it.arguments)?.first()?)?)
            }
            Expression::CallExpression(it) => {
                let parts = all(&it.arguments)?;
                match it.callee_name()? {
                    "cwd" => absolute(self.file.folder()),
                    "dirname" => absolute(split(&self.placed(parts.first()?)?).0),
                    // `resolve`, `join`, `fileURLToPath`, or a helper that calls one of them.
                    _ => {
                        let start = parts.iter().rposition(|it| it.starts_with(ROOT)).unwrap_or(0);
                        absolute(&self.placed(&parts[start..].join("/"))?)
                    }
                }
            }
            _ => return None,
        })
    }
}
