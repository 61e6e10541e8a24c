"""Verify on a TypeScript application with its dependencies installed, beside `tsc` and `rg`."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from harness import (
    ANSWERS,
    CHECKED,
    SEXTANT,
    Figure,
    Mcp,
    against_rg,
    ask,
    cost,
    p95,
    rg_seconds,
    scratch,
    while_edited,
)

NAMED_IMPORT = re.compile(r"""^import \{ (\w+)[^}]*\} from ["']((?:@\w|\w)[^"']*)["']""", re.M)


def first_uses(application: Path) -> dict[str, tuple[Path, str]]:
    """For each installed package: a file that imports it, and a name that the file takes."""
    uses: dict[str, tuple[Path, str]] = {}
    for path in sorted((application / "src").rglob("*.ts*")):
        for name, package in NAMED_IMPORT.findall(path.read_text()):
            if (application / "node_modules" / package / "package.json").is_file():
                uses.setdefault(package, (path, name))
    return uses


def run(application: Path) -> Iterator[Figure]:
    """Edits the application in place, and puts each file back."""
    uses = first_uses(application)

    def edits(suffix: str) -> Iterator[tuple[Path, str]]:
        for package, (path, name) in uses.items():
            yield path, f'\nexport {{ {name}{suffix} as added }} from "{package}";\n'

    def catches() -> float:
        findings = ask(application, "verify")["findings"]
        return float(any(each["rule"] == "library-mismatch" for each in findings))

    with scratch():
        cost(application, SEXTANT, "index")
        floor = rg_seconds(application, (name for _, name in uses.values()))
        tsc = cost(application, "node_modules/.bin/tsc", "--noEmit", statuses=CHECKED).wall
        yield Figure("rg -nw NAME", floor * 1000, "ms")
        yield Figure("tsc --noEmit", tsc * 1000, "ms")
        yield Figure("Packages", len(uses), "")
        caught = sum(while_edited(*edit, catches) for edit in edits("Invented"))
        yield Figure("Packages whose invented export is caught", caught, "")

        def once() -> float:
            return cost(application, SEXTANT, "verify", statuses=ANSWERS).wall

        slowest = max(while_edited(*edit, once) for edit in edits(""))
        yield Figure("Command line: the slowest", slowest / tsc, "x tsc", 0.1, f"{slowest:.3f} s")
        with Mcp(application) as server:
            verify = partial(server.seconds, "verify")
            verify()
            first = [while_edited(*edit, verify) for edit in edits("")]
            yield against_rg("MCP: a package first met, median", median(first), floor, 1)
            yield against_rg("MCP: a package first met, the slowest", max(first), floor)
            again = p95(while_edited(*edit, verify) for edit in edits(""))
            yield against_rg("MCP: a package met before", again, floor, 1)
            wrong = max(while_edited(*edit, verify) for edit in edits("Invented"))
            yield Figure("MCP: an error, the slowest", wrong / tsc, "x tsc", 0.1, f"{wrong:.3f} s")
