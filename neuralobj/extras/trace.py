"""The 'trace' message: every number of one epoch, update by update."""

from collections.abc import Callable, Sequence

from neuralobj import kernel
from neuralobj.data import Examples
from neuralobj.generator import permutation
from neuralobj.kernel import Layer, Matrix, Vector
from neuralobj.net import Net
from neuralobj.scheme.numbers import rows_to_scheme
from neuralobj.scheme.printer import format_vector

Quantities = dict[str, Matrix]


def quantities(layers: Sequence[Layer]) -> Quantities:
    """What an update has left in the layers, in the order in which it was computed."""
    w, osum, o, odelta = layers[-1]
    last = {"output sums": [osum], "outputs": [o], "output deltas": [odelta]}
    if len(layers) == 1:
        return {**last, "new W": w}
    v, hsum, h, hdelta = layers[0]
    first = {"hidden sums": [hsum], "hidden outputs": [h]}
    return {**first, **last, "hidden deltas": [hdelta], "new W": w, "new V": v}


def trace(net: Net, examples: Examples, report: Callable[[str, Quantities], object]) -> None:
    """Play the next epoch on a copy of the net, reporting each update's title and numbers."""
    order = list(examples.rows)
    if net.shuffled:
        order = permutation(len(order), [net.random])
    titles = (f"Update {update}, example {n + 1}" for update, n in enumerate(order, 1))

    def traced_rule(layers: Sequence[Layer], i: Vector, c: Vector, rate: float) -> None:
        net.rule(layers, i, c, rate)
        report(next(titles), quantities(layers[: len(net.weights)]))

    if net.exact:
        inputs = rows_to_scheme(examples.inputs.given)
        targets = rows_to_scheme(examples.targets.given)
    else:
        inputs, targets = examples.inputs.floats, examples.targets.floats
    layers = [kernel.new_layer(rows_to_scheme(w)) for w in (*net.weights, *net.memory)]
    kernel.train(traced_rule, layers, inputs, targets, order, net.rate, 1, False, [net.random])


def print_trace(net: Net, examples: Examples, say: Callable[[str], None]) -> None:
    def print_update(title: str, numbers: Quantities) -> None:
        say(f"{title}:")
        for name, rows in numbers.items():
            say(f"  {name}: {' '.join(format_vector(unsigned_zeros(row)) for row in rows)}")

    say("Trace of the next epoch:")
    trace(net, examples, print_update)


def unsigned_zeros(row: Vector) -> Vector:
    """Languages differ on the sign of a zero sum, and it never changes a result."""
    return [0.0 if type(x) is float and x == 0 else x for x in row]
