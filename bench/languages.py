"""A cold index and `refs` on a large Java or C# project, which is only read."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from harness import Figure, Mcp, Server, against_rg, p95, rg_seconds, scratch
from speed import SAMPLE_SIZE, cold

METHOD = re.compile(r"^\s+public [\w<>\[\],.? ]+ (\w{8,})\(", re.MULTILINE)
TYPE = re.compile(r"^\s*public (?:\w+ )*(?:class|interface|enum|record) (\w{8,})", re.MULTILINE)


@dataclass(frozen=True)
class Language:
    """`name` is what `ctags` calls it."""

    name: str
    suffix: str


JAVA, CSHARP = Language("Java", ".java"), Language("C#", ".cs")


def sample_names(texts: list[str], pattern: re.Pattern[str], rng: random.Random) -> list[str]:
    return rng.sample(
        sorted({name for text in texts for name in pattern.findall(text)}), SAMPLE_SIZE
    )


def sample_by_file(texts: list[str], pattern: re.Pattern[str], rng: random.Random) -> list[str]:
    """One name from each of some files, so a name that many files declare is drawn more often."""
    declared = (pattern.findall(text) for text in texts)
    return rng.sample([rng.choice(names) for names in declared if names], SAMPLE_SIZE)


def run(language: Language, root: Path, seed: int) -> Iterator[Figure]:
    rng = random.Random(seed)
    paths = sorted(path for path in root.rglob(f"*{language.suffix}") if path.is_file())
    texts = [path.read_text(errors="replace") for path in paths]
    yield Figure("Source", len(texts), "files", raw=f"{sum(map(len, texts)) / (1 << 20):.0f} MB")
    # Tests are never called, and would flatter.
    used = [text for path, text in zip(paths, texts, strict=True) if "Test" not in path.name]
    samples = {
        "method": sample_names(used, METHOD, rng),
        "type": sample_names(used, TYPE, rng),
        "method, drawn by file": sample_by_file(used, METHOD, rng),
    }
    with scratch() as folder:
        tags = str(folder / "tags")
        ctags = ["ctags", "-R", f"--languages={language.name}", "--sort=no", "-f", tags, "."]
        yield from cold(root, ctags, times_ctags=5)
        floor = rg_seconds(root, samples["method"])
        yield Figure("rg -nw NAME", floor * 1000, "ms")
        for host, start in (("Pi", Server), ("MCP", Mcp)):
            with start(root) as server:
                server.call("def", target=samples["type"][0])
                for kind, names in samples.items():
                    times = [server.seconds("refs", target=name) for name in names]
                    yield against_rg(f"{host}: refs of a {kind}, median", median(times), floor)
                    yield against_rg(f"{host}: refs of a {kind}, p95", p95(times), floor, 0.15)
