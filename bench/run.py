#!/usr/bin/env python3
"""Runs the benchmarks and prints their tables. Exits 1 if a figure misses its target.

Needs a release build (or SEXTANT_BIN), git, ripgrep, Universal Ctags and `npm ci`.
"""

import argparse
import os
import subprocess
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

import chart
import checkers
import crashes
import growth
import hooks
import kernel
import languages
import libraries
import renames
import soak
import speed
from harness import CHECKOUT, SEXTANT, Figure, table

PARTS = [
    *("speed", "growth", "kernel", "libraries", "checkers", "java", "csharp"),
    *("renames", "hooks", "soak", "crashes", "pi"),
]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "django",
        type=Path,
        nargs="?",
        help="Django 5.2's source distribution, unpacked; else its parts are left out",
    )
    parser.add_argument(
        "--kernel", type=Path, help="a Linux source tree; else that part is left out"
    )
    parser.add_argument(
        "--application",
        type=Path,
        help="a TypeScript application with `src` and `node_modules`; else that part is left out",
    )
    parser.add_argument(
        "--checker",
        nargs=3,
        action="append",
        metavar=("DIR", "FILE", "COMMAND"),
        help="a project, a file of it to edit, and its checker as run by hand; may be repeated",
    )
    parser.add_argument("--java", type=Path, help="a Java project; else that part is left out")
    parser.add_argument("--csharp", type=Path, help="a C# project; else that part is left out")
    parser.add_argument("--ty", metavar="PROGRAM", help="Astral's `ty`, to time its rename too")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--seed", type=int, default=0, help="picks the names and prompts")
    parser.add_argument("--chart", type=Path, metavar="SVG", help="draw the Django figures here")
    args = parser.parse_args()

    parts: dict[str, tuple[str, Callable[[], Iterable[Figure]]]] = {
        "speed": ("Django", lambda: speed.run(args.django, args.seed)),
        "growth": ("Ten times Django", lambda: growth.run(args.django, args.seed)),
        "kernel": ("The Linux kernel", lambda: kernel.run(args.kernel.resolve(), args.seed)),
        "libraries": ("Installed libraries", lambda: libraries.run(args.application.resolve())),
        "checkers": ("Checkers", lambda: checkers.run(args.checker)),
        "java": ("Java", lambda: languages.run(languages.JAVA, args.java, args.seed)),
        "csharp": ("C#", lambda: languages.run(languages.CSHARP, args.csharp, args.seed)),
        "renames": ("Rename and move", lambda: renames.run(args.django, args.ty, args.seed)),
        "hooks": ("Hooks", lambda: hooks.run(args.django, args.seed)),
        "soak": ("Soak", lambda: soak.run(args.seed)),
        "crashes": ("Crashes", lambda: crashes.run(args.seed)),
    }
    inputs = {
        "speed": args.django,
        "growth": args.django,
        "renames": args.django,
        "hooks": args.django,
        "kernel": args.kernel,
        "libraries": args.application,
        "checkers": args.checker,
        "java": args.java,
        "csharp": args.csharp,
    }
    results = {
        name: table(title, measure())
        for name, (title, measure) in parts.items()
        if name in args.only and inputs.get(name, True)
    }
    if args.chart and "speed" in results:
        drawn = [row for row in results["speed"] if row.unit == "x rg" and row.target]
        args.chart.write_text(chart.svg(drawn))
    missed = any(figure.is_miss for figures in results.values() for figure in figures)
    if "pi" in args.only:
        for script in ("request-hook", "startup"):
            print(f"\n## In Pi: {script}\n", flush=True)
            command = [CHECKOUT / "node_modules/.bin/node", CHECKOUT / f"bench/pi/{script}.ts"]
            done = subprocess.run(command, env=os.environ | {"SEXTANT_BIN": SEXTANT})
            missed |= done.returncode != 0
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
