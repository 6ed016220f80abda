"""The columns that say nothing about a new row: names, row numbers, dates and constants."""

import re
import statistics
from itertools import pairwise

from neuralobj import limits
from neuralobj.errors import InputError
from neuralobj.tables.table import Column

FEWEST_NAMES = 5  # words that all differ
MOST_CATEGORIES = 10  # more than this are names, if most rows have their own
MOST_ROWS_EACH = 50  # with more, an id is a category, such as one of five shops
FEWEST_COUNTED = 10  # rows, from which 1, 2, 3 and so on is a count of them
COUNTING_SHARE = 0.8  # of the steps are 1 in a count from which rows were deleted
STRONG_CORRELATION = 0.8  # with the row number, from which a count may be the target's cause
YEARS = range(1800, 2100)

_PERSON = r"patient|participant|subject|student|pupil|respondent|customer|employee|person|user"
_NUMBER = r"[ _.-]*(?:#|id|n[or]\.?|num(?:ber)?)"
_ID_NAME = re.compile(r"(?i:(?<![a-z])id\b)|[a-z]I[dD]$")
_ROW_NAME = re.compile(r"row|unnamed.*", re.IGNORECASE)
_PERSON_NAME = re.compile(rf"(?:{_PERSON})(?:{_NUMBER})?", re.IGNORECASE)
_WHOLE_NAME = re.compile(rf"(?:(?:{_PERSON}|full)[ _.-]?)?name", re.IGNORECASE)
_PART_OF_NAME = re.compile(r"(?:first|last|given|family|sur|fore)[ _.-]?name", re.IGNORECASE)
_MAYBE_ID_NAME = re.compile(
    rf"(?:{_PERSON}|index|obs|sample)(?:{_NUMBER})?|(?:roll|sr?){_NUMBER}|#|n[or]\.?|",
    re.IGNORECASE,
)
_QUANTITY_NAME = re.compile(
    r"^[xt]\d?$|(?<![a-z])(?:date|time|second|minute|hour|day|week|month|year|age|dose|step|level"
    r"|temp|temperature|angle|distance|speed|size|length|height|weight)s?\b",
    re.IGNORECASE,
)
_DATE_OR_TIME = re.compile(r"\d{1,4}([-/.])\d\d?\1\d|\d\d?:\d\d")

HOLDS_DATES = "holds dates or times; to use them, write them as plain numbers"


def names_rows(column: Column) -> bool:
    filled, distinct = sum(x is not None for x in column.values), len(column.labels)
    is_rare = distinct > max(MOST_CATEGORIES, filled / 2) or distinct == filled >= FEWEST_NAMES
    return is_rare or distinct > limits.CATEGORIES


def why_left_out(
    column: Column, title: str | None, number: int, target: Column, is_alone: bool
) -> str:
    """The reason, or nothing. `title` is its header, and `is_alone` says it is the only input."""
    if column.labels and len(set(column.values)) == 1:
        return "has the same word in every row"
    if len(column.labels) > 2 and all(_DATE_OR_TIME.match(str(x)) for x in column.labels):
        return HOLDS_DATES
    if _holds_remarks(column):
        return "holds a few remarks, each in one row"
    if not _could_be_codes(column):
        return ""
    is_varied = len(set(column.values)) > max(2, len(column.values) / 2)
    has_id_name = bool(_ID_NAME.search(title or "") or _ROW_NAME.fullmatch(title or ""))
    if is_varied and has_id_name:
        identifies = True
    elif column.labels:
        identifies = names_rows(column) or bool(_PART_OF_NAME.fullmatch(title or ""))
    else:
        identifies = not is_alone and _counts_rows(column, title, number, target)
    return "only identifies rows" if identifies else ""


def names_groups(column: Column, title: str) -> bool:
    """Whether it has ids that repeat, as a patient's does at each visit."""
    has_id_name = _ID_NAME.search(title) or (column.labels and _WHOLE_NAME.fullmatch(title))
    is_person = _PERSON_NAME.fullmatch(title)
    if not ((has_id_name or is_person) and _could_be_codes(column)):
        return False
    ids = [x for x in column.values if x is not None]
    if not has_id_name and not all(re.search(r"\d", str(x)) for x in ids):  # a subject may be Art
        return False
    is_subject = is_person or title.lower() == "id"  # and not a kind, as a shop_id may be
    fewest = max(2 if is_subject else MOST_CATEGORIES, len(ids) / MOST_ROWS_EACH)
    return fewest < len(set(ids)) < len(ids)


def _holds_remarks(column: Column) -> bool:
    filled = sum(x is not None for x in column.values)
    return 1 < len(column.labels) == filled < len(column.values) / 2


def _could_be_codes(column: Column) -> bool:
    return bool(column.labels) or all(x is None or x == int(x) for x in column.values)


def _counts_rows(column: Column, title: str | None, number: int, target: Column) -> bool:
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
    if set(steps) == {1} and values[0] in (0, 1) and not _goes_with_the_rows(target):
        return True
    if min(steps) > 0 and steps.count(1) >= COUNTING_SHARE * len(steps):
        raise InputError(
            f"counts up from {values[0]:.0f}, as row numbers do; give --ignore {number} to leave"
            f" it out, or --numbers {number} to learn from it"
        )
    return False


def _goes_with_the_rows(target: Column) -> bool:
    """Whether it rises or falls down the table: as the count's effect, or from being sorted."""
    known = [(n, x) for n, x in enumerate(target.values) if x is not None]
    levels = {} if target.labels else {x: n for n, x in enumerate(sorted({x for _, x in known}))}
    if len(levels) < FEWEST_COUNTED:  # classes, in which files are commonly sorted
        return False
    correlation = statistics.correlation([n for n, _ in known], [levels[x] for _, x in known])
    return abs(correlation) > STRONG_CORRELATION
