"""From each fold's answers to an evaluation's scores."""

import math
import statistics
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from neuralobj.data.scaling import rescale
from neuralobj.kernel import Vector
from neuralobj.study.folds import Plan
from neuralobj.study.interval import accuracy_interval, rmse_interval
from neuralobj.study.recipes import Recipe
from neuralobj.study.result import Evaluation
from neuralobj.study.scores import Score
from neuralobj.tables.table import Column, Table


class Outcome(NamedTuple):
    """Of one fold."""

    rows: list[int]
    answers: list[Any]
    outputs: Sequence[Vector] = ()  # in the units of the encoded targets


def _trivial_answer(targets: list[Column]) -> Any:
    """The commonest class, or the mean. From all rows: by folds, it could score below chance."""
    if targets[0].labels:
        return statistics.mode(targets[0].values)
    means = [statistics.fmean(column.values) for column in targets]
    return means[0] if len(means) == 1 else means


def row_scores(table: Table, outcome: Outcome) -> list[float]:
    """For each of a fold's rows: 1 if its class is right and 0 if not, or its squared error."""
    targets = table.targets
    if targets[0].labels:
        return [float(answer == targets[0].values[n]) for n, answer in zip(*outcome[:2])]
    vectors = outcome.answers if len(targets) > 1 else zip(outcome.answers)
    return [
        math.fsum((x - column.values[n]) ** 2 for x, column in zip(vector, targets)) / len(targets)
        for n, vector in zip(outcome.rows, vectors)
    ]


def row_means(table: Table, outcomes: list[Outcome]) -> list[float]:
    """Each row's score, averaged over the runs."""
    means, runs = [0.0] * len(table), sum(len(o.rows) for o in outcomes) // len(table)
    for outcome in outcomes:
        for n, score in zip(outcome.rows, row_scores(table, outcome)):
            means[n] += score / runs
    return means


def mean_net_error(table: Table, outcomes: list[Outcome]) -> float:
    """The assignment's measure, for which each target runs from 0.1 to 0.9 over the table."""
    targets: list[Any] = [row[1] for row in table]
    ranges = [(min(place), max(place)) for place in zip(*targets)]
    squares = (
        (rescale(c, *ends) - rescale(o, *ends)) ** 2
        for outcome in outcomes
        for n, outputs in zip(outcome.rows, outcome.outputs)
        for c, o, ends in zip(targets[n], outputs, ranges)
    )
    return math.fsum(squares) / 2 / sum(len(outcome.rows) for outcome in outcomes)


def independent_rows(plan: Plan) -> float:
    """Unequal groups of copies count for fewer than their number (Kish's effective sample size)."""
    sizes = list(map(len, plan.groups))
    return sum(sizes) ** 2 / sum(size * size for size in sizes)


def score_runs(table: Table, plan: Plan, outcomes: list[Outcome]) -> tuple[Score, list[float]]:
    """The score over all the runs, and each run's own."""
    k, rows = plan.k, independent_rows(plan)
    totals = [math.fsum(row_scores(table, outcome)) for outcome in outcomes]
    scores = [math.fsum(totals[n : n + k]) / len(table) for n in range(0, len(totals), k)]
    if table.targets[0].labels:
        low, high = accuracy_interval(statistics.fmean(scores), rows)
    else:
        scores = list(map(math.sqrt, scores))
        low, high = rmse_interval(statistics.fmean(scores), row_means(table, outcomes), rows)
    sd = statistics.stdev(scores) if len(scores) > 1 else 0.0
    return Score(statistics.fmean(scores), sd, low, high), scores


def summarise(
    table: Table, recipe: Recipe, plan: Plan, seed: int, outcomes: list[Outcome]
) -> Evaluation:
    score, scores = score_runs(table, plan, outcomes)
    target, everything = table.targets[0], list(range(len(table)))
    trivial = Outcome(everything, [_trivial_answer(table.targets)] * len(table))
    baseline = statistics.fmean(row_scores(table, trivial))
    pairs = ((target.values[n], answer) for outcome in outcomes for n, answer in zip(*outcome[:2]))
    first_run = dict(pair for outcome in outcomes[: plan.k] for pair in zip(*outcome[:2]))
    return Evaluation(
        table, recipe, plan.k, seed, score, baseline if target.labels else math.sqrt(baseline),
        scores, Counter(pairs if target.labels else ()), [first_run[n] for n in everything],
        len(plan.groups),
    )  # fmt: skip
