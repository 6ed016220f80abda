"""What every source is first read into: names and columns of cells, with nothing yet left out."""

import re
import reprlib
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any, Literal, TypedDict

from neuralobj.data.examples import as_list
from neuralobj.errors import InputError, shorten, visible
from neuralobj.tables.cells import ESCAPE, fold

ColumnName = Hashable  # a name, a number from 1, or a DataFrame's label
Kind = Literal["number", "categories", "dates", "text", "values"]  # rules decide the last two

NOT_UTF_8 = "The \\x codes come from a file that is not UTF-8; give --encoding cp1252, or its own"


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
    header: Sequence[Hashable] | None
    columns: list[Sequence[Any]]
    kinds: list[Kind]
    lines: Sequence[int] = ()  # of each row, in a file
    notes: list[str] = field(default_factory=list)
    targets: int = 0  # how many of the last columns the source itself gives as targets
    is_frame: bool = False

    def title(self, k: int) -> str:
        """What the source calls a column, if anything."""
        return str(self.header[k]) if self.header else ""

    @property
    def names(self) -> list[str]:
        """A different one for each column."""
        count = len(self.columns)
        return distinct([self.title(k) or f"column {k + 1}" for k in range(count)])

    def column_place(self, k: int) -> str:
        return f"column {k + 1}" + (f" ({visible(shorten(x))})" if (x := self.title(k)) else "")

    def row_place(self, n: int) -> str:
        return f"line {self.lines[n]}" if self.lines else f"row {n + 1}"

    def complaint(self, k: int, cell: object, cause: str) -> InputError:
        """An error at the first row that has this cell."""
        n = next(n for n, other in enumerate(self.columns[k]) if other is cell or other == cell)
        place = f"{self.row_place(n)}, {self.column_place(k)}"
        message = f"{place}: {shorten(repr(cell))} {cause}"
        return InputError(message + encoding_advice(message))

    def find(self, wanted: ColumnName) -> int:
        """A column by its name, or by its number from 1. A DataFrame's labels come first."""
        places = range(len(self.columns))
        labels = list(self.header or ()) if self.is_frame else []
        matches = [k for k, label in enumerate(labels) if label == wanted]
        if not matches and not isinstance(wanted, Integral):
            matches = [k for k in places if self.title(k) == wanted]
            matches = matches or [k for k in places if fold(self.title(k)) == fold(str(wanted))]
            matches = matches or [k for k, name in enumerate(self.names) if name == wanted]
        if not (self.is_frame and (matches or any(isinstance(x, Integral) for x in labels))):
            matches += [k for k in places if str(k + 1) == str(wanted).strip()]
        if len(set(matches)) != 1:
            cause = "more than one column is" if matches else "there is no column"
            raise InputError(f"{cause} {reprlib.repr(wanted)}; {self.listing()}")
        return matches[0]

    def listing(self) -> str:
        titles = (shorten(self.title(k), 30) for k in range(len(self.columns)))
        numbered = (x if self.is_frame else f"{n} {x}".strip() for n, x in enumerate(titles, 1))
        names = shorten(", ".join(numbered), 2000)
        return f"the columns are {names}{encoding_advice(names)}"


def encoding_advice(message: str) -> str:
    return f". {NOT_UTF_8}" if re.search(ESCAPE, message) else ""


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
