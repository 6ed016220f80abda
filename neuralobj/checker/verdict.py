"""Compares other programs' output with a session's transcript, and gives each a verdict."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from neuralobj.checker import wording
from neuralobj.checker.layout import align
from neuralobj.checker.matching import Seen
from neuralobj.checker.precision import SINGLE_PRECISION, SLACK, agree, most_decimals, tolerances
from neuralobj.checker.reference import make_reference
from neuralobj.checker.scanner import Found, scan
from neuralobj.checker.search import Diagnoser
from neuralobj.checker.wording import Cause
from neuralobj.data.settings import check_nonnegative
from neuralobj.data.signatures import FilePath
from neuralobj.errors import InputTypeError, counted
from neuralobj.session import Session, read_session

FEWEST_DECIMALS = 5
OUT_OF_PLACE = (
    "It has all the right numbers, but not in their places. For each test, print the outputs"
    " example by example and then the error, with no other results between them."
)


class Difference(NamedTuple):
    what: str
    expected: str
    found: str
    line: int


@dataclass(frozen=True)
class Result:
    """True if the output passes. str() gives the whole explanation."""

    file: str
    verdict: str  # identical, equivalent, inconclusive, different, or for a file unreadable
    reason: str
    first_difference: Difference | None = None
    causes: list[Cause] = field(default_factory=list)  # alternatives
    notes: list[str] = field(default_factory=list)
    strict: bool = False

    def __bool__(self) -> bool:
        return self.verdict == "identical" or (self.verdict == "equivalent" and not self.strict)

    def __str__(self) -> str:
        lines = [f"{self.file}: {self.verdict}", self.reason]
        if self.first_difference:
            what, expected, found, line = self.first_difference
            lines += [f"The first is on line {line}: {what}."]
            lines += [f"  expected {expected}", f"  found    {found}"]
        for n, cause in enumerate(self.causes):
            lines.append(f"{'Or' if n else 'Likely cause'} [{' + '.join(cause.ids)}]:")
            lines += ["  " + part for part in re.split(r" (?=Fix: )", cause.explanation)]
        return "\n  ".join(lines + self.notes)

    __repr__ = __str__


def check(
    session: FilePath, output: str, *, tolerance: float | None = None, strict: bool = False
) -> Result:
    """Compare the text that a port printed with a session file's, or a built-in's, transcript."""
    if not isinstance(output, str):
        raise InputTypeError(f"output must be the printed text, not {type(output).__name__}")
    return Checker(read_session(session), tolerance, strict).check(output, "output")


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

    def __init__(self, session: Session, tolerance: float | None, strict: bool) -> None:
        self.tolerance = None if tolerance is None else check_nonnegative("tolerance", tolerance)
        self.strict = strict
        self.reference = make_reference(session)
        self.slots = [(b, n) for b in self.reference.blocks for n in range(len(b.values))]
        self.values = [block.values[n] for block, n in self.slots]
        self.diagnoser = Diagnoser(self.reference)

    def check(self, text: str, file: str) -> Result:
        return replace(self._judge(text), file=file, strict=self.strict)

    def _judge(self, text: str) -> Result:
        if text.split() == self.reference.text.split():
            seen = Seen(self.values, [SLACK] * len(self.values), [])
            notes = wording.blind_spots(self.diagnoser, seen)
            return Result("", "identical", "It has the same tokens as the reference.", notes=notes)
        scanned = scan(text)
        numbers, left_over = align(self.reference.blocks, scanned.numbers)
        tight = tolerances(numbers, [block.kind for block, _ in self.slots])
        loose = [max(tolerance, SINGLE_PRECISION) for tolerance in tight]
        if self.tolerance is not None:
            tight = loose = [self.tolerance] * len(numbers)
        seen = Seen([number.value for number in numbers], tight, scanned.epochs)
        misses, far_misses = self._misses(seen, tight), self._misses(seen, loose)

        extra = [number for number in left_over if not (number.is_whole or number.in_remark)]
        complete = len(numbers) == len(self.slots) and not extra
        causes = []
        if complete and far_misses:
            causes = self.diagnoser.causes(seen)
            if not causes and loose != tight:  # a mistake in single precision, perhaps
                causes, misses = self.diagnoser.causes(seen._replace(tolerances=loose)), far_misses
        elif complete and misses:
            causes = self.diagnoser.slight_causes(seen)
        if causes or far_misses or not complete:
            misses = misses if complete else far_misses
            if not causes and self._is_out_of_place(seen, misses, scanned.numbers):
                reason = OUT_OF_PLACE
            elif complete:
                reason = self._wrong_numbers(numbers, misses, bool(causes))
            else:
                reason = self._wrong_length(text, numbers, extra, misses)
            named = [wording.cause(port, self.diagnoser.settings) for port in causes]
            return Result("", "different", reason, self._difference(numbers, misses), named)

        decimals = most_decimals(numbers)
        if decimals < FEWEST_DECIMALS and seen.values != self.values:
            reason = (
                f"The numbers agree, but {counted(decimals, 'decimal')} would hide most mistakes."
                f" Print at least {FEWEST_DECIMALS}, and better all the digits."
            )
            return Result("", "inconclusive", reason)
        ways = wording.ways_of_differing(self.reference, text, scanned, numbers, seen, bool(misses))
        if self.tolerance is not None:
            ways.append(f"a tolerance of {self.tolerance:g}")
        notes = wording.blind_spots(
            self.diagnoser, seen._replace(tolerances=loose if misses else tight)
        )
        return Result(
            "",
            "equivalent",
            f"The numbers agree, allowing for {wording.listed(ways)}.",
            notes=notes,
        )

    def _misses(self, seen: Seen, allowed: list[float]) -> list[int]:
        agreeing = map(agree, seen.values, self.values, allowed)
        return [place for place, agrees in enumerate(agreeing) if not agrees]

    def _is_out_of_place(self, seen: Seen, misses: list[int], numbers: list[Found]) -> bool:
        """Whether some numbers are far off, although the output has every right one somewhere."""
        wanted = Counter(round(value, 5) for value in self.values)
        has_all = wanted <= Counter(round(number.value, 5) for number in numbers)
        return has_all and any(abs(seen.values[n] - self.values[n]) > 1e-4 for n in misses)

    def _difference(self, numbers: list[Found], misses: list[int]) -> Difference | None:
        if not misses:
            return None
        (block, n), number = self.slots[misses[0]], numbers[misses[0]]
        return Difference(block.meaning(n), block.texts[n], number.text, number.line)

    def _wrong_length(
        self, text: str, numbers: list[Found], extra: list[Found], misses: list[int]
    ) -> str:
        expected = counted(len(self.slots), "number")
        if not text.strip():
            return "The output is empty."
        right = {round(value, 3) for value in self.values}
        if misses[:-1] and not extra and all(round(n.value, 3) in right for n in numbers):
            return (
                f"It has only {len(numbers)} of the {expected}: it leaves out a test or an error."
            )
        if len(misses) == len(numbers):
            results = counted(len(numbers) + len(extra), "result")
            return f"It looks unrelated: it has {results}, and none is the one expected there."
        if extra:
            goes_on = f"line {extra[0].line} goes on with {extra[0].text}"
            return f"It has more than the session's {expected}: {goes_on}."
        block, n = self.slots[len(numbers)]
        if misses and misses[0] < len(numbers) - 1:
            return (
                f"It has only {len(numbers)} of the {expected}: it is cut off, or leaves some out."
            )
        return f"It is cut off after {len(numbers)} of the {expected}, before {block.meaning(n)}."

    def _wrong_numbers(self, numbers: list[Found], misses: list[int], explained: bool) -> str:
        verb = "differs" if len(misses) == 1 else "differ"
        reason = f"{len(misses)} of the {counted(len(numbers), 'number')} {verb}."
        if explained:
            return reason
        last = self.reference.blocks[-1].texts[-1]
        if misses == [len(numbers) - 1] and last.startswith(numbers[-1].text):
            return f"{reason} The last is too short, as if the output were cut off."
        blocks = [self.slots[n][0] for n in misses]
        return f"{reason} {wording.what_is_known(self.diagnoser, blocks)}"
