"""read_data: decides what each column of a file is, and makes a Table of them."""

import os
import re
from collections import Counter
from itertools import compress
from numbers import Integral

from neuralobj import limits
from neuralobj.data.signatures import FilePath
from neuralobj.data.text_files import read_text
from neuralobj.errors import InputError, errors_at, shorten
from neuralobj.tables.cells import (
    MISSING,
    MISSING_NUMBER,
    Quantity,
    bare_numbers,
    decimal_marks,
    fold,
    read_number,
)
from neuralobj.tables.grid import read_grid
from neuralobj.tables.table import Column, Table

LISP_SUFFIXES = {".scm", ".ss", ".rkt", ".lisp", ".lsp", ".cl"}

_LISP_START = re.compile(r"#\||#lang|'\s*\(|\(\s*(?:\(|#\(|def|set[qf]|$)", re.IGNORECASE)
_ID_NAME = re.compile(r"(?i:^(?:|#|no\.?|nr\.?|row|index|unnamed.*)$|(?<![a-z])id\b)|[a-z]I[dD]$")
_QUANTITY_NAME = re.compile(
    r"^[xt]\d?$|(?<![a-z])(?:time|second|minute|hour|day|week|month|year|age|dose|step|level)s?\b",
    re.I,
)
_DATE_OR_TIME = re.compile(r"\d{1,4}([-/.])\d\d?\1\d|\d\d?:\d\d")
_HUNDREDS = re.compile(r"\D{0,2}[1-9]\d\d\D{0,7}")


def read_data(path: FilePath, *, target: str | int | None = None) -> Table:
    """A table, or a Scheme or Lisp data file. `target` is a column's name, or its number from 1."""
    with errors_at(path):
        text = read_text(path)
        first = re.search(r"^[ \t]*([^;\s].*)", text, re.MULTILINE)
        suffix = os.path.splitext(path)[1].lower()
        if suffix not in LISP_SUFFIXES and not (first and _LISP_START.match(first[1])):
            return parse_table(text, target)
        if target is not None:
            raise InputError("Scheme and Lisp data already say what the targets are; give none")
        return Table.from_examples(text)


def parse_table(text: str, target: str | int | None) -> Table:
    header, rows, notes = read_grid(text, fold(target) if isinstance(target, str) else "")
    lines, columns = [row.line for row in rows], list(zip(*(row.cells for row in rows)))
    given = header or [""] * len(columns)
    names = [name or f"column {n}" for n, name in enumerate(given, 1)]
    goal = _find_target(target, names)
    bare = list(map(bare_numbers, columns))
    readings = [
        {} if numbers else {cell: read_number(cell) for cell in set(cells)}
        for cells, numbers in zip(columns, bare)
    ]
    numeric = [bool(found) and _is_numeric(cells, found) for cells, found in zip(columns, readings)]
    marks = set().union(*(decimal_marks(found.values()) for found in compress(readings, numeric)))
    marks |= {"." for cells in compress(columns, bare) if "." in "".join(cells)}
    inputs, targets, identifiers = [], [], []
    for k, cells in enumerate(columns):
        place = f"column {k + 1} ({shorten(names[k])})" if given[k] else f"column {k + 1}"
        if k != goal and header and _ID_NAME.search(given[k]) and _mostly_distinct(cells):
            identifiers.append(place)
            continue
        if numbers := bare[k]:
            column = Column(names[k], numbers)
        elif numeric[k]:
            column = _numbers(names[k], cells, readings[k], marks, lines, place)
        else:
            column = _categories(names[k], cells)
        if k == goal:
            targets.append(_checked_target(column, place))
        elif all(value is None for value in column.values):
            if given[k]:
                notes.append(f"Left out {place}, which is empty.")
        elif column.labels and len(set(column.values)) == 1:
            notes.append(f"Left out {place}, which has the same word in every row.")
        elif len(column.labels) > 2 and all(map(_DATE_OR_TIME.match, column.labels)):
            notes.append(f"Left out {place}, which holds dates or times; give them as numbers.")
        elif _names_rows(column) or (len(columns) > 2 and _counts_rows(column)):
            identifiers.append(place)
        else:
            inputs.append(column)
        if column.labels and column in (*inputs[-1:], *targets):
            notes += _merged(column, cells, place)
    notes += [f"Left out {place}, which only identifies rows." for place in identifiers]
    if not inputs:
        raise InputError(" ".join(["no column is left as an input.", *notes]))
    return Table(inputs, targets, notes)


def _find_target(target: object, names: list[str]) -> int:
    wanted = fold(str(target))
    named = [k for k, name in enumerate(names) if fold(name) == wanted]
    numbered = [k for k in range(len(names)) if str(k + 1) == wanted]
    matches = numbered if isinstance(target, Integral) else sorted({*named, *numbered})
    if target is not None and len(matches) == 1:
        return matches[0]
    if target is None:
        cause = "say which column is the target, by name or number"
    else:
        cause = f"{'more than one column is' if matches else 'there is no column'} {target!r}"
    listed = ", ".join(
        f"{n}" if name == f"column {n}" else f"{n} {shorten(name, 30)}"
        for n, name in enumerate(names, 1)
    )
    raise InputError(f"{cause}; the columns are {shorten(listed, 2000)}")


def _is_numeric(cells: tuple[str, ...], readings: dict[str, Quantity | None]) -> bool:
    """Whether the column is meant as numbers, so that any word in it is a slip."""
    counts = Counter(cells)
    counts = Counter(
        {c: n for c, n in counts.items() if readings[c] or fold(c) not in MISSING_NUMBER}
    )
    units: Counter[str | None] = Counter()
    for cell, count in counts.items():
        units[reading.unit if (reading := readings[cell]) else None] += count
    if units[None] * 2 >= counts.total():
        return False
    graded = len(counts) <= 10 and min(units.values()) > max(1, counts.total() / 20)
    return len(units) == 1 or not graded  # 2, 3, 4, more and 1st, 2nd, 3rd are categories


def _numbers(
    name: str,
    cells: tuple[str, ...],
    readings: dict[str, Quantity | None],
    table_marks: set[str],
    lines: list[int],
    place: str,
) -> Column:
    marks = decimal_marks(readings.values()) or table_marks
    if len(marks) > 1:
        votes = Counter(mark for cell in cells for mark in decimal_marks([readings[cell]]))
        marks = {mark for mark, _ in votes.most_common(1)}
    units = Counter(reading.unit for cell in cells if (reading := readings[cell]))
    unit, mark = units.most_common(1)[0][0], "," if marks == {","} else "."
    # With nothing else to go by, 1.250 beside 950 is as likely to be 1250 as 1.25.
    unsure = not marks and (table_marks or any(_HUNDREDS.fullmatch(cell) for cell in readings))
    values: dict[str, float | None] = {}
    for cell in dict.fromkeys(cells):
        reading, cause = readings[cell], ""
        if reading is None:
            if fold(cell) not in MISSING_NUMBER:
                cause = "is not a finite number, though the rest are"
        elif reading.unit != unit:
            cause = "has another unit than the rest of the column"
        elif mark not in reading.values:
            cause = f"does not have the decimal mark {mark!r}, as the rest do"
        elif len(set(reading.values.values())) > 1 and (unsure or (not marks and "," in cell)):
            cause = "could have a decimal mark or a thousands mark; write it like 1250 or 1.2500"
        if cause:
            raise InputError(f"line {lines[cells.index(cell)]}, {place}: {shorten(cell)!r} {cause}")
        values[cell] = reading.values[mark] if reading else None
    return Column(name, list(map(values.__getitem__, cells)), unit=unit, decimal_mark=mark)


def _categories(name: str, cells: tuple[str, ...]) -> Column:
    """Each category goes by its commonest spelling."""
    keys = {
        c: fold(c).rstrip(".") for c, _ in Counter(cells).most_common() if fold(c) not in MISSING
    }
    if len(set(keys.values())) == 1:  # the letter case is all that there is, as in AA, Aa and aa
        keys = {cell: cell for cell in keys}
    spellings: dict[str, str] = {}
    labels = {cell: spellings.setdefault(key, cell) for cell, key in keys.items()}
    return Column(name, list(map(labels.get, cells)), tuple(map(spellings.get, sorted(spellings))))


def _merged(column: Column, cells: tuple[str, ...], place: str) -> list[str]:
    pairs = dict(zip(cells, column.values)).items()
    merged = [f"{cell!r} as {label!r}" for cell, label in pairs if label not in (None, cell)]
    return [f"In {place}, took {shorten(', '.join(merged), 200)}."] if merged else []


def _mostly_distinct(cells: tuple[str, ...]) -> bool:
    return len(set(cells)) > max(2, len(cells) / 2)


def _names_rows(column: Column) -> bool:
    filled, distinct = len(column.values) - column.values.count(None), len(column.labels)
    rare = distinct > max(10, filled / 2) or distinct == filled > 4
    return rare or distinct > limits.CATEGORIES


def _counts_rows(column: Column) -> bool:
    count = len(column.values)
    if _QUANTITY_NAME.search(column.name):
        return False
    return count >= 10 and any(column.values == list(range(n, n + count)) for n in (0, 1))


def _checked_target(column: Column, place: str) -> Column:
    if all(value is None for value in column.values):
        raise InputError(f"the target, {place}, is empty")
    if _names_rows(column):
        raise InputError(f"the target, {place}, has too many different words to be classes")
    return column
