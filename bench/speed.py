"""Every feature through every interface, on a copy of Django, beside `ctags` and `rg`."""

import contextlib
import os
import random
import re
import shutil
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median

from harness import (
    ANSWERS,
    SEXTANT,
    Figure,
    Mcp,
    Server,
    against_rg,
    ask,
    cache_megabytes,
    clear_cache,
    commit_all,
    cost,
    git,
    p95,
    rg_seconds,
    scratch,
    while_edited,
)

CTAGS = ["ctags", "-R", "--languages=Python,JavaScript,TypeScript", "-f", os.devnull, "."]
SAMPLE_SIZE = 40
IDLE_SECONDS = 5


@dataclass(frozen=True)
class Function:
    path: Path
    name: str


def sample_functions(package: Path, rng: random.Random) -> list[Function]:
    """One top-level function from each of some files."""
    found = []
    for path in sorted(package.rglob("*.py")):
        if names := re.findall(r"^def (\w{8,})\(", path.read_text(), re.MULTILINE):
            found.append(Function(path, rng.choice(names)))
    return rng.sample(found, SAMPLE_SIZE)


def sample_reports(root: Path, rng: random.Random) -> list[str]:
    """Long prompts that name several things: the "Bugfixes" sections of the release notes."""
    notes = (path.read_text() for path in sorted((root / "docs/releases").glob("*.txt")))
    sections = [text.partition("Bugfixes\n========\n")[2][:3000] for text in notes]
    return rng.sample([section for section in sections if len(section) > 800], SAMPLE_SIZE)


def new_function() -> str:
    return f"\n\ndef added_{time.time_ns()}():\n    return 1\n"


@contextlib.contextmanager
def sampled_copy(django: Path, seed: int) -> Iterator[tuple[Path, list[Function], list[str]]]:
    """A committed copy of Django, with functions to ask about and reports to use as prompts."""
    rng = random.Random(seed)
    with scratch() as folder:
        root = folder / "django"
        shutil.copytree(django, root, ignore=shutil.ignore_patterns(".git"))
        commit_all(root)
        yield root, sample_functions(root / "django", rng), sample_reports(root, rng)


def run(django: Path, seed: int) -> Iterator[Figure]:
    with sampled_copy(django, seed) as (root, functions, reports):
        yield from cold(root, CTAGS, times_ctags=3.5, memory=230, disk=60)
        floor = rg_seconds(root, (function.name for function in functions))
        yield Figure("rg -nw NAME", floor * 1000, "ms")
        yield from command_line(root, functions, floor)
        yield from mcp(root, functions, reports, floor)
        yield from pi(root, functions, reports, floor, watch=True)
        yield from pi(root, functions, reports, floor, watch=False)
        yield from reuse(root, functions)


def cold(
    root: Path,
    ctags: list[str],
    times_ctags: float,
    memory: float | None = None,
    disk: float | None = None,
) -> Iterator[Figure]:
    """The last three are targets."""
    floors, runs = [], []
    for _ in range(5):
        floors.append(cost(root, *ctags).cpu)
        clear_cache()
        runs.append(cost(root, SEXTANT, "index"))
    cpu = median(each.cpu for each in runs)
    yield Figure("ctags -R, CPU", median(floors) * 1000, "ms")
    raw = f"{cpu * 1000:.0f} ms"
    yield Figure("Cold index, CPU", cpu / median(floors), "x ctags", times_ctags, raw)
    yield Figure("Cold index, wall", median(each.wall for each in runs) * 1000, "ms")
    yield Figure("Cold index, peak memory", max(each.megabytes for each in runs), "MB", memory)
    yield Figure("Index on disk", cache_megabytes(), "MB", disk)


def command_line(root: Path, functions: list[Function], floor: float) -> Iterator[Figure]:
    def wall(*args: str) -> float:
        return cost(root, SEXTANT, *args, statuses=ANSWERS).wall

    times = [wall("compile", f"who calls {function.name}?") for function in functions]
    yield against_rg("Command line: compile a question", median(times), floor, 1)
    times = [wall("refs", function.name) for function in functions]
    yield against_rg("Command line: refs", median(times), floor, 1)
    times = [while_edited(each.path, new_function(), partial(wall, "verify")) for each in functions]
    yield against_rg("Command line: edit and verify", median(times), floor, 2)


def questions(
    server: Server, functions: list[Function], reports: list[str]
) -> Iterator[tuple[str, float, float]]:
    """The name, p95 and target of what both servers answer."""
    server.call("def", target="main")
    times = [server.seconds("compile", prompt=f"who calls {each.name}?") for each in functions]
    yield "compile a question", p95(times), 0.15
    yield "compile a bug report", p95(server.seconds("compile", prompt=p) for p in reports), 0.4
    yield "refs", p95(server.seconds("refs", target=each.name) for each in functions), 0.15


def mcp(
    root: Path, functions: list[Function], reports: list[str], floor: float
) -> Iterator[Figure]:
    with Mcp(root) as server:
        for name, seconds, target in questions(server, functions, reports):
            yield against_rg(f"MCP: {name}", seconds, floor, target)
        worst = max(server.seconds("refs", target=name) for name in ("get", "save", "Model"))
        yield against_rg("MCP: refs of get, save or Model, the slowest", worst, floor, 1)
        verify = partial(server.seconds, "verify")
        times = [while_edited(each.path, new_function(), verify) for each in functions]
        yield against_rg("MCP: edit and verify", p95(times), floor, 0.6)
        for name, line, target in [
            ("search", "search {name}", 1.2),
            ("read", "read {path}", 0.15),
            ("structure of a folder", "structure {path.parent}", 0.15),
            ("tree", "tree", 0.15),
            ("edit", "edit {path} 'def {name}(' 'def  {name}(' --all", 0.15),
        ]:
            lines = [line.format(name=each.name, path=each.path) for each in functions]
            times = [exec_seconds(server, line) for line in lines]
            yield against_rg(f"MCP: exec {name}", p95(times), floor, target)
    git(root, "checkout", "--quiet", ".")


def exec_seconds(server: Server, line: str) -> float:
    answer = server.call("exec", cmd=line)
    assert answer["ok"], answer["text"]
    return server.last_seconds


def turn_seconds(server: Server, edited: Path | None, addition: str = "") -> float:
    """All that the extension waits for in one turn, apart from `compile`."""
    args = {"path": str(edited), "edits": [{"oldText": "", "newText": addition}]}
    before = server.seconds("beginTurn") + server.seconds(
        "toolStarted", id="1", name="edit", args=args
    )

    def after() -> float:
        finished = server.seconds("toolFinished", id="1", ran=True)
        return finished + server.seconds("verifyTurn", mayAsk=True, timeoutMs=90_000)

    return before + (while_edited(edited, addition, after) if edited else after())


def pi(
    root: Path, functions: list[Function], reports: list[str], floor: float, watch: bool
) -> Iterator[Figure]:
    with Server(root, watch) as server:
        rows = list(questions(server, functions, reports))
        times = [turn_seconds(server, each.path, new_function()) for each in functions]
        rows.append(("a turn with an edit", p95(times), 0.6))
        rows.append(
            ("a turn that changes nothing", p95(turn_seconds(server, None) for _ in times), 0.05)
        )
        for name, seconds, target in rows:
            if watch:
                yield against_rg(f"Pi: {name}", seconds, floor, target)
            else:
                yield against_rg(f"Pi, no watcher: {name}", seconds, floor)
        if watch and Path("/proc").is_dir():
            busy = server.usage()
            time.sleep(IDLE_SECONDS)
            idle = server.usage()
            yield Figure(
                f"Idle engine, CPU in {IDLE_SECONDS} s", (idle.cpu - busy.cpu) * 1000, "ms", 0
            )
            yield Figure("Idle engine, memory", idle.megabytes, "MB", 100)


def reuse(root: Path, functions: list[Function]) -> Iterator[Figure]:
    git(root, "switch", "--quiet", "--create", "topic")
    for function in functions:
        function.path.write_text(function.path.read_text() + new_function())
    commit_all(root)
    assert ask(root, "index")["parsed"] == len(functions)
    git(root, "switch", "--quiet", "-")
    yield Figure("Parsed after a switch back", ask(root, "index")["parsed"], "files", 0)
    git(root, "worktree", "add", "--quiet", "../second", "topic")
    yield Figure(
        "Parsed in a second worktree", ask(root.parent / "second", "index")["parsed"], "files", 0
    )
