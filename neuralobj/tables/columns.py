"""Each column's type, numbers or categories, decided once: by training, its source or its cells."""

import re
from collections import Counter
from collections.abc import Container, Iterable
from itertools import pairwise
from typing import Any

from neuralobj.data.examples import is_number
from neuralobj.errors import shorten
from neuralobj.extras.progress import progress
from neuralobj.tables.categories import read_categories
from neuralobj.tables.cells import JOINT, Cells, is_gap, read_number
from neuralobj.tables.identifiers import IDS, hint
from neuralobj.tables.quantities import read_numbers, without_codes
from neuralobj.tables.sheet import Sheet
from neuralobj.tables.table import Column

MOST_GRADES = 10  # different values in a column such as 2, 3, 4, more
RARE = 1 / 20  # the share of a column up to which its words are slips, and no grade
MOST_UNITS = 5  # more endings than this make codes, such as 12A
FEWEST_CODES = 3  # different ones such as PC 17599, from which the numbers beside them are codes

_CODE = re.compile(r"[^\W\d].*\d")


def read_columns(sheet: Sheet, places: list[int], goals: Container[int] = ()) -> dict[int, Column]:
    texts = {k: _text(sheet.columns[k]) for k in places if _has_numbers(sheet, k, k in goals)}
    marks = {text.mark for text in texts.values()} - {""}
    found = {}
    with progress("Reading columns", len(places)) as advance:
        for k in places:
            if k not in texts:
                found[k] = read_categories(sheet, k)
            elif sheet.kinds[k] == "numbers" or sheet.trained:
                found[k] = read_numbers(sheet, k, texts[k], marks)
            else:
                found[k] = without_codes(sheet, k, read_numbers(sheet, k, texts[k], marks))
            advance(1)
    return found


def _text(values: Iterable[Any]) -> Cells:
    """A file's column itself, or the text among values from Python."""
    if isinstance(values, Cells):
        return values
    return Cells(x.replace(JOINT, " ") for x in values if isinstance(x, str))


def _has_numbers(sheet: Sheet, k: int, is_target: bool) -> bool:
    cells, kind = sheet.columns[k], sheet.kinds[k]
    if k in sheet.trained:
        return not sheet.trained[k].labels
    if kind not in ("text", "values"):
        return kind == "numbers"
    if isinstance(cells, Cells):
        _check_unmerged(sheet, k, cells)
        # 12A is no slip in an id.
        is_id = hint(sheet.title(k)) in IDS and all(map(str.isalnum, filter(None, cells)))
        return bool(cells.bare) or (not is_id and _is_numeric(cells))
    by_type = {type(value): value for value in cells if value is not None}.values()
    others = [value for value in by_type if isinstance(value, bool) or not is_number(value)]
    if 0 < len(others) < len(by_type) and not is_target:
        raise sheet.stop(
            k, "stands among numbers", "mend it", "categories", "ignore", cell=others[0]
        )
    return not others


def _is_numeric(cells: Cells) -> bool:
    """Whether the column is meant as numbers, so that any word in it is a slip."""
    counts = {cell: count for cell, count in cells.counts.items() if not is_gap(cell)}
    units = {cell: reading.unit for cell in counts if (reading := read_number(cell))}
    if len(set(units.values())) > MOST_UNITS:
        units = {cell: unit for cell, unit in units.items() if not unit}
    words = [cell for cell in counts if cell not in units]
    codes = sum(bool(_CODE.match(shorten(word))) for word in words)
    has_codes = codes >= max(FEWEST_CODES, len(counts) * RARE) and all(map(str.isdigit, units))
    if not units or len(words) > len(units) or has_codes:
        return False
    kinds = Counter(map(units.get, Counter(counts).elements()))
    is_regular = min(kinds.values()) > max(1, kinds.total() * RARE) or len(words) == len(units)
    is_regular |= len(kinds) == len(counts) < kinds.total() / 2  # as 1st, 2nd and 3rd are
    is_measured = 1 < len(units) == sum(counts[cell] for cell in units) and bool(cells.mark)
    return len(kinds) == 1 or len(counts) > MOST_GRADES or not is_regular or is_measured


def _check_unmerged(sheet: Sheet, k: int, cells: Cells) -> None:
    """A spreadsheet saves merged cells as one value, and then nothing."""
    if not cells.text.endswith(JOINT) or not cells[0] or any(a and b for a, b in pairwise(cells)):
        return
    filled = list(filter(None, cells))
    if 1 < len(filled) == len(set(filled)):
        remedies = "fill in the empty ones below", "numbers" if cells.bare else "categories"
        raise sheet.stop(k, "may be a merged cell", *remedies, cell=cells[0])
