"""Whether a port's replay prints the numbers that were seen in an output."""

from collections.abc import Hashable, Iterator
from itertools import accumulate, combinations, groupby
from typing import NamedTuple

from neuralobj.checker import mistakes
from neuralobj.checker.mistakes import IN_THE_ERROR, MISTAKES, Mistakes
from neuralobj.checker.precision import agree
from neuralobj.checker.reference import Reference
from neuralobj.checker.replay import Replayer, key
from neuralobj.kernel import Vector

Printed = tuple[int, Vector]  # a step, and its numbers

_IN_ERROR: list[Mistakes] = [{name: form} for name in IN_THE_ERROR for form in MISTAKES[name].forms]
_ERROR_FORMS: list[Mistakes] = [
    {},
    *_IN_ERROR,
    *({**a, **b} for a, b in combinations(_IN_ERROR, 2) if a.keys() != b.keys()),
]


class Seen(NamedTuple):
    """An output's numbers, in the reference's order."""

    values: Vector
    tolerances: Vector
    stated_epochs: list[int]


class Fitter:
    """Serves all the outputs of one session, which share its replays."""

    def __init__(self, reference: Reference) -> None:
        self.replayer = Replayer(reference)
        sizes = {
            step: sum(len(block.values) for block in blocks)
            for step, blocks in groupby(reference.blocks, lambda block: block.step)
        }
        self.starts = dict(zip(sizes, accumulate(sizes.values(), initial=0)))  # in Seen.values
        self._probes: dict[Hashable, Vector] = {}
        self._replays: dict[Hashable, tuple[list[Printed], Iterator[Printed]]] = {}

    def _numbers(self, port: Mistakes) -> Iterator[Printed]:
        """The port's replay, which goes no further than any caller has needed."""
        done, rest = self._replays.setdefault(key(port), ([], self.replayer.numbers(port)))
        yield from done
        for item in rest:
            done.append(item)
            yield item

    def error_forms(self, port: Mistakes, seen: Seen, stop: int | None = None) -> list[Mistakes]:
        """The ways of printing the error with which the port fits the steps before `stop`."""
        forms = _ERROR_FORMS
        replay = self._numbers(port)
        for step, start in self.starts.items():
            if step == stop or not forms:
                break
            _, numbers = next(replay)
            is_test = self.replayer.session.steps[step].message == "test"
            if not self.agrees(numbers[: len(numbers) - is_test], start, seen):
                return []
            if is_test:
                targets, place = self.replayer.lessons[step].targets, start + len(numbers) - 1
                shape = len(targets), len(targets[0])
                forms = [
                    form
                    for form in forms
                    if self.agrees([numbers[-1] * mistakes.error_factor(form, *shape)], place, seen)
                ]
        return forms

    @staticmethod
    def agrees(numbers: Vector, start: int, seen: Seen) -> bool:
        part = slice(start, start + len(numbers))
        return all(map(agree, seen.values[part], numbers, seen.tolerances[part]))

    def probe(self, port: Mistakes, step: int) -> Vector:
        if (place := (key(port), step)) not in self._probes:
            self._probes[place] = self.replayer.probe(port, step)
        return self._probes[place]
