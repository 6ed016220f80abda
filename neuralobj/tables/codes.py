"""Numbers such as -999, which many programs write for a missing value."""

from dataclasses import replace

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
    """Negative codes become gaps, with a note. A positive one could be real, so reading stops."""
    codes = sorted(CODES.intersection(column.values))
    others = [x for x in column.values if x is not None and x not in CODES] if codes else []
    if len(others) < FEWEST_OTHERS or _are_prices(others):
        return column
    least, most = min(others), max(others)
    if codes[-1] > 0 and least < most and _is_far_above(codes[-1], least, most):
        cause = (
            "is far from the other numbers, and may stand for a missing one; put ? in its place,"
            f" or give --numbers {k + 1} if it is real"
        )
        raise sheet.complaint(k, sheet.columns[k][column.values.index(codes[-1])], cause)
    gaps = [x for x in codes if means_missing(x, least, most)]
    for x in gaps:
        sheet.notes.append(f"In {sheet.column_place(k)}, took {x:g} as missing.")
    return replace(column, values=[None if x in gaps else x for x in column.values])


def _are_prices(values: list[float]) -> bool:
    """Whether most end in 9, as 19.99 and 49 do, so that 99.99 is one more of them."""
    different = set(values)
    return sum(f"{x:g}".endswith("9") for x in different) > max(1, len(different) / 2)
