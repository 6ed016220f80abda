"""The arithmetic that both networks are made of, and the one training loop.

The symbols are the Lisp assignment's:

    i  inputs      h  hidden outputs    v  weights into the hidden units
    c  targets     o  outputs           w  weights into the output units
    x  whatever a layer takes in        u  its units' weighted sums

In the equations, a dot is the matrix product, tr[] is the transpose, and terms side by side are
multiplied element by element. A matrix has one row for each unit. Sums run left to right, and any
other order or bracketing changes the last digits. So does another exp than the platform's.

Most functions write their result into a list that the caller provides, and the arithmetic has 0
and 1, never 0.0 and 1.0. That lets the same lines run on floats and on Scheme's exact numbers
(see single_layer.py), and lets them be compiled.
"""

from collections.abc import Callable, Sequence

from neuralobj.generator import Generator, shuffle
from neuralobj.scheme.numbers import exp

Vector = list[float]
Matrix = list[Vector]
Layer = tuple[Matrix, Vector, Vector, Vector]  # weights, then each unit's sum, output and delta

# A rule learns from one example: rule(layers, i, c, rate) changes the weights in the layers.
Rule = Callable[[Sequence[Layer], Vector, Vector, float], None]


def new_layer(weights: Matrix) -> Layer:
    """A layer with a copy of these weights."""
    units = len(weights)
    return [list(row) for row in weights], [0.0] * units, [0.0] * units, [0.0] * units


def sigmoid(u: float) -> float:
    """Exact 1/2 if u is exact 0, and otherwise a float."""
    e: float = exp(-u)  # infinite on overflow, which makes the result 0.0
    return 1 / (1 + e)


def weigh(w: Matrix, x: Vector, u: Vector) -> None:
    """u = w . x"""
    inputs = range(len(x))
    for j in range(len(u)):
        row = w[j]
        total: float = 0
        for k in inputs:
            total = total + row[k] * x[k]
        u[j] = total


def activate(w: Matrix, x: Vector, u: Vector, o: Vector) -> None:
    """o = sigmoid[w . x], leaving the sums in u."""
    weigh(w, x, u)
    for j in range(len(u)):
        o[j] = sigmoid(u[j])


def forward(weights: Sequence[Matrix], x: Vector) -> Vector:
    """A net's outputs for the inputs x. Each layer takes in what the one before gave out."""
    for w in weights:
        u, o = [0.0] * len(w), [0.0] * len(w)
        activate(w, x, u, o)
        x = o
    return x


def output_deltas(c: Vector, o: Vector, odelta: Vector) -> None:
    """odelta = (c - o) o (1 - o)"""
    for j in range(len(o)):
        odelta[j] = ((c[j] - o[j]) * o[j]) * (1 - o[j])


def hidden_deltas(w: Matrix, h: Vector, odelta: Vector, hdelta: Vector) -> None:
    """hdelta = h (1 - h) (tr[w] . odelta)"""
    outputs = range(len(odelta))
    for j in range(len(h)):
        total: float = 0
        for k in outputs:
            total = total + w[k][j] * odelta[k]
        hdelta[j] = (h[j] * (1 - h[j])) * total


def adjust(w: Matrix, x: Vector, delta: Vector, rate: float) -> None:
    """w = w + rate (delta . tr[x])"""
    inputs = range(len(x))
    for j in range(len(delta)):
        row, d = w[j], delta[j]
        for k in inputs:
            row[k] = row[k] + rate * (d * x[k])


def squared_error(c: Vector, o: Vector) -> float:
    """tr[c - o] . (c - o). Only the Lisp assignment's net_error halves this."""
    total: float = 0
    for j in range(len(o)):
        total = total + (c[j] - o[j]) * (c[j] - o[j])
    return total


def average_error(targets: Matrix, outputs: Matrix) -> float:
    """The squared error, averaged over the examples. Both nets print this for 'test'."""
    total: float = 0
    for n in range(len(outputs)):
        total = total + squared_error(targets[n], outputs[n])
    return total / len(outputs)


def train(
    rule: Rule,
    layers: Sequence[Layer],
    inputs: Matrix,
    targets: Matrix,
    rows: list[int],
    rate: float,
    epochs: int,
    shuffled: bool,
    random: Generator,
) -> None:
    """In each epoch, learn from the examples whose numbers are in `rows`, shuffled or not."""
    order = rows.copy()
    for _ in range(epochs):
        if shuffled:
            shuffle(rows, order, random)  # from the order given, not from the last epoch's
        for n in order:
            rule(layers, inputs[n], targets[n], rate)
