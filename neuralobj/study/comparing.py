"""compare: does this setting help, and which is best?"""

import math
from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from itertools import product
from statistics import median
from typing import Any

from neuralobj import generator, limits
from neuralobj.data.datasets import Example
from neuralobj.data.examples import check_reachable, read_examples, to_python
from neuralobj.data.settings import check_bool, check_int, check_seed
from neuralobj.engine import Advance
from neuralobj.errors import InputError
from neuralobj.net import Settings
from neuralobj.study import intervals, plots, reports, training
from neuralobj.study.evaluation import Evaluation, cross_validate
from neuralobj.study.folds import all_folds, check_k, cut
from neuralobj.study.intervals import CHANCE, Difference
from neuralobj.study.problem import Data, is_examples, load, read_table
from neuralobj.study.running import run
from neuralobj.study.training import PLAIN, Course, Recipe, recipe_for
from neuralobj.tables.sheet import ColumnName
from neuralobj.tables.table import Table


def compare(
    data: Data,
    *,
    target: ColumnName = None,
    task: str | None = None,
    k: int | None = None,
    runs: int = 30,
    seed: int | None = None,
    executor: Executor | None = None,
    plain: bool | Iterable[bool] | None = None,
    **keywords: Any,
) -> "Comparison":
    """Run the assignment's net with every combination of settings. The first is the baseline.

    The settings are `hidden` and create_two_layer_net's options, each a value or a list of them.
    Without `k` it measures convergence on all the rows, and with `k` the score on held-out rows.
    There, `plain=False` takes evaluate's default recipe in place of the assignment's.
    """
    settings = training.settings_in(keywords)
    combinations = _combinations(settings if plain is None else {"plain": plain, **settings})
    seed, runs = check_seed(seed), check_int("runs", runs, 1, limits.NETS)
    examples: list[Any] = []
    if k is None and is_examples(data):  # which go to the net as they are, as in net_build
        data = examples = list(read_table(data, target, {}))
    table = load(data, target, task, keywords)
    recipes = [recipe_for(table, c.pop("plain", True), c) for c in map(dict, combinations)]
    if k is not None:
        k = check_k(table, k)
        results: list[Any] = cross_validate(table, recipes, k, runs, seed, executor)
    elif all(recipe.plain for recipe in recipes):
        examples = examples or _scaled_examples(table)
        work, seeds = partial(_converge, examples), generator.seeds(seed, runs)
        results = run("Comparing", table, work, recipes, seeds, executor)
    else:
        raise InputError("the default recipe stops early, so it is compared only with k folds")
    return Comparison(table, examples, k, runs, seed, combinations, recipes, results)


def _combinations(settings: Settings) -> list[Settings]:
    choices = {}
    for name, given in settings.items():
        given = to_python(given)
        is_list = isinstance(given, Iterable) and not isinstance(given, str)
        check = check_bool if name == "plain" else training.check_setting
        choices[name] = [check(name, value) for value in (given if is_list else [given])]
        if not choices[name]:
            raise InputError(f"{name} has no values")
    if (count := math.prod(map(len, choices.values()))) > limits.COMBINATIONS:
        raise InputError(f"{count:,} combinations are more than the limit of {limits.COMBINATIONS}")
    return [dict(zip(choices, values)) for values in product(*choices.values())]


def _scaled_examples(table: Table) -> list[Example]:
    _, (inputs, targets, _) = PLAIN.prepare(table)
    return [(tuple(i), tuple(c)) for (_bias, *i), c in zip(inputs.floats, targets.floats)]


def _converge(
    data: list[Example], recipe: Recipe, seeds: list[int], advance: Advance
) -> list[Course]:
    """A net for each seed, on all the examples."""
    examples = check_reachable(read_examples(data, prefix=[recipe.settings["bias"]]))
    nets = [recipe.new_net(examples, seed) for seed in seeds]
    courses = training.follow(nets, [examples] * len(nets), [], advance)
    recipe.check_bounded(course.training[-1] for course in courses)
    return courses


def _first_folds(table: Table, recipe: Recipe, k: int, runs: int, seed: int) -> list[Course]:
    """Training is repeatable, so the first fold of each run is played again, and followed."""
    nets, learned, held_out = [], [], []
    for fold in all_folds(k, runs, seed)[::k]:
        train, test, net_seed = cut(table, k, fold)
        scales, examples = recipe.prepare(table.select(train))
        nets.append(recipe.new_net(examples, net_seed))
        learned.append(examples)
        held_out.append(scales.examples(table.select(test), nets[-1].bias))
    return training.follow(nets, learned, held_out, lambda _: None)


def _figures(result: Evaluation | list[Course]) -> dict[str, Any]:
    if isinstance(result, Evaluation):
        total = math.fsum(outcome.net_error for outcome in result.outcomes)
        net_error = total / len(result.scores) / len(result.table)  # of the average held-out row
        return {result.measure: result.score._asdict(), "net_error": net_error}
    epochs = [course.converged_at for course in result if course.converged_at is not None]
    return {
        "converged": len(epochs) / len(result),
        "solved": sum(course.is_solved for course in result) / len(result),
        "unsolved_seeds": [course.seed for course in result if not course.is_solved],
        "median_epochs": median(epochs) if epochs else None,
        "median_error": median(course.training[-1] for course in result),
    }


@dataclass(repr=False)
class Comparison:
    """Prints as a table, with a row for each combination of settings."""

    table: Table
    examples: list[Example]  # as the nets had them, without k
    k: int | None
    runs: int
    seed: int
    combinations: list[Settings]
    recipes: list[Recipe]
    results: list[Any]  # for each: with k an Evaluation, and otherwise each run's Course

    def __post_init__(self) -> None:
        self.figures = list(map(_figures, self.results))
        if self.k:
            self.compared_by: str = self.results[0].measure
        else:
            has_converged = any(row["converged"] for row in self.figures)
            self.compared_by = "converged" if has_converged else "median_error"
        later = range(1, len(self.results))
        self.differences = [self._difference(n, 0, comparisons=len(later)) for n in later]

    def _difference(self, n: int, m: int, comparisons: int) -> Difference:
        pair, chance = (self.results[n], self.results[m]), CHANCE / comparisons  # by Bonferroni
        if self.k:
            return Evaluation.minus(*pair, chance)
        if self.compared_by == "converged":
            one, other = ([float(c.converged_at is not None) for c in runs] for runs in pair)
            return intervals.of_shares(one, other, chance)
        one, other = ([course.training[-1] for course in runs] for runs in pair)
        return intervals.of_medians(one, other, len(self.examples[0][1]) / 2, chance)

    def _merit(self, n: int) -> tuple[float, float]:
        """The figure that is compared, and among equals the quicker."""
        by, figures = self.compared_by, self.figures[n]
        figure = figures[by]["mean"] if self.k else figures[by]
        return figure if by in reports.SHARES else -figure, -(figures.get("median_epochs") or 0)

    def _leaders(self) -> list[int]:
        """The best combination and then those within chance of it, if any differs at all."""
        if not any(difference.is_real for difference in self.differences):
            return []
        places = range(len(self.results))
        best = max(places, key=self._merit)
        pairs = math.comb(len(places), 2)  # since any of them could have come out best
        others = (n for n in places if n != best)
        return [best, *(n for n in others if not self._difference(best, n, pairs).is_real)]

    def as_dict(self) -> dict[str, Any]:
        """What `--format json` prints."""
        rows = [{"settings": s, **figures} for s, figures in zip(self.combinations, self.figures)]
        for row, difference in zip(rows[1:], self.differences):
            row["difference"] = difference._asdict()
        facts = {"k": self.k, "runs": self.runs, "seed": self.seed, "compared_by": self.compared_by}
        conclusion = reports.conclusion(self.compared_by, self.combinations, self._leaders())
        return {**facts, "rows": rows, "conclusion": conclusion}

    def plot(self) -> Any:
        """A matplotlib figure of each combination's learning curves."""
        bands, names = [], reports.names_of(self.combinations)
        for name, recipe, courses in zip(names, self.recipes, self.results):
            if self.k:
                courses = _first_folds(self.table, recipe, self.k, self.runs, self.seed)
            bands.append((name, training.stops(recipe.settings["epochs"]), courses))
        return plots.plot_curves(bands, reports.can_be_solved(self.examples))

    def __repr__(self) -> str:
        return reports.comparison_text(self.as_dict(), self.table, self.recipes, self.examples)
