"""Training and the forward pass in machine code, which needs llvmlite.

Machine code checks no bounds, so every size is checked here first. And each program must give
Python's bits on a sample before it is trusted.
"""

from __future__ import annotations

import math
import threading
from array import array
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from neuralobj.data import Examples, Vectors
from neuralobj.engine.compiled.program import Program, address
from neuralobj.engine.compiled.shuffle import shuffler
from neuralobj.net import Net

KEPT = 32  # programs
SAMPLE = 3  # rows

_program = lru_cache(KEPT)(Program)
_compiling = threading.Lock()  # so that threads with the same work compile it once


class Trainer:
    """Call it with nets and a count of epochs. The nets are alike, and each has its examples."""

    def __init__(self, nets: list[Net], examples: Sequence[Examples]) -> None:
        net = nets[0]
        if any((other.rule, other.rate) != (net.rule, net.rate) for other in nets):
            raise ValueError("the nets differ in rule or rate")
        self._examples = examples
        self._rows = [_checked(each.rows, each.inputs, each.targets) for each in examples]
        for each in examples:
            _check_width(each.inputs, len(net.weights[0][0]))
            _check_width(each.targets, len(net.weights[-1]))
        with _compiling:
            self._shuffle = shuffler()
            kind = tuple(net.shapes), len(net.matrices), len(nets), net.rate == 1
            self._program = _program(net.rule, *kind)
            if not self._program.is_trusted:
                samples = [rows[:SAMPLE] for rows in self._rows]
                expected = list(map(_as_written, nets, examples, samples))
                _trust(self._program, self._train(nets, samples, 1), expected)

    def __call__(self, nets: list[Net], epochs: int) -> list[Net]:
        results = self._train(nets, self._rows, epochs)
        return [net.after(epochs, *result) for net, result in zip(nets, results)]

    def _train(self, nets: list[Net], rows: list[array[int]], epochs: int) -> list[Any]:
        """Each net's matrices and generator. A net with fewer rows is read out sooner."""
        ends = [len(its_rows) * epochs for its_rows in rows]
        tables: list[array[Any]] = []
        states = [net.random for net in nets]
        for lane, (net, examples, its_rows) in enumerate(
            zip(nets, self._examples, rows, strict=True)
        ):
            order = its_rows * math.ceil((max(ends) + 1) / len(its_rows))
            if net.shuffled and len(its_rows) > 1:
                states[lane] = self._shuffle(address(order), len(its_rows), epochs, net.random)
            tables += [examples.inputs.doubles, examples.targets.doubles, order]
        memory, done, results = self._program.packed([net.matrices for net in nets]), 0, {}
        for end, lane in sorted(zip(ends, range(len(nets)))):
            if done < end:
                self._program.run(memory, tables, range(done, end), nets[0].rate)
            results[lane], done = self._program.unpacked(memory, lane), end
        return [(results[lane], state) for lane, state in enumerate(states)]


def forward_pass(net: Net, inputs: Vectors) -> Callable[[Sequence[int]], array[float]]:
    """A function that gives the net's outputs for some rows of the inputs, one after another."""

    def outputs(rows: Sequence[int]) -> array[float]:
        found = array("d", [0.0]) * (len(rows) * len(net.weights[-1]))
        tables: list[array[Any]] = [inputs.doubles, found, _checked(rows, inputs)]
        program.run(program.packed([net.weights]), tables, range(len(rows)))
        return found

    _check_width(inputs, len(net.weights[0][0]))
    with _compiling:
        program = _program(net.forward, tuple(net.shapes), len(net.weights), 1, None)
        if not program.is_trusted:
            sample = range(min(SAMPLE, len(inputs)))
            expected = [o for n in sample for o in net.forward(net.weights, inputs.row(n))]
            _trust(program, outputs(sample).tolist(), expected)
    return outputs


def _checked(rows: Sequence[int], *tables: Vectors) -> array[int]:
    extremes = [*rows[:1], *rows[-1:]] if isinstance(rows, range) else rows
    if not rows or min(extremes) < 0 or max(extremes) >= min(map(len, tables)):
        raise IndexError("a row is not in the table")
    return array("I", rows)


def _check_width(table: Vectors, width: int) -> None:
    if table.width != width:
        raise ValueError("the table does not fit the net")


def _as_written(net: Net, examples: Examples, rows: Sequence[int]) -> Any:
    pairs = [(examples.inputs.row(n), examples.targets.row(n)) for n in rows]
    trained = net.trained_on(pairs, 1)
    return trained.matrices, trained.random


def _trust(program: Program, found: object, expected: object) -> None:
    if found != expected and repr(found) != repr(expected):  # a NaN is unequal to itself
        raise ArithmeticError("it gave other digits than Python on a sample")
    program.is_trusted = True
