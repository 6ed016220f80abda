"""Judges the four functions that have one right answer, on cases from the smallest up."""

import math
import random
from collections.abc import Iterator
from typing import Any

from neuralobj import backprop, kernel, matrix
from neuralobj.grader.lisp.stand_ins import Ask
from neuralobj.grader.marks import Crashed, Fault, Misshapen
from neuralobj.grader.values import described, is_near, number, shape_of, shown, small_case, v_and_w
from neuralobj.kernel import Matrix

SIZES = [(1, 1, 1), (2, 2, 2), (3, 4, 2), (2, 2, 3)]  # inputs, hidden units and outputs
ALPHA = 0.75


def judge_sigmoid(ask: Ask) -> list[str]:
    for u in (0.0, 1.0, -2.0, 0.25, 3.0, -6.5, 9.0):
        _compare(f"For {u} it", number(ask(u)), kernel.sigmoid(u))
    remarks = []
    for u in (-100.0, 100.0):
        try:
            if math.isnan(found := number(ask(u))):
                remarks.append(f"It gives NaN at {u:g}, which large weights can reach.")
            else:
                _compare(f"For {u} it", found, kernel.sigmoid(u))
        except Crashed:
            remarks.append(f"It overflows at {u:g}, which large weights can reach.")
    return remarks


def judge_net_error(ask: Ask) -> None:
    for count in (1, 2, 3):
        o, c = [[0.25], [0.875], [0.5]][:count], [[0.875], [0.125], [0.75]][:count]
        found, right = number(ask(o, c)), backprop.net_error(o, c)
        hints = {"Is the 1/2 left out?": 2 * right}
        _compare(f"For {shown(o)} and {shown(c)} it", found, right, hints)


def judge_forward_propagate(ask: Ask) -> None:
    for case, datum, v, w in _cases():
        found, right = ask(datum, v, w), backprop.forward_propagate(datum, v, w)
        if shape_of(found) != shape_of(right):
            raise Misshapen(f"It should return a {len(w)} by 1 column, not {described(found)}.")
        _compare(f"{case} it", found, right)


def judge_back_propagate(ask: Ask) -> None:
    for case, datum, v, w in _cases():
        right = backprop.back_propagate(datum, ALPHA, v, w)
        found = v_and_w(ask(datum, ALPHA, v, w), right)
        for name, layer, old in (("W", 1, w), ("V", 0, v)):
            change = matrix.subtract(right[layer], old)
            hints = {
                "It has not changed.": old,
                "The update has the wrong sign.": matrix.subtract(old, change),
                "Is alpha used?": matrix.add(old, matrix.scalar_multiply(1 / ALPHA, change)),
                "Is the update added to the old weights?": change,
            }
            what = f"{case} and alpha {ALPHA}, its update of {name}"
            _compare(what, found[layer], right[layer], hints)


def _cases() -> Iterator[tuple[str, Any, Matrix, Matrix]]:
    rng = random.Random(1)
    for sizes in SIZES:
        (v, w), examples = small_case(sizes, 1, rng)
        (datum,) = backprop.convert_data(examples)
        yield f"With the datum {shown(datum)}, V {shown(v)}, W {shown(w)}", datum, v, w


def _compare(what: str, found: Any, right: Any, hints: dict[str, Any] | None = None) -> None:
    """Each hint comes with the result that calls for it."""
    if not is_near(found, right):
        hint = next((f" {text}" for text, its in (hints or {}).items() if is_near(found, its)), "")
        raise Fault(f"{what} should give {shown(right)}, not {shown(found)}.{hint}")
