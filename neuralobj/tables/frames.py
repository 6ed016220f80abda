"""Data that has types of its own: DataFrames, and (X, y)."""

import math
from collections.abc import Iterable, Sequence
from datetime import date, time, timedelta
from typing import Any

from neuralobj.data.examples import as_list, check_number, is_number
from neuralobj.errors import InputError, counted
from neuralobj.tables.sheet import Kind, Sheet
from neuralobj.tables.table import Column

_PLAIN = (str, int, bool)
_GAP_TYPES = ("NAType", "NaTType")  # pandas', which need not be installed


def is_frame(data: object) -> bool:
    return hasattr(data, "columns") and hasattr(data, "dtypes")


def is_pair(data: object) -> bool:
    """Whether it is (X, y), and not two examples, which have two parts each."""
    if not (isinstance(data, tuple) and len(data) == 2 and hasattr(data[0], "__len__")):
        return False
    return len(data[0]) != 2 or hasattr(data[0], "shape")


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
    is_categorical = str(getattr(series, "dtype", "")).lower().startswith(("categor", "enum"))
    return "categories" if is_categorical else "values"


def frame_sheet(frame: Any) -> Sheet:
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
        names = y.columns if is_frame(y) else [name] * len(targets)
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


def holds_dates(values: Iterable[Any]) -> bool:
    return isinstance(next((x for x in values if x is not None), None), date | time | timedelta)


def typed_numbers(sheet: Sheet, k: int) -> list[Any]:
    """The values, checked. Ints stay ints, since they may turn out to be classes."""
    numbers = []
    for value in sheet.columns[k]:
        if value is None or (type(value) is float and math.isfinite(value)):
            numbers.append(value)
            continue
        try:
            number = float(check_number(value))
        except InputError:
            raise sheet.complaint(k, value, "is not a finite number") from None
        numbers.append(value if type(value) is int else number)
    return numbers


def typed_column(sheet: Sheet, k: int, name: str, is_target: bool) -> Column:
    """Numbers if its type is a number's, and otherwise categories, exactly as they are."""
    values, kind = list(sheet.columns[k]), sheet.kinds[k]
    by_type = {type(value): value for value in values if value is not None}.values()
    others = [value for value in by_type if isinstance(value, bool) or not is_number(value)]
    if kind == "number" or (kind == "values" and not others):
        return Column(name, typed_numbers(sheet, k), as_given=True)
    if kind == "values" and len(others) < len(by_type) and not is_target:
        cause = f"stands among numbers; mend it, or name {name} in categories or ignore"
        raise sheet.complaint(k, others[0], cause)
    try:
        labels = list(dict.fromkeys(value for value in values if value is not None))
    except TypeError:
        raise sheet.complaint(k, others[0], "is neither a number nor a label") from None
    try:
        labels = sorted(labels)
    except TypeError:
        labels = sorted(labels, key=str)
    return Column(name, values, tuple(labels), as_given=True)
