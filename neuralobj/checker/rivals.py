"""What to say when the layout lets other numbers stand for a block.

A label can fail an output, but never pass it: for a pass, the rivals must agree too.
"""

from neuralobj.checker import wording
from neuralobj.checker.findings import Findings
from neuralobj.checker.layout import Reading
from neuralobj.checker.precision import most_decimals, shows
from neuralobj.checker.result import Result
from neuralobj.checker.scanner import Number
from neuralobj.kernel import Vector


def judge_rivals(found: Findings, reading: Reading, allowances: Vector) -> Result | None:
    """The verdict if it hangs on which reading is meant, or if two remain and both are wrong."""
    reference, misses = found.reference, found.misses(allowances)

    def is_right(slot: int, numbers: list[Number]) -> bool:
        is_rounded = most_decimals(numbers) > 1  # 0 is no way of printing 0.4
        return not Findings(reference, {slot: numbers}, is_rounded).misses(allowances)

    for slot, numbers in reading.rivals if reading.is_tied or not misses else []:
        if _are_alike(numbers, reading.taken[slot], 0 if misses else 2 * allowances[slot]):
            continue
        both = wording.two_readings(reference, reading, slot, numbers)
        mended = {n for n, others in reading.rivals if is_right(n, others)}
        if all(miss.slot in mended for miss in misses):
            return Result("inconclusive", both)
        reason = f"{both} Whichever is meant, some numbers differ."
        return Result("different", reason, found.difference(misses[0]))

    # Where only errors differ, a total or the like may have been taken for one.
    if misses and all(miss.slot in found.errors for miss in misses):
        for slot, numbers in reading.other_errors:
            if slot == misses[0].slot and is_right(slot, numbers):
                return Result(
                    "inconclusive", wording.two_readings(reference, reading, slot, numbers)
                )
    return None


def _are_alike(numbers: list[Number], others: list[Number], slack: float) -> bool:
    pairs = zip(numbers, others)
    return all(shows(a, b.value, slack) or shows(b, a.value, slack) for a, b in pairs)
