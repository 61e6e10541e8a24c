"""What `verify --checkers` adds to a run of the project's own checker."""

import itertools
import shlex
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

from harness import ANSWERS, SEXTANT, Figure, ask, cost, scratch, while_edited

ROUNDS = 9
# A checker that finds errors has still run to its end.
CHECKED = (0, 1, 2)


def seconds(project: Path, statuses: tuple[int, ...], *command: str) -> float:
    return cost(project, *command, statuses=statuses).wall


def overhead(project: Path, file: str, command: str) -> Figure:
    """Edits `file` in place before each run, and puts it back."""
    # No two edits are alike, so that neither side can answer from a cache.
    edits = ("\n" * count for count in itertools.count(1))
    alone = partial(seconds, project, CHECKED, *shlex.split(command))
    ours = partial(seconds, project, ANSWERS, SEXTANT, "verify", "--checkers")

    def is_checked() -> float:
        coverage = ask(project, "verify", "--checkers")["coverage"]
        return float(any(each["level"] == "types" for each in coverage))

    with scratch():
        if not while_edited(project / file, next(edits), is_checked):
            sys.exit(f"no checker of {project} reads {file}")
        while_edited(project / file, next(edits), alone)
        rounds = [
            [while_edited(project / file, next(edits), side) for side in (alone, ours)]
            for _ in range(ROUNDS)
        ]
    theirs, with_us = map(median, zip(*rounds, strict=True))
    measured = f"{with_us:.2f} s against {theirs:.2f} s"
    return Figure(f"{project.name}: {command}", with_us / theirs, "x the checker", 1.1, measured)


def run(projects: Iterable[list[str]]) -> Iterator[Figure]:
    for folder, file, command in projects:
        yield overhead(Path(folder).resolve(), file, command)
