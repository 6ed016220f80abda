"""Examples, settings and files on their way in, checked once; and the built-in data sets.

This file has the form that checked numbers take.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from itertools import starmap
from struct import Struct
from typing import Any, NamedTuple

from neuralobj.kernel import Example, Matrix, Vector


class Vectors:
    """Vectors of one width, packed as doubles, each after the numbers in `prefix`.

    Raises struct.error for another width, or for anything that is not a real number.
    """

    def __init__(self, rows: Iterable[Iterable[Any]], width: int, prefix: Sequence[float] = ()):
        self.given = list(map(tuple, rows))  # as they came, for the sake of exact numbers
        self.width = len(prefix) + width
        pack = partial(Struct(f"{self.width}d").pack, *prefix)
        self.doubles = array("d", b"".join(starmap(pack, self.given)))

    @classmethod
    def packed(cls, doubles: array[float], width: int) -> Vectors:
        """Floats that are packed already, row after row."""
        vectors = cls([], width)
        vectors.doubles = doubles
        return vectors

    def __len__(self) -> int:
        return len(self.doubles) // self.width

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Vectors) and self.doubles.tobytes() == other.doubles.tobytes()

    def row(self, n: int) -> Vector:
        return self.doubles[n * self.width : (n + 1) * self.width].tolist()

    @cached_property
    def floats(self) -> Matrix:
        table: Any = memoryview(self.doubles).cast("B")
        return table.cast("d", (len(self), self.width)).tolist() if self.doubles else []


class Examples(NamedTuple):
    inputs: Vectors
    targets: Vectors
    rows: Sequence[int]  # those that are in use, in order

    def select(self, rows: Sequence[int]) -> Examples:
        return self._replace(rows=rows)

    def pairs(self) -> list[Example]:
        inputs, targets = self.inputs.floats, self.targets.floats
        return [(inputs[n], targets[n]) for n in self.rows]
