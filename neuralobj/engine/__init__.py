"""The kernel, only sooner. Everything behind this door is about time, and changes no digit."""

from collections.abc import Iterator

from neuralobj.data import Examples, Vectors
from neuralobj.engine import exact, floats
from neuralobj.engine.choice import expect, seconds_an_update, will_compile
from neuralobj.engine.exact import as_floats, average_error
from neuralobj.engine.floats import checkpoints, squared_errors
from neuralobj.engine.python import train_as_written, train_in_python
from neuralobj.engine.threads import cores
from neuralobj.engine.together import (
    Advance,
    map_side_by_side,
    train_all,
    train_together,
)
from neuralobj.kernel import Matrix
from neuralobj.net import Net
from neuralobj.options import inner_bias

__all__ = [
    "Advance",
    "as_floats",
    "average_error",
    "checkpoints",
    "cores",
    "expect",
    "map_side_by_side",
    "outputs",
    "seconds_an_update",
    "squared_errors",
    "train",
    "train_all",
    "train_as_written",
    "train_in_python",
    "train_together",
    "will_compile",
]


def train(net: Net, examples: Examples, epochs: int) -> Iterator[Net]:
    """kernel.train with the net's rule. Yields the net so far every few epochs, and at the end."""
    return exact.train(net, examples, epochs) if net.exact else floats.train(net, examples, epochs)


def outputs(net: Net, inputs: Vectors) -> Matrix:
    """kernel.forward for each input vector."""
    if net.exact:
        return exact.outputs(net.weights[0], inputs)
    return floats.outputs(net.weights, inputs, bias=inner_bias(net))
