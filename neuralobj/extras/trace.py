"""The 'trace' message: every number of one epoch, update by update."""

from collections.abc import Iterator
from functools import partial

from neuralobj.data import Examples
from neuralobj.data.examples import check_learnable, examples_for
from neuralobj.data.settings import check_bool
from neuralobj.extras.working import Formulas, Quantities, Start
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


def lines(net: Net, data: object, working: object = False) -> Iterator[str]:
    examples = examples_for(net, data)
    formulas = Formulas(net, partial(_update, net)) if check_bool("working", working) else None
    check_learnable(net, examples)
    yield "Trace of the next epoch:"
    for count, (example, start, numbers) in enumerate(updates(net, examples), 1):
        yield f"Update {count}, example {example}:"
        numbers = {name: list(map(unsigned_zeros, rows)) for name, rows in numbers.items()}
        worked = formulas.filled(start, numbers) if formulas else {}
        for name, rows in numbers.items():
            yield f"  {name}: {' '.join(map(format_vector, rows))}"
            yield from worked.get(name, ())


def updates(net: Net, examples: Examples) -> Iterator[tuple[int, Start, Quantities]]:
    """For each update of the next epoch: its example's number, its start, and its numbers."""
    inputs, targets = (rows_to_scheme(x.given) if net.exact else x.floats for x in examples[:2])
    matrices = list(map(rows_to_scheme, net.matrices))
    for n in turns(examples.rows, 1, [net.random] if net.shuffled else None):
        start = matrices, inputs[n], targets[n], net.rate
        numbers, matrices = _update(net, *start)
        yield n + 1, start, numbers


def _update(
    net: Net, matrices: Weights, i: Vector, c: Vector, rate: float
) -> tuple[Quantities, Weights]:
    """What the net's rule works out, in that order; and the matrices that it gives."""
    numbers: Quantities = {}

    def layer(w: Matrix, x: Vector, sums: str, outputs: str) -> Vector:
        numbers[sums] = [[dot(row, x) for row in w]]
        numbers[outputs] = [[sigmoid(u) for u in numbers[sums][0]]]
        return numbers[outputs][0]

    *v, w = matrices[: len(net.weights)]
    x = [*inner_bias(net), *layer(v[0], i, "hidden sums", "hidden outputs")] if v else i
    odelta = output_deltas(c, layer(w, x, "output sums", "outputs"))
    numbers["output deltas"] = [odelta]
    if v:
        numbers["hidden deltas"] = [hidden_deltas(w, x, odelta)[len(inner_bias(net)) :]]
    new = net.rule(matrices, i, c, rate)
    return numbers | dict(zip(["new W", "new V"], reversed(new[: len(net.weights)]))), new


def unsigned_zeros(row: Vector) -> Vector:
    """Languages differ on the sign of a zero sum, and it never changes a result."""
    return [0.0 if type(x) is float and x == 0 else x for x in row]
