"""The record of a rule or a forward pass, as loops in machine code.

Here one recorded number stands for a whole vector or matrix, and has axes to say which. So a net
is recorded as if each layer had one unit, and each operation becomes a loop over its axes. The
one thing that the record does not show is a sum: that is where a matrix times a vector is added.

Each vector that a matrix meets is computed once, into an array. A new matrix is computed last,
and stored over the old one.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from llvmlite import ir

from neuralobj.engine.compiled.layout import Array, Axis, padded
from neuralobj.engine.compiled.llvm import DOUBLE, POINTER, ROW, WORD, Function
from neuralobj.engine.recording import Recorded, operations

INSTRUCTIONS = {"+": "fadd", "-": "fsub", "*": "fmul", "/": "fdiv", "negate": "fneg"}
INPUTS, TARGETS, ORDER = range(3)  # the addresses that each net has in `tables`


class Place(NamedTuple):
    """Where in the loops a value is wanted."""

    along: Axis
    first: Any  # the panel's first unit
    room: int = 1  # its units, with padding
    within: int = 0  # the first of those that are wanted
    width: int = 1  # how many are
    units: int = 1  # and how many of them are not padding
    across: Any = None  # the index on a matrix's other axis


class Loops:
    """Writes run(memory, memory, tables, first, count, rate): `count` steps from `first`.

    At each step, each net takes the row that its order has there. Vectors are reached through one
    `memory` and matrices through the other, so LLVM knows that storing one spares the other.
    """

    def __init__(self, nets: int) -> None:
        self.code = Function(POINTER, POINTER, POINTER, WORD, WORD, DOUBLE)
        *self.memory, self.tables, self.first, self.count, self.rate = self.code.arguments
        self.nets, self.lanes, self.size = nets, padded(nets), 0
        self.arrays: dict[Recorded, list[Array]] = {}  # of what is in memory
        self._axes: dict[Recorded, tuple[Axis, ...]] = {}
        self._rows: dict[Recorded, Any] = {}  # the addresses of vectors that are read in place

    def variable(self, *axes: Axis) -> Any:
        """A matrix is kept once for each axis that has panels, as sums run across both."""
        variable = Recorded("variable")
        self._axes[variable] = axes
        for along in [axis for axis in axes if axis.width > 1] or axes[:1]:
            self._allocate(variable, along)
        return variable

    def _allocate(self, number: Recorded, along: Axis) -> None:
        across = next((axis for axis in self.axes(number) if axis != along), None)
        array = Array(self.size, self.lanes, along, across)
        self.arrays.setdefault(number, []).append(array)
        self.size = array.end

    def axes(self, number: Any) -> tuple[Axis, ...]:
        if not isinstance(number, Recorded):
            return ()
        if number not in self._axes:
            found = dict.fromkeys(axis for x in number.operands for axis in self.axes(x))
            over = self._summed_over(number)
            self._axes[number] = tuple(axis for axis in found if axis != over)
        return self._axes[number]

    def _summed_over(self, number: Recorded) -> Axis | None:
        term = number.operands[1] if number.operation == "+" else None
        if isinstance(term, Recorded) and term.operation == "*":
            matrix, vector = map(self.axes, term.operands)
            if len(matrix) == 2 and len(vector) == 1:
                return vector[0]
        return None

    # Whole steps.

    def train(self, i: Recorded, c: Recorded, changes: dict[Recorded, Any], early: bool) -> Any:
        """Each step gives the variables their new values.

        With `early`, the sums over a step's inputs are made in the step before, as the weights are
        stored, so that each weight is fetched once. The order then needs one more row.
        """
        steps = operations(changes.values())
        first_sums = [x for x in steps if early and self._summed_over(x) == self.axes(i)[0]]
        following, sums = self.variable(*self.axes(i)), {}
        for total in first_sums:
            start, term = total.operands
            sums[term.operands[0]] = total, start + changes[term.operands[0]] * following
            self._fetch(i, INPUTS, self.first)
            self._compute(total)
        with self.code.loop(self.count) as done:
            step = self.code.add(self.first, done)
            self._fetch(i, INPUTS, step)
            self._fetch(c, TARGETS, step)
            if early:
                self._fetch(following, INPUTS, self.code.add(step, WORD(1)))
            self._compute_vectors(steps)
            # A matrix and its last changes read each other, so they are stored in one loop.
            for kind in dict.fromkeys(a[2:] for old in changes for a in self.arrays[old]):
                alike = [old for old in changes if any(a[2:] == kind for a in self.arrays[old])]
                stores = {old: changes[old] for old in alike}
                self._sweep(*kind, stores, *sums.get(alike[0], ()))
        return self.code.machine_code(self.count)

    def forward(self, i: Recorded, o: Recorded) -> Any:
        """Each step writes the outputs of one net, where its targets for that step would be."""
        code, (outputs,) = self.code, self.axes(o)
        with code.loop(self.count) as done:
            step = code.add(self.first, done)
            self._fetch(i, INPUTS, step)
            self._compute_vectors(operations([o]))
            self._compute(o)
            row = code.element(self._table(0, TARGETS), code.mul(step, WORD(outputs.size)))
            with code.loop(outputs.size) as j:
                code.store(self._value(o, Place(outputs, j), {}), code.element(row, j), align=8)
        return code.machine_code(self.count)

    def _table(self, net: int, which: int) -> Any:
        address = self.code.element(self.tables, WORD(3 * net + which), POINTER)
        return self.code.load(address, typ=POINTER)

    def _fetch(self, vector: Recorded, which: int, step: Any) -> None:
        """Make the vector hold each net's row for this step."""
        code, (array,), rows = self.code, self.arrays[vector], []
        for net in range(self.nets):
            number = code.load(code.element(self._table(net, ORDER), step, ROW), typ=ROW)
            offset = code.mul(code.zext(number, WORD), WORD(array.along.size))
            rows.append(code.element(self._table(net, which), offset))
        if (
            array.along.width * self.lanes == 1
        ):  # with no lanes and no padding, it is as it should be
            self._rows[vector] = rows[0]
            return
        with code.loop(array.along.size) as k:
            numbers = [code.load(code.element(row, k), typ=DOUBLE) for row in rows]
            self._store(self._joined(numbers, 1), vector, Place(array.along, k))

    # Loops over vectors and matrices.

    def _compute_vectors(self, steps: list[Recorded]) -> None:
        for step in steps:
            if self._summed_over(step):
                self._compute(step)
            elif len(self.axes(step)) == 2:
                for vector in step.operands:
                    if len(self.axes(vector)) == 1:
                        self._compute(vector)

    def _compute(self, vector: Recorded) -> None:
        if vector in self.arrays:
            return
        (along,), over = self.axes(vector), self._summed_over(vector)
        self._allocate(vector, along)
        if over:
            self._sweep(along, over, {}, vector, vector)
        else:
            self._sweep(along, None, {vector: vector})

    def _sweep(
        self,
        along: Axis,
        across: Axis | None,
        stores: dict[Recorded, Any],
        home: Any = None,
        total: Any = None,
    ) -> None:
        """One pass that stores new values, and may add up a sum and put it in `home`."""
        code = self.code
        for panel in self._panels(along):
            sums = {p: code.variable(self._value(total.operands[0], p, {})) for p in panel if home}
            with code.loop(across.size if across else 1) as k:
                for register in panel:
                    place = register._replace(across=k)
                    known: dict[Recorded, Any] = {}
                    values = {
                        old: (self._worked_out if new is old else self._value)(new, place, known)
                        for old, new in stores.items()
                    }
                    if home:
                        term = self._value(total.operands[1], place, known)
                        code.store(code.fadd(code.load(sums[register]), term), sums[register])
                    for old, value in values.items():
                        self._store(value, old, place)
            for register, so_far in sums.items():
                self._store(code.load(so_far), home, register)

    def _panels(self, axis: Axis) -> Iterator[list[Place]]:
        """A loop over the whole panels, and then the rest. Each has a place for each register."""

        def registers(first: Any, room: int, units: int) -> list[Place]:
            starts = range(0, units, axis.width)
            return [
                Place(axis, first, room, j, axis.width, min(axis.width, units - j)) for j in starts
            ]

        whole, rest = divmod(axis.size, axis.panel)
        if whole:
            with self.code.loop(whole) as panel:
                yield registers(self.code.mul(panel, WORD(axis.panel)), axis.panel, axis.panel)
        if rest:
            first = axis.size - rest
            yield registers(WORD(first), axis.room(first), rest)

    # Values at one place.

    def _value(self, number: Any, place: Place, known: dict[Recorded, Any]) -> Any:
        if not isinstance(number, Recorded):
            return self._spread(DOUBLE(float(number)), place)
        if number not in known:
            if number in self.arrays:
                width = place.width if place.along in self.axes(number) else 1
                loaded = self.code.load(
                    self._address(number, place), typ=self._kind(width), align=8
                )
                known[number] = self._spread(loaded, place)
            else:
                known[number] = self._worked_out(number, place, known)
        return known[number]

    def _worked_out(self, number: Recorded, place: Place, known: dict[Recorded, Any]) -> Any:
        if number.operation == "rate":
            return self._spread(self.rate, place)
        operands = [self._value(x, place, known) for x in number.operands]
        if number.operation == "exp":
            return self._exp(operands[0], place)
        return getattr(self.code, INSTRUCTIONS[number.operation])(*operands)

    def _exp(self, x: Any, place: Place) -> Any:
        """The platform's exp takes one double at a time, so the padding is passed over."""
        code = self.code
        if x.type == DOUBLE:
            return code.exp(x)
        places = [ROW(j * self.lanes + n) for j in range(place.units) for n in range(self.nets)]
        result = x.type(None)
        for k in places:
            result = code.insert_element(result, code.exp(code.extract_element(x, k)), k)
        return result

    def _store(self, value: Any, number: Recorded, place: Place) -> None:
        self.code.store(value, self._address(number, place), align=8)

    def _address(self, number: Recorded, place: Place) -> Any:
        code, arrays = self.code, self.arrays[number]
        array = next((a for a in arrays if a.along == place.along), arrays[0])
        if array.along == place.along:
            indexes = [(place.first, array.depth), (WORD(place.within), 1)]
            indexes += [(place.across, place.room)] if array.across else []
        else:  # a vector, or a matrix that needs no second copy: either has a line for each unit
            indexes = [(place.across, array.depth)]
            indexes += [(place.first, 1)] if array.across else []
        memory = self.memory[bool(array.across)]
        address = self._rows.get(number) or code.element(memory, WORD(array.start))
        for index, stride in indexes:
            address = code.element(address, code.mul(index, WORD(stride * self.lanes)))
        return address

    def _kind(self, width: int) -> Any:
        return ir.VectorType(DOUBLE, width * self.lanes) if width * self.lanes > 1 else DOUBLE

    def _joined(self, numbers: list[Any], width: int) -> Any:
        """Single doubles as one wide value, with zeros after them."""
        if self._kind(width) == DOUBLE:
            return numbers[0]
        joined = self._kind(width)(None)
        for n, number in enumerate(numbers):
            joined = self.code.insert_element(joined, number, ROW(n))
        return joined

    def _spread(self, value: Any, place: Place) -> Any:
        """A double, or one for each lane, repeated for every unit of the panel."""
        kind = self._kind(place.width)
        if value.type == kind:
            return value
        period = 1 if value.type == DOUBLE else self.lanes
        source = self._joined([value], place.width) if value.type == DOUBLE else value
        picks = ir.VectorType(ROW, kind.count)([n % period for n in range(kind.count)])
        return self.code.shuffle_vector(source, source, picks)
