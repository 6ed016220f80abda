"""Looks for known mistakes, alone and in pairs, whose replay prints the numbers that were seen."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, islice, pairwise
from typing import NamedTuple

from neuralobj import engine
from neuralobj.checker import mistakes as known
from neuralobj.checker.layout import STUCK
from neuralobj.checker.mistakes import EPOCHS, GRADIENT_MOMENTUM, MOMENTUM, RATE, START, Mistake
from neuralobj.checker.precision import gap
from neuralobj.checker.reference import Reference
from neuralobj.checker.replay import Mistakes, Replayer
from neuralobj.checker.solver import Replay, passes_near, solve
from neuralobj.kernel import Vector

# The search is as wide as this allows. It goes by estimates, so that every machine agrees.
BUDGET = 7.0  # seconds, as the engine reckons them
SETTING_UP = 0.0007  # seconds for one replay, besides its training
REPLAYS_TO_FIND = 14  # a value

RATE_FACTORS = (0.002, 0.02, 0.1, 0.2, 0.5, 1, 2, 4, 10, 40)
HIGH_RATE_FACTORS = (6, 8, 14, 20, 30)  # where training overshoots, and the numbers bend sharply
CONSTANTS = (-10.0, -3.0, -1.0, -0.5, 0.0, 0.5, 1.0, 2.0, 4.0, 10.0)
SHARES = (0.0, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99)  # of momentum
USUAL_RATES, USUAL_SHARES = (0.01, 0.05, 0.1, 0.2, 0.25, 0.5, 1.0), (0.5, 0.9)
NEAREST = 1e-3  # a value nearer than this to the right one would only explain rounding
MOST_EPOCHS = 10  # times the right number; in a pair, twice
CLOSENESS = 8  # each look at a training is an eighth further on than the last
BEND = 0.1  # how far from straight a training is between two looks
MOST_PASSES = 3  # stretches of a training that pass near the numbers, and are searched by epoch

# A fit counts if it explains more digits than it took to pick it out, with some to spare.
DIGITS_A_MISTAKE, DIGITS_A_VALUE, DIGITS_TO_SPARE = 1.5, 1.0, 1.0


class Seen(NamedTuple):
    """The numbers to be explained, by slot, and how far each may be from a replay's."""

    blocks: dict[int, Vector]
    tolerances: dict[int, Vector]
    stated_epochs: list[int]

    def fits(self, n: int, numbers: Vector) -> bool:
        pairs = zip(map(gap, self.blocks[n], numbers), self.tolerances[n])
        return len(numbers) == len(self.blocks[n]) and all(a <= b for a, b in pairs)


class Attempt(NamedTuple):
    """Some mistakes, and perhaps one more whose value is to be found."""

    mistakes: Mistakes
    sought: Mistake | None = None


class Search:
    def __init__(self, reference: Reference, replayer: Replayer) -> None:
        self.reference, self.replayer = reference, replayer
        steps, slots = reference.session.steps, reference.slots
        # The first slots whose numbers depend on the number of epochs, and on the rate.
        trained = [n for n, slot in enumerate(slots) if self._follows_training(slot.step)]
        traced = [n for n, slot in enumerate(slots) if slot.quantity == "new W"]
        self.epochs_slot = min(trained, default=None)
        self.rate_slot = min(trained + traced, default=None)
        self.net = reference.net_of(slots[self.rate_slot or 0])
        learned = [data for n, data in replayer.data.items() if steps[n].message != "test"]
        examples = len(learned[0].rows) if learned else 1
        depths = {len(reference.net_of(slot).weights) for slot in slots}
        self.catalogue = [m for m in known.in_learning(examples) if depths & set(m.nets)]

        self.stages: list[list[Attempt]] = []
        self.tries_everything = True
        left = BUDGET if reference.can_be_diagnosed else 0
        for stage in self._all_stages():
            self.stages.append([])
            for attempt in stage:
                if (cost := self._cost(attempt)) <= left:
                    self.stages[-1].append(attempt)
                    left -= cost
                else:
                    self.tries_everything = False
        tried = {attempt.mistakes for attempt in self.stages[0]}
        self.tries_all_forms = all((mistake,) in tried for mistake in self.catalogue)

    def causes(self, seen: Seen) -> list[Mistakes]:
        """The simplest mistakes that explain the outputs and traces, one for each set of ids."""
        for stage in self.stages:
            found: dict[frozenset[str], Mistakes] = {}
            is_proved = False
            for attempt in stage:
                for mistakes in self._candidates(attempt, seen):
                    if not self.fits(mistakes, seen):
                        continue
                    is_no_accident = self._is_no_accident(mistakes, seen)
                    # Beside a cause that is proved, a round value that fits as well is as likely.
                    if is_no_accident or all(_digits(m.value or 0) <= 1 for m in mistakes):
                        found.setdefault(frozenset(m.id for m in mistakes), mistakes)
                        is_proved = is_proved or is_no_accident
                        break
            if is_proved:
                return sorted(found.values(), key=lambda m: self._contradicts(m, seen))
        return []

    def hidden(self, seen: Seen) -> list[str]:
        """The mistakes that a port could have, and still print these outputs."""
        nearby = [
            *(EPOCHS._replace(value=max(0, self.net.settings["epochs"] + n)) for n in (-1, 1)),
            RATE._replace(value=self.net.rate * 2),
            MOMENTUM._replace(value=0.5),
            *([START._replace(value=0.5)] if self.net.exact else []),
        ]
        alone = [attempt.mistakes for attempt in self.stages[0] if not attempt.sought]
        tried = alone + [(mistake,) for mistake in nearby]
        return [mistakes[0].id for mistakes in tried if self.fits(mistakes, seen)]

    def fits(self, mistakes: Mistakes, seen: Seen, stop: int | None = None) -> bool:
        """Whether the replay gives the numbers that were seen, in the slots before `stop`."""
        for n, numbers in enumerate(islice(self.replayer.blocks(mistakes), stop)):
            if n in seen.blocks and not seen.fits(n, numbers):
                return False
        return True

    def _follows_training(self, step: int) -> bool:
        steps = self.reference.session.steps
        changes = ("train", "set-weights")
        earlier = [s.message for s in steps[:step] if s.net == steps[step].net]
        return [message for message in earlier if message in changes][-1:] == ["train"]

    def _all_stages(self) -> Iterator[list[Attempt]]:
        """A later stage is tried only if nothing in an earlier one fits."""
        sought = [START, RATE, EPOCHS, MOMENTUM, GRADIENT_MOMENTUM]
        yield [Attempt((m,)) for m in self.catalogue] + [Attempt((), m) for m in sought]
        yield [Attempt((mistake,)) for mistake in known.approximations()]
        # Only one value can be sought at a time. The other shows before training, or is guessed.
        rates = [RATE._replace(value=rate) for rate in USUAL_RATES if rate != self.net.rate]
        shares = [MOMENTUM._replace(value=share) for share in USUAL_SHARES]
        pairs = [Attempt((a, b)) for a, b in combinations(self.catalogue, 2) if a.id != b.id]
        for firsts, others in (
            ([START], [RATE, EPOCHS]),
            ([EPOCHS], [RATE]),
            (self.catalogue, [START, RATE, EPOCHS]),
            ([*rates, *shares], [EPOCHS]),
            ([START, EPOCHS, *rates, *self.catalogue], [MOMENTUM]),
            (shares, [RATE]),
        ):
            pairs += [Attempt((first,), other) for other in others for first in firsts]
        yield pairs

    def _cost(self, attempt: Attempt) -> float:
        replays = REPLAYS_TO_FIND if attempt.sought not in (None, START) else 1
        if EPOCHS in attempt.mistakes:
            replays *= len(self._likely_epochs([]))
        if any(mistake.id == "recomputed-output" for mistake in attempt.mistakes):
            replays *= sum(rows * columns for rows, columns in self.net.shapes) // 2
        return replays * self.replayer.seconds + SETTING_UP

    def _candidates(self, attempt: Attempt, seen: Seen) -> Iterator[Mistakes]:
        """The attempt's mistakes, with each likely value for those that need one."""
        mistakes, sought = attempt
        if mistakes and mistakes[0].needs_value:
            values = self._likely_epochs(seen.stated_epochs)
            firsts = [(mistakes[0]._replace(value=count),) for count in values]
            for first in firsts if mistakes[0] is EPOCHS else self._values((), START, seen):
                yield from self._candidates(Attempt(first, sought), seen)
        elif sought:
            yield from self._values(mistakes, sought, seen)
        else:
            yield mistakes

    def _values(self, others: Mistakes, sought: Mistake, seen: Seen) -> Iterator[Mistakes]:
        counted = sought is EPOCHS or any(other.id == EPOCHS.id for other in others)
        first = 0 if sought is START else self.epochs_slot if counted else self.rate_slot
        slot = min((n for n in seen.blocks if first is not None and n >= first), default=None)
        if slot is None:
            return
        # The sought value changes nothing before this slot, so the others must explain all that.
        first_changed = {START: 0, EPOCHS: slot}.get(sought, self.rate_slot)
        if not self.fits(others, seen, stop=first_changed):
            return

        def replay(value: float) -> Vector:
            blocks = self.replayer.blocks((*others, sought._replace(value=value)))
            return next(islice(blocks, slot, None))

        if len(replay(1)) != len(seen.blocks[slot]):
            return
        values: Iterator[float]
        if sought is EPOCHS:
            right, values = self.net.settings["epochs"], self._epochs(replay, slot, seen, others)
        else:
            right, grid = self._grid(sought, is_alone=not others)
            found = solve(replay, grid, seen.blocks[slot], seen.tolerances[slot])
            values = (x for x in found if abs(x - right) > NEAREST * (right or 1))
        yield from ((*others, sought._replace(value=x)) for x in values if x != right)

    def _grid(self, sought: Mistake, is_alone: bool) -> tuple[float, Sequence[float]]:
        """The right value, and others between which to look."""
        if sought is RATE:
            rate = self.net.rate
            factors = sorted(RATE_FACTORS + HIGH_RATE_FACTORS) if is_alone else RATE_FACTORS
            return rate, [float(f"{rate * factor:.12g}") for factor in factors]
        return (1.0, CONSTANTS) if sought is START else (0.0, SHARES)

    def _likely_epochs(self, stated: list[int]) -> list[int]:
        right = self.net.settings["epochs"]
        usual = [1, 5, 20, 50, 100] if right < 100 else []
        most = BUDGET / (2 * self.replayer.seconds_an_epoch or 1)
        counts = dict.fromkeys([*stated[:2], right - 1, right + 1, *usual])
        return [count for count in counts if count != right and 0 <= count <= most]

    def _epochs(self, replay: Replay, slot: int, seen: Seen, others: Mistakes) -> Iterator[int]:
        """Follows the training, and looks closely wherever it passes near the numbers."""
        yield from self._likely_epochs(seen.stated_epochs)
        right = self.net.settings["epochs"]
        most = max(100, 2 * right) if others else max(1000, MOST_EPOCHS * right)
        steps = self.reference.session.steps[: self.reference.slots[slot].step]
        if sum(step.message == "train" for step in steps) > 1:
            most = min(most, 50)  # after two trainings, a longer run cannot go on from a shorter
        curve = ((count, replay(count)) for count in [0, *engine.checkpoints(most, CLOSENESS)])
        wanted = seen.blocks[slot], seen.tolerances[slot]
        near = ((a, b) for (a, x), (b, y) in pairwise(curve) if passes_near(x, y, *wanted, BEND))
        for first, last in islice(near, MOST_PASSES):
            # The roundest first, since people choose those. Only a few can be afforded.
            counts = sorted(range(first, last + 1), key=lambda n: len(str(n).rstrip("0")))
            yield from (n for n in counts[:100] if seen.fits(slot, replay(n)))

    def _is_no_accident(self, mistakes: Mistakes, seen: Seen) -> bool:
        """Whether the fit explains more digits than were chosen in order to get it."""
        # Keyed by the size of the miss, so that outputs which are off alike count once.
        explained: dict[str, float] = {}
        for n, block in seen.blocks.items():
            for x, right, tolerance in zip(block, self.reference.blocks[n], seen.tolerances[n]):
                is_common = x in STUCK and len(mistakes) > 1  # countless pairs end there
                if (miss := gap(x, right)) > tolerance and not is_common:
                    explained[f"{miss:.3g}"] = math.log10(min(miss, 1) / (tolerance or 1e-17))
        values = [m.value for m in mistakes if m.value is not None]
        is_off_by_one = values in ([self.net.settings["epochs"] + d] for d in (-1, 1))
        chosen = 0 if is_off_by_one else sum(map(_digits, values)) + DIGITS_A_VALUE * len(values)
        return (
            sum(explained.values()) >= DIGITS_A_MISTAKE * len(mistakes) + chosen + DIGITS_TO_SPARE
        )

    def _contradicts(self, mistakes: Mistakes, seen: Seen) -> bool:
        """Whether the output states other epochs than the port would have done."""
        epochs = [m.value for m in mistakes if m.id == EPOCHS.id] or [self.net.settings["epochs"]]
        return bool(seen.stated_epochs) and epochs[0] not in seen.stated_epochs


def _digits(value: float) -> int:
    """How many significant ones it takes to write."""
    return len(f"{value:.12e}".split("e")[0].replace(".", "").strip("-0"))
