"""An output's results, laid beside the reference's."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from neuralobj.checker.layout import Reading
from neuralobj.checker.precision import gap, most_decimals, roundings
from neuralobj.checker.reference import ERROR, Reference
from neuralobj.checker.search import Seen
from neuralobj.kernel import Vector

COARSER = 1000  # times the rounding


class Miss(NamedTuple):
    slot: int
    place: int
    size: float


class Findings:
    """`allowances`, wherever it appears, is how far each slot may be off beyond its rounding."""

    def __init__(
        self, reference: Reference, reading: Reading, is_rounded: bool, epochs: Sequence[int] = ()
    ) -> None:
        self.reference, self.stated_epochs = reference, epochs
        self.taken, self.strays, self.is_own = taken, _, _ = reading
        self.numbers = list(chain(*taken.values()))
        self.values = {n: [number.value for number in block] for n, block in taken.items()}
        self.errors = {n for n in taken if reference.slots[n].kind == ERROR}
        self.roundings = {n: [0.0] * len(block) for n, block in taken.items()}
        for kind in {reference.slots[n].kind for n in taken} if is_rounded else ():
            slots = [n for n in taken if reference.slots[n].kind == kind]
            numbers = [number for n in slots for number in taken[n]]
            found = iter(roundings(numbers, most_decimals(self.numbers)))
            self.roundings.update({n: [next(found) for _ in taken[n]] for n in slots})
        # The Lisp assignment halves its error, and a port of its two-layer net may, if always.
        two = [n for n in sorted(self.errors) if not reference.nets[reference.slots[n].step].exact]
        pairs = [(self.values[n][0], reference.blocks[n][0]) for n in two[:1]]
        self.halved = set(two if any(gap(x, y / 2) < gap(x, y) for x, y in pairs) else ())

    @property
    def has_coarse_outputs(self) -> bool:
        """Whether the errors have far more digits."""
        finest = COARSER * min((self.roundings[n][0] for n in self.errors), default=1)
        return any(min(its) > finest for n, its in self.roundings.items() if n not in self.errors)

    def seen(self, allowances: Vector, errors: bool = False) -> Seen:
        """As a rule without the errors, which may have a mistake of their own."""
        blocks = {n: block for n, block in self.values.items() if errors or n not in self.errors}
        tolerances = {n: [x + allowances[n] for x in its] for n, its in self.roundings.items()}
        return Seen(blocks, tolerances, self.stated_epochs)

    def misses(self, allowances: Vector) -> list[Miss]:
        """The numbers that are not the reference's."""
        misses = []
        for n, values in self.values.items():
            factor = 0.5 if n in self.halved else 1
            for place, (found, right) in enumerate(zip(values, self.reference.blocks[n])):
                size = gap(found, right * factor) - self.roundings[n][place]
                if size > allowances[n]:
                    misses.append(Miss(n, place, size))
        return misses
