//! What a `.csproj` says, with the files that it imports. Conditions are not weighed, so this is
//! what any of its builds may hold.

use roxmltree::{Document, Node};
use rustc_hash::{FxHashMap, FxHashSet};
use sextant_index::tree::split;
use sextant_index::{File, Snapshot};
use sextant_resolve::language::{ancestors, normalise};

/// A property that names itself twice doubles with each line.
const MAX_VALUE_LENGTH: usize = 4096;

/// One entry of an `ItemGroup`.
pub(super) struct Item {
    /// `PackageReference`, `Compile`, `Using`.
    pub(super) kind: String,
    /// One of the values of its `Include` or `Remove`.
    pub(super) value: String,
    pub(super) is_removal: bool,
    /// It holds in some builds only.
    pub(super) is_conditional: bool,
    metadata: Vec<(String, String)>,
}

impl Item {
    pub(super) fn metadata(&self, name: &str) -> Option<&str> {
        self.metadata.iter().find(|it| it.0 == name).map(|it| it.1.as_str())
    }
}

#[derive(Default)]
pub(super) struct Evaluated {
    pub(super) sdks: Vec<String>,
    pub(super) items: Vec<Item>,
    /// A file that it imports could not be read, so it may hold anything more.
    pub(super) is_incomplete: bool,
    /// Every value that each is given, by its name in lower case.
    properties: FxHashMap<String, Vec<String>>,
    folder: String,
    read: FxHashSet<String>,
}

impl Evaluated {
    pub(super) fn of(snapshot: &Snapshot<'_>, project: &File) -> Self {
        let mut this = Self { folder: project.folder().to_owned(), ..Self::default() };
        let name = project.name().trim_end_matches(".csproj");
        this.properties.insert("msbuildprojectname".into(), vec![name.into()]);
        this.properties.insert("msbuildprojectdirectory".into(), vec![format!("/{}", this.folder)]);
        let nearest = |name| above(snapshot, project.folder(), name);
        let (before, after) =
            (nearest("Directory.Build.props"), nearest("Directory.Build.targets"));
        for file in [before, nearest("Directory.Packages.props"), Some(project), after] {
            file.inspect(|file| this.read(snapshot, file));
        }
        this
    }

    /// The values that a property may have. Its name must be in lower case.
    pub(super) fn values(&self, name: &str) -> impl Iterator<Item = &str> {
        self.properties.get(name).into_iter().flatten().map(String::as_str)
    }

    /// The path from the root that an item names; none if it is not known, or is outside.
    pub(super) fn path(&self, value: &str) -> Option<String> {
        place(&self.folder, value)
    }

    fn read(&mut self, snapshot: &Snapshot<'_>, file: &File) {
        if !self.read.insert(file.path().to_owned()) {
            return;
        }
        let Some(document) = snapshot.text(file).and_then(|it| Document::parse(it.trim()).ok())
        else {
            self.is_incomplete = true;
            return;
        };
        for node in document.descendants().filter(Node::is_element) {
            let (name, group) = (node.tag_name().name(), node.parent_element());
            let sdk = node.attribute(if name == "Sdk" { "Name" } else { "Sdk" });
            self.sdks.extend(sdk.into_iter().flat_map(|it| it.split(';')).map(str::to_owned));
            match group.map(|it| it.tag_name().name()) {
                Some("PropertyGroup") => {
                    let value = self.expand(node.text().unwrap_or_default(), file);
                    self.properties.entry(name.to_lowercase()).or_default().push(value);
                }
                Some("ItemGroup") => self.item(node, file),
                _ if name == "Import" && sdk.is_none() => self.import(snapshot, node, file),
                _ => {}
            }
        }
    }

    fn import(&mut self, snapshot: &Snapshot<'_>, node: Node<'_, '_>, from: &File) {
        let written = self.expand(node.attribute("Project").unwrap_or_default(), from);
        let found = if written.contains("OfFileAbove") {
            above(snapshot, split(from.folder()).0, from.name())
        } else {
            place(from.folder(), &written).and_then(|path| snapshot.file(&path))
        };
        match found {
            Some(file) => self.read(snapshot, file),
            // The compiler's own, in a project from before SDKs.
            None if written.contains("Microsoft.C") => {}
            None => self.is_incomplete = true,
        }
    }

    fn item(&mut self, node: Node<'_, '_>, file: &File) {
        let Some(values) = node.attribute("Include").or(node.attribute("Remove")) else { return };
        let attributes = node.attributes().map(|it| (it.name(), it.value()));
        let children = node.children().filter_map(|it| Some((it.tag_name().name(), it.text()?)));
        let metadata: Vec<_> =
            attributes.chain(children).map(|(name, value)| (name.into(), value.into())).collect();
        for value in self.expand(values, file).split(';').map(str::trim).filter(|it| !it.is_empty())
        {
            self.items.push(Item {
                kind: node.tag_name().name().to_owned(),
                value: value.to_owned(),
                is_removal: !node.has_attribute("Include"),
                is_conditional: node.ancestors().any(|it| it.has_attribute("Condition")),
                metadata: metadata.clone(),
            });
        }
    }

    /// Puts in the properties that are known. A path from the root then starts with `/`.
    fn expand(&self, text: &str, file: &File) -> String {
        let mut pieces = text.trim().split("$(");
        let mut expanded = pieces.next().unwrap_or_default().to_owned();
        let here = format!("/{}/", file.folder());
        for piece in pieces {
            let known = piece.split_once(')').and_then(|(name, rest)| {
                let value = match name.to_lowercase().as_str() {
                    "msbuildthisfiledirectory" => &here,
                    name => self.properties.get(name)?.last()?,
                };
                (expanded.len() + value.len() <= MAX_VALUE_LENGTH).then_some([value, rest])
            });
            expanded.extend(known.unwrap_or(["$(", piece]));
        }
        expanded
    }
}

fn above<'s>(snapshot: &'s Snapshot<'_>, folder: &str, name: &str) -> Option<&'s File> {
    ancestors(folder).find_map(|it| snapshot.folder(it)?.file(name))
}

fn place(folder: &str, path: &str) -> Option<String> {
    let folder = if path.starts_with('/') { "" } else { folder };
    normalise(folder, &path.replace('\\', "/")).filter(|_| !path.contains(['$', '@']))
}
