//! Jupyter notebooks. The code cells are read as one module, and its facts are then moved to where
//! that code stands in the JSON, which is what a model reads and edits.

mod cells;
mod magics;
#[cfg(test)]
mod tests;

use sextant_facts::{Dialect, Facts, Mark, MarkKind, Mention, MentionKind, Span};
use sextant_syntax::SyntaxError;

use self::cells::{Cell, Code, Notebook};
use super::directives::RUNS_NOTEBOOK;
use super::extract;

pub(super) fn extract(text: &str) -> Facts {
    let notebook = Notebook::read(text);
    let sources: Vec<_> =
        notebook.python_cells().map(|it| magics::python(&it.code(text))).collect();
    let read = |is_wanted: &dyn Fn(&Code) -> bool| {
        let mut module = Code::default();
        sources.iter().map(|it| &it.code).filter(|it| is_wanted(it)).for_each(|it| module.add(it));
        let mut facts = extract::extract(Dialect::Python, &module.text);
        facts.relocate(text, |at| module.place(at));
        facts
    };
    let mut facts = read(&|_| true);
    if facts.has_syntax_errors {
        // An open bracket would swallow the cells below it.
        facts = Facts { has_syntax_errors: true, ..read(&|it| errors_in(it).is_empty()) };
    }
    facts.has_syntax_errors |= !notebook.is_python;
    if sources.iter().any(|it| it.binds_unseen_names) {
        facts.mentions.push(Mention::new(MentionKind::Directive, RUNS_NOTEBOOK, 0));
    }
    mark_cells(&mut facts, &notebook.cells, text.len() as u32);
    facts
}

/// Faults in the JSON itself are left to the rule that reads all JSON.
pub(super) fn syntax_errors(text: &str) -> Vec<SyntaxError> {
    let notebook = Notebook::read(text);
    let cells = notebook.python_cells().filter(|it| !it.may_fail);
    cells.flat_map(|it| errors_in(&magics::python(&it.code(text)).code)).collect()
}

fn errors_in(cell: &Code) -> Vec<SyntaxError> {
    let mut errors = extract::syntax_errors(Dialect::Python, &cell.text);
    for SyntaxError { span, .. } in &mut errors {
        *span = Span::new(cell.place(span.start), cell.place(span.end));
    }
    errors
}

fn mark_cells(facts: &mut Facts, cells: &[Cell], length: u32) {
    let mut mark = |kind, span| facts.marks.push(Mark { kind, span });
    let mut end = 0;
    for cell in cells {
        mark(MarkKind::Output, Span::new(end, cell.span.start));
        if !cell.is_code {
            mark(MarkKind::Comment, cell.span);
        } else if cell.may_fail {
            mark(MarkKind::Guarded, cell.span);
        }
        end = cell.span.end;
    }
    mark(MarkKind::Output, Span::new(end, length));
    facts.marks.sort_by_key(|mark| mark.span.start);
}
