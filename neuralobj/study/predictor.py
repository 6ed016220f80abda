"""A fitted recipe that takes and gives a table's own units and labels."""

from collections.abc import Iterable, Mapping
from typing import Any

from neuralobj.data.examples import as_list, check_number, is_number, to_python
from neuralobj.errors import InputError, counted, errors_at, shorten
from neuralobj.study.recipes import Fitted
from neuralobj.tables.cells import MISSING, MISSING_NUMBER, fold, read_number
from neuralobj.tables.table import Column, Encoded, encode_row


def answers(fitted: Fitted, targets: list[Column], rows: list[Encoded]) -> list[Any]:
    """For each encoded row: a label, a number, or for several targets a list of numbers."""
    outputs = fitted.predict(rows)
    if targets[0].labels:
        return list(map(targets[0].decode, outputs))
    return [o[0] for o in outputs] if len(targets) == 1 else outputs


class Predictor:
    """Call it with one row, or a list of them. A row is a list, or a dict by column name."""

    def __init__(self, inputs: list[Column], targets: list[Column], fitted: Fitted) -> None:
        self._inputs, self._targets, self._fitted = inputs, targets, fitted
        self._labels = [
            {key(label): label for key in (fold, str) for label in column.labels}
            for column in inputs
        ]

    def __repr__(self) -> str:
        return f"<predictor of {self._targets[0].name} from {self._names()}>"

    def _names(self) -> str:
        return shorten(", ".join(column.name for column in self._inputs), 500)

    def __call__(self, rows: Any) -> Any:
        if hasattr(rows, "to_dict"):  # pandas: by name, not by position
            rows = rows.to_dict("records") if rows.ndim == 2 else rows.to_dict()
        if isinstance(rows, Mapping | str) or is_number(rows):
            return self([rows if isinstance(rows, Mapping) else [rows]])[0]
        rows = as_list(rows, "a row, or a list of rows")
        if not rows or isinstance(rows[0], str) or not isinstance(rows[0], Iterable):
            return self([rows])[0]
        encoded = []
        for n, row in enumerate(rows, 1):
            with errors_at(f"row {n}"):
                values = map(_value, self._inputs, self._labels, self._cells(row))
                encoded.append(encode_row(self._inputs, values))
        return answers(self._fitted, self._targets, encoded)

    def _cells(self, row: Any) -> list[Any]:
        if isinstance(row, Mapping):
            named = {fold(str(name)): value for name, value in row.items()}
            try:
                return [named[fold(column.name)] for column in self._inputs]
            except KeyError as absent:
                raise InputError(f"has no {absent}; give None for a missing value") from None
        cells = as_list(row, "a row")
        if len(cells) != len(self._inputs):
            raise InputError(f"has {counted(len(cells), 'value')}; expected {self._names()}")
        return cells


def _value(column: Column, labels: dict[str, str], cell: Any) -> Any:
    cell = to_python(cell)
    if cell is None or (not isinstance(cell, str) and fold(str(cell)) in MISSING):  # NaN, pd.NA
        return None
    if labels:
        word = str(cell) if str(cell) in labels else fold(str(cell))
        if word in labels or word in MISSING:
            return labels.get(word)
        known = shorten(", ".join(column.labels), 200)
        raise InputError(f"{column.name} is {cell!r}, which is none of {known}")
    if isinstance(cell, str):
        if fold(cell) in MISSING_NUMBER:
            return None
        reading = read_number(cell)
        if reading and reading.unit in ("", column.unit):
            cell = reading.values.get(column.decimal_mark, max(reading.values.values()))
    try:
        return float(check_number(cell))
    except InputError as error:
        raise type(error)(f"{column.name}: {error}") from None
