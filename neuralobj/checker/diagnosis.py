"""Says how far a right port may be off, and which mistakes explain one that is off by more."""

from neuralobj.checker import mistakes as known
from neuralobj.checker.drift import IN_SINGLES, Drift, Tolerance
from neuralobj.checker.findings import Findings, Miss
from neuralobj.checker.mistakes import FIXES, ErrorFormula, Mistake
from neuralobj.checker.reference import OUTPUT, Reference
from neuralobj.checker.replay import Mistakes, Replayer
from neuralobj.checker.result import Cause
from neuralobj.checker.search import Search, Seen
from neuralobj.errors import listed
from neuralobj.kernel import Vector

ROUGHEST = 0.02  # how far an approximate sigmoid moves an output, at most
SINGLE_DIGITS = 9  # significant ones, at most


class Diagnoser:
    def __init__(self, reference: Reference, tolerance: float | None) -> None:
        self.reference, self.tolerance = reference, tolerance
        self.replayer = Replayer(reference)
        self.drift: Drift | Tolerance
        if tolerance is None:
            self.drift = Drift(reference, self.replayer)
        else:
            self.drift = Tolerance(reference, tolerance)
        self.search = Search(reference, self.replayer)
        self.short_session = "short-single-layer" if self.search.net.exact else "short-two-layer"
        first_learning = self.search.rate_slot
        self.untrained = range(len(reference.slots) if first_learning is None else first_learning)

    def allowances_for(self, found: Findings) -> tuple[Vector, list[Miss]]:
        """The tightest allowance that the numbers keep to, or else the widest, and their misses."""
        allowances = self.drift.strictest
        if found.misses(allowances):
            allowances = self.drift.in_doubles
        if found.misses(allowances):
            allowances = self.drift.in_singles
        return allowances, found.misses(allowances)

    def causes(self, found: Findings, epochs: list[int]) -> tuple[list[Cause], bool]:
        """What explains numbers that are off, and whether their errors stay unexplained."""
        widest, misses = self.allowances_for(found)
        if all(miss.slot in found.errors for miss in misses):
            causes, _ = self._with_errors([()], found, widest)
            if causes or not found.has_coarse_outputs:
                return causes, False
        explained = self.explain(found, epochs)
        if not explained[0] and (distance := self._roughness(found, widest)):
            return [self._cause([known.ROUGH._replace(value=distance)])], False
        return explained

    def explain(self, found: Findings, epochs: list[int]) -> tuple[list[Cause], bool]:
        """The same, by replays alone."""
        allowances = self.drift.for_mistakes(in_doubles=self._is_double(found))
        explanations = self.search.causes(found.seen(allowances, epochs))
        if not explanations and found.has_coarse_outputs:  # the errors may show what they hide
            tight = self.drift.for_mistakes(in_doubles=True)
            explanations = self.search.causes(found.seen(tight, epochs, errors=True))
        return self._with_errors(explanations, found, allowances)

    def misses_in_doubles(self, found: Findings) -> list[Miss]:
        """If the port computes in doubles, the numbers that are off by more than those allow."""
        if self._is_double(found) and found.misses(self.drift.strictest):
            return found.misses(self.drift.in_doubles)
        return []

    def fit_without_drift(self, found: Findings) -> list[str]:
        """For numbers that doubles do not excuse: the mistakes that print just these in doubles."""
        if not self.reference.can_be_diagnosed:
            return []
        if not (found.misses(self.drift.strictest) and found.misses(self.drift.in_doubles)):
            return []
        seen = found.seen(self.drift.in_doubles, [])
        return [] if self.search.fits((), seen) else sorted(set(self.search.hidden(seen)))

    def hides_an_epoch(self, found: Findings, allowances: Vector) -> bool:
        """Whether the allowance is so wide that one epoch more would make no difference."""
        longer = known.EPOCHS._replace(value=self.search.net.settings["epochs"] + 1)
        is_trained = self.search.epochs_slot is not None and self.reference.can_be_diagnosed
        return is_trained and self.search.fits((longer,), found.seen(allowances, []))

    def could_be_singles(self, found: Findings) -> bool:
        """On a session that is too long to measure what single floats would do to it."""
        if self.drift.knows_singles or self._is_double(found):
            return False
        return all(miss.slot not in self.untrained for miss in found.misses(self.drift.in_singles))

    def blind_spots(self, found: Findings | None, allowances: Vector) -> list[str]:
        """For an output that passes: the mistakes that would have passed too."""
        if not self.reference.can_be_diagnosed:
            return []
        remedy = f"The session {self.short_session} can."
        if not self.search.tries_all_forms:
            return [f"A session this long may not reveal every mistake. {remedy}"]
        right = dict(enumerate(self.reference.blocks))
        seen = Seen(right, {n: [allowances[n]] * len(right[n]) for n in right}, [])
        hidden = set(self.search.hidden(found.seen(allowances, []) if found else seen))
        tests = [slot.examples for slot in self.reference.slots if slot.kind == OUTPUT]
        if all(test and (test.targets.width == 1 or len(test.rows) == 1) for test in tests):
            hidden.add("averaged-error")
        names = [name for name in FIXES if name in hidden]
        return (
            [f"This session cannot reveal every form of {listed(names)}. {remedy}"] if names else []
        )

    def _is_double(self, found: Findings) -> bool:
        """Whether some numbers before training are printed, and right, past single precision."""
        wrong = {miss.slot for miss in found.misses(self.drift.strictest)}
        return any(
            n not in wrong and rounding < IN_SINGLES / 1000 and number.digits > SINGLE_DIGITS
            for n in self.untrained
            for number, rounding in zip(found.taken.get(n, []), found.roundings.get(n, []))
        )

    def _roughness(self, found: Findings, allowances: Vector) -> float | None:
        """How far the outputs are off, if all are near and most of the untrained ones are off."""
        misses = [miss for miss in found.misses(allowances) if miss.slot not in found.errors]
        untrained = [n for n in self.untrained if self.reference.slots[n].kind == OUTPUT]
        distinct = {x for n in untrained for x in self.reference.blocks[n]}
        off = {self.reference.blocks[n][place] for n, place, _ in misses if n in untrained}
        farthest = max((miss.size for miss in misses), default=0)
        is_rough = len(off) > max(1, len(distinct) / 2) and farthest < ROUGHEST
        return float(f"{farthest * 1.5:.1g}") if is_rough else None

    def _with_errors(
        self, explanations: list[Mistakes], found: Findings, allowances: Vector
    ) -> tuple[list[Cause], bool]:
        """Add to each explanation of the outputs whatever explains the errors."""
        causes, has_odd_error = [], False
        for mistakes in explanations:
            blocks = list(self.replayer.blocks(mistakes)) if mistakes else self.reference.blocks
            formulas = list(found.error_formulas(blocks, allowances))
            has_odd_error = bool(mistakes) and not formulas
            options = [
                formula.mistakes(found.may_halve) for formula in formulas or [ErrorFormula()]
            ]
            fewest = min(map(len, options))
            for in_error in options:
                cause = self._cause([*mistakes, *in_error])
                if cause.ids and len(in_error) == fewest and cause not in causes:
                    causes.append(cause)
        return causes, has_odd_error

    def _cause(self, mistakes: list[Mistake]) -> Cause:
        net = self.search.net
        mistakes = sorted(mistakes, key=lambda mistake: list(FIXES).index(mistake.id))
        start = "every weight at 1" if net.exact else "from the session's weights, or the seed's"
        descriptions = [
            mistake.description.format(f"{mistake.value or 0:.12g}") for mistake in mistakes
        ]
        fixes = [FIXES[m.id].format(**net.settings, starting_weights=start) for m in mistakes]
        return Cause(
            [mistake.id for mistake in mistakes],
            f"Consistent with a port that {', and '.join(descriptions)}.",
            f"{'; '.join(fixes)}.",
            {mistake.id: mistake.value for mistake in mistakes if mistake.value is not None},
        )
