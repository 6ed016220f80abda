"""The kernel in plain Python: as it is written, or unrolled once that has come to pay."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence

from neuralobj import kernel, options
from neuralobj.data import Examples, Vectors
from neuralobj.data.settings import count_weights
from neuralobj.engine import unrolled
from neuralobj.kernel import Layer, Matrix
from neuralobj.net import Net

COMPILED = False
SPEED = 1  # roughly, against this engine

WORTH_UNROLLING = 500  # examples for one rule and shape; unrolling takes about as long as they do
FEWEST_IN_A_CALL = 3  # examples; fewer are over before the weights are in their variables
MOST_WEIGHTS = 10_000  # past this, unrolling takes seconds and gains little
MOST_COUNTED = 1000  # rules and shapes

_examples_so_far: Counter[Hashable] = Counter()


def train(nets: Sequence[Net], examples: Sequence[Examples], epochs: int) -> list[Net]:
    return [train_in_python(net, its_examples, epochs) for net, its_examples in zip(nets, examples)]


def train_in_python(net: Net, examples: Examples, epochs: int) -> Net:
    """The net after these epochs in floats. It serves any rule, and compiles none."""
    if not _unrolling_pays(net.rule, net.shapes, len(examples.rows) * epochs):
        return train_as_written(net, examples, epochs)
    widths = examples.inputs.width, examples.targets.width
    rule, read = unrolled.rule_for(net.rule, [*net.weights, *net.memory], *widths, net.rate)
    random = _run(rule, [], net, examples, epochs)
    return after_training(net, read(), random)


def train_as_written(
    net: Net,
    examples: Examples,
    epochs: int,
    new_layer: Callable[[Matrix], Layer] = kernel.new_layer,
) -> Net:
    """The same with no unrolling, for a rule that is watched, or layers of one's own making."""
    layers = list(map(new_layer, [*net.weights, *net.memory]))
    random = _run(net.rule, layers, net, examples, epochs)
    return after_training(net, [list(map(list, layer[0])) for layer in layers], random)


def _run(rule: kernel.Rule, layers: list[Layer], net: Net, examples: Examples, epochs: int) -> int:
    """Gives the generator's new state."""
    inputs, targets, rows = examples.inputs.floats, examples.targets.floats, list(examples.rows)
    random = [net.random]
    kernel.train(rule, layers, inputs, targets, rows, net.rate, epochs, net.shuffled, random)
    return random[0]


def after_training(net: Net, matrices: list[Matrix], random: int) -> Net:
    """The net with the weights and memory that its layers now hold."""
    depth = len(net.weights)
    return net._replace(weights=matrices[:depth], memory=tuple(matrices[depth:]), random=random)


def outputs(
    weights: list[Matrix], inputs: Vectors, rows: Sequence[int], bias: Sequence[float]
) -> Matrix:
    floats = inputs.floats
    if _unrolling_pays(None, [(len(w), len(w[0])) for w in weights], len(rows)):
        forward = unrolled.forward_for(weights, tuple(bias))
        return [forward(floats[n]) for n in rows]
    return [options.forward(weights, floats[n], bias) for n in rows]


def _unrolling_pays(rule: kernel.Rule | None, shapes: list[tuple[int, int]], count: int) -> bool:
    if count < FEWEST_IN_A_CALL or count_weights(shapes) > MOST_WEIGHTS:
        return False
    if len(_examples_so_far) > MOST_COUNTED:
        _examples_so_far.clear()
    work = (rule, *shapes)
    _examples_so_far[work] += count
    return _examples_so_far[work] >= WORTH_UNROLLING
