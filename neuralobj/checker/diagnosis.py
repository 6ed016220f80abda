"""The one diagnosis: how far a right port may be off, and what explains one that is off by more."""

from collections.abc import Iterable
from itertools import product

from neuralobj.checker import mistakes as known
from neuralobj.checker.drift import IN_SINGLES, Drift
from neuralobj.checker.findings import Findings, Miss
from neuralobj.checker.reference import OUTPUT, Reference
from neuralobj.checker.replay import Mistakes
from neuralobj.checker.result import Cause
from neuralobj.checker.search import Search
from neuralobj.kernel import Vector

ROUGHEST = 0.02  # how far an approximate sigmoid moves an output, at most
SINGLE_DIGITS = 9  # significant ones, at most

ERROR_FORMULAS = [
    tuple(filter(None, choices))
    for choices in product([None, *known.AVERAGED], [None, known.HALVED], [None, known.LISP_HALVED])
]


class Diagnoser:
    def __init__(self, reference: Reference, tolerance: float | None, budget: float) -> None:
        self.reference, self.search = reference, Search(reference, budget)
        self.drift = Drift(reference, self.search.replayer.seconds, tolerance)
        self.untrained = range(self.search.rate_slot)  # slots

    def misses(self, found: Findings) -> tuple[list[Miss], Vector]:
        """By the tightest allowance that the numbers keep to, or else the widest; and that one."""
        allowances = self.drift.strictest
        if found.misses(allowances):
            allowances = self.drift.in_doubles
        if found.misses(allowances):
            allowances = self.drift.in_singles
        return found.misses(allowances), allowances

    def needs_singles(self, found: Findings) -> bool:
        return bool(found.misses(self.drift.strictest) and found.misses(self.drift.in_doubles))

    def is_double(self, found: Findings) -> bool:
        """Whether some numbers before training are printed, and right, past single precision."""
        wrong = {miss.slot for miss in found.misses(self.drift.strictest)}
        return any(
            n not in wrong and rounding < IN_SINGLES / 1000 and number.digits > SINGLE_DIGITS
            for n in self.untrained
            for number, rounding in zip(found.taken.get(n, []), found.roundings.get(n, []))
        )

    def causes(self, found: Findings, effort: int, suspects: Iterable[Mistakes]) -> list[Cause]:
        """Alternatives. The outputs are explained first, and then the errors."""
        if not (effort and self.reference.can_be_diagnosed):
            return []
        allowances = self.drift.for_mistakes(self.is_double(found))
        if causes := self._with_errors((), found, allowances):
            suspected = set(suspects) if causes[1:] else ()
            return sorted(causes, key=lambda cause: cause.mistakes not in suspected)
        explanations = self.search.causes(found.seen(allowances), effort, suspects)
        if not explanations and found.has_coarse_outputs:  # the errors may show what they hide
            tight = self.drift.for_mistakes(in_doubles=True)
            explanations = self.search.causes(found.seen(tight, errors=True), effort)
        for its in explanations:
            causes += self._with_errors(its, found, allowances) or [self._cause(its, False)]
        if not causes and (distance := self._roughness(found)):
            return [self._cause(tuple(known.ROUGH.at(distance)))]
        return causes

    def miscount(self, found: Findings) -> list[Cause]:
        """For numbers that single floats would excuse: an epoch more or less, if it is proved."""
        seen = found.seen(self.drift.for_mistakes(in_doubles=True))
        fitting = self.search.miscounts(seen) if self.reference.can_be_diagnosed else []
        return [self._cause(its) for its in fitting if self.search.is_no_accident(its, seen)]

    def hidden(self, found: Findings, allowances: Vector) -> list[str] | None:
        """The mistakes that would have printed these numbers too; None if it takes too long."""
        if not self.reference.can_be_diagnosed:
            return []
        excused = (known.LISP_HALVED,) if found.halved else ()
        return self.search.hidden(found.seen(allowances, errors=True), excused)

    def _with_errors(self, mistakes: Mistakes, found: Findings, allowances: Vector) -> list[Cause]:
        """The mistakes, with each simplest formula that then gives all the numbers."""
        most = max(slot.rows for slot in self.reference.slots)  # an error may not be divided by it
        wider = [x * most if n in found.errors else x for n, x in enumerate(allowances)]
        seen = found.seen(wider, errors=True)
        fitting = [
            tuple(mistake for mistake in formula if mistake is not known.LISP_HALVED)
            for formula in ERROR_FORMULAS
            if self.search.fits(mistakes + formula, seen)
        ]
        simplest = [its for its in dict.fromkeys(fitting) if len(its) == min(map(len, fitting))]
        return [self._cause(mistakes + formula) for formula in simplest if mistakes + formula]

    def _roughness(self, found: Findings) -> float | None:
        """How far the outputs are off, if all are near and most of the untrained ones are off."""
        misses = [miss for miss in self.misses(found)[0] if miss.slot not in found.errors]
        untrained = {n for n in self.untrained if self.reference.slots[n].kind == OUTPUT}
        distinct = {x for n in untrained for x in self.reference.blocks[n]}
        off = {self.reference.blocks[n][place] for n, place, _ in misses if n in untrained}
        farthest = max((miss.size for miss in misses), default=0)
        is_rough = len(off) > max(1, len(distinct) / 2) and farthest < ROUGHEST
        return float(f"{farthest * 1.5:.1g}") if is_rough else None

    def _cause(self, mistakes: Mistakes, explains_errors: bool = True) -> Cause:
        net = self.search.net
        start = "every weight at 1" if net.exact else "from the session's weights, or the seed's"
        in_order = sorted(mistakes, key=lambda mistake: list(known.BY_ID).index(mistake.id))
        doings = [mistake.description.format(f"{mistake.value or 0:.12g}") for mistake in in_order]
        fixes = [mistake.fix.format(**net.settings, starting_weights=start) for mistake in in_order]
        odd = "" if explains_errors else " Its error also follows no known formula."
        description = f"Consistent with a port that {', and '.join(doings)}.{odd}"
        return Cause([m.id for m in in_order], description, f"{'; '.join(fixes)}.", mistakes)
