"""Looks for known mistakes, alone and in pairs, whose replay prints the numbers that were seen."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations, islice, product

from neuralobj.checker import mistakes as known
from neuralobj.checker.findings import Finding, fit
from neuralobj.checker.mistakes import EPOCHS, MOMENTUM, RATE, START
from neuralobj.checker.port import Mistake, Mistakes
from neuralobj.checker.reference import TRACE, VALUE, Reference, Slot
from neuralobj.checker.replay import OverBudget, Replayer
from neuralobj.checker.solver import solve
from neuralobj.kernel import Vector
from neuralobj.options import not_at_default

NO_SEARCH, ALONE, IN_PAIRS = 0, 1, 2  # efforts
BUDGET = 7.0  # seconds, as the engine reckons them

# Values between which to look. At high rates training overshoots, and the numbers bend sharply.
RATE_FACTORS = (0.002, 0.02, 0.1, 0.2, 0.5, 1, 2, 4, 10, 40)
HIGH_RATE_FACTORS = (6, 8, 14, 20, 30)
EPOCH_FACTORS = (0, 0.01, 0.03, 0.1, 0.2, 0.5, 1, 2, 3, 5, 10)
USUAL_EPOCHS = (1, 5, 20, 50, 100)
CONSTANTS = (-10.0, -3.0, -1.0, -0.5, 0.0, 0.5, 1.0, 2.0, 4.0, 10.0)
SHARES = (0.0, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99)  # of momentum
USUAL_RATES, USUAL_SHARES = (0.01, 0.05, 0.1, 0.2, 0.25, 0.5, 1.0), (0.5, 0.9)
NEAREST = 1e-3  # a value nearer than this to the right one would only explain rounding

# A fit counts if it explains more digits than it took to pick it out, with some to spare.
DIGITS_A_MISTAKE, DIGITS_A_VALUE, DIGITS_TO_SPARE = 1.5, 1.0, 1.0
STUCK = (0, 0.5, 1)  # outputs at which countless pairs of mistakes end

Seen = dict[Slot, list[Finding]]


class Search:
    def __init__(self, reference: Reference, budget: float) -> None:
        self.slots, self.budget, self.replayer = reference.slots, budget, Replayer(reference)
        self.was_cut_short = True
        nets = [net for _, net, _ in reference.played]
        learning = [net for step, net, _ in reference.played if step.message in ("train", "trace")]
        self.net = learning[0] if learning else self.slots[0].net
        self.short_session = "short-single-layer" if self.net.exact else "short-two-layer"
        self.epochs = self.net.settings["epochs"]
        # The known mistakes cover neither options, nor displayed values other than weights.
        shown = {slot.step.message for slot in self.slots if slot.kind == VALUE}
        self.applies = shown <= {"weights"} and not any(not_at_default(n.settings) for n in nets)
        depths = {len(net.weights) for net in nets}
        self.possible = [m for m in known.CATALOGUE if depths & {*m.depths} and m.part != "error"]
        self.fixed = [mistake for mistake in self.possible if not mistake.needs_value]
        self.off_by_one = known.ONE_MORE.at(self.epochs + 1) + known.ONE_FEWER.at(self.epochs - 1)
        has_trace = any(slot.kind == TRACE for slot in self.slots)
        self.always_tried = (known.AFTER_A_TRACE if has_trace else []) + self.off_by_one

    def fits(self, mistakes: Mistakes, seen: Seen) -> bool:
        """Whether the replay gives the numbers that were seen, however long it takes."""
        self.replayer.seconds_left = math.inf
        return self.applies and self._fits(mistakes, seen)

    def _fits(self, mistakes: Mistakes, seen: Seen) -> bool:
        blocks = zip(self.slots, self.replayer.blocks(mistakes))
        return all(fit(seen[slot], numbers) for slot, numbers in blocks if slot in seen)

    def miscounts(self, seen: Seen) -> list[Mistakes]:
        """One epoch too many, as a trace may add, or too few. It is tried whatever the budget."""
        fitting = [mistake for mistake in self.always_tried if self.fits((mistake,), seen)]
        return list({mistake.id: (mistake,) for mistake in fitting}.values())

    def causes(
        self, seen: Seen, stated: Sequence[int], effort: int, suspects: Iterable[Mistakes] = ()
    ) -> list[Mistakes]:
        """The simplest that explain the numbers, one for each set of ids. `stated` is of epochs."""
        self.was_cut_short = effort < IN_PAIRS
        if self.fits((), seen):
            return []
        if (miscounts := self.miscounts(seen)) and self.is_no_accident(miscounts[0], seen):
            return miscounts
        if suspect := next((its for its in suspects if self.fits(its, seen)), None):
            return [suspect]
        self.replayer.seconds_left = self.budget
        counts = EPOCHS.at(*(count for count in stated[:2] if count != self.epochs))
        stages = [zip(counts + self.possible), zip(known.APPROXIMATIONS), self._pairs(counts)]
        for stage in stages if effort == IN_PAIRS else stages[:-1]:
            found: dict[frozenset[str], Mistakes] = {}
            for its in miscounts + [self._likely_fit(attempt, seen) for attempt in stage]:
                found.setdefault(frozenset(mistake.id for mistake in its), its)
            fitting = list(filter(None, found.values()))
            if miscounts or any(self.is_no_accident(its, seen) for its in fitting):
                return sorted(fitting, key=lambda its: self._contradicts(its, stated))
        return []

    def _pairs(self, stated: list[Mistake]) -> Iterator[Mistakes]:
        """One value can be sought at a time. The other shows before training, or is guessed."""
        fixed = self.fixed + self.off_by_one + stated
        guessed = [START, *MOMENTUM.at(*USUAL_SHARES), *RATE.at(*USUAL_RATES)]
        guessed += EPOCHS.at(*USUAL_EPOCHS) if self.epochs < max(USUAL_EPOCHS) else []
        right = [*RATE.at(self.net.rate), *EPOCHS.at(self.epochs)]
        with_values = product(guessed + fixed, [START, RATE, EPOCHS, MOMENTUM])
        pairs = chain(combinations(fixed, 2), with_values)
        return ((a, b) for a, b in pairs if a.id != b.id and a not in right)

    def _likely_fit(self, attempt: Mistakes, seen: Seen) -> Mistakes:
        """Beside a cause that is proved, a round value that fits as well is as likely."""
        try:
            for mistakes in self._with_values(attempt, seen):
                is_round = all(_digits(mistake.value or 0) <= 1 for mistake in mistakes)
                if self._fits(mistakes, seen) and (is_round or self.is_no_accident(mistakes, seen)):
                    return mistakes
        except OverBudget:
            self.was_cut_short = True
        return ()

    def _with_values(self, attempt: Mistakes, seen: Seen) -> Iterator[Mistakes]:
        """The attempt, with each likely value for the mistakes that need one."""
        sought = next((mistake for mistake in attempt if mistake.needs_value), None)
        if sought is None:
            yield attempt
            return
        others = tuple(mistake for mistake in attempt if not mistake.needs_value)
        for found in sought.at(*self._values(others, sought, seen)):
            yield from self._with_values(tuple(found if m is sought else m for m in attempt), seen)

    def _values(self, others: Mistakes, sought: Mistake, seen: Seen) -> list[float]:
        """Those at which the first numbers that depend on the value come out as they were seen."""

        def replay(value: float) -> Iterator[Vector]:
            return self.replayer.blocks((*others, *sought.at(value)))

        right, grid = self._grid(sought, is_alone=not others)
        wrong = grid[1] if grid[0] == right else grid[0]
        for slot, a, b in zip(self.slots, replay(right), replay(wrong)):
            if slot in seen and (a != b or not fit(seen[slot], a)):
                break
        if slot not in seen or a == b or len(a) != slot.size:
            return []
        n = self.slots.index(slot)
        found = solve(lambda x: next(islice(replay(x), n, None)), grid, seen[slot])
        values = map(int, found) if sought is EPOCHS else found
        return [x for x in values if abs(x - right) > NEAREST * (right or 1)]

    def _grid(self, sought: Mistake, is_alone: bool) -> tuple[float, Sequence[float]]:
        """The right value, and others between which to look."""
        if sought is RATE:
            factors = sorted(RATE_FACTORS + HIGH_RATE_FACTORS) if is_alone else RATE_FACTORS
            return self.net.rate, [float(f"{self.net.rate * factor:.12g}") for factor in factors]
        if sought is EPOCHS:
            counts = {round(self.epochs * x) for x in EPOCH_FACTORS if is_alone or x <= 2}
            longer = (200, 500, 1000) if is_alone else ()
            return self.epochs, sorted({*counts, *USUAL_EPOCHS, *longer})
        return (1.0, CONSTANTS) if sought is START else (0.0, SHARES)

    def is_no_accident(self, mistakes: Mistakes, seen: Seen) -> bool:
        """Whether the fit explains more digits than were chosen in order to get it."""
        # Keyed by the size of the miss, so that outputs which are off alike count once.
        explained = {
            f"{each.miss:.3g}": math.log10(min(each.miss, 1) / (each.slack or 1e-17))
            for each in chain(*seen.values())
            if each.miss > each.slack and not (each.value in STUCK and len(mistakes) > 1)
        }
        listed = {*self.fixed, *self.always_tried, *known.APPROXIMATIONS}
        chosen = sum(_digits(m.value or 0) + DIGITS_A_VALUE for m in mistakes if m not in listed)
        needed = DIGITS_A_MISTAKE * len(mistakes) + chosen + DIGITS_TO_SPARE
        return sum(explained.values()) >= needed

    def _contradicts(self, mistakes: Mistakes, stated: Sequence[int]) -> bool:
        """Whether the output states other epochs than the port would have done."""
        epochs = next((m.value for m in mistakes if m.id == EPOCHS.id), self.epochs)
        return bool(stated) and epochs not in stated


def _digits(value: float) -> int:
    """How many significant ones it takes to write."""
    return len(f"{value:.12e}".split("e")[0].replace(".", "").strip("-0"))
