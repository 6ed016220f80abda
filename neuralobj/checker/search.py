"""Looks for known mistakes, alone and in pairs, whose replay prints the numbers that were seen."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations, islice
from typing import NamedTuple

from neuralobj.checker import mistakes as known
from neuralobj.checker.mistakes import EPOCHS, MOMENTUM, RATE, START
from neuralobj.checker.port import Mistake
from neuralobj.checker.precision import gap
from neuralobj.checker.reference import Reference
from neuralobj.checker.replay import Mistakes, OverBudget, Replayer
from neuralobj.checker.solver import solve
from neuralobj.kernel import Vector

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


class Seen(NamedTuple):
    """The numbers to be explained, by slot, and how far each may be from a replay's."""

    blocks: dict[int, Vector]
    tolerances: dict[int, Vector]
    stated_epochs: Sequence[int] = ()

    def fits(self, n: int, numbers: Vector) -> bool:
        pairs = zip(map(gap, self.blocks[n], numbers), self.tolerances[n])
        return len(numbers) == len(self.blocks[n]) and all(a <= b for a, b in pairs)


class Search:
    def __init__(self, reference: Reference, budget: float) -> None:
        self.reference, self.budget, self.replayer = reference, budget, Replayer(reference)
        self.was_cut_short = True
        steps, slots = reference.session.steps, reference.slots
        # The first slots whose numbers depend on the number of epochs, and on the rate.
        last_change: dict[int, str] = {}
        follows_training = []
        for step in steps:
            if step.message in ("train", "set-weights"):
                last_change[step.net] = step.message
            follows_training.append(last_change.get(step.net) == "train")
        trained = [n for n, slot in enumerate(slots) if follows_training[slot.step]]
        traced = [n for n, slot in enumerate(slots) if slot.quantity == "new W"]
        self.epochs_slot = min(trained, default=len(slots))
        self.rate_slot = min(trained + traced, default=len(slots))
        lesson = next((n for n in self.replayer.data if steps[n].message != "test"), slots[0].step)
        self.net = reference.nets[lesson]._replace(settings=self.replayer.settings(lesson))
        self.epochs = self.net.settings["epochs"]
        depths = {len(net.weights) for net in reference.nets}
        possible = [m for m in known.CATALOGUE if depths & set(m.depths) and m.part != "error"]
        self.fixed = [mistake for mistake in possible if not mistake.needs_value]
        self.sought = [mistake for mistake in possible if mistake.needs_value]
        self.off_by_one = known.ONE_MORE.at(self.epochs + 1) + known.ONE_FEWER.at(self.epochs - 1)

    def causes(self, seen: Seen, effort: int, suspects: Iterable[Mistakes] = ()) -> list[Mistakes]:
        """The simplest mistakes that explain the numbers, one for each set of ids."""
        self.was_cut_short = effort < IN_PAIRS
        if self.fits((), seen):
            return []
        miscounts = self.miscounts(seen)
        if miscounts and self.is_no_accident(miscounts[0], seen):
            return miscounts
        if suspect := next((its for its in suspects if self.fits(its, seen)), None):
            return [suspect]
        self.replayer.seconds_left = self.budget
        for stage in islice(self._stages(seen), None if effort == IN_PAIRS else 2):
            found = {frozenset(m.id for m in its): its for its in miscounts}
            is_proved = bool(miscounts)
            for attempt in stage:
                for mistakes in self._within_budget(attempt, seen):
                    is_no_accident = self.is_no_accident(mistakes, seen)
                    # Beside a cause that is proved, a round value that fits as well is as likely.
                    if is_no_accident or all(_digits(m.value or 0) <= 1 for m in mistakes):
                        found.setdefault(frozenset(m.id for m in mistakes), mistakes)
                        is_proved = is_proved or is_no_accident
                        break
            if is_proved:
                return sorted(found.values(), key=lambda its: self._contradicts(its, seen))
        return []

    def miscounts(self, seen: Seen) -> list[Mistakes]:
        """One epoch too many or too few, which is tried whatever the budget."""
        return [(mistake,) for mistake in self.off_by_one if self.fits((mistake,), seen)]

    def hidden(self, seen: Seen, excused: Mistakes) -> list[str] | None:
        """The mistakes that a port could have and still print these numbers, if time allows."""
        nearby = [*self.off_by_one, *RATE.at(self.net.rate * 2), *MOMENTUM.at(0.5)]
        nearby += START.at(0.5) if self.net.exact else []
        tried = [*self.fixed, *nearby, *known.AVERAGED]
        if self.replayer.seconds * len(tried) > self.budget:
            return None
        ids = {mistake.id for mistake in tried if self.fits((mistake, *excused), seen)}
        return [id for id in known.BY_ID if id in ids]

    def fits(self, mistakes: Mistakes, seen: Seen) -> bool:
        """Whether the replay gives the numbers that were seen, however long it takes."""
        self.replayer.seconds_left = math.inf
        return self._fits(mistakes, seen)

    def _fits(self, mistakes: Mistakes, seen: Seen, stop: int | None = None) -> bool:
        blocks = enumerate(islice(self.replayer.blocks(mistakes), stop))
        return all(seen.fits(n, numbers) for n, numbers in blocks if n in seen.blocks)

    def _stages(self, seen: Seen) -> Iterator[list[Mistakes]]:
        """A later one is tried only if nothing in an earlier one fits."""
        yield [(mistake,) for mistake in self.fixed + self.sought]
        yield [(mistake,) for mistake in known.APPROXIMATIONS]
        # Only one value can be sought at a time. The other shows before training, or is guessed.
        rates = RATE.at(*(rate for rate in USUAL_RATES if rate != self.net.rate))
        shares = MOMENTUM.at(*USUAL_SHARES)
        counts = self.off_by_one + EPOCHS.at(*self._likely_epochs(seen))
        pairs: list[Mistakes] = []
        for firsts, others in (
            ([START], [RATE, EPOCHS]),
            (counts, [RATE]),
            (rates + shares, [EPOCHS]),
            (self.fixed, [*self.off_by_one, START, RATE, EPOCHS]),
            ([START, *counts, *rates, *self.fixed], [MOMENTUM]),
            (shares, [RATE]),
        ):
            pairs += [(first, other) for other in others for first in firsts]
        yield [(a, b) for a, b in combinations(self.fixed, 2) if a.id != b.id] + pairs

    def _within_budget(self, attempt: Mistakes, seen: Seen) -> Iterator[Mistakes]:
        with suppress(OverBudget):
            yield from (its for its in self._with_values(attempt, seen) if self._fits(its, seen))
            return
        self.was_cut_short = True

    def _with_values(self, attempt: Mistakes, seen: Seen) -> Iterator[Mistakes]:
        """The attempt, with each likely value for the mistakes that need one."""
        sought = next((mistake for mistake in attempt if mistake.needs_value), None)
        if sought is None:
            yield attempt
            return
        others = tuple(m for m in attempt if not m.needs_value)
        for value in self._values(others, sought, seen):
            found = sought._replace(value=value)
            yield from self._with_values(tuple(found if m is sought else m for m in attempt), seen)

    def _values(self, others: Mistakes, sought: Mistake, seen: Seen) -> Iterator[float]:
        """Those at which the first numbers that depend on the value come out as they were seen."""
        changed = {START: 0, EPOCHS: self.epochs_slot}.get(sought, self.rate_slot)
        is_counted = any(other.id == EPOCHS.id for other in others) and sought is not START
        first = self.epochs_slot if is_counted else changed
        slot = min((n for n in seen.blocks if n >= first), default=None)
        if slot is None or not self._fits(others, seen, stop=changed):
            return

        def replay(value: float) -> Vector:
            blocks = self.replayer.blocks((*others, sought._replace(value=value)))
            return next(islice(blocks, slot, None))

        right, grid = self._grid(sought, is_alone=not others)
        if sought is EPOCHS:
            yield from self._likely_epochs(seen)
        if len(replay(grid[0])) == len(seen.blocks[slot]):
            for x in solve(replay, grid, seen.blocks[slot], seen.tolerances[slot]):
                x = int(x) if sought is EPOCHS else x
                yield from [x] if abs(x - right) > NEAREST * (right or 1) else []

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

    def _likely_epochs(self, seen: Seen) -> list[int]:
        counts = [*seen.stated_epochs[:2], *(USUAL_EPOCHS if self.epochs < 100 else ())]
        return [count for count in dict.fromkeys(counts) if count != self.epochs]

    def is_no_accident(self, mistakes: Mistakes, seen: Seen) -> bool:
        """Whether the fit explains more digits than were chosen in order to get it."""
        # Keyed by the size of the miss, so that outputs which are off alike count once.
        explained: dict[str, float] = {}
        for n, block in seen.blocks.items():
            for x, right, tolerance in zip(block, self.reference.blocks[n], seen.tolerances[n]):
                if (miss := gap(x, right)) > tolerance and not (x in STUCK and len(mistakes) > 1):
                    explained[f"{miss:.3g}"] = math.log10(min(miss, 1) / (tolerance or 1e-17))
        listed = {*self.fixed, *self.off_by_one, *known.APPROXIMATIONS}
        chosen = sum(_digits(m.value or 0) + DIGITS_A_VALUE for m in mistakes if m not in listed)
        return (
            sum(explained.values()) >= DIGITS_A_MISTAKE * len(mistakes) + chosen + DIGITS_TO_SPARE
        )

    def _contradicts(self, mistakes: Mistakes, seen: Seen) -> bool:
        """Whether the output states other epochs than the port would have done."""
        epochs = next((m.value for m in mistakes if m.id == EPOCHS.id), self.epochs)
        return bool(seen.stated_epochs) and epochs not in seen.stated_epochs


def _digits(value: float) -> int:
    """How many significant ones it takes to write."""
    return len(f"{value:.12e}".split("e")[0].replace(".", "").strip("-0"))
