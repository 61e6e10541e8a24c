use serde_json::json;
use sextant_facts::{Dialect, MarkKind};

use crate::testing::{definitions, facts, free_names, survives_damage, syntax_errors};

fn notebook(cells: &[&str]) -> String {
    let cell = |code: &&str| {
        let source: Vec<_> = code.split_inclusive('\n').collect();
        json!({ "cell_type": "code", "outputs": [{ "text": "printed(1)" }], "source": source })
    };
    let cells: Vec<_> = cells.iter().map(cell).collect();
    serde_json::to_string_pretty(&json!({ "cells": cells })).unwrap()
}

const SAMPLE: [&str; 3] = [
    "%matplotlib inline\nimport math\nfiles = !ls",
    "def tidy(rows):\n    return rows[\"é\"] + \"\"\"\n%d\"\"\" % clean(rows)",
    "%%time\nfor name in files:\n    !echo {name} \\\n  (\n%timeit -n 3 tidy(table)\ntidy?",
];

#[test]
fn names_are_placed_where_the_json_spells_them() {
    let pretty = notebook(&SAMPLE);
    let one_line = json!({ "cells": SAMPLE.map(|it| json!({ "source": it })) }).to_string();
    for text in [pretty.replace('é', "\\ud83d\\ude00"), pretty, one_line] {
        let facts = facts(Dialect::Notebook, &text);
        assert_eq!(definitions(&facts), "variable files, function tidy, variable name");
        assert_eq!(free_names(&facts), "clean table");
        for used in &facts.references {
            assert!(text[used.at as usize..].starts_with(&facts[used.name]));
        }
        assert_eq!(syntax_errors(Dialect::Notebook, &text), []);
    }
}

#[test]
fn what_ipython_accepts_is_no_error() {
    for cell in [
        "%%bash\nfor f in *; do echo $f; done",
        "# set up\n%%sql\nselect * from a",
        "pip install pandas",
        "cd ../data",
        "  x = 1\n  y = 2",
        ">>> if x:\n...     y = 1",
        "a = (1\n% 2\n!= 3)",
        "if x:\n    %pip install y\nelse:\n    out = %sx ls",
        "await fetch()\r\nx = 1",
        "np.*load*?",
    ] {
        assert_eq!(syntax_errors(Dialect::Notebook, &notebook(&[cell])), [], "{cell}");
    }
}

#[test]
fn a_broken_cell_is_an_error_on_its_line_and_spares_the_others() {
    let text = notebook(&["x = 1\ny = (x +", "def later(): ..."]);
    let facts = facts(Dialect::Notebook, &text);
    let line = facts.lines.line_of(syntax_errors(Dialect::Notebook, &text)[0].span.start);
    assert_eq!(facts.lines.text(line, &text).trim(), "\"y = (x +\"");
    assert_eq!(definitions(&facts), "function later");
}

#[test]
fn outputs_are_marked_whatever_the_language() {
    let python = notebook(&["x <- function(a) {"]);
    let r = python.replacen('{', r#"{"metadata": {"kernelspec": {"language": "R"}},"#, 1);
    assert_eq!(syntax_errors(Dialect::Notebook, &r), []);
    for text in [&python, &r, &python[..python.len() - 3]] {
        let at = text.find("printed").unwrap() as u32;
        assert!(facts(Dialect::Notebook, text).marked(MarkKind::Output).any(|it| it.contains(at)));
    }
}

#[test]
fn damaged_notebooks_never_panic() {
    survives_damage(Dialect::Notebook, &notebook(&SAMPLE));
    survives_damage(Dialect::Notebook, &json!({ "cells": [{ "source": SAMPLE }] }).to_string());
}
