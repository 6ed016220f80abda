"""Judges net-build by the calls that it makes to back-propagate, or else by its results.

No random number has to match, so any generator will do.
"""

import random
import re
from itertools import chain, pairwise, permutations, product
from statistics import fmean
from typing import Any, NamedTuple

from neuralobj import backprop
from neuralobj.errors import counted
from neuralobj.grader.lisp.asking import Ask
from neuralobj.grader.lisp.printing import errors_in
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
NEAR_ENOUGH = 2e-5  # and by this, of 2e-10
WHOLE_BOUNDS = 2  # as in the assignment's own calls
SLOW_ALPHA, LONG_RUN = 0.03125, 40  # so that its errors fall far, and little in the last iteration
ONE_ITERATION = 0.05  # the share by which they may be off, if it checks before it learns
NO_STOP = "It does not stop when the worst error is below a-good-minimum-error."
EARLY_STOP = "It stops though the worst error is 4e-9. Only a worst error below 1e-9 should."
SAME_ORDER = (
    "It takes the examples in the same order in every iteration. Is the result of shuffle used?"
)

_rng = random.Random(2)
DATA = backprop.convert_data(
    (x, [0.125 + n / 8, 0.875 - n * n / 64]) for n, x in enumerate(small_matrix(ROWS, N_IN, _rng))
)
FIXED = [small_matrix(*shape, _rng, bound=0.5) for shape in SHAPES]
# The worst and the mean error of these lie far apart, so that no other number can pass for both.
FAR_OFF = [[i, [[0.0], [1.0] if n else [0.5]]] for n, (i, _) in enumerate(DATA)]
# Of these, the worst error halves as the net learns, and stays far above the first mean error.
FALLING = [[i, [[0.6 if n else 1.0]] * N_OUT] for n, (i, _) in enumerate(DATA)]


class Call(NamedTuple):
    """A call to back-propagate."""

    row: int
    before: list[Matrix]
    after: list[Matrix]


class Printed(NamedTuple):
    """How often the worst and mean errors were printed, each row's, and any number."""

    checks: int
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
            _check_start(v_and_w([v, w], SHAPES), BOUNDS)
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
    _check_start(v_and_w(ask(DATA, HIDDEN, 0.0, WHOLE_BOUNDS, 1, 1), SHAPES), WHOLE_BOUNDS)
    _check_printing(ask)
    _check_last_report(ask)


def _check_start(weights: list[Matrix], bounds: float) -> None:
    for name, matrix in zip("VW", weights):
        numbers = list(chain(*matrix))
        least, most = min(numbers), max(numbers)
        if not (least < 0 < most and bounds / 2 < max(most, -least) <= bounds):
            raise Fault(
                f"With initial-bounds of {bounds}, its {name} starts between {shown(least)} and"
                f" {shown(most)}. It should spread from {-bounds} to {bounds}."
            )
        if len(set(numbers)) <= len(numbers) / 2:
            raise Fault(
                f"With initial-bounds of {bounds}, its {name} starts with the same few numbers,"
                " not with random ones."
            )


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
        _check_stopped(ask(*arguments, watch={"back-propagate": back_propagate}), FIXED)
        return len(calls) / ROWS

    if iterations(NEAR_ENOUGH) > MODULO + 1:
        raise Fault(NO_STOP)
    if iterations(JUST_TOO_FAR) < ITERATIONS:
        raise Fault(EARLY_STOP)


def _check_stopped(result: Any, latest: list[Matrix]) -> None:
    if not is_near(result, latest):
        raise Fault(f"When it stops early, it returns {shown(result)}, not the latest V and W.")


def _check_results(ask: Ask) -> None:
    """From weights of nearly 0, two iterations on three rows can end in only 36 ways."""
    _check_start(v_and_w(ask(DATA, HIDDEN, 0.0, BOUNDS, 1, 1), SHAPES), BOUNDS)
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

    def stops(miss: float) -> bool:
        """Weights of 0 fit this data, either wholly or for all rows but one."""
        data = [[i, [[0.5], [0.5 + miss * (n == ROWS // 2)]]] for n, (i, _) in enumerate(DATA)]
        zeros = [[[0.0] * columns] * rows for rows, columns in SHAPES]
        numbers = []
        for iterations in (LONG_RUN, 2 * LONG_RUN):
            _check_stopped(ask(data, HIDDEN, 0.0, TINY, iterations, 1), zeros)
            numbers.append(len(re.findall(r"[\d.]+", ask.printed)))
        return numbers[1] - numbers[0] < LONG_RUN

    if not stops(NEAR_ENOUGH):
        raise Fault(NO_STOP)
    if stops(JUST_TOO_FAR):
        raise Fault(EARLY_STOP)


def _check_printing(ask: Ask) -> None:
    """With an alpha of 0, the errors are the same whenever it looks. The wording is free."""
    iterations = CHECKS * MODULO + 3

    def times_printed(data: list[Any], *print_all: bool) -> Printed:
        weights = v_and_w(ask(data, HIDDEN, 0.0, BOUNDS, iterations, MODULO, *print_all), SHAPES)
        errors, numbers = [error_of(datum, weights) for datum in data], errors_in(ask.printed)
        times = {}
        for name, right in (("worst", max(errors)), ("mean", fmean(errors))):
            labels = [number.label for number in numbers if number.shows(right)]
            times[name] = labels.count(name) + labels.count("")
            if times[name] < CHECKS <= len(labels):
                other = "mean" if name == "worst" else "worst"
                raise Fault(f"It prints the {name} error, {shown(right)}, as the {other} error.")
            if times[name] < CHECKS:
                raise Fault(
                    f"In {iterations} iterations with a modulo of {MODULO}"
                    f"{' and print-all-errors' if print_all else ''}, it should print the {name}"
                    f" error {CHECKS} times, and prints it {counted(times[name], 'time')}."
                )
        each_row = min(sum(number.shows(error) for number in numbers) for error in errors)
        return Printed(min(times.values()), each_row, len(numbers))

    for data in (FAR_OFF, DATA):
        plain = times_printed(data)
        if plain.checks >= iterations:
            raise Fault(f"With a modulo of {MODULO}, it checks the errors in every iteration.")
    in_full = times_printed(DATA, True)
    if in_full.each_row < CHECKS:
        raise Fault("With print-all-errors, it does not print each row's error at every check.")
    # A debug print may show each row's error too, but then the option still adds to it.
    if plain.each_row >= CHECKS and in_full.numbers <= plain.numbers:
        raise Fault("It prints the error of each row, even without print-all-errors.")


def _check_last_report(ask: Ask) -> None:
    """While it learns, its errors fall, and so must what it prints."""
    weights = v_and_w(ask(FALLING, HIDDEN, SLOW_ALPHA, TINY, LONG_RUN, 1), SHAPES)
    errors, numbers = [error_of(datum, weights) for datum in FALLING], errors_in(ask.printed)
    for name, right in (("worst", max(errors)), ("mean", fmean(errors))):
        if not any(number.shows(right, ONE_ITERATION * right) for number in numbers):
            raise Fault(
                f"As it learns, the {name} error falls to {shown(right)}, but it never prints that."
                " Is it worked out afresh at each check?"
            )
