"""Judges net-build by the calls that it makes to back-propagate, or else by its results.

No random number has to match, so any generator will do.
"""

import random
import re
from itertools import chain, pairwise, permutations, product
from typing import Any, NamedTuple

from neuralobj import backprop
from neuralobj.checker.precision import shows
from neuralobj.checker.scanner import scan
from neuralobj.errors import counted
from neuralobj.grader.lisp.asking import Ask
from neuralobj.grader.lisp.stand_ins import TINY, error_of, forward_propagate
from neuralobj.grader.marks import Fault, Misshapen
from neuralobj.grader.values import is_near, row_numbers, shown, small_matrix, v_and_w
from neuralobj.kernel import Matrix

# All differ, so that using one for another shows.
ROWS, N_IN, HIDDEN, N_OUT = 7, 3, 12, 2
ALPHA, BOUNDS, ITERATIONS, MODULO = 0.75, 0.25, 13, 5
SHAPES = [(HIDDEN, 1 + N_IN), (N_OUT, HIDDEN)]
CHECKS = 4  # of the errors, in the run whose printing is judged
JUST_TOO_FAR = 9e-5  # an output off by this has an error of 4e-9, whose seventh is below 1e-9
PRINTED_ERROR = re.compile(r"\d?\.\d\d+(?:[edfsl][-+]?\d+)?|\d\.?\d?[edfsl]-\d+", re.IGNORECASE)
SAME_ORDER = (
    "It takes the examples in the same order in every iteration. Is the result of shuffle used?"
)

_rng = random.Random(2)
DATA = backprop.convert_data(
    (x, [0.125 + n / 8, 0.875 - n * n / 64]) for n, x in enumerate(small_matrix(ROWS, N_IN, _rng))
)
FIXED = [small_matrix(*shape, _rng, bound=0.5) for shape in SHAPES]


class Call(NamedTuple):
    """A call to back-propagate."""

    row: int
    before: list[Matrix]
    after: list[Matrix]


class Printed(NamedTuple):
    """How often each error was printed, and how many numbers in all."""

    worst: int
    mean: int
    each_row: int
    numbers: int


def judge_net_build(ask: Ask) -> None:
    steps: list[Call] = []

    def back_propagate(datum: Any, alpha: Any, v: Matrix, w: Matrix) -> list[Matrix]:
        row = next((n for n, known in enumerate(DATA) if is_near(datum, known)), None)
        if row is None:
            raise Fault(f"It gives back-propagate {shown(datum)}, which is not in the data.")
        if not is_near(alpha, ALPHA):
            raise Fault(f"Given an alpha of {ALPHA}, it gives back-propagate {shown(alpha)}.")
        if len(steps) > 3 * ITERATIONS * ROWS:
            raise Fault(f"It goes on long past its {ITERATIONS} iterations.")
        if not steps:
            _check_start(v_and_w([v, w], SHAPES))
        steps.append(Call(row, [v, w], backprop.back_propagate(datum, ALPHA, v, w)))
        return steps[-1].after

    arguments = DATA, HIDDEN, ALPHA, BOUNDS, ITERATIONS, MODULO
    result = v_and_w(ask(*arguments, watch={"back-propagate": back_propagate}), SHAPES)
    if steps:
        _check_order([step.row for step in steps])
        _check_chain(steps, result)
        _check_stopping(ask)
    else:
        _check_results(ask)
    _check_printing(ask)


def _check_start(weights: list[Matrix]) -> None:
    for name, matrix in zip("VW", weights):
        numbers = list(chain(*matrix))
        least, most = min(numbers), max(numbers)
        if not (least < 0 < most and BOUNDS / 2 < max(most, -least) <= BOUNDS):
            raise Fault(
                f"With initial-bounds of {BOUNDS}, its {name} starts between {shown(least)} and"
                f" {shown(most)}. It should spread from {-BOUNDS} to {BOUNDS}."
            )
        if len(set(numbers)) <= len(numbers) / 2:
            raise Fault(f"Its {name} starts with the same few numbers, not with random ones.")


def _check_order(rows: list[int]) -> None:
    if left_out := sorted(set(range(ROWS)) - set(rows)):
        raise Fault(f"Of {ROWS} rows, it never learns from {row_numbers(left_out)}.")
    orders = [tuple(rows[start : start + ROWS]) for start in range(0, len(rows), ROWS)]
    if any(sorted(order) != list(range(ROWS)) for order in orders):
        raise Fault(
            f"With {ROWS} rows it learns from {row_numbers(rows[: 2 * ROWS])}, and so on."
            " Each iteration should take every row once."
        )
    if len(orders) != ITERATIONS:
        raise Fault(
            f"With max-iterations {ITERATIONS} and modulo {MODULO} it does"
            f" {counted(len(orders), 'iteration')}, though the error is still large."
        )
    if len(set(orders)) <= ITERATIONS / 2:
        raise Fault(SAME_ORDER)


def _check_chain(steps: list[Call], result: list[Matrix]) -> None:
    for earlier, later in pairwise(steps):
        for name, given, right in zip("VW", later.before, earlier.after):
            if not is_near(given, right):
                raise Misshapen(f"It does not go on from the {name} that back-propagate returned.")
    if not is_near(result, steps[-1].after):
        raise Fault("It returns other matrices than those that back-propagate last returned.")


def _check_stopping(ask: Ask) -> None:
    """back-propagate gives weights that fit the data, either wholly or for all rows but one."""

    def iterations(miss: float) -> float:
        data = [[datum[0], forward_propagate(datum, *FIXED)] for datum in DATA]
        data[ROWS // 2][1][0][0] += miss
        calls = []

        def back_propagate(*_: object) -> list[Matrix]:
            calls.append(1)
            return FIXED

        arguments = data, HIDDEN, ALPHA, BOUNDS, ITERATIONS, MODULO
        result = v_and_w(ask(*arguments, watch={"back-propagate": back_propagate}), SHAPES)
        if not is_near(result, FIXED):
            raise Fault("When it stops early, it does not return the latest V and W.")
        return len(calls) / ROWS

    if iterations(0) > MODULO + 1:
        raise Fault("It does not stop when the worst error is below a-good-minimum-error.")
    if iterations(JUST_TOO_FAR) < ITERATIONS:
        raise Fault(
            "It stops though the worst error is 4e-9. Only a worst error below 1e-9 should."
        )


def _check_results(ask: Ask) -> None:
    """From weights of nearly 0, two iterations on three rows can end in only 36 ways."""
    _check_start(v_and_w(ask(DATA, HIDDEN, 0.0, BOUNDS, 1, 1), SHAPES))
    is_shuffled = False
    for hidden in range(1, 1 + HIDDEN):  # so that even a fixed seed gives other shuffles
        shapes = [(hidden, 1 + N_IN), (N_OUT, hidden)]
        endings = {}
        for orders in product(permutations(range(3)), repeat=2):
            weights = [[[0.0] * columns] * rows for rows, columns in shapes]
            for row in chain(*orders):
                weights = backprop.back_propagate(DATA[row], ALPHA, *weights)
            endings[orders] = weights
        found = v_and_w(ask(DATA[:3], hidden, ALPHA, TINY, 2, 1), shapes)
        fitting = [orders for orders, weights in endings.items() if is_near(found, weights)]
        if not fitting:
            raise Fault(
                "It does not call back-propagate, and two iterations on three rows do not end as"
                " backpropagation does, in any order."
            )
        is_shuffled = is_shuffled or any(first != second for first, second in fitting)
    if not is_shuffled:
        raise Fault(SAME_ORDER)
    learned = [[datum[0], [[0.5]] * N_OUT] for datum in DATA]  # by weights of 0
    ask(learned, HIDDEN, ALPHA, TINY, 1000, 1)
    if len(ask.printed.splitlines()) > 500:
        raise Fault("It does not stop when the worst error is below a-good-minimum-error.")


def _check_printing(ask: Ask) -> None:
    """With an alpha of 0, the errors are the same whenever it looks. The wording is free."""

    iterations = CHECKS * MODULO + 3

    def times_printed(data: list[Any], *print_all: bool) -> Printed:
        weights = v_and_w(ask(data, HIDDEN, 0.0, BOUNDS, iterations, MODULO, *print_all), SHAPES)
        errors = [error_of(datum, weights) for datum in data]
        (line,), _ = scan(" ".join(PRINTED_ERROR.findall(ask.printed)))
        wanted = max(errors), backprop.average(errors), *errors
        worst, mean, *rows = (sum(shows(n, x, 1e-6) for n in line.numbers) for x in wanted)
        return Printed(worst, mean, min(rows), len(line.numbers))

    # The errors of these two lie far apart, so that no other number can pass for both.
    far_off = [[i, [[0.0], [1.0] if n else [0.5]]] for n, (i, _) in enumerate(DATA)]
    for data in (far_off, DATA):
        plain = times_printed(data)
        for name, times in (("worst", plain.worst), ("mean", plain.mean)):
            if times < CHECKS:
                raise Fault(
                    f"In {iterations} iterations with a modulo of {MODULO}, it should print the"
                    f" {name} error {CHECKS} times, and prints it {counted(times, 'time')}."
                )
        if min(plain.worst, plain.mean) >= iterations:
            raise Fault(f"With a modulo of {MODULO}, it checks the errors in every iteration.")
    in_full = times_printed(DATA, True)
    if in_full.each_row < CHECKS:
        raise Fault("With print-all-errors, it does not print each row's error at every check.")
    # A debug print may show each row's error too, but then the option still adds to it.
    if plain.each_row >= CHECKS and in_full.numbers <= plain.numbers:
        raise Fault("It prints the error of each row, even without print-all-errors.")
