"""The kernel, only sooner. Everything behind this door is about time, and changes no digit.

exact      finds the few steps at which Scheme's exact numbers can show
floats     does the rest in stretches, and chooses how
recording  runs a rule once on numbers that note what is done to them
unrolled   turns that record into straight-line Python
compiled/  turns it into machine code, with the `fast` extra
together   trains many nets at once, and `threads` gives each core some
"""

from collections.abc import Callable, Iterator
from importlib import import_module
from itertools import chain
from typing import TYPE_CHECKING, Any

from neuralobj import kernel
from neuralobj.data import Examples, Vectors
from neuralobj.engine import floats
from neuralobj.engine.floats import (
    can_compile,
    learn,
    packed_outputs,
    seconds_an_update,
    train_in_python,
)
from neuralobj.engine.recording import Recorded, operations
from neuralobj.kernel import Matrix
from neuralobj.net import Net
from neuralobj.scheme.numbers import rows_to_scheme

if TYPE_CHECKING:
    from neuralobj.engine.threads import cores
    from neuralobj.engine.together import map_side_by_side, train_all, train_together

__all__ = [
    "Advance",
    "Recorded",
    "as_floats",
    "average_error",
    "can_compile",
    "checkpoints",
    "cores",
    "learn",
    "map_side_by_side",
    "operations",
    "outputs",
    "packed_outputs",
    "seconds_an_update",
    "squared_errors",
    "train",
    "train_all",
    "train_in_python",
    "train_together",
    "trained",
]

Advance = Callable[[float], None]  # is told of work as it gets done


def __getattr__(name: str) -> Any:
    """What serves many nets is loaded when it is first needed."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(
        import_module(f"{__name__}.{'threads' if name == 'cores' else 'together'}"), name
    )


def train(net: Net, examples: Examples, epochs: int) -> Iterator[Net]:
    """kernel.train with the net's rule. Yields the net so far every few epochs, and at the end."""
    if not net.exact:
        return floats.train(net, examples, epochs)
    from neuralobj.engine import exact

    return exact.train(net, examples, epochs)


def trained(net: Net, examples: Examples, epochs: int) -> Net:
    """The net at the end of `train`."""
    for so_far in train(net, examples, epochs):
        net = so_far
    return net


def outputs(net: Net, inputs: Vectors) -> Matrix:
    """The net's forward pass for each input vector."""
    if not net.exact:
        return floats.outputs(net, inputs, range(len(inputs)))
    from neuralobj.engine import exact

    return exact.outputs(net, inputs)


def average_error(targets: Vectors, outputs: Matrix) -> float:
    """kernel.average_error, which is exact if every term is."""
    is_exact = set(map(type, chain.from_iterable(outputs))) != {float}
    wanted = rows_to_scheme(targets.given) if is_exact else targets.floats
    return kernel.average_error(wanted, outputs)


def squared_errors(net: Net, examples: Examples) -> list[float]:
    """kernel.squared_error for each of the examples' rows, in floats."""
    targets = map(examples.targets.floats.__getitem__, examples.rows)
    found = floats.outputs(net, examples.inputs, examples.rows)
    return list(map(kernel.squared_error, targets, found))


def as_floats(matrix: Matrix) -> Matrix:
    return [list(map(float, row)) for row in matrix]


def checkpoints(epochs: int, closeness: int) -> list[int]:
    """Counts of epochs up to `epochs`, each about 1/closeness further on than the last."""
    counts, done = [], 0
    while done < epochs:
        done = min(epochs, done + 1 + done // closeness)
        counts.append(done)
    return counts
