"""A port that can be run: it plays any session, and is asked small ones to find its mistakes."""

import os
from collections.abc import Iterator
from functools import partial
from typing import Any

from neuralobj.checker.crashes import ending, quoted
from neuralobj.checker.requests import requests_for
from neuralobj.checker.result import Cause, Result
from neuralobj.checker.search import ALONE, IN_PAIRS
from neuralobj.checker.verdict import Checker
from neuralobj.data.text_files import FilePath
from neuralobj.data.transcripts import built_in_sessions
from neuralobj.programs import process, protocol
from neuralobj.session import read_session

# By the layers of the net. One update names most mistakes at once, and ten epochs the rest.
PROBES = {
    1: {"one-update": ALONE, "short-single-layer": IN_PAIRS},
    2: {"one-backprop": ALONE, "short-two-layer": IN_PAIRS},
}
LAST_SENT = 6  # requests that a failure shows


class Program:
    def __init__(self, command: list[str], timeout: float) -> None:
        self.command, self.timeout = command, timeout
        self.has_words = not any("{}" in word for word in command)
        self._probed: dict[str, Result] = {}

    def result(self, checker: Checker, file: FilePath, **terms: Any) -> Result:
        """Of playing the checker's session, which is in that file."""
        session = checker.reference.session
        requests = requests_for(checker.reference) if self.has_words else []
        command = [word.replace("{}", os.path.abspath(file)) for word in self.command]
        try:
            finished = process.run(command, protocol.text_of(requests), self.timeout)
            may_fail = session.has_bad_operation and not self.has_words  # as `neuralobj run` does
            if finished.status and not (may_fail and finished.status == 1 and finished.output):
                return Result("different", ending(finished))
            if not self.has_words:
                output = finished.output.removeprefix("\ufeff")
                return checker.check(output, with_notes=False, **terms)
            answers = protocol.answers_in(finished.output, requests)
        except (protocol.BadAnswers, process.OverLimit) as fault:
            return Result("different", str(fault))
        result = checker.check_answers(answers, with_notes=False, **terms)
        if (first := result.first_difference) and not result.causes:
            last = next(answer.request for answer in answers if answer.line == first.line)
            sent = requests[: requests.index(last) + 1][-LAST_SENT:]
            result.notes.extend(["It had last been sent:", *(f"  {quoted(r.text)}" for r in sent)])
        return result

    def diagnosed(self, checker: Checker, file: FilePath) -> Result:
        """As `result`. If it fails, the probes suggest its causes, and test them."""
        depths = sorted({len(net.weights) for _, net, _ in checker.reference.played})
        probes = (probe for depth in depths for probe in self.probes(depth))
        suspects = (cause.mistakes for probe in probes for cause in probe.causes)
        test = partial(self._bears_out, depths)
        return self.result(checker, file, effort=ALONE, suspects=suspects, is_borne_out=test)

    def probes(self, depth: int) -> Iterator[Result]:
        """For the net with this many layers. None is played until it is needed."""
        for name, effort in PROBES[depth].items():
            if name not in self._probed:
                checker, file = Checker(read_session(name)), built_in_sessions()[name]
                self._probed[name] = self.result(checker, file, effort=effort)
            yield self._probed[name]

    def _bears_out(self, depths: list[int], cause: Cause) -> bool:
        """On a small or extreme session, a known mistake can give an unknown one's numbers.

        So if the ten epochs go wrong too, they must name it, unless it shows before any training.
        """
        probes = [list(self.probes(depth))[-1] for depth in depths]
        named = {id for probe in probes for its in probe.causes for id in its.ids}
        is_shown = (m.id in named or m.part in ("start", "forward") for m in cause.mistakes)
        return all(is_shown) or not any(probe.first_difference for probe in probes)
