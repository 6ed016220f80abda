"""Which columns of a table of numbers are a test's outputs.

It knows the session's inputs and targets, which a program may echo, but never the right results.
"""

from collections.abc import Iterator, Sequence

from neuralobj.checker.labels import Cell, Role
from neuralobj.checker.precision import most_decimals, shows
from neuralobj.data import Examples
from neuralobj.kernel import Matrix, Vector, sigmoid

Column = list[Cell]  # from the first example to the last

ERRORS = (Role.ERROR, Role.OTHER_ERROR)


def output_columns(table: list[Column], examples: Examples) -> list[Column] | None:
    """One for each output, and then any that are labelled as expected.

    None, unless every other column is known for what it is.
    """
    width, has_rows = examples.targets.width, len(table[0]) > 1
    given = [*zip(*examples.inputs.floats), *zip(*examples.targets.floats)]
    left = list(table)

    def set_aside(columns: list[Column]) -> None:
        for column in columns[: len(left) - width]:
            left.remove(column)

    # A net that has converged prints its targets too, but at greater length.
    unnamed = [column for column in table if not is_named_a_result(column[0])]
    for column in sorted(
        unnamed, key=lambda column: max(cell.number.digits for cell in column[:9])
    ):
        if echoed := next((values for values in given if _shows(column, values)), None):
            if not _is_whole(column):  # which may as well be the rows' numbers
                given.remove(echoed)
            set_aside([column])
    set_aside([column for column in left if _is_whole(column) and any(map(is_count, column))])
    set_aside([c for c in unnamed if c in left and _is_whole(c)])
    if has_rows:  # a lone example's own error is the test's
        set_aside([column for column in left if all(cell.role in ERRORS for cell in column)])
        for outputs in (left[:width], left[:: len(left) // width][:width]):
            set_aside(_own_errors([c for c in left if c not in outputs], outputs, examples))
    set_aside([column for column, after in zip(left, left[width:]) if _is_sum(column, after)])
    expected = [c for c in left if all(cell.role is Role.EXPECTED for cell in c)]
    expected = expected[: len(left) - width]
    set_aside(expected)
    has_other = any(cell.role in ERRORS or is_count(cell) for column in left for cell in column)
    return left + expected if len(left) == width and not has_other else None


def is_named_a_result(cell: Cell) -> bool:
    """By words of its own, since a target may follow "output 0.7" with none."""
    return cell.role in (Role.OUTPUT, *ERRORS) and bool(cell.number.words)


def _is_whole(column: Column) -> bool:
    return all(cell.number.is_whole for cell in column)


def is_count(cell: Cell) -> bool:
    """A whole number that no sigmoid gives."""
    return cell.number.is_whole and cell.number.value not in (0, 1)


def _is_sum(column: Column, outputs: Column) -> bool:
    return _shows(outputs, [sigmoid(cell.number.value) for cell in column], _slack([column]))


def _own_errors(columns: list[Column], outputs: list[Column], examples: Examples) -> list[Column]:
    """The columns that the program could have worked out from these outputs."""
    rows = [[cell.number.value for cell in row] for row in zip(*outputs)]
    errors = list(_errors(examples.targets.floats, rows)) if columns else []
    return [c for c in columns if any(_shows(c, error, _slack(outputs)) for error in errors)]


def _slack(sources: list[Column]) -> float:
    """For what is worked out from these rounded numbers."""
    return 2 * len(sources) * 0.1 ** max(3, most_decimals(cell.number for cell in sources[0]))


def _errors(targets: Matrix, outputs: Matrix) -> Iterator[Vector]:
    misses = [[c - o for c, o in zip(*rows)] for rows in zip(targets, outputs)]
    for miss in zip(*misses):
        yield from (list(miss), [-x for x in miss], list(map(abs, miss)), [x * x for x in miss])
    for share in (1, 0.5, 1 / len(targets[0])):
        yield [share * sum(x * x for x in miss) for miss in misses]


def _shows(column: Column, values: Sequence[float], slack: float = 0.0) -> bool:
    return all(shows(cell.number, x, slack) for cell, x in zip(column, values))
