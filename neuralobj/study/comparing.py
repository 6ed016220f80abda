"""compare: does this setting help, and which is best?"""

import math
import os
from collections.abc import Iterable
from concurrent.futures import Executor
from itertools import product
from typing import Any

from neuralobj import limits
from neuralobj.data.datasets import NAMES, PUBLISHED, Example, dataset
from neuralobj.data.examples import read_examples, to_python
from neuralobj.data.settings import check_bool, check_int, check_seed
from neuralobj.errors import InputError
from neuralobj.extras.progress import progress
from neuralobj.net import Settings
from neuralobj.study import recipes
from neuralobj.study.comparison import Comparison
from neuralobj.study.cost import announce
from neuralobj.study.folds import plan_folds
from neuralobj.study.keywords import check_setting, split_keywords
from neuralobj.study.problem import Data, load
from neuralobj.study.trials import Convergence, HeldOut, Trial
from neuralobj.tables import frames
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
    **settings: Any,
) -> Comparison:
    """Run the assignment's net with every combination of settings. The first is the baseline.

    The settings are `hidden` and create_two_layer_net's options, each a value or a list of them.
    Without `k` it measures convergence on all the rows, and with `k` the score on held-out rows.
    There, `plain=False` takes evaluate's default recipe in place of the assignment's.
    """
    options, settings = split_keywords(settings)
    combinations = _combinations(settings if plain is None else {"plain": plain, **settings})
    seed, runs = check_seed(seed), check_int("runs", runs, 1, limits.NETS)
    given = None if k is not None else _examples_as_given(data)
    table = load(data if given is None else given, target, task, options)
    trial: Trial = Convergence(table, given, seed, runs)
    if k is not None:
        trial = HeldOut(table, plan_folds(table, k), seed, runs)
    elif not all(combination.get("plain", True) for combination in combinations):
        raise InputError("the default recipe stops early, so it is compared only with k folds")
    to_fit = [_recipe(table, combination) for combination in combinations]
    announce(table, to_fit, trial.fits)
    with progress("Comparing", len(to_fit) * trial.fits) as advance:
        measured = [trial.measure(recipe, executor, advance) for recipe in to_fit]
    return Comparison(trial, combinations, to_fit, measured)


def _combinations(settings: Settings) -> list[Settings]:
    choices = {}
    for name, given in settings.items():
        given = to_python(given)
        is_list = isinstance(given, Iterable) and not isinstance(given, str)
        check = check_bool if name == "plain" else check_setting
        choices[name] = [check(name, value) for value in (given if is_list else [given])]
        if not choices[name]:
            raise InputError(f"{name} has no values")
    if (count := math.prod(map(len, choices.values()))) > limits.COMBINATIONS:
        raise InputError(f"{count:,} combinations are more than the limit of {limits.COMBINATIONS}")
    return [dict(zip(choices, values)) for values in product(*choices.values())]


def _recipe(table: Table, combination: Settings) -> recipes.Recipe:
    settings = dict(combination)
    return recipes.recipe_for(table, settings.pop("plain", True), settings)


def _examples_as_given(data: Any) -> list[Example] | None:
    """Examples go to the net as they are, as in net_build. Files and tables are scaled."""
    if isinstance(data, str) and data in NAMES and data not in PUBLISHED:
        data = dataset(data)
    if isinstance(data, str | os.PathLike | Table) or frames.is_frame(data) or frames.is_pair(data):
        return None
    examples = read_examples(data)
    return list(zip(map(tuple, examples.inputs.floats), map(tuple, examples.targets.floats)))
