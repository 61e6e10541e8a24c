//! What the common programs of a shell write, going by their arguments.
//!
//! A program that is not known here may write anything, and claims next to nothing.

use std::path::Path;

use itertools::Itertools;

use super::claims::{Cover, Reader};
use super::shell::{self, Command, Input, Word, path_from};

/// How far scripts that run scripts are followed.
const MAX_DEPTH: usize = 3;

/// Adds the claims of a shell script.
pub(super) fn read_script(
    reader: &mut Reader<'_>,
    script: &str,
    folder: Option<&Path>,
    depth: usize,
) {
    if depth > MAX_DEPTH {
        return reader.claim_any(Cover::Replaced);
    }
    let mut piped = Output::default();
    for Command { folder, words, input, outputs } in shell::commands(script, folder) {
        let folder = folder.as_deref();
        let input = match input {
            Input::Unknown => Output::default(),
            Input::Pipe => piped,
            Input::File(name) => Output::literal(reader.file(folder, &name).map(|(text, _)| text)),
            Input::Text { text, is_literal } => {
                Output { text: Some(text), is_literal, ..Output::default() }
            }
        };
        let mut run = Run { reader, folder, input, depth };
        piped = run.program(&words);
        outputs.iter().for_each(|(file, appends)| run.write(file, *appends, &piped));
    }
}

/// What is known of a program's output.
#[derive(Clone, Default)]
struct Output {
    text: Option<String>,
    /// The text is all there is to it.
    is_literal: bool,
    /// It lists the files that match these patterns.
    files: Option<Vec<Word>>,
}

impl Output {
    fn literal(text: Option<String>) -> Self {
        Self { is_literal: text.is_some(), text, files: None }
    }
}

/// A program's arguments, as far as they can be told apart without knowing each of its options.
struct Arguments<'w>(&'w [Word]);

impl<'w> Arguments<'w> {
    fn known(&self) -> impl Iterator<Item = &'w str> + use<'w> {
        self.0.iter().flatten().map(String::as_str)
    }

    fn has(&self, options: &[&str]) -> bool {
        self.known().any(|word| options.contains(&word.split('=').next().unwrap_or(word)))
    }

    /// Whether a one-letter option is given, alone or with others: the `i` of `-pi.bak`.
    fn has_letter(&self, letter: char) -> bool {
        let letters = self.known().filter_map(|word| word.strip_prefix('-'));
        letters
            .flat_map(|word| word.chars().take_while(char::is_ascii_alphanumeric))
            .contains(&letter)
    }

    /// The word after one of these options.
    fn value(&self, options: &[&str]) -> Option<&'w str> {
        let at = self.0.iter().position(|word| options.contains(&text(word)))?;
        self.0.get(at + 1)?.as_deref()
    }

    /// The words that are not options.
    fn operands(&self) -> Vec<&'w Word> {
        self.0.iter().filter(|word| !text(word).starts_with('-')).collect()
    }

    /// The words from the first that is neither an option, a number, an assignment nor the value
    /// of one of `with_value`: the command that a wrapper such as `timeout 5` runs.
    fn command(&self, with_value: &[&str]) -> &'w [Word] {
        let mut rest = self.0;
        while let [Some(word), after @ ..] = rest
            && (word.starts_with(|c: char| c == '-' || c.is_ascii_digit()) || word.contains('='))
        {
            rest = after.get(usize::from(with_value.contains(&&**word))..).unwrap_or_default();
        }
        rest
    }
}

fn text(word: &Word) -> &str {
    word.as_deref().unwrap_or_default()
}

/// One command of a script.
struct Run<'r, 'a> {
    reader: &'r mut Reader<'a>,
    folder: Option<&'r Path>,
    input: Output,
    depth: usize,
}

impl Run<'_, '_> {
    fn program(&mut self, words: &[Word]) -> Output {
        let [path, rest @ ..] = words else { return Output::default() };
        let name = text(path).rsplit('/').next().unwrap_or_default();
        let args = Arguments(rest);
        let input = self.input.text.as_deref();
        self.reader.spell(args.known().chain(input).join("\n"));
        // `python3.12` is `python`.
        match name.trim_end_matches(|c: char| c == '.' || c.is_ascii_digit()) {
            "echo" | "printf" => {
                let words: Option<Vec<_>> = rest.iter().cloned().collect();
                return Output::literal(words.map(|words| words.join(" ")));
            }
            "cat" if args.operands().is_empty() => return self.input.clone(),
            "cat" => {
                let read = |file: &Word| Some(self.file(file)?.0);
                return Output::literal(args.operands().into_iter().map(read).collect());
            }
            "tee" => {
                let input = self.input.clone();
                let appends = args.has_letter('a');
                args.operands().into_iter().for_each(|file| self.write(file, appends, &input));
                return input;
            }
            "find" => return self.find(&args),
            "xargs" => self.each_file(args.command(&["-I", "-d"]), self.input.files.clone()),
            "sudo" | "env" | "time" | "timeout" | "nice" | "nohup" | "command" | "exec" | "npx" => {
                return self.program(args.command(&["-u", "-s"]));
            }
            "uv" | "poetry" | "pipenv" | "pnpm" | "bundle"
                if matches!(args.known().next(), Some("run" | "exec")) =>
            {
                return self.program(Arguments(&rest[1..]).command(&[]));
            }

            "rm" | "unlink" => self.claim_all(&args, Cover::Removal),
            "mv" | "cp" | "install" | "rsync" => self.copy(&args, name == "mv"),
            "truncate" => self.claim_all(&args, Cover::Whole),
            "dd" => {
                let file = args.known().find_map(|word| word.strip_prefix("of="));
                self.reader.claim(self.folder, file, Cover::Whole);
            }
            "touch" => self.claim_all(&args, Cover::Shown),
            "ed" | "ex" => self.claim_all(&args, Cover::Edited),
            "sed" | "gsed" | "perl" | "ruby" | "awk" | "gawk" | "yq"
                if args.has_letter('i') || args.has(&["--in-place", "--inplace"]) =>
            {
                if let Some((script, _)) = self.file(&args.value(&["-f"]).map(str::to_owned)) {
                    self.reader.spell(script);
                }
                self.claim_all(&args, Cover::Edited);
            }
            "sort" if args.has(&["-o"]) => {
                self.reader.claim(self.folder, args.value(&["-o"]), Cover::Rewritten);
            }
            "patch" => self.patch(&args),
            "apply_patch" => {
                let patch = args.known().chain(input).join("\n");
                self.reader.enveloped_patch(self.folder, &patch);
            }
            "git" | "jj" | "hg" | "sl" | "svn" => self.version_control(&args),
            "gh" if args.has(&["checkout", "clone", "merge", "sync"]) => {
                self.reader.claims.revisions.get_or_insert_default();
            }

            "sh" | "bash" | "zsh" | "dash" | "source" | "eval" => self.shell(&args, name == "eval"),
            "" if name == "." => self.shell(&args, false),
            "python" | "node" | "deno" | "bun" | "tsx" | "perl" | "ruby" | "php" => {
                self.interpreter(&args);
            }

            "awk" if args.known().any(|program| program.contains('>')) => self.unknown(path, &args),
            "cd" | "pushd" | "popd" | "pwd" | "ls" | "tree" | "head" | "tail" | "wc" | "nl"
            | "grep" | "egrep" | "rg" | "diff" | "cmp" | "sort" | "uniq" | "cut" | "tr" | "sed"
            | "awk" | "jq" | "stat" | "file" | "du" | "which" | "date" | "ps" | "mkdir"
            | "chmod" | "sleep" | "wait" | "true" | "false" | "test" | "set" | "exit" | "read"
            | ":" => {}
            _ => self.unknown(path, &args),
        }
        Output::default()
    }

    fn file(&self, word: &Word) -> Option<(String, bool)> {
        self.reader.file(self.folder, word.as_deref()?)
    }

    fn claim_all(&mut self, args: &Arguments<'_>, cover: Cover) {
        for operand in args.operands().into_iter().filter(|word| word.as_deref() != Some("")) {
            self.reader.claim(self.folder, operand.as_deref(), cover);
        }
    }

    fn write(&mut self, file: &Word, appends: bool, output: &Output) {
        let cover = match (output.is_literal, appends) {
            (false, _) => Cover::Whole,
            (true, false) => Cover::Rewritten,
            (true, true) => Cover::Edited,
        };
        self.reader.spell(output.text.clone().unwrap_or_default());
        self.reader.claim(self.folder, file.as_deref(), cover);
        if let Some((path, text)) = path_from(self.folder, text(file)).zip(output.text.clone()) {
            self.reader.written.insert(path, text);
        }
    }

    fn copy(&mut self, args: &Arguments<'_>, removes_sources: bool) {
        let mut sources = args.operands();
        let named = args.value(&["-t"]).and_then(|to| sources.iter().position(|it| text(it) == to));
        let Some(last @ 1..) = sources.len().checked_sub(1) else {
            return self.reader.claim_any(Cover::Replaced);
        };
        let to = sources.remove(named.unwrap_or(last));
        let is_folder = path_from(self.folder, text(to)).is_some_and(|path| path.is_dir());
        for source in sources {
            // Of a folder that is there already, only what is put into it is claimed.
            let name = source.as_ref().and_then(|source| Path::new(source).file_name()?.to_str());
            let name = name.filter(|_| !text(source).ends_with("/."));
            let inside = to.as_ref().zip(name).map(|(to, name)| format!("{to}/{name}"));
            let target = if is_folder { &inside } else { to };
            self.reader.claim(self.folder, target.as_deref(), Cover::Whole);
            if removes_sources {
                self.reader.claim(self.folder, source.as_deref(), Cover::Removal);
            }
        }
    }

    fn find(&mut self, args: &Arguments<'_>) -> Output {
        let is_start = |word: &&Word| !text(word).starts_with(['-', '(', '!']);
        let starts = args.0.iter().take_while(is_start);
        // With other tests than one name, the files that it finds are not known.
        let is_by_name = args.known().filter(|word| matches!(*word, "-name" | "-o")).count() == 1;
        let name = args.value(&["-name"]).filter(|_| is_by_name && !args.has(&["!", "-not"]));
        let pattern = |start: &Word| Some(format!("{}/**/{}", start.as_ref()?, name?));
        let files = starts.map(pattern).pad_using(1, |_| pattern(&Some(".".into()))).collect_vec();
        if args.has(&["-delete"]) {
            self.claim_all(&Arguments(&files), Cover::Removal);
        }
        for action in args.0.split(|word| text(word).starts_with("-exec")).skip(1) {
            let command = action.split(|word| matches!(text(word), ";" | "+")).next();
            self.each_file(command.unwrap_or_default(), Some(files.clone()));
        }
        Output { files: Some(files), ..Output::default() }
    }

    /// A command that is run on each of `files`, which stand for `{}` or else come last.
    fn each_file(&mut self, command: &[Word], files: Option<Vec<Word>>) {
        let files = files.unwrap_or(vec![None]);
        let at = command.iter().position(|word| text(word) == "{}").unwrap_or(command.len());
        let after = command.get(at + 1..).unwrap_or_default();
        if at > 0 {
            self.program(&[&command[..at], &files, after].concat());
        }
    }

    fn patch(&mut self, args: &Arguments<'_>) {
        let files = args.operands().into_iter().filter_map(|word| Some(self.file(word)?.0));
        let is_patch = |text: &String| text.contains("@@") || text.contains("diff --git");
        let patches = files.chain(self.input.text.clone()).filter(is_patch).collect_vec();
        self.reader.spell(patches.join("\n"));
        self.claim_all(args, Cover::Edited);
        // For the names that git writes in its own escapes.
        self.reader.claim_any(Cover::Shown);
        for patch in patches {
            let headers = ["--- ", "+++ ", "rename from ", "rename to ", "copy to "];
            let paths = (patch.lines())
                .filter_map(|line| headers.iter().find_map(|header| line.strip_prefix(header)))
                .filter_map(|rest| rest.split('\t').next());
            for path in paths.map(|path| path.trim_matches('"')) {
                // The first part is dropped or not, and git's paths start at the root.
                for path in [path, path.split_once('/').map_or(path, |(_, rest)| rest)] {
                    self.reader.claim(self.folder, Some(path), Cover::Edited);
                    self.reader.claim_from_root(path, Cover::Edited);
                }
            }
        }
    }

    fn version_control(&mut self, all: &Arguments<'_>) {
        let command = all.command(&["-C", "-c", "-R"]);
        let [name, rest @ ..] = command else { return };
        let options = Arguments(&all.0[..all.0.len() - command.len()]);
        let moved = options.value(&["-C"]).map(|to| path_from(self.folder, to));
        let folder = moved.as_ref().map_or(self.folder, Option::as_deref);
        let mut run = Run { reader: self.reader, folder, input: self.input.clone(), ..*self };
        let args = Arguments(rest);
        let fills_the_tree = match text(name) {
            "mv" => return run.copy(&args, true),
            "rm" => return run.claim_all(&args, Cover::Removal),
            "apply" => return run.patch(&args),
            "reset" => args.has(&["--hard", "--merge", "--keep"]),
            "new" => !args.operands().is_empty() && !args.has(&["-m", "--message"]),
            "checkout" | "co" | "switch" | "restore" | "stash" | "pull" | "merge" | "rebase"
            | "cherry-pick" | "revert" | "am" | "bisect" | "clone" | "submodule" | "update"
            | "up" | "goto" | "edit" | "next" | "prev" | "undo" | "abandon" | "op" => true,
            _ => false,
        };
        if fills_the_tree {
            let revisions = run.reader.claims.revisions.get_or_insert_default();
            revisions.extend(args.operands().into_iter().flatten().cloned());
        }
    }

    fn shell(&mut self, args: &Arguments<'_>, is_inline: bool) {
        let script = match args.operands().first() {
            Some(script) if is_inline || args.has_letter('c') => (*script).clone(),
            Some(file) => self.file(file).map(|(text, _)| text),
            None => self.input.text.clone(),
        };
        match script {
            Some(script) => self.script(&script),
            None => self.reader.claim_any(Cover::Replaced),
        }
    }

    fn script(&mut self, script: &str) {
        read_script(self.reader, script, self.folder, self.depth + 1);
    }

    fn interpreter(&mut self, args: &Arguments<'_>) {
        if args.has(&["-m"]) {
            self.reader.spell(String::new());
            return self.unknown(&None, args);
        }
        let inline = args.value(&["-c", "-e", "-r", "--eval"]).map(str::to_owned);
        let file = || args.operands().into_iter().find_map(|word| self.file(word));
        let program = inline.or(self.input.text.clone()).map(|text| (text, true)).or_else(file);
        let (script, is_agents) = program.unwrap_or_default();
        self.reader.foreign_script(&script, is_agents);
    }

    fn unknown(&mut self, program: &Word, args: &Arguments<'_>) {
        match self.file(program).filter(|_| text(program).contains('/')) {
            Some((script, _)) if script.lines().next().is_some_and(is_shell_line) => {
                self.script(&script);
            }
            Some((script, is_agents)) => self.reader.foreign_script(&script, is_agents),
            None => self.reader.claim_any(Cover::Replaced),
        }
        if args.has(&["--fix", "--write", "--in-place"]) {
            self.claim_all(args, Cover::Edited);
        }
    }
}

/// Whether a script with this first line is run by a shell.
fn is_shell_line(line: &str) -> bool {
    !line.starts_with("#!") || line.split_whitespace().any(|word| word.ends_with("sh"))
}
