"""Two hundred kills, at random moments of indexing and editing, with four processes on a cache."""

import random
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from harness import SEXTANT, Figure, ask, clear_cache, commit_all, cost, scratch

ROUNDS = 50
MODULES = 400
FILLER = "a line that must survive\n" * 40_000


def write_module(root: Path, number: int, version: int) -> None:
    functions = (f"def step_{number}_{n}_v{version}():\n    return {n}\n\n" for n in range(30))
    (root / f"mod_{number}.py").write_text("".join(functions))


def run(seed: int) -> Iterator[Figure]:
    rng = random.Random(seed)
    kills = wrong = damaged = 0
    with scratch() as folder:
        root = folder / "project"
        root.mkdir()
        versions = [0] * MODULES
        for number in range(MODULES):
            write_module(root, number, 0)
        ledger = root / "ledger.log"
        ledger.write_text("state=old\n" + FILLER)
        commit_all(root)
        cold_seconds = cost(root, SEXTANT, "index").wall
        expected = ask(root, "index")
        while kills < 4 * ROUNDS:
            if rng.random() < 0.4:
                clear_cache()
            for number in rng.sample(range(MODULES), rng.choice([1, 50, 300])):
                versions[number] += 1
                write_module(root, number, versions[number])
            ledger.write_text("state=old\n" + FILLER)
            commands = [["index"], ["verify"], ["compile", "who calls step_1_1_v0?"]]
            children = [start(root, command) for command in commands]
            time.sleep(rng.random() * cold_seconds * 2)
            # An edit is over in milliseconds, so it starts last.
            children.append(start(root, ["exec", "edit ledger.log state=old state=new"]))
            for child in rng.sample(children, len(children)):
                time.sleep(rng.random() * 0.004)
                kills += child.poll() is None
                child.kill()
            for child in children:
                child.wait()

            damaged += ledger.read_text() not in ("state=old\n" + FILLER, "state=new\n" + FILLER)
            number = rng.randrange(MODULES)
            found = ask(root, "def", f"step_{number}_29_v{versions[number]}")["definitions"]
            wrong += [row["path"] for row in found] != [f"mod_{number}.py"]
            wrong += ask(root, "index")["symbols"] != expected["symbols"]
    yield Figure("Wrong answers", wrong, "answers", 0, f"after {kills} kills")
    yield Figure("Damaged files", damaged, "files", 0, f"after {kills} kills")


def start(root: Path, command: list[str]) -> subprocess.Popen[bytes]:
    return subprocess.Popen([SEXTANT, *command], cwd=root, stdout=subprocess.DEVNULL)
