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
from neuralobj.net import Net, shapes_of

KEPT = 32  # programs
SAMPLE = 3  # rows

_program = lru_cache(KEPT)(Program)
_compiling = threading.Lock()  # so that threads with the same work compile it once


def trainer(nets: list[Net], examples: Sequence[Examples]) -> Callable[[list[Net], int], list[Net]]:
    """A function that trains nets like these for some epochs, each on its own examples."""

    def train(nets: list[Net], epochs: int, rows: list[array[int]]) -> list[Net]:
        ends = [len(its_rows) * epochs for its_rows in rows]
        states = [net.random for net in nets]
        tables: list[array[Any]] = []
        for lane, (net, (inputs, targets, _)) in enumerate(zip(nets, examples, strict=True)):
            count = len(rows[lane])
            order = rows[lane] * math.ceil((max(ends) + 1) / count)
            if net.shuffled and count > 1:
                states[lane] = shuffle(address(order), count, epochs, net.random)
            tables += [inputs.doubles, targets.doubles, order]
        memory, trained, done = program.packed([net.matrices for net in nets]), list(nets), 0
        for end, lane in sorted(zip(ends, range(len(nets)))):  # one with fewer rows is read sooner
            program.run(memory, tables, range(done, end), first.rate)
            matrices, done = program.unpacked(memory, lane), end
            trained[lane] = nets[lane].after(epochs, matrices, states[lane])
        return trained

    first = nets[0]
    if any((net.rule, net.rate) != (first.rule, first.rate) for net in nets):
        raise ValueError("the nets differ in rule or rate")
    widths = len(first.weights[0][0]), len(first.weights[-1])
    rows = [_checked(each.rows, [each.inputs, each.targets], widths) for each in examples]
    with _compiling:
        shuffle, shapes = shuffler(), shapes_of(first.matrices)
        program = _program(first.rule, shapes, len(first.weights), len(examples), first.rate == 1)
        if not program.is_trusted:
            samples = [its_rows[:SAMPLE] for its_rows in rows]
            found = [(net.matrices, net.random) for net in train(nets, 1, samples)]
            _trust(program, found, list(map(_as_written, nets, examples, samples)))
    return lambda nets, epochs: train(nets, epochs, rows) if epochs > 0 else nets


def outputs(net: Net, inputs: Vectors, rows: Sequence[int]) -> array[float]:
    """The net's outputs for these rows of the inputs, one after another."""

    def run(rows: Sequence[int]) -> array[float]:
        found = array("d", [0.0]) * (len(rows) * len(net.weights[-1]))
        order = _checked(rows, [inputs], [len(net.weights[0][0])])
        program.run(program.packed([net.weights]), [inputs.doubles, found, order], range(len(rows)))
        return found

    with _compiling:
        program = _program(net.forward, net.shapes, len(net.weights), 1, None)
        if not program.is_trusted:
            expected = [o for n in rows[:SAMPLE] for o in net.forward(net.weights, inputs.row(n))]
            _trust(program, run(rows[:SAMPLE]).tolist(), expected)
    return run(rows)


def _checked(rows: Sequence[int], tables: list[Vectors], widths: Sequence[int]) -> array[int]:
    if [table.width for table in tables] != list(widths):
        raise ValueError("a table does not fit the net")
    extremes = [*rows[:1], *rows[-1:]] if isinstance(rows, range) else rows
    if not rows or min(extremes) < 0 or max(extremes) >= min(map(len, tables)):
        raise IndexError("a row is not in the table")
    return array("I", rows)


def _as_written(net: Net, examples: Examples, rows: Sequence[int]) -> Any:
    trained = net.trained_on([(examples.inputs.row(n), examples.targets.row(n)) for n in rows], 1)
    return trained.matrices, trained.random


def _trust(program: Program, found: object, expected: object) -> None:
    if found != expected and repr(found) != repr(expected):  # a NaN is unequal to itself
        raise ArithmeticError("it gave other digits than Python on a sample")
    program.is_trusted = True
