"""A weighted sum beside one hidden layer, as `crates/context/src/model.rs` reads it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from failure import Failure
from fitting.examples import Array

Slope = Callable[[Array], Array]
"""From the score of each row to the slope of the loss at that score."""

RATE = 0.03


@dataclass(frozen=True)
class Network:
    """Each column of `weights` is a unit. The first is not rectified, and its `out` is 1."""

    weights: Array
    bias: Array
    out: Array

    def units(self, inputs: Array) -> Array:
        sums: Array = inputs @ self.weights + self.bias
        np.maximum(sums[:, 1:], 0, out=sums[:, 1:])
        return sums

    def score(self, inputs: Array) -> Array:
        return self.units(inputs) @ self.out

    def table(self, features: list[str]) -> str:
        """Features beyond those named, and units that say nothing, are left out."""
        live = np.abs(self.out) * np.abs(self.weights).sum(axis=0) > 0.01
        rows = [*zip(features, self.weights, strict=False), ("bias", self.bias), ("out", self.out)]
        cells = ([name, *(f"{round(float(x), 2) + 0:g}" for x in row[live])] for name, row in rows)
        return "".join("\t".join(row) + "\n" for row in cells)


def train(
    inputs: Array,
    slope: Slope,
    hidden: int,
    shrink: tuple[float | Array, float],
    interacting: int | None = None,
    steps: int = 300,
) -> Network:
    """Minimises the loss by Adam. `shrink` pulls the sum's weights, and the units', towards 0.

    Only the first `interacting` inputs reach the hidden units.
    """
    if not np.isfinite(inputs).all():
        raise Failure("a feature is not a number")
    random = np.random.default_rng(0)
    weights = random.normal(0, 0.3, (inputs.shape[1], 1 + hidden)).astype(np.float32)
    weights[:, 0] = 0
    is_free = np.ones(weights.shape, np.float32)
    is_free[interacting or len(weights) :, 1:] = 0
    weights *= is_free
    out = np.array([1] + [0.3, -0.3] * (hidden // 2), np.float32)
    # Units that start at the middle of the data are neither dead nor linear.
    network = Network(weights, -inputs.mean(axis=0) @ weights, out)
    pull = np.full(weights.shape, shrink[1], np.float32)
    pull[:, 0] = shrink[0]
    parts = [network.weights, network.bias, network.out]
    means, squares = (
        [np.zeros_like(part) for part in parts],
        [np.zeros_like(part) for part in parts],
    )
    for step in range(1, steps + 1):
        units = network.units(inputs)
        slopes = slope(units @ out)
        inner = slopes[:, None] * out
        inner[:, 1:] *= units[:, 1:] > 0
        for_out = slopes @ units + shrink[1] * out
        for_out[0] = 0
        gradients = [inputs.T @ inner * is_free + pull * weights, inner.sum(axis=0), for_out]
        rate = RATE * (4 if hidden == 0 else 1) * min(1, 2 * (1 - step / steps) + 0.02)
        for part, mean, square, gradient in zip(parts, means, squares, gradients, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.02 * (gradient**2 - square)
            part -= rate * (mean / (1 - 0.9**step)) / (np.sqrt(square / (1 - 0.98**step)) + 1e-6)
    return network


def chance(scores: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-scores.clip(-30, 30))), np.float32)


def logistic(labels: Array, counts: Array) -> Slope:
    """For a yes or no on each row, which counts as often as `counts` says."""
    return lambda scores: counts * (chance(scores) - labels)


def softmax(labels: list[Array], counts: list[float]) -> Slope:
    """For a choice within each run of rows. Several right ones share the credit."""
    lengths = [len(run) for run in labels]
    starts = np.cumsum([0, *lengths[:-1]])
    wanted = np.concatenate([run / run.sum() for run in labels])
    each = np.repeat(counts, lengths).astype(np.float32)

    def slope(scores: Array) -> Array:
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), lengths))
        return np.asarray(
            each * (odds / np.repeat(np.add.reduceat(odds, starts), lengths) - wanted)
        )

    return slope
