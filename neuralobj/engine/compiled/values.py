"""What a recorded number is in machine code: its axes, its array, and its value at one place.

Here one recorded number stands for a whole vector or matrix, and has axes to say which. So a net
is recorded as if each layer had one unit. The one thing that such a record does not show is a sum:
that is wherever a matrix times a vector is added to something.
"""

from typing import Any, NamedTuple

from llvmlite import ir

from neuralobj.engine.compiled.layout import Array, Axis, padded
from neuralobj.engine.compiled.llvm import DOUBLE, ROW, WORD, Function
from neuralobj.engine.recording import Recorded

INSTRUCTIONS = {"+": "fadd", "-": "fsub", "*": "fmul", "/": "fdiv", "negate": "fneg"}


class Place(NamedTuple):
    """Where in the loops a value is wanted."""

    along: Axis
    first: Any  # the panel's first unit
    room: int = 1  # its units, with padding
    within: int = 0  # the first of those that are wanted
    width: int = 1  # how many are
    units: int = 1  # and how many of them are not padding
    across: Any = None  # the index on a matrix's other axis


class Values:
    """`memory` is one address twice. Vectors are reached through the first, and matrices through
    the second, so LLVM knows that storing one spares the other.
    """

    def __init__(self, code: Function, memory: list[Any], rate: Any, nets: int) -> None:
        self.code, self.memory, self.rate = code, memory, rate
        self.nets, self.lanes, self.size = nets, padded(nets), 0
        self.arrays: dict[Recorded, list[Array]] = {}  # of what is in memory
        self._axes: dict[Recorded, tuple[Axis, ...]] = {}
        self.rows: dict[Recorded, Any] = {}  # the addresses of vectors that are read in place

    def variable(self, *axes: Axis) -> Any:
        """A matrix is kept once for each axis that has panels, as sums run across both."""
        variable = Recorded("variable")
        self._axes[variable] = axes
        for along in [axis for axis in axes if axis.width > 1] or axes[:1]:
            self.allocate(variable, along)
        return variable

    def allocate(self, number: Recorded, along: Axis) -> None:
        across = next((axis for axis in self.axes(number) if axis != along), None)
        array = Array(self.size, self.lanes, along, across)
        self.arrays.setdefault(number, []).append(array)
        self.size = array.end

    def axes(self, number: Any) -> tuple[Axis, ...]:
        if not isinstance(number, Recorded):
            return ()
        if number not in self._axes:
            found = dict.fromkeys(axis for x in number.operands for axis in self.axes(x))
            over = self.summed_over(number)
            self._axes[number] = tuple(axis for axis in found if axis != over)
        return self._axes[number]

    def summed_over(self, number: Recorded) -> Axis | None:
        term = number.operands[1] if number.operation == "+" else None
        if isinstance(term, Recorded) and term.operation == "*":
            matrix, vector = map(self.axes, term.operands)
            if len(matrix) == 2 and len(vector) == 1:
                return vector[0]
        return None

    def value(self, number: Any, place: Place, known: dict[Recorded, Any]) -> Any:
        if not isinstance(number, Recorded):
            return self._spread(DOUBLE(float(number)), place)
        if number not in known:
            if number in self.arrays:
                width = place.width if place.along in self.axes(number) else 1
                address = self._address(number, place)
                loaded = self.code.load(address, typ=self._kind(width), align=8)
                known[number] = self._spread(loaded, place)
            else:
                known[number] = self.worked_out(number, place, known)
        return known[number]

    def worked_out(self, number: Recorded, place: Place, known: dict[Recorded, Any]) -> Any:
        if number.operation == "rate":
            return self._spread(self.rate, place)
        operands = [self.value(x, place, known) for x in number.operands]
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

    def store(self, value: Any, number: Recorded, place: Place) -> None:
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
        address = self.rows.get(number) or code.element(memory, WORD(array.start))
        for index, stride in indexes:
            address = code.element(address, code.mul(index, WORD(stride * self.lanes)))
        return address

    def _kind(self, width: int) -> Any:
        return ir.VectorType(DOUBLE, width * self.lanes) if width * self.lanes > 1 else DOUBLE

    def joined(self, numbers: list[Any], width: int) -> Any:
        """Single doubles as one wide value, with zeros after them."""
        if self._kind(width) == DOUBLE:
            return numbers[0]
        joined = self._kind(width)(None)
        for n, number in enumerate(numbers):
            joined = self.code.insert_element(joined, number, ROW(n))
        return joined

    def _spread(self, value: Any, place: Place) -> Any:
        """A double, or one for each lane, repeated for every unit that is wanted."""
        kind = self._kind(place.width)
        if value.type == kind:
            return value
        period = 1 if value.type == DOUBLE else self.lanes
        source = self.joined([value], place.width) if value.type == DOUBLE else value
        picks = ir.VectorType(ROW, kind.count)([n % period for n in range(kind.count)])
        return self.code.shuffle_vector(source, source, picks)
