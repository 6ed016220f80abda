"""The columns that say nothing about a new row: names, dates, constants, ids and counts."""

import math
import re
import statistics
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby, pairwise
from typing import Any

from neuralobj import limits
from neuralobj.data.examples import is_number
from neuralobj.errors import one_line
from neuralobj.tables.sheet import Sheet
from neuralobj.tables.table import Column, Table
from neuralobj.tables.ties import Values, are_whole, fixes_target, target_by_value

FEWEST_NAMES = 5  # words that all differ
MOST_CATEGORIES = 10  # more than this are names, if most rows have their own
MOST_ROWS_EACH = 50  # with more, an id is a category, such as one of five shops
FEWEST_GROUPS = 4  # with fewer values, a column that fixes the target is just a good input
FEWEST_COUNTED = 10  # rows, from which 1, 2, 3 and so on is a count of them
FEWEST_SORTED = 20  # numbers that never turn back, from which they were sorted
COUNTING_SHARE = 0.8  # of the steps are 1 in a count from which rows were deleted
EXPECTED_TIES = 7  # among measurements so close together, from which none is a sign of a count
STRONG_CORRELATION = 0.8  # with the row number, from which a count may be the target's cause
LONGEST_TITLE = 200  # characters that are searched for a hint
YEARS = range(1800, 2100)

_PERSON = (
    "(patient|participant|subj(ect)?|student|pupil|respondent|customer|employee|person|user"
    "|individual)"
)
_NUMBER = r"[ _.-]*(#|id|n[or]\.?|num(ber)?)"
_QUANTITY = (
    "date|time|second|minute|hour|day|week|month|year|age|dose|step|level|temp(erature)?|angle"
    "|dist(ance)?|speed|size|length|height|weight|width|depth|area|mass|volume|pressure|price|cost"
    "|income|salary|score"
)
# What a column's title suggests that it holds. The first that matches the whole title counts.
HINTS = {
    "row names": r"row[ _.]?names?|unnamed: 0(\.\d+)*",  # R's and pandas'
    "subject's id": rf"id|{_PERSON}{_NUMBER}",
    "id": r"(.*[^a-z])?(case|child|hh|school|study)?id(entifier)?\b.*|row|unnamed.*"
    r"|.*(?-i:[a-z]I[dD])",
    "subject": _PERSON,
    "name": rf"(({_PERSON}|full)[ _.-]?)?name",
    "part of a name": r"(first|last|given|family|sur|fore)[ _.-]?name",
    "quantity": rf"(.*[^a-z])?({_QUANTITY})s?([^a-z].*)?",
    "index": rf"(index|obs|sample)({_NUMBER})?|(roll|sr?){_NUMBER}|#|(?-i:[Nn][or])\.?|",
    "serial number": rf".*(code|{_NUMBER})",
    "variable": r"[xt]\d?",
}
IDS = ("subject's id", "id", "subject")

_MONTHS = "january february march april may june july august september october november december"
_MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in _MONTHS.split())
_DATE_OR_TIME = re.compile(
    rf"(?i)\d{{1,4}}([-/.])\d\d?\1\d|\d\d?:\d\d|\d\d?\W(?:{_MONTH})\b|(?:{_MONTH})\W\d"
)
_DAY_AND_MONTH = re.compile(rf"{_DATE_OR_TIME.pattern}|\d\d?/\d")  # 3/4, if it is called a date

IDENTIFIES = "only identifies rows"
GROUPS = "identifies groups of rows; each group stays in one fold"
EMPTY = "is empty"


@lru_cache(maxsize=2**14)
def hint(title: str) -> str:
    title = one_line(title, LONGEST_TITLE)
    return next((x for x, words in HINTS.items() if re.fullmatch(words, title, re.I)), "")


def names_rows(column: Column) -> bool:
    filled, distinct = len(column.values) - column.values.count(None), len(column.labels)
    is_rare = distinct > max(MOST_CATEGORIES, filled / 2) or distinct == filled >= FEWEST_NAMES
    return is_rare or distinct > limits.CATEGORIES


def why_left_out(sheet: Sheet, k: int, column: Column, is_alone: bool) -> str:
    """The reason, if its title or its words give one. A table's only input `is_alone`."""
    hinted, labels, rows = hint(sheet.title(k)), column.labels, len(column.values)
    if all(value is None for value in column.values):
        return EMPTY
    if not labels and not (hinted in IDS and are_whole(column.values)):
        return ""
    filled = [x for x in column.values if x is not None]
    distinct = len(set(filled))
    # A subject may be Art, and a shop_id one of a few kinds.
    is_id = hinted in (*IDS, "name")
    is_id &= hinted != "subject" or all(re.search(r"\d", str(x)) for x in labels)
    kinds = 2 if hinted in ("subject's id", "subject") else MOST_CATEGORIES
    fewest = max(kinds, len(filled) / MOST_ROWS_EACH)
    if is_id and not is_alone and fewest < distinct < len(filled):
        return GROUPS
    if len(labels) == 1 and len(filled) == rows and sheet.kinds[k] != "categories":
        return "has the same word in every row"
    is_date = _DAY_AND_MONTH.match if "date" in sheet.title(k).lower() else _DATE_OR_TIME.match
    if sheet.kinds[k] == "dates" or (len(labels) > 2 and all(is_date(str(x)) for x in labels)):
        return "holds dates or times; to use them, write them as plain numbers"
    if 1 < len(labels) == len(filled) < rows / 2:
        return "holds a few remarks, each in one row"
    differs = hinted in ("subject's id", "id") and distinct > max(2, rows / 2)
    return IDENTIFIES if differs or names_rows(column) or hinted == "part of a name" else ""


def counts_rows(sheet: Sheet, k: int, column: Column, table: Table) -> bool:
    """Whether it surely does. Reading stops if it may, or if it may tell only a row's group."""
    values, goals = column.values, table.targets[0].values
    # The numbers of an array were all chosen as inputs, and have no names to go by.
    is_array = sheet.targets and not sheet.header
    is_measured = not column.labels and (is_array or not are_whole(values[:FEWEST_SORTED]))
    if is_measured or column.unit or hint(sheet.title(k)) == "quantity":
        return False
    by_value, in_runs = target_by_value(values, goals), _in_runs(values)
    sizes = Counter(x for x in values if x is not None) if by_value or in_runs else Counter()
    if len(sizes) < 3 or not (column.labels or are_whole(sizes)):
        return False
    rising = [] if column.labels else sorted(sizes)
    rows = len(sizes)
    if rows < sizes.total():  # those that are tied already count as one
        rows = len({pair for pair in zip(table.groups, values) if pair[1] is not None})
    if len(rising) == rows:
        follows = _is_sorted(list(map(by_value.get, rising)))
        return _is_row_number(sheet, k, list(sizes), goals, follows)
    mostly_repeat = statistics.median(sizes.values()) > 1
    if not (FEWEST_GROUPS <= len(sizes) < rows and (mostly_repeat or _counts(rising))):
        return False
    # What is the same throughout each tied group, as a patient's height is, is no evidence there.
    tied = table.groups if rows <= len(set(table.groups)) else ()
    both_sorted = in_runs and rows >= FEWEST_COUNTED and _is_sorted(goals)
    if both_sorted or fixes_target(values, goals, tied):
        cause = "may only tell which group a row is in, since the target hardly varies within it"
        raise sheet.stop(k, cause, "group", "categories" if column.labels else "numbers")
    return False


def _is_row_number(sheet: Sheet, k: int, numbers: list[Any], goals: Values, follows: bool) -> bool:
    """For whole numbers that all differ. They may be data too, so the name breaks the tie.

    The target `follows` them if it is sorted when they are.
    """
    hinted, rising = hint(sheet.title(k)), sorted(numbers)
    in_order = numbers in (rising, rising[::-1])
    if sheet.header and hinted in ("subject", "index") and (in_order or k == 0):
        return True
    if len(numbers) < FEWEST_COUNTED:
        return False
    steps = [round(b - a) for a, b in pairwise(rising)]
    ties = len(numbers) * len(steps) / (2 * sum(steps))  # that so many measurements would have
    leaks = follows and (in_order or 2 * ties * math.gcd(*steps) >= EXPECTED_TIES)
    is_serial = ((in_order and _counts(rising)) or ties >= EXPECTED_TIES) and rising[0] not in YEARS
    if hinted == "variable":
        is_serial, leaks = False, leaks and _are_classes(goals)
    is_plain = rising[0] in (0, 1) and in_order and set(steps) == {1}
    if is_serial and (hinted == "serial number" or (is_plain and not _has_trend(goals))):
        return True
    if is_serial or leaks:
        cause = f"counts up from {rising[0]:.0f}, as row numbers do"
        raise sheet.stop(k, cause, "ignore", "numbers")
    return False


def _counts(rising: list[float]) -> bool:
    return sum(b - a == 1 for a, b in pairwise(rising)) >= COUNTING_SHARE * (len(rising) - 1)


def _in_runs(values: Iterable[Any]) -> bool:
    """Whether the rows with each value stand together."""
    seen = set()
    for value, _ in groupby(x for x in values if x is not None):
        if value in seen:
            return False
        seen.add(value)
    return len(seen) > 1


def _are_classes(goals: Values) -> bool:
    levels = set(goals) - {None}
    return len(levels) < FEWEST_COUNTED or not all(map(is_number, levels))


def _is_sorted(goals: Values) -> bool:
    known = [x for x in goals if x is not None]
    if _are_classes(known):
        return _in_runs(known) and len(set(known)) <= len(known) / 2
    return len(known) >= FEWEST_SORTED and sorted(known) in (known, known[::-1])


def _has_trend(goals: Values) -> bool:
    """Whether numbers rise or fall down the table: as the count's effect, or from being sorted."""
    if _are_classes(goals):  # by which files are commonly sorted
        return False
    ranks = {x: n for n, x in enumerate(sorted(set(goals) - {None}))}
    known = [ranks[x] for x in goals if x is not None]
    return abs(statistics.correlation(range(len(known)), known)) > STRONG_CORRELATION
