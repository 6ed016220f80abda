"""The columns that say nothing about a new row: names, row numbers, dates and constants."""

import re
from itertools import pairwise

from neuralobj import limits
from neuralobj.errors import InputError
from neuralobj.tables.table import Column

FEWEST_NAMES = 5  # words that all differ
MOST_CATEGORIES = 10  # more than this are names, if most rows have their own
FEWEST_COUNTED = 10  # rows, from which 1, 2, 3 and so on is a count of them
COUNTING_SHARE = 0.8  # of the steps are 1 in a count from which rows were deleted
YEARS = range(1800, 2100)

_ID_NAME = re.compile(r"(?i:^(?:row|unnamed.*)$|(?<![a-z])id\b)|[a-z]I[dD]$")
_MAYBE_ID_NAME = re.compile(r"#|no\.?|nr\.?|index|", re.IGNORECASE)
_QUANTITY_NAME = re.compile(
    r"^[xt]\d?$|(?<![a-z])(?:time|second|minute|hour|day|week|month|year|age|dose|step|level"
    r"|temp|temperature|angle|distance|speed|size|length|height|weight)s?\b",
    re.IGNORECASE,
)
_DATE_OR_TIME = re.compile(r"\d{1,4}([-/.])\d\d?\1\d|\d\d?:\d\d")


def names_rows(column: Column) -> bool:
    filled, distinct = sum(x is not None for x in column.values), len(column.labels)
    is_rare = distinct > max(MOST_CATEGORIES, filled / 2) or distinct == filled >= FEWEST_NAMES
    return is_rare or distinct > limits.CATEGORIES


def why_left_out(column: Column, title: str | None, number: int, is_alone: bool) -> str:
    """The reason, or nothing. `title` is its header, and `is_alone` says it is the only input."""
    if column.labels and len(set(column.values)) == 1:
        return "has the same word in every row"
    if len(column.labels) > 2 and all(_DATE_OR_TIME.match(str(x)) for x in column.labels):
        return "holds dates or times; give them as numbers"
    is_varied = len(set(column.values)) > max(2, len(column.values) / 2)
    has_id_name = is_varied and bool(_ID_NAME.search(title or ""))
    if column.labels:
        identifies = has_id_name or names_rows(column)
    elif all(x is None or x == int(x) for x in column.values):
        identifies = has_id_name or (not is_alone and _counts_rows(column, title, number))
    else:
        identifies = False
    return "only identifies rows" if identifies else ""


def _counts_rows(column: Column, title: str | None, number: int) -> bool:
    """For whole numbers. If they all differ they may be data too, so the name breaks the tie."""
    values = column.values
    if None in values or len(set(values)) < max(3, len(values)):
        return False
    steps = [b - a for a, b in pairwise(values)]
    has_id_name = title is not None and bool(_MAYBE_ID_NAME.fullmatch(title))
    if has_id_name and (min(steps) > 0 or (number == 1 and title != "NO")):
        return True
    if len(values) < FEWEST_COUNTED or _QUANTITY_NAME.search(title or "") or values[0] in YEARS:
        return False
    if set(steps) == {1} and values[0] in (0, 1):
        return True
    if min(steps) > 0 and steps.count(1) >= COUNTING_SHARE * len(steps):
        raise InputError(
            f"counts up from {values[0]:.0f}, as row numbers do; give --ignore {number} to leave"
            f" it out, or --numbers {number} to learn from it"
        )
    return False
