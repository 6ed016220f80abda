"""The arithmetic that both networks are made of, and the one training loop.

The symbols are the Lisp assignment's:

    i  inputs      h  hidden outputs    v  weights into the hidden units
    c  targets     o  outputs           w  weights into the output units
    x  whatever a layer takes in        u  a unit's weighted sum

In the equations, a dot is the matrix product, tr[] is the transpose, and terms side by side are
multiplied element by element. A matrix has one row for each unit. Sums run left to right, and any
other order or bracketing changes the last digits. So does another exp than the platform's.

No function changes a weight: each returns new ones. The arithmetic has 0 and 1, never 0.0 and 1.0,
so that the same lines serve Scheme's exact numbers too (see single_layer.py).
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from neuralobj.generator import Generator, shuffled
from neuralobj.scheme.numbers import exp

Vector = list[float]
Matrix = list[Vector]
Weights = list[Matrix]  # [w], or [v, w]
Example = tuple[Vector, Vector]  # i and c
Item = TypeVar("Item")

# A rule learns from one example: rule(weights, i, c, rate) gives the new weights.
Rule = Callable[[Weights, Vector, Vector, float], Weights]


def dot(a: Iterable[float], b: Iterable[float]) -> float:
    """0 + a[0]*b[0] + a[1]*b[1] + ..., from left to right."""
    total: float = 0
    for ak, bk in zip(a, b):
        total = total + ak * bk
    return total


def sigmoid(u: float) -> float:
    """Exact 1/2 if u is exact 0, and otherwise a float."""
    e: float = exp(-u)  # the platform's, but infinite on overflow, which makes the result 0.0
    return 1 / (1 + e)


def activate(w: Matrix, x: Vector) -> Vector:
    """sigmoid[w . x]"""
    return [sigmoid(dot(row, x)) for row in w]


def forward(weights: Weights, x: Vector) -> Vector:
    """A net's outputs for the inputs x. Each layer takes in what the one before gave out."""
    for w in weights:
        x = activate(w, x)
    return x


def output_deltas(c: Vector, o: Vector) -> Vector:
    """(c - o) o (1 - o)"""
    return [((cj - oj) * oj) * (1 - oj) for cj, oj in zip(c, o)]


def hidden_deltas(w: Matrix, h: Vector, odelta: Vector) -> Vector:
    """h (1 - h) (tr[w] . odelta)"""
    columns = zip(*w)
    return [(hk * (1 - hk)) * dot(column, odelta) for hk, column in zip(h, columns)]


def adjusted(w: Matrix, x: Vector, delta: Vector, rate: float) -> Matrix:
    """w + rate (delta . tr[x])"""
    return [[wk + rate * (d * xk) for wk, xk in zip(row, x)] for row, d in zip(w, delta)]


def squared_error(c: Vector, o: Vector) -> float:
    """tr[c - o] . (c - o). Only the Lisp assignment's net_error halves this."""
    misses = [cj - oj for cj, oj in zip(c, o)]
    return dot(misses, misses)


def average_error(targets: Matrix, outputs: Matrix) -> float:
    """The squared error, averaged over the examples. Both nets print this for 'test'."""
    total: float = 0
    for c, o in zip(targets, outputs):
        total = total + squared_error(c, o)
    return total / len(outputs)


def turns(examples: Sequence[Item], epochs: int, random: Generator | None) -> Iterator[Item]:
    """Every example once in each epoch: in the order given, or shuffled by a generator."""
    for _ in range(epochs):
        yield from shuffled(examples, random) if random else examples


def train(
    rule: Rule,
    weights: Weights,
    examples: Sequence[Example],
    rate: float,
    epochs: int,
    random: Generator | None = None,
) -> Weights:
    """The weights after learning from each example in its turn."""
    for i, c in turns(examples, epochs, random):
        weights = rule(weights, i, c, rate)
    return weights
