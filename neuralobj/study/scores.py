"""What an evaluation has measured."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

from neuralobj.study import recipes
from neuralobj.tables.table import Table


class Score(NamedTuple):
    mean: float
    sd: float  # over runs
    low: float  # of a 95% interval
    high: float


@dataclass(frozen=True, repr=False)
class Scores:
    table: Table
    recipe: recipes.Recipe
    k: int
    seed: int
    score: Score  # accuracy from 0 to 1 for classes, and RMSE in the target's units for numbers
    baseline: float  # the score of always giving the commonest class, or the mean
    scores: list[float]  # of each run
    confusion: Counter[tuple[Any, Any]]  # by (actual, predicted), over all runs
    predictions: list[Any]  # for each row, from the first run's nets that did not train on it
    independent_rows: int  # with the copies of a row counted as one

    @property
    def labels(self) -> tuple[Any, ...]:
        """The classes, or none if the target was taken as numbers."""
        return self.table.targets[0].labels

    @property
    def confusion_rows(self) -> list[list[int]]:
        return [[self.confusion[actual, given] for given in self.labels] for actual in self.labels]
