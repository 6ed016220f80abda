"""evaluate: repeated k-fold cross-validation of a recipe."""

import math
import statistics
import sys
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Executor, as_completed
from functools import partial
from importlib.util import find_spec
from typing import Any, NamedTuple

from neuralobj import limits
from neuralobj.data.table import Column, Table
from neuralobj.engine import generator
from neuralobj.engine.choice import choose
from neuralobj.engine.job import split
from neuralobj.engine.threads import map_in_threads
from neuralobj.errors import InputError, counted
from neuralobj.progress import Advance, progress
from neuralobj.settings import chosen_seed, switch, whole
from neuralobj.study import recipes
from neuralobj.study.interval import half_width
from neuralobj.study.predictor import answers
from neuralobj.study.problem import load
from neuralobj.study.recipes import Recipe
from neuralobj.study.result import Evaluation, Score

LONG = 20  # seconds of plain Python
PLAIN_BATCH = (
    8  # folds in one piece of work, to fill the lanes; the default recipe fills them alone
)


class Fold(NamedTuple):
    run_seed: int
    number: int


class Outcome(NamedTuple):
    rows: list[int]
    answers: list[Any]
    trivial: Any  # the answer that ignores the inputs


def evaluate(
    data: Any,
    *,
    target: str | int | None = None,
    task: str | None = None,
    k: int = 10,
    runs: int = 30,
    hidden: int | None = None,
    seed: int | None = None,
    plain: bool = False,
    executor: Executor | None = None,
) -> Evaluation:
    """Measure how well the two-layer net generalises. Print the result for a report.

    `data` is a built-in name, a path, a Table from read_data, or examples. `task` is "classes" or
    "numbers", and is judged from the target if not given. `plain` uses the assignment's algorithm.
    """
    table, seed = load(data, target, task), chosen_seed(seed)
    if whole("k", k, 2) > len(table):
        raise InputError(f"k is {k}, but {counted(len(table), 'row')} allow {len(table)} at most")
    recipe = recipes.PLAIN if switch("plain", plain) else recipes.DEFAULT
    recipe = recipe if hidden is None else recipe._replace(hidden=whole("hidden", hidden))
    run_seeds = generator.seeds(seed, whole("runs", runs, 1, limits.NETS))
    folds = [Fold(run_seed, number) for run_seed in run_seeds for number in range(k)]
    size = PLAIN_BATCH if plain else 1
    batches = [folds[start : start + size] for start in range(0, len(folds), size)]
    work = partial(_play_folds, table.targets, list(table), recipe, k)
    with progress("Evaluating", len(folds)) as advance:
        if executor is None:
            seconds = recipes.seconds(recipe, table[0], len(table)) * len(folds)
            done = _run_here(partial(work, advance=advance), batches, seconds)
        else:
            done = _run_elsewhere(work, batches, executor, advance)
    return _summarise(table, recipe, k, seed, [outcome for batch in done for outcome in batch])


def fold_rows(count: int, k: int, fold: Fold) -> tuple[list[int], list[int], int]:
    """The rows to train on, the rows to test, and the seed for the nets."""
    _, order_seed, *seeds = generator.seeds(fold.run_seed ^ generator.MASK, k + 2)
    order, part = generator.permutation(count, [order_seed]), split(count, k)[fold.number]
    return (
        order[: part.start] + order[part.stop :],
        order[part.start : part.stop],
        seeds[fold.number],
    )


def _play_folds(
    targets: list[Column],
    examples: list[recipes.Example],
    recipe: Recipe,
    k: int,
    folds: list[Fold],
    advance: Advance = lambda _: None,
) -> list[Outcome]:
    parts = [fold_rows(len(examples), k, fold) for fold in folds]
    sets = [([examples[n] for n in train], seed) for train, _, seed in parts]
    fits, outcomes = recipes.fit(recipe, sets, bool(targets[0].labels), advance), []
    for fitted, (train, test, _) in zip(fits, parts):
        given = answers(fitted, targets, [examples[n][0] for n in test])
        outcomes.append(Outcome(test, given, _trivial(targets, train)))
    return outcomes


def _trivial(targets: list[Column], rows: list[int]) -> Any:
    """The commonest class of these rows, or their mean."""
    columns = [[column.values[n] for n in rows] for column in targets]
    if targets[0].labels:
        return statistics.mode(columns[0])
    means = list(map(statistics.fmean, columns))
    return means[0] if len(means) == 1 else means


Work = Callable[[list[Fold]], list[Outcome]]


def _run_here(work: Work, batches: list[list[Fold]], seconds: float) -> list[list[Outcome]]:
    if choose("8 lanes", seconds).SPEED > 1:
        return map_in_threads(work, batches)
    if seconds > LONG and not find_spec("numba"):
        print(
            f"This may take {counted(math.ceil(seconds / 60), 'minute')} in plain Python. The"
            " `fast` extra, which installs numba, would make it far quicker with the same result.",
            file=sys.stderr,
        )
    return list(map(work, batches))


def _run_elsewhere(
    work: Work, batches: list[list[Fold]], executor: Executor, advance: Advance
) -> list[list[Outcome]]:
    futures = [executor.submit(work, batch) for batch in batches]
    try:
        for future in as_completed(futures):
            advance(len(future.result()))
    finally:
        for future in futures:
            future.cancel()
    return [future.result() for future in futures]


def _summarise(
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

    totals = [total(rows, given) for rows, given, _ in outcomes]
    scores = by_run(totals)
    mean, sd = statistics.fmean(scores), statistics.stdev(scores) if len(scores) > 1 else 0.0
    margin = half_width([t / len(outcome.rows) for t, outcome in zip(totals, outcomes)], k)
    if is_classes:
        low, high = max(0.0, mean - margin), min(1.0, mean + margin)
    else:  # the interval is one for the mean square
        low, high = math.sqrt(max(0.0, mean * mean - margin)), math.sqrt(mean * mean + margin)
    baseline = statistics.fmean(by_run([total(rows, [x] * len(rows)) for rows, _, x in outcomes]))
    pairs = (
        (truths[n][0], answer) for rows, given, _ in outcomes for n, answer in zip(rows, given)
    )
    first_run = dict(pair for rows, given, _ in outcomes[:k] for pair in zip(rows, given))
    return Evaluation(
        table, recipe, k, seed, Score(mean, sd, low, high), baseline, scores,
        Counter(pairs if is_classes else ()), [first_run[n] for n in range(len(table))],
    )  # fmt: skip
