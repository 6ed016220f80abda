"""A data set that knows its columns' names and labels."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from neuralobj import limits
from neuralobj.data.examples import read_examples
from neuralobj.data.scaling import HIGH, LOW
from neuralobj.data.tabular import lined_up
from neuralobj.errors import InputError, counted, one_line, visible
from neuralobj.tables.ties import group_numbers

Encoded = tuple[float | None, ...]

WILD = 10  # times the span of the other values, from which a value beyond them is pointed out
FEWEST_FOR_WILD = 8  # values, among which one can stand out


@dataclass(frozen=True)
class Column:
    """Numbers, or categories if there are labels. A missing value is None."""

    name: str
    values: list[Any] = field(repr=False)
    labels: tuple[Any, ...] = ()
    unit: str = ""  # as the file has it on each number, such as $ or %
    decimal_mark: str = ""  # a point or a comma, if the file shows which
    as_given: bool = False  # whether values keep their exact spelling and type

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

    def as_categories(self) -> Column:
        """Numbers taken as labels, a file's whole ones as ints."""
        values = self.values
        if not self.as_given:
            values = [int(x) if x is not None and x == int(x) else x for x in values]
        labels = tuple(sorted(set(values) - {None}))
        if len(labels) > limits.CATEGORIES:
            raise InputError(f"{self.name} has more than the limit of {limits.CATEGORIES} classes")
        return replace(self, values=values, labels=labels)

    def describe(self) -> str:
        """How the column was read."""
        parts = [f"number ({self.unit})" if self.unit else "number"]
        if self.labels:
            noun = "category" if len(self.labels) == 1 else "categories"
            labels = one_line(", ".join(map(str, self.labels)), 40)
            parts = [f"{len(self.labels)} {noun} ({labels})"]
        if missing := sum(value is None for value in self.values):
            parts.append(f"{missing} missing")
        for value in self.wild_values():
            parts.append(f"wild value {value:g} in {counted(self.values.count(value), 'row')}")
        return "; ".join(parts)

    def wild_values(self) -> list[float]:
        """The least or the most, if it is far from all the others, as a code like 9999 is."""
        levels = [] if self.labels else sorted(set(self.values) - {None})
        if len(levels) < 3 or len(self.values) < FEWEST_FOR_WILD:
            return []
        wild = []
        for value, *others in (levels, levels[::-1]):
            usual = others[:-1] if len(levels) > 5 else others  # the other end may be wild too
            if abs(value - usual[0]) > WILD * abs(usual[-1] - usual[0]):
                wild.append(value)
        return wild


@dataclass(frozen=True, repr=False)
class Table:
    """Iterates as examples, in the file's units and order. It prints as it was read."""

    inputs: list[Column]
    targets: list[Column]
    notes: list[str] = field(default_factory=list)  # what was left out, skipped or merged
    layout: list[str] = field(default_factory=list)  # every column of the source, in its order
    has_header: bool = True
    ids: tuple[Column, ...] = ()  # that group the rows, as a patient's does their visits

    def __post_init__(self) -> None:
        if len(self) * sum(c.width for c in self.inputs + self.targets) > limits.CELLS:
            raise InputError(f"encoded, the table is past the limit of {limits.CELLS:,} numbers")

    @classmethod
    def from_examples(cls, data: Any) -> Table:
        inputs, targets = (
            [Column(f"{noun} {n}", list(x)) for n, x in enumerate(zip(*vectors.floats), 1)]
            for noun, vectors in zip(("input", "target"), read_examples(data)[:2])
        )
        return cls(inputs, targets, has_header=False)

    @cached_property
    def groups(self) -> list[int]:
        """A number for each row. Rows that are tied by ids or by being copies have the same."""
        inputs, ids = ([column.values for column in its] for its in (self.inputs, self.ids))
        return group_numbers(inputs, ids, self.targets[0].values)

    @property
    def input_names(self) -> list[str]:
        return [column.name for column in self.inputs]

    def __len__(self) -> int:
        return len(self.targets[0].values)

    def __getitem__(self, n: int) -> tuple[Encoded, Encoded]:
        inputs, targets = (
            tuple(x for column in columns for x in column.encode(column.values[n]))
            for columns in (self.inputs, self.targets)
        )
        return inputs, (None,) * len(targets) if self.targets[0].values[n] is None else targets

    def __iter__(self) -> Iterator[tuple[Encoded, Encoded]]:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        size = f"{counted(len(self), 'row')}, {counted(len(self.inputs), 'input')}"
        rows = [("", one_line(c.name, 40), c.describe()) for c in self.inputs]
        rows += [("", one_line(c.name, 40), f"target; {c.describe()}") for c in self.targets]
        return visible("\n".join([size, *lined_up(rows), *self.notes]))

    def select(self, rows: list[int]) -> Table:
        def selected(column: Column) -> Column:
            return replace(column, values=[column.values[n] for n in rows])

        inputs, targets = list(map(selected, self.inputs)), list(map(selected, self.targets))
        return replace(self, inputs=inputs, targets=targets, ids=tuple(map(selected, self.ids)))
