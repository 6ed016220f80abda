"""The kernel, only sooner. Everything behind this door is about time, and changes no digit.

For an exact net, the right answer is the kernel run on Scheme's numbers. That is slow, so this file
finds the few steps at which exactness can show, and leaves all else to floats.

    floats     works in stretches, and chooses how
    recording  runs a rule once on numbers that note what is done to them
    unrolled   turns that record into straight-line Python
    compiled/  turns it into machine code, with the `fast` extra
    together   trains many nets at once, and `threads` gives each core some
"""

import math
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from itertools import chain
from typing import TYPE_CHECKING, Any

from neuralobj import kernel
from neuralobj.data import Examples, Vectors
from neuralobj.engine import floats
from neuralobj.engine.floats import can_compile as can_compile
from neuralobj.engine.floats import learn as learn
from neuralobj.engine.floats import packed_outputs as packed_outputs
from neuralobj.engine.floats import seconds_an_update as seconds_an_update
from neuralobj.engine.floats import squared_errors as squared_errors
from neuralobj.engine.floats import train_in_python as train_in_python
from neuralobj.engine.recording import Recorded as Recorded
from neuralobj.engine.recording import operations as operations
from neuralobj.kernel import Matrix
from neuralobj.net import Net
from neuralobj.scheme.numbers import from_scheme, is_exact_zero, rows_to_scheme, to_scheme

if TYPE_CHECKING:
    from neuralobj.engine.together import checkpoints as checkpoints
    from neuralobj.engine.together import train_all as train_all
    from neuralobj.engine.together import train_together as train_together

Advance = Callable[[float], None]  # is told of work as it gets done

SMALL = 2**15  # doubles sum the products of whole numbers this small without rounding


def __getattr__(name: str) -> Any:
    """What serves many nets is loaded when it is first needed."""
    if name not in ("checkpoints", "train_all", "train_together"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.together"), name)


def train(net: Net, examples: Examples, epochs: int) -> Iterator[Net]:
    """kernel.train with the net's rule. Yields the net so far every few epochs, and at the end."""
    if not net.exact:
        yield from floats.train(net, examples, epochs)
        return
    # An exact weight turns inexact at its first real update. Once an epoch has turned none, the
    # rest are only ever updated by exact 0, and take no part in the other weights' sums.
    before = 0
    while epochs and (exact := len(_exact_weights(net))) not in (0, before):
        net, epochs, before = _mixed_epoch(net, examples), epochs - 1, exact
        yield net
    yield from _sparing_exact_weights(net, examples, epochs)


def outputs(net: Net, inputs: Vectors) -> Matrix:
    """The net's forward pass for each input vector, with an Exact where Scheme has one."""
    rows = range(len(inputs))
    if not net.exact:
        return floats.outputs(net, inputs, rows)
    exact = _exact_weights(net)
    found = floats.outputs(_with_floats(net) if exact else net, inputs, rows)
    # Floats go wrong where they round an exact sum, where the sum is an exact 0 (they say 0.5),
    # and where an exact 0 meets an infinity (they say NaN, which is unequal to itself).
    doubtful: Iterable[int] = ()
    if exact and not _all_small(chain(exact, *inputs.given)):
        doubtful = rows
    elif any(o == 0.5 or o != o for o in chain.from_iterable(found)):
        doubtful = [n for n in rows if any(o == 0.5 or o != o for o in found[n])]
    weights = list(map(rows_to_scheme, net.weights)) if doubtful else []
    for n in doubtful:
        found[n] = kernel.forward(weights, list(map(to_scheme, inputs.given[n])))
    return found


def average_error(targets: Vectors, outputs: Matrix) -> float:
    """kernel.average_error, which is exact if every term is."""
    is_exact = set(map(type, chain.from_iterable(outputs))) != {float}
    wanted = rows_to_scheme(targets.given) if is_exact else targets.floats
    return kernel.average_error(wanted, outputs)


def as_floats(matrix: Matrix) -> Matrix:
    return [list(map(float, row)) for row in matrix]


def _mixed_epoch(net: Net, examples: Examples) -> Net:
    """One epoch: exactly where an example can change an exact weight, and in floats between."""

    def in_floats(net: Net, places: slice) -> Net:
        some = examples.select(examples.rows[places])
        return next(_sparing_exact_weights(net, some, 1)) if some.rows else net

    so_far, start, columns = net, 0, _exact_columns(net)
    for place, n in enumerate(examples.rows):
        if columns and not all(is_exact_zero(examples.inputs.given[n][k]) for k in columns):
            so_far = _exact_epoch(in_floats(so_far, slice(start, place)), examples.select([n]))
            start, columns = place + 1, _exact_columns(so_far)
    return net.after(1, in_floats(so_far, slice(start, None)).weights, net.random)


def _sparing_exact_weights(net: Net, examples: Examples, epochs: int) -> Iterator[Net]:
    """floats.train, for examples that cannot change an exact weight."""
    end, [old] = net.epochs_done + epochs, net.weights
    for so_far in floats.train(_with_floats(net), examples, epochs):
        [new] = so_far.weights
        if not all(map(math.isfinite, chain(*new))):
            break
        w = [[b if type(a) is float else a for a, b in zip(*rows)] for rows in zip(old, new)]
        net = so_far._replace(weights=[w])
        yield net
    # Epochs are left only after an overflow. Exact 0 times infinity is 0, where floats say NaN.
    while net.epochs_done < end:
        net = _exact_epoch(net, examples)
        yield net


def _exact_epoch(net: Net, examples: Examples) -> Net:
    inputs = rows_to_scheme(examples.inputs.given[n] for n in examples.rows)
    targets = rows_to_scheme(examples.targets.given[n] for n in examples.rows)
    weights = list(map(rows_to_scheme, net.weights))
    [w] = kernel.train(net.rule, weights, list(zip(inputs, targets)), net.rate, 1)
    unwrapped: list[Any] = [list(map(from_scheme, row)) for row in w]
    return net.after(1, [unwrapped], net.random)


def _with_floats(net: Net) -> Net:
    return net._replace(weights=list(map(as_floats, net.weights)))


def _exact_weights(net: Net) -> list[Any]:
    return [weight for weight in chain(*net.weights[0]) if type(weight) is not float]


def _exact_columns(net: Net) -> list[int]:
    return [k for k, ws in enumerate(zip(*net.weights[0])) if set(map(type, ws)) != {float}]


def _all_small(numbers: Iterable[Any]) -> bool:
    exact = [x for x in numbers if type(x) is not float]
    return set(map(type, exact)) <= {int} and max(map(abs, exact), default=0) <= SMALL
