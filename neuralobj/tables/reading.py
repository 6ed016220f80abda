"""read_data: from a file, a DataFrame or (X, y) to a Table, by the rules and the options."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Protocol

from neuralobj import limits
from neuralobj.data.examples import as_list
from neuralobj.data.settings import check_int
from neuralobj.data.signatures import FilePath
from neuralobj.data.text_files import read_text
from neuralobj.errors import InputError, InputTypeError, errors_at, shorten
from neuralobj.tables import frames, text_columns
from neuralobj.tables.arff import is_arff, read_arff
from neuralobj.tables.codes import without_codes
from neuralobj.tables.grid import read_grid
from neuralobj.tables.identifiers import HOLDS_DATES, names_groups, names_rows, why_left_out
from neuralobj.tables.sheet import ColumnName, Kind, Options, Sheet
from neuralobj.tables.sources import examples_in
from neuralobj.tables.table import Column, Table

if TYPE_CHECKING:
    from typing_extensions import Unpack

OVERRULING: dict[str, Kind] = {"ignore": "ignore", "numbers": "number", "categories": "categories"}


class DataFrame(Protocol):
    """pandas' or polars'."""

    @property
    def columns(self) -> Iterable[ColumnName]: ...


Source = FilePath | DataFrame | tuple[Iterable[object], Iterable[object]]


def read_data(path: Source, *, target: ColumnName = None, **options: Unpack[Options]) -> Table:
    """A table, ARFF, FANN, Scheme or Lisp file, a DataFrame, or (X, y). Print it to see how.

    `target` is a column's name, or its number from 1. `ignore`, `numbers` and `categories` list
    columns, `header` is a line or 0 for none, and `variable` names a Lisp data set.
    """
    if frames.is_frame(path) or (isinstance(path, tuple) and len(path) == 2):
        refuse_options(options, "a DataFrame or (X, y)", *OVERRULING)
        sheet = frames.pair_sheet(*path) if isinstance(path, tuple) else frames.frame_sheet(path)
        return _table(sheet, target, options)
    if not isinstance(path, str | os.PathLike):
        raise InputTypeError(f"expected a path, a DataFrame or (X, y), not {type(path).__name__}")
    with errors_at(path):
        return parse_table(read_text(path), target, options, path)


def parse_table(text: str, target: ColumnName, options: Options, path: FilePath = "") -> Table:
    if table := examples_in(text, path, options.get("variable")):
        if target is not None:
            raise InputError("Scheme, Lisp and FANN data say what the targets are; give none")
        refuse_options(options, "Scheme, Lisp or FANN data", "variable")
        return table
    if is_arff(text):
        refuse_options(options, "an ARFF file", *OVERRULING)
        return _table(read_arff(text), target, options)
    refuse_options(options, "a table", "header", *OVERRULING)
    header = options.get("header")
    header = None if header is None else check_int("header", header, 0)
    name = target if isinstance(target, str) else ""
    sheet = read_grid(text, name, header, _listed(options.get("categories")))
    return _table(sheet, target, options)


def refuse_options(options: Options, source: str, *allowed: str) -> None:
    for name, value in options.items():
        if name not in Options.__annotations__:
            raise InputTypeError(f"there is no option {name!r}")
        if name not in allowed and value is not None and value not in ([], ()):
            raise InputError(f"{name} does not apply to {source}")


def _listed(columns: object) -> list[ColumnName]:
    if isinstance(columns, str | int | set):
        return list(columns) if isinstance(columns, set) else [columns]
    return [] if columns is None else as_list(columns, "a list of columns")


def _overrule(sheet: Sheet, options: Options) -> None:
    given: dict[int, str] = {}
    for option, kind in OVERRULING.items():
        for k in map(sheet.find, _listed(options.get(option))):
            if given.setdefault(k, option) != option:
                raise InputError(f"{sheet.column_place(k)} is in both {given[k]} and {option}")
            sheet.kinds[k] = kind


def _targets(sheet: Sheet, target: ColumnName) -> range:
    if sheet.targets and target is not None:
        raise InputError("y is the target; give no other")
    if sheet.targets:
        return range(len(sheet.columns) - sheet.targets, len(sheet.columns))
    if target is None:
        raise InputError(f"say which column is the target, by name or number; {sheet.listing()}")
    k = sheet.find(target)
    return range(k, k + 1)


def _columns(sheet: Sheet, goals: range, is_text: bool) -> dict[int, Column]:
    """By their places, without those that are to be ignored."""
    names = {k: name for k, name in enumerate(sheet.names) if sheet.kinds[k] != "ignore"}
    numeric = {k for k in names if sheet.kinds[k] == "number"}
    if is_text:
        undecided = [k for k in names if sheet.kinds[k] == "text"]
        for k in undecided:
            text_columns.check_unmerged(sheet, k)
        numeric |= {k for k in undecided if text_columns.is_numeric(sheet.columns[k])}
    else:  # text that is said to be numbers is read as a file's is
        numeric = {k for k in numeric if any(isinstance(x, str) for x in sheet.columns[k])}
        for k in numeric:
            sheet.columns[k] = ["" if x is None else str(x) for x in sheet.columns[k]]
    marks = {text_columns.decimal_mark(sheet.columns[k]) for k in numeric} - {""}
    columns = {}
    for k, name in names.items():
        if k in numeric:
            columns[k] = text_columns.read_numbers(sheet, k, name, marks)
        elif is_text:
            columns[k] = text_columns.read_categories(sheet, k, name)
        else:
            columns[k] = frames.typed_column(sheet, k, name, k in goals)
        if sheet.kinds[k] in ("text", "values") and not columns[k].labels:
            columns[k] = without_codes(sheet, k, columns[k])
    return columns


def _table(sheet: Sheet, target: ColumnName, options: Options) -> Table:
    goals, is_text = _targets(sheet, target), "text" in sheet.kinds
    _overrule(sheet, options)
    columns, inputs, notes = _columns(sheet, goals, is_text), [], sheet.notes
    grouping = _ids_that_repeat(sheet, columns, goals)
    for k in range(len(sheet.columns)):
        place = sheet.column_place(k)
        with errors_at(f"the target, {place}" if k in goals else place):
            if k in goals:
                is_declared = sheet.targets > 0 or sheet.kinds[k] == "categories"
                _check_target(columns.get(k), is_declared, len(goals))
                if sheet.kinds[k] == "text":
                    _check_na(sheet, k, columns[k])
            elif k in grouping:
                folds = "; each group stays in one fold" if k == grouping[0] else ""
                notes.append(f"Left out {place}, which identifies groups of rows{folds}.")
                continue
            elif reason := _why_left_out(sheet, k, columns, goals):
                if reason != "is empty" or sheet.title(k):
                    notes.append(f"Left out {place}, which {reason}.")
                continue
            else:
                inputs.append(columns[k])
            if len(columns[k].labels) > limits.CATEGORIES:
                raise InputError(f"has more than the limit of {limits.CATEGORIES} categories")
        if is_text and columns[k].labels:
            pairs = dict(zip(sheet.columns[k], columns[k].values)).items()
            if merged := [f"{x!r} as {label!r}" for x, label in pairs if label not in (None, x)]:
                notes.append(f"In {place}, took {shorten(', '.join(merged), 200)}.")
    if not inputs:
        advice = "--numbers or --categories keeps a column."
        raise InputError(" ".join(["no column is left as an input.", *notes, advice]))
    targets, ids = [columns[k] for k in goals], tuple(columns[k] for k in grouping)
    return Table(inputs, targets, notes, sheet.names, bool(sheet.header), ids)


def _ids_that_repeat(sheet: Sheet, columns: dict[int, Column], goals: range) -> list[int]:
    """Their places, with the largest groups first, such as teachers before their courses."""
    others = [k for k in columns if k not in goals]
    undecided = [k for k in others if sheet.kinds[k] not in ("number", "categories")]
    if not sheet.header or len(others) == 1:
        return []
    found = [k for k in undecided if names_groups(columns[k], sheet.title(k))]
    return sorted(found, key=lambda k: len(set(columns[k].values)))


def _why_left_out(sheet: Sheet, k: int, columns: dict[int, Column], goals: range) -> str:
    if k not in columns:
        return "is to be ignored"
    column = columns[k]
    if all(value is None for value in column.values):
        return "is empty"
    is_array = sheet.kinds[k] == "values" and not sheet.header
    if sheet.kinds[k] in ("number", "categories") or (is_array and not column.labels):
        return ""
    if frames.holds_dates(column.labels):
        return HOLDS_DATES
    title, is_alone = sheet.title(k) if sheet.header else None, len(columns) - len(goals) == 1
    return why_left_out(column, title, k + 1, columns.get(goals[0], column), is_alone)


def _check_target(column: Column | None, is_declared: bool, targets: int) -> None:
    if column is None:
        raise InputError("it cannot be ignored")
    if all(value is None for value in column.values):
        raise InputError("it is empty")
    if not is_declared and names_rows(column):
        raise InputError("it has too many different words to be classes; --categories allows them")
    if targets > 1 and (column.labels or None in column.values):
        raise InputError("several targets must all be numbers, with none missing")


def _check_na(sheet: Sheet, k: int, column: Column) -> None:
    """Beside EU and AS, NA may be a class, whose rows would all be lost as having no target."""
    are_codes = column.labels and all(len(x) == 2 and x.isupper() for x in column.labels)
    if are_codes and "NA" in sheet.columns[k]:
        raise InputError(
            f"NA could be a class or a missing value; give --categories {k + 1} for a class, or put"
            " ? in its place"
        )
