"""evaluate: repeated k-fold cross-validation of a recipe, and the scores that it gives."""

import math
from collections import Counter
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cached_property, partial
from statistics import fmean, mode, variance
from typing import Any, NamedTuple

from neuralobj import limits
from neuralobj.data.scaling import rescale
from neuralobj.data.settings import check_int, check_seed
from neuralobj.engine import Advance
from neuralobj.extras.figures import new_figure
from neuralobj.study import intervals, plots
from neuralobj.study.folds import Fold, Rows, all_folds, check_k, cut
from neuralobj.study.intervals import Difference, Score
from neuralobj.study.predictor import Predictor, fit_predictor
from neuralobj.study.problem import Data, load
from neuralobj.study.reports import evaluation_text
from neuralobj.study.running import run
from neuralobj.study.scales import encode
from neuralobj.study.training import Recipe, decode, fit, recipe_for, settings_in
from neuralobj.tables.sheet import ColumnName
from neuralobj.tables.table import Table


def evaluate(
    data: Data,
    *,
    target: ColumnName = None,
    task: str | None = None,
    k: int | None = None,
    runs: int = 30,
    seed: int | None = None,
    plain: bool = False,
    executor: Executor | None = None,
    **keywords: Any,
) -> "Evaluation":
    """Measure how well the two-layer net generalises. Print the result for a report.

    `data` is a built-in name, a Table, examples, or whatever read_data takes, with its options.
    `k` is 10, or less if there are few rows or groups.
    `task` is "classes" or "numbers", and is judged from the target if not given. `plain` uses the
    assignment's algorithm. `hidden` and create_two_layer_net's options overrule the recipe's own.
    """
    seed, runs = check_seed(seed), check_int("runs", runs, 1, limits.NETS)
    settings, table = settings_in(keywords), load(data, target, task, keywords)
    recipe = recipe_for(table, plain, settings)
    return cross_validate(table, [recipe], check_k(table, k), runs, seed, executor)[0]


def cross_validate(
    table: Table, recipes: list[Recipe], k: int, runs: int, seed: int, executor: Executor | None
) -> list["Evaluation"]:
    """Every recipe has the same folds and seeds."""
    work, folds = partial(_play_folds, table, k), all_folds(k, runs, seed)
    played = run("Evaluating", table, work, recipes, folds, executor)
    return [Evaluation(table, k, seed, *pair) for pair in zip(recipes, played)]


class Outcome(NamedTuple):
    """Of one fold's held-out rows."""

    rows: Rows
    answers: list[Any]
    net_error: float = 0.0  # their total, with each target running from 0.1 to 0.9 over the table


def _play_folds(
    table: Table, k: int, recipe: Recipe, folds: list[Fold], advance: Advance
) -> list[Outcome]:
    parts = [cut(table, k, fold) for fold in folds]
    fits = fit(table, recipe, [(train, seed) for train, _, seed in parts], advance)
    outcomes = []
    for fitted, (_, test, _) in zip(fits, parts):
        outputs, squares = fitted.outputs(table.select(test).inputs), []
        for correct, given in zip(encode(table.targets), outputs):
            scaled = partial(rescale, least=min(correct), most=max(correct))
            squares += [(scaled(correct[n]) - scaled(o)) ** 2 for n, o in zip(test, given)]
        outcomes.append(Outcome(test, decode(table.targets, outputs), math.fsum(squares) / 2))
    return outcomes


@dataclass(repr=False)
class Evaluation:
    """A score is accuracy from 0 to 1 for classes, and RMSE in the target's units for numbers.

    `scores` has one for each run, and `score` their mean, spread and interval.
    """

    table: Table
    k: int
    seed: int
    recipe: Recipe
    outcomes: list[Outcome]  # k for each run

    def __post_init__(self) -> None:
        count, runs = len(self.table), len(self.outcomes) // self.k
        self.labels = self.table.targets[0].labels  # none if the target was taken as numbers
        self.measure = "accuracy" if self.labels else "rmse"
        self._effective_rows = intervals.effective_rows(self.table.groups)

        self._row_marks = [0.0] * count  # averaged over the runs
        totals = []  # of each fold
        for rows, answers, _ in self.outcomes:
            marks = self._marks(rows, answers)
            totals.append(math.fsum(marks))
            for n, mark in zip(rows, marks):
                self._row_marks[n] += mark / runs
        means = [math.fsum(totals[n : n + self.k]) / count for n in range(0, len(totals), self.k)]
        self.scores = means if self.labels else list(map(math.sqrt, means))

        mean = fmean(self.scores)
        if self.labels:
            low, high = intervals.accuracy_interval(mean, self._effective_rows)
        else:
            low, high = intervals.rmse_interval(mean, self._row_marks, self._effective_rows)
        self.score = Score(mean, intervals.deviation(self.scores), low, high)

    def _marks(self, rows: list[int], answers: list[Any]) -> list[float]:
        """For each row: 1 if its class is right and 0 if not, or its squared error."""
        targets = self.table.targets
        if self.labels:
            return [float(answer == targets[0].values[n]) for n, answer in zip(rows, answers)]
        return [
            fmean([(x - target.values[n]) ** 2 for x, target in zip(vector, targets)])
            for n, vector in zip(rows, answers if len(targets) > 1 else zip(answers))
        ]

    @property
    def baseline(self) -> float:
        """The score of the commonest class, or the mean. By folds, it could be below chance."""
        usual = [(mode if self.labels else fmean)(target.values) for target in self.table.targets]
        rows, answer = list(range(len(self.table))), usual if len(usual) > 1 else usual[0]
        mean = fmean(self._marks(rows, [answer] * len(rows)))
        return mean if self.labels else math.sqrt(mean)

    @cached_property
    def confusion(self) -> Counter[tuple[Any, Any]]:
        """By (actual, predicted), over all runs."""
        actual, outcomes = self.table.targets[0].values, self.outcomes if self.labels else []
        return Counter((actual[n], x) for o in outcomes for n, x in zip(o.rows, o.answers))

    @cached_property
    def predictions(self) -> list[Any]:
        """For each row, from the first run's nets that did not train on it."""
        by_row = {n: x for o in self.outcomes[: self.k] for n, x in zip(o.rows, o.answers)}
        return [by_row[n] for n in range(len(self.table))]

    def minus(self, other: "Evaluation", chance: float) -> Difference:
        """On the same folds. It allows for the luck of which rows there are, and of the runs."""
        power, rows = 1 if self.labels else 2, self._effective_rows
        by_run = [a**power - b**power for a, b in zip(self.scores, other.scores)]
        of_runs = variance(by_run) / len(by_run) if len(by_run) > 1 else 0
        of_a_row = variance([a - b for a, b in zip(self._row_marks, other._row_marks)])
        if self.labels:  # with one row's doubt, for where the two always agree
            margin = intervals.mean_margin(of_a_row + 1 / rows, rows, of_runs, chance)
        else:  # a*a - b*b = (a - b) (a + b)
            margin = intervals.mean_margin(of_a_row, rows, of_runs, chance)
            margin /= self.score.mean + other.score.mean or math.inf
        gap = self.score.mean - other.score.mean
        return Difference(gap, gap - margin, gap + margin)

    def predictor(self) -> Predictor:
        """Train on all the rows, by the same recipe and seed."""
        return fit_predictor(self.table, self.recipe, self.seed)

    def plot(self) -> Any:
        """A matplotlib figure of the runs' scores and of the answers."""
        figure, (left, right) = new_figure(2)
        plots.draw_spread(left, self.score, self.scores, self.baseline, bool(self.labels))
        if self.labels:
            plots.draw_confusion(right, **self.as_dict()["confusion"], runs=len(self.scores))
        else:
            plots.draw_predictions(right, self.table.targets, self.predictions)
        return figure

    def as_dict(self) -> dict[str, Any]:
        """What `--format json` prints."""
        table, labels = self.table, list(self.labels)
        counts = [[self.confusion[actual, given] for given in labels] for actual in labels]
        return {
            "task": "classes" if self.labels else "numbers",
            "target": ", ".join(column.name for column in table.targets),
            "inputs": [column.name for column in table.inputs],
            "columns": {c.name: c.describe() for c in table.inputs + table.targets},
            "rows": len(table),
            "independent_rows": len(set(table.groups)),
            "notes": table.notes,
            "recipe": "plain" if self.recipe.plain else "default",
            "hidden": self.recipe.settings["hidden"],
            "settings": self.recipe.settings,
            "k": self.k,
            "runs": len(self.scores),
            "seed": self.seed,
            self.measure: self.score._asdict(),
            "baseline": self.baseline,
            "scores": self.scores,
            **({"confusion": {"labels": labels, "counts": counts}} if labels else {}),
        }

    def __repr__(self) -> str:
        return evaluation_text(self.as_dict(), self.table, self.recipe)
