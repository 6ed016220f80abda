"""What every engine takes: checked numbers, and a net with the examples it is to learn."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from itertools import starmap
from struct import Struct
from typing import Any, NamedTuple

from neuralobj.engine.kernel import Matrix


class Vectors:
    """Vectors of one width, packed as doubles, each after the numbers in `prefix`.

    Raises struct.error for another width, or for anything that is not a real number.
    """

    def __init__(self, rows: Iterable[Iterable[Any]], width: int, prefix: Sequence[float] = ()):
        self.given = list(map(tuple, rows))  # as they came, for the sake of exact numbers
        self.width = len(prefix) + width
        pack = partial(Struct(f"{self.width}d").pack, *prefix)
        self.doubles = array("d", b"".join(starmap(pack, self.given)))

    def __len__(self) -> int:
        return len(self.given)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Vectors) and self.doubles.tobytes() == other.doubles.tobytes()

    @cached_property
    def floats(self) -> Matrix:
        flat, width = self.doubles.tolist(), self.width
        return [flat[start : start + width] for start in range(0, len(flat), width)]


class Examples(NamedTuple):
    inputs: Vectors
    targets: Vectors


class Job(NamedTuple):
    """A net at the start of an epoch. Training gives a new Job and changes nothing in this one."""

    layers: list[Matrix]  # [W] or [V, W]
    examples: Examples
    rows: Sequence[int]  # the examples to learn from
    rate: float
    shuffled: bool = False
    random: int = 0  # the generator's state


def split(count: int, parts: int) -> list[range]:
    """The numbers below `count` in consecutive runs whose lengths differ by at most one."""
    return [range(n * count // parts, (n + 1) * count // parts) for n in range(parts)]


def hold_out(rows: Sequence[int], part: range) -> tuple[list[int], list[int]]:
    """The rows outside the places in `part`, to train on, and those inside, to test on."""
    return [*rows[: part.start], *rows[part.stop :]], list(rows[part.start : part.stop])


def count_weights(layers: Sequence[Matrix]) -> int:
    return sum(len(w) * len(w[0]) for w in layers)
