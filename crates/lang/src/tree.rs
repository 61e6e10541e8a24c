//! A syntax tree in one flat array: cheap to build, walk and drop, whichever parser filled it.

use sextant_facts::Span;

use sextant_syntax::SyntaxError;

/// All that a parser makes of a file.
pub(super) struct Parsed<K> {
    pub(super) tree: Tree<K>,
    /// They are not in the tree.
    pub(super) comments: Vec<Span>,
    pub(super) errors: Vec<SyntaxError>,
}

/// Nodes in preorder. `K` says what each one is.
pub(super) struct Tree<K> {
    rows: Vec<Row<K>>,
    open: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Row<K> {
    kind: K,
    /// The name of its place in its parent, or nothing.
    field: &'static str,
    span: Span,
    /// The number of rows in its subtree, itself included.
    size: u32,
}

impl<K: Copy> Tree<K> {
    pub(super) fn new(capacity: usize) -> Self {
        Self { rows: Vec::with_capacity(capacity), open: Vec::new() }
    }

    /// Adds a node that has no children.
    #[inline]
    pub(super) fn leaf(&mut self, kind: K, field: &'static str, span: Span) {
        self.rows.push(Row { kind, field, span, size: 1 });
    }

    /// Starts a node, which holds all that is added until it is closed.
    #[inline]
    pub(super) fn open(&mut self, kind: K, field: &'static str, start: u32) {
        self.open.push(self.rows.len() as u32);
        self.leaf(kind, field, Span::new(start, start));
    }

    #[inline]
    pub(super) fn close(&mut self, end: u32) {
        if let Some(index) = self.open.pop() {
            let size = self.rows.len() as u32 - index;
            let row = &mut self.rows[index as usize];
            row.size = size;
            row.span.end = end.max(row.span.start);
        }
    }

    pub(super) fn root(&self) -> Option<Ast<'_, K>> {
        Children(&self.rows).next()
    }
}

/// Builds a [`Tree`] children first, for a parser that learns late what a node is.
pub(super) struct BottomUp<K>(Vec<Row<K>>);

impl<K: Copy> BottomUp<K> {
    pub(super) fn new(capacity: usize) -> Self {
        Self(Vec::with_capacity(capacity))
    }

    /// The number of nodes so far. Each is known by its row, which comes after its children's.
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// Adds a node that holds the rows from `first` on.
    #[inline]
    pub(super) fn wrap(&mut self, first: usize, kind: K, span: Span) {
        self.0.push(Row { kind, field: "", span, size: (self.0.len() - first + 1) as u32 });
    }

    /// Forgets all but the first `rows` nodes.
    pub(super) fn truncate(&mut self, rows: usize) {
        self.0.truncate(rows);
    }

    /// Names the place of the latest node.
    #[inline]
    pub(super) fn label(&mut self, field: &'static str) {
        if let Some(last) = self.0.last_mut() {
            last.field = field;
        }
    }

    pub(super) fn change(&mut self, row: usize, kind: K, field: Option<&'static str>) {
        let row = &mut self.0[row];
        (row.kind, row.field) = (kind, field.unwrap_or(row.field));
    }

    #[inline]
    pub(super) fn kind(&self, row: usize) -> K {
        self.0[row].kind
    }

    /// The number of rows that a node takes, with all beneath it.
    #[inline]
    pub(super) fn size(&self, row: usize) -> usize {
        self.0[row].size as usize
    }

    /// The rows of a node's children, last first.
    pub(super) fn children(&self, row: usize) -> impl Iterator<Item = usize> {
        let rows = std::iter::successors(row.checked_sub(1), |&at| at.checked_sub(self.size(at)));
        rows.take_while(move |&at| at + self.size(row) > row)
    }

    pub(super) fn finish(self) -> Tree<K> {
        let mut rows = self.0.clone();
        // In preorder, a node comes after the nodes to its left and after its ancestors.
        let mut ancestors = Vec::new();
        for (index, row) in self.0.iter().enumerate().rev() {
            while ancestors.pop_if(|first| *first > index).is_some() {}
            let first = index + 1 - row.size as usize;
            rows[first + ancestors.len()] = *row;
            ancestors.push(first);
        }
        Tree { rows, open: Vec::new() }
    }
}

/// A node, with everything beneath it.
#[derive(Clone, Copy)]
pub(super) struct Ast<'a, K>(&'a [Row<K>]);

impl<'a, K: Copy> Ast<'a, K> {
    #[inline]
    pub(super) fn kind(self) -> K {
        self.0[0].kind
    }

    /// The name of its place in its parent, or nothing.
    #[inline]
    pub(super) fn place(self) -> &'static str {
        self.0[0].field
    }

    #[inline]
    pub(super) fn span(self) -> Span {
        self.0[0].span
    }

    #[inline]
    pub(super) fn start(self) -> u32 {
        self.span().start
    }

    #[inline]
    pub(super) fn children(self) -> Children<'a, K> {
        Children(&self.0[1..])
    }

    #[inline]
    pub(super) fn first(self) -> Option<Self> {
        self.children().next()
    }

    /// This node and all beneath it, in source order.
    pub(super) fn descendants(self) -> impl Iterator<Item = Self> {
        (0..self.0.len()).filter_map(move |index| Children(&self.0[index..]).next())
    }

    /// The children in the place called `name`.
    #[inline]
    pub(super) fn fields(self, name: &str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.place() == name)
    }

    #[inline]
    pub(super) fn field(self, name: &str) -> Option<Self> {
        self.fields(name).next()
    }
}

impl<K: Copy + PartialEq> Ast<'_, K> {
    /// The children of one kind.
    #[inline]
    pub(super) fn all(self, kind: K) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.kind() == kind)
    }

    #[inline]
    pub(super) fn child(self, kind: K) -> Option<Self> {
        self.all(kind).next()
    }

    #[inline]
    pub(super) fn has(self, kind: K) -> bool {
        self.child(kind).is_some()
    }
}

#[derive(Clone)]
pub(super) struct Children<'a, K>(&'a [Row<K>]);

impl<'a, K> Iterator for Children<'a, K> {
    type Item = Ast<'a, K>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let (child, rest) = self.0.split_at_checked(self.0.first()?.size as usize)?;
        self.0 = rest;
        Some(Ast(child))
    }
}
