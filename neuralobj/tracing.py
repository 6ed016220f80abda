"""The 'trace' message: every number of one epoch, update by update."""

from collections.abc import Iterator, Sequence
from typing import Any

from neuralobj.engine import kernel
from neuralobj.engine.exact import lifted
from neuralobj.engine.generator import permutation
from neuralobj.engine.job import Job
from neuralobj.engine.kernel import Layer, Matrix
from neuralobj.scheme.printer import format_vector


def quantities(layers: Sequence[Layer]) -> dict[str, Matrix]:
    """What an update has left in the layers, in the order in which it was computed."""
    w, osum, o, odelta = layers[-1]
    last = {"output sums": [osum], "outputs": [o], "output deltas": [odelta]}
    if len(layers) == 1:
        return {**last, "new W": w}
    v, hsum, h, hdelta = layers[0]
    first = {"hidden sums": [hsum], "hidden outputs": [h]}
    return {**first, **last, "hidden deltas": [hdelta], "new W": w, "new V": v}


def lines(job: Job) -> Iterator[str]:
    inputs, targets = job.examples
    layers = [kernel.new_layer(lifted(w)) for w in job.layers]
    order = permutation(len(inputs), [job.random]) if job.shuffled else job.rows
    yield "Trace of the next epoch:"
    for update, n in enumerate(order, 1):
        if len(layers) == 1:
            i, c = lifted([inputs.given[n], targets.given[n]])
            kernel.delta_rule(layers[0], i, c, job.rate)
        else:
            i, c = inputs.floats[n], targets.floats[n]
            kernel.back_propagate(layers[0], layers[1], i, c, job.rate)
        yield f"Update {update}, example {n + 1}:"
        for name, rows in quantities(layers).items():
            yield f"  {name}: {' '.join(format_vector(_unsigned_zeros(row)) for row in rows)}"


def _unsigned_zeros(row: list[Any]) -> list[Any]:
    """Languages differ on the sign of a zero sum, and it never changes a result."""
    return [0.0 if type(x) is float and x == 0 else x for x in row]
