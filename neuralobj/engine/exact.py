"""Scheme's exact numbers at the speed of floats.

The right answer is the kernel run on Scheme's numbers (scheme/numbers.py), and a porter needs no
more than that. But it is slow, so this file finds the few steps at which exactness can show, and
leaves the rest to floats.
"""

import math
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from neuralobj import kernel
from neuralobj.data import Examples, Vectors
from neuralobj.engine import floats
from neuralobj.kernel import Matrix
from neuralobj.net import Net
from neuralobj.scheme.numbers import Number, from_scheme, is_exact_zero, rows_to_scheme, to_scheme

SMALL = 2**15  # doubles sum the products of whole numbers this small without rounding


def outputs(net: Net, inputs: Vectors) -> Matrix:
    """sigmoid[w . i] for each input vector, with an Exact where Scheme has one."""
    (w,) = net.weights
    exact = _exact_weights(w)
    found = floats.outputs(_with_floats(net, w) if exact else net, inputs, range(len(inputs)))
    # Floats go wrong where they round an exact sum, where the sum is an exact 0 (they say 0.5),
    # and where an exact 0 meets an infinity (they say NaN, which is unequal to itself).
    doubtful: Iterable[int] = ()
    if exact and not (_all_small(exact) and _all_small(chain.from_iterable(inputs.given))):
        doubtful = range(len(found))
    elif any(o == 0.5 or o != o for o in chain.from_iterable(found)):
        doubtful = [n for n, row in enumerate(found) if any(o == 0.5 or o != o for o in row)]
    weights = [rows_to_scheme(w)] if doubtful else []
    for n in doubtful:
        found[n] = kernel.forward(weights, list(map(to_scheme, inputs.given[n])))
    return found


def train(net: Net, examples: Examples, epochs: int) -> Iterator[Net]:
    """As floats.train, for one layer whose weights and examples may be exact."""
    end = net.epochs_done + epochs
    # An exact weight turns inexact at its first real update. Once an epoch has turned none, the
    # rest are only ever updated by exact 0, and take no part in the other weights' sums.
    exact = len(_exact_weights(net.weights[0]))
    while net.epochs_done < end and exact:
        net = _after_epoch(net, _mixed_epoch(net, examples))
        yield net
        before, exact = exact, len(_exact_weights(net.weights[0]))
        if exact == before:
            break
    for so_far in floats.train(_with_floats(net, net.weights[0]), examples, end - net.epochs_done):
        if not _all_finite(so_far.weights[0]):
            break
        net = so_far._replace(weights=[_keep_exact(net.weights[0], so_far.weights[0])])
        yield net
    # Epochs are left only after an overflow. Exact 0 times infinity is 0, where floats say NaN.
    while net.epochs_done < end:
        net = _after_epoch(net, _exact_steps(net, net.weights[0], examples))
        yield net


def _after_epoch(net: Net, w: Matrix) -> Net:
    return net.after(1, [w], net.random)


def _with_floats(net: Net, w: Matrix) -> Net:
    return net._replace(weights=[[list(map(float, row)) for row in w]])


def _mixed_epoch(net: Net, examples: Examples) -> Matrix:
    """One epoch: exactly where an example can change an exact weight, and in floats between."""
    w, rows, start = net.weights[0], examples.rows, 0
    columns = _exact_columns(w)
    for place, n in enumerate(rows):
        if not columns:
            break
        if not all(is_exact_zero(examples.inputs.given[n][k]) for k in columns):
            w = _float_steps(net, w, examples.select(rows[start:place]))
            w = _exact_steps(net, w, examples.select([n]))
            columns, start = _exact_columns(w), place + 1
    return _float_steps(net, w, examples.select(rows[start:]))


def _exact_steps(net: Net, w: Matrix, examples: Examples) -> Matrix:
    """The weights after one update for each example, in Scheme's numbers."""
    inputs = rows_to_scheme(examples.inputs.given[n] for n in examples.rows)
    targets = rows_to_scheme(examples.targets.given[n] for n in examples.rows)
    (w,) = kernel.train(net.rule, [rows_to_scheme(w)], list(zip(inputs, targets)), net.rate, 1)
    new: list[Any] = [list(map(from_scheme, row)) for row in w]
    return new


def _float_steps(net: Net, w: Matrix, examples: Examples) -> Matrix:
    """The same in floats, for examples that cannot change an exact weight."""
    if not examples.rows:
        return w
    (trained,) = floats.train(_with_floats(net, w), examples, 1)
    new = trained.weights[0]
    return _keep_exact(w, new) if _all_finite(new) else _exact_steps(net, w, examples)


def _keep_exact(old: Matrix, new: Matrix) -> Matrix:
    return [[b if type(a) is float else a for a, b in zip(*rows)] for rows in zip(old, new)]


def _exact_weights(w: Matrix) -> list[Number]:
    return [weight for weight in chain(*w) if type(weight) is not float]


def _exact_columns(w: Matrix) -> list[int]:
    return [k for k, column in enumerate(zip(*w)) if set(map(type, column)) != {float}]


def _all_small(numbers: Iterable[Any]) -> bool:
    exact = [x for x in numbers if type(x) is not float]
    return set(map(type, exact)) <= {int} and max(map(abs, exact), default=0) <= SMALL


def _all_finite(w: Matrix) -> bool:
    return all(map(math.isfinite, chain(*w)))
