"""A data set that knows its columns' names and labels."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from neuralobj import limits
from neuralobj.data.examples import read_examples
from neuralobj.data.scaling import HIGH, LOW
from neuralobj.errors import InputError

Encoded = tuple[float | None, ...]


@dataclass(frozen=True)
class Column:
    """Numbers, or categories if there are labels. A missing value is None."""

    name: str
    values: list[Any] = field(repr=False)
    labels: tuple[Any, ...] = ()
    unit: str = ""  # as the file has it on each number, such as $ or %
    decimal_mark: str = "."

    @property
    def width(self) -> int:
        return len(self.labels) if len(self.labels) > 2 else 1

    @cached_property
    def _codes(self) -> dict[Any, Encoded]:
        if len(self.labels) <= 2:
            return {None: (0.5,), **dict(zip(self.labels, [(LOW,), (HIGH,)]))}
        labels = self.labels
        return {x: tuple(HIGH if x == label else LOW for label in labels) for x in (None, *labels)}

    def encode(self, value: Any) -> Encoded:
        """A number as it is. Two categories are 0.1 and 0.9; more take a place each."""
        return self._codes[value] if self.labels else (value,)

    def decode(self, outputs: list[float]) -> Any:
        """The label whose code is nearest."""
        if len(self.labels) > 2:
            return self.labels[outputs.index(max(outputs))]
        return self.labels[-1 if outputs[0] > 0.5 else 0]

    def as_categories(self) -> Column:
        """Numbers taken as labels, whole ones as ints."""
        values = [int(x) if x is not None and x == int(x) else x for x in self.values]
        labels = tuple(sorted(set(values) - {None}))
        if len(labels) > limits.CATEGORIES:
            raise InputError(f"{self.name} has more than the limit of {limits.CATEGORIES} classes")
        return Column(self.name, values, labels)


def encode_row(columns: list[Column], values: Any) -> Encoded:
    return tuple(x for column, value in zip(columns, values) for x in column.encode(value))


@dataclass(frozen=True)
class Table:
    """Iterates as examples, in the file's units and order. `notes` says what was left out."""

    inputs: list[Column]
    targets: list[Column]
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        if len(self) * sum(c.width for c in self.inputs + self.targets) > limits.CELLS:
            raise InputError(f"encoded, the table is past the limit of {limits.CELLS:,} numbers")

    @classmethod
    def from_examples(cls, data: Any) -> Table:
        inputs, targets = (
            [Column(f"{noun} {n}", list(x)) for n, x in enumerate(zip(*vectors.floats), 1)]
            for noun, vectors in zip(("input", "target"), read_examples(data)[:2])
        )
        return cls(inputs, targets)

    def __len__(self) -> int:
        return len(self.targets[0].values)

    def __getitem__(self, n: int) -> tuple[Encoded, Encoded]:
        inputs = encode_row(self.inputs, (column.values[n] for column in self.inputs))
        if self.targets[0].values[n] is None:
            return inputs, (None,) * self.targets[0].width
        return inputs, encode_row(self.targets, (column.values[n] for column in self.targets))

    def __iter__(self) -> Iterator[tuple[Encoded, Encoded]]:
        return map(self.__getitem__, range(len(self)))

    def select(self, rows: list[int]) -> Table:
        inputs, targets = (
            [replace(column, values=[column.values[n] for n in rows]) for column in columns]
            for columns in (self.inputs, self.targets)
        )
        return Table(inputs, targets, self.notes)
