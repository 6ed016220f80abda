"""A port that can be run: it plays any session, and is asked small ones to find its mistakes."""

import os
from collections.abc import Iterable, Iterator
from typing import Any

from neuralobj.checker.crashes import ending, quoted
from neuralobj.checker.port import Mistakes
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
        self._causes: dict[str, list[Cause]] = {}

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

    def causes(self, depth: int) -> Iterator[list[Cause]]:
        """What each probe shows of the net with this many layers. None is played until needed."""
        for name, effort in PROBES[depth].items():
            if name not in self._causes:
                checker, file = Checker(read_session(name)), built_in_sessions()[name]
                self._causes[name] = self.result(checker, file, effort=effort).causes
            yield self._causes[name]

    def suspects(self, depths: Iterable[int]) -> Iterator[Mistakes]:
        for depth in depths:
            for causes in self.causes(depth):
                yield from (cause.mistakes for cause in causes)
