"""The kernel, run by Python on lists."""

from collections.abc import Sequence

from neuralobj import kernel
from neuralobj.data.vectors import Examples, Vectors
from neuralobj.kernel import Matrix
from neuralobj.net import Net

COMPILED = False
SPEED = 1  # roughly, against this engine


def train(nets: Sequence[Net], examples: Sequence[Examples], epochs: int) -> list[Net]:
    return [_train(net, its_examples, epochs) for net, its_examples in zip(nets, examples)]


def _train(net: Net, examples: Examples, epochs: int) -> Net:
    layers, random = [kernel.new_layer(w) for w in net.weights], [net.random]
    inputs, targets, rows = examples.inputs.floats, examples.targets.floats, list(examples.rows)
    kernel.train(net.rule, layers, inputs, targets, rows, net.rate, epochs, net.shuffled, random)
    return net._replace(weights=[layer[0] for layer in layers], random=random[0])


def outputs(weights: list[Matrix], inputs: Vectors, rows: Sequence[int]) -> Matrix:
    floats = inputs.floats
    return [kernel.forward(weights, floats[n]) for n in rows]
