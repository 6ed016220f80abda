"""All the arithmetic of both networks, in the Lisp assignment's symbols.

    i  inputs      h  hidden outputs    v  weights into the hidden units
    c  targets     o  outputs           w  weights into the output units
    x  whatever a layer takes in        u  its units' weighted sums: hsum and osum

A matrix has one row a unit. Sums run left to right, and the brackets are meant: any other order
changes the last digits. Each function writes its result into a list that the caller provides,
so that the same lines run on floats, on Scheme's exact numbers, and compiled.
"""

from neuralobj.engine.generator import Generator, shuffle
from neuralobj.scheme.numbers import exp

Vector = list[float]
Matrix = list[Vector]
Layer = tuple[Matrix, Vector, Vector, Vector]  # weights, then each unit's sum, output and delta


def new_layer(weights: Matrix) -> Layer:
    """A layer with a copy of these weights."""
    units = len(weights)
    return [list(row) for row in weights], [0.0] * units, [0.0] * units, [0.0] * units


def sigmoid(u: float) -> float:
    e: float = exp(-u)  # infinite on overflow, which makes the result 0.0
    return 1 / (1 + e)


def weigh(w: Matrix, x: Vector, u: Vector) -> None:
    """u = w . x"""
    inputs = range(len(x))
    for j in range(len(u)):
        row = w[j]
        total: float = 0  # not 0.0, which would make an exact sum inexact
        for k in inputs:
            total = total + row[k] * x[k]
        u[j] = total


def activate(w: Matrix, x: Vector, u: Vector, o: Vector) -> None:
    """o = sigmoid[w . x], leaving the sums in u."""
    weigh(w, x, u)
    for j in range(len(u)):
        o[j] = sigmoid(u[j])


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
    """tr[c - o] . (c - o), which the Lisp assignment halves and the Scheme one does not."""
    total: float = 0
    for j in range(len(o)):
        total = total + (c[j] - o[j]) * (c[j] - o[j])
    return total


def average_error(targets: Matrix, outputs: Matrix) -> float:
    """The squared error, averaged over the examples."""
    total: float = 0
    for n in range(len(outputs)):
        total = total + squared_error(targets[n], outputs[n])
    return total / len(outputs)


def delta_rule(output: Layer, i: Vector, c: Vector, rate: float) -> None:
    """Learn from one example with one layer."""
    w, osum, o, odelta = output
    activate(w, i, osum, o)
    output_deltas(c, o, odelta)
    adjust(w, i, odelta, rate)


def back_propagate(hidden: Layer, output: Layer, i: Vector, c: Vector, rate: float) -> None:
    """Learn from one example with two layers."""
    v, hsum, h, hdelta = hidden
    w, osum, o, odelta = output
    activate(v, i, hsum, h)  # the forward pass
    activate(w, h, osum, o)
    output_deltas(c, o, odelta)
    hidden_deltas(w, h, odelta, hdelta)  # before w changes: it needs the old w
    adjust(w, h, odelta, rate)
    adjust(v, i, hdelta, rate)


def train_one_layer(
    output: Layer, inputs: Matrix, targets: Matrix, rows: list[int], rate: float, epochs: int
) -> None:
    """Each epoch, learn from the examples numbered in `rows`, in that order."""
    for _ in range(epochs):
        for n in rows:
            delta_rule(output, inputs[n], targets[n], rate)


def train_two_layers(
    hidden: Layer,
    output: Layer,
    inputs: Matrix,
    targets: Matrix,
    rows: list[int],
    rate: float,
    epochs: int,
    shuffled: bool,
    random: Generator,
) -> None:
    """The same with two layers. If `shuffled`, each epoch takes `rows` in a new random order."""
    order = rows.copy()
    for _ in range(epochs):
        if shuffled:
            shuffle(rows, order, random)  # from the order given, not from the last epoch's
        for n in order:
            back_propagate(hidden, output, inputs[n], targets[n], rate)
