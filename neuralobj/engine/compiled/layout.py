"""Where each vector and matrix lies in the one block of memory that machine code works on.

An axis is a layer's units. A register holds a few neighbouring units, and for each unit one number
from each lane. A lane is a net. A panel is a few registers' units, whose sums go on side by side.

A matrix lies panel after panel, and a panel has its units' weights for the first input, then those
for the second, and so on. The last register and the lanes are padded. No sum takes in the padding.
"""

import math
from typing import NamedTuple

LINE = 8  # doubles in a cache line
MOST_REGISTERS = 4  # in a panel


def padded(count: int) -> int:
    """The power of 2 that holds this many."""
    return 1 << (count - 1).bit_length()


def rounded_up(count: int, step: int) -> int:
    return math.ceil(count / step) * step


class Axis(NamedTuple):
    name: str
    size: int
    width: int = 1  # units in a register
    panel: int = 1  # and in a whole panel

    def room(self, first: int) -> int:
        """The units, with padding, of the panel that starts at this one."""
        return min(self.panel, rounded_up(self.size - first, self.width))


def in_panels(name: str, size: int, width: int) -> Axis:
    """An axis whose panels are as even as they can be."""
    width = min(width, padded(size))
    if width == 1:
        return Axis(name, size)
    registers = math.ceil(size / width)
    panels = math.ceil(registers / MOST_REGISTERS)
    return Axis(name, size, width, width * math.ceil(registers / panels))


class Array(NamedTuple):
    """A vector, or a matrix whose panels run `along` one axis. Offsets count doubles."""

    start: int
    lanes: int
    along: Axis
    across: Axis | None

    @property
    def depth(self) -> int:
        """The numbers that each unit has."""
        return self.across.size if self.across else 1

    @property
    def end(self) -> int:
        units = rounded_up(self.along.size, self.along.width)
        return rounded_up(self.start + units * self.depth * self.lanes, LINE)

    def lines(self, rows: Axis, nets: int) -> tuple[bool, list[list[slice]]]:
        """Whether it lies by columns; and for each net, where each row or column is."""
        if self.depth == 1:  # it is one line
            end = self.start + self.along.size * self.lanes
            lines = [[slice(self.start + net, end, self.lanes)] for net in range(nets)]
            return self.along == rows, lines
        lines = [[self._line(unit, net) for unit in range(self.along.size)] for net in range(nets)]
        return self.along != rows, lines

    def _line(self, unit: int, lane: int) -> slice:
        first = unit - unit % self.along.panel
        start = self.start + first * self.depth * self.lanes
        step = self.along.room(first) * self.lanes
        return slice(start + (unit - first) * self.lanes + lane, start + step * self.depth, step)
