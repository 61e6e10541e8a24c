//! The part of a plan that a prompt picks by number: "do phase 3", "steps 2.1-2.2".

use itertools::Itertools;

use super::picks::picks;

/// What people call the parts of a plan, beside whatever its own headings do.
const PARTS: [&str; 7] = ["phase", "step", "part", "section", "item", "task", "stage"];

/// A heading with a number, and the text up to the next such.
struct Section<'p> {
    level: usize,
    /// The word before the number.
    label: String,
    number: &'p str,
    text: String,
}

/// The sections of a Markdown `plan` that the prompt picks, or else all of it.
pub(crate) fn picked(plan: &str, prompt: &str) -> String {
    let (sections, mut above) = (sections(plan), Vec::<&Section<'_>>::new());
    let is_label = |word: &str| {
        let word = word.trim_end_matches('s');
        PARTS.contains(&word) || sections.iter().any(|it| !word.is_empty() && it.label == word)
    };
    // A section is named with those inside it.
    let holders = sections.iter().map(|it| {
        above.retain(|other| other.level < it.level);
        above.push(it);
        above.iter().map(|it| it.number).collect_vec()
    });
    let holders = holders.collect_vec();
    let names = |words: &str, at: usize| {
        let lower = words.to_lowercase();
        labelled(&lower).any(|(label, number)| is_label(label) && holders[at].contains(&number))
    };
    let picked = picks(prompt, sections.len(), names).into_iter().map(|at| &*sections[at].text);
    Some(picked.collect::<String>()).filter(|it| !it.is_empty()).unwrap_or_else(|| plan.into())
}

fn sections(plan: &str) -> Vec<Section<'_>> {
    let (mut sections, mut is_fenced, mut is_open) = (Vec::<Section<'_>>::new(), false, false);
    for line in plan.lines() {
        is_fenced ^= line.trim_start().starts_with("```");
        let level = line.len() - line.trim_start_matches('#').len();
        if level > 0 && !is_fenced {
            let numbered = labelled(line).next();
            is_open = numbered.is_some()
                || (is_open && sections.last().is_some_and(|it| it.level < level));
            sections.extend(numbered.map(|(label, number)| Section {
                level,
                label: label.to_lowercase(),
                number,
                text: String::new(),
            }));
        }
        if let Some(section) = sections.last_mut().filter(|_| is_open) {
            section.text.extend([line, "\n"]);
        }
    }
    sections
}

/// Each number such as `3` or `3.4`, with the word that leads to it or to the run that it is in.
fn labelled(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '.');
    let words =
        words.map(|word| word.trim_matches('.')).filter(|word| !["", "and", "to"].contains(word));
    let mut label = "";
    words.filter_map(move |word| {
        let is_number = word.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
        label = if is_number { label } else { word };
        is_number.then_some((label, word))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAN: &str = "# Plan\n## Phase 1\none\n## Phase 2\n```\n# 1 comment\n```\n### 2.1 Tax\ntax\n### 2.2 Fees\nfees\n## Phase 3\nthree\n## Risks\nnone\n";

    #[test]
    fn a_number_picks_its_section_with_those_inside() {
        assert_eq!(picked(PLAN, "do phase 1."), "## Phase 1\none\n");
        assert_eq!(
            picked(PLAN, "docs/1/plan.md steps 2.2-3"),
            "### 2.2 Fees\nfees\n## Phase 3\nthree\n"
        );
        assert!(picked(PLAN, "phase 2").ends_with("tax\n### 2.2 Fees\nfees\n"));
        assert_eq!(picked(PLAN, "all of it except step 2"), "## Phase 1\none\n## Phase 3\nthree\n");
        for prompt in ["do the v2 plan, step 9", "implement it, use Python 3"] {
            assert_eq!(picked(PLAN, prompt), PLAN);
        }
    }
}
