"""Runs the kernel on floats: as written, unrolled or compiled, whichever the work has paid for.

Work on one rule and shape adds up from call to call. Once it has cost as much as unrolling or
compiling would, that is done, and so neither can make a job more than about twice as long.
"""

from __future__ import annotations

import os
import sys
from array import array
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from importlib.util import find_spec
from itertools import chain
from typing import Any

from neuralobj import kernel
from neuralobj.data import Examples, Vectors
from neuralobj.data.settings import count_weights
from neuralobj.engine import unrolled
from neuralobj.errors import InputError, one_line
from neuralobj.kernel import Matrix, Rule, Vector, Weights
from neuralobj.net import Net, Shapes, shapes_of

Step = Callable[[list[Net], int], list[Net]]  # trains some nets for some epochs

# In seconds of plain Python.
A_WEIGHT, A_UNIT, A_LAYER = 0.025e-6, 0.15e-6, 0.3e-6  # the cost of each in one unrolled update
WORTH_COMPILING = 0.1  # which loading LLVM and compiling take
WORTH_CALLING = 40e-6  # less than this is over before the numbers could be packed
STRETCH = 0.2  # between one report of progress and the next
COMPILED_SPEED = 400  # on a large net, against plain Python

# In examples.
WORTH_UNROLLING = 500  # and as many again for each DEARER weights
FEWEST_IN_A_CALL = 3  # fewer are over before the weights could be packed
LONGEST_STRETCH = 100_000  # compiled code is given the order of them all at once

DEARER = 8_000  # weights; a long function costs more to compile, line for line
MOST_UNROLLED = 20_000  # weights; while Python compiles the result, it needs 12 KB for each
MOST_COUNTED = 1000  # rules and shapes

_failures: list[str] = []  # why compiled code could not be used


def seconds_an_update(shapes: Iterable[tuple[int, int]]) -> float:
    """Roughly, in plain Python, for matrices of these rows and columns."""
    return sum(units * (inputs * A_WEIGHT + A_UNIT) + A_LAYER for units, inputs in shapes)


class Tally:
    """The work so far on one function and shape."""

    def __init__(self, function: Hashable, shapes: Shapes) -> None:
        self.examples, self.weights = 0, count_weights(shapes)
        self.seconds = seconds_an_update(shapes)


_tally = lru_cache(MOST_COUNTED)(Tally)


def can_compile() -> bool:
    """Whether long work will run as machine code."""
    return _forced() != "python" and not _failures and find_spec("llvmlite") is not None


def _forced() -> str:
    forced = os.environ.get("NEURALOBJ_ENGINE", "").lower()
    if forced not in ("", "python", "compiled"):
        raise InputError(f"NEURALOBJ_ENGINE is {forced!r}; it must be python, compiled or unset")
    return forced


def _what_pays(function: Hashable, shapes: Shapes, count: int) -> tuple[bool, bool]:
    """Whether unrolling does, and whether compiling does, for this many more examples."""
    tally = _tally(function, shapes)
    tally.examples += count
    is_worth_a_call = count >= FEWEST_IN_A_CALL and count * tally.seconds >= WORTH_CALLING
    fewest = WORTH_UNROLLING * (1 + tally.weights // DEARER)
    unroll = tally.examples >= fewest and tally.weights <= MOST_UNROLLED
    return unroll, tally.examples * tally.seconds >= WORTH_COMPILING and is_worth_a_call


def _compiled(pays: bool, make: Callable[[Any], Any]) -> Any:
    """What `make` gets from the compiled engine, or None if that is not wanted or not working."""
    forced = _forced()
    if forced == "python" or not (forced or pays):
        return None
    try:
        if can_compile():
            from neuralobj.engine import compiled

            return make(compiled)
    except Exception as error:  # whatever the trouble is, plain Python has the same answer
        _failures.append(one_line(f"{type(error).__name__}: {error}", 120))
        if len(_failures) == 1:
            print(
                f"neuralobj: compiled code is not working ({_failures[0]}), so this runs in plain"
                " Python: more slowly, with the same digits.",
                file=sys.stderr,
            )
    if forced:
        raise InputError(
            "NEURALOBJ_ENGINE is compiled, but llvmlite is absent or broken; install neuralobj's"
            " `fast` extra, or unset the variable"
        )
    return None


class Trainer:
    """Trains nets of one shape, rule and rate, each on its own examples, for `epochs` in all.

    `groups` is how many such trainers share the job, which is judged as a whole.
    """

    def __init__(
        self, nets: list[Net], examples: Sequence[Examples], epochs: int, groups: int = 1
    ) -> None:
        counts = [len(each.rows) for each in examples]
        unroll, compile = _what_pays(nets[0].rule, nets[0].shapes, sum(counts) * epochs * groups)
        in_code = _compiled(compile, lambda compiled: compiled.trainer(nets, examples))
        self._train = in_code or _python_trainer(examples, unroll)
        self.is_compiled = in_code is not None
        speed = COMPILED_SPEED if in_code else 1
        seconds = seconds_an_update(nets[0].shapes) * sum(counts) / speed  # for an epoch
        self._most = max(1, min(int(STRETCH / seconds), LONGEST_STRETCH // max(counts)))

    def stretches(self, nets: list[Net], epochs: int) -> Iterator[list[Net]]:
        """The nets so far, after every few epochs."""
        for done in range(0, epochs, self._most):
            nets = self._train(nets, min(self._most, epochs - done))
            yield nets


def _python_trainer(examples: Sequence[Examples], unroll: bool) -> Step:
    train, lessons = unrolled.train if unroll else kernel.train, list(map(Examples.pairs, examples))
    return lambda nets, epochs: [net.trained_on(x, epochs, train) for net, x in zip(nets, lessons)]


def train(net: Net, examples: Examples, epochs: int) -> Iterator[Net]:
    return (so_far for [so_far] in Trainer([net], [examples], epochs).stretches([net], epochs))


def train_in_python(net: Net, examples: Examples, epochs: int) -> Net:
    """The net after these epochs, in one stretch. It serves any rule, and compiles none."""
    unroll, _ = _what_pays(net.rule, net.shapes, len(examples.rows) * epochs)
    return net.trained_on(examples.pairs(), epochs, unrolled.train if unroll else kernel.train)


def learn(rule: Rule, weights: Weights, i: Vector, c: Vector, rate: float) -> Weights:
    """rule(weights, i, c, rate), for a caller who may do that again and again."""
    unroll, _ = _what_pays(rule, shapes_of(weights), 1)
    return unrolled.train(rule, weights, [(i, c)], rate, 1) if unroll else rule(weights, i, c, rate)


def outputs(net: Net, inputs: Vectors, rows: Sequence[int]) -> Matrix:
    """The net's forward pass for each of these rows."""
    found = _outputs(net, inputs, rows)
    return Vectors.packed(found, len(net.weights[-1])).floats if isinstance(found, array) else found


def packed_outputs(net: Net, inputs: Vectors) -> array[float]:
    """The outputs for all the rows, one after another, with no Python object for each."""
    found = _outputs(net, inputs, range(len(inputs)))
    return found if isinstance(found, array) else array("d", chain.from_iterable(found))


def squared_errors(net: Net, examples: Examples) -> list[float]:
    """kernel.squared_error for each of the examples' rows."""
    targets = map(examples.targets.floats.__getitem__, examples.rows)
    return list(map(kernel.squared_error, targets, outputs(net, examples.inputs, examples.rows)))


def _outputs(net: Net, inputs: Vectors, rows: Sequence[int]) -> Any:
    """Packed or in lists, as the chosen way gives them."""
    shapes = net.shapes
    unroll, compile = _what_pays(net.forward, shapes, len(rows))
    if len(rows) > 1 and (packed := _compiled(compile, lambda it: it.outputs(net, inputs, rows))):
        return packed
    vectors = map(inputs.floats.__getitem__ if len(rows) > 1 else inputs.row, rows)
    if unroll:
        return unrolled.outputs(net, shapes, vectors)
    return [net.forward(net.weights, i) for i in vectors]
