"""Data that has types of its own: DataFrames, and (X, y)."""

import math
from collections.abc import Sequence, Sized
from typing import Any

from neuralobj.data.examples import as_list, is_number
from neuralobj.errors import InputError, counted
from neuralobj.tables.sheet import Kind, Sheet

_PLAIN = (str, int, bool, float)
_GAP_TYPES = ("NAType", "NaTType")  # pandas', which need not be installed


def is_frame(data: object) -> bool:
    """Its class is asked, since a polars LazyFrame would set to work."""
    return hasattr(type(data), "columns") and hasattr(type(data), "dtypes")


def is_pair(data: object) -> bool:
    """Whether it is (X, y), and not two examples, which have two parts each."""
    x = data[0] if isinstance(data, tuple) and len(data) == 2 else None
    return is_frame(x) or hasattr(x, "shape") or (isinstance(x, Sized) and len(x) != 2)


def plain_value(value: Any) -> Any:
    """As one of Python's own types where it is NumPy's, and None if it is missing."""
    if type(value) not in _PLAIN:
        if type(value).__name__ in _GAP_TYPES:
            return None
        value = value.tolist() if type(value).__module__ == "numpy" else value
    return None if isinstance(value, float) and math.isnan(value) else value


def _values(series: Any) -> list[Any]:
    items = series.to_list() if hasattr(series, "to_list") else as_list(series, "a list of values")
    return list(map(plain_value, items))


def _kind(series: Any) -> Kind:
    dtype = str(getattr(series, "dtype", "")).lower()
    if dtype.startswith(("date", "time", "period", "duration")):
        return "dates"
    return "categories" if dtype.startswith(("categor", "enum")) else "values"


def frame_sheet(frame: Any) -> Sheet:
    frame = frame.collect() if hasattr(type(frame), "collect") else frame  # a LazyFrame
    is_pandas = hasattr(frame, "iloc")
    series = [column for _, column in frame.items()] if is_pandas else frame.get_columns()
    kinds = list(map(_kind, series))
    return Sheet(list(frame.columns), list(map(_values, series)), kinds, is_frame=True)


def _sheet(data: Any, name: str) -> Sheet:
    """Of a DataFrame, a list of rows, or a flat list, which is one column."""
    if is_frame(data):
        return frame_sheet(data)
    rows = _values(data)
    columns: list[Sequence[Any]] = [rows]
    if rows and isinstance(rows[0], list | tuple):
        for n, row in enumerate(rows, 1):
            if not isinstance(row, list | tuple) or len(row) != len(rows[0]):
                raise InputError(f"{name}, row {n}: expected {counted(len(rows[0]), 'value')}")
        # The labels in y may be tuples.
        if name == "X" or len(rows[0]) < 2 or all(is_number(x) for row in rows for x in row):
            columns = list(map(_values, zip(*rows)))
    return Sheet([], columns, [_kind(data)] * len(columns))


def pair_sheet(x: Any, y: Any) -> Sheet:
    sheet, targets = _sheet(x, "X"), _sheet(y, "y")
    counts = [len(its.columns[0]) if its.columns else 0 for its in (sheet, targets)]
    if counts[0] != counts[1] or not targets.columns:
        raise InputError(f"X has {counted(counts[0], 'row')}, and y has {counts[1]}")
    sheet.targets = len(targets.columns)
    sheet.columns += targets.columns
    sheet.kinds += targets.kinds
    if sheet.header:
        sheet.header += targets.header or [getattr(y, "name", None) or "target"] * sheet.targets
    return sheet
