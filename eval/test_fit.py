"""Drives fit.py and a real binary (SEXTANT_BIN) on a tiny project, and checks the fit itself."""

import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np

from fitting import examples
from fitting.network import Network, chance, logistic, softmax, train
from tree import Tree

HERE = Path(__file__).resolve().parent
SEXTANT = Path(os.environ.get("SEXTANT_BIN") or HERE.parent / "target/debug/sextant").resolve()
WEIGHTS = HERE.parent / "crates/context/weights"
TOPICS = ["invoice", "parcel", "refund", "coupon", "basket", "voucher"]


def read(file: Path, features: list[str]) -> Network:
    cells = (line.split("\t") for line in file.read_text("utf-8").splitlines())
    rows = {name: np.array(values, np.float32) for name, *values in cells}
    return Network(np.stack([rows[name] for name in features]), rows["bias"], rows["out"])


class Training(unittest.TestCase):
    def test_the_hidden_layer_learns_what_no_sum_can(self) -> None:
        inputs = np.random.default_rng(1).integers(0, 2, (400, 2)).astype(np.float32)
        labels = (inputs[:, 0] != inputs[:, 1]).astype(np.float32)
        network = train(inputs, logistic(labels, np.ones(400, np.float32)), 8, (0.1, 0.1))
        self.assertLess(np.abs(chance(network.score(inputs)) - labels).max(), 0.1)

    def test_a_chance_is_the_share_that_was_seen(self) -> None:
        labels = np.array([1, 0, 0, 0] * 100, np.float32)
        inputs = np.ones((400, 1), np.float32)
        network = train(inputs, logistic(labels, np.ones(400, np.float32)), 0, (0.1, 0.1))
        self.assertAlmostEqual(float(chance(network.score(inputs))[0]), 0.25, places=2)

    def test_a_choice_is_learnt_within_each_run(self) -> None:
        inputs = np.random.default_rng(2).normal(size=(50, 5, 2)).astype(np.float32)
        labels = list(np.eye(5, dtype=np.float32)[inputs[:, :, 1].argmax(axis=1)])
        network = train(inputs.reshape(-1, 2), softmax(labels, [1.0] * 50), 0, (0.1, 0.1))
        self.assertGreater(network.weights[1, 0], 10 * abs(network.weights[0, 0]))


class Fitting(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        for name in ("mirrors", "data", "weights"):
            (self.folder / name).mkdir()
        self.shop = Tree(self.folder / "mirrors/acme+shop")
        for topic in TOPICS:
            self.shop.write(f"{topic}.py", f"def round_{topic}(total):\n    return total\n")
        self.shop.git("add", "--all")
        self.shop.git("commit", "--quiet", "--message", "Start")
        commit = self.shop.git("rev-parse", "HEAD").strip()
        project = {"name": "shop", "repository": "acme/shop", "language": "Python"}
        (self.folder / "data/projects.jsonl").write_text(json.dumps(project | {"commit": commit}))
        rows = (
            {"project": "shop", "id": topic, "kind": "task", "edited": [f"{topic}.py"]}
            | {"prompt": f"the {topic} total is a cent too high"}
            for topic in TOPICS
        )
        lines = "".join(json.dumps(row) + "\n" for row in rows)
        (self.folder / "data/applications.jsonl").write_text(lines)
        self.fit("measure", "applications", f"--binary={SEXTANT}", "--mirrors=mirrors")
        self.examples = examples.load(self.folder / "cache/measures")

    def fit(self, *args: str, status: int = 0) -> str:
        command = [sys.executable, str(HERE / "fit.py"), "--data=data", "--cache=cache", *args]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stderr

    def test_the_weights_written_put_the_labelled_file_first(self) -> None:
        self.fit("fit", "needs", "--into=weights")
        self.assertEqual(len(self.examples), len(TOPICS))
        for one in self.examples:
            table = one.tables["needs"]
            scores = read(self.folder / "weights/edit.tsv", table.features).score(table.values)
            self.assertEqual(table.paths[scores.argmax()], f"{one.id}.py")
        self.assertIn("no examples", self.fit("fit", "needs", "--without=shop", status=2))

    def test_the_engine_scores_the_shipped_weights_as_the_fit_does(self) -> None:
        one = next(one for one in self.examples if one.id == "invoice")
        table = one.tables["needs"]
        chances = chance(read(WEIGHTS / "need.tsv", table.features).score(table.values))
        said = subprocess.check_output(
            [SEXTANT, "compile", "--explain", "the invoice total is a cent too high"],
            cwd=self.shop.root,
            env=os.environ | {"SEXTANT_CACHE_DIR": str(self.folder / "index")},
            stderr=subprocess.STDOUT,
            text=True,
        )
        found = re.findall(r"(\w+\.py): (\d+)% likely to be needed", said)
        self.assertTrue(found, said)
        for path, percent in found:
            self.assertAlmostEqual(100 * chances[table.paths.index(path)], int(percent), delta=1)

    def test_every_feature_has_a_shipped_weight(self) -> None:
        tables = {"read": "rank", "needs": "need", "pieces": "piece", "relevance": "relevance"}
        for table, name in tables.items():
            lines = (WEIGHTS / f"{name}.tsv").read_text("utf-8").splitlines()
            wanted = [*self.examples[0].tables[table].features, "bias", "out"]
            self.assertEqual([line.split("\t")[0] for line in lines], wanted)


if __name__ == "__main__":
    unittest.main()
