"""Compares what other programs print with a session's transcript, and gives each a verdict."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice, repeat
from typing import Any, NamedTuple

from neuralobj.checker import wording
from neuralobj.checker.crashes import crash_in
from neuralobj.checker.diagnosis import Diagnoser
from neuralobj.checker.findings import Findings
from neuralobj.checker.labels import label, stated_epochs
from neuralobj.checker.layout import Reading, read_layout, results_in
from neuralobj.checker.precision import most_decimals
from neuralobj.checker.reference import make_reference
from neuralobj.checker.replay import Mistakes
from neuralobj.checker.result import Difference, Result
from neuralobj.checker.scanner import Number, number_from, scan
from neuralobj.checker.search import BUDGET, IN_PAIRS, NO_SEARCH
from neuralobj.data.settings import check_nonnegative
from neuralobj.data.signatures import FilePath
from neuralobj.errors import InputError, InputTypeError
from neuralobj.programs.protocol import Answer, value_of
from neuralobj.session import Session, read_session

FEWEST_DECIMALS = 5  # in some number
FEWEST_OF_A_KIND = 3  # in some output, and in some error
LARGE_DRIFT = 1e-4  # a difference that could hide a mistake, even where rounding could cause it

_UPDATE_TITLE = re.compile(r"\W*update\W+\d+\W+example\W+(\d{1,9})\b", re.IGNORECASE)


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


class Terms(NamedTuple):
    """Of one check."""

    with_notes: bool = True  # on what other sessions would show, which takes time
    fewest_decimals: int = FEWEST_DECIMALS
    effort: int = IN_PAIRS
    suspects: Iterable[Mistakes] = ()  # which are tried before any search


class Checker:
    """Checks any number of outputs against one session."""

    def __init__(
        self,
        session: Session,
        tolerance: float | None = None,
        strict: bool = False,
        budget: float = BUDGET,
    ) -> None:
        self.tolerance = None if tolerance is None else check_nonnegative("tolerance", tolerance)
        self.strict, self.budget = strict, budget
        self.played = self.reference = make_reference(session)

    @cached_property
    def diagnoser(self) -> Diagnoser:
        return Diagnoser(self.played, self.tolerance, self.budget)

    def expect(self, golden: str) -> bool:
        """Compare with this text from now on. Says whether it is right for the session."""
        if golden.split() == self.reference.text.split():
            return True
        is_right = self.check(golden, with_notes=False, effort=NO_SEARCH).verdict == "equivalent"
        reference = self.reference._replace(text=golden)
        reading = read_layout(reference, label(scan(golden, reference.may_print_negatives)[0]))
        if reading and len(blocks := reading.taken.values()) == len(reference.slots):
            values = reference.blocks if is_right else [[x.value for x in its] for its in blocks]
            texts = [[number.text for number in its] for its in blocks]
            self.reference = reference._replace(blocks=values, texts=texts)
        else:
            self.reference = reference if is_right else reference._replace(slots=[])
        return is_right

    def check(self, text: str, file: str = "output", **terms: Any) -> Result:
        result = self._check_text(text, Terms(**terms))
        if crash := crash_in(text):
            if result.verdict == "different" and not result.causes:
                result = Result("different", wording.crashed(*crash))
            else:  # all the numbers were printed even so
                result = replace(result, reason=f"{result.reason} {wording.crashed(*crash)}")
        return self._with_diff(replace(result, file=file), self.reference.text, text)

    def check_answers(self, answers: list[Answer], **terms: Any) -> Result:
        """For a port that was given the session in the protocol's words."""
        reference = self.reference
        if not reference.slots:
            return Result("different", wording.NO_RESULTS)
        by_step: dict[int, list[Number]] = {}
        examples = []
        for request, line, words, values in answers:
            numbers = list(map(number_from, words, values, repeat(line)))
            if reference.session.steps[request.step].message == "trace":
                examples.append(numbers.pop(0))
            by_step.setdefault(request.step, []).extend(numbers)
        rest = {step: iter(numbers) for step, numbers in by_step.items()}
        taken = {n: list(islice(rest[s.step], s.size)) for n, s in enumerate(reference.slots)}
        found = Findings(reference, Reading(taken), self.tolerance is None)
        expected = wording.doubles(reference, (map(value_of, its) for its in reference.texts))
        given = wording.doubles(reference, found.values.values())
        result = self._judge(found, examples, Terms(**terms))
        if result and given == expected:
            result = Result("identical", "It has the same doubles as the reference.")
        return self._with_diff(result, expected, given)

    def _with_diff(self, result: Result, expected: str, found: str) -> Result:
        is_shown = self.strict and result.verdict != "identical"
        diff = wording.diff(expected, found) if is_shown else []
        return replace(result, diff=diff, strict=self.strict)

    def _check_text(self, text: str, terms: Terms) -> Result:
        reference = self.reference
        is_identical = text.split() == reference.text.split()
        if is_identical and not terms.with_notes:
            return Result("identical", wording.SAME_TOKENS)
        if not reference.slots:
            return Result("different", wording.NO_RESULTS)
        lines, has_prompts = scan(text, reference.may_print_negatives)
        cells = label(lines)
        if (reading := read_layout(reference, cells)) is None:
            result = wording.wrong_count(reference, text, results_in(reference, cells))
        else:
            found = Findings(reference, reading, self.tolerance is None, stated_epochs(lines))
            titles = enumerate((_UPDATE_TITLE.match(line.text) for line in lines), 1)
            examples = [number_from(title[1], int(title[1]), n) for n, title in titles if title]
            result = self._judge(found, examples, terms)
            if result:
                ways = wording.ways_in_text(found, text, has_prompts, len(cells))
                result = replace(result, reason=wording.equivalent(self.diagnoser, found, ways))
        if is_identical:
            return Result("identical", wording.SAME_TOKENS, notes=result.notes)
        return result

    def _judge(self, found: Findings, examples: list[Number], terms: Terms) -> Result:
        """Once the results have been found, however they came."""
        diagnoser, drift = self.diagnoser, self.diagnoser.drift
        misses, allowances = diagnoser.misses(found)
        needs_singles = diagnoser.needs_singles(found)
        is_double = needs_singles and diagnoser.is_double(found)  # so it has no claim to them
        causes = []
        if misses or is_double:
            causes = diagnoser.causes(found, terms.effort, terms.suspects)
        elif needs_singles:
            causes = diagnoser.miscount(found)
        if causes:
            return wording.different(found, misses or found.misses(drift.in_doubles), causes=causes)
        could_be_singles = not (drift.knows_singles or is_double)
        if misses and could_be_singles and misses[0].slot not in diagnoser.untrained:
            return self._inconclusive(wording.TOO_LONG, terms)
        if misses:
            return wording.unexplained(diagnoser, found, misses, terms.with_notes)
        if (misnumbered := self._misnumbered(examples)) is not None:
            return misnumbered
        if doubt := self._doubt(found, terms.fewest_decimals):
            return Result("inconclusive", doubt)
        if large := found.misses([max(LARGE_DRIFT, least) for least in drift.strictest]):
            return self._inconclusive(wording.large_drift(large, needs_singles), terms)
        unexcused = allowances if is_double or not needs_singles else drift.in_doubles
        if needs_singles and (rivals := diagnoser.hidden(found, unexcused)):
            return self._inconclusive(wording.singles_or_mistake(rivals), terms)
        notes = wording.blind_spots(diagnoser, found, allowances) if terms.with_notes else []
        return Result("equivalent", wording.equivalent(diagnoser, found, []), notes=notes)

    def _inconclusive(self, reason: str, terms: Terms) -> Result:
        advice = f" The session {wording.short_session(self.diagnoser)} can tell."
        return Result("inconclusive", reason + (advice if terms.with_notes else ""))

    def _misnumbered(self, examples: list[Number]) -> Result | None:
        """For a trace that says which example each update learns from."""
        slots = [slot for slot in self.reference.slots if slot.quantity == "outputs"]
        for slot, number in zip(slots, examples) if len(slots) == len(examples) else []:
            if number.value != slot.example:
                what = f"{wording.message_of(self.reference, slot)}, update {slot.update + 1}"
                first = Difference(what, str(slot.example), number.text, number.line)
                return Result("different", wording.MISNUMBERED, first)
        return None

    def _doubt(self, found: Findings, fewest_decimals: int) -> str | None:
        """Why numbers that agree are still no proof."""
        if found.strays or not found.is_own:
            return wording.unplaced(found)
        outputs = found.taken.keys() - found.errors
        each_kind = (outputs, FEWEST_OF_A_KIND), (found.errors, FEWEST_OF_A_KIND)
        for slots, fewest in ((set(found.taken), fewest_decimals), *each_kind):
            decimals = most_decimals(chain(*(found.taken[n] for n in slots)))
            is_rounded = any(found.values[n] != self.reference.blocks[n] for n in slots)
            if decimals < fewest and is_rounded:
                return wording.few_decimals(decimals, fewest_decimals)
        return None
