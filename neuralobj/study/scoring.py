"""From each fold's answers to an evaluation's scores."""

import math
import statistics
from collections import Counter
from typing import Any, NamedTuple

from neuralobj.study.interval import half_width
from neuralobj.study.recipes import Recipe
from neuralobj.study.result import Evaluation
from neuralobj.study.scores import Score
from neuralobj.tables.table import Column, Table


class Outcome(NamedTuple):
    """Of one fold."""

    rows: list[int]
    answers: list[Any]


def _trivial_answer(targets: list[Column]) -> Any:
    """The commonest class, or the mean. From all rows: by folds, it could score below chance."""
    if targets[0].labels:
        return statistics.mode(targets[0].values)
    means = [statistics.fmean(column.values) for column in targets]
    return means[0] if len(means) == 1 else means


def summarise(
    table: Table, recipe: Recipe, k: int, seed: int, outcomes: list[Outcome]
) -> Evaluation:
    is_classes = bool(table.targets[0].labels)
    truths = list(zip(*(column.values for column in table.targets)))

    def total(rows: list[int], given: list[Any]) -> float:
        """The number of right answers, or the sum of the rows' mean squared errors."""
        if is_classes:
            return sum(answer == truths[n][0] for n, answer in zip(rows, given))
        vectors = given if len(table.targets) > 1 else zip(given)
        misses = (a - b for n, vector in zip(rows, vectors) for a, b in zip(vector, truths[n]))
        return math.fsum(miss * miss for miss in misses) / len(table.targets)

    def by_run(totals: list[float]) -> list[float]:
        means = [math.fsum(totals[n : n + k]) / len(table) for n in range(0, len(totals), k)]
        return means if is_classes else list(map(math.sqrt, means))

    totals = [total(rows, given) for rows, given in outcomes]
    scores = by_run(totals)
    mean, sd = statistics.fmean(scores), statistics.stdev(scores) if len(scores) > 1 else 0.0
    margin = half_width([t / len(outcome.rows) for t, outcome in zip(totals, outcomes)], k)
    if is_classes:
        low, high = max(0.0, mean - margin), min(1.0, mean + margin)
    else:  # the interval is one for the mean square
        low, high = math.sqrt(max(0.0, mean * mean - margin)), math.sqrt(mean * mean + margin)
    everything = list(range(len(table)))
    trivial = total(everything, [_trivial_answer(table.targets)] * len(table)) / len(table)
    baseline = trivial if is_classes else math.sqrt(trivial)
    pairs = ((truths[n][0], answer) for rows, given in outcomes for n, answer in zip(rows, given))
    first_run = dict(pair for rows, given in outcomes[:k] for pair in zip(rows, given))
    return Evaluation(
        table, recipe, k, seed, Score(mean, sd, low, high), baseline, scores,
        Counter(pairs if is_classes else ()), [first_run[n] for n in range(len(table))],
    )  # fmt: skip
