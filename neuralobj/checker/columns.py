"""Which columns of a table of numbers are a test's outputs.

It knows the session's inputs and targets, which a program may echo, but never the right results.
"""

from collections.abc import Iterator, Sequence

from neuralobj.checker.numbers import ERRORS, Number, most_decimals
from neuralobj.data import Examples
from neuralobj.kernel import Vector, sigmoid

Column = list[Number]  # from the first example to the last


def output_columns(table: list[Column], examples: Examples) -> list[Column] | None:
    """One for each output, and then any called expected; or None, if a column is unexplained."""
    width, left = examples.targets.width, list(table)
    given = [*zip(*examples.inputs.floats), *zip(*examples.targets.floats)]

    def set_aside(columns: list[Column]) -> list[Column]:
        spare = [column for column in columns if column in left][: len(left) - width]
        left[:] = [column for column in left if column not in spare]
        return spare

    # A net that has converged prints its targets too, but at greater length.
    unnamed = [column for column in table if not column[0].is_called("output", *ERRORS)]
    whole = [column for column in table if all(x.is_whole for x in column)]
    for column in sorted(unnamed, key=lambda column: max(x.digits for x in column[:9])):
        if echoed := next((values for values in given if _shows(column, values)), None):
            if column not in whole:  # which may as well be the rows' numbers
                given.remove(echoed)
            set_aside([column])
    set_aside([column for column in whole if any(x.is_count for x in column)])
    set_aside([column for column in whole if column in unnamed])
    if len(examples.rows) > 1:  # a lone example's own error is the test's
        set_aside([column for column in left if all(x.role in ERRORS for x in column)])
        for outputs in (left[:width], left[:: len(left) // width][:width]):
            set_aside([c for c in left if c not in outputs and _is_error(c, outputs, examples)])
    set_aside([column for column, after in zip(left, left[width:]) if _is_sum(column, after)])
    expected = set_aside([column for column in left if all(x.role == "expected" for x in column)])
    has_other = any(x.role in ERRORS or x.is_count for column in left for x in column)
    return left + expected if len(left) == width and not has_other else None


def _is_sum(column: Column, outputs: Column) -> bool:
    return _shows(outputs, [sigmoid(x.value) for x in column], _slack([column]))


def _is_error(column: Column, outputs: list[Column], examples: Examples) -> bool:
    """Whether the program could have worked the column out from these outputs."""
    rows = zip(examples.targets.floats, zip(*outputs))
    misses = [[c - o.value for c, o in zip(*row)] for row in rows]
    return any(_shows(column, errors, _slack(outputs)) for errors in _errors(misses))


def _errors(misses: list[Vector]) -> Iterator[Vector]:
    for miss in zip(*misses):
        yield from (list(miss), [-x for x in miss], list(map(abs, miss)), [x * x for x in miss])
    for share in (1, 0.5, 1 / len(misses[0])):
        yield [share * sum(x * x for x in miss) for miss in misses]


def _slack(sources: list[Column]) -> float:
    """For what is worked out from these rounded numbers."""
    return 2 * len(sources) * 0.1 ** max(3, most_decimals(sources[0]))


def _shows(column: Column, values: Sequence[float], slack: float = 0.0) -> bool:
    return all(number.shows(x, slack) for number, x in zip(column, values))
