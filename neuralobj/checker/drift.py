"""Measures how far a right port's numbers can lie from the reference's, on one session.

The session is played again with the rate nudged by a few last bits, which makes other roundings all
through. That is what another exp, or another order of operations, does too.
"""

import math
import warnings
from functools import cache, cached_property, partial

from neuralobj.checker.numbers import gap
from neuralobj.checker.reference import ERROR, Reference, Slot, make_reference
from neuralobj.kernel import Rule, Vector, Weights
from neuralobj.net import Net

# What the last bit is worth in a number near 1, with room for a few operations.
IN_DOUBLES, IN_SINGLES = 1e-12, 5e-7
NUDGE_IN_DOUBLES, NUDGE_IN_SINGLES = 2.0**-50, 2.0**-22
SAMPLES = 4
MARGIN = 10  # times the farthest sample
LONGEST = 0.7  # seconds of training, past which single floats are not tried
WIDEST_FIT = 1e-4  # an allowance past this would let the wrong mistake fit

Allowances = dict[Slot, float]  # how far its numbers may be off, beyond their rounding


class Drift:
    """A `tolerance` from the user replaces all its allowances."""

    def __init__(self, reference: Reference, seconds: float, tolerance: float | None) -> None:
        self.session, self.tolerance = reference.session, tolerance
        self.played = {slot: slot.numbers for slot in reference.slots}  # whatever a golden says
        self.knows_singles = seconds <= LONGEST or tolerance is not None
        self.strictest = self._allowances(IN_DOUBLES, [])

    @cached_property
    def in_doubles(self) -> Allowances:
        nudges = [(n + 1) * NUDGE_IN_DOUBLES for n in range(SAMPLES if self.knows_singles else 1)]
        return self._allowances(IN_DOUBLES, nudges)

    @cached_property
    def in_singles(self) -> Allowances:
        nudges = [n * NUDGE_IN_SINGLES for n in range(SAMPLES if self.knows_singles else 0)]
        measured = self._allowances(IN_SINGLES, nudges)
        return {slot: max(x, self.in_doubles[slot]) for slot, x in measured.items()}

    def for_mistakes(self, in_doubles: bool) -> Allowances:
        """How near the replay of a mistake must come. Mistakes can make rounding matter more."""
        if self.tolerance is not None:
            return self.strictest
        allowances, factor = (self.in_doubles, MARGIN) if in_doubles else (self.in_singles, 1)
        return {slot: min(factor * x, WIDEST_FIT) for slot, x in allowances.items()}

    def _allowances(self, last_bit: float, nudges: Vector) -> Allowances:
        if self.tolerance is not None:
            return dict.fromkeys(self.played, self.tolerance)
        changes = [partial(_varied, 1 + nudge, last_bit == IN_SINGLES) for nudge in nudges]
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # the reference has given them
            samples = [make_reference(self.session.with_nets(each)).slots for each in changes]
        allowances = {}
        for (slot, numbers), *others in zip(self.played.items(), *samples):
            size = max(filter(math.isfinite, [0.0, *map(abs, numbers)]))
            by_outputs = min(1, 4 * math.sqrt(size) + last_bit) if slot.kind == ERROR else 1
            gaps = (x for other in others for x in map(gap, numbers, other.numbers))
            farthest = max(filter(math.isfinite, gaps), default=0)
            allowances[slot] = MARGIN * farthest + last_bit * max(by_outputs, size)
        return allowances


def _varied(factor: float, in_singles: bool, net: Net) -> Net:
    return net._replace(rule=_varied_rule(net.rule, factor, in_singles))


@cache
def _varied_rule(rule: Rule, factor: float, in_singles: bool) -> Rule:
    def learn(weights: Weights, i: Vector, c: Vector, rate: float) -> Weights:
        new = rule(weights, i, c, rate * factor)
        return [[list(map(_single, row)) for row in w] for w in new] if in_singles else new

    return learn


def _single(x: float) -> float:
    """Rounded to 24 bits by Veltkamp's splitting, which the engine can unroll."""
    scaled = x * (2.0**29 + 1)
    return scaled - (scaled - x)
