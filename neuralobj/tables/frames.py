"""Data that has types of its own: DataFrames, and (X, y)."""

import math
from collections.abc import Sequence, Sized
from typing import Any

from neuralobj.data.examples import as_list, is_number
from neuralobj.errors import InputError, counted
from neuralobj.tables.sheet import Kind, Sheet

_PLAIN = (str, int, bool)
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
    if type(value) in _PLAIN:
        return value
    if type(value).__name__ in _GAP_TYPES:
        return None
    if type(value).__module__ == "numpy":
        value = value.tolist()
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


def _array_columns(data: Any, name: str) -> list[Sequence[Any]]:
    """The columns of a list of rows. A flat list is one."""
    if is_frame(data):
        return frame_sheet(data).columns
    rows = _values(data)
    if not rows or not isinstance(rows[0], list | tuple):
        return [rows]
    for n, row in enumerate(rows, 1):
        if not isinstance(row, list | tuple) or len(row) != len(rows[0]):
            raise InputError(f"{name}, row {n}: expected {counted(len(rows[0]), 'value')}")
    if name == "y" and len(rows[0]) > 1 and not all(is_number(x) for row in rows for x in row):
        return [rows]  # labels that are tuples
    return list(map(_values, zip(*rows)))


def pair_sheet(x: Any, y: Any) -> Sheet:
    targets = _array_columns(y, "y")
    if is_frame(x):
        sheet = frame_sheet(x)
        name = getattr(y, "name", None) or "target"
        names = (frame_sheet(y).header or ()) if is_frame(y) else [name] * len(targets)
        sheet.header = [*(sheet.header or ()), *names]
    else:
        columns = _array_columns(x, "X")
        sheet = Sheet(None, columns, ["values"] * len(columns))
    counts = [len(columns[0]) if columns else 0 for columns in (sheet.columns, targets)]
    if counts[0] != counts[1] or not targets:
        raise InputError(f"X has {counted(counts[0], 'row')}, and y has {counts[1]}")
    sheet.columns += targets
    sheet.kinds += [_kind(y)] * len(targets)
    sheet.targets = len(targets)
    return sheet
