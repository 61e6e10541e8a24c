"""The Linux kernel. Files of the tree are edited, and then put back."""

import random
import re
import time
from collections.abc import Iterator
from pathlib import Path

from harness import (
    SEXTANT,
    Figure,
    Server,
    against_rg,
    cache_megabytes,
    clear_cache,
    cost,
    p95,
    rg_seconds,
    scratch,
)
from speed import SAMPLE_SIZE, Function, turn_seconds

PROMPT_DEADLINE_SECONDS = 6


def sample_exports(root: Path, rng: random.Random) -> list[Function]:
    found = []
    for path in sorted(
        path for top in ("fs", "kernel", "mm", "net") for path in (root / top).rglob("*.c")
    ):
        if names := re.findall(rb"^EXPORT_SYMBOL\w*\((\w{8,})\)", path.read_bytes(), re.MULTILINE):
            found.append(Function(path, rng.choice(names).decode()))
    return rng.sample(found, SAMPLE_SIZE)


def run(root: Path, seed: int) -> Iterator[Figure]:
    functions = sample_exports(root, random.Random(seed))
    floor = rg_seconds(root, (function.name for function in functions[:7]))
    yield Figure("rg -nw NAME", floor * 1000, "ms")
    with scratch() as folder:
        # It stops early on the null device, which it cannot truncate when it reads a file again.
        ctags = cost(root, "ctags", "-R", "--sort=no", "-f", str(folder / "tags"), ".")
        cold = cost(root, SEXTANT, "index")
        yield Figure("ctags -R, CPU", ctags.cpu, "s")
        yield Figure("Cold index, CPU", cold.cpu / ctags.cpu, "x ctags", 4, f"{cold.cpu:.0f} s")
        yield Figure(
            "Cold index, cores busy", cold.cpu / cold.wall, "cores", raw=f"{cold.wall:.0f} s"
        )
        yield Figure("Cold index, peak memory", cold.megabytes, "MB", 1000)
        yield Figure("Index on disk", cache_megabytes(), "MB")
        with Server(root) as server:
            turn_seconds(server, None)
            times = [
                server.seconds("compile", prompt=f"who calls {each.name}?") for each in functions
            ]
            yield against_rg("Pi: compile a question", p95(times), floor, 0.1)
            added = "\nint added_%d(void) { return 1; }\n"
            times = [turn_seconds(server, each.path, added % time.time_ns()) for each in functions]
            yield against_rg("Pi: a turn with an edit", p95(times), floor, 0.1)

        clear_cache()
        with Server(root) as server:
            waited = server.seconds("beginTurn")
            answer = server.call("compile", prompt=f"who calls {functions[0].name}?")
            assert answer["partial"] and any(
                event["event"] == "progress" for event in server.events
            )
            waited += server.last_seconds
            yield Figure("First prompt, answered in part", waited, "s", PROMPT_DEADLINE_SECONDS)
