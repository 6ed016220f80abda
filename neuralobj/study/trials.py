"""The two kinds of experiment that `compare` makes: on convergence, and on held-out rows."""

import math
from concurrent.futures import Executor
from functools import partial
from statistics import fmean, median
from typing import Any, NamedTuple

from neuralobj import generator
from neuralobj.data import Examples
from neuralobj.data.datasets import Example
from neuralobj.data.examples import check_reachable, read_examples
from neuralobj.engine import Advance
from neuralobj.kernel import Vector
from neuralobj.study import cost, differences, recipes
from neuralobj.study.curves import Course, follow
from neuralobj.study.differences import Difference
from neuralobj.study.folds import Plan
from neuralobj.study.recipes import Recipe
from neuralobj.study.running import run_batches, run_folds
from neuralobj.study.scoring import independent_rows, mean_net_error, row_means, score_runs
from neuralobj.tables.table import Table


class Measured(NamedTuple):
    """What one combination of settings did."""

    figures: dict[str, Any]  # as as_dict() has them
    score: float
    by_run: Vector
    by_row: Vector
    courses: list[Course]  # if they were followed


class Convergence(NamedTuple):
    """Each run trains one net on all the rows."""

    table: Table
    given: list[Example] | None  # examples that are to be taken as they are, not scaled
    seed: int
    runs: int

    @property
    def fits(self) -> int:
        return self.runs

    def measure(self, recipe: Recipe, executor: Executor | None, advance: Advance) -> Measured:
        if self.given is None:
            examples = recipes.prepare(recipe, list(self.table))[1]
        else:
            examples = check_reachable(read_examples(self.given, prefix=[recipe.settings["bias"]]))
        seconds = cost.plain_seconds(self.table, recipe) * self.runs
        work, seeds = partial(_converge, recipe, examples), generator.seeds(self.seed, self.runs)
        courses = run_batches(work, seeds, recipe, seconds, executor, advance)
        recipes.check_bounded(recipe, (course.training[-1] for course in courses))
        epochs = [course.converged_at for course in courses if course.converged_at is not None]
        figures = {
            "converged": len(epochs) / self.runs,
            "solved": sum(course.is_solved for course in courses) / self.runs,
            "unsolved_seeds": [s for s, course in zip(seeds, courses) if not course.is_solved],
            "median_epochs": median(epochs) if epochs else None,
            "median_error": median(course.training[-1] for course in courses),
        }
        by_run = [float(course.converged_at is not None) for course in courses]
        return Measured(figures, fmean(by_run), by_run, [], courses)

    def difference(self, by: str, one: Measured, other: Measured, comparisons: int) -> Difference:
        if by == "converged":
            return differences.of_shares(one.by_run, other.by_run, comparisons)
        errors, others = ([course.training[-1] for course in m.courses] for m in (one, other))
        outputs = len(self.given[0][1] if self.given else self.table[0][1])
        return differences.of_medians(errors, others, outputs / 2, comparisons)

    def courses(self, recipe: Recipe, measured: Measured) -> list[Course]:
        return measured.courses


class HeldOut(NamedTuple):
    """Each run is a k-fold cross-validation, as in `evaluate`."""

    table: Table
    plan: Plan
    seed: int
    runs: int

    @property
    def fits(self) -> int:
        return self.runs * self.plan.k

    @property
    def higher_is_better(self) -> bool:
        """Accuracy, and not RMSE."""
        return bool(self.table.targets[0].labels)

    def measure(self, recipe: Recipe, executor: Executor | None, advance: Advance) -> Measured:
        folds = self.plan.folds(self.seed, self.runs)
        outcomes = run_folds(self.table, recipe, self.plan, folds, executor, advance)
        score, scores = score_runs(self.table, self.plan, outcomes)
        by_run = scores if self.higher_is_better else [rmse * rmse for rmse in scores]
        figures = {
            "accuracy" if self.higher_is_better else "rmse": score._asdict(),
            "net_error": mean_net_error(self.table, outcomes),
        }
        return Measured(figures, score.mean, by_run, row_means(self.table, outcomes), [])

    def difference(self, by: str, one: Measured, other: Measured, comparisons: int) -> Difference:
        by_row = [a - b for a, b in zip(one.by_row, other.by_row)]
        by_run = [a - b for a, b in zip(one.by_run, other.by_run)]
        rows, mean = independent_rows(self.plan), one.score - other.score
        margin = differences.margin_by_rows(
            by_row, by_run, rows, self.higher_is_better, comparisons
        )
        if not self.higher_is_better:  # a*a - b*b = (a - b) (a + b)
            margin /= one.score + other.score or math.inf
        return Difference(mean, mean - margin, mean + margin)

    def courses(self, recipe: Recipe, measured: Measured) -> list[Course]:
        """Training is repeatable, so the first fold of each run is played again, and followed."""
        rows = list(self.table)
        alike: dict[int, list[Any]] = {}  # gaps give some folds more inputs than others
        for fold in self.plan.folds(self.seed, self.runs)[:: self.plan.k]:
            train, test, seed = self.plan.rows(fold)
            fitted, learned = recipes.prepare(recipe, [rows[n] for n in train])
            held_out = recipes.scaled(recipe, fitted, [rows[n] for n in test])
            net = recipe.new_net(learned, seed)
            alike.setdefault(learned.inputs.width, []).append((net, learned, held_out))
        courses = []
        for group in alike.values():
            nets, all_learned, all_held_out = zip(*group)
            courses += follow(list(nets), all_learned, all_held_out)
        return courses


Trial = Convergence | HeldOut


def _converge(
    recipe: Recipe, examples: Examples, seeds: list[int], advance: Advance = lambda _: None
) -> list[Course]:
    nets = [recipe.new_net(examples, seed) for seed in seeds]
    return follow(nets, [examples] * len(nets), advance=advance)
