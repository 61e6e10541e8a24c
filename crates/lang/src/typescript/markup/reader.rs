//! What the frameworks' markup has in common: tags, comments, and scopes that end with an element.

use sextant_facts::Span;

use super::elements::VOID;
use super::{Code, Markup, Script, Step};

/// Deeper elements are read as if they were siblings.
const MAX_DEPTH: usize = 200;
/// How many times over the text may be searched in vain for the end of something.
const PATIENCE: usize = 16;

pub(super) struct Reader<'t> {
    pub(super) text: &'t str,
    pub(super) at: usize,
    pub(super) out: Markup<'t>,
    /// The elements and blocks that are open, each with the number of scopes that end with it.
    pub(super) open: Vec<(&'t str, usize)>,
    /// The scopes that the next element or block will take over.
    entered: usize,
    /// How many expressions the reader is inside.
    pub(super) nesting: usize,
    fuel: usize,
}

pub(super) struct Tag<'t> {
    pub(super) name: &'t str,
    pub(super) span: Span,
    pub(super) attributes: Vec<Attribute<'t>>,
    /// It has no contents.
    pub(super) is_closed: bool,
}

pub(super) struct Attribute<'t> {
    /// Empty for `{...rest}`.
    pub(super) name: &'t str,
    pub(super) span: Span,
    /// Without its quotes.
    pub(super) value: Option<Span>,
    /// The expressions in braces that it holds.
    pub(super) code: Vec<Code<'t>>,
}

/// Where a tag may hold expressions in braces.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Braces {
    Nowhere,
    /// Inside quotes too.
    Anywhere,
    /// Outside quotes, and with markup inside them.
    AsInJsx,
}

impl<'t> Tag<'t> {
    pub(super) fn attribute(&self, name: &str) -> Option<&Attribute<'t>> {
        self.attributes.iter().find(|it| it.name == name)
    }

    /// `Card` or `ui.card`, where case tells a component from an element.
    pub(super) fn is_capitalised(&self) -> bool {
        !self.name.contains([':', '-'])
            && (self.name.starts_with(char::is_uppercase) || self.name.contains('.'))
    }
}

impl<'t> Reader<'t> {
    pub(super) fn new(text: &'t str, at: usize) -> Self {
        let (out, open) = Default::default();
        let fuel = PATIENCE * text.len().saturating_sub(at);
        Self { text, at, out, open, entered: 0, nesting: 0, fuel }
    }

    pub(super) fn finish(mut self) -> Markup<'t> {
        self.close_to(0);
        self.out
    }

    pub(super) fn rest(&self) -> &'t str {
        self.text.get(self.at..).unwrap_or_default()
    }

    /// The place of a slice of the text.
    pub(super) fn span_of(&self, part: &str) -> Span {
        let start = (part.as_ptr() as usize).saturating_sub(self.text.as_ptr() as usize);
        let start = start.min(self.text.len());
        (start..start + part.len()).into()
    }

    pub(super) fn step(&mut self, step: Step<'t>) {
        self.out.steps.push(step);
    }

    pub(super) fn code(&self, span: Span) -> Code<'t> {
        Code { span, text: span.of(self.text).into(), holes: Vec::new() }
    }

    pub(super) fn evaluate(&mut self, part: &str) {
        self.step(Step::Evaluate(self.code(self.span_of(part))));
    }

    /// Moves to the next of some bytes, and gives it.
    pub(super) fn seek(&mut self, stops: &[u8]) -> Option<u8> {
        let rest = self.text.as_bytes().get(self.at..).filter(|_| self.fuel > 0)?;
        self.at += rest.iter().position(|byte| stops.contains(byte))?;
        Some(self.text.as_bytes()[self.at])
    }

    /// Counts text that was searched in vain, so that many such searches cannot take long.
    pub(super) fn waste(&mut self, bytes: usize) {
        self.fuel = self.fuel.saturating_sub(bytes);
    }

    pub(super) fn is_spent(&self) -> bool {
        self.fuel == 0
    }

    /// Moves past an opener and the next `end`, and gives what is between. If there is no end, it
    /// moves past the opener alone.
    pub(super) fn between(&mut self, opener: &str, end: &str) -> Option<&'t str> {
        self.at += opener.len();
        let Some((inside, _)) = self.rest().split_once(end) else {
            self.waste(self.rest().len());
            return None;
        };
        self.at += inside.len() + end.len();
        Some(inside)
    }

    pub(super) fn take_while(&mut self, fits: impl Fn(char) -> bool) -> &'t str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|c| !fits(c)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    /// Opens a scope that ends with the next element or block.
    pub(super) fn enter(&mut self) {
        self.entered += 1;
        self.step(Step::Enter);
    }

    /// Starts an element or a block, which ends at once if it has no contents.
    pub(super) fn start(&mut self, name: &'t str, is_closed: bool) {
        self.open.push((name, std::mem::take(&mut self.entered)));
        if is_closed || self.open.len() > MAX_DEPTH {
            self.close_to(self.open.len() - 1);
        }
    }

    /// Ends the innermost element or block of this name, and all that was left open inside it.
    pub(super) fn end(&mut self, name: &str) {
        if let Some(depth) = self.open.iter().rposition(|(open, _)| *open == name) {
            self.close_to(depth);
        }
    }

    pub(super) fn close_to(&mut self, depth: usize) {
        let scopes = self.open.drain(depth.min(self.open.len())..).map(|(_, it)| it).sum();
        self.out.steps.extend(std::iter::repeat_with(|| Step::Leave).take(scopes));
    }

    /// Reads what starts with `<`. Only an opening tag is left for the caller to deal with.
    pub(super) fn tag(&mut self, braces: Braces) -> Option<Tag<'t>> {
        let (start, rest) = (self.at, self.rest());
        let is_name = |c: char| !c.is_whitespace() && !matches!(c, '/' | '>' | '<' | '{');
        if rest.starts_with("<!--") {
            self.between("<!--", "-->")?;
            self.step(Step::Comment((start..self.at).into()));
            return None;
        }
        self.at += 1;
        if rest.starts_with("</") {
            self.at += 1;
            let name = self.take_while(is_name);
            self.take_while(char::is_whitespace);
            self.at += usize::from(self.rest().starts_with('>'));
            self.end(name);
            return None;
        }
        let is_fragment = braces == Braces::AsInJsx && rest.starts_with("<>");
        if !is_fragment && !self.rest().starts_with(char::is_alphabetic) {
            return None;
        }
        let name = self.take_while(is_name);
        let mut tag =
            Tag { name, span: self.span_of(name), attributes: Vec::new(), is_closed: false };
        loop {
            let gap = self.take_while(|c| c.is_whitespace() || c == '/');
            match self.rest().chars().next()? {
                '>' => {
                    self.at += 1;
                    tag.is_closed = gap.ends_with('/') || VOID.contains(name);
                    return Some(tag);
                }
                '<' => return Some(Tag { is_closed: true, ..tag }),
                _ if self.is_spent() => return None,
                _ => tag.attributes.push(self.attribute(braces)),
            }
        }
    }

    fn attribute(&mut self, braces: Braces) -> Attribute<'t> {
        let has_braces = braces != Braces::Nowhere;
        let name = self.take_while(|c| {
            !(c.is_whitespace() || matches!(c, '=' | '>' | '<' | '/') || (has_braces && c == '{'))
        });
        let mut attribute =
            Attribute { name, span: self.span_of(name), value: None, code: Vec::new() };
        if name.is_empty() && self.rest().starts_with('{') {
            attribute.code.extend(self.braces(braces == Braces::AsInJsx));
            if attribute.code.iter().any(|it| it.text.trim().chars().all(super::is_name_part)) {
                self.step(Step::Shorthand(Span::new(attribute.span.start, self.at as u32)));
            }
            return attribute;
        }
        let Some(value) = self.rest().trim_start().strip_prefix('=').map(str::trim_start) else {
            return attribute;
        };
        let quote = value.bytes().next().filter(|it| matches!(it, b'"' | b'\''));
        let start = self.text.len() - value.len() + usize::from(quote.is_some());
        self.at = start;
        if braces == Braces::AsInJsx && value.starts_with('`') {
            self.between("`", "`");
            attribute.code.push(self.code((start..self.at).into()));
        }
        let reads_code = braces == Braces::Anywhere || (has_braces && quote.is_none());
        let stops = quote.as_ref().map_or(&b" \t\n>"[..], std::slice::from_ref);
        while let Some(&byte) = self.text.as_bytes().get(self.at).filter(|it| !stops.contains(it)) {
            if byte == b'{' && reads_code && !self.is_spent() {
                attribute.code.extend(self.braces(braces == Braces::AsInJsx));
            } else if quote.is_none() && byte == b'/' && self.rest().starts_with("/>") {
                break;
            } else {
                self.at += 1;
            }
        }
        attribute.value = Some((start..self.at).into());
        self.at = (self.at + usize::from(quote.is_some())).min(self.text.len());
        attribute
    }

    pub(super) fn value(&self, tag: &Tag<'t>, name: &str) -> Option<&'t str> {
        Some(tag.attribute(name)?.value?.of(self.text))
    }

    /// Moves past the contents of an element that holds no markup, and gives them.
    pub(super) fn raw(&mut self, tag: &Tag<'t>) -> Span {
        let (start, rest) = (self.at, self.rest());
        if !tag.is_closed {
            self.at += rest.find(&format!("</{}", tag.name)).unwrap_or(rest.len());
        }
        let contents = (start..self.at).into();
        if !tag.is_closed && !self.rest().is_empty() {
            self.between("</", ">");
        }
        contents
    }

    /// Moves past a `<script>`, and gives it if it holds JavaScript or TypeScript.
    pub(super) fn script(&mut self, tag: &Tag<'t>) -> Option<Script> {
        let code = self.raw(tag);
        let language = self.value(tag, "lang").or(self.value(tag, "type")).unwrap_or("js");
        let is_typed = language == "ts" || language.ends_with("typescript");
        let is_known = is_typed
            || matches!(language, "js" | "jsx" | "tsx" | "module")
            || language.ends_with("javascript");
        let is_setup = tag.attribute("setup").is_some();
        is_known.then_some(Script { code, has_jsx: !is_typed, is_setup })
    }

    /// Whether a tag stands outside all others. One in the first column does, whatever was misread.
    pub(super) fn is_top_level(&self, tag: &Tag<'t>) -> bool {
        self.open.is_empty() || Span::new(0, tag.span.start).of(self.text).ends_with("\n<")
    }

    /// Takes the steps of a tag whose attributes are written as in JSX.
    pub(super) fn component_and_code(&mut self, tag: &mut Tag<'t>) {
        if tag.is_capitalised() {
            self.step(Step::Component(tag.span));
            let properties =
                tag.attributes.iter().filter(|it| it.name.chars().all(super::is_name_part));
            let properties = properties.filter(|it| !it.name.is_empty());
            self.out.steps.extend(properties.map(|it| Step::Property(it.span)));
        }
        let code = tag.attributes.iter_mut().flat_map(|it| it.code.drain(..));
        self.out.steps.extend(code.map(|it| Step::Evaluate(it.without_prefix())));
    }
}
