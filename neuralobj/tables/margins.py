"""Tells the rows around a table's data from the data: titles, the header, units and totals."""

import math
import re
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from neuralobj.tables.cells import MISSING, MISSING_NUMBER, fold, read_number

SAMPLE = 200  # rows from which a layout is judged
MOST_TITLES = 3
TOTALS = {"total", "totals", "grand total", "sum", "mean", "average"}

_YEAR = re.compile(r"(?:19|20)\d\d")


class Row(NamedTuple):
    line: int
    cells: list[str]


def is_title(row: Row, width: int) -> bool:
    filled = [cell for cell in row.cells if cell]
    wordy = sum(read_number(cell) is None for cell in filled) > len(filled) / 2
    return wordy and (len(row.cells) != width or len(filled) == 1)


def header_rows(rows: list[Row], width: int, name: str) -> list[int]:
    """Which rows at the top hold names or units. `name`, if any, is known to be a column's."""
    sample = {
        n: tuple(map(fold, row.cells))
        for n, row in enumerate(rows[:SAMPLE])
        if len(row.cells) == width and (width == 2 or any(row.cells[1:]))  # not a padded title
    }
    columns = list(zip(*sample.values()))
    counts, copies = list(map(Counter, columns)), Counter(sample.values())
    numeric = {k for k, column in enumerate(columns) if _is_mostly(read_number, column)}
    repeating = {k for k, count in enumerate(counts) if 2 * len(count) <= len(sample) + 1} - numeric

    def is_names(cells: tuple[str, ...]) -> bool:
        own = copies[cells] if copies[cells] <= len(sample) / 5 else 1  # a header may come again
        new = [counts[k][cells[k]] == own for k in repeating if cells[k] not in MISSING]
        said = [k for k in numeric if cells[k] not in MISSING_NUMBER]
        words = sum(read_number(cells[k]) is None for k in said)
        years = sum(
            bool(_YEAR.fullmatch(cells[k])) and not _is_mostly(_YEAR.fullmatch, columns[k])
            for k in said
        )
        by_years = words + years == len(said) > 1 and _rise([cells[k] for k in sorted(said)])
        by_words = words > len(said) / 2 or ((words or not numeric) and new and all(new))
        return bool(by_years or by_words)

    # pandas numbers the columns from 0, after an empty cell if it writes an index.
    counting = tuple(map(str, range(width)))
    found: list[int] = []
    data_rows = 0
    for n, cells in sample.items():
        numbered = n == 0 and width > 2 and cells in (counting, ("", *counting[:-1]))
        named = any(cell == name and counts[k][name] == 1 for k, cell in enumerate(cells))
        if (
            numbered
            or (named and name and not read_number(name) and not data_rows)
            or is_names(cells)
        ):
            found.append(n)
            if not numeric and all(cells):
                break  # among words alone, a row of rare ones looks like another header
        elif sum(map(bool, cells)) > min(2, width - 1):  # more than a padded "Exported,2024"
            data_rows += 1
            if found or width > 2 or data_rows > MOST_TITLES:  # a title can fill two columns
                break
    return found


def _is_mostly(test: Callable[[str], object], column: tuple[str, ...]) -> bool:
    """Judged from the later cells, since titles and headers come first."""
    later = [cell for cell in column[max(1, len(column) // 3) :] if cell not in MISSING_NUMBER]
    return sum(bool(test(cell)) for cell in later) > len(later) / 2


def _rise(cells: list[str]) -> bool:
    """Whether the years among the cells come in even steps."""
    years = [int(cell) for cell in cells if _YEAR.fullmatch(cell)]
    return {b - a for a, b in pairwise(years)} in ({1}, {-1}, {5}, {10})


def footer_start(rows: list[Row], width: int) -> int:
    """Where the notes and totals below the data begin."""
    end = len(rows)
    for _ in range(min(10, len(rows) - 1)):
        last, label = rows[end - 1], fold(rows[end - 1].cells[0]).rstrip(":")
        is_note = is_title(last, width) and not any(last.cells[1:])
        is_total = label in TOTALS and all(fold(row.cells[0]) != label for row in rows[: end - 1])
        if not (is_note or is_total or _adds_up(last, rows[: end - 1])):
            break
        end -= 1
    return end


def _adds_up(last: Row, above: list[Row]) -> bool:
    """Whether a row has the sums of the columns above, beside an empty cell or a new word."""

    def value(cell: str) -> float:
        reading = read_number(cell)
        return next(iter(reading.values.values())) if reading else 0.0

    numbers = [k for k, cell in enumerate(last.cells) if read_number(cell)]
    if not 0 < len(numbers) < len(last.cells):
        return False
    above = [row for row in above if len(row.cells) == len(last.cells)]
    for k, cell in enumerate(last.cells):
        if k not in numbers and cell and any(row.cells[k] == cell for row in above):
            return False
    for k in numbers:
        terms = [x for row in above if (x := value(row.cells[k]))]
        if len(terms) < 4 or not math.isclose(sum(terms), value(last.cells[k]), rel_tol=1e-6):
            return False
    return True
