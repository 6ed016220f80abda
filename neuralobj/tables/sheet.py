"""What every source is first read into: names and columns of cells, with nothing yet left out."""

import re
import reprlib
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Integral
from typing import Any, Literal, TypedDict

from neuralobj.data.examples import as_list
from neuralobj.errors import InputError, shorten
from neuralobj.tables.cells import ESCAPE, fold
from neuralobj.tables.table import Column

ColumnName = Hashable  # a name, a number from 1, or a DataFrame's label
Kind = Literal["numbers", "categories", "dates", "text", "values"]  # rules decide the last two

NOT_UTF_8 = "The \\x codes come from a file that is not UTF-8; give --encoding cp1252, or its own"
COLUMN_OPTIONS = {
    "ignore": "to leave the column out",
    "numbers": "to use its numbers as they are",
    "categories": "to use its words as they are spelled",
    "group": "to keep each group in one fold",
}


class Options(TypedDict, total=False):
    """The keywords that overrule the rules."""

    ignore: Iterable[ColumnName] | None
    numbers: Iterable[ColumnName] | None
    categories: Iterable[ColumnName] | None
    group: ColumnName
    header: int | None
    skip: Iterable[int] | None
    keep: Iterable[int] | None
    encoding: str | None
    variable: str | None


def given(options: Options, name: str) -> list[Any]:
    """The columns or the lines that an option has, be it one or several."""
    items = options.get(name)
    if isinstance(items, str | int | set):
        return list(items) if isinstance(items, set) else [items]
    return [] if items is None else as_list(items, f"a list for {name}")


@dataclass
class Sheet:
    header: list[Hashable]  # which is empty if the source has none
    columns: list[Sequence[Any]]
    kinds: list[Kind]
    lines: Sequence[int] = ()  # of each row, in a file
    notes: list[str] = field(default_factory=list)
    targets: int = 0  # how many of the last columns the source itself gives as targets
    is_frame: bool = False
    trained: dict[int, Column] = field(default_factory=dict)  # what the columns of new rows must be

    def title(self, k: int) -> str:
        """What the source calls a column, if anything."""
        return str(self.header[k]) if self.header else ""

    @cached_property
    def names(self) -> list[str]:
        """A different one for each column."""
        return distinct([self.title(k) or f"column {k + 1}" for k in range(len(self.columns))])

    def column_place(self, k: int) -> str:
        return f"column {k + 1}" + (f" ({shorten(self.title(k))})" if self.title(k) else "")

    def row_place(self, n: int) -> str:
        return f"line {self.lines[n]}" if self.lines else f"row {n + 1}"

    def stop(self, k: int, cause: str, *remedies: str, cell: object = None) -> InputError:
        """An error at a column, or at its first such cell. A remedy may be an option's name."""
        place = f"{self.column_place(k)}:"
        if cell is not None:
            n = next(n for n, other in enumerate(self.columns[k]) if other is cell or other == cell)
            place = f"{self.row_place(n)}, {place} {shorten(repr(cell))}"
        options = {x: f"give --{x} {k + 1} {effect}" for x, effect in COLUMN_OPTIONS.items()}
        ways = [options.get(x, x) for x in remedies if not (self.trained and x in options)]
        advice = f"; {', or '.join(ways)}" if ways else ""
        return InputError(with_encoding_advice(f"{place} {cause}{advice}"))

    def find(self, wanted: ColumnName) -> int:
        """A column by its name, or by its number from 1. A DataFrame's labels come first."""
        matches = {k for k, label in enumerate(self.header) if label == wanted}
        if not matches and not isinstance(wanted, Integral):
            folded = ((fold(self.title(k)), fold(name)) for k, name in enumerate(self.names))
            matches = {k for k, names in enumerate(folded) if fold(str(wanted)) in names}
        if not (self.is_frame and (matches or any(isinstance(x, Integral) for x in self.header))):
            matches |= {k for k in range(len(self.columns)) if str(k + 1) == str(wanted).strip()}
        if len(matches) != 1:
            cause = "more than one column is" if matches else "there is no column"
            raise InputError(f"{cause} {reprlib.repr(wanted)}; {self.listing()}")
        return matches.pop()

    def listing(self) -> str:
        titles = (shorten(self.title(k), 30) for k in range(len(self.columns)))
        numbered = (x if self.is_frame else f"{n} {x}".strip() for n, x in enumerate(titles, 1))
        return with_encoding_advice(f"the columns are {shorten(', '.join(numbered), 2000)}")


def with_encoding_advice(message: str) -> str:
    return f"{message}. {NOT_UTF_8}" if re.search(ESCAPE, message) else message


def distinct(names: list[str]) -> list[str]:
    """The names, with (2), (3) and so on after those that come again."""
    taken: dict[str, None] = {}
    copies: Counter[str] = Counter()
    for name in names:
        unique = name
        while unique in taken:
            copies[name] += 1
            unique = f"{name} ({copies[name] + 1})"
        taken[unique] = None
    return list(taken)
