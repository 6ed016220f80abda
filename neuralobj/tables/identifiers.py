"""The columns that say nothing about a new row: names, dates, constants, ids and counts."""

import math
import re
import statistics
from collections import Counter
from collections.abc import Iterable
from itertools import groupby, pairwise
from typing import Any

from neuralobj import limits
from neuralobj.data.examples import is_number
from neuralobj.tables.sheet import Kind, Sheet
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
YEARS = range(1800, 2100)

PERSON = (
    r"patient|participant|subj(?:ect)?|student|pupil|respondent|customer|employee|person|user"
    r"|individual"
)
NUMBER = r"[ _.-]*(?:#|id|n[or]\.?|num(?:ber)?)"
ROW_NAMES = re.compile(r"(?i)row[ _.]?names?|unnamed: 0(?:\.\d+)*")  # R's and pandas'
_ID_NAME = re.compile(
    r"(?i:(?<![a-z])(?:case|child|hh|school|study)?id(?:entifier)?\b|^row$|^unnamed)|[a-z]I[dD]$"
)
_PERSON_NAME = re.compile(rf"(?i)(?:{PERSON})(?:{NUMBER})?")
_WHOLE_NAME = re.compile(rf"(?i)(?:(?:{PERSON}|full)[ _.-]?)?name")
_PART_OF_NAME = re.compile(r"(?i)(?:first|last|given|family|sur|fore)[ _.-]?name")
_MAYBE_ID_NAME = re.compile(
    rf"(?i:(?:{PERSON}|index|obs|sample)(?:{NUMBER})?|(?:roll|sr?){NUMBER})|#|[Nn][or]\.?|"
)
_SERIAL_NAME = re.compile(rf"(?i).*(?:code|{NUMBER})")
_VARIABLE_NAME = re.compile(r"(?i)[xt]\d?")
_QUANTITY_NAME = re.compile(
    r"(?i)(?<![a-z])(?:date|time|second|minute|hour|day|week|month|year|age|dose|step|level|temp"
    r"|temperature|angle|dist|distance|speed|size|length|height|weight|width|depth|area|mass|volume"
    r"|pressure|price|cost|income|salary|score)s?(?![a-z])"
)

_MONTHS = "january february march april may june july august september october november december"
_MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in _MONTHS.split())
_DATE_OR_TIME = re.compile(
    rf"(?i)\d{{1,4}}([-/.])\d\d?\1\d|\d\d?:\d\d|\d\d?\W(?:{_MONTH})\b|(?:{_MONTH})\W\d"
)
_DAY_AND_MONTH = re.compile(rf"{_DATE_OR_TIME.pattern}|\d\d?/\d")  # 3/4, if it is called a date

IDENTIFIES = "only identifies rows"
GROUPS = "identifies groups of rows; each group stays in one fold"
EMPTY = "is empty"


def may_name_ids(title: str) -> bool:
    return bool(_ID_NAME.search(title) or _PERSON_NAME.fullmatch(title))


def names_rows(column: Column) -> bool:
    filled, distinct = len(column.values) - column.values.count(None), len(column.labels)
    is_rare = distinct > max(MOST_CATEGORIES, filled / 2) or distinct == filled >= FEWEST_NAMES
    return is_rare or distinct > limits.CATEGORIES


def _names_groups(column: Column, title: str) -> bool:
    """Whether it has ids that repeat, as a patient's does at each visit."""
    has_id_name = _ID_NAME.search(title) or (column.labels and _WHOLE_NAME.fullmatch(title))
    is_person = _PERSON_NAME.fullmatch(title)
    if not ((has_id_name or is_person) and (column.labels or are_whole(column.values))):
        return False
    ids = [x for x in column.values if x is not None]
    if not has_id_name and not all(re.search(r"\d", str(x)) for x in ids):  # a subject may be Art
        return False
    is_subject = is_person or title.lower() == "id"  # and not a kind, as a shop_id may be
    fewest = max(2 if is_subject else MOST_CATEGORIES, len(ids) / MOST_ROWS_EACH)
    return fewest < len(set(ids)) < len(ids)


def why_left_out(sheet: Sheet, k: int, column: Column, target: Column, is_alone: bool) -> str:
    """The reason, if its name or its words give one. The only input `is_alone`."""
    if not is_alone and _names_groups(column, sheet.title(k)):
        return GROUPS
    reason = _why_useless(column, sheet.title(k), sheet.kinds[k])
    return GROUPS if reason and fixes_target(column.values, target.values) else reason


def _why_useless(column: Column, title: str, kind: Kind) -> str:
    values, labels = column.values, column.labels
    if all(value is None for value in values):
        return EMPTY
    if labels and len(set(values)) == 1 and kind != "categories":
        return "has the same word in every row"
    is_date = _DAY_AND_MONTH.match if "date" in title.lower() else _DATE_OR_TIME.match
    if kind == "dates" or (len(labels) > 2 and all(is_date(str(x)) for x in labels)):
        return "holds dates or times; to use them, write them as plain numbers"
    if 1 < len(labels) < len(values) / 2 and len(labels) == len(values) - values.count(None):
        return "holds a few remarks, each in one row"
    is_id = _ID_NAME.search(title) and (labels or are_whole(values))
    is_name = labels and (names_rows(column) or _PART_OF_NAME.fullmatch(title))
    return IDENTIFIES if is_name or (is_id and len(set(values)) > max(2, len(values) / 2)) else ""


def counts_rows(sheet: Sheet, k: int, column: Column, table: Table) -> bool:
    """Whether it surely does. Reading stops if it may, or if it may tell only a row's group."""
    values, goals = column.values, table.targets[0].values
    # The numbers of an array were all chosen as inputs, and have no names to go by.
    is_array = sheet.targets and not sheet.header
    is_measured = not column.labels and (is_array or not are_whole(values[:FEWEST_SORTED]))
    if is_measured or column.unit or _QUANTITY_NAME.search(sheet.title(k)):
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
    title, rising = sheet.title(k), sorted(numbers)
    in_order = numbers in (rising, rising[::-1])
    if sheet.header and _MAYBE_ID_NAME.fullmatch(title) and (in_order or k == 0):
        return True
    if len(numbers) < FEWEST_COUNTED:
        return False
    steps = [round(b - a) for a, b in pairwise(rising)]
    ties = len(numbers) * len(steps) / (2 * sum(steps))  # that so many measurements would have
    leaks = follows and (in_order or 2 * ties * math.gcd(*steps) >= EXPECTED_TIES)
    is_serial = ((in_order and _counts(rising)) or ties >= EXPECTED_TIES) and rising[0] not in YEARS
    if _VARIABLE_NAME.fullmatch(title):
        is_serial, leaks = False, leaks and _are_classes(goals)
    is_plain = rising[0] in (0, 1) and in_order and set(steps) == {1}
    if is_serial and (_SERIAL_NAME.fullmatch(title) or (is_plain and not _has_trend(goals))):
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
