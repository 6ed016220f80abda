"""The 'trace' message: every number of one epoch, update by update."""

from collections.abc import Iterator

from neuralobj.data import Examples
from neuralobj.data.examples import check_learnable, examples_for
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


def lines(net: Net, data: object) -> Iterator[str]:
    examples = examples_for(net, data)
    check_learnable(net, examples, calls_deep=3)
    yield "Trace of the next epoch:"
    for update, (example, numbers) in enumerate(updates(net, examples), 1):
        yield f"Update {update}, example {example}:"
        for name, rows in numbers.items():
            yield f"  {name}: {' '.join(format_vector(unsigned_zeros(row)) for row in rows)}"


def updates(net: Net, examples: Examples) -> Iterator[tuple[int, Quantities]]:
    """For each update of the net's next epoch, its example's number (from 1) and its numbers."""
    if net.exact:
        inputs = rows_to_scheme(examples.inputs.given)
        targets = rows_to_scheme(examples.targets.given)
    else:
        inputs, targets = examples.inputs.floats, examples.targets.floats
    matrices = list(map(rows_to_scheme, net.matrices))
    order = turns(examples.rows, 1, [net.random] if net.shuffled else None)
    for n in order:
        numbers = signals(net, matrices, inputs[n], targets[n])
        matrices = net.rule(matrices, inputs[n], targets[n], net.rate)
        yield n + 1, numbers | new_weights(net, matrices)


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
