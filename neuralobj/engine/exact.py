"""Scheme's exact numbers at the speed of floats.

The right answer is the kernel run on lifted numbers (scheme/numbers.py), and a porter needs no
more than that. But it is slow, so this file finds the few steps at which exactness can show, and
leaves the rest to the engines.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from neuralobj.engine import kernel, running
from neuralobj.engine.interpreted import forward
from neuralobj.engine.job import Job, Vectors
from neuralobj.engine.kernel import Matrix
from neuralobj.scheme.numbers import Number, is_exact_zero, lift, plain

SMALL = 2**15  # doubles sum the products of whole numbers this small without rounding


def lifted(rows: Iterable[Iterable[Any]]) -> Matrix:
    return [list(map(lift, row)) for row in rows]


def _exact_weights(w: Matrix) -> list[Number]:
    return [weight for weight in chain(*w) if type(weight) is not float]


def _floats(w: Matrix) -> Matrix:
    return [list(map(float, row)) for row in w]


def _all_floats(rows: Matrix) -> bool:
    return set(map(type, chain.from_iterable(rows))) == {float}


def _all_small(numbers: Iterable[Any]) -> bool:
    return all(type(x) is float or (type(x) is int and abs(x) <= SMALL) for x in numbers)


def outputs(w: Matrix, inputs: Vectors) -> Matrix:
    """sigmoid[w . i] for each input vector, with an Exact where Scheme has one."""
    floats = as_floats(w)
    exact = [] if floats is w else _exact_weights(w)
    found = running.outputs([floats], inputs)
    # Floats go wrong where they round an exact sum, where the sum is an exact 0 (they say 0.5),
    # and where an exact 0 meets an infinity (they say NaN).
    doubtful: Iterable[int] = ()
    if exact and not (_all_small(exact) and _all_small(chain.from_iterable(inputs.given))):
        doubtful = range(len(found))
    elif any(o == 0.5 or o != o for o in chain.from_iterable(found)):
        doubtful = [n for n, row in enumerate(found) if any(o == 0.5 or o != o for o in row)]
    layers = [lifted(w)] if doubtful else []
    for n in doubtful:
        found[n] = forward(layers, list(map(lift, inputs.given[n])))
    return found


def as_floats(found: Matrix) -> Matrix:
    """The matrix itself, unless it has exact numbers."""
    return found if _all_floats(found) else _floats(found)


def average_error(found: Matrix, targets: Vectors) -> Any:
    """kernel.average_error, which is exact if every term is."""
    wanted = targets.floats if _all_floats(found) else lifted(targets.given)
    return kernel.average_error(wanted, found)


def train(job: Job, epochs: int) -> Iterator[tuple[int, Job]]:
    """As running.train, for one layer whose weights and examples may be exact."""
    # An exact weight turns inexact at its first real update. Once an epoch has turned none, the
    # rest are only ever updated by exact 0, and take no part in the other weights' sums.
    exact = len(_exact_weights(job.layers[0]))
    while epochs and exact:
        job, epochs = job._replace(layers=[_mixed_epoch(job)]), epochs - 1
        yield 1, job
        before, exact = exact, len(_exact_weights(job.layers[0]))
        if exact == before:
            break
    for count, trained in running.train(job._replace(layers=[_floats(job.layers[0])]), epochs):
        if not _all_finite(trained.layers[0]):
            break
        job = job._replace(layers=[_keep_exact(job.layers[0], trained.layers[0])])
        epochs -= count
        yield count, job
    for _ in range(epochs):  # only after an overflow, since exact 0 times infinity is 0
        job = job._replace(layers=[_exact_steps(job, job.layers[0], job.rows)])
        yield 1, job


def _mixed_epoch(job: Job) -> Matrix:
    """One epoch: exactly where an example can change an exact weight, and in floats between."""
    w, start, inputs = job.layers[0], 0, job.examples.inputs.given
    columns = _exact_columns(w)
    for place, n in enumerate(job.rows):
        if not columns:
            break
        if not all(is_exact_zero(inputs[n][k]) for k in columns):
            w = _exact_steps(job, _float_steps(job, w, job.rows[start:place]), [n])
            columns, start = _exact_columns(w), place + 1
    return _float_steps(job, w, job.rows[start:])


def _exact_columns(w: Matrix) -> list[int]:
    return [k for k, column in enumerate(zip(*w)) if set(map(type, column)) != {float}]


def _exact_steps(job: Job, w: Matrix, rows: Sequence[int]) -> Matrix:
    layer, (inputs, targets) = kernel.new_layer(lifted(w)), job.examples
    for n in rows:
        i, c = lifted([inputs.given[n], targets.given[n]])
        kernel.delta_rule(layer, i, c, job.rate)
    return [list(map(plain, row)) for row in layer[0]]  # type: ignore[arg-type]


def _float_steps(job: Job, w: Matrix, rows: Sequence[int]) -> Matrix:
    if not rows:
        return w
    ((_, trained),) = running.train(job._replace(layers=[_floats(w)], rows=rows), 1)
    new = trained.layers[0]
    return _keep_exact(w, new) if _all_finite(new) else _exact_steps(job, w, rows)


def _keep_exact(old: Matrix, new: Matrix) -> Matrix:
    return [[b if type(a) is float else a for a, b in zip(*rows)] for rows in zip(old, new)]


def _all_finite(w: Matrix) -> bool:
    return all(map(math.isfinite, chain(*w)))
