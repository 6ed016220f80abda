"""Measures what the Scheme assignment leaves open: the starting weights, the rate and the epochs.

It only sends a solution's net 'test and 'train, with examples made for the purpose.
"""

import math
import re
from collections.abc import Callable, Container, Iterator
from itertools import chain, count, islice
from typing import Any, NamedTuple

from neuralobj import kernel
from neuralobj.errors import counted
from neuralobj.grader.marks import Fault, Review
from neuralobj.grader.values import shown
from neuralobj.kernel import Example, Matrix, Vector
from neuralobj.single_layer import delta_rule

Net = Callable[[str, Any], str]  # sends a message, and gives what is printed

FINEST = 1e-6  # rounding that is always allowed for, since a solution may use single floats
DRIFT = 5e-5  # what that rounding adds up to in training
COARSEST = 0.003  # gap between an output and its replay; a larger one could hide a wrong rule
SCALES = 32  # sizes of an input, so that some suit any weight
JOLT = 200.0  # an input so large that one update leaves the net with no error to learn from
LEAST_RATE = 0.003  # for that to hold
EPOCHS = 1000  # as the assignment suggests; so many are always replayed
COUNTS = range(100_001)  # of epochs, that a solution may choose
ROUND_COUNTS = {n * unit for n in range(101) for unit in (1, 10, 100)}
FEW_EPOCHS, SETTLED = 10, 1e-4  # to stop so soon, its error should fall by less in an epoch
_NUMBER = re.compile(r"\d+/[1-9]\d*|(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?", re.IGNORECASE)


class Unmeasured(Fault):
    """Its outputs are not those of one layer of sigmoid units, or cannot be found."""


class Measure(NamedTuple):
    value: float  # the roundest that is possible
    doubt: float


class Choices(NamedTuple):
    start: Matrix
    rate: float
    epochs: int
    tolerance: float  # for what it prints, since the measures are not exact
    mismatch: str = ""  # empty if this is the delta rule

    def __str__(self) -> str:
        low, high = min(chain(*self.start)), max(chain(*self.start))
        start = f"at {shown(low)}" if low == high else f"between {low:.2g} and {high:.2g}"
        epochs = counted(self.epochs, "epoch")
        return f"weights that start {start}, a rate of {shown(self.rate)}, and about {epochs}"


def outputs_of(net: Net, inputs: Matrix, n_out: int) -> tuple[Vector, float]:
    """The outputs, and their rounding. They stand where inputs of 0 make it print 0.5."""

    def numbers(rows: Matrix) -> list[str]:
        return _NUMBER.findall(net("test", [[tuple(x), (0.875,) * n_out] for x in rows]))

    def halves(x: Vector) -> list[int]:
        return [n for n, text in enumerate(numbers([x] * len(inputs))) if _value(text) == 0.5]

    found, wanted = numbers(inputs), len(inputs) * n_out
    places = halves([0.0] * len(inputs[0]))
    if len(places) > wanted:  # some other 0.5, such as its rate, stays whatever the inputs
        fixed = set(halves([1.0 + k / 3 for k in range(len(inputs[0]))]))
        places = [n for n in places if n not in fixed] or places[:wanted]
    if len(places) != wanted or places[-1] >= len(found):
        kind = Review if len(places) > wanted else Unmeasured
        raise kind("Its outputs, which are 0.5 for inputs of 0, cannot be found in its printing.")
    texts = [found[n] for n in places]
    decimals = [len(text.partition(".")[2]) for text in texts if 0.1 < _value(text) != 0.5]
    return list(map(_value, texts)), max(FINEST, 0.5 * 0.1 ** max(decimals, default=17))


def weights_of(net: Net, n_in: int, n_out: int, largest: float = 16.0) -> list[list[Measure]]:
    """On a unit vector times t, an output is sigmoid(t w). Each t narrows w down."""
    scales = [largest * 0.75**n for n in range(SCALES)]
    inputs = [[t * (k == n) for k in range(n_in)] for n in range(n_in) for t in scales]
    outputs, rounding = outputs_of(net, inputs, n_out)

    def weight(its_outputs: Vector) -> Measure:
        for slack in (rounding, 2 * rounding):  # it may cut digits off, and not round
            low = max(_logit(o - slack) / t for o, t in zip(its_outputs, scales))
            high = min(_logit(o + slack) / t for o, t in zip(its_outputs, scales))
            if -math.inf < low <= high < math.inf:
                return _between(low, high)
        raise Unmeasured("Its outputs are not the sigmoid of a weighted sum of the inputs.")

    by_unit = [outputs[j::n_out] for j in range(n_out)]
    return [[weight(unit[k * SCALES :][:SCALES]) for k in range(n_in)] for unit in by_unit]


def rate_of(net: Net) -> Measure:
    """For a new net with two inputs and one output, which learns one example in one update."""
    (before,) = weights_of(net, 2, 1)
    angle = math.atan2(before[0].value, -before[1].value)  # across the weights, for a sum near 0
    x = [JOLT * math.cos(angle), JOLT * math.sin(angle)]
    (o, _), rounding = outputs_of(net, [x, [1.0, 1.0]], 1)
    net("train", [[tuple(x), (1.0,)]])
    (after,) = weights_of(net, 2, 1, largest=1.0)
    if not 0.1 < o < 0.9:
        raise Review("It prints too few digits to show which rate it uses.")
    step = (1 - o) * o * (1 - o) * JOLT**2  # the change in the sum, at a rate of 1
    rate = sum(xk * (new.value - old.value) for xk, old, new in zip(x, before, after)) / step
    doubt = sum(abs(xk) * (old.doubt + new.doubt) for xk, old, new in zip(x, before, after)) / step
    doubt += 2 * rounding * abs(rate * (2 / (1 - o) - 1 / o))  # from the rounding of o
    if rate <= doubt:
        raise Fault("Training on one example does not bring its output nearer the target.")
    if rate < LEAST_RATE:
        raise Review(f"Its rate is below {LEAST_RATE}, which is too small to measure.")
    return _between(rate - doubt, rate + doubt)


def fit(
    start: list[list[Measure]], rate: Measure, net: Net, data: list[Example], is_suspect: bool
) -> Choices:
    """Compare a net, once it is trained on the data, with the delta rule for its own choices.

    On easy data, almost any rule ends where the delta rule does at some epoch. So a net that is
    suspect must agree at a round count, and to its last digits.
    """
    counts, drift = (ROUND_COUNTS, 0) if is_suspect else (COUNTS, DRIFT)
    found, rounding = outputs_of(net, [x for x, _ in data], len(start))
    weights = [[w.value for w in row] for row in start]
    epochs, course = _nearest(_replay(weights, rate.value, data), found, rounding, counts)

    # An output may be off by twice what it moves when the measures are as far off as they may be.
    shifted = [[w.value + w.doubt for w in row] for row in start]
    others = _replay(shifted, rate.value, data), _replay(weights, rate.value + rate.doubt, data)
    moved = [next(islice(other, epochs, None)) for other in others]
    allowances = [
        drift + 2 * (rounding + abs(a - o) + abs(b - o)) for o, a, b in zip(course[epochs], *moved)
    ]
    at_start = _gap(course[0], next(_replay(shifted, rate.value, data)))
    gap = _gap(found, course[epochs])
    choices = Choices(weights, rate.value, epochs, DRIFT + 2 * (rounding + at_start))
    if any(abs(o - right) > most for o, right, most in zip(found, course[epochs], allowances)):
        mismatch = (
            f"Its first update is the delta rule's at a rate of {shown(rate.value)}. But at that"
            " rate, from its own starting weights, no likely count of epochs gives all its outputs."
            f" Even after {epochs}, the nearest, they are off by up to {gap:.2g}."
        )
        return choices._replace(mismatch=mismatch)
    if gap > COARSEST:
        raise Review("With so few digits, or at so high a rate, a wrong rule could look the same.")
    targets = list(chain(*(c for _, c in data)))
    errors = [kernel.squared_error(targets, course[n]) / len(data) for n in (0, epochs, epochs + 1)]
    if errors[1] >= errors[0]:
        raise Fault(f"With {choices}, training does not lower its error.")
    if epochs < FEW_EPOCHS and errors[1] - errors[2] > SETTLED:
        raise Review(
            f"It is the delta rule, but it stops after {counted(epochs, 'epoch')}, while its error"
            " still falls. Is that meant?"
        )
    return choices._replace(tolerance=choices.tolerance + 2 * gap)


def _nearest(
    replay: Iterator[Vector], found: Vector, rounding: float, counts: Container[int]
) -> tuple[int, Matrix]:
    """The epoch that fits best, and the replay to a little beyond it."""
    course: Matrix = []
    best, least = 0, math.inf
    for epoch, outputs in enumerate(replay):
        course.append(outputs)
        if epoch > max(EPOCHS, best + best // 4):
            break
        if epoch in counts and (gap := _gap(outputs, found)) < least:
            best, least = epoch, gap
    # Once a net has settled, many fit as well, and the roundest is likeliest.
    rounder = [EPOCHS, *(round(best, -digits) for digits in range(4, -1, -1))]
    fitting = (n for n in rounder if n < epoch and _gap(course[n], found) <= max(least, rounding))
    return next(fitting), course


def _replay(start: Matrix, rate: float, data: list[Example]) -> Iterator[Vector]:
    """All the outputs, before training and after each epoch."""
    weights = [start]
    while True:
        yield [o for x, _ in data for o in kernel.activate(weights[0], x)]
        weights = kernel.train(delta_rule, weights, data, rate, 1)


def _gap(a: Vector, b: Vector) -> float:
    return max(abs(x - y) for x, y in zip(a, b))


def _between(low: float, high: float) -> Measure:
    middle = (low + high) / 2
    value = next(x for digits in count() if low <= (x := round(middle, digits)) <= high)
    return Measure(value + 0.0, max(high - value, value - low))


def _logit(o: float) -> float:
    return -math.inf if o <= 0 else math.inf if o >= 1 else math.log(o / (1 - o))


def _value(text: str) -> float:
    above, _, below = text.partition("/")
    return float(above) / float(below or 1)
