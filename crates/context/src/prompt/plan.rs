//! The part of a plan that a prompt picks by number: "do phase 3", "steps 2.1-2.2".

use itertools::Itertools;

/// The sections of a Markdown `plan` whose headings have one of the prompt's numbers, or else all.
pub(crate) fn picked(plan: &str, prompt: &str) -> String {
    let wanted = prompt.split_whitespace().filter(|word| !word.contains('/')).flat_map(numbers);
    let wanted = wanted.collect_vec();
    // The level of the heading that opened the section being kept.
    let (mut kept, mut is_fenced) = (None, false);
    let lines = plan.lines().filter(|line| {
        is_fenced ^= line.trim_start().starts_with("```");
        let level = line.len() - line.trim_start_matches('#').len();
        if level > 0 && !is_fenced && kept.is_none_or(|outer| level <= outer) {
            kept = numbers(line).next().filter(|it| wanted.contains(it)).map(|_| level);
        }
        kept.is_some()
    });
    Some(lines.collect_vec().join("\n")).filter(|it| !it.is_empty()).unwrap_or_else(|| plan.into())
}

/// `3` and `3.4`, but not the digit of `v2`.
fn numbers(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '.');
    let words = words.map(|word| word.trim_matches('.')).filter(|word| !word.is_empty());
    words.filter(|word| word.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAN: &str = "# Plan\n## Phase 1\none\n## Phase 2\n```\n# 1 comment\n```\n### 2.1 Tax\ntax\n### 2.2 Fees\nfees\n## Phase 3\nthree";

    #[test]
    fn a_number_picks_its_section_with_those_inside() {
        assert_eq!(picked(PLAN, "do phase 1."), "## Phase 1\none");
        assert_eq!(picked(PLAN, "docs/1/plan.md 2.2-3"), "### 2.2 Fees\nfees\n## Phase 3\nthree");
        assert!(picked(PLAN, "phase 2").ends_with("tax\n### 2.2 Fees\nfees"));
        assert_eq!(picked(PLAN, "do the v2 plan, step 9"), PLAN);
    }
}
