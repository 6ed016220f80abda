"""Trains a recipe on each fold and answers its held-out rows, here or on an executor."""

import math
from collections.abc import Callable
from concurrent.futures import Executor, as_completed
from functools import partial
from typing import TypeVar

from neuralobj import engine
from neuralobj.data.folds import split
from neuralobj.engine import Advance
from neuralobj.study import recipes
from neuralobj.study.cost import plain_seconds
from neuralobj.study.fitted import decoded
from neuralobj.study.folds import Fold, Plan
from neuralobj.study.processes import SpareCores
from neuralobj.study.recipes import Recipe
from neuralobj.study.scoring import Outcome
from neuralobj.tables.table import Column, Table

Item = TypeVar("Item")
Result = TypeVar("Result")

LANES = 8  # lone nets in one piece of work, to fill the lanes; a committee fills them alone


def run_folds(
    table: Table,
    recipe: Recipe,
    plan: Plan,
    folds: list[Fold],
    executor: Executor | None,
    advance: Advance,
) -> list[Outcome]:
    """An outcome for each fold, in order. `advance` is told of one for each."""
    work = partial(_play_folds, table.targets, list(table), recipe, plan)
    seconds = plain_seconds(table, recipe) * len(folds)
    return run_batches(work, folds, recipe, seconds, executor, advance)


def run_batches(
    work: Callable[..., list[Result]],
    items: list[Item],
    recipe: Recipe,
    seconds: float,
    executor: Executor | None,
    advance: Advance,
) -> list[Result]:
    """A result for each item, from work(items, advance) on a few at a time."""
    size = LANES if recipe.plain else 1
    if isinstance(executor, SpareCores) and (executor := executor.pool_for(seconds)):
        size = 1  # plain Python has no lanes
    # Even batches, since a small last one would have narrower lanes compiled just for itself.
    parts = split(len(items), math.ceil(len(items) / size))
    batches = [items[part.start : part.stop] for part in parts]
    if executor is None:
        done = engine.map_side_by_side(partial(work, advance=advance), batches)
    else:
        done = _run_elsewhere(work, batches, executor, advance)
    return [result for batch in done for result in batch]


def _play_folds(
    targets: list[Column],
    examples: list[recipes.Example],
    recipe: Recipe,
    plan: Plan,
    folds: list[Fold],
    advance: Advance = lambda _: None,
) -> list[Outcome]:
    parts = list(map(plan.rows, folds))
    sets = [([examples[n] for n in train], seed) for train, _, seed in parts]
    fits = recipes.fit(recipe, sets, bool(targets[0].labels), advance)
    outcomes = []
    for fitted, (_, test, _) in zip(fits, parts):
        outputs = fitted.predict([examples[n][0] for n in test])
        outcomes.append(Outcome(test, decoded(targets, outputs), outputs))
    return outcomes


def _run_elsewhere(
    work: Callable[..., list[Result]],
    batches: list[list[Item]],
    executor: Executor,
    advance: Advance,
) -> list[list[Result]]:
    futures = [executor.submit(work, batch) for batch in batches]
    try:
        for future in as_completed(futures):
            advance(len(future.result()))
    finally:
        for future in futures:
            future.cancel()
    return [future.result() for future in futures]
