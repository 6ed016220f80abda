"""Which rows are tied, by an id or by being copies, so that no net is tested on what it learned."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import Any

Values = list[Any]  # one for each row, and None where it is missing

FEW_LEVELS = 10  # different values, up to which a column of numbers is coarse
EXPECTED_SHARE = 0.8  # of the repeats, which chance must explain if they are not to be copies
UNIQUE_SHARE = 0.9  # of a column's whole numbers differ, if it may number the copies
UNLIKELY = 0.01  # the chance below which a pattern is no accident


def group_numbers(inputs: list[Values], ids: list[Values], target: Values) -> list[int]:
    """One for each row, from 0. Rows that any chain of ties joins have the same."""
    copies = [_copies(inputs)]
    # Copies may have been numbered afterwards. Then the target tells them from look-alikes.
    unnumbered = [values for values in inputs if not _may_number_rows(values)]
    if len(unnumbered) < len(inputs) and fixes_target(alike := _copies(unnumbered), target):
        copies.append(alike)
    groups = _joined(ids + copies, len(target))
    if ids and not any(groups):
        # The ids of copies cannot be true if they make all rows one. The first copy's id holds.
        originals = _joined(copies, len(target))
        firsts = {original: n for n, original in reversed(list(enumerate(originals)))}
        ids = [[values[firsts[original]] for original in originals] for values in ids]
        return _joined(ids + copies, len(target))
    return groups


def _joined(keys: list[Values], count: int) -> list[int]:
    """Group numbers for rows that are tied wherever they share a key's value."""
    leaders = list(range(count))

    def leader(n: int) -> int:
        while leaders[n] != n:
            leaders[n] = leaders[leaders[n]]
            n = leaders[n]
        return n

    for key in keys:
        first: dict[Any, int] = {}
        for n, value in enumerate(key):
            if value is not None:
                leaders[leader(n)] = leader(first.setdefault(value, n))
    numbers: dict[int, int] = {}
    return [numbers.setdefault(leader(n), len(numbers)) for n in range(count)]


def _may_number_rows(values: Values) -> bool:
    return are_whole(values) and len(set(values)) >= UNIQUE_SHARE * len(values)


def are_whole(values: Iterable[Any]) -> bool:
    return all(x is None or (type(x) in (int, float) and x % 1 == 0) for x in values)


def _copies(inputs: list[Values]) -> Values:
    """The rows, or nothing if none repeats, or the possible inputs are so few that some must."""
    rows = list(zip(*inputs))
    repeats = len(rows) - len(set(rows))
    if not repeats:
        return []
    if any(len(set(x)) > FEW_LEVELS and not any(isinstance(y, str) for y in x) for x in inputs):
        return rows
    chance = math.prod(map(_chance_to_agree, inputs))  # if the columns are independent
    # Row n is a repeat unless it differs from all the n before it.
    expected = math.fsum(1 - (1 - chance) ** n for n in range(len(rows)))
    return [] if expected >= EXPECTED_SHARE * repeats else rows


def _chance_to_agree(values: Values) -> float:
    """For two rows, drawn at random."""
    return math.fsum((count / len(values)) ** 2 for count in Counter(values).values())


def target_by_value(values: Values, target: Values) -> dict[Any, Any]:
    """The one target that each value has, or nothing if any has two."""
    found: dict[Any, Any] = {}
    for value, goal in zip(values, target):
        if value is not None and goal is not None and found.setdefault(value, goal) != goal:
            return {}
    return found


def fixes_target(values: Values, target: Values, groups: Iterable[int] = ()) -> bool:
    """Whether rows that share a value share their target, and too many do for an accident.

    Rows that are in one of the `groups` already are no evidence.
    """
    levels = target_by_value(values, target)
    rows = zip(groups or range(len(values)), values, target) if levels else ()
    repeats = len({row for row in rows if None not in row}) - len(levels)
    return repeats > 0 and _chance_to_agree(target) ** repeats < UNLIKELY
