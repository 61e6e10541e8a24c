//! Runs a tree-sitter grammar, within a deadline, and copies its tree into a flat one.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use sextant_facts::{Span, Unparsed};
use tree_sitter::{Language, Node, ParseOptions, ParseState, Parser};

use crate::tree::{Parsed, Tree};
use sextant_syntax::SyntaxError;

/// The time allowed for any file, and for each of its bytes: many times what an honest one takes.
const BASE_DEADLINE: Duration = Duration::from_secs(2);
const DEADLINE_PER_BYTE: Duration = Duration::from_micros(3);

/// A grammar, with what each of its node kinds means to us.
pub(crate) struct Grammar<K> {
    language: &'static Language,
    /// By kind id. A node that means nothing is left out, and its children take its place.
    kinds: Vec<Option<K>>,
    is_comment: Vec<bool>,
    /// By field id.
    fields: Vec<&'static str>,
}

impl<K: Copy> Grammar<K> {
    /// `meaning` is given each kind's name, and whether it is a named node rather than a token.
    pub(crate) fn new(
        language: impl Into<Language>,
        meaning: impl Fn(&'static str, bool) -> Option<K>,
    ) -> Self {
        // A grammar is made once and kept for good, so its names may be too.
        let language: &'static Language = Box::leak(Box::new(language.into()));
        let kinds = (0..language.node_kind_count() as u16).map(|id| {
            (language.node_kind_for_id(id).unwrap_or_default(), language.node_kind_is_named(id))
        });
        Self {
            language,
            kinds: kinds.clone().map(|(name, is_named)| meaning(name, is_named)).collect(),
            is_comment: kinds.map(|(name, named)| named && name.ends_with("comment")).collect(),
            fields: (0..=language.field_count() as u16)
                .map(|id| language.field_name_for_id(id).unwrap_or_default())
                .collect(),
        }
    }

    /// `root` is the kind given to the whole file, which the parser may have called an error.
    pub(crate) fn parse(&self, text: &str, root: K) -> Result<Parsed<K>, Unparsed> {
        let source = self.run(text)?;
        let mut parsed = Parsed {
            tree: Tree::new(text.len() / 8),
            comments: Vec::new(),
            errors: errors(source.root_node(), text),
        };
        let clip = |offset: usize| offset.min(text.len()) as u32;
        parsed.tree.open(root, "", 0);
        // For each node around the cursor: where it ends, if it was kept.
        let mut ends = vec![Some(text.len() as u32)];
        let mut cursor = source.walk();
        let mut has_node = cursor.goto_first_child();
        loop {
            while !has_node {
                match ends.pop() {
                    Some(Some(end)) => parsed.tree.close(end),
                    Some(None) => {}
                    None => return Ok(parsed),
                }
                has_node = cursor.goto_parent() && cursor.goto_next_sibling();
            }
            let node = cursor.node();
            let id = usize::from(node.kind_id());
            if self.is_comment.get(id) == Some(&true) {
                parsed.comments.push(Span::new(clip(node.start_byte()), clip(node.end_byte())));
                has_node = cursor.goto_next_sibling();
                continue;
            }
            let kind = self.kinds.get(id).copied().flatten().filter(|_| !node.is_missing());
            if let Some(kind) = kind {
                let field = cursor.field_id().map_or("", |id| self.fields[usize::from(id.get())]);
                parsed.tree.open(kind, field, clip(node.start_byte()));
            }
            let end = kind.map(|_| clip(node.end_byte()));
            if node.child_count() > 0 && cursor.goto_first_child() {
                ends.push(end);
            } else {
                end.inspect(|&end| parsed.tree.close(end));
                has_node = cursor.goto_next_sibling();
            }
        }
    }

    fn run(&self, text: &str) -> Result<tree_sitter::Tree, Unparsed> {
        let mut parser = Parser::new();
        parser.set_language(self.language).map_err(|_| Unparsed::Failed)?;
        let deadline = Instant::now() + BASE_DEADLINE + DEADLINE_PER_BYTE * text.len() as u32;
        let mut on_progress = |_: &ParseState| {
            if Instant::now() < deadline {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        // Some grammars want a newline at the end, which a file need not have.
        let mut read = |offset: usize, _| match text.as_bytes().get(offset..) {
            Some([]) if !text.ends_with('\n') => b"\n",
            rest => rest.unwrap_or_default(),
        };
        let options = ParseOptions::new().progress_callback(&mut on_progress);
        parser.parse_with_options(&mut read, None, Some(options)).ok_or(Unparsed::TooSlow)
    }
}

/// A parser that cannot recover wraps all that it has read in one error. The fault is at its end.
fn last_token_read(error: Node<'_>) -> Option<Node<'_>> {
    let is_wrapper = error.is_error() && error.start_position().row < error.end_position().row;
    let mut cursor = error.walk();
    error.children(&mut cursor).filter(|child| is_wrapper && !child.is_named()).last()
}

/// The innermost places where the parser had to guess.
fn errors(root: Node<'_>, text: &str) -> Vec<SyntaxError> {
    let mut found = Vec::new();
    let mut pending = Vec::from_iter(root.has_error().then_some(root));
    let mut cursor = root.walk();
    while let Some(node) = pending.pop() {
        let before = pending.len();
        pending.extend(node.children(&mut cursor).filter(Node::has_error));
        if pending.len() > before {
            continue;
        }
        let node = last_token_read(node).unwrap_or(node);
        let span = Span::from(node.start_byte().min(text.len())..node.end_byte().min(text.len()));
        let message = if node.is_missing() && node.is_named() {
            format!("expected {}", node.kind().replace('_', " "))
        } else if node.is_missing() {
            format!("expected `{}`", node.kind())
        } else {
            let line = span.of(text).trim_start().lines().next().unwrap_or_default();
            format!("cannot parse `{}`", &line[..line.floor_char_boundary(40)])
        };
        found.push(SyntaxError { span, message });
    }
    found.sort_by_key(|error| error.span);
    found
}
