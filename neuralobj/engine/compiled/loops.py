"""The record of a rule or a forward pass, as loops in machine code.

Each sum, and each vector that a matrix meets, is computed once, into an array. A new matrix is
computed last, and stored over the old one.
"""

from collections.abc import Iterator
from typing import Any

from neuralobj.engine.compiled.layout import Axis
from neuralobj.engine.compiled.llvm import DOUBLE, POINTER, ROW, WORD, Function
from neuralobj.engine.compiled.values import Place, Values
from neuralobj.engine.recording import Recorded, operations

INPUTS, TARGETS, ORDER = range(3)  # the addresses that each net has in `tables`

Assignments = dict[Recorded, Any]  # what each array is to hold


class Loops:
    """Writes run(memory, memory, tables, first, count, rate), which takes `count` steps.

    At each step from `first` on, each net takes the row that its order has there.
    """

    def __init__(self, nets: int) -> None:
        self.code = Function(POINTER, POINTER, POINTER, WORD, WORD, DOUBLE)
        *memory, self.tables, self.first, self.count, rate = self.code.arguments
        self.values = Values(self.code, memory, rate, nets)

    def train(self, i: Recorded, c: Recorded, changes: Assignments, early: bool) -> Any:
        """Each step gives the variables their new values.

        With `early`, the sums over a step's inputs are made in the step before, as the weights are
        stored, so that each weight is fetched once. The order then needs one more row.
        """
        code, values, steps = self.code, self.values, operations(changes.values())
        (inputs,) = values.axes(i)
        following = values.variable(inputs)
        next_sums: Assignments = {}
        for total in steps:
            if early and values.summed_over(total) == inputs:
                start, term = total.operands
                next_sums[total] = start + changes[term.operands[0]] * following
                self._fetch(i, INPUTS, self.first)
                self._compute(total)

        # A matrix and its last changes read each other, so they are stored in one pass.
        passes: dict[tuple[Axis, Axis | None], Assignments] = {}
        for old, new in changes.items():
            for array in values.arrays[old]:
                passes.setdefault((array.along, array.across), {})[old] = new

        with code.loop(self.count) as done:
            step = code.add(self.first, done)
            self._fetch(i, INPUTS, step)
            self._fetch(c, TARGETS, step)
            if early:
                self._fetch(following, INPUTS, code.add(step, WORD(1)))
            self._compute_vectors(steps)
            for (along, across), stores in passes.items():
                self._pass(along, across, stores, next_sums if across == inputs else {})
        return code.machine_code(self.count)

    def forward(self, i: Recorded, o: Recorded) -> Any:
        """Each step writes the outputs of one net, where its targets for that step would be."""
        code, (outputs,) = self.code, self.values.axes(o)
        with code.loop(self.count) as done:
            step = code.add(self.first, done)
            self._fetch(i, INPUTS, step)
            self._compute_vectors(operations([o]))
            self._compute(o)
            row = code.element(self._table(0, TARGETS), code.mul(step, WORD(outputs.size)))
            with code.loop(outputs.size) as j:
                code.store(self.values.value(o, Place(outputs, j), {}), code.element(row, j))
        return code.machine_code(self.count)

    def _table(self, net: int, which: int) -> Any:
        address = self.code.element(self.tables, WORD(3 * net + which), POINTER)
        return self.code.load(address, typ=POINTER)

    def _fetch(self, vector: Recorded, which: int, step: Any) -> None:
        """Make the vector hold each net's row for this step."""
        code, values, rows = self.code, self.values, []
        (axis,) = values.axes(vector)
        for net in range(values.nets):
            number = code.load(code.element(self._table(net, ORDER), step, ROW), typ=ROW)
            offset = code.mul(code.zext(number, WORD), WORD(axis.size))
            rows.append(code.element(self._table(net, which), offset))
        if axis.width == values.lanes == 1:  # it needs no padding, so it is read where it is
            values.rows[vector] = rows[0]
            return
        with code.loop(axis.size) as k:
            numbers = [code.load(code.element(row, k), typ=DOUBLE) for row in rows]
            values.store(values.joined(numbers, 1), vector, Place(axis, k))

    def _compute_vectors(self, steps: list[Recorded]) -> None:
        for step in steps:
            if self.values.summed_over(step):
                self._compute(step)
            elif len(self.values.axes(step)) == 2:
                for vector in step.operands:
                    if len(self.values.axes(vector)) == 1:
                        self._compute(vector)

    def _compute(self, vector: Recorded) -> None:
        values = self.values
        if vector in values.arrays:
            return
        (along,) = values.axes(vector)
        values.allocate(vector, along)
        if over := values.summed_over(vector):
            self._pass(along, over, {}, {vector: vector})
            return
        for panel in self._panels(along):
            for place in panel:
                values.store(values.worked_out(vector, place, {}), vector, place)

    def _pass(
        self, along: Axis, across: Axis | None, stores: Assignments, sums: Assignments
    ) -> None:
        """One pass over a matrix, which stores new values and adds up sums."""
        code, values = self.code, self.values
        for panel in self._panels(along):
            so_far = {
                (home, register): code.variable(values.value(total.operands[0], register, {}))
                for home, total in sums.items()
                for register in panel
            }
            with code.loop(across.size if across else 1) as k:
                for register in panel:
                    place = register._replace(across=k)
                    known: Assignments = {}
                    new = {old: values.value(x, place, known) for old, x in stores.items()}
                    for home, total in sums.items():
                        term = values.value(total.operands[1], place, known)
                        address = so_far[home, register]
                        code.store(code.fadd(code.load(address), term), address)
                    for old, value in new.items():
                        values.store(value, old, place)
            for (home, register), address in so_far.items():
                values.store(code.load(address), home, register)

    def _panels(self, axis: Axis) -> Iterator[list[Place]]:
        """A loop over the whole panels, and then the rest. Each has a place for each register."""

        def registers(first: Any, room: int, units: int) -> list[Place]:
            starts = range(0, units, axis.width)
            width = axis.width
            return [Place(axis, first, room, j, width, min(width, units - j)) for j in starts]

        whole, rest = divmod(axis.size, axis.panel)
        if whole:
            with self.code.loop(whole) as panel:
                yield registers(self.code.mul(panel, WORD(axis.panel)), axis.panel, axis.panel)
        if rest:
            first = axis.size - rest
            yield registers(WORD(first), axis.room(first), rest)
