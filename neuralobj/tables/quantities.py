"""A column of numbers: its unit, its decimal mark, and codes such as -999 for a missing value."""

import math
import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from typing import Any

from neuralobj.data.examples import check_number
from neuralobj.errors import InputError
from neuralobj.tables.cells import Cells, is_gap, read_number
from neuralobj.tables.rows import SAMPLE
from neuralobj.tables.sheet import Sheet
from neuralobj.tables.table import Column

NINES = {99, 999, 9999, 99_999, 999_999, 99.9, 999.9, 9999.9, 99.99, 999.99, 9999.99}
CODES = NINES | {-x for x in NINES}
FAR = 2  # times the other values' span and size, from which a code is none of them
FEWEST_OTHERS = 7  # values, among which a code can stand out

_HUNDREDS = re.compile(r"\D{0,2}[1-9]\d\d\D{0,7}")
_POINT_CURRENCIES = {"$", "£", "¥", "₹"}  # written with a decimal point


def read_numbers(sheet: Sheet, k: int, text: Cells, marks: set[str]) -> Column:
    """`text` has those of its cells that are text. `marks` are the table's decimal marks."""
    if trained := sheet.trained.get(k):
        unit, usual = trained.unit, trained.decimal_mark
    else:
        counts = Counter(() if text.bare else (x.unit for x in map(read_number, text) if x))
        unit = max(counts, key=counts.__getitem__, default="")
        usual = "." if unit in _POINT_CURRENCIES else ""
    mark = _decimal_mark(sheet, k, text, marks, "." if sheet.kinds[k] == "numbers" else usual)
    # New rows may leave the unit off, but for a file's percent sign: 0.5 could be a half, or 0.5%.
    units = {unit, ""} if trained and (unit, sheet.kinds[k]) != ("%", "text") else {unit}

    def number(cell: Any) -> Any:
        """Ints from Python stay ints, since they may turn out to be classes."""
        if cell is None or (type(cell) is float and math.isfinite(cell)):
            return cell
        cause = "is not a finite number, though the column holds numbers"
        if not isinstance(cell, str):
            with suppress(InputError):
                value = float(check_number(cell))
                return cell if type(cell) is int else value
        elif not (reading := read_number(cell)):
            if is_gap(cell):
                return None
        elif reading.unit not in units:
            fault = "has another unit than" if reading.unit else "lacks the unit of"
            cause = f"{fault} the column's numbers ({unit or 'none'})"
        elif (mark or ".") not in reading.values:
            cause = f"does not have the decimal mark {mark or '.'!r}, as the column's numbers do"
        else:
            return reading.values[mark or "."]
        raise sheet.stop(k, cause, "mend or empty it", "categories", "ignore", cell=cell)

    is_bare = text is sheet.columns[k] and "" in units and text.is_bare(mark)
    values = text.bare if is_bare else list(map(number, sheet.columns[k]))
    return Column(sheet.names[k], values, (), unit, mark, as_given=not text.text)


def _decimal_mark(sheet: Sheet, k: int, text: Cells, marks: set[str], usual: str) -> str:
    """The one that the column proves, or else the table, or else the `usual` one, if any."""
    if text.mark == "," and "." in marks and not usual and text.text.count(",") < len(text) / 2:
        cause = "may be a list, as other columns have decimal points"
        raise sheet.stop(k, cause, "categories", "numbers", cell=next(x for x in text if "," in x))
    if mark := text.mark or (min(marks) if len(marks) == 1 else usual):
        return mark
    points = text.text.count(".")
    if not points and "," not in text.text:
        return ""
    # In 1.250 a point is the decimal mark, unless whole numbers or other columns cast doubt.
    if points == len(text.bare) - text.bare.count(None) > 0 and not marks:
        return "."
    marked = [cell for cell in text.counts if ("." in cell or "," in cell) and read_number(cell)]
    # Whoever writes 95 with no decimals would not write 1.25 as 1.250.
    has_whole = any(re.fullmatch(r"\D*\d+\D*", cell) for cell in text.counts)
    is_padded = has_whole and any(re.search(r"0\D*$", cell) for cell in marked)
    has_hundreds = any(map(_HUNDREDS.fullmatch, text.counts))
    if marked and (is_padded or has_hundreds or marks or any("," in cell for cell in marked)):
        cause = "could have a decimal mark or a thousands mark"
        raise sheet.stop(k, cause, "write it like 1250 or 1.2500", "numbers", cell=marked[0])
    return "." if marked else ""


def means_missing(x: float, least: float, most: float) -> bool:
    """Whether x is a negative code that has no place among numbers of this range."""
    return -x in NINES and (least >= 0 or _is_far_above(-x, -most, -least))


def _is_far_above(x: float, least: float, most: float) -> bool:
    return x - most > FAR * (most - least) and x > FAR * most


def without_codes(sheet: Sheet, k: int, column: Column) -> Column:
    """Negative codes become gaps, with a note. At one that could be real, reading stops."""
    codes = CODES.intersection(column.values)
    # The first rows mostly show that a 99 is one number among its like, and save a look at all.
    for values in (column.values[:SAMPLE], column.values):
        others = [x for x in values if x is not None and x not in CODES] if codes else []
        least, most = min(others, default=0), max(others, default=0)
        codes = {x for x in codes if not least <= x <= most}
    # Among prices such as 19.99 and 49, 99.99 is one more.
    prices = {x for x in others if codes and f"{x:g}".endswith("9")}
    if not codes or len(others) < FEWEST_OTHERS or len(prices) > max(1, len(set(others)) / 2):
        return column
    gaps = sorted(x for x in codes if means_missing(x, least, most))
    # One -99 beside 0 and 800 may be a loss. Several, and nothing else below 0, are a code.
    near = [x for x in gaps if not _is_far_above(-x, -most, -least)]
    doubts = [x for x in near if column.values.count(x) == 1]
    doubts += [x for x in codes if x > 0 and least < most and _is_far_above(x, least, most)]
    if doubts:
        cell = sheet.columns[k][column.values.index(max(doubts))]
        raise sheet.stop(k, "may be a missing number", "write ? for it", "numbers", cell=cell)
    sheet.notes += (f"In {sheet.column_place(k)}, took {x:g} as missing." for x in gaps)
    return replace(column, values=[None if x in gaps else x for x in column.values])
