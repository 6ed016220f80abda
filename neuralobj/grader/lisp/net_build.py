"""Judges net-build by the calls that it makes to back-propagate, or else by its results.

No random number has to match, so any generator will do.
"""

import random
import re
from itertools import chain, permutations, product
from statistics import fmean
from typing import Any

from neuralobj import backprop
from neuralobj.errors import counted
from neuralobj.grader.lisp.printing import PrintedError, errors_in
from neuralobj.grader.lisp.stand_ins import TINY, Ask, error_of, forward_propagate
from neuralobj.grader.marks import Fault, Misshapen
from neuralobj.grader.values import is_near, row_numbers, shown, small_matrix, v_and_w
from neuralobj.kernel import Matrix

# All differ, so that using one for another shows.
ROWS, N_IN, HIDDEN, N_OUT = 7, 3, 12, 2
ALPHA, BOUNDS, ITERATIONS, MODULO = 0.75, 0.25, 13, 5
SETTINGS = HIDDEN, ALPHA, BOUNDS, ITERATIONS, MODULO
CHECKS = 4  # of the errors, in the run whose printing is judged
JUST_TOO_FAR = 9e-5  # an output off by this has an error of 4e-9, whose seventh is below 1e-9
NEAR_ENOUGH = 2e-5  # and by this, of 2e-10
WHOLE_BOUNDS = 2  # as in the assignment's own calls
SLOW_ALPHA, LONG_RUN = 0.03125, 40  # so that its errors fall far, and little in the last iteration
ONE_ITERATION = 0.05  # the share by which they may be off, if it checks before it learns
SAME_ORDER = (
    "It takes the examples in the same order in every iteration. Is the result of shuffle used?"
)

_rng = random.Random(2)
DATA = backprop.convert_data(
    (x, [0.125 + n / 8, 0.875 - n * n / 64]) for n, x in enumerate(small_matrix(ROWS, N_IN, _rng))
)
FIXED = [small_matrix(*shape, _rng, bound=0.5) for shape in ((HIDDEN, 1 + N_IN), (N_OUT, HIDDEN))]
# The worst and the mean error of these lie far apart, so that no other number can pass for both.
FAR_OFF = [[i, [[0.0], [1.0] if n else [0.5]]] for n, (i, _) in enumerate(DATA)]
# Of these, the worst error halves as the net learns, and stays far above the first mean error.
FALLING = [[i, [[0.6 if n else 1.0]] * N_OUT] for n, (i, _) in enumerate(DATA)]


def judge_net_build(ask: Ask) -> None:
    rows: list[int] = []  # that it gives back-propagate
    latest: list[Matrix] = []  # that back-propagate returned
    dropped: list[str] = []  # the matrices that it did not go on from

    def back_propagate(datum: Any, _: Any, *weights: Matrix) -> list[Matrix]:
        row = next((n for n, known in enumerate(DATA) if is_near(datum, known)), None)
        if row is None:
            raise Fault(f"It gives back-propagate {shown(datum)}, which is not in the data.")
        if len(rows) > 3 * ITERATIONS * ROWS:
            raise Fault(f"It goes on long past its {ITERATIONS} iterations.")
        if not rows:
            _check_start(v_and_w(list(weights), FIXED), BOUNDS)
        dropped.extend(name for name, a, b in zip("VW", weights, latest) if not is_near(a, b))
        rows.append(row)
        latest[:] = backprop.back_propagate(datum, ALPHA, *weights)
        return latest

    result = v_and_w(ask(DATA, *SETTINGS, watch={"back-propagate": back_propagate}), FIXED)
    if rows:
        _check_order(rows)  # first, since a Misshapen leaves it to be judged by its results
        if dropped:
            raise Misshapen(f"It does not go on from the {dropped[0]} that back-propagate gave.")
        if not is_near(result, latest):
            raise Fault("It returns other matrices than those that back-propagate last returned.")
    else:
        _check_start(_built(ask, DATA, 0.0, BOUNDS, 1, 1), BOUNDS)
        _check_endings(ask)
    _check_stopping(ask, is_watched=bool(rows))
    _check_start(_built(ask, DATA, 0.0, WHOLE_BOUNDS, 1, 1), WHOLE_BOUNDS)
    _check_printing(ask)
    _check_last_report(ask)


def _built(ask: Ask, data: list[Any], *settings: Any) -> list[Matrix]:
    return v_and_w(ask(data, HIDDEN, *settings), FIXED)


def _check_start(weights: list[Matrix], bounds: float) -> None:
    for name, matrix in zip("VW", weights):
        numbers = list(chain(*matrix))
        starts = f"With initial-bounds of {bounds}, its {name} starts"
        least, most = min(numbers), max(numbers)
        if not (least < 0 < most and bounds / 2 < max(most, -least) <= bounds):
            span = f"between {shown(least)} and {shown(most)}"
            raise Fault(f"{starts} {span}. It should spread from {-bounds} to {bounds}.")
        if len(set(numbers)) <= len(numbers) / 2:
            raise Fault(f"{starts} with the same few numbers, not with random ones.")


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


def _check_endings(ask: Ask) -> None:
    """From weights of nearly 0, two iterations on three rows can end in only 36 ways."""
    is_shuffled = False
    for hidden in range(1, 1 + HIDDEN):  # so that even a fixed seed gives other shuffles
        found = v_and_w(ask(DATA[:3], hidden, ALPHA, TINY, 2, 1), _zeros(hidden))
        fitting = []
        for first, second in product(permutations(DATA[:3]), repeat=2):
            weights = _zeros(hidden)
            for datum in first + second:
                weights = backprop.back_propagate(datum, ALPHA, *weights)
            fitting += [first != second] if is_near(found, weights) else []
        if not fitting:
            raise Fault(
                "It does not call back-propagate, and two iterations on three rows do not end as"
                " backpropagation does, in any order."
            )
        is_shuffled = is_shuffled or any(fitting)
    if not is_shuffled:
        raise Fault(SAME_ORDER)


def _zeros(hidden: int) -> list[Matrix]:
    return [[[0.0] * (1 + N_IN)] * hidden, [[0.0] * hidden] * N_OUT]


def _check_stopping(ask: Ask, is_watched: bool) -> None:
    """On data that its weights fit, but for a small miss in one row.

    back-propagate gives it such weights, and counts the iterations. If it never calls that, its
    weights stay at 0, and it has stopped if more iterations make it print no more.
    """
    weights = FIXED if is_watched else _zeros(HIDDEN)

    def work(miss: float, *settings: float) -> float:
        data = [[datum[0], forward_propagate(datum, *weights)] for datum in DATA]
        data[ROWS // 2][1][0][0] += miss
        calls = []

        def back_propagate(*arguments: object) -> list[Matrix]:
            calls.append(arguments)
            return weights

        result = ask(data, *settings, watch={"back-propagate": back_propagate})
        if not is_near(result, weights):
            raise Fault(f"When it stops early, it returns {shown(result)}, not the latest V and W.")
        return len(calls) / ROWS if is_watched else len(re.findall(r"[\d.]+", ask.solution.printed))

    def stops(miss: float, within: int) -> bool:
        if is_watched:
            return work(miss, *SETTINGS) <= within
        short, long = (work(miss, HIDDEN, 0.0, TINY, n * LONG_RUN, 1) for n in (1, 2))
        return long - short < LONG_RUN

    if not stops(NEAR_ENOUGH, within=MODULO + 1):
        raise Fault("It does not stop when the worst error is below a-good-minimum-error.")
    if stops(JUST_TOO_FAR, within=ITERATIONS - 1):
        raise Fault("It stops though the worst error is 4e-9. Only one below 1e-9 should.")


def _check_printing(ask: Ask) -> None:
    """With an alpha of 0, the errors are the same whenever it looks. The wording is free."""
    iterations = CHECKS * MODULO + 3

    def printed(data: list[Any], *print_all: bool) -> tuple[bool, int]:
        """Whether each row's error is there at every check, and how many numbers there are."""
        errors, numbers = _errors(ask, data, 0.0, BOUNDS, iterations, MODULO, *print_all)
        counts = []
        for name, other, summary in (("worst", "mean", max), ("mean", "worst", fmean)):
            labels = [number.label for number in numbers if number.shows(summary(errors))]
            counts.append(times := len(labels) - labels.count(other))
            if times < CHECKS <= len(labels):
                raise Fault(f"It prints the {name} error as the {other} error.")
            if times < CHECKS:
                raise Fault(
                    f"In {iterations} iterations with a modulo of {MODULO}"
                    f"{' and print-all-errors' if print_all else ''}, it should print the {name}"
                    f" error {CHECKS} times, and prints it {counted(times, 'time')}."
                )
        if min(counts) >= iterations and not print_all:
            raise Fault(f"With a modulo of {MODULO}, it checks the errors in every iteration.")
        return all(sum(x.shows(error) for x in numbers) >= CHECKS for error in errors), len(numbers)

    printed(FAR_OFF)
    (has_rows_anyway, plain), (has_rows, in_full) = printed(DATA), printed(DATA, True)
    if not has_rows:
        raise Fault("With print-all-errors, it does not print each row's error at every check.")
    # A debug print may show each row's error too, but then the option still adds to it.
    if has_rows_anyway and in_full <= plain:
        raise Fault("It prints the error of each row, even without print-all-errors.")


def _check_last_report(ask: Ask) -> None:
    """While it learns, its errors fall, and so must what it prints."""
    errors, numbers = _errors(ask, FALLING, SLOW_ALPHA, TINY, LONG_RUN, 1)
    for name, right in (("worst", max(errors)), ("mean", fmean(errors))):
        if not any(number.shows(right, ONE_ITERATION * right) for number in numbers):
            raise Fault(
                f"As it learns, the {name} error falls to {shown(right)}, but it never prints that."
                " Is it worked out afresh at each check?"
            )


def _errors(ask: Ask, data: list[Any], *settings: Any) -> tuple[list[float], list[PrintedError]]:
    """Each row's error in the net that it builds, and the errors that it prints."""
    weights = _built(ask, data, *settings)
    return [error_of(datum, weights) for datum in data], errors_in(ask.solution.printed)
