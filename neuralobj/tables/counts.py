"""The columns that may tell only a row's group, or its place in a sorted file."""

import math
import re
import statistics
from collections import Counter
from collections.abc import Iterable
from itertools import groupby, pairwise
from typing import Any

from neuralobj.data.examples import is_number
from neuralobj.errors import InputError
from neuralobj.tables.identifiers import NUMBER, PERSON
from neuralobj.tables.table import Column, Table
from neuralobj.tables.ties import are_whole, fixes_target, target_by_value

FEWEST_GROUPS = 4  # with fewer values, a column that fixes the target is just a good input
FEWEST_COUNTED = 10  # rows, from which 1, 2, 3 and so on is a count of them
FEWEST_SORTED = 20  # numbers that never turn back, from which they were sorted
COUNTING_SHARE = 0.8  # of the steps are 1 in a count from which rows were deleted
EXPECTED_TIES = 7  # among measurements so close together, from which none is a sign of a count
STRONG_CORRELATION = 0.8  # with the row number, from which a count may be the target's cause
YEARS = range(1800, 2100)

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


def counts_rows(column: Column, title: str | None, k: int, table: Table) -> bool:
    """Whether it surely does. Reading stops if it may, or if it may tell only a row's group.

    `title` is its header, if there is one.
    """
    values, goals = column.values, table.targets[0].values
    is_measured = column.unit or not (column.labels or are_whole(values[:FEWEST_SORTED]))
    if is_measured or _QUANTITY_NAME.search(title or ""):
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
        return _is_row_number(list(sizes), title, k, goals, follows)
    mostly_repeat = statistics.median(sizes.values()) > 1
    if not (FEWEST_GROUPS <= len(sizes) < rows and (mostly_repeat or _counts(rising))):
        return False
    # What is the same throughout each tied group, as a patient's height is, is no evidence there.
    tied = table.groups if rows <= len(set(table.groups)) else ()
    both_sorted = in_runs and rows >= FEWEST_COUNTED and _is_sorted(goals)
    if both_sorted or fixes_target(values, goals, tied):
        raise InputError(
            "may only tell which group a row is in, since the target hardly varies within it;"
            f" give --group {k + 1} to keep each group in one fold, or"
            f" --{'categories' if column.labels else 'numbers'} {k + 1} to learn from it"
        )
    return False


def _is_row_number(
    numbers: list[float], title: str | None, k: int, goals: list[Any], follows: bool
) -> bool:
    """For whole numbers that all differ. They may be data too, so the name breaks the tie.

    The target `follows` them if it is sorted when they are.
    """
    rising = sorted(numbers)
    in_order = numbers in (rising, rising[::-1])
    if title is not None and _MAYBE_ID_NAME.fullmatch(title) and (in_order or k == 0):
        return True
    if len(numbers) < FEWEST_COUNTED:
        return False
    steps = [round(b - a) for a, b in pairwise(rising)]
    ties = len(numbers) * len(steps) / (2 * sum(steps))  # that so many measurements would have
    leaks = follows and (in_order or 2 * ties * math.gcd(*steps) >= EXPECTED_TIES)
    is_serial = ((in_order and _counts(rising)) or ties >= EXPECTED_TIES) and rising[0] not in YEARS
    if _VARIABLE_NAME.fullmatch(title or ""):
        is_serial, leaks = False, leaks and _are_classes(goals)
    is_plain = rising[0] in (0, 1) and in_order and set(steps) == {1}
    if is_serial and (_SERIAL_NAME.fullmatch(title or "") or (is_plain and not _has_trend(goals))):
        return True
    if is_serial or leaks:
        raise InputError(
            f"counts up from {rising[0]:.0f}, as row numbers do; give --ignore {k + 1} to leave"
            f" it out, or --numbers {k + 1} to learn from it"
        )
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


def _are_classes(goals: list[Any]) -> bool:
    levels = set(goals) - {None}
    return len(levels) < FEWEST_COUNTED or not all(map(is_number, levels))


def _is_sorted(goals: list[Any]) -> bool:
    known = [x for x in goals if x is not None]
    if _are_classes(known):
        return _in_runs(known) and len(set(known)) <= len(known) / 2
    return len(known) >= FEWEST_SORTED and sorted(known) in (known, known[::-1])


def _has_trend(goals: list[Any]) -> bool:
    """Whether numbers rise or fall down the table: as the count's effect, or from being sorted."""
    if _are_classes(goals):  # by which files are commonly sorted
        return False
    ranks = {x: n for n, x in enumerate(sorted(set(goals) - {None}))}
    known = [ranks[x] for x in goals if x is not None]
    return abs(statistics.correlation(range(len(known)), known)) > STRONG_CORRELATION
