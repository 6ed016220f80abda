"""evaluate: repeated k-fold cross-validation of a recipe."""

import math
import sys
from collections.abc import Callable
from concurrent.futures import Executor, as_completed
from functools import partial
from importlib.util import find_spec
from typing import Any, NamedTuple

from neuralobj import engine, generator, limits
from neuralobj.data.folds import hold_out, split
from neuralobj.data.settings import check_bool, check_int, check_seed
from neuralobj.display.progress import Advance, progress
from neuralobj.errors import InputError, counted
from neuralobj.study import recipes
from neuralobj.study.predictor import answers
from neuralobj.study.problem import load
from neuralobj.study.recipes import Recipe
from neuralobj.study.result import Evaluation
from neuralobj.study.scoring import Outcome, summarise
from neuralobj.tables.table import Column

LONG = 20  # seconds of plain Python
PLAIN_BATCH = 8  # folds in one piece of work, to fill the lanes; a committee fills them alone


class Fold(NamedTuple):
    run_seed: int
    number: int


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
    table, seed = load(data, target, task), check_seed(seed)
    if check_int("k", k, 2) > len(table):
        raise InputError(f"k is {k}, but {counted(len(table), 'row')} allow {len(table)} at most")
    recipe = recipes.PLAIN if check_bool("plain", plain) else recipes.DEFAULT
    recipe = recipe if hidden is None else recipe._replace(hidden=check_int("hidden", hidden))
    run_seeds = generator.seeds(seed, check_int("runs", runs, 1, limits.NETS))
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
    return summarise(table, recipe, k, seed, [outcome for batch in done for outcome in batch])


def fold_rows(count: int, k: int, fold: Fold) -> tuple[list[int], list[int], int]:
    """The rows to train on, the rows to test, and the seed for the nets."""
    _, order_seed, *seeds = generator.seeds(fold.run_seed ^ generator.MASK, k + 2)
    order, part = generator.permutation(count, [order_seed]), split(count, k)[fold.number]
    return *hold_out(order, part), seeds[fold.number]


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
    for fitted, (_, test, _) in zip(fits, parts):
        given = answers(fitted, targets, [examples[n][0] for n in test])
        outcomes.append(Outcome(test, given))
    return outcomes


Work = Callable[[list[Fold]], list[Outcome]]


def _run_here(work: Work, batches: list[list[Fold]], seconds: float) -> list[list[Outcome]]:
    if seconds > LONG and not find_spec("numba"):
        print(
            f"This may take {counted(math.ceil(seconds / 60), 'minute')} in plain Python. The"
            " `fast` extra, which installs numba, would make it far quicker with the same result.",
            file=sys.stderr,
        )
    return engine.map_side_by_side(work, batches, seconds)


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
