"""`compile` on model-written prompts: about applications, and ones that need no code at all."""

from collections.abc import Callable, Iterator
from itertools import groupby

from engine import Engine, Json
from suite import Data, Result, Results, Score, percent
from suites.prompts import tabulate
from tree import Checkout

IDLE = ("general", "world", "talk", "chore")
"""The kinds of prompt that need no code."""


def ask(tree: Checkout, engine: Engine, rows: list[Json]) -> Iterator[Result]:
    for commit, group in groupby(rows, lambda row: row.get("commit", tree.project.commit)):
        tree.switch(commit)
        yield from (ask_one(engine, row) for row in group)


def ask_one(engine: Engine, row: Json) -> Result:
    answer = engine.compile(
        row["prompt"],
        recentFiles=row.get("recent"),
        lastAnswer=row.get("lastAnswer"),
        explore=row["kind"] == "explore",
    )
    read, edited = row.get("read", []), row.get("edited", [])
    label = {"kind": row["kind"], "first": "lastAnswer" not in row, "lines": []}
    # A question's central file stands where a task's first edit does.
    label |= {"read": read, "edited": edited or read[:1], "idle": row["kind"] in IDLE}
    return Result(row["id"], answer, label)


def score(results: Results, _data: Data) -> Score:
    def of_kind(kind: str) -> Callable[[Json], bool]:
        return lambda label: bool(label["kind"] == kind)

    kinds = dict.fromkeys(result.label["kind"] for part in results.values() for result in part)
    return tabulate(results, {kind: of_kind(kind) for kind in kinds} | {"All": lambda _: True})


def score_relevance(results: Results, _data: Data) -> Score:
    table = Score(["Prompts", "Count", "Given context", "Given code"])
    every = [result for part in results.values() for result in part]
    for kind in sorted({result.label["kind"] for result in every}):
        answers = [result.answer for result in every if result.label["kind"] == kind]
        spoken = sum(answer["inject"] for answer in answers)
        quoted = sum("\t" in answer["text"] for answer in answers)
        table.rows.append(
            [kind, len(answers), *(percent(n, len(answers)) for n in (spoken, quoted))]
        )
    for project, part in results.items():
        wrong = (result for result in part if result.answer["inject"] == result.label["idle"])
        table.misses += [f"{project} {result.id}" for result in wrong]
    return table
