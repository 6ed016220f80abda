"""The machine code for one function and shape of net, and the moving of numbers to and from it."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any, NamedTuple

from neuralobj.engine.compiled.layout import LINE, Axis, in_panels, padded
from neuralobj.engine.compiled.llvm import register_width
from neuralobj.engine.compiled.loops import Loops
from neuralobj.engine.recording import Recorded
from neuralobj.engine.threads import stop_if_asked
from neuralobj.kernel import Weights
from neuralobj.net import Shapes

FEWEST_FOR_EARLY = 300  # weights in the first layer; see Loops.train
LONGEST_CALL = 10**9  # steps times weights; machine code cannot hear Ctrl-C


class Copy(NamedTuple):
    """Where some columns of one of a net's matrices are in memory."""

    matrix: int
    columns: slice
    is_transposed: bool
    lines: list[list[slice]]  # for each net: the place of each row, or if transposed each column


class Program:
    """A rule for some nets side by side; or, with None for `rate_is_1`, a forward pass.

    `shapes` are those of the layers' weights, and then of their last changes if they have any.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        shapes: Shapes,
        layers: int,
        nets: int,
        rate_is_1: bool | None,
    ) -> None:
        self.shapes, self.is_trusted = shapes, False
        width = max(1, register_width() // padded(nets))
        axes = [Axis("inputs", shapes[0][1])]
        axes += [in_panels(f"layer {n}", shapes[n][0], width) for n in range(layers)]
        loops = Loops(nets)
        values = loops.values
        self._copies: list[list[Copy]] = []  # of each recorded variable
        weights: list[Any] = []
        for n, (_, columns) in enumerate(shapes):
            before, units = axes[n % layers :][:2]
            biases = columns - before.size
            row = [*(values.variable(units) for _ in range(biases)), values.variable(units, before)]
            spans = [*(slice(k, k + 1) for k in range(biases)), slice(biases, columns)]
            for span, variable in zip(spans, row):
                copies = [Copy(n, span, *its.lines(units, nets)) for its in values.arrays[variable]]
                self._copies.append(copies)
            weights.append([row])
        i = values.variable(axes[0])
        if rate_is_1 is None:
            self._run = loops.forward(i, *function(weights, [i]))
        else:
            c = values.variable(axes[-1])
            new = function(weights, [i], [c], 1.0 if rate_is_1 else Recorded("rate"))
            changes = {x: y for [old], [row] in zip(weights, new) for x, y in zip(old, row)}
            early = nets == 1 and shapes[0][0] * shapes[0][1] >= FEWEST_FOR_EARLY
            self._run = loops.train(i, c, changes, early)
        self._size = values.size

    def packed(self, nets: Sequence[Weights]) -> array[float]:
        """New memory that holds each net's matrices."""
        memory = array("d", [0.0]) * (self._size + LINE)
        view: Any = memoryview(memory)[_first_line(memory) :]
        for lane, matrices in enumerate(nets):
            if tuple((len(w), *set(map(len, w))) for w in matrices) != self.shapes:
                raise ValueError("the nets differ in shape")
            for matrix, columns, is_transposed, lines in chain(*self._copies):
                rows = [row[columns] for row in matrices[matrix]]
                for line, numbers in zip(lines[lane], zip(*rows) if is_transposed else rows):
                    view[line] = array("d", numbers)
        return memory

    def unpacked(self, memory: array[float], lane: int) -> Weights:
        view: Any = memoryview(memory)[_first_line(memory) :]
        matrices: Weights = [[[] for _ in range(rows)] for rows, _ in self.shapes]
        for (matrix, _, is_transposed, lines), *_ in self._copies:
            found = [view[line].tolist() for line in lines[lane]]
            for row, numbers in zip(matrices[matrix], zip(*found) if is_transposed else found):
                row += numbers
        return matrices

    def run(
        self, memory: array[float], tables: list[array[Any]], steps: range, rate: float = 0.0
    ) -> None:
        """`tables` has each net's inputs, targets and order. The caller has checked their sizes."""
        addresses = array("Q", map(address, tables))
        start = address(memory) + memory.itemsize * _first_line(memory)
        most = max(1, LONGEST_CALL // self._size)
        for first in steps[::most]:
            stop_if_asked()
            self._run(start, start, address(addresses), first, min(most, steps.stop - first), rate)


def address(numbers: array[Any]) -> int:
    return numbers.buffer_info()[0]


def _first_line(memory: array[float]) -> int:
    """Where its first whole cache line starts."""
    return -address(memory) // memory.itemsize % LINE
