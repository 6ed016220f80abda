"""The 'trace' message: every number of one epoch, update by update."""

from collections.abc import Iterator
from typing import NamedTuple

from neuralobj.data import Examples
from neuralobj.data.examples import check_learnable, examples_for
from neuralobj.data.settings import check_bool
from neuralobj.extras.working import Formulas
from neuralobj.kernel import (
    Matrix,
    Vector,
    Weights,
    dot,
    hidden_deltas,
    output_deltas,
    sigmoid,
    turns,
)
from neuralobj.net import Net
from neuralobj.options import inner_bias
from neuralobj.scheme.numbers import rows_to_scheme
from neuralobj.scheme.printer import format_vector

Quantities = dict[str, Matrix]


class Update(NamedTuple):
    example: int  # from 1
    matrices: Weights  # as they were before it
    i: Vector
    c: Vector
    numbers: Quantities


def lines(net: Net, data: object, working: object = False) -> Iterator[str]:
    examples = examples_for(net, data)
    formulas = _formulas(net) if check_bool("working", working) else None
    check_learnable(net, examples, calls_deep=3)
    yield "Trace of the next epoch:"
    for count, update in enumerate(_play(net, examples), 1):
        yield f"Update {count}, example {update.example}:"
        numbers = {name: list(map(unsigned_zeros, rows)) for name, rows in update.numbers.items()}
        worked = formulas.filled(*update[1:4], net.rate, numbers) if formulas else {}
        for name, rows in numbers.items():
            yield f"  {name}: {' '.join(map(format_vector, rows))}"
            yield from worked.get(name, ())


def updates(net: Net, examples: Examples) -> Iterator[tuple[int, Quantities]]:
    """For each update of the net's next epoch, its example's number and its numbers."""
    return ((update.example, update.numbers) for update in _play(net, examples))


def _play(net: Net, examples: Examples) -> Iterator[Update]:
    if net.exact:
        inputs = rows_to_scheme(examples.inputs.given)
        targets = rows_to_scheme(examples.targets.given)
    else:
        inputs, targets = examples.inputs.floats, examples.targets.floats
    matrices = list(map(rows_to_scheme, net.matrices))
    for n in turns(examples.rows, 1, [net.random] if net.shuffled else None):
        i, c = inputs[n], targets[n]
        new = net.rule(matrices, i, c, net.rate)
        yield Update(n + 1, matrices, i, c, signals(net, matrices, i, c) | new_weights(net, new))
        matrices = new


def _formulas(net: Net) -> Formulas:
    def update(matrices: Weights, i: Vector, c: Vector, rate: float) -> Quantities:
        return signals(net, matrices, i, c) | new_weights(net, net.rule(matrices, i, c, rate))

    return Formulas(net, update)


def signals(net: Net, matrices: Weights, i: Vector, c: Vector) -> Quantities:
    """What the net's rule works out on its way to the new weights, in that order."""
    numbers: Quantities = {}

    def layer(name: str, w: Matrix, x: Vector) -> Vector:
        sums = [dot(row, x) for row in w]
        outputs = [sigmoid(u) for u in sums]
        numbers[f"{name} sums"] = [sums]
        numbers["outputs" if name == "output" else "hidden outputs"] = [outputs]
        return outputs

    *before, w = matrices[: len(net.weights)]
    x = [*inner_bias(net), *layer("hidden", before[0], i)] if before else i
    odelta = output_deltas(c, layer("output", w, x))
    numbers["output deltas"] = [odelta]
    if before:
        numbers["hidden deltas"] = [hidden_deltas(w, x, odelta)[len(inner_bias(net)) :]]
    return numbers


def new_weights(net: Net, matrices: Weights) -> Quantities:
    return dict(zip(["new W", "new V"], reversed(matrices[: len(net.weights)])))


def unsigned_zeros(row: Vector) -> Vector:
    """Languages differ on the sign of a zero sum, and it never changes a result."""
    return [0.0 if type(x) is float and x == 0 else x for x in row]
