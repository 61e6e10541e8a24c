"""Ten thousand random edits, renames, checkouts and queries against one running server."""

import random
import re
import shutil
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from harness import Figure, Server, cache_megabytes, commit_all, git, scratch

STEPS = 10_000
NAMES = [f"handle_{n}" for n in range(60)]
BRANCHES = ["one", "two", "three"]


def module(rng: random.Random) -> str:
    """Some functions, each called once, in a text that has never been seen."""
    names = rng.sample(NAMES, 4)
    lines = [
        f"def {name}():\n    return {rng.random()}\n" + "\n" * rng.randrange(3) for name in names
    ]
    return "".join(lines) + "".join(f"{name}()\n" for name in names)


def truth(root: Path, pattern: str) -> list[tuple[str, int]]:
    """Where a line starts with `pattern`, read straight from the disk."""
    return sorted(
        (path.relative_to(root).as_posix(), number)
        for path in modules(root)
        for number, line in enumerate(path.read_text().splitlines(), start=1)
        if re.match(pattern, line)
    )


def modules(root: Path) -> list[Path]:
    return sorted(root.glob("pkg_*/**/*.py"))


def new_path(root: Path, rng: random.Random) -> Path:
    folder = root / f"pkg_{rng.randrange(8)}" / rng.choice(["", "inner"])
    folder.mkdir(parents=True, exist_ok=True)
    return folder / f"mod_{rng.randrange(8)}.py"


def change(root: Path, rng: random.Random) -> None:
    roll, existing = rng.random(), modules(root)
    if roll < 0.75 or not existing:
        new_path(root, rng).write_text(module(rng))
    elif roll < 0.87:
        rng.choice(existing).replace(new_path(root, rng))
    elif roll < 0.96:
        rng.choice(existing).unlink()
    elif roll < 0.97:
        source, target = (root / f"pkg_{n}" for n in rng.sample(range(8), 2))
        if source.exists():
            shutil.rmtree(target, ignore_errors=True)
            source.rename(target)
    else:
        commit_all(root)
        git(root, "switch", "--quiet", rng.choice(BRANCHES))


def is_stale(server: Server, root: Path, rng: random.Random) -> bool:
    name = rng.choice(NAMES)
    method, key, pattern = rng.choice(
        [("def", "definitions", rf"def {name}\("), ("refs", "references", rf"{name}\(")]
    )
    answer = sorted((row["path"], row["line"]) for row in server.call(method, target=name)[key])
    return answer != truth(root, pattern)


def run(seed: int) -> Iterator[Figure]:
    rng = random.Random(seed)
    with scratch() as folder:
        root = folder / "project"
        new_path(root, rng).write_text(module(rng))
        commit_all(root)
        for branch in BRANCHES:
            git(root, "branch", branch)
        verdicts: Counter[bool] = Counter()
        memory, disk = [], []
        with Server(root) as server:
            for _ in range(STEPS):
                change(root, rng)
                verdicts[is_stale(server, root, rng)] += 1
                memory.append(server.usage().megabytes)
                disk.append(cache_megabytes())
    yield Figure("Stale answers", verdicts[True], "answers", 0, f"of {verdicts.total()}")
    quarter = STEPS // 4
    for name, sizes in (("Memory", memory), ("Cache", disk)):
        middle, end = median(sizes[2 * quarter : 3 * quarter]), median(sizes[3 * quarter :])
        raw = f"{middle:.1f} to {end:.1f} MB"
        yield Figure(f"{name}, last quarter over third", end / middle, "x", 1.1, raw)
