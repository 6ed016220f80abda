"""Which rows are held out together: copies stay in one fold, and classes are spread evenly."""

import heapq
import math
from collections import Counter
from typing import NamedTuple

from neuralobj import generator
from neuralobj.data.settings import check_int
from neuralobj.errors import InputError, counted
from neuralobj.tables.table import Column, Table

USUAL_FOLDS = 10
FEW_LEVELS = 10  # different numbers, up to which a column is coarse
EXPECTED_SHARE = 0.8  # of the repeats, which chance must explain if they are not to be copies
MANY_REPEATS = 5  # rows for each different one, from which coarse inputs repeat by design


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
    groups = group_copies(table) if table.ids is None else _group_by_ids(table, table.ids)
    target = table.targets[0]
    k = max(2, min(USUAL_FOLDS, len(groups))) if k is None else k
    if check_int("k", k, 2) > len(groups):
        noun = "row" if len(groups) == len(table) else "different row"
        rows = counted(len(groups), noun if table.ids is None else "group")
        raise InputError(f"k is {k}, but {rows} allow {len(groups)} at most")
    places = {label: n for n, label in enumerate(target.labels)}
    return Plan(k, groups, [places.get(target.values[group[0]], 0) for group in groups])


def _group_by_ids(table: Table, ids: Column) -> list[list[int]]:
    """Rows with one id, and with them any copy of them all under another id, or under none."""
    by_id: dict[object, list[int]] = {}
    for n, its_id in enumerate(ids.values):
        by_id.setdefault((n,) if its_id is None else its_id, []).append(n)
    if len(group_copies(table)) == len(table):
        return list(by_id.values())
    rows = list(zip(*(column.values for column in table.inputs + table.targets)))
    copies: dict[object, list[int]] = {}
    for group in by_id.values():
        copies.setdefault(frozenset(rows[n] for n in group), []).extend(group)
    return list(copies.values())


def group_copies(table: Table) -> list[list[int]]:
    """Rows with the same inputs, unless the inputs are so coarse that they are bound to repeat."""
    copies: dict[tuple[object, ...], list[int]] = {}
    for n, row in enumerate(zip(*(column.values for column in table.inputs))):
        copies.setdefault(row, []).append(n)
    if len(copies) < len(table) and _repeats_are_expected(table, len(copies)):
        return [[n] for n in range(len(table))]
    return list(copies.values())


def _repeats_are_expected(table: Table, different: int) -> bool:
    rows, chance = len(table), 1.0  # that two rows agree, if the columns are independent
    levels = []
    for column in table.inputs:
        counts = Counter(column.values)
        if not column.labels and len(counts) > FEW_LEVELS:
            return False
        chance *= math.fsum((count / rows) ** 2 for count in counts.values())
        levels.append(len(counts))
    if rows >= MANY_REPEATS * different and max(levels) < different:
        return True
    # Row n is a repeat unless it differs from all the n before it.
    expected = math.fsum(1 - (1 - chance) ** n for n in range(rows))
    return expected >= EXPECTED_SHARE * (rows - different)
