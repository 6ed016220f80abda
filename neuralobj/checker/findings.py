"""An output's results, laid beside the reference's."""

from itertools import chain
from typing import NamedTuple

from neuralobj.checker.drift import IN_SINGLES, Allowances, Drift
from neuralobj.checker.layout import Reading
from neuralobj.checker.numbers import Number, gap, most_decimals, roundings
from neuralobj.checker.reference import ERROR, Slot
from neuralobj.kernel import Vector

SINGLE_DIGITS = 9  # significant ones, at most


class Finding(NamedTuple):
    slot: Slot
    place: int
    number: Number
    value: float
    miss: float  # how far it is from the reference's
    slack: float  # how far it may be


def fit(findings: list[Finding], numbers: Vector) -> bool:
    are_near = (gap(each.value, x) <= each.slack for each, x in zip(findings, numbers))
    return len(numbers) == len(findings) and all(are_near)


class Findings:
    def __init__(self, reading: Reading, drift: Drift) -> None:
        self.reading, self.drift, taken = reading, drift, reading.taken
        self.numbers = list(chain(*taken.values()))
        rounding: dict[Number, float] = {}
        for kind in {slot.kind for slot in taken} if drift.tolerance is None else ():
            of_kind = [x for slot in taken if slot.kind == kind for x in taken[slot]]
            rounding |= roundings(of_kind, most_decimals(self.numbers))
        # The Lisp assignment halves its error, and a port of its two-layer net may, if always.
        two = [slot for slot in taken if slot.kind == ERROR and not slot.net.exact]
        pairs = [(taken[slot][0].value, slot.numbers[0]) for slot in two[:1]]
        self.halved = set(two if any(gap(x, y / 2) < gap(x, y) for x, y in pairs) else ())
        self.all: list[Finding] = []  # with no slack but their rounding
        for slot, numbers in taken.items():
            for n, (x, right) in enumerate(zip(numbers, slot.numbers)):
                miss = gap(x.value, right / 2 if slot in self.halved else right)
                self.all.append(Finding(slot, n, x, x.value, miss, rounding.get(x, 0)))

        # The tightest allowances that the numbers keep to, or else the widest.
        drifted = {each.slot for each in self.beyond(drift.strictest)}
        self.allowances = drift.in_doubles if drifted else drift.strictest
        self.has_drifted, self.needs_singles = bool(drifted), bool(self.beyond(self.allowances))
        self.allowances = drift.in_singles if self.needs_singles else self.allowances
        self.misses = self.beyond(self.allowances)
        # Whether some numbers before training are printed, and right, past single precision.
        self.is_double = any(
            each.slack < IN_SINGLES / 1000 and each.number.digits > SINGLE_DIGITS
            for each in self.all
            if each.slot.is_untrained and each.slot not in drifted
        )

    def beyond(self, allowances: Allowances) -> list[Finding]:
        return [each for each in self.all if each.miss > each.slack + allowances[each.slot]]

    def seen(self, allowances: Allowances, errors: bool = False) -> dict[Slot, list[Finding]]:
        """To be explained; as a rule without the errors, which may have a mistake of their own."""
        seen: dict[Slot, list[Finding]] = {}
        for each in self.all:
            if errors or each.slot.kind != ERROR:
                slack = each.slack + allowances[each.slot]
                seen.setdefault(each.slot, []).append(each._replace(slack=slack))
        return seen
