"""Numbers such as -999, which many programs write for a missing value."""

from dataclasses import replace

from neuralobj.tables.rows import SAMPLE
from neuralobj.tables.sheet import Sheet
from neuralobj.tables.table import Column

NINES = {99, 999, 9999, 99_999, 999_999, 99.9, 999.9, 9999.9, 99.99, 999.99, 9999.99}
CODES = NINES | {-x for x in NINES}
FAR = 2  # times the other values' span and size, from which a code is none of them
FEWEST_OTHERS = 7  # values, among which a code can stand out


def means_missing(x: float, least: float, most: float) -> bool:
    """Whether x is a negative code that has no place among numbers of this range."""
    if -x not in NINES:
        return False
    return least >= 0 or _is_far_above(-x, -most, -least)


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
    if not codes or len(others) < FEWEST_OTHERS or _are_prices(others):
        return column
    gaps = sorted(x for x in codes if means_missing(x, least, most))
    # One -99 beside 0 and 800 may be a loss. Several, and nothing else below 0, are a code.
    near = [x for x in gaps if not _is_far_above(-x, -most, -least)]
    doubts = [x for x in near if column.values.count(x) == 1]
    doubts += sorted(x for x in codes if x > 0 and least < most and _is_far_above(x, least, most))
    if doubts:
        cause = (
            "is far from the other numbers, and may stand for a missing one; put ? in its place,"
            f" or give --numbers {k + 1} if it is real"
        )
        raise sheet.complaint(k, sheet.columns[k][column.values.index(doubts[-1])], cause)
    for x in gaps:
        sheet.notes.append(f"In {sheet.column_place(k)}, took {x:g} as missing.")
    return replace(column, values=[None if x in gaps else x for x in column.values])


def _are_prices(values: list[float]) -> bool:
    """Whether most end in 9, as 19.99 and 49 do, so that 99.99 is one more of them."""
    different = set(values)
    return sum(f"{x:g}".endswith("9") for x in different) > max(1, len(different) / 2)
