"""Finds the rows that sum up other rows: totals, means and the like."""

import math
import re
import statistics
from collections.abc import Callable, Container, Sequence
from typing import NamedTuple

from neuralobj.errors import InputError, shorten
from neuralobj.tables.cells import MISSING_NUMBER, bare_numbers, fold, read_number

LAST_ROWS = 4  # among which a summary is looked for, whatever its label
FEWEST_TERMS = 4  # in a total without a known label, since fewer could add up by chance

Statistic = Callable[[list[float]], float]

STATISTICS: dict[str, list[Statistic]] = {
    r"(?:.* |sub-?)?totals?(?: .*)?|sum": [sum],
    r"(?:.* )?(?:mean|average|avg)(?: .*)?": [statistics.fmean],
    r"median": [statistics.median],
    r"s\.?d|st\.?d? ?(?:dev)?|standard deviation": [statistics.stdev, statistics.pstdev],
    r"sem?|standard error": [lambda xs: statistics.stdev(xs) / math.sqrt(len(xs))],
    r"range": [lambda xs: max(xs) - min(xs)],
    r"var(?:iance)?": [statistics.variance, statistics.pvariance],
    r"min(?:imum)?": [min],
    r"max(?:imum)?": [max],
    r"count|n": [len],
}
_LABEL = re.compile(rf"(?:{'|'.join(f'({words})' for words in STATISTICS)})[.:]?", re.IGNORECASE)
_SURE_LABEL = re.compile(r"(?:(?:grand |sub-?)?totals?|sum|mean|average):?")
LARGEST = 1e150  # so that squares stay finite


class Row(NamedTuple):
    line: int
    cells: list[str]


class Doubt(NamedTuple):
    """A row with a summary's label, whose numbers sum nothing up."""

    row: Row
    column: int  # of the label
    above: int  # rows of data
    is_suspect: bool  # whether it stands where a summary would


def _is_total(label: str) -> bool:
    return is_summary_label(label) and "total" in fold(label)


def is_summary_label(cell: str) -> bool:
    return bool(_SURE_LABEL.fullmatch(fold(cell)))


def summary_lines(rows: list[Row], spelled: Container[int]) -> set[int]:
    """A label only suggests a summary, and the numbers confirm it. `spelled` columns have none."""
    data: list[Row] = []
    found: dict[int, str] = {}  # the label on each line
    doubts: dict[str, Doubt] = {}
    start = end = 0  # of the rows that the latest summary was about
    for n, row in enumerate(rows):
        k, label = _first_word(row)
        named = _LABEL.fullmatch(shorten(label)) if k not in spelled else None
        is_low = n >= len(rows) - LAST_ROWS
        if named and label not in doubts:
            measures = list(STATISTICS.values())[(named.lastindex or 1) - 1]
            is_alone = not (len(data) == end > 0 or _starts_with_label(rows[n + 1 : n + 2]))
            if is_alone and not is_summary_label(label) and _is_namesake(row, k, data, measures):
                data.append(row)
                continue
            first = end if len(data) > end else start
            # Max may be a dog and SD a state, so they count only where summaries stand.
            is_placed = is_low or len(data) == end or is_summary_label(label) or sum in measures
            blocks = [data[first:], data][: 2 if first else 1] if is_placed else []
            if any(_agrees(row, block, measures) for block in blocks):
                found[row.line], start, end = label, first, len(data)
                continue
            is_suspect = is_low and (is_summary_label(label) or len(data) == end > 0)
            doubts[label] = Doubt(row, k, len(data), is_suspect)
            if _is_total(label):
                continue  # so that a mean below it can still agree
        elif is_low and k not in spelled and _is_bare_summary(row, data, len(data) == end):
            found[row.line], end = "", len(data)
            continue
        data.append(row)
    for label, (row, k, above, is_suspect) in doubts.items():
        is_rare = all(other is row or other.cells[k] != label for other in data)
        is_confirmed = label in found.values()
        if _is_total(label) and is_rare and above == len(data) and not _other_words(row, k):
            found[row.line] = ""  # of more rows than these, or with a mean in one column
        elif (_is_total(label) and (is_rare or is_confirmed)) or (
            is_suspect and is_rare and not is_confirmed
        ):
            raise InputError(
                f"line {row.line}: {label!r} does not agree with the rows above; delete the line,"
                f" or give --categories {k + 1} if it is data"
            )
    return {line for line, label in found.items() if label not in doubts or _is_total(label)}


def _first_word(row: Row) -> tuple[int, str]:
    return next(((k, x) for k, x in enumerate(row.cells) if x[:1].isalpha()), (0, ""))


def _starts_with_label(rows: list[Row]) -> bool:
    return any(_LABEL.fullmatch(shorten(_first_word(row)[1])) for row in rows)


def _other_words(row: Row, label_column: int) -> list[tuple[int, str]]:
    """Each with its column. A summary seldom has any."""
    return [
        (k, cell)
        for k, cell in enumerate(row.cells)
        if k != label_column and cell[:1].isalpha() and fold(cell) not in MISSING_NUMBER
    ]


def _is_namesake(row: Row, k: int, above: list[Row], measures: list[Statistic]) -> bool:
    """Whether a row called Max, say, is a dog's. With one number, any dog may be the heaviest."""
    has_category = any(other.cells[j] == x for j, x in _other_words(row, k) for other in above)
    is_weak = measures in ([min], [max]) and sum(map(bool, map(read_number, row.cells))) < 2
    return sum not in measures and (has_category or is_weak)


def _numbers(cells: Sequence[str], mark: str) -> list[float]:
    numbers = bare_numbers(cells, mark) or [
        reading.values.get(mark) for reading in map(read_number, cells) if reading
    ]
    return [x for x in numbers if x is not None and abs(x) < LARGEST]


def _agrees(row: Row, above: list[Row], measures: list[Statistic], fewest: int = 0) -> bool:
    """Whether each number in the row is such a measure of its column, to the digits shown."""

    def agrees(k: int, mark: str) -> bool:
        given = _numbers([row.cells[k]], mark)
        terms = _numbers([other.cells[k] for other in above], mark) if given else []
        if len(terms) < 2 or sum(map(bool, terms)) < fewest:
            return False
        decimals = sum(map(str.isdigit, row.cells[k].partition(mark)[2]))
        unit = 10.0**-decimals  # the terms are rounded too, and in a sum that adds up
        rounding = unit * math.sqrt(len(terms)) if sum in measures else unit if decimals else 0.5
        slack = 1e-6 * abs(given[0]) + (0 if fewest else rounding)
        return any(abs(measure(terms) - given[0]) <= slack for measure in measures)

    filled = [k for k, cell in enumerate(row.cells) if read_number(cell)]
    return bool(filled) and all(agrees(k, ".") or agrees(k, ",") for k in filled)


def _is_bare_summary(row: Row, above: list[Row], follows_one: bool) -> bool:
    """Whether a row has the columns' sums, beside an empty cell or a word that is new.

    Below another summary, it may have any other statistic of them.
    """
    words = [(k, cell) for k, cell in enumerate(row.cells) if not read_number(cell)]
    if not words or any(cell and other.cells[k] == cell for k, cell in words for other in above):
        return False
    if follows_one and any(_agrees(row, above, measures) for measures in STATISTICS.values()):
        return True
    return _agrees(row, above, [sum], FEWEST_TERMS)
