"""Finds the rows that sum up other rows: totals, means and the like."""

import math
import re
from collections import Counter
from collections.abc import Callable, Container, Iterator, Sequence
from statistics import fmean, median, pstdev, pvariance, stdev, variance

from neuralobj.errors import shorten
from neuralobj.tables.cells import Cells, is_gap
from neuralobj.tables.header import doubt

LAST_ROWS = 4  # among which a summary is looked for, whatever its label
FEWEST_TERMS = 4  # in a total without a known label, since fewer could add up by chance
ROUNDING = 5e-4  # the share by which rounded terms may miss such a total
MOST_LABELS = 20  # that sum nothing up, after which such words are data without a look
LARGEST = 1e150  # so that squares stay finite
DATA, DOUBT, SUMMARY = 0, 1, 2  # how many signs of being a summary a row has

Numbers = list[float | None]
Statistic = Callable[[list[float]], float]

STATISTICS: dict[str, list[Statistic]] = {
    r"(?:.* |sub-?)?total[es]?(?: .*)?|sum(?:me|a)?|somme|gesamt|totaal": [sum],
    r"(?:.* )?(?:mean|average|avg)(?: .*)?": [fmean],
    r"median": [median],
    r"s\.?d|st\.?d? ?(?:dev)?|standard deviation": [stdev, pstdev],
    r"sem?|standard error": [lambda xs: stdev(xs) / math.sqrt(len(xs))],
    r"range": [lambda xs: max(xs) - min(xs)],
    r"var(?:iance)?": [variance, pvariance],
    r"min(?:imum)?": [min],
    r"max(?:imum)?": [max],
    r"count|n": [len],
}
_LABEL = re.compile(rf"(?i)(?:{'|'.join(f'({words})' for words in STATISTICS)})[.:]?")
_SURE_LABEL = re.compile(r"(?i)(?:grand |overall |class |sub-?)?(?:totals?|sum|mean|average):?")


def summary_rows(
    columns: list[Cells], lines: list[int], spelled: set[int], keep: Container[int]
) -> set[int]:
    """A label only suggests a summary, and the numbers confirm it. `spelled` columns have none."""
    usual = "," if {cells.mark for cells in columns} - {""} == {","} else "."
    numbers = [cells.numbers(cells.mark or usual) for cells in columns]
    labels, low = _labels(columns, spelled), range(len(lines))[-LAST_ROWS:]

    def words(n: int) -> int:
        return sum(cells[n][:1].isalpha() and not is_gap(cells[n]) for cells in columns)

    def signs(n: int, rows: Sequence[int]) -> int:
        """That row n sums up these."""
        label, filled = labels.get(n, ""), [its for its in numbers if its[n] is not None]
        measures, is_sure = _measures(label), bool(_SURE_LABEL.fullmatch(label))

        def agrees(measures: list[Statistic]) -> bool:
            return bool(filled) and all(_agrees(its, n, rows, measures) for its in filled)

        if not label and any(columns[k][n][:1].isalpha() for k in spelled):
            return DATA
        if sums := sum(_is_true_sum(its, n, rows) for its in filled):
            if sum in measures:  # one will do, since a total may have a mean beside it
                return SUMMARY
            if sums == len(filled):
                return SUMMARY if sums > 1 or not words(n) else DOUBT
        if not label:
            is_other = n - 1 in found and any(map(agrees, STATISTICS.values()))
            return SUMMARY if is_other else DOUBT if sums > 1 else DATA
        if not agrees(measures):
            return DOUBT if is_sure and (n in low or (sum in measures and words(n) == 1)) else DATA
        if sum in measures or n - 1 in found or _measures(labels.get(n + 1, label)) != measures:
            return SUMMARY
        # By itself, Max may be a dog, SD a state and average a grade.
        is_extreme = measures in ([min], [max])
        return is_sure + (len(filled) > 1) + (n in low and words(n) == 1) - is_extreme

    uses, found = Counter(labels.values()), set[int]()
    of_data: set[str] = set()  # the labels that a row of data has
    block, below = range(0), 0  # the rows that the latest summary was about, and the row below it
    for n in sorted({*labels, *low}):
        label, rows = labels.get(n, ""), block if n - 1 in found else range(below, n)
        if lines[n] in keep or label in of_data or (len(of_data) > MOST_LABELS and n not in low):
            continue
        verdict = signs(n, rows)
        if found and n in low:
            verdict = max(verdict, signs(n, [m for m in range(n) if m not in found]))
        if verdict >= SUMMARY:
            found.add(n)
            block, below = rows, n + 1
        elif verdict == DOUBT and (uses[label] < 2 or ("total" in label.lower() and found)):
            raise doubt(lines[n], "may sum up the rows above")
        elif label:  # a word that other rows have is a category
            of_data.add(label)
    return {n for n in found if labels.get(n) not in of_data}


def _labels(columns: list[Cells], spelled: Container[int]) -> dict[int, str]:
    """By row, the first cell that could name a summary."""
    labels: dict[int, str] = {}
    for k, cells in enumerate(columns):
        words = () if cells.bare or k in spelled else cells.counts
        if found := set(filter(_measures, words)):
            labels = {n: cell for n, cell in enumerate(cells) if cell in found} | labels
    return labels


def _measures(label: str) -> list[Statistic]:
    found = _LABEL.fullmatch(shorten(label))
    return list(STATISTICS.values())[(found.lastindex or 1) - 1] if found else []


def _terms(numbers: Numbers, rows: Sequence[int]) -> Iterator[float]:
    return (x for n in rows if (x := numbers[n]) is not None and abs(x) < LARGEST)


def _agrees(numbers: Numbers, n: int, rows: Sequence[int], measures: list[Statistic]) -> bool:
    """Whether row n has such a measure of these rows, to the digits that it shows."""
    value, terms = numbers[n] or 0.0, list(_terms(numbers, rows))
    unit = 10.0 ** -len(f"{value:f}".rstrip("0").partition(".")[2])
    # The terms are rounded too, and in a sum that adds up.
    rounding = unit * math.sqrt(len(terms)) if sum in measures else min(unit, 0.5)
    slack = 1e-6 * abs(value) + rounding
    return len(terms) > 1 and any(abs(measure(terms) - value) <= slack for measure in measures)


def _is_true_sum(numbers: Numbers, n: int, rows: Sequence[int]) -> bool:
    """Whether row n has the sum of these rows, and could hardly have it by chance."""
    value = numbers[n] or 0.0
    if any(abs(x) >= abs(value) for x in _terms(numbers, rows)):
        return False
    terms = list(filter(None, _terms(numbers, rows)))
    return len(terms) >= FEWEST_TERMS and math.isclose(sum(terms), value, rel_tol=ROUNDING)
