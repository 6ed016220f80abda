"""evaluate: repeated k-fold cross-validation of a recipe."""

from __future__ import annotations

from concurrent.futures import Executor
from typing import TYPE_CHECKING

from neuralobj import limits
from neuralobj.data.settings import check_int, check_seed
from neuralobj.extras.progress import progress
from neuralobj.study import recipes
from neuralobj.study.cost import announce
from neuralobj.study.folds import plan_folds
from neuralobj.study.keywords import Keywords, split_keywords
from neuralobj.study.problem import Data, load
from neuralobj.study.result import Evaluation
from neuralobj.study.running import run_folds
from neuralobj.study.scoring import summarise
from neuralobj.tables.sheet import ColumnName

if TYPE_CHECKING:
    from typing_extensions import Unpack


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
    **keywords: Unpack[Keywords],
) -> Evaluation:
    """Measure how well the two-layer net generalises. Print the result for a report.

    `data` is a built-in name, a Table, examples, or whatever read_data takes, with its options.
    `k` is 10, or less if there are fewer rows.
    `task` is "classes" or "numbers", and is judged from the target if not given. `plain` uses the
    assignment's algorithm. `hidden` and create_two_layer_net's options overrule the recipe's own.
    """
    options, settings = split_keywords(keywords)
    table, seed = load(data, target, task, options), check_seed(seed)
    plan, recipe = plan_folds(table, k), recipes.recipe_for(table, plain, settings)
    folds = plan.folds(seed, check_int("runs", runs, 1, limits.NETS))
    announce(table, [recipe], len(folds))
    with progress("Evaluating", len(folds)) as advance:
        outcomes = run_folds(table, recipe, plan, folds, executor, advance)
    return summarise(table, recipe, plan, seed, outcomes)
