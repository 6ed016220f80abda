"""One reading of an output, laid beside the reference."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from neuralobj.checker.mistakes import ERROR_FORMULAS, ErrorFormula
from neuralobj.checker.precision import gap, most_decimals, roundings
from neuralobj.checker.reference import ERROR, Reference
from neuralobj.checker.result import Difference
from neuralobj.checker.scanner import Number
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
        self, reference: Reference, taken: dict[int, list[Number]], is_rounded: bool = True
    ) -> None:
        self.reference, self.taken = reference, taken
        self.numbers = list(chain(*taken.values()))
        self.values = {n: [number.value for number in block] for n, block in taken.items()}
        self.errors = [n for n in taken if reference.slots[n].kind == ERROR]
        # The Lisp assignment halves its error, and a port of its two-layer net may.
        self.halvable = [n for n in self.errors if not reference.net_of(reference.slots[n]).exact]
        self.may_halve = self.halvable == self.errors
        self.roundings = {n: [0.0] * len(block) for n, block in taken.items()}
        for kind in {reference.slots[n].kind for n in taken} if is_rounded else ():
            slots = [n for n in taken if reference.slots[n].kind == kind]
            found = iter(
                roundings([x for n in slots for x in taken[n]], most_decimals(self.numbers))
            )
            self.roundings.update({n: [next(found) for _ in taken[n]] for n in slots})

    @property
    def has_coarse_outputs(self) -> bool:
        """Whether the errors have far more digits."""
        finest = COARSER * min((self.roundings[n][0] for n in self.errors), default=1)
        return any(min(its) > finest for n, its in self.roundings.items() if n not in self.errors)

    def seen(self, allowances: Vector, stated_epochs: list[int], errors: bool = False) -> Seen:
        """As a rule without the errors, which may have a mistake of their own."""
        blocks = {n: block for n, block in self.values.items() if errors or n not in self.errors}
        tolerances = {n: [x + allowances[n] for x in its] for n, its in self.roundings.items()}
        return Seen(blocks, tolerances, stated_epochs)

    def misses(self, allowances: Vector) -> list[Miss]:
        """The numbers that are not the reference's, allowing for a halved error where it may be."""
        is_halved = self.is_halved()
        misses = []
        for n, values in self.values.items():
            factor = 0.5 if is_halved and n in self.halvable else 1
            for place, (found, right) in enumerate(zip(values, self.reference.blocks[n])):
                size = gap(found, right * factor) - self.roundings[n][place]
                if size > allowances[n]:
                    misses.append(Miss(n, place, size))
        return misses

    def is_halved(self) -> bool:
        """Whether it may halve its errors, and the first is nearer to that than to the whole."""
        if not self.halvable:
            return False
        first = self.halvable[0]
        (found,), (right,) = self.values[first], self.reference.blocks[first]
        return gap(found, right / 2) < gap(found, right)

    def error_formulas(self, blocks: list[Vector], allowances: Vector) -> Iterator[ErrorFormula]:
        """The formulas by which a replay with these blocks prints the errors that were seen."""

        def fits(formula: ErrorFormula, n: int) -> bool:
            examples = self.reference.slots[n].examples
            assert examples
            factor = formula.factor(len(examples.rows), examples.targets.width)
            tolerance = self.roundings[n][0] + allowances[n] * max(1, factor)
            return gap(self.values[n][0], blocks[n][0] * factor) <= tolerance

        return (f for f in ERROR_FORMULAS if all(fits(f, n) for n in self.errors))

    def difference(self, miss: Miss) -> Difference:
        number, expected = self.taken[miss.slot][miss.place], self.reference.texts[miss.slot]
        what = self.reference.slots[miss.slot].meaning(miss.place)
        return Difference(what, expected[miss.place], number.text, number.line)
