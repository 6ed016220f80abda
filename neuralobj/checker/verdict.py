"""Compares other programs' output with a session's transcript, and gives each a verdict."""

import re
from dataclasses import replace
from itertools import chain, islice, repeat

from neuralobj.checker import wording
from neuralobj.checker.crashes import crash_in
from neuralobj.checker.diagnosis import Diagnoser
from neuralobj.checker.findings import Findings, Miss
from neuralobj.checker.labels import Labelled, label, stated_epochs
from neuralobj.checker.layout import Reading, read_layout, results_in
from neuralobj.checker.precision import most_decimals
from neuralobj.checker.reference import make_reference
from neuralobj.checker.result import Difference, Result
from neuralobj.checker.rivals import judge_rivals
from neuralobj.checker.scanner import Number, number_from, scan
from neuralobj.data.settings import check_nonnegative
from neuralobj.data.signatures import FilePath
from neuralobj.errors import InputError, InputTypeError
from neuralobj.kernel import Vector
from neuralobj.programs.protocol import Answer
from neuralobj.scheme.numbers import inexact
from neuralobj.scheme.reader import parse_number
from neuralobj.session import Session, read_session

FEWEST_DECIMALS = 5  # in some number
FEWEST_OF_A_KIND = 3  # in some output, and in some error
LARGE_DRIFT = 1e-4  # a difference that could hide a mistake, even where rounding could cause it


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


class Checker:
    """Checks any number of outputs against one session."""

    def __init__(
        self, session: Session, tolerance: float | None = None, strict: bool = False
    ) -> None:
        self.tolerance = None if tolerance is None else check_nonnegative("tolerance", tolerance)
        self.strict = strict
        self.reference = make_reference(session)
        self.diagnoser = Diagnoser(self.reference, self.tolerance) if self.reference.slots else None
        self.stages = self.diagnoser.search.stages if self.diagnoser else []

    def expect(self, golden: str) -> bool:
        """Compare with this text from now on. Says whether it is right for the session."""
        if golden.split() == self.reference.text.split():
            return True
        is_right = self.check(golden, with_notes=False, effort=0).verdict == "equivalent"
        blocks = self.read(golden)
        self.reference = self.reference._replace(text=golden)
        if blocks is None or len(blocks) != len(self.reference.slots):
            self.reference = self.reference._replace(slots=[])
            return False
        self.reference = self.reference._replace(texts=[[x.text for x in b] for b in blocks])
        if not is_right:
            self.reference = self.reference._replace(blocks=[[x.value for x in b] for b in blocks])
        return is_right

    def read(self, text: str) -> list[list[Number]] | None:
        """The numbers of each block, placed by the layout alone."""
        reference = self.reference
        lines, _ = scan(text, reference.may_print_negatives)
        reading = reference.slots and read_layout(reference.slots, label(lines), reference.stated)
        return list(reading.taken.values()) if reading and reading.is_clear else None

    def check_answers(self, answers: list[Answer], effort: int = 2) -> Result:
        reference, taken, examples = self.reference, {}, []
        if not reference.slots:
            return Result("different", "The golden does not hold this session's numbers.")
        self.diagnoser.search.stages = self.stages if effort else [[]]
        by_step = {}
        for answer in answers:
            numbers = list(map(number_from, answer.words, answer.numbers, repeat(answer.line)))
            if reference.session.steps[answer.request.step].message == "trace":
                examples.append(numbers.pop(0))
            by_step.setdefault(answer.request.step, []).extend(numbers)
        streams = {step: iter(numbers) for step, numbers in by_step.items()}
        taken = {n: list(islice(streams[s.step], s.size)) for n, s in enumerate(reference.slots)}
        found = Findings(reference, taken)
        right = [[inexact(parse_number(x)) for x in texts] for texts in reference.texts]
        lines = [
            [
                f"{slot.title}: {' '.join(repr(x + 0.0) for x in block)}"
                for slot, block in zip(reference.slots, blocks)
            ]
            for blocks in (right, found.values.values())
        ]
        result = self._misnumbered(examples)
        if result is None and lines[0] == lines[1]:
            return Result("identical", "It has the same doubles as the reference.")
        if result is None:
            allowances, misses = self.diagnoser.allowances_for(found)
            if misses:
                causes, _ = self.diagnoser.causes(found, [])
                reason = wording.wrong_numbers(found, misses)
                result = Result("different", reason, found.difference(misses[0]), causes)
            elif doubt := self._doubt(found, Reading({}, [], [], False, [], True, True), 5):
                result = Result("inconclusive", doubt)
            elif (result := self._judge_doubles(found, allowances, [])) is None:
                result = Result("equivalent", "The numbers agree, allowing for other last digits.")
        return replace(result, strict=self.strict, diff=wording.diff(*lines) if self.strict else [])

    def _misnumbered(self, examples: list[Number]) -> Result | None:
        slots = [slot for slot in self.reference.slots if slot.quantity == "outputs"]
        for slot, number in zip(slots, examples) if len(slots) == len(examples) else []:
            if number.value != slot.example:
                what = slot.title.rsplit(", ", 2)[0] + ", the example's number"
                difference = Difference(what, str(slot.example), number.text, number.line)
                reason = "A trace numbers an example by its place in the data as given, from 1."
                return Result("different", reason, difference)
        return None

    def check(
        self,
        text: str,
        file: str = "output",
        with_notes: bool = True,
        fewest_decimals: int = FEWEST_DECIMALS,
        effort: int = 2,
    ) -> Result:
        """`with_notes` adds to a pass what this session cannot reveal, which takes time."""
        if self.diagnoser:
            self.diagnoser.search.stages = self.stages if effort else [[]]
        result = self._judge(text, with_notes, fewest_decimals)
        if crash := crash_in(text):
            if result.verdict == "different" and not result.causes:
                result = Result("different", wording.crashed(*crash))
            else:  # all the numbers were printed even so
                result = replace(result, reason=f"{result.reason} {wording.crashed(*crash)}")
        if self.strict and result.verdict != "identical":
            diff = wording.diff(self.reference.text.splitlines(), text.splitlines())
            result = replace(result, diff=diff)
        return replace(result, file=file, strict=self.strict)

    def _judge(self, text: str, with_notes: bool, fewest_decimals: int) -> Result:
        """Find the numbers, and then compare them."""
        reference, diagnoser = self.reference, self.diagnoser
        if text.split() == reference.text.split():
            notes = diagnoser.blind_spots(None, diagnoser.drift.strictest) if with_notes else []
            return Result("identical", "It has the same tokens as the reference.", notes=notes)
        if not reference.slots:
            return Result(
                "different", "Its text differs, and the golden has no results to compare."
            )
        lines, has_prompts = scan(text, reference.may_print_negatives)
        cells = label(lines)
        reading = read_layout(reference.slots, cells, reference.stated)
        if reading is None:
            results = results_in(cells, reference.stated)
            return Result("different", wording.wrong_count(reference, text, results))

        found = Findings(reference, reading.taken, is_rounded=self.tolerance is None)
        allowances, misses = diagnoser.allowances_for(found)
        if (result := judge_rivals(found, reading, allowances)) is not None:
            return result
        if misses:
            return self._different(found, reading, misses, text, stated_epochs(lines), cells)
        titles = (re.match(r"(?i)\W*update\W+\d+\W+example\W+(\d{1,9})", x.text) for x in lines)
        examples = [number_from(t[1], int(t[1]), n) for n, t in enumerate(titles, 1) if t]
        if (result := self._misnumbered(examples)) is not None:
            return result
        if doubt := self._doubt(found, reading, fewest_decimals):
            return Result("inconclusive", doubt)
        if (result := self._judge_doubles(found, allowances, stated_epochs(lines))) is not None:
            return result
        ways = wording.ways_of_differing(found, text, has_prompts, len(cells), diagnoser)
        notes = diagnoser.blind_spots(found, allowances) if with_notes else []
        return Result("equivalent", wording.equivalent(found, ways), notes=notes)

    def _judge_doubles(
        self, found: Findings, allowances: Vector, epochs: list[int]
    ) -> Result | None:
        """For numbers that only single floats excuse, where the port may not have used them."""
        misses = self.diagnoser.misses_in_doubles(found)
        if misses and (causes := self.diagnoser.explain(found, epochs)[0]):
            reason = wording.wrong_numbers(found, misses)
            return Result("different", reason, found.difference(misses[0]), causes)
        if misses and self.diagnoser.hides_an_epoch(found, allowances):
            return Result("inconclusive", wording.slight_drift(self.diagnoser))
        if names := self.diagnoser.fit_without_drift(found):
            return Result("inconclusive", wording.singles_or_mistake(self.diagnoser, names))
        return None

    def _doubt(self, found: Findings, reading: Reading, fewest_decimals: int) -> str | None:
        """Why numbers that agree are still no proof."""
        if reading.strays or not reading.is_own:
            return wording.unplaced(found, reading.strays)
        outputs = [n for n in found.taken if n not in found.errors]
        each_kind = (outputs, FEWEST_OF_A_KIND), (found.errors, FEWEST_OF_A_KIND)
        for slots, fewest in ((list(found.taken), fewest_decimals), *each_kind):
            decimals = most_decimals(chain(*(found.taken[n] for n in slots)))
            if decimals < fewest and any(
                found.values[n] != self.reference.blocks[n] for n in slots
            ):
                return wording.few_decimals(decimals, fewest_decimals)
        large = found.misses([LARGE_DRIFT] * len(self.reference.slots))
        if large and self.tolerance is None:
            is_chaotic = not found.misses(self.diagnoser.drift.in_doubles)
            return wording.large_drift(self.diagnoser, max(miss.size for miss in large), is_chaotic)
        return None

    def _different(
        self,
        found: Findings,
        reading: Reading,
        misses: list[Miss],
        text: str,
        epochs: list[int],
        cells: list[Labelled],
    ) -> Result:
        causes, has_odd_error = self.diagnoser.causes(found, epochs)
        reason = wording.wrong_numbers(found, misses)
        if has_odd_error:
            reason += " Its error also follows no known formula."
        if not causes:
            results = results_in(cells, self.reference.stated)
            if not reading.is_clear:
                return Result("different", wording.wrong_count(self.reference, text, results))
            if self.diagnoser.could_be_singles(found):
                return Result("inconclusive", wording.too_long(self.diagnoser))
            reason = wording.unexplained(self.diagnoser, found, misses, results)
        return Result("different", reason, found.difference(misses[0]), causes)
