"""Judges the four functions that have one right answer, on cases from the smallest up."""

import random
from collections.abc import Iterator
from typing import Any

from neuralobj import backprop, kernel, matrix
from neuralobj.grader.lisp.asking import Ask
from neuralobj.grader.marks import Crashed, Fault, Misshapen
from neuralobj.grader.values import (
    described,
    is_near,
    number,
    shape_of,
    shown,
    small_matrix,
    small_targets,
    v_and_w,
)
from neuralobj.kernel import Matrix

SIZES = [(1, 1, 1), (2, 2, 2), (3, 4, 2), (2, 2, 3)]  # inputs, hidden units and outputs
ALPHA = 0.75


def judge_sigmoid(ask: Ask) -> list[str]:
    for u in (0.0, 1.0, -2.0, 0.25, 3.0, -6.5, 9.0):
        found = number(ask(u))
        if not is_near(found, kernel.sigmoid(u)):
            raise Fault(
                f"For {u} it should give {shown(kernel.sigmoid(u))}, and gives {shown(found)}."
            )
    remarks = []
    for u in (-100.0, 100.0):
        try:
            found = number(ask(u))
        except Crashed:
            remarks.append(f"It overflows at {u:g}, which large weights can reach.")
            continue
        if found != found:
            remarks.append(f"It gives NaN at {u:g}, which large weights can reach.")
        elif not is_near(found, kernel.sigmoid(u)):
            raise Fault(
                f"For {u:g} it should give about {round(kernel.sigmoid(u))}, not {found:g}."
            )
    return remarks


def judge_net_error(ask: Ask) -> None:
    for o, c in (
        ([[0.25]], [[0.875]]),
        ([[0.25], [0.875]], [[0.75], [0.125]]),
        ([[0.5], [0.125], [0.75]], [[0.125], [0.875], [0.5]]),
    ):
        found, right = number(ask(o, c)), backprop.net_error(o, c)
        if not is_near(found, right):
            hint = " Is the 1/2 left out?" if is_near(found, 2 * right) else ""
            case = f"For {shown(o)} and {shown(c)}"
            raise Fault(f"{case} it should give {shown(right)}, and gives {shown(found)}.{hint}")


def judge_forward_propagate(ask: Ask) -> None:
    for datum, v, w in _cases():
        found, right = ask(datum, v, w), backprop.forward_propagate(datum, v, w)
        if shape_of(found) != shape_of(right):
            raise Misshapen(
                f"It should return a {len(w)} by 1 column, and returns {described(found)}."
            )
        if not is_near(found, right):
            raise Fault(f"{_case(datum, v, w)} it should give {shown(right)}, not {shown(found)}.")


def judge_back_propagate(ask: Ask) -> None:
    for datum, v, w in _cases():
        right = backprop.back_propagate(datum, ALPHA, v, w)
        found = v_and_w(ask(datum, ALPHA, v, w), [(len(m), len(m[0])) for m in right])
        for name, old, new, its_right in zip("WV", (w, v), found[::-1], right[::-1]):
            if not is_near(new, its_right):
                raise Fault(
                    f"{_case(datum, v, w)} and alpha {ALPHA}, the new {name} should be"
                    f" {shown(its_right)}, not {shown(new)}.{_hint(old, new, its_right)}"
                )


def _cases() -> Iterator[tuple[Any, Matrix, Matrix]]:
    rng = random.Random(1)
    for n_in, n_hidden, n_out in SIZES:
        (datum,) = backprop.convert_data([(*small_matrix(1, n_in, rng), small_targets(n_out, rng))])
        yield datum, small_matrix(n_hidden, 1 + n_in, rng), small_matrix(n_out, n_hidden, rng)


def _case(datum: Any, v: Matrix, w: Matrix) -> str:
    return f"With the datum {shown(datum)}, V {shown(v)}, W {shown(w)}"


def _hint(old: Matrix, new: Matrix, right: Matrix) -> str:
    change = matrix.subtract(right, old)
    hints = {
        0: "It has not changed.",
        -1: "The update has the wrong sign.",
        1 / ALPHA: "Is alpha used?",
    }
    for factor, hint in hints.items():
        if is_near(new, matrix.add(old, matrix.scalar_multiply(factor, change))):
            return f" {hint}"
    return " Is the update added to the old weights?" if is_near(new, change) else ""
