"""`compile` on prompts that people typed, against the files that their agent then used."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache

from engine import Engine, Json
from suite import Data, Result, Results, Score, percent
from transcripts import Transcript
from tree import Checkout

# A longer list is no help to a reader, so the files after these earn nothing.
MOST_FILES = 15


def ask(tree: Checkout, engine: Engine, rows: list[Json]) -> Iterator[Result]:
    @lru_cache(maxsize=4)
    def load(commit: str, path: str) -> Transcript:
        tree.clone.require(commit)
        return Transcript(tree.git("cat-file", "blob", f"{commit}:{path}"))

    for row in rows:
        transcript = load(*row["transcript"])
        tree.switch(row["commit"])
        for path, lines in row["replay"].items():
            text = tree.read(path) if tree.file(path).is_file() else ""
            for line in lines:
                text = transcript.edited(line, path, text)
            tree.write(path, text)
        said = "" if row["first"] else transcript.last_answer(row["line"])
        prompt = transcript.prompt(row["line"])
        answer = engine.compile(prompt, recentFiles=row["recent"], lastAnswer=said)
        yield Result(row["id"], answer, row)


class Injection:
    """Injected text, shared out among the files that it is about."""

    def __init__(self, answer: Json) -> None:
        self.size = 0
        self.quoted: dict[str, set[int]] = defaultdict(set)
        sizes: Counter[str] = Counter()
        longest_first = sorted(answer["shown"], key=len, reverse=True)
        owner = ""
        # The first two lines and the last are the envelope.
        for line in answer["text"].split("\n")[2:-1]:
            if line.startswith("## "):
                owner = next((path for path in longest_first if path in line), "")
            else:
                owner = next((path for path in longest_first if line.startswith(path)), owner)
            self.size += len(line) + 1
            sizes[owner] += len(line) + 1
            number, tab, _ = line.partition("\t")
            if tab and number.isdecimal():
                self.quoted[owner].add(int(number))
        mentioned = [path for path in answer["shown"] if path in answer["text"]]
        files = [path for path in dict.fromkeys([*sizes, *mentioned]) if path]
        self.sizes = {path: sizes[path] for path in files[:MOST_FILES]}


def marks(result: Result) -> Iterator[tuple[str, int, int]]:
    """For each column that the case bears on: what it earned, and out of how much."""
    row, given = result.label, Injection(result.answer)
    used = {*row["read"], *row["edited"]}
    if used or row["idle"]:
        yield "Injects" if used else "Needless", given.size > 0, 1
        yield "Precision", sum(given.sizes.get(path, 0) for path in used), given.size
    if row["edited"]:
        first = row["edited"][0]
        yield "Listed", first in given.sizes, 1
        yield "Quoted", bool(given.quoted[first]), 1
        if row["lines"]:
            start, end = row["lines"]
            seen = sum(start <= line <= end for line in given.quoted[first])
            yield "Lines", seen >= (end - start + 1) / 2, 1


def tabulate(results: Results, groups: dict[str, Callable[[Json], bool]]) -> Score:
    """A row for each group of labels."""
    columns = ["Injects", "Needless", "Precision", "Listed", "Quoted", "Lines"]
    every = [result for part in results.values() for result in part]
    columns = [c for c in columns if any(c == mark[0] for r in every for mark in marks(r))]
    table = Score(["Prompts", "Count", *columns, "Mean characters"])
    for name, belongs in groups.items():
        group = [result for result in every if belongs(result.label)]
        earned: Counter[str] = Counter()
        possible: Counter[str] = Counter()
        for result in group:
            for column, got, most in marks(result):
                earned[column] += got
                possible[column] += most
        size = sum(len(result.answer["text"]) for result in group) // max(len(group), 1)
        figures = [percent(earned[column], possible[column]) for column in columns]
        table.rows.append([name, len(group), *figures, f"{size:,}"])
    for project, part in results.items():
        missed = (result for result in part if ("Listed", False, 1) in marks(result))
        table.misses += [f"{project} {r.id} lacks {r.label['edited'][0]}" for r in missed]
    return table


def score(results: Results, _data: Data) -> Score:
    groups: dict[str, Callable[[Json], bool]] = {
        "First in a session": lambda row: row["first"],
        "Follow-ups": lambda row: not row["first"],
        "Edits a file not yet opened": lambda row: bool({*row["edited"][:1]} - {*row["recent"]}),
        "All": lambda _: True,
    }
    return tabulate(results, groups)
