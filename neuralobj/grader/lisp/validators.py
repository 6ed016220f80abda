"""Judges the two validators by the rows that they train on and test, or else by their results."""

import random
from itertools import chain
from statistics import fmean
from typing import Any, NamedTuple

from neuralobj import backprop
from neuralobj.errors import counted
from neuralobj.grader.lisp.stand_ins import TINY, Ask, check_datum, error_of, forward_propagate
from neuralobj.grader.marks import Fault, Misshapen
from neuralobj.grader.values import is_near, number, row_numbers, shown, small_case
from neuralobj.kernel import Matrix

HIDDEN, ALPHA, BOUNDS, ITERATIONS = 3, 0.75, 0.25, 11
N_IN, N_OUT = 6, 2
FEW_STRETCHES = 2  # of consecutive rows in a half; one shuffle in 30 million leaves so few
LEARNED, NOT_LEARNED = 0.02, 0.04  # errors, where answering 0.5 for 0.1 or 0.9 costs 0.08


class Built(NamedTuple):
    """A call to net-build, and the tests of the net that it returned."""

    trained: list[int]
    unseen: list[int]
    weights: list[Matrix]
    tested: dict[int, Any]  # each row, and the datum that stood for it


def judge_simple_generalization(ask: Ask) -> list[str]:
    remarks = []
    for count in (40, 41):
        data, case = _rows(count), f"With {count} rows"
        folds, result = _watched(ask, data)
        if not folds:
            return _by_results(ask)
        if len(folds) > 1:
            raise Fault(f"It builds {len(folds)} nets, and should build one.")
        trained = sorted(folds[0].trained)
        is_first = trained == list(range(len(trained)))
        is_mixed = sum(row - 1 not in trained for row in trained) > FEW_STRETCHES
        if not (is_first or is_mixed) or len(trained) not in (count // 2, (count + 1) // 2):
            raise Fault(f"{case} it trains on {row_numbers(trained)}, not on the first half.")
        _check_tests(folds[0], case)
        _check_average(folds, data, result)
        if is_mixed:
            remarks = ["It mixes the rows before it halves them."]
    return remarks


def judge_k_fold_validation(ask: Ask) -> list[str]:
    for count, k in ((20, 2), (24, 3), (26, 4)):
        data, case = _rows(count), f"With {count} rows and k = {k}"
        folds, result = _watched(ask, data, k)
        if not folds:
            return _by_results(ask, 4)
        if len(folds) != k:
            hint = " k is the number of folds, not their size." if len(folds) * k == count else ""
            raise Fault(f"{case} it builds {counted(len(folds), 'net')}, not {k}.{hint}")
        for fold in folds:
            _check_tests(fold, case)
        tested = [row for fold in folds for row in fold.unseen]
        if sorted(tested) != list(range(count)):
            raise Fault(f"{case} it tests {row_numbers(tested)}. Each row should be tested once.")
        sizes = [len(fold.unseen) for fold in folds]
        if max(sizes) - min(sizes) >= (k if count % k else 1):
            raise Fault(f"{case} its folds have {', '.join(map(str, sizes))} rows.")
        remarks = _check_average(folds, data, result)
    return remarks


def _rows(count: int) -> list[Any]:
    """Each row's inputs spell a code of its own in highs and lows, which scaling does not change.

    No column is constant on a few rows, and each spans 0.1 to 0.9 as scale-data would leave it.
    """
    rng = random.Random(count)
    codes = [code for half in rng.sample(range(32), 32) for code in (half, 63 - half)][:count]
    inputs = [[(code >> bit & 1) + rng.uniform(0, 0.1) for bit in range(N_IN)] for code in codes]
    return backprop.scale_data([[x, [rng.random() for _ in range(N_OUT)]] for x in inputs])


def _watched(ask: Ask, data: list[Any], *k: int) -> tuple[list[Built], float]:
    """The folds that a validator makes of the data, and its result."""
    folds: list[Built] = []
    rows = {tuple(x > 0.5 for x in inputs): n for n, (inputs, _) in enumerate(data)}

    def row_of(datum: Any, callee: str) -> int:
        check_datum(datum, callee)
        bias, *inputs = chain(*datum[0])
        if len(inputs) != N_IN or not is_near(bias, 0.5):
            raise Fault(f"It gives {callee} a datum without one bias of 0.5 before the inputs.")
        if (code := tuple(x > 0.5 for x in inputs)) not in rows:
            raise Fault(f"It gives {callee} {shown(datum)}, which is not in the data.")
        return rows[code]

    def net_build(its_data: Any, *settings: Any) -> list[Matrix]:
        if not isinstance(modulo := settings[-1], int | float) or modulo < ITERATIONS:
            raise Fault(f"It gives net-build a modulo of {shown(modulo)}, not max-iterations.")
        if not isinstance(its_data, list) or not its_data:
            raise Fault(f"It gives net-build {shown(its_data)} as its data.")
        if len(folds) > len(data):
            raise Fault("It builds more nets than there are rows.")
        trained = [row_of(datum, "net-build") for datum in its_data]
        weights, _ = small_case((N_IN, HIDDEN, N_OUT), 0, random.Random(len(folds)))
        folds.append(Built(trained, [n for n in rows.values() if n not in trained], weights, {}))
        return weights

    def forward(datum: Any, v: Matrix, w: Matrix) -> Matrix:
        fold = next((fold for fold in folds if is_near([v, w], fold.weights)), None)
        if folds and fold is None:
            raise Misshapen("It tests with other matrices than those that net-build returned.")
        if fold:
            fold.tested[row_of(datum, "forward-propagate")] = datum
        return forward_propagate(datum, v, w)

    watch: dict[str, Any] = {"net-build": net_build, "forward-propagate": forward}
    return folds, number(ask(data, *k, HIDDEN, ALPHA, BOUNDS, ITERATIONS, watch=watch))


def _check_tests(fold: Built, case: str) -> None:
    """That a net is tested on just the rows that it did not learn."""
    trained, unseen = set(fold.trained), set(fold.unseen)
    if len(trained) < len(fold.trained):
        raise Fault(f"{case} it gives net-build some rows twice.")
    # If it never calls forward-propagate, or looks at its training error too, the result tells.
    if unseen and set(fold.tested) in (set(), unseen, trained | unseen):
        return
    if leaked := sorted(trained & set(fold.tested)):
        raise Fault(f"{case} it tests {row_numbers(leaked)} on a net that was trained on them.")
    if not unseen:
        raise Fault(f"{case}, one net learns every row, and leaves none to test.")
    unused = row_numbers(sorted(unseen - set(fold.tested)))
    raise Fault(f"{case}, one net neither learns nor is tested on {unused}.")


def _check_average(folds: list[Built], data: list[Any], result: float) -> list[str]:
    converted = backprop.convert_data(data)  # but it may have scaled what it tested
    errors = [
        [error_of(fold.tested.get(row, converted[row]), fold.weights) for row in fold.unseen]
        for fold in folds
    ]
    right = fmean(chain(*errors))
    if is_near(result, right):
        return []
    if is_near(result, fmean(map(fmean, errors))):
        return ["It averages the folds' averages, which weighs the rows of a small fold more."]
    raise Fault(f"It should return the average error, {shown(right)}, and returns {shown(result)}.")


def _by_results(ask: Ask, *k: int) -> list[str]:
    """For a validator that does not call net-build."""
    data = _rows(20)
    errors = [backprop.net_error([[0.5]] * N_OUT, [[c] for c in targets]) for _, targets in data]
    right, found = fmean(errors if k else errors[10:]), number(ask(data, *k, 3, 0.0, TINY, 1))
    if not is_near(found, right):
        raise Fault(
            f"It does not call net-build. For a net whose outputs are all 0.5, the held-out rows'"
            f" average error should be {shown(right)}, and it returns {shown(found)}."
        )
    levels = [0.1, 0.9] * 6
    easy = [[[level, n / 11], [level]] for n, level in enumerate(levels)]
    if number(ask(easy, *k, 3, 2.0, 0.5, 300)) > LEARNED:
        raise Fault("It does not call net-build, and does not learn even to copy an input.")
    # Each row has an input of its own, so it can be learned by heart and in no other way.
    by_heart = [[[0.9 if m == n else 0.1 for m in range(12)], [c]] for n, c in enumerate(levels)]
    if number(ask(by_heart, *k, 3, 2.0, 0.5, 300)) < NOT_LEARNED:
        raise Fault("It does not call net-build, and seems to test on rows that it has trained on.")
    return []
