"""Compares what other programs print with a session's transcript, and gives each a verdict."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

from neuralobj.checker import wording
from neuralobj.checker.crashes import crash_in
from neuralobj.checker.diagnosis import diagnose, hidden
from neuralobj.checker.drift import Drift
from neuralobj.checker.findings import Findings
from neuralobj.checker.layout import Reading, read_layout
from neuralobj.checker.numbers import NUMBER, Number, most_decimals
from neuralobj.checker.port import Mistakes
from neuralobj.checker.reference import ERROR, make_reference
from neuralobj.checker.result import Cause, Result
from neuralobj.checker.search import BUDGET, IN_PAIRS, NO_SEARCH, Search
from neuralobj.data.settings import check_nonnegative
from neuralobj.data.text_files import FilePath
from neuralobj.errors import InputError, InputTypeError, counted, listed
from neuralobj.programs.protocol import Answer, value_of
from neuralobj.session import Session, read_session

FEWEST_DECIMALS = 5  # in some number
FEWEST_OF_A_KIND = 3  # in some output, and in some error
LARGE_DRIFT = 1e-4  # a difference that could hide a mistake, even where rounding could cause it

_WORDS = re.compile(rf"{wording.WORD.pattern}|\d+(?= epochs)")
_OUR_WORDS = re.compile("Network outputs|Trained network|Trace of the next|State: ")


def check(
    session: FilePath, output: str, *, tolerance: float | None = None, strict: bool = False
) -> Result:
    """Compare the text that a port printed with a session file's, or a built-in's, transcript."""
    if not isinstance(output, str):
        raise InputTypeError(f"output must be the printed text, not {type(output).__name__}")
    return checker_for(session, tolerance, strict).check(output)


def assert_matches(
    session: FilePath, output: str, *, tolerance: float | None = None, strict: bool = False
) -> None:
    """As `check`, but raises AssertionError with the explanation unless the output passes."""
    __tracebackhide__ = True  # pytest then points at the caller
    result = check(session, output, tolerance=tolerance, strict=strict)
    if not result:
        raise AssertionError(str(result))


def checker_for(path: FilePath, tolerance: float | None, strict: bool) -> "Checker":
    checker = Checker(read_session(path), tolerance, strict)
    if not checker.reference.slots:
        raise InputError(f"{path}: it has no 'test or 'trace, so no numbers to compare")
    return checker


@dataclass
class Checker:
    """Checks any number of outputs against one session."""

    session: Session
    tolerance: float | None = None
    strict: bool = False
    budget: float = BUDGET

    def __post_init__(self) -> None:
        if self.tolerance is not None:
            self.tolerance = check_nonnegative("tolerance", self.tolerance)
        self.reference = make_reference(self.session)

    @cached_property
    def search(self) -> Search:
        return Search(self.reference, self.budget)

    @cached_property
    def drift(self) -> Drift:
        return Drift(self.reference, self.search.replayer.seconds, self.tolerance)

    def expect(self, golden: str) -> bool:
        """Compare with this text from now on. Says whether it is right for the session."""
        result = self.check(golden, with_notes=False, effort=NO_SEARCH)
        if result.verdict == "identical":
            return True
        is_right, taken = result.verdict == "equivalent", read_layout(self.reference, golden).taken
        is_whole = len(taken) == len(self.reference.slots)
        if _is_out_of_date(golden, self.reference.text):
            is_right = is_whole = False
        for slot, numbers in taken.items() if is_whole else ():
            slot.texts = [number.text for number in numbers]
            slot.numbers = slot.numbers if is_right else [number.value for number in numbers]
        slots = self.reference.slots if is_right or is_whole else []
        self.reference = self.reference._replace(text=golden, slots=slots)
        return is_right

    def check(self, text: str, with_notes: bool = True, **terms: Any) -> Result:
        """The notes, and advice, are on what other sessions would show. They take time."""
        if text.split() == self.reference.text.split():
            notes = self._judge(read_layout(self.reference, text)).notes if with_notes else []
            return Result("identical", "It has the same tokens as the reference.", notes=notes)
        result = self._judge(read_layout(self.reference, text), with_notes, **terms)
        if crash := crash_in(text):
            line, quote = crash
            said = f"The program seems to have stopped with an error. Line {line} says: {quote}"
            if result.verdict == "different" and not result.causes:
                result = Result("different", said)
            else:  # all the numbers were printed even so
                result.reason += f" {said}"
        return self._with_diff(result, self.reference.text, text)

    def check_answers(self, answers: list[Answer], **terms: Any) -> Result:
        """For a port that was given the session in the protocol's words."""
        slots, numbers, examples = self.reference.slots, [], []
        for request, line, words, values in sorted(answers, key=lambda its: its.request.step):
            its = [Number(word, line, value) for word, value in zip(words, values)]
            if self.reference.session.steps[request.step].message == "trace":
                examples.append(its.pop(0))
            numbers += its
        rest = iter(numbers)
        taken = {slot: list(islice(rest, slot.size)) for slot in slots}
        result = self._judge(Reading(self.reference, taken, examples), **terms)
        expected = wording.doubles({slot: map(value_of, slot.texts) for slot in slots})
        given = wording.doubles({slot: (x.value for x in taken[slot]) for slot in slots})
        if result and given == expected:
            return Result("identical", "It has the same doubles as the reference.")
        return self._with_diff(result, expected, given)

    def _with_diff(self, result: Result, expected: str, found: str) -> Result:
        if self.strict:
            result.strict, result.diff = True, wording.diff(expected, found)
        return result

    def _judge(
        self,
        reading: Reading,
        with_notes: bool = True,
        fewest_decimals: int = FEWEST_DECIMALS,
        effort: int = IN_PAIRS,
        suspects: Iterable[Mistakes] = (),  # which are tried before any search
        is_borne_out: Callable[[Cause], bool] = lambda _: True,
    ) -> Result:
        """The one way from the numbers to a verdict, however they came."""
        if not reading.taken:
            return wording.wrong_count(reading)
        search, drift, found = self.search, self.drift, Findings(reading, self.drift)
        advice = f" The session {search.short_session} can tell." if with_notes else ""
        causes = diagnose(search, found, effort, suspects) if found.needs_singles else []
        if causes := list(filter(is_borne_out, causes)):
            return wording.different(found, causes=causes)
        if found.misses:
            if drift.knows_singles or found.is_double or found.misses[0].slot.is_untrained:
                return wording.unexplained(found, search, with_notes)
            said = "The numbers differ after training, but this session is too long to measure"
            return Result("inconclusive", f"{said} whether single floats would do that.{advice}")
        if first := wording.misnumbered(reading):
            said = "A trace numbers each example by its place in the data as given, from 1."
            return Result("different", said, first)
        if doubt := next(_doubts(found, search, fewest_decimals, advice), None):
            return Result("inconclusive", doubt)
        notes = wording.blind_spots(found, search) if with_notes else []
        return Result("equivalent", wording.equivalent(found), notes=notes)


def _is_out_of_date(golden: str, ours: str) -> bool:
    """A port may print more numbers than its session asks for, and other words. A golden may not,
    unless all its words are another program's."""
    has_other_words = _WORDS.findall(golden) != _WORDS.findall(ours)
    has_more_numbers = len(NUMBER.findall(golden)) > len(NUMBER.findall(ours))
    return has_more_numbers or (has_other_words and bool(_OUR_WORDS.search(golden)))


def _doubts(found: Findings, search: Search, fewest: int, advice: str) -> Iterator[str]:
    """Why numbers that agree are still no proof."""
    agree, drift = f"The numbers {wording.shown(found.numbers)} agree, but", found.drift
    if strays := found.reading.strays:
        yield (
            f"{agree} it has more than the session's {counted(len(found.numbers), 'number')}:"
            f" {wording.shown(strays)} could be results too. Label them, or leave them out."
        )
    if any(each.slot.examples and each.number.is_called("expected") for each in found.all):
        yield f"{agree} some are labelled as expected. Print the port's own results alone."
    outputs = [each for each in found.all if each.slot.kind != ERROR]
    errors = [each for each in found.all if each.slot.kind == ERROR]
    for its, least in (found.all, fewest), (outputs, FEWEST_OF_A_KIND), (errors, FEWEST_OF_A_KIND):
        decimals = most_decimals(each.number for each in its)
        if decimals < least and any(each.miss for each in its):
            yield (
                f"The numbers agree, but {counted(decimals, 'decimal')} would hide most mistakes."
                f" Print at least {fewest}, and better all the digits."
            )
    if large := found.beyond({slot: max(LARGE_DRIFT, x) for slot, x in drift.strictest.items()}):
        cause = "single floats move" if found.needs_singles else "a last bit of exp moves"
        yield (
            f"The numbers are off by up to {max(each.miss for each in large):.1g}, but {cause} this"
            f" session's results as far, which would hide mistakes.{advice}"
        )
    if found.needs_singles:
        unexcused = drift.in_singles if found.is_double else drift.in_doubles
        if rivals := hidden(search, found, unexcused):
            yield (
                "The numbers are slightly off, as single floats would leave them, but also as with"
                f" {listed(rivals)}. Use doubles, and print all their digits.{advice}"
            )
