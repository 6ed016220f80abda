"""The kernel, compiled by numba. Nothing in this folder is needed to understand the library.

This file moves numbers between lists and the arrays that layout.py describes, and makes sure that
each compiled function works before it is trusted.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np

from neuralobj import options
from neuralobj.data import Examples, Vectors
from neuralobj.engine import python
from neuralobj.engine.compiled import deferred, layout, loops
from neuralobj.engine.compiled.caching import compile_checked
from neuralobj.engine.work import Work
from neuralobj.generator import random_matrix
from neuralobj.kernel import Matrix
from neuralobj.net import Net

LANES = (1, 4, 8)  # each width is compiled separately
COMPILED = True
SPEED = 40

Entry = Callable[..., None]  # a compiled function of loops.py


def train(nets: Sequence[Net], examples: Sequence[Examples], epochs: int) -> list[Net]:
    """Train up to 8 nets of one shape and rule."""
    lanes = min(lanes for lanes in LANES if lanes >= len(nets))
    entry = prepare(Work(nets[0].rule, len(nets[0].weights), lanes))
    return _train(entry, lanes, nets, examples, epochs)


def outputs(
    weights: list[Matrix], inputs: Vectors, rows: Sequence[int], bias: Sequence[float]
) -> Matrix:
    return _outputs(prepare(Work()), weights, inputs, rows, bias)


@cache
def prepare(work: Work) -> Entry:
    """The compiled function for a kind of work, once it has given Python's bits on a sample."""
    rule, layers, lanes = work
    random, width, rows = [0], 3, range(20)
    vectors = Vectors(random_matrix(len(rows), width, 1.0, random), width)
    weights = [random_matrix(width, width, 2.0, random) for _ in range(layers)]
    if rule is None:
        expected: object = python.outputs(weights, vectors, rows, ())
        run: Any = partial(_outputs, weights=weights, inputs=vectors, rows=rows, bias=())
        return compile_checked(loops.activator(), work, run, expected)
    settings = {"learning_rate": 0.3, "initial_bounds": 2.0, "shuffle": True}
    for (output_bias, remembers), its_rule in options.RULES.items():
        if rule is its_rule:
            settings |= {"output_bias": output_bias, "momentum": 0.5 if remembers else 0.0}
    nets = [options.with_options(Net("", settings, rule, weights))] * lanes
    examples = [Examples(vectors, vectors, rows)] * lanes
    run = partial(_train, lanes=lanes, nets=nets, examples=examples, epochs=1)
    function = loops.trainer(rule) if lanes == 1 else loops.trainer_in_lanes(rule)
    return compile_checked(function, work, run, python.train(nets, examples, 1))


def _train(
    entry: Entry, lanes: int, nets: Sequence[Net], examples: Sequence[Examples], epochs: int
) -> list[Net]:
    first = nets[0]
    matrices = [[*net.weights, *net.memory] for net in nets]
    arrays = tuple(layout.pack(same, lanes) for same in zip(*matrices))
    arrays += (deferred.no_inputs(len(first.weights[0][0]), lanes),)
    units = tuple(map(len, matrices[0]))
    random = np.array([net.random for net in nets], np.uint64)
    inputs, targets, rows = examples[0]
    shared = arrays, units, inputs.width, targets.width, epochs, first.shuffled, random
    if lanes == 1:
        entry(*shared, _address(inputs), _address(targets), _indexes(rows), first.rate)
    else:
        entry(*shared, *_lane_arguments(nets, examples, lanes), tuple(map(np.copy, arrays)))
    return [
        python.after_training(
            net,
            [layout.unpack(*each, lane, lanes) for each in zip(arrays, units)],
            int(random[lane]),
        )
        for lane, net in enumerate(nets)
    ]


def _lane_arguments(
    nets: Sequence[Net], examples: Sequence[Examples], lanes: int
) -> tuple[Any, ...]:
    """What differs from lane to lane. A lane without a net learns at a rate of 0."""
    idle = lanes - len(nets)
    counts = np.array([len(each.rows) for each in examples])
    rows = np.zeros((lanes, counts.max()), np.intp)
    for lane, each in enumerate(examples):
        rows[lane, : counts[lane]] = _indexes(each.rows)
    filled = [*examples] + [examples[0]] * idle
    inputs = tuple(_address(each.inputs) for each in filled)
    targets = tuple(_address(each.targets) for each in filled)
    rates = tuple(net.rate for net in nets) + (0.0,) * idle
    one_example = layout.zeros((examples[0].inputs.width + examples[0].targets.width) * lanes)
    return inputs, targets, rows, counts, rates, one_example


def _outputs(
    entry: Entry, weights: list[Matrix], inputs: Vectors, rows: Sequence[int], bias: Sequence[float]
) -> Matrix:
    address, indexes = _address(inputs), _indexes(rows)
    for w in weights:
        o = np.empty((len(rows), len(w)))
        entry(layout.pack([w]), address, indexes, o)
        x = np.insert(o, 0, bias, axis=1) if bias else o  # which the next layer reads by address
        address, indexes = x.ctypes.data, np.arange(len(rows))
    result: Matrix = o.tolist()
    return result


def _address(vectors: Vectors) -> int:
    return vectors.doubles.buffer_info()[0]


def _indexes(rows: Sequence[int]) -> Any:
    if isinstance(rows, range):
        return np.arange(rows.start, rows.stop, rows.step)
    return np.asarray(rows, dtype=np.intp)
