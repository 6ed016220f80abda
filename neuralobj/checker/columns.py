"""Which columns of a table of numbers are a test's outputs.

It knows the session's inputs and targets, which a program may echo, but never the right results.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate

from neuralobj.checker.labels import Labelled, Role
from neuralobj.checker.precision import most_decimals, shows
from neuralobj.data import Examples
from neuralobj.kernel import Matrix, Vector, sigmoid

Cells = Sequence[Labelled]  # one column, from the first example to the last

_NOT_OUTPUTS = (Role.ERROR, Role.OTHER_ERROR, Role.ASIDE)


def output_columns(table: list[Cells], examples: Examples) -> tuple[list[list[Cells]], int]:
    """Each way to pick the outputs, and how many columns it then leaves unaccounted for."""
    width = examples.targets.width
    unknown = _without_echoes(table, examples)
    if len(unknown) < width:
        return [], 0
    if len(unknown) > 4 * width + 4:  # more than every error of every output would take
        return [], 0
    left_over = {}
    for places in _choices(len(unknown), width):
        outputs = [unknown[k] for k in places]
        others = [column for k, column in enumerate(unknown) if k not in places]
        derived = list(_derived(outputs, examples.targets.floats)) if others else []
        left_over[places] = sum(
            not (any(_is(c, d, outputs) for d in derived) or _is_sum(c, outputs)) for c in others
        )
    fewest = min(left_over.values())
    picks = [[unknown[k] for k in places] for places, n in left_over.items() if n == fewest]
    return picks, fewest


def repeats_data(column: Cells, examples: Examples) -> bool:
    """Whether the column repeats one of the session's inputs or targets."""
    stated = [*zip(*examples.inputs.floats), *zip(*examples.targets.floats)]
    return column[0].role is not Role.OUTPUT and any(_is(column, known) for known in stated)


def _without_echoes(table: list[Cells], examples: Examples) -> list[Cells]:
    """The columns that are not inputs, targets, row numbers, or labelled as something else."""
    rows = len(table[0])
    stated: list[Sequence[float]] = [*zip(*examples.inputs.floats), *zip(*examples.targets.floats)]
    stated += [range(rows), range(1, rows + 1), [n / rows for n in range(1, rows + 1)]]
    spare = len(table) - examples.targets.width
    aside: set[int] = set()
    # A net that has converged prints its targets too, but at greater length.
    for k in sorted(range(len(table)), key=lambda k: table[k][0].number.digits):
        column = table[k]
        is_count = all(cell.number.is_whole for cell in column) and any(
            cell.number.value not in (0, 1) for cell in column
        )  # which no sigmoid gives
        if len(aside) == spare or (column[0].role is Role.OUTPUT and not is_count):
            continue
        echoed = next((known for known in stated if _is(column, known)), None)
        if echoed is not None:
            stated.remove(echoed)
        if echoed is not None or is_count or all(cell.role in _NOT_OUTPUTS for cell in column):
            aside.add(k)
    # Beside those, one whole number in every row is a bias or a unit's number. Alone, it may be
    # what a saturated net gives.
    for k, column in enumerate(table):
        is_constant = len({cell.number.value for cell in column}) == 1 and rows > 1
        is_label = column[0].number.is_whole and column[0].role is not Role.OUTPUT
        if 0 < len(aside) < spare and is_constant and is_label:
            aside.add(k)
    return [column for k, column in enumerate(table) if k not in aside]


def _choices(count: int, width: int) -> Iterator[tuple[int, ...]]:
    """Places for the outputs: side by side, or each with the same few columns beside it."""
    for step in range(1, count // width + 1):
        for first in range(count - (width - 1) * step):
            if step == 1 or (width > 1 and first < step):
                yield tuple(range(first, first + width * step, step))


def _derived(outputs: list[Cells], targets: Matrix) -> Iterator[Vector]:
    """Columns that a program could work out from its own outputs: errors, and classes."""
    rows = [[cell.number.value for cell in row] for row in zip(*outputs)]
    if not all(0 <= o <= 1 for row in rows for o in row):
        return
    misses = [[c - o for c, o in zip(*pair)] for pair in zip(targets, rows)]
    for miss in zip(*misses):
        yield from ([x * sign for x in miss] for sign in (1, -1))
        yield from ([x * x * share for x in miss] for share in (1, 0.5))
        yield list(map(abs, miss))
    for share in (1, 0.5, 1 / len(outputs)):
        squares = [share * sum(x * x for x in miss) for miss in misses]
        yield from (squares, list(accumulate(squares)), list(map(math.sqrt, squares)))
    yield from ([float(o >= 0.5) for o in column] for column in zip(*rows))
    yield from ([float(o > 0.5) for o in column] for column in zip(*rows))
    for table in (rows, targets):
        yield from ([row.index(max(row)) + first for row in table] for first in (0.0, 1.0))


def _is_sum(column: Cells, outputs: list[Cells]) -> bool:
    """Whether an output is the sigmoid of this column."""
    squashed = [sigmoid(cell.number.value) for cell in column]
    return any(_is(output, squashed, [column]) for output in outputs)


def _is(column: Cells, values: Sequence[float], source: Sequence[Cells] = ()) -> bool:
    """Whether the column shows these values, which may come from the rounded `source`."""
    decimals = most_decimals(cell.number for cells in source for cell in cells)
    slack = 2 * len(source) * 0.1**decimals if decimals > 1 else 0
    return all(shows(cell.number, x, slack) for cell, x in zip(column, values))
