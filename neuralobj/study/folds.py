"""Which rows are held out together: copies stay in one fold, and classes are spread evenly."""

import heapq
from typing import NamedTuple

from neuralobj import generator
from neuralobj.data.settings import check_int
from neuralobj.errors import InputError, counted
from neuralobj.tables.table import Table

USUAL_FOLDS = 10


class Fold(NamedTuple):
    run_seed: int
    number: int


class Plan(NamedTuple):
    """All that is needed to cut a table into k folds, for any seed."""

    k: int
    groups: list[list[int]]  # rows that stay together
    classes: list[int]  # of each group; all 0 for numbers

    def folds(self, seed: int, runs: int) -> list[Fold]:
        """Run by run. A run's folds depend on the seed alone, whatever is trained on them."""
        return [Fold(run, n) for run in generator.seeds(seed, runs) for n in range(self.k)]

    def rows(self, fold: Fold) -> tuple[list[int], list[int], int]:
        """The rows to train on, the rows to test, and the seed for the nets."""
        _, order_seed, *seeds = generator.seeds(fold.run_seed ^ generator.MASK, self.k + 2)
        order = generator.permutation(len(self.groups), [order_seed])
        homes = self._deal(order)
        train = [n for group in order if homes[group] != fold.number for n in self.groups[group]]
        test = [n for group in order if homes[group] == fold.number for n in self.groups[group]]
        return train, test, seeds[fold.number]

    def _deal(self, order: list[int]) -> dict[int, int]:
        """Each group goes to the fold with the fewest of its class, and then the fewest rows."""
        homes, last_class = {}, -1
        queue = [(0, 0, number) for number in range(self.k)]
        for group in sorted(order, key=self.classes.__getitem__):
            if self.classes[group] != last_class:
                queue = sorted((0, rows, number) for _, rows, number in queue)
                last_class = self.classes[group]
            (alike, rows, number), size = queue[0], len(self.groups[group])
            heapq.heapreplace(queue, (alike + size, rows + size, number))
            homes[group] = number
        return homes


def plan_folds(table: Table, k: int | None) -> Plan:
    groups: list[list[int]] = [[] for _ in set(table.groups)]
    for n, group in enumerate(table.groups):
        groups[group].append(n)
    target = table.targets[0]
    k = max(2, min(USUAL_FOLDS, len(groups))) if k is None else k
    if check_int("k", k, 2) > len(groups):
        noun = "row" if len(groups) == len(table) else "different row"
        rows = counted(len(groups), "group" if table.ids else noun)
        raise InputError(f"k is {k}, but {rows} allow {len(groups)} at most")
    places = {label: n for n, label in enumerate(target.labels)}
    return Plan(k, groups, [places.get(target.values[group[0]], 0) for group in groups])
