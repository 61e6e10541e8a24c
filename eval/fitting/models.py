"""What each model learns from, and how well it then does on projects that it has not seen."""

import itertools
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from failure import Failure
from fitting.examples import Array, Example, edits
from fitting.network import Network, chance, logistic, softmax, train

FOLDS = 4
FROM_HISTORY = ["churn", "fresh", "messages", "precedent", "kind_share", "has_history"]
FROM_READING = [
    *("chunk", "coverage", "heading", "heading_title", "bigram", "verbatim", "qualified"),
    *("title_bigram", "run", "line", "users", "logic", "chunk_size"),
]
# How much an example of each source counts. What people really typed is scarce, and matters most.
FOR_RANKING = {"commits": 0.8, "reports": 10.0, "applications": 4.0, "small": 1.0, "prompts": 4.0}
FOR_NEEDS = {"commits": 0.05, "reports": 0.1, "applications": 0.6, "small": 0.3, "prompts": 1.0}
FOR_RELEVANCE = {
    "commits": 0.1,
    "reports": 0.1,
    "applications": 1.0,
    "small": 0.7,
    "prompts": 1.0,
    "relevance": 0.7,
}
# A phrase must stand in this many prompts, of this many projects, to get a weight.
LEAST_PROMPTS, LEAST_PROJECTS = 6, 3


def held_out(examples: list[Example]) -> Iterator[tuple[list[Example], list[Example]]]:
    """For each fold: the examples of the other projects, and those of its own."""
    order = sorted(examples, key=lambda one: (one.source != "prompts", one.source, one.project))
    folds = {name: at % FOLDS for at, name in enumerate(dict.fromkeys(e.project for e in order))}

    def fold_of(example: Example) -> int:
        # An idle prompt is asked of several projects, and must not stand on both sides.
        is_shared = example.label["idle"] and example.source != "prompts"
        return int(example.id, 16) % FOLDS if is_shared else folds[example.project]

    for fold in range(FOLDS):
        own = [one for one in examples if fold_of(one) == fold]
        yield [one for one in examples if fold_of(one) != fold], own


def group(example: Example) -> str:
    return f"{example.source}, {'first' if example.label['first'] else 'follow-up'}"


def marks(paths: list[str], wanted: list[str]) -> Array:
    return np.array([path in wanted for path in paths], np.float32)


def central(example: Example) -> list[str]:
    return list(example.label["edited"] or example.label["read"])


def fit_ranker(
    examples: list[Example], tables: list[str], blank: list[str], hidden: int
) -> Network:
    inputs, labels, counts = [], [], []
    for one in examples:
        right = marks([path for name in tables for path in one.tables[name].paths], central(one))
        if right.any() and one.label["first"] and one.source in FOR_RANKING:
            inputs += [one.tables[name].values for name in tables]
            labels.append(right)
            counts.append(FOR_RANKING[one.source])
    values = np.concatenate(inputs)
    unknown = [at for at, name in enumerate(examples[0].tables["read"].features) if name in blank]
    values[:, unknown] = 0
    network = train(values, softmax(labels, counts), hidden, shrink=(2, 40))
    network.weights[unknown] = 0
    return network


def ranking(examples: list[Example]) -> dict[str, str]:
    networks = {
        "glance": fit_ranker(examples, ["read", "unread"], FROM_READING + FROM_HISTORY, 0),
        "shortlist": fit_ranker(examples, ["read", "unread"], FROM_READING, 8),
        "rank": fit_ranker(examples, ["read"], [], 16),
    }
    return {name: one.table(examples[0].tables["read"].features) for name, one in networks.items()}


def check_ranking(examples: list[Example]) -> None:
    depths: dict[str, list[float]] = defaultdict(list)
    for others, own in held_out(examples):
        network = fit_ranker(others, ["read"], [], 16)
        for one in (one for one in own if one.label["first"] and central(one)):
            table = one.tables["read"]
            ranked = [table.paths[at] for at in np.argsort(-network.score(table.values))]
            places = [ranked.index(path) if path in ranked else np.inf for path in central(one)]
            # A report is answered only by all of its files.
            depths[one.source].append(max(places) if one.source == "reports" else min(places))
    for source, found in depths.items():
        shares = (f"Acc@{k} {100 * np.mean(np.array(found) < k):.1f}" for k in (1, 5))
        print(f"{source}: {', '.join(shares)}, of {len(found)}")


def used(example: Example) -> list[str]:
    return [*example.label["edited"], *example.label["read"]]


def edited(example: Example) -> list[str]:
    return list(example.label["edited"])


def fit_need(examples: list[Example], wanted: Callable[[Example], list[str]]) -> Network:
    """Commits and reports name no file that was only read, so each gets a bias of its own."""
    examples = [one for one in examples if wanted(one) and one.source in FOR_NEEDS]
    values = np.concatenate([one.tables["needs"].values for one in examples])
    labels = np.concatenate([marks(one.tables["needs"].paths, wanted(one)) for one in examples])
    lengths = [len(one.tables["needs"].paths) for one in examples]
    sources = np.repeat([one.source for one in examples], lengths)
    counts = np.repeat([FOR_NEEDS[one.source] for one in examples], lengths).astype(np.float32)
    flags = np.stack([sources == name for name in ("commits", "reports")], axis=1)
    network = train(np.hstack([values, flags]), logistic(labels, counts), 12, shrink=(1, 5))
    return Network(network.weights[: values.shape[1]], network.bias, network.out)


def needs(examples: list[Example]) -> dict[str, str]:
    features = examples[0].tables["needs"].features
    return {
        "need": fit_need(examples, used).table(features),
        "edit": fit_need(examples, edited).table(features),
    }


def print_calibration(title: str, pairs: list[tuple[float, float]]) -> None:
    said, was = np.array(pairs).T
    edges = [0, 0.05, 0.15, 0.3, 0.5, 0.7, 1.01]
    bins = [(said >= low) & (said < high) for low, high in itertools.pairwise(edges)]
    cells = (f"{said[b].mean():.0%} → {was[b].mean():.0%} of {b.sum()}" for b in bins if b.any())
    print(f"{title}: {'; '.join(cells)}")


def check_needs(examples: list[Example]) -> None:
    pairs: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for others, own in held_out(examples):
        network = fit_need(others, used)
        for one in (one for one in own if used(one) and one.source in ("prompts", "applications")):
            table = one.tables["needs"]
            pairs[group(one)] += zip(
                chance(network.score(table.values)), marks(table.paths, used(one)), strict=True
            )
    for title, found in pairs.items():
        print_calibration(title, found)


def touched(example: Example) -> Array:
    known = edits(example.label)
    places = (place.rsplit(":", 2) for place in example.tables["pieces"].paths)
    hits = (
        any(a <= int(last) and int(first) <= b for a, b in known[path])
        for path, first, last in places
    )
    return np.fromiter(hits, np.float32)


def fit_piece(examples: list[Example]) -> Network:
    """A real prompt's label is only its first edit, so those get a bias of their own."""
    examples = [one for one in examples if one.tables["pieces"].paths]
    values = np.concatenate([one.tables["pieces"].values for one in examples])
    lengths = [len(one.tables["pieces"].paths) for one in examples]
    is_real = np.repeat([one.source == "prompts" for one in examples], lengths)
    labels = np.concatenate([touched(one) for one in examples])
    # A sweep through a file says little of where one task's words lead.
    weights = [
        (1 + 2 * (one.source == "prompts")) / max(1, touched(one).sum() / 3) for one in examples
    ]
    counts = np.repeat(weights, lengths).astype(np.float32)
    network = train(
        np.hstack([values, is_real[:, None]]), logistic(labels, counts), 12, shrink=(1, 5)
    )
    return Network(network.weights[:-1], network.bias, network.out)


def pieces(examples: list[Example]) -> dict[str, str]:
    return {"piece": fit_piece(examples).table(examples[0].tables["pieces"].features)}


def check_pieces(examples: list[Example]) -> None:
    pairs: list[tuple[float, float]] = []
    for others, own in held_out(examples):
        network = fit_piece(others)
        for one in (one for one in own if one.source == "commits"):
            pairs += zip(
                chance(network.score(one.tables["pieces"].values)), touched(one), strict=True
            )
    print_calibration("commits", pairs)


def relevance_inputs(examples: list[Example], phrases: list[str]) -> Array:
    """The features; each phrase; and each phrase again, negated in a follow-up."""
    columns = {phrase: at for at, phrase in enumerate(phrases)}
    said = np.zeros((len(examples), len(phrases)), np.float32)
    for row, one in zip(said, examples, strict=True):
        row[[columns[it] for it in one.phrasing if it in columns]] = (
            max(len(one.phrasing), 1) ** -0.5
        )
    signs = np.array([[1 if one.label["first"] else -1] for one in examples], np.float32)
    features = np.concatenate([one.tables["relevance"].values for one in examples])
    return np.hstack([features, said, said * signs])


def is_clear(example: Example) -> bool:
    """After some real prompts, the agent did things that may or may not have needed code."""
    return example.source != "prompts" or bool(used(example) or example.label["idle"])


def fit_relevance(examples: list[Example]) -> tuple[Network, list[str]]:
    examples = list(filter(is_clear, examples))
    typed = [one for one in examples if one.source not in ("commits", "reports")]
    prompts = Counter(it for it, _ in {(it, one.id) for one in typed for it in one.phrasing})
    projects = Counter(it for it, _ in {(it, one.project) for one in typed for it in one.phrasing})
    phrases = sorted(
        it for it, n in prompts.items() if n >= LEAST_PROMPTS and projects[it] >= LEAST_PROJECTS
    )
    labels = np.array([not one.label["idle"] for one in examples], np.float32)
    counts = np.array([FOR_RELEVANCE[one.source] for one in examples], np.float32)
    inputs = relevance_inputs(examples, phrases)
    features = inputs.shape[1] - 2 * len(phrases)
    shrink = np.array([0.3] * features + [0.5] * 2 * len(phrases), np.float32)
    return train(inputs, logistic(labels, counts), 8, (shrink, 7), features, steps=150), phrases


def relevance(examples: list[Example]) -> dict[str, str]:
    features = examples[0].tables["relevance"].features
    network, phrases = fit_relevance(examples)
    shared, apart = network.weights[len(features) :, 0].reshape(2, -1)
    weights = zip(phrases, shared + apart, shared - apart, strict=True)
    rows = (f"{it}\t{a:.1f}\t{b:.1f}\n" for it, a, b in weights if max(abs(a), abs(b)) >= 0.25)
    return {"relevance": network.table(features), "phrasing": "".join(rows)}


def check_relevance(examples: list[Example]) -> None:
    pairs: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for others, own in held_out(examples):
        network, phrases = fit_relevance(others)
        own = list(filter(is_clear, own))
        for one, said in zip(
            own, chance(network.score(relevance_inputs(own, phrases))), strict=True
        ):
            pairs[group(one)].append((said, not one.label["idle"]))
    for title, found in sorted(pairs.items()):
        print_calibration(title, found)


MODELS = {
    "ranking": (ranking, check_ranking),
    "needs": (needs, check_needs),
    "pieces": (pieces, check_pieces),
    "relevance": (relevance, check_relevance),
}


def run(name: str, examples: list[Example], folder: Path | None) -> None:
    """Writes a model's tables to `folder`. With none, prints how it does on unseen projects."""
    if not examples:
        raise Failure("there are no examples: run `eval/fit.py measure` first")
    fit, check = MODELS[name]
    if folder is None:
        return check(examples)
    for table, text in fit(examples).items():
        (folder / f"{table}.tsv").write_text(text, "utf-8")
        print(f"wrote {table}.tsv", file=sys.stderr)
