"""read_data: from a file, a DataFrame or (X, y) to a Table, by the rules and the options."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Protocol

from neuralobj.data.text_files import FilePath, read_text
from neuralobj.errors import InputError, InputTypeError, errors_at
from neuralobj.tables import frames
from neuralobj.tables.arff import is_arff, read_arff
from neuralobj.tables.grid import Grid
from neuralobj.tables.roles import table_of
from neuralobj.tables.sheet import COLUMN_OPTIONS, ColumnName, Options
from neuralobj.tables.sources import examples_in
from neuralobj.tables.table import Table

if TYPE_CHECKING:
    from typing_extensions import Unpack


class DataFrame(Protocol):
    """pandas' or polars'."""

    @property
    def columns(self) -> Iterable[ColumnName]: ...


Source = FilePath | DataFrame | tuple[Iterable[object], Iterable[object]]


def read_data(path: Source, *, target: ColumnName = None, **options: Unpack[Options]) -> Table:
    """A table, ARFF, FANN, Scheme or Lisp file, a DataFrame, or (X, y). Print it to see how.

    `target` is a column's name, or its number from 1. `ignore`, `numbers` and `categories` list
    columns, and rows that share a value of `group` stay in one fold. `header` is a line or 0 for
    none, and `skip` and `keep` list lines that are not data, or are. `encoding` is the file's, and
    `variable` names a Lisp data set.
    """
    if frames.is_frame(path) or (isinstance(path, tuple) and len(path) == 2):
        refuse_options(options, "a DataFrame or (X, y)", *COLUMN_OPTIONS)
        sheet = frames.pair_sheet(*path) if isinstance(path, tuple) else frames.frame_sheet(path)
        return table_of(sheet, target, options)
    if not isinstance(path, str | os.PathLike):
        raise InputTypeError(f"expected a path, a DataFrame or (X, y), not {type(path).__name__}")
    with errors_at(path):
        return parse_table(read_text(path, options.get("encoding")), target, options, path)


def parse_table(text: str, target: ColumnName, options: Options, path: FilePath = "") -> Table:
    if table := examples_in(text, path, options.get("variable")):
        if target is not None:
            raise InputError("Scheme, Lisp and FANN data say what the targets are; give none")
        refuse_options(options, "Scheme, Lisp or FANN data", "variable", "encoding")
        return table
    if is_arff(text):
        refuse_options(options, "an ARFF file", "encoding", *COLUMN_OPTIONS)
        return table_of(read_arff(text), target, options)
    refuse_options(options, "a table", "header", "skip", "keep", "encoding", *COLUMN_OPTIONS)
    sheet = Grid(text, target if isinstance(target, str) else "", options).sheet()
    return table_of(sheet, target, options)


def refuse_options(options: Options, source: str, *allowed: str) -> None:
    for name, value in options.items():
        if name not in Options.__annotations__:
            raise InputTypeError(f"there is no option {name!r}")
        if name not in allowed and value is not None and value not in ([], ()):
            raise InputError(f"{name} does not apply to {source}")
