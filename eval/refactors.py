#!/usr/bin/env python3
"""Makes random renames and moves in a project, and has its own compiler or tests judge each.

Unlike `run.py`, this runs the project's code. The project must be a clean git checkout that passes
the check. It is changed in place, and put back after each case.
"""

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PurePosixPath

from engine import Build, Engine, Json, Refusal
from failure import Failure
from git import git

PASSED, REFUSED, LISTED, UNLISTED = "Pass", "Refused", "Fail, listed", "Fail, not listed"
NAME = re.compile(r"\b[A-Za-z_]\w+")
PLACE = re.compile(r'([\w./-]+\.\w+)(?::|\(|", line )(\d+)')
MAX_DRAWS = 20_000


@dataclass(frozen=True)
class Case:
    """`word` is what a line that was left behind would still hold."""

    command: str
    source: str
    destination: str
    word: str


def renames(
    engine: Engine, root: Path, files: list[str], draw: random.Random, has_locals: bool
) -> Iterator[Case]:
    """The definitions behind names at random places, so the much used ones are likelier."""
    seen = set()
    for _ in range(MAX_DRAWS):
        path = draw.choice(files)
        lines = (root / path).read_text(errors="replace").split("\n")
        number = draw.randrange(len(lines))
        if not (words := list(NAME.finditer(lines[number]))):
            continue
        word = draw.choice(words)
        target = f"{path}:{number + 1}:{word.start() + 1}"
        try:
            found = engine.ask("def", target=target)["definitions"]
        except Refusal:
            continue
        if len(found) != 1 or found[0]["name"] != word[0] or found[0]["path"] not in files:
            continue
        place = (found[0]["path"], found[0]["line"], word[0])
        is_local = found[0] not in engine.ask("def", target=word[0])["definitions"]
        if place not in seen and found[0]["kind"] != "module" and (has_locals or not is_local):
            seen.add(place)
            yield Case("rename", target, word[0] + ("_ZQ" if word[0].isupper() else "Zq"), word[0])


def moves(files: list[str], draw: random.Random) -> Iterator[Case]:
    """In turn: a new name, a new folder, another folder, and a whole folder under a new name."""
    paths = [PurePosixPath(path) for path in files]
    top = PurePosixPath(os.path.commonpath(files))
    folders = sorted({path.parent for path in paths})
    # These stand for their folder or their program.
    is_fixed = re.compile(r"__\w+__|lib|main|mod|build|package-info|module-info|doc").fullmatch
    plain = [path for path in paths if not is_fixed(path.stem)]
    seen = set()
    for turn in range(MAX_DRAWS):
        old = draw.choice(plain)
        stem, dot, rest = old.name.partition(".")
        renamed = re.sub(r"(_test)?$", r"zq\1", stem, count=1) + dot + rest
        match turn % 4:
            case 0:
                new = old.with_name(renamed)
            case 1:
                new = old.parent / "relocated" / old.name
            case 2:
                new = draw.choice(folders) / old.name
            case _:
                old = draw.choice([each for each in folders if each != top] or [old])
                new = old.with_name(old.stem + "zq" + old.suffix)
        if new not in paths and (old, new) not in seen:
            seen.add((old, new))
            yield Case("move", str(old), str(new), old.name.partition(".")[0])


class Judge:
    def __init__(self, engine: Engine, root: Path, check: str) -> None:
        self.engine, self.root, self.check = engine, root, check

    def failure(self) -> str:
        """What the check printed, if it failed."""
        done = subprocess.run(
            self.check, shell=True, cwd=self.root, capture_output=True, text=True, errors="replace"
        )
        return (done.stdout + done.stderr or "no output") if done.returncode else ""

    def restore(self) -> None:
        git(self.root, "reset", "--quiet", "--hard")
        git(self.root, "clean", "--quiet", "-fd")

    def apply(self, case: Case) -> Json:
        return self.engine.run(case.command, case.source, case.destination)

    def is_listed(self, case: Case, reply: Json, output: str) -> bool:
        """Whether the reply lists some place, and each that fails and still holds the old word."""
        listed = {(place["path"], place["line"]) for place in reply["unsure"]}
        for name, number in PLACE.findall(output):
            file = (self.root / name).resolve()
            if file.is_file() and file.is_relative_to(self.root):
                lines = file.read_text(errors="replace").split("\n")[int(number) - 1 :]
                is_left = lines and re.search(rf"\b{case.word}\b", lines[0])
                if is_left and (str(file.relative_to(self.root)), int(number)) not in listed:
                    return False
        return bool(listed)

    def verdicts(self, cases: list[Case]) -> Iterator[tuple[Case, str, str]]:
        """Several cases are checked at once, and then in halves unless they all pass."""
        try:
            replies = [self.apply(case) for case in cases]
            output = self.failure() if any(reply["ok"] for reply in replies) else ""
            is_listed = bool(output) and self.is_listed(cases[0], replies[0], output)
        finally:
            self.restore()
        if len(cases) == 1 and (output or not replies[0]["ok"]):
            verdict = REFUSED if not output else LISTED if is_listed else UNLISTED
            yield cases[0], verdict, f"{replies[0]['text'][:900]}\n{output[-1200:]}"
        elif output:
            yield from self.verdicts(cases[: len(cases) // 2])
            yield from self.verdicts(cases[len(cases) // 2 :])
        else:
            for case, reply in zip(cases, replies, strict=True):
                # Another of them may have stood in its way.
                yield from [(case, PASSED, "")] if reply["ok"] else self.verdicts([case])


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("project", type=Path)
    add("files", help="a git pathspec for the sources to draw from, such as 'src/*.ts'")
    add("check", help="a shell command that fails if the project is broken")
    add("--renames", type=int, default=50, help="how many to make; a refusal is none")
    add("--moves", type=int, default=20, help="the same")
    add("--locals", action="store_true", help="draw local variables and parameters too")
    add("--together", type=int, default=1, metavar="N", help="check so many renames at once")
    add("--seed", type=int, default=0)
    add("--misses", action="store_true", help="show each case that did not pass")
    release = Path(__file__).resolve().parent.parent / "target/release/sextant"
    add("--binary", type=Path, default=os.environ.get("SEXTANT_BIN") or release)
    return parser.parse_args()


def evaluate(options: argparse.Namespace, engine: Engine, root: Path) -> Counter[tuple[str, str]]:
    judge, draw = Judge(engine, root, options.check), random.Random(options.seed)
    if git(root, "status", "--porcelain"):
        raise Failure(f"{root} has uncommitted changes, which would be lost")
    if output := judge.failure():
        raise Failure(f"the check fails before any change:\n{output}")
    files = git(root, "ls-files", "-z", "--", options.files).split("\0")[:-1]
    engine.ask("index")
    tally: Counter[tuple[str, str]] = Counter()
    for cases, wanted, together in [
        (renames(engine, root, files, draw, options.locals), options.renames, options.together),
        (moves(files, random.Random(options.seed)), options.moves, 1),
    ]:
        while batch := list(islice(cases, min(wanted, together))):
            for case, verdict, detail in judge.verdicts(batch):
                tally[case.command, verdict] += 1
                wanted -= verdict != REFUSED
                if options.misses and verdict != PASSED:
                    print(f"@@ {verdict}: {case.command} {case.source} {case.destination}")
                    print(detail, flush=True)
    engine.close()
    return tally


def main() -> int:
    options = parse_options()
    root = options.project.resolve()
    try:
        with tempfile.TemporaryDirectory(prefix="sextant-eval-") as scratch:
            engine = Engine(Build(options.binary, Path(scratch, "build")), root, Path(scratch))
            tally = evaluate(options, engine, root)
    except Failure as failure:
        print(f"error: {failure}", file=sys.stderr)
        return 2
    verdicts = [PASSED, REFUSED, LISTED, UNLISTED]
    print("| |", " | ".join(verdicts), "|\n|---" + "|--:" * len(verdicts) + "|")
    for command in ("rename", "move"):
        print("|", command, "|", " | ".join(str(tally[command, each]) for each in verdicts), "|")
    return 0


if __name__ == "__main__":
    sys.exit(main())
