"""The kernel in plain Python: as it is written, or unrolled once that has come to pay."""

from collections import Counter
from collections.abc import Hashable, Sequence

from neuralobj import kernel
from neuralobj.data.settings import count_weights
from neuralobj.data.vectors import Examples, Vectors
from neuralobj.engine import unrolled
from neuralobj.kernel import Matrix
from neuralobj.net import Net

COMPILED = False
SPEED = 1  # roughly, against this engine

WORTH_UNROLLING = 500  # examples for one rule and shape; unrolling takes about as long as they do
FEWEST_IN_A_CALL = 3  # examples; fewer are over before the weights are in their variables
MOST_WEIGHTS = 10_000  # past this, unrolling takes seconds and gains little
MOST_COUNTED = 1000  # rules and shapes

_examples_so_far: Counter[Hashable] = Counter()


def train(nets: Sequence[Net], examples: Sequence[Examples], epochs: int) -> list[Net]:
    return [_train(net, its_examples, epochs) for net, its_examples in zip(nets, examples)]


def _train(net: Net, examples: Examples, epochs: int) -> Net:
    inputs, targets, rows = examples
    random = [net.random]
    lesson = inputs.floats, targets.floats, list(rows), net.rate, epochs, net.shuffled, random
    if _unrolling_pays(net.rule, net.shapes, len(rows) * epochs):
        rule, read = unrolled.rule_for(net.rule, net.weights, inputs.width, targets.width, net.rate)
        kernel.train(rule, [], *lesson)
        weights = read()
    else:
        layers = [kernel.new_layer(w) for w in net.weights]
        kernel.train(net.rule, layers, *lesson)
        weights = [layer[0] for layer in layers]
    return net._replace(weights=weights, random=random[0])


def outputs(weights: list[Matrix], inputs: Vectors, rows: Sequence[int]) -> Matrix:
    floats = inputs.floats
    if _unrolling_pays(None, [(len(w), len(w[0])) for w in weights], len(rows)):
        forward = unrolled.forward_for(weights)
        return [forward(floats[n]) for n in rows]
    return [kernel.forward(weights, floats[n]) for n in rows]


def _unrolling_pays(rule: kernel.Rule | None, shapes: list[tuple[int, int]], count: int) -> bool:
    if count < FEWEST_IN_A_CALL or count_weights(shapes) > MOST_WEIGHTS:
        return False
    if len(_examples_so_far) > MOST_COUNTED:
        _examples_so_far.clear()
    work = (rule, *shapes)
    _examples_so_far[work] += count
    return _examples_so_far[work] >= WORTH_UNROLLING
