"""Every suite, and the groups that can be run by one name."""

from typing import Any

from suite import Suite
from suites import (
    all_new,
    applications,
    cases,
    half_done,
    history,
    lookups,
    planted,
    prompts,
    questions,
    ranking,
    references,
)

QUICK: list[Suite[Any]] = [
    Suite("references", "references", references.ask, references.score),
    Suite("planted", "planted", planted.ask, planted.score),
    Suite("half-done", "half-done", half_done.ask, half_done.score),
    Suite("cases", "cases", cases.ask, cases.score),
    Suite("questions", "questions", questions.ask, questions.score),
    Suite("lookups", "sweeps", lookups.ask, lookups.score),
    Suite("all-new", "sweeps", all_new.ask, all_new.score),
]
SLOW: list[Suite[Any]] = [
    Suite("history", "history", history.ask, history.score),
    Suite("ranking", "ranking", ranking.ask, ranking.score),
    Suite("prompts", "prompts", prompts.ask, prompts.score),
    Suite("applications", "applications", applications.ask, applications.score),
    Suite("relevance", "relevance", applications.ask, applications.score_relevance),
]
# In no group: it is worth something only while nobody develops against it.
HELD_OUT = Suite("held-out", "held-out", history.ask, history.score)

SUITES: dict[str, Suite[Any]] = {suite.name: suite for suite in [*QUICK, *SLOW, HELD_OUT]}
GROUPS = {
    "quick": [suite.name for suite in QUICK],
    "development": [suite.name for suite in QUICK + SLOW],
}
