#!/usr/bin/env python3
"""Measures examples with a build of Sextant, and fits the weights of `compile` to them."""

import argparse
import os
import sys
import tempfile
from concurrent.futures import Future, ProcessPoolExecutor
from itertools import groupby
from pathlib import Path

from answers import Answers
from engine import Build
from failure import Failure
from fitting import examples, models
from suite import Data

HERE = Path(__file__).resolve().parent


def parse_options() -> argparse.Namespace:
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    cache = os.environ.get("SEXTANT_EVAL_CACHE") or caches / "sextant-eval"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, default=cache, metavar="DIR")
    parser.add_argument("--data", type=Path, default=HERE / "data", metavar="DIR")
    steps = parser.add_subparsers(dest="step", required=True)
    add = steps.add_parser("measure", help="ask a build about the examples").add_argument
    add("sources", nargs="*", metavar="SOURCE", help=f"{', '.join(examples.SOURCES)}; default all")
    binary = os.environ.get("SEXTANT_BIN") or HERE.parent / "target/release/sextant"
    add("--binary", type=Path, default=binary)
    add("--mirrors", type=Path, default=os.environ.get("SEXTANT_EVAL_MIRRORS"), metavar="DIR")
    add("--reports", type=Path, metavar="FILE", help="rows of {project, root, prompt, gold}")
    add = steps.add_parser("fit", help="write the weights").add_argument
    add("models", nargs="+", choices=models.MODELS)
    add("--without", action="append", default=[], metavar="PROJECT", help="leave this one out")
    add("--into", type=Path, default=HERE.parent / "crates/context/weights", metavar="DIR")
    add("--check", action="store_true", help="only score each project on a fit to the others")
    return parser.parse_args()


def measure(options: argparse.Namespace, folder: Path) -> None:
    data, answers = Data(options.data), Answers(options.cache, options.mirrors, fresh=True)
    with (
        tempfile.TemporaryDirectory(prefix="sextant-eval-") as scratch,
        ProcessPoolExecutor() as pool,
    ):
        build = Build(options.binary, Path(scratch) / "build")
        jobs: dict[str, Future[list[examples.Example]]] = {}
        if options.reports:
            jobs["reports"] = pool.submit(examples.measure_reports, build, options.reports)
        for source in options.sources or examples.SOURCES:
            rows = sorted(examples.rows_of(source, data), key=lambda row: row["project"])
            for name, group in groupby(rows, lambda row: row["project"]):
                arguments = answers, build, source, data.projects[name], list(group)
                jobs[f"{source}-{name}"] = pool.submit(examples.measure, *arguments)
        for name, job in jobs.items():
            examples.save(folder, name, job.result())
            print(f"{name}: {len(job.result())}", file=sys.stderr)


def main() -> int:
    options = parse_options()
    folder = options.cache / "measures"
    try:
        if options.step == "measure":
            measure(options, folder)
        else:
            kept = [one for one in examples.load(folder) if one.project not in options.without]
            for name in options.models:
                models.run(name, kept, None if options.check else options.into)
    except (Failure, OSError) as failure:
        print(f"error: {failure}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
