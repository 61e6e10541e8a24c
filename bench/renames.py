"""Renames and moves on a copy of Django, planned, verified and written, beside `rg` and `ty`."""

import json
import random
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from harness import SEXTANT, Figure, Mcp, against_rg, commit_all, cost, rg_seconds, scratch

USES = range(80, 121)
SAMPLE_SIZE = 10
ROUNDS = 3


@dataclass(frozen=True)
class Symbol:
    path: str
    line: int
    column: int
    name: str

    @property
    def target(self) -> str:
        return f"{self.path}:{self.line}:{self.column}"


def sample(root: Path, server: Mcp, rng: random.Random) -> list[Symbol]:
    """Top-level classes and functions that have about a hundred uses."""
    symbols = [
        Symbol(str(path.relative_to(root)), number, found.start(1) + 1, found[1])
        for path in sorted((root / "django").rglob("*.py"))
        for number, line in enumerate(path.read_text().split("\n"), 1)
        if (found := re.match(r"(?:class|def) ([A-Za-z]\w+)", line))
    ]
    rng.shuffle(symbols)
    fitting = (
        s for s in symbols if len(server.call("refs", target=s.target)["references"]) in USES
    )
    return [symbol for symbol, _ in zip(fitting, range(SAMPLE_SIZE), strict=False)]


def there_and_back(server: Mcp, there: str, back: str) -> tuple[float, float]:
    """The time of a change, and of the next question, for which the index reads what it wrote."""
    times = []
    for command in [there, back] * ROUNDS:
        seconds = server.seconds("exec", cmd=command)
        times.append((seconds, server.seconds("def", target="absent")))
    return median(each[0] for each in times), median(each[1] for each in times)


class LanguageServer:
    """A running `ty server`."""

    def __init__(self, program: str, root: Path) -> None:
        pipe, self.root = subprocess.PIPE, root
        self.process = subprocess.Popen(
            [program, "server"], cwd=root, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
        )
        folders = [{"uri": root.as_uri(), "name": root.name}]
        # It would otherwise check each file that is opened, which a rename does not need.
        pulled: dict[str, Any] = {"textDocument": {"diagnostic": {}}}
        self.ask("initialize", capabilities=pulled, workspaceFolders=folders)
        self.send(method="initialized", params={})

    def send(self, **message: Any) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def ask(self, method: str, **params: Any) -> Any:
        assert self.process.stdout
        self.send(id="own", method=method, params=params)
        while header := self.process.stdout.readline():
            self.process.stdout.readline()
            message = json.loads(self.process.stdout.read(int(header.split()[1])))
            if message.get("id") == "own":
                return message.get("result") or sys.exit(f"ty refused {method}: {message}")
        sys.exit("ty exited")

    def rename_seconds(self, symbol: Symbol) -> float:
        """It only plans: its client is left to write."""
        file = self.root / symbol.path
        document = {"uri": file.as_uri()}
        opened = document | {"languageId": "python", "version": 1, "text": file.read_text()}
        self.send(method="textDocument/didOpen", params={"textDocument": opened})
        position = {"line": symbol.line - 1, "character": symbol.column - 1}
        started = time.perf_counter()
        self.ask("textDocument/rename", textDocument=document, position=position, newName="Other")
        seconds = time.perf_counter() - started
        self.send(method="textDocument/didClose", params={"textDocument": document})
        return seconds


def beside_ty(program: str, root: Path, ours: dict[Symbol, float]) -> Iterator[Figure]:
    server = LanguageServer(program, root)
    try:
        first = [server.rename_seconds(symbol) for symbol in ours]
        again = [median(server.rename_seconds(symbol) for _ in range(ROUNDS)) for symbol in ours]
    finally:
        server.process.kill()
        server.process.wait()
    for name, theirs in [("a name that it meets first", first), ("a name asked before", again)]:
        ratio = median(one / other for one, other in zip(ours.values(), theirs, strict=True))
        raw = f"ty {median(theirs) * 1000:.0f} ms"
        yield Figure(f"Beside `ty server`, {name}", ratio, "x ty", raw=raw)


def run(django: Path, ty: str | None, seed: int) -> Iterator[Figure]:
    with scratch() as folder:
        root = folder / "django"
        shutil.copytree(django, root, ignore=shutil.ignore_patterns(".git"))
        commit_all(root)
        cost(root, SEXTANT, "index")
        with Mcp(root) as server:
            symbols = sample(root, server, random.Random(seed))
            floor = rg_seconds(root, (symbol.name for symbol in symbols))
            yield Figure("rg -nw NAME", floor * 1000, "ms")
            change = partial(there_and_back, server)
            renames = {
                s: change(f"rename {s.target} {s.name}Other", f"rename {s.target} {s.name}")
                for s in symbols
            }
            times = [seconds for seconds, _ in renames.values()]
            yield against_rg("MCP: rename with about 100 uses", median(times), floor, 1)
            yield against_rg("MCP: the slowest of them", max(times), floor)
            after = median(seconds for _, seconds in renames.values())
            yield against_rg("MCP: the next question", after, floor)
            dry = (
                server.seconds("exec", cmd=f"rename {s.target} {s.name}Other --dry-run")
                for s in symbols
            )
            yield against_rg("MCP: the same as a dry run", median(dry), floor)
            files = {s.path: s.path.replace(".py", "_moved.py") for s in symbols}
            files = {old: new for old, new in files.items() if "__init__" not in old}
            moves = [change(f"move {old} {new}", f"move {new} {old}") for old, new in files.items()]
            yield against_rg("MCP: move of their files", median(each[0] for each in moves), floor)
        once = (
            cost(root, SEXTANT, "rename", s.target, s.name + suffix).wall
            for s in symbols
            for suffix in ("Other", "")
        )
        yield against_rg("Command line: rename", median(once), floor)
        if ty:
            yield from beside_ty(ty, root, {s: each[0] for s, each in renames.items()})
