"""How costs grow from Django to a tree of ten Djangos, each with its own package and names."""

import random
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from harness import SEXTANT, Figure, Mcp, clear_cache, commit_all, cost, p95, scratch, while_edited
from speed import new_function, sample_functions, sample_reports

COPIES = 10
MARK = b"\x01"


def lay_out(django: Path, root: Path, copies: int) -> None:
    """Copy N is `part_N`. Its package and its longer top-level names end in N, and each of its
    text files ends in a line of its own, so that no two copies share a text."""
    files = [path for path in django.rglob("*") if path.is_file() and ".git" not in path.parts]
    texts = {path.relative_to(django): path.read_bytes() for path in files}
    code = b"\n".join(text for path, text in texts.items() if path.suffix == ".py")
    names = {b"django", *re.findall(rb"^(?:def|class) (\w{8,})", code, re.MULTILINE)}
    names -= {part.encode() for path in texts for part in path.with_suffix("").parts[1:]}

    def mark(word: re.Match[bytes]) -> bytes:
        return word[0] + MARK if word[0] in names else word[0]

    for path, text in texts.items():
        is_text = b"\0" not in text
        marked = re.sub(rb"\w{6,}", mark, text) if is_text else text
        for copy in range(copies):
            top, *rest = path.parts
            target = root.joinpath(
                f"part_{copy}", f"django{copy}" if top == "django" else top, *rest
            )
            target.parent.mkdir(parents=True, exist_ok=True)
            own = marked.replace(MARK, b"%d" % copy) + b"\n" * (copy + 1)
            target.write_bytes(own if is_text else text)
    commit_all(root)


def measure(django: Path, copies: int, seed: int) -> dict[str, float]:
    rng = random.Random(seed)
    with scratch() as folder:
        root = folder / "tree"
        lay_out(django, root, copies)
        functions = sample_functions(root / "part_0/django0", rng)
        reports = sample_reports(root / "part_0", rng)
        cold = []
        for _ in range(3):
            clear_cache()
            cold.append(cost(root, SEXTANT, "index").cpu / copies)
        with Mcp(root) as server:
            server.call("verify")
            compile_, verify = partial(server.seconds, "compile"), partial(server.seconds, "verify")
            return {
                "Cold index, CPU per megabyte": median(cold),
                "compile a question": p95(
                    compile_(prompt=f"who calls {f.name}?") for f in functions
                ),
                "compile a bug report": p95(compile_(prompt=report) for report in reports),
                "refs": p95(server.seconds("refs", target=each.name) for each in functions),
                "edit and verify": p95(
                    while_edited(f.path, new_function(), verify) for f in functions
                ),
            }


def run(django: Path, seed: int) -> Iterator[Figure]:
    one, ten = measure(django, 1, seed), measure(django, COPIES, seed)
    for name, seconds in ten.items():
        raw = f"{one[name] * 1000:.1f} to {seconds * 1000:.1f} ms"
        yield Figure(name, seconds / one[name], "x Django", 1.3 if "Cold" in name else 3, raw)
