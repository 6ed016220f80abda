"""Measures how far a right port's numbers can lie from the reference's, on one session.

The session is played again with the rate nudged by a few last bits, which makes other roundings all
through. That is what another exp, or another order of operations, does too.
"""

import math
import warnings
from functools import cache, cached_property

from neuralobj.checker.precision import gap
from neuralobj.checker.reference import ERROR, Reference, make_reference
from neuralobj.kernel import Rule, Vector, Weights

# What the last bit is worth in a number near 1, with room for a few operations.
IN_DOUBLES, IN_SINGLES = 1e-12, 5e-7
NUDGE_IN_DOUBLES, NUDGE_IN_SINGLES = 2.0**-50, 2.0**-22
SAMPLES = 4
MARGIN = 10  # times the farthest sample
LONGEST = 0.7  # seconds of training, past which single floats are not tried
WIDEST_FIT = 1e-4  # an allowance past this would let the wrong mistake fit


class Drift:
    """Allowances for each slot. A `tolerance` from the user replaces them all."""

    def __init__(self, reference: Reference, seconds: float, tolerance: float | None) -> None:
        self.reference, self.tolerance = reference, tolerance
        self.knows_singles = seconds <= LONGEST or tolerance is not None
        self.strictest = self._allowances(IN_DOUBLES, [])

    @cached_property
    def in_doubles(self) -> Vector:
        nudges = [(n + 1) * NUDGE_IN_DOUBLES for n in range(SAMPLES if self.knows_singles else 1)]
        return self._allowances(IN_DOUBLES, nudges)

    @cached_property
    def in_singles(self) -> Vector:
        nudges = [n * NUDGE_IN_SINGLES for n in range(SAMPLES if self.knows_singles else 0)]
        return list(map(max, self._allowances(IN_SINGLES, nudges), self.in_doubles))

    def for_mistakes(self, in_doubles: bool) -> Vector:
        """How near the replay of a mistake must come. Mistakes can make rounding matter more."""
        if self.tolerance is not None:
            return self.strictest
        allowances = [MARGIN * x for x in self.in_doubles] if in_doubles else self.in_singles
        return [min(allowance, WIDEST_FIT) for allowance in allowances]

    def _allowances(self, last_bit: float, nudges: Vector) -> Vector:
        if self.tolerance is not None:
            return [self.tolerance] * len(self.reference.slots)
        allowances = []
        samples = [self._played(1 + nudge, last_bit == IN_SINGLES) for nudge in nudges]
        for slot, block, *others in zip(self.reference.slots, self.reference.blocks, *samples):
            size = max(filter(math.isfinite, [0.0, *map(abs, block)]))
            by_outputs = min(1, 4 * math.sqrt(size) + last_bit) if slot.kind == ERROR else 1
            gaps = (x for other in others for x in map(gap, block, other) if math.isfinite(x))
            allowances.append(MARGIN * max(gaps, default=0) + last_bit * max(by_outputs, size))
        return allowances

    def _played(self, factor: float, in_singles: bool) -> list[Vector]:
        session, nets = self.reference.session, []
        for definition in session.nets:
            rule = _varied(definition.net.rule, factor, in_singles)
            nets.append(definition._replace(net=definition.net._replace(rule=rule)))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # the reference has given them
            return make_reference(session._replace(nets=nets)).blocks


@cache
def _varied(rule: Rule, factor: float, in_singles: bool) -> Rule:
    def learn(weights: Weights, i: Vector, c: Vector, rate: float) -> Weights:
        new = rule(weights, i, c, rate * factor)
        return [[list(map(_single, row)) for row in w] for w in new] if in_singles else new

    return learn


def _single(x: float) -> float:
    """Rounded to 24 bits by Veltkamp's splitting, which the engine can unroll."""
    scaled = x * (2.0**29 + 1)
    return scaled - (scaled - x)
