//! Reads a shell script as the commands that it would run. Nothing is run, and no file is read.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use rustc_hash::FxHashMap;
use tree_sitter::{Node, Parser};

const MAX_NESTING: usize = 64;
/// A word with loop variables stands for at most this many.
const MAX_EXPANSIONS: usize = 1000;

/// A word with its quotes removed; none if only running the script would tell.
pub(super) type Word = Option<String>;

/// One program with its arguments and redirections.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Command {
    /// Where it runs, if that is known.
    pub(crate) folder: Option<PathBuf>,
    /// A loop's variable stands for all of its values at once.
    pub(crate) words: Vec<Word>,
    pub(super) input: Input,
    /// The files that its output is sent to, each with whether it is appended.
    pub(super) outputs: Vec<(Word, bool)>,
}

/// What a command reads as its standard input.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Input {
    #[default]
    Unknown,
    /// The output of the command before it.
    Pipe,
    File(String),
    /// A here-document. Unless it `is_literal`, the shell fills in parts of it.
    Text {
        text: String,
        is_literal: bool,
    },
}

/// The commands of a script that starts in `folder`, in order.
pub(crate) fn commands(script: &str, folder: Option<&Path>) -> Vec<Command> {
    let mut parser = Parser::new();
    let tree = (parser.set_language(&tree_sitter_bash::LANGUAGE.into()).ok())
        .and_then(|()| parser.parse(script, None));
    let mut reader = Reader {
        script,
        folder: folder.map(Path::to_owned),
        variables: FxHashMap::default(),
        commands: Vec::new(),
    };
    if let Some(tree) = &tree {
        reader.read(tree.root_node(), 0);
    }
    // What could not be read may do anything.
    if tree.is_none_or(|tree| tree.root_node().has_error()) {
        reader.commands.push(Command { words: vec![None], ..Command::default() });
    }
    reader.commands
}

struct Reader<'s> {
    script: &'s str,
    folder: Option<PathBuf>,
    variables: FxHashMap<&'s str, Vec<Word>>,
    commands: Vec<Command>,
}

fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).collect()
}

fn fields<'t>(node: Node<'t>, name: &str) -> Vec<Node<'t>> {
    node.children_by_field_name(name, &mut node.walk()).collect()
}

impl<'s> Reader<'s> {
    fn text(&self, node: Node<'_>) -> &'s str {
        self.script.get(node.byte_range()).unwrap_or_default()
    }

    fn read(&mut self, node: Node<'_>, depth: usize) {
        if depth > MAX_NESTING {
            return self.commands.push(Command { words: vec![None], ..Command::default() });
        }
        let read_all = |this: &mut Self, nodes: Vec<Node<'_>>| {
            nodes.into_iter().for_each(|child| this.read(child, depth + 1));
        };
        match node.kind() {
            "command" => {
                read_all(self, children(node));
                self.command(node);
                fields(node, "redirect").into_iter().for_each(|it| self.redirect(it, depth));
            }
            "redirected_statement" => {
                let count = self.commands.len();
                read_all(self, fields(node, "body"));
                // The output of a group or a loop is no single command's.
                let is_group =
                    |body: Node<'_>| !matches!(body.kind(), "command" | "list" | "pipeline");
                if count == self.commands.len()
                    || node.child_by_field_name("body").is_some_and(is_group)
                {
                    self.commands
                        .push(Command { folder: self.folder.clone(), ..Command::default() });
                }
                let redirects = children(node).into_iter();
                let (documents, files): (Vec<_>, Vec<_>) = redirects
                    .filter(|child| child.kind().ends_with("_redirect"))
                    .partition(|child| child.kind() == "heredoc_redirect");
                files.into_iter().chain(documents).for_each(|it| self.redirect(it, depth));
            }
            "pipeline" => {
                // After a here-document, the grammar starts a pipeline at its `|`.
                let starts_piped = self.text(node).starts_with('|');
                for (position, stage) in children(node).into_iter().enumerate() {
                    let first = self.commands.len();
                    self.read(stage, depth + 1);
                    if let Some(command) = self.commands.get_mut(first)
                        && command.input == Input::Unknown
                        && (position > 0 || starts_piped)
                    {
                        command.input = Input::Pipe;
                    }
                }
            }
            "subshell" | "command_substitution" | "process_substitution" => {
                let outside = self.folder.clone();
                read_all(self, children(node));
                self.folder = outside;
            }
            "variable_assignment" => {
                read_all(self, children(node));
                self.assign(node, "name");
            }
            "for_statement" => {
                read_all(self, fields(node, "value"));
                self.assign(node, "variable");
                read_all(self, fields(node, "body"));
            }
            // A chain of `&&` nests to the left, as deep as it is long.
            "list" => {
                let (mut steps, mut first) = (Vec::new(), Some(node));
                while let Some(list) = first.take_if(|node| node.kind() == "list") {
                    let mut parts = children(list).into_iter();
                    first = parts.next();
                    steps.extend(parts.rev());
                }
                read_all(self, first.into_iter().chain(steps.into_iter().rev()).collect());
            }
            _ => read_all(self, children(node)),
        }
    }

    fn assign(&mut self, node: Node<'_>, name_field: &str) {
        if let Some(name) = node.child_by_field_name(name_field) {
            let values = self.words(fields(node, "value"));
            self.variables.insert(self.text(name), values);
        }
    }

    fn command(&mut self, node: Node<'_>) {
        let name = node.child_by_field_name("name").map(children).unwrap_or_default();
        let words = self.words([name, fields(node, "argument")].concat());
        let command = Command { folder: self.folder.clone(), words, ..Command::default() };
        match command.words.as_slice() {
            [Some(name), .., Some(to)] if matches!(&**name, "cd" | "pushd") && to != "-" => {
                self.folder = path_from(self.folder.as_deref(), to);
            }
            [Some(name), ..] if matches!(&**name, "cd" | "pushd" | "popd") => self.folder = None,
            _ => {}
        }
        self.commands.push(command);
    }

    /// Applies a redirection to the last command.
    fn redirect(&mut self, node: Node<'_>, depth: usize) {
        let mut more_words = fields(node, "argument");
        let (mut input, mut outputs) = (None, Vec::new());
        match node.kind() {
            "file_redirect" => {
                // The grammar takes the arguments that follow a redirection for its targets too.
                let mut targets = fields(node, "destination").into_iter();
                let target = self.words(targets.next().into_iter().collect());
                more_words.extend(targets);
                let operator = node.children(&mut node.walk()).find(|child| !child.is_named());
                match operator.map_or("", |operator| operator.kind()) {
                    "<" => input = target.into_iter().next().flatten().map(Input::File),
                    operator @ (">" | ">>" | ">|" | "&>" | "&>>") => {
                        outputs.extend(target.into_iter().map(|it| (it, operator.ends_with(">>"))));
                    }
                    _ => {}
                }
            }
            "herestring_redirect" => {
                let text = self.words(children(node)).pop().flatten();
                input = text.map(|text| Input::Text { text, is_literal: true });
            }
            _ => {
                let body = children(node).into_iter().find(|it| it.kind() == "heredoc_body");
                input = body.map(|body| Input::Text {
                    text: self.text(body).to_owned(),
                    is_literal: children(body).iter().all(|it| it.kind() == "heredoc_content"),
                });
            }
        }
        let more_words = self.words(more_words);
        if let Some(command) = self.commands.last_mut() {
            command.words.extend(more_words);
            command.outputs.extend(outputs);
            if let Some(input) = input {
                command.input = input;
            }
        }
        // The rest of a here-document's first line stands inside it.
        if node.kind() == "heredoc_redirect" && depth <= MAX_NESTING {
            fields(node, "redirect").into_iter().for_each(|it| self.redirect(it, depth + 1));
            let piped = children(node).into_iter().filter(|child| child.kind() == "pipeline");
            piped.chain(fields(node, "right")).for_each(|rest| self.read(rest, depth + 1));
        }
    }

    fn words(&self, nodes: Vec<Node<'_>>) -> Vec<Word> {
        let expand = |node| match self.expand(node) {
            words if self.text(node).contains(['"', '\'', '\\']) => words,
            words => words.into_iter().flat_map(alternatives).collect(),
        };
        nodes.into_iter().flat_map(expand).collect()
    }

    fn expand(&self, node: Node<'_>) -> Vec<Word> {
        let text = self.text(node);
        let inside = |opening: usize| text.get(opening..text.len().saturating_sub(1));
        match node.kind() {
            "word" => vec![Some(unescaped(text, |_| true))],
            "string_content" => vec![Some(unescaped(text, |c| "$`\"\\".contains(c)))],
            "number" | "$" => vec![Some(text.to_owned())],
            "raw_string" => vec![inside(1).map(str::to_owned)],
            "ansi_c_string" => vec![inside(2).map(str::to_owned)],
            "simple_expansion" | "expansion" => {
                let name = text.trim_start_matches(['$', '{']).trim_end_matches('}');
                let folder = || vec![self.folder.as_ref().map(|it| it.display().to_string())];
                let known = self.variables.get(name).cloned();
                known.unwrap_or_else(|| if name == "PWD" { folder() } else { vec![None] })
            }
            // With nothing to fill in, line ends are kept, which the grammar leaves out of its parts.
            "string" if children(node).iter().all(|part| part.kind() == "string_content") => {
                vec![inside(1).map(|text| unescaped(text, |c| "$`\"\\".contains(c)))]
            }
            "string" | "concatenation" => {
                let joined = |heads: Vec<Word>, part| {
                    let pairs = heads.into_iter().cartesian_product(self.expand(part));
                    pairs.map(|(head, tail)| Some(head? + &tail?)).take(MAX_EXPANSIONS).collect()
                };
                children(node).into_iter().fold(vec![Some(String::new())], joined)
            }
            _ => vec![None],
        }
    }
}

/// What a word with braces stands for: `a.{c,h}` for `a.c` and `a.h`.
fn alternatives(word: Word) -> Vec<Word> {
    let Some(word) = word else { return vec![None] };
    let mut parts = word.split_inclusive('}').map(|part| {
        match part.strip_suffix('}').and_then(|part| part.rsplit_once('{')) {
            Some((lead, list)) if list.contains(',') => {
                list.split(',').map(|item| format!("{lead}{item}")).collect()
            }
            _ => vec![part.to_owned()],
        }
    });
    let first = parts.next().unwrap_or(vec![String::new()]);
    let joined = parts.fold(first, |heads, tails| {
        let pairs = heads.iter().cartesian_product(&tails);
        pairs.map(|(head, tail)| format!("{head}{tail}")).take(MAX_EXPANSIONS).collect()
    });
    joined.into_iter().map(Some).collect()
}

/// `text` without the backslashes that stand before a character that `needs_one`.
fn unescaped(text: &str, needs_one: impl Fn(char) -> bool) -> String {
    let mut characters = text.chars().peekable();
    let next = || match characters.next()? {
        '\\' => characters.next_if(|&c| needs_one(c)).or(Some('\\')),
        other => Some(other),
    };
    std::iter::from_fn(next).collect()
}

/// The path that `word` names in `folder`.
pub(super) fn path_from(folder: Option<&Path>, word: &str) -> Option<PathBuf> {
    match word.strip_prefix("~/") {
        Some(below) => Some(std::env::home_dir()?.join(below)),
        None if Path::new(word).has_root() => Some(word.into()),
        None => Some(folder?.join(word)),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn shown(script: &str) -> Vec<String> {
        let word = |word: &Word| word.clone().unwrap_or("?".into());
        let show = |Command { folder, words, input, outputs }: Command| {
            let folder = folder.map_or("?".into(), |folder| folder.display().to_string());
            let input = match input {
                Input::Unknown => String::new(),
                Input::Pipe => " <|".into(),
                Input::File(path) => format!(" <{path}"),
                Input::Text { text, .. } => format!(" <<{}", text.trim()),
            };
            let outputs: String = outputs.iter().map(|it| format!(" >{}", word(&it.0))).collect();
            let folder = folder.replace(std::path::MAIN_SEPARATOR, "/");
            format!("{folder}: {}{input}{outputs}", words.iter().map(word).join(","))
        };
        commands(script, Some(Path::new("/p"))).into_iter().map(show).collect()
    }

    #[test]
    fn commands_keep_their_folders_words_and_redirections() {
        assert_eq!(
            shown("(cd a && x 'b c' d\\ e) ; y \"$(z)\" 2>&1 >out k | w < in"),
            ["/p: cd,a", "/p/a: x,b c,d e", "/p: z", "/p: y,?,k >out", "/p: w <in"]
        );
        assert_eq!(
            shown("d=src; for f in a b; do x \"$d/$f.py\" $no; done; cd $no; y"),
            ["/p: x,src/a.py,src/b.py,?", "/p: cd,?", "?: y"]
        );
        assert_eq!(
            shown("cd a && cat <<'E' > f && x\none\nE\ncat <<E | y\ntwo\nE\n"),
            ["/p: cd,a", "/p/a: cat <<one >f", "/p/a: x", "/p/a: cat <<two", "/p/a: y <|"]
        );
        assert_eq!(shown("x {a,b}/c.{d,e} '{f,g}' {}"), ["/p: x,a/c.d,a/c.e,b/c.d,b/c.e,{f,g},{}"]);
        assert_eq!(shown(&"x && ".repeat(500).replace("x", "x a")).len(), 502);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn quoted_words_come_back_as_they_were(words in prop::collection::vec("[a-c é$\"'>|;&\\\\*\n#(]{1,8}", 1..4)) {
            let quoted = words.iter().map(|word| format!("'{}'", word.replace('\'', "'\"'\"'")));
            let read = commands(&format!("x {}", quoted.format(" ")), None);
            prop_assert_eq!(read[0].words[1..].to_vec(), words.into_iter().map(Some).collect_vec());
        }

        #[test]
        fn any_script_is_read(script in "([a-c é$\"'><|;&\\\\\n(){}`=]|<<E|for |cd ){0,40}") {
            prop_assert!(commands(&script, None).len() <= script.len() + 1);
        }
    }
}
