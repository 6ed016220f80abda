"""Where each vector and matrix lies in the one block of memory that machine code works on.

An axis is a layer's units. A register holds a strip of neighbouring units, and for each unit one
number from each lane. A lane is a net. A matrix lies strip after strip, and a strip has its units'
weights for the first input, then those for the second, and so on.

The last strip and the lanes are padded to fill a register. No sum ever takes in the padding.
"""

import math
from typing import NamedTuple

LINE = 8  # doubles in a cache line


def padded(count: int) -> int:
    """The power of 2 that holds this many."""
    return 1 << (count - 1).bit_length()


class Axis(NamedTuple):
    name: str
    size: int
    width: int = 1  # units in a strip

    @property
    def strips(self) -> int:
        return math.ceil(self.size / self.width)


class Array(NamedTuple):
    """A vector, or a matrix whose strips run `along` one axis. Offsets count doubles."""

    start: int
    lanes: int
    along: Axis
    across: Axis | None

    @property
    def register(self) -> int:
        return self.along.width * self.lanes

    @property
    def strip(self) -> int:
        return self.register * (self.across.size if self.across else 1)

    @property
    def end(self) -> int:
        return math.ceil((self.start + self.strip * self.along.strips) / LINE) * LINE

    def lines(self, lane: int) -> list[slice]:
        """For each unit along it, where one lane's numbers are."""
        places = (divmod(unit, self.along.width) for unit in range(self.along.size))
        firsts = (self.start + strip * self.strip + k * self.lanes + lane for strip, k in places)
        length = self.strip - self.register + 1
        return [slice(first, first + length, self.register) for first in firsts]
