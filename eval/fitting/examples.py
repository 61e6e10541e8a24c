"""Asks a build what its models see of each example, and keeps that in a folder."""

import contextlib
import json
import pickle
import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, islice
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from answers import Answers
from engine import Build, Engine, Json
from failure import Failure
from projects import Project
from suite import Data, Result, Suite
from suites import SUITES, applications
from suites.ranking import message
from tree import Checkout, Tree

Array = NDArray[np.float32]

MOST_FILES = 8
BY_A_PROGRAM = re.compile(r"\[bot\]|weblate|crowdin|transifex|renovate|dependabot", re.IGNORECASE)
SUPPORTING = re.compile(
    r"(^|/)(tests?|spec|e2e|__tests__)/|[._](test|spec)\.|(^|/)tests?[_.]|Tests?\.\w+$"
    r"|\.(md|mdx|rst|txt|json|ya?ml|toml|lock|mod|sum|po|properties)$|(^|/)\.?[^./]*$"
)


def edits(label: Json) -> dict[str, list[list[int]]]:
    """The lines that are known to have been edited, by file."""
    first = {label["edited"][0]: [label["lines"]]} if label.get("lines") else {}
    return dict(label.get("hunks", first))


@dataclass(frozen=True)
class Table:
    """A row of `values` for each of `paths`, and a column for each of `features`."""

    features: list[str]
    paths: list[str]
    sizes: list[int]
    values: Array


@dataclass(frozen=True)
class Example:
    source: str
    project: str
    id: str
    label: Json
    tables: dict[str, Table]
    phrasing: list[str]

    @staticmethod
    def of(source: str, project: str, result: Result) -> "Example":
        def table(features: list[str], rows: list[Any]) -> Table:
            values = np.array([row[2] for row in rows], np.float32).reshape(-1, len(features))
            return Table(features, [row[0] for row in rows], [row[1] for row in rows], values)

        measures = result.answer["measures"]
        # Only the pieces of files whose edits are known can teach anything.
        pieces, known = measures["tables"]["pieces"], edits(result.label)
        pieces["rows"] = [row for row in pieces["rows"] if row[0].rsplit(":", 2)[0] in known]
        tables = {name: table(**fields) for name, fields in measures["tables"].items()}
        return Example(source, project, result.id, result.label, tables, measures["phrasing"])


def hunks(tree: Checkout, commit: str, path: str) -> list[list[int]]:
    """The first and last line of each change. An insertion counts as the line before it."""
    diff = tree.git("diff", "--unified=0", f"{commit}^", commit, "--", f":(literal){path}")
    found = re.findall(r"(?m)^@@ -(\d+)(?:,(\d+))?", diff)
    return [[max(int(at), 1), max(int(at), 1) + max(int(n or 1), 1) - 1] for at, n in found]


def ask_commits(tree: Checkout, engine: Engine, rows: list[Json]) -> Iterator[Result]:
    """A commit's message, asked of its parent. Every other one is cut to its subject."""

    def usable() -> Iterator[tuple[str, list[str]]]:
        options = ["--no-merges", "--no-renames", "--name-status", "--format=%x00%H %an %s"]
        log = tree.git("log", *options, f"--skip={rows[0]['skip']}", "-n3000", tree.project.commit)
        for record in log.split("\0")[1:]:
            header, *changes = filter(None, record.split("\n"))
            modified = [change[2:] for change in changes if change.startswith("M")]
            if modified and len(changes) <= MOST_FILES and not BY_A_PROGRAM.search(header):
                yield header.split()[0], modified

    for number, (commit, modified) in enumerate(islice(usable(), rows[0]["commits"])):
        with contextlib.suppress(Failure):  # A mirror may lack a large file.
            tree.switch(f"{commit}^")
            prompt = message(tree, commit)
            central = [path for path in modified if not SUPPORTING.search(path)] or modified
            label = {"first": True, "idle": False, "read": modified, "edited": central}
            label["hunks"] = {path: hunks(tree, commit, path) for path in modified}
            yield Result(
                commit, engine.compile(prompt if number % 2 else prompt.split("\n")[0]), label
            )


def ask_small(tree: Checkout, engine: Engine, rows: list[Json]) -> Iterator[Result]:
    """The same prompts, each in a new project made of the files that it needs and a few more."""
    paths = [
        path for path in tree.blobs() if not SUPPORTING.search(path) and tree.file(path).is_file()
    ]
    texts = {path: tree.read(path) for path in paths if tree.file(path).stat().st_size < 20_000}
    texts |= {
        path: tree.read(path)
        for row in rows
        for path in row.get("read", []) + row.get("edited", [])
    }
    small = Tree(tree.root.with_name("small"))
    with contextlib.closing(engine.at(small.root)) as beside:
        for row in rows:
            random = Random(row["id"])
            kept = (
                row.get("read", [])
                + row.get("edited", [])
                + random.sample(sorted(texts), random.choice([1, 4, 12]))
            )
            small.git("clean", "--quiet", "-ffdx")
            for path in kept:
                small.write(path, texts[path])
            yield applications.ask_one(beside, row)


SOURCES: dict[str, Suite[Any]] = {
    **{name: SUITES[name] for name in ("prompts", "applications", "relevance")},
    "small": replace(SUITES["applications"], name="small", ask=ask_small),
    "commits": replace(SUITES["ranking"], name="commits", rows="commits", ask=ask_commits),
}


def rows_of(source: str, data: Data) -> list[Json]:
    """A prompt that needs no code fits any project, so it is asked of more than its own."""
    rows = data.rows(SOURCES[source].rows)
    if source not in ("relevance", "small"):
        return rows
    names = sorted({row["project"] for row in rows})
    idle = [row for row in data.rows("relevance") if row["kind"] in applications.IDLE]
    idle = idle[:: 2 if source == "small" else 1]
    moved = [row | {"project": names[at % len(names)]} for at, row in enumerate(idle)]
    return list({(row["project"], row["id"]): row for row in rows + moved}.values())


def measure(
    answers: Answers, build: Build, source: str, project: Project, rows: list[Json]
) -> list[Example]:
    def ask(tree: Checkout, engine: Engine, rows: list[Json]) -> Iterator[Result]:
        engine.measures = True
        return SOURCES[source].ask(tree, engine, rows)

    results = answers.ask(build, replace(SOURCES[source], ask=ask), project, rows)
    # A review is answered from the diff, and no model sees it.
    return [Example.of(source, project.name, it) for it in results if "measures" in it.answer]


def measure_reports(build: Build, cases: Path) -> list[Example]:
    """Rows of `{project, root, prompt, gold}`: bug reports, each on a folder of source."""
    rows = [json.loads(line) for line in cases.read_text("utf-8").splitlines()]
    examples = []
    for root, group in groupby(sorted(rows, key=lambda row: row["root"]), lambda row: row["root"]):
        with (
            tempfile.TemporaryDirectory(prefix="sextant-eval-") as home,
            contextlib.closing(Engine(build, Path(root), Path(home))) as engine,
        ):
            engine.measures = True
            for row in group:
                label = {"first": True, "idle": False, "read": [], "edited": row["gold"]}
                result = Result(row["prompt"][:40], engine.compile(row["prompt"]), label)
                examples.append(Example.of("reports", row["project"], result))
    return examples


def save(folder: Path, name: str, examples: list[Example]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{name}.pickle").write_bytes(pickle.dumps(examples))


def load(folder: Path) -> list[Example]:
    return [
        one for file in sorted(folder.glob("*.pickle")) for one in pickle.loads(file.read_bytes())
    ]
