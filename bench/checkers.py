"""What `verify --checkers` adds to a run of the project's own checker."""

import random
import shlex
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

from harness import ANSWERS, CHECKED, SEXTANT, Figure, Server, cost, scratch, while_edited

ROUNDS = 15
PATIENCE_MS = 600_000


def blank_line() -> str:
    """An edit for any language that no cache has seen, in this run or an earlier one."""
    return "".join(random.choices(" \t", k=40)) + "\n"


def seconds(project: Path, statuses: tuple[int, ...], *command: str) -> float:
    return cost(project, *command, statuses=statuses).wall


def overheads(project: Path, file: str, command: str) -> Iterator[Figure]:
    """Edits `file` in place before each run, and puts it back."""

    def edited(measure: Callable[[], float]) -> float:
        return while_edited(project / file, blank_line(), measure)

    def in_pi() -> float:
        report = server.call("checkNow", base="HEAD", hasShell=True, timeoutMs=PATIENCE_MS)
        if not any(each["outcome"] == "ran" for each in report.get("checkers", [])):
            sys.exit(f"no checker of {project} ran for {file}")
        return server.last_seconds

    with scratch(), Server(project) as server:
        if question := server.call("listCheckers", all=True, again=False)["question"]:
            server.call("allowCheckers", checkers=question["checkers"], isAllowed=True)
        sides: list[Callable[[], float]] = [
            partial(seconds, project, CHECKED, *shlex.split(command)),
            partial(seconds, project, ANSWERS, SEXTANT, "verify", "--checkers"),
            in_pi,
        ]
        # The first round fills the checker's own cache.
        _, *rounds = ([edited(side) for side in sides] for _ in range(1 + ROUNDS))
    alone, *ours = map(median, zip(*rounds, strict=True))
    yield Figure(f"{project.name}: {command}", alone * 1000, "ms")
    for way, time in zip(("command line", "by way of Pi"), ours, strict=True):
        name = f"{project.name}: {way}"
        yield Figure(name, time / alone, "x the checker", 1.1, f"{time * 1000:.0f} ms")


def run(projects: Iterable[list[str]]) -> Iterator[Figure]:
    for folder, file, command in projects:
        yield from overheads(Path(folder).resolve(), file, command)
