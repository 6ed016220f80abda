"""Compares other programs' output with a session's transcript, and gives each a verdict."""

from dataclasses import replace
from itertools import chain

from neuralobj.checker import wording
from neuralobj.checker.crashes import crash_in
from neuralobj.checker.diagnosis import Diagnoser
from neuralobj.checker.findings import Findings, Miss
from neuralobj.checker.labels import Labelled, label, stated_epochs
from neuralobj.checker.layout import Reading, read_layout, results_in
from neuralobj.checker.precision import most_decimals
from neuralobj.checker.reference import make_reference
from neuralobj.checker.result import Result
from neuralobj.checker.rivals import judge_rivals
from neuralobj.checker.scanner import scan
from neuralobj.data.settings import check_nonnegative
from neuralobj.data.signatures import FilePath
from neuralobj.errors import InputTypeError
from neuralobj.kernel import Vector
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
    return Checker(read_session(session), tolerance, strict).check(output)


def assert_matches(
    session: FilePath, output: str, *, tolerance: float | None = None, strict: bool = False
) -> None:
    """As `check`, but raises AssertionError with the explanation unless the output passes."""
    __tracebackhide__ = True  # pytest then points at the caller
    result = check(session, output, tolerance=tolerance, strict=strict)
    if not result:
        raise AssertionError(str(result))


class Checker:
    """Checks any number of outputs against one session."""

    def __init__(
        self, session: Session, tolerance: float | None = None, strict: bool = False
    ) -> None:
        self.tolerance = None if tolerance is None else check_nonnegative("tolerance", tolerance)
        self.strict = strict
        self.reference = make_reference(session)
        self.diagnoser = Diagnoser(self.reference, self.tolerance)

    def check(
        self,
        text: str,
        file: str = "output",
        with_notes: bool = True,
        fewest_decimals: int = FEWEST_DECIMALS,
    ) -> Result:
        """`with_notes` adds to a pass what this session cannot reveal, which takes time."""
        result = self._judge(text, with_notes, fewest_decimals)
        if crash := crash_in(text):
            if result.verdict == "different" and not result.causes:
                result = Result("different", wording.crashed(*crash))
            else:  # all the numbers were printed even so
                result = replace(result, reason=f"{result.reason} {wording.crashed(*crash)}")
        return replace(result, file=file, strict=self.strict)

    def _judge(self, text: str, with_notes: bool, fewest_decimals: int) -> Result:
        """Find the numbers, and then compare them."""
        reference, diagnoser = self.reference, self.diagnoser
        if text.split() == reference.text.split():
            notes = diagnoser.blind_spots(None, diagnoser.drift.strictest) if with_notes else []
            return Result("identical", "It has the same tokens as the reference.", notes=notes)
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
