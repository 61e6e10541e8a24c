//! A change as facts alone.
//!
//! These handles give no way to the text of a source file, so a rule that holds only them cannot
//! take a word in a comment, or part of a longer name, for code.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use sextant_facts::{
    CallId, Expr, Facts, Flags, ImportId, Literal, ReferenceId, Span, SymbolId, Term,
};
use sextant_index::{File, Folder, Snapshot};
use sextant_resolve::language::{Release, Value};
use sextant_resolve::{Callee, Definition, Dependency, Fields, Resolution, Use};
use sextant_syntax::terms::specifier_segments;
use sextant_syntax::{analyze, dialect_of};

use crate::change::{Change, Edit, Source, View};
use crate::words::mentions;

/// One version of a file.
#[derive(Clone, Copy)]
pub struct FileFacts<'s> {
    /// The file.
    pub file: &'s File,
    /// What it holds.
    pub facts: &'s Facts,
}

impl<'s> FileFacts<'s> {
    /// A handle on one of its symbols.
    pub fn definition(self, id: SymbolId) -> Definition<'s> {
        Definition { file: self.file, facts: self.facts, id }
    }

    /// Whether its code has this name anywhere, in a string or a macro too.
    pub fn spells(self, name: &str) -> bool {
        self.facts.names.find(name).is_some() || self.facts.mentions_of(name).next().is_some()
    }

    /// The line that holds `offset`, counted from 1.
    pub fn line_of(self, offset: u32) -> u32 {
        self.facts.lines.line_of(offset)
    }
}

impl<'s> From<Source<'s>> for FileFacts<'s> {
    fn from(Source { file, facts, .. }: Source<'s>) -> Self {
        Self { file, facts }
    }
}

impl<'s> From<Definition<'s>> for FileFacts<'s> {
    fn from(Definition { file, facts, .. }: Definition<'s>) -> Self {
        Self { file, facts }
    }
}

/// Stands for a stretch of text, and tells only whether another is the same.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Fingerprint(u64);

/// The tree at one moment, and what its names refer to.
#[derive(Clone, Copy)]
pub struct TreeFacts<'c, 's>(&'c View<'s>);

impl<'c, 's> TreeFacts<'c, 's> {
    /// The file at `path`.
    pub fn file(self, path: &str) -> Option<&'s File> {
        self.0.snapshot.file(path)
    }

    /// Every file.
    pub fn files(self) -> impl Iterator<Item = &'s File> {
        self.0.snapshot.files()
    }

    /// Whether the checkout leaves out some of the project's files.
    pub fn is_sparse(self) -> bool {
        self.0.snapshot.is_sparse()
    }

    /// The folder at `path`; the empty path is the root.
    pub fn folder(self, path: &str) -> Option<&'s Folder> {
        self.0.snapshot.folder(path)
    }

    /// A file's facts; empty if it has none.
    pub fn facts(self, file: &File) -> &'s Facts {
        self.0.snapshot.facts(file)
    }

    /// A file with its facts.
    pub fn source(self, file: &'s File) -> FileFacts<'s> {
        FileFacts { file, facts: self.facts(file) }
    }

    /// A name that lives as long as the tree.
    pub(crate) fn keep(self, name: &str) -> &'s str {
        self.0.resolver.keep(name)
    }

    /// The files that may define `name`, in order of path.
    pub fn files_defining(self, name: &str) -> Vec<&'s File> {
        self.0.snapshot.files_defining(name)
    }

    /// The files that may use `name`, in order of path.
    pub fn files_using(self, name: &str) -> Vec<&'s File> {
        self.0.snapshot.files_using(name)
    }

    /// The files that may have this word anywhere, in any case and with any ending, in no fixed order.
    pub fn files_spelling(self, word: &str) -> Vec<&'s File> {
        self.0.snapshot.files_spelling(word)
    }

    /// Whether some files are still waiting to be indexed, so that absence proves nothing.
    pub fn is_partial(self) -> bool {
        self.0.snapshot.is_partial()
    }

    /// Whether the ignore rules would leave out a file at `path`, were it there.
    pub fn would_ignore(self, path: &str) -> bool {
        self.0.snapshot.tree().would_ignore(path)
    }

    /// For each ignore pattern that makes room in `folder` for a file with this ending, a name that fits.
    pub fn ignored_names(self, folder: &str, ending: &str) -> Vec<String> {
        self.0.snapshot.tree().ignored_names(folder, ending).collect()
    }

    /// The submodules that are not checked out.
    pub fn absent_submodules(self) -> Vec<String> {
        self.0.snapshot.absent_submodules()
    }

    /// The entries of `folder` that have no facts: they are ignored, or past the limits.
    pub fn unread_names(self, folder: &str) -> impl Iterator<Item = String> {
        let files = self.folder(folder).into_iter().flat_map(Folder::files);
        let skipped = files.filter(|it| it.skip().is_some()).map(|it| it.name().to_owned());
        self.0.snapshot.unindexed_names(folder).chain(skipped)
    }

    /// The facts of one of those files, which is parsed only if its text holds `name`.
    pub fn unread_facts(self, path: &str, name: &str) -> Option<Facts> {
        let text = self.0.snapshot.unindexed_text(path).filter(|text| mentions(text, name))?;
        Some(analyze(dialect_of(path), &text).facts)
    }

    /// The text of a manifest, a page or any other file that is not source code.
    pub fn settings_text(self, file: &File) -> Option<&'s str> {
        let dialect = file.dialect();
        (!dialect.is_source() || dialect.is_template()).then(|| self.0.snapshot.text(file))?
    }

    /// What a language makes of the manifests of the tree.
    pub fn settings<T>(self, read: fn(&Snapshot<'_>) -> T) -> T {
        read(self.0.snapshot)
    }

    /// Whether some file, of a language that `file` can use, declares a package.
    pub fn has_package(self, file: &File, package: &str) -> bool {
        let holders = self.0.snapshot.postings(Term::package(package));
        holders.iter().any(|it| it.0.family() == file.family())
    }

    /// The files with imports that hold in other files too.
    pub fn global_importers(self) -> Vec<&'s File> {
        self.0.snapshot.postings(Term::global_imports()).into_iter().map(|it| it.0).collect()
    }

    /// Whether a file's text may hold a package's name, in any case and with `-` for `_`. It can
    /// raise a doubt, but prove nothing.
    pub fn may_name_package(self, file: &File, package: &str) -> bool {
        let text = self.0.snapshot.text(file);
        text.is_none_or(|text| plain_package_name(text).contains(&plain_package_name(package)))
    }

    /// The fingerprint of some of a file's text, less the space around it.
    pub fn fingerprint(self, file: &File, span: Span) -> Fingerprint {
        let text = self.0.snapshot.text(file).map_or("", |text| span.of(text));
        Fingerprint(FxBuildHasher.hash_one(text.trim()))
    }

    /// The fingerprint of a line, counted from 1.
    pub fn line_fingerprint(self, file: &File, line: u32) -> Fingerprint {
        self.fingerprint(file, self.facts(file).lines.span(line).unwrap_or_default())
    }

    /// What a use of a name refers to.
    pub fn reference(self, file: &'s File, used: ReferenceId) -> Resolution<'s> {
        self.0.resolver.reference(file, used)
    }

    /// What a use refers to, if that is a definition in the project.
    pub fn definition(self, file: &'s File, used: ReferenceId) -> Option<Definition<'s>> {
        self.0.definition(file, used)
    }

    /// The function whose signature a call must fit, if that is certain.
    pub fn callee(self, file: &'s File, call: CallId) -> Option<Callee<'s>> {
        self.0.resolver.callee(file, call)
    }

    /// A parameter that surely refuses the type of its argument, if no overload takes the call.
    pub fn refusing_parameter(self, file: &'s File, call: CallId) -> Option<Definition<'s>> {
        self.0.resolver.refusing_parameter(file, call)
    }

    /// The fields of a value, for each case of its type.
    pub fn fields(self, file: &'s File, value: Expr) -> Vec<Fields<'s>> {
        self.0.resolver.fields(file, value)
    }

    /// The same for an instance of a type.
    pub fn fields_of(self, of: Definition<'s>) -> Vec<Fields<'s>> {
        self.0.resolver.fields_of(of)
    }

    /// The strings that a field is declared to be one of, if it can be nothing else.
    pub fn choices(self, field: Definition<'s>) -> Option<Vec<&'s str>> {
        self.0.resolver.choices(field)
    }

    /// The fields of the type that is declared where a literal stands, for each case that it may be.
    pub fn wanted_fields(self, file: &'s File, literal: &Literal) -> Vec<Fields<'s>> {
        self.0.resolver.wanted_fields(file, literal)
    }

    /// The module that an import names.
    pub fn import(self, file: &'s File, import: ImportId) -> Resolution<'s> {
        self.0.resolver.import(file, import)
    }

    /// The package that an import names, if it is neither declared nor installed.
    pub fn undeclared_package(self, file: &'s File, import: ImportId) -> Option<String> {
        self.0.resolver.undeclared_package(file, import)
    }

    /// The installed library that holds `path`, which code in `user` reached.
    pub fn release(self, user: &'s File, path: &str) -> Option<Release> {
        self.0.resolver.release(user, path)
    }

    /// Whether a call surely has to fit the parameters of a library's function.
    pub fn holds_to_signature(
        self,
        file: &'s File,
        callee: ReferenceId,
        function: Definition<'s>,
    ) -> bool {
        self.0.resolver.holds_to_signature(file, callee, function)
    }

    /// The one type of the project on which a member is looked up.
    pub fn receiver(self, file: &'s File, used: ReferenceId) -> Option<Definition<'s>> {
        self.0.resolver.receiver(file, used)
    }

    /// What an expression evaluates to. This is inferred, and so is no proof by itself.
    pub fn evaluate(self, file: &'s File, expr: Expr) -> Value<'s> {
        self.0.resolver.evaluate(file, expr)
    }

    /// What a call's callee declares for the argument at `position`.
    pub fn parameter_type(self, file: &'s File, call: CallId, position: usize) -> Value<'s> {
        self.0.resolver.parameter_type(file, call, position)
    }

    /// Instances of all that a type inherits from, embeds or implements.
    pub fn ancestors_of(self, of: Definition<'s>) -> Vec<Value<'s>> {
        self.0.resolver.ancestors_of(of)
    }

    /// The blocks that add members to a type from outside its declaration.
    pub fn extensions_of(self, of: Definition<'s>) -> Vec<Definition<'s>> {
        self.0.resolver.extensions_of(of)
    }

    /// The one member that a call of `name` on an instance of a type would reach.
    pub fn method_of(self, of: Definition<'s>, name: &'s str) -> Resolution<'s> {
        self.0.resolver.method_of(of, name)
    }

    /// The definitions of a bare or qualified name, best first.
    pub fn named(self, name: &str) -> Vec<Definition<'s>> {
        self.0.resolver.named(name)
    }

    /// The names that do exist where a use looks for its own.
    pub fn names_near(self, file: &'s File, used: ReferenceId) -> Vec<&'s str> {
        self.0.resolver.names_near(file, used)
    }

    /// The uses of a definition.
    pub fn uses(self, of: Definition<'s>) -> Vec<Use<'s>> {
        self.0.resolver.uses(of)
    }

    /// The imports of a file.
    pub fn importers(self, file: &'s File) -> Vec<Dependency<'s>> {
        self.0.resolver.importers(file)
    }

    /// Whether a file `among` some has another definition like this one, as for another build.
    pub fn has_twin(self, of: Definition<'s>, among: impl Fn(&File) -> bool) -> bool {
        self.named(of.name())
            .into_iter()
            .any(|it| it != of && it.kind() == of.kind() && among(it.file) && !it.has(Flags::LOCAL))
    }

    /// The types that name this one as a base.
    pub fn subtypes(self, of: Definition<'s>) -> Vec<Definition<'s>> {
        self.0.resolver.subtypes(of)
    }

    /// Whether a type may get a method of this name from an ancestor, without our seeing it there.
    pub fn may_inherit_unseen(self, of: Definition<'s>, name: &str) -> bool {
        self.0.resolver.may_inherit_unseen(of, name)
    }

    /// Whether a class, or an ancestor in the project, makes its own instances.
    pub fn has_allocator(self, class: Definition<'s>) -> bool {
        self.0.resolver.has_allocator(class)
    }

    /// The members that override this one.
    pub fn overrides(self, member: Definition<'s>) -> Vec<Definition<'s>> {
        self.0.resolver.overrides(member)
    }

    /// The members of a type or its ancestors that may serve as `demanded`; none if something out of
    /// sight may.
    pub fn implementations(
        self,
        of: Definition<'s>,
        demanded: Definition<'s>,
    ) -> Option<Vec<Definition<'s>>> {
        self.0.resolver.implementations(of, demanded)
    }

    /// Whether a member surely overrides nothing.
    pub fn overrides_nothing(self, member: Definition<'s>) -> bool {
        self.0.resolver.overrides_nothing(member)
    }

    /// Whether a compiler checks the types in a file, as far as the project's settings tell.
    pub fn is_type_checked(self, file: &'s File) -> bool {
        self.0.resolver.is_type_checked(file)
    }

    /// Whether the language lets code in `file` use a definition at all.
    pub fn can_reach(self, file: &'s File, definition: Definition<'s>) -> bool {
        self.0.resolver.can_reach(file, definition)
    }
}

impl<'c, 's> From<&'c View<'s>> for TreeFacts<'c, 's> {
    fn from(view: &'c View<'s>) -> Self {
        Self(view)
    }
}

/// A file that was written.
#[derive(Clone, Copy)]
pub struct EditFacts<'c, 's>(&'c Edit<'s>);

impl<'c, 's> EditFacts<'c, 's> {
    /// What it came from: itself, or the file that was moved here. None if it is new.
    pub fn before(self) -> Option<FileFacts<'s>> {
        self.0.old.map(FileFacts::from)
    }

    /// What it is now.
    pub fn now(self) -> FileFacts<'s> {
        self.0.new.into()
    }

    /// The old number of a line of the new text; none if the change wrote the line.
    pub fn old_line(self, line: u32) -> Option<u32> {
        self.0.old_line(line)
    }

    /// The runs of lines that differ, counted from 0.
    pub fn hunks(self) -> &'c [crate::diff::Hunk] {
        &self.0.hunks
    }

    /// Whether the change wrote the line that holds `offset`.
    pub fn wrote(self, offset: u32) -> bool {
        self.0.wrote(offset)
    }

    /// Whether the change wrote or removed a line within `span` of the new text.
    pub fn touches(self, span: Span) -> bool {
        self.0.touches(span)
    }

    /// Whether a line that the change wrote defines, uses or mentions `name`.
    pub fn writes_name(self, name: &str) -> bool {
        let facts = self.0.new.facts;
        let is_used = |id| facts.references.iter().any(|it| it.name == id && self.wrote(it.at));
        facts.symbols_named(name).any(|(_, symbol)| self.wrote(symbol.at))
            || facts.names.find(name).is_some_and(is_used)
            || facts.mentions_of(name).any(|mention| self.wrote(mention.at))
    }
}

impl<'c, 's> From<&'c Edit<'s>> for EditFacts<'c, 's> {
    fn from(edit: &'c Edit<'s>) -> Self {
        Self(edit)
    }
}

/// The tree before and after a change, and each edited file in both.
#[derive(Clone, Copy)]
pub struct ChangeFacts<'c, 's>(&'c Change<'s>);

impl<'c, 's> ChangeFacts<'c, 's> {
    /// The tree as it is.
    pub fn now(self) -> TreeFacts<'c, 's> {
        TreeFacts(&self.0.now)
    }

    /// The tree at the baseline.
    pub fn before(self) -> TreeFacts<'c, 's> {
        TreeFacts(&self.0.before)
    }

    /// The tree as it is, with names followed into installed libraries.
    pub fn now_with_libraries(self) -> TreeFacts<'c, 's> {
        TreeFacts(&self.0.with_libraries[0])
    }

    /// The same, at the baseline.
    pub fn before_with_libraries(self) -> TreeFacts<'c, 's> {
        TreeFacts(&self.0.with_libraries[1])
    }

    /// Whether any file at the baseline could not do without a module that `is_meant`, whose
    /// specifier ends like `specifier`.
    pub fn was_imported(self, specifier: &str, is_meant: impl Fn(&str) -> bool) -> bool {
        let last = specifier_segments(specifier).last().unwrap_or(specifier);
        self.before().files_using(last).into_iter().any(|file| {
            let facts = self.before().facts(file);
            facts.imports.iter().any(|it| !it.is_optional && is_meant(&facts[it.specifier]))
        })
    }

    /// Whether the change wrote a line of a manifest or the like that holds a package's name.
    pub fn writes_in_settings(self, package: &str) -> bool {
        let wanted = plain_package_name(package);
        let text =
            |tree: TreeFacts<'c, 's>, file: &File| tree.settings_text(tree.file(file.path())?);
        let files = self.edits().map(|edit| edit.now().file);
        files.filter(|file| !file.name().ends_with(".md")).any(|file| {
            let [now, before] =
                [self.now(), self.before()].map(|it| text(it, file).unwrap_or_default());
            let mut naming = now.lines().filter(|line| plain_package_name(line).contains(&wanted));
            naming.any(|line| !before.lines().any(|it| it == line))
        })
    }

    /// Where the change is a commit: the tree as it is, with the files on disk that it leaves out.
    pub fn with_unstaged(self) -> Option<TreeFacts<'c, 's>> {
        self.0.with_unstaged.as_ref().map(TreeFacts)
    }

    /// For a refactoring, the only names whose meaning it can change.
    pub(crate) fn only_names(self) -> Option<&'c [&'s str]> {
        self.0.only_names.as_deref()
    }

    /// The files that were written, in order of path.
    pub fn edits(self) -> impl Iterator<Item = EditFacts<'c, 's>> {
        self.0.edits.iter().map(EditFacts)
    }

    /// The edit of the file at `path`, if it was written.
    pub fn edit(self, path: &str) -> Option<EditFacts<'c, 's>> {
        self.0.edit(path).map(EditFacts)
    }

    /// The files that are no longer at their paths, moved ones included.
    pub fn deleted(self) -> impl Iterator<Item = FileFacts<'s>> {
        self.0.deleted.iter().map(|&source| source.into())
    }

    /// Where the deleted file at `path` went, if it was moved.
    pub fn moved_to(self, path: &str) -> Option<EditFacts<'c, 's>> {
        self.0.moved_to(path).map(EditFacts)
    }

    /// How to name a file to someone in the working folder.
    pub fn shown(self, path: &str) -> String {
        self.0.shown(path)
    }
}

impl<'c, 's> From<&'c Change<'s>> for ChangeFacts<'c, 's> {
    fn from(change: &'c Change<'s>) -> Self {
        Self(change)
    }
}

fn plain_package_name(text: &str) -> String {
    text.to_lowercase().replace('-', "_")
}
